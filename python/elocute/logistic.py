"""Turn log odds into probabilities."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def sigmoid(log_odds: ArrayLike) -> NDArray[np.floating[Any]]:
    """1 / (1 + exp(-x)), in a form that cannot overflow."""
    shares: NDArray[np.floating[Any]] = 0.5 + 0.5 * np.tanh(np.divide(log_odds, 2))
    return shares
