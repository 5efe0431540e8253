"""The sites that the benchmarks crawl. Each is served within a `with` block."""

import gzip
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from kit.bench import BUILD
from kit.measure import BenchError
from servers import Certificate, Nginx, Server

JDK_DOCS = Path("/usr/share/doc/openjdk-17-doc/api")


@dataclass(frozen=True)
class Manual:
    """A real site, as Debian packages it."""

    name: str
    root: Path
    start: str = "/index.html"


JDK = Manual("JDK docs", JDK_DOCS)
JDK_MODULE = Manual("JDK docs", JDK_DOCS / "java.sql", "/module-summary.html")
RUST = Manual("Rust docs", Path("/usr/share/doc/rust-doc/html"))
PYTHON = Manual("Python docs", Path("/usr/share/doc/python3.11/html"))
POSTGRESQL = Manual("PostgreSQL docs", Path("/usr/share/doc/postgresql-doc-15/html"))


@dataclass(frozen=True)
class Counts:
    requests: int  # for pages
    distinct: int
    strays: int  # requests that got a 404
    sent_bytes: int
    tenth_seconds: list[float]  # how long each tenth of the site took


class GeneratedSite(Server):
    """The site of benchmarks/server, whose --help explains the settings."""

    def __init__(self, pages: int, page_bytes: int = 4096, latency_ms: int = 0,
                 private_links: int = 0, sitemaps: bool = False, validators: bool = False) -> None:
        super().__init__()
        self.pages = pages
        self._options = [f"--pages={pages}", f"--page-bytes={page_bytes}",
                         f"--latency-ms={latency_ms}", f"--private-links={private_links}"]
        if sitemaps:
            self._options.append("--sitemaps")
        if validators:
            self._options.append("--validators")

    def command(self) -> Sequence[str | Path]:
        return [BUILD / "site-server", f"--port={self.port}", *self._options]

    def change_some_pages(self) -> None:
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", "/-/change")
        connection.getresponse()
        connection.close()

    def take_counts(self) -> Counts:
        """What was asked for since the last call."""
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", "/-/counts")
        counts = Counts(**json.load(connection.getresponse()))
        connection.request("GET", "/-/reset")
        connection.getresponse()
        connection.close()
        return counts

    def confirm_each_page_once(self) -> Counts:
        counts = self.take_counts()
        if (counts.requests, counts.distinct, counts.strays) != (self.pages, self.pages, 0):
            raise BenchError(f"the site has {self.pages} pages, and its server saw {counts}")
        return counts


class StaticSite(Nginx):
    """A folder behind nginx. With a certificate, a copy that was gzipped beforehand."""

    def __init__(self, root: Path, tls: Certificate | None = None, has_http2: bool = True) -> None:
        if not root.is_dir():
            raise BenchError(f"{root} is missing: run `make bench-deps`")
        directives = "root gzipped; gzip_static always;" if tls else f'root "{root}";'
        log = "log_format pages '$status $sent_http_content_type $server_protocol $request_uri';"
        super().__init__(f"{directives} access_log pages.log pages;", log, tls, has_http2)
        self._page_prefix = f"200 text/html HTTP/{'2.0' if tls and has_http2 else '1.1'} "
        if tls:
            self._gzip_copy(root)

    def _gzip_copy(self, root: Path) -> None:
        """Compressing for each request would make the server the slower side."""
        for source in root.rglob("*"):
            if source.is_file():
                copy = self.folder / "gzipped" / f"{source.relative_to(root)}.gz"
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(gzip.compress(source.read_bytes(), compresslevel=6))

    def take_pages(self) -> set[str]:
        """The pages served since the last call, over the protocol that this site is there for."""
        time.sleep(0.05)  # nginx logs a request after answering it
        log = self.folder / "pages.log"
        lines = log.read_text().splitlines()
        log.write_text("")
        return {line.removeprefix(self._page_prefix) for line in lines
                if line.startswith(self._page_prefix)}
