"""`elocute g2p` and `elocute lm`."""

import json
import shlex
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from cli.commands import start, write_manifest
from elocute.lexicon.g2p import guess
from elocute.models.dictionary import read_dictionary
from elocute.models.ngrams import read_ngrams

UPPER = shlex.join([sys.executable, "-c", "print(open(0).read().upper(), end='')"])


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = map("".join, product("tș", "aă", "tsș", "aăi", "ts", "aăi"))
    Path("words.dict").write_text("".join(f"{w} {' '.join(w.upper())}\n" for w in words))
    Path("text.txt").write_text("O fată stă. Fata are 2 mere!\n")
    Path("other.txt").write_text("Fata are pere.\n")


def test_g2p_learns_a_dictionary_and_extends_it(elocute):
    trained = elocute("g2p", "train", "words.dict", "--output", "g.npz", "--hold-out", "--json")
    report = json.loads(trained.out)
    assert (report["word_errors"], 0 < report["words"] < 30) == (0, True)
    assert "0.00%" in elocute("g2p", "evaluate", "words.dict", "--model", "g.npz").out
    Path("new.txt").write_text("Tăși, tatata; TĂȘI tă-ta.")
    options = "--model", "g.npz", "--dictionary", "words.dict", "--output", "new.dict"
    assert elocute("g2p", "apply", "--text", "new.txt", *options).status == 0
    expected = {"tăși": (tuple("TĂȘI"),), "tă-ta": (tuple("TĂTA"),)}
    assert dict(read_dictionary("new.dict")) == expected


def test_g2p_prints_the_words_that_it_can_say_and_names_the_others(elocute):
    ran = elocute("g2p", "apply", "Splicking", "да", "café")
    lines = ["splicking S P L IH K IH NG", " ".join(["café", *guess("cafe")])]
    assert (ran.status, ran.out.splitlines()) == (3, lines)
    assert "да" in ran.err


def test_g2p_says_when_a_dictionary_has_other_phones_than_the_model(elocute):
    Path("stress.dict").write_text("cat K AE1 T\n")
    assert "lacks 1 of the phones: AE1" in elocute("g2p", "evaluate", "stress.dict").err


def test_lm_goes_from_raw_text_to_a_measured_mixture(elocute):
    assert elocute("lm", "clean", "text.txt", "--language", "ro", "--output", "c.gz").status == 0
    assert elocute("lm", "estimate", "c.gz", "--output", "a.arpa").status == 0
    assert elocute("lm", "estimate", "other.txt", "--order", 2, "--output", "b.arpa.gz").status == 0
    mixing = "lm", "interpolate", "a.arpa", "--general", "b.arpa.gz", "--output", "m.arpa"
    assert "weight is 0.001" in elocute(*mixing, "--tune", "other.txt").err
    assert "weight is 0.5" in elocute(*mixing, "--weight", 0.5).err
    assert {"doi", "pere"} < set(read_ngrams("m.arpa").words)
    fit = json.loads(elocute("lm", "perplexity", "text.txt", "--lm", "m.arpa", "--json").out)
    assert (fit["sentences"], fit["words"], fit["unknown"]) == (2, 7, {"2": 1})
    assert "14.3%" in elocute("lm", "perplexity", "text.txt", "--lm", "m.arpa").out


def test_estimate_points_out_digits_and_takes_a_dictionary_as_its_vocabulary(elocute):
    assert "such as '2'" in elocute("lm", "estimate", "text.txt", "--output", "a.arpa").err
    Path("v.dict").write_text("FATA f a t a\n")
    elocute("lm", "estimate", "text.txt", "--vocabulary", "v.dict", "--output", "a.arpa")
    assert set(read_ngrams("a.arpa").words) == {"<s>", "</s>", "<unk>", "fata"}


def test_a_manifest_s_transcripts_join_the_text(elocute, tmp_path):
    manifest = write_manifest(tmp_path, [{"text": "Go on."}, {"text": "Stop!"}])
    ran = elocute("lm", "clean", "other.txt", "--manifest", manifest)
    assert ran.out == "go on\nstop\nfata are pere\n"


def test_a_transcript_s_markers_are_not_words(elocute, tmp_path):
    manifest = write_manifest(tmp_path, [{"text": "<s> go [noise] ++BREATH++ on !SIL </s>"}])
    assert elocute("lm", "clean", "--manifest", manifest).out == "go on\n"


def test_a_table_is_text_unless_it_lists_recordings(elocute):
    Path("list.csv").write_text("id,audio,text\nr1,a.wav,Go on.\n")
    ran = elocute("lm", "clean", "list.csv")
    assert (ran.status, "give it as --manifest" in ran.err) == (2, True)
    Path("column.csv").write_text('Go on.\n"Yes, stop."\n')
    assert elocute("lm", "clean", "column.csv").out == "go on\nyes stop\n"


def test_diacritics_are_restored_in_a_pipe_whatever_the_terminal_s_encoding(elocute):
    elocute("lm", "estimate", "text.txt", "--output", "a.arpa")
    process = start(
        *["lm", "diacritics", "-", "--lm", "a.arpa"],
        env={"PYTHONIOENCODING": "ascii"},
        stdin=subprocess.PIPE,
    )
    assert process.communicate(b"O fata sta.\n", timeout=60) == ("O fată stă.\n".encode(), b"")


def test_a_program_translates_the_lines_that_are_not_corrected(elocute):
    Path("fr.txt").write_text("un\n\ndeux\n")
    Path("fixed.tsv").write_text("deux\ttwo\ndix\tten\n")
    ran = elocute("lm", "translate", "fr.txt", "--translator", UPPER, "--corrections", "fixed.tsv")
    assert ran.out == "UN\n\ntwo\n"
    assert "match no line: 1, such as 'dix'" in ran.err


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("lm clean text.txt --output text.txt", 1, "one of the inputs"),
        ("lm clean text.txt missing.txt --output other.txt", 1, "cannot read missing.txt"),
        ("lm estimate text.txt --output nowhere/a.arpa", 1, "cannot write"),
        ("lm estimate text.txt --output other.txt --order 0", 1, "order must be"),
        ("lm estimate list.jsonl --output other.txt", 2, "give it as --manifest"),
        ("lm perplexity", 2, "give some TEXT"),
        ("lm interpolate text.txt --output other.txt", 2, "either --weight or --tune"),
        ("lm perplexity text.txt --lm text.txt", 1, "not a language model"),
        ("lm translate text.txt --translator false --output other.txt", 1, "failed with status"),
        ("lm translate text.txt --translator true", 1, "gave 0 lines for 1"),
        ("lm translate text.txt --translator no-such-program", 1, "cannot run"),
        ("g2p train words.dict --output words.dict", 1, "one of the inputs"),
        ("g2p apply", 2, "give some words"),
        ("g2p apply word --model text.txt", 1, "not an elocute file"),
    ],
)
def test_a_refused_command_says_why_and_harms_no_file(elocute, command, status, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    ran = elocute(*command.split())
    assert (ran.status, message in ran.err) == (status, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
