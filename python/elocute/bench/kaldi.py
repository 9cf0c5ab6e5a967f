"""Drive Kaldi's programs. Each stays running and is fed through pipes, so no start-up is timed."""

import io
import os
import shutil
import struct
import subprocess
import sys
import wave
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from elocute.bench.race import RATE, Clip, Driver
from elocute.errors import ElocuteError

MFCC, LIKELIHOODS = "compute-mfcc-feats", "gmm-compute-likes"

_KEY = b"clip "
_MATRIX = struct.Struct("<5sbibi")  # a binary float matrix's mark, rows and columns


def installed(program: str) -> bool:
    """Only Linux lets us read another process's clock."""
    return sys.platform == "linux" and shutil.which(program) is not None


class _Program(Driver):
    """Reads an archive's entries one by one, and answers each with a matrix."""

    def __init__(self, *command: str) -> None:
        self._name, self._log = command[0], TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [*command, "ark:-", "ark,f:-"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
        )
        self.pid = self._process.pid

    def close(self) -> None:
        with self._log, suppress(BrokenPipeError), self._process:
            self._process.kill()

    def _exchange(self, entry: bytes) -> NDArray[np.float32]:
        source, sink = self._process.stdout, self._process.stdin
        assert source
        assert sink
        try:
            sink.write(_KEY + entry)
            sink.flush()
            _, _, rows, _, columns = _MATRIX.unpack(
                source.read(len(_KEY) + _MATRIX.size)[len(_KEY) :]
            )
            return np.frombuffer(source.read(4 * rows * columns), "<f4").reshape(rows, columns)
        except (BrokenPipeError, struct.error, ValueError):
            self._log.seek(0)
            said = " ".join(self._log.read().decode(errors="replace").split())
            raise ElocuteError(f"Kaldi's {self._name} stopped: {said[-300:]}") from None


class KaldiCepstra(_Program):
    """With the default model's filter bank, and none of Kaldi's optional steps."""

    def __init__(self) -> None:
        bank = "--num-mel-bins=25", "--low-freq=130", "--high-freq=6800", "--window-type=hamming"
        super().__init__(
            MFCC, *bank, "--dither=0", "--use-energy=false", "--remove-dc-offset=false"
        )

    def __call__(self, clip: Clip) -> NDArray[np.float32]:
        file = io.BytesIO()
        with wave.open(file, "wb") as writer:
            writer.setparams((1, 2, RATE, 0, "NONE", ""))
            writer.writeframes(clip.values.tobytes())
        return self._exchange(file.getvalue())


class KaldiLikelihoods(_Program):
    """Every state's log likelihood, as [frames, states]."""

    def __init__(self, model: Path) -> None:
        super().__init__(LIKELIHOODS, str(model))

    def __call__(self, clip: Clip) -> NDArray[np.float32]:
        return self._exchange(b"\0B" + _matrix(clip.values))


def write_model(
    path: Path,
    weights: NDArray[np.float32],
    means: NDArray[np.float32],
    variances: NDArray[np.float32],
) -> None:
    """Weights are [states, gaussians]. The program skips the transitions, so there is one phone."""

    def integers(*values: int) -> bytes:
        return b"".join(struct.pack("<bi", 4, value) for value in values)

    def integer_vector(*values: int) -> bytes:
        return integers(len(values)) + np.array(values, "<i4").tobytes()

    def vector(values: NDArray[np.float32]) -> bytes:
        return b"FV " + integers(len(values)) + values.astype("<f4").tobytes()

    only_arc = integers(1, 1) + struct.pack("<bf", 4, 1)  # one, to state 1, which is certain
    topology = integers(1, 2, 0) + only_arc + integers(-1, 0)
    with path.open("wb") as file:
        file.write(b"\0B<TransitionModel> <Topology> " + integer_vector(1) + integer_vector(-1, 0))
        file.write(topology + b"</Topology> <Triples> " + integers(1, 1, 0, 0) + b"</Triples> ")
        file.write(b"<LogProbs> " + vector(np.zeros(2, np.float32)) + b"</LogProbs> ")
        file.write(b"</TransitionModel> <DIMENSION> " + integers(means.shape[2]))
        file.write(b"<NUMPDFS> " + integers(len(means)))
        for weight, mean, variance in zip(weights, means, variances, strict=True):
            file.write(b"<DiagGMM> <WEIGHTS> " + vector(weight))
            file.write(b"<MEANS_INVVARS> " + _matrix(mean / variance))
            file.write(b"<INV_VARS> " + _matrix(1 / variance) + b"</DiagGMM> ")


def _matrix(values: NDArray[np.float32]) -> bytes:
    return b"FM " + struct.pack("<bibi", 4, len(values), 4, values.shape[1]) + values.tobytes()
