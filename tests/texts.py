"""Real text from Debian's packages, in fixed parts to train on, tune on and test on."""

import gettext
import re
import zlib
from pathlib import Path
from typing import NamedTuple

import pytest

from elocute.training.language import clean

# From the packages that .ci/run installs for them.
DESKTOP = ["gtk20", "gtk20-properties", "gtk30", "gtk30-properties", "glib20"]
DESKTOP += ["gsettings-desktop-schemas", "xkeyboard-config", "shared-mime-info"]
TOOLS = ["bash", "binutils", "bfd", "gold", "opcodes", "dpkg", "tar", "wget", "procps-ng"]
FORTUNES = Path("/usr/share/games/fortunes")
_NOT_PROSE = re.compile(r"%[\d$#'*.+-]*[hlzjt]*[a-zA-Z]|(?<!\w)--?\w[\w=-]*")


class Parts(NamedTuple):
    fit: list[str]
    tune: list[str]
    test: list[str]


def parts(sentences):
    """Each distinct sentence goes to one part, by its hash: 80%, 10% and 10%."""
    found = Parts([], [], [])
    for sentence in dict.fromkeys(sentences):
        found[{0: 2, 1: 1}.get(zlib.crc32(sentence.encode()) % 10, 0)].append(sentence)
    return found


def romanian(catalogues):
    """The clean sentences of programs' Romanian messages, less placeholders and options."""
    for name in catalogues:
        if not gettext.find(name, "/usr/share/locale", ["ro"]):
            pytest.skip(f"needs Debian's Romanian translation of {name}")
        messages = gettext.translation(name, "/usr/share/locale", ["ro"])._catalog
        for source, message in messages.items():
            if source:
                yield from clean(
                    [_NOT_PROSE.sub(" ", message).replace("_", "")], "ro", wrapped=True
                )


def fortunes(*topics):
    """The clean sentences of some files of the `fortunes` package, less the attributions."""
    for topic in topics:
        if not (FORTUNES / topic).exists():
            pytest.skip("needs Debian's fortunes")
        text = (FORTUNES / topic).read_text(encoding="utf-8")
        yield from clean([re.sub(r"(?m)^%$|^\s+--.*", "", text)], "en", wrapped=True)
