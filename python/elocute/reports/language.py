"""How well a language model or a G2P model does, for a terminal."""

from itertools import islice
from typing import TYPE_CHECKING

from rich.table import Table

from elocute.reports.cells import number, plain, table

if TYPE_CHECKING:
    from elocute.training.g2p import ErrorRates
    from elocute.training.language import Fit

_LISTED_WORDS = 10


def fit_table(fit: "Fit") -> Table:
    """Perplexity, unknown words and the hits of each order."""
    rows = table("Measure", ">Value")
    rows.add_row("Sentences", f"{fit.sentences:,}")
    rows.add_row("Words", f"{fit.words:,}")
    rows.add_row("Perplexity", number(fit.perplexity, 1))
    for n, share in enumerate(fit.hits, start=1):
        rows.add_row(f"{n}-gram hits", f"{share:.1%}")
    rows.add_row("Unknown words", f"{fit.unknown_rate:.1%}")
    for word, times in islice(fit.unknown.items(), _LISTED_WORDS):
        rows.add_row(plain(f"  {word}"), f"{times:,}")
    return rows


def g2p_table(words: int, errors: "ErrorRates") -> Table:
    """The errors of the guesses for that many words."""
    rows = table(">Words", ">Words wrong", ">Phones wrong")
    rows.add_row(f"{words:,}", f"{errors.words:.2%}", f"{errors.phones:.2%}")
    return rows
