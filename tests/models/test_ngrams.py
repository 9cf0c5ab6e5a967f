"""Reading and writing n-gram models, against pocketsphinx and the format's own arithmetic."""

import gzip
import math
import random
import shutil
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pocketsphinx import NGramModel

from elocute.errors import ModelError
from elocute.models.loading import english_folder
from elocute.models.ngrams import Chunk, NGramTables, arpa, read_ngrams, write_arpa
from elocute.training.language import estimate

SPHINX = Path("/usr/share/pocketsphinx/test/data")
ARPA = """\
Made by hand. It says \\data\\ on the next line.
\\data\\
ngram 1=4
ngram 2=2

\\1-grams:
-1.0\t</s>
-99\t<s>\t-0.5
-0.25\tçà\t-1e-1
-0.5\t12\t0.125

\\2-grams:
-0.75\t<s> çà
-0.125\tçà 12

\\end\\
"""
LISTED = {
    ("</s>",): (-1, 0),
    ("<s>",): (-99, -0.5),
    ("çà",): (-0.25, -0.1),
    ("12",): (-0.5, 0.125),
    ("<s>", "çà"): (-0.75, 0),
    ("çà", "12"): (-0.125, 0),
}


def entries(model, step=1):
    """Each n-gram's base-10 log probability and back-off."""
    return {
        tuple(model.words[i] for i in ids): (p / math.log(10), backoff / math.log(10))
        for n in range(1, model.order + 1)
        for chunk in model.chunks(n)
        for ids, p, backoff in zip(*(column[::step].tolist() for column in chunk), strict=True)
    }


def assert_same(found, expected, tolerance=1e-5):
    assert found.keys() == expected.keys()
    assert np.allclose([found[key] for key in expected], list(expected.values()), atol=tolerance)


@pytest.fixture
def read(tmp_path):
    def from_content(content):
        (tmp_path / "my.lm").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_ngrams(tmp_path / "my.lm")

    return from_content


@pytest.mark.parametrize(
    "content",
    [
        ARPA,
        gzip.compress(ARPA.encode()),
        ARPA.replace("\n", "\r\n"),
        ARPA.replace("\t", "  ").replace("\n", " \n\n "),
        "\ufeff" + ARPA[ARPA.index("\n") + 1 :].rstrip(),
        ARPA.replace("ngram 1=4", "ngram  1 =   4"),
        ARPA.replace("-99", "-inf"),
    ],
    ids=["plain", "gzip", "crlf", "spaces", "bom", "padded", "infinity"],
)
@pytest.mark.parametrize("block", [64, 1 << 20])
def test_arpa_gives_its_values_as_natural_logs_however_it_was_saved(
    read, content, block, monkeypatch
):
    monkeypatch.setattr(arpa, "_BLOCK_BYTES", block)
    model = read(content)
    assert (model.order, model.counts) == (2, (4, 2))
    assert_same(entries(model), LISTED)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ngram 2=2", "ngram 3=2", "line 4: expected 'ngram 2='"),
        ("ngram 2=2", "ngram 2=3", "promises 3 2-grams, but there are 2"),
        ("ngram 2=2", "ngram 2=1", "promises 1 2-grams, but there are 2"),
        ("ngram 2=2", "ngram 2=999999999999", "line 4: the limits are"),
        ("-0.25", "-0,25", "line 9: expected a base-10 logarithm, found '-0,25'"),
        ("-0.25", "nan", "line 9: expected a base-10 logarithm"),
        ("-0.25", "0.25", "line 9: the log probability 0.25 is above 0"),
        ("\t12\t", "\tçà\t", "line 10: 'çà' is listed twice"),
        ("çà 12", "çà 13", "line 14: '13' is not a 1-gram"),
        ("<s> çà", "<s>", "line 13: expected a probability, a 2-gram"),
        ("<s> çà", "<s> çà 1 2 3 4 5", "line 13: expected a probability, a 2-gram"),
        ("\\2-grams:", "\\3-grams:", r"line 12: expected \\2-grams:"),
        ("\\end\\", "", r"expected \\end\\"),
        ("\n\\data\\", "", "is not a language model"),
    ],
)
@pytest.mark.parametrize("block", [64, 1 << 20])
def test_a_fault_in_arpa_is_named_with_its_file_and_line(
    read, old, new, message, block, monkeypatch
):
    monkeypatch.setattr(arpa, "_BLOCK_BYTES", block)
    with pytest.raises(ModelError, match=f"my.lm.*{message}"):
        read(ARPA.replace(old, new))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ARPA.encode("latin-1"), "line 9: not UTF-8"),
        (gzip.compress(ARPA.encode())[:-20], "cannot read"),
        (b"\x11\0\0\0Darpa Trigram LM\0", "DMP format"),
        (gzip.compress(b"Trie Language Model\3"), "unpack it"),
        (b"", "is not a language model"),
    ],
    ids=["latin-1", "cut gzip", "dmp", "gzip binary", "empty"],
)
def test_other_files_are_refused_for_what_they_are(read, content, message):
    with pytest.raises(ModelError, match=message):
        read(content)


@given(st.lists(st.floats(-227, 227, width=32), min_size=1, max_size=30), st.booleans())
def test_any_values_survive_writing_and_reading(tmp_path_factory, values, packed):
    path = tmp_path_factory.getbasetemp() / ("values.arpa" + ".gz" * packed)
    logs, ids = np.float32(values), np.arange(len(values), dtype=np.int32)[:, None]
    tables = [Chunk(ids, -abs(logs), logs), Chunk(np.hstack([ids, ids]), -abs(logs), 0 * logs)]
    model = NGramTables([f"é{i}" for i in range(len(values))], tables)
    write_arpa(model, path)
    assert path.read_bytes().startswith(b"\x1f\x8b") == packed
    assert_same(entries(read_ngrams(path)), entries(model))


@pytest.mark.parametrize(
    "path",
    [
        english_folder() / "en-us.lm.bin",
        SPHINX / "turtle.lm.bin",
        SPHINX / "tidigits/lm/tidigits.lm.bin",
    ],
    ids=lambda path: path.name,
)
def test_binary_models_have_the_probabilities_that_pocketsphinx_finds(path):
    if not path.exists():
        pytest.skip("needs Debian's pocketsphinx-testdata")
    model, peer = read_ngrams(path), NGramModel.readfile(str(path))
    ours = entries(model, step=1 + sum(model.counts) // 5000)
    theirs = [peer.prob(list(ngram[::-1])) * math.log10(1.0001) for ngram in ours]
    assert {len(ngram) for ngram in ours} == set(range(1, peer.size() + 1))
    assert [p for p, _ in ours.values()] == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_our_arpa_comes_back_whole_from_pocketsphinx_as_binary(order, tmp_path):
    choices = random.Random(order).choices
    model = estimate([" ".join(choices("abcdefgh", k=7)) for _ in range(100)], order)
    write_arpa(model, tmp_path / "our.arpa")
    peer = NGramModel.readfile(str(tmp_path / "our.arpa"))
    peer.write(str(tmp_path / "their.bin"), NGramModel.str_to_type("bin"))
    assert_same(entries(read_ngrams(tmp_path / "their.bin")), entries(model), 1e-3)


def test_the_english_model_is_read_whole_in_little_memory():
    tracemalloc.start()
    model = read_ngrams()
    sizes = tuple(sum(len(chunk.ids) for chunk in model.chunks(n)) for n in (1, 2, 3))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert sizes == model.counts
    assert sum(sizes) > 3_700_000
    assert peak < 12e6


@pytest.fixture
def binary(tmp_path):
    write_arpa(estimate(["a b c d", "b c a", "d d b a"]), tmp_path / "small.arpa")
    peer = NGramModel.readfile(str(tmp_path / "small.arpa"))
    peer.write(str(tmp_path / "small.bin"), NGramModel.str_to_type("bin"))
    return tmp_path / "small.bin"


def test_a_damaged_binary_model_is_refused_or_still_in_range(binary, read):
    whole = binary.read_bytes()
    for size in 19, 25, 1000, len(whole) - 100, len(whole) - 1:
        with pytest.raises(ModelError, match="truncated or damaged"):
            read(whole[:size])
    refused = 0
    for place in [*range(19, 32), *range(len(whole) - 260, len(whole))]:
        try:
            entries(read(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :]))
        except ModelError:
            refused += 1
    assert refused > 50


def test_a_binary_model_that_is_replaced_while_open_is_noticed(binary):
    model = read_ngrams(binary)
    shutil.copy(binary.with_suffix(".arpa"), binary)
    with pytest.raises(ModelError, match="has changed"):
        next(model.chunks(1))
