"""A result as one self-contained page, or as the same thing inside a notebook."""

import base64
import hashlib
from functools import cache
from pathlib import Path

import numpy as np

from elocute.audio import Audio
from elocute.errors import OptionError
from elocute.files import StrPath, write_text
from elocute.prosody.comparison import Comparison
from elocute.recognition.prompt import Prompt
from elocute.reports.html.imitation import imitation_body
from elocute.reports.html.markup import Html, tag
from elocute.reports.html.reading import reading_body
from elocute.reports.html.sound import Sound
from elocute.results import Alignment, Result, Seconds

_TITLE_WORDS = 8


class Report:
    """A score, an alignment or a comparison, for people. In Jupyter it displays itself.

    `audio` adds the waveform, the pitch and playback, and `text` the prompt's punctuation. A
    comparison knows its text, and takes the `reference` recording too.

    >>> Report(result, "take.webm", "The airport is so big.").save("take.html")
    """

    def __init__(
        self,
        result: Result | Alignment | Comparison,
        audio: Audio | None = None,
        text: str | Prompt | None = None,
        *,
        reference: Audio | None = None,
        sample_rate: int | None = None,
    ) -> None:
        def sound(source: Audio | None, duration: Seconds) -> Sound | None:
            # Of two recordings, one may be an array and the other a file with a rate of its own.
            rate = sample_rate if isinstance(source, np.ndarray) else None
            return None if source is None else Sound.of(source, rate, duration)

        if isinstance(result, Comparison):
            own = sound(audio, result.learner.duration)
            body = imitation_body(result, own, sound(reference, result.reference.duration))
            words = result.text.split()
        elif isinstance(result, Result | Alignment):
            text = text.text if isinstance(text, Prompt) else text
            body = reading_body(result, text, sound(audio, result.duration))
            words = [word.text for word in result.words]
        else:
            raise OptionError(f"there is no report for a {type(result).__name__}")
        # MathJax would otherwise typeset whatever stands between two dollar signs.
        self._body = tag("div.elocute.tex2jax_ignore.mathjax_ignore", body)
        self._title = " ".join(words[:_TITLE_WORDS])

    def html(self) -> str:
        """A whole page, which loads nothing from anywhere."""
        digest = base64.b64encode(hashlib.sha256(asset("report.js").encode()).digest()).decode()
        policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
        return (
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f'<meta http-equiv="Content-Security-Policy" content="{policy}; media-src data:">'
            f"{tag('title', self._title, ' · elocute')}</head>"
            f'<body class="elocute-page">{self._repr_html_()}</body></html>\n'
        )

    def save(self, path: StrPath) -> None:
        """Write the page. It holds the recording, so share it as you would the recording."""
        write_text(path, self.html())

    def _repr_html_(self) -> str:
        return tag("style", asset("report.css")) + self._body + tag("script", asset("report.js"))


@cache
def asset(name: str) -> Html:
    """The report's style sheet or script."""
    return Html(Path(__file__).with_name(name).read_text(encoding="utf-8"))
