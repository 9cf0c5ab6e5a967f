"""A corpus's own notation, for phones and for noises, is not misread when its model is used."""

from elocute import Aligner, Recognizer
from elocute.batch import Row
from elocute.training.acoustic import train
from elocute.training.transcription import evaluate
from toy_language import WORDS


def test_a_sampa_phone_is_not_shown_as_the_arpabet_phone_of_that_name(toy, tmp_path):
    sampa = toy.dictionary.read_text("utf-8").replace("ʃ", "S").replace("ə", "@")
    (dictionary := tmp_path / "sampa.dict").write_text(sampa, "utf-8")
    rows = [Row(row["id"], row["audio"], row["text"]) for row in toy.fit[:5]]
    train(rows, dictionary, tmp_path / "model", tied_states=0, gaussians=1)
    (word,) = Aligner(model=tmp_path / "model").align(rows[0].audio, "șal").words
    assert [phone.ipa for phone in word.phones] == ["S", "a", "l"]


def test_markers_in_a_transcript_are_no_word_errors(toy):
    recognizer = Recognizer(model=toy.model, words=WORDS.split(), loop="words")
    audio, text = toy.dev[0]["audio"], toy.dev[0]["text"]
    marked = evaluate(recognizer, [Row("a", audio, f"<s> [noise] {text} </s>")])
    assert marked == evaluate(recognizer, [Row("a", audio, text)])
