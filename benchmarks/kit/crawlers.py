"""sitemapper and its peers, each at its best settings and kept to the start URL's host."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from kit.bench import PEERS, SITEMAPPER, SOURCES, find_peer
from kit.measure import Command

SPIDER_RS_MODULE = PEERS / "node_modules/@spider-rs/spider-rs"


@dataclass(frozen=True)
class Job:
    url: str
    authority: Path | None = None  # the certificate to trust
    concurrency: int | None = None  # for a site with latency


@dataclass(frozen=True)
class Crawler:
    name: str
    command: Callable[[Job], Command]
    installed: bool = True
    runs: int = 5
    page_limit: int | None = None  # a slow crawler gets generated sites of this size
    statuses: tuple[int, ...] = (0,)
    spare_tries: int = 0


def sitemapper_command(job: Job) -> Command:
    trust = [f"--cacert={job.authority}"] if job.authority else []
    return [SITEMAPPER, job.url, "--quiet", f"--concurrency={job.concurrency or 50}", *trust]


def wget2_command(job: Job, limits: Sequence[str] = ("--max-threads=8",)) -> Command:
    trust = [f"--ca-certificate={job.authority}", "--no-ocsp"] if job.authority else []
    return ["wget2", "--quiet", "-r", "-l", "0", "--delete-after", "--follow-tags=a/href",
            *limits, *trust, job.url]


def _spider_rs_command(job: Job) -> Command:
    return ["node", SOURCES / "peers/spider_rs.js", SPIDER_RS_MODULE, job.url]


def _scrapy_command(job: Job) -> Command:
    return ["scrapy", "runspider", SOURCES / "peers/scrapy_map.py", "-a", f"url={job.url}",
            "-o", "pages.jsonl"]


OURS = Crawler("sitemapper", sitemapper_command)
# wget2 exits with 8 when a link is broken.
WGET2 = Crawler("wget2", wget2_command, bool(find_peer("wget2")), statuses=(0, 8), spare_tries=4)
SPIDER_RS = Crawler("spider-rs", _spider_rs_command, SPIDER_RS_MODULE.is_dir(), runs=3,
                    page_limit=5000)
SCRAPY = Crawler("Scrapy", _scrapy_command, bool(find_peer("scrapy")), runs=1, page_limit=1500)
