"""Every command, format and costly option, on sites of three sizes. $PAGES sets the largest."""

import json
from pathlib import Path

from kit.bench import BUILD, SITEMAPPER, Bench, progress
from kit.measure import Command, Cost
from kit.report import Cell
from kit.sites import GeneratedSite, StaticSite
from servers import Redis

# Nothing is tuned to these.
REAL_DOCS = Path("/usr/share/doc/postgresql-doc-15/html")
FORMATS = ["jsonl", "csv", "urls", "sitemap", "sqlite", "graphml", "gexf", "dot", "nodes", "edges",
           "gocrawl", "natto"]
CRAWL_OPTIONS: dict[str, Command] = {
    "--depth": ["--depth=1000"],
    "--include, --exclude, --rewrite": ["--include=^http", r"--exclude=[?&]sort=|\.zip$",
                                        "--rewrite=/old/ /new/"],
    "--keyword": ["--keyword=thread safe"],
    "--select, --extract": ["--select=a", "--extract=heading=h1"],
    "--save": ["--save"],
    "--compress": ["--compress"],
    "--disk-visited": ["--disk-visited"],
}

Costs = dict[str, Cost]  # by job


def time_jobs(bench: Bench, url: str) -> tuple[int, Costs]:
    """Gives the number of pages too. No job asks anything of another site."""
    costs: Costs = {}
    site: Command = [url, "-c", 50]

    def time_job(name: str, folder: Path, command: Command, statuses: tuple[int, ...]) -> None:
        progress(f"  {name}")
        costs[name] = bench.measure(command, folder, statuses=statuses)

    def run(name: str, folder: Path, *arguments: str | int | Path) -> None:
        time_job(name, folder, [SITEMAPPER, *arguments, "--quiet"], statuses=(0, 1))

    def run_apart(name: str, *arguments: str | int | Path) -> None:
        with bench.scratch() as folder:
            run(name, folder, *arguments)

    with bench.scratch() as stored:
        data = stored / "data"
        run("crawl", stored, *site)
        pages = json.loads((data / "crawl.json").read_text())["counters"]["crawled"]
        with bench.scratch() as folder:
            time_job("examples/list_pages.c", folder, [BUILD / "list-pages", url], statuses=(0,))
        for name, options in CRAWL_OPTIONS.items():
            run_apart(f"crawl {name}", *site, *options)
        with Redis() as redis:
            run_apart("crawl --redis", *site, "--redis", redis.url())
        run("crawl --resume", stored, "--resume")
        run_apart("check --fragments", "check", *site, "--offline", "--fragments")
        run_apart("download --manifest", "download", *site, "--manifest=files.txt")
        for name in FORMATS:
            run_apart(f"export {name}", "export", data, "--format", name, "-o", "out")
        run_apart("report", "report", data)
        run_apart("diff", "diff", data, data)
        run_apart("view", "view", data, "-o", "map.html")
    return pages, costs


def run(bench: Bench) -> None:
    large = bench.pages(1_000_000, 2000)
    with GeneratedSite(10) as site:
        _, tiny = time_jobs(bench, site.url())
    with StaticSite(REAL_DOCS) as docs:
        real_pages, real = time_jobs(bench, docs.url("/index.html"))
    with GeneratedSite(large) as site:
        _, big = time_jobs(bench, site.url())

    rows: list[list[Cell]] = [
        [f"`{job}`", tiny[job].cpu_seconds * 1e3, real[job].cpu_seconds * 1e3,
         big[job].cpu_seconds / large * 1e6, big[job].peak_mb] for job in tiny]
    bench.report.paragraph(
        "CPU is user plus system time, of one run on one core. The example crawls through "
        "libsitemapper.so with its defaults, so it writes a crawl folder and calls back for pages.")
    bench.report.table(["Job", "10 pages, CPU ms", f"PostgreSQL docs, {real_pages} URLs, CPU ms",
                        f"{large:,} pages, CPU µs/page", "Peak MB"], rows)
