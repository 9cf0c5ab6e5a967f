"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option


def given(**settings: Any) -> dict[str, Any]:
    """Those options that are on the command line."""
    return {name: value for name, value in settings.items() if value is not None}


def in_panel(panel: str, metavar: str | None, text: str, **settings: Any) -> Any:
    # The library checks paths and values itself, so errors read the same in both.
    return Option(help=text, metavar=metavar, rich_help_panel=panel, readable=False, **settings)


_BATCH, _MODEL, _NBEST = "Many recordings", "Model", "Only for --method nbest"
_FILES = "Files to write"
_MANIFEST = "JSON Lines, CSV, TSV, a Kaldi data folder, or a folder of audio and transcripts."

AudioFile = Annotated[
    str | None, Argument(metavar="AUDIO", help="The recording, or - for standard input.")
]
PromptText = Annotated[str | None, Argument(metavar="TEXT", help="The text to be read, in quotes.")]
Json = Annotated[bool, Option("--json", help="Print JSON instead of a table.")]

Html = Annotated[
    Path | None,
    in_panel(_FILES, "FILE", "A page to see and hear. With --manifest, a folder of them."),
]
TextGrid = Annotated[
    Path | None,
    in_panel(_FILES, "FILE", "A TextGrid for Praat. With --manifest, a folder of them."),
]
Ctm = Annotated[Path | None, in_panel(_FILES, "FILE", "Each word's times, as NIST CTM.")]
Csv = Annotated[Path | None, in_panel(_FILES, "FILE", "Words and phones, for a spreadsheet.")]

Manifest = Annotated[Path | None, in_panel(_BATCH, "PATH", _MANIFEST)]
RatedManifest = Annotated[
    Path,
    in_panel(_BATCH, "PATH", "JSON Lines, CSV or TSV with texts, and raters' marks for scoring."),
]
Output = Annotated[
    Path | None, in_panel(_BATCH, "FILE", "Write JSON Lines here. Run again to resume from it.")
]
Jobs = Annotated[
    int | None, in_panel(_BATCH, "N", "Recordings at a time. By default, one per core.", min=1)
]
Scheduler = Annotated[str | None, in_panel(_BATCH, "ADDRESS", "Run on this Dask cluster.")]

Method = Annotated[
    Literal["learned", "posterior", "nbest"] | None,
    in_panel(
        _MODEL, "NAME", "learned (the default), posterior, or nbest (the default with --model)."
    ),
]
Model = Annotated[
    Path | None, in_panel(_MODEL, "FOLDER", "An acoustic model, in place of English.")
]
Dictionary = Annotated[
    Path | None, in_panel(_MODEL, "FILE", "A dictionary, in place of the model's.")
]
Lexicon = Annotated[
    Path | None, in_panel(_MODEL, "FILE", "More pronunciations, in ARPAbet or IPA.")
]
Calibration = Annotated[Path | None, in_panel(_MODEL, "FILE", "A file from `elocute calibrate`.")]
Prominence = Annotated[Path | None, in_panel(_MODEL, "FILE", "A file from `elocute prominence`.")]

NativeLanguage = Annotated[
    str | None, in_panel(_NBEST, "CODE", "The learner's first language, such as es.")
]
NativeModel = Annotated[
    Path | None, in_panel(_NBEST, "FOLDER", "An acoustic model of the learner's first language.")
]
Variants = Annotated[
    str | None,
    in_panel(_NBEST, "NAMES", "all, or any of spelling,native-spelling,native-sounds."),
]
AllRules = Annotated[
    bool,
    Option("--all-rules", help="Compare every fusion and sentence rule.", rich_help_panel=_NBEST),
]
Fusion = Annotated[
    str | None,
    in_panel(
        _NBEST, "RULE", "Join the measures by mean (the default), majority, product, min or max."
    ),
]
SentenceRule = Annotated[
    str | None,
    in_panel(_NBEST, "RULE", "Join the words' scores by mean (the default), min or mode."),
]
Sweep = Annotated[
    bool,
    Option(
        "--sweep", help="Try several competitor settings; save the best.", rich_help_panel=_NBEST
    ),
]
