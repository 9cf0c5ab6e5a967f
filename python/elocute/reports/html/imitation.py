"""The body of the report on an imitation: both tunes on one axis, and where they part."""

import math
from collections.abc import Iterator

import numpy as np

from elocute.prosody.comparison import Comparison, Details, Difference, Rendition
from elocute.reports.html import parts
from elocute.reports.html.markup import Child, Html, tag
from elocute.reports.html.sound import Sound
from elocute.reports.html.timeline import Axis, Curve, Span, curves, drawn_pitch, timeline, waveform
from elocute.reports.notes import difference_note
from elocute.results import Word

_SCORES = "rhythm", "intonation", "timbre"


def imitation_body(comparison: Comparison, own: Sound | None, model: Sound | None) -> Child:
    """The three scores, the words that differ most, and each reading over time."""
    learner, reference, details = comparison.learner, comparison.reference, comparison.details
    differing: dict[int, list[Difference]] = {}
    for difference in details.differences:
        differing.setdefault(difference.index, []).append(difference)
    looks = dict.fromkeys(differing, "fair")
    tunes = {"model": _tune(reference, onto=learner), "own": _tune(learner)}
    if not (learner.words and reference.words):
        del tunes["model"]
    key = tag("p.key", tag("span.own", "Your tune"), tag("span.model", "The model's, at your pace"))
    words = learner.words or reference.words
    tiles = (
        parts.word_button(f"word.{looks.get(number, 'plain')}", number, word, tag("u", word.text))
        for number, word in enumerate(words)
    )
    cards = [_card(number, words[number], found) for number, found in sorted(differing.items())]
    return [
        _summary(comparison),
        _missing(details),
        parts.warnings(learner.warnings),
        tag("section", parts.prompt(words, tiles, comparison.text)) if learner.words else None,
        parts.section("What differs most", tag("div.cards.wide", cards)) if cards else None,
        _voice("Your reading", learner, own, looks, tunes, key if "model" in tunes else None),
        _voice("The model reading", reference, model, {}, {"model": _tune(reference)}, None),
    ]


def _summary(comparison: Comparison) -> Html:
    # Having another voice than the model's is no fault.
    rings = (parts.ring(n.capitalize(), getattr(comparison, n), n != "timbre") for n in _SCORES)
    facts = (tag("p", fact) for fact in _facts(comparison.details))
    verdict = tag("div.verdict", tag("h2", "Likeness to the model"), facts)
    return tag("div.summary", tag("div.rings", rings), verdict)


def _missing(details: Details) -> Iterator[Html]:
    for why in dict.fromkeys(details.reasons[name] for name in _SCORES if name in details.reasons):
        yield tag("p.warning", f"A score is missing: {why}.")


def _facts(details: Details) -> Iterator[str]:
    if details.tempo is not None:
        yield f"You spoke at {details.tempo:.0%} of its speed."
    if details.key is not None and abs(details.key) >= 1.5:
        side = "higher" if details.key > 0 else "lower"
        yield f"Your voice is {abs(details.key):.0f} semitones {side}."


def _card(number: int, word: Word, differences: list[Difference]) -> Html:
    remarks = (tag("span", difference_note(d)) for d in differences)
    name = tag("span.name", tag("b", word.text))
    return parts.word_button("card.fair", number, word, name, tag("span.remarks", remarks))


def _voice(
    title: str,
    side: Rendition,
    sound: Sound | None,
    looks: dict[int, str],
    tunes: dict[str, Curve],
    key: Child,
) -> Html:
    spans = Span.of_words(side.words, lambda number, _: looks.get(number, "plain"))
    axis = Axis.around(spans, side.duration)
    heights = np.abs(np.concatenate([values for _, values in tunes.values()]))
    voiced = heights[~np.isnan(heights)]
    reach = max(math.ceil(np.percentile(voiced, 99)), 4) if len(voiced) else 4
    lanes = waveform(sound, axis, spans), curves(axis, tunes, -reach, reach, "semitones")
    drawn = timeline(axis, spans, lanes)
    return parts.section(title, drawn, key, aside=parts.player(sound, "Play"), voice=True)


def _tune(side: Rendition, onto: Rendition | None = None) -> Curve:
    """Semitones about the speaker's median. With `onto`, each sound moves to its time there."""
    times, hz = np.array(side.times), np.array(side.hz)
    semitones = 12 * np.log2(drawn_pitch(hz) / (side.median_hz or 1))
    if onto is not None and side.words and onto.words:
        own, other = np.array(list(_matching_times(side, onto))).T
        times = np.interp(times, own, other)
        semitones[(times <= other[0]) | (times >= other[-1])] = np.nan
    return times, semitones


def _matching_times(side: Rendition, onto: Rendition) -> Iterator[tuple[float, float]]:
    for own, other in zip(side.words, onto.words, strict=True):
        starts = [(own.start, other.start)]
        if len(own.phones) == len(other.phones):
            starts = [(a.start, b.start) for a, b in zip(own.phones, other.phones, strict=True)]
        for first, second in *starts, (own.end, other.end):
            if first is not None and second is not None:
                yield first, second
