"""`elocute g2p`: learn to pronounce words from their spelling."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from elocute.cli import ROWS_FAILED, options
from elocute.cli.lines import Output, lines_in, lines_out
from elocute.cli.terminal import note, show, show_json
from elocute.errors import TextError
from elocute.files import check_output
from elocute.reports.cells import plain
from elocute.reports.language import g2p_table

if TYPE_CHECKING:
    from elocute.lexicon.g2p import Guesser
    from elocute.training.g2p import Pronunciations

app = typer.Typer(no_args_is_help=True, help="Learn to pronounce words from their spelling.")

Entries = Annotated[
    Path, Argument(metavar="DICTIONARY", help="A word and its phones on each line.", readable=False)
]
Model = Annotated[
    Path | None, Option(metavar="FILE", help="A model from `g2p train`, in place of English.")
]


@app.command()
def train(
    dictionary: Entries,
    output: Annotated[Path, Option(metavar="FILE", help="The model file to write.")],
    hold_out: Annotated[
        bool, Option("--hold-out", help="Leave out one word in 20, and measure on those.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Learn from a dictionary, in any alphabet and phone set."""
    from elocute.models.dictionary import read_dictionary
    from elocute.training import g2p

    check_output(output, dictionary)
    entries: Pronunciations = dict(read_dictionary(dictionary).items())
    training, held_out = g2p.split(entries) if hold_out else (entries, {})
    guesser = g2p.train(training)
    if hold_out:
        _report(guesser, held_out, as_json)
    elif as_json:
        show_json({"trained_on": len(training)})
    guesser.save(output)
    note(plain(f"Trained on {len(training):,} words. Saved {output}"))


@app.command()
def apply(
    words: Annotated[list[str] | None, Argument(metavar="WORD")] = None,
    text: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Take the words of this list or text; - is standard input."),
    ] = None,
    model: Model = None,
    dictionary: Annotated[
        Path | None, Option(metavar="FILE", help="Skip the words that this dictionary has.")
    ] = None,
    output: Output = None,
) -> None:
    """Guess each word's phones, and print them as a dictionary."""
    from elocute.models.dictionary import read_dictionary
    from elocute.reports.batches import failure_lines
    from elocute.training.language.cleaning import read_sentences

    if not words and not text:
        raise typer.BadParameter("give some words, or --text FILE")
    if output:
        check_output(output, model, dictionary, *text or ())
    guesser = _load(model)
    known = read_dictionary(dictionary) if dictionary else {}
    sources = words or (), lines_in(text or ())
    wanted = dict.fromkeys(
        word for source in sources for said in read_sentences(source, False) for word in said
    )
    if not wanted:
        raise TextError("there are no words to pronounce")
    errors = {}

    def entries() -> Iterator[str]:
        for word in wanted:
            if word not in known:
                try:
                    yield " ".join([word, *guesser.pronounce(word)])
                except TextError as error:
                    errors[word] = str(error)

    lines_out(entries(), output)
    if errors:
        note(*failure_lines(errors))
        raise typer.Exit(ROWS_FAILED)


@app.command()
def evaluate(dictionary: Entries, model: Model = None, as_json: options.Json = False) -> None:
    """Measure the guesses against a dictionary that the model did not learn from."""
    from elocute.models.dictionary import read_dictionary

    _report(_load(model), dict(read_dictionary(dictionary).items()), as_json)


def _load(model: Path | None) -> "Guesser":
    from elocute.lexicon.g2p import Guesser, english

    return Guesser.load(model) if model else english()


def _report(guesser: "Guesser", entries: "Pronunciations", as_json: bool) -> None:
    from elocute.training import g2p

    errors = g2p.evaluate(guesser, entries)
    if as_json:
        show_json(
            {"words": len(entries), "word_errors": errors.words, "phone_errors": errors.phones}
        )
    else:
        show(g2p_table(len(entries), errors))
    used = {phone for ways in entries.values() for phones in ways for phone in phones}
    if foreign := sorted(used - guesser.phones):
        note(plain(f"The model lacks {len(foreign)} of the phones: {' '.join(foreign[:20])}"))
