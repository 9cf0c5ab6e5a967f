import numpy as np
from numpy.typing import NDArray

def checksum(words: NDArray[np.uint32]) -> int: ...
