"""Crawls the generated 4 KB site at millions of pages, and watches memory and rate."""

import argparse
import shutil
from dataclasses import dataclass

from kit.bench import RESULTS, SITEMAPPER, Bench, open_bench, progress
from kit.crawlers import Job, sitemapper_command
from kit.measure import BenchError, Cost
from kit.sites import GeneratedSite

MILLION = 1_000_000
DEFAULT_SIZES = [MILLION, 10 * MILLION, 13 * MILLION]
QUICK_SIZES = [10_000, 30_000]
PEAK_MB_TARGETS = {MILLION: 80, 10 * MILLION: 400}
# A page's record and its place in the queue, with room to spare.
DISK_BYTES_PER_PAGE = 8000
COMPRESSED_DISK_BYTES_PER_PAGE = 1000


@dataclass(frozen=True)
class Case:
    name: str
    options: tuple[str, ...] = ()
    sitemaps: bool = False
    private_links: int = 0


LINKS = Case("links")
SITEMAPS = Case("sitemaps", ("--sitemap",), sitemaps=True)
SKIPPED = Case("skipped", private_links=9)
DISK_VISITED = Case("disk-visited", ("--disk-visited",))
CASES = {case.name: case for case in (LINKS, SITEMAPS, SKIPPED, DISK_VISITED)}


@dataclass(frozen=True)
class Result:
    case: Case
    urls: int
    pages: int
    compressed: bool
    stored_bytes: int
    cost: Cost
    replay: Cost
    first_rate: float  # pages per second over the first tenth of the site
    last_rate: float

    @property
    def label(self) -> str:
        return f"{self.urls:,} URLs, {self.case.name}"


def needs_compression(pages: int) -> bool:
    free = shutil.disk_usage(RESULTS).free
    if pages * COMPRESSED_DISK_BYTES_PER_PAGE > free:
        raise BenchError(f"{free / 1e9:.1f} GB of free disk is too little for {pages:,} pages")
    return pages * DISK_BYTES_PER_PAGE > free


def crawl(bench: Bench, case: Case, urls: int) -> Result:
    progress(f"{urls:,} URLs, {case.name}")
    pages = urls // (1 + case.private_links)
    compressed = needs_compression(pages)
    options = [*case.options, "--compress"] if compressed else case.options
    with (GeneratedSite(pages, private_links=case.private_links, sitemaps=case.sitemaps) as site,
          bench.scratch() as folder):
        cost = bench.measure([*sitemapper_command(Job(site.url())), *options], folder)
        first, *_, last = site.confirm_each_page_once().tenth_seconds
        stored_bytes = sum(file.stat().st_size for file in (folder / "data").iterdir())
        replay = bench.measure([SITEMAPPER, "export", "data", "--format=urls"], folder)
    return Result(case, urls, pages, compressed, stored_bytes, cost, replay,
                  pages / 10 / first, pages / 10 / last)


def add_table(bench: Bench, results: list[Result]) -> None:
    bench.report.table(
        ["Crawl", "Peak MB", "Anonymous MB", "First tenth, pages/s", "Last tenth, pages/s",
         "CPU µs/page", "Replay µs/page", "Stored GB"],
        [[r.label + (", --compress" if r.compressed else ""), r.cost.peak_mb, r.cost.anonymous_mb,
          r.first_rate, r.last_rate, r.cost.cpu_seconds / r.pages * 1e6,
          r.replay.cpu_seconds / r.pages * 1e6, r.stored_bytes / 1e9] for r in results])
    bench.report.paragraph(
        "The server confirms that each page was asked for once. In `sitemaps` all URLs come from "
        "sitemaps; in `skipped` robots.txt forbids nine in ten. Replay is `export --format urls`.")
    if any(result.compressed for result in results):
        bench.report.paragraph("`--compress` marks crawls that the disk could not hold without it.")


def add_targets(bench: Bench, result: Result, plain: dict[int, Result]) -> None:
    """`plain` has the crawls with default settings, by size."""
    report, label, cost = bench.report, result.label, result.cost
    if result.case is DISK_VISITED:
        report.at_most(f"{label}: anonymous memory", cost.anonymous_mb, 100, " MB")
        if result.urls in plain:
            report.at_least(f"{label}: speed over the default's",
                            plain[result.urls].cost.wall_seconds / cost.wall_seconds, 0.5)
        return
    if result.urls in PEAK_MB_TARGETS:
        report.at_most(f"{label}: peak memory", cost.peak_mb, PEAK_MB_TARGETS[result.urls], " MB")
    if plain and result.urls > min(plain):
        base = plain[min(plain)]
        growth = (cost.peak_mb - base.cost.peak_mb) * 1e6 / (result.urls - base.urls)
        report.at_most(f"{label}: memory per URL beyond {base.urls:,}", growth, 32, " B")
    if result.case is LINKS:
        report.at_least(f"{label}: last tenth's rate over the first's",
                        result.last_rate / result.first_rate, 0.85)
        report.at_most(f"{label}: replay's CPU over the crawl's",
                       result.replay.cpu_seconds / cost.cpu_seconds, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, help="numbers of URLs, 1000 or more")
    parser.add_argument("--case", action="append", choices=CASES, help="all by default")
    parser.add_argument("--quick", action="store_true", help="small sizes")
    arguments = parser.parse_args()
    sizes = sorted(arguments.sizes or (QUICK_SIZES if arguments.quick else DEFAULT_SIZES))
    if sizes[0] < 1000:
        parser.error("a size must be 1000 or more")
    cases = [CASES[name] for name in arguments.case or CASES]
    special_size = min(sizes[-1], 10 * MILLION)

    with open_bench("scale", arguments.quick) as bench:
        results = [crawl(bench, case, size) for case in cases
                   for size in (sizes if case is LINKS else [special_size])]
        add_table(bench, results)
        plain = {result.urls: result for result in results if result.case is LINKS}
        for result in results:
            add_targets(bench, result, plain)


if __name__ == "__main__":
    main()
