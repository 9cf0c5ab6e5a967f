"""Turn a reading's evidence into predicted expert ratings, with an ensemble of small networks.

Every member has four stages. `sound` looks at a phone alone; `phone` adds its neighbours, word and
sentence; `word` and `sentence` pool those. The members run side by side, as the groups of one
network, and a linear head per level reads them all.
"""

import numpy as np

from elocute.scoring.learned.evidence import Evidence, Floats
from elocute.scoring.learned.rater import ByLevel, Rater


class Fusion(Rater):
    """The default method's rater."""

    @property
    def _members(self) -> int:
        return self.layers["phone"][0].groups

    def hidden(self, evidence: Evidence) -> ByLevel:
        starts = evidence.word_starts
        lengths = np.diff(starts, append=evidence.phones.shape[1])

        def by_word(values: Floats) -> Floats:
            means: Floats = np.add.reduceat(values, starts, axis=1) / lengths.astype(np.float32)
            return means

        def overall(values: Floats) -> Floats:
            means: Floats = values.mean(axis=1, keepdims=True)
            return means

        facts = np.tile(evidence.sentence, self._members)[:, None]
        sound = self._run("sound", evidence.phones)
        in_word = np.repeat(by_word(sound), lengths, axis=1)
        neighbours = self._run("neighbours", sound)
        phone = self._stage("phone", sound, neighbours, in_word, overall(sound), facts)
        word = self._stage(
            "word", by_word(phone), np.maximum.reduceat(phone, starts, axis=1), overall(phone)
        )
        sentence = self._stage("sentence", overall(sound), overall(phone), overall(word), facts)
        return {"phone": phone, "word": word, "sentence": sentence}

    def _stage(self, name: str, *parts: Floats) -> Floats:
        """Give each member its own share of every part. A single column serves all items."""
        items = parts[0].shape[1]
        joined = np.empty((self._members, sum(map(len, parts)) // self._members, items), np.float32)
        first = 0
        for part in parts:
            width = len(part) // self._members
            joined[:, first : first + width] = part.reshape(self._members, width, -1)
            first += width
        return self._run(name, joined.reshape(-1, items))
