"""Parts of a file, as Kaldi's segments name them."""

import numpy as np
import pytest

from audio_files import babble, encode, tone
from elocute.audio import Excerpt, excerpts, load
from elocute.errors import AudioError


def samples(audio):
    return load(audio, None, 16000).samples


@pytest.fixture
def path(tmp_path):
    (tmp_path / "take").write_bytes(encode(babble(3)))
    return tmp_path / "take"


@pytest.mark.parametrize(
    "kind", ["wav", "wav-live", "flac", "flac-live", "mp3", "mp3-live", "ogg", "webm-live", "m4a"]
)
def test_an_excerpt_is_that_slice_of_the_whole_whatever_was_read_before(path, kind):
    # Slow enough that WebM's times, in whole milliseconds, hardly shift it.
    path.write_bytes(encode(tone(20, 6) * np.linspace(0.2, 1, 96000), kind=kind))
    whole, spans = samples(path), [(0, 1), (4.25, None), (2.5, 3.75), (0.5, 2)]
    parts = [samples(Excerpt(path, *span)) for span in spans]
    for (start, end), part in zip(spans, parts, strict=True):
        expected = whole[round(start * 16000) : end and round(end * 16000)]
        assert abs(len(part) - len(expected)) <= 32
        assert np.allclose(part[:12000], expected[:12000], atol=0.1 if "webm" in kind else 0.02)
        assert np.array_equal(part, samples(Excerpt(path, start, end)))


@pytest.mark.parametrize("kind", ["wav", "flac", "mp3"])
def test_only_the_neighbourhood_of_an_excerpt_is_decoded(path, kind, monkeypatch):
    path.write_bytes(encode(babble(30), kind=kind))
    decode, lengths = excerpts.decoded_frames, []

    def counted(container):
        for frame in decode(container):
            lengths.append(frame.samples)
            yield frame

    monkeypatch.setattr(excerpts, "decoded_frames", counted)
    assert len(samples(Excerpt(path, 20, 21))) == 16000
    assert 16000 < sum(lengths) < 4 * 16000


def test_a_rewritten_file_is_read_afresh(path):
    assert samples(Excerpt(path, 1, 2)).any()
    path.write_bytes(encode(np.zeros(64000, np.int16)))
    assert not samples(Excerpt(path, 1, 2)).any()


def test_an_end_that_was_rounded_up_is_the_end_of_the_file(path):
    assert len(samples(Excerpt(path, 2, 3.2))) == 16000


@pytest.mark.parametrize(
    ("start", "end", "cause"),
    [
        (5, 6, "no audio at 5 s"),
        (1e30, None, "no audio at"),
        (1, 9, "ends at 3.00 s"),
        (2, 1, "cannot run from 2 to 1"),
        (float("nan"), None, "cannot run from nan"),
    ],
)
def test_times_outside_the_file_are_refused(path, start, end, cause):
    with pytest.raises(AudioError, match=cause):
        samples(Excerpt(path, start, end))


def test_a_cut_off_file_is_refused(path):
    path.write_bytes(path.read_bytes()[:-5000])
    with pytest.raises(AudioError, match="cut off"):
        samples(Excerpt(path, 0, 1))
