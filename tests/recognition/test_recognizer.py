"""The Recognizer, on tones and on the demo recording."""

import gzip
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import elocute
from elocute import AudioError, ModelError, OptionError, Recognizer, TextError, demo
from elocute.audio import load
from elocute.recognition.shortcut import RULES
from tone_language import tones

SAID = demo.SAID.lower().rstrip(".")
LIST = ["chicken", "kitchen", "kitten", "window", "ketchup", "yes", "no", "New York", "42"]
BIGRAMS = """\\data\\
ngram 1=7
ngram 2=5

\\1-grams:
-99 <s> -9
-1 </s>
-1 A -3
-1 AB -3
-1 BC -3
-1 CA 0
-1 unsayable 0

\\2-grams:
-0.1 <s> {first}
-0.1 A BC
-0.1 BC A
-0.1 A </s>
-0.1 AB CA

\\end\\
"""


@pytest.fixture(scope="module")
def speech():
    return load(demo.AUDIO, None, 16000).samples


@pytest.fixture(scope="module")
def kitchen(speech):
    word = elocute.Aligner().align(demo.AUDIO, demo.SAID).words[-2]
    return np.pad(speech[int(word.start * 16000) : int(word.end * 16000)], 8000)


def hear(recognizer, samples, **options):
    return recognizer.recognize(samples, sample_rate=16000, **options)


def test_a_loop_finds_words_with_their_times(tone_model):
    recognizer = Recognizer(words=["AB", "bc", "ca"], loop="words", model=tone_model)
    words = hear(recognizer, tones("SIL A B C A SIL SIL B C")).words
    assert [word.text for word in words] == ["AB", "ca", "bc"]
    times = np.array([(word.start, word.end) for word in words])
    assert times == pytest.approx(np.array([(0.2, 0.6), (0.6, 1), (1.4, 1.8)]), abs=0.025)


def test_the_phone_loop_gives_phones(tone_model):
    assert hear(Recognizer(loop="phones", model=tone_model), tones("SIL C A SIL B")).text == "C A B"


def test_a_grammar_allows_only_its_sentences(tone_model, tmp_path):
    path = tmp_path / "tones.jsgf"
    path.write_text("#JSGF V1.0; grammar t; public <s> = a bc [a]; public <t> = ab ca;")
    audio = tones("SIL A B C A SIL")
    result = hear(Recognizer(grammar=path, model=tone_model), audio, nbest=9)
    assert result.text == "a bc a"
    assert {other.text for other in result.alternatives} <= {"a bc a", "a bc"}
    assert hear(Recognizer(grammar=path, rule="t", model=tone_model), audio).text == "ab ca"


@pytest.mark.parametrize(("first", "text"), [("A", "A BC A"), ("AB", "AB CA")])
def test_a_language_model_chooses_between_texts_that_sound_alike(tone_model, tmp_path, first, text):
    path = tmp_path / "tones.arpa.gz"
    path.write_bytes(gzip.compress(BIGRAMS.format(first=first).encode()))
    recognizer = Recognizer(lm=path, model=tone_model, insertion_penalty=0)
    assert recognizer.unknown_words == ("unsayable",)
    assert hear(recognizer, tones("SIL A B C A SIL")).text == text


def test_english_is_transcribed_with_no_set_up():
    result = Recognizer().recognize(demo.AUDIO, nbest=3)
    texts, scores = zip(*((other.text, other.score) for other in result.alternatives), strict=True)
    assert result.text == texts[0] == SAID
    assert len(set(texts)) == 3
    assert list(scores) == sorted(scores, reverse=True)
    assert result.confidence > 0.7
    assert elocute.Recognition.from_dict(json.loads(json.dumps(result.to_dict()))) == result


@pytest.mark.parametrize("units", ["triphones", "phones", "mixed"])
@pytest.mark.parametrize("search", ["one-step", "three-step"])
def test_each_search_finds_an_isolated_word(kitchen, search, units):
    result = hear(Recognizer(words=LIST, search=search, units=units, beam=500), kitchen, nbest=3)
    (word,) = result.words
    assert word.text == result.alternatives[0].text == "kitchen"
    assert (word.start, word.end) == pytest.approx((0.5, result.duration - 0.5), abs=0.09)
    assert len({other.text for other in result.alternatives}) == 3


def test_the_mixed_mode_keeps_the_likelier_of_both_units(kitchen):
    scores = [
        hear(Recognizer(words=LIST, units=units), kitchen).alternatives[0].score
        for units in ("triphones", "phones", "mixed")
    ]
    assert scores[2] == max(scores[:2]) > min(scores[:2])


@pytest.mark.parametrize("selection", RULES)
def test_a_rule_that_keeps_nothing_falls_back_to_the_whole_list(kitchen, selection):
    assert hear(Recognizer(words=["oh"], selection=selection), kitchen).text == "oh"


def test_a_tie_goes_to_the_homophone_listed_first(kitchen):
    for words in ["kitchen", "kichen"], ["kichen", "kitchen"]:
        recognizer = Recognizer(words=words, lexicon={"kichen": "K IH CH AH N"})
        assert hear(recognizer, kitchen).text == words[0]


def test_confidence_is_low_outside_the_list_and_for_noise(kitchen):
    recognizer, rng = Recognizer(words=LIST), np.random.default_rng(0)
    assert hear(recognizer, kitchen).confidence > 0.5
    assert hear(Recognizer(words=["yes", "no", "window"]), kitchen).confidence < 0.2
    hiss = rng.normal(0, 0.1, 16000)
    for noise in hiss, hiss * np.hanning(16000) ** 8:
        assert hear(recognizer, noise).confidence < 0.2
    assert (
        hear(recognizer, tones("SIL A C SIL")).confidence < 0.5
    )  # a tone is somewhat like a vowel


def test_silence_gives_no_words():
    for recognizer in Recognizer(words=LIST), Recognizer():
        result = hear(recognizer, np.zeros(8000))
        assert (result.text, result.words, result.alternatives) == ("", (), ())


def test_digital_silence_around_speech_is_not_taken_for_words(speech):
    assert hear(Recognizer(), np.pad(speech, 32000)).text == SAID


def test_no_beam_is_too_narrow_to_end_a_phrase(speech):
    recognizer = Recognizer(words=[SAID, "what we can see"], beam=0, max_active=1)
    assert hear(recognizer, speech[:30000]).text in (SAID, "what we can see")


def test_results_are_the_same_across_threads_and_pickling(speech):
    recognizer = Recognizer(words=SAID.split(), loop="words")
    takes = [speech[start:] for start in range(0, 24000, 3000)]
    expected = [hear(recognizer, take) for take in takes]
    copy = pickle.loads(pickle.dumps(recognizer))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda take: hear(copy, take), takes[::-1])) == expected[::-1]
    assert pickle.loads(pickle.dumps(expected)) == expected


def test_a_timeout_stops_the_search(speech):
    with pytest.raises(elocute.TimeLimitError):
        hear(Recognizer(), np.tile(speech, 60), timeout=0.3)


def test_one_word_cannot_last_minutes(speech):
    with pytest.raises(AudioError, match="loop='words'"):
        hear(Recognizer(words=LIST), np.tile(speech, 20))


@pytest.mark.parametrize(
    "content",
    [
        "yes\nNew York\n1,000\n",
        "\ufeffyes\r\n\r\n New  York \r\n1,000\r\nYES",
        '# my list\n"yes",\nNew York,\n"1,000",\n,\n',
        "yes;\nNew York;\n1,000\t\n",
    ],
)
def test_a_list_can_be_a_file_as_people_save_it(tmp_path, content):
    path = tmp_path / "words.csv"
    path.write_bytes(content.encode())
    assert repr(Recognizer(words=path)) == repr(Recognizer(words=["yes", "New York", "1,000"]))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(b"a\nyes, no", "line 2: expected one"), ("yes".encode("utf-16"), "UTF-8")],
)
def test_an_ambiguous_list_is_refused(tmp_path, content, complaint):
    (path := tmp_path / "words.txt").write_bytes(content)
    with pytest.raises(ModelError, match=complaint):
        Recognizer(words=path)


def test_a_grammar_word_that_cannot_be_said_is_reported_with_its_line(tmp_path):
    (path := tmp_path / "g.jsgf").write_text("#JSGF V1.0;\ngrammar g;\npublic <s> = yes\n| 你好;")
    with pytest.raises(ModelError, match=r"g\.jsgf, line 4: .*你好"):
        Recognizer(grammar=path)


def test_another_languages_model_cannot_take_the_english_ngrams(tone_model):
    with pytest.raises(ModelError, match="lacks most words"):
        Recognizer(model=tone_model)


@pytest.mark.parametrize(
    ("options", "error", "complaint"),
    [
        ({"words": []}, TextError, "empty"),
        ({"words": ["yes", 5]}, TextError, "must be a string"),
        ({"words": ["yes", "你好"]}, TextError, "你好"),
        ({"words": ["hello " * 70]}, TextError, "255 phones"),
        ({"words": "yes"}, ModelError, "path of a file"),
        ({"words": LIST, "lm": "x.arpa"}, OptionError, "only one"),
        ({"lm": "missing.arpa"}, ModelError, "missing.arpa"),
        ({"lm": b"domain.arpa"}, OptionError, "lm must be a path"),
        ({"grammar": ["yes", "no"]}, OptionError, "grammar must be a path"),
        ({"grammar": "menu.jsgf", "rule": 1}, OptionError, "name of a rule"),
        ({"loop": "words"}, OptionError, "loop"),
        ({"search": "three-step"}, OptionError, "one word of a list"),
        ({"words": LIST, "selection": "ph9"}, OptionError, "ph1&ph2"),
        ({"words": LIST, "units": "diphones"}, OptionError, "units"),
        ({"words": LIST, "rule": "s"}, OptionError, "grammar"),
        ({"words": LIST, "beam": "wide"}, OptionError, "beam"),
        ({"words": LIST, "language_weight": float("nan")}, OptionError, "language_weight"),
    ],
)
def test_bad_options_are_named(options, error, complaint):
    with pytest.raises(error, match=complaint):
        Recognizer(**options)


def test_a_speaker_carries_a_channel_from_call_to_call(speech, kitchen):
    def muffled(samples):
        return np.convolve(samples, 0.9 ** np.arange(60) / 10, "same")

    recognizer, speaker = Recognizer(words=LIST), elocute.Speaker()
    alone = hear(recognizer, muffled(kitchen))
    hear(recognizer, np.zeros(8000), speaker=speaker)
    assert speaker.warp is None
    for _ in range(3):
        elocute.Scorer().score(muffled(speech), SAID, sample_rate=16000, speaker=speaker)
    known = hear(recognizer, muffled(kitchen), speaker=pickle.loads(pickle.dumps(speaker)))
    assert known.text == "kitchen"
    assert known.confidence > alone.confidence
    assert hear(recognizer, muffled(kitchen)) == alone


def test_a_speaker_serves_one_model(tone_model, speech):
    speaker = elocute.Speaker()
    elocute.Aligner().align(demo.AUDIO, SAID, speaker=speaker)
    with pytest.raises(OptionError, match="belongs to the model en-us-1"):
        hear(Recognizer(words=["a"], model=tone_model), speech, speaker=speaker)
