"""The formats other than graphs, and what all outputs have in common."""

import contextlib
import csv
import hashlib
import io
import json
import resource
import signal
import sqlite3
import time
from email.utils import formatdate
from xml.etree import ElementTree

from harness import Reply, SystemTest, json_lines, links, redirect
from stored import SITE, link, md5, page, store

STREAMS = ["jsonl", "csv", "links", "urls", "sitemap", "gocrawl", "natto"]
GRAPHS = ["graphml", "gexf", "dot", "nodes", "edges"]
SITEMAP = "{http://www.sitemaps.org/schemas/sitemap/0.9}"
HTML = {"status": 200, "contentType": "text/html"}
TIMEOUT = {"kind": "timeout", "message": "too slow"}

PAGES = [
    page("/", "/a", "/old", "/gone", "/f.pdf", "https://other.test/", "mailto:a@b.test",
         title='=1+1,"x"', assets=[SITE + "/s.css"]),
    page("/a", "/", title="Café"),
    page("/old", redirect="/a"),
    page("/gone", status=404),
    page("/slow", status=None, error=TIMEOUT),
    page("/f.pdf", contentType="application/pdf"),
]

WITH_EXTRAS = {
    "pages": [page("/", saved="p/i.html", keywords=["x", "y"], extracted={"price": ["1", "2"]}),
              page("/a", saved=None, keywords=[], extracted={"price": []})],
    "extraKeys": ["saved", "keywords", "extracted"],
    "extractNames": ["price"],
}


def many_pages(count):
    return [page(f"/{n}", f"/{n + 1}") for n in range(count)]


def locations(xml):
    return [loc.text for loc in ElementTree.fromstring(xml).iter(SITEMAP + "loc")]


class ExportTest(SystemTest):
    def setUp(self):
        super().setUp()
        self.store(PAGES, skipped=["/private"])

    def store(self, pages, name="data", **rest):
        store(self.folder / name, pages, **rest)

    def export(self, name, *options):
        return self.sitemapper("export", "data", "--format", name, *options).stdout

    def read(self, name):
        return (self.folder / name).read_text()


class Outputs(ExportTest):
    def test_jsonl_gives_the_records_back(self):
        self.assertEqual(json_lines(self.sitemapper("export", "data").stdout), PAGES)

    def test_several_crawls_are_one_with_each_url_once(self):
        self.store([page("/a"), page("/b")], "more")
        self.assertEqual(self.export("urls", "more").split(),
                         [SITE + path for path in ["/", "/a", "/f.pdf", "/b"]])

    def test_the_extension_picks_the_format(self):
        rows = [("o.CSV", "csv"), ("o.txt", "urls"), ("o.xml", "sitemap"), ("o.gv", "dot"),
                ("o.gexf", "gexf"), ("o.graphml", "graphml"), ("o.other", "jsonl"), ("o", "jsonl")]
        for output, name in rows:
            with self.subTest(output):
                self.sitemapper("export", "data", "-o", output)
                self.assertEqual(self.read(output), self.export(name))

    def test_a_named_format_goes_under_any_extension(self):
        self.export("csv", "-o", "o.xls")
        self.assertEqual(self.read("o.xls"), self.export("csv"))

    def test_wrong_usage_names_the_cause(self):
        rows = [(["--format", "excel"], "graphml"),
                (["--format", "csv", "--top", "5"], "--top"),
                (["--format", "sqlite"], "-o"),
                (["-o", "o.csv.GZ"], "compress"),
                (["--format", "nodes", "--edges-output", "e.csv.gz"], "compress"),
                (["-o", "o.parquet"], "no format writes .parquet"),
                (["-o", "map.html"], "sitemapper view"),
                (["-o", "http://me:hunter2@127.0.0.1:1/db"], "couchdb"),
                (["-o", "o.txt", "--failed-output", "./o.txt"], "two outputs")]
        for options, cause in rows:
            with self.subTest(options):
                stderr = self.sitemapper("export", "data", *options, status=2).stderr
                self.assertIn(cause, stderr)
                self.assertNotIn("hunter2", stderr)

    def test_no_output_replaces_a_stored_crawl(self):
        self.store(PAGES, "other")
        before = self.read("data/pages.jsonl")
        self.write("lone.jsonl", before)
        (self.folder / "soft").symlink_to("data/pages.jsonl")
        (self.folder / "hard").hardlink_to(self.folder / "data/pages.jsonl")
        for output in ["data/pages.jsonl", "data/crawl.json", "data/pages.jsonl.zst", "soft",
                       "hard", "other/pages.jsonl", "lone.jsonl"]:
            for name in ["csv", "sqlite", "dot"]:
                with self.subTest(output=output, format=name):
                    self.sitemapper("export", "data", "lone.jsonl", "--format", name, "-o", output,
                                    status=2)
        with (self.folder / "data/pages.jsonl").open("a") as appended:
            self.sitemapper("export", "data", stdout=appended, status=2)
        for name in ["data/pages.jsonl", "other/pages.jsonl", "lone.jsonl"]:
            self.assertEqual(self.read(name), before)

    def test_a_missing_crawl_leaves_the_output_alone(self):
        self.write("o.csv", "precious")
        self.assertNotEqual(
            self.sitemapper("export", "nowhere", "-o", "o.csv", status=None).returncode, 0)
        self.assertEqual(self.read("o.csv"), "precious")

    def test_a_full_disk_is_reported(self):
        for name in STREAMS + GRAPHS:
            with self.subTest(name):
                result = self.sitemapper("export", "data", "--format", name, "-o", "/dev/full",
                                         status=3)
                self.assertIn("/dev/full: No space left", result.stderr)

    def test_a_failed_write_leaves_whole_lines(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

        self.store(many_pages(3000))
        for output in ["o.jsonl", "o.db"]:
            result = self.sitemapper("export", "data", "-o", output, status=3,
                                     preexec_fn=limit_file_size)
            self.assertIn("cannot write " + output, result.stderr)
        self.assertGreater(len(self.records("o.jsonl")), 100)

    def test_a_closed_pipe_ends_it_quietly(self):
        self.store(many_pages(10_000))
        for name in STREAMS + GRAPHS:
            with self.subTest(name):
                process = self.spawn("export", "data", "--format", name)
                process.stdout.close()
                self.assertEqual(process.stderr.read(), "")
                self.assertEqual(process.wait(), 0)

    def test_an_incomplete_crawl_is_pointed_out(self):
        self.assertEqual(self.sitemapper("export", "data").stderr, "")
        self.store(PAGES, ending="interrupted")
        self.assertIn("incomplete", self.sitemapper("export", "data").stderr)


class Tables(ExportTest):
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.export("csv"), newline="")))

    def query(self, sql):
        with contextlib.closing(sqlite3.connect(self.folder / "o.db")) as database:
            return database.execute(sql).fetchall()

    def test_csv_has_a_row_for_each_url(self):
        rows = self.rows()
        self.assertEqual([(row["id"], row["url"]) for row in rows],
                         [(record["id"], record["url"]) for record in PAGES])
        self.assertEqual([row["status"] for row in rows], ["200", "200", "301", "404", "", "200"])
        self.assertEqual([row["title"] for row in rows[:2]], ["'=1+1,\"x\"", "Café"])
        self.assertEqual((rows[0]["linkCount"], rows[4]["errorKind"]), ("6", "timeout"))

    def test_csv_carries_what_options_add(self):
        self.store(**WITH_EXTRAS)
        self.assertEqual([(row["saved"], row["keywords"], row["extracted.price"])
                          for row in self.rows()], [("p/i.html", "x | y", "1 | 2"), ("", "", "")])

    def store_with_regions(self):
        nav, prose = {**link("/a"), "region": "nav"}, {**link("/a"), "region": "content"}
        self.store([page("/", links=[nav, link("/b")], moreLinks=[{**prose, "text": "=x"}]),
                    page("/a", moreLinks=[]), page("/b", links=[nav], moreLinks=[]),
                    page("/orphan", metaRobots="noindex", moreLinks=[])])
        with (self.folder / "data/seeds.jsonl").open("a") as seeds:
            print(json.dumps({"kind": "entry", "url": SITE + "/orphan"}), file=seeds)

    def test_tables_of_a_stored_crawl_have_what_the_links_show(self):
        self.assertEqual({(row["inSitemap"], row["contentInLinks"]) for row in self.rows()},
                         {("", "")})
        self.store_with_regions()
        names = ["indexable", "clicks", "inLinks", "contentInLinks", "inSitemap"]
        expected = [(1, 0, 0, 0, 0), (1, 1, 2, 1, 0), (1, 1, 1, 1, 0), (0, None, 0, 0, 1)]
        self.assertEqual([tuple(int(row[name]) if row[name] else None for name in names)
                          for row in self.rows()], expected)
        self.export("sqlite", "-o", "o.db")
        self.assertEqual(self.query(f"SELECT {','.join(names)} FROM pages"), expected)
        ranks = [rank for rank, in self.query("SELECT pagerank FROM pages")]
        self.assertEqual(ranks, [float(row["pagerank"]) for row in self.rows()])
        self.assertAlmostEqual(sum(ranks), 1, 4)
        self.assertEqual(max(ranks), ranks[1])

        piped = self.sitemapper("export", "-", "--format", "csv",
                                input=self.read("data/pages.jsonl"))
        self.assertIn("a pipe cannot be read twice", piped.stderr)
        self.assertEqual([row["clicks"] for row in csv.DictReader(io.StringIO(piped.stdout))],
                         [""] * 4)

    def test_every_link_is_there_with_its_region(self):
        self.store_with_regions()
        self.assertEqual(self.export("links").replace(SITE, "").splitlines(), [
            "source,url,type,text,rel,follow,region", "/,/a,internal,link,,1,nav",
            "/,/b,internal,link,,1,", '/,/a,internal,"\'=x",,1,content',
            "/b,/a,internal,link,,1,nav"])
        self.export("sqlite", "-o", "o.db")
        self.assertCountEqual(self.query("SELECT page, region FROM allLinks WHERE url LIKE '%/a'"),
                              [(1, "nav"), (1, "content"), (3, "nav")])

    def test_urls_sorts_the_working_from_the_failing(self):
        failing = f"{SITE}/gone\n{SITE}/slow\n"
        self.assertEqual(self.export("urls", "--failed-output", "bad.txt"),
                         f"{SITE}/\n{SITE}/a\n{SITE}/f.pdf\n")
        self.assertEqual(self.read("bad.txt"), failing)
        self.assertEqual(self.export("urls", "--failed"), failing)

    def test_urls_lists_only_pages_with_a_keyword(self):
        self.store(**WITH_EXTRAS)
        self.assertEqual(self.export("urls"), f"{SITE}/\n")

    def test_sqlite_replaces_the_file_with_indexed_tables(self):
        for _ in range(2):
            self.export("sqlite", "-o", "o.db")
        self.assertEqual(self.query("PRAGMA integrity_check"), [("ok",)])
        self.assertEqual(self.query("SELECT id, url, status, title FROM pages"),
                         [(p["id"], p["url"], p["status"], p["title"]) for p in PAGES])
        self.assertEqual(
            self.query("SELECT p.url, l.url, type FROM links l JOIN pages p USING (page)"),
            [(p["url"], link["url"], link["type"]) for p in PAGES for link in p["links"]])
        self.assertEqual(self.query("SELECT * FROM assets"), [(1, SITE + "/s.css")])
        self.assertEqual(self.query("SELECT url, reason FROM skipped"),
                         [(SITE + "/private", "robots")])
        for table in ["pages", "links"]:
            plan = self.query(f"EXPLAIN QUERY PLAN SELECT * FROM {table} WHERE url = 'x'")
            self.assertIn("INDEX", plan[0][-1])

    def test_sqlite_keeps_long_lists_whole_and_in_order(self):
        pages = [page(f"/{count}", *(f"/é{n}" for n in range(count)),
                      hreflang=[{"lang": f"l{n}", "url": SITE + "/"} for n in range(count)])
                 for count in [1, 31, 32, 33, 0, 64, 100]]
        self.store(pages)
        self.export("sqlite", "-o", "o.db")
        numbered = list(enumerate(pages, 1))
        self.assertEqual(self.query("SELECT page, url, type, text, rel, follow FROM links"),
                         [(n, *link.values()) for n, p in numbered for link in p["links"]])
        self.assertEqual(self.query("SELECT * FROM hreflang"),
                         [(n, *each.values()) for n, p in numbered for each in p["hreflang"]])

    def test_sqlite_carries_what_options_add(self):
        self.store(**WITH_EXTRAS)
        self.export("sqlite", "-o", "o.db")
        self.assertEqual(self.query("SELECT saved FROM pages"), [("p/i.html",), (None,)])
        self.assertEqual(self.query("SELECT * FROM keywords"), [(1, "x"), (1, "y")])
        self.assertEqual(self.query("SELECT * FROM extracted"),
                         [(1, "price", "1"), (1, "price", "2")])


class Sitemap(ExportTest):
    def test_lists_indexable_canonical_pages(self):
        self.store(PAGES + [
            page("/q?a=1&b='2'"), page("/self", canonical="/self"), page("/copy", canonical="/a"),
            page("/meta", metaRobots="NOINDEX, follow"), page("/header", xRobotsTag="none"),
            page("/partial", status=206), page("/cut", error=TIMEOUT), page("/" + "x" * 2048)])
        self.assertEqual(locations(self.export("sitemap")),
                         [SITE + path for path in ["/", "/a", "/q?a=1&b='2'", "/self"]])

    def test_goes_by_what_the_crawl_found_indexable(self):
        self.store([page("/", metaRobots="googlebot: noindex", indexable=True),
                    page("/a", indexable=False)])
        self.assertEqual(locations(self.export("sitemap")), [SITE + "/"])

    def test_takes_include_and_exclude(self):
        self.store([page(path) for path in ("/", "/blog/a", "/blog/tag/b", "/docs/c")])
        options = ["--include", "/blog/", "--include", "/docs/", "--exclude", "/tag/"]
        expected = [SITE + "/blog/a", SITE + "/docs/c"]
        self.assertEqual(locations(self.export("sitemap", *options)), expected)
        self.assertEqual(self.export("urls", *options).split(), expected)
        for name, pattern, status, words in (("sitemap", "none", 3, "4 left out by --include"),
                                             ("sitemap", "(", 2, "--include"),
                                             ("dot", "a", 2, "does not apply")):
            self.assertIn(words, self.sitemapper("export", "data", "--format", name, "--include",
                                                 pattern, status=status).stderr)

    def test_gives_lastmod_only_where_it_can_be_true(self):
        dates = ["Tue, 05 Mar 2024 10:00:07 GMT", "Thu, 01 Jan 1970 00:00:01 GMT",
                 "Fri, 01 Jan 2500 00:00:00 GMT", "</lastmod>", None]
        self.store([page("/now", lastModified=dates[0], modifiedNow=True),
                    *(page(f"/{n}", lastModified=date) for n, date in enumerate(dates))])
        entries = ElementTree.fromstring(self.export("sitemap"))
        self.assertEqual([entry.findtext(SITEMAP + "lastmod") for entry in entries],
                         [None, "2024-03-05T10:00:07Z", None, None, None, None])

    def test_urls_are_escaped_as_rfc_3986_demands(self):
        rows = {"/a[1]|b": "/a%5B1%5D%7Cb", "/?q={^`\\}": "/?q=%7B%5E%60%5C%7D",
                "/%7c/100%/%zz%4": "/%7c/100%25/%25zz%254",
                "/~a:@!$()*+,;=?/?": "/~a:@!$()*+,;=?/?", "/?" + "|" * 700: None}
        self.store(map(page, rows))
        self.assertEqual(locations(self.export("sitemap")),
                         [SITE + path for path in rows.values() if path])
        self.store([page("http://[::1]:81/[")])
        self.assertEqual(locations(self.export("sitemap")), ["http://[::1]:81/%5B"])

    def test_each_origin_has_a_file(self):
        others = {"s-http-site.test.xml": ["http://site.test/a", "http://site.test/b"],
                  "s-https-b.test_8443.xml": ["https://b.test:8443/"]}
        self.store([*map(page, sum(others.values(), [])), page("/")])
        stderr = self.sitemapper("export", "data", "-o", "s.xml").stderr
        self.assertEqual(locations(self.read("s.xml")), [SITE + "/"])
        for name, urls in others.items():
            self.assertEqual(locations(self.read(name)), urls)
            self.assertIn(name, stderr)

        result = self.sitemapper("export", "data", "--format=sitemap")
        self.assertEqual(locations(result.stdout), [SITE + "/"])
        self.assertIn("http://site.test (2) are left out", result.stderr)
        self.assertEqual(locations(self.export("sitemap", "--sitemap-base=https://b.test:8443/m")),
                         ["https://b.test:8443/"])

    def test_the_named_file_has_the_site_that_the_start_redirects_to(self):
        self.store([page("https://blog.site.test/1"), page("https://blog.site.test/2"),
                    page("/", redirect="https://www.site.test/"), page("https://www.site.test/")])
        self.assertEqual(locations(self.export("sitemap")), ["https://www.site.test/"])

    def test_says_why_no_page_is_indexable(self):
        self.store([page("/", metaRobots="noindex"), page("/a", canonical="https://b.test/"),
                    page("/b", status=404), page("/c", status=500)])
        self.write("s.xml", "precious")
        stderr = self.sitemapper("export", "data", "-o", "s.xml", status=3).stderr
        self.assertIn("2 not HTML with status 200, 1 noindex, 1 with another URL as canonical",
                      stderr)
        self.assertEqual(self.read("s.xml"), "precious")

    def test_a_body_with_no_type_is_a_page_only_if_it_read_as_one(self):
        self.store([page("/", contentType=None, title="Home"), page("/blob", contentType=None)])
        self.assertEqual(locations(self.export("sitemap")), [SITE + "/"])
        self.assertEqual(list(json.loads(self.export("natto"))["pages"]), [SITE + "/"])

    def test_leaves_out_the_other_sites_of_a_link_check(self):
        self.store([page("/"), page("https://other.test/")], extraKeys=["references", "anchors"])
        self.assertEqual(locations(self.export("sitemap")), [SITE + "/"])

    def test_splits_after_50000_urls(self):
        pages = [{"url": f"{SITE}/{n}", **HTML} for n in range(50_001)]
        self.store(pages[:-1])
        self.assertEqual(len(locations(self.export("sitemap"))), 50_000)

        self.store(pages)
        self.sitemapper("export", "data", "-o", "my map.xml", env={"TMPDIR": "/nonexistent"})
        self.assertIn("<sitemapindex", self.read("my map.xml"))
        self.assertEqual(locations(self.read("my map.xml")),
                         [f"{SITE}/my%20map-1.xml", f"{SITE}/my%20map-2.xml"])
        self.assertEqual([len(locations(self.read(f"my map-{n}.xml"))) for n in (1, 2)],
                         [50_000, 1])
        self.assertIn("-o", self.sitemapper("export", "data", "--format=sitemap", status=3).stderr)

    def test_no_file_is_replaced_unless_all_could_be_made(self):
        self.store([{"url": f"{SITE}/{n}", **HTML} for n in range(50_001)])
        (self.folder / "s-2.xml").mkdir()
        for name in "s.xml", "s-1.xml":
            self.write(name, "precious")
        result = self.sitemapper("export", "data", "-o", "s.xml", status=3)
        self.assertIn("cannot create s-2.xml", result.stderr)
        for name in "s.xml", "s-1.xml":
            self.assertEqual(self.read(name), "precious")
            self.assertIn(name + ".partial", result.stderr)
        self.assertEqual(len(locations(self.read("s-1.xml.partial"))), 50_000)

    def test_splits_before_50_mb(self):
        self.store([{"url": f"{SITE}/{n}?" + "&" * 2000, **HTML} for n in range(5300)])
        self.export("sitemap", "-o", "s.xml", "--sitemap-base", "https://cdn.test/[maps]")
        self.assertEqual(locations(self.read("s.xml")),
                         [f"https://cdn.test/%5Bmaps%5D/s-{n}.xml" for n in (1, 2)])
        first = self.read("s-1.xml")
        self.assertTrue(52_400_000 < len(first) <= 52_428_800)
        self.assertEqual(first.count("<loc>") + self.read("s-2.xml").count("<loc>"), 5300)


class OtherTools(ExportTest):
    def gocrawl(self):
        lines = json_lines(self.export("gocrawl"))
        self.assertEqual(len({line["id"] for line in lines}), len(lines))
        return {line["url"].removeprefix(SITE): line for line in lines}

    def test_gocrawl_line(self):
        def out_link(url, kind):
            link_id = hashlib.md5(bytes.fromhex(md5(SITE) + md5(url))).hexdigest()
            return link_id, {"id": link_id, "toUrl": url, "fromUrl": SITE, "type": kind}

        self.store([page("/", "/a", "/a/", "/b/?c=/", "/f.pdf", "mailto:a@b.test"),
                    page("https://monzo.com/")])
        lines = self.gocrawl()
        self.assertEqual(lines["https://monzo.com"]["id"], "81146cd6051bbfc62fe29dac5b078e11")
        self.assertEqual(lines[""], {
            "id": md5(SITE), "url": SITE, "error": None,
            "outPages": {"internal": {md5(url): url for url in [SITE + "/a", SITE + "/b?c=/"]}},
            "outLinks": dict([
                out_link(SITE + "/a", "internal"), out_link(SITE + "/a/", "internal"),
                out_link(SITE + "/b/?c=/", "internal"), out_link(SITE + "/f.pdf", "internal_file"),
                out_link("mailto:a@b.test", "mailto")])})
        self.assertEqual(self.export("gocrawl").count(md5(SITE + "/a")), 1)

    def test_gocrawl_gives_each_id_to_its_best_record_in_any_order(self):
        pages = [page("/docs", redirect="/docs/"), page("/docs/", "/x"),
                 page("/lost", redirect="/lost/"), page("/lost/", status=404),
                 page("/half", status=404), page("/half/"), page("/twin"), page("/twin/"),
                 page("/old", redirect="/docs/"), page("/real.pdf"), page("/no.pdf", status=404),
                 page("/f.pdf", contentType="application/pdf")]
        for order in [pages, pages[::-1]]:
            self.store(order)
            lines = self.gocrawl()
            self.assertCountEqual(lines, ["/docs", "/lost", "/half", "/twin", "/old", "/real.pdf"])
            self.assertEqual(list(lines["/docs"]["outPages"]["internal"].values()), [SITE + "/x"])
            self.assertEqual(list(lines["/old"]["outPages"]["internal"].values()), [SITE + "/docs"])
            self.assertEqual(lines["/lost"]["error"]["kind"], "http")
            self.assertIsNone(lines["/half"]["error"])

    def test_natto_document(self):
        want = {"pages": {
            SITE + "/": {"internal_links": [SITE + p for p in ["/a", "/old", "/gone", "/f.pdf"]],
                         "external_links": ["https://other.test/"], "assets": [SITE + "/s.css"]},
            SITE + "/a": {"internal_links": [SITE + "/"], "external_links": [], "assets": []}}}
        self.assertEqual(self.export("natto"), json.dumps(want, indent=2) + "\n")
        self.assertEqual(self.export("natto", "--compact"),
                         json.dumps(want, separators=(",", ":")) + "\n")
        self.store([])
        self.assertEqual(json.loads(self.export("natto")), {"pages": {}})


class Live(SystemTest):
    def test_a_crawl_writes_what_its_export_does(self):
        site = self.serve({
            "/": links(*(f"/{n}" for n in range(150)), "/docs", "/gone", "https://other.test/"),
            "/docs": redirect("/docs/"), "/gone": None, "*": "<title>T</title>" + links("/")})
        for name in STREAMS + GRAPHS:
            with self.subTest(name):
                live = self.sitemapper(site.url(), "--format", name, "--dir", name, "--threads", 3)
                exported = self.sitemapper("export", name, "--format", name)
                self.assertGreater(live.stdout.count("\n"), 150)
                self.assertEqual(self.in_order(name, live.stdout),
                                 self.in_order(name, exported.stdout))

    def in_order(self, name, output):
        if name == "csv":
            rows = list(csv.reader(io.StringIO(output)))
            return sorted(row[:(rows[0] + ["clicks"]).index("clicks")] for row in rows)
        return json.loads(output) if name == "natto" else sorted(output.split("\n"))

    def test_a_date_that_is_the_time_of_the_request_is_no_lastmod(self):
        def dated(modified, now="Tue, 05 Mar 2024 10:00:00 GMT"):
            return Reply(links("/now", "/no-date"),
                         headers={"Last-Modified": modified, "Date": now})

        site = self.serve({"/": dated("Tue, 05 Mar 2024 08:00:00 GMT"),
                           "/now": dated("Tue, 05 Mar 2024 09:59:59 GMT"),
                           "/no-date": dated(formatdate(time.time() + 600, usegmt=True), None)})
        live = self.sitemapper(site.url(), "--format", "sitemap", "--dir", "data").stdout
        for xml in (live, self.sitemapper("export", "data", "--format", "sitemap").stdout):
            self.assertEqual((xml.count("<loc>"), xml.count("<lastmod>")), (3, 1))
            self.assertIn("<lastmod>2024-03-05T08:00:00Z", xml)

    def test_a_crawl_fills_a_database(self):
        site = self.serve({"/": links("/a", "/gone"), "/a": links("/")})
        self.sitemapper(site.url(), "-o", "o.db")
        with contextlib.closing(sqlite3.connect(self.folder / "o.db")) as database:
            self.assertEqual(
                database.execute("SELECT status, linkCount FROM pages ORDER BY url").fetchall(),
                [(200, 2), (200, 1), (404, 0)])

    def test_the_output_cannot_be_a_file_of_the_crawl(self):
        site = self.serve({"/": ""})
        for output in ["pages.jsonl", "crawl.json"]:
            self.sitemapper(site.url(), "--dir", "data", "--overwrite", "--format", "csv",
                            "-o", "data/" + output, status=2)
