"""Busy crawls with many threads. `make sanitize` also runs these under ThreadSanitizer."""

import signal
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

from harness import Reply, SystemTest, links, redirect, text, urlset
from stored import long_site, store
from stored import page as stored_page

PAGES = 1000
THREADS = ["--threads=6", "--concurrency=24"]


def page(request):
    """A binary tree with cross links, cookies, redirects and pages that fail once."""
    kind, _, digits = request.target[1:].partition("/")
    number = int(digits or 0)
    if kind == "old":
        return redirect(f"/p/{number}")
    if number % 199 == 1 and not request.earlier:
        return Reply(status=502)
    targets = [n % PAGES for n in (2 * number, 2 * number + 1, number * 37)]
    return Reply(links(*(f"/p/{n}" for n in targets), f"/old/{number % 50}", f"/private/{number}"),
                 headers={"Set-Cookie": f"last={number}"} if number % 10 == 0 else {})


class Threads(SystemTest):
    def setUp(self):
        super().setUp()
        self.site = self.serve({
            "/robots.txt": text("User-agent: *\nDisallow: /private/\n"),
            "/sitemap.xml": urlset(*(f"/p/{n}" for n in range(0, PAGES, 3))),
            "*": page,
        })

    def assert_whole(self):
        pages = self.pages(self.site)
        self.assertEqual(set(pages), {"/", *(f"/p/{n}" for n in range(PAGES)),
                                      *(f"/old/{n}" for n in range(50))})
        self.assertEqual([target for target, record in pages.items() if record["error"]], [])
        self.assertEqual(len(self.records("data/skipped.jsonl")), PAGES)

    def test_each_page_is_recorded_once(self):
        rows = [[], ["--sitemap", "--depth=100"], ["--disk-visited", "--bandwidth=50M"],
                ["--rate=5000", "--format=csv", "--dir=data"]]
        for options in rows:
            with self.subTest(options=options):
                self.site.forget()
                self.sitemapper(self.site.url(), *THREADS, "--overwrite", *options)
                self.assert_whole()

    def test_selectors_and_keywords(self):
        self.sitemapper(self.site.url(), *THREADS, "--select=a", "--extract=last=a:last-child",
                        "--keyword=LINK", "--keyword-regex=k$")
        self.assert_whole()
        for record in self.records():
            if not record["redirect"]:
                self.assertEqual((record["extracted"], record["keywords"]),
                                 ({"last": ["link"]}, ["LINK", "k$"]))

    def test_an_interrupted_crawl_resumes(self):
        self.site.rows[f"/p/{PAGES - 1}"] = Reply(delay=600)
        process = self.spawn(self.site.url(), *THREADS)
        self.wait_until(lambda: len(self.site.requests) > PAGES / 3)
        process.send_signal(signal.SIGINT)
        self.finish(process, status=130)
        del self.site.rows[f"/p/{PAGES - 1}"]
        self.sitemapper("--resume", *THREADS)
        self.assert_whole()

    def test_a_long_crawl_is_parsed_on_several_threads(self):
        store(self.folder / "data", long_site())
        self.assertIn("1,500 crawled, 15 failed", self.sitemapper("report", "data").stdout)

    def test_whole_tables_are_served_to_several_at_once(self):
        store(self.folder / "data", [stored_page(f"/{n}", title="word " * 40) for n in range(2000)])
        server = self.spawn("serve", "data")
        url = server.stdout.readline().strip() + "api/pages.csv"

        def count_lines(_):
            with urlopen(url) as response:
                return response.read().count(b"\n")

        with ThreadPoolExecutor(6) as pool:
            self.assertEqual(set(pool.map(count_lines, range(24))), {2001})
        self.assertIsNone(server.poll())
