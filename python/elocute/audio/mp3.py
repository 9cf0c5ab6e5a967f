"""Tell whether an MP3 file, which has no container around its frames, is whole."""

import re
from typing import IO

from elocute.audio.containers import cut_off, read_at

# Kilobits per second for each bit rate index of Layer III; 0 where a frame's size is not stated.
_MPEG1_KILOBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_MPEG2_KILOBITS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
_MPEG1_LOWEST_RATE = 32000
_FRAME_COUNT = re.compile(rb"(?:(?:Xing|Info)\0\0\0.|VBRI.{10})(.{4})", re.DOTALL)
_PADDING_FRAMES = 5  # counted there, but dropped by the decoder as the encoder's delay and padding


def least_seconds(file: IO[bytes], rate: int) -> float:
    """The duration that the first frame promises, or 0. FFmpeg's own may be a mere estimate."""
    start = 0
    while (tag := read_at(file, start, 10)).startswith(b"ID3"):
        start += 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(tag[6:])))
    count = _FRAME_COUNT.search(read_at(file, start, 54))
    return (
        (int.from_bytes(count[1]) - _PADDING_FRAMES) * _frame_samples(rate) / rate if count else 0
    )


def check_last_frame(frame: bytes, rate: int) -> None:
    """Refuse a last frame that is shorter than its header says."""
    if len(frame) < 3 or frame[0] != 0xFF or frame[1] & 0xE6 != 0xE2:
        return
    kilobits = _MPEG1_KILOBITS if rate >= _MPEG1_LOWEST_RATE else _MPEG2_KILOBITS
    if len(frame) < _frame_samples(rate) * kilobits[frame[2] >> 4] * 125 // rate:
        raise cut_off("it ends inside an MP3 frame")


def _frame_samples(rate: int) -> int:
    return 1152 if rate >= _MPEG1_LOWEST_RATE else 576
