"""Recognise speech as it arrives over a WebSocket: one answer for each message."""

import asyncio
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any

from fastapi import FastAPI, HTTPException, WebSocket, WebSocketDisconnect

from elocute.errors import OptionError
from elocute.recognition.recognizer import Recognizer
from elocute.service.admission import Workers
from elocute.service.decoders import Decoders
from elocute.service.refusals import REFUSED, explained

MAX_MESSAGE_BYTES = 1 << 20
_LONGEST_UTTERANCE = 30  # seconds; cutting there bounds what a stream holds
_REFUSED, _TRY_LATER = 1008, 1013  # WebSocket close codes


class _Utterances:
    """A stream of audio, cut wherever the speaker stops."""

    def __init__(self, recognizer: Recognizer, sample_rate: int) -> None:
        self._begin = partial(recognizer.stream, sample_rate)
        self._stream = self._begin()
        self._size, self._limit = 0, 2 * sample_rate * _LONGEST_UTTERANCE  # bytes

    def answer(self, chunk: bytes | None) -> dict[str, Any]:
        """The words of the present utterance. None for a chunk ends it."""
        if chunk:
            self._stream.feed(chunk)
            self._size += len(chunk)
        over = chunk is None or self._size >= self._limit or self._stream.ended
        found = self._stream.finish() if over and self._size else self._stream.partial
        if over:
            self._stream, self._size = self._begin(), 0
        return {**found.to_dict(), "final": over}


def add(app: FastAPI, decoders: Decoders, workers: Workers) -> None:
    """A refusal is sent as a message, since browsers hide the reason for a failed handshake."""

    async def converse(socket: WebSocket, rate: str) -> None:
        if not (rate.isdecimal() and len(rate) < 9):
            raise OptionError("sample_rate must be a whole number of hertz")
        utterances = await workers.run(lambda: _Utterances(decoders.recognizer(), int(rate)))
        while True:
            chunk = await _next_chunk(socket, workers.limits.timeout)
            await socket.send_json(await workers.run(partial(utterances.answer, chunk)))
            if chunk is None:
                return

    @app.websocket("/live")
    async def live(socket: WebSocket, sample_rate: str = "16000") -> None:
        with suppress(WebSocketDisconnect):
            await socket.accept()
            try:
                with workers.streams.one():
                    await converse(socket, sample_rate)
            except REFUSED as error:
                status, refusal = explained(error)
                await socket.send_json(asdict(refusal))
                await socket.close(_TRY_LATER if status == 503 else _REFUSED)
            else:
                await socket.close()


async def _next_chunk(socket: WebSocket, patience: float) -> bytes | None:
    try:
        message = await asyncio.wait_for(socket.receive(), patience)
    except TimeoutError as error:
        raise HTTPException(408, f"no audio came for {patience:g} s") from error
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    if message.get("text") == "end":
        return None
    chunk: bytes | None = message.get("bytes")
    if chunk is None or len(chunk) % 2:
        raise HTTPException(400, 'send whole 16-bit samples as binary messages, and then "end"')
    if len(chunk) > MAX_MESSAGE_BYTES:
        raise HTTPException(413, f"a message may have {MAX_MESSAGE_BYTES:,} bytes")
    return chunk
