"""Get a grammar file's text, and point at its lines."""

import codecs
import re
from pathlib import Path

from elocute.errors import ModelError

MAX_BYTES = 50_000_000
_DECLARED_ENCODING = re.compile(rb"\s*#JSGF[ \t]+[^\s;]+[ \t]+([\w-]+)", re.IGNORECASE)


def error_at(path: Path, line: int, complaint: str) -> ModelError:
    return ModelError(f"{path}, line {line}: {complaint}")


def read_source(path: Path) -> str:
    """The text, with plain line ends. It is UTF-8 unless a JSGF header names another encoding."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ModelError(f"cannot read the grammar {path}: {error.strerror or error}") from error
    if len(data) > MAX_BYTES:
        raise ModelError(f"the grammar {path} is over the limit of {MAX_BYTES:,} bytes")
    declared = _DECLARED_ENCODING.match(data)
    encoding = declared[1].decode() if declared else "UTF-8"
    try:
        return re.sub(r"\r\n?", "\n", data.removeprefix(codecs.BOM_UTF8).decode(encoding))
    except LookupError:
        raise error_at(path, 1, f"the header names an unknown encoding, {encoding}") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise error_at(path, line, f"not {encoding} text; save it as {encoding}") from None
