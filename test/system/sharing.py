"""The base of the tests of crawls shared through Redis."""

import contextlib
import json
import socket
import threading

from harness import Reply, SystemTest, json_lines, links
from servers import Redis


def tree(pages, delay=0.0, prefix="/"):
    """Rows in which page N links to the four from 4N + 1 on, and back to the first."""
    def path(number):
        return f"{prefix}{number or ''}"

    def page(number):
        children = range(4 * number + 1, min(4 * number + 5, pages))
        return Reply(links(prefix, *map(path, children)), delay=delay)

    return {path(number): page(number) for number in range(pages)}


class SharedTest(SystemTest):
    """The processes of a crawl are known by their folders: "a", "b" and so on."""

    def start_redis(self, *options):
        self.redis = self.enterContext(Redis(*options))
        self.address = self.redis.url("/0")

    def join(self, folder, site, *options, **popen):
        return self.spawn(site.url(), "--redis", self.address, "--dir", folder, "--threads", 1,
                          *options, **popen)

    def join_all(self, folders, site, *options):
        return [self.join(folder, site, *options) for folder in folders]

    def finish_all(self, processes, status=0):
        return [self.finish(process, status) for process in processes]

    def shared(self, *args, status=0):
        return self.sitemapper("shared", *args, "--redis", self.address, status=status)

    def progress(self):
        crawls = json_lines(self.shared("status", "--json").stdout)
        return crawls[0] if crawls else {"processes": 0, "crawled": 0}

    def hold_start(self, site, processes):
        """Keeps the start page back until so many processes have joined."""
        page = site.rows["/"]

        def held(request):
            self.wait_until(lambda: self.progress()["processes"] >= processes)
            site.rows["/"] = page
            return page(request) if callable(page) else page

        site.rows["/"] = held

    def hold_end(self, site):
        """Keeps the last page back, and so the crawl going, until the returned event is set."""
        target, page = list(site.rows.items())[-1]
        may_end = threading.Event()
        self.addCleanup(may_end.set)
        site.rows[target] = lambda _: may_end.wait() and page
        return may_end

    def wait_for_lines(self, folders, count=1):
        def has_lines(folder):
            path = self.folder / folder / "pages.jsonl"
            return path.exists() and path.read_bytes().count(b"\n") >= count

        self.wait_until(lambda: all(map(has_lines, folders)))

    def ending(self, folder):
        return json.loads((self.folder / folder / "crawl.json").read_text())["ending"]

    def lines(self, folders, name="pages.jsonl"):
        return [line for folder in folders for line in self.records(f"{folder}/{name}")]

    def merged(self, folders, complete=True):
        """The exported records by URL, less what depends on timing."""
        result = self.sitemapper("export", *folders)
        self.assertEqual(result.stderr == "", complete, result.stderr)
        records = json_lines(result.stdout)
        by_url = {record["url"]: {**record, "ms": 0, "foundOn": None} for record in records}
        self.assertEqual(len(by_url), len(records), "a URL was exported twice")
        return by_url

    def skips(self, folders):
        return sorted((line["url"], line["reason"])
                      for line in self.lines(folders, "skipped.jsonl"))

    def assert_same_as_alone(self, folders, site, *options, complete=True):
        self.sitemapper(site.url(), "--dir", "alone", *options)
        self.assertEqual(self.merged(folders, complete), self.merged(["alone"], complete))


class LossyRelay:
    """Passes a connection on to the test's Redis, but hangs up in place of every tenth reply."""

    def __init__(self, port):
        self._port = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"redis://127.0.0.1:{self._listener.getsockname()[1]}"
        self.losses = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._relay, args=(client,), daemon=True).start()

    @staticmethod
    def _forward(client, server):
        with contextlib.suppress(OSError):
            while request := client.recv(1 << 20):
                server.sendall(request)

    def _relay(self, client):
        with (contextlib.suppress(OSError), client,
              socket.create_connection(("127.0.0.1", self._port)) as server):
            threading.Thread(target=self._forward, args=(client, server), daemon=True).start()
            for _ in range(9):
                client.sendall(server.recv(1 << 20))
            self.losses += bool(server.recv(1 << 20))
            client.shutdown(socket.SHUT_RDWR)
