"""The practice page and the report in Chromium, with the demo recording as its microphone."""

import re
import shutil
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import elocute
from audio_files import encode
from elocute.audio import load
from elocute.batch import read_manifest
from elocute.demo import AUDIO, PROMPT
from elocute.reports.html.report import Report

expect.set_options(timeout=30_000)

# Notes what the page asks the browser to play: the recording's length, and which part of it.
OVERHEAR = """
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when, offset, length) {
  globalThis.played = [this.buffer.duration, offset, offset + length];
  start.call(this, when, offset, length);
};
"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if program is None:
        pytest.skip("needs Chromium on PATH")
    voice = tmp_path_factory.mktemp("microphone") / "voice.wav"
    voice.write_bytes(encode(np.pad(load(AUDIO, None, 48000).samples, (48000, 48000)), 48000))
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={voice}%noloop",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def page(browser, address):
    """A phone's screen. A script error or a request to another site fails the test."""
    faults = []
    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        page = context.new_page()
        page.add_init_script(OVERHEAR)
        own = address, "file:", "data:", "blob:"
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line))
        page.on("pageerror", lambda error: faults.append(error))
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert faults == []


def test_each_tab_fits_on_one_line(page, address):
    page.goto(address)
    boxes = [item.bounding_box() for item in page.get_by_role("tab").all()]
    assert boxes[0]["height"] == boxes[1]["height"] < 40
    assert boxes[0]["y"] < page.locator("h1").bounding_box()["y"] + 20


def played(page):
    for _ in range(200):
        if (found := page.evaluate("globalThis.played")) is not None:
            return found
        page.wait_for_timeout(50)
    pytest.fail("nothing was played")


def upload(page, content):
    page.set_input_files(
        "#audio-file", {"name": "a.flac", "mimeType": "audio/flac", "buffer": content}
    )


def test_a_saved_report_plays_the_word_that_is_clicked(page, tmp_path):
    result = elocute.Scorer().score(AUDIO, PROMPT)
    Report(result, AUDIO, PROMPT).save(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.click(".word.poor")
    moon = result.words[5]
    assert played(page) == pytest.approx([result.duration, moon.start, moon.end], abs=0.01)
    expect(page.locator(".span.selected b")).to_have_text("moon")


def test_a_learner_records_tries_again_and_saves_a_corpus(page, address, tmp_path):
    page.goto(address)
    expect(page.locator("#sentence")).to_have_value(PROMPT)
    page.click("#record")
    expect(page.locator("#record")).to_have_text("Stop")
    page.wait_for_timeout(5500)
    page.click("#record")
    expect(page.locator(".word.poor u")).to_contain_text(["moon"])
    page.click(".word.poor")
    assert played(page)[0] > 4

    expect(page.locator("#record")).to_have_text("Try again")
    upload(page, AUDIO.read_bytes())
    expect(page.locator("#status")).to_have_text(re.compile(r"Your takes: \d+ → \d+"))
    page.click("#next")
    expect(page.locator("#report")).to_be_empty()
    second = page.input_value("#sentence")
    upload(page, AUDIO.read_bytes())
    expect(page.locator("#report h2")).to_have_text("Something other than the text was said")

    page.fill("#speaker", "Zoë")
    with page.expect_download() as download:
        page.click("#save")
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    rows = read_manifest(tmp_path / "manifest.jsonl")
    assert [(row.text, row.fields["speaker"]) for row in rows] == [
        (PROMPT, "Zoë"),
        (PROMPT, "Zoë"),
        (second, "Zoë"),
    ]
    assert elocute.Scorer().score(rows[0].audio, rows[0].text).status == "ok"
    assert rows[2].audio.read_bytes() == AUDIO.read_bytes()


def test_typed_markup_stays_text_and_a_refusal_is_explained(page, address):
    text = "We can see <img src=x onerror=alert(1)> the big moon"
    page.goto(address)
    expect(page.locator("#sentence")).to_have_value(PROMPT)
    page.click("#edit")
    page.fill("#list", f"{text}\n\nTwo.")
    page.click("text=Use these")
    expect(page.locator("#sentences li")).to_have_text([text, "Two."])
    upload(page, b"not a recording")
    expect(page.locator("#problem")).to_contain_text("not WAV")
    upload(page, AUDIO.read_bytes())
    expect(page.locator(".prompt")).to_contain_text("<img")
    assert page.locator("img").count() == 0


def test_the_live_tab_shows_words_by_confidence(page, address):
    page.goto(address)
    page.click("#live-tab")
    page.click("#listen")
    expect(page.locator("#transcript")).to_contain_text("kitchen window")
    page.click("#listen")
    expect(page.locator("#live-status")).to_contain_text("Say anything")
    expect(page.locator("#transcript .sure").first).to_be_visible()
    expect(page.locator("#transcript .pending")).to_have_count(0)
    expect(page.locator("#live-problem")).to_be_empty()
