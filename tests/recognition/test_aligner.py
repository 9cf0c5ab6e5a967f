"""The Aligner finds known boundaries in tones, and agrees with pocketsphinx on speech."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest

from elocute import Aligner, AudioError, OptionError, TextError, TimeLimitError, demo
from elocute.audio import load
from elocute.bench.clips import int16_samples
from elocute.bench.sphinx import SphinxAligner
from tone_language import tones


@pytest.fixture(scope="module")
def aligner():
    return Aligner()


@pytest.fixture(scope="module")
def speech():
    return load(demo.AUDIO, None, 16000).samples


def times(spans):
    return np.array([(span.start, span.end) for span in spans])


def phones(word):
    return " ".join(phone.phone for phone in word.phones)


def test_words_and_phones_get_their_times_with_or_without_pauses(tone_model):
    audio = tones("SIL A B C SIL SIL B C A")
    words = Aligner(model=tone_model).align(audio, "Abc, bc a!", sample_rate=16000).words
    assert [(w.text, w.span) for w in words] == [("Abc", (0, 3)), ("bc", (5, 7)), ("a", (8, 9))]
    assert times(words) == pytest.approx(np.array([(0.2, 0.8), (1.2, 1.6), (1.6, 1.8)]), abs=0.025)
    assert times(words[0].phones)[:, 0] == pytest.approx([0.2, 0.4, 0.6], abs=0.025)


@pytest.mark.parametrize("said", ["C A", "C B"])
def test_the_pronunciation_that_was_said_is_chosen(tone_model, said):
    (word,) = Aligner(model=tone_model).align(tones(said), "ca", sample_rate=16000).words
    assert phones(word) == said


def test_a_callers_phones_and_lexicon_are_followed(tone_model):
    aligner = Aligner(model=tone_model, lexicon={"new": "B A"})
    found = aligner.align(tones("C A B A"), "ca new", sample_rate=16000, phones=["C B", None])
    assert [phones(word) for word in found.words] == ["C B", "B A"]


def test_a_word_that_the_model_cannot_say_is_named(tone_model):
    with pytest.raises(TextError, match="zebra"):
        Aligner(model=tone_model).align(tones("A B"), "ab zebra", sample_rate=16000)


def test_a_recording_needs_a_frame_for_each_state_and_no_more(tone_model):
    aligner, audio = Aligner(model=tone_model, beam=0, max_active=1), tones("A")
    nine_frames = 410 + 7 * 160
    (word,) = aligner.align(audio[:nine_frames], "abc", sample_rate=16000).words
    assert times(word.phones).tolist() == [[0, 0.03], [0.03, 0.06], [0.06, 0.09]]
    with pytest.raises(AudioError, match=r"at least 0\.09 s"):
        aligner.align(audio[: nine_frames - 1], "abc", sample_rate=16000)


def test_a_long_passage_does_not_drift(tone_model):
    found = Aligner(model=tone_model).align(
        tones("A B C SIL " * 500, 0.1), "abc " * 500, sample_rate=16000
    )
    assert times(found.words)[:, 0] == pytest.approx(0.4 * np.arange(500), abs=0.025)


def test_speech_is_aligned_as_pocketsphinx_aligns_it(aligner):
    ours = aligner.align(demo.AUDIO, demo.SAID).words
    theirs = SphinxAligner().align(int16_samples(demo.AUDIO), demo.SAID.rstrip("."))
    assert np.mean(abs(times(ours) - times(theirs)) < 0.035) >= 0.9


def test_silence_before_the_speech_only_shifts_it(aligner, speech):
    plain = aligner.align(speech, demo.SAID, sample_rate=16000).words
    late = aligner.align(np.pad(speech, (48000, 0)) / 20, demo.SAID, sample_rate=16000).words
    assert times(late) - 3 == pytest.approx(times(plain), abs=0.025)


@pytest.mark.parametrize("pruning", [{}, {"beam": 0}, {"max_active": 1}], ids=str)
@pytest.mark.parametrize("text", [demo.PROMPT, "Something else costs $5", "a"])
@pytest.mark.parametrize("gain", [1, 0])
def test_any_text_that_fits_gets_ordered_times(speech, pruning, text, gain):
    found = Aligner(**pruning).align(gain * speech, text, sample_rate=16000)
    assert len(found.words) == len(text.split())
    edges = [0, *times(phone for word in found.words for phone in word.phones).ravel()]
    assert all(early <= late for early, late in pairwise([*edges, found.duration]))


def test_results_do_not_depend_on_order_thread_pickling_or_preparation(aligner, speech):
    takes = [speech[start:] for start in range(0, 4000, 500)]
    expected = [aligner.align(take, demo.PROMPT, sample_rate=16000) for take in takes]
    copy = pickle.loads(pickle.dumps(aligner))
    prompt = copy.prepare(demo.PROMPT)
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda take: copy.align(take, prompt, sample_rate=16000), takes[::-1])
    assert pickle.loads(pickle.dumps(list(found))) == expected[::-1]


def test_a_timeout_stops_an_alignment(aligner, speech):
    with pytest.raises(TimeLimitError):
        aligner.align(np.tile(speech, 20), f"{demo.SAID} " * 20, sample_rate=16000, timeout=1e-4)


@pytest.mark.parametrize(
    "options", [{"beam": -1}, {"beam": np.nan}, {"max_active": 0}, {"max_active": 1.5}], ids=str
)
def test_impossible_pruning_is_refused(options):
    with pytest.raises(OptionError):
        Aligner(**options)
