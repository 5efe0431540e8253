"""Rendering a React application beside Playwright, with every process of the browser counted."""

import contextlib
import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kit.bench import CORES, PEERS, SITEMAPPER, SOURCES, Bench, progress
from kit.measure import BenchError, Command
from servers import Nginx, environment_without_proxies

MODULES = PEERS / "node_modules"
BROWSER = shutil.which("chromium-headless-shell")
SHELL = '<!doctype html><title>Shop</title><div id="root"></div><script src="/shop.js"></script>'
SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Run:
    cpu_seconds: float
    wall_seconds: float
    memory_mb: list[float]  # of all processes, sample by sample
    links: dict[str, set[str]]  # by page


def write_shop(root: Path, pages: int, shell_every: int) -> None:
    """A page that is no shell has the same text and links in its HTML."""
    for folder in ("api", "p"):
        (root / folder).mkdir()
    for n in range(pages):
        text = [f"Paragraph {k} about product {n}. " * 12 for k in range(8)]
        related = [(n * 8 + k) % pages for k in range(1, 9)]
        (root / f"api/{n}.json").write_text(json.dumps({"name": f"Product {n}", "text": text}))
        (root / f"api/{n}-related.json").write_text(json.dumps(related))
        (root / f"p/{n}").write_text(SHELL if n % shell_every == 0 else (
            f"<!doctype html><title>Shop</title><h1>Product {n}</h1><p>{'<p>'.join(text)}<ul>"
            + "".join(f'<li><a href="/p/{other}">Product {other}</a>' for other in related)))
    subprocess.run([MODULES / ".bin/esbuild", SOURCES / "peers/shop.jsx", "--bundle", "--minify",
                    "--jsx=automatic", "--log-level=error", f"--outfile={root / 'shop.js'}"],
                   env={**os.environ, "NODE_PATH": str(MODULES)}, check=True)


@contextlib.contextmanager
def shop(bench: Bench, pages: int, shell_every: int) -> Iterator[str]:
    with bench.scratch() as root:
        write_shop(root, pages, shell_every)
        with Nginx(f'root "{root}"; default_type text/html;'
                   " location = /shop.js { expires 1y; }") as server:
            yield server.url("/p/0")


def sample(pid: int) -> tuple[int, int]:
    """The clock ticks and private resident pages of a process, with all that it has started."""
    ticks = pages = 0
    with contextlib.suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        ticks = sum(map(int, fields[11:15]))
        _, resident, shared, *_ = map(int, Path(f"/proc/{pid}/statm").read_text().split())
        pages = resident - shared
        for task in Path(f"/proc/{pid}/task").iterdir():
            with contextlib.suppress(OSError):
                for child in (task / "children").read_text().split():
                    child_ticks, child_pages = sample(int(child))
                    ticks += child_ticks
                    pages += child_pages
    return ticks, pages


def measure(bench: Bench, command: Command) -> Run:
    """By sampling, since a browser that is killed reports its processes' time to nobody."""
    words = ["taskset", "--cpu-list", ",".join(map(str, CORES)), *map(str, command)]
    env = {**environment_without_proxies(), "NODE_PATH": str(MODULES)}
    samples = []
    with bench.scratch() as folder, (folder / "out").open("w+") as output:
        start = time.monotonic()
        with subprocess.Popen(words, cwd=folder, env=env, stdout=output) as process:
            while process.poll() is None:
                samples.append(sample(process.pid))
                time.sleep(SAMPLE_SECONDS)
        wall_seconds = time.monotonic() - start
        if process.returncode:
            raise BenchError(f"{' '.join(words)} ended with status {process.returncode}")
        output.seek(0)
        links = {record["url"]: {link["url"] for link in record["links"]}
                 for record in map(json.loads, output)}
    return Run(max(ticks for ticks, _ in samples) / os.sysconf("SC_CLK_TCK"), wall_seconds,
               [pages * os.sysconf("SC_PAGESIZE") / 1e6 for _, pages in samples], links)


def ours(bench: Bench, url: str, pages: int) -> Run:
    run = measure(bench, [SITEMAPPER, url, "--quiet", f"--browser={BROWSER}", "-o", "-"])
    if len(run.links) != pages or not all(run.links.values()):
        raise BenchError(f"sitemapper did not find the links of all {pages} pages")
    return run


def compare(bench: Bench, site: str, pages: int, shell_every: int, target: float) -> None:
    progress(f"  {site}")
    with shop(bench, pages, shell_every) as url:
        runs = {"sitemapper": ours(bench, url, pages),
                "playwright-core": measure(
                    bench, ["node", SOURCES / "peers/playwright_map.js", url, str(BROWSER)])}
    mine, theirs = runs.values()
    if mine.links != theirs.links:
        differing = [url for url in mine.links if mine.links[url] != theirs.links.get(url)]
        raise BenchError(f"{site}: the two found different links, on {differing[:5]}")
    bench.report.heading(f"{site}, {pages} pages")
    bench.report.table(["Crawler", "CPU ms/page", "Seconds", "Peak MB"],
                       [[name, run.cpu_seconds / pages * 1000, run.wall_seconds, max(run.memory_mb)]
                        for name, run in runs.items()])
    bench.report.at_least(f"{site}: pages per CPU-second over Playwright",
                          theirs.cpu_seconds / mine.cpu_seconds, target)


def watch_memory(bench: Bench, pages: int) -> None:
    progress("  memory")
    with shop(bench, pages, 1) as url:
        memory = ours(bench, url, pages).memory_mb
    first, second = max(memory[:len(memory) // 2]), max(memory[len(memory) // 2:])
    bench.report.heading(f"Memory over {pages:,} rendered pages")
    bench.report.table(["Peak MB, first half", "Peak MB, second half"], [[first, second]])
    bench.report.at_most("Peak memory, second half over first", second / first, 1.15)


def run(bench: Bench) -> None:
    if not BROWSER or not (MODULES / "playwright-core").exists():
        bench.report.paragraph("Not installed (see `make bench-deps`): the browser or Playwright.")
        return
    bench.report.paragraph(
        "CPU time and private resident memory of every process, start-up included, sampled ten "
        "times a second. Both tools drive the same browser, and found the same links. Playwright "
        "opens a page for each URL and waits for its network to be idle.")
    compare(bench, "Every page a shell", bench.size(80, 10), 1, 2.5)
    compare(bench, "One page in twenty a shell", bench.size(160, 20), 20, 10)
    watch_memory(bench, bench.pages(1200, 20))
