"""The crawl folders in test/fixtures/crawls-0.1 open, resume and compare as new ones do."""

import csv
import shutil

from harness import ROOT, Reply, SystemTest, links, redirect, text

ORIGIN = "http://site.example"
OPTIONS = ["--sitemap", "--extract", "name=h1", "--keyword", "basil"]
FOLDERS = ["finished", "killed", "compressed"]


def article(name, *hrefs):
    return Reply(f"<title>{name}</title><h1>{name}</h1><p>All about {name}" + links(*hrefs),
                 headers={"ETag": f'"{name}"'})


ROWS = {"/robots.txt": text("User-agent: *\nDisallow: /private"),
        "/sitemap.xml": text(f"{ORIGIN}/\n{ORIGIN}/orphan\n"), "/orphan": article("orphan"),
        "/": article("home", "/basil", "/old", "/gone", "/private", "/a.pdf", "mailto:a@b.example"),
        "/old": redirect("/basil", 301), "/a.pdf": Reply(b"%PDF", type="application/pdf"),
        "/basil": article("basil", "/late", "/#no-such-anchor"),
        "/late": article("late", "/last"), "/last": article("last", "/")}


class ReleasedCrawls(SystemTest):
    """Release 0.1 crawled ROWS through a proxy on loopback, and was stopped while at /late."""

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "test/fixtures/crawls-0.1", self.folder, dirs_exist_ok=True)
        self.proxy = self.serve({ORIGIN + path: row for path, row in ROWS.items()})

    def online(self, *args, status=0):
        self.proxy.forget()
        return self.sitemapper(*args, env={"http_proxy": self.proxy.origin}, status=status)

    def exported(self, folder):
        keys = "url", "status", "title", "redirect", "indexable", "extracted.name", "keywords"
        rows = csv.DictReader(self.sitemapper("export", folder, "--format=csv").stdout.splitlines())
        return sorted([row[key] for key in keys] for row in rows)

    def test_every_command_reads_them(self):
        for folder in FOLDERS:
            with self.subTest(folder):
                self.assertIn(f"{ORIGIN}/gone", self.sitemapper("report", folder).stdout)
                self.assertIn("basil", self.sitemapper("view", folder).stdout)
                for name in "csv", "links", "sitemap", "gexf", "gocrawl":
                    self.assertIn(f"{ORIGIN}/basil",
                                  self.sitemapper("export", folder, "--format", name).stdout)
                self.sitemapper("export", folder, "-o", f"{folder}.sqlite")

    def test_resumed_they_equal_a_new_crawl(self):
        self.online(ORIGIN, *OPTIONS, "--dir", "new")
        for folder in FOLDERS:
            with self.subTest(folder):
                self.online("--resume", "--dir", folder)
                missing = [] if folder == "finished" else [f"{ORIGIN}/last", f"{ORIGIN}/late"]
                self.assertEqual([url for url in self.proxy.asked() if "robots" not in url],
                                 missing)
                self.assertEqual(self.exported(folder), self.exported("new"))
                self.sitemapper("diff", folder, "new")
                self.sitemapper("diff", "new", folder)

    def test_a_change_since_then_is_found(self):
        self.proxy.rows[ORIGIN + "/last"] = None
        self.online(ORIGIN, *OPTIONS, "--dir", "new")
        self.assertIn(f"200 -> 404  {ORIGIN}/last",
                      self.sitemapper("diff", "finished", "new", status=1).stdout)

    def test_a_recrawl_replaces_one_and_its_saved_pages(self):
        before = self.exported("finished")
        self.online(ORIGIN, *OPTIONS, "--save", "--since", "finished", "--dir", "finished")
        self.assertEqual(self.exported("finished"), before)
        for page in self.records("finished/pages.jsonl"):
            if page["saved"]:
                self.assertIn(page["title"], (self.folder / "finished" / page["saved"]).read_text())

    def test_a_check_goes_on(self):
        report = self.online("check", "--resume", "--dir", "check", status=1).stdout
        self.assertRegex(report, r"Broken \(2\)\n.*/#no-such-anchor .*\n.*\n.*/gone ")
        self.assertIn(f"{ORIGIN}/last", self.proxy.asked())
