import numpy as np
from numpy.typing import NDArray

from elocute.models.ngrams.model import Chunk

MAX_ORDER: int

class BadLine(Exception): ...

def parse(
    block: bytes, at: int, n: int, numbers: dict[bytes, int]
) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32], int]: ...
def format_lines(
    chunk: Chunk, spellings: bytes, starts: NDArray[np.int64], with_backoffs: bool
) -> bytes: ...
