"""The fastest kernels are the default, and ELOCUTE_SIMD forces others."""

import os
import subprocess
import sys

import pytest

from elocute import OptionError, _engine, simd
from elocute.models.loading import load_model
from sphinx_files import write_model


def test_a_new_process_takes_the_widest_kernels():
    script = "from elocute import _engine; print(_engine.instruction_set())"
    environment = {**os.environ, "ELOCUTE_SIMD": ""}
    chosen = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    runnable = _engine.instruction_sets()
    assert chosen.strip() == max(runnable, key=["neon", "sse2", "avx2", "avx512", "vnni"].index)


@pytest.mark.parametrize("name", _engine.instruction_sets())
def test_the_setting_applies_when_a_model_loads(instruction_set, monkeypatch, tmp_path, name):
    monkeypatch.setenv("ELOCUTE_SIMD", f" {name.upper()} ")
    load_model(write_model(tmp_path))
    assert _engine.instruction_set() == name


def test_a_set_that_cannot_run_is_refused_with_those_that_can(instruction_set, monkeypatch):
    monkeypatch.setenv("ELOCUTE_SIMD", "mmx")
    with pytest.raises(OptionError, match=", ".join(_engine.instruction_sets())):
        simd.apply_setting()
    with pytest.raises(ValueError, match="cannot run"):
        _engine.use_instruction_set("mmx")
    assert _engine.instruction_set() == instruction_set
