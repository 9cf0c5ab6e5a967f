"""The options of the N-best method."""

import json
import shutil

import pytest

from accents import TEXTS, speak
from cli.commands import write_manifest
from elocute.demo import SAID


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_a_native_model_is_calibrated_and_its_winning_variants_are_shown(elocute, data, tmp_path):
    take, own = tmp_path / "take.wav", tmp_path / "own.npz"
    take.write_bytes(speak("es-419", TEXTS[1]))
    rows = [{"text": SAID, "accuracy": 10}, {"audio": "take.wav", "text": TEXTS[1], "accuracy": 3}]
    manifest = "--manifest", write_manifest(tmp_path, rows * 5)
    model = "--method", "nbest", "--native-model", data / "spanish-model"
    variants = "--native-language", "es", "--variants", "spelling,native-spelling"
    assert elocute("calibrate", *manifest, "--output", own, *model, *variants).status == 0
    for options in variants, ("--calibration", own):
        assert (
            "the native-spelling variant" in elocute("score", take, TEXTS[1], *model, *options).out
        )
    assert "1.000" in elocute("evaluate", *manifest, *model, *variants).out


def test_all_rules_are_listed_in_one_run(elocute, tmp_path):
    rows = [{"text": SAID, "accuracy": 9}, {"text": "Purple dogs shout loudly", "accuracy": 2}]
    evaluate = "evaluate", "--manifest", write_manifest(tmp_path, rows), "--all-rules"
    lines = [line.split() for line in elocute(*evaluate, "--method", "nbest").out.splitlines()]
    assert ["majority", "min", "1.000"] in lines
    assert len(json.loads(elocute(*evaluate, "--method", "nbest", "--json").out)["rules"]) == 15
    assert "needs --method nbest" in elocute(*evaluate).err
