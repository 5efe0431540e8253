"""Sites that limit the crawl, turn it away or only seem to. test/policy has many more, made up."""

import hashlib
import itertools
import json
import time
import unittest

from harness import Reply, SystemTest, links, redirect, reset, text
from servers import Apache, PhpFpm
from sharing import SharedTest

PAGES = 600


def children(number, count=PAGES):
    return range(10 * number + 1, min(10 * number + 11, count))


def page(number, count=PAGES, form="/p/{}"):
    words = " ".join(hashlib.md5(f"{number} {n}".encode()).hexdigest()[:6] for n in range(30))
    targets = map(form.format, children(number, count))
    return f"<title>Page {number}</title>{words}" + links(*targets)


def tree(request):
    return page(int(request.target[3:] or 0))


class Turning:
    """Answers like `usual` for `count` requests, and then with `other` until `is_back` is set."""

    def __init__(self, other, count=100, usual=tree):
        self.usual, self.other, self.count = usual, other, count
        self.requests, self.is_back = itertools.count(1), False

    def __call__(self, request):
        if next(self.requests) <= self.count or self.is_back:
            return self.usual(request)
        return self.other(request) if callable(self.other) else self.other


class HealthTest(SystemTest):
    def ending(self):
        return json.loads((self.folder / "data/crawl.json").read_text())["ending"]

    def assert_true_site(self, count=PAGES):
        records = self.records()
        self.assertEqual([record["url"] for record in records if record["error"]], [])
        titles = {record["title"] for record in records}
        self.assertEqual((len(records), len(titles), self.ending()), (count, count, "complete"))


class RealLimits(HealthTest):
    def setUp(self):
        super().setUp()
        self.folder.chmod(0o755)

    def write_site(self, count=PAGES):
        self.write("www/index.html", page(0, count, "/{}.html"))
        for number in range(1, count):
            self.write(f"www/{number}.html", page(number, count, "/{}.html"))
        return self.folder / "www"

    def crawl_behind(self, limit, zone, upstream, count=PAGES):
        log = self.folder / "access.log"
        log.unlink(missing_ok=True)
        nginx = self.nginx(f"access_log {log} status; location / {{ {limit} {upstream} }}",
                           f"log_format status $status; {zone}")
        self.sitemapper(nginx.url(), "--overwrite", "--ignore-robots")
        self.assert_true_site(count)
        statuses = log.read_text().split()
        self.assertLess(len(statuses) - statuses.count("200"), len(statuses) / 20)

    def test_limit_conn(self):
        site = self.serve({"*": lambda request: Reply(tree(request), delay=0.02)})
        for status in 403, 444, 508:
            with self.subTest(status=status):
                self.crawl_behind(f"limit_conn all 12; limit_conn_status {status};",
                                  "limit_conn_zone $server_port zone=all:1m;",
                                  f"proxy_pass {site.origin};")

    def test_limit_conn_that_answers_like_a_small_site(self):
        site = self.serve({"*": lambda request: Reply(page(int(request.target[3:] or 0), 40),
                                                      delay=0.05)})
        for reply in "404", "302 /queue", "301 /queue", "200 '<title>Busy</title>Try later'":
            with self.subTest(reply):
                nginx = self.nginx(
                    f"location / {{ limit_conn all 3; error_page 503 = @busy;"
                    f"proxy_pass {site.origin}; }} location = /queue {{ return 200; }}"
                    f"location @busy {{ default_type text/html; return {reply}; }}",
                    "limit_conn_zone $server_port zone=all:1m;")
                self.sitemapper(nginx.url(), "--overwrite", "--ignore-robots")
                self.assert_true_site(40)

    def test_limit_req(self):
        root = self.write_site(1000)
        for status, burst in (429, ""), (403, "burst=10 nodelay"):
            with self.subTest(status=status):
                self.crawl_behind(f"limit_req zone=all {burst}; limit_req_status {status};",
                                  "limit_req_zone $server_port zone=all:1m rate=250r/s;",
                                  f"root {root};", 1000)

    @unittest.skipUnless(PhpFpm.program, "PHP-FPM is not installed")
    def test_two_php_workers(self):
        script = self.write("page.php", "<?php usleep(5000); $name = $_SERVER['NAME'];"
                            "if ($name == '/') $name = '/index.html';"
                            f"readfile('{self.write_site()}' . $name);")
        fpm = self.enterContext(PhpFpm())
        self.crawl_behind("", "", fpm.directives(script))

    def test_five_apache_workers(self):
        workers = "StartServers 5\nServerLimit 5\nMaxRequestWorkers 5\nKeepAlive On"
        apache = self.enterContext(Apache(self.write_site(), "mpm_prefork", workers))
        self.sitemapper(apache.url())
        self.assert_true_site()


TURNS = {
    "banned the crawl": Reply("Forbidden", 403),
    "proof of a browser": Reply("<script src=/c.js></script>", 202,
                                headers={"x-amzn-waf-action": "challenge"}),
    'the title "Back soon"': lambda request: f"<title>Back soon</title>Request {request.time}",
    'the title "Blocked': lambda request: (
        f"<title>Blocked: {request.target}</title>Request {request.time} for {request.target}"),
    "redirect to /login": lambda request: ("<title>Log in</title>" if "login" in request.target
                                           else redirect(f"/login?next={request.target}")),
    "HTTP status 404": Reply("Not found", 404),
    "when it is back": reset(),
}


class Away(HealthTest):
    def test_the_crawl_stops_says_why_and_resumes_to_the_true_site(self):
        for message, reply in TURNS.items():
            with self.subTest(message):
                turning = Turning(reply)
                site = self.serve({"*": turning})
                result = self.sitemapper(site.url(), "--outage-wait", 0, "--overwrite", status=3)
                self.assertIn(message, result.stderr)
                self.assertEqual(self.ending(), "site_away")
                self.assertLess(len(site.requests), 100 + 300)
                self.sitemapper("--resume", "--outage-wait", 0, status=3)
                turning.is_back = True
                self.sitemapper("--resume")
                self.assert_true_site()

    def test_no_notice_is_recorded_that_looks_like_the_pages_before_it(self):
        notices = {"as long as they": lambda _: "<title>Back soon</title>" + "please  " * 25,
                   "long": lambda _: "<title>Back soon</title>" + "sorry " * 500,
                   "untitled": lambda request: f"You have been blocked; quote {request.time}",
                   "naming": lambda request: f"<title>{request.target[3:]} is unavailable</title>"}
        for (name, notice), count in itertools.product(notices.items(), (8, 290)):
            with self.subTest(name, count=count):
                turning = Turning(notice, count, lambda request: page(
                    int(request.target[3:] or 0), 300))
                site = self.serve({"*": turning})
                self.sitemapper(site.url(), "--outage-wait", 0, "--overwrite", status=3)
                turning.is_back = True
                self.sitemapper("--resume")
                self.assert_true_site(300)

    def test_the_crawl_goes_on_when_the_site_is_back(self):
        turning = Turning(TURNS['the title "Back soon"'])
        site = self.serve({"*": turning})
        crawl = self.spawn(site.url(), "--threads", 3)
        self.wait_until(lambda: sum(request.is_health_check for request in site.requests) > 4)
        turning.is_back = True
        self.finish(crawl)
        self.assert_true_site()

    def test_a_notice_that_ends_after_the_first_probe_leaves_no_record(self):
        for message in 'the title "Back soon"', 'the title "Blocked':
            good = set()

            def usual(request):
                good.add(request.target)
                return tree(request)

            def notice(request):
                turning.is_back |= request.target in good
                return TURNS[message](request)

            with self.subTest(message):
                turning = Turning(notice, usual=usual)
                self.sitemapper(self.serve({"*": turning}).url(), "-c", 1, "--overwrite")
                self.assertEqual({record["title"][:4] for record in self.records()}, {"Page"})
                self.assert_true_site()

    def test_a_notice_that_ends_just_before_the_probe_leaves_no_record(self):
        def notice(request):
            turning.is_back = request.is_health_check
            return "<title>Back soon</title>"

        turning = Turning(notice)
        self.sitemapper(self.serve({"*": turning}).url(), "-c", 1)
        self.assert_true_site()

    def test_a_cached_start_page_and_a_short_queue_hide_nothing(self):
        turning = Turning(Reply("Bad gateway", 502), 5, lambda request: page(
            int(request.target[3:]), 0) + links(f"/p/{min(int(request.target[3:]) + 1, 9)}"))
        site = self.serve({"/": links("/p/1"), "*": turning})
        self.sitemapper(site.url(), "--outage-wait", 0, status=3)
        self.assertEqual({record["status"] for record in self.records()}, {200})

    def test_a_ban_does_not_pass_for_the_lack_of_robots_txt(self):
        turning = Turning(Reply("Forbidden", 403))
        rules = text("User-agent: *\nDisallow: /p/599")
        site = self.serve({"*": turning, "/robots.txt": rules})
        self.sitemapper(site.url(), "--outage-wait", 0, status=3)
        site.rows["/robots.txt"] = lambda _: rules if turning.is_back else turning.other
        site.forget()
        crawl = self.spawn("--resume", "--outage-wait", 60)
        self.wait_until(lambda: sum(request.is_health_check for request in site.requests) > 4)
        turning.is_back = True
        self.finish(crawl)
        self.assert_true_site(PAGES - 1)

    def test_check_does_not_pass(self):
        for message, reply in TURNS.items():
            with self.subTest(message):
                site = self.serve({"*": Turning(reply)})
                result = self.sitemapper("check", site.url(), "--outage-wait", 0, status=3)
                self.assertNotIn("0 broken", result.stdout + result.stderr)

    def test_download_keeps_no_notice(self):
        for message, reply in TURNS.items():
            with self.subTest(message):
                turning = Turning(reply, 20, lambda request: text(request.target))
                index = "<title>Index of /</title>" + links(*(f"{n}.zip" for n in range(200)))
                site = self.serve({"/": index, "*": turning})
                command = "download", site.url(), "--yes", "--to", site.port, "--outage-wait", 0
                self.sitemapper(*command, status=3)
                turning.is_back = True
                self.sitemapper(*command)
                files = (self.folder / str(site.port)).glob("*.zip")
                self.assertEqual({file.name: file.read_text() for file in files},
                                 {f"{n}.zip": f"/{n}.zip" for n in range(200)})

    def test_a_notice_on_the_start_url_is_not_the_site(self):
        def notice(request):
            return f"<title>Back soon</title>Quote {request.time}" + links("/", "https://a.test/")

        later = Reply("<h1>One moment</h1>", headers={"Retry-After": "600"})
        for number, rows in enumerate([
                {"/robots.txt": notice, "*": notice}, {"*": later}, {"*": notice},
                {"/robots.txt": text("User-agent: *"), "*": "<h1>Back soon</h1>"},
                {"*": ""}, {"*": "<html><body>\n</body></html>"},
                {"/": "<title>Maintenance</title>Sorry"},
                {"/": "<h1>Сайт: Технические работы</h1>"},
                {"/": "<title>Shop</title><p>We are down for scheduled maintenance."}]):
            with self.subTest(number):
                site = self.serve(rows)
                self.sitemapper("check", site.url(), "--offline", status=3)
                self.sitemapper(site.url(), "--sitemap", "-o", "sitemap.xml", status=3)
                command = site.url(), "--dir", site.port
                self.assertIn("gives a notice", self.sitemapper(*command, status=3).stderr)
                site.rows.update({"/": tree, "*": tree})
                self.sitemapper(*command, "--resume")
                records = self.records(f"{site.port}/pages.jsonl")
                self.assertEqual([record["title"][:4] for record in records], ["Page"] * PAGES)

    def test_a_site_of_one_small_page_is_complete(self):
        card = "<title>Ann Smith</title>Gardener"
        rules = text("User-agent: *\nAllow: /$\nDisallow: /")
        for number, (rows, *options) in enumerate([
                [{"/": card}], [{"/": card, "*": redirect("/")}], [{"/": card, "*": "Not here"}],
                [{"/": card, "*": reset()}], [{"/": "<img src=a.png>"}], [{"*": card}, "--depth=0"],
                [{"*": card + "<script>route()</script>"}, "--render=never"],
                [{"/": "<title>Garden maintenance</title>Prices: check back soon"}],
                [{"/": "<title>Back soon</title>"}, "--depth=0"],
                [{"/robots.txt": rules, "*": card}]]):
            with self.subTest(number):
                site = self.serve(rows)
                self.sitemapper(site.url(), "--dir", number, *options)
                self.assertEqual(len(self.records(f"{number}/pages.jsonl")), 1)
                self.assertEqual(site.asked(), ["/"])

    def test_a_site_behind_a_challenge_is_not_complete(self):
        site = self.serve({"/": page(0), "*": TURNS["proof of a browser"]})
        self.assertIn("challenge", self.sitemapper(site.url(), status=3).stderr)
        self.assertNotEqual(self.ending(), "complete")


class AwayWhenShared(SharedTest):
    def test_every_process_stops_and_none_records_the_ban(self):
        self.start_redis()
        turning = Turning(Reply("Forbidden", 403))
        site = self.serve({"/": Reply(page(0)), "*": turning})
        self.hold_start(site, 2)
        self.finish_all(self.join_all("ab", site, "--outage-wait", 0), 3)
        turning.is_back = True
        self.finish_all(self.join_all("ab", site, "--resume"))
        statuses = [line["status"] for folder in "ab"
                    for line in self.records(f"{folder}/pages.jsonl")]
        self.assertEqual(statuses, [200] * PAGES)


class NoAlarm(HealthTest):
    def test_true_failures_are_recorded_with_few_more_requests(self):
        for reply in (Reply("Members only", 403), Reply("Gone", 404), redirect("/", 301),
                      redirect("/", 302, {"Vary": "Cookie"}), Reply("<title>Not found</title>")):
            with self.subTest(status=reply.status):
                home = Reply(links(*(f"/m/{n}" for n in range(1000)), "/p/1"),
                             headers={"Set-Cookie": "visit=1"})
                site = self.serve({"/": home, "/p/1": page(1, 0), "*": reply})
                self.assertNotIn("not answering", self.sitemapper(site.url(), "--overwrite").stderr)
                statuses = [record["status"] for record in self.records() if "/m/" in record["url"]]
                self.assertEqual((statuses, self.ending()), ([reply.status] * 1000, "complete"))
                self.assertLess(len(site.requests), 1100)

    def test_a_start_page_that_answers_for_every_url_may_be_the_site(self):
        for home in page(0, 3), "<title>Our shop</title>" + "word " * 200:
            site = self.serve({"/": home, "/robots.txt": home, "*": tree})
            self.sitemapper(site.url(), "--overwrite")
            self.assertEqual(self.ending(), "complete")

    def test_broken_pages_are_no_outage(self):
        site = self.serve({"*": lambda request: Reply(status=503) if request.target.endswith("99")
                           else tree(request)})
        self.sitemapper(site.url(), "--retries", 1, "--outage-wait", 0)
        self.assertEqual(sum(record["status"] == 503 for record in self.records()), 6)


class CookieGates(HealthTest):
    def test_a_balancer_that_sets_a_cookie_on_every_reply_hides_no_gate(self):
        def gated(request):
            if "ok=1" in request.headers.get("cookie", "") or request.target == "/":
                return page(int(request.target[3:] or 0), 60)
            return redirect("/gate", headers={"Set-Cookie": "node=7; Path=/"})

        site = self.serve({"/gate": redirect("/", headers={"Set-Cookie": "ok=1; Path=/"}),
                           "/robots.txt": text(""), "*": gated})
        self.sitemapper(site.url())
        self.assertEqual(sum(record["status"] == 200 for record in self.records()), 60)

    def test_a_page_is_not_asked_for_again_before_the_gate_has_answered(self):
        asked = itertools.count()

        def gated(request):
            was_let_in = request.target == "/p/2" and next(asked)
            if was_let_in or "ok=1" in request.headers.get("cookie", ""):
                return page(int(request.target[3:]), 0)
            return redirect("/gate", headers={"Set-Cookie": "node=7; Path=/"})

        def slow_gate(_):
            time.sleep(0.2)
            return redirect("/", headers={"Set-Cookie": "ok=1; Path=/"})

        site = self.serve({"/": page(0, 3), "/gate": slow_gate, "/robots.txt": text(""),
                           "*": gated})
        self.sitemapper(site.url())
        self.assertEqual([record["status"] for record in self.records()], [200] * 3)

    def test_pages_that_met_the_gate_are_asked_for_again(self):
        def gated(request):
            has_cookie = "ok=1" in request.headers.get("cookie", "")
            return page(int(request.target[3:]), 0) if has_cookie else redirect("/gate", status)

        cookie = {"Set-Cookie": "ok=1; Path=/"}
        back, welcome = redirect("/", headers=cookie), Reply("<title>Hi</title>", headers=cookie)
        gates = list(itertools.product((1, 5, 60), (back, welcome)))
        for status, (count, gate) in itertools.product((302, 301), gates):
            with self.subTest(status=status, count=count, gate=gate.status):
                targets = [f"/p/{n}" for n in range(count)]
                site = self.serve({"/": links(*targets), "/gate": gate, "*": gated})
                self.sitemapper(site.url(), "-c", 30, "--threads", 3, "--overwrite")
                pages = self.pages(site)
                self.assertEqual({pages[target]["status"] for target in targets}, {200})

    def test_a_lone_page_is_asked_for_again_if_the_gate_is_linked_too(self):
        def gated(request):
            return page(1, 0) if "ok=1" in request.headers.get("cookie", "") else redirect("/gate")

        site = self.serve({"/": links("/a", "/gate"), "/a": gated,
                           "/gate": Reply("<title>Hi</title>", headers={"Set-Cookie": "ok=1"})})
        self.sitemapper(site.url(), "-c", 1)
        self.assertEqual(self.pages(site)["/a"]["status"], 200)
