"""A site on loopback, declared as rows, that logs what it is asked."""

import contextlib
import select
import socket
import struct
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from http.client import responses

HTML = "text/html; charset=utf-8"


@dataclass
class Reply:
    """`{origin}` in a text body or a header stands for the site's scheme, host and port."""

    body: object = ""  # text, bytes, or an iterable of bytes that is sent piece by piece
    status: int = 200
    type: str | None = HTML
    headers: dict = field(default_factory=dict)  # a list repeats a header, None leaves it out
    delay: float = 0  # seconds before the first byte
    then: str = "keep"  # what becomes of the connection: "keep", "close" or "reset"
    raw: bool = False  # the body is the whole response


@dataclass
class Request:
    method: str
    target: str
    headers: dict  # names in lower case
    body: bytes
    time: float  # monotonic
    earlier: int  # requests for this target before this one

    @property
    def is_health_check(self):
        """A page asked for again, to learn whether the site is really answering."""
        return self.headers.get("cache-control") == "no-cache"


def links(*hrefs):
    return "".join(f'<a href="{href}">link</a>' for href in hrefs)


def text(body, status=200):
    return Reply(body, status, "text/plain")


def redirect(location, status=302, headers=None):
    return Reply(status=status, headers={"Location": location, **(headers or {})})


def raw(response, then="close"):
    return Reply(response, raw=True, then=then)


def reset():
    return raw(b"", then="reset")


def urlset(*paths):
    entries = "".join(f"<url><loc>{{origin}}{path}</loc></url>" for path in paths)
    return Reply(f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>',
                 type="application/xml")


def trickle(pieces, pause):
    """A body that waits `pause` seconds before each piece. Make one for each request."""
    for piece in pieces:
        time.sleep(pause)
        yield piece


class Site:
    """`rows` maps a request target to HTML, a Reply, or a function from a Request to either.

    The row "*" answers every other target but /robots.txt. No row, or None, is a 404.
    Rows may change while the site runs.
    """

    def __init__(self, rows=None, host="127.0.0.1"):
        self.rows = dict(rows or {})
        self.host, self.port = host, 0
        self._lock = threading.Lock()  # guards everything below, and the log
        self._open = set()
        self._listener = self._acceptor = None
        self.in_flight = 0
        self.forget()
        self.start()

    @property
    def origin(self):
        return f"http://{self.host}:{self.port}"

    def url(self, target="/"):
        return self.origin + target

    def forget(self):
        """Empties the log."""
        with self._lock:
            self.requests = []
            self.counts = Counter()  # by target
            self.connections = self.peak_connections = self.peak_in_flight = 0

    def asked(self):
        """The targets requested, sorted, with repeats. Leaves out /robots.txt and health checks."""
        return sorted(r.target for r in self.requests
                      if r.target != "/robots.txt" and not r.is_health_check)

    def requests_for(self, target):
        return [request for request in self.requests if request.target == target]

    def start(self):
        """Listens; after `stop`, on the same port again."""
        self._listener = socket.create_server((self.host, self.port), backlog=socket.SOMAXCONN)
        self.port = self._listener.getsockname()[1]
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def stop(self):
        """Refuses new connections and ends the open ones."""
        if not self._listener:
            return
        self._listener.shutdown(socket.SHUT_RDWR)
        self._acceptor.join()
        self._listener.close()
        self._listener = None
        with self._lock:
            for connection in self._open:
                with contextlib.suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._note_opened(connection)
                threading.Thread(target=self._converse, args=(connection,), daemon=True).start()

    def _note_opened(self, connection):
        with self._lock:
            # The client may have closed a connection whose thread has yet to notice.
            hangups = select.poll()
            for other in self._open:
                hangups.register(other, select.POLLRDHUP)
            alive = len(self._open) - len(hangups.poll(0)) + 1
            self._open.add(connection)
            self.connections += 1
            self.peak_connections = max(self.peak_connections, alive)

    def _converse(self, connection):
        try:
            with contextlib.suppress(OSError), connection.makefile("rb") as stream:
                while (request := self._read(stream)) and self._answer(connection, request):
                    pass
        finally:
            with self._lock:
                self._open.remove(connection)
                connection.close()

    def _read(self, stream):
        method, _, rest = stream.readline().decode("latin-1").partition(" ")
        target = rest.rpartition(" ")[0]
        if not target:
            return None
        headers = {}
        while line := stream.readline().decode("latin-1").rstrip("\r\n"):
            name, _, value = line.partition(":")
            headers[name.lower()] = value.strip()
        body = stream.read(int(headers.get("content-length", 0)))
        with self._lock:
            request = Request(method, target, headers, body, time.monotonic(), self.counts[target])
            self.requests.append(request)
            self.counts[target] += 1
        return request

    @contextlib.contextmanager
    def _flying(self):
        with self._lock:
            self.in_flight += 1
            self.peak_in_flight = max(self.peak_in_flight, self.in_flight)
        try:
            yield
        finally:
            with self._lock:
                self.in_flight -= 1

    def _answer(self, connection, request):
        """Returns whether the connection stays open."""
        # A request is in flight until its first byte goes out, so a peak is never overstated.
        with self._flying():
            reply = self._reply_to(request)
            if reply.delay:
                time.sleep(reply.delay)
        body = self._fill(reply.body).encode() if isinstance(reply.body, str) else reply.body
        sized = isinstance(body, bytes)
        head = b"" if reply.raw else self._head(reply, len(body) if sized else None)
        if request.method == "HEAD" and not reply.raw:
            connection.sendall(head)
        elif sized:
            connection.sendall(head + body)
        else:
            connection.sendall(head)
            for piece in body:
                connection.sendall(piece)
        if reply.then == "reset":
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        return sized and reply.then == "keep"

    def _reply_to(self, request):
        fallback = None if request.target == "/robots.txt" else self.rows.get("*")
        row = self.rows.get(request.target, fallback)
        if callable(row):
            row = row(request)
        if row is None:
            return Reply("Not found", 404)
        return row if isinstance(row, Reply) else Reply(row)

    def _head(self, reply, length):
        headers = {"Content-Type": reply.type, "Content-Length": length,
                   "Connection": "close" if length is None else "keep-alive", **reply.headers}
        lines = [f"HTTP/1.1 {reply.status} {responses.get(reply.status, 'Unknown')}"]
        for name, values in headers.items():
            for value in values if isinstance(values, list) else [values]:
                if value is not None:
                    lines.append(f"{name}: {value}")
        return self._fill("\r\n".join(lines) + "\r\n\r\n").encode("latin-1")

    def _fill(self, template):
        return template.replace("{origin}", self.origin)
