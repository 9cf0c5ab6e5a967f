"""Check a file against the sizes in its own framing, since FFmpeg reads a cut-off file quietly."""

import io
from typing import IO

from elocute.cancellation import checkpoint
from elocute.errors import AudioError

# Programs that stream a WAV file write 0 for its size, or a value near 2**31 or 2**32.
_WAV_PLACEHOLDERS = (range(0x7FFF0000, 0x80000001), range(0xFFFF0000, 1 << 32))
_MP4_PARENTS = (b"moov", b"trak", b"mdia", b"minf", b"dinf")  # the boxes around data references
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_OGG_HEADER_BYTES = 27


def cut_off(detail: str) -> AudioError:
    """The error for a file that ends early."""
    return AudioError(f"the audio file is cut off: {detail}")


def check_framing(file: IO[bytes]) -> None:
    """Refuse a file that is empty, ends early, or keeps its audio elsewhere."""
    size = file.seek(0, io.SEEK_END)
    start = read_at(file, 0, 12)
    if not start:
        raise AudioError("the audio is empty: it has no bytes (a file object may need rewinding)")
    if start[:4] == b"RIFX":  # FFmpeg accepts it, but decodes it as little-endian noise
        raise AudioError("the file is a big-endian WAV (RIFX): save it as an ordinary WAV file")
    if is_wav(start):
        _check_wav(file, size)
    elif start[:4] == b"OggS":
        _check_ogg(file, size)
    elif start[:4] == b"\x1a\x45\xdf\xa3":
        _check_matroska(file, size)
    elif start[4:8] in (b"ftyp", b"moov", b"mdat", b"wide", b"free"):
        _check_mp4(file, size)


def is_wav(start: bytes) -> bool:
    """Whether a file's first twelve bytes are those of a WAV file."""
    return start[:4] in (b"RIFF", b"RF64") and start[8:] == b"WAVE"


def read_at(file: IO[bytes], position: int, count: int) -> bytes:
    """Up to `count` bytes from `position`."""
    checkpoint()
    file.seek(position)
    return file.read(count)


def _check_wav(file: IO[bytes], size: int) -> None:
    position, long_length = 12, 0
    while position + 8 <= size:
        chunk = read_at(file, position, 24)
        length = int.from_bytes(chunk[4:8], "little")
        position += 8
        if chunk[:4] == b"ds64":
            long_length = int.from_bytes(chunk[16:], "little")
        elif chunk[:4] == b"data":
            if any(length in placeholder for placeholder in _WAV_PLACEHOLDERS):
                length = long_length
            if position + length > size:
                raise cut_off(f"it holds {size - position} of {length} bytes of samples")
            return
        position += length + length % 2
    raise cut_off("it ends before its samples start, or its WAV header is damaged")


def _check_ogg(file: IO[bytes], size: int) -> None:
    # The end-of-stream flag is not required: some recorders never set it.
    position = 0
    while position < size:
        page = read_at(file, position, _OGG_HEADER_BYTES + 255)
        if not b"OggS".startswith(page[:4]):
            return  # a trailing tag
        segments = int.from_bytes(page[_OGG_HEADER_BYTES - 1 : _OGG_HEADER_BYTES])
        position += _OGG_HEADER_BYTES + segments + sum(page[_OGG_HEADER_BYTES:][:segments])
    if position > size:
        raise cut_off("it ends inside an Ogg page")


def _check_matroska(file: IO[bytes], size: int) -> None:
    position = 0
    while position < size:
        # An element is a name, a length and a body. Leading zero bits give the first two's widths.
        header = read_at(file, position, 18).ljust(18, b"\x80")
        name_width = 9 - header[0].bit_length()
        width = 9 - header[name_width].bit_length()
        if name_width > 4 or width > 8:
            return  # not an element: FFmpeg judges it
        unknown = (1 << 7 * width) - 1
        length = int.from_bytes(header[name_width:][:width]) & unknown
        # A live recording leaves lengths unknown. The elements inside have theirs.
        position += name_width + width + (0 if length == unknown else length)
        if header.startswith(_MATROSKA_SEGMENT) and 0 < length < unknown:
            break
    if position > size:
        raise cut_off("it ends inside a WebM element")


def _check_mp4(file: IO[bytes], size: int) -> None:
    position, indexed, awaits_samples = 0, False, True
    while position + 8 <= size:
        box = read_at(file, position, 16)
        length, name = int.from_bytes(box[:4]), box[4:8]
        if length == 1:
            length = int.from_bytes(box[8:])
        length = length or size - position
        if position + length > size and name in (b"moov", b"moof", b"mdat"):
            raise cut_off("it ends inside an MP4 box")
        if not 8 <= length <= size - position:
            break  # not a box, perhaps a trailing tag
        indexed |= name == b"moov"
        if name in (b"moof", b"mdat"):
            awaits_samples = name == b"moof"
        # The last flag of a data reference says that the samples are in this file.
        if name in (b"url ", b"urn ", b"alis") and not int.from_bytes(box[8:12]) & 1:
            raise AudioError("the MP4 file refers to audio in another file, which is never opened")
        position += 8 if name in _MP4_PARENTS else 16 if name == b"dref" else length
    if not indexed or awaits_samples:
        raise cut_off(f"it ends before its MP4 {'samples' if indexed else 'index'}")
