"""How a word sounds under the spelling rules or in the phones of the learner's first language."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

from elocute.errors import ModelError, OptionError
from elocute.models.dictionary import Pronunciation
from elocute.models.store import SHIPPED
from elocute.text.characters import fold_accents

LANGUAGES = SHIPPED / "languages"


class FirstLanguage:
    """The spelling rules and phone maps in `data/languages/<code>.toml`, for a model's phones.

    "Own" phones are the first language's, by the names that the file gives them.
    """

    def __init__(self, code: str, phones: Collection[str]) -> None:
        known = sorted(path.stem for path in LANGUAGES.glob("*.toml"))
        self.code = str(code).lower()
        if self.code not in known:
            raise OptionError(f"native_language must be one of {known}, not {code!r}")
        data = tomllib.loads((LANGUAGES / f"{self.code}.toml").read_text(encoding="utf-8"))
        patterns, sounds = zip(*data["spelling"], strict=True)
        self._rules = re.compile("|".join(f"(?P<r{i}>{p})" for i, p in enumerate(patterns)))
        self._spelled = {f"r{i}": sound.split() for i, sound in enumerate(sounds)}
        self._stand_ins = {own: others.split() for own, others in data["stand_ins"].items()}
        self.from_own = {own: nearest.split() for own, nearest in data["phones"].items()}
        self.to_own = {
            phone: [way.split() for way in ([ways] if isinstance(ways, str) else ways)]
            for phone, ways in data["sounds"].items()
        }
        if missing := sorted(set().union(*self.from_own.values()).difference(phones)):
            raise OptionError(
                f"native_language={code!r} needs phones that the model lacks: {' '.join(missing)}"
            )

    def read(self, spelling: str) -> Pronunciation:
        """The model's phones for one or more words. Empty if every letter is silent."""
        return translate(self.read_own(spelling), self.from_own)

    def read_own(self, spelling: str) -> Pronunciation:
        """The same in own phones."""
        matches = self._rules.finditer(fold_accents(spelling.lower()))
        return translate((str(match.lastgroup) for match in matches), self._spelled)

    def accent(self, phones: Pronunciation) -> list[Pronunciation]:
        """The nearest own phones: with every first alternative, then with every second, and so on.

        Empty if the map lacks one of the phones.
        """
        choices = [self.to_own.get(phone, []) for phone in phones]
        count = max(map(len, choices)) if all(choices) else 0
        return [tuple(chain(*(ways[i % len(ways)] for ways in choices))) for i in range(count)]

    def names_in(self, phones: Collection[str]) -> dict[str, list[str]]:
        """Each own phone as phones of a model of this language, in whichever letter case it has."""
        names = {phone.lower(): phone for phone in phones} | {phone: phone for phone in phones}
        wanted = {
            own: [own] if own in names else self._stand_ins.get(own, [own]) for own in self.from_own
        }
        if missing := sorted(set().union(*wanted.values()).difference(names)):
            raise ModelError(
                f"native_model is not a model of {self.code!r} with the expected phone names: "
                f"it lacks {' '.join(missing)}"
            )
        return {own: [names[phone] for phone in parts] for own, parts in wanted.items()}


def translate(phones: Iterable[str], table: Mapping[str, Sequence[str]]) -> Pronunciation:
    """Replace each phone with those that the table gives it."""
    return tuple(other for phone in phones for other in table[phone])
