"""Mix channels to mono so that a dead or inverted one does not weaken or cancel the speech."""

from collections.abc import Iterable, Iterator

import numpy as np

from elocute.audio.recording import Samples

_DEAD_POWER = 0.01  # relative to the strongest channel
_INVERTED_CORRELATION = -0.3


def mix_down(blocks: Iterable[Samples]) -> Iterator[Samples]:
    """Average the live channels of each [channels, length] block, turning inverted ones over.

    Channels are judged on all the audio so far, so the mix settles and needs no second pass.
    """
    covariance = np.zeros((1, 1))
    for block in blocks:
        if len(block) == 1:
            yield block[0]
            continue
        # einsum, unlike a matrix product, starts no BLAS threads.
        centred = block - block.mean(axis=1, keepdims=True)
        covariance = covariance + np.einsum("it,jt->ij", centred, centred)
        power = covariance.diagonal()
        live = power >= _DEAD_POWER * power.max()
        first = live.argmax()
        inverted = covariance[first] < _INVERTED_CORRELATION * np.sqrt(power[first] * power)
        weights = np.where(inverted, -1, 1) * live / live.sum()
        yield np.einsum("i,it->t", weights.astype(np.float32), block)
