#!/usr/bin/env python3
"""Fails if the files of a crate, or its folders, import each other in a circle.

Usage: scripts/import-cycles.py [CRATE_FOLDER...]

An import counts toward the file that defines the item, through any re-exports.
Comments and unit tests do not count.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]

USE = re.compile(r"^\s*(pub(?:\([^)]*\))? )?use ([^;]+);", re.MULTILINE)
IGNORED = re.compile(r'"(?:\\.|[^"\\])*"|\'"\'|//[^\n]*|#\[cfg\(test\)\]\s*mod \w+ \{.*', re.DOTALL)


def paths(tree: str) -> Iterator[tuple[str, Module]]:
    """Each name that a `use` tree brings in, with its path."""
    prefixes: list[Module] = [()]
    path: Module = ()
    name = ""
    for token in re.findall(r"\bas \w+|\w+|[{},*]", tree + ","):
        if token == "{":
            prefixes.append(prefixes[-1] + path)
            path = ()
        elif token in ",}":
            whole = prefixes[-1] + (() if path == ("self",) else path)
            if path:
                yield name or whole[-1], whole
            path, name = (), ""
            if token == "}":
                prefixes.pop()
        elif token.startswith("as "):
            name = token[3:]
        else:
            path += (token,)


class Crate:
    def __init__(self, source: Path) -> None:
        self.texts: dict[Module, str] = {}
        for file in source.rglob("*.rs"):
            parts = file.relative_to(source).with_suffix("").parts
            if parts[-1] not in ("main", "tests"):
                module = parts[:-1] if parts[-1] in ("lib", "mod") else parts
                self.texts[module] = IGNORED.sub("", file.read_text())
        self.imports = {
            module: dict(each for _, tree in USE.findall(text) for each in paths(tree))
            for module, text in self.texts.items()
        }

    def definer(self, module: Module, path: Module) -> Module | None:
        """The module that defines what `path` names, unless that is in another crate."""
        for index, name in enumerate(path):
            imported = self.imports.get(module, {}).get(name)
            if name in ("crate", "self", "super"):
                module = {"crate": (), "self": module, "super": module[:-1]}[name]
            elif module + (name,) in self.texts:
                module += (name,)
            elif imported and imported[0] != name:
                return self.definer(module, imported + path[index + 1 :])
            else:
                return module if index and not imported else None
        return module

    def arrows(self) -> Iterator[tuple[Module, Module]]:
        for module, text in self.texts.items():
            body = USE.sub("", text).replace("pub(super)", "")
            used = {tuple(path.split("::")) for path in re.findall(r"\w+(?:::\w+)*", body)}
            for is_public, tree in USE.findall(text):
                used |= {path for _, path in paths(tree) if not is_public}
            for path in used:
                is_bare_module = len(path) == 1 and module + path in self.texts
                target = None if is_bare_module else self.definer(module, path)
                if target is not None and target != module:
                    yield module, target


def cycle(arrows: set[tuple[Module, Module]]) -> list[Module]:
    sorter: TopologicalSorter[Module] = TopologicalSorter()
    for start, end in sorted(arrows):
        sorter.add(end, start)
    try:
        sorter.prepare()
    except CycleError as error:
        return list(error.args[1])
    return []


def between_siblings(start: Module, end: Module) -> tuple[Module, Module] | None:
    """The arrow between the two largest modules that an import crosses from and to."""
    for depth, (ours, theirs) in enumerate(zip(start, end), 1):
        if ours != theirs:
            return start[:depth], end[:depth]
    return None


def main() -> int:
    root = Path(__file__).parent.parent
    manifests = [*root.glob("*/Cargo.toml"), *root.glob("*/*/Cargo.toml")]
    failures = 0
    for folder in [Path(name) for name in sys.argv[1:]] or sorted(each.parent for each in manifests):
        files = set(Crate(folder / "src").arrows())
        siblings = {arrow for each in files if (arrow := between_siblings(*each))}
        if found := cycle(files) or cycle(siblings):
            print(f"{folder.name}:", " -> ".join("::".join(each) or "crate" for each in found))
            failures += 1
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main())
