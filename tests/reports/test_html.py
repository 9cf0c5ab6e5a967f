"""What the report's markup holds. `service/test_page.py` tries it in a browser."""

import base64
import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

import elocute
from audio_files import babble, tone
from elocute.audio import load
from elocute.demo import AUDIO, PROMPT
from elocute.reports.html.report import Report
from elocute.results import Delivery, Pause, Stress
from reports.records import RESULT, TEXT


class Page(HTMLParser):
    """Each element as a dict of its attributes, with its `tag` and `text`."""

    def __init__(self, report):
        super().__init__()
        self.elements, self._open = [], []
        self.feed(report.html())

    def handle_starttag(self, tag, attrs):
        self.elements.append({"class": "", **dict(attrs), "tag": tag, "text": ""})
        if tag != "meta":
            self._open.append(self.elements[-1])

    def handle_endtag(self, tag):
        assert self._open.pop()["tag"] == tag

    def handle_data(self, data):
        for element in self._open:
            element["text"] += data

    def all(self, selector):
        tag, *classes = selector.split(".")
        return [e for e in self.elements if e["tag"] == tag and {*classes} <= {*e["class"].split()}]

    def texts(self, selector):
        return [element["text"] for element in self.all(selector)]


def test_each_word_shows_its_sounds_and_score_without_colour():
    page = Page(Report(RESULT, text=TEXT))
    assert page.texts("p.prompt") == ['Sayseɪ97 "paidpeɪd35", twicetnot read.']
    assert page.texts("mark") == ["eɪ", "d"]
    assert "/eɪ/ sounded like /ɛ//d/ was left out" in page.texts("button.card.poor")[0]
    assert page.texts("button.card.extra") == ['Repeated "Say" from 0.50 to 0.80 s']
    assert page.texts("div.meter") == ["Accuracy62", "Fluency70", "Completeness67"]
    assert "distorted" in page.texts("p.warning")[0]


def test_wrong_stress_and_the_delivery_are_told():
    word = replace(RESULT.words[0], stress=Stress(0, 1, 0.9))
    delivery = Delivery(95, 2.0, 3.0, (Pause(0, 0.4, 0.9, False),), 200.0, 2.2, True)
    page = Page(Report(replace(RESULT, words=(word,), delivery=delivery)))
    assert "stressed on syllable 2, not 1" in page.texts("div.cards.wide")[0]
    assert page.texts("p.key") == [
        "95 words a minute · 1 pause away from punctuation · "
        "pitch range 2 semitones, which is monotone"
    ]


@pytest.mark.parametrize("method", ["learned", "nbest"])
def test_a_prompt_of_markup_stays_text(method):
    text = """<script>alert(1)</script> We can"><img/src=x see </title> the 'big' &amp; moon"""
    result = elocute.Scorer(method).score(AUDIO, text)
    page = Page(Report(result, AUDIO, text))
    assert (len(page.all("script")), page.all("img")) == (1, [])
    assert page.texts("u")[: len(result.words)] == [word.text for word in result.words]


@pytest.mark.parametrize("seconds", [2, 121])
def test_the_page_holds_the_recording_with_no_delay(seconds):
    samples = np.resize(babble(2), seconds * 16000)
    page = Page(
        Report(elocute.Alignment("m", seconds, (), RESULT.words), samples, sample_rate=16000)
    )
    [(header, content)] = [e["src"].split(",") for e in page.elements if "src" in e]
    held = load(base64.b64decode(content), None, 16000).samples
    assert header == "data:audio/flac;base64"
    assert np.abs(held - samples).max() < 1e-4


def test_the_pitch_curve_is_drawn_at_the_tone_s_height():
    samples = np.concatenate([tone(200, 0.7), tone(300, 1.3)])
    page = Page(Report(RESULT, samples, sample_rate=16000))
    high, low = map(int, re.findall(r"\d+", page.texts("div.scale")[0]))
    heights = dict(re.findall(r"(\d+) ([\d.]+)", page.all("path.own")[0]["d"]))
    hz = [low + (90 - float(heights[ms])) / 80 * (high - low) for ms in ("305", "1205")]
    assert hz == pytest.approx([200, 300], abs=3)


def test_silence_and_an_alignment_have_reports_too():
    silence = np.zeros(16000)
    result = elocute.Scorer().score(silence, PROMPT, sample_rate=16000)
    assert Page(Report(result, silence, sample_rate=16000)).texts("h2") == [
        "Nobody speaks in the recording"
    ]
    page = Page(Report(elocute.Aligner().align(AUDIO, PROMPT), AUDIO, PROMPT))
    assert (len(page.all("div.span")), page.all("div.ring")) == (10, [])


def test_a_slower_copy_s_tune_is_laid_over_the_model_s():
    """Played at 5/6 of its rate, a reading is slower and lower, and its tune is the same."""
    samples = load(AUDIO, None, 19200).samples
    comparison = elocute.compare(samples, AUDIO, PROMPT, sample_rate=16000)
    page = Page(Report(comparison, samples, reference=AUDIO, sample_rate=16000))
    own, model = (
        np.array(re.findall(r"(\d+) ([\d.]+)", page.all(name)[0]["d"]), float).T
        for name in ("path.own", "path.model")
    )
    assert np.median(np.abs(np.interp(model[0], *own) - model[1])) < 1.5  # of 100
    assert model[0, -1] == pytest.approx(own[0, -1], abs=150)
    assert len(page.all("audio")) == 2


def test_a_comparison_with_silence_says_why_it_has_no_scores():
    comparison = elocute.compare(np.zeros(16000), AUDIO, PROMPT, sample_rate=16000)
    assert "nobody speaks" in Page(Report(comparison)).texts("p.warning")[0]


def test_another_recording_or_text_is_refused():
    with pytest.raises(elocute.TextError, match="not the one"):
        Report(RESULT, text=PROMPT)
    with pytest.raises(elocute.AudioError, match=r"not the result's 2\.0 s"):
        Report(RESULT, AUDIO)
