"""The report as a user gets it. The rules of each list are tested in test/report."""

import csv
import json
import random

import igraph

from harness import SystemTest, links, redirect, urlset
from stored import SITE, page, store

SHOP = [
    page("/", "/a", "/old", "/private", "https://other.test/", title="Shop"),
    page("/a", "/b", "/", title="A"),
    page("/b", "/moved", "/gone", title="B"),
    page("/old", redirect="/moved"),
    page("/moved", "/gone", title="Moved"),
    page("/gone", status=404),
]


def random_site(seed, size):
    """With dead ends, redirects, links to itself and to elsewhere, and parts out of reach."""
    chance = random.Random(seed)
    paths = ["/"] + [f"/{number}" for number in range(1, size)]
    targets = paths + paths[:5] * 20 + ["/pending", "https://other.test/"]
    pages = [page("/", *paths[1:4])]
    for path in paths[1:]:
        if chance.random() < 0.15:
            pages.append(page(path, redirect=chance.choice(paths)))
        else:
            pages.append(page(path, *sorted(set(chance.sample(targets, chance.randrange(7))))))
    chance.shuffle(pages)
    return pages


def reference_graph(pages):
    graph = igraph.Graph(directed=True)
    graph.add_vertices([record["url"] for record in pages])
    crawled = set(graph.vs["name"])
    for record in pages:
        for target in {record["redirect"], *(link["url"] for link in record["links"])} & crawled:
            if target != record["url"]:
                graph.add_edge(record["url"], target, clicks=0 if record["redirect"] else 1)
    return graph


class Report(SystemTest):
    def report(self, *args):
        return json.loads(self.sitemapper("report", "--json", *args).stdout)

    def urls(self, report, name):
        return [row["url"].removeprefix(SITE) for row in report["lists"][name]["rows"]]

    def test_agrees_with_igraph(self):
        for seed in range(3):
            pages = random_site(seed, 400)
            store(self.folder / "data", pages)
            rows = self.report("data", "--list", "pagerank")["lists"]["pagerank"]["rows"]
            ours = {row["url"]: row for row in rows}
            graph = reference_graph(pages)
            clicks, = graph.distances(SITE + "/", weights="clicks")
            self.assertEqual(len(rows), len(pages))
            for vertex, rank, distance in zip(graph.vs, graph.pagerank(), clicks):
                row = ours[vertex["name"]]
                self.assertAlmostEqual(row["pagerank"] / rank, 1, delta=1e-5)
                self.assertEqual(row["inLinks"], vertex.indegree())
                self.assertEqual(row["clicks"], None if distance == float("inf") else distance)

    def test_pages_with_the_same_in_links_tie_whichever_came_first(self):
        for leaves in [("/a", "/z"), ("/z", "/a")]:
            # As start URLs these two get their numbers on either side of their hub.
            store(self.folder / "data", [page("/", *leaves), page("/a", "/"), page("/z")],
                  startUrls=[SITE + leaves[0], SITE + "/", SITE + leaves[1]])
            self.assertEqual(self.urls(self.report("data"), "pagerank"), ["/", "/a", "/z"])

    def test_the_extension_picks_the_format(self):
        store(self.folder / "data", SHOP)
        for name, option in [("r.json", "--json"), ("R.CSV", "--csv"), ("r.txt", "--quiet"),
                             ("r.json", "--format=json"), ("r.csv", "--format=csv"),
                             ("r.txt", "--format=text")]:
            self.sitemapper("report", "data", "--list", "broken", "-o", name)
            self.assertEqual((self.folder / name).read_text(),
                             self.sitemapper("report", "data", "--list", "broken", option).stdout)

    def test_how_a_lone_pages_file_ended_is_unknown(self):
        store(self.folder / "data", SHOP)
        store(self.folder / "cut", SHOP[:2], ending="max_pages")
        self.write("lone.jsonl", (self.folder / "data/pages.jsonl").read_text())
        for crawls, ending in [(["lone.jsonl"], "unknown"), (["data", "lone.jsonl"], "unknown"),
                               (["cut", "lone.jsonl"], "max_pages")]:
            self.assertEqual(self.report(*crawls)["ending"], ending, crawls)

    def test_on_a_real_crawl_with_a_sitemap(self):
        site = self.serve({
            "/": links("/a", "/old"), "/a": links("/deep"), "/deep": "", "/orphan": links("/deep"),
            "/old": redirect("/gone"), "/sitemap.xml": urlset("/", "/deep", "/orphan")})
        self.sitemapper(site.url(), "--sitemap")
        report = self.report("data")
        rows = {name: found["rows"] for name, found in report["lists"].items()}
        self.assertTrue(report["complete"])
        self.assertEqual(rows["deepest"][0], {"clicks": 2, "url": site.url("/deep")})
        self.assertEqual([row["url"] for row in rows["orphans"]], [site.url("/orphan")])
        self.assertEqual([row["url"] for row in rows["not-in-sitemap"]], [site.url("/a")])
        self.assertEqual(rows["broken"], [
            {"links": 1, "status": 404, "error": "http", "url": site.url("/gone"),
             "via": [site.url("/old")], "linkedFrom": [site.url("/")], "text": ["link"],
             "region": ["content"]}])

    def test_answers_what_links_here(self):
        store(self.folder / "data", SHOP)
        for typed in ["/moved", "site.test/moved", "HTTPS://SITE.test:443/moved#part"]:
            report = self.report("data", "--url", typed)
            self.assertEqual(self.urls(report, "shortest-way"), ["/", "/old", "/moved"])
            self.assertEqual(report["lists"]["linked-from"]["rows"], [
                {"clicks": 0, "url": SITE + "/", "via": SITE + "/old"},
                {"clicks": 2, "url": SITE + "/b", "via": None}])
        outside = self.report("data", "--url", "other.test")
        self.assertEqual(self.urls(outside, "linked-from"), ["/"])
        self.assertIsNone(outside["lists"]["page"]["rows"][0]["pagerank"])

    def test_reads_several_folders_as_one(self):
        store(self.folder / "whole", SHOP, ["/private"])
        store(self.folder / "one", SHOP[:4], ["/private"])
        store(self.folder / "two", SHOP[2:], ["/private"])
        report = self.report("one", "two")
        self.assertEqual(report, self.report("whole"))
        self.assertEqual(report["counts"], {
            "crawled": 6, "errors": 1, "skipped": 1, "unvisited": 0, "external": 1,
            "sitemapEntries": 0, "internalLinks": 9, "externalLinks": 1})
        self.assertIsNone(report["lists"]["orphans"]["total"])

    def test_says_when_the_crawl_was_incomplete(self):
        store(self.folder / "data", SHOP[:2], ending="interrupted")
        self.assertIn("incomplete: it was interrupted", self.sitemapper("report", "data").stdout)
        as_csv = self.sitemapper("report", "data", "--list", "broken", "--csv")
        self.assertIn("incomplete: it was interrupted", as_csv.stderr)
        report = self.report("data")
        self.assertEqual((report["complete"], report["counts"]["unvisited"]), (False, 3))

    def test_lists_are_short_until_asked_for(self):
        broken = [f"/{number}" for number in range(150)]
        store(self.folder / "data", [page("/", *broken), *(page(p, status=500) for p in broken)])
        self.assertIn("and 140 more (--list broken)", self.sitemapper("report", "data").stdout)
        for options, lengths in [([], [150, 100]), (["--top", 2], [2, 2]),
                                 (["--top", "none"], [150, 151])]:
            report = self.report("data", *options)
            self.assertEqual([len(self.urls(report, name)) for name in ("broken", "slowest")],
                             lengths)
        self.sitemapper("report", "data", "--list", "broken", "--csv", "-o", "broken.csv")
        rows = list(csv.DictReader((self.folder / "broken.csv").read_text().splitlines()))
        self.assertCountEqual([row["url"] for row in rows], [SITE + path for path in broken])

    def test_refusals_name_their_cause_and_lose_nothing(self):
        store(self.folder / "data", SHOP)
        kept = self.write("kept.txt", "kept")
        for arguments, cause in [
            ([], "crawl folder"),
            ([SITE], "crawl it first"),
            (["data", "--csv"], "--list"),
            (["data", "--csv", "--format", "json"], "exclude each other"),
            (["data", "-o", "report.html"], "sitemapper view"),
            (["data", "--list", "nonsense"], "nonsense"),
            (["data", "--list", "linked-from"], "without --url"),
            (["data", "--url", "/unknown", "-o", kept], "does not mention /unknown"),
            (["data", "-o", "data/pages.jsonl"], "data/pages.jsonl"),
        ]:
            self.assertIn(cause, self.sitemapper("report", *arguments, status=2).stderr)
        self.assertEqual(kept.read_text(), "kept")
        self.assertEqual(self.records(), SHOP)
