"""Take lines from files or standard input, and send lines to a file or standard output."""

import sys
from collections.abc import Iterable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import Annotated, cast

from typer import Option

from elocute.compression import write_blocks

Output = Annotated[
    Path | None, Option(metavar="FILE", help="Write here instead of standard output.")
]


def lines_in(paths: Iterable[Path]) -> Iterator[str]:
    """The lines of each file in turn, with - for standard input."""
    from elocute.training.language.sources import decode_lines, read_lines

    for path in paths:
        if str(path) == "-":
            yield from decode_lines(cast(BufferedReader, sys.stdin.buffer), "standard input")
        else:
            yield from read_lines(path)


def lines_out(lines: Iterable[str], output: Path | None) -> None:
    """Always in UTF-8, since the next command will read it so."""
    blocks = (f"{line}\n".encode(errors="replace") for line in lines)
    if output is None:
        sys.stdout.buffer.writelines(blocks)
        sys.stdout.buffer.flush()
    else:
        write_blocks(blocks, output)
