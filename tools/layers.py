#!/usr/bin/env python3
"""Fails if includes within internal/ go up the table in docs/architecture.md, or in a circle."""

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


def find_faults() -> list[str]:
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
    try:
        graph.prepare()
    except CycleError as error:
        faults.append(f"includes form a circle: {' <- '.join(error.args[1])}")
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(find_faults()) or None)
