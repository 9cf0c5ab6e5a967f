"""The facts about an install that a bug report needs."""

import os
import platform
import re
from collections.abc import Callable
from importlib import metadata

from elocute.errors import ElocuteError

_DEVELOPMENT = re.compile(r"extra == .(test|bench|lint)\b")


def version_line() -> str:
    """Such as "elocute 0.1.0 (model en-us-1, avx2)"."""
    details = f"model {_or_why_not(_model)}, {_or_why_not(_instruction_set)}"
    return f"elocute {metadata.version('elocute')} ({details})"


def describe() -> dict[str, str]:
    """A part that is broken gives its error in place of its value."""
    needed = (line for line in metadata.requires("elocute") or () if not _DEVELOPMENT.search(line))
    libraries = sorted({re.split(r"[^\w.-]", line)[0] for line in needed})
    return {
        "elocute": metadata.version("elocute"),
        "model": _or_why_not(_model),
        "instruction set": _or_why_not(_instruction_set),
        "runnable sets": _or_why_not(_runnable_sets),
        "self-test": _or_why_not(_self_test),
        "python": f"{platform.python_implementation()} {platform.python_version()}",
        "system": platform.platform(),
        "cores": str(os.cpu_count()),
        "ffmpeg": _or_why_not(_ffmpeg),
        **{name: _installed(name) for name in libraries},
    }


def _or_why_not(find: Callable[[], str]) -> str:
    try:
        return find()
    except (ElocuteError, ImportError) as error:
        return f"failed: {error}"


def _model() -> str:
    from elocute.models.loading import load_model

    return load_model().name


def _instruction_set() -> str:
    from elocute import _engine, simd

    simd.apply_setting()
    return _engine.instruction_set()


def _runnable_sets() -> str:
    from elocute import _engine

    return ", ".join(_engine.instruction_sets())


def _self_test() -> str:
    from elocute import Scorer, demo

    result = Scorer().score(demo.AUDIO, demo.PROMPT)
    flagged = [word.text for word in result.words if word.status != "correct"]
    return f"the demo scores {result.scores and result.scores.overall} and flags {flagged}"


def _ffmpeg() -> str:
    import av

    return str(av.ffmpeg_version_info)


def _installed(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "not installed"
