"""Whole crawls, with full records written to a file, beside other crawlers."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial

from kit.bench import CORES, Bench, progress
from kit.crawlers import OURS, SCRAPY, SPIDER_RS, WGET2, Crawler, Job, sitemapper_command
from kit.measure import BenchError, Cost, median
from kit.sites import JDK, JDK_MODULE, POSTGRESQL, PYTHON, RUST, GeneratedSite, Manual, StaticSite
from servers import Certificate

EVERYONE = [OURS, WGET2, SPIDER_RS, SCRAPY]
LATENCY_MS = 50
MANY_CONNECTIONS = 1000

MANUALS = [JDK, RUST, PYTHON, POSTGRESQL]
OVER_TLS = " over TLS, HTTP/2 and gzip"
LARGE_PAGES = "Generated 32 KB pages"
SMALL_PAGES = "Generated 4 KB pages"

# How many times a peer's pages per CPU-second sitemapper is to reach.
TARGETS = [*((manual.name + way, WGET2, 2.5) for manual in MANUALS for way in ("", OVER_TLS)),
           (LARGE_PAGES, WGET2, 2), (SMALL_PAGES, WGET2, 2),
           (JDK.name, SPIDER_RS, 10), (JDK.name, SCRAPY, 10)]


@dataclass(frozen=True)
class Entrant:
    crawler: Crawler
    job: Job
    count_pages: Callable[[], int]  # of the last run; raises if they were not the right ones
    cores: Sequence[int] = tuple(CORES[:1])


@dataclass(frozen=True)
class Result:
    pages: int
    runs: int
    cost: Cost

    @property
    def cpu_us_per_page(self) -> float:
        return self.cost.cpu_seconds / self.pages * 1e6

    @property
    def pages_per_second(self) -> float:
        return self.pages / self.cost.wall_seconds


Results = dict[str, Result]  # by crawler


def run_once(bench: Bench, entrant: Entrant) -> Cost:
    """A peer that fails gets more tries: wget2 1.99 now and then crashes over HTTP/2."""
    crawler = entrant.crawler
    command = crawler.command(entrant.job)
    for _ in range(crawler.spare_tries):
        try:
            return bench.repeat(command, 1, entrant.cores, crawler.statuses)
        except BenchError as error:
            progress(f"  trying again: {error}")
            with suppress(BenchError):
                entrant.count_pages()  # so that the server forgets that run
    return bench.repeat(command, 1, entrant.cores, crawler.statuses)


def race(bench: Bench, entrants: Sequence[Entrant]) -> Results:
    """Takes turns, so that a machine that speeds up or slows down favours no one."""
    entrants = [entrant for entrant in entrants if entrant.crawler.installed]
    costs: dict[str, list[Cost]] = {entrant.crawler.name: [] for entrant in entrants}
    pages = {}
    for turn in range(bench.size(OURS.runs, 1)):
        for entrant in entrants:
            crawler = entrant.crawler
            if turn >= crawler.runs:
                continue
            progress(f"  {crawler.name}, run {turn + 1}")
            costs[crawler.name].append(run_once(bench, entrant))
            pages[crawler.name] = entrant.count_pages()
    return {name: Result(pages[name], len(runs), median(runs)) for name, runs in costs.items()}


def crawl_manual(bench: Bench, manual: Manual, tls: Certificate | None) -> Results:
    crawlers = EVERYONE if manual is JDK and not tls else [OURS, WGET2]
    manual = JDK_MODULE if bench.quick else manual
    first_run: set[str] = set()

    def count_pages() -> int:
        pages = site.take_pages()
        if not first_run:
            first_run.update(pages)
        if not pages or pages != first_run:
            raise BenchError(f"this run fetched {len(pages)} pages and the first {len(first_run)};"
                             f" they differ in {sorted(pages ^ first_run)[:5]}")
        return len(pages)

    with StaticSite(manual.root, tls) as site:
        job = Job(site.url(manual.start), tls.file if tls else None)
        return race(bench, [Entrant(crawler, job, count_pages) for crawler in crawlers])


def generated_entrant(crawler: Crawler, site: GeneratedSite, concurrency: int | None = None,
                      cores: Sequence[int] = CORES[:1]) -> Entrant:
    return Entrant(crawler, Job(site.url(), concurrency=concurrency),
                   lambda: site.confirm_each_page_once().distinct, cores)


def crawl_generated(bench: Bench, page_bytes: int) -> Results:
    with ExitStack() as stack:
        entrants = []
        for crawler in EVERYONE:
            pages = bench.size(crawler.page_limit or 40_000, 200)
            site = stack.enter_context(GeneratedSite(pages, page_bytes))
            entrants.append(generated_entrant(crawler, site))
        results = race(bench, entrants)
    return results


def crawl_with_many_connections(bench: Bench, latency_ms: int) -> Results:
    crawler = Crawler(OURS.name, OURS.command, runs=3)
    with GeneratedSite(bench.size(150_000, 3000), latency_ms=latency_ms) as site:
        return race(bench, [generated_entrant(crawler, site, MANY_CONNECTIONS)])


def crawl_with_threads(bench: Bench) -> Results:
    def with_threads(count: int) -> Crawler:
        option = f"--threads={count}"
        return Crawler(option, lambda job: [*sitemapper_command(job), option])

    with GeneratedSite(bench.size(40_000, 2000)) as site:
        return race(bench, [generated_entrant(with_threads(count), site, cores=CORES[:2])
                            for count in (1, 2)])


def add_table(bench: Bench, title: str, results: Results) -> None:
    first = next(iter(results.values()))
    bench.report.heading(title)
    bench.report.table(
        ["Crawler", "Pages", "Runs", "CPU µs/page", "Relative CPU", "Pages/s", "Peak MB"],
        [[name, result.pages, result.runs, result.cpu_us_per_page,
          result.cpu_us_per_page / first.cpu_us_per_page, result.pages_per_second,
          result.cost.peak_mb] for name, result in results.items()])


def compare_with_peers(bench: Bench, tls: Certificate) -> float:
    """Returns the CPU microseconds that a small page costs."""
    workloads: dict[str, Callable[[], Results]] = {
        **{manual.name + way: partial(crawl_manual, bench, manual, certificate)
           for manual in MANUALS for way, certificate in (("", None), (OVER_TLS, tls))},
        LARGE_PAGES: lambda: crawl_generated(bench, 32 * 1024),
        SMALL_PAGES: lambda: crawl_generated(bench, 4 * 1024),
    }
    cpu_us: dict[str, dict[str, float]] = {}
    for title, crawl in workloads.items():
        progress(title)
        results = crawl()
        add_table(bench, title, results)
        cpu_us[title] = {name: result.cpu_us_per_page for name, result in results.items()}
    bench.report.chart("Pages per CPU-second", {
        title: {name: 1e6 / us for name, us in row.items()} for title, row in cpu_us.items()
        if not title.endswith(OVER_TLS)})
    for title, peer, target in TARGETS:
        if peer.installed:
            ratio = cpu_us[title][peer.name] / cpu_us[title][OURS.name]
            bench.report.at_least(f"{title}: pages per CPU-second over {peer.name}", ratio, target)
    return cpu_us[SMALL_PAGES][OURS.name]


def report_many_connections(bench: Bench, latency_ms: int, usual_cpu_us: float) -> None:
    setting = f"{MANY_CONNECTIONS} connections and {latency_ms} ms of latency"
    title = f"{SMALL_PAGES}, {setting}"
    progress(title)
    results = crawl_with_many_connections(bench, latency_ms)
    add_table(bench, title, results)
    if latency_ms:
        allowed = MANY_CONNECTIONS * 1000 // latency_ms
        bench.report.at_least(f"Share of the {allowed:,} pages/s that latency allows",
                              100 * results[OURS.name].pages_per_second / allowed, 85, "%")
    bench.report.at_most(f"CPU per page with {setting}, over 50 connections",
                         results[OURS.name].cpu_us_per_page / usual_cpu_us, 1.2)


def report_second_thread(bench: Bench) -> None:
    title = "A second thread, on the generated 4 KB pages"
    progress(title)
    results = crawl_with_threads(bench)
    add_table(bench, title, results)
    if len(CORES) < 3:
        bench.report.paragraph("For want of a third core, both rows share one with the server.")
    one, two = (result.cpu_us_per_page for result in results.values())
    bench.report.at_most("CPU per page with two threads, over one", two / one, 1.15)


def run(bench: Bench) -> None:
    bench.report.paragraph(
        "Medians, with the crawler on one core and the server on another. CPU is user plus system "
        "time. The server confirms that every run fetched the same pages; slow crawlers get "
        "smaller generated sites.")
    if missing := [crawler.name for crawler in EVERYONE if not crawler.installed]:
        bench.report.paragraph(f"Not installed (see `make bench-deps`): {', '.join(missing)}.")
    with bench.scratch() as folder:
        small_page_cpu_us = compare_with_peers(bench, Certificate.make(folder / "server"))
    for latency_ms in 0, LATENCY_MS:
        report_many_connections(bench, latency_ms, small_page_cpu_us)
    report_second_thread(bench)
