"""Fixtures for the tests that call the engine directly."""

import numpy as np
import pytest

from elocute import _engine


@pytest.fixture(params=_engine.instruction_sets())
def instruction_set(request, monkeypatch):
    """Runs a test once on each set of kernels that this processor has."""
    monkeypatch.delenv("ELOCUTE_SIMD", raising=False)
    before = _engine.instruction_set()
    _engine.use_instruction_set(request.param)
    yield request.param
    _engine.use_instruction_set(before)


@pytest.fixture
def rng():
    return np.random.default_rng(0)
