"""Read `feat.params`, the front-end settings that a model was trained with."""

import json
import re
from pathlib import Path

from elocute.errors import ModelError
from elocute.models.front_end import FrontEndSettings
from elocute.models.sphinx.cursor import read_bytes

_BOOLEANS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_NAMES = {
    "samprate": "sample_rate",
    "frate": "frame_rate",
    "wlen": "window_seconds",
    "nfft": "fft_size",
    "alpha": "preemphasis",
    "remove_dc": "remove_dc",
    "nfilt": "filters",
    "lowerf": "lowest",
    "upperf": "highest",
    "round_filters": "round_filters",
    "unit_area": "unit_area",
    "doublebw": "double_width",
    "remove_noise": "remove_noise",
    "ncep": "cepstra",
    "transform": "transform",
    "lifter": "lifter",
    "cmn": "mean_normalisation",
    "varnorm": "unit_variance",
    "feat": "feature_type",
    "svspec": "streams",
}
# Settings that change the features in ways that the engine lacks, with their harmless values.
_UNSUPPORTED = re.compile(r"agc none|(log|smooth)spec (no|false|0)|warp_params 1(\.0*)?")
# These concern a decoder's own habits, or are implied by the model's other files.
_IGNORED = re.compile(
    r"model|cmninit|dither|seed|ceplen|input_endian|remove_silence|vad_\w+|warp_type|agcthresh"
    r"|verbose|ldadim|lda"
)


def read_settings(path: Path) -> FrontEndSettings:
    """Read `-name value` pairs, or SoundSwallower's JSON. What is left out has Sphinx's default."""
    text = read_bytes(path).decode("utf-8-sig", "replace").lower()
    settings: dict[str, object] = {}
    for name, value in (_json_pairs if path.suffix == ".json" else _pairs)(path, text):
        if name in _NAMES:
            converted = _convert(path, name, value)
            if _NAMES[name] in settings and settings[_NAMES[name]] != converted:
                raise ModelError(f"{path}: it gives -{name} twice, with different values")
            settings[_NAMES[name]] = converted
        elif not (_IGNORED.fullmatch(name) or _UNSUPPORTED.fullmatch(f"{name} {value}")):
            raise ModelError(f"{path}: '-{name} {value}' is not supported")
    return FrontEndSettings(**settings)  # type: ignore[arg-type]


def _pairs(path: Path, text: str) -> list[tuple[str, str]]:
    words = re.sub(r"#[^\r\n]*", "", text).split()
    if not words or len(words) % 2 or not all(name.startswith("-") for name in words[::2]):
        raise ModelError(f"{path}: expected pairs such as '-nfilt 25'")
    return [(name[1:], value) for name, value in zip(words[::2], words[1::2], strict=True)]


def _json_pairs(path: Path, text: str) -> list[tuple[str, str]]:
    try:
        return [(name, str(value).lower()) for name, value in json.loads(text).items()]
    except (ValueError, AttributeError, RecursionError) as error:
        raise ModelError(f"{path}: expected a JSON object of settings ({error})") from None


def _convert(path: Path, name: str, value: str) -> object:
    kind = type(getattr(FrontEndSettings, _NAMES[name]))
    try:
        if kind is bool:
            return _BOOLEANS[value]
        if kind is int and not float(value).is_integer():
            raise ValueError
        return value if kind is str else kind(float(value))
    except (KeyError, ValueError):
        raise ModelError(f"{path}: {value!r} is not a value for -{name}") from None
