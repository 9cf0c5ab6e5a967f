"""The path of one recording through the N-best method."""

from collections.abc import Collection
from dataclasses import replace

from elocute.errors import ModelError, OptionError
from elocute.files import StrPath
from elocute.recognition.listener import Heard, Listener, Verdict
from elocute.recognition.prompt import Prompt
from elocute.results import Insertion, Scores, Word
from elocute.scoring.method import Judgement, level_of
from elocute.scoring.nbest.accent import Accent, Variants
from elocute.scoring.nbest.classes import ClassDecoder, Decoded, Plan
from elocute.scoring.nbest.curves import SHIPPED, load_calibration
from elocute.scoring.nbest.presence import Presence, find_words
from elocute.scoring.nbest.rules import FUSIONS, SENTENCE_RULES

_MOST_DOUBT = 0.5  # about a word that is still called correct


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

    def examine(self, plan: Plan, heard: Heard) -> tuple[Presence, Decoded | None]:
        """Find the words that were said, if any were, and set each against its competitors."""
        presence = find_words(self.listener, self.decoder, plan, heard)
        return presence, self.decoder.decode(plan, heard, *presence.runs) if presence.runs else None

    def grade(
        self, plan: Plan, presence: Presence, decoded: Decoded, fusion: str
    ) -> tuple[list[int], list[int]]:
        """Every word's score and level. Doubt lowers them, however mild the calibration."""
        scores, levels = [0] * len(plan.tokens), [1] * len(plan.tokens)
        graded = self.calibration.grade(decoded.measures, fusion)
        for take, doubt, score, level in zip(presence.takes, presence.doubts, *graded, strict=True):
            scores[take.word] = round(score * (1 - doubt))
            levels[take.word] = min(level, level_of(100 * (1 - doubt)))
        return scores, levels

    def judge(self, plan: Plan, heard: Heard) -> Judgement:
        presence, decoded = self.examine(plan, heard)
        if decoded is None:
            return Judgement(presence.status, None, None, self._words(plan, {}))
        scores, levels = self.grade(plan, presence, decoded, self._fusion)
        threshold, said = self.calibration.scales[self._fusion].threshold, {}
        for take, doubt, variant in zip(
            presence.takes, presence.doubts, decoded.variants, strict=True
        ):
            score, level = scores[take.word], levels[take.word]
            wrong = score < threshold or doubt > _MOST_DOUBT
            verdict = Verdict("mispronounced" if wrong else "correct", score, level)
            word = self.listener.word(plan.tokens[take.word], take, verdict=verdict)
            said[take.word] = replace(word, variant=variant) if variant else word
        seconds = self.listener.model.seconds
        insertions = (Insertion("insertion", None, *map(seconds, at)) for at in presence.inserted)
        score, level = map(round, self._sentence(scores, levels))
        return Judgement(
            presence.status, Scores(score, score), level, self._words(plan, said), tuple(insertions)
        )

    def _words(self, plan: Plan, said: dict[int, Word]) -> tuple[Word, ...]:
        return self.listener.all_words(plan.tokens, plan.readings, said)


def _one_of(option: str, value: str, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise OptionError(f"{option} must be one of {list(known)}, not {value!r}")
    return value
