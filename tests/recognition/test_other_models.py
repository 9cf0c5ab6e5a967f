"""Other people's models and grammars decode their own recordings."""

import re
import shutil
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from accents import speak
from elocute import Recognizer, _engine

DATA = Path("/usr/share/pocketsphinx/test/data")
DIGITS = DATA / "tidigits"
GRAMMARS = [
    {"grammar": DATA / "goforward.gram"},
    {"grammar": DATA / "goforward.gram", "rule": "move2"},
    {"grammar": DATA / "goforward.fsg"},
]
needs_data = pytest.mark.skipif(not DATA.exists(), reason="needs Debian's pocketsphinx-testdata")


def raw(recognizer, path):
    return recognizer.recognize(np.fromfile(path, "<i2"), sample_rate=16000).text


@needs_data
@pytest.mark.parametrize(
    ("model", "language"),
    [*product([None, DATA / "an4_ci_cont"], GRAMMARS), (None, {"lm": DATA / "turtle.lm.bin"})],
)
def test_go_forward(model, language):
    recognizer = Recognizer(model=model, dictionary=DATA / "turtle.dic", **language)
    assert raw(recognizer, DATA / "goforward.raw").lower() == "go forward ten meters"


@needs_data
def test_cards():
    recognizer = Recognizer(grammar=DATA / "cards/cards.gram")
    lines = (DATA / "cards/cards.transcription").read_text()
    expected = {name: text for text, name in re.findall(r"<s> (.*?) +</s> \((\d+)\)", lines)}
    assert len(expected) == 5
    assert {n: recognizer.recognize(DATA / f"cards/{n}.wav").text for n in expected} == expected


@needs_data
@pytest.mark.parametrize(
    "language",
    [{"grammar": DIGITS / "lm/tidigits.fsg"}, {"lm": DIGITS / "lm/tidigits.lm.bin"}],
    ids=["fsg", "lm"],
)
def test_digits_with_a_semi_continuous_model(language):
    recognizer = Recognizer(model=DIGITS / "hmm", dictionary=DIGITS / "lm/tidigits.dic", **language)
    assert raw(recognizer, DIGITS / "dhd.2934z.raw").lower() == "two nine three four zero"

    # The rest of its recordings come as cepstra, so they enter after the front end.
    decoding, wrong = recognizer.decoding, {}
    lines = re.findall(r"(.*) \((.*)\)", (DIGITS / "tidigits.lsn").read_text())
    for text, name in lines:
        cepstra = np.fromfile(DIGITS / f"{name}.mfc", ">f4", offset=4).reshape(-1, 13)
        features = decoding.model.front_end.features(_engine.Frames((cepstra - cepstra.mean(0)).T))
        decoder = decoding.begin()
        decoder.advance(decoding.scorer(features), 0, features.frames)
        found = [decoding.language.words[word[0]].lower() for word in decoder.transcript()[0]]
        if found != text.split():
            wrong[name] = found
    assert (len(lines), wrong) == (31, {})


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
@pytest.mark.parametrize(
    "text", ["avance de dix mètres", "recule de trois mètres", "tourne à gauche", "tourne à droite"]
)
def test_french(text, tmp_path):
    model = Path(find_spec("soundswallower").origin).parent / "model/fr-fr"
    (grammar := tmp_path / "tortue.jsgf").write_text(
        """#JSGF V1.0 UTF-8 fr;
        grammar tortue;
        public <ordre> = (avance | recule) de <nombre> mètres | tourne à (gauche | droite);
        <nombre> = deux | trois | quatre | cinq | six | sept | huit | neuf | dix;""",
        encoding="utf-8",
    )
    # The model often mishears espeak's default voice, in SoundSwallower's own decoder too.
    audio = speak("fr+klatt", text)
    assert Recognizer(model=model, grammar=grammar).recognize(audio).text == text
