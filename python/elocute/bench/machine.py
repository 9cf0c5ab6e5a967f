"""Name the hardware and the versions behind a set of figures."""

import platform
import re
from importlib import metadata
from pathlib import Path

import numpy as np

from elocute.batch.runner import usable_cores
from elocute.environment import version_line

_PEERS = "pocketsphinx", "kaldi-native-fbank", "librosa", "numpy"


def machine() -> str:
    """Such as "AMD EPYC, 2 cores, Linux; elocute 0.1.0 (model en-us-1, avx2), Python 3.11.7"."""
    versions = [version_line(), f"Python {platform.python_version()}"]
    for name in _PEERS:
        versions += [f"{name} {found.version}" for found in metadata.distributions(name=name)][:1]
    blas = np.show_config("dicts")["Build Dependencies"]["blas"]["name"]
    hardware = f"{_processor()}, {usable_cores()} cores, {platform.system()}"
    return f"{hardware}; {', '.join(versions)} on {blas}"


def _processor() -> str:
    facts = Path("/proc/cpuinfo")
    found = facts.exists() and re.search(r"model name\s*: (.+)", facts.read_text())
    return found[1] if found else platform.processor() or platform.machine()
