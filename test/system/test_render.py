"""Pages that need JavaScript, in the real browser. Each crawl starts it, so each does much."""

import contextlib
import json
import os
import re
import signal
import threading
import unittest
from pathlib import Path

from harness import Reply, SystemTest, links, text
from sharing import SharedTest
from shells import LATE, LATE_PARTS, script, shell

PROSE = "<p>" + "Some words of its own. " * 30
MENU = f"<header><img src=/logo.png><form><input></form>{links(*'abcdefghijkl')}</header>"
THANKS = "<h1>Thank you</h1><p>We have your message and will answer it soon.</p>"
WELCOME = "<h1>Shop</h1><p>Have a look at what we sell.</p>"
FOOTER = f"<footer>{PROSE}</footer>"


def targets(page, site):
    return [link["url"].removeprefix(site.origin) for link in page["links"]]


def warnings(page):
    return "\n".join(warning["message"] for warning in page["warnings"])


def descendants(pid):
    found = []
    with contextlib.suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            for child in (task / "children").read_text().split():
                found += [int(child), *descendants(child)]
    return found


def proc(pid, name):
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except OSError:
        return ""


class RenderTest(SystemTest):
    def ending(self):
        return json.loads((self.folder / "data/crawl.json").read_text())["ending"]


class Settling(RenderTest):
    def test_finds_late_content_whatever_the_tab_showed_before(self):
        site = self.serve({"/": links(*LATE), **LATE, **LATE_PARTS})
        self.sitemapper(site.url())
        pages = self.pages(site)
        self.assertEqual({path: targets(pages[path], site) for path in LATE},
                         dict.fromkeys(LATE, ["/ok"]))
        self.assertEqual(pages.keys(), {"/", "/ok", *LATE})
        self.assertEqual((pages["/"]["rendered"], pages["/timer"]["rendered"]), (False, True))
        self.assertEqual((site.counts["/no"], site.counts["/ws"], site.counts["/data?poll"]),
                         (0, 0, 3))
        self.assertEqual(self.ending(), "complete")

    def test_the_document_feeds_routes_redirects_selectors_and_saving(self):
        router = shell("document.title = location.hash; if (location.hash == '#/old')"
                       "location.hash = '#/b';"
                       "else ['#/', '#/a', '#!b', '#/old', '#top'].map(show)")
        site = self.serve({
            "/": shell("location.replace('/menu')"),
            "/menu": shell("['/app', '/pushed', '/query', '/latin'].map(show)"),
            "/app": router,
            "/pushed": shell("history.replaceState(null, '', '/menu'); show('/x')"),
            "/query": shell("history.replaceState(null, '', '?' + Math.random()); show('/menu')"),
            "/latin": Reply(shell("app.innerHTML = '<h1>café \\u4e16</h1>'",
                                  head="<meta charset=latin1>").encode("latin-1"),
                            type="text/html"),
        })
        self.sitemapper(site.url(), "--save", "--extract", "heading=#app h1")
        pages = self.pages(site)
        self.assertEqual({path: page["redirect"] for path, page in pages.items()}, {
            "/": site.url("/menu"), "/pushed": site.url("/menu"), "/app#/old": site.url("/app#/b"),
            **dict.fromkeys("/menu /app /app#/a /app#/b /app#!b /query /latin".split())})
        self.assertEqual(pages["/app#!b"]["title"], "#!b")
        self.assertFalse(pages["/"]["indexable"])
        self.assertNotIn("/a<", self.sitemapper("export", "data", "--format", "sitemap").stdout)
        self.assertEqual(pages["/latin"]["extracted"], {"heading": ["café 世"]})
        saved = (self.folder / "data" / pages["/latin"]["saved"]).read_text()
        self.assertRegex(saved, 'charset="utf-8".*<h1>café 世</h1>')
        self.assertEqual(len({pages[path]["saved"] for path in ("/app", "/app#/a", "/app#/b")}), 3)

    def test_an_application_with_a_sitemap_is_audited(self):
        site = self.serve({"/robots.txt": text("Sitemap: /pages.txt"), "*": shell("show('/a')")})
        site.rows["/pages.txt"] = text(site.url("/orphan"))
        self.sitemapper(site.url(), "--audit", "--offline")
        self.assertEqual(self.pages(site).keys(), {"/", "/a", "/orphan"})

    def test_a_start_url_keeps_its_route_through_redirects_and_resuming(self):
        site = self.serve({"/old": Reply(status=301, headers={"Location": "/app"}),
                           "/app": shell("if (location.hash == '#/admin') show('#/users')")})
        self.sitemapper(site.url("/old#/admin"), "--max-pages", 1)
        self.sitemapper("crawl", "--resume", "--max-pages", 10)
        self.assertEqual(self.pages(site).keys(), {"/old#/admin", "/app#/admin", "/app#/users"})
        self.assertEqual(site.requests_for("/app")[-1].headers["referer"], site.url("/app"))
        self.assertEqual(self.ending(), "complete")


class Requests(RenderTest):
    def test_every_request_follows_the_rules_of_the_crawl(self):
        cors = {"Access-Control-Allow-Origin": "*"}
        other = self.serve_other({"/lib.js": script("var lib = 1"),
                                  "/data": Reply("/ok", headers=cors)})
        app = f"""
            navigator.sendBeacon('/beacon');
            fetch('{other.origin}/post', {{method: 'POST', mode: 'no-cors'}});
            fetch('/item', {{method: 'DELETE'}});
            fetch('/private/data');
            fetch('/logout');
            fetch('file:///etc/passwd').then(() => show('/no'));
            fetch('{other.origin}/data', {{headers: {{'X-App': lib}}}})
                .then(r => r.text()).then(show);
            fetch('/flaky').then(r => r.text()).then(show);
            document.title = document.cookie;"""
        page = shell("", f"<img src=/i.png><iframe src=/frame.pdf></iframe><link rel=stylesheet "
                     f"href=/s.css><script src={other.url('/lib.js')}></script>"
                     "<script defer src=/app.js></script>")
        site = self.serve({
            "/": Reply(links(*"abcdef"), headers={"Set-Cookie": ["seen=1", "id=2; HttpOnly"]}),
            **{f"/{name}": page for name in "abcdef"},
            "/ok": "", "/app.js": script(app, **{"Cache-Control": "no-store"}),
            "/s.css": Reply("body { background: url(/bg.png) }", type="text/css"),
            "/flaky": lambda request: text("/ok", 200 if request.earlier else 502),
            "/robots.txt": text("User-agent: *\nDisallow: /private/"),
        })
        self.sitemapper(site.url(), "-H", "X-Token: secret", "-c", 1, "--not-under", "/flaky")
        self.assertEqual({(r.method, r.target) for r in site.requests if len(r.target) > 2},
                         {("HEAD", "/frame.pdf"), ("GET", "/frame.pdf"), *(("GET", t) for t in (
                             "/robots.txt", "/ok", "/app.js", "/s.css", "/flaky"))})
        self.assertEqual((site.counts["/app.js"], site.counts["/s.css"], site.peak_in_flight),
                         (1, 1, 1))
        self.assertEqual(other.asked(), ["/data"] * 6 + ["/lib.js"])
        self.assertFalse(any({"x-token", "cookie"} & r.headers.keys() for r in other.requests))
        self.assertEqual(other.requests_for("/data")[0].headers["x-app"], "1")
        headers = site.requests_for("/flaky")[0].headers
        self.assertEqual((headers["x-token"], "id=2" in headers["cookie"]), ("secret", True))

        pages = self.pages(site)
        self.assertEqual(len(pages), 9)
        for name in "abcdef":
            record = pages[f"/{name}"]
            self.assertEqual((record["title"], set(targets(record, site))),
                             ("seen=1", {"/ok", "/frame.pdf"}))
            self.assertIn(site.url("/i.png"), record["assets"])
            for refused in ("/beacon", "/post", "/item", "/private/data", "/logout"):
                self.assertIn(refused, warnings(record))

    def test_cookies_that_a_script_sets_go_with_its_own_requests_alone(self):
        site = self.serve({
            "/": Reply(shell("document.cookie = 'own=1'; fetch('/first').then(() => show('/a'))"),
                       headers={"Set-Cookie": "id=2"}),
            "/a": shell("fetch('/second').then(() => show('/'))"), "/first": "", "/second": ""})
        self.sitemapper(site.url(), "-H", "Cookie: user=3", "-c", 1)
        self.assertEqual([sorted(site.requests_for(path)[0].headers["cookie"].split("; "))
                          for path in ("/first", "/a", "/second")],
                         [["id=2", "own=1", "user=3"], *[["id=2", "user=3"]] * 2])

    def test_a_request_held_open_neither_stalls_the_crawl_nor_is_sent_again(self):
        release = threading.Event()
        self.addCleanup(release.set)
        site = self.serve({"/": shell("fetch('/poll'); show('/a')"),
                           "/a": shell("fetch('/poll'); show('/')"),
                           "/poll": lambda _: release.wait() and ""})
        self.sitemapper(site.url(), "--timeout", 12, "-c", 1)
        self.assertEqual(site.asked(), ["/", "/a", "/poll"])
        self.assertEqual([(page["rendered"], "/poll" in warnings(page)) for page in self.records()],
                         [(True, True)] * 2)
        self.assertEqual(self.ending(), "complete")


class Trouble(RenderTest):
    def test_a_page_that_spins_or_eats_memory_costs_only_its_own_rendering(self):
        site = self.serve({"/": links("/spin", "/eat", "/a"), "/spin": shell("for (;;);"),
                           "/eat": shell("for (const a = [];;) a.push(new Array(1e6).fill(0.5))"),
                           "/a": shell("show('/b')"), "/b": shell("show('/')")})
        self.sitemapper(site.url(), "--timeout", 5)
        pages = self.pages(site)
        self.assertEqual({path for path, page in pages.items() if page["rendered"]}, {"/a", "/b"})
        self.assertEqual([pages[path]["warnings"][-1]["kind"] for path in ("/spin", "/eat")],
                         ["unrendered"] * 2)
        self.assertEqual(self.ending(), "needs_javascript")

    def test_a_page_that_stays_empty_for_want_of_its_data_was_not_seen(self):
        app = shell("fetch('/api' + location.pathname).finally(() => app.append('Sorry'))")
        site = self.serve({"/": links("/gone", "/denied", "/reload", "/throws"), "/gone": app,
                           "/denied": app, "/throws": shell("missing()"),
                           "/api/denied": text("", 403), "/reload": shell("location.reload()")})
        self.sitemapper(site.url())
        self.assertEqual({path for path, page in self.pages(site).items()
                          if "stayed empty" in warnings(page)}, {"/denied", "/reload", "/throws"})

    def test_the_browser_is_confined_replaced_when_it_dies_and_gone_after_kill_9(self):
        release = threading.Event()
        self.addCleanup(release.set)

        def data(request):
            if request.earlier in (0, 2):
                release.wait()
            return ""

        site = self.serve({"/": shell("fetch('/data').then(() => show('/a'))"),
                           "/a": shell("fetch('/data').then(() => show('/'))"), "/data": data})
        process = self.spawn(site.url(), "-c", 4)

        def browser():
            return {pid: proc(pid, "cmdline") for pid in descendants(process.pid)}

        self.wait_until(lambda: site.counts["/data"] == 1)
        first = browser()
        renderers = [pid for pid, line in first.items() if "--type=renderer" in line]
        self.assertTrue(renderers)
        for pid in renderers:
            self.assertIn("Seccomp:\t2", proc(pid, "status"))
        self.assertFalse(any("\nUid:\t0\t0" in proc(pid, "status") for pid in first))
        os.killpg(os.getpgid(renderers[0]), signal.SIGKILL)

        self.wait_until(lambda: site.counts["/data"] == 3)
        second = browser()
        lines = " ".join([*first.values(), *second.values()])
        profiles = set(map(Path, re.findall(r"--user-data-dir=([^ \0]+)", lines)))
        self.assertEqual(len(profiles), 2)
        process.kill()
        self.wait_until(lambda: not any(proc(pid, "cmdline") for pid in [*first, *second]))
        self.assertFalse(any(profile.exists() for profile in profiles))

        self.sitemapper("crawl", "--resume")
        self.assertEqual({path: page["rendered"] for path, page in self.pages(site).items()},
                         {"/": True, "/a": True})


class WithoutRendering(RenderTest):
    def test_says_what_is_missing_now_and_later(self):
        site = self.serve({"/": shell("show('/a')"), "/a": ""})
        result = self.sitemapper(site.url(), env={"PATH": "/nonexistent"})
        self.assertRegex(result.stderr, "needs JavaScript.*chromium-headless-shell")
        self.assertEqual(self.ending(), "needs_javascript")
        for command in (["report", "data"], ["export", "data", "-o", "pages.csv"],
                        ["diff", "data", "data"], ["crawl", "--resume"]):
            result = self.sitemapper(*command, status=None)
            self.assertIn("JavaScript", result.stdout + result.stderr, command)
        self.assertEqual(self.ending(), "needs_javascript")
        self.sitemapper("check", site.url(), "--render", "never", status=3)
        self.sitemapper("download", site.url(), "--yes", "--render", "never", status=1)

        self.sitemapper("crawl", "--retry-failed")
        self.assertEqual((self.ending(), self.pages(site).keys()), ("complete", {"/", "/a"}))

    def test_names_a_browser_that_does_not_start(self):
        site = self.serve({"/": shell("")})
        self.sitemapper(site.url(), "--browser", "/nonexistent/chromium", status=2)
        result = self.sitemapper(site.url(), "--browser", "/bin/false")
        self.assertIn("the browser did not start", result.stderr)

    def test_ordinary_pages_with_scripts_need_no_browser(self):
        tag = "<script src=/s.js></script>"
        rows = {
            "/prose": f"<div id=menu></div>{PROSE}{tag}",
            "/index": f"<div id=menu></div>{links(*'abcdefghijkl')}{tag}",
            "/thanks": f"<h1>Thank you</h1><p>We will write to you soon.</p>{tag}",
            "/stub": "<script>location.replace('/prose')</script><noscript><meta http-equiv=refresh"
                     " content='0;/prose'></noscript><p><a href=/prose>prose</a>",
            "/refresh": f"<meta http-equiv=refresh content='0;/prose'>{tag}",
            "/data": "<div id=app></div><script type=application/ld+json>{}</script>",
            "/photo": f"<img src=/a.png>{tag}",
            "/login": f"<form>Name <input></form>{tag}",
            "/source": f"<pre>mod a;</pre><section id=search></section>{links('/')}{tag}",
            "/frames": f"{tag}<frameset><frame src=/prose></frameset>",
            "/note": "<nav>menu</nav><p>Back in May</p><script>var t = 1</script>",
            "/settings": f"<main><h1>Settings</h1>{links('/')}</main><div id=vars></div>{tag}",
            "/contact": f"{MENU}<main><h1>Contact</h1><p>Call us</p></main>{FOOTER}{tag}",
            "/picture": f"{MENU}<div id=a><img src=/a.png><div></div></div>{FOOTER}{tag}",
            "/contents": f"{MENU}{tag}",
            "/anchors": "<script>const to = {'#a': '/prose'}[location.hash];"
                        "if (to) location.replace(to)</script>",
            "/empty": "<div id=app></div>",
            "/banner": f"{THANKS}<div id=cookie-banner></div>{tag}",
            "/comments": f"<main>{THANKS}<section id=comments></section>{links('/')}</main>{tag}",
            "/widget": f"{THANKS}<chat-widget></chat-widget>{tag}",
            "/year": f"{THANKS}<div id=year></div><script>document.all.year.append(2020)</script>",
            "/wrapped": f"<div id=page><p>The shop is closed until the second of May.</div>{tag}",
            "/missing": Reply(shell(""), 404),
        }
        site = self.serve({"/": links(*rows), **rows})
        self.sitemapper(site.url(), "--render", "never")
        self.assertEqual([page["url"] for page in self.records() if page["warnings"]], [])
        self.assertEqual(self.ending(), "complete")

    def test_shells_are_known_whatever_surrounds_them(self):
        tag = "<script type=module src=/s.js></script>"
        rows = {
            "/bare": tag,
            "/noscript": f"<noscript><h1>Sorry</h1>{PROSE}{links('/')}</noscript>{tag}",
            "/loading": f"<app-root>Loading, please wait</app-root>{tag}",
            "/moved": "<p>You will be redirected</p><script>location = '/'</script>",
            "/spinner": f"<div id=root><img src=/wait.gif></div>{tag}",
            "/heading": f"<h1>Shop</h1><div id=app></div>{tag}",
            "/menu": f"<nav>{links(*'abcde')}</nav><main></main><footer>Our shop</footer>{tag}",
            "/long-menu": f"{MENU}<div id=shop></div>{FOOTER}{tag}",
            "/plain-menu": f"<div>{links(*'abcde')}</div><div id=app></div><p>Our shop{tag}",
            "/notice": f"{MENU}<main><p>Loading our products</p></main>{FOOTER}{tag}",
            "/big-notice": f"<div id=shop><h1>Wird geladen…</h1></div>{tag}",
            "/css-spinner": f"{MENU}<div id=shop><div class=spinner></div></div>{FOOTER}{tag}",
            "/no-id": f"{MENU}<div ng-view></div>{FOOTER}{tag}",
            "/list": f"{WELCOME}<ul id=products></ul>{tag}",
            "/fetched": f"{WELCOME}<div id=shop></div><script>fetch('/products')</script>",
            "/mounted": f"{WELCOME}<div id=app></div>{tag}",
            "/plea": f"<div id=shop>Please turn on JavaScript to see our shop</div>{tag}",
            "/new-home": "<p>You will be taken to our new site<script>location = '/'</script>",
            "/template": f"<div id=shop><h1>{{{{ title }}}}</h1></div>{tag}",
        }
        site = self.serve({"/": links(*rows), **rows})
        self.sitemapper(site.url(), "--render", "never")
        self.assertEqual({path for path, page in self.pages(site).items() if page["warnings"]},
                         rows.keys())


class OtherCommands(RenderTest):
    def test_check_follows_rendered_links_in_a_folder_and_knows_when_it_saw_nothing(self):
        other = self.serve_other({"/lib.js": script("")})
        self.write("site/index.html", "<div id=app></div><script type=module src=app.js></script>")
        self.write("site/routes.json", '{"": "#/a", "#/a": "gone.html"}')
        self.write("site/app.js", "fetch('routes.json').then(r => r.json()).then(to =>"
                   "app.innerHTML = `<a href='${to[location.hash]}'>on</a>`)")
        result = self.sitemapper("check", "site", "--offline", "--fragments", "--json", status=1)
        problems = json.loads(result.stdout)["problems"]
        self.assertEqual([Path(problem["url"]).name for problem in problems], ["gone.html"])

        self.write("app/_redirects", "/* /index.html 200")
        self.write("app/index.html", shell("show(location.pathname == '/' ? '/a' : 'http://[')"))
        self.assertIn("http://[", self.sitemapper("check", "app", "--offline", status=1).stdout)

        site = self.serve({"/": f"<div id=app></div><script src={other.url('/lib.js')}></script>"})
        result = self.sitemapper("check", site.url(), "--offline", status=3)
        self.assertIn("JavaScript", result.stderr)
        self.assertEqual(other.requests, [])

    def test_an_unknown_route_is_broken_and_a_missing_image_is_no_page(self):
        site = self.serve({"/robots.txt": text(""), "*": shell(
            "if (location.pathname != '/') app.innerHTML = '<h1>Page not found</h1>';"
            "else { app.innerHTML = '<img src=/gone.png>'; show('/typo') }")})
        result = self.sitemapper("check", site.url(), "--offline", "--json", status=1)
        self.assertCountEqual([problem["url"] for problem in json.loads(result.stdout)["problems"]],
                              [site.url("/typo"), site.url("/gone.png")])

        self.sitemapper(site.url(), "--audit", "--offline")
        lists = json.loads(self.sitemapper("report", "data", "--json").stdout)["lists"]
        self.assertEqual([[row["url"] for row in lists[name]["rows"]]
                          for name in ("soft-404", "broken-assets")],
                         [[site.url("/typo")], [site.url("/gone.png")]])
        self.assertFalse(self.pages(site)["/gone.png"]["indexable"])

    def test_a_notice_that_a_script_shows_is_not_the_site(self):
        site = self.serve({"/": shell("app.innerHTML = '<h1>We will be back soon</h1>'")})
        self.assertIn("gives a notice", self.sitemapper(site.url(), status=3).stderr)

    def test_download_finds_the_files_of_a_rendered_listing(self):
        site = self.serve({"/files/": shell("if (location.hash) show('a.zip')"),
                           "/files/a.zip": text("zip"), "/b.zip": text("zip")})
        self.sitemapper("download", site.url("/files/#/all"), site.url("/b.zip#/no-route"),
                        "--yes", "--to", "out")
        self.assertEqual([path.read_text() for path in self.folder.glob("out/**/?.zip")],
                         ["zip"] * 2)

    def test_always_renders_pages_that_have_text_too(self):
        site = self.serve({"/": shell("show('/a')", PROSE), "/a": PROSE})
        self.sitemapper(site.url(), "--render", "always")
        self.assertEqual([page["rendered"] for page in self.records()], [True, True])


class Shared(SharedTest):
    def test_processes_share_routes_and_know_what_another_left_unrendered(self):
        self.start_redis()
        site = self.serve({"/": shell("for (let n = 0; n < 8; n++) show('#/' + n)")})
        self.hold_start(site, 2)
        self.finish_all(self.join_all("ab", site))
        records = self.records("a/pages.jsonl") + self.records("b/pages.jsonl")
        self.assertEqual(sorted(page["url"] for page in records if page["rendered"]),
                         [site.url(), *(site.url(f"/#/{n}") for n in range(8))])

        self.start_redis()
        site = self.serve({"/": shell("")})
        self.hold_start(site, 2)
        self.finish_all(self.join_all("cd", site, "--render", "never"))
        self.assertEqual([json.loads((self.folder / name / "crawl.json").read_text())["ending"]
                          for name in "cd"], ["needs_javascript"] * 2)


if __name__ == "__main__":
    unittest.main()
