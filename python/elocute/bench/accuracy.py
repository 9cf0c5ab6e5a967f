"""Judge each entrant's outcomes, a None among which is a refusal, so that no speed stands alone."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from elocute.bench import mixtures
from elocute.bench.race import Clip
from elocute.bench.sphinx import Pronunciations, sphinx_cepstra
from elocute.models.loading import english_folder
from elocute.results import Result
from elocute.training.agreement import correlate
from elocute.training.transcription import comparable
from elocute.training.word_errors import WordErrors, count_errors

Accuracy: TypeAlias = dict[str, float]  # by the measure's name
Outcomes: TypeAlias = Mapping[str, Sequence[Any]]  # by the entrant's name, one for each clip

ERRORS = "% word errors"
_CHECKED_CLIPS = 3  # where each check is itself a long computation


def of_readings(clips: Sequence[Clip], outcomes: Outcomes) -> dict[str, Accuracy]:
    """Scores are set against raters' marks, and word edges against pocketsphinx's, to 30 ms."""
    judged = {}
    for name, found in outcomes.items():
        if any(isinstance(outcome, Result) for outcome in found):
            judged[name] = _of_scores(clips, found)
            continue
        judged[name] = {"% aligned": 100 * sum(map(bool, found)) / len(clips)}
        gaps = [
            abs(gap)
            for ours, theirs in zip(found, outcomes["pocketsphinx"], strict=True)
            if name != "pocketsphinx" and ours and theirs and len(ours.words) == len(theirs)
            for one, other in zip(ours.words, theirs, strict=True)
            for gap in (one.start - other.start, one.end - other.end)
        ]
        if gaps:
            near = np.mean(np.round(gaps, 3) <= 0.03)
            judged[name]["% same word edges"] = 100 * float(near)
    return judged


def _of_scores(clips: Sequence[Clip], results: Sequence[Result | None]) -> Accuracy:
    overall = [result.scores.overall if result and result.scores else None for result in results]
    r = correlate(zip(overall, [clip.mark for clip in clips], strict=True)).r
    if r is not None:
        return {"r with raters": r}
    passed = sum(word.status == "correct" for result in results if result for word in result.words)
    return {"% words passed": 100 * passed / sum(len(clip.words) for clip in clips)}


def of_words(
    sounds: Pronunciations, clips: Sequence[Clip], outcomes: Outcomes
) -> dict[str, Accuracy]:
    """A homophone counts as right."""

    def wrong(clip: Clip, found: str | None) -> bool:
        said, heard = (sounds.get(" ".join(comparable(t)), ()) for t in (clip.text, found or ""))
        return {*said}.isdisjoint(heard)

    return {
        name: {ERRORS: 100 * sum(map(wrong, clips, found)) / len(clips)}
        for name, found in outcomes.items()
    }


def of_transcripts(clips: Sequence[Clip], outcomes: Outcomes) -> dict[str, Accuracy]:
    def errors(clip: Clip, found: str | None) -> WordErrors:
        return count_errors(clip.words, comparable(found or ""))

    return {
        name: {ERRORS: 100 * sum(map(errors, clips, found), WordErrors()).rate}
        for name, found in outcomes.items()
    }


def of_cepstra(clips: Sequence[Clip], outcomes: Outcomes) -> dict[str, Accuracy]:
    """Each library defines its cepstra a little differently, so they are only correlated."""
    model = english_folder() / "en-us"
    references = [sphinx_cepstra(clip.values, model) for clip in clips[:_CHECKED_CLIPS]]
    judged = {}
    for name, found in outcomes.items():
        pairs = [
            np.hstack([cepstra[: len(reference)], reference[: len(cepstra)]])
            for cepstra, reference in zip(found, references, strict=False)
        ]
        centred = np.vstack([pair - pair.mean(axis=0) for pair in pairs])
        with np.errstate(invalid="ignore", divide="ignore"):  # silence has no correlation
            r = float(np.corrcoef(centred.T).diagonal(references[0].shape[1]).mean())
        judged[name] = {"r with Sphinx's": r} if np.isfinite(r) else {}
    return judged


def of_likelihoods(clips: Sequence[Clip], outcomes: Outcomes) -> dict[str, Accuracy]:
    """Each outcome is the scores of its clip's last frame."""
    model = mixtures.random_model()
    exact = [mixtures.by_formula(model, clip.values[-1]) for clip in clips[:_CHECKED_CLIPS]]
    return {
        name: {"largest error": float(np.abs(np.subtract(found[: len(exact)], exact)).max())}
        for name, found in outcomes.items()
        if found[0] is not None
    }
