"""JSGF and FSG grammars, judged by the sentences that their graphs allow."""

import math
import re
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pocketsphinx import Jsgf, LogMath

from elocute.errors import ModelError, OptionError
from elocute.models.grammars import expansion, read_grammar

HEADER = "#JSGF V1.0;\ngrammar main;\n"
FSG = """\
# a comment
FSG_BEGIN turtle
NUM_STATES 5
START_STATE 0
FINAL_STATE 3
TRANSITION 0 1 1.0 Go
T 1 2 0.25 left  # another
T 1 2 0.75
T 2 3 1
T 2 4 1 nowhere
FSG_END
"""


def sentences(grammar, longest=4):
    """The probability of each sentence's best path."""
    best, waiting = {}, [(grammar.start, (), 0.0)]
    while waiting:
        state, words, score = waiting.pop()
        if len(words) <= longest and score > best.get((state, words), -math.inf):
            best[state, words] = score
            waiting += (
                (arc.target, (*words, arc.word) if arc.word else words, score + arc.log_probability)
                for arc in grammar.arcs
                if arc.source == state
            )
    return {" ".join(w): math.exp(p) for (state, w), p in best.items() if state == grammar.final}


@pytest.fixture
def read(tmp_path):
    def from_text(text, rule=None, encoding="utf-8", **others):
        for name, content in others.items():
            (tmp_path / f"{name}.gram").write_text(f"#JSGF V1.0;\ngrammar {name};\n{content}")
        (tmp_path / "main.jsgf").write_bytes(text.encode(encoding))
        return read_grammar(tmp_path / "main.jsgf", rule)

    return from_text


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("a b | C", {"a b": 0.5, "C": 0.5}),
        ("/3/ a | /1.0f/ b | /0/ c", {"a": 0.75, "b": 0.25}),
        ("a [b | c]", {"a": 0.5, "a b": 0.25, "a c": 0.25}),
        ("(a b)+", {"a b": 0.5, "a b a b": 0.25}),
        ("a a b*", {"a a": 0.5, "a a b": 0.25, "a a b b": 0.125}),
        ('"New York" {city \\} ;} "\\"+"', {'New York "+': 1}),
        ("a <NULL> b | c <VOID>", {"a b": 0.5}),
        ("/** doc */ a // b\n /* c\n */ public", {"a public": 1}),
        ("a a <s> <NULL> | b", {"b": 0.5, "a a b": 0.25}),
        ("a <t>; <t> = b [<main.s>]", {"a b": 0.5, "a b a b": 0.25}),
        (
            "x | <t> c <t>; <t> = a [<t>]",
            {"x": 0.5, "a c a": 1 / 8, "a a c a": 1 / 16, "a c a a": 1 / 16},
        ),
    ],
)
def test_jsgf_allows_what_its_rules_say(read, rules, expected):
    assert sentences(read(f"{HEADER}public <s> = {rules};")) == pytest.approx(expected)


def _combined(parts):
    def written(jsgf, pattern):
        return lambda pair: (
            jsgf.format(*(p[0] for p in pair)),
            pattern.format(*(p[1] for p in pair)),
        )

    forms = [("({} {})", "({}{})"), ("({} | {})", "({}|{})"), ("([{}] {})", "(({})?{})")]
    forms += [("({}* {})", "(({})*{})"), ("({} | {}+)", "({}|({})+)")]
    return st.one_of(st.tuples(parts, parts).map(written(*form)) for form in forms)


@given(
    st.recursive(st.sampled_from([("a", "a"), ("b", "b"), ("<NULL>", "")]), _combined, max_leaves=7)
)
def test_any_expansion_allows_what_the_same_regular_expression_matches(tmp_path_factory, forms):
    path = tmp_path_factory.getbasetemp() / "any.jsgf"
    path.write_text(f"{HEADER}public <s> = {forms[0]} a;")
    strings = (letters for n in range(5) for letters in product("ab", repeat=n))
    expected = {" ".join(s) for s in strings if re.fullmatch(forms[1] + "a", "".join(s))}
    assert set(sentences(read_grammar(path))) == expected


def test_the_first_public_rule_is_the_start_unless_another_is_chosen(read):
    text = f"{HEADER}<x> = x; public <b> = b; public <a> = a;"
    assert list(sentences(read(text))) == ["b"]
    assert [list(sentences(read(text, name))) for name in ("a", "<main.a>")] == [["a"], ["a"]]
    with pytest.raises(ModelError, match="no rule <c>"):
        read(text, "c")


def test_imported_rules_keep_their_own_private_ones(read):
    text = f"{HEADER}import <com.acme.one.*>; import <two.b>;"
    text += "public <s> = <a> <b> <x> <two.c>; <x> = 0;"
    grammar = read(text, one="public <a> = <x>; <x> = 1;", two="public <b> = 2; public <c> = 3;")
    assert list(sentences(grammar)) == ["1 2 0 3"]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("public <s> = a\n<t>;", "main.jsgf, line 4: the rule <t> is not defined"),
        ("public <s> = a;\n<t> = <u>;", "line 4: the rule <u> is not defined"),
        ("public <s> = a |\n<s> a;", "line 4: <s> may use itself only as its last item"),
        ("public <s> = <t> b;\n<t> = a [<s>];", "line 4: <s> may use itself only"),
        ("public <s> = a <s>*;", "line 3: <s> may use itself only"),
        ("public <s> = a\n<t> = b;", r"line 4: expected ; .*lack its ;"),
        ("public <s> = (a\n| b;", r"line 4: expected \) to close the \( of line 3"),
        ("public <s> = a | | b;", "line 3: expected a word"),
        ("public <s> = /-1/ a | /2/ b;", "line 3: /-1/ is not a weight"),
        ("public <s> = a; /* \n\n", "line 3: the comment"),
        ('public <s> = "a;', "line 3: the quotation"),
        ("public <s> = a;\n<s> = b;", "line 4: <s> is already defined"),
        ("<s> = a;", "no public rule"),
        ("public <s> = a <s>;", "allows no sentence"),
        ("public <s> = " + "(" * 5000, "line 3: brackets nest"),
        ("import <three.*>;\npublic <s> = <a>;", "line 3: there is no three.gram"),
        ("import <../one.*>;\npublic <s> = <a>;", "line 3: .*with no path"),
        ("import <one.x>;\npublic <s> = <x>;", "line 4: the rule <x> is not public in one"),
        ("import <one.*>; import <two.*>;\npublic <s> = <a>;", "line 4: .* is ambiguous"),
        ("public <s> = <two.bad>;", "two.gram, line 3: the rule <gone> is not defined"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_in_jsgf_is_named_with_its_file_and_line(read, rules, message):
    others = {"one": "public <a> = 1; <x> = 2;", "two": "public <a> = 3; public <bad> = <gone>;"}
    with pytest.raises(ModelError, match=message):
        read(HEADER + rules, **others)


@pytest.mark.parametrize("last", ["a", "<VOID>"])
def test_rules_that_double_at_each_step_meet_the_limit(read, last, monkeypatch):
    monkeypatch.setattr(expansion, "MAX_ARCS", 10_000)
    rules = "".join(f"public <r{i}> = <r{i + 1}> <r{i + 1}>;" for i in range(60))
    with pytest.raises(ModelError, match="more than 10,000 transitions"):
        read(f"{HEADER}{rules} <r60> = {last};")


def test_a_long_chain_of_rules_needs_no_deep_stack(read):
    rules = "".join(f"public <r{i}> = a [<r{i + 1}>];" for i in range(3000))
    assert Counter(arc.word for arc in read(f"{HEADER}{rules} <r3000> = b;").arcs)["a"] == 3000


@pytest.mark.parametrize(
    ("header", "encoding"),
    [("", "utf-8"), ("#JSGF V1.0;\r\n", "utf-8-sig"), ("#JSGF v1.0 ISO8859-1 fr;\r", "latin-1")],
)
def test_the_encoding_is_utf8_or_what_the_header_says(read, header, encoding):
    assert list(sentences(read(f"{header}public <s> = été;", encoding=encoding))) == ["été"]


def test_text_in_another_encoding_is_refused(read):
    with pytest.raises(ModelError, match="line 3: not UTF-8"):
        read(f"{HEADER}public <s> = été;", encoding="latin-1")


def test_a_real_grammar_accepts_what_pocketsphinx_accepts():
    path = Path("/usr/share/pocketsphinx/test/data/cards/cards.gram")
    if not path.exists():
        pytest.skip("needs Debian's pocketsphinx-testdata")
    jsgf = Jsgf(str(path))
    peer = jsgf.build_fsg(jsgf.get_rule("cards.cards"), LogMath(), 1.0)
    ours = sentences(read_grammar(path), 3)
    tried = [" ".join(s) for n in (2, 3) for s in product(["ace", "ten", "of", "clubs"], repeat=n)]
    assert {s for s in tried if s in ours} == set(filter(peer.accept, tried)) != set()


def test_fsg_keeps_its_probabilities_and_lines_but_no_dead_end(read):
    grammar = read(FSG)
    assert sentences(grammar) == pytest.approx({"Go left": 0.25, "Go": 0.75})
    assert (grammar.states, [arc.line for arc in grammar.arcs]) == (4, [6, 7, 8, 9])
    with pytest.raises(OptionError, match="no rules"):
        read(FSG, "move")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("NUM_STATES 5", "NUM_STATES five", "line 3: expected a whole number"),
        ("START_STATE 0\n", "", "line 4: expected START_STATE"),
        ("T 2 3 1", "T 2 5 1", "line 9: there is no state 5"),
        ("0.75", "0,75", "line 8: expected a probability"),
        ("0.75", "0", "line 8: expected a probability"),
        ("Go", "go on", "line 6: .*at most one word"),
        ("T 2 3 1", "ARC 2 3 1", "line 9: expected TRANSITION"),
        ("FSG_END", "", "line 10: the file ends before FSG_END"),
        ("T 2 3 1", "", "allows no sentence"),
    ],
)
def test_a_fault_in_fsg_is_named_with_its_line(read, old, new, message):
    with pytest.raises(ModelError, match=message):
        read(FSG.replace(old, new))
