"""Read a Kaldi data folder: `wav.scp`, `text`, and optionally `segments` and `utt2spk`."""

import math
import os
import re
from pathlib import Path

from elocute.audio import Excerpt
from elocute.batch.lines import claim_id, read_lines
from elocute.batch.records import Row
from elocute.errors import ManifestError
from elocute.results import Seconds


def read_kaldi(folder: Path, need_text: bool) -> list[Row]:
    """One row per utterance, including those that only `text` names."""
    recordings = _read_table(folder / "wav.scp")
    texts = _read_table(folder / "text", optional=not need_text)
    speakers = _read_table(folder / "utt2spk", optional=True)
    segments = _read_table(folder / "segments", optional=True)
    rows = []
    for utterance in (segments or recordings) | texts:
        audio: Path | Excerpt | None = None
        problem = None
        text = texts.get(utterance, "")
        try:
            if segments:
                recording, start, end = _segment(folder, segments, utterance)
                audio = Excerpt(_audio(folder, recordings, recording), start, end)
            else:
                audio = _audio(folder, recordings, utterance)
            if need_text and not text:
                problem = f"{folder / 'text'} has no text for {utterance!r}"
        except ManifestError as error:
            problem = str(error)
        fields = {"speaker": speakers[utterance]} if utterance in speakers else {}
        rows.append(Row(utterance, audio, text, fields, problem))
    return rows


def _read_table(path: Path, optional: bool = False) -> dict[str, str]:
    """Each line's first word, mapped to the rest of the line."""
    if optional and not path.exists():
        return {}
    table: dict[str, str] = {}
    first_lines: dict[str, int] = {}
    for number, line in enumerate(read_lines(path), 1):
        if words := line.strip().split(maxsplit=1):
            claim_id(first_lines, words[0], path, number)
            table[words[0]] = "".join(words[1:])
    return table


def _segment(
    folder: Path, segments: dict[str, str], utterance: str
) -> tuple[str, Seconds, Seconds | None]:
    try:
        recording, *times = segments[utterance].split()
        start, end = map(float, times)
        if end == -1 and 0 <= start < math.inf:  # Kaldi's "to the end of the recording"
            return recording, start, None
        if 0 <= start < end < math.inf:
            return recording, start, end
    except (KeyError, ValueError):
        pass
    raise ManifestError(
        f"{folder / 'segments'} needs a line '{utterance} RECORDING START END',"
        " in seconds, with START before END"
    )


def _audio(folder: Path, recordings: dict[str, str], recording: str) -> Path:
    source = recordings.get(recording)
    if not source:
        raise ManifestError(f"{folder / 'wav.scp'} has no audio for {recording!r}")
    if re.search(r"\|$|:\d+$|^-$", source):
        raise ManifestError(
            f"{folder / 'wav.scp'}: {recording!r} is a command, pipe or archive entry, which"
            " elocute never runs or opens; give the path of an audio file"
        )
    # Kaldi itself takes relative paths from the working directory.
    beside = folder / source
    if not os.path.lexists(beside) and os.path.lexists(source):
        return Path(source).absolute()
    return beside
