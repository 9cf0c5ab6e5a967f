"""Let in a bounded number of bounded requests, and run their work on a few threads."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, contextmanager
from contextvars import copy_context
from typing import Any, TypeVar

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import FormData
from starlette.formparsers import MultiPartException, MultiPartParser

from elocute.cancellation import checkpoint, limit
from elocute.service.limits import Limits
from elocute.service.refusals import REFUSED, refusal

T = TypeVar("T")

_MAX_FILES, _MAX_FIELDS = 4, 16


class Seats:
    """A count that refuses past its size. Only the event loop touches it, so it needs no lock."""

    def __init__(self, size: int, when_full: str) -> None:
        self._size, self._when_full = size, when_full
        self.taken = 0

    @contextmanager
    def one(self) -> Iterator[None]:
        if self.taken >= self._size:
            raise HTTPException(503, self._when_full)
        self.taken += 1
        try:
            yield
        finally:
            self.taken -= 1


class Workers:
    """The threads that decode. They start on first use, so an app may be made before a fork."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.requests = Seats(limits.workers + limits.queue, "the queue is full: try again shortly")
        busy = "too many live streams are open: try again shortly"
        self.streams = Seats(limits.streams, busy if limits.streams else "live recognition is off")
        self._pool = ThreadPoolExecutor(limits.workers, thread_name_prefix="elocute-service")

    async def run(self, work: Callable[[], T], request: Request | None = None) -> T:
        """The work stops at the time limit, or as soon as the request's client has gone."""

        def unless_stopped() -> T:
            checkpoint()
            return work()

        stop = threading.Event()
        with limit(self.limits.timeout, stop):
            context = copy_context()
        future = asyncio.get_running_loop().run_in_executor(self._pool, context.run, unless_stopped)
        watcher = request and asyncio.ensure_future(_stop_on_disconnect(request, stop))
        try:
            return await future
        finally:
            stop.set()
            if watcher:
                watcher.cancel()

    def route_class(self) -> type[APIRoute]:
        """Routes that take a seat before they read a byte of the body."""
        workers = self

        class Admitting(APIRoute):
            def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
                handle = super().get_route_handler()

                async def admit(request: Request) -> Response:
                    try:
                        with workers.requests.one():
                            return await handle(_Upload(request, workers.limits))
                    except REFUSED as error:
                        return refusal(error)

                return admit

        return Admitting


async def _stop_on_disconnect(request: Request, stop: threading.Event) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    stop.set()


class _MemoryParser(MultiPartParser):
    spool_max_size = 0  # never: Starlette would move a file of over 1 MB to disk


class _Upload(Request):
    """A request whose form is bounded in size and time, and is held only in memory."""

    def __init__(self, request: Request, limits: Limits) -> None:
        super().__init__(request.scope, request.receive)
        self._limits = limits

    async def form(self, **_: Any) -> FormData:  # type: ignore[override]
        if not self.headers.get("content-type", "").lower().startswith("multipart/form-data"):
            raise HTTPException(415, "send the audio and its fields as multipart/form-data")
        if (stated := self.headers.get("content-length", "")).isdecimal():
            self._check_size(int(stated))
        try:
            async with asyncio.timeout(self._limits.timeout), aclosing(self._counted()) as chunks:
                return await _MemoryParser(
                    self.headers, chunks, max_files=_MAX_FILES, max_fields=_MAX_FIELDS
                ).parse()
        except MultiPartException as error:
            raise HTTPException(400, error.message) from error
        except TimeoutError as error:
            message = f"the upload took longer than {self._limits.timeout:g} s"
            raise HTTPException(408, message) from error

    async def _counted(self) -> AsyncGenerator[bytes, None]:
        size = 0
        async for chunk in self.stream():
            self._check_size(size := size + len(chunk))
            yield chunk

    def _check_size(self, size: int) -> None:
        if size > self._limits.upload_mb * 1e6:
            raise HTTPException(
                413, f"the upload is over the limit of {self._limits.upload_mb:g} MB"
            )
