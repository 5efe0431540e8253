"""Checking a site and the other sites that it links to."""

import signal
import threading

from checking import CheckTest, broken, unverified
from harness import Reply, links, redirect, reset, text, urlset


def failing(status, **headers):
    return Reply("No", status, headers={k.replace("_", "-"): v for k, v in headers.items()})


class OwnSite(CheckTest):
    def test_a_sound_site_passes_and_keeps_no_folder(self):
        site = self.serve({"/": links("/a", "/a#x", "mailto:a@b.test", "javascript:go()", "#", "")
                           + '<img src="/i.png"><link rel="preconnect" href="/hint">',
                           "/a": links("/"), "/i.png": Reply(type="image/png")})
        result = self.sitemapper("check", site.url())
        self.assertEqual(result.stdout, "")
        self.assertIn("3 URLs checked: 0 broken, 0 unverified", result.stderr)
        self.assertEqual(site.asked(), ["/", "/a", "/i.png"])
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_verdicts(self):
        rows = {"/500": failing(500), "/403": failing(403), "/reset": reset(),
                "/nowhere": failing(302), "/429": failing(429), "/robots": "",
                "/wall": failing(403, cf_mitigated="challenge"), "/big": "x" * 5000,
                "/204": Reply(status=204), "/mail": redirect("mailto:a@b.test")}
        site = self.serve({"/": links("/404", *rows), **rows,
                           "/robots.txt": text("User-agent: *\nDisallow: /robots")})
        self.assertEqual(self.verdicts(site.origin, site.url(), "--retries=0", "--max-body=2k"),
                         broken("/404", "/500", "/403", "/reset", "/nowhere")
                         | unverified("/429", "/robots", "/wall", "/big"))

    def test_redirects_are_followed_to_their_end(self):
        site = self.serve({
            "/": links("/good", "/bad", "/bad2", "/loop", "/pool", "/long/0"), "/ok": "",
            "/good": redirect("/ok"), "/bad": redirect("/bad2"), "/bad2": redirect("/gone"),
            "/loop": redirect("/pool"), "/pool": redirect("/loop"),
            **{f"/long/{i}": redirect(f"/long/{i + 1}") for i in range(30)}, "/long/30": ""})
        problems = self.check(site.url())
        self.assertEqual(list(problems),
                         [site.url(t) for t in ("/bad", "/bad2", "/long/0", "/loop", "/pool")])
        bad = problems[site.url("/bad")]
        self.assertEqual((bad["status"], bad["redirect"], bad["foundOn"]),
                         (404, site.url("/gone"), [site.url()]))

    def test_fragments(self):
        fine = ["/p#a", "/p#", "/p#TOP", "/p#a b", "/p#é", "/p#a:~:text=x", "/moved#a", "/own#no",
                "/f.pdf#page=2", "#here", "/astray"]
        missing = ["/p#A", "/p#input", "/p#hidden", "/moved#no", "/astray#a", "/#a"]
        site = self.serve({
            "/": '<p id="here">' + links(*fine, *missing, "/p#/route", "/gone#a", "/gone#b"),
            "/p": '<p id=a><a name="a b"></a><p id="é"><input name=input><!-- <p id=hidden> -->',
            "/moved": redirect("/p"), "/own": redirect("/moved#a"), "/astray": redirect("/p#no"),
            "/f.pdf": Reply(type="application/pdf")})
        self.assertEqual(self.verdicts(site.origin, site.url(), "--fragments"),
                         broken(*missing, "/gone") | unverified("/p#/route"))
        self.assertEqual(self.verdicts(site.origin, site.url()), broken("/gone"))

    def test_fragments_of_pages_that_moved_by_refresh(self):
        moves = {"/old": "/new", "/older": "/hop", "/self": "/self", "/away": "http://127.0.0.2:1/"}
        site = self.serve({
            "/": links("/old#no", "/header#a", *(path + "#a" for path in moves)),
            "/new": "<p id=a>", "/hop": redirect("/old"),
            "/header": Reply(headers={"Refresh": "0; url=/new"}),
            **{path: f'<meta http-equiv=refresh content="0;url={to}">'
               for path, to in moves.items()}})
        want = (broken("/old#no", "/self#a")
                | unverified("/old#a", "/older#a", "/away#a", "/header#a"))
        for options in ([site.url(), "--fragments", "--offline"], ["--resume"]):
            self.assertEqual(self.verdicts(site.origin, *options, "--dir=kept"), want)

    def test_an_address_that_cloudflare_hides_is_fine(self):
        site = self.serve({"/": links("/cdn-cgi/l/email-protection#5b3a1b", "/cdn-cgi/gone")})
        self.assertEqual(self.verdicts(site.origin, site.url(), "--fragments"),
                         broken("/cdn-cgi/gone"))

    def test_invalid_urls_are_broken(self):
        site = self.serve({"/": links("http://exa mple.test/", "https://") + '<img src="//[x">'})
        problems = self.check(site.url(), "--offline")
        self.assertEqual({url: problem["reason"] for url, problem in problems.items()},
                         dict.fromkeys(["http://exa mple.test/", "https://", "//[x"],
                                       "not a valid URL"))

    def test_the_deepest_pages_have_their_assets_and_other_sites_checked(self):
        other = self.serve_other()
        site = self.serve({"/": links("/a"),
                           "/a": links("/deeper", other.url("/x")) + "<img src=/i.png>"})
        self.assertEqual(self.verdicts(site.origin, site.url(), "--depth=1"),
                         broken("/i.png", other.url("/x")))
        self.assertEqual((self.report["complete"], self.report["unchecked"]), (True, 1))

    def test_sitemap_entries_are_targets(self):
        site = self.serve({"/": "", "/sitemap.xml": urlset("/", "/gone")})
        problems = self.check(site.url(), "--sitemap")
        self.assertEqual({url: problem["foundOn"] for url, problem in problems.items()},
                         {site.url("/gone"): [site.url("/sitemap.xml")]})

    def test_a_missing_start(self):
        site = self.serve({"/": ""})
        self.assertEqual(self.verdicts(site.origin, site.url(), site.url("/no")), broken("/no"))
        self.assertEqual(self.verdicts(site.origin, site.url("/no"), status=3), broken("/no"))
        self.assertFalse(self.report["complete"])

    def test_a_map_checks_production_links_against_the_preview(self):
        live = self.serve_other({"/docs-old": ""})
        site = self.serve({"/pr/": links(*map(live.url, ["/docs/a", "/docs/new", "/docs-old"])),
                           "/pr/a": ""})
        mapping = f"--map={live.url('/docs/')}={site.url('/pr')}"
        self.assertEqual(self.verdicts(site.origin, site.url("/pr/"), mapping), broken("/pr/new"))
        self.assertEqual(live.asked(), ["/docs-old"])

    def test_a_preview_under_the_site_itself_is_mapped_once(self):
        site = self.serve({"/pr/": links("a", "/b"), "/pr/a": "", "/pr/b": ""})
        self.check(site.url("/pr/"), f"--map={site.origin}={site.url('/pr/')}", status=0)
        self.assertEqual(site.asked(), ["/pr/", "/pr/a", "/pr/b"])

    def test_cut_short_and_resumed(self):
        other = self.serve_other()
        site = self.serve({"/": links("/gone", "/a#x", "/r#x", "/b", other.url()), "/a": "",
                           "/r": redirect("/b#y"), "/b": "<p id=y>" + links("/gone")})
        options = [site.url(), "--fragments", "--offline"]
        whole = self.check(*options)
        site.forget()
        self.check(*options, "--max-pages=2", "--dir=kept", status=3)
        self.assertIn("sitemapper check --resume --dir kept", self.result.stderr)
        self.assertEqual(self.check("--resume", "--dir=kept"), whole)
        self.assertEqual(self.check(*options, "--resume", "--dir=kept"), whole)
        self.assertEqual((site.asked(), other.requests), (["/", "/a", "/b", "/gone", "/r"], []))

    def test_an_interrupted_check_reports_what_it_has(self):
        site = self.serve({"/": links("/gone", "/next"), "/next": links("/slow", "/slow2"),
                           "/slow": Reply(delay=60)})
        process = self.spawn("check", site.url(), "-c1")
        self.wait_until(lambda: site.counts["/slow"])
        process.send_signal(signal.SIGINT)
        self.assertIn(site.url("/gone"), self.finish(process, 130).stdout)


class OtherSites(CheckTest):
    def linking_to(self, other, *targets):
        return self.serve({"/": links(*map(other.url, targets))}).url()

    def test_verdicts(self):
        doubtful = {"/429": failing(429), "/999": failing(999), "/403": failing(403),
                    "/401": failing(401), "/503": failing(503), "/slow": Reply(delay=30),
                    "/400": failing(400), "/406": failing(406), "/418": failing(418),
                    "/451": failing(451),
                    "/waf": failing(202, x_amzn_waf_action="challenge"), "/robots": ""}
        bad = {"/404": None, "/500": failing(500), "/moved": redirect("/gone"),
               "/loop": redirect("/loop")}
        fine = {"/page": links("/never"), "/hop": redirect("/page"),
                "/no-head": lambda request: failing(500) if request.method == "HEAD" else ""}
        rows = doubtful | bad | fine
        other = self.serve_other(rows | {"/robots.txt": text("User-agent: *\nDisallow: /robots")})
        start = self.linking_to(other, *rows)
        self.assertEqual(self.verdicts(other.origin, start, "--timeout=2", "--retries=0"),
                         broken(*bad) | unverified(*doubtful))
        self.assertEqual([other.counts[t] for t in ("/never", "/robots", "/page")], [0, 0, 1])

    def test_get_has_the_last_word_on_a_redirect_of_head(self):
        def by_method(head, get):
            return lambda request: head if request.method == "HEAD" else get

        rows = {"/a.pdf": by_method(redirect("/error"), ""), "/error": failing(404),
                "/b.pdf": by_method(redirect("/b.pdf"), ""), "/c.pdf": by_method(failing(302), ""),
                "/gone.pdf": by_method(redirect("/fine"), failing(404)), "/fine": ""}
        targets = [target for target in rows if target.endswith(".pdf")]
        other = self.serve_other(rows | {"/d": redirect("/d/"), "/d/": ""})
        start = self.linking_to(other, *targets, "/d")
        self.assertEqual(self.verdicts(other.origin, start), broken("/gone.pdf"))
        self.assertEqual(other.counts["/d"], 1)
        own = self.serve(rows | {"/": links(*targets)})
        self.assertEqual(self.verdicts(own.origin, own.url()), broken("/gone.pdf"))

    def test_a_site_that_is_gone_is_broken(self):
        other = self.serve_other()
        other.stop()
        self.assertEqual(self.verdicts(other.origin, self.linking_to(other, "/a"), "--retries=0"),
                         broken("/a"))
        self.assertNotIn("robots.txt", self.result.stdout)

    def test_offline(self):
        other = self.serve_other()
        site = self.serve({"/": links(other.url(), "/out") + f"<img src={other.url('/i.png')}>",
                           "/out": redirect(other.url("/x"))})
        self.assertEqual(self.check(site.url(), "--offline", status=0), {})
        self.assertEqual((other.requests, self.report["unchecked"]), ([], 3))

    def test_pages_are_read_for_anchors_and_never_crawled(self):
        page = "<p id=a><p id=user-content-b><img src=/i.png>" + links("/never")
        other = self.serve_other({"/p": page, "/code.js": page})
        start = self.linking_to(other, "/p", "/p#a", "/p#b", "/p#c", "/code.js#a", "/code.js#c")
        self.assertEqual(self.verdicts(other.origin, start, "--fragments"),
                         broken("/p#c", "/code.js#c"))
        self.assertEqual(other.asked(), ["/code.js", "/code.js", "/p"])

    def test_they_get_their_own_cookies_and_none_of_the_user(self):
        def wall(request):
            passed = "pass=1" in request.headers.get("cookie", "")
            return "" if passed else redirect("/wall", headers={"Set-Cookie": "pass=1"})

        other = self.serve_other({"/wall": wall, "/back": lambda _: redirect(site.url("/b"))})
        site = self.serve({"/": links(other.url("/wall"), other.url("/back")), "/b": ""})
        self.write("cookies.txt", "".join(f"{host}\tFALSE\t/\tFALSE\t0\tlogin\tsecret\n"
                                          for host in (site.host, other.host)))
        self.assertEqual(self.check(site.url(), "--cookies=cookies.txt", "-c1", status=0), {})
        self.assertEqual({r.headers.get("cookie") for r in other.requests}, {None, "pass=1"})
        self.assertEqual([r.headers["cookie"] for r in site.requests], ["login=secret"] * 3)

    def test_two_requests_at_a_time(self):
        other = self.serve_other({"*": Reply(delay=0.05)})
        self.check(self.linking_to(other, *(f"/{i}" for i in range(20))), "-c50", status=0)
        self.assertEqual((len(other.asked()), other.peak_in_flight), (20, 2))

    def test_a_long_pause_is_kept_and_not_waited_out(self):
        targets = [f"/{i}" for i in range(20)]
        pause = failing(429, retry_after="3600")
        for rows, most in [({"*": pause}, 2), ({"/robots.txt": pause}, 0),
                           ({"/robots.txt": text("User-agent: *\nCrawl-delay: 60"),
                             "*": failing(999)}, 2)]:
            with self.subTest(rows=rows):
                other = self.serve_other(rows)
                start = self.linking_to(other, *targets)
                self.assertEqual(self.verdicts(other.origin, start, status=0, timeout=30),
                                 unverified(*targets))
                self.assertLessEqual(len(other.asked()), most)

    def test_a_short_pause_is_waited_out(self):
        other = self.serve_other({"/a": lambda r: "" if r.earlier else failing(429, retry_after=1)})
        self.assertEqual(self.check(self.linking_to(other, "/a"), status=0), {})
        first, second = other.requests_for("/a")
        self.assertGreater(second.time - first.time, 0.9)

    def test_a_site_that_never_answers_is_given_up(self):
        other = self.serve_other({"*": Reply(delay=30)})
        targets = [f"/{i}" for i in range(100)]
        start = self.linking_to(other, *targets)
        self.assertEqual(self.verdicts(other.origin, start, "--timeout=1", status=0),
                         unverified(*targets))
        self.assertLess(len(other.asked()), 15)

    def test_many_slow_sites_hold_up_nothing(self):
        released = threading.Event()
        self.addCleanup(released.set)
        slow = [self.serve_other({"*": lambda _: released.wait() and ""}) for _ in range(40)]
        quick = self.serve_other({"/": ""})
        chain = {f"/{i}": links(f"/{i + 1}") for i in range(20)}
        site = self.serve({"/": links(*(s.url(t) for s in slow for t in ("/a", "/b")), "/0"),
                           **chain, "/20": links(quick.url())})
        for options, last, target in [([], quick, "/"), (["-c8"], site, "/20"),
                                      (["--depth=30"], quick, "/")]:
            with self.subTest(options=options):
                released.clear()
                last.forget()
                process = self.spawn("check", site.url(), "--timeout=100", *options)
                self.wait_until(lambda: last.counts[target], timeout=30)
                released.set()
                self.finish(process)
