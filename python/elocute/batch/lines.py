"""Read the text files that manifests are made of, and say where in them something is wrong."""

from pathlib import Path

from elocute.errors import ManifestError

MAX_BYTES = 1 << 30


def read_lines(path: Path) -> list[str]:
    """The file's lines, each with its end. Only CR and LF end a line, unlike `str.splitlines`."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ManifestError(f"{path} is larger than {MAX_BYTES >> 30} GiB: split it")
        with path.open(encoding="utf-8-sig") as file:
            return file.readlines()
    except OSError as error:
        raise ManifestError(f"cannot read {path}: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        raise ManifestError(
            f'{path} is not UTF-8 text: save it as UTF-8 ("CSV UTF-8" in a spreadsheet)'
        ) from error


def claim_id(first_lines: dict[str, int], row_id: str, path: Path, line: int) -> None:
    """Note in `first_lines` that this line has this id, or raise if an earlier one had it."""
    first = first_lines.setdefault(row_id, line)
    if first != line:
        raise ManifestError(
            f"{path}, line {line}: the id {row_id!r} is already used on line {first};"
            " give each row an id of its own"
        )
