"""The first-language variants that join each word's class, and the models that score them."""

from collections.abc import Collection
from typing import TypeAlias, get_args

from elocute import _engine
from elocute.errors import OptionError
from elocute.files import StrPath
from elocute.lexicon import Reading, SpokenWord
from elocute.lexicon.competitors import WordIndex
from elocute.lexicon.variants import FirstLanguage, translate
from elocute.models.acoustic import AcousticModel
from elocute.models.dictionary import Pronunciation
from elocute.models.loading import load_model
from elocute.models.pair import ModelPair, second_phone
from elocute.models.parameters import SILENCE
from elocute.recognition.listener import Heard
from elocute.results import Variant

Variants: TypeAlias = str | Collection[str]  # "all", names with commas between, or a list of names

VARIANTS: tuple[Variant, ...] = get_args(Variant)
# How far from the word a variant must be. The two models' states may lie in different spaces, so
# native phones are measured by their nearest in the main model, which understates the distance.
_LEAST_DISTANCE = {"spelling": 0.4, "native-spelling": 0.2, "native-sounds": 0.2}


class Accent:
    """Immutable, so threads can share it. Without a language it offers no variant.

    By default it has every variant that the given models allow.
    """

    def __init__(
        self,
        model: AcousticModel,
        native_language: str | None = None,
        native_model: StrPath | None = None,
        variants: Variants | None = None,
    ) -> None:
        self.native_language = native_language
        self.native_model: str | None = None  # its name, if a variant uses it
        self.variants: tuple[Variant, ...] = ()
        self.graph_model = self._model = model
        self.plain_rows = {p: model.phone_index[p] for p in (*model.speech_phones, SILENCE)}
        self._pair: ModelPair | None = None
        if native_language is None:
            if native_model is not None or variants is not None:
                given = "variants" if native_model is None else "native_model"
                raise OptionError(f"{given} needs native_language, such as 'es'")
            return
        self._language = FirstLanguage(native_language, model.speech_phones)
        if variants is None:
            variants = "spelling" if native_model is None else "all"
        self.variants = _chosen(variants)
        if self.variants == ("spelling",):
            return
        if native_model is None:
            raise OptionError(
                f"the variant {self.variants[-1]!r} needs native_model: "
                f"the folder of an acoustic model of {native_language!r}"
            )
        self._join(model, load_model(native_model))

    def _join(self, model: AcousticModel, native: AcousticModel) -> None:
        language = self._language
        names = language.names_in(native.speech_phones)
        to_native = {phone: names[ways[0][0]][0] for phone, ways in language.to_own.items()}
        to_model: dict[str, str] = {}
        for own, nearest in language.from_own.items():
            to_model.setdefault(names[own][0], nearest[0])
        self._names = {own: list(map(second_phone, parts)) for own, parts in names.items()}
        self.plain_rows |= {
            second_phone(phone): len(model.phones) + native.phone_index[phone] for phone in to_model
        }
        self._pair = ModelPair(model, native, to_native, to_model)
        self.graph_model, self.native_model = self._pair.graph_model, native.name

    def of(self, readings: tuple[Reading, ...], index: WordIndex) -> dict[Pronunciation, Variant]:
        """A word's variants in `graph_model`'s phones. Of two that are alike, the later stays."""
        found: dict[Pronunciation, Variant] = {}
        for variant in self.variants:
            for own in self._own_phones(variant, readings[0]):
                nearest = translate(own, self._language.from_own)
                if own and index.distance(readings, nearest) >= _LEAST_DISTANCE[variant]:
                    found[self._in_graph(variant, own)] = variant
        return found

    def readings(self, readings: tuple[Reading, ...]) -> tuple[Reading, ...]:
        """A word's variants, however near to it, as one more way to read it."""
        found = {
            self._in_graph(variant, own): None
            for variant in self.variants
            for own in self._own_phones(variant, readings[0])
            if own
        }
        return ((SpokenWord("", tuple(found)),),) if found else ()

    def plain_table(self, heard: Heard) -> _engine.Frames:
        """Rough scores of the context-independent states, with the phones as in `plain_rows`."""
        rough = _engine.HalfRateScorer(self._model.mixtures, heard.observation.features)
        table = rough.score_all(len(self._model.phones) * self._model.states)
        return self._pair.plain_table(heard.recording.samples, table) if self._pair else table

    def scorer(self, heard: Heard) -> _engine.StateScorer:
        """Scores the senones of `graph_model`."""
        if self._pair:
            return self._pair.scorer(heard.recording.samples, heard.observation)
        return _engine.MixtureScorer(self.graph_model.mixtures, heard.observation.features)

    def _in_graph(self, variant: Variant, own: Pronunciation) -> Pronunciation:
        return translate(own, self._language.from_own if variant == "spelling" else self._names)

    def _own_phones(self, variant: Variant, reading: Reading) -> list[Pronunciation]:
        if variant == "native-sounds":
            phones = tuple(phone for part in reading for phone in part.pronunciations[0])
            return self._language.accent(phones)
        return [self._language.read_own(" ".join(part.text for part in reading))]


def _chosen(variants: Variants) -> tuple[Variant, ...]:
    given = variants.split(",") if isinstance(variants, str) else variants
    listed = given if isinstance(given, Collection) else ()
    names = {str(name).strip().lower().replace("_", "-") for name in listed}
    if not names or not names <= {"all", *VARIANTS}:
        raise OptionError(f"variants must be 'all' or some of {list(VARIANTS)}, not {variants!r}")
    return tuple(variant for variant in VARIANTS if names & {variant, "all"})
