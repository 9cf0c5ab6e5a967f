"""The commands that start the service and describe the install."""

import socket
from pathlib import Path
from typing import Annotated, Any

import typer

import elocute
from elocute.cli import options
from elocute.cli.terminal import note, show_json
from elocute.errors import OptionError
from elocute.reports.cells import plain


def _limit(text: str) -> Any:
    return typer.Option(help=text, metavar="N", rich_help_panel="Limits")


def _for_recognition(text: str) -> Any:
    return typer.Option(help=text, metavar="FILE", rich_help_panel="Recognition")


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets in other machines, with no login.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    prompts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page's sentences, one on each line.")
    ] = None,
    jobs: Annotated[int | None, _limit("Requests at a time. By default, one per core.")] = None,
    queue: Annotated[int | None, _limit("Requests that may wait. By default, 32.")] = None,
    upload_mb: Annotated[float | None, _limit("The largest request. By default, 64.")] = None,
    timeout: Annotated[float | None, _limit("Seconds for a request. By default, 60.")] = None,
    streams: Annotated[int | None, _limit("Live recognitions at a time. By default, 4.")] = None,
    method: options.Method = None,
    model: options.Model = None,
    dictionary: options.Dictionary = None,
    lexicon: options.Lexicon = None,
    calibration: options.Calibration = None,
    prominence: options.Prominence = None,
    native_language: options.NativeLanguage = None,
    native_model: options.NativeModel = None,
    variants: options.Variants = None,
    fusion: options.Fusion = None,
    sentence_rule: options.SentenceRule = None,
    words: Annotated[Path | None, _for_recognition("Recognise one word of this list.")] = None,
    grammar: Annotated[Path | None, _for_recognition("Recognise this grammar's sentences.")] = None,
    lm: Annotated[Path | None, _for_recognition("Recognise with this language model.")] = None,
) -> None:
    """Start the HTTP service, with a page for practising in the browser."""
    from elocute.extras import needing
    from elocute.service import Limits, create_app, live, practice

    with needing("service"):
        import uvicorn

    bounds = {"queue": queue, "upload_mb": upload_mb, "timeout": timeout, "streams": streams}
    limits = Limits(**options.given(workers=jobs, **bounds))
    scorer = elocute.Scorer(
        method,
        model=model,
        dictionary=dictionary,
        lexicon=lexicon,
        calibration=calibration,
        prominence=prominence,
        native_language=native_language,
        native_model=native_model,
        variants=variants,
        fusion=fusion,
        sentence_rule=sentence_rule,
    )
    recognizer = None
    if words or grammar or lm:
        recognizer = elocute.Recognizer(
            words=words, grammar=grammar, lm=lm, model=model, dictionary=dictionary, lexicon=lexicon
        )
    app = create_app(
        scorer=scorer,
        recognizer=recognizer,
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
            app,
            log_level="warning",
            ws_max_size=2 * live.MAX_MESSAGE_BYTES,
            timeout_graceful_shutdown=2,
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
    from elocute.batch.lines import read_lines

    return [line.strip() for line in read_lines(path) if line.strip()]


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
