"""Draw a reading along time: its words, waveform, phones and pitch."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute.cancellation import checkpoint
from elocute.prosody.tracks import pitch_of
from elocute.reports.html.markup import Child, Html, tag
from elocute.reports.html.sound import Sound
from elocute.results import Phone, Seconds, Word

Curve: TypeAlias = tuple[NDArray[np.floating], NDArray[np.floating]]  # times; values, NaN in gaps

_PIXELS_PER_SECOND, _PIXELS_PER_PHONE = 130, 17  # at least; a narrower screen scrolls
_MARGIN = 0.25  # seconds shown around the speech


@dataclass(frozen=True, slots=True)
class Span:
    """A labelled stretch of the recording. `look` is its CSS class."""

    label: str
    start: Seconds
    end: Seconds
    look: str
    word: int | None = None
    phones: Sequence[Phone] = ()

    @classmethod
    def of_words(cls, words: Sequence[Word], look: Callable[[int, Word], str]) -> list[Self]:
        """A span for each word that was said."""
        return [
            cls(word.text, word.start, word.end, look(number, word), number, word.phones)
            for number, word in enumerate(words)
            if word.start is not None and word.end is not None
        ]


@dataclass(frozen=True, slots=True)
class Axis:
    """The stretch of time that is drawn."""

    start: Seconds
    end: Seconds

    @classmethod
    def around(cls, spans: Sequence[Span], duration: Seconds) -> Self:
        """The spans with a margin, or else the whole recording."""
        start = min((span.start for span in spans), default=0) - _MARGIN
        end = max((span.end for span in spans), default=duration) + _MARGIN
        return cls(max(start, 0), max(min(end, duration), 0.01))

    def place(self, start: Seconds, end: Seconds) -> str:
        """CSS that lays an element over these times."""
        scale = 100 / (self.end - self.start)
        return f"left:{(start - self.start) * scale:.8g}%;width:{(end - start) * scale:.5g}%"

    def drawing(self, name: str, *shapes: Child) -> Html:
        """An SVG whose x is in milliseconds, and whose y runs from 0 at the top to 100."""
        box = f"{self.start * 1000:.0f} 0 {(self.end - self.start) * 1000:.0f} 100"
        return tag(f"svg.{name}", shapes, viewBox=box, preserveAspectRatio="none")


def timeline(axis: Axis, spans: Sequence[Span], *lanes: Child) -> Html:
    """The lanes, between the spans' labels above and their phones below."""
    ticks = (
        tag("span", f"{half / 2:g} s", style=axis.place(half / 2, half / 2))
        for half in range(math.ceil(2 * axis.start), math.ceil(2 * (axis.end - 0.2)))
    )
    speech = sum(span.end - span.start for span in spans)
    pace = sum(len(span.phones) for span in spans) / speech if speech else 0
    width = (axis.end - axis.start) * max(_PIXELS_PER_SECOND, pace * _PIXELS_PER_PHONE)
    track = tag(
        "div.track",
        (_span(span, axis) for span in spans),
        lanes,
        tag("div.ticks", ticks),
        tag("div.playhead"),
        style=f"min-width:{width:.0f}px",
        data_from=axis.start,
        data_to=axis.end,
    )
    return tag("div.timeline", track, tabindex=0, role="img", aria_label="The recording over time")


def waveform(sound: Sound | None, axis: Axis, spans: Sequence[Span]) -> Html | None:
    """The outline of the sound, in each span's colour."""
    if sound is None:
        return None
    looks = {span.start: span.look for span in spans}
    cuts = sorted({axis.start, axis.end, *looks, *(span.end for span in spans)})
    shapes = []
    for start, end in pairwise(cuts):
        first = round(start / sound.step)
        peaks = sound.peaks[first : round(end / sound.step) + 1]
        # The root lifts consonants, which would otherwise vanish beside vowels.
        heights = np.maximum(np.rint(48 * peaks**0.7), 1).astype(int)
        if len(heights):
            step, rises = round(1000 * sound.step), np.diff(heights).tolist()
            top = "".join(f"l{step} {-rise}" for rise in rises)
            bottom = "".join(f"l{-step} {-rise}" for rise in reversed(rises))
            outline = f"M{first * step} {50 - heights[0]}{top}v{2 * heights[-1]}{bottom}z"
            shapes.append(tag(f"path.{looks.get(start, 'gap')}", d=outline))
    return axis.drawing("wave", shapes)


def curves(axis: Axis, named: Mapping[str, Curve], low: float, high: float, unit: str) -> Html:
    """A lane from `low` to `high`, with a line for each CSS class in `named`."""
    lines = (
        tag(f"path.{name}", d="".join(_strokes(times, 90 - 80 * (values - low) / (high - low))))
        for name, (times, values) in named.items()
    )
    scale = tag("div.scale", (tag("span", f"{value:.0f} {unit}") for value in (high, low)))
    return tag("div.lane", scale, axis.drawing("pitch", lines))


def pitch_lane(sound: Sound | None, axis: Axis) -> Html | None:
    """The pitch in hertz, if anything is voiced."""
    if sound is None:
        return None
    pitch = pitch_of(sound.recording)
    hz = drawn_pitch(np.where((pitch.times >= axis.start) & (pitch.times <= axis.end), pitch.hz, 0))
    if np.isnan(hz).all():
        return None
    low = 10 * math.floor(np.nanmin(hz) / 10)
    high = 10 * math.ceil(max(np.nanmax(hz), 1.5 * low) / 10)  # so that a flat tune looks flat
    return curves(axis, {"own": (pitch.times, hz)}, low, high, "Hz")


def drawn_pitch(hz: NDArray[np.floating]) -> NDArray[np.floating]:
    """NaN where unvoiced, or over an octave from the median, which would flatten all the rest."""
    median = np.median(hz[hz > 0]) if hz.any() else np.nan
    return np.where((hz > median / 2) & (hz < median * 2), hz, np.nan)


def _strokes(times: NDArray[np.floating], heights: NDArray[np.floating]) -> Iterator[str]:
    pen = "M"
    for time, height in zip(times.tolist(), np.clip(heights, 1, 99).tolist(), strict=True):
        if math.isnan(height):
            pen = "M"
        else:
            yield f"{pen}{time * 1000:.0f} {height:.1f}"
            pen = "L"


def _span(span: Span, axis: Axis) -> Html:
    checkpoint()
    inside = Axis(span.start, span.end)
    phones = (
        tag("i", phone.ipa, style=inside.place(phone.start, phone.end))
        for phone in span.phones
        if phone.start is not None and phone.end is not None
    )
    return tag(
        f"div.span.{span.look}",
        tag("b", span.label, style=f"--letters:{len(span.label)}"),
        phones,
        style=axis.place(span.start, span.end),
        title=f"{span.label}: {span.start:.2f}–{span.end:.2f} s",
        data_word=span.word,
        data_start=span.start,
        data_end=span.end,
    )
