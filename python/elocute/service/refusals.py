"""Answer every refusal in one form: a status, the cause in words, and its kind."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from elocute.errors import ElocuteError, TimeLimitError

REFUSED = ElocuteError, HTTPException, RequestValidationError

_KINDS = {
    400: ("BadRequest", "The body is not a well-formed form."),
    408: ("SlowUpload", "The upload did not arrive in time."),
    413: ("TooLarge", "The upload is over the limit."),
    415: ("NotMultipart", "The body is not multipart/form-data."),
    422: ("InvalidField", "A field, the audio or the text cannot be used."),
    503: ("Busy", "The queue is full. Try again after `Retry-After` seconds."),
    504: ("TimeLimitError", "The work ran past the time limit."),
}


@dataclass(frozen=True, slots=True)
class Refusal:
    """`detail` names the cause. `kind` is for programs, such as `AudioError` or `TextError`."""

    detail: str
    kind: str


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": text} for status, (_, text) in _KINDS.items()
}


def explained(error: Exception) -> tuple[int, Refusal]:
    """The status and the body for one of `REFUSED`."""
    if isinstance(error, HTTPException):
        return error.status_code, Refusal(
            error.detail, _KINDS.get(error.status_code, _KINDS[400])[0]
        )
    if isinstance(error, RequestValidationError):
        return 422, Refusal("; ".join(map(_field_problem, error.errors())), _KINDS[422][0])
    status = 504 if isinstance(error, TimeLimitError) else 422
    return status, Refusal(str(error), type(error).__name__)


def refusal(error: Exception) -> JSONResponse:
    """The response to one of `REFUSED`."""
    status, found = explained(error)
    return JSONResponse(asdict(found), status, {"Retry-After": "1"} if status == 503 else None)


def _field_problem(problem: Mapping[str, Any]) -> str:
    name = problem["loc"][1] if len(problem["loc"]) > 1 else "the body"
    if problem["type"] == "missing":
        return f"the field '{name}' is missing or empty"
    if "Expected UploadFile" in problem["msg"]:
        return f"the field '{name}' must be an uploaded file, not a path or other text"
    return f"{name}: {problem['msg']}"
