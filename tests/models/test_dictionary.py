"""Reading pronunciation dictionaries as people save them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from elocute.errors import ModelError
from elocute.models.dictionary import Dictionary, read_dictionary
from elocute.text.characters import normalize

CLEAN = "read R IY D\nread's R IY D Z\ncafé K AE F EY\nread(2) R EH D\n"
ENTRIES = {
    "café": (("K", "AE", "F", "EY"),),
    "read": (("R", "IY", "D"), ("R", "EH", "D")),
    "read's": (("R", "IY", "D", "Z"),),
}


def read(tmp_path, content):
    path = tmp_path / "words.dict"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_dictionary(path)


def separated(separator):
    return "\n".join(line.replace(" ", separator, 1) for line in CLEAN.splitlines())


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.strip(),
        CLEAN.upper(),
        CLEAN * 2,
        CLEAN.replace("(2)", ""),
        CLEAN.replace("é", "e\u0301").replace("'", "’"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n\n \t"),
        ";;; Title\n# A note\n" + CLEAN.replace("\n", " # verb\n"),
        separated("\t"),
        '"' + separated('"\t"').replace("\n", '"\n"') + '"',
        separated("\u00a0  "),
        separated("\t0.5\t"),
        separated(",") + "\n,\n",
        "Word;Pronunciation\n" + separated("; "),
    ],
)
def test_every_layout_gives_the_same_entries(tmp_path, content):
    assert dict(read(tmp_path, content)) == ENTRIES


@given(st.lists(st.tuples(st.text("ab'-.é!", min_size=1, max_size=3), st.sampled_from("XYZ"))))
def test_it_behaves_like_a_dict(entries):
    expected = {}
    for word, phone in dict.fromkeys(entries):
        expected[word] = (*expected.get(word, ()), (phone,))
    dictionary = Dictionary(f"{word} {phone}" for word, phone in entries)
    assert dict(dictionary) == dict(dictionary.items()) == expected
    assert len(dictionary) == len(expected)
    assert ("a" in dictionary) == ("a" in expected)
    assert "" not in dictionary
    assert "a X" not in dictionary


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a AH\n\nb\n", "line 3: 'b' has no phones"),
        ("a AH\na(2)\nb B\n", "line 2: 'a' has no phones"),
        (CLEAN.encode("latin-1"), "line 3: not UTF-8"),
        (CLEAN.encode("utf-16"), "line 1: not UTF-8"),
        ("a AH".encode("utf-16-le"), "line 1: it has control characters"),
        ("# nothing\n", "no entries"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_line(tmp_path, content, cause):
    with pytest.raises(ModelError, match=rf"words\.dict.*{cause}"):
        read(tmp_path, content)


def test_a_missing_file_or_a_folder_is_a_model_error(tmp_path):
    for path in (tmp_path / "missing.dict", tmp_path):
        with pytest.raises(ModelError, match="cannot read"):
            read_dictionary(path)


@pytest.mark.parametrize("name", ["spanish-model/es.dict", "an4/an4.dic", "romanian/ro.dict"])
def test_published_dictionaries_lose_no_entry(data, name):
    dictionary = read_dictionary(data / name)
    for line in (data / name).read_text(encoding="utf-8").splitlines():
        word, *phones = line.split()
        assert tuple(phones) in dictionary[normalize(word.partition("(")[0]).lower()]
