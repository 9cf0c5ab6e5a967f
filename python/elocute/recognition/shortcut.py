"""Choose the short list of the three-step search for an isolated word."""

import statistics

from elocute import _engine
from elocute.errors import OptionError
from elocute.models.acoustic import AcousticModel
from elocute.recognition.languages import Language

BY_STRING = "phone-string"
# The paper's rules, over the phones with the highest recTrust.
RULES = {
    "ph1": _engine.Rule.FIRST,
    "ph1|ph2": _engine.Rule.FIRST_OR_SECOND,
    "ph1&ph2": _engine.Rule.FIRST_TWO,
    "ph1&ph2&ph3": _engine.Rule.FIRST_THREE,
    "reliable": _engine.Rule.FIRST_IF_RELIABLE,
}
# The default rule keeps 1.5 times the root of the list's length, within these bounds.
_FEWEST, _MOST = 150, 300  # pronunciations
_RELIABLE_QUARTILE = 2  # the paper counted its best 9 phones of 36 as reliable


class Shortcut:
    """Immutable, so threads can share it."""

    def __init__(self, model: AcousticModel, language: Language, rule: str) -> None:
        self._model, self._vocabulary = model, language.vocabulary
        self._size = min(max(round(1.5 * len(language.words) ** 0.5), _FEWEST), _MOST)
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

    def shortlist(self, scorer: _engine.StateScorer, at_least: int = 0) -> _engine.Language:
        """Steps one and two. Only the default rule heeds `at_least`."""
        hmms = self._model.plain_hmms
        table = scorer.score_all(hmms.senones)
        if self._rule is None:
            return _engine.select_by_string(
                self._vocabulary, hmms, table, max(self._size, at_least)
            )
        means = self._model.phone_likelihoods
        return _engine.select_by_trust(
            self._vocabulary, hmms, table, means, self._reliable, self._rule
        )
