"""Files of every kind load, from wherever they come."""

import io
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from audio_files import KINDS, Pipe, babble, encode, tone
from elocute.audio import load, sources
from elocute.cancellation import limit
from elocute.errors import AudioError, TimeLimitError

SPEECH = np.round(babble() * 32768).astype(np.int16)
WAV = encode(SPEECH)


def samples_of(audio):
    return load(audio, None, 16000).samples


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_keeps_length_pitch_and_level_in_silence(kind, capfd):
    samples = samples_of(encode(np.stack([tone(rate=48000)] * 2), 48000, kind))
    assert 1 <= len(samples) / 16000 < 1.06
    middle = samples[4000:12000]
    assert np.abs(np.fft.rfft(middle)).argmax() * 2 == 440
    assert middle.std() == pytest.approx(0.5 / np.sqrt(2), rel=0.1)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("kind", ["wav", "wav-24", "wav-float", "flac"])
def test_lossless_files_load_exactly_like_their_arrays(kind):
    stereo = np.stack([np.tile(SPEECH, 5), -np.tile(SPEECH, 5) // 2])
    expected = load(stereo, 44100, 16000).samples
    np.testing.assert_array_equal(samples_of(encode(stereo, 44100, kind)), expected)


def test_speech_in_one_of_six_channels_keeps_its_level():
    surround = np.zeros((6, len(SPEECH)), np.int16)
    surround[3] = SPEECH
    np.testing.assert_array_equal(samples_of(encode(surround)), SPEECH / 32768)


def test_float_wav_of_unscaled_integers_is_scaled():
    content = encode(SPEECH.astype(np.float32), kind="wav-float")
    np.testing.assert_array_equal(samples_of(content), SPEECH / 32768)


@pytest.mark.parametrize("size", [0, 0x7FFFF000, 0x7FFFFFFF, 0xFFFFFFFF])
def test_streamed_wav_is_read_to_its_end(size):
    start = WAV.index(b"data") + 4
    field = size.to_bytes(4, "little")
    content = WAV[:4] + field + WAV[8:start] + field + WAV[start + 4 :]
    np.testing.assert_array_equal(samples_of(content), SPEECH / 32768)


@pytest.mark.parametrize("kind", ["wav", "flac", "mp3", "mp3-live", "ogg", "webm", "m4a"])
def test_a_tag_after_the_audio_is_ignored(kind):
    content = encode(SPEECH, kind=kind)
    tagged = content + b"TAG" + b"A title".ljust(125, b"\0")
    np.testing.assert_array_equal(samples_of(tagged), samples_of(content))


def test_joined_mp3_files_outlast_their_first_header():
    assert load(encode(SPEECH, kind="mp3") * 2, None, 16000).duration == pytest.approx(4, abs=0.2)


def test_joined_mp3_files_may_change_rate_and_channels():
    first = encode(tone(rate=44100), 44100, "mp3-live")
    second = encode(np.stack([tone(rate=48000)] * 2), 48000, "mp3-live")
    assert load(first + second, None, 16000).duration == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("kind", ["wav", "m4a", "webm-live"])
def test_every_source_gives_the_same_samples(kind, tmp_path):
    content = encode(SPEECH, kind=kind)
    path = tmp_path / "wrongly named é.mp3"
    path.write_bytes(content)
    advanced = io.BytesIO(b"prefix" + content)
    advanced.seek(6)
    with path.open("rb") as file:
        for source in (path, str(path), bytearray(content), memoryview(content), file, advanced):
            np.testing.assert_array_equal(samples_of(source), samples_of(content))
        assert file.read() == b""
    np.testing.assert_array_equal(samples_of(Pipe(content)), samples_of(content))


def test_a_large_stream_goes_through_a_temporary_file(monkeypatch):
    monkeypatch.setattr(sources, "_MEMORY_BYTES", 10_000)
    np.testing.assert_array_equal(samples_of(Pipe(WAV)), SPEECH / 32768)


def test_sample_rate_must_agree_with_the_file():
    assert load(WAV, 16000, 8000).duration == 2
    with pytest.raises(AudioError, match=r"44100.*16000"):
        load(WAV, 44100, 16000)


def test_memory_is_about_that_of_the_result():
    content = encode(np.zeros((2, 48000), np.int16), 48000, "wav-live") + bytes(4 * 48000 * 299)
    tracemalloc.start()
    samples = samples_of(content)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(samples) == 300 * 16000
    assert peak < 1.5 * samples.nbytes


@pytest.mark.parametrize("audio", [WAV, SPEECH, babble()], ids=["file", "int16", "float32"])
def test_a_cancelled_call_stops(audio):
    stop = threading.Event()
    stop.set()
    with limit(stop=stop), pytest.raises(TimeLimitError):
        load(audio, 16000, 16000)


def test_threads_get_the_same_samples():
    content = encode(SPEECH, kind="webm-live")
    with ThreadPoolExecutor(4) as pool:
        assert len({samples.tobytes() for samples in pool.map(samples_of, [content] * 8)}) == 1


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="needs Linux's list of threads")
def test_no_thread_is_left_even_while_an_error_is_held():
    content = encode(SPEECH, 44100, "flac")
    before = set(Path("/proc/self/task").iterdir())
    samples_of(content)
    with pytest.raises(AudioError) as held:
        samples_of(content[:-9])
    assert set(Path("/proc/self/task").iterdir()) <= before, held


def test_webm_clusters_of_unknown_size_are_read_and_checked():
    content = encode(SPEECH, kind="webm-live")
    cluster = b"\x1f\x43\xb6\x75"
    head, *bodies = content.split(cluster)
    unsized = [b"\x01" + b"\xff" * 7 + body[9 - body[0].bit_length() :] for body in bodies]
    as_browsers_write = cluster.join([head, *unsized])
    np.testing.assert_array_equal(samples_of(as_browsers_write), samples_of(content))
    with pytest.raises(AudioError, match="cut off"):
        samples_of(as_browsers_write[:-30])


def test_a_title_that_is_not_utf8_is_ignored():
    content = encode(np.arange(1600, dtype=np.int16))
    chunk = b"LIST\x10\0\0\0INFOINAM\x04\0\0\0caf\xe9"
    size = (len(content) + len(chunk) - 8).to_bytes(4, "little")
    start = content.index(b"data")
    tagged = b"RIFF" + size + content[8:start] + chunk + content[start:]
    np.testing.assert_array_equal(samples_of(tagged), samples_of(content))
