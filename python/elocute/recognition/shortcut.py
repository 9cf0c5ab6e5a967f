"""Choose the short list of the three-step search for an isolated word."""

import statistics

from elocute import _engine
from elocute.errors import OptionError
from elocute.models.acoustic import AcousticModel

BY_STRING = "phone-string"
# The paper's rules, over the phones with the highest recTrust.
RULES = {
    "ph1": _engine.Rule.FIRST,
    "ph1|ph2": _engine.Rule.FIRST_OR_SECOND,
    "ph1&ph2": _engine.Rule.FIRST_TWO,
    "ph1&ph2&ph3": _engine.Rule.FIRST_THREE,
    "reliable": _engine.Rule.FIRST_IF_RELIABLE,
}
SIZE = 300  # pronunciations that the default rule keeps
_RELIABLE_QUARTILE = 2  # the paper counted its best 9 phones of 36 as reliable


class Shortcut:
    """Immutable, so threads can share it."""

    def __init__(self, model: AcousticModel, vocabulary: _engine.Vocabulary, rule: str) -> None:
        self._model, self._vocabulary = model, vocabulary
        self._rule = RULES.get(str(rule).replace(" ", ""))
        if self._rule is None:
            if rule != BY_STRING:
                raise OptionError(f"selection must be one of {[BY_STRING, *RULES]}, not {rule!r}")
        elif not model.phone_likelihoods:
            raise OptionError(
                f"selection={rule!r} needs each phone's mean likelihood, which only the default "
                "model and those from `elocute train` or `elocute adapt` have"
            )
        else:
            shares = model.phone_reliabilities
            spoken = [shares[model.phone_index[phone]] for phone in model.speech_phones]
            bar = statistics.quantiles(spoken)[_RELIABLE_QUARTILE]
            self._reliable = [share >= bar for share in shares]

    def shortlist(self, scorer: _engine.StateScorer, size: int = SIZE) -> _engine.Language:
        """Steps one and two. Only the default rule is bound by `size`."""
        hmms = self._model.plain_hmms
        table = scorer.score_all(hmms.senones)
        if self._rule is None:
            return _engine.select_by_string(self._vocabulary, hmms, table, size)
        means = self._model.phone_likelihoods
        return _engine.select_by_trust(
            self._vocabulary, hmms, table, means, self._reliable, self._rule
        )
