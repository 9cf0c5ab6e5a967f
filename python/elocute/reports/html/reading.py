"""The body of the report on a score or an alignment."""

from collections.abc import Iterator
from dataclasses import asdict

from elocute.cancellation import checkpoint
from elocute.reports import notes
from elocute.reports.html import parts
from elocute.reports.html.markup import Child, Html, tag
from elocute.reports.html.sound import Sound
from elocute.reports.html.timeline import Axis, Span, pitch_lane, timeline, waveform
from elocute.results import Alignment, Phone, Result, Word

_CLEAR = 90  # a correct word under this could be clearer
_LOOKS = {
    "good": "good",
    "fair": "could be clearer",
    "poor": "mispronounced",
    "omitted": "not read",
}
_MOST_CARDS = 12  # in "To work on"; the rest are under "Every sound"


def reading_body(result: Result | Alignment, text: str | None, sound: Sound | None) -> Child:
    """The scores, the prompt, the recording over time, and each word's sounds."""
    words = result.words
    spans = Span.of_words(words, lambda _, word: _look(word))
    scored = result if isinstance(result, Result) else None
    delivery = scored.delivery if scored else None
    if scored:
        spans += [Span(i.text or "…", i.start, i.end, "extra") for i in scored.insertions]
    axis = Axis.around(spans, result.duration)
    lanes = waveform(sound, axis, spans), pitch_lane(sound, axis)
    legend = tag(
        "p.legend",
        (tag(f"span.{look}", tag("u", name)) for look, name in _LOOKS.items() if scored),
        tag("span.hint", "Select a word to hear it") if sound else None,
    )
    cards = (_card(number, word) for number, word in enumerate(words))
    return [
        _summary(scored) if scored else None,
        parts.warnings(result.warnings),
        tag("section", parts.prompt(words, map(_tile, range(len(words)), words), text), legend),
        _advice(scored) if scored else None,
        parts.section(
            "Sound and pitch" if sound else "Timing",
            timeline(axis, spans, lanes),
            tag("p.key", " · ".join(notes.delivery_notes(delivery))) if delivery else None,
            aside=parts.player(sound, "Play all"),
        ),
        tag("details", tag("summary", "Every sound"), tag("div.cards", cards)),
    ]


def _look(word: Word) -> str:
    if word.status == "correct":
        return "good" if (word.score or 0) >= _CLEAR else "fair"
    return {"mispronounced": "poor", "omitted": "omitted", None: "plain"}[word.status]


def _summary(result: Result) -> Html:
    scores = asdict(result.scores) if result.scores else {}
    overall = scores.pop("overall", None)
    flagged = sum(w.status != "correct" or bool(notes.wrong_stress(w)) for w in result.words)
    if result.status in notes.EXPLANATIONS:
        verdict = notes.EXPLANATIONS[result.status].capitalize()
    else:
        verdict = (
            f"{flagged} word{'s' * (flagged > 1)} to work on" if flagged else "No word is wrong"
        )
    level = f"Level {result.level} of 5" if result.scores else "There is nothing to score."
    meters = (parts.meter(name.capitalize(), v) for name, v in scores.items() if v is not None)
    return tag(
        "div.summary",
        parts.ring("Overall", overall),
        tag("div.verdict", tag("h2", verdict), tag("p", level)),
        tag("div.meters", meters),
        data_overall=overall,
        data_band=parts.band(overall),
    )


def _advice(result: Result) -> Html | None:
    """The worst of the words that were said, in the prompt's order, and any extra speech."""
    wrong = [
        (number, word)
        for number, word in enumerate(result.words)
        if word.status == "mispronounced" or notes.wrong_stress(word)
    ]
    worst = sorted(wrong, key=lambda pair: pair[1].score or 0)[:_MOST_CARDS]
    extras = [
        tag(
            "button.card.extra",
            notes.insertion_note(extra),
            type="button",
            data_start=extra.start,
            data_end=extra.end,
        )
        for extra in result.insertions[:_MOST_CARDS]
    ]
    if result.scores is None or not (worst or extras):
        return None
    cards = (_card(*pair) for pair in sorted(worst, key=lambda pair: pair[0]))
    count = len(worst) < len(wrong) and f"the lowest {len(worst)} of {len(wrong)}"
    aside = tag("span.hint", count) if count else None
    return parts.section("To work on", tag("div.cards.wide", cards, extras), aside=aside)


def _is_wrong(phone: Phone, word: Word) -> bool:
    return word.status != "omitted" and phone.score is not None and phone.heard != phone.phone


def _tile(number: int, word: Word) -> Html:
    checkpoint()
    sounds = (tag("mark", p.ipa) if _is_wrong(p, word) else p.ipa for p in word.phones)
    return parts.word_button(
        f"word.{_look(word)}",
        number,
        word,
        tag("u", word.text),
        tag("span.ipa", sounds),
        _mark(word),
    )


def _mark(word: Word) -> Html | None:
    if word.score is None:
        return None
    return tag("span.mark", "not read" if word.status == "omitted" else str(word.score))


def _card(number: int, word: Word) -> Html:
    checkpoint()
    remarks = [*notes.poor_phones(word), *notes.how_read(word)]
    if word.score is None:
        remarks.insert(0, f"{word.start:.2f}–{word.end:.2f} s")
    return parts.word_button(
        f"card.{_look(word)}",
        number,
        word,
        tag("span.name", tag("b", word.text), _mark(word)),
        tag("span.sounds", _sounds(word)),
        tag("span.remarks", (tag("span", remark) for remark in remarks)),
    )


def _sounds(word: Word) -> Iterator[Html]:
    for phone in word.phones:
        judged = phone.score is not None and word.status != "omitted"
        score = tag("small", str(phone.score)) if judged else None
        if _is_wrong(phone, word):
            heard = f"{phone.ipa} → {phone.heard_ipa}" if phone.heard else tag("s", phone.ipa)
            yield tag("span.sound.poor", tag("span", heard), score)
        else:
            yield tag("span.sound", tag("span", phone.ipa), score)
