"""The diff command."""

import json
from urllib.parse import quote

from harness import SystemTest
from stored import SITE, long_site, page, store

DIGESTS = ".sitemapper-index/digests"
TIMEOUT = {"kind": "timeout", "message": "too slow"}

OLD = [
    page("/", "/dies", "/dead", "/via", "/leaves", title="Home"),
    page("/dies", title="Alive"),
    page("/dead", status=404),
    page("/via", redirect="/same"),
    page("/same", canonical="/same", ms=1),
    page("/leaves"),
    page("/slow"),
]
NEW = [
    page("/slow", status=None, error=TIMEOUT),
    page("/joins", "/dead", "/dies"),
    page("/same", canonical="/", ms=99),
    page("/via", redirect="/dead"),
    page("/dead", status=404),
    page("/dies", status=500),
    page("/", "/dies", "/dead", "/via", "/joins", title="\x1b[2JHome"),
]


def newer(url, *links, **fields):
    """A record with the keys that release 0.1 lacked."""
    return page(url, *links, **{"contentHash": "aa", "words": 5, **fields})


def found(changes):
    return {key: value for key, value in changes.items() if value != []}


def moved(records, origin):
    return json.loads(json.dumps(records).replace(SITE, origin))


class Diff(SystemTest):
    def diff(self, old, new, *options, status=1, **manifest):
        for name, records, more in (("old", old, {}), ("new", new, manifest)):
            rules = list(records[0].get("extracted", []))
            store(self.folder / name, records, extractNames=rules, **more)
        first = self.sitemapper("diff", "old", "new", *options, status=status)
        # The answer is the same with both indexes, and with either one.
        for lost in (None, "old", "new"):
            if lost:
                (self.folder / lost / DIGESTS).unlink(missing_ok=True)
            again = self.sitemapper("diff", "old", "new", *options, status=status)
            self.assertEqual((again.stdout, again.stderr), (first.stdout, first.stderr))
        return first

    def test_keeps_digests_until_they_are_stale_or_damaged(self):
        pages = long_site(300)
        want = self.diff(pages, [*pages[:-1], {**pages[-1], "title": "Before"}], "--json").stdout
        digests = self.folder / "new" / DIGESTS
        built = digests.stat()
        self.assertLess(built.st_size, 1000 + 24 * len(pages))
        self.sitemapper("diff", "new", "new")
        self.assertEqual(digests.stat().st_ctime_ns, built.st_ctime_ns)

        whole = digests.read_bytes()
        digests.write_bytes(whole[:-2000] + bytes(2000))
        self.assertEqual(self.sitemapper("diff", "old", "new", "--json", status=1).stdout, want)
        self.assertEqual(digests.read_bytes()[-2000:], whole[-2000:])

        journal = self.folder / "new/pages.jsonl"
        journal.write_text(journal.read_text().replace("Before", pages[-1]["title"]))
        self.sitemapper("diff", "old", "new")

    def test_follows_a_new_link_through_pages_that_have_not_changed(self):
        same = [page("/via", redirect="/dead"), page("/dead", status=404), page("/end")]
        changes = json.loads(self.diff([page("/", "/end"), *same], [page("/", "/via"), *same],
                                       "--json").stdout)
        self.assertEqual(changes["newlyBroken"], [
            {"url": SITE + "/via", "status": 404, "error": "http", "foundOn": [SITE + "/"]}])

    def changes(self, old, new, **rest):
        return json.loads(self.diff(old, new, "--json", **rest).stdout.replace(SITE, ""))

    def test_a_long_text_begins_with_its_totals(self):
        added = [page(f"/{n}") for n in range(20)]
        text = self.diff([page("/", title="a")], [page("/", title="b"), *added]).stdout
        self.assertTrue(text.startswith("Totals\n  Added: 20\n  Title changed: 1\n\nAdded (20)\n"))

    def test_a_trap_that_was_cut_elsewhere_is_no_change(self):
        both = [page("/", "/?n=1", "/?n=2", "/dead"), page("/dead", status=404)]
        for name, kept, cut in (("old", 1, 2), ("new", 2, 1)):
            store(self.folder / name, [*both, page(f"/?n={kept}", "/dead")], [f"/?n={cut}"], "trap")
        result = self.sitemapper("diff", "old", "new")
        self.assertIn("skipped as a trap were not compared", result.stdout + result.stderr)

    def test_json_has_every_kind_of_change(self):
        side = {"pages": 7, "complete": True, "ending": "complete"}
        self.assertEqual(found(self.changes(OLD, NEW)), {
            "changed": True, "old": side, "new": side,
            "notes": ["content was not compared where a crawl was stored without contentHash"],
            "indexable": [{"url": "/same", "old": True, "new": False,
                           "reason": "another URL is canonical"}],
            "added": [{"url": "/joins", "status": 200, "error": None}],
            "removed": [{"url": "/leaves", "status": 200, "error": None}],
            "status": [
                {"url": "/dies", "old": 200, "oldError": None, "new": 500, "newError": "http"},
                {"url": "/slow", "old": 200, "oldError": None, "new": None, "newError": "timeout"}],
            "redirect": [{"url": "/via", "old": "/same", "new": "/dead"}],
            "title": [{"url": "/", "old": "Home", "new": "\x1b[2JHome"}],
            "canonical": [{"url": "/same", "old": "/same", "new": "/"}],
            "newlyBroken": [
                {"url": "/dead", "status": 404, "error": "http", "foundOn": ["/joins"]},
                {"url": "/dies", "status": 500, "error": "http", "foundOn": ["/", "/joins"]},
                {"url": "/via", "status": 404, "error": "http", "foundOn": ["/"]}]})

    def lists(self, old, new, *options, **rest):
        changes = json.loads(self.diff(old, new, "--json", *options, **rest).stdout)
        return {key: value for key, value in found(changes).items() if isinstance(value, list)}

    def test_compares_each_fact_of_a_page(self):
        de, fr = ({"lang": lang, "url": f"{SITE}/{lang}"} for lang in ("de", "fr"))
        rows = [
            ({}, {"metaRobots": "noindex"}, "indexable",
             {"old": True, "new": False, "reason": "noindex"}),
            ({"refresh": SITE + "/x"}, {}, "indexable",
             {"old": False, "new": True, "reason": "refreshes to another URL"}),
            ({"metaRobots": "index"}, {"metaRobots": "index", "xRobotsTag": "nofollow"}, "robots",
             {"old": "index", "new": "index; nofollow"}),
            ({}, {"contentHash": "bb", "words": 6}, "content",
             {"old": "aa", "oldWords": 5, "new": "bb", "newWords": 6}),
            ({"description": "a"}, {}, "description", {"old": "a", "new": None}),
            ({"h1": "a"}, {"h1": "b"}, "h1", {"old": "a", "new": "b"}),
            ({"lang": "en"}, {"lang": "de"}, "lang", {"old": "en", "new": "de"}),
            ({"contentType": "a/b"}, {"contentType": "a/c"}, "contentType",
             {"old": "a/b", "new": "a/c"}),
            ({"hreflang": [fr, de]}, {}, "hreflang",
             {"old": [f"de {SITE}/de", f"fr {SITE}/fr"], "new": []}),
            ({"extracted": {"a": ["1"], "b": ["2"]}}, {"extracted": {"b": ["2", ""], "a": ["1"]}},
             "extracted", {"name": "b", "old": ["2"], "new": ["2", ""]}),
        ]
        for old, new, key, change in rows:
            self.assertEqual(self.lists([newer("/", **old)], [newer("/", **new)]),
                             {key: [{"url": SITE + "/", **change}]})
        self.diff([newer("/", hreflang=[de, fr])], [newer("/", hreflang=[fr, de])], status=0)

    def test_a_page_that_robots_txt_now_forbids_is_not_indexable(self):
        text = self.diff([page("/"), page("/a")], [page("/")], skipped=["/a", "/b"]).stdout
        self.assertTrue(text.startswith(
            f"Indexability changed (1)\n  indexable -> forbidden by robots.txt  {SITE}/a\n"), text)

    def test_what_the_older_crawl_lacks_is_no_change(self):
        old = [page("/"), page("/a", metaRobots="follow"), page("/b")]
        new = [newer("/", refresh=SITE + "/a", indexable=False, extracted={"price": ["1"]}),
               newer("/a", metaRobots="follow; googlebot: noindex", indexable=False),
               newer("/b", metaRobots="googlebot: nosnippet")]
        for sides in ((old, new), (new, old)):
            stderr = self.diff(*sides, status=0).stderr
            self.assertIn("content was not compared", stderr)
            self.assertIn("extracted values were not compared", stderr)
        self.assertIn("indexable", self.lists(old[:1], [newer("/", metaRobots="noindex")]))

    def test_a_change_on_many_pages_is_one_line(self):
        old = [newer(f"/{n}", title=f"Page {n} | Café", h1=f"a{n}") for n in range(1000)]
        new = [newer(f"/{n}", title=f"Page {n} | Cafè" if n != 999 else "Odd", h1=f"b{n}",
                     metaRobots="noindex", contentHash=str(n)) for n in range(1000)]
        text = self.diff(old, new).stdout.replace(SITE, "")
        for part in ["(1000)\n  1000 URLs: indexable -> noindex, such as\n",
                     "Content changed (1000)\n  1000 URLs, such as\n    5 -> 5 words  /0\n",
                     '  999 URLs: "Café" -> "Cafè", such as\n', "now Odd\n", "  and 950 more"]:
            self.assertIn(part, text)
        self.assertLess(text.count("\n"), 200)
        self.assertEqual(self.diff(old, new, "--all").stdout.count("noindex"), 1000)

    def test_crawls_of_two_hosts_line_up(self):
        old = [*OLD, newer("/de", hreflang=[{"lang": "de", "url": SITE + "/de"}])]
        old.append(newer(f"/in?a={SITE}/x&b={quote(SITE, '')}%2F&c={quote(SITE, '')}.org"))
        new = moved(old, "http://staging.test:8080")
        new[-1]["url"] = new[-1]["url"].replace(
            quote(SITE + "/", ""), quote("http://staging.test:8080/", ""))
        self.assertIn("is read as http://staging.test:8080", self.diff(old, new, status=0).stderr)
        new[4]["canonical"] = SITE + "/same"
        self.assertEqual(self.lists(old, new)["canonical"], [{
            "url": new[4]["url"], "old": new[4]["url"], "new": SITE + "/same"}])

    def test_map_lines_up_the_rest(self):
        def crawl(main, blog):
            return [newer(main + "/", "/x"), newer(blog + "/post", "/x"), newer(main + "/blogger")]

        old = crawl("https://a.test", "https://a.test/blog")
        new = crawl("http://b.test", "http://blog.b.test")
        self.assertIn("no URL in common", self.diff(old, new).stderr)
        self.diff(old, new, "--map", "a.test=b.test", "--map", "a.test/blog/=blog.b.test", status=0)
        self.diff(old, new, "--map", "http://b.test/=https://A.test",
                  "--map", "blog.b.test=a.test/blog", status=0)
        for wrong in ("a.test", "c.test=b.test", "/blog=/news", "a.test=ftp://b.test"):
            self.diff(old, new, "--map", wrong, status=2)

    def test_text_is_safe_for_a_terminal(self):
        shown = self.diff(OLD, NEW).stdout.replace(SITE, "")
        for part in ["Added (1)\n  200  /joins\n", "  200 -> 500  /dies\n  200 -> timeout  /slow\n",
                     "  /\n      was Home\n      now ?[2JHome\n",
                     "  500  /dies\n      on /\n      on /joins\n"]:
            self.assertIn(part, shown)

    def test_order_and_timing_are_no_change(self):
        again = [{**record, "ms": 7, "bytes": 8, "depth": 9} for record in reversed(OLD)]
        self.assertEqual(self.diff(OLD, again, status=0).stdout, "")
        self.assertFalse(self.changes(OLD, again, status=0)["changed"])

    def test_the_first_record_of_a_url_counts(self):
        self.diff(OLD, OLD + [page("/leaves", "/dead", status=500)], status=0)

    def test_standard_input_serves_only_one_side(self):
        result = self.sitemapper("diff", "-", "-", input=json.dumps(OLD[0]), status=2)
        self.assertIn("only one", result.stderr)

    def test_text_shortens_the_sources_and_json_does_not(self):
        old = [page(f"/{n}") for n in range(8)] + [page("/x", status=404)]
        new = [page(f"/{n}", "/x") for n in range(8)] + [page("/x", status=404)]
        self.assertIn("and 3 more", self.diff(old, new).stdout)
        self.assertEqual(len(self.changes(old, new)["newlyBroken"][0]["foundOn"]), 8)

    def test_a_link_into_a_loop_is_broken_and_one_not_followed_is_not(self):
        loop = {"kind": "redirect_loop", "message": "loop"}
        new = [page("/", "/a", "/unasked"), page("/a", redirect="/b"),
               page("/b", redirect="/a", error=loop)]
        self.assertEqual(self.changes([page("/")], new)["newlyBroken"],
                         [{"url": "/a", "status": 301, "error": "redirect_loop", "foundOn": ["/"]}])

    def test_warns_of_an_incomplete_crawl(self):
        self.assertNotIn("incomplete", self.diff(OLD, NEW).stderr)
        result = self.diff(OLD, OLD[:2], "--json", "--quiet", ending="max_pages")
        self.assertIn("new is incomplete (it reached --max-pages)", result.stderr)
        self.assertFalse(json.loads(result.stdout)["new"]["complete"])
        self.write("lone.jsonl", (self.folder / "old/pages.jsonl").read_text())
        self.assertIn("lone.jsonl may be incomplete",
                      self.sitemapper("diff", "old", "lone.jsonl").stderr)

    def test_the_extension_picks_json(self):
        self.diff(OLD, NEW, "-o", "changes.json")
        self.assertTrue(json.loads((self.folder / "changes.json").read_text())["changed"])

    def test_a_named_format_wins_over_the_extension(self):
        self.assertTrue(json.loads(self.diff(OLD, NEW, "--format", "json").stdout)["changed"])
        self.diff(OLD, NEW, "--format", "text", "-o", "changes.json")
        self.assertIn("Added (1)", (self.folder / "changes.json").read_text())
        self.diff(OLD, NEW, "--format", "text", "--json", status=2)

    def test_warns_of_a_depth_limit(self):
        self.diff(OLD, OLD[:2])
        self.write("new/skipped.jsonl", json.dumps({"url": SITE + "/via", "reason": "depth"}))
        result = self.sitemapper("diff", "old", "new", "--json", status=1)
        self.assertIn("new is incomplete (it was cut by --depth)", result.stderr)
        self.assertFalse(json.loads(result.stdout)["new"]["complete"])

    def test_failures_are_not_taken_for_changes(self):
        self.diff(OLD, NEW, "-o", "/dev/full", status=3)
        self.diff(OLD, NEW, "-o", "old/pages.jsonl", status=2)
        self.sitemapper("diff", "old", status=2)
        result = self.sitemapper("diff", "old", "nowhere", status=None)
        self.assertGreater(result.returncode, 1)
        self.assertIn("nowhere", result.stderr)
