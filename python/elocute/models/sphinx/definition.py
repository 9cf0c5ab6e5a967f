"""Read `mdef`, which gives the senones of each phone in each context, as text or binary."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from elocute.errors import ModelError
from elocute.models.sphinx.cursor import Cursor

MAX_PHONES = 255  # the binary format keeps a phone in one byte
MAX_STATES = 32  # per phone; models have 3 or 5
POSITIONS = ("i", "b", "e", "s")  # internal, beginning, end, single, as in the engine
_ENTRY = np.dtype([("sequence", np.int32), ("matrix", np.int32), ("context", np.uint8, 4)])


@dataclass(frozen=True)
class Definition:
    """Entries are the context-independent phones, in order, and then the triphones."""

    phones: tuple[str, ...]
    filler: list[bool]
    senone_count: int
    contexts: NDArray[np.int32]  # [triphones, 4]: position, phone, left, right
    senones: NDArray[np.int32]  # [entries, states]
    matrices: NDArray[np.int32]  # [entries]


def read_definition(path: Path) -> Definition:
    """Read either form, and check that its numbers refer to things that it has."""
    cursor = Cursor(path)
    binary = cursor.data[:4] in (b"BMDF", b"FDMB")
    definition = _read_binary(cursor) if binary else _read_text(cursor)
    phones, senones, contexts = definition.phones, definition.senones, definition.contexts
    if len(set(phones)) != len(phones) or len(phones) > MAX_PHONES or "SIL" not in phones:
        raise cursor.error(f"it must name at most {MAX_PHONES} phones, each once, SIL among them")
    if senones.shape[1] > MAX_STATES:
        raise cursor.error(f"a phone may have at most {MAX_STATES} states")
    if senones.min() < 0 or senones.max() >= definition.senone_count:
        raise cursor.error(f"it names a senone beyond its {definition.senone_count}")
    if (contexts >= [len(POSITIONS), *[len(phones)] * 3]).any():
        raise cursor.error("a triphone names a missing phone")
    return definition


def _read_binary(cursor: Cursor) -> Definition:
    cursor.big_endian = cursor.array(np.uint8, 4)[0] == ord("F")
    version, description_length = cursor.integers(2)
    if version != 1:
        raise cursor.error(f"format version {version} is not supported")
    cursor.array(np.uint8, description_length)
    phone_count, entry_count, states, _, senone_count, _, sequence_count, _, tree_size, _ = (
        cursor.integers(10)
    )
    if not (0 < states <= MAX_STATES and 0 < phone_count <= entry_count):
        raise cursor.error(f"it needs phones with the same number of states, at most {MAX_STATES}")
    names_start = cursor.at
    phones = tuple(cursor.until(b"\0") for _ in range(phone_count))
    cursor.at += (names_start - cursor.at) % 4
    cursor.array(np.uint64, tree_size)  # an index, which repeats what the entries say
    entries = cursor.array(_ENTRY, entry_count)
    sequences = cursor.array(np.uint16, cursor.integers(1)[0])
    cursor.expect_end()
    chosen = entries["sequence"]
    if (
        len(sequences) != sequence_count * states
        or not 0 <= chosen.min() <= chosen.max() < sequence_count
    ):
        raise cursor.error("its senone sequences do not match its phones")
    return Definition(
        phones,
        [bool(flag) for flag in entries["context"][:phone_count, 0]],
        senone_count,
        entries["context"][phone_count:].astype(np.int32),
        sequences.reshape(-1, states).astype(np.int32)[chosen],
        entries["matrix"].astype(np.int32),
    )


def _read_text(cursor: Cursor) -> Definition:
    counts: dict[str, int] = {}
    phones: dict[str, int] = {}
    filler = []
    contexts: list[tuple[int, ...]] = []
    numbers: list[list[int]] = []
    for number, line in enumerate(cursor.data.decode("utf-8-sig", "replace").splitlines(), 1):
        try:
            match line.split():
                case [] | ["0.3"]:
                    pass
                case [first, *_] if first.startswith("#"):
                    pass
                case [count, name]:
                    counts[name] = int(count)
                case [phone, left, right, position, kind, *values, "N"] if len(values) > 1:
                    if left == right == "-" and not contexts:
                        phones[phone] = len(phones)
                        filler.append(kind == "filler")
                    else:
                        neighbours = phones[phone], phones[left], phones[right]
                        contexts.append((POSITIONS.index(position), *neighbours))
                    numbers.append([int(value) for value in values])
                    if len(values) != len(numbers[0]) or max(map(abs, numbers[-1])) >= 2**31:
                        raise ValueError
                case _:
                    raise ValueError
        except (KeyError, ValueError):
            raise ModelError(f"{cursor.path}, line {number}: cannot read {line[:60]!r}") from None
    found = len(phones), len(contexts), len(numbers) - len(contexts)
    if found != (counts.get("n_base"), counts.get("n_tri"), len(phones)) or not phones:
        raise cursor.error("it is truncated, or its counts do not match its lines")
    table = np.array(numbers, np.int32)
    return Definition(
        tuple(phones),
        filler,
        counts.get("n_tied_state", 0),
        np.array(contexts, np.int32).reshape(-1, 4),
        table[:, 1:],
        table[:, 0],
    )
