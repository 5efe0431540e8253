"""The commands that the manual shows work, with the demo site in place of example.com."""

import os
import re
import subprocess
import sys

from harness import ROOT, SITEMAPPER, SystemTest
from servers import environment_without_proxies

STAND_IN = "https://example.com"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# Status 1 is a finding, such as a broken link, and the demo site has some.
PRELUDE = 'set -e -o pipefail\nsitemapper() { "$SITEMAPPER" "$@" || [ $? = 1 ]; }\n'


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(SystemTest):
    def serve_demo(self):
        server = self.enterContext(subprocess.Popen([sys.executable, ROOT / "demo/serve.py"],
                                                    stdout=subprocess.PIPE, text=True))
        self.addCleanup(server.terminate)
        return server.stdout.readline().strip().rstrip("/")

    def test_every_command_runs(self):
        origin = self.serve_demo()
        # Whatever a page might name besides the demo site goes no further than this.
        trap = self.serve_other()
        env = {**environment_without_proxies(), "all_proxy": trap.origin, "no_proxy": "127.0.0.1",
               "SITEMAPPER": os.fspath(SITEMAPPER)}
        for number, page in enumerate(PAGES):
            blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
            folder = self.folder / str(number)
            folder.mkdir()
            (folder / "demo").symlink_to(ROOT / "demo")
            for block in blocks:
                with self.subTest(page=page.name, block=block):
                    result = subprocess.run(
                        ["bash", "-c", PRELUDE + block.replace(STAND_IN, origin)], cwd=folder,
                        env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
                    self.assertEqual(result.returncode, 0, result.stderr.decode())

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, path=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))
