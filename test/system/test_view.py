"""The map, opened from a file in headless Chromium and used with mouse and keyboard."""

import math

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By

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
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.settle()
        self.assertEqual(self.browser.get_log("browser"), [], "errors, or breaches of the policy")

    def open(self, pages, *options, **manifest):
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
        self.find(f"button[value={value}]").click()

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

    def test_a_click_shows_links_in_and_out_in_both_views(self):
        self.open(SHOP)
        for view in ["tree", "graph"]:
            self.press(view)
            self.mouse_on("/toys/kite").perform()
            self.assertEqual(self.lines("#tooltip"), ["Red kite", "/toys/kite"])
            self.mouse_on("/toys/kite").click().perform()
            lines = self.lines("#page")
            self.assertEqual(lines[lines.index("SHORTEST WAY HERE"):], [
                "SHORTEST WAY HERE", "/", "/toys/", "/toys/kite",
                "LINKS IN: 2", "/toys/", "/books/birds", "LINKS OUT: 2", "/toys/ball", "/gone",
                "Also 1 link to other sites, or to URLs not crawled."])
            ActionChains(self.browser).send_keys(Keys.ESCAPE).perform()
            self.assertTrue(self.find("#findings").is_displayed())

    def test_search_finds_urls_and_titles(self):
        self.open(SHOP)
        ActionChains(self.browser).send_keys("/", "KITE").perform()
        self.assertEqual(self.lines("#results"), ["2 RESULTS", "/toys/kite", "/books/birds"])
        ActionChains(self.browser).send_keys(" books", Keys.ENTER).perform()
        self.assertEqual(self.lines("#page h2"), ["Kites and other birds"])

    def test_dots_are_coloured_by_status_or_depth(self):
        self.open(SHOP)
        colours = self.evaluate("COLOURS")
        paths = ["/toys/ball", "/books/old", "/gone"]
        self.press("status")
        self.assertEqual([self.colour_of(path) for path in paths],
                         [colours["ok"], colours["redirect"], colours["broken"]])
        self.press("depth")
        self.assertEqual([self.colour_of(path) for path in paths],
                         [colours["depths"][2], colours["depths"][2], colours["broken"]])

    def test_zooms_pans_and_fits(self):
        self.open(SHOP)
        x, y = self.position("/gone")
        self.mouse_on("/gone").click_and_hold().move_by_offset(-20, 10).release().perform()
        self.assertEqual(self.position("/gone"), [x - 20, y + 10])
        self.assertFalse(self.find("#page").is_displayed())
        scale = self.evaluate("siteMap.camera.scale")
        self.find("#zoom-in").click()
        self.assertGreater(self.evaluate("siteMap.camera.scale"), scale)
        self.find("#zoom-fit").click()
        self.assertEqual(self.position("/gone"), [x, y])
        wheel = ScrollOrigin.from_element(self.find("canvas"), x, y)
        ActionChains(self.browser).scroll_from_origin(wheel, 0, -200).perform()
        self.wait_until(lambda: self.evaluate("siteMap.camera.scale") > scale)
        self.assertLess(math.dist(self.position("/gone"), [x, y]), 3)

    def test_findings_and_folders_lead_to_pages(self):
        self.open(SHOP, ending="max_pages")
        self.assertIn("incomplete", self.find("#notices").text)
        self.find("#list-broken summary").click()
        self.assertEqual(self.lines("#list-broken .row"),
                         ["/gone", "links 1 · status 404 · http", "linked from", "/toys/kite",
                          "“link”"])
        self.assertIn("Restore the page", self.find("#list-broken").text)
        self.assertIn("Not looked at without --audit", self.find("#findings").text)
        self.find("#list-broken .row button").click()
        self.assertEqual(self.lines("#page dd"), ["404"])
        self.press("folders")
        self.find("#folders summary").click()
        self.assertEqual(self.lines("#folders details"),
                         ["books/", "3", "/books/", "/books/birds", "/books/old"])

    def test_site_text_stays_text(self):
        title = '</script><!--<script><b id="made">& \u2028 "quoted" \\'
        self.open([page("/", "/a", "/%E0<b>", title=title), page("/a", title=title),
                   page("/%E0<b>")])
        self.find("#list-duplicate-titles summary").click()
        self.mouse_on("/a").click().perform()
        self.assertEqual(self.find("#page h2").get_property("textContent"), title)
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
            self.assertEqual(self.lines("#totals dd"), [str(len(pages))])
