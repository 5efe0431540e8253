"""What it costs to get answers from a stored crawl. $PAGES sets its size."""

import csv
import json
import os
from dataclasses import dataclass
from pathlib import Path

from kit.bench import BUILD, SITEMAPPER, Bench, find_peer, progress
from kit.crawlers import Job, sitemapper_command
from kit.measure import BenchError, Command, Cost, median
from kit.sites import GeneratedSite

FLAT_FORMATS = ["jsonl", "csv", "urls", "sitemap", "natto"]  # in memory
# gocrawl's grows by design: one line for each id means remembering the ids.
STREAMING_FORMATS = [*FLAT_FORMATS, "gocrawl"]
# Told the columns, DuckDB neither guesses a schema nor builds values that it will not use.
COUNT_IN_LINKS = """
    SET threads = 1;
    SELECT count(*) AS inLinks, link.url AS url
    FROM (SELECT url AS source, unnest(links) AS link
          FROM read_ndjson('data/pages.jsonl',
                           columns = {url: 'VARCHAR', links: 'STRUCT(url VARCHAR)[]'}))
    WHERE link.url <> source
    GROUP BY link.url ORDER BY inLinks DESC, url LIMIT 100
"""


@dataclass(frozen=True)
class Stored:
    folder: Path  # holds the crawl, as "data"
    pages: int
    crawl: Cost

    def row(self, name: str, cost: Cost) -> list[str | float]:
        return [name, cost.cpu_seconds, cost.cpu_seconds / self.pages * 1e6, cost.peak_mb]


def crawl(bench: Bench, folder: Path, pages: int) -> Stored:
    progress(f"Crawling {pages:,} pages")
    with GeneratedSite(pages) as site:
        cost = bench.measure(sitemapper_command(Job(site.url())), folder)
        site.confirm_each_page_once()
    return Stored(folder, pages, cost)


def run_on(bench: Bench, stored: Stored, name: str, command: Command,
           output: Path = Path(os.devnull)) -> Cost:
    progress(f"  {name}")
    return median([bench.measure(command, stored.folder, output=output)
                   for _ in range(bench.size(3, 1))])


def count_with_duckdb(bench: Bench, stored: Stored, duckdb: str, ours: Path) -> Cost:
    theirs = stored.folder / "in-links.csv"
    cost = run_on(bench, stored, "DuckDB", [duckdb, "-csv", "-c", COUNT_IN_LINKS], theirs)
    counted = [{"inLinks": int(row["inLinks"]), "url": row["url"]}
               for row in csv.DictReader(theirs.read_text().splitlines())]
    if counted != json.loads(ours.read_text())["lists"]["in-links"]["rows"]:
        raise BenchError("DuckDB and the report disagree on the most linked pages")
    return cost


def compare_report(bench: Bench, stored: Stored) -> None:
    output = stored.folder / "report.json"
    report = run_on(bench, stored, "report", [SITEMAPPER, "report", "data", "--json"], output)
    view = run_on(bench, stored, "view", [SITEMAPPER, "view", "data"])
    rows = [stored.row("The crawl", stored.crawl), stored.row("report", report),
            stored.row("view", view)]
    bench.report.at_most("Memory of report", report.peak_mb, 1000, " MB")
    bench.report.at_most("CPU of report over the crawl's",
                         report.cpu_seconds / stored.crawl.cpu_seconds, 1)
    if duckdb := find_peer("duckdb"):
        peer = count_with_duckdb(bench, stored, duckdb, output)
        rows.append(stored.row("DuckDB, counting in-links alone", peer))
        bench.report.at_least("Speed of report over DuckDB's",
                              peer.cpu_seconds / report.cpu_seconds, 2)
    else:
        bench.report.paragraph("Not installed (see `make bench-deps`): DuckDB.")

    links = json.loads(output.read_text())["counts"]["internalLinks"]
    gigabytes = (stored.folder / "data/pages.jsonl").stat().st_size / 1e9
    bench.report.heading(f"{stored.pages:,} pages, {links:,} links, {gigabytes:.2f} GB")
    bench.report.table(["Job", "CPU s", "CPU µs/page", "Peak MB"], rows)


def compare_exports(bench: Bench, stored: Stored, tenth: Stored) -> None:
    commands: dict[str, Command] = {"The bare reader": [BUILD / "bare-reader", "data"]}
    for name in STREAMING_FORMATS:
        # A long sitemap comes in parts, so it needs a file. The others go to the null device.
        output = "sitemap.xml" if name == "sitemap" else "-"
        commands[name] = [SITEMAPPER, "export", "data", "--format", name, "-o", output]
    costs = {name: run_on(bench, stored, name, command) for name, command in commands.items()}
    reader = costs["The bare reader"]
    rows = []
    for name, cost in costs.items():
        small = bench.measure(commands[name], tenth.folder)
        speed = reader.cpu_seconds / cost.cpu_seconds
        rows.append([*stored.row(name, cost), small.peak_mb, speed])
        if cost is not reader:
            bench.report.at_least(f"{name}: speed over the reader's", speed, 0.5)
        if name in FLAT_FORMATS:
            bench.report.at_most(f"{name}: memory over that for a tenth of the pages",
                                 cost.peak_mb / small.peak_mb, 1.25)
    bench.report.heading("Streaming exports")
    bench.report.table(["Format", "CPU s", "CPU µs/page", "Peak MB", "Peak MB at a tenth",
                        "Speed over the reader's"], rows)


def run(bench: Bench) -> None:
    bench.report.paragraph(
        "A stored crawl of the generated site, read on one core. CPU is user plus system time: of "
        "one run for the crawl, and the median of three for the rest.")
    pages = bench.pages(1_000_000, 5000)
    with bench.scratch() as folder, bench.scratch() as small_folder:
        stored = crawl(bench, folder, pages)
        compare_report(bench, stored)
        compare_exports(bench, stored, crawl(bench, small_folder, pages // 10))
