"""What a check writes, and what it can be told to let pass."""

import csv
from xml.etree import ElementTree

from checking import CheckTest, broken
from harness import ROOT, Reply, links, redirect

HOSTILE = '=cmd() <b> & "\x1b[2J'


class Reports(CheckTest):
    def setUp(self):
        super().setUp()
        self.site = self.serve({
            "/": '<a href="/gone">Our\nteam</a>\n<a href="/a">A</a><a href="/wall">Wall</a>\n'
                 '<img src="/gone" srcset="/gone 2x" alt="Logo">',
            "/a": '<a href="/gone">=cmd() &lt;b> & "\x1b[2J</a>', "/wall": Reply(status=999)})

    def written(self, name, *args, status=1):
        self.sitemapper("check", self.site.url(), "-o", name, *args, status=status)
        return (self.folder / name).read_text()

    def test_text(self):
        self.assertEqual(self.written("links.txt").replace(self.site.origin, ""),
                         "Broken (1)\n"
                         "  /gone  (HTTP status 404)\n"
                         '      / line 1  "Our team"\n'
                         '      / line 4  "Logo"\n'
                         '      /a line 1  "=cmd() <b> & "?[2J"\n\n'
                         "Unverified (1)\n"
                         "  /wall  (HTTP status 999)\n"
                         '      / line 3  "Wall"\n')

    def test_text_of_a_folder(self):
        self.write("public/index.html", "\n".join([links("gone")] * 12))
        lines = self.sitemapper("check", "public", status=1).stdout.splitlines()
        self.assertEqual([*lines[1:3], lines[-1]],
                         ["  /gone  (no such file)", '      public/index.html:1  "link"',
                          "      and 2 more"])

    def test_json(self):
        home, page = self.site.url(), self.site.url("/a")
        self.assertEqual(self.check(home)[self.site.url("/gone")], {
            "url": self.site.url("/gone"), "verdict": "broken", "status": 404,
            "reason": "HTTP status 404", "redirect": None, "foundOn": [home, page],
            "references": [{"page": home, "file": None, "line": 1, "text": "Our team"},
                           {"page": home, "file": None, "line": 4, "text": "Logo"},
                           {"page": page, "file": None, "line": 1, "text": HOSTILE}]})
        self.assertEqual([self.report[key] for key in ("checked", "broken", "unverified")],
                         [4, 1, 1])

    def test_csv(self):
        rows = list(csv.DictReader(self.written("links.csv").splitlines()))
        self.assertEqual([(row["verdict"], row["line"], row["text"][:7]) for row in rows],
                         [("broken", "1", "Our tea"), ("broken", "4", "Logo"),
                          ("broken", "1", "'=cmd()"), ("unverified", "3", "Wall")])

    def test_github(self):
        self.write("public/a,b:%\n::x.html",
                   '\n<a href="/gone%0A">50%&#13;::error::x\x1b</a>' + links("/gone%0A", "/lost"))
        result = self.sitemapper("check", "public", "--format=github", status=1)
        start = "::error title=Broken link,file=public/a%2Cb%3A%25?%3A%3Ax.html,line=2::"
        place = "  (no such file)  in public/a,b:%25?::x.html:2"
        self.assertEqual(result.stdout.splitlines(), [
            f'{start}/gone%250A{place}  "50%25 ::error::x?"', f'{start}/lost{place}  "link"',
            f'{start}/gone%250A{place}  "link"'])
        self.assertIn(f"::warning title=Unverified link::{self.site.url('/wall')}  (HTTP",
                      self.written("log", "--format=github"))

    def test_an_incomplete_check_never_says_that_nothing_is_broken(self):
        result = self.sitemapper("check", self.site.url(), "--max-pages=1", "--format=github",
                                 status=3)
        self.assertNotIn("0 broken", result.stderr)
        self.assertIn("::error title=Incomplete check::it reached --max-pages", result.stdout)

    def test_junit(self):
        suite = ElementTree.fromstring(self.written("links.xml")).find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "skipped", "errors")],
                         ["3", "1", "1", "0"])
        failure = suite.find(f"testcase[@name='{self.site.url('/gone')}']/failure")
        self.assertEqual(failure.get("message"), "broken: HTTP status 404")
        self.assertIn('line 4  "Logo"', failure.text)
        cut = ElementTree.fromstring(self.written("cut.xml", "--max-pages=1", status=3))
        self.assertEqual(len(cut.findall(".//error")), 1)


class Exceptions(CheckTest):
    def test_ignored_targets_are_neither_requested_nor_reported(self):
        other = self.serve_other()
        site = self.serve({"/": links("/old/a", other.url(), "#L1", "#x", "http://{{host}} /",
                                      "/out"), "/out": redirect("/old/b")})
        patterns = ["/old/", "127.0.0.2", r"#L\d+$", "{{"]
        self.assertEqual(self.verdicts(site.origin, site.url(), "--fragments",
                                       *(f"--ignore={pattern}" for pattern in patterns)),
                         broken("/#x"))
        self.assertEqual((site.asked(), other.requests), (["/", "/out"], []))

    def test_accepted_statuses(self):
        rows = {f"/{status}": Reply(status=status) for status in (403, 410, 501, 505, 999)}
        site = self.serve({"/": links(*rows), **rows})
        self.assertEqual(self.verdicts(site.origin, site.url(), "--accept=403, 500-502",
                                       "--accept=999"), broken("/410", "/505"))

    def test_a_baseline_holds_on_another_port_and_after_edits(self):
        other = self.serve_other()
        known = links("/gone?é", "#no", other.url("/x"), "http://a b/", "/.//twice")
        before = self.serve({"/": known})
        self.sitemapper("check", before.url(), "--fragments", "--format=baseline", "-o", "known",
                        status=1)
        lines = (self.folder / "known").read_text().splitlines()
        self.assertCountEqual(lines[1:], ["/gone?%C3%A9", "/#no", other.url("/x"), "/.//twice",
                                          "invalid:http://a b/"])

        after = self.serve({"/": "\n\n<p>Moved down" + known})
        options = [after.url(), "--fragments", "--baseline=known"]
        self.assertEqual(self.check(*options, status=0), {})
        self.assertEqual(len(self.report["known"]), 5)
        after.rows["/"] += links("/new", "/x")
        self.assertEqual(self.verdicts(after.origin, *options), broken("/new", "/x"))

    def test_a_baseline_of_the_first_release(self):
        site = self.serve({"/": links("/gone?é", "#no", "http://a b/", "/.//twice",
                                      "a b/100%.html", "/new")})
        known = ROOT / "test/fixtures/baseline-0.1.txt"
        self.assertEqual(self.verdicts(site.origin, site.url(), "--fragments", "--baseline", known),
                         broken("/new"))
        self.assertEqual(len(self.report["known"]), 5)

    def test_an_incomplete_check_leaves_the_baseline_as_it_was(self):
        site = self.serve({"/": links("/a", "/b")})
        known = self.write("known", "/a\n/b\n")
        for start in ([site.url(), "--max-pages=1"], [site.url("/typo")]):
            result = self.sitemapper("check", *start, "--format=baseline", "-o", known, status=3)
            self.assertIn("writes no baseline", result.stderr)
            self.assertEqual(known.read_text(), "/a\n/b\n")

    def test_a_baseline_as_people_edit_it(self):
        site = self.serve({"/": links("/a b", "/é", "/c")})
        self.write("known", f"\ufeff# Ours\r\n\r\n  /a b \r\n/é  # Soon #2\r\n"
                            f"{site.url('/c').upper()[:-1]}c")
        self.assertEqual(self.check(site.url(), "--baseline=known", status=0), {})
        self.write("known", '{"problems": []}')
        result = self.sitemapper("check", site.url(), "--baseline=known", status=2)
        self.assertIn("--format baseline", result.stderr)
