"""`score`, `align` and `demo` on one recording."""

import json
import re
from importlib.metadata import version

import pytest

from elocute import Aligner, Scorer, _engine
from elocute.demo import AUDIO, PROMPT, SAID


def test_the_demo_flags_its_one_wrong_word(elocute):
    status, out, err = elocute("demo")
    assert (status, err) == (0, "")
    assert PROMPT in out
    assert SAID in out
    assert re.findall(r"(\w+) +\d+ +(?:mispronounced|omitted)", out) == ["moon"]
    assert "/u/ sounded like" in out


@pytest.mark.parametrize("method", ["learned", "posterior", "nbest"])
def test_json_is_the_result_of_the_library(elocute, method):
    expected = Scorer(method).score(AUDIO, PROMPT).to_dict()
    assert json.loads(elocute("score", AUDIO, PROMPT, "--json", "--method", method).out) == expected
    assert json.loads(elocute("demo", "--json", "--method", method).out) == expected


def test_the_options_of_the_nbest_method_reach_it(elocute):
    scorer = Scorer("nbest", native_language="es", fusion="majority", sentence_rule="min")
    flags = "--method nbest --native-language es --fusion majority --sentence-rule min --json"
    out = elocute("score", AUDIO, PROMPT, *flags.split()).out
    assert json.loads(out) == scorer.score(AUDIO, PROMPT).to_dict()


def test_align_lists_every_word_with_its_times(elocute):
    out = elocute("align", AUDIO, PROMPT).out
    for word in Aligner().align(AUDIO, PROMPT).words:
        assert re.search(rf"{word.text} +{word.start:.2f} +{word.end:.2f}", out)


def test_a_lexicon_sets_a_pronunciation(elocute, tmp_path):
    (tmp_path / "names").write_text("Xqz M AE N\n")
    text = PROMPT.replace("moon", "Xqz")
    out = elocute("align", AUDIO, text, "--lexicon", tmp_path / "names", "--json").out
    assert [phone["phone"] for phone in json.loads(out)["words"][5]["phones"]] == ["M", "AE", "N"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["align", "[red]missing\x1b[2J.wav", "hi"], r"[red]missing\x1b[2J.wav"),
        (["align", __file__, "hi"], "not WAV"),
        (["align", AUDIO, ""], "prompt"),
        (["align", AUDIO, "hi", "--model", "no\nwhere"], r"no\nwhere"),
        (["score", AUDIO, "hi", "--fusion", "mean"], "nbest"),
        (["score", AUDIO, "hi", "--method", "nbest", "--calibration", "absent"], "absent"),
        (["align", "--manifest", "absent.csv"], "absent.csv"),
    ],
)
def test_bad_input_is_one_line_that_names_the_cause(elocute, arguments, cause):
    status, out, err = elocute(*arguments)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith("error: ")
    assert cause in err


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["score"], "AUDIO and TEXT"),
        (["score", "a.wav"], "AUDIO and TEXT"),
        (["score", "a.wav", "hi", "--manifest", "list"], "not both"),
        (["align", "a.wav", "hi", "--output", "out"], "needs --manifest"),
        (["align", "--manifest", "list", "--jobs", "0"], "--jobs"),
        (["score", "a.wav", "hi", "--method", "best"], "nbest"),
        (["calibrate", "--manifest", "list", "--output", "out", "--sweep"], "needs --method nbest"),
    ],
)
def test_a_wrong_command_line_exits_with_2(elocute, arguments, advice):
    status, _, err = elocute(*arguments)
    assert status == 2
    assert advice in err


def test_the_version_names_the_model_and_the_instruction_set(elocute):
    line = f"elocute {version('elocute')} (model en-us-1, {_engine.instruction_set()})\n"
    assert elocute("--version") == (0, line, "")
