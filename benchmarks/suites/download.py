"""Mirroring many small files, and one large file from a server that limits each connection."""

import contextlib
import filecmp
import random
from pathlib import Path

from kit.bench import SITEMAPPER, Bench, find_peer, progress
from kit.measure import BenchError, Command, Cost, median
from servers import Nginx

FILES_PER_FOLDER = 100
SMALL_BYTES = 4096
RATE_LIMIT = "10m"
FAR_BEHIND = 4
ARIA2C = ["--no-conf", "--quiet", "--dir=out", "--file-allocation=none", "--auto-save-interval=0",
          "--remote-time"]


def confirm_copy(source: Path, copy: Path, name: str) -> None:
    files = [str(path.relative_to(source)) for path in source.rglob("*.bin")]
    if len(filecmp.cmpfiles(source, copy, files, shallow=False)[0]) != len(files):
        raise BenchError(f"{name} did not copy every file")
    if any(int((source / file).stat().st_mtime) != int((copy / file).stat().st_mtime)
           for file in files):
        raise BenchError(f"{name} did not keep the modification times")


def is_far_behind(name: str, runs: dict[str, list[Cost]]) -> bool:
    """Whether a peer is so much slower than another that more runs of it would decide nothing."""
    _, *peers = runs
    seconds = {peer: median(runs[peer]).wall_seconds for peer in peers if runs[peer]}
    return name in seconds and seconds[name] > FAR_BEHIND * min(seconds.values())


def compare(bench: Bench, title: str, source: Path,
            commands: dict[str, Command], keep_copies: bool) -> tuple[Cost, list[Cost]]:
    """Our cost, which comes first, and those of the peers that are installed.

    ext4 is slow to make files where it has just deleted many, so small copies stay to the end.
    """
    runs: dict[str, list[Cost]] = {
        name: [] for name, command in commands.items() if find_peer(str(command[0]))}
    with contextlib.ExitStack() as copies:
        for name in [*runs] * bench.size(3, 1):
            if is_far_behind(name, runs):
                continue
            progress(f"  {name}")
            program, *arguments = commands[name]
            folder = copies.enter_context(bench.scratch())
            runs[name].append(bench.measure([str(find_peer(str(program))), *arguments], folder))
            confirm_copy(source, folder / "out", name)
            if not keep_copies:
                copies.close()
    medians = {name: median(costs) for name, costs in runs.items()}
    bench.report.heading(title)
    bench.report.table(["Tool", "Seconds", "CPU s", "Peak MB"],
                       [[name, cost.wall_seconds, cost.cpu_seconds, cost.peak_mb]
                        for name, cost in medians.items()])
    if missing := sorted(commands.keys() - runs.keys()):
        bench.report.paragraph(f"Not installed: {'; '.join(missing)}.")
    ours, *peers = medians.values()
    return ours, peers


def speed_over_best(ours: Cost, peers: list[Cost]) -> float:
    return min(peer.wall_seconds for peer in peers) / ours.wall_seconds


def small_files(bench: Bench, root: Path) -> None:
    count = bench.size(10_000, 500)
    paths = [f"{n // FILES_PER_FOLDER}/{n}.bin" for n in range(count)]
    source = root / "small"
    for path in paths:
        (source / path).parent.mkdir(parents=True, exist_ok=True)
        (source / path).write_bytes(random.randbytes(SMALL_BYTES))
    with Nginx(f'root "{source}"; autoindex on; sendfile on;') as server:
        listed = root / "list.txt"
        listed.write_text("".join(f"{server.url('/' + path)}\n out={path}\n" for path in paths))
        wget2 = ["wget2", "--no-config", "--quiet", "--recursive", "--no-parent",
                 "--no-host-directories", "--directory-prefix=out", server.url()]
        ours, peers = compare(bench, f"{count:,} files of {SMALL_BYTES:,} bytes", source, {
            "sitemapper": [SITEMAPPER, "download", server.url(), "--to=out", "--yes"],
            "wget2": wget2,
            "wget2, 16 threads": [*wget2, "--max-threads=16"],
            "aria2c, given the list": ["aria2c", *ARIA2C, "-j16", f"--input-file={listed}"],
        }, keep_copies=True)
    if peers:
        bench.report.at_least("Small files: speed over the best other tool's",
                              speed_over_best(ours, peers), 1.5)


def large_file(bench: Bench, root: Path) -> None:
    megabytes = bench.size(1024, 64)
    source = root / "large"
    source.mkdir()
    with (source / "large.bin").open("wb") as file:
        for _ in range(megabytes):
            file.write(random.randbytes(1 << 20))
    with Nginx(f'root "{source}"; sendfile on; limit_rate {RATE_LIMIT};') as server:
        url = server.url("/large.bin")
        aria2c = ["aria2c", *ARIA2C, "--max-connection-per-server=16", "--split=64",
                  "--min-split-size=1M", url]
        title = f"One file of {megabytes:,} MiB, with nginx's limit_rate {RATE_LIMIT}"
        ours, peers = compare(bench, title, source, {
            "sitemapper": [SITEMAPPER, "download", url, "--to=out", "--yes"],
            "aria2c": aria2c,
        }, keep_copies=False)
    bench.report.at_most("Large file: memory", ours.peak_mb, 50, " MB")
    if peers:
        bench.report.at_least("Large file: speed over aria2c's", speed_over_best(ours, peers), 1)


def run(bench: Bench) -> None:
    bench.report.paragraph(
        "From nginx on loopback, each tool on one core; the median of three runs, or one run of a "
        "tool that is far behind. sitemapper and wget2 find the small files through the directory "
        "index. Only aria2c syncs each file to disk. Every copy is compared, with its modification "
        "time.")
    with bench.scratch() as root:
        small_files(bench, root)
        large_file(bench, root)
