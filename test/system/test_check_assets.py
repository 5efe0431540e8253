"""What a browser, a feed reader, a search engine or a sharing preview would load."""

import json

from checking import CheckTest, broken, unverified
from harness import Reply, links, redirect

PAGE = "<!doctype html><title>App</title><script src=js/app.js></script>"
MANIFEST = json.dumps({"icons": [{"src": "192.png"}], "start_url": "/start",
                       "related_applications": [{"url": "/never"}]}, indent=1)


def css(body, **headers):
    return Reply(body, type="text/css", headers=headers)


class Assets(CheckTest):
    def test_every_kind_of_target(self):
        head = """<link rel=canonical href=/canonical><link rel=alternate hreflang=es href=/es>
            <link rel=alternate type=application/rss+xml href=/feed><link rel=license href=/license>
            <link rel=next href=/next><meta property=og:image content=/og.png>
            <meta name=twitter:image content=/tw.png><style>@import "/i.css";</style>
            <link rel=canonical href=/second>
            <link rel=preconnect href=/never><link rel=pingback href=/never>"""
        body = """<p style="background:url(/p.png)"><img data-src=/lazy.png><q cite=/cited>q</q>
            <q cite="A. Name">q</q><form action=/never></form>"""
        site = self.serve({"/": head + body})
        self.assertEqual(self.verdicts(site.origin, site.url()), broken(
            "/canonical", "/es", "/feed", "/license", "/next", "/og.png", "/tw.png", "/i.css",
            "/p.png", "/lazy.png", "/cited", "/second"))

    def places(self, page):
        site = self.serve({"/": page})
        return {url.removeprefix(site.origin): [at["line"] for at in problem["references"]]
                for url, problem in self.check(site.url()).items()}

    def test_lazy_backgrounds_but_not_colours_or_flags(self):
        self.assertEqual(self.places("""<div data-bg=a.jpg?v=1></div><p data-bg="url('b.jpg')">
            <li data-background=c.png><b data-background-image=d.png><img data-lazy=e.gif>
            <img data-lazy-srcset="f.png 2x"><video data-poster=g.png></video>
            <p data-bg=dark><p data-bg=#fff><p data-background="rgba(0,0,0,.5)"><p data-bg=red/50>
            <img data-lazy=true><p data-bg="{size}.jpg">"""), {
            "/a.jpg?v=1": [1], "/b.jpg": [1], "/c.png": [2], "/d.png": [2], "/e.gif": [2],
            "/f.png": [3], "/g.png": [3]})

    def test_an_import_map(self):
        self.assertEqual(self.places("""<title>App</title>
            <script type=importmap>{"imports": {"lib/": "/never/",
            "app": "./app.js"}}</script>"""), {"/app.js": [3]})

    def test_a_document_within_a_frame(self):
        self.assertEqual(self.places("""<base href=/page/>
            <iframe srcdoc="<link rel=canonical href=/never><a href=&quot;a&quot;>A</a>
            <img src=b.png><a href=#own>Up</a>"></iframe>
            <iframe srcdoc="<base href=own/><img src=c.png>"></iframe>
            <iframe srcdoc="<img src=d.png>"></iframe><iframe srcdoc></iframe>"""), {
            "/page/a": [2], "/page/b.png": [3], "/page/own/c.png": [4], "/page/d.png": [5]})

    def test_style_sheets_are_read_once_wherever_they_lie(self):
        other = self.serve_other({"/cdn.css": css("a{b:url(/never)}")})
        site = self.serve({
            "/": "".join(f"<link rel=stylesheet href={href}>" for href in
                         ("/a.css", "/moved.css", "/load?m=1", "/latin.css",
                          other.url("/cdn.css"))),
            "/a.css": css("@import 'b/b.css';\n\na{b:url(a.png)}"), "/moved.css": redirect("/c/c"),
            "/b/b.css": css("@import '/a.css'; a{b:image-set('b.png' 1x)}"),
            "/c/c": css("@font-face{src:url(c.woff2?#iefix)}"), "/load?m=1": css("a{b:url(d.png)}"),
            "/latin.css": css(b'@charset "iso-8859-1"; a{b:url(\xe9.png)}')})
        want = broken("/a.png", "/b/b.png", "/c/c.woff2?", "/d.png", "/%C3%A9.png")
        self.assertEqual(self.verdicts(site.origin, site.url(), "--depth=0", "--fragments"), want)
        (place,) = self.report["problems"][1]["references"]
        self.assertEqual((place["page"], place["line"]), (site.url("/a.css"), 3))
        self.assertEqual([site.counts[t] for t in ("/a.css", "/b/b.css", "/load?m=1")], [1, 1, 1])
        self.assertEqual(other.asked(), ["/cdn.css"])

        self.check(site.url(), "--max-pages=3", "--dir=kept", status=3)
        self.assertEqual(self.verdicts(site.origin, "--resume", "--dir=kept"), want)

    def test_a_style_sheet_that_is_too_large_to_read_is_unverified(self):
        site = self.serve({"/": "<link rel=stylesheet href=/a.css>", "/a.css": css(" " * 5000)})
        self.assertEqual(self.verdicts(site.origin, site.url(), "--max-body=2k", status=0),
                         unverified("/a.css"))

    def test_so_is_a_page_with_more_links_than_are_read(self):
        self.write("public/index.html", f"<base href=/{'a' * 8000}/>" + "<a href=/></a>" * 20000)
        self.assertEqual(self.verdicts("http://folder.localhost", "public", status=0),
                         unverified("/"))

    def test_a_manifest(self):
        site = self.serve({"/": "<link rel=manifest href=/app/m.json>" + links("/data.json"),
                           "/app/m.json": Reply(MANIFEST, type="application/json"),
                           "/data.json": Reply(MANIFEST, type="application/json")})
        self.assertEqual(self.verdicts(site.origin, site.url()), broken("/app/192.png", "/start"))

    def test_in_a_folder(self):
        for name, content in {"index.html": "<link rel=stylesheet href=a.css?v=1>"
                                            "<link rel=manifest href=m.json>"
                                            "<link rel=sitemap href=s>"
                                            "<form action=find></form><form method=post action=no>"
                                            "<script src=app.js></script>",
                              "a.css": "\na{b:url(a.png)}", "chunk.css": "a{b:url(b.png)}",
                              "m.json": MANIFEST, "_redirects": "/app.js /index.html 200"}.items():
            self.write(f"public/{name}", content)
        places = {url.rpartition("/")[2]: [(at["file"], at["line"]) for at in problem["references"]]
                  for url, problem in self.check("public").items()}
        self.assertEqual(places, {
            "a.png": [("public/a.css", 2)], "b.png": [("public/chunk.css", 1)],
            "192.png": [("public/m.json", 4)], "start": [("public/m.json", 7)],
            **dict.fromkeys(["app.js", "s", "find"], [("public/index.html", 1)])})

    def test_a_page_in_place_of_an_asset(self):
        other = self.serve_other({"/parked.png": PAGE, "/pixel": Reply(b"GIF89a\0")})
        site = self.serve({
            "/": "<link rel=stylesheet href=/old.css><img src=/login.png>"
                 "<script src=/old.js></script>"
                 "<link rel=alternate type=application/rss+xml href=/feed.php><img src=/thumb.php>"
                 "<script src=/js.php></script><object data=/doc></object><svg><use href=/#icon />"
                 f"</svg><img src={other.url('/parked.png')}><img src={other.url('/pixel')}>",
            "/login.png": redirect("/doc"), "/doc": "<title>A page</title>",
            "/feed.php": '<?xml version="1.0"?><rss><title>News</title></rss>',
            "/thumb.php": Reply(b"\x89PNG\r\n"), "/js.php": "document.write('<title>x</title>')",
            "*": PAGE})
        problems = self.check(site.url())
        self.assertEqual({url.removeprefix(site.origin): problem["reason"]
                          for url, problem in problems.items()},
                         {"/old.css": "a page in place of a style sheet",
                          "/old.js": "a page in place of a script",
                          "/login.png": "a page in place of an image",
                          other.url("/parked.png"): "a page in place of an image"})

    def test_an_audit_reads_style_sheets_too(self):
        site = self.serve({"/": "<link rel=stylesheet href=/a.css>",
                           "/a.css": css("a{b:url(gone.png)}")})
        self.sitemapper(site.url(), "--audit", "--offline")
        pages = self.pages(site)
        self.assertEqual(pages["/a.css"]["assets"], [site.url("/gone.png")])
        self.assertEqual(pages["/gone.png"]["status"], 404)
