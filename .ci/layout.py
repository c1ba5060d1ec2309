#!/usr/bin/env python3
"""Usage: .ci/layout.py BUILD_DIR

Holds the folders of src/ to what doc/architecture.md lets each use, by their includes and by the
symbols of their objects, and finds cycles of includes and of calls. Prints each breach, and
fails if any.
"""

import graphlib
import re
import subprocess
import sys
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
SRC = TOP / "src"
Graph = dict[str, set[str]]
SUFFIXES = (".c", ".f90")

# ICON's build looks for this file at the top of src/.
LOOSE_FILES = {"sct_reporter": "api"}


def folder_of(file: str) -> str:
    return file.partition("/")[0] if "/" in file else LOOSE_FILES.get(Path(file).stem, file)


def allowed_uses() -> Graph:
    """From the manual's table, so that the two cannot differ."""
    manual = (TOP / "doc/architecture.md").read_text()
    rows = re.findall(r"^\| `(\w+)/` \|.*\|(.*)\|$", manual, re.MULTILINE)
    return {folder: {folder, "base", *re.findall(r"\w+", uses)} for folder, uses in rows}


def includes() -> Graph:
    graph: Graph = {}
    for path in SRC.rglob("*.[ch]"):
        if path.name != "config.h":
            named = re.findall(r'^#include "(.*/.*)"', path.read_text(), re.MULTILINE)
            graph[str(path.relative_to(SRC))] = set(named)
    return graph


def source_of(built: Path, root: Path) -> str:
    """Libtool puts a target's name before that of the source."""
    return str(built.parent.parent.relative_to(root) / built.stem.rpartition("-")[2])


def calls(build: Path) -> Graph:
    """From each source file to those that define the symbols that it needs."""
    root = build / "src"
    defined: Graph = {}
    needed: Graph = {}
    for built in root.rglob(".libs/*.o"):
        file = source_of(built, root)
        if not any((top / f"{file}{end}").exists() for top in (SRC, root) for end in SUFFIXES):
            continue  # its source has moved since it was built
        listing = subprocess.run(["nm", "-gP", built], check=True, capture_output=True, text=True)
        for symbol, kind in re.findall(r"^(sct_\w+) (\w)", listing.stdout, re.MULTILINE):
            if kind == "U":
                needed.setdefault(file, set()).add(symbol)
            elif "nosct" not in file:
                defined.setdefault(symbol, set()).add(file)
    if not needed:
        sys.exit(f"{root} holds no objects; build the shared libraries first")
    # The wrappers find libsct by this one name.
    del defined["sct_hooks"]
    return {
        file: {other for symbol in symbols for other in defined.get(symbol, ())}
        for file, symbols in needed.items()
    }


def inline_calls() -> Graph:
    """The calls that leave no symbol, to the functions that headers define. As in calls(), a source
    file and its header are one."""
    code = {
        path.relative_to(SRC): re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
        for path in SRC.rglob("*.[ch]")
    }
    defined = {
        name: str(file.with_suffix(""))
        for file, text in code.items()
        for name in re.findall(r"^static inline [^(]*\b(sct_\w+)\(", text, re.MULTILINE)
    }
    graph: Graph = {}
    for file, text in code.items():
        own = str(file.with_suffix(""))
        called = {defined[name] for name in re.findall(r"sct_\w+", text) if name in defined}
        graph.setdefault(own, set()).update(called - {own})
    return graph


def joined(first: Graph, second: Graph) -> Graph:
    return {file: first.get(file, set()) | second.get(file, set()) for file in first | second}


def breaches(graph: Graph, allowed: Graph) -> list[str]:
    found = []
    for file, used in sorted(graph.items()):
        if folder_of(file) not in allowed:
            found.append(f"{file} lies in no folder of the table")
            continue
        wrong = sorted(other for other in used if folder_of(other) not in allowed[folder_of(file)])
        found += [f"{file} may not use {other}" for other in wrong]
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        found.append("a cycle, in which each is used by the next: " + ", ".join(error.args[1]))
    return found


def main() -> None:
    allowed = allowed_uses()
    all_calls = joined(calls(Path(sys.argv[1])), inline_calls())
    found = breaches(includes(), allowed) + breaches(all_calls, allowed)
    found += [
        f"{folder}/ must have one .mk file"
        for folder in allowed
        if len(list((SRC / folder).rglob("*.mk"))) != 1
    ]
    print(*found, sep="\n", end="\n" if found else "")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
