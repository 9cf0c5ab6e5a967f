"""Serve the practice page and its sentences."""

from collections.abc import Sequence
from pathlib import Path

from fastapi import FastAPI, HTTPException, Response

from elocute.errors import OptionError, TextError
from elocute.reports.html.report import asset
from elocute.text import tokenize

PROMPTS = (
    "We can see the big moon from our kitchen window.",
    "The airport is so big.",
    "I think these three things are worth the money.",
    "Please leave your shoes beside the green chair.",
    "Would you like a very warm cup of coffee?",
    "The ship will carry sheep across the river.",
    "She usually arrives a little early on Thursdays.",
    "He asked for the bill and walked back home.",
)

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; media-src data:"
    ),
    "X-Content-Type-Options": "nosniff",
}


def add(app: FastAPI, prompts: Sequence[str]) -> None:
    """The page's files are read here, once, so that no request ever names a path."""
    sentences = _checked(prompts)
    folder = Path(__file__).with_name("page")
    files = {p.name: p.read_text(encoding="utf-8") for p in folder.iterdir() if p.suffix in _TYPES}
    files |= {name: asset(name) for name in ("report.css", "report.js")}

    @app.get("/prompts", operation_id="prompts")
    async def listed() -> list[str]:
        """The sentences that the practice page offers."""
        return sentences

    @app.get("/page/{name}", include_in_schema=False)
    async def file(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return Response(files[name], headers=_HEADERS, media_type=_TYPES[Path(name).suffix])

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return await file("index.html")


def _checked(prompts: Sequence[str]) -> list[str]:
    if isinstance(prompts, str) or not prompts:
        raise OptionError("prompts must be a list of one sentence or more")
    for number, prompt in enumerate(prompts, 1):
        try:
            tokenize(prompt)
        except TextError as error:
            raise TextError(f"prompt {number}: {error}") from error
    return list(prompts)
