"""What it costs to get answers from a stored crawl. $PAGES sets its size."""

import csv
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from kit.bench import BUILD, CORES, SITEMAPPER, Bench, find_peer, progress
from kit.crawlers import Job, sitemapper_command
from kit.measure import BenchError, Command, Cost, median
from kit.served import STARTING, time_server
from kit.sites import GeneratedSite

FLAT_FORMATS = ["jsonl", "urls", "sitemap", "natto"]  # in memory
# csv maps the index, and gocrawl's one line for each id means remembering the ids.
STREAMING_FORMATS = [*FLAT_FORMATS, "csv", "gocrawl"]
INDEX = "data/.sitemapper-index"
# Told the columns, DuckDB neither guesses a schema nor builds values that it will not use.
COUNT_IN_LINKS = """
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


def run_on_all_cores(bench: Bench, stored: Stored, name: str, command: Command,
                     output: Path = Path(os.devnull), keep_index: bool = True) -> Cost:
    progress(f"  {name}")
    costs = []
    for _ in range(bench.size(3, 1)):
        if not keep_index:
            shutil.rmtree(stored.folder / INDEX, ignore_errors=True)
        costs.append(bench.measure(command, stored.folder, CORES, output=output))
    return median(costs)


def count_with_duckdb(bench: Bench, stored: Stored, duckdb: str) -> Cost:
    ours, theirs = stored.folder / "in-links.json", stored.folder / "in-links.csv"
    bench.measure([SITEMAPPER, "report", "data", "--list=in-links", "--top=100", "--json"],
                  stored.folder, output=ours)
    query = f"SET threads = {len(CORES)}; {COUNT_IN_LINKS}"
    cost = run_on_all_cores(bench, stored, "DuckDB", [duckdb, "-csv", "-c", query], theirs)
    counted = [{"inLinks": int(row["inLinks"]), "url": row["url"]}
               for row in csv.DictReader(theirs.read_text().splitlines())]
    if counted != json.loads(ours.read_text())["lists"]["in-links"]["rows"]:
        raise BenchError("DuckDB and the report disagree on the most linked pages")
    return cost


def compare_report(bench: Bench, stored: Stored) -> None:
    # The limit counts thread stacks and all that is allocated, but no mapped file.
    limit_mb = max(150, stored.pages // 10_000)
    limited: Command = ["prlimit", f"--data={limit_mb}000000", SITEMAPPER]
    report = [*limited, "report", "data"]
    first = run_on_all_cores(bench, stored, "the first report", report, keep_index=False)
    later: dict[str, Command] = {
        "report": report, "report --url": [*report, "--url", "/"],
        "report --json": [*report, "--json"], "view": [SITEMAPPER, "view", "data"]}
    costs = {"The crawl": stored.crawl, "The first report, which builds the index": first}
    costs |= {name: run_on_all_cores(bench, stored, name, job) for name, job in later.items()}

    progress("  serve")
    serve = ["taskset", "--cpu-list", ",".join(map(str, CORES)), *map(str, limited),
             "serve", str(stored.folder / "data")]
    first_page = time_server(serve)[STARTING[-1]]
    answers = time_server(serve)
    start = sum(answers.pop(step) for step in STARTING)
    bench.report.at_most("Time until a later serve has sent its page", start, 1, " s")
    bench.report.at_most("Time of serve's slowest answer", max(answers.values()), 0.3, " s")

    pages_bytes = (stored.folder / "data/pages.jsonl").stat().st_size
    index_bytes = sum(file.stat().st_size for file in (stored.folder / INDEX).iterdir())
    bench.report.at_most("Private memory of the first report", first.anonymous_mb, limit_mb, " MB")
    bench.report.at_most("Size of the index over the crawl's", index_bytes / pages_bytes, 0.1)
    bench.report.at_most("CPU of the first report over the crawl's",
                         first.cpu_seconds / stored.crawl.cpu_seconds, 0.5)
    for name in "report", "report --url":
        bench.report.at_most(f"Time of a later {name}", costs[name].wall_seconds, 1, " s")
    if duckdb := find_peer("duckdb"):
        costs["DuckDB, counting in-links alone"] = peer = count_with_duckdb(bench, stored, duckdb)
        bench.report.at_least("Speed of the first report over DuckDB's, by the clock",
                              peer.wall_seconds / first.wall_seconds, 2)
    else:
        bench.report.paragraph("Not installed (see `make bench-deps`): DuckDB.")

    bench.report.heading(f"{stored.pages:,} pages in {pages_bytes / 1e9:.2f} GB, "
                         f"with an index of {index_bytes / 1e9:.2f} GB")
    bench.report.table(["Job", "Seconds", "CPU s", "Private MB"],
                       [[name, cost.wall_seconds, cost.cpu_seconds, cost.anonymous_mb]
                        for name, cost in costs.items()])
    bench.report.paragraph(f"The first `serve` sent its page after {first_page:.1f} s. Its slowest "
                           f"answer was to `{max(answers, key=answers.__getitem__)}`.")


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
        "A stored crawl of the generated site, analysed on all cores and exported on one. CPU is "
        "user plus system time: of one run for the crawl, and the median of three for the rest. "
        "Every report runs under `prlimit --data`.")
    pages = bench.pages(1_000_000, 5000)
    with bench.scratch() as folder, bench.scratch() as small_folder:
        stored = crawl(bench, folder, pages)
        compare_report(bench, stored)
        compare_exports(bench, stored, crawl(bench, small_folder, pages // 10))
