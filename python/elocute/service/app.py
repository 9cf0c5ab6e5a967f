"""Put the service together: its routes, its limits and its page."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI

from elocute.files import StrPath
from elocute.lexicon.extra import Extra
from elocute.recognition.recognizer import Recognizer
from elocute.scoring.scorer import Scorer
from elocute.service import live, practice, routes
from elocute.service.admission import Workers
from elocute.service.decoders import Decoders
from elocute.service.limits import Limits
from elocute.service.refusals import DOCUMENTED


def create_app(
    *,
    scorer: Scorer | None = None,
    recognizer: Recognizer | None = None,
    model: StrPath | None = None,
    dictionary: StrPath | None = None,
    lexicon: Extra | None = None,
    prompts: Sequence[str] = practice.PROMPTS,
    limits: Limits | None = None,
) -> FastAPI:
    """An app to serve, or to mount in your own. `prompts` are the practice page's sentences.

    `model`, `dictionary` and `lexicon` apply to every decoder that you do not pass ready-made.

    >>> my_app.mount("/speech", create_app(limits=Limits(queue=8)))
    """
    options = {"model": model, "dictionary": dictionary, "lexicon": lexicon}
    decoders = Decoders(options, scorer, recognizer)
    workers = Workers(limits or Limits())
    app = FastAPI(
        title="elocute",
        version=version("elocute"),
        summary="Offline pronunciation scoring, alignment, recognition and imitation.",
        docs_url=None,  # both of FastAPI's viewers load their scripts from a CDN
        redoc_url=None,
    )
    uploads = APIRouter(route_class=workers.route_class(), responses=DOCUMENTED)
    routes.add(uploads, decoders, workers)
    app.include_router(uploads)
    live.add(app, decoders, workers)

    @app.get("/health", operation_id="health")
    async def health() -> dict[str, Any]:
        """Answers at once, however busy the workers are."""
        return {
            "status": "ok",
            "version": app.version,
            "model": decoders.model_name,
            "method": decoders.scorer.method,
            "requests": workers.requests.taken,
            "streams": workers.streams.taken,
        }

    practice.add(app, prompts)
    return app
