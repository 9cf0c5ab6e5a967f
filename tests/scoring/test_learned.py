"""The default and posterior methods on the demo recording, cut and spliced into miscues."""

import json

import numpy as np
import pytest

import elocute
from audio_files import KINDS, encode, tone
from elocute import demo
from elocute.audio import load
from elocute.models import store
from elocute.scoring.learned import weights

RATE = 16000
SAMPLES = load(demo.AUDIO, None, RATE).samples
WORDS = demo.SAID.rstrip(".").split()
WRONG = WORDS.index("man")
PAUSE = np.zeros(RATE // 4, np.float32)


@pytest.fixture(scope="module")
def score():
    scorer = elocute.Scorer()
    return lambda *pieces, text=demo.SAID, **options: scorer.score(
        np.concatenate(pieces), text, sample_rate=RATE, **options
    )


@pytest.fixture(scope="module")
def words():
    """`words(first, last)` is that part of the recording."""
    times = elocute.Aligner().align(demo.AUDIO, demo.SAID).words
    return lambda first, last: SAMPLES[
        round(times[first].start * RATE) : round(times[last].end * RATE)
    ]


def with_status(result, status):
    return [word.text for word in result.words if word.status == status]


def test_a_right_reading_scores_high_and_hears_each_phone_as_itself(score):
    result = score(SAMPLES)
    assert (result.status, with_status(result, "correct"), result.insertions) == ("ok", WORDS, ())
    assert result.scores.overall >= 85
    assert result.scores.completeness == 100
    assert all(phone.heard == phone.phone for word in result.words for phone in word.phones)


def test_a_wrong_vowel_is_named_and_its_neighbours_are_spared(score):
    result = score(SAMPLES, text=demo.PROMPT)
    before, vowel, after = result.words[WRONG].phones
    assert with_status(result, "mispronounced") == ["moon"]
    assert (vowel.phone, vowel.heard, vowel.heard_ipa) == ("UW", "AE", "æ")
    assert vowel.score < 40 < 75 < min(before.score, after.score)
    assert result.scores.overall < score(SAMPLES).scores.overall


def test_the_callers_phones_replace_the_dictionarys(score):
    phones = [["M", "AE1", "N"] if i == WRONG else None for i in range(len(WORDS))]
    assert (
        with_status(score(SAMPLES, text=demo.PROMPT, phones=phones), "correct")
        == demo.PROMPT.rstrip(".").split()
    )
    for bad in (phones[1:], 5, iter(phones), [float("nan")] * 10, [{"W", "IY"}] * 10):
        with pytest.raises(elocute.TextError, match="`phones`"):
            score(SAMPLES, phones=bad)


def test_any_of_a_words_pronunciations_is_right():
    scorer = elocute.Scorer(lexicon={"moon": ["M UW N", "M AE N"]})
    word = scorer.score(demo.AUDIO, demo.PROMPT).words[WRONG]
    assert (word.status, [phone.phone for phone in word.phones]) == ("correct", ["M", "AE", "N"])


def test_an_unknown_word_is_guessed_and_marked(score):
    result = score(SAMPLES, text=demo.SAID.replace("kitchen", "kitchenn"))
    assert [(word.text, word.status) for word in result.words if word.guessed] == [
        ("kitchenn", "correct")
    ]


def test_an_omitted_word_has_no_times(score):
    result = score(SAMPLES, text=demo.SAID.replace("big", "big $5"))
    (word,) = (word for word in result.words if word.status != "correct")
    assert (word.text, word.spoken, word.status) == ("$5", "five dollars", "omitted")
    assert {(p.start, p.end, p.score, p.heard) for p in word.phones} == {(None, None, 0, None)}
    assert (word.start, word.score, result.scores.completeness) == (None, 0, round(100 * 10 / 11))


def test_a_reading_that_stops_halfway_is_partial(score, words):
    result = score(PAUSE, words(0, 4), PAUSE)
    assert (result.status, with_status(result, "omitted")) == ("partial", WORDS[5:])
    assert result.scores.completeness == 50
    assert result.scores.overall <= 50 < result.scores.accuracy


@pytest.mark.parametrize(
    "text",
    [f"{demo.SAID} {demo.SAID}", f"{' '.join(WORDS[:9])} windows of the old window in Scotland"],
    ids=["a refrain", "a better match"],
)
def test_a_reader_who_stops_gets_no_credit_for_words_further_on(score, text):
    said = [word.status != "omitted" for word in score(SAMPLES, text=text).words]
    assert said == [True] * 10 + [False] * (len(said) - 10)


def test_a_repeated_phrase_is_reported_and_its_last_try_counts(score, words):
    result = score(PAUSE, words(0, 5), PAUSE, words(3, 9), PAUSE)
    assert with_status(result, "correct") == WORDS
    assert [(i.kind, i.text) for i in result.insertions] == [("repetition", w) for w in WORDS[3:6]]
    assert result.insertions[-1].end <= result.words[3].start


def test_speech_that_the_prompt_lacks_is_an_insertion(score, words):
    result = score(SAMPLES, text="We can see the big man")
    assert with_status(result, "correct") == WORDS[:6]
    assert {insertion.kind for insertion in result.insertions} == {"insertion"}
    inserted = sum(insertion.end - insertion.start for insertion in result.insertions)
    assert inserted == pytest.approx(len(words(6, 9)) / RATE, abs=0.3)


def test_a_reader_is_found_in_the_middle_of_a_long_text(score):
    unread = " ".join(["nobody told them about these yellow flowers growing near Scotland"] * 9)
    result = score(SAMPLES, text=f"{unread} {demo.SAID} {unread}")
    said = {i for i, word in enumerate(result.words) if word.status != "omitted"}
    assert set(range(93, 100)) <= said <= set(range(90, 100))


def test_pauses_cost_fluency_but_not_accuracy(score, words):
    silence = np.zeros(2 * RATE, np.float32)
    halting = score(*(piece for i in range(0, 10, 2) for piece in (words(i, i + 1), silence)))
    fluent = score(SAMPLES)
    assert halting.scores.fluency < fluent.scores.fluency - 25
    assert halting.scores.accuracy > fluent.scores.accuracy - 10


def test_a_single_wrong_word_gets_no_passing_score(score, words):
    assert score(PAUSE, words(8, 8), PAUSE, text="kitchen").scores.overall > 80
    wrong = score(PAUSE, words(8, 8), PAUSE, text="lemon")
    assert wrong.scores is None or wrong.scores.overall < 50


def test_a_passage_is_followed_past_a_skipped_line(score):
    line = "Nobody told them about these yellow flowers growing near Scotland during that July."
    result = score(*[SAMPLES] * 6, text=" ".join([demo.SAID] * 3 + [line] + [demo.SAID] * 3))
    assert with_status(result, "omitted") == line.rstrip(".").split()


@pytest.mark.parametrize(
    "text", ["Nothing like that at all happened yesterday", "Purple dogs jump"]
)
def test_another_sentence_is_off_script(score, text):
    result = score(SAMPLES, text=text)
    assert (result.status, result.scores, result.level) == ("off_script", None, None)
    assert len(with_status(result, "omitted")) >= len(text.split()) - 1
    assert with_status(result, "mispronounced") == []


NOISE = np.random.default_rng(0).normal(0, 0.05, 3 * RATE).astype(np.float32)
NO_SPEECH = {
    "zeros": np.zeros(RATE, np.float32),
    "one sample": np.ones(1, np.float32),
    "hiss": NOISE,
    "hum": tone(100, 2),
    "beep": np.concatenate([NOISE / 100, tone(1000, 0.4), NOISE / 100]),
    "knocks": NOISE * np.exp(-(np.arange(len(NOISE)) % 9000) / 300).astype(np.float32),
}


@pytest.mark.parametrize("name", NO_SPEECH)
def test_silence_and_noise_are_no_speech(score, name):
    result = score(NO_SPEECH[name])
    assert (result.status, result.scores, with_status(result, "omitted")) == (
        "no_speech",
        None,
        WORDS,
    )


def test_level_and_leading_noise_do_not_count(score):
    expected = score(SAMPLES).scores.overall
    assert score(SAMPLES / 32).scores.overall == expected
    assert score(np.tile(NOISE, 3) / 50, SAMPLES).scores.overall == pytest.approx(expected, abs=3)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_file_gives_the_same_diagnosis(kind):
    file = encode(load(SAMPLES, RATE, 48000).samples, 48000, kind)
    assert with_status(elocute.Scorer().score(file, demo.PROMPT), "mispronounced") == ["moon"]


def test_a_result_survives_json(score):
    result = score(SAMPLES, text=f"“{demo.PROMPT}” — 🙂 $5")
    assert elocute.Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result


def test_the_posterior_method_ranks_the_wrong_word_last_and_measures_no_more():
    result = elocute.Scorer("posterior").score(demo.AUDIO, demo.PROMPT)
    assert min(result.words, key=lambda word: word.score).text == "moon"
    assert (result.scores.fluency, result.scores.prosody) == (None, None)
    assert {phone.score for word in result.words for phone in word.phones} == {None}


@pytest.mark.parametrize("options", [{"method": "best"}, {"fusion": "mean"}])
def test_a_wrong_option_is_named(options):
    with pytest.raises(elocute.OptionError, match=next(iter(options))):
        elocute.Scorer(**options)


def test_a_damaged_or_foreign_calibration_is_refused(tmp_path):
    settings, arrays = store.load(weights.shipped("learned"), "learned")
    (tmp_path / "cut").write_bytes(weights.shipped("learned").read_bytes()[:5000])
    store.save(tmp_path / "incomplete", "learned", settings, dict(list(arrays.items())[2:]))
    for path in (
        tmp_path / "cut",
        tmp_path / "incomplete",
        tmp_path / "none",
        weights.shipped("posterior"),
    ):
        with pytest.raises(elocute.ModelError, match=path.name):
            elocute.Scorer(calibration=path)
