"""The commands that the manual shows work, with the demo site in place of example.com."""

import os
import re
import subprocess
import sys

from harness import ROOT, SITEMAPPER, SystemTest
from servers import environment_without_proxies

STAND_IN = "https://example.com"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# The status of sitemapper itself goes to a file, since a pipe or `||` would hide it.
PRELUDE = """set -o pipefail
sitemapper() { "$SITEMAPPER" "$@"; local status=$?; echo $status >"$STATUS"; return $status; }
"""

# What a command gives on the demo site; the first row whose pattern it matches counts. A row has
# the exit status, and patterns for what is printed or written. URLs are paths there.
BROKEN = "/guides/mulching.html"
WHOLE = "^50 discovered, 49 crawled, 1 error, 1 skipped"
EXPECTED = [
    ("^jq.*error", 0, rf"\A{BROKEN}\thttp\t/news/summer-drought.html\n\Z"),
    ("^jq.*saved", 0, r"^/seeds/\tsaved/.*/seeds/index.html$"),
    (" check ", 1, rf"^Broken \(1\)\n  {BROKEN} ", "1 broken, 1 unverified"),
    (" download .*--manifest", 0, "^2 files listed", "^/files/packet-label.txt\n  out=files/"),
    (" download ", 0, "^2 files transferred", "packet-label.txt\nPlant:"),
    (" diff ", 0, "^no changes"),
    (" report .*--list broken", 0, f"^1,404,http,{BROKEN},,/news/summer-drought.html"),
    (" report .*orphans", 0, r'\A"/news/opening-day.html"\n\Z'),
    (" report .*--url", 0, "titled The Seed Library", "^Pages that link here"),
    (" report ", 0, r"\d+ crawled, 1 failed", "^What to fix first", BROKEN),
    (" view ", 0, "^== map.html\n<!doctype html>", "The Seed Library", "</html>"),
    (" export .*gexf", 0, 'label="/seeds/"', "</gexf>"),
    (" export .*sitemap.xml", 0, "<loc>/about.html</loc>", rf"\A(?![\s\S]*{BROKEN})"),
    (" export .*--failed-output", 0, f"^== failing.txt\n{BROKEN}\n\n", "^== working.txt\n/\n"),
    (" export .*--group-folders", 0, 'url="/guides/", kind="folder"'),
    (" export .*--edges-output", 0, "^0,/,/,The Seed Library,", "^source,target,weight,kind\n0,"),
    (" export .*urls", 0, r"\A(/.*\n){47}\Z"),
    (" manual", 0, r"^\.TH SITEMAPPER 1"),
    (" completions bash", 0, "^complete .*sitemapper$"),
    (" -url=", 0, WHOLE, 'pages.jsonl\n{"id":.*"outPages":'),
    ("--trust-lastmod", 0, r"^\d+ unchanged, 0 changed, 1 new, 0 gone"),
    ("--audit --since", 0, r"^[1-9]\d* unchanged, 0 changed, 0 new, 0 gone"),
    ("--since", 0, WHOLE, '"unchanged":false'),
    ("--audit", 0, "crawled, 1 error", "^Stored in"),
    ("--max-pages", 0, r"\b[35] crawled", "incomplete: it reached --max-pages"),
    ("--resume", 0, WHOLE, "^4[46] more pages"),
    ("--retry-failed", 0, WHOLE, "^1 more page"),
    ("--depth 2", 0, "29 crawled", "^== pages.csv\nid,url,status,"),
    ("--under", 0, r"\A/\n10 discovered, 1 crawled"),
    ("--keyword-source", 0, "^/visit.html$", r"\A(?![\s\S]*packet-label)"),
    ("--keyword", 0, "^/guides/saving-seed.html$", r"\A(?![\s\S]*/visit.html)"),
    ("--select", 0, "40 crawled", '^== pages.jsonl\n{"id"'),
    ("--extract", 0, ",extracted.name,extracted.styles$", "/style.css$"),
    ("--sitemap", 0, "^51 discovered, 50 crawled", "^Stored in"),
    ("--save", 0, WHOLE, "/saved/.*/about.html\n<!(?i:doctype)"),
    ("--quiet", 0, r"\A(/.*\n){47}\Z"),
    ("--format urls", 0, r"\A(/.*\n){47}50 discovered"),
    (r"^sitemapper https://\S+( --dir \w+)?( -o \S+)?$", 0, WHOLE, '"title":"The Seed Library"'),
]


def commands_of(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    return [re.sub(r"\s+# .*", "", line) for line in lines if line.strip() and line[0] != "#"]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(SystemTest):
    def serve_demo(self):
        server = self.enterContext(subprocess.Popen([sys.executable, ROOT / "demo/serve.py"],
                                                    stdout=subprocess.PIPE, text=True))
        self.addCleanup(server.terminate)
        return server.stdout.readline().strip().rstrip("/")

    def outcome(self, command, folder, origin, env):
        """The exit status, and one text of the output, the messages and each file written."""
        before = files_in(folder)
        status = self.write("status", "")
        result = subprocess.run(["bash", "-c", PRELUDE + command.replace(STAND_IN, origin)],
                                cwd=folder, env={**env, "STATUS": status}, timeout=120,
                                stdin=subprocess.DEVNULL, capture_output=True)
        own = int(status.read_text() or result.returncode)
        self.assertIn(result.returncode, (0, own), result.stderr.decode())
        written = b"".join(b"== %s\n%s\n" % (bytes(path.relative_to(folder)), content)
                           for path, content in files_in(folder).items()
                           if before.get(path) != content)
        text = (result.stdout + result.stderr + written).decode(errors="replace")
        return own, text.replace(origin, "")

    def test_every_command_does_what_the_page_says(self):
        origin = self.serve_demo()
        # Whatever a page might name besides the demo site goes no further than this.
        trap = self.serve_other()
        env = {**environment_without_proxies(), "all_proxy": trap.origin, "no_proxy": "127.0.0.1",
               "SITEMAPPER": os.fspath(SITEMAPPER)}
        for number, page in enumerate(PAGES):
            folder = self.folder / str(number)
            folder.mkdir()
            for command in commands_of(page):
                with self.subTest(page=page.name, command=command):
                    status, text = self.outcome(command, folder, origin, env)
                    rows = [row for row in EXPECTED if re.search(row[0], command)]
                    self.assertTrue(rows, "EXPECTED has no row for this command")
                    _, want_status, *patterns = rows[0]
                    self.assertEqual(status, want_status, text[:2000])
                    for pattern in patterns:
                        self.assertTrue(re.search(pattern, text, re.MULTILINE),
                                        f"no {pattern!r} in {text[:2000]}")

    def test_every_link_leads_somewhere(self):
        for page in [*PAGES, ROOT / "CHANGELOG.md"]:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, path=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))
