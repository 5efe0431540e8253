"""Crawls shared through a real Redis: results, limits, refusals and the `shared` command."""

import json
import signal
from hashlib import md5
from itertools import count, islice, pairwise

from harness import Reply, links, redirect, text, urlset
from servers import free_port
from sharing import SharedTest, tree


class WithRedis(SharedTest):
    def setUp(self):
        super().setUp()
        self.start_redis()

    def crawl_together(self, site, *options, folders="abc"):
        self.hold_start(site, len(folders))
        return self.finish_all(self.join_all(folders, site, *options))


class Results(WithRedis):
    def test_processes_share_the_work_and_ask_for_each_page_once(self):
        site = self.serve(tree(400, delay=0.02))
        self.crawl_together(site, "-c", 4)
        self.assertEqual(site.asked(), sorted(site.rows))
        self.assertEqual(len(self.lines("abc")), 400)
        for folder in "abc":
            self.assertGreater(len(self.lines(folder)), 40, folder)
            self.assertEqual(self.ending(folder), "complete")
        self.assert_same_as_alone("abc", site)
        self.assertIn("has more folders", self.sitemapper("export", "a", "b").stderr)
        for stream in self.redis.ask("KEYS", "*:queue").split():
            self.assertEqual(self.redis.ask("XLEN", stream), "0")

    def test_redirects_sitemaps_and_skips_come_out_as_alone(self):
        def wall(request):
            cookie = {"Set-Cookie": "pass=1"}
            return "in" if "cookie" in request.headers else redirect("/gate", headers=cookie)

        site = self.serve({
            **tree(60, prefix="/t/"),
            "/": links("/t/", "/old", "/older", "/loop", "/wall", "/secret", "/a.pdf", "/none")
            + '<a rel=nofollow href="/never">x</a><a rel=nofollow href="/t/9">x</a>',
            "/old": redirect("/t/"), "/older": redirect("/hop"), "/hop": redirect("/new"),
            "/new": "new", "/loop": redirect("/round"), "/round": redirect("/loop"),
            "/wall": wall, "/gate": redirect("/wall"), "/a.pdf": text("pdf"), "/listed": "listed",
            "/robots.txt": text("User-agent: *\nDisallow: /secret\nSitemap: {origin}/map.xml"),
            "/map.xml": urlset("/listed", "/"),
        })
        options = ["--sitemap", "--obey-nofollow", "--depth", 9]
        self.crawl_together(site, *options)
        self.assert_same_as_alone("abc", site, *options)
        self.assertEqual(len(self.lines("abc")), len(self.lines(["alone"])))
        self.assertEqual(self.skips("abc"),
                         [(site.url("/never"), "filter"), (site.url("/secret"), "robots")])

    def test_urls_that_crowd_one_bucket_of_the_visited_set_are_all_kept(self):
        site = self.serve({})
        origin = site.origin.encode()
        numbers = (n for n in count() if md5(b"%s/%d" % (origin, n)).digest()[0] == 0)
        site.rows["/"] = links(*(f"/{number}" for number in islice(numbers, 5200)))
        self.finish(self.join("a", site, "--depth", 0))
        self.assertEqual(len(self.skips("a")), 5200)

    def test_every_process_learns_of_an_adopted_site(self):
        other = self.serve_other(tree(200, delay=0.02))
        site = self.serve({"/": redirect(other.url())})
        self.crawl_together(site, "-c", 3)
        self.assertEqual(other.asked(), sorted(other.rows))
        self.assert_same_as_alone("abc", site)

    def test_every_process_passes_a_cookie_wall(self):
        pages = tree(200, delay=0.02)
        cookie = {"Set-Cookie": "pass=1"}
        site = self.serve({
            "/gate": redirect("/", headers=cookie),
            "*": lambda r: pages[r.target] if "cookie" in r.headers else redirect("/gate"),
        })
        site.rows["/"] = site.rows["*"]
        self.crawl_together(site, "-c", 3)
        self.assert_same_as_alone("abc", site)

    def test_a_late_process_knows_that_the_site_is_a_private_one(self):
        site = self.serve(tree(500, delay=0.02, prefix="/t/"))
        site.rows["/"] = links(f"http://sub.intranet.test:{site.port}/t/")
        options = [f"http://intranet.test:{site.port}/", "--subdomains", "--redis", self.address,
                   *(f"--resolve={sub}intranet.test:{site.port}:127.0.0.1" for sub in ("", "sub."))]
        first = self.spawn(*options, "--dir", "a", "-c", 1)
        self.wait_for_lines("a", 5)
        second = self.spawn(*options, "--dir", "b", "-c", 1)
        self.wait_for_lines("b")
        second.send_signal(signal.SIGINT)
        self.finish(second, 130)
        self.sitemapper("--resume", "--dir", "b", "-c", 20)
        self.finish(first)
        self.assertEqual([line["error"] for line in self.lines("ab")], [None] * 501)

    def test_a_public_sites_private_sitemap_is_open_to_every_process(self):
        """The public site exists only inside a proxy on loopback."""
        def sitemap(root, item, *urls):
            items = "".join(f"<{item}><loc>{url}</loc></{item}>" for url in urls)
            return Reply(f"<{root}>{items}</{root}>", type="text/xml")

        home = "http://site.example/"
        proxy = self.serve({home: "home", home + "listed": "listed"})
        private = self.serve({"*": "secret"}, "127.0.0.3")
        index = sitemap("sitemapindex", "sitemap", "{origin}/pages.xml", private.url())
        lister = self.serve_other({"/map.xml": lambda r: index if r.earlier else Reply(delay=60),
                                   "/pages.xml": sitemap("urlset", "url", home + "listed")})
        options = [home, "--proxy", proxy.origin, "--sitemap=" + lister.url("/map.xml"),
                   "--redis", self.address]
        env = {"no_proxy": f"{lister.host},{private.host}"}
        first = self.spawn(*options, "--dir", "a", env=env)
        self.wait_until(lister.asked)
        self.wait_for_lines("a")
        first.send_signal(signal.SIGINT)
        self.finish(first, 130)
        self.sitemapper(*options, "--dir", "b", env=env)
        self.assertIn(home + "listed", self.merged("ab"))
        self.assertEqual(private.connections, 0)

    def test_depth_is_the_shortest_over_all_processes(self):
        site = self.serve({
            **tree(100, prefix="/t/"),
            "/": links("/slow", "/fast", "/t/"), "/slow": Reply(links("/goal"), delay=0.5),
            "/fast": links("/next"), "/next": links("/goal"), "/goal": links("/last"),
            "/last": links("/beyond"),
        })
        self.crawl_together(site, "--depth", 3)
        self.assert_same_as_alone("abc", site, "--depth", 3, complete=False)
        self.assertEqual(self.merged("abc", complete=False)[site.url("/goal")]["depth"], 2)
        self.assertEqual(self.skips("abc"), self.skips(["alone"]))

    def test_every_process_learns_that_no_start_url_gave_a_page(self):
        site = self.serve({"/": Reply(status=404)})
        self.hold_start(site, 3)
        for result in self.finish_all(self.join_all("abc", site), status=3):
            self.assertRegex(result.stderr, "gave no page|no start URL gave a page")

    def test_processes_without_a_page_end_well(self):
        self.crawl_together(self.serve({"/": "alone"}))
        self.assertEqual([self.ending(folder) for folder in "abc"], ["complete"] * 3)

    def test_the_visited_set_stays_packed_and_small(self):
        urls = 30_000
        site = self.serve({"/": links(*(f"/{number}" for number in range(urls)))})
        self.shared("status")
        before = self.redis.figure("used_memory")
        self.finish(self.join("a", site, "--depth", 0))
        self.assertEqual(len(set(self.skips("a"))), urls)
        self.assertEqual(self.progress()["discovered"], urls + 1)
        buckets = "for _, key in ipairs(redis.call('KEYS', '*}:[0-9]*')) do "
        largest = f"local n = 0 {buckets} n = math.max(n, redis.call('HLEN', key)) end return n"
        self.assertLessEqual(int(self.redis.ask("EVAL", largest, "0")), 128)
        used = f"local n = 0 {buckets} n = n + redis.call('MEMORY', 'USAGE', key) end return n"
        self.assertLess(int(self.redis.ask("EVAL", used, "0")) / urls, 32)
        self.assertLess(self.redis.figure("used_memory") - before, 32 * urls + 2**20)


class Limits(WithRedis):
    def starts(self, site):
        return sorted(r.time for r in site.requests if r.target not in ("/", "/robots.txt"))

    def assert_spaced(self, site, gap):
        """A loaded server logs some requests late, so single gaps may look short."""
        starts = self.starts(site)
        self.assertGreater(starts[-1] - starts[0], 0.9 * gap * (len(starts) - 1))
        short = [later for earlier, later in pairwise(starts) if later - earlier < gap / 2]
        self.assertLess(len(short), len(starts) / 4)
        self.assertGreater(sum(bool(self.lines(folder)) for folder in "abc"), 1)

    def test_max_pages(self):
        site = self.serve({**tree(400), "/robots.txt": text("User-agent: *\nDisallow: /7")})
        for result in self.crawl_together(site, "--max-pages", 50):
            self.assertNotIn("--resume", result.stderr)
        self.assertEqual((len(site.asked()), len(self.lines("abc"))), (50, 50))
        self.assertEqual([self.ending(folder) for folder in "abc"], ["max_pages"] * 3)
        self.assertEqual(len(self.skips("abc")), self.progress()["discovered"] - 50)

    def test_rate(self):
        site = self.serve(tree(80))
        self.crawl_together(site, "--rate", 40)
        self.assert_spaced(site, 1 / 40)

    def test_crawl_delay(self):
        site = self.serve({**tree(24), "/robots.txt": text("User-agent: *\nCrawl-delay: 0.1")})
        self.crawl_together(site)
        self.assert_spaced(site, 0.1)

    def test_delay_allows_one_request_at_a_time(self):
        site = self.serve(tree(24, delay=0.05))
        self.crawl_together(site, "--delay", 0.03, "--ignore-robots")
        self.assertEqual(site.peak_in_flight, 1)
        self.assert_spaced(site, 0.08)

    def test_a_slow_host_does_not_hold_up_another(self):
        slow = self.serve({"/": links(*(f"/{number}" for number in range(500))),
                           "/robots.txt": text("User-agent: *\nCrawl-delay: 1")})
        fast = self.serve_other(tree(100))
        page = fast.rows["/"]
        fast.rows["/"] = lambda _: self.wait_until(lambda: len(slow.asked()) > 1) or page
        self.join("a", slow, fast.url(), "-c", 4)
        self.wait_until(lambda: len(fast.asked()) == 100)
        self.assertLess(len(slow.asked()), 100)

    def test_retry_after_pauses_every_process(self):
        site = self.serve(tree(300, delay=0.03))
        refusal = Reply(status=429, headers={"Retry-After": "3"})
        site.rows["/75"] = lambda request: "ok" if request.earlier else refusal
        self.crawl_together(site, "-c", 2)
        refused = site.requests_for("/75")[0].time
        self.assertEqual([t for t in self.starts(site) if refused + 1 < t < refused + 2.9], [])


class Joining(WithRedis):
    def start_slow_crawl(self, *options):
        site = self.serve(tree(2000, delay=0.05))
        process = self.join("a", site, "-c", 1, *options)
        self.wait_for_lines("a")
        return site, process

    def test_other_settings_are_refused_by_name(self):
        site, _ = self.start_slow_crawl("--exclude", "/x", "--redis-name", "one")
        same = ["--redis-name", "one", "--exclude", "/x"]
        rows = [
            (same[:2], '--exclude is ["/x"] there'),
            ([*same, "--depth", 2], "--depth is not set there"),
            ([*same, "--max-pages", 2], "--max-pages is not set there"),
            ([*same, "--rate", 2], "--rate is 0 there"),
            ([*same, site.url("/1")], "other start URLs"),
        ]
        for options, message in rows:
            with self.subTest(options):
                self.assertIn(message, self.finish(self.join("b", site, *options), 2).stderr)
                self.assertFalse((self.folder / "b/crawl.json").exists())

    def test_limits_may_change_while_nothing_runs(self):
        site, process = self.start_slow_crawl()
        process.send_signal(signal.SIGINT)
        self.finish(process, 130)
        self.sitemapper("--resume", "--dir", "a", "--max-pages", 100, "-c", 20)
        self.assertEqual(len(self.pages(site, "a/pages.jsonl")), 100)

    def test_a_rerun_never_loses_the_folder(self):
        site, process = self.start_slow_crawl()
        process.send_signal(signal.SIGINT)
        self.finish(process, 130)
        before = self.lines("a")
        for options in [], ["--overwrite"]:
            self.assertIn("--resume", self.finish(self.join("a", site, *options), 2).stderr)
        self.assertEqual(self.lines("a"), before)

    def test_resuming_after_an_early_overwrite_continues_the_new_crawl(self):
        site = self.serve({"/": links("/old"), "*": "page"})
        self.sitemapper(site.url(), "--dir", "a")
        site.rows["/"] = Reply(delay=600)
        site.forget()
        process = self.join("a", site, "--overwrite")
        self.wait_until(site.asked)
        process.send_signal(signal.SIGINT)
        self.finish(process, 130)
        self.assertEqual(sorted(self.pages(site, "a/pages.jsonl")), ["/", "/old"])
        site.rows["/"] = links("/new")
        self.finish(self.join("a", site, "--resume"))
        self.assertEqual(sorted(self.pages(site, "a/pages.jsonl")), ["/", "/new"])

    def test_a_finished_crawl_says_so_until_it_is_deleted(self):
        site = self.serve(tree(5))
        self.finish(self.join("a", site))
        site.forget()
        self.assertIn("already finished", self.finish(self.join("late", site)).stderr)
        self.assertIn("already finished",
                      self.finish(self.join("a", site, "--overwrite"), 2).stderr)
        self.write("kept.csv", "an earlier result")
        self.sitemapper(site.url(), "--redis", self.address, "-o", "kept.csv", status=2)
        self.assertEqual((self.folder / "kept.csv").read_text(), "an earlier result")
        self.redis.ask("HSET", self.redis.ask("KEYS", "*}"), "ended_us", "1")
        self.assertIn("already finished", self.finish(self.join("tomorrow", site), 2).stderr)
        self.finish(self.join("a", site, "--resume"))
        self.assertEqual((site.requests, len(self.lines("a"))), ([], 5))

        self.shared("delete", site.url())
        self.assertEqual(self.redis.ask("DBSIZE"), "0")
        self.finish(self.join("a", site, "--overwrite"))
        self.assertEqual(site.asked(), sorted(site.rows))

    def test_status_and_delete(self):
        self.assertIn("no shared crawl", self.shared("status").stderr)
        self.finish(self.join("b", self.serve(tree(7)), "--redis-name", "done"))
        site, process = self.start_slow_crawl()
        self.assertEqual(len(self.shared("status").stdout.splitlines()), 2)
        self.assertRegex(self.shared("status", site.url()).stdout, "running .* 1 process;")
        self.assertIn("--force", self.shared("delete", site.url(), status=2).stderr)
        self.shared("delete", site.url(), "--force")
        self.assertIn("is gone", self.finish(process, 3).stderr)

        done = json.loads(self.shared("status", "--json").stdout)
        self.assertEqual({**done, "elapsedMs": 0}, {
            "name": "done", "state": "finished", "processes": 0, "discovered": 7, "crawled": 7,
            "queued": 0, "leased": 0, "elapsedMs": 0})
        for action in "status", "delete":
            self.assertIn("does not exist", self.shared(action, site.url(), status=2).stderr)
        self.shared("delete", status=2)

    def test_a_redis_that_evicts_is_refused(self):
        self.redis.ask("CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
        self.assertIn("noeviction", self.finish(self.join("a", self.serve()), 3).stderr)

    def test_an_eviction_policy_that_cannot_be_read_gets_a_warning(self):
        site = self.serve(tree(3))
        self.assertNotIn("INFO", self.finish(self.join("a", site)).stderr)
        self.redis.ask("FLUSHALL")
        self.redis.ask("ACL", "SETUSER", "default", "-info")
        self.assertIn("refuses INFO", self.finish(self.join("b", site)).stderr)


class Passwords(SharedTest):
    def test_the_password_is_used_but_never_shown_or_stored(self):
        self.start_redis("--requirepass", "s3cr/et")
        site = self.serve(tree(3))
        server = f"127.0.0.1:{self.redis.port}"
        rows = [
            (f"redis://:s3cr%2Fet@{server}/1", {}, 0, "started"),
            (f"redis://default:s3cr/et@{server}/2", {}, 0, "started"),
            (f"redis://{server}/3", {"SITEMAPPER_REDIS_PASSWORD": "s3cr/et"}, 0, "started"),
            (f"redis://{server}", {}, 3, "needs a password"),
            (f"redis://:s3cr-wrong@{server}", {}, 3, "does not accept the password"),
            (f"redis://:s3cr@127.0.0.1:{free_port()}", {}, 3, "cannot reach Redis"),
            (f"redis://{server}?password=s3cr", {}, 2, "--redis needs"),
        ]
        for number, (self.address, env, status, message) in enumerate(rows):
            with self.subTest(self.address):
                result = self.finish(self.join(str(number), site, "--verbose", env=env), status)
                self.assertIn(message, result.stderr)
                self.assertNotIn("s3cr", result.stderr + result.stdout)
        for path in self.folder.glob("*/*"):
            self.assertNotIn(b"s3cr", path.read_bytes(), path)
