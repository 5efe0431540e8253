"""The map, opened from a file in headless Chromium and used with mouse, touch and keyboard."""

import csv
import fcntl
import json
import math
import os
import shlex

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from browser import start_browser
from harness import SystemTest
from stored import SITE, page, store

SHOP = [
    page("/", "/toys/", "/books/", title="Shop"),
    page("/toys/", "/toys/kite", "/toys/ball", "/", title="Toys"),
    page("/toys/kite", "/toys/ball", "/gone", "https://other.test/", title="Red kite"),
    page("/toys/ball", "/toys/", title="Ball"),
    page("/books/", "/books/birds", "/books/old", title="Books"),
    page("/books/birds", "/toys/kite", title="Kites and other birds"),
    page("/books/old", redirect="/books/birds"),
    page("/gone", status=404),
]


def large_site(size):
    """A binary tree of links, with further ones from afar, in two levels of folders."""
    def path(number):
        return f"/s{number % 4}/f{number % 24}/p{number}" if number else "/"

    def targets(number):
        numbers = {2 * number + 1, 2 * number + 2, number * 37 % size, 0} - {number}
        return [path(target) for target in sorted(numbers) if target < size]

    return [page(path(number), *targets(number), status=404 if number == size - 1 else 200)
            for number in range(size)]


class View(SystemTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser(loopback=True)
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.settle()
        self.assertEqual(self.browser.get_log("browser"), [], "errors, or breaches of the policy")

    def open(self, pages, *options, **manifest):
        self.browser.get("about:blank")
        store(self.folder / "data", pages, **manifest)
        self.sitemapper("view", "data", "-o", "map.html", *options)
        self.browser.get((self.folder / "map.html").as_uri())

    def settle(self):
        self.browser.execute_async_script("requestAnimationFrame(arguments[0])")

    def evaluate(self, expression, *arguments):
        self.settle()
        return self.browser.execute_script(f"return {expression}", *arguments)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def lines(self, selector):
        self.settle()
        return self.find(selector).text.split("\n")

    def press(self, value):
        self.find(f"button[value='{value}']").click()

    def keys(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def go(self, **route):
        self.evaluate("go({...NO_SELECTION, ...arguments[0]})", route)

    def texts(self, selector):
        return self.evaluate("[...document.querySelectorAll(arguments[0])]"
                             ".map((each) => each.textContent)", selector)

    def follow(self, text):
        self.find("#panel").find_element(By.PARTIAL_LINK_TEXT, text).click()

    def report(self, *options):
        self.sitemapper("report", "data", "-o", "report.json", *options)
        return json.loads((self.folder / "report.json").read_text())

    def saved(self, holder, name):
        """The rows of the file that the first "Save CSV" in `holder` gives."""
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior",
                                     {"behavior": "allow", "downloadPath": str(self.folder)})
        self.find(f"{holder} .action:last-child").click()
        path = self.folder / name
        self.wait_until(lambda: path.exists() and path.stat().st_size)
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def emulate(self, command, undo, **settings):
        self.browser.execute_cdp_cmd(f"Emulation.{command}", settings)
        self.addCleanup(self.browser.execute_cdp_cmd, f"Emulation.{command}", undo)

    def touch(self, *steps):
        """Each step has the fingers' places, in pixels from the middle of the canvas."""
        box = self.find("canvas").rect
        for i, fingers in enumerate([*steps, []]):
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {
                "type": "touchEnd" if not fingers else "touchMove" if i else "touchStart",
                "touchPoints": [{"id": n, "x": box["x"] + box["width"] / 2 + x,
                                 "y": box["y"] + box["height"] / 2 + y}
                                for n, (x, y) in enumerate(fingers)]})

    def position(self, path):
        """Of a page's dot, in pixels from the middle of the canvas."""
        return self.evaluate("""(({camera, layout, site}) => {
            const {x, y} = layout.spots[site.byUrl.get(arguments[0]).index];
            return [(x - camera.x) * camera.scale, (y - camera.y) * camera.scale].map(Math.round);
        })(siteMap)""", SITE + path)

    def mouse_on(self, path):
        actions = ActionChains(self.browser, duration=0)
        return actions.move_to_element_with_offset(self.find("canvas"), *self.position(path))

    def colour_of(self, path):
        return self.evaluate("""((canvas, [x, y]) => "#" + [...canvas.getContext("2d")
            .getImageData(canvas.width / 2 + x, canvas.height / 2 + y, 1, 1).data.slice(0, 3)]
            .map((part) => part.toString(16).padStart(2, "0")).join(""))(...arguments)""",
                             self.find("canvas"), self.position(path))

    def test_an_asset_has_a_dot_only_if_it_is_broken(self):
        self.open([page("/", "/a"), page("/a"), page("/lost.png", status=404),
                   page("/logo.png", contentType="image/png")])
        self.assertEqual(self.evaluate("siteMap.site.dots.map((dot) => dot.url)"),
                         [SITE + path for path in ("/", "/a", "/lost.png")])
        self.go(page=SITE + "/logo.png")
        self.assertIn("200", "".join(self.lines("#panel")))

    def test_a_click_shows_links_in_and_out_in_both_views(self):
        self.open(SHOP)
        for view in ["tree", "graph"]:
            self.press(view)
            self.mouse_on("/toys/kite").perform()
            self.assertEqual(self.lines("#tooltip"), ["Red kite", "/toys/kite"])
            self.mouse_on("/toys/kite").click().perform()
            self.assertEqual(self.texts("#links-in .url"), ["/toys/", "/books/birds"])
            self.assertEqual(self.texts("#links-out .url"),
                             ["/toys/ball", "/gone", "https://other.test/"])
            self.assertEqual(self.texts("#panel .url")[:3], ["/", "/toys/", "/toys/kite"])
            self.assertTrue(self.find("#key").is_displayed())
            self.keys(Keys.ESCAPE)
            self.assertEqual(self.lines("#panel h2"), ["What to fix first"])

    def test_links_show_their_text_and_region_also_through_a_redirect(self):
        home = page("/", "/old", "/a")
        home["links"][0].update(text="Menu", region="nav")
        home["links"][1].update(text="Small print", region="footer")
        home["moreLinks"] = [{**home["links"][0], "text": "Our offer", "region": "content"}]
        self.open([home, page("/a", "/gone"), page("/old", redirect="/gone"),
                   page("/gone", status=404)])
        self.follow("Broken internal links")
        self.assertEqual(self.texts(".row .url"), ["/gone", "/old", "/", "/a"])
        self.assertIn("Restore the page", self.find("#panel").text)
        self.follow("/gone")
        self.assertEqual(self.lines("#links-in .entry") + self.lines("#links-in .entry + .entry"),
                         ["/", "“Our offer” in the content through /old", "/a", "“link”"])
        self.go(page=SITE + "/a")
        self.assertEqual(self.texts("#links-in .detail"), ["“Small print” in the footer"])

    def test_search_finds_urls_and_titles(self):
        self.open([*SHOP, page("/caf%C3%A9", title="Crème")], skipped=["/private"])
        self.keys("/", "KITE")
        self.assertEqual(self.lines("#results"),
                         ["/toys/kite", "Red kite", "/books/birds", "Kites and other birds"])
        self.evaluate("""byId("search").dispatchEvent(
            new KeyboardEvent("keydown", {key: "Enter", isComposing: true, bubbles: true}))""")
        self.assertEqual(self.lines("#panel h2"), ["“KITE”"])
        self.keys(" books", Keys.ENTER)
        self.assertEqual(self.lines("#panel h2"), ["Kites and other birds"])
        for typed, first in [("cafe creme", "/café"), (SITE + "/books/", "/books/"),
                             (SITE + "/toys/ball#top", "/toys/ball"), ("site.test/", "/"),
                             ("private", "/private")]:
            self.go(q=typed)
            self.assertEqual(self.texts("#results .url")[0], first)

    def test_dots_are_coloured_by_status_or_depth_in_both_themes(self):
        self.open(SHOP)
        grounds = set()
        for theme in ["dark", "light"]:
            self.emulate("setEmulatedMedia", {"features": []},
                         features=[{"name": "prefers-color-scheme", "value": theme}])
            for colouring, names in [("status", ["ok", "redirect", "broken"]),
                                     ("depth", ["depth-2", "depth-2", "broken"])]:
                self.press(colouring)
                self.assertEqual(
                    [self.colour_of(path) for path in ["/toys/ball", "/books/old", "/gone"]],
                    self.evaluate("arguments[0].map(ink)", names))
            grounds.add(self.evaluate("ink('ground')"))
        self.assertEqual(len(grounds), 2)

    def test_zooms_pans_and_fits(self):
        self.open(SHOP)
        x, y = self.position("/gone")
        self.mouse_on("/gone").click_and_hold().move_by_offset(-20, 10).release().perform()
        self.assertEqual(self.position("/gone"), [x - 20, y + 10])
        self.assertEqual(self.evaluate("location.hash"), "")
        scale = self.evaluate("siteMap.camera.scale")
        self.press("+")
        self.assertGreater(self.evaluate("siteMap.camera.scale"), scale)
        self.press("0")
        self.assertEqual(self.position("/gone"), [x, y])
        wheel = ScrollOrigin.from_element(self.find("canvas"), x, y)
        ActionChains(self.browser).scroll_from_origin(wheel, 0, -200).perform()
        self.wait_until(lambda: self.evaluate("siteMap.camera.scale") > scale)
        self.assertLess(math.dist(self.position("/gone"), [x, y]), 3)

    def test_every_view_has_an_address(self):
        self.open(SHOP)
        steps = [lambda: self.follow("Broken internal links"), lambda: self.follow("/toys/kite"),
                 lambda: self.press("table"), lambda: self.find("#trail a").click(),
                 lambda: self.follow("books/"), lambda: self.keys("/", "birds")]

        def shown():
            return self.texts("#trail a, #panel h2, [aria-pressed=true], .view-table td .url")

        seen = [shown()]
        for step in steps:
            step()
            self.assertNotIn(shown(), seen)
            seen.append(shown())
        self.browser.refresh()
        for expected in reversed(seen):
            self.assertEqual(shown(), expected)
            self.browser.back()
        self.browser.get((self.folder / "map.html").as_uri() + "#finding=no&view=x&group=y&sort=z")
        self.assertEqual(self.texts("#panel .total"), ["0 URLs"])

    def test_the_table_sorts_and_filters_and_the_map_shows_the_same(self):
        self.open(SHOP)
        for menu, choice, paths in [
                ("section", "books/", ["/books/", "/books/birds", "/books/old"]),
                ("status", "Redirects", ["/books/old"]),
                ("indexable", "Not indexable", ["/books/old", "/gone"]),
                ("finding", "Broken internal links", ["/gone"])]:
            self.go(view="table", sort="")
            Select(self.find(f"#{menu}")).select_by_visible_text(choice)
            self.find("#sort-url").click()
            self.assertEqual(self.texts("td .url"), paths)
            self.find("#sort-url").click()
            self.assertEqual(self.texts("td .url"), paths[::-1])
            self.press("graph")
            self.assertEqual(self.evaluate("[...siteMap.lit].map((dot) => dot.url)"),
                             [SITE + path for path in paths])
        self.go()
        self.follow("External hosts")
        self.follow("other.test")
        self.follow("https://other.test/")
        self.assertEqual(self.texts("#links-in .url"), ["/toys/kite"])

    def test_lists_are_saved_whole(self):
        pages = large_site(700)
        self.open([*pages, page("/also", "/s3/f3/p699")])
        self.press("table")
        self.find("#table .more").click()
        self.assertEqual(len(self.texts("td .url")), 300)
        self.assertEqual(len({row["url"] for row in self.saved("#table", "pages.csv")}), 701)
        self.browser.execute_cdp_cmd("Browser.grantPermissions", {
            "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]})
        self.find("#table .action").click()
        self.wait_until(lambda: self.texts("#table .action")[0] == "Copied 701")
        copied = self.evaluate("navigator.clipboard.readText()").splitlines()
        self.assertEqual((len(copied), copied[1].split("\t")[0]), (702, SITE + "/"))
        for name in ["broken", "missing-titles"]:
            self.go(finding=name)
            self.sitemapper("report", "data", "--list", name, "-o", "report.csv")
            with (self.folder / "report.csv").open() as file:
                self.assertEqual(self.saved("#panel", f"{name}.csv"), list(csv.DictReader(file)))

    def test_figures_equal_the_reports_on_grouped_maps_too(self):
        pages = large_site(600)
        for options in [[], ["--group-above", 200]]:
            self.open(pages, *options)
            report = self.report()
            self.assertEqual(self.texts("#totals dd"), [
                f"{report['counts'][key]:,}" for key in ["crawled", "internalLinks", "errors"]])
            for rule in report["lists"]["overview"]["rows"]:
                self.go(finding=rule["list"])
                self.assertEqual(self.texts("#panel .count")[0].split()[0], str(rule["findings"]))
            for record in pages[0], pages[3], pages[-1]:
                lists = self.report("--url", record["url"])["lists"]
                self.go(page=record["url"])
                way = [row["url"][len(SITE):] for row in lists["shortest-way"]["rows"]]
                self.assertEqual(self.texts("#panel .url")[:len(way[1:8])], way[:-1][:7])
                self.assertEqual(self.texts("#links-in h3, #links-out h3"), [
                    f"Linked from: {lists['linked-from']['total']}",
                    f"Links to: {len(record['links'])}"])
            self.go(section="site.test/s1/")
            self.assertEqual(self.texts("#panel .total"), ["150 URLs"])
            self.assertEqual(len(self.texts("#panel code")), len(options))

    def test_what_is_left_out_is_said_with_a_command_that_works(self):
        self.open(large_site(600), "--group-above", 100)
        for route in [{"q": "p555"}, {"page": SITE + "/s3/f3/p555"}, {"page": SITE + "/"}]:
            self.go(**route)
            serve, command = self.texts("#panel code")[:2]
            self.assertEqual(serve, "sitemapper serve data")
            self.sitemapper(*shlex.split(command)[1:])

    def test_uncrawled_urls_that_are_left_out_are_counted_too(self):
        outside = [f"https://other.test/{number}" for number in range(30)]
        self.open([page("/", "/a", "/b", *outside), page("/a"), page("/b")], "--group-above", 2)
        self.go(status="external")
        self.assertIn("30 pages cannot be searched", self.find("#panel .note").text)

    def test_a_server_gives_the_same_page_with_nothing_left_out(self):
        routes = [{"finding": "broken"}, {"page": SITE + "/toys/kite"}, {"q": "kite"},
                  {"page": SITE + "/books/birds"}, {"section": "site.test/books/"},
                  {"status": "external"}, {"indexable": "no"}, {"group": "in site.test/"}, {}]
        files = {"finding": "broken", "page": "links-in", "section": "pages"}

        def panels():
            for route in routes:
                self.go(**route)
                self.wait_until(lambda: not self.find("#panel").get_attribute("aria-busy"))
                yield self.texts("#panel :is(h2, h3, dd, a, .total, .note)")
                for name in [files[key] for key in route if key in files]:
                    yield self.saved("#links-in" if "page" in route else "#panel", f"{name}.csv")
                    (self.folder / f"{name}.csv").unlink()

        self.open(SHOP)
        in_the_file = list(panels())
        server = self.spawn("serve", "data")
        self.browser.get(server.stdout.readline().strip())
        self.assertEqual(list(panels()), in_the_file)

    def test_a_served_page_follows_a_running_crawl_and_says_when_the_server_is_gone(self):
        store(self.folder / "data", SHOP[:2])
        folder = os.open(self.folder / "data", os.O_RDONLY)
        self.addCleanup(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX)
        server = self.spawn("serve", "data")
        self.browser.get(server.stdout.readline().strip())

        def wait_for_notice(words):
            self.wait_until(lambda: words in self.find("#notices").text)

        stored = self.folder / "data/pages.jsonl"
        for path in "/a", "/b":
            with open(stored, "a") as pages:
                pages.write(json.dumps(page(path, title="x" * 4000)) + "\n")
            wait_for_notice(f"running, with {math.ceil(stored.stat().st_size / 1000)} KB stored")
        fcntl.flock(folder, fcntl.LOCK_UN)
        wait_for_notice("has ended. This page shows 2 URLs")
        server.terminate()
        server.wait()
        self.go(q="kite")
        wait_for_notice("serve does not answer")
        self.browser.get_log("browser")

    def test_the_table_fits_a_laptop_and_ignores_the_accents_of_any_script(self):
        self.open([page("/", "/" + "long" * 50, title="שָׁלוֹם " * 30), page("/" + "long" * 50)])
        self.go(view="table")
        self.assertTrue(self.evaluate("byId('table').scrollWidth <= byId('table').clientWidth"))
        self.go(view="table", q="שלום")
        self.assertEqual(self.texts("#table .total"), ["1 URL"])

    def test_sections_are_named_whatever_the_shape_of_the_site(self):
        def tree(*branches):
            self.open([page("/", *(paths[0] for paths in branches)),
                       *(page(path, *(paths[1:] if path == paths[0] else []))
                         for paths in branches for path in paths)])
            return self.texts("#legend li")

        blog = [f"/blog/{folder}{n}" for folder, count in [("", 200), ("a/", 3), ("b/", 3)]
                for n in range(count)]
        self.assertEqual(tree(blog, [f"/docs/{n}" for n in range(10)]),
                         ["blog/206", "docs/10", "top level1"])
        self.assertEqual(tree(*([f"/man/{name}{n or ''}.html" for n in range(count)]
                                for name, count in [("types", 30), ("tools", 20)])),
                         ["man/50", "top level1"])
        self.follow("man/")
        self.assertIn("/man/types.html", self.texts("#results .url"))
        self.assertEqual(tree(*([f"/{name}{n or ''}" for n in range(count)]
                                for name, count in [("types", 30), ("tools", 20)])),
                         ["types30", "tools20", "other pages1"])

    def test_products_gather_by_their_category_under_its_title(self):
        products = {f"/c/{kind}": [f"/p/{kind}{n:03}" for n in range(200)] for kind in "12"}
        self.open([page("/", *products),
                   *(page(url, *products[url], title=f"Kind {url[-1]} | Shop") for url in products),
                   *(page(url) for urls in products.values() for url in urls)])
        self.assertEqual(self.evaluate("siteMap.layout.bubbles.map(({group}) => group.name)"),
                         ["Kind 1", "Kind 2", "other pages"])

    def test_the_legend_counts_what_its_lists_hold(self):
        self.open([*SHOP, page("/toys/a.png", contentType="image/png")])
        self.assertIn("toys/4", self.texts("#legend li"))
        self.find("#legend [title='toys/']").click()
        self.assertEqual(self.texts("#panel .total"), ["4 URLs"])

    def test_in_a_crowd_a_click_picks_the_broken_page_or_the_cluster(self):
        self.open(large_site(3000))
        self.mouse_on("/s3/f23/p2999").move_by_offset(3, 0).click().perform()
        self.assertEqual(self.texts("#panel h2"), ["/s3/f23/p2999"])
        before = self.position("/s3/f23/p2999")
        self.press("+")
        self.assertLess(math.dist(self.position("/s3/f23/p2999"), before), 2)
        self.keys(Keys.ESCAPE)
        self.mouse_on("/s2/f22/p2998").click().perform()
        self.assertEqual(self.texts("#panel h2, #panel .total"), ["/s2/f22/", "125 URLs"])
        self.mouse_on("/s2/f22/p2998").click().perform()
        self.assertEqual(self.texts("#panel h2"), ["/s2/f22/p2998"])

    def test_works_by_keyboard(self):
        self.open(SHOP)
        self.find("button[value='+']").send_keys(Keys.TAB)
        x, y = self.position("/toys/")
        self.keys(Keys.LEFT)
        self.assertEqual(self.position("/toys/"), [x + 60, y])
        self.evaluate("siteMap.camera.pan(-arguments[0] - 60, -arguments[1])", x, y)
        self.keys(Keys.ENTER)
        self.assertEqual(self.lines("#panel h2"), ["Toys"])
        self.find("#links-out a").send_keys(Keys.ENTER)
        self.assertEqual(self.evaluate("document.activeElement.textContent"), "Red kite")
        self.browser.back()
        self.assertEqual(self.evaluate("document.activeElement.innerText").split()[0], "/toys/kite")

    def test_works_on_a_phone(self):
        self.open(SHOP)
        self.emulate("setDeviceMetricsOverride",
                     {"width": 0, "height": 0, "deviceScaleFactor": 0, "mobile": False},
                     width=390, height=760, deviceScaleFactor=1, mobile=True)
        self.wait_until(lambda: self.evaluate("siteMap.camera.width") == 390)
        self.assertTrue(self.evaluate("siteMap.layout.spots.every((s) => siteMap.camera.sees(s))"))
        self.touch([self.position("/toys/kite")])
        self.wait_until(lambda: self.texts("#panel h2") == ["Red kite"])
        self.assertLess(self.find("#panel h2").rect["y"], 600)
        self.assertEqual(self.evaluate("[document.body.scrollWidth, document.body.scrollHeight]"),
                         [390, 760])
        for _ in range(4):
            self.touch([(-150, 0)], [(0, 0)], [(180, 0)])
        self.assertTrue(self.evaluate("siteMap.layout.spots.some((s) => siteMap.camera.sees(s))"))
        scale = self.evaluate("siteMap.camera.scale")
        self.touch([(-20, 0), (20, 0)], [(-60, 0), (60, 0)])
        self.wait_until(lambda: self.evaluate("siteMap.camera.scale") > 2 * scale)

    def test_site_text_stays_text(self):
        title = '=1+1,</script><!--<script><b id="made">& \u2028 "quoted" \\'
        self.open([page("/", "/a", "/%E0<b>", title=title), page("/a", title=title),
                   page("/%E0<b>", title="x" + "é" * 600)], ending="max_pages")
        self.assertIn("incomplete", self.find("#notices").text)
        self.follow("Duplicate titles")
        self.mouse_on("/a").click().perform()
        self.assertEqual(self.texts("#panel h2"), [title])
        self.go(view="table")
        self.assertEqual({row["title"] for row in self.saved("#table", "pages.csv")},
                         {"'" + title, "x" + "é" * 499})
        self.assertEqual(self.evaluate("document.querySelectorAll('b, script').length"), 2)
        self.assertEqual(self.evaluate("performance.getEntriesByType('resource')"), [])

    def test_a_large_site_keeps_every_link_and_no_dots_overlap(self):
        pages = large_site(1500)
        self.open(pages)
        drawn = self.evaluate("""siteMap.site.dots.map((dot, _, dots) =>
            [dot.url, Array.from(dot.targets, (target) => dots[target].url)])""")
        self.assertEqual(dict(drawn), {record["url"]: [link["url"] for link in record["links"]]
                                       for record in pages})
        for view in ["tree", "graph"]:
            self.press(view)
            spots = sorted(self.evaluate("siteMap.layout.spots.map(({x, y, r}) => [x, y, r])"))
            self.assertTrue(all(a[2] > 0 and math.dist(a[:2], b[:2]) >= a[2] + b[2]
                                for i, a in enumerate(spots) for b in spots[i + 1:i + 200]), view)

    def test_beyond_the_limit_pages_are_grouped_by_folder(self):
        self.open(large_site(1500), "--group-above", 1000)
        self.assertIn("grouped by folder", self.find("#notices").text)
        dots = self.evaluate("siteMap.site.dots.map(({url, grouped}) => [url, grouped])")
        self.assertEqual(sum(grouped or 1 for _, grouped in dots), 1500)
        self.assertEqual(sum(grouped > 0 for _, grouped in dots), 24)
        self.assertIn([SITE + "/s3/f11/p1499", 0], dots)
        self.press("tree")

    def test_a_folder_with_no_name_loses_no_page(self):
        paths = ["/a//b/x", "/a//y", "/a/z"]
        self.open([page("/", *paths), *map(page, paths)])
        self.press("tree")
        self.assertEqual(self.evaluate("siteMap.layout.spots.filter(Boolean).length"), 4)

    def test_the_smallest_crawls_open(self):
        for pages in [[], [page("/", status=None, error={"kind": "dns", "message": "unknown"})]]:
            self.open(pages)
            self.press("tree")
            self.assertEqual(self.texts("#totals dd")[0], str(len(pages)))
            self.assertEqual("nothing was checked" in self.find("#panel").text, not pages)
            self.assertEqual("Not verified: images" in self.find("#panel").text, bool(pages))
