"""Run one job over many recordings: manifests, executors, progress and resuming."""

from elocute.batch.cluster import dask_executor
from elocute.batch.manifest import read_manifest
from elocute.batch.output import Output
from elocute.batch.records import Failure, Progress, Row, numbered
from elocute.batch.runner import run

__all__ = [
    "Failure",
    "Output",
    "Progress",
    "Row",
    "dask_executor",
    "numbered",
    "read_manifest",
    "run",
]
