"""Verifying a table of old and new URLs."""

import csv

from checking import CheckTest, broken
from harness import Reply, links, redirect, text


def moved(location):
    return redirect(location, 301)


class Table(CheckTest):
    def rows(self, *args, status=1):
        self.check(*args, status=status)
        return self.report["redirects"]

    def test_each_row_gets_its_end_hops_and_verdict(self):
        new = self.serve_other({
            "/a": links("/never") + "<img src=/never.png>", "/caf%c3%a9": "", "/hop": moved("/a"),
            "/noindex": "<meta name=robots content=noindex>", "/busy": Reply(status=429),
            "/copy": "<link rel=canonical href=/a>", "/f.pdf": Reply(type="application/pdf"),
            "/hidden.pdf": Reply(type="application/pdf", headers={"X-Robots-Tag": "noindex"})})
        a = new.url("/a")
        cases = [  # the old URL's reply, the new URL, and what the row should say
            (moved(a), a, "/a", 1, "ok"),
            (redirect(a, 308), "", "/a", 1, "ok"),
            (moved(new.url("/caf%c3%a9")), new.url("/café"), "/caf%c3%a9", 1, "ok"),
            (moved(a + "#x"), a + "#x", "/a", 1, "ok"),
            (moved(new.url("/f.pdf")), new.url("/f.pdf"), "/f.pdf", 1, "ok"),
            (f'<meta http-equiv=refresh content="0;url={a}">', a, "/a", 1, "ok"),
            (Reply(status=410), "410", None, 0, "ok"),
            (moved(a), "410", "/a", 1, "wrong_target"),
            (moved(a), a + "#x", "/a", 1, "wrong_target"),
            (moved(a), a + "/", "/a", 1, "wrong_target"),
            ("Still here", a, None, 0, "wrong_target"),
            (redirect(a, 302), a, "/a", 1, "temporary"),
            (moved(new.url("/hop")), a, "/a", 2, "chain"),
            (moved(new.url("/noindex")), new.url("/noindex"), "/noindex", 1, "not_indexable"),
            (moved(new.url("/copy")), new.url("/copy"), "/copy", 1, "not_indexable"),
            (moved(new.url("/hidden.pdf")), "", "/hidden.pdf", 1, "not_indexable"),
            (moved(new.url("/gone")), new.url("/gone"), "/gone", 1, "broken"),
            (None, a, None, 0, "broken"),
            (moved(new.url("/busy")), new.url("/busy"), "/busy", 1, "unverified"),
        ]
        old = self.serve({f"/{i}": case[0] for i, case in enumerate(cases)})
        lines = [f"{old.url(f'/{i}')},{case[1]}" for i, case in enumerate(cases)]
        self.write("map.csv", "\n".join(["old,new", *lines]))
        rows = self.rows("--redirects=map.csv", "--retries=0")
        self.assertEqual([(r["line"], r["end"], r["hops"], r["verdict"]) for r in rows],
                         [(i + 2, new.url(end) if end else old.url(f"/{i}"), hops, verdict)
                          for i, (_, _, end, hops, verdict) in enumerate(cases)])
        self.assertEqual((self.report["broken"], self.report["unverified"]), (11, 1))
        self.assertEqual([new.counts[t] for t in ("/a", "/never", "/never.png")], [1, 0, 0])

    def test_reports(self):
        site = self.serve({"/": "", "/a": moved("/"), "/b": moved("/")})
        self.write("map.csv", f"{site.url('/a')},/\n{site.url('/b')},/c\n")
        result = self.sitemapper("check", "--redirects=map.csv", status=1)
        self.assertEqual(result.stdout.replace(site.origin, ""), "Broken (1)\n"
                         "  /b  (wrong target: expected /c, after a redirect to /)\n"
                         "      map.csv:2\n")
        self.assertEqual(result.stderr, "2 rows checked: 1 broken, 0 unverified\n")
        self.sitemapper("check", "--redirects=map.csv", "-o", "out.csv", status=1)
        with open(self.folder / "out.csv", newline="", encoding="utf-8") as file:
            self.assertEqual([(row["end"], row["verdict"]) for row in csv.DictReader(file)],
                             [(site.url(), "ok"), (site.url(), "wrong_target")])

    def test_tables_as_people_save_them(self):
        site = self.serve({"/": "", "/a": moved("/b"), "/b": ""})
        a, b = site.url("/a"), site.url("/b")
        for content in (f"\ufeffMoves\r\n\r\nNew URL;Visits;Old URL\r\n{b};7;{a}\r\n;7;Total\r\n",
                        f"{site.origin},\nfrom,to\n{a},{b}\n,{b}\n".encode("utf-16"),
                        f'from\tseen on\tredirect_to\n"{a}"\t{a}\t/b\n', "/a,/b\n",
                        "old,new\nShop,\n/a,/b\nold,new\ntotal,1\n",
                        f"{a.removeprefix('http://')},{b}\n"):
            with self.subTest(content):
                self.write("map.csv", content)
                (row,) = self.rows(site.url(), "--redirects=map.csv", status=0)
                self.assertEqual((row["url"], row["expected"]), (a, b))

    def test_a_table_whose_every_row_fails_is_complete(self):
        site = self.serve({"/loop": moved("/loop")})
        self.write("map.csv", f"{site.url('/a')}\n{site.url('/loop')}\n")
        self.assertEqual(self.verdicts(site.origin, "--redirects=map.csv"), broken("/a", "/loop"))

    def test_a_table_that_robots_txt_forbids_does_not_pass(self):
        site = self.serve({"/robots.txt": text("User-agent: *\nDisallow: /")})
        self.write("map.csv", site.url("/a"))
        self.assertEqual(self.rows("--redirects=map.csv", status=3)[0]["verdict"], "unverified")

    def test_against_a_folder_and_a_preview(self):
        self.write("public/new.html", links("/gone"))
        self.write("public/hidden.html", "<link rel=canonical href=/new>")
        self.write("public/_redirects", "/a /new\n/b /hidden\n")
        self.write("map.csv", "old,new\n/a,/new\n/b,/hidden\n/c,/new\n")
        self.assertEqual([row["verdict"] for row in self.rows("public", "--redirects=map.csv")],
                         ["ok", "not_indexable", "broken"])
        site = self.serve({"/a": moved("https://127.0.0.3:1/b"), "/b": ""})
        self.write("map.csv", "https://127.0.0.3:1/a,https://127.0.0.3:1/b")
        self.rows("--redirects=map.csv", f"--map=https://127.0.0.3:1={site.origin}", "--offline",
                  status=0)

    def test_offline_reaches_only_the_hosts_of_the_table(self):
        new, third = self.serve_other({"/": ""}), self.serve(host="127.0.0.3")
        old = self.serve({"/a": moved(new.url()), "*": moved(third.url())})
        self.write("map.csv", f"{old.url('/a')},{new.url()}\n{old.url('/b')},{new.url()}\n"
                              f"{old.url('/c')},\n")
        self.assertEqual([row["verdict"] for row in self.rows("--redirects=map.csv", "--offline")],
                         ["ok", "wrong_target", "unverified"])
        self.assertEqual(third.requests, [])

    def test_resuming(self):
        site = self.serve({"*": moved("/"), "/": ""})
        self.write("map.csv", "".join(f"{site.url(f'/{i}')},/\n" for i in range(5)))
        self.rows("--redirects=map.csv", "--max-pages=2", "--dir=kept", status=3)
        for again in ([], ["--redirects=map.csv"]):
            rows = self.rows("--resume", "--dir=kept", *again, status=0)
            self.assertEqual([row["verdict"] for row in rows], ["ok"] * 5)

    def test_refusals(self):
        for content, message in [("old,new\n", "holds no old URL"),
                                 ("old,new\n/a,/b\n", "map.csv:2: '/a' is a path; name its site"),
                                 ("old,new\nhttp://127.0.0.1:1/,soon\n", ":2: 'soon' is neither"),
                                 ("old,new\na/b,c/d\n/a,/b\n", "map.csv:2: 'a/b' is neither"),
                                 ("old,new\nteam,people\n/a,/b\n", ":2: 'team' is neither"),
                                 ("old,new\nA.html,\n/a,/b\n", ":2: 'A.html' is neither"),
                                 ("a,b,c\n/a,/b,/c\n", "URLs in 3 columns"),
                                 (b"PK\3\4\0", "save a spreadsheet as CSV")]:
            self.write("map.csv", content)
            self.assertIn(message, self.sitemapper("check", "--redirects=map.csv", status=2).stderr)
        self.assertIn("no.csv", self.sitemapper("check", "--redirects=no.csv", status=2).stderr)
