"""The path of one recording through the N-best method."""

from collections.abc import Collection

from elocute.errors import ModelError, OptionError
from elocute.files import StrPath
from elocute.recognition.listener import Heard, Listener, Verdict
from elocute.recognition.prompt import Prompt
from elocute.results import Scores
from elocute.scoring.method import Judgement
from elocute.scoring.nbest.classes import ClassDecoder, Plan, has_speech
from elocute.scoring.nbest.curves import SHIPPED, load_calibration
from elocute.scoring.nbest.rules import FUSIONS, SENTENCE_RULES


class NBestMethod:
    """Scores words and the sentence with any model. The calibration sets the competitors."""

    def __init__(
        self,
        listener: Listener,
        calibration: StrPath | None = None,
        native_language: str | None = None,
        fusion: str = "mean",
        sentence_rule: str = "mean",
    ) -> None:
        self._fusion = _one_of("fusion", fusion, FUSIONS)
        self._sentence = SENTENCE_RULES[_one_of("sentence_rule", sentence_rule, SENTENCE_RULES)]
        fitted = load_calibration(SHIPPED if calibration is None else calibration)
        if calibration is not None and fitted.model != listener.model.name:
            raise ModelError(
                f"{calibration} was fitted for the model {fitted.model!r}, not for "
                f"{listener.model.name!r}: calibrate again with this model"
            )
        language = fitted.native_language if native_language is None else native_language
        self._decoder = ClassDecoder(listener, fitted.selection, language)
        self._calibration = fitted
        self._listener = listener
        self.normalisation = listener.normalisation

    def plan(self, prompt: Prompt) -> Plan:
        return self._decoder.plan(prompt)

    def judge(self, plan: Plan, heard: Heard) -> Judgement:
        listener = self._listener
        if not has_speech(heard):
            commonest = (ways[0] for ways in plan.readings)
            omitted = tuple(map(listener.omitted_word, plan.tokens, commonest))
            return Judgement("no_speech", None, None, omitted)
        takes = listener.force(plan.sentence, heard)
        measures = self._decoder.measures(plan, heard, takes)
        scores, levels = self._calibration.grade(measures, self._fusion)
        threshold = self._calibration.scales[self._fusion].threshold
        verdicts = (
            Verdict("mispronounced" if score < threshold else "correct", score, level)
            for score, level in zip(scores, levels, strict=True)
        )
        words = tuple(
            listener.word(token, take, verdict=verdict)
            for token, take, verdict in zip(plan.tokens, takes, verdicts, strict=True)
        )
        score, level = map(round, self._sentence(scores, levels))
        return Judgement("ok", Scores(overall=score, accuracy=score), level, words)


def _one_of(option: str, value: str, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise OptionError(f"{option} must be one of {list(known)}, not {value!r}")
    return value
