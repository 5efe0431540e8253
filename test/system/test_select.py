"""Keywords and selectors in whole crawls."""

import csv
import io
import os
import signal
import threading
from pathlib import Path

from harness import Reply, SystemTest, links, redirect, text

# Each fails an assertion in gumbo.
ABORTS = ["<table><svg><select><title><select><td>", "<table><svg><th><desc><select></table>"]
SHOP = {
    "/": '<nav><a href="/about">About</a><a href="/kite">Offer</a></nav>'
         '<main><a href="/kite#top">Kite</a><div data-url="/ball"> A <b>ball</b></div>'
         '<img src="/photo.png"></main>',
    "/kite": '<h1>Kite</h1><p class="price">9 &euro;<p class="price">7 €<img src="k.png"><img>',
    "/photo.png": Reply(type="image/png"),
    "*": "",
}


def followed(page, site):
    return {link["url"].removeprefix(site.origin): link["follow"] for link in page["links"]}


class Keywords(SystemTest):
    def test_records_list_the_keywords_of_their_page(self):
        site = self.serve({"/": links("/a", "/b", "/gone") + "Red <b>kite</b>s", "/a": "No. 12",
                           "/b": text("red kite")})
        self.sitemapper(site.url(), "--keyword-regex", r"No\. \d+", "--keyword", "red kite",
                        "--keyword", "link")
        self.assertEqual({path: page["keywords"] for path, page in self.pages(site).items()},
                         {"/": ["red kite", "link"], "/a": [r"No\. \d+"], "/b": [], "/gone": []})

    def test_any_charset_is_searched_and_only_matches_are_listed(self):
        rows = {f"/{name}": Reply("<p>Привет, мир".encode(name), type=f"text/html; charset={name}")
                for name in ["utf-8", "utf-16le", "koi8-r", "shift_jis", "gb18030", "iso-2022-jp"]}
        rows["/meta"] = Reply("<meta charset=cp1251>ПРИВЕТ".encode("cp1251"), type="text/html")
        rows["/damaged"] = Reply(b"\xff\xc3" + "привет".encode())
        site = self.serve({"/": links(*rows, "/other"), "/other": "Пока", **rows})
        listed = self.sitemapper(site.url(), "--keyword", "привет", "--format", "urls").stdout
        self.assertCountEqual(listed.split(), map(site.url, rows))


class Selectors(SystemTest):
    def test_only_selected_links_are_followed_and_all_are_listed(self):
        site = self.serve(SHOP)
        self.sitemapper(site.url(), "--select", "main a")
        self.assertEqual(site.asked(), ["/", "/kite"])
        self.assertEqual(followed(self.pages(site)["/"], site), {"/about": False, "/kite": True})

    def test_any_attribute_can_be_a_link(self):
        site = self.serve(SHOP)
        self.sitemapper(site.url(), "--select", "div", "--attribute", "data-url",
                        "--select", "nav :first-child", "--select", "img", "--attribute", "src")
        self.assertEqual(site.asked(), ["/", "/about", "/ball", "/photo.png"])
        home = self.pages(site)["/"]
        self.assertEqual([(link["text"], link["type"]) for link in home["links"][2:]],
                         [("A ball", "internal"), ("", "internal_file")])
        self.assertEqual(home["assets"], [site.url("/photo.png")])

    def test_links_are_in_the_order_of_the_page_whatever_finds_them(self):
        page = ('<link rel="icon stylesheet canonical" href="/c"><body>é<i data-u="/1"></i>'
                '<template><a href="/no"></a></template><p><img src="/p" srcset="/q"></p>'
                '<a data-u="/3" href="/2"><b data-v="/4"></b></a><a href="/5"></a><i data-u="/6">')
        site = self.serve({"/": Reply(page.encode("latin1"), type="text/html; charset=latin1")})
        self.sitemapper(site.url(), "--select", "b @data-v", "--select", "i, a @data-u",
                        "--select", "[data-u]", "--depth", 0)
        self.assertEqual(list(followed(self.pages(site)["/"], site).items()),
                         [(f"/{number}", number != 5) for number in range(1, 7)])

    def test_selected_links_obey_base_charset_and_nofollow(self):
        page = ('<base href="/b/"><i data-u="x?é"></i><i data-u="no" rel="nofollow"></i>'
                '<meta http-equiv="refresh" content="0; url=next">')
        site = self.serve({"/": Reply(page.encode("latin1"), type="text/html; charset=latin1")})
        self.sitemapper(site.url(), "--select", "i @data-u", "--select", "meta @content",
                        "--obey-nofollow")
        self.assertEqual(site.asked(), ["/", "/b/next", "/b/x?%E9"])

    def test_selecting_nothing_draws_a_warning(self):
        result = self.sitemapper(self.serve(SHOP).url(), "--select", "main")
        self.assertIn("--select finds no link", result.stderr)

    def test_every_record_has_every_field(self):
        site = self.serve({**SHOP, "/": links("/kite", "/old", "/gone", "/a.txt"), "/gone": None,
                           "/old": redirect("/kite"), "/a.txt": text("<h1>no</h1>")})
        table = self.sitemapper(site.url(), "--extract", "price=.price", "--extract", "src=img@src",
                                "--dir", "data", "--format", "csv").stdout
        fields = {path: page["extracted"] for path, page in self.pages(site).items()}
        self.assertEqual(fields.pop("/kite"), {"price": ["9 €", "7 €"], "src": ["k.png"]})
        self.assertEqual(list(fields.values()), [{"price": [], "src": []}] * 4)
        self.assertIn("9 € | 7 €",
                      [row["extracted.price"] for row in csv.DictReader(io.StringIO(table))])

    def test_rules_come_from_a_profile_and_survive_resuming(self):
        site = self.serve(SHOP)
        self.write("shop.yml", "select: main a\nselect: div\nattribute: data-url\n"
                               "extract:\n  name: h1\nkeyword: kite\n")
        self.sitemapper(site.url(), "--config", "shop.yml", "--max-pages", 1)
        refused = self.sitemapper("--resume", "--select", "main a", "--select", "div", status=2)
        self.assertIn("--select cannot change", refused.stderr)
        site.rows["/ball"] = '<div data-url="/deep" href="/no"></div>'
        self.sitemapper("--resume")
        self.assertEqual(site.asked(), ["/", "/ball", "/deep", "/kite"])
        kite = self.pages(site)["/kite"]
        self.assertEqual((kite["extracted"], kite["keywords"]), ({"name": ["Kite"]}, ["kite"]))

    def test_a_bad_rule_touches_nothing(self):
        site = self.serve(SHOP)
        for options, message in [(["--select", "a:hover"], "at character 2: ':hover'"),
                                 (["--extract", "x=p >"], "at the end"),
                                 (["--keyword-regex", "a("], "at offset 2"),
                                 (["--keyword-regex", "*.pdf"], "any text is .*"),
                                 (["--keyword-source"], "needs --keyword")]:
            self.assertIn(message, self.sitemapper(site.url(), *options, status=2).stderr)
        self.assertEqual((site.requests, list(self.folder.iterdir())), ([], []))

    def test_a_page_that_defeats_the_parser_costs_only_its_own_fields(self):
        bad = {f"/bad{number}": links(f"/after{number}") + page
               for number, page in enumerate([*ABORTS, *ABORTS, "<div>" * 100_000])}
        site = self.serve({"/": links(*bad), "*": "<h1>fine</h1>", **bad})
        result = self.sitemapper(site.url(), "--extract", "h=h1", "--threads", 1, "--quiet")
        self.assertEqual(result.stderr, "")
        pages = self.pages(site)
        self.assertEqual({path: page["warnings"][0]["kind"] for path, page in pages.items()
                          if page["warnings"] and not page["error"]}, dict.fromkeys(bad, "parse"))
        self.assertIn("failed on this page's markup", pages["/bad0"]["warnings"][0]["message"])
        for number in range(len(bad)):
            self.assertEqual(pages[f"/bad{number}"]["extracted"], {"h": []})
            self.assertEqual(pages[f"/after{number}"]["extracted"], {"h": ["fine"]})


def children(process):
    return [int(pid) for file in Path(f"/proc/{process.pid}/task").glob("*/children")
            for pid in file.read_text().split()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Helpers(SystemTest):
    def hold(self, *options, then="/"):
        """Starts a crawl, and keeps it waiting for its second page until `release` is set."""
        self.release, test_ended = threading.Event(), threading.Event()
        self.site = self.serve({
            "/": links("/held"),
            "/held": lambda _: self.release.wait() and "<h1>held</h1>" + links(then),
            "/last": lambda _: test_ended.wait() and ""})
        self.addCleanup(self.release.set)
        self.addCleanup(test_ended.set)
        process = self.spawn(self.site.url(), "--threads", 1, *options, start_new_session=True)
        self.wait_until(lambda: self.site.counts["/held"])
        return process

    def test_there_is_none_without_selectors(self):
        self.assertEqual(children(self.hold("--keyword", "x")), [])

    def test_one_holds_only_its_socket_and_dies_with_the_crawl(self):
        process = self.hold("--select", "a")
        [helper] = children(process)
        self.assertEqual(os.listdir(f"/proc/{helper}/fd"), ["0"])
        os.kill(helper, signal.SIGSTOP)  # so that it cannot notice the socket closing
        process.kill()
        self.wait_until(lambda: not is_running(helper))

    def test_one_ignores_the_signals_of_the_terminal(self):
        process = self.hold("--extract", "h=h1", then="/last")
        [helper] = children(process)
        for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTSTP):
            os.kill(helper, number)
        self.release.set()
        self.wait_until(lambda: self.site.counts["/last"])
        self.assertEqual(children(process), [helper])
        os.killpg(process.pid, signal.SIGINT)
        self.finish(process, 130)
        self.assertFalse(is_running(helper))

    def test_one_that_is_killed_is_replaced(self):
        process = self.hold("--extract", "h=h1")
        os.kill(*children(process), signal.SIGKILL)
        self.release.set()
        self.finish(process)
        self.assertEqual(self.pages(self.site)["/held"]["extracted"], {"h": ["held"]})
