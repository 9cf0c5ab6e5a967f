"""Run batches on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from elocute.errors import ElocuteError
from elocute.extras import needing
from elocute.results import Seconds


class _ClusterExecutor(Executor):
    """Dask's own executor leaves a future pending for ever if fetching its result fails."""

    def __init__(self, client: Any) -> None:
        self._client = client
        # The standard pools give their size under this name, and `run` keeps that many busy.
        self._max_workers = sum(client.nthreads().values())

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        import asyncio

        remote = self._client.submit(partial(fn, *args, **kwargs), pure=False)

        async def fetch() -> Any:
            return await remote

        return asyncio.run_coroutine_threadsafe(fetch(), self._client.loop.asyncio_loop)


@contextmanager
def dask_executor(address: str, timeout: Seconds = 10) -> Iterator[Executor]:
    """An executor on the scheduler at `address`, which has `timeout` seconds to answer."""
    with needing("dask"):
        from distributed import Client
    if not address:  # Dask would take its configured scheduler, or start a cluster.
        raise ElocuteError("the address of the Dask scheduler is empty")
    try:
        client = Client(address, timeout=timeout, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, RuntimeError) as error:
        raise ElocuteError(f"cannot connect to a Dask scheduler at {address}: {error}") from error
    with closing(client):
        yield _ClusterExecutor(client)
