"""Run batches on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from elocute.errors import ElocuteError
from elocute.results import Seconds


@contextmanager
def dask_executor(address: str, timeout: Seconds = 10) -> Iterator[Executor]:
    """An executor on the scheduler at `address`, which has `timeout` seconds to answer."""
    try:
        from distributed import Client
    except ImportError as error:
        raise ElocuteError("a Dask cluster needs: pip install 'elocute[dask]'") from error
    if not address:  # Dask would take its configured scheduler, or start a cluster.
        raise ElocuteError("the address of the Dask scheduler is empty")
    try:
        client: Any = Client(address, timeout=timeout, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, RuntimeError) as error:
        raise ElocuteError(f"cannot connect to a Dask scheduler at {address}: {error}") from error
    try:
        executor = client.get_executor(pure=False)
        # The standard pools give their size under this name, and `run` keeps that many busy.
        executor._max_workers = sum(client.nthreads().values())
        yield executor
    finally:
        client.close()
