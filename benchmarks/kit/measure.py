"""What one run of a command costs."""

import contextlib
import os
import re
import select
import statistics
import subprocess
import tempfile
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

Command = Sequence[str | int | Path]

SAMPLE_SECONDS = 0.05


class BenchError(Exception):
    """A run whose figures would mean nothing."""


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float  # user and system, with child processes
    peak_mb: float  # resident, exact
    anonymous_mb: float  # resident and backed by no file, the largest sample


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(*(statistics.median(column) for column in zip(*map(astuple, costs))))


def _megabytes(kibibytes: str) -> float:
    return int(kibibytes) * 1024 / 1e6


def _anonymous_mb_of_child(parent: int) -> float:
    with contextlib.suppress(OSError):
        for child in Path(f"/proc/{parent}/task/{parent}/children").read_text().split():
            if found := re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{child}/status").read_text()):
                return _megabytes(found[1])
    return 0


def _sample_until_exit(pid: int) -> float:
    peak = 0.0
    with open(os.pidfd_open(pid), "rb") as exited:
        while not select.select([exited], [], [], SAMPLE_SECONDS)[0]:
            peak = max(peak, _anonymous_mb_of_child(pid))
    return peak


def measure(command: Command, folder: Path, cores: Collection[int], env: Mapping[str, str],
            statuses: Collection[int] = (0,), output: Path = Path(os.devnull)) -> Cost:
    words = [str(word) for word in command]
    with (tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryFile() as errors,
          output.open("wb") as stdout):
        # A direct child's peak would start at this interpreter's size, so GNU time goes between.
        wrapper = ["taskset", "--cpu-list", ",".join(map(str, cores)),
                   "time", "--quiet", "--format=%M", f"--output={peak.name}"]
        start = time.monotonic()
        process = subprocess.Popen(wrapper + words, cwd=folder, env=env, stdin=subprocess.DEVNULL,
                                   stdout=stdout, stderr=errors)
        anonymous_mb = _sample_until_exit(process.pid)
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.monotonic() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            errors.seek(0)
            raise BenchError(f"{' '.join(words)} ended with status {process.returncode}:\n"
                             + errors.read()[-2000:].decode(errors="replace"))
        return Cost(wall_seconds, usage.ru_utime + usage.ru_stime, _megabytes(peak.read()),
                    anonymous_mb)
