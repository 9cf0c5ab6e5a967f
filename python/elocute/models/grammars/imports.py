"""Find the rule that each JSGF reference means, in its own file or in one that it imports."""

from pathlib import Path

from elocute.models.grammars.jsgf import Reference, RuleFile, parse_jsgf
from elocute.models.grammars.source import error_at, read_source


class Library:
    """A grammar and the files beside it that it names. `a.b` is `a.b`, `a/b` or `b` on disk."""

    def __init__(self, main: RuleFile) -> None:
        self._main = main
        self._files = {main.path: main}

    def resolve(self, file: RuleFile, reference: Reference) -> tuple[RuleFile, str]:
        """The file that defines the rule, and the rule's name there."""
        grammar, _, name = reference.name.rpartition(".")
        if reference.name in file.rules:
            return file, reference.name
        if name in file.rules and _is_called(file.name, grammar):
            return file, name
        owners = {}
        for imported, line in file.imports:
            source, _, rule = imported.rpartition(".")
            if rule in (name, "*") and (not grammar or _is_called(source, grammar)):
                owners[source] = self._open(source, file, line)
        if grammar and not owners and not _is_called(file.name, grammar):
            owners[grammar] = self._open(grammar, file, reference.line)
        defined = {source: owner for source, owner in owners.items() if name in owner.rules}
        public = {source: owner for source, owner in defined.items() if owner.rules[name].public}
        if len(public) == 1:
            return next(iter(public.values())), name
        if public:
            complaint = f"is ambiguous: write {' or '.join(f'<{s}.{name}>' for s in public)}"
        else:
            complaint = f"is not public in {', '.join(defined)}" if defined else "is not defined"
        raise error_at(file.path, reference.line, f"the rule <{reference.name}> {complaint}")

    def _open(self, grammar: str, importer: RuleFile, line: int) -> RuleFile:
        parts = grammar.split(".")
        if not all(part and Path(part).name == part for part in parts):
            raise error_at(importer.path, line, "an import is written <grammar.rule>, with no path")
        folder = self._main.path.parent
        for stem in (grammar, "/".join(parts), parts[-1]):
            for suffix in (self._main.path.suffix, ".gram", ".jsgf"):
                path = folder / (stem + suffix)
                if path not in self._files and path.is_file():
                    self._files[path] = parse_jsgf(read_source(path), path)
                if path in self._files:
                    return self._files[path]
        raise error_at(
            importer.path, line, f"there is no {parts[-1]}.gram or .jsgf in {folder.resolve()}"
        )


def _is_called(full_name: str, name: str) -> bool:
    return name in (full_name, full_name.rpartition(".")[2])
