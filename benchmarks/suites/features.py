"""Every command, format and costly option, on sites of four sizes. $PAGES sets the largest."""

import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from kit.bench import BUILD, SITEMAPPER, Bench, progress
from kit.measure import Command, Cost
from kit.report import Cell
from kit.sites import GeneratedSite, StaticSite
from servers import Redis

# Nothing is tuned to these.
REAL_DOCS = Path("/usr/share/doc/postgresql-doc-15/html")
FORMATS = ["jsonl", "csv", "links", "urls", "sitemap", "sqlite", "graphml", "gexf", "dot", "nodes",
           "edges", "gocrawl", "natto"]
SHAPING = ["--collapse-redirects", "--drop-navigation", "--top=2000"]
# The largest site takes these in one crawl.
OPTIONS: dict[str, Command] = {
    "--depth": ["--depth=1000"],
    "--include, --exclude, --rewrite": ["--include=^http", r"--exclude=[?&]sort=|\.zip$",
                                        "--rewrite=/old/ /new/"],
    "--header": ["--header=X-Team: web"],
    "--keyword": ["--keyword=thread safe"],
    "--keyword-regex": [r"--keyword-regex=\b[0-9]+ (kB|MB)\b"],
    "--select, --extract": ["--select=a", "--extract=heading=h1"],
    "--audit": ["--audit", "--offline"],
    "--compress": ["--compress"],
    "--disk-visited": ["--disk-visited"],
}
RENDERED_PAGES = 50

Costs = dict[str, Cost]  # by job


class Jobs:
    """Times jobs on one site. None of them asks anything of another site."""

    def __init__(self, bench: Bench, url: str, folder: Path) -> None:
        self.costs: Costs = {}
        self._bench = bench
        self._url = url
        self._site: Command = [url, "-c", 50]
        self._folder = folder
        self._data = folder / "data"
        self._time("crawl", [SITEMAPPER, *self._site, "--quiet"], folder)
        self.pages: int = json.loads((self._data / "crawl.json").read_text())["counters"]["crawled"]

    def _time(self, name: str, command: Command, folder: Path,
              output: Path = Path(os.devnull)) -> None:
        progress(f"  {name}")
        self.costs[name] = self._bench.measure(command, folder, statuses=(0, 1), output=output)

    def run(self, name: str, *arguments: str | int | Path) -> None:
        with self._bench.scratch() as folder:
            self._time(name, [SITEMAPPER, *arguments, "--quiet"], folder)

    def crawl_with_each_option(self) -> None:
        """With the jobs that make a file for each page."""
        for name, options in OPTIONS.items():
            self.run(f"crawl {name}", *self._site, *options)
        self.run("crawl --save", *self._site, "--save")
        self.run("download --html", "download", *self._site, "--html", "--yes")

    def render(self) -> None:
        self.run(f"crawl --render always --max-pages {RENDERED_PAGES}", *self._site, "--offline",
                 "--render=always", f"--max-pages={RENDERED_PAGES}")

    def _crawl_again(self) -> None:
        with self._bench.scratch() as folder:
            self._time("examples/list_pages.c", [BUILD / "list-pages", self._url], folder)
        self.run("crawl, options together", *self._site,
                 *(word for options in OPTIONS.values() for word in options))
        with Redis() as redis:
            self.run("crawl --redis", *self._site, "--redis", redis.url())
        self.run("crawl --since", *self._site, "--since", self._data)
        self.run("crawl --resume", "--resume", "--dir", self._data)
        self.run("check --fragments", "check", *self._site, "--offline", "--fragments")
        table = self._folder / "moves.csv"
        self._bench.measure([SITEMAPPER, "export", self._data, "--format=urls", "--quiet"],
                            self._folder, output=table)
        table.write_text("".join(f"{url},{url}\n" for url in table.read_text().split()))
        self.run("check --redirects", "check", "--redirects", table, "-c", 50, "--offline")
        self.run("download --manifest", "download", *self._site, "--manifest=files.txt")

    def _serve(self) -> None:
        """Until it has listed the first pages."""
        output = self._folder / "served.txt"
        output.touch()
        command: Command = ["sh", "-c", 'echo $$; exec "$@"', "sh", SITEMAPPER, "serve", self._data]
        with ThreadPoolExecutor(1) as pool:
            timing = pool.submit(self._time, "serve", command, self._folder, output)
            while output.read_text().count("\n") < 2 and not timing.done():
                time.sleep(0.01)
            if not timing.done():
                pid, address = output.read_text().split()
                try:
                    url = urlsplit(address)
                    connection = HTTPConnection(url.netloc)
                    for path in url.path, f"{url.path}api/pages":
                        connection.request("GET", path)
                        connection.getresponse().read()
                    connection.close()
                finally:
                    os.kill(int(pid), signal.SIGINT)
            timing.result()

    def _read_crawl(self) -> None:
        data = self._data
        self.run("report, which builds the index", "report", data)
        self.run("report --json", "report", data, "--json")
        self.run("diff", "diff", data, data)
        self.run("diff --map", "diff", data, data, f"--map={urlsplit(self._url).netloc}=new.test")
        self.run("view", "view", data, "-o", "map.html")
        self._serve()
        for name in FORMATS:
            # The others can do without a file, and go to the null device.
            output = "out" if name in ("sitemap", "sqlite") else "-"
            self.run(f"export {name}", "export", data, "--format", name, "-o", output)
        self.run("export gexf, shaped", "export", data, "--format=gexf", *SHAPING)

    def run_every_command(self) -> None:
        self._crawl_again()
        self._read_crawl()


def time_site(bench: Bench, url: str, each_option: bool = True, render: bool = False) -> Jobs:
    with bench.scratch() as folder:
        jobs = Jobs(bench, url, folder)
        if each_option:
            jobs.crawl_with_each_option()
        if render:
            jobs.render()
        jobs.run_every_command()
    return jobs


def run(bench: Bench) -> None:
    most = bench.pages(1_000_000, 2000)
    with GeneratedSite(10, validators=True) as site:
        tiny = time_site(bench, site.url(), render=True)
    with StaticSite(REAL_DOCS) as docs:
        real = time_site(bench, docs.url("/index.html"), render=True)
    real.run("check FOLDER --fragments", "check", REAL_DOCS, "--offline", "--fragments")
    with GeneratedSite(most // 20, validators=True) as site:
        medium = time_site(bench, site.url())
    with GeneratedSite(most, validators=True) as site:
        large = time_site(bench, site.url(), each_option=False)

    def cpu(jobs: Jobs, name: str, scale: float) -> Cell:
        return jobs.costs[name].cpu_seconds * scale if name in jobs.costs else ""

    rows: list[list[Cell]] = [
        [f"`{name}`", cpu(tiny, name, 1e3), cpu(real, name, 1e3),
         cpu(medium, name, 1e6 / medium.pages), cpu(large, name, 1e6 / large.pages),
         large.costs[name].peak_mb if name in large.costs else ""] for name in real.costs]
    bench.report.paragraph(
        "CPU is user plus system time, of one run on one core. The example crawls through "
        "libsitemapper.so with its defaults, so it writes a crawl folder and calls back for pages. "
        "The browser's own CPU is left out, and the suite `render` has it.")
    bench.report.table(["Job", "10 pages, CPU ms", f"PostgreSQL docs, {real.pages} URLs, CPU ms",
                        f"{medium.pages:,} pages, CPU µs/page",
                        f"{large.pages:,} pages, CPU µs/page", "Peak MB"], rows)
