"""The default pace against real servers that have a limit, beside the -c that suits each."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from kit.bench import CORES, SITEMAPPER, Bench, progress
from kit.measure import BenchError
from kit.report import Cell
from kit.sites import GeneratedSite
from servers import Apache, Nginx, PhpFpm, Server

LATENCY_MS = 20
LOG = "access_log statuses.log status;"
LOG_FORMAT = "log_format status $status;"
PHP_PAGE = """<?php usleep(%d); $n = (int)substr($_SERVER['NAME'], 1); echo "<title>$n</title>";
for ($k = 10 * $n + 1; $k <= 10 * $n + 10 && $k < %d; $k++) echo "<a href=/$k>more</a>";"""


@dataclass(frozen=True)
class Limited:
    title: str
    server: Server
    best_concurrency: int  # the most that the limit allows


@contextmanager
def limited_nginx(site: GeneratedSite, limit: str, zone: str) -> Iterator[Nginx]:
    with Nginx(f"{LOG} location / {{ {limit} proxy_pass {site.url('')}; }}",
               f"{LOG_FORMAT} {zone}") as nginx:
        yield nginx


def limited_servers(site: GeneratedSite, folder: Path) -> Iterator[Limited]:
    for status in 403, 444, 508:
        with limited_nginx(site, f"limit_conn all 12; limit_conn_status {status};",
                           "limit_conn_zone $server_port zone=all:1m;") as nginx:
            yield Limited(f"nginx, `limit_conn` 12, status {status}", nginx, 12)
    for status, burst in (429, 10), (403, 40):
        limit = f"limit_req zone=all burst={burst} nodelay; limit_req_status {status};"
        with limited_nginx(site, limit,
                           "limit_req_zone $server_port zone=all:1m rate=200r/s;") as nginx:
            yield Limited(f"nginx, `limit_req` 200/s, burst {burst}, status {status}", nginx, 4)

    prefork = ("StartServers 5\nServerLimit 5\nMaxRequestWorkers 5\nKeepAlive On\n"
               f"CustomLog statuses.log %>s\nProxyPass / {site.url()}")
    with Apache(folder, "mpm_prefork proxy proxy_http", prefork) as apache:
        yield Limited("Apache prefork, five workers", apache, 5)

    script = folder / "page.php"
    script.write_text(PHP_PAGE % (LATENCY_MS * 1000, site.pages))
    with PhpFpm() as fpm, Nginx(f"{LOG} location / {{ {fpm.directives(script)} }}",
                                LOG_FORMAT) as nginx:
        yield Limited("PHP-FPM, two workers", nginx, 2)


def crawl(bench: Bench, server: Server, pages: int, *options: str) -> tuple[float, float]:
    """The seconds that it took, and the percentage of its requests that were refused."""
    log = server.folder / "statuses.log"
    log.write_text("")
    with bench.scratch() as folder:
        cost = bench.measure([SITEMAPPER, server.url(), "--quiet", "--ignore-robots", *options],
                             folder, CORES)
        counters = json.loads((folder / "data/crawl.json").read_text())["counters"]
    if (counters["crawled"], counters["errors"]) != (pages, 0):
        raise BenchError(f"the site has {pages} pages and no errors, but the crawl has {counters}")
    statuses = log.read_text().split()
    return cost.wall_seconds, 100 * (1 - statuses.count("200") / len(statuses))


def run(bench: Bench) -> None:
    pages = bench.pages(1000, 100)
    bench.report.paragraph(f"{pages:,} pages that take {LATENCY_MS} ms each; one run. Every crawl "
                           "had all the pages and no error.")
    rows: list[list[Cell]] = []
    with GeneratedSite(pages, latency_ms=LATENCY_MS) as site, bench.scratch() as folder:
        for limited in limited_servers(site, folder):
            progress(limited.title)
            seconds, refused = crawl(bench, limited.server, pages)
            best_seconds, _ = crawl(bench, limited.server, pages, f"-c{limited.best_concurrency}")
            rows.append([limited.title, seconds, best_seconds, refused])
            bench.report.at_most(f"{limited.title}: time", seconds / best_seconds, 1.5)
            bench.report.at_most(f"{limited.title}: refused", refused, 5, "%")
    bench.report.table(["Server", "Default, s", "Best -c, s", "Refused, %"], rows)
