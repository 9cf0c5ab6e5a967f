"""What each route answers, to good requests and to bad ones."""

import tempfile

import pytest

import elocute
from audio_files import encode
from elocute.audio import load
from elocute.demo import AUDIO, PROMPT
from elocute.reports.exports import to_csv, to_ctm, to_textgrid
from elocute.reports.html.report import Report
from elocute.service import Limits, create_app

UPLOAD = {"audio": AUDIO.read_bytes()}
NO_FILE = {"other": b""}  # makes the client send multipart


@pytest.mark.parametrize(
    ("route", "decoder"), [("score", elocute.Scorer), ("align", elocute.Aligner)]
)
def test_each_format_is_the_library_s(client, route, decoder):
    def post(**fields):
        return client.post(route, files=UPLOAD, data={"text": PROMPT, **fields})

    result = getattr(decoder(), route)(AUDIO, PROMPT)
    assert post().json() == result.to_dict()
    assert post(format="html").text == Report(result, AUDIO, PROMPT).html()
    for kind, write in {"textgrid": to_textgrid, "ctm": to_ctm, "csv": to_csv}.items():
        assert post(format=kind).content.decode() == write(result)


@pytest.mark.parametrize(
    ("request_", "status", "kind", "cause"),
    [
        (
            {"files": {"audio": b"plain text" * 9}, "data": {"text": "hi"}},
            422,
            "AudioError",
            "not WAV",
        ),
        ({"files": {"audio": b""}, "data": {"text": "hi"}}, 422, "AudioError", "empty"),
        ({"files": UPLOAD, "data": {"text": "?!"}}, 422, "TextError", "no words"),
        ({"files": UPLOAD}, 422, "InvalidField", "'text' is missing"),
        ({"files": NO_FILE, "data": {"text": "hi"}}, 422, "InvalidField", "'audio' is missing"),
        ({"files": UPLOAD, "data": {"text": "hi", "format": "pdf"}}, 422, "InvalidField", "format"),
        ({"files": {**UPLOAD, "text": b"hi"}}, 422, "InvalidField", "text"),
        (
            {"files": NO_FILE, "data": {"audio": str(AUDIO), "text": PROMPT}},
            422,
            "InvalidField",
            "not a path",
        ),
        ({"json": {"audio": str(AUDIO), "text": PROMPT}}, 415, "NotMultipart", "multipart"),
        (
            {"content": b"x", "headers": {"content-type": "multipart/form-data"}},
            400,
            "BadRequest",
            "boundary",
        ),
        (
            {"content": b"x", "headers": {"content-type": "multipart/form-data; boundary=b"}},
            400,
            "BadRequest",
            "multipart",
        ),
    ],
)
def test_bad_input_gets_a_4xx_that_names_the_cause(client, request_, status, kind, cause):
    response = client.post("score", **request_)
    assert (response.status_code, response.json()["kind"]) == (status, kind)
    assert cause in response.json()["detail"]
    assert client.get("health").json()["requests"] == 0


def test_a_large_upload_never_reaches_the_disk(client, monkeypatch):
    wav = encode(load(AUDIO, None, 48000).samples, 48000, "wav-double")
    assert len(wav) > 1 << 20  # where Starlette would start a temporary file
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    assert client.post("score", files={"audio": wav}, data={"text": PROMPT}).status_code == 200


def test_recognize_and_compare_are_the_library_s(client):
    found = client.post("recognize", files=UPLOAD, data={"nbest": 3}).json()
    assert found == elocute.Recognizer().recognize(AUDIO, nbest=3).to_dict()
    slower = encode(load(AUDIO, None, 18000).samples)
    comparison = elocute.compare(slower, AUDIO, PROMPT)
    files = {"audio": slower, "reference": AUDIO.read_bytes()}
    assert client.post("compare", files=files, data={"text": PROMPT}).json() == comparison.to_dict()
    page = client.post("compare", files=files, data={"text": PROMPT, "format": "html"}).text
    assert page == Report(comparison, slower, reference=AUDIO).html()


def check_fields(value, schema, models):
    """Every object has the fields that its schema requires, and none that it lacks."""
    schema = schema.get("anyOf", [schema])[0]
    schema = models[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    if isinstance(value, list) and "items" in schema:
        for item in value:
            check_fields(item, schema["items"], models)
    elif isinstance(value, dict) and "properties" in schema:
        assert {*schema.get("required", ())} <= {*value} <= {*schema["properties"]}
        for name, item in value.items():
            check_fields(item, schema["properties"][name], models)


@pytest.mark.parametrize("route", ["score", "align", "recognize", "compare"])
def test_the_schema_describes_each_answer(client, route):
    api = client.get("openapi.json").json()
    files = {**UPLOAD, "reference": AUDIO.read_bytes()}
    answer = client.post(route, files=files, data={"text": PROMPT}).json()
    assert answer.pop("schema") == 1
    promised = api["paths"][f"/{route}"]["post"]["responses"]["200"]["content"]["application/json"]
    assert "$ref" in promised["schema"]
    check_fields(answer, promised["schema"], api["components"]["schemas"])


def test_only_the_page_s_own_files_are_served(client):
    assert client.get("page/main.js").headers["content-type"].startswith("text/javascript")
    for path in "page/app.py", "page/..%2Fapp.py", "docs":
        assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    "limits", [{"workers": 0}, {"queue": -1}, {"timeout": 0}, {"upload_mb": "9"}]
)
def test_impossible_limits_are_refused(limits):
    with pytest.raises(elocute.OptionError, match=next(iter(limits))):
        Limits(**limits)


def test_a_prompt_that_cannot_be_read_is_refused_at_the_start():
    with pytest.raises(elocute.TextError, match="prompt 2"):
        create_app(prompts=["Hello.", "..."])
