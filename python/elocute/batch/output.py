"""The JSON Lines file that a batch writes, and resumes from after any interruption."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import FileIO
from itertools import pairwise
from pathlib import Path
from typing import Any, Generic

from elocute.batch.fingerprints import row_fingerprint, settings_fingerprint
from elocute.batch.locking import exclusive
from elocute.batch.records import Failure, ResultT, Row
from elocute.errors import ManifestError
from elocute.files import StrPath, replacing

# Every line starts so, which tells even a torn first line from somebody else's file.
_OPENING = b'{"fingerprint": "'


@dataclass(frozen=True, slots=True)
class Output(Generic[ResultT]):
    """Where a batch writes.

    `restore` reads a stored line back, as `Result.from_dict` does. `settings` describes all that
    a result depends on besides its row, such as the command, method and model.
    """

    path: StrPath
    restore: Callable[[Mapping[str, Any]], ResultT]
    settings: str


class Journal(Generic[ResultT]):
    """An open output. Lines are only appended, until `tidy` drops those that were superseded."""

    def __init__(self, output: Output[ResultT], path: Path, file: FileIO) -> None:
        self._output, self._path, self._file = output, path, file
        self._prefix = settings_fingerprint(output.settings) + "-"
        # Byte ranges by id: results that no row has claimed yet, and this run's rows in order.
        self._earlier: dict[str, range] = {}
        self._current: dict[str, range | None] = {}
        self._pending_fingerprints: dict[str, str] = {}
        self._size = 0
        self._scan()

    def resume(self, row: Row) -> ResultT | None:
        """Give the row its place in the output, and return its stored result if that holds."""
        if row.id in self._current:
            raise ManifestError(f"two rows have the id {row.id!r}")
        fingerprint = self._prefix + row_fingerprint(row)
        span = self._earlier.get(row.id)
        result = self._restore(span, fingerprint) if span and not row.problem else None
        self._current[row.id] = None if result is None else span
        self._earlier.pop(row.id, None)
        if result is None:
            self._pending_fingerprints[row.id] = fingerprint
        return result

    def record(self, row: Row, outcome: ResultT | Failure) -> ResultT | Failure:
        """Append the outcome of a row that was not resumed, and return what was written."""
        head = {"fingerprint": self._pending_fingerprints.pop(row.id), "id": row.id}
        try:
            text = json.dumps(head | outcome.to_dict() | head, allow_nan=False)
        except Exception as error:
            outcome = Failure.of(error)
            text = json.dumps(head | outcome.to_dict())
        line = rest = f"{text}\n".encode()
        with _explained(self._path):
            while rest:
                rest = rest[self._file.write(rest) :]
        self._current[row.id] = range(self._size, self._size + len(line))
        self._size += len(line)
        return outcome

    def tidy(self) -> None:
        """Leave one line per id, in input order. This may replace the file, so it comes last."""
        if self._file.closed:  # in a forked child, which does not own the output
            return
        spans = [span for span in (self._current | self._earlier).values() if span]
        status = os.fstat(self._file.fileno())
        bounded = [range(0), *spans, range(status.st_size, status.st_size)]
        if all(before.stop == after.start for before, after in pairwise(bounded)):
            os.fsync(self._file.fileno())
            return
        with replacing(self._path) as new:
            os.fchmod(new.fileno(), status.st_mode)
            new.writelines(map(self._read, spans))

    def _scan(self) -> None:
        """Index the stored results. Nothing is changed until every line has proved to be ours."""
        self._file.seek(0)
        with open(self._file.fileno(), "rb", closefd=False) as lines:
            opening = lines.read(len(_OPENING))
            if not _OPENING.startswith(opening):
                raise self._foreign(1)
            lines.seek(0)
            for number, line in enumerate(lines, 1):
                if not line.endswith(b"\n") and _is_torn(line):
                    self._file.truncate(self._size)
                    break
                if line.strip():
                    self._index(number, line)
                self._size += len(line)

    def _index(self, number: int, line: bytes) -> None:
        try:
            stored = json.loads(line)
            same_settings = stored["fingerprint"].startswith(self._prefix)
            self._earlier.pop(stored["id"], None)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise self._foreign(number) from error
        if "error" in stored:
            return
        if not same_settings:
            raise ManifestError(
                f"{self._path} holds results made with other settings than this run's"
                f" ({self._output.settings}): choose another output, or delete it to start again"
            )
        self._earlier[stored["id"]] = range(self._size, self._size + len(line))

    def _restore(self, span: range, fingerprint: str) -> ResultT | None:
        stored = json.loads(self._read(span))
        if stored.pop("fingerprint") != fingerprint:
            return None
        del stored["id"]
        try:
            return self._output.restore(stored)
        except Exception:  # edited by hand, or of an older schema: the row is run again
            return None

    def _read(self, span: range) -> bytes:
        return os.pread(self._file.fileno(), len(span), span.start)

    def _foreign(self, number: int) -> ManifestError:
        return ManifestError(
            f"{self._path}, line {number} was not written by an elocute batch,"
            " so the file was left as it is: choose another output"
        )


@contextmanager
def open_journal(output: Output[ResultT]) -> Iterator[Journal[ResultT]]:
    """Lock and check the output, and tidy it however the block ends."""
    path = Path(output.path).absolute()
    with ExitStack() as stack:
        with _explained(path):
            journal = Journal(output, path, stack.enter_context(exclusive(path)))
        try:
            yield journal
        finally:
            with _explained(path):
                journal.tidy()


def _is_torn(last_line: bytes) -> bool:
    """Whether a line with no end is one of ours or an unfinished object, so may be dropped."""
    unfinished = last_line.startswith(b"{") and not last_line.endswith(b"}")
    return unfinished or last_line.startswith(_OPENING)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ManifestError(f"cannot write {path}: {error.strerror or error}") from error
