"""Bayes curves, which turn a word's measures into its level and score, and their file."""

from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute.errors import ModelError
from elocute.files import StrPath
from elocute.lexicon.competitors import Selection
from elocute.models import store
from elocute.scoring.nbest.measures import HYPOTHESES, Measures
from elocute.scoring.nbest.rules import FUSIONS, LEVELS, Floats, fuse

KIND = "nbest"
SHIPPED = store.SHIPPED / "nbest-en-us.npz"
MEASURES = np.arange(4)
BINS = HYPOTHESES + 1


class Scale(NamedTuple):
    """A line from expected level to score, and the score under which a word is mispronounced."""

    slope: float
    intercept: float
    threshold: float

    def scores(self, expected_levels: Floats) -> NDArray[np.int64]:
        line = self.slope * expected_levels + self.intercept
        return np.asarray(line.clip(0, 100).round(), np.int64)


def bins(measures: Measures) -> NDArray[np.int64]:
    """Each measure's bin. A rank or flag is its own; a share is rounded to tenths."""
    return np.rint(measures * (1, 1, BINS - 1, BINS - 1) - (1, 0, 0, 0)).astype(np.int64)


def word_posteriors(curves: Floats, measures: Measures, fusion: str) -> Floats:
    """P(level | a word's measures): [words, levels]."""
    return fuse(curves[MEASURES, bins(measures)], fusion)


@dataclass(frozen=True, eq=False)
class Calibration:
    """The curves, and the model and classes that they were fitted with."""

    model: str
    selection: Selection
    native_language: str | None
    curves: Floats  # [measures, bins, levels]: P(level | bin) under a uniform prior
    scales: dict[str, Scale]  # per fusion
    variants: tuple[str, ...] = ()
    native_model: str | None = None  # its name

    def grade(self, measures: Measures, fusion: str) -> tuple[list[int], list[int]]:
        """Each word's score, from its expected level, and its likeliest level."""
        posteriors = word_posteriors(self.curves, measures, fusion)
        scores = self.scales[fusion].scores(posteriors @ LEVELS)
        return scores.tolist(), LEVELS[posteriors.argmax(axis=1)].tolist()

    def save(self, path: StrPath) -> None:
        settings = {
            "model": self.model,
            "selection": asdict(self.selection),
            "native_language": self.native_language,
            "variants": list(self.variants),
            "native_model": self.native_model,
            "scales": {fusion: scale._asdict() for fusion, scale in self.scales.items()},
        }
        store.save(path, KIND, settings, {"curves": self.curves})


def load_calibration(path: StrPath) -> Calibration:
    """Read what `Calibration.save` wrote."""
    settings, arrays = store.load(path, KIND)
    try:
        curves = arrays["curves"].astype(np.float64)
        scales = {
            fusion: Scale(*(float(settings["scales"][fusion][name]) for name in Scale._fields))
            for fusion in FUSIONS
        }
        if curves.shape != (len(MEASURES), BINS, len(LEVELS)):
            raise ValueError(f"its curves have the shape {curves.shape}")
        if not (np.allclose(curves.sum(axis=2), 1) and curves.min(axis=(0, 1)).max() > 0):
            raise ValueError("its curves are not probabilities")
        if not np.isfinite(list(scales.values())).all():
            raise ValueError("its scales are not finite")
        selection = Selection(**settings["selection"])
        return Calibration(
            settings["model"],
            selection,
            settings["native_language"],
            curves,
            scales,
            tuple(settings.get("variants", ())),
            settings.get("native_model"),
        )
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"the calibration {path} is damaged: {error!r}") from error
