"""Asking as sites expect: the headers of a request, and the ways to a site and its sitemaps."""

from harness import Certificate, Reply, SystemTest, links, redirect, text, urlset


def sent(site, header):
    return {request.target: request.headers.get(header) for request in site.requests}


class Headers(SystemTest):
    def test_accept_fits_what_is_asked_for(self):
        other = self.serve_other({"*": "A page"})
        site = self.serve({
            "/": links("/a", "/b.pdf", other.url("/c"), other.url("/d.zip"), "/about/lib.js")
            + "<img src=/e.png><link rel=stylesheet href=/f.css><audio src=/g.mp3></audio>",
            "/about/lib.js": lambda r: "A page" if "html" in r.headers["accept"] else None,
            "/a": "A page", "*": text("A file")})
        self.sitemapper("check", site.url())
        accepts = {**sent(site, "accept"), **sent(other, "accept")}
        self.assertEqual({target: accept.split(",")[0] for target, accept in accepts.items()}, {
            **dict.fromkeys(["/", "/a", "/c", "/about/lib.js"], "text/html"),
            **dict.fromkeys(["/robots.txt", "/b.pdf", "/d.zip", "/g.mp3"], "*/*"),
            "/e.png": "image/*", "/f.css": "text/css"})

    def test_the_referer_stays_within_the_site(self):
        other = self.serve_other({"/moved": redirect("/there"), "*": "A page"})
        site = self.serve({"/": links("/a?q=1#top"), "*": text("A file"),
                           "/a?q=1": links(other.url("/moved")) + "<img src=/b.png>"})
        self.sitemapper("check", site.url().replace("//", "//ann:pw@"), "--no-fragments")
        self.assertEqual(sent(site, "referer"),
                         {"/robots.txt": None, "/": None, "/a?q=1": site.url(),
                          "/b.png": site.url("/a?q=1")})
        self.assertEqual(sent(other, "referer"),
                         {"/robots.txt": None, "/moved": None, "/there": None})

    def test_no_referer_passes_between_two_sites_of_a_crawl(self):
        other = self.serve_other({"*": "A page"})
        site = self.serve({"/": links(other.url("/a"))})
        self.sitemapper(site.url(), other.url())
        self.assertIsNone(sent(other, "referer")["/a"])

    def test_a_download_passes_hotlink_protection(self):
        self.write("www/files/a.zip", "content")
        nginx = self.nginx(f"root {self.folder}/www; autoindex on; location ~ zip$ {{"
                           "valid_referers 127.0.0.1; if ($invalid_referer) { return 403; } }")
        self.sitemapper("download", nginx.url("/files/"), "--to", "out", "--yes")
        self.assertEqual((self.folder / "out/a.zip").read_text(), "content")

    def test_the_users_own_take_their_place(self):
        self.write("www/index.html", links("/a.html"))
        self.write("www/a.html", "A page")
        own = Certificate.make(self.folder / "server")
        nginx = self.nginx(f"root {self.folder}/www; access_log access.log asked;",
                           "log_format asked '$http_accept $http_referer';", own)
        self.sitemapper(nginx.url(), "-k", "-H", "accept: text/x", "-H", "Referer: http://r.test/")
        nginx.stop()
        self.assertEqual(set((nginx.folder / "access.log").read_text().splitlines()),
                         {"text/x http://r.test/"})


class Sitemaps(SystemTest):
    def crawl(self, rows, start="/"):
        """Returns the messages about sitemaps."""
        self.site = self.serve({start: "Home", "/listed": "A page", "/also": "A page", **rows})
        result = self.sitemapper(self.site.url(start), "--sitemap", "--overwrite")
        return [line for line in result.stderr.splitlines() if "sitemap " in line]

    def test_are_looked_for_in_the_start_folder_and_at_the_root(self):
        self.assertEqual(self.crawl({"/docs/sitemap_index.xml": urlset("/listed"),
                                     "/sitemap.xml": urlset("/also")}, "/docs/"), [])
        self.assertCountEqual(self.pages(self.site), ["/docs/", "/listed", "/also"])

    def test_a_site_without_one_gets_one_message(self):
        for miss in Reply(status=404), Reply(status=403), "<p>An app", redirect("/"):
            with self.subTest(miss=miss):
                self.assertEqual(len(self.crawl({"*": miss})), 1)
                self.assertIn("/sitemap.txt", self.site.asked())

    def test_are_read_behind_a_redirect_that_sets_a_cookie(self):
        cookie = {"Set-Cookie": "ok=1"}
        for way in redirect("/sitemap.xml", headers=cookie), redirect("/gate"):
            with self.subTest(way=way):
                self.crawl({
                    "/sitemap.xml": lambda r: urlset("/listed") if "cookie" in r.headers else way,
                    "/gate": redirect("/sitemap.xml", headers=cookie)})
                self.assertCountEqual(self.pages(self.site), ["/", "/listed"])

    def test_a_cookie_that_does_not_help_is_tried_once(self):
        messages = self.crawl({"/sitemap.xml": redirect("/sitemap.xml",
                                                        headers={"Set-Cookie": "ok=1"})})
        self.assertIn("circle", messages[0])
        self.assertEqual(self.site.counts["/sitemap.xml"], 2)


class RefreshingStartPage(SystemTest):
    def setUp(self):
        super().setUp()
        self.other = self.serve_other({"/": links("/a"), "/a": "A page"})

    def refresh(self, seconds=0):
        return f'<meta http-equiv=refresh content="{seconds}; url={self.other.url()}">'

    def test_is_a_redirect(self):
        for page in (self.refresh(), self.refresh(5) + links(self.other.url(), "#top"),
                     Reply(headers={"Refresh": f"0; url={self.other.url()}"})):
            with self.subTest(page=page):
                site = self.serve({"/": page})
                self.other.forget()
                self.sitemapper(site.url(), "--overwrite", "--user=ann:pw")
                pages = self.pages(site)
                self.assertEqual((pages["/"]["status"], pages["/"]["redirect"]),
                                 (200, self.other.url()))
                self.assertEqual(pages[self.other.url()]["depth"], 0)
                self.assertEqual(sent(self.other, "authorization"),
                                 {"/robots.txt": None, "/": None, "/a": None})

    def test_is_followed_on_resuming(self):
        site = self.serve({"/": self.refresh()})
        self.sitemapper(site.url(), "--max-pages=1")
        self.sitemapper("--resume", "--max-pages=none")
        self.assertCountEqual(self.pages(site), ["/", self.other.url(), self.other.url("/a")])

    def test_other_refreshes_stay_links(self):
        for rows in ({"/": self.refresh() + links("/b"), "/b": "A page"},
                     {"/": links("/b"), "/b": self.refresh()},
                     {"/": "<meta http-equiv=refresh content=60>" + links(self.other.url())}):
            with self.subTest(rows=rows):
                self.sitemapper(self.serve(rows).url(), "--overwrite")
                self.assertEqual(self.other.requests, [])
