"""Checking a folder offline with fragments, beside lychee."""

import json
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlsplit

from kit.bench import SITEMAPPER, Bench, find_peer, progress
from kit.measure import BenchError, Command, Cost, median
from kit.sites import JDK_DOCS

# A broken link: the file that has it, and its target as a path with any fragment.
Link = tuple[str, str]


def as_path(url: str) -> str:
    return unquote(urlsplit(url)._replace(scheme="", netloc="").geturl())


def run_tool(bench: Bench, name: str, command: Command, runs: int, status: int) -> tuple[Cost, str]:
    progress(f"  {name}")
    with bench.scratch() as folder:
        output = folder / "report.json"
        costs = [bench.measure(command, folder, statuses=(0, status), output=output)
                 for _ in range(bench.size(runs, 1))]
        return median(costs), output.read_text()


def run_ours(bench: Bench, root: Path) -> tuple[Cost, set[Link]]:
    # Mounted at its own path, the folder has the same URLs for both tools.
    command: Command = [SITEMAPPER, "check", root, "--offline", "--fragments", "--json",
                        f"--base-url={root}"]
    cost, report = run_tool(bench, "sitemapper", command, runs=5, status=1)
    return cost, {(place["file"], as_path(problem["url"]))
                  for problem in json.loads(report)["problems"] for place in problem["references"]}


def run_lychee(bench: Bench, lychee: str, root: Path) -> tuple[Cost, set[Link]]:
    command: Command = [lychee, "--offline", "--include-fragments", "--no-progress",
                        "--format=json", f"--root-dir={root}", f"{root}/**/*.html",
                        f"{root}/**/*.css"]
    cost, report = run_tool(bench, "lychee", command, runs=3, status=2)
    links = set()
    for page, errors in json.loads(report)["error_map"].items():
        # sitemapper reports a link out of the folder, and does not read the file behind it.
        if not Path(page).resolve().is_relative_to(root):
            continue
        for error in errors:
            # lychee lists a missing file once for each fragment.
            file = as_path(urldefrag(error["url"]).url)
            links.add((page, as_path(error["url"]) if Path(file).exists() else file))
    return cost, links


def explain(root: Path, target: str) -> str:
    """Why only sitemapper calls `target` broken."""
    path = Path(target)
    if not path.exists() or path.resolve().is_relative_to(root):
        raise BenchError(f"only sitemapper finds {target} broken")
    if path.is_relative_to(root):
        return "Only sitemapper: a symbolic link leads out of the folder"
    return "Only sitemapper: the file exists, but outside the folder"


def compare(bench: Bench, root: Path, ours: set[Link], theirs: set[Link]) -> None:
    # A missing anchor in a file outside the folder is, to sitemapper, a missing file.
    missed = {(page, target) for page, target in theirs - ours
              if (page, urldefrag(target).url) not in ours}
    if missed:
        raise BenchError(f"only lychee finds {sorted(missed)[:5]} broken")
    groups = {"Both": ours & theirs}
    for link in sorted(ours - theirs):
        groups.setdefault(explain(root, link[1]), set()).add(link)
    bench.report.table(["Found by", "Targets", "Links"],
                       [[name, len({target for _, target in links}), len(links)]
                        for name, links in groups.items()])


def run(bench: Bench) -> None:
    root = (JDK_DOCS / "java.sql" if bench.quick else JDK_DOCS).resolve()
    if not root.is_dir():
        raise BenchError(f"{root} is missing: run `make bench-deps`")
    costs = {}
    costs["sitemapper"], ours = run_ours(bench, root)
    if lychee := find_peer("lychee"):
        costs["lychee"], theirs = run_lychee(bench, lychee, root)

    bench.report.heading("The JDK docs folder, offline, with fragments")
    bench.report.table(["Tool", "CPU s", "Wall s", "Peak MB"],
                       [[name, cost.cpu_seconds, cost.wall_seconds, cost.peak_mb]
                        for name, cost in costs.items()])
    if lychee:
        compare(bench, root, ours, theirs)
        bench.report.at_most("CPU, as a share of lychee's",
                             costs["sitemapper"].cpu_seconds / costs["lychee"].cpu_seconds, 0.1)
