"""The command that recognises speech, and the options that `evaluate` shares with it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import elocute
from elocute.cli import options
from elocute.cli.options import given

if TYPE_CHECKING:
    from elocute.cli.jobs import Views

_what, _how = partial(options.in_panel, "What may be said"), partial(options.in_panel, "Search")

Words = Annotated[Path | None, _what("FILE", "One of these words or phrases, a line each.")]
Grammar = Annotated[Path | None, _what("FILE", "A sentence of this JSGF or FSG grammar.")]
Rule = Annotated[str | None, _what("NAME", "The JSGF rule to start from.")]
LanguageModel = Annotated[Path | None, _what("FILE", "Anything, by this ARPA or Sphinx model.")]
Loop = Annotated[
    Literal["words", "phones"] | None, _what("UNIT", "words: any number of --words. phones.")
]
Search = Annotated[
    Literal["one-step", "three-step"] | None, _how("NAME", "For --words: one-step or three-step.")
]
Selection = Annotated[str | None, _how("RULE", "How three-step chooses its short list.")]
Units = Annotated[
    Literal["triphones", "phones", "mixed"] | None, _how("NAME", "triphones, phones or mixed.")
]
Weight = Annotated[float | None, _how("X", "How much the language counts against the sound.")]
Penalty = Annotated[float | None, _how("X", "The cost of each word, as a natural log.")]
Beam = Annotated[float | None, _how("X", "How far a path may fall behind, as a natural log.")]
MaxActive = Annotated[int | None, _how("N", "The most HMMs that survive a frame.")]


def recognize(
    audio: options.AudioFile = None,
    as_json: options.Json = False,
    nbest: Annotated[int, typer.Option(metavar="N", help="How many alternatives to give.")] = 1,
    ctm: options.Ctm = None,
    words: Words = None,
    grammar: Grammar = None,
    rule: Rule = None,
    lm: LanguageModel = None,
    loop: Loop = None,
    search: Search = None,
    selection: Selection = None,
    units: Units = None,
    language_weight: Weight = None,
    insertion_penalty: Penalty = None,
    beam: Beam = None,
    max_active: MaxActive = None,
    manifest: options.Manifest = None,
    output: options.Output = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    model: options.Model = None,
    dictionary: options.Dictionary = None,
    lexicon: options.Lexicon = None,
) -> None:
    """Tell what was said. With no options, transcribe English."""
    from elocute.cli.jobs import Job, Request
    from elocute.recognition.recognizer import check_nbest

    request = Request(
        audio,
        None,
        as_json,
        manifest,
        output,
        jobs,
        scheduler,
        files={"ctm": ctm},
        inputs=(words, grammar, lm, dictionary, lexicon),
        need_text=False,
    )
    check_nbest(nbest)
    recognizer = elocute.Recognizer(
        **given(words=words, grammar=grammar, rule=rule, lm=lm, loop=loop),
        **given(search=search, selection=selection, units=units, beam=beam, max_active=max_active),
        **given(language_weight=language_weight, insertion_penalty=insertion_penalty),
        **given(model=model, dictionary=dictionary, lexicon=lexicon),
    )
    Job(
        "Recognising",
        partial(_recognize, recognizer, nbest),
        lambda: f"{recognizer.fingerprint()} {nbest}",
        elocute.Recognition.from_dict,
        _views,
    ).run(request)


def _views() -> "Views[elocute.Recognition]":
    from elocute.reports.recognition import recognition_report, recognitions_table

    return lambda result, _: recognition_report(result), recognitions_table


def _recognize(
    recognizer: "elocute.Recognizer", nbest: int, audio: Any, _text: object
) -> elocute.Recognition:
    return recognizer.recognize(audio, nbest=nbest)
