"""A distant server, where round trips take the time and not the CPU."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from kit import slow_link
from kit.bench import CORES, SITEMAPPER, Bench, progress
from kit.crawlers import WGET2, Job, wget2_command
from kit.measure import BenchError, Command
from kit.sites import POSTGRESQL, StaticSite
from servers import Certificate

ROUND_TRIP_MS = 80
CONCURRENCY = 32
PROTOCOLS = {  # whether each has TLS, and HTTP/2
    "HTTP/1.1": (False, False),
    "HTTP/1.1 over TLS": (True, False),
    "HTTP/2": (True, True),
}


def commands(job: Job, has_http2: bool) -> dict[str, tuple[Command, Command]]:
    """Ours and wget2's, by their settings."""
    trust = [f"--cacert={job.authority}"] if job.authority else []
    ours: Command = [SITEMAPPER, job.url, "--quiet", *trust]
    # Over HTTP/2, each of its threads has many requests in flight.
    limit = (["--max-threads=1", f"--http2-request-window={CONCURRENCY}"] if has_http2
             else [f"--max-threads={CONCURRENCY}"])
    return {"Defaults": (ours, wget2_command(job, [])),
            f"{CONCURRENCY} at once": ([*ours, f"-c{CONCURRENCY}"], wget2_command(job, limit))}


def time_crawls(bench: Bench, protocol: str) -> dict[str, tuple[float, float]]:
    has_tls, has_http2 = PROTOCOLS[protocol]
    seconds = {}
    with bench.scratch() as folder:
        tls = Certificate.make(folder / "server", f"IP:{slow_link.FAR}") if has_tls else None
        with StaticSite(POSTGRESQL.root, tls, has_http2) as site:
            url = site.url(POSTGRESQL.start).replace("127.0.0.1", slow_link.FAR)
            job = Job(url, tls.file if tls else None)
            for settings, (ours, theirs) in commands(job, has_http2).items():
                progress(f"{protocol}: {settings}")
                our_cost = bench.repeat(ours, 1, CORES)
                pages = site.take_pages()
                their_cost = bench.repeat(theirs, 1, CORES, WGET2.statuses)
                if site.take_pages() != pages:
                    raise BenchError("the two crawlers fetched different pages")
                seconds[settings] = our_cost.wall_seconds, their_cost.wall_seconds
    return seconds


def run(bench: Bench) -> None:
    if not WGET2.installed:
        raise BenchError("wget2 is missing: run `make bench-deps`")
    round_trip_ms = bench.size(ROUND_TRIP_MS, 4)
    bench.report.paragraph(f"{POSTGRESQL.name} behind nginx, with round trips of {round_trip_ms} "
                           "ms; one run. Over TLS the pages are gzipped.")
    with ProcessPoolExecutor(1, get_context("fork")) as inside:
        inside.submit(slow_link.enter, round_trip_ms).result()
        results = {f"{protocol}, {settings.lower()}": seconds for protocol in PROTOCOLS
                   for settings, seconds in
                   inside.submit(time_crawls, bench, protocol).result().items()}
    bench.report.table(["Crawl", "sitemapper, s", "wget2, s"],
                       [[title, *seconds] for title, seconds in results.items()])
    for title, (ours, theirs) in results.items():
        bench.report.at_most(f"{title}: time over wget2's", ours / theirs, 1.1)
