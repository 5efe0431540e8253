"""The setting that a suite runs in."""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from kit.measure import BenchError, Command, Cost, measure, median
from kit.report import Report
from servers import environment_without_proxies

SOURCES = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("BUILD", SOURCES.parent / "build")).resolve()
SITEMAPPER = BUILD / "sitemapper"
PEERS = BUILD / "peers"  # where `make bench-deps` installs programs
RESULTS = BUILD / "bench"
CORES = sorted(os.sched_getaffinity(0))


@dataclass
class Bench:
    report: Report
    quick: bool  # only tries the suite out: small inputs, one run each

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def pages(self, full: int, quick: int) -> int:
        """As `size`, unless $PAGES says otherwise."""
        return int(os.environ.get("PAGES") or self.size(full, quick))

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder, on the build folder's disk because /tmp may be memory."""
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=RESULTS) as folder:
            yield Path(folder)

    def measure(self, command: Command, folder: Path, cores: Collection[int] = CORES[:1],
                statuses: Collection[int] = (0,), output: Path = Path(os.devnull)) -> Cost:
        """Runs `command` once in `folder`, which is also its home, by default on the first core."""
        env = {**environment_without_proxies(), "HOME": str(folder)}
        return measure(command, folder, cores, env, statuses, output)

    def repeat(self, command: Command, runs: int = 5, cores: Collection[int] = CORES[:1],
               statuses: Collection[int] = (0,)) -> Cost:
        """The medians of several runs, each in an empty folder."""
        costs = []
        for _ in range(self.size(runs, 1)):
            with self.scratch() as folder:
                costs.append(self.measure(command, folder, cores, statuses))
        return median(costs)


def find_peer(name: str) -> str | None:
    """The program from `make bench-deps`, else from PATH."""
    return shutil.which(name, path=PEERS / "conda/bin") or shutil.which(name)


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextlib.contextmanager
def open_bench(name: str, quick: bool) -> Iterator[Bench]:
    """Prints the results at the end, and keeps them as NAME.md."""
    RESULTS.mkdir(parents=True, exist_ok=True)
    # Servers inherit the last core from this process.
    os.sched_setaffinity(0, CORES[-1:])
    report = Report(RESULTS / f"{name}.md", len(CORES))
    if quick:
        report.paragraph("This was a quick trial: its figures say little.")
    try:
        yield Bench(report, quick)
    except BenchError as error:
        sys.exit(f"{name}: {error}")
    finally:
        print(report.save())
