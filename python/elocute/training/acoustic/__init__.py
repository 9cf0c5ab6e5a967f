"""Train an acoustic model from recordings and a dictionary, or adapt one to new speakers."""

from elocute.training.acoustic.adaptation import adapt
from elocute.training.acoustic.recipe import check, train
from elocute.training.acoustic.records import Coverage, Pass, Report

__all__ = ["Coverage", "Pass", "Report", "adapt", "check", "train"]
