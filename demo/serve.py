"""Serves the demo site on loopback.

usage: serve.py              until interrupted
       serve.py COMMAND...   while COMMAND runs, with the site's URL as its last argument

The site has faults to find: a broken link (/guides/mulching.html), a redirect (/catalogue), a page
that only the sitemap knows (/news/opening-day.html) and one that it lacks (winter-planning.html).
"""

import contextlib
import io
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import BinaryIO

SITE = Path(__file__).resolve().parent / "site"
REDIRECTS = {"/catalogue": "/seeds/"}
# These files need absolute URLs, so they hold a stand-in for the site's address.
STAND_IN = "https://example.com"
WITH_STAND_IN = {"/robots.txt", "/sitemap.xml"}


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def send_head(self) -> BinaryIO | None:
        if self.path in REDIRECTS:
            return self._reply(HTTPStatus.MOVED_PERMANENTLY, "Location", REDIRECTS[self.path], "")
        if self.path in WITH_STAND_IN:
            text = (SITE / self.path.lstrip("/")).read_text()
            text = text.replace(STAND_IN, f"http://{self.headers['Host']}")
            return self._reply(HTTPStatus.OK, "Content-Type", self.guess_type(self.path), text)
        return super().send_head()

    def _reply(self, status: HTTPStatus, header: str, value: str, text: str) -> BinaryIO:
        body = text.encode()
        self.send_response(status)
        self.send_header(header, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return io.BytesIO(body)

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextlib.contextmanager
def serving() -> Iterator[str]:
    """Yields the site's URL."""
    with Server(("127.0.0.1", 0), partial(Handler, directory=str(SITE))) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def main(command: list[str]) -> int:
    with serving() as url:
        if command:
            return subprocess.call([*command, url], env={**os.environ, "no_proxy": "127.0.0.1"})
        print(url, flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            threading.Event().wait()
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
