"""Runs Criterion programs and unittest files side by side, and adds up their results.

usage: run.py PROGRAM_OR_FILE...
"""

import io
import os
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

PATIENCE_SECONDS = 900


@dataclass
class Outcome:
    passed: int
    failed: int
    skipped: list  # a line for each, with the reason
    output: str


def run_criterion(program):
    with tempfile.NamedTemporaryFile("r", errors="replace") as file:
        process = subprocess.run(["timeout", str(PATIENCE_SECONDS), program, f"--tap={file.name}"],
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
        lines = file.read().splitlines()
    fine = [line.removeprefix("ok - ") for line in lines if line.startswith("ok - ")]
    skipped = [line for line in fine if "# SKIP" in line]
    # A leak shows in the exit status alone.
    failed = max(sum(line.startswith("not ok - ") for line in lines), process.returncode != 0)
    return Outcome(len(fine) - len(skipped), failed, skipped, process.stdout)


class CountingResult(unittest.TextTestResult):
    passed = 0

    def addSuccess(self, test):
        super().addSuccess(test)
        self.passed += 1


def run_unittest(file):
    suite = unittest.TestLoader().discover(str(file.parent), pattern=file.name)
    output = io.StringIO()
    result = unittest.TextTestRunner(output, resultclass=CountingResult).run(suite)
    failed = len(result.failures) + len(result.errors) + len(result.unexpectedSuccesses)
    skipped = [f"{test}: {reason}" for test, reason in result.skipped]
    return Outcome(result.passed, failed, skipped, output.getvalue())


def run_file(path):
    if not path.is_file():
        return Outcome(0, 1, [], f"{path} does not exist")
    outcome = run_unittest(path) if path.suffix == ".py" else run_criterion(path)
    if not (outcome.passed or outcome.failed or outcome.skipped):
        return Outcome(0, 1, [], f"{path} holds no tests")
    return outcome


def run(path):
    start = time.monotonic()
    outcome = run_file(path)
    lines = [outcome.output] if outcome.failed else []
    lines.append(f"{'FAIL' if outcome.failed else 'ok':4} {str(path):40} {outcome.passed:4} passed"
                 f" in {time.monotonic() - start:.1f} s")
    lines += [f"     skipped {line}" for line in outcome.skipped]
    return outcome, "\n".join(lines)


def main(paths):
    passed = failed = 0
    # System tests spend most of their time waiting.
    with ProcessPoolExecutor(2 * len(os.sched_getaffinity(0))) as pool:
        for future in as_completed([pool.submit(run, Path(path)) for path in paths]):
            outcome, summary = future.result()
            print(summary, flush=True)
            passed += outcome.passed
            failed += outcome.failed
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
