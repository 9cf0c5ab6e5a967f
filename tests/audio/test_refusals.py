"""Files that cannot be used are refused with the cause, and never lead to another file."""

import io
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audio_files import KINDS, Pipe, babble, encode, tone
from elocute.audio import decoding, load, recording, sources
from elocute.errors import AudioError

FILES = {kind: encode(babble(1), kind=kind) for kind in KINDS}


def refused(audio, cause):
    with pytest.raises(AudioError, match=cause):
        load(audio, None, 16000)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "wav-live"])
@pytest.mark.parametrize("share", [0.01, 0.51, 0.9])
def test_cut_off_files(kind, share, capfd):
    refused(FILES[kind][: int(share * len(FILES[kind]))], "cut off")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("kind", ["flac", "mp3", "m4a-live"])
def test_files_cut_between_frames(kind):
    with av.open(io.BytesIO(FILES[kind])) as container:
        starts = [packet.pos for packet in container.demux() if packet.size]
    refused(FILES[kind][: starts[len(starts) // 2]], "cut off")


@given(st.sampled_from(list(KINDS)), st.randoms(use_true_random=False))
def test_damaged_files_give_finite_samples_or_an_audio_error(kind, random):
    content = bytearray(FILES[kind])
    for reach in (60, 600, len(content)):
        content[random.randrange(reach)] = random.randrange(256)
    try:
        samples = load(content, None, 16000).samples
    except AudioError:
        return
    assert np.isfinite(samples).all()


def test_files_without_usable_samples():
    refused(b"", "empty")
    refused(FILES["wav-live"][: FILES["wav-live"].index(b"data") + 8], "empty")
    refused(b"<html>Not found</html>" * 50, "not WAV")
    refused((babble() * 32768).astype(np.int16).tobytes(), "bare samples")
    refused(encode(np.append(tone(), np.nan), kind="wav-float"), "NaN")
    refused(b"RIFX" + FILES["wav"][4:], "big-endian")
    refused(encode(tone(), 4000), "4000 Hz")
    refused(encode(tone(), 192000), "192000 Hz")


def test_video_without_audio():
    file = io.BytesIO()
    with av.open(file, "w", "mp4") as output:
        track = output.add_stream("mpeg4", width=16, height=16)
        output.mux(track.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))))
        output.mux(track.encode(None))
    refused(file.getvalue(), "no audio track")


def test_sources_that_cannot_be_read(tmp_path):
    class Upload:
        async def read(self, size):
            return b""

    closed = io.BytesIO(FILES["wav"])
    closed.close()
    refused(tmp_path / "missing.wav", "missing.wav.*No such file")
    refused(tmp_path, "directory")
    refused("a\0b", "null")
    refused(closed, "closed")
    refused(io.StringIO("RIFF"), "text mode")
    refused(Upload(), "asynchronous")
    refused(None, "not NoneType")


@pytest.fixture
def other(tmp_path, monkeypatch):
    """A good recording in the working folder, which nothing may lead to."""
    monkeypatch.chdir(tmp_path)
    Path("other.mp3").write_bytes(FILES["mp3"])
    return tmp_path / "other.mp3"


@pytest.mark.parametrize("protocol", ["file:", "file://", "concat:", "cache:"])
def test_a_string_is_only_a_file_name(protocol, other):
    refused(f"{protocol}{other}", "cannot open")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.ffconcat", "ffconcat version 1.0\nfile {}\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"),
    ],
)
def test_playlists_are_not_followed(name, text, other):
    Path(name).write_text(text.format(other.name))
    refused(name, "not WAV")
    refused(Path(name).read_bytes(), "not WAV")


@pytest.mark.parametrize("reference", [b"url ", b"alis"])
def test_mp4_references_to_other_files(reference):
    refused(FILES["m4a"].replace(b"url \0\0\0\1", reference + bytes(4)), "another file")


@pytest.mark.parametrize("kind", ["wav", "wav-live", "flac-live", "mp3-live", "webm-live", "m4a"])
def test_long_files_are_refused_before_they_are_decoded(kind, monkeypatch):
    content = encode(np.zeros(8000 * 40, np.int16), 8000, kind)
    monkeypatch.setattr(decoding, "_MEASURE_AFTER_SECONDS", 1)
    monkeypatch.setattr(recording, "MAX_SECONDS", 41)
    assert load(content, None, 8000).duration == pytest.approx(40, abs=0.3)
    monkeypatch.setattr(recording, "MAX_SECONDS", 35)
    with pytest.raises(AudioError, match="too long"):
        next(decoding.file_blocks(io.BytesIO(content), None))


def test_an_overlong_stream_is_not_read_to_its_end(monkeypatch):
    monkeypatch.setattr(sources, "_MAX_STREAM_BYTES", 10_000)
    stream = Pipe(FILES["wav-live"])
    refused(stream, "too long")
    assert stream.read(1)
