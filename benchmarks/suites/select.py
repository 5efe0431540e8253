"""Following and extracting by CSS selectors beside Scrapy, and what keywords cost."""

import json
from pathlib import Path

from kit.bench import SOURCES, Bench, progress
from kit.crawlers import SCRAPY, Job, sitemapper_command
from kit.measure import BenchError, Command, Cost, median
from kit.sites import JDK_DOCS, StaticSite

SELECT = "body a"
EXTRACT = {
    "heading": "h1",
    "members": "section.detail > h3",
    "signatures": ".member-signature",
    "package": ".header .sub-title a @href",
}
KEYWORDS = ["--keyword=thread safe", r"--keyword-regex=\bRFC \d+"]
SELECTORS = "sitemapper, selectors"

Fields = dict[str, dict[str, list[str]]]  # by URL


def read_fields(path: Path) -> Fields:
    """Of pages with a match. Without white space, as only sitemapper puts any between blocks."""
    with path.open() as lines:
        return {record["url"]: {name: ["".join(value.split()) for value in values]
                                for name, values in record["extracted"].items()}
                for record in map(json.loads, lines) if any(record["extracted"].values())}


def commands_for(url: str) -> dict[str, Command]:
    ours = [*sitemapper_command(Job(url)), "-o", "pages.jsonl"]
    rules = [f"--extract={name}={rule}" for name, rule in EXTRACT.items()]
    commands: dict[str, Command] = {
        "sitemapper": ours,
        "sitemapper, keywords": [*ours, *KEYWORDS],
        SELECTORS: [*ours, f"--select={SELECT}", *rules],
    }
    if SCRAPY.installed:
        commands[SCRAPY.name] = [
            "scrapy", "runspider", SOURCES / "peers/scrapy_select.py", "-o", "pages.jsonl",
            "-a", f"url={url}", "-a", f"select={SELECT}", "-a", f"extract={json.dumps(EXTRACT)}"]
    return commands


def confirm_same(ours: Fields, theirs: Fields) -> None:
    differing = [url for url in ours.keys() | theirs.keys() if ours.get(url) != theirs.get(url)]
    if differing or not ours:
        raise BenchError(f"the fields of {len(differing)} pages differ: {sorted(differing)[:5]}")


def run(bench: Bench) -> None:
    root = JDK_DOCS / "java.sql" if bench.quick else JDK_DOCS
    start = "/module-summary.html" if bench.quick else "/index.html"
    costs: dict[str, Cost] = {}
    fields: dict[str, Fields] = {}
    pages: set[str] = set()
    with StaticSite(root) as site:
        for name, command in commands_for(site.url(start)).items():
            runs = []
            for turn in range(SCRAPY.runs if name == SCRAPY.name else bench.size(3, 1)):
                progress(f"  {name}, run {turn + 1}")
                with bench.scratch() as folder:
                    runs.append(bench.measure(command, folder))
                    if name in (SELECTORS, SCRAPY.name):
                        fields[name] = read_fields(folder / "pages.jsonl")
                fetched = site.take_pages()
                pages = pages or fetched
                if fetched != pages:
                    raise BenchError(f"{name} fetched {len(fetched)} pages, not {len(pages)}")
            costs[name] = median(runs)

    bench.report.paragraph(
        f"{len(pages):,} pages of the JDK docs, on one core. CPU is user plus system time, helper "
        "processes included; the peak is that of the largest process. Every run fetched the same "
        "pages, and both tools extracted the same values.")
    bench.report.table(["Crawler", "CPU µs/page", "Peak MB"],
                       [[name, cost.cpu_seconds / len(pages) * 1e6, cost.peak_mb]
                        for name, cost in costs.items()])
    if not SCRAPY.installed:
        bench.report.paragraph("Not installed (see `make bench-deps`): Scrapy.")
        return
    confirm_same(fields[SELECTORS], fields[SCRAPY.name])
    bench.report.at_least("Pages per CPU-second with selectors, over Scrapy",
                          costs[SCRAPY.name].cpu_seconds / costs[SELECTORS].cpu_seconds, 5)
