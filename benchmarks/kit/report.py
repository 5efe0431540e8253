"""Results as Markdown."""

import platform
import re
from collections.abc import Sequence
from pathlib import Path

from kit.chart import Groups, bar_chart

Cell = str | float


def _format(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:,.0f}" if isinstance(cell, int) or cell >= 100 else f"{cell:.3g}"


def _table(header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    """Padded, so that it also reads well in a terminal."""
    lines = [list(header), *([_format(cell) for cell in row] for row in rows)]
    columns = []
    for index, cells in enumerate(zip(*lines)):
        width = max(3, *map(len, cells))
        numeric = any(not isinstance(row[index], str) for row in rows)
        padded = [cell.rjust(width) if numeric else cell.ljust(width) for cell in cells]
        padded.insert(1, "-" * (width - 1) + (":" if numeric else "-"))
        columns.append(padded)
    return "\n".join("| " + " | ".join(line) + " |" for line in zip(*columns))


def _processor() -> str:
    found = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return found[1] if found else platform.machine()


class Report:
    def __init__(self, path: Path, cores: int) -> None:
        self._path = path
        system = platform.freedesktop_os_release()["PRETTY_NAME"]
        self._blocks = [f"# Benchmark: {path.stem}", f"{_processor()}, {cores} cores, {system}."]
        self._targets: list[Sequence[Cell]] = []

    def heading(self, text: str) -> None:
        self._blocks.append(f"## {text}")

    def paragraph(self, text: str) -> None:
        self._blocks.append(text)

    def table(self, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
        self._blocks.append(_table(header, rows))

    def chart(self, title: str, groups: Groups) -> None:
        """Draws the report's one chart, in a file beside it."""
        image = self._path.with_suffix(".svg")
        image.write_text(bar_chart(title, groups))
        self._blocks.append(f"![{title}]({image.name})")

    def at_least(self, what: str, measured: float, target: float, unit: str = "x") -> None:
        self._add_target(what, measured, f"at least {target:g}", unit, measured >= target)

    def at_most(self, what: str, measured: float, target: float, unit: str = "x") -> None:
        self._add_target(what, measured, f"at most {target:g}", unit, measured <= target)

    def _add_target(self, what: str, measured: float, target: str, unit: str, met: bool) -> None:
        self._targets.append(
            [what, _format(measured) + unit, target + unit, "met" if met else "MISSED"])

    def save(self) -> str:
        if self._targets:
            self.heading("Targets")
            self.table(["Measure", "Result", "Target", "Verdict"], self._targets)
        text = "\n\n".join(self._blocks) + "\n"
        self._path.write_text(text)
        return text
