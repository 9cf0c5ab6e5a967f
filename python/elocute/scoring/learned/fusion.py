"""Turn a reading's evidence into predicted expert ratings: see engine/scoring/fusion.h."""

from elocute import _engine
from elocute.scoring.learned.evidence import Evidence
from elocute.scoring.learned.rater import ByLevel, Layers, Ratings


class Fusion:
    """The default method's `Rater`."""

    def __init__(self, layers: Layers) -> None:
        self.layers = layers
        self._stages = _engine.Fusion(
            {name: [_engine.Layer(**vars(one)) for one in stage] for name, stage in layers.items()}
        )

    def hidden(self, evidence: Evidence) -> ByLevel:
        phone, word, sentence = self._stages.hidden(
            evidence.phones, evidence.word_starts, evidence.sentence
        )
        return {"phone": phone.T, "word": word.T, "sentence": sentence.T}

    def rate(self, evidence: Evidence) -> Ratings:
        phone, word, sentence = self._stages.rate(
            evidence.phones, evidence.word_starts, evidence.sentence
        )
        return {"phone": phone, "word": word, "sentence": sentence}
