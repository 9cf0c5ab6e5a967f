"""A model's front-end settings, and the engine's front end built from them."""

import re
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute._engine import Derivative

Layout: TypeAlias = list[tuple[int, Derivative]]

_STATIC, _DELTA = Derivative.NONE, Derivative.DELTA
_LONG, _DOUBLE = Derivative.LONG_DELTA, Derivative.DOUBLE_DELTA


@dataclass(frozen=True)
class FrontEndSettings:
    """The defaults are Sphinx's, since a model's file lists only what differs from them."""

    sample_rate: int = 16000
    frame_rate: int = 100
    window_seconds: float = 0.025625
    fft_size: int = 0  # the smallest that holds the window
    preemphasis: float = 0.97
    remove_dc: bool = False
    filters: int = 40
    lowest: float = 133.33334
    highest: float = 6855.4976
    round_filters: bool = True
    unit_area: bool = True
    double_width: bool = False
    remove_noise: bool = False
    cepstra: int = 13
    transform: str = "legacy"
    lifter: int = 0
    mean_normalisation: str = "batch"
    unit_variance: bool = False
    feature_type: str = "1s_c_d_dd"
    streams: str = ""  # which features each stream takes, as in "0-12/13-25/26-38"

    @property
    def shift(self) -> int:
        """Samples from one frame to the next."""
        return int(self.sample_rate / self.frame_rate + 0.5)

    def layout(self) -> Layout:
        """Which derivative of which cepstrum each feature is."""

        def block(cepstra: range, *derivatives: Derivative) -> Layout:
            return [(cepstrum, derivative) for derivative in derivatives for cepstrum in cepstra]

        every, shape = range(self.cepstra), range(1, self.cepstra)
        energy = block(range(1), _STATIC, _DELTA, _DOUBLE)
        layouts = {
            "1s_c": block(every, _STATIC),
            "1s_c_d": block(every, _STATIC, _DELTA),
            "1s_c_d_dd": block(every, _STATIC, _DELTA, _DOUBLE),
            "1s_c_d_ld_dd": block(every, _STATIC, _DELTA, _LONG, _DOUBLE),
            "s2_4x": block(shape, _STATIC, _DELTA, _LONG) + energy + block(shape, _DOUBLE),
            "s3_1x39": block(shape, _STATIC, _DELTA) + energy + block(shape, _DOUBLE),
        }
        if self.feature_type not in layouts:
            raise ValueError(f"the feature type {self.feature_type!r} is not supported")
        return layouts[self.feature_type]

    def stream_order(self, dimension: int) -> list[int]:
        """The features in the order in which the streams take them."""
        if not self.streams:
            return list(range(dimension))
        order: list[int] = []
        for span in re.split("[/,]", self.streams):
            ends = re.fullmatch(r"(\d+)(?:-(\d+))?", span)
            if not (ends and int(ends[1]) <= (last := int(ends[2] or ends[1])) < dimension):
                raise ValueError(f"{span!r} in the streams is not a range of {dimension} features")
            order += range(int(ends[1]), last + 1)
        return order

    def cosines(self) -> NDArray[np.float64]:
        """The [cepstra, filters] matrix from log energies to liftered cepstra."""
        index = np.arange(self.cepstra)[:, None]
        matrix: NDArray[np.float64] = np.cos(
            np.pi / self.filters * index * (np.arange(self.filters) + 0.5)
        )
        if self.transform == "legacy":
            matrix[:, 0] /= 2
            matrix /= self.filters
        elif self.transform in ("dct", "htk"):
            matrix *= np.sqrt(2 / self.filters)
            matrix[0] /= np.sqrt(2 if self.transform == "dct" else 1)
        else:
            raise ValueError(f"the transform {self.transform!r} is not supported")
        if self.lifter:
            matrix *= 1 + self.lifter // 2 * np.sin(np.pi * index / self.lifter)
        return matrix

    def build(self, projection: NDArray[np.float32] | None = None) -> _engine.FrontEnd:
        """The engine's front end. Raises `ValueError` for settings that cannot work."""
        if not (0 < self.frame_rate <= 1000 and 0 < self.window_seconds <= 0.1):
            raise ValueError("the frame rate or the window length is out of range")
        if not (8000 <= self.sample_rate <= 96000 and 0 < self.cepstra <= self.filters <= 256):
            raise ValueError(
                "the sample rate, or the number of cepstra or filters, is out of range"
            )
        if not 0 <= self.lifter <= 1000:
            raise ValueError("the lifter is out of range")
        if self.mean_normalisation not in ("none", "batch", "current", "live", "prior"):
            raise ValueError(f"the mean normalisation {self.mean_normalisation!r} is not supported")
        remove_mean = self.mean_normalisation != "none"
        layout = self.layout()
        if projection is None:
            layout = [layout[i] for i in self.stream_order(len(layout))]
        elif projection.shape[1] != len(layout):
            raise ValueError("the feature transform does not match the features")
        else:
            projection = projection[self.stream_order(len(projection))]
        length = int(self.window_seconds * self.sample_rate + 0.5)
        spectrum = _engine.SpectrumOptions(
            sample_rate=self.sample_rate,
            shift=self.shift,
            length=length,
            fft_size=min(max(self.fft_size or 1 << (length - 1).bit_length(), 0), 1 << 30),
            preemphasis=self.preemphasis,
            remove_dc=self.remove_dc,
            filters=self.filters,
            lowest=self.lowest,
            highest=self.highest,
            round_filters=self.round_filters,
            unit_area=self.unit_area,
            double_width=self.double_width,
        )
        return _engine.FrontEnd(
            spectrum=spectrum,
            remove_noise=self.remove_noise,
            cosines=self.cosines(),
            remove_mean=remove_mean,
            unit_variance=self.unit_variance and remove_mean,  # as in Sphinx
            layout=layout,
            projection=[] if projection is None else projection,
        )
