"""The base of the tests that drive the command.

    class Crawl(SystemTest):
        def test_follows_links(self):
            site = self.serve({"/": links("/a"), "/a": "<title>A</title>"})
            self.sitemapper(site.url())
            self.assertEqual(site.asked(), ["/", "/a"])
            self.assertEqual(self.pages(site)["/a"]["title"], "A")

Run one file with `python3 -m unittest discover -s test/system -p test_access.py`.
$SITEMAPPER names the command under test.
"""

import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from servers import Certificate, Nginx, Server, environment_without_proxies
from website import Reply, Site, links, raw, redirect, reset, text, trickle, urlset

__all__ = ["ROOT", "SITEMAPPER", "Certificate", "Nginx", "Reply", "Server", "Site", "SystemTest",
           "json_lines", "links", "raw", "redirect", "reset", "text", "trickle", "urlset"]

ROOT = Path(__file__).resolve().parents[2]
SITEMAPPER = Path(os.environ.get("SITEMAPPER", ROOT / "build/sitemapper")).resolve()
PATIENCE_SECONDS = 120

# A background job ignores Ctrl-C, and its children would inherit that. A handler is not inherited.
signal.signal(signal.SIGINT, signal.default_int_handler)


def json_lines(content):
    # Not splitlines(), which also splits at characters that JSON strings may hold.
    return [json.loads(line) for line in content.split("\n") if line]


class SystemTest(unittest.TestCase):
    """Each test has a scratch `folder`, which is the command's working and home directory."""

    maxDiff = 4000

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="sitemapper-")))

    def serve(self, rows=None, host="127.0.0.1"):
        site = Site(rows, host)
        self.addCleanup(site.stop)
        return site

    def serve_other(self, rows=None):
        """A site on another host."""
        return self.serve(rows, "127.0.0.2")

    def nginx(self, server, http="", tls=None):
        return self.enterContext(Nginx(server, http, tls))

    def write(self, name, content):
        """Writes text or bytes under the scratch folder, and returns the path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def spawn(self, *args, env=None, under=(), **options):
        """Starts the command, `under` another. `env` adds variables; `options` go to Popen."""
        defaults = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE,
                    "stderr": subprocess.PIPE, "cwd": self.folder, "encoding": "utf-8"}
        env = {**environment_without_proxies(), "HOME": str(self.folder), **(env or {})}
        process = self.enterContext(subprocess.Popen([*under, SITEMAPPER, *map(str, args)],
                                                     env=env, **{**defaults, **options}))
        self.addCleanup(process.kill)
        return process

    def finish(self, process, status=0, input=None, timeout=PATIENCE_SECONDS):
        """Waits for a spawned command, and checks its exit status unless `status` is None."""
        stdout, stderr = process.communicate(input, timeout)
        if status is not None:
            self.assertEqual(process.returncode, status, f"exit status; stderr:\n{stderr}")
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def sitemapper(self, *args, status=0, input=None, timeout=PATIENCE_SECONDS, **options):
        """Runs the command to its end. Output is text, or bytes with `encoding=None`."""
        if input is not None:
            options["stdin"] = subprocess.PIPE
        return self.finish(self.spawn(*args, **options), status, input, timeout)

    def signal_at_call(self, call, number, sent, *args):
        """The command gets the signal `sent` as a thread makes its `number`th system `call`."""
        tracer = ["strace", "-f", "-o", "/dev/null", "-e", f"trace={call}",
                  "-e", f"inject={call}:signal={sent.name}:when={number}"]
        # LeakSanitizer cannot work in a traced process.
        return self.sitemapper(*args, under=tracer, env={"LSAN_OPTIONS": "detect_leaks=0"},
                               status=None)

    def wait_until(self, condition, timeout=PATIENCE_SECONDS):
        deadline = time.monotonic() + timeout
        while not condition():
            self.assertLess(time.monotonic(), deadline, "waited in vain")
            time.sleep(0.005)

    def records(self, name="data/pages.jsonl"):
        return json_lines((self.folder / name).read_bytes().decode())

    def pages(self, site, name="data/pages.jsonl"):
        """The records by target (by URL for other sites). Fails if a URL has two."""
        pages = {}
        for record in self.records(name):
            target = record["url"].removeprefix(site.url(""))
            self.assertFalse(target in pages, f"two records for {target}")
            pages[target] = record
        return pages
