"""Make n-gram language models from text, measure them, and put them to work on text."""

from elocute.models.ngrams import read_ngrams, write_arpa
from elocute.training.language.cleaning import clean
from elocute.training.language.diacritics import Restorer
from elocute.training.language.estimation import estimate
from elocute.training.language.interpolation import Mixture, interpolate
from elocute.training.language.perplexity import Fit, measure
from elocute.training.language.translation import Translation, translate
from elocute.training.language.vocabulary import read_vocabulary

__all__ = [
    "Fit",
    "Mixture",
    "Restorer",
    "Translation",
    "clean",
    "estimate",
    "interpolate",
    "measure",
    "read_ngrams",
    "read_vocabulary",
    "translate",
    "write_arpa",
]
