"""--audit, --robots-agent and --fail-on on real crawls. Each rule is tested in test/report."""

import csv
import json
import random
import shutil

from harness import ROOT, Reply, SystemTest, links, text, urlset
from stored import page, store

IMAGE = Reply(b"GIF89a", type="image/gif")


def prose(seed, words=300):
    chance = random.Random(seed)
    return " ".join(f"w{chance.randrange(1000)}" for _ in range(words))


def article(name, body="", head=""):
    """A page that breaks no rule."""
    return (f"<html lang=en><title>{name}</title><meta name=description content='On {name}'>{head}"
            f"<main><h1>{name}</h1>{body or prose(name)} <a href=/>Home</a></main>")


class Audit(SystemTest):
    def lists(self, *args, **options):
        output = self.sitemapper("report", "--json", *(args or ["data"]), **options).stdout
        return json.loads(output)["lists"]

    def found(self):
        return {row["list"]: row["findings"] for row in self.lists()["overview"]["rows"]}

    def faulty_site(self):
        other = self.serve_other({"/fine": "", "/shy": Reply("no robots", 403)})
        home = links("/a", "/copy", *map(other.url, ["/fine", "/shy", "/gone"]))
        return other, self.serve({
            "/": article("Home", prose(0) + home + "<img src=/logo.gif><img alt=x src=/lost.gif>"),
            "/a": article("A", prose(1)) + "<footer><a href=/terms>Terms</a></footer>",
            "/copy": article("Copy", prose(1), "<script type=application/ld+json>{,}</script>"),
            "/orphan": article("Orphan"), "/logo.gif": IMAGE,
            "/sitemap.xml": urlset("/", "/a", "/copy", "/orphan")})

    def test_a_sound_site_has_no_findings(self):
        site = self.serve({"/": article("Home", prose(0) + links("/a")), "/a": article("A")})
        self.sitemapper(site.url(), "--audit")
        self.assertEqual(self.found(), {})
        self.sitemapper("report", "data", "--fail-on", "notice")

    def test_a_fault_is_not_listed_again_for_copies_of_its_page(self):
        faults = links("/gone", "/old") + "<img alt=x src=/lost.gif>"
        canonical = "<link rel=canonical href=/post>"
        noindex = "<meta name=robots content=noindex>"
        pages = {"/post": article("Post", faults),
                 "/post?reply=1": article("Post", faults, noindex),
                 "/print": article("Post", faults + links("/lone"), canonical),
                 "/other": article("Other", faults, canonical),
                 "/post?page=2": article("Post", faults)}
        site = self.serve({"/": links(*pages), **pages,
                           "/old": Reply("", 301, headers={"Location": "/"})})
        self.sitemapper(site.url(), "--audit")
        lists = self.lists()
        want = [site.url(path) for path in ("/other", "/post", "/post?page=2")]
        self.assertEqual([(row["links"], row["linkedFrom"]) for row in lists["broken"]["rows"]],
                         [(3, want), (1, [site.url("/print")])])
        self.assertEqual(lists["links-to-redirects"]["rows"][0]["linkedFrom"], want)
        self.assertEqual(lists["broken-assets"]["rows"][0]["on"], want)

    def test_a_broken_url_that_no_link_leads_to_says_what_names_it(self):
        head = ("<link rel=alternate hreflang=fr href=/fr><link rel=canonical href=/main>"
                "<link rel=next href=/two><link rel=prev href=/zero>")
        site = self.serve({"/": article("Home", "<a href=/zero>Back</a>", head)})
        for options in [(), ("--audit",)]:
            self.sitemapper(site.url(), "--overwrite", *options)
            self.assertEqual([row["text"] for row in self.lists()["broken"]["rows"]], [
                ["<link hreflang=fr>"], ["<link rel=canonical>"], ["<link rel=next>"], ["Back"]])

    def test_one_crawl_gathers_everything(self):
        other, site = self.faulty_site()
        self.sitemapper(site.url(), "--audit")
        self.assertEqual(self.found(), {
            "broken": 1, "broken-assets": 1, "broken-external": 1, "orphans": 1,
            "near-duplicates": 1, "bad-json-ld": 1, "images-without-alt": 1})
        lists = self.lists()
        self.assertEqual([name for name, found in lists.items() if found["total"] is None], [])
        self.assertEqual([(row["text"], row["region"]) for row in lists["broken"]["rows"]],
                         [(["Terms"], ["footer"])])
        self.assertFalse(self.pages(site)[other.url("/fine")]["indexable"])

    def test_a_diff_sees_sitemaps_refreshes_and_json_ld(self):
        def crawl(name, target, data, listed, *options):
            site.rows.update({
                "/": article("Home", links("/a", "/moved")),
                "/a": article("A", head=f"<script type=application/ld+json>{data}</script>"),
                "/moved": f"<meta http-equiv=refresh content='0;url={target}'>",
                "/sitemap.xml": urlset(*listed) if listed else Reply("", 404)})
            self.sitemapper(site.url(), "--dir", name, *options)

        def diff(old, new, status=1):
            output = self.sitemapper("diff", old, new, "--json", status=status).stdout
            return json.loads(output.replace(site.url(), "/"))

        site = self.serve({})
        crawl("old", "/", "{}", ["/", "/a"], "--audit")
        crawl("new", "/a", "{,}", ["/"], "--audit")
        crawl("unmapped", "/", "{}", [], "--audit")
        crawl("plain", "/", "{,}", ["/"])
        changes = diff("old", "new")
        self.assertEqual([changes[key] for key in ("refresh", "sitemap", "jsonLd")], [
            [{"url": "/moved", "old": "/", "new": "/a"}],
            [{"url": "/a", "old": "listed", "new": "not listed"}],
            [{"url": "/a", "old": "parses", "new": "does not parse"}]])
        self.assertEqual(len(diff("old", "unmapped")["sitemap"]), 2)
        self.assertIn("only one crawl was made with --audit", diff("old", "plain", 0)["notes"][0])

    def test_archives_get_no_notices_unless_a_sitemap_lists_them(self):
        bare = "<title>{}</title><main>{}</main>".format
        archives = ["/2024/03/", "/page/2/", "/?page=3", "/?page=4"]
        site = self.serve({
            "/": article("Home", prose(0) + links(*archives)),
            **{path: bare(path, prose(1, 90) + path) for path in archives},
            "/sitemap.xml": urlset("/", "/?page=4")})
        self.sitemapper(site.url(), "--audit")
        self.assertEqual(self.found(), dict.fromkeys(
            ["thin-content", "missing-descriptions", "missing-h1", "missing-lang", "dead-ends"], 1))
        self.assertEqual(self.lists()["missing-h1"]["rows"][0]["url"], site.url("/?page=4"))

    def test_assets_leave_ranks_clicks_and_graphs_as_they_are(self):
        images = "<img src=/logo.gif><img src=/lost.gif><img src=/photo.gif>"
        site = self.serve({"/": article("Home", links("/a", "/photo.gif") + images),
                           "/a": article("A"), "/logo.gif": IMAGE, "/photo.gif": IMAGE})
        self.sitemapper(site.url(), "--dir=plain")
        self.sitemapper(site.url(), "--audit")
        for name in ("pagerank", "in-links", "click-depths"):
            self.assertEqual(self.lists()[name], self.lists("plain")[name])
        self.assertEqual(self.sitemapper("export", "data", "--format=nodes").stdout,
                         self.sitemapper("export", "plain", "--format=nodes").stdout)
        rows = csv.DictReader(self.sitemapper("export", "data", "--format=csv").stdout.splitlines())
        self.assertEqual({row["url"] for row in rows if not row["pagerank"]},
                         {site.url("/logo.gif"), site.url("/lost.gif")})

    def test_an_offline_audit_stays_offline_when_resumed(self):
        other, site = self.faulty_site()
        self.sitemapper(site.url(), "--audit", "--offline", "--max-pages", 2)
        self.sitemapper("--resume")
        self.assertEqual(other.asked(), [])
        self.assertEqual(self.found()["broken-assets"], 1)
        self.assertEqual(self.lists()["broken-external"]["needs"], "requests to other sites")

    def test_a_plain_crawl_says_what_was_not_looked_at(self):
        _, site = self.faulty_site()
        self.sitemapper(site.url())
        self.assertIsNone(self.lists()["near-duplicates"]["total"])
        self.assertIn("Not looked at without --audit: broken images",
                      self.sitemapper("report", "data").stdout)
        self.assertIn("unknown without --audit",
                      self.sitemapper("report", "data", "--list", "bad-json-ld", "--csv").stderr)

    def test_nothing_is_guessed_of_a_crawl_stored_without_content(self):
        lists = self.lists(shutil.copytree(ROOT / "test/fixtures/format-1", self.folder / "old"))
        self.assertEqual([lists[name]["total"] for name in ("thin-content", "navigation-only")],
                         [None, None])
        self.assertEqual(lists["broken"]["rows"][0]["region"], [None])

    def test_link_texts_come_from_any_input(self):
        _, site = self.faulty_site()
        self.sitemapper(site.url(), "--dir", "packed", "--compress")
        spread = "".join(json.dumps(json.loads(line), indent=1, sort_keys=True) + "\n" for line
                         in self.sitemapper("export", "packed").stdout.splitlines())
        for lists in self.lists("packed"), self.lists("-", input=spread):
            self.assertEqual(lists["broken"]["rows"][0]["text"], ["Terms"])

    def test_reads_the_site_as_another_crawler(self):
        site = self.serve({
            "/robots.txt": text("User-agent: bingbot\nDisallow: /closed\n"),
            "/": links("/closed", "/bing", "/google"), "/closed": "<p>x",
            "/bing": "<meta name=bingbot content=noindex>",
            "/google": Reply("<p>x", headers={"X-Robots-Tag": "googlebot: noindex"})})
        for options, hidden, indexable in [
            ([], "/google", ["/", "/bing", "/closed"]),
            (["--robots-agent", "BingBot"], "/bing", ["/", "/google"]),
        ]:
            self.sitemapper(site.url(), "--overwrite", *options)
            self.assertCountEqual([path for path, record in self.pages(site).items()
                                   if record["indexable"]], indexable)
            self.assertEqual([row["url"] for row in self.lists()["noindex"]["rows"]],
                             [site.url(hidden)])
            sitemap = self.sitemapper("export", "data", "--format", "sitemap").stdout
            self.assertEqual(sitemap.count("<loc>"), len(indexable))
            self.assertNotIn(hidden, sitemap)

    def test_refuses_a_whole_user_agent_as_the_robots_agent(self):
        refusal = self.sitemapper(self.serve().url(), "--robots-agent=Googlebot/2.1", status=2)
        self.assertIn("name alone", refusal.stderr)

    def test_fail_on(self):
        untitled = [page("/", "/a"), page("/a", "/")]
        store(self.folder / "warning", untitled)
        store(self.folder / "error", [*untitled, page("/b", status=404)])
        store(self.folder / "cut", untitled, ending="interrupted")
        for arguments, status in [
            ("warning --fail-on error", 0), ("warning --fail-on warning", 1),
            ("warning --fail-on notice", 1), ("error --fail-on error --json", 1), ("error", 0),
            ("error --fail-on notice --list redirect-loops", 0),
            ("error --fail-on error --list statuses", 1), ("error --fail-on fatal", 2),
            ("cut --fail-on error", 3), ("cut --fail-on warning", 1),
        ]:
            with self.subTest(arguments):
                self.sitemapper("report", *arguments.split(), status=status)

    def test_one_table_drives_every_format_and_the_man_page(self):
        store(self.folder / "data", [page("/")])
        rules = {name: found for name, found in self.lists().items() if "severity" in found}
        manual = self.sitemapper("manual").stdout.replace("\\-", "-").replace("\\(aq", "'")
        for name, rule in rules.items():
            entry = [name, f"({rule['severity']})", rule["meaning"], rule["remedy"]]
            self.assertIn("\n".join(entry), manual)
        overview = self.sitemapper("report", "data", "--list", "overview", "--csv").stdout
        first = next(csv.DictReader(overview.splitlines()))
        self.assertEqual((first["list"], first["remedy"]),
                         ("missing-titles", rules["missing-titles"]["remedy"]))
