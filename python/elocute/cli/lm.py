"""`elocute lm`: make and measure n-gram language models."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from elocute.cli import options
from elocute.cli.lines import Output, lines_in, lines_out
from elocute.cli.terminal import note, show, show_json
from elocute.errors import ManifestError
from elocute.files import check_output
from elocute.reports.cells import plain
from elocute.reports.language import fit_table

if TYPE_CHECKING:
    from elocute.models.ngrams import NGrams

app = typer.Typer(no_args_is_help=True, help="Make and measure n-gram language models.")

_FILES = Argument(
    metavar="TEXT", help="UTF-8 files, plain or gzip; - is standard input.", readable=False
)
Texts = Annotated[list[Path], _FILES]
Sources = Annotated[list[Path] | None, _FILES]
Manifest = Annotated[
    Path | None, Option(metavar="PATH", help="Take the transcripts of these recordings as text.")
]
Arpa = Annotated[Path, Option(metavar="FILE", help="The ARPA file to write; .gz compresses it.")]
AsIs = Annotated[
    bool, Option("--as-is", help="Do not clean the text: each line is a sentence of words.")
]
Vocabulary = Annotated[
    Path | None, Option(metavar="FILE", help="A dictionary, or a list with a word on each line.")
]


@app.command()
def clean(
    texts: Sources = None,
    manifest: Manifest = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="Spell out numbers in this language: en, ro, ...")
    ] = None,
    wrapped: Annotated[
        bool, Option("--wrapped", help="Sentences run on over line ends, up to an empty line.")
    ] = False,
    output: Output = None,
) -> None:
    """Write running text as one sentence of lower-case words per line."""
    from elocute.training import language as tools

    if output:
        check_output(output, manifest, *texts or ())
    lines_out(tools.clean(_text(texts, manifest), language, wrapped=wrapped), output)


@app.command()
def estimate(
    output: Arpa,
    texts: Sources = None,
    manifest: Manifest = None,
    order: Annotated[int, Option(metavar="N", help="The longest n-gram.")] = 3,
    vocabulary: Vocabulary = None,
    max_words: Annotated[int | None, Option(metavar="N", help="Keep the commonest words.")] = None,
    max_ngrams: Annotated[int | None, Option(metavar="N", help="Prune to this size.")] = None,
    as_is: AsIs = False,
) -> None:
    """Estimate a Kneser-Ney model from text."""
    from elocute.training import language

    check_output(output, vocabulary, manifest, *texts or ())
    model = language.estimate(
        _text(texts, manifest),
        order,
        vocabulary=_words(vocabulary),
        max_words=max_words,
        max_ngrams=max_ngrams,
        as_is=as_is,
    )
    _save(model, output)
    if numbers := [word for word in model.words if any(map(str.isdigit, word))]:
        advice = "`elocute lm clean --language` spells numbers out"
        note(plain(f"Words with digits, such as {numbers[0]!r}: {len(numbers):,}. {advice}."))


@app.command()
def interpolate(
    domain: Annotated[Path, Argument(metavar="DOMAIN", help="The domain's model.", readable=False)],
    output: Arpa,
    general: Annotated[
        Path | None, Option(metavar="FILE", help="The general model, in place of English.")
    ] = None,
    weight: Annotated[
        float | None, Option(metavar="SHARE", help="The domain's share, between 0 and 1.")
    ] = None,
    tune: Annotated[
        Path | None, Option(metavar="TEXT", help="Choose the weight on this held-out domain text.")
    ] = None,
    as_is: AsIs = False,
) -> None:
    """Mix a domain's model with a general one."""
    from elocute.training import language

    if (weight is None) == (tune is None):
        raise typer.BadParameter("give either --weight or --tune")
    check_output(output, domain, general, tune)
    held_out = lines_in([tune]) if tune else None
    mixture = language.interpolate(domain, general, weight=weight, tune=held_out, as_is=as_is)
    note(plain(f"The domain's weight is {mixture.weight:g}."))
    if tune and mixture.weight > 0.99:
        note(plain("So high a weight suggests that the domain's model has seen the --tune text."))
    _save(mixture.model, output)


@app.command()
def perplexity(
    texts: Sources = None,
    manifest: Manifest = None,
    lm: Annotated[
        Path | None, Option(metavar="FILE", help="The model to measure, in place of English.")
    ] = None,
    vocabulary: Vocabulary = None,
    as_is: AsIs = False,
    as_json: options.Json = False,
) -> None:
    """Report perplexity, unknown words and n-gram hits on held-out text."""
    from elocute.training import language

    fit = language.measure(lm, _text(texts, manifest), vocabulary=_words(vocabulary), as_is=as_is)
    if as_json:
        show_json(fit.to_dict())
    else:
        show(fit_table(fit))


@app.command()
def diacritics(
    texts: Texts,
    lm: Annotated[Path, Option(metavar="FILE", help="A model of text that has its accents.")],
    guess: Annotated[bool, Option(help="Guess the accents of words that it lacks.")] = True,
    output: Output = None,
) -> None:
    """Restore the accents that a text was typed without."""
    from elocute.training import language

    if output:
        check_output(output, lm, *texts)
    restorer = language.Restorer(lm, guess=guess)
    lines_out(restorer.restore_lines(lines_in(texts)), output)


@app.command()
def translate(
    texts: Texts,
    translator: Annotated[
        str, Option(metavar="COMMAND", help="A program that writes a line for each that it reads.")
    ],
    corrections: Annotated[
        Path | None,
        Option(metavar="FILE", help="Rows of a source line, a tab and a better translation."),
    ] = None,
    output: Output = None,
) -> None:
    """Pass domain text in another language through your translator."""
    from elocute.training.language import translation

    if output:
        check_output(output, corrections, *texts)
    run = translation.command_translator(translator)
    lines, corrected, unused = translation.translate(
        lines_in(texts), run, corrections, batched=True
    )
    lines_out(lines, output)
    note(plain(f"Lines: {len(lines):,}, of which {corrected:,} from the corrections."))
    if unused:
        note(plain(f"Corrections that match no line: {len(unused):,}, such as {unused[0][:60]!r}"))


def _text(files: list[Path] | None, manifest: Path | None) -> Iterator[str]:
    from elocute.batch import read_manifest
    from elocute.training.markers import without_markers

    if not files and not manifest:
        raise typer.BadParameter("give some TEXT files, or --manifest")
    for file in files or ():
        if _is_manifest(file):
            raise typer.BadParameter(f"{file} is not plain text: give it as --manifest")
    rows = read_manifest(manifest) if manifest else ()
    return chain((without_markers(row.text) for row in rows), lines_in(files or ()))


def _is_manifest(file: Path) -> bool:
    """A table without recordings may be a column of sentences, which is text."""
    from elocute.batch import read_manifest

    if file.suffix.lower() in (".csv", ".tsv") and file.is_file():
        with suppress(ManifestError):
            return any(row.audio for row in read_manifest(file))
    return file.suffix.lower() == ".jsonl"


def _words(path: Path | None) -> set[str] | None:
    from elocute.training.language.vocabulary import read_vocabulary

    return read_vocabulary(path) if path else None


def _save(model: "NGrams", output: Path) -> None:
    from elocute.models.ngrams import write_arpa

    write_arpa(model, output)
    sizes = ", ".join(f"{count:,} {n}-grams" for n, count in enumerate(model.counts, start=1))
    note(plain(f"Saved {output}: {sizes}"))
