"""A FastAPI app around the scorer, with a practice page. It needs the `service` extra."""

from elocute.extras import needing

with needing("service"):
    import python_multipart  # noqa: F401  (FastAPI would miss it only later)

    from elocute.service.app import create_app
    from elocute.service.limits import Limits

__all__ = ["Limits", "create_app"]
