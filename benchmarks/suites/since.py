"""A recrawl of a site of which 1% changed, beside a full crawl. $PAGES sets its size."""

import json
import shutil

from kit.bench import SITEMAPPER, Bench, progress
from kit.measure import BenchError, Cost
from kit.sites import Counts, GeneratedSite

PAGE_BYTES = 32 * 1024
FULL, SINCE, LASTMOD = "full crawl", "`--since`", "`--since --trust-lastmod`"
OPTIONS = {FULL: ["--dir=old"], SINCE: ["--since=old"], LASTMOD: ["--since=old", "--trust-lastmod"]}


def crawl_each_way(bench: Bench, pages: int) -> dict[str, tuple[Cost, Counts]]:
    results = {}
    with GeneratedSite(pages, PAGE_BYTES, validators=True) as site, bench.scratch() as folder:
        for name, options in OPTIONS.items():
            progress(f"  {name}")
            cost = bench.measure([SITEMAPPER, site.url(), "--quiet", "-c", 50, *options], folder)
            results[name] = cost, site.take_counts()
            if name == FULL:
                site.change_some_pages()
                continue
            found = json.loads((folder / "data/crawl.json").read_text())["since"]
            changed = len(range(37, pages, 100))
            if (found["unchanged"], found["changed"]) != (pages - changed, changed):
                raise BenchError(f"{changed} of {pages} pages changed, and {name} found {found}")
            shutil.rmtree(folder / "data")
    return results


def run(bench: Bench) -> None:
    pages = bench.pages(1_000_000, 2000)
    results = crawl_each_way(bench, pages)
    report = bench.report
    report.paragraph(f"{pages:,} pages of {PAGE_BYTES // 1024} KB with ETags, one run on one core. "
                     "The server counts the requests for pages, and all bytes that it sends.")
    report.table(["Crawl", "Requests", "MB sent", "CPU µs/page", "Peak MB", "Anonymous MB"],
                 [[name, counts.requests, counts.sent_bytes / 1e6, cost.cpu_seconds / pages * 1e6,
                   cost.peak_mb, cost.anonymous_mb] for name, (cost, counts) in results.items()])
    full_cost, full = results[FULL]
    cost, counts = results[SINCE]
    report.at_most("Bytes", counts.sent_bytes / full.sent_bytes * 100, 3, "%")
    report.at_most("CPU", cost.cpu_seconds / full_cost.cpu_seconds, 1)
    report.at_most("Peak memory", cost.peak_mb / full_cost.peak_mb, 2)
    report.at_most("Requests with `--trust-lastmod`",
                   results[LASTMOD][1].requests / full.requests * 100, 3, "%")
