"""The path of one recording through the N-best method."""

from collections.abc import Collection
from dataclasses import replace

from elocute.errors import ModelError, OptionError
from elocute.files import StrPath
from elocute.recognition.listener import Heard, Listener, Verdict
from elocute.recognition.prompt import Prompt
from elocute.results import Scores
from elocute.scoring.method import Judgement
from elocute.scoring.nbest.accent import Accent, Variants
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
        native_model: StrPath | None = None,
        variants: Variants | None = None,
    ) -> None:
        self._fusion = _one_of("fusion", fusion, FUSIONS)
        self._sentence = SENTENCE_RULES[_one_of("sentence_rule", sentence_rule, SENTENCE_RULES)]
        fitted = load_calibration(SHIPPED if calibration is None else calibration)
        if calibration is not None and fitted.model != listener.model.name:
            raise ModelError(
                f"{calibration} was fitted for the model {fitted.model!r}, not for "
                f"{listener.model.name!r}: calibrate again with this model"
            )
        if fitted.native_model and variants is None:
            if native_model is None:
                raise OptionError(f"{calibration} was fitted with a native_model: give it again")
            variants = fitted.variants
        language = fitted.native_language if native_language is None else native_language
        accent = Accent(listener.model, language, native_model, variants)
        if fitted.native_model and accent.native_model not in (None, fitted.native_model):
            raise ModelError(
                f"{calibration} was fitted with the native model {fitted.native_model!r}, not "
                f"with {accent.native_model!r}: calibrate again with this one"
            )
        self.decoder = ClassDecoder(listener, fitted.selection, accent)
        self.calibration = fitted
        self.listener = listener
        self.normalisation = listener.normalisation

    def plan(self, prompt: Prompt) -> Plan:
        return self.decoder.plan(prompt)

    def judge(self, plan: Plan, heard: Heard) -> Judgement:
        listener = self.listener
        if not has_speech(heard):
            commonest = (ways[0] for ways in plan.readings)
            omitted = tuple(map(listener.omitted_word, plan.tokens, commonest))
            return Judgement("no_speech", None, None, omitted)
        takes = listener.force(plan.sentence, heard)
        measures, variants = self.decoder.decode(plan, heard, takes)
        scores, levels = self.calibration.grade(measures, self._fusion)
        threshold = self.calibration.scales[self._fusion].threshold
        verdicts = (
            Verdict("mispronounced" if score < threshold else "correct", score, level)
            for score, level in zip(scores, levels, strict=True)
        )
        words = tuple(
            replace(listener.word(token, take, verdict=verdict), variant=variant)
            for token, take, verdict, variant in zip(
                plan.tokens, takes, verdicts, variants, strict=True
            )
        )
        score, level = map(round, self._sentence(scores, levels))
        return Judgement("ok", Scores(overall=score, accuracy=score), level, words)


def _one_of(option: str, value: str, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise OptionError(f"{option} must be one of {list(known)}, not {value!r}")
    return value
