"""Streams end like files, however the audio is cut."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audio_files import encode
from elocute import AudioError, OptionError, Recognizer, Scorer, Speaker, demo
from elocute.audio import load
from elocute.batch import read_manifest

SAID = demo.SAID.lower().rstrip(".")


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer(words=[*SAID.split(), "yes", "no"], loop="words")


def take(rate=16000, silence=0.0):
    samples = np.pad(load(demo.AUDIO, None, rate).samples, int(silence * rate))
    return (samples * 20000 + np.random.default_rng(0).normal(0, 20, len(samples))).astype(np.int16)


@settings(max_examples=6)
@given(st.lists(st.integers(0, 110_000), max_size=8), st.sampled_from([16000, 44100]))
def test_cuts_change_neither_the_partial_nor_the_final_result(recognizer, cuts, rate):
    samples, whole, cut = take(rate), recognizer.stream(rate), recognizer.stream(rate, nbest=2)
    whole.feed(samples)
    for piece in np.split(samples.view(np.uint8), sorted(cuts)):
        cut.feed(piece.tobytes())
        assert cut.partial.duration <= len(samples) / rate + 1e-4
    assert cut.partial == whole.partial
    assert cut.finish() == recognizer.recognize(samples, sample_rate=rate, nbest=2) == cut.partial


def test_partial_results_grow_with_the_speech():
    stream, texts, samples = Recognizer().stream(), [], take(silence=1)
    for start in range(0, len(samples), 4000):
        stream.feed(samples[start : start + 4000])
        texts.append(stream.partial.text)
    assert texts[:4] == [""] * 4
    assert any(text.startswith("we can see") and "window" not in text for text in texts)
    assert texts[-1].endswith("kitchen window")
    pairs = zip(stream.partial.words[-2:], stream.finish().words[-2:], strict=True)
    assert all(abs(early.start - late.start) < 0.05 for early, late in pairs)


@pytest.mark.parametrize("pause", [0.6, 1.2])
def test_the_end_comes_a_pause_after_the_last_word(recognizer, pause):
    stream, samples = recognizer.stream(pause=pause), take(silence=2)
    samples[8000:8100] = 20000 * (-1) ** np.arange(100)  # a click is not speech
    fed = 0
    while not stream.ended and fed < len(samples):
        stream.feed(samples[fed : (fed := fed + 320)])
    assert fed / 16000 - stream.finish().words[-1].end == pytest.approx(pause, abs=0.2)


def test_a_streamed_score_follows_the_reader_and_ends_like_a_file():
    scorer, samples, speaker = Scorer(), np.repeat(take()[:, None] / 32768, 2, axis=1), Speaker()
    stream, said = scorer.stream(SAID, speaker=speaker), []
    for start in range(0, len(samples), 16000):
        said.append(sum(word.status != "omitted" for word in stream.partial.words))
        stream.feed(samples[start : start + 16000])
    assert said[0] == 0 < said[2] < said[3]
    assert speaker.warp is None
    assert stream.finish() == scorer.score(samples, SAID, sample_rate=16000)
    assert speaker.warp is not None


@pytest.fixture(scope="module")
def sentences():
    """Samples and text of five different sentences."""
    rows = read_manifest(demo.AUDIO.parent / "samples/samples.jsonl")
    pairs = [(row.audio, row.text) for row in rows if " " in row.text] + [(demo.AUDIO, SAID)]
    return [(load(audio, None, 16000).samples, text) for audio, text in pairs]


def test_a_long_reading_is_settled_behind_the_reader(sentences, monkeypatch):
    scorer, text = Scorer(), " ".join(text for _, text in sentences)
    samples = np.concatenate([samples for samples, _ in sentences])
    final, lengths, score = scorer.score(samples, text, sample_rate=16000), [], scorer.score

    def counted(audio, *arguments, **options):
        lengths.append(len(audio) / 16000)
        return score(audio, *arguments, **options)

    monkeypatch.setattr(scorer, "score", counted)
    late, often = scorer.stream(text), scorer.stream(text)
    late.feed(samples)
    for piece in np.split(samples, [17 * 16000, 18 * 16000, 20 * 16000 + 1]):
        often.feed(piece)
        partial = often.partial
    assert max(lengths[1:]) < 5 < lengths[0]
    assert partial == late.partial
    assert (partial.status, partial.insertions) == ("ok", ())
    assert partial.scores.overall == pytest.approx(final.scores.overall, abs=6)
    for ours, theirs in zip(partial.words[:-2], final.words, strict=False):
        assert ours.span == theirs.span
        assert ours.phones[-1].start == pytest.approx(theirs.phones[-1].start, abs=0.05)
    assert often.finish() == final


def test_the_pause_after_a_settled_reading_brings_no_warning():
    stream = Scorer().stream(demo.SAID)
    stream.feed(take(silence=25)[24 * 16000 :])
    partial = stream.partial
    assert (partial.status, partial.warnings) == ("ok", ())
    assert stream.finish().warnings == ()


@pytest.mark.parametrize("method", ["learned", "nbest"])
def test_a_settled_reader_is_found_again_after_a_far_jump(sentences, method):
    (*start, end), skipped = sentences, "purple dogs shout loudly at frozen trucks " * 8
    read = " ".join(text for _, text in start)
    stream = Scorer(method).stream(f"{read} {skipped} {end[1]} {end[1]} {end[1]}")
    stream.feed(np.concatenate([samples for samples, _ in [*start, end, end, end]]))
    said = [word.status != "omitted" for word in stream.partial.words]
    assert sum(said[:-86]) >= len(read.split()) - 2
    assert sum(said[-86:-30]) <= 3
    assert sum(said[-30:]) >= 10


@pytest.mark.parametrize(
    ("chunk", "complaint"),
    [
        (np.array([np.nan], np.float32), "NaN"),
        (np.zeros(5, np.int16), "differ"),
        (np.zeros((5, 2), np.float32), "differ"),
        ([0.0], "array or bytes"),
        (np.zeros(3, complex), "must be floats"),
    ],
)
def test_a_refused_chunk_leaves_the_stream_usable(recognizer, chunk, complaint):
    stream, samples = recognizer.stream(), take().astype(np.float32) / 32768
    stream.feed(samples[:9000])
    with pytest.raises(AudioError, match=complaint):
        stream.feed(chunk)
    stream.feed(samples[9000:])
    assert stream.finish() == recognizer.recognize(samples, sample_rate=16000)
    with pytest.raises(AudioError, match="finished"):
        stream.feed(samples)


def test_a_stream_needs_a_rate_a_pause_and_audio(recognizer):
    with pytest.raises(AudioError, match="8000 to 96000"):
        recognizer.stream(100)
    with pytest.raises(OptionError, match="pause"):
        recognizer.stream(pause=0)
    with pytest.raises(AudioError, match="empty"):
        recognizer.stream().finish()


def test_the_end_is_found_however_late_it_is_asked_for(recognizer):
    stream = recognizer.stream()
    stream.feed(take(silence=12)[: 11 * 16000])
    assert not stream.ended
    stream.feed(take(silence=12)[11 * 16000 :])
    assert stream.ended
    stream.finish()
    assert stream.ended


@pytest.mark.parametrize(
    "shaped", [memoryview, np.atleast_2d, lambda chunk: np.stack([chunk, chunk])]
)
def test_chunks_may_be_typed_views_or_have_their_channels_first(recognizer, shaped):
    stream, samples = recognizer.stream(), take().astype(np.float32) / 32768
    for chunk in np.split(samples, [1600, 1601, 1603, 30_000]):
        stream.feed(shaped(chunk))
    assert stream.finish() == recognizer.recognize(samples, sample_rate=16000)


@pytest.mark.parametrize("kind", ["wav", "webm", "flac", "mp3", "m4a"])
def test_a_file_is_not_taken_for_bare_samples(recognizer, kind):
    stream, content = recognizer.stream(), encode(np.zeros(1600, np.float32), 16000, kind)
    stream.feed(content[:3])
    with pytest.raises(AudioError, match="start of an audio file"):
        stream.feed(content[3:])
