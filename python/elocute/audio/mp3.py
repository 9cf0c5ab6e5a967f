"""Tell whether an MP3 file, which has no container around its frames, is whole."""

from typing import IO

from elocute.audio.containers import cut_off, read_at

# Kilobits per second for each bit rate index of Layer III; 0 where a frame's size is not stated.
_MPEG1_KILOBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_MPEG2_KILOBITS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)


def states_duration(file: IO[bytes]) -> bool:
    """Whether the first frame counts the others. If not, FFmpeg's duration is only an estimate."""
    start = 0
    while (tag := read_at(file, start, 10)).startswith(b"ID3"):
        start += 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(tag[6:])))
    frame = read_at(file, start, 40)
    return any(name in frame for name in (b"Xing", b"Info", b"VBRI"))


def check_last_frame(frame: bytes, rate: int) -> None:
    """Refuse a last frame that is shorter than its header says."""
    if len(frame) < 3 or frame[0] != 0xFF or frame[1] & 0xE6 != 0xE2:
        return
    samples, kilobits = (1152, _MPEG1_KILOBITS) if frame[1] & 0x08 else (576, _MPEG2_KILOBITS)
    if len(frame) < samples * kilobits[frame[2] >> 4] * 125 // rate:
        raise cut_off("it ends inside an MP3 frame")
