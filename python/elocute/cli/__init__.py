"""The `elocute` command."""

import atexit
import gc
import sys

ROWS_FAILED, INTERRUPTED = 3, 130  # exit statuses


def main() -> None:
    """Run the command. Its modules load in here, so that an early Ctrl-C is quiet too."""
    atexit.register(gc.freeze)  # spares the exit a search of all that was loaded for garbage
    try:
        from elocute.cli.app import run

        run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
