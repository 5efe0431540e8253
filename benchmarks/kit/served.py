"""How long `sitemapper serve` takes to answer. Run it with a binary and a crawl to print that."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

SORTS = "url title status indexable clicks inLinks outLinks pagerank bytes ms".split()
FILTERS = {"status": ["ok", "broken"], "indexable": ["yes"], "finding": ["duplicate-h1"],
           "q": ["e", "river", "zebra", "oak kiln 12", "http html atlas 1"]}
STARTING = ["Printing the address", "Sending the page"]


def time_server(command: Sequence[str | Path]) -> dict[str, float]:
    """Seconds by question, about the generated site; those after STARTING are medians of three."""
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          text=True) as server:
        try:
            assert server.stdout
            url = urlsplit(server.stdout.readline().strip())
            printed = time.monotonic() - start

            def get(path: str) -> tuple[float, bytes]:
                began = time.monotonic()
                connection = HTTPConnection(url.netloc)
                connection.request("GET", url.path + path)
                response = connection.getresponse()
                body = response.read()
                connection.close()
                assert response.status in (200, 202), body
                body = body if response.status == 200 else get(path)[1]  # it was still indexing
                return time.monotonic() - began, body

            times = dict(zip(STARTING, [printed, get("")[0]]))
            home = json.loads(get("api/pages?sort=clicks&limit=1")[1])["rows"][0]["url"]
            for path in _questions(home):
                times[path] = statistics.median(get(f"api/{path}&limit=100")[0] for _ in range(3))
            return times
        finally:
            server.terminate()


def _questions(home: str) -> list[str]:
    filters = {**FILTERS, "section": [urlsplit(home).netloc + "/shop/"]}
    return [
        *(f"pages?sort={sign}{column}" for column in SORTS for sign in ("", "-")),
        *(f"pages?{urlencode({name: value, 'sort': sort})}" for name, values in filters.items()
          for value in values for sort in ("-pagerank", "title")),
        f"page?url={home}", "list?name=duplicate-h1",
        *(f"links?url={home}&direction={direction}" for direction in ("in", "out", "redirects"))]


if __name__ == "__main__":
    for question, seconds in time_server([*sys.argv[1:-1], "serve", sys.argv[-1]]).items():
        print(f"{seconds * 1000:8.0f} ms  {question}")
