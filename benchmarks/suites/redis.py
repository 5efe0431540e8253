"""How a crawl shared through Redis scales, and what it costs Redis. $PAGES sets the larger size."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from kit.bench import CORES, SITEMAPPER, Bench, progress
from kit.measure import Cost
from kit.sites import GeneratedSite
from servers import Redis

LATENCY_MS = 50
CONCURRENCY = 50


@dataclass(frozen=True)
class Run:
    wall_seconds: float
    crawler_cpu_seconds: float
    redis_cpu_seconds: float
    final_bytes: float  # in Redis
    peak_bytes: float


def redis_cpu_seconds(redis: Redis) -> float:
    return redis.figure("used_cpu_sys") + redis.figure("used_cpu_user")


def crawl(bench: Bench, site: GeneratedSite, processes: int, *redis_options: str) -> Run:
    with (Redis(*redis_options) as redis, bench.scratch() as folder,
          ThreadPoolExecutor(processes) as pool):
        def run_one(number: int) -> Cost:
            return bench.measure([SITEMAPPER, site.url(), "--redis", redis.url(), "--dir", number,
                                  "-c", CONCURRENCY, "--threads", 1], folder, CORES)

        empty_bytes = redis.figure("used_memory")
        start = time.monotonic()
        costs = list(pool.map(run_one, range(processes)))
        wall_seconds = time.monotonic() - start
        site.confirm_each_page_once()
        return Run(wall_seconds, sum(cost.cpu_seconds for cost in costs), redis_cpu_seconds(redis),
                   redis.figure("used_memory") - empty_bytes,
                   redis.figure("used_memory_peak") - empty_bytes)


def measure_scaling(bench: Bench) -> None:
    pages = bench.size(40_000, 4_000)
    runs = {}
    with GeneratedSite(pages, latency_ms=LATENCY_MS) as site:
        for processes in 1, 2, 4:
            progress(f"{pages:,} slow pages, processes: {processes}")
            runs[processes] = crawl(bench, site, processes)
    speed_up = {count: runs[1].wall_seconds / run.wall_seconds for count, run in runs.items()}

    bench.report.heading("Scaling")
    bench.report.paragraph(f"{pages:,} pages that take {LATENCY_MS} ms each, and -c {CONCURRENCY} "
                           "for every process. Each page was requested once.")
    bench.report.table(
        ["Processes", "Pages/s", "Speed-up", "Redis CPU µs/page"],
        [[count, pages / run.wall_seconds, speed_up[count], run.redis_cpu_seconds / pages * 1e6]
         for count, run in runs.items()])
    bench.report.at_least("Four processes against one", speed_up[4], 3.5)


def measure_cost(bench: Bench) -> None:
    most = bench.pages(1_000_000, 100_000)
    rows: list[list[str | float]] = []
    for pages, append_only in (most // 10, "no"), (most // 10, "yes"), (most, "no"):
        progress(f"{pages:,} fast pages, append-only file: {append_only}")
        with GeneratedSite(pages) as site:
            run = crawl(bench, site, 4, "--appendonly", append_only)
        rows.append([pages, append_only, run.redis_cpu_seconds / pages * 1e6,
                     pages / run.redis_cpu_seconds, run.final_bytes / pages, run.peak_bytes / pages,
                     run.crawler_cpu_seconds / pages * 1e6])

    bench.report.heading("What Redis spends")
    bench.report.paragraph("Four processes on a site with no latency. The peak includes the queue.")
    bench.report.table(["Pages", "Append-only", "Redis CPU µs/page", "Pages/s on a whole core",
                        "Bytes/URL at the end", "Bytes/URL at the peak", "Crawler CPU µs/page"],
                       rows)
    bench.report.at_most("Redis's memory per URL", run.final_bytes / most, 40, " bytes")


def run(bench: Bench) -> None:
    measure_scaling(bench)
    measure_cost(bench)
