import numpy as np
from numpy.typing import NDArray

MAX_ORDER: int

class BadLine(Exception): ...

def parse(
    block: bytes, at: int, n: int, numbers: dict[bytes, int]
) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32], int]: ...
