"""Read Gaussians, mixture weights and transition matrices."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute.models.sphinx.checksum import checksum
from elocute.models.sphinx.cursor import Cursor

_BYTE_ORDER_MARK = 0x11223344
# A `sendump` byte is minus the logarithm of a weight, to base 1.0001, over 1,024.
_WEIGHT_OF_BYTE = (1.0001 ** (-1024.0 * np.arange(256))).astype(np.float32)


class Codebooks(NamedTuple):
    """Means or variances. A codebook holds each stream's [gaussians, width] in turn."""

    values: NDArray[np.float32]  # [codebooks, gaussians * dimension]
    gaussians: int
    stream_widths: list[int]


def read_codebooks(path: Path) -> Codebooks:
    """Read `means` or `variances`."""
    cursor = _open(path)
    codebooks, streams, gaussians = cursor.integers(3)
    widths = cursor.integers(streams)
    values = _floats(cursor, [codebooks, gaussians, sum(widths)])
    return Codebooks(values.reshape(codebooks, -1), gaussians, widths)


def read_tensor(path: Path) -> NDArray[np.float32]:
    """Read `mixture_weights`, `transition_matrices` or `feature_transform`, each with 3 axes."""
    cursor = _open(path)
    return _floats(cursor, cursor.integers(3))


def read_sendump(path: Path, senones: int, streams: int, gaussians: int) -> NDArray[np.float32]:
    """Read quantised mixture weights of 8 or 4 bits, as [senones, streams, gaussians]."""
    cursor = Cursor(path)
    cursor.big_endian = cursor.data[:2] == b"\0\0"  # the first number is a short title's length
    header = {}
    while length := cursor.integers(1)[0]:
        key, _, value = cursor.array(np.uint8, length).tobytes().rstrip(b"\0").partition(b" ")
        if value.isdigit():
            header[key.decode(errors="replace")] = int(value)

    weight_of_code = _WEIGHT_OF_BYTE
    if header.get("cluster_count"):
        rows, columns = header.get("mixture_count", gaussians), header.get("model_count", senones)
        weight_of_code = np.resize(_WEIGHT_OF_BYTE[cursor.array(np.uint8, 16)], 256)
    else:
        rows, columns = cursor.integers(2)
    # Old files pad their rows to a multiple of four senones.
    fits = rows == gaussians and senones <= columns < senones + 4
    if not fits or header.get("feature_count", streams) != streams:
        raise cursor.error("its sizes do not match the model's senones, streams and Gaussians")

    packed = header.get("cluster_bits") == 4
    codes = cursor.array(np.uint8, streams * rows * ((columns + 1) // 2 if packed else columns))
    cursor.expect_end()
    if packed:
        codes = np.stack([codes & 15, codes >> 4], axis=-1)
    by_senone = codes.reshape(streams, rows, -1)[:, :, :senones].transpose(2, 0, 1)
    weights: NDArray[np.float32] = weight_of_code[np.ascontiguousarray(by_senone)]
    return weights


def _open(path: Path) -> Cursor:
    """A cursor over the numbers between the header and the checksum, which is verified."""
    cursor = Cursor(path)
    header = cursor.until(b"endhdr\n")
    mark = cursor.array(np.uint32, 1)
    cursor.big_endian = bool(mark.byteswap()[0] == _BYTE_ORDER_MARK)
    if not cursor.big_endian and mark[0] != _BYTE_ORDER_MARK:
        raise cursor.error("its byte-order mark is damaged")
    if "chksum0" in header:
        start = cursor.at
        words = cursor.array(np.uint32, max(1, (len(cursor.data) - start) // 4)).astype(np.uint32)
        if checksum(words[:-1]) != words[-1]:
            raise cursor.error("the file is truncated or damaged: its checksum is wrong")
        cursor.at, cursor.data = start, cursor.data[:-4]
    return cursor


def _floats(cursor: Cursor, shape: list[int]) -> NDArray[np.float32]:
    (count,) = cursor.integers(1)
    if min(shape) <= 0 or count != math.prod(shape):
        raise cursor.error("its sizes contradict each other")
    values = cursor.array(np.float32, count).astype(np.float32).reshape(shape)
    cursor.expect_end()
    if not np.isfinite(values).all():
        raise cursor.error("it holds a number that is not finite")
    return values
