"""Turn a list of recordings, in any of its formats, into rows."""

from pathlib import Path

from elocute.batch.folders import read_folder
from elocute.batch.kaldi import read_kaldi
from elocute.batch.lines import claim_id
from elocute.batch.records import Row
from elocute.batch.tables import Entry, read_entries
from elocute.errors import ManifestError
from elocute.files import StrPath


def read_manifest(path: StrPath, *, need_text: bool = True) -> list[Row]:
    """Read JSON Lines, CSV, TSV, a Kaldi data folder, or a folder of audio and transcripts.

    What is wrong with one row becomes its `problem`; what is wrong with the whole list raises
    `ManifestError`. Recognition, which has no prompts, passes `need_text=False`.
    """
    source = Path(path).absolute()
    if source.name == "wav.scp":
        rows = read_kaldi(source.parent, need_text)
    elif not source.is_dir():
        rows = _read_file(source, need_text)
    elif (source / "wav.scp").exists():
        rows = read_kaldi(source, need_text)
    else:
        rows = list(read_folder(source, need_text))
    if not rows:
        raise ManifestError(f"{source} holds no recordings")
    return rows


def _read_file(path: Path, need_text: bool) -> list[Row]:
    entries = read_entries(path)
    parsed = [entry for entry in entries if entry.values]
    for name in ("audio", "text") if need_text else ("audio",):
        if parsed and not any(name in entry.values for entry in parsed):
            line, values, _ = parsed[0]
            raise ManifestError(f"{path}, line {line}: no {name!r} among {list(values)}")
    rows = []
    first_lines: dict[str, int] = {}
    for entry in entries:
        rows.append(_row(path, entry, need_text))
        claim_id(first_lines, rows[-1].id, path, entry.line)
    return rows


def _row(path: Path, entry: Entry, need_text: bool) -> Row:
    line, fields, problem = entry
    row_id, audio, text = (fields.pop(name, None) for name in ("id", "audio", "text"))
    if not isinstance(audio, str) or not audio.strip():
        audio, problem = None, problem or "no audio path"
    if not isinstance(text, str | None):
        text, problem = None, problem or "the text must be a string, in quotes"
    if need_text and not (text and text.strip()):
        problem = problem or "no text"
    return Row(
        (audio or f"line {line}") if row_id in (None, "") else str(row_id),
        audio and path.parent / audio,
        text or "",
        fields,
        problem=problem and f"{path}, line {line}: {problem}",
    )
