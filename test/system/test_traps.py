"""The trap guard within the engine. Its rules are tested on simulated sites, in test/traps."""

import hashlib
import itertools
import json
import shlex

from harness import Reply, links, redirect, urlset
from sharing import SharedTest

NOINDEX = "<meta name=robots content=noindex>"


def prose(seed):
    return "<p>About " + "".join(chr(97 + byte % 26)
                                 for byte in hashlib.md5(str(seed).encode()).digest()) + "</p>"


def number(request):
    return int(request.target.rpartition("=")[2])


def endless_list():
    clock = itertools.count()
    return {"/": links("/list?page=1"), "*": lambda request: (
        f"<title>Shop</title><p>No results at {next(clock)}</p>"
        + links(f"/list?page={number(request) + 1}"))}


def catalogue(marked, size=400):
    """The first so many items are noindex."""
    return {"/": links(*(f"/item?id={n}" for n in range(size))),
            "*": lambda request: NOINDEX * (number(request) < marked) + prose(request.target)}


class Traps(SharedTest):
    def families(self, *folders):
        listed = self.sitemapper("report", *folders, "--list", "families", "--json").stdout
        return json.loads(listed)["lists"]["families"]["rows"]

    def assert_accounts(self, site, folders):
        """Each URL has one line, and the families agree with the lines. Returns the skipped."""
        pages = [line["url"] for line in self.lines(folders)]
        skips = [url for url, reason in self.skips(folders) if reason == "trap"]
        found = {link["url"] for line in self.lines(folders) for link in line["links"]}
        self.assertCountEqual(pages + skips, found | {site.url()})
        families = self.families(*folders)
        self.assertEqual(sum(row["requests"] for row in families), len(pages))
        self.assertEqual(sum(row["skipped"] for row in families), len(skips))
        self.assertEqual({self.ending(folder) for folder in folders}, {"complete"})
        return skips

    def test_an_endless_list_ends_also_when_resumed(self):
        site = self.serve(endless_list())
        self.sitemapper(site.url(), "--max-pages", 150)
        result = self.sitemapper("--resume")
        self.assertEqual(len(self.assert_accounts(site, ["data"])), 1)
        self.assertLess(len(site.asked()), 220)
        self.assertIn("requests brought nothing new", result.stderr)
        self.assertLessEqual(self.families("data")[0]["newPages"], 2)

        site.forget()
        self.sitemapper("--resume")
        self.assertEqual(site.asked(), [])
        self.assertEqual(len(self.assert_accounts(site, ["data"])), 1)

    def test_the_option_that_the_report_names_undoes_a_cut(self):
        site = self.serve(catalogue(marked=400))
        result = self.sitemapper(site.url())
        self.assertGreater(len(self.assert_accounts(site, ["data"])), 200)
        cut = self.families("data")[0]
        self.assertIn("marked noindex", cut["evidence"])
        self.assertIn(cut["undo"], result.stderr)
        self.sitemapper("--resume", *shlex.split(cut["undo"]))
        self.assertEqual(self.assert_accounts(site, ["data"]), [])

    def test_a_family_that_yields_after_all_is_crawled_whole(self):
        site = self.serve(catalogue(marked=300))
        for options in [(), ("--depth", 3)]:
            self.sitemapper(site.url(), "--overwrite", *options)
            self.assertEqual(self.assert_accounts(site, ["data"]), [])

    def test_a_sitemap_and_a_check_lose_nothing_to_marks(self):
        listed = urlset(*(f"/item?id={n}" for n in range(400)))
        site = self.serve({**catalogue(marked=400), "/sitemap.xml": listed})
        self.sitemapper(site.url(), "--sitemap")
        self.assertEqual(len(self.records()), 401)
        site.rows["/item?id=390"] = Reply("gone", 404)
        self.assertIn("id=390", self.sitemapper("check", site.url(), "--offline", status=1).stdout)

    def test_an_audit_samples_links_that_are_all_alike_and_says_so(self):
        def audit(rows):
            site = self.serve({**rows, "/sitemap.xml": urlset("/")})
            self.sitemapper(site.url(), "--audit", "--offline", "--overwrite")
            return json.loads(self.sitemapper("report", "data", "--json").stdout)

        forms = {**catalogue(marked=400), "*": NOINDEX + "Log in"}
        report = audit(forms)
        self.assertLess(len(self.records()), 100)
        self.assertIn(f"left out {401 - len(self.records())} of", report["caveats"][0])
        gone = {f"/item?id={n}": Reply("gone", 404) for n in (3, 390)}
        for rows, broken in (({**forms, **gone}, 2),
                             ({**catalogue(marked=400), "/item?id=390": gone["/item?id=3"]}, 1)):
            report = audit(rows)
            self.assertEqual((report["lists"]["broken"]["total"], report["caveats"]), (broken, []))

    def test_the_assets_of_marked_pages_do_not_keep_their_family_open(self):
        def form(request):
            if request.target.endswith(".png"):
                return Reply("image", type="image/png")
            return NOINDEX + f"Log in <img src=/{number(request)}.png>" + links(
                f"/login?n={min(number(request) + 1, 500)}")

        site = self.serve({"/": links("/login?n=1"), "/sitemap.xml": urlset("/"), "*": form})
        self.sitemapper(site.url(), "--audit", "--offline")
        self.assertLess(len(self.records()), 100)
        site.forget()
        self.sitemapper("--resume")
        self.assertEqual(site.asked(), [])

    def test_made_up_urls_tell_a_long_series_from_an_endless_one(self):
        failures = [Reply("busy", 503)]

        def series(request):
            if request.target.startswith("/chart"):
                n = number(request)
                return links(f"/chart?n={n + 1}") + f"<img src=/{n}.png>"
            if number(request) > 600:
                return failures.pop() if failures else Reply("gone", 404)
            return f"Level {number(request) * 37 % 100}" + links(
                f"/log?n={min(number(request) + 1, 600)}")

        site = self.serve({"/": links("/log?n=1", "/chart?n=1"), "*": series})
        self.sitemapper(site.url())
        skipped, = self.assert_accounts(site, ["data"])
        self.assertIn("/chart", skipped)
        self.assertLess(len(self.records()), 600 + 400)
        self.assertEqual(sum("=" in request.target and number(request) > 10000
                             for request in site.requests), 2 + 3)
        site.forget()
        self.sitemapper("--resume")
        self.assertEqual(site.asked(), [])

    def test_a_check_names_the_link_that_a_cut_left_out(self):
        site = self.serve(endless_list())
        result = self.sitemapper("check", site.url(), "--offline", "--json")
        problems = json.loads(result.stdout)["problems"]
        self.assertEqual([problem["verdict"] for problem in problems], ["unverified"])
        self.assertIn("--crawl-family", result.stderr)

    def test_a_link_on_a_new_page_counts_although_another_page_had_it_first(self):
        site = self.serve({
            "/": links("/all?view=1"), "*": "the same",
            "/all?view=1": NOINDEX + links(*(f"/item?id={n}" for n in range(500)), "/post"),
            "/post": prose(1) + links("/item?id=470", "/item?id=471")})
        self.sitemapper(site.url())
        self.assertNotEqual(self.assert_accounts(site, ["data"]), [])
        self.assertLessEqual({"/item?id=470", "/item?id=471"}, set(site.asked()))

    def test_redirects_into_a_cut_family_keep_their_records(self):
        def answer(request):
            if request.target.startswith("/go"):
                return redirect(f"/login?next={number(request)}")
            return NOINDEX + "Log in"

        site = self.serve({"/": links(*(f"/go?to={n}" for n in range(300))), "*": answer})
        self.sitemapper(site.url())
        skipped = self.records("data/skipped.jsonl")
        self.assertEqual(len(self.records()) + len(skipped), 601)
        self.assertEqual({line["url"].partition("?")[0] for line in skipped}, {site.url("/login")})

    def test_a_shared_crawl_ends_and_reopens(self):
        self.start_redis()
        for name, rows, skips in [("endless", endless_list(), 1), ("late", catalogue(250), 0)]:
            site = self.serve(rows)
            self.hold_start(site, 2)
            folders = [name + "-a", name + "-b"]
            self.finish_all(self.join_all(folders, site))
            self.assertEqual(len(self.assert_accounts(site, folders)), skips)
            self.assertLess(len(site.asked()), 600)
            self.shared("delete", site.url())

    def test_a_session_id_is_dropped_where_the_site_shows_it_to_be_one(self):
        cookie, signature = "c0" * 16, "5e" * 16
        start = Reply(links(f"/a?s={cookie}", f"/b?s={signature}"),
                      headers={"Set-Cookie": f"hash={cookie}; Path=/"})
        site = self.serve({"/": start, "*": "ok"})
        self.sitemapper(site.url())
        self.assertEqual(site.asked(), ["/", "/a", f"/b?s={signature}"])
