"""The pieces that every kind of report is made of."""

from collections.abc import Iterable, Iterator, Sequence

from elocute.errors import TextError
from elocute.reports.html.markup import Child, Html, tag
from elocute.reports.html.sound import Sound
from elocute.results import Word

_WARNINGS = {
    "clipping": "The recording is distorted. Move back from the microphone, or turn it down.",
    "low_level": "The recording is very quiet. Move closer to the microphone.",
    "noise": "There is a lot of background noise, which can lower the scores.",
    "narrow_band": "The recording has telephone quality, which hides sounds such as /s/ and /f/.",
    "uncalibrated": "These scores have not been calibrated for this acoustic model.",
}


def band(score: float | None) -> str:
    """The CSS class of a sentence's score."""
    return (
        "plain" if score is None else "good" if score >= 80 else "fair" if score >= 60 else "poor"
    )


def ring(name: str, score: float | None, judged: bool = True) -> Html:
    """A score as a large number in a circle that it fills."""
    figure = tag("b", "–" if score is None else f"{score:.0f}")
    return tag(
        f"div.ring.{band(score if judged else None)}",
        figure,
        tag("span", name),
        style=f"--score:{score or 0}",
    )


def meter(name: str, score: float) -> Html:
    """A score as a number over a bar."""
    parts = tag("span", name), tag("b", f"{score:.0f}")
    return tag(f"div.meter.{band(score)}", parts, style=f"--score:{score}")


def warnings(names: Iterable[str]) -> Iterator[Html]:
    """What is wrong with the recording, as advice."""
    return (tag("p.warning", _WARNINGS.get(name, name)) for name in names)


def section(title: str, *children: Child, aside: Child = None, voice: bool = False) -> Html:
    """A headed part, with `aside` at the heading's far end. A `voice` plays its own recording."""
    heading = tag("div.heading", tag("h3", title), aside)
    return tag("section.voice" if voice else "section", heading, children)


def player(sound: Sound | None, label: str) -> Child:
    """The recording, and a button that plays all of it."""
    if sound is None:
        return None
    return tag("audio", src=sound.url, preload="none"), tag("button.play", label, type="button")


def prompt(words: Sequence[Word], tiles: Iterable[Html], text: str | None) -> Html:
    """Each word's tile, among the punctuation of the `text` if that is known."""
    if text is None:
        return tag("p.prompt", ((tile, " ") for tile in tiles))
    if any(text[slice(*word.span)] != word.text for word in words):
        raise TextError("the text is not the one that this result was made from")
    starts = [0, *(word.span[1] for word in words)]
    ends = [*(word.span[0] for word in words), len(text)]
    gaps = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    pieces: list[Child] = [gaps[0].lstrip()]
    for tile, gap in zip(tiles, [*gaps[1:-1], gaps[-1].rstrip()], strict=True):
        # Punctuation stays on the line of the word before it.
        close = gap[:4].split()[0] if gap[:1].strip() else ""
        pieces += [tag("span.unbroken", tile, close) if close else tile, gap[len(close) :]]
    return tag("p.prompt", pieces)


def word_button(selector: str, number: int, word: Word, *children: Child) -> Html:
    """A button that selects the word, and plays it if it was said."""
    times = {"data_start": word.start, "data_end": word.end}
    return tag(f"button.{selector}", children, type="button", data_word=number, **times)
