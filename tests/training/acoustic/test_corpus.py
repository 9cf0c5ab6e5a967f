"""The check of a corpus names what is wrong, and training goes on with the rest."""

from collections import Counter

import numpy as np
import pytest

from elocute import Aligner, ManifestError, ModelError, OptionError, demo
from elocute.batch import Row
from elocute.models.loading import english_folder
from elocute.training.acoustic import check, train
from elocute.training.acoustic.transcripts import speech_entries
from toy_language import phones_of, speak, write_manifest, write_wav


def test_coverage_counts_the_words_and_phones_that_were_said(toy):
    words = Counter(word for row in toy.fit for word in row["text"].split())
    phones = Counter(phone for word in words.elements() for phone in phones_of(word))
    found = toy.report.coverage
    assert (found.recordings, found.words, found.phones) == (len(toy.fit), words, phones)
    assert found.unusable == found.guessed == found.rare_phones == {}


def test_each_unusable_recording_is_named_with_its_cause(toy, tmp_path):
    (tmp_path / "broken.wav").write_text("not audio")
    faults = {
        "No such file": {"audio": "missing.wav"},
        "audio": {"audio": "broken.wav"},
        "no speech": {"audio": str(write_wav(tmp_path / "still.wav", np.zeros(16000)))},
        "too short for its text": {"text": "salam " * 30},
        "no text": {"text": ""},
        "no words": {"text": "<s> ... </s>"},
        "unknown letter": {"text": "masă 42"},
        "must be a list": {"labels": [["a", 0, 1]]},
        "not a phone": {"labels": [{"phone": "q", "start": 0, "end": 1}]},
        "not within the audio": {"labels": '[{"phone": "a", "start": 0, "end": 16000}]'},
    }
    rows = [{**toy.fit[0], **fault, "id": cause} for cause, fault in faults.items()]
    marked = {**toy.fit[1], "text": f"<s> {toy.fit[1]['text'].upper()} [noise] ++UM++ </s>"}
    found = check(write_manifest(tmp_path / "list.jsonl", [*rows, marked]), toy.dictionary)
    assert (found.recordings, list(found.unusable)) == (1, list(faults))
    assert found.words == Counter(toy.fit[1]["text"].split())
    for cause, reason in found.unusable.items():
        assert cause in reason


def test_unknown_words_are_guessed_and_kept_and_unheard_phones_do_no_harm(toy, tmp_path):
    audio = write_wav(tmp_path / "new.wav", speak("șumă lisă", np.random.default_rng(0))[0])
    rows = [*toy.fit[:12], {"id": "new", "audio": str(audio), "text": "Șumă, lisă!"}]
    manifest, dictionary = write_manifest(tmp_path / "list.jsonl", rows), tmp_path / "more.dict"
    dictionary.write_bytes(toy.dictionary.read_bytes() + b"zoo z o\n<sil> SIL\n")
    assert "'șumă' is not in the dict" in check(manifest, dictionary, guess=False).unusable["new"]
    coverage = train(manifest, dictionary, tmp_path / "model", gaussians=2).coverage
    assert coverage.guessed == {"lisă": "l i s ə", "șumă": "ʃ u m ə"}
    assert coverage.rare_phones["z"] == 0
    words = Aligner(model=tmp_path / "model").align(audio, "șumă zoo").words
    assert [p.phone for word in words for p in word.phones] == list("ʃuməzo")


def test_english_texts_are_read_as_the_decoders_read_them():
    rows = [Row("a", demo.AUDIO, "2 splicking")]
    found = check(rows, english_folder() / "cmudict-en-us.dict")
    assert (set(found.words), found.guessed) == (
        {"two", "splicking"},
        {"splicking": "S P L IH K IH NG"},
    )


@pytest.mark.parametrize(
    ("entries", "phones"),
    [
        ({"a": "AH0", "be": "B IY1", "!sil": "sil"}, "AH B IY"),
        ({"ma": "m a1", "mo": "m a2", "<unk>": "spn"}, "a1 a2 m"),
        ({"m": "m SIL b", "hush": "SIL"}, "b m"),
    ],
)
def test_the_phone_set_drops_silence_and_english_stress_but_not_tones(entries, phones):
    kept, found = speech_entries({word: [tuple(way.split())] for word, way in entries.items()})
    assert found == tuple(phones.split())
    assert {phone for (way,) in kept.values() for phone in way} == set(found)


@pytest.mark.parametrize(
    "setting",
    [{"states": 0}, {"states": 2.5}, {"gaussians": 10**6}, {"tied_states": -1}, {"sample_rate": 1}],
)
def test_a_setting_out_of_range_is_refused_by_name(toy, tmp_path, setting):
    with pytest.raises(OptionError, match=next(iter(setting))):
        train(toy.manifest, toy.dictionary, tmp_path, **setting)


def test_inputs_that_cannot_train_are_refused_and_leave_nothing(toy, tmp_path):
    lost = Row("lost", tmp_path / "lost.wav", "masă")
    for rows, complaint in (
        ([lost], "no recording .* 'lost'"),
        ([lost] * 2, "two rows"),
        ([], "Row"),
    ):
        with pytest.raises(ManifestError, match=complaint):
            train(rows, toy.dictionary, tmp_path)
    assert not any(tmp_path.iterdir())
    (tmp_path / "glued.dict").write_text("".join(f"w{n} p{n}\n" for n in range(300)))
    with pytest.raises(ModelError, match="300 different phones"):
        train(toy.manifest, tmp_path / "glued.dict", tmp_path)


def test_a_flat_start_refuses_recordings_that_it_would_lose_its_way_in(toy, tmp_path):
    text = "masă sală ui " * 70
    audio = write_wav(tmp_path / "long.wav", speak(text, np.random.default_rng(0))[0])
    with pytest.raises(ManifestError, match="cut them into sentences"):
        train([Row("long", audio, text)], toy.dictionary, tmp_path / "model")
