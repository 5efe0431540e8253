"""Crawls your own site several times at several concurrencies, to find the one that suits it."""

import argparse
import json
import os
import statistics
from pathlib import Path

from kit.bench import CORES, SITEMAPPER, Bench, open_bench, progress
from kit.measure import Command, measure
from kit.report import Cell

DEFAULT_CONCURRENCIES = [5, 10, 25, 50]


def time_crawls(bench: Bench, command: Command, runs: int) -> list[Cell]:
    seconds, counters = [], []
    for _ in range(runs):
        with bench.scratch() as folder:
            # The user's own folder and environment: paths, proxies and logins must keep working.
            cost = measure([*command, f"--dir={folder}"], Path.cwd(), CORES, os.environ)
            seconds.append(cost.wall_seconds)
            counters.append(json.loads((folder / "crawl.json").read_text())["counters"])
    pages = sorted(run["crawled"] for run in counters)
    return [min(seconds), max(seconds), statistics.mean(seconds),
            pages[0] if pages[0] == pages[-1] else f"{pages[0]:,} to {pages[-1]:,}",
            sum(pages) / sum(seconds),
            *(max(run[key] for run in counters) for key in ("errors", "queuePeak", "inFlightPeak"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--concurrency", type=int, action="append", help="repeatable")
    parser.add_argument("--runs", type=int, default=3, help="at each concurrency")
    parser.add_argument("url")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="for sitemapper")
    arguments = parser.parse_args()
    if not arguments.url or arguments.runs < 1:
        parser.error("name a site, as in `make bench-site URL=example.com`, and one run or more")

    with open_bench("site", quick=False) as bench:
        rows = []
        for concurrency in arguments.concurrency or DEFAULT_CONCURRENCIES:
            progress(f"-c {concurrency}")
            command = [SITEMAPPER, arguments.url, "--quiet", "-c", concurrency, *arguments.options]
            rows.append([concurrency, *time_crawls(bench, command, arguments.runs)])
        bench.report.table(["-c", "Fastest s", "Slowest s", "Mean s", "Pages", "Pages/s",
                            "Most errors", "Queue peak", "In-flight peak"], rows)


if __name__ == "__main__":
    main()
