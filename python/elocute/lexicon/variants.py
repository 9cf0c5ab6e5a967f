"""How a word sounds when its spelling is read by the rules of the learner's first language."""

import re
import tomllib
from collections.abc import Collection

from elocute.errors import OptionError
from elocute.models.dictionary import Pronunciation
from elocute.models.store import SHIPPED
from elocute.text.characters import fold_accents

LANGUAGES = SHIPPED / "languages"


class FirstLanguage:
    """The spelling rules and phone map in `data/languages/<code>.toml`, for a model's phones."""

    def __init__(self, code: str, phones: Collection[str]) -> None:
        known = sorted(path.stem for path in LANGUAGES.glob("*.toml"))
        self.code = str(code).lower()
        if self.code not in known:
            raise OptionError(f"native_language must be one of {known}, not {code!r}")
        data = tomllib.loads((LANGUAGES / f"{self.code}.toml").read_text(encoding="utf-8"))
        patterns, sounds = zip(*data["spelling"], strict=True)
        self._rules = re.compile("|".join(f"(?P<r{i}>{p})" for i, p in enumerate(patterns)))
        self._phones: dict[str | None, list[str]] = {
            f"r{i}": [phone for own in sound.split() for phone in data["phones"][own].split()]
            for i, sound in enumerate(sounds)
        }
        if missing := sorted(set().union(*self._phones.values()).difference(phones)):
            raise OptionError(
                f"native_language={code!r} needs phones that the model lacks: {' '.join(missing)}"
            )

    def read(self, spelling: str) -> Pronunciation:
        """The model's phones for one or more words. Empty if every letter is silent."""
        matches = self._rules.finditer(fold_accents(spelling.lower()))
        return tuple(phone for match in matches for phone in self._phones[match.lastgroup])
