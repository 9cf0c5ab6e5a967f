import numpy as np
from numpy.typing import NDArray

def fewest_edits(first: NDArray[np.int32], second: NDArray[np.int32]) -> tuple[int, int]: ...
