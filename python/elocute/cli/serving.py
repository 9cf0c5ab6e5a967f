"""The commands that start the service and describe the install."""

import socket
from pathlib import Path
from typing import Annotated

import typer

import elocute
from elocute.cli import options
from elocute.cli.terminal import note, show_json
from elocute.errors import OptionError, TextError
from elocute.reports.cells import plain

_LIMITS = "Limits"


def register(app: typer.Typer) -> None:
    for command in serve, info:
        app.command()(command)


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets in other machines, with no login.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    prompts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page's sentences, one on each line.")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(help="Requests at a time. By default, one per core.", rich_help_panel=_LIMITS),
    ] = None,
    queue: Annotated[
        int | None,
        typer.Option(help="Requests that may wait. By default, 32.", rich_help_panel=_LIMITS),
    ] = None,
    upload_mb: Annotated[
        float | None,
        typer.Option(help="The largest request. By default, 64.", rich_help_panel=_LIMITS),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(help="Seconds for a request. By default, 60.", rich_help_panel=_LIMITS),
    ] = None,
    streams: Annotated[
        int | None,
        typer.Option(help="Live recognitions at a time. By default, 4.", rich_help_panel=_LIMITS),
    ] = None,
    method: options.Method = None,
    model: options.Model = None,
    dictionary: options.Dictionary = None,
    lexicon: options.Lexicon = None,
    calibration: options.Calibration = None,
    native_language: options.NativeLanguage = None,
) -> None:
    """Start the HTTP service, with a page for practising in the browser."""
    from elocute.extras import needing
    from elocute.service import Limits, create_app, practice

    with needing("service"):
        import uvicorn

    given = {
        "workers": jobs,
        "queue": queue,
        "upload_mb": upload_mb,
        "timeout": timeout,
        "streams": streams,
    }
    limits = Limits(**{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]
    scorer = elocute.Scorer(
        method,
        model=model,
        dictionary=dictionary,
        lexicon=lexicon,
        calibration=calibration,
        native_language=native_language,
    )
    app = create_app(
        scorer=scorer,
        model=model,
        dictionary=dictionary,
        lexicon=lexicon,
        prompts=_read_prompts(prompts) if prompts else practice.PROMPTS,
        limits=limits,
    )
    with _listening(host, port) as listener:
        address = f"[{host}]" if ":" in host else host
        note(plain(f"Practise at http://{address}:{listener.getsockname()[1]}/ (Ctrl-C stops it)"))
        config = uvicorn.Config(
            app, log_level="warning", ws_max_size=1 << 20, timeout_graceful_shutdown=2
        )
        uvicorn.Server(config).run([listener])


def info(as_json: options.Json = False) -> None:
    """Describe this install, for a bug report."""
    from elocute.environment import describe

    facts = describe()
    if as_json:
        show_json(facts)
        return
    width = max(map(len, facts))
    for name, value in facts.items():
        print(f"{name:<{width}}  {value}")


def _read_prompts(path: Path) -> list[str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise TextError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeError as error:
        raise TextError(f"{path} is not UTF-8 text: save it as that") from error
    return [line.strip() for line in lines if line.strip()]


def _listening(host: str, port: int) -> socket.socket:
    if not host.strip():  # the system would take it for every address
        raise OptionError("--host is empty")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        raise OptionError(f"cannot listen on {host}, port {port}: {error}") from error
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
