"""The routes that take a recording."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeAlias

from fastapi import APIRouter, File, Form, Request, Response, UploadFile
from fastapi.responses import HTMLResponse, JSONResponse

from elocute.files import encoded
from elocute.recognition.recognizer import MAX_NBEST
from elocute.reports.exports import WRITERS
from elocute.reports.html.report import Report
from elocute.results import Alignment, Result
from elocute.service import schemas
from elocute.service.admission import Workers
from elocute.service.decoders import Decoders

AudioFile: TypeAlias = Annotated[UploadFile, File(description="WAV, FLAC, MP3, Ogg, WebM or M4A.")]
Text: TypeAlias = Annotated[str, Form(description="The text that was to be read.")]
Format: TypeAlias = Annotated[Literal["json", "html", "textgrid", "ctm", "csv"], Form()]

_MEDIA_TYPES = {
    "html": "text/html",
    "textgrid": "text/plain",
    "ctm": "text/plain",
    "csv": "text/csv",
}


def add(router: APIRouter, decoders: Decoders, workers: Workers) -> None:
    """All of a request's work, to its last byte of JSON, is done off the event loop."""

    def post(name: str, record: type, *formats: str) -> Callable[[Any], Any]:
        others = {_MEDIA_TYPES[kind]: {"schema": {"type": "string"}} for kind in formats}
        answer = {"model": record, "description": "The result.", "content": others}
        return router.post(f"/{name}", operation_id=name, responses={200: answer})

    @post("score", Result, *_MEDIA_TYPES)
    async def score(
        request: Request, audio: AudioFile, text: Text, format: Format = "json"
    ) -> Response:
        """Score how well the text was read: the sentence, each word and each sound."""
        return await workers.run(lambda: _read(decoders.scorer.score, audio, text, format), request)

    @post("align", Alignment, *_MEDIA_TYPES)
    async def align(
        request: Request, audio: AudioFile, text: Text, format: Format = "json"
    ) -> Response:
        """Find when each word and phone of the text was said."""
        return await workers.run(
            lambda: _read(decoders.aligner.align, audio, text, format), request
        )

    @post("recognize", schemas.Recognition)
    async def recognize(
        request: Request, audio: AudioFile, nbest: Annotated[int, Form(ge=1, le=MAX_NBEST)] = 1
    ) -> Response:
        """Tell what was said, with up to `nbest` alternatives."""

        def work() -> Response:
            found = decoders.recognizer().recognize(audio.file.read(), nbest=nbest)
            return JSONResponse(found.to_dict())

        return await workers.run(work, request)

    @post("compare", schemas.Comparison, "html")
    async def compare(
        request: Request,
        audio: AudioFile,
        reference: AudioFile,
        text: Text,
        format: Annotated[Literal["json", "html"], Form()] = "json",
    ) -> Response:
        """Score how closely `audio` imitates `reference` in rhythm, intonation and timbre."""

        def work() -> Response:
            own, model = audio.file.read(), reference.file.read()
            found = decoders.compare(own, model, text)
            if format == "json":
                return JSONResponse(found.to_dict())
            return HTMLResponse(encoded(Report(found, own, reference=model).html()))

        return await workers.run(work, request)


def _read(
    decode: Callable[[bytes, str], Result | Alignment], upload: UploadFile, text: str, kind: str
) -> Response:
    audio = upload.file.read()
    result = decode(audio, text)
    if kind == "json":
        return JSONResponse(result.to_dict())
    if kind == "html":
        return HTMLResponse(encoded(Report(result, audio, text).html()))
    return Response(encoded(WRITERS[kind](result, "take")), media_type=_MEDIA_TYPES[kind])
