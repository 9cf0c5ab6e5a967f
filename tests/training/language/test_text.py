"""Cleaning text, restoring its accents and translating it."""

import gzip
import random
import unicodedata
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from elocute.errors import ModelError, OptionError, TextError
from elocute.text.characters import fold_accents
from elocute.training.language import Restorer, clean, estimate, measure, read_vocabulary, translate

ROMANIAN = ["Fata stă în față.", "O fată stă în casă.", "Casa stă în față.", "Stația și nația."]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("“Hello,” she said. It’s 5!", None, ["hello she said", "it's 5"]),
        ("Dr. J. Smith, etc. came? yes", None, ["dr j smith etc came", "yes"]),
        ("<p>Fish&nbsp;pie</p> at https://x.org/a or a@b.com", None, ["fish pie at or"]),
        ("""<td nowrap align=left>a<br/>b <video loop muted src = 'c d'>e</td>""", None, ["a b e"]),
        ("If x<y and z>w", "en", ["if x less than y and z greater than w"]),
        ("So i <n, j> 0", None, ["so i n j 0"]),
        ("Mr. Li paid $5 for the 2nd.", "en-US", ["mister li paid five dollars for the second"]),
        (
            "Ţara are 21 de OraŞe, într-un an.",
            "ro",
            ["țara are douăzeci și unu de orașe într-un an"],
        ),
        ("Il a 3,5 ou 80 ans", "fr", ["il a 3,5 ou quatre-vingts ans"]),
        ("Да. Нет… 🎉 " + "x" * 200, None, ["да", "нет"]),
        ("The U.S. Army. Plan b. Go", None, ["the u.s. army", "plan b", "go"]),
        ("one\r\ntwo\rthree", None, ["one", "two", "three"]),
    ],
)
def test_cleaning_gives_sentences_as_they_are_said(text, language, expected):
    assert list(clean([text], language)) == expected


def test_wrapped_lines_are_joined_up_to_an_empty_one():
    assert list(clean(["a", "b. C", "d", " ", "e"], wrapped=True)) == ["a b", "c d", "e"]


@given(st.text("aéÉ1 .,'’-$<>&;\n\t—!"), st.sampled_from([None, "en", "ro"]))
def test_clean_text_is_lower_case_words_between_single_spaces(text, language):
    for line in clean([text], language):
        assert line == " ".join(line.lower().split()) != ""


def test_an_unknown_language_is_refused_with_the_choices():
    with pytest.raises(OptionError, match=r"'xx'.* ro, "):
        clean(["a"], "xx")


def test_files_are_read_with_any_line_end_a_bom_or_gzip(tmp_path):
    content = "\ufeffUn été\r\n\r\nDeux".encode()
    (tmp_path / "a").write_bytes(content)
    (tmp_path / "b").write_bytes(gzip.compress(content))
    assert list(clean([tmp_path / "a", tmp_path / "b"])) == ["un été", "deux"] * 2


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_a_file_in_another_encoding_is_refused(encoding, tmp_path):
    (tmp_path / "a.txt").write_text("un été", encoding)
    with pytest.raises(TextError, match=r"a\.txt is not UTF-8"):
        list(clean(tmp_path / "a.txt"))


def test_a_vocabulary_is_a_word_list_or_a_dictionary(tmp_path):
    (tmp_path / "v").write_text(
        ';; note\n# note\nOne\n\nread(2) R EH D\n"it’s",IH T S\nten;T EH N\n'
    )
    assert read_vocabulary(tmp_path / "v") == {"one", "read", "it's", "ten"}


@pytest.fixture(scope="module")
def restorer():
    return Restorer(estimate(ROMANIAN))


@pytest.mark.parametrize(
    "text",
    [
        "Fata stă în față. O fată stă în casă!",
        "  „O FATĂ” stă\r\n\n<b class=in>în</b> casă www.fata.ro/in\n",
        "",
    ],
)
def test_context_chooses_the_accents_and_all_else_stays(restorer, text):
    assert restorer.restore(fold_accents(text)) == text


def test_a_word_that_has_an_accent_is_trusted(restorer):
    assert restorer.restore("o fâta sta") == "o fâta stă"


def test_an_unknown_word_is_spelled_like_the_known_ones_only_if_asked():
    model = estimate(["stația nația grația poziția relația rata data arta"])
    assert Restorer(model).restore("ratia tata") == "rația tata"
    assert Restorer(model, guess=False).restore("ratia") == "ratia"


@given(st.text("fatsinăFİßﬁ½\u0306 .-\n<>"))
def test_restoring_changes_nothing_but_accents(restorer, text):
    composed = unicodedata.normalize("NFC", text)
    assert fold_accents(restorer.restore(text)) == fold_accents(composed)


def test_the_search_finds_the_likeliest_of_all_spellings():
    draw, forms = random.Random(0), {"a": "aăâ", "s": "sș", "x": "x"}
    model = estimate([" ".join(draw.choices("aăâsșx", k=5)) for _ in range(60)])
    lines = [" ".join(draw.choices("asx", k=draw.randint(1, 4))) for _ in range(25)]
    for line, found in zip(lines, Restorer(model).restore_lines(lines), strict=True):
        spellings = map(" ".join, product(*map(forms.get, line.split())))
        best = min(measure(model, [spelling]).perplexity for spelling in spellings)
        assert measure(model, [found]).perplexity == pytest.approx(best)


def test_a_model_without_accents_cannot_restore_them():
    with pytest.raises(ModelError, match="no accented word"):
        Restorer(estimate(["plain text"]))


def test_corrections_win_and_the_translator_sees_each_other_line_once():
    seen = []

    def translator(line):
        seen.append(line)
        return line.upper()

    lines = ["un", "Deux  fois", "", "un", "trois"]
    result = translate(lines, translator, {"deux fois": "twice", "dix": "ten"})
    assert result == (["UN", "twice", "", "UN", "TROIS"], 1, ["dix"])
    assert seen == ["un", "trois"]


@pytest.mark.parametrize(
    "content",
    [
        "oui, merci\tyes, thanks\tchecked\nnon\t\n",
        'Mes corrections\nsource,target\n"oui, merci","yes, thanks"\r\n,\r\n',
        "\ufeffoui, merci;yes, thanks;\n\n",
    ],
)
def test_corrections_are_read_as_a_spreadsheet_saves_them(content, tmp_path):
    (tmp_path / "fixed").write_bytes(content.encode())
    result = translate(["oui, merci", "non"], str.upper, tmp_path / "fixed")
    assert result.lines == ["yes, thanks", "NON"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tb\nc d\n", "line 2: expected a line, a tab"),
        ("a,b\nc,d,e\n", "line 2: expected a line, a tab"),
        ("b\ta\n", "no correction matches"),
        ("\n", "has no corrections"),
        ("only words\n", "line 1: expected a line, a tab"),
        ("a\tb\nA\tc\n", "line 2: 'A' has two corrections"),
    ],
)
def test_unclear_corrections_are_refused(content, message, tmp_path):
    (tmp_path / "fixed").write_text(content)
    with pytest.raises(TextError, match=message):
        translate(["a"], str.upper, tmp_path / "fixed")


@pytest.mark.parametrize("answer", [["one"], ["one", None], "ab", None])
def test_a_translator_that_loses_a_line_is_caught(answer):
    with pytest.raises(TextError):
        translate(["a", "b"], lambda lines: answer, batched=True)
