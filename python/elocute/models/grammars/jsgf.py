"""Parse one file in the JSpeech Grammar Format into trees of rules."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from elocute.errors import ModelError
from elocute.models.grammars.source import error_at

MAX_DEPTH = 100

_TOKEN = re.compile(
    r"""(?P<skip>\s+|//[^\n]*|/\*.*?\*/|\{(?:\\.|[^\\}])*+\}|\#(?i:JSGF)[^;\n]*;?)
      | <[ \t]*(?P<rule>[^<>\s;]+)[ \t]*>
      | "(?P<quoted>(?:\\.|[^\\"\n])*+)"
      | /(?!\*)(?P<weight>[^/\n]+)/
      | (?P<word>[^\s=;|*+<>()\[\]{}/"]+)
      | (?P<mark>[=;|*+()\[\]])
      | (?P<stray>/\*|.)""",
    re.VERBOSE | re.DOTALL,
)
_UNCLOSED = {"/*": "comment", "{": "tag", '"': "quotation", "<": "rule name", "/": "weight"}


class Word(NamedTuple):
    text: str | None  # None is <NULL>
    line: int


class Reference(NamedTuple):
    name: str
    line: int


class Series(NamedTuple):
    parts: list["Expansion"]
    line: int


class Choice(NamedTuple):
    options: list[tuple[float, "Expansion"]]  # with log probabilities; <VOID> has none
    line: int


class Repeat(NamedTuple):
    part: "Expansion"  # once or more
    line: int


Expansion: TypeAlias = Word | Reference | Series | Choice | Repeat


class Rule(NamedTuple):
    public: bool
    body: Expansion
    references: list[Reference]


@dataclass
class RuleFile:
    path: Path
    name: str
    imports: list[Reference] = field(default_factory=list)
    rules: dict[str, Rule] = field(default_factory=dict)


class _Token(NamedTuple):
    kind: str  # a group of `_TOKEN`, a mark itself, or "end"
    text: str
    line: int


def parse_jsgf(text: str, path: Path) -> RuleFile:
    """The file's declarations. Tags are dropped, and references are not yet checked."""
    return _Parser(text, path).file()


def _tokens(text: str, path: Path) -> Iterator[_Token]:
    line = last_line = 1
    for match in _TOKEN.finditer(text):
        kind = str(match.lastgroup)
        found = match[kind]
        if kind == "skip":
            line += found.count("\n")
        elif kind != "stray":
            last_line = line
            yield _Token(found if kind == "mark" else kind, found, line)
        elif found in _UNCLOSED:
            raise error_at(path, line, f"the {_UNCLOSED[found]} after {found} is not closed")
        else:
            raise error_at(path, line, f"this {found} closes nothing")
    yield _Token("end", "", last_line)


def _optional(part: Expansion) -> Choice:
    return Choice([(math.log(0.5), part), (math.log(0.5), Word(None, part.line))], part.line)


class _Parser:
    def __init__(self, text: str, path: Path) -> None:
        self._path = path
        self._tokens = _tokens(text, path)
        self._next = next(self._tokens)
        self._references: list[Reference] = []

    def file(self) -> RuleFile:
        file = RuleFile(self._path, self._path.stem)
        while self._next.kind != "end":
            if self._keyword("grammar"):
                file.name = self._expect("word", "the grammar's name").text
            elif self._keyword("import"):
                file.imports.append(Reference(*self._expect("rule", "<grammar.rule>")[1:]))
            else:
                public = self._keyword("public")
                _, name, line = self._expect("rule", "a JSGF rule, like public <a> = yes | no;")
                if name in file.rules or name in ("NULL", "VOID"):
                    raise error_at(self._path, line, f"<{name}> is already defined")
                self._expect("=", "=")
                self._references = []
                file.rules[name] = Rule(public, self._choice(0), self._references)
            self._expect(";", ";")
        return file

    def _choice(self, depth: int) -> Expansion:
        line = self._next.line
        if depth > MAX_DEPTH:
            raise error_at(self._path, line, f"brackets nest more than {MAX_DEPTH} deep")
        options = [(self._weight(), self._series(depth))]
        while self._take("|"):
            options.append((self._weight(), self._series(depth)))
        total = sum(weight for weight, _ in options)
        return Choice([(math.log(w) - math.log(total), part) for w, part in options if w], line)

    def _weight(self) -> float:
        if not (token := self._take("weight")):
            return 1
        try:
            weight = float(token.text.strip().rstrip("fF"))
        except ValueError:
            weight = math.nan
        if not 0 <= weight < 1e300:
            raise error_at(self._path, token.line, f"/{token.text}/ is not a weight of 0 or more")
        return weight

    def _series(self, depth: int) -> Expansion:
        parts = []
        while part := self._item(depth):
            marks = set()
            while mark := self._take("*") or self._take("+"):
                marks.add(mark.kind)
            if marks:
                part = Repeat(part, part.line)
            parts.append(_optional(part) if "*" in marks else part)
        if not parts:
            raise self._unexpected("a word, a rule or a bracket")
        # Without <NULL>, a rule that only <NULL> follows counts as the last.
        spoken = [part for part in parts if not isinstance(part, Word) or part.text] or parts[:1]
        return Series(spoken, parts[0].line) if len(spoken) > 1 else spoken[0]

    def _item(self, depth: int) -> Expansion | None:
        kind, text, line = self._next
        if kind not in ("word", "quoted", "rule", "(", "["):
            return None
        self._take(kind)
        if kind == "word":
            return Word(text, line)
        if kind == "quoted":
            words = re.sub(r"\\(.)", r"\1", text).split()
            return Series([Word(word, line) for word in words], line) if words else Word(None, line)
        if kind == "rule":
            if text in ("NULL", "VOID"):
                return Word(None, line) if text == "NULL" else Choice([], line)
            self._references.append(Reference(text, line))
            return self._references[-1]
        inside, closing = self._choice(depth + 1), ")" if kind == "(" else "]"
        self._expect(closing, f"{closing} to close the {kind} of line {line}")
        return inside if kind == "(" else _optional(inside)

    def _keyword(self, word: str) -> bool:
        return self._next.text.lower() == word and self._take("word") is not None

    def _take(self, kind: str) -> _Token | None:
        if self._next.kind != kind:
            return None
        token, self._next = self._next, next(self._tokens)
        return token

    def _expect(self, kind: str, wanted: str) -> _Token:
        if not (token := self._take(kind)):
            raise self._unexpected(wanted)
        return token

    def _unexpected(self, wanted: str) -> ModelError:
        kind, text, line = self._next
        found = {"end": "the end of the file", "=": "= (does the rule before it lack its ;?)"}
        return error_at(
            self._path, line, f"expected {wanted} but found {found.get(kind, repr(text[:40]))}"
        )
