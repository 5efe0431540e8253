#!/usr/bin/env python3
"""
Fails if includes within internal/ go up the table in docs/architecture.md or in a circle between
folders, or if its files call each other in a circle.
"""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path


def read_rows() -> dict[str, int]:
    """The row of each layer in the table, counted from the top."""
    _, _, rest = Path("docs/architecture.md").read_text().partition("| Layers | Hold |")
    table, _, _ = rest.partition("\n\n")
    return {layer: row for row, line in enumerate(table.splitlines())
            for layer in re.findall(r"`(\w+)`", line)}


def find_circle(graph: TopologicalSorter[str], what: str) -> list[str]:
    try:
        graph.prepare()
    except CycleError as error:
        return [f"{what} form a circle: {' <- '.join(error.args[1])}"]
    return []


def find_call_faults() -> list[str]:
    """Goes by where functions and tables are defined, since a header may serve several files."""
    code = {str(path): re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S)
            for path in sorted(Path("internal").rglob("*.c"))}
    definition = re.compile(r"^(?!static)(?:\w[\w *]*)?\b(sm_\w+)(?:\(|\S* =)", flags=re.M)
    homes = {name: path for path, text in code.items() for name in definition.findall(text)}
    graph: TopologicalSorter[str] = TopologicalSorter()
    for path, text in code.items():
        used = {homes[name] for name in re.findall(r"\w+", text) if name in homes}
        graph.add(path, *sorted(used - {path}))
    return find_circle(graph, "calls")


def find_include_faults() -> list[str]:
    rows = read_rows()
    if unmatched := rows.keys() ^ {folder.name for folder in Path("internal").iterdir()}:
        return [f"{name}: only one of the table and internal/ has it" for name in sorted(unmatched)]
    faults = []
    graph: TopologicalSorter[str] = TopologicalSorter()
    for path in sorted(Path("internal").rglob("*.[ch]")):
        folder = path.parent.relative_to("internal")
        for used in set(map(Path, re.findall(r'#include "([\w/]+)/', path.read_text()))) - {folder}:
            if used.parts[0] not in rows:
                continue
            graph.add(str(folder), str(used))
            if rows[used.parts[0]] < rows[folder.parts[0]]:
                faults.append(f"{path}: includes {used}/, which is in a higher layer")
    return faults + find_circle(graph, "includes")


if __name__ == "__main__":
    sys.exit("\n".join(find_include_faults() + find_call_faults()) or None)
