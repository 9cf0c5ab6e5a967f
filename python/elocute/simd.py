"""Apply the ELOCUTE_SIMD setting, which forces the engine's kernels onto one instruction set."""

import os

from elocute import _engine
from elocute.errors import OptionError


def apply_setting() -> None:
    """Without the setting, the engine keeps the fastest set that the processor runs."""
    name = os.environ.get("ELOCUTE_SIMD", "").strip().lower()
    if not name:
        return
    if name not in _engine.instruction_sets():
        runnable = ", ".join(_engine.instruction_sets())
        raise OptionError(f"ELOCUTE_SIMD is {name!r}, but this processor runs only {runnable}")
    _engine.use_instruction_set(name)
