"""The default method, which joins the mixtures' and a small network's evidence, and Hu's."""

from elocute.scoring.learned.method import LearnedMethod
from elocute.scoring.learned.posterior import PosteriorMethod

METHODS = {"learned": LearnedMethod, "posterior": PosteriorMethod}

__all__ = ["METHODS", "LearnedMethod"]
