import numpy as np
from numpy.typing import NDArray

from elocute.lexicon.g2p import Ngrams

class Search:
    def __init__(self, ngrams: Ngrams, audible: NDArray[np.uint8]) -> None: ...
    def best(self, spans: list[tuple[int, int]]) -> list[int]: ...
