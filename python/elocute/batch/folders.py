"""Read a folder of recordings whose transcripts lie beside them under the same name."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from elocute.batch.lines import read_lines
from elocute.batch.records import Row
from elocute.errors import ManifestError

AUDIO_SUFFIXES = {".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".webm", ".m4a", ".mp4"}


def read_folder(root: Path, need_text: bool) -> Iterator[Row]:
    """One row per recording, subfolders included, in order of name. Hidden files are skipped."""
    for folder, subfolders, names in os.walk(root, onerror=_refuse):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        files = [Path(folder, name) for name in sorted(names) if not name.startswith(".")]
        by_name = {(file.stem, file.suffix.lower()): file for file in files}
        for audio in files:
            if audio.suffix.lower() not in AUDIO_SUFFIXES:
                continue
            transcript = by_name.get((audio.stem, ".lab")) or by_name.get((audio.stem, ".txt"))
            try:
                text, problem = _text(audio, transcript), None
            except ManifestError as error:
                text, problem = "", str(error) if need_text else None
            yield Row(audio.relative_to(root).as_posix(), audio, text, problem=problem)


def _text(audio: Path, transcript: Path | None) -> str:
    if transcript is None:
        raise ManifestError(f"{audio} has no {audio.stem}.txt or {audio.stem}.lab beside it")
    text = "".join(read_lines(transcript)).strip()
    if not text:
        raise ManifestError(f"{transcript} has no text")
    return text


def _refuse(error: OSError) -> NoReturn:
    raise ManifestError(f"cannot read {error.filename}: {error.strerror}") from error
