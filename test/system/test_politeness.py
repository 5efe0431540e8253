"""Sparing the server: pace, backing off, retries and outages."""

import itertools
import threading
import time
from email.utils import formatdate

from harness import Reply, SystemTest, links, text


def fan(count, page="ok"):
    """A home page that links to `count` pages."""
    return {"/": links(*(f"/p{n}" for n in range(count))), "*": page}


def span(site):
    times = [request.time for request in site.requests if request.target.startswith("/p")]
    return max(times) - min(times)


class LimitedServer:
    """Works on `capacity` requests at a time. The others are refused, or else wait their turn."""

    def __init__(self, capacity, seconds, refusal=None):
        self.seats = threading.Semaphore(capacity)
        self.seconds, self.refusal = seconds, refusal
        self.refused = 0

    def __call__(self, request):
        if not self.seats.acquire(blocking=self.refusal is None):
            self.refused += 1
            return Reply("busy", self.refusal)
        time.sleep(self.seconds)
        self.seats.release()
        return "ok"


class PoliteTest(SystemTest):
    def assert_whole(self, site, count):
        pages = self.pages(site)
        self.assertEqual({target: page["error"] for target, page in pages.items() if page["error"]},
                         {})
        self.assertEqual(len(pages), count + 1)


class Concurrency(PoliteTest):
    def test_starts_gently_and_rises_to_fifty(self):
        site = self.serve(fan(500, Reply("ok", delay=0.2)))
        self.sitemapper(site.url(), "--threads", 3)
        times = [request.time for request in site.requests if request.target.startswith("/p")]
        self.assertLessEqual(sum(at < times[0] + 0.19 for at in times), 5)
        self.assertIn(site.peak_in_flight, range(40, 51))

    def test_an_explicit_value_starts_at_once(self):
        everyone = threading.Barrier(30, timeout=20)
        site = self.serve(fan(30, lambda request: str(everyone.wait())))
        self.sitemapper(site.url(), "-c", 30, "--threads", 4, "--retries", 0)
        self.assert_whole(site, 30)

    def test_backs_off_from_a_server_that_refuses(self):
        for status, options in ((503, []), (429, ["-c", 40])):
            with self.subTest(status=status):
                server = LimitedServer(6, 0.01, status)
                site = self.serve(fan(600, server))
                self.sitemapper(site.url(), "--overwrite", *options)
                self.assert_whole(site, 600)
                self.assertLess(server.refused, 120)

    def test_backs_off_from_a_server_that_slows_down(self):
        site = self.serve(fan(150, LimitedServer(2, 0.08)))
        self.sitemapper(site.url())
        self.assert_whole(site, 150)
        self.assertLess(site.peak_in_flight, 40)

    def test_finds_the_rate_that_a_server_allows(self):
        last = [0]

        def fifty_a_second(request):
            if request.time - last[0] < 0.02:
                return Reply("slow down", 429)
            last[0] = request.time
            return "ok"

        site = self.serve(fan(100, fifty_a_second))
        self.sitemapper(site.url())
        self.assert_whole(site, 100)


class Pace(PoliteTest):
    def test_rate_holds_across_threads(self):
        site = self.serve(fan(21))
        self.sitemapper(site.url(), "--rate", 20, "--threads", 4, "-c", 20)
        self.assertGreater(span(site), 0.9)

    def test_crawl_delay_holds_from_the_first_page(self):
        site = self.serve({**fan(3), "/robots.txt": text("User-agent: *\nCrawl-delay: 0.4")})
        self.sitemapper(site.url(), site.url("/p0"), site.url("/p1"), "-c", 10)
        self.assertGreater(span(site), 0.7)

    def test_crawl_delay_is_capped(self):
        site = self.serve({**fan(2), "/robots.txt": text("User-agent: *\nCrawl-delay: 86400")})
        self.sitemapper(site.url(), "--max-wait", 0.1, timeout=30)
        self.assert_whole(site, 2)

    def test_a_fixed_delay_follows_each_reply(self):
        site = self.serve(fan(4, Reply("ok", delay=0.1)))
        self.sitemapper(site.url(), "--delay", 0.1)
        self.assertEqual(site.peak_in_flight, 1)
        self.assertGreater(span(site), 0.59)

    def test_skipped_urls_take_no_turn(self):
        site = self.serve(fan(500))
        self.sitemapper(site.url(), "--rate", 5, "--exclude", "/p", timeout=30)
        self.assertEqual(len(self.records("data/skipped.jsonl")), 500)

    def test_bandwidth_is_shared_and_causes_no_timeouts(self):
        site = self.serve(fan(20, "x" * 100_000))
        started = time.monotonic()
        self.sitemapper(site.url(), "--bandwidth", "800k", "-c", 20, "--timeout", 1.5,
                        "--retries", 0)
        self.assertGreater(time.monotonic() - started, 2.2)
        self.assert_whole(site, 20)


class Retries(PoliteTest):
    def test_retry_after_pauses_the_whole_host(self):
        for value in (lambda: 1, lambda: formatdate(time.time() + 2, usegmt=True)):
            def first_is_refused(request, value=value):
                refusal = Reply(status=429, headers={"Retry-After": value()})
                return "ok" if request.earlier else refusal

            site = self.serve({**fan(2), "/p0": first_is_refused})
            self.sitemapper(site.url(), "-c", 1, "--overwrite")
            refused, following = site.requests[2:4]
            self.assertGreater(following.time - refused.time, 0.95)
            self.assert_whole(site, 2)

    def test_retry_after_is_capped(self):
        refusal = Reply(status=503, headers={"Retry-After": "9" * 30})
        site = self.serve(fan(1, lambda request: "ok" if request.earlier else refusal))
        self.sitemapper(site.url(), "--max-wait", 0.2, timeout=30)
        self.assert_whole(site, 1)

    def test_only_passing_failures_are_repeated(self):
        site = self.serve({"/": links("/500", "/503", "/404"),
                           "*": lambda request: Reply(status=int(request.target[1:]))})
        self.sitemapper(site.url(), "--retries", 1)
        self.assertEqual(site.asked(), ["/", "/404", "/500", "/500", "/503", "/503"])
        self.assertEqual(self.pages(site)["/503"]["error"]["kind"], "http")

    def test_a_waiting_retry_holds_no_slot(self):
        site = self.serve({**fan(2), "/p0": Reply(status=500)})
        self.sitemapper(site.url(), "-c", 1, "--retries", 1)
        self.assertEqual([request.target for request in site.requests[2:5]], ["/p0", "/p1", "/p0"])


class Outages(PoliteTest):
    def start_crawl(self, *options):
        site = self.serve(fan(300, Reply("ok", delay=0.02)))
        crawl = self.spawn(site.url(), "-c", 8, *options)
        self.wait_until(lambda: len(site.requests) > 40)
        return site, crawl

    def test_waits_for_a_server_that_is_gone(self):
        site, crawl = self.start_crawl("--retries", 1)
        site.stop()
        time.sleep(3)
        site.start()
        self.assertIn("not answering", self.finish(crawl).stderr)
        self.assert_whole(site, 300)

    def test_waits_for_a_backend_that_is_gone(self):
        site, crawl = self.start_crawl()
        rows, site.rows = site.rows, {"*": Reply("Bad gateway", 502)}
        before = len(site.requests)
        time.sleep(3)
        site.rows = rows
        self.assertLess(len(site.requests) - before, 60)
        self.finish(crawl)
        self.assert_whole(site, 300)

    def test_a_site_that_stays_away_can_be_resumed(self):
        site, crawl = self.start_crawl("--outage-wait", 1)
        site.stop()
        self.assertIn("stayed away", self.finish(crawl, 3).stderr)
        self.assertIn("stayed away", self.sitemapper("--resume", status=3).stderr)
        site.start()
        self.sitemapper("--resume")
        self.assert_whole(site, 300)

    def test_many_broken_pages_are_no_outage(self):
        for status, count in itertools.product((500, 503), (3, 40)):
            with self.subTest(status=status, count=count):
                site = self.serve(fan(count, Reply(status=status)))
                result = self.sitemapper(site.url(), "--retries", 1, "--overwrite", timeout=60)
                self.assertNotIn("not answering", result.stderr)
                self.assertEqual(sum(page["status"] == status for page in self.records()), count)

    def test_a_share_of_broken_pages_does_not_slow_the_rest(self):
        site = self.serve(fan(300, lambda request: "ok" if int(request.target[2:]) % 5 else
                              Reply(status=503)))
        self.sitemapper(site.url(), timeout=60)
        self.assertEqual(sum(page["status"] == 503 for page in self.records()), 60)

    def test_a_cached_home_page_and_a_short_queue_hide_no_outage(self):
        back_at = []

        def page(request):
            number = int(request.target[2:])
            if number == 4 and not back_at:
                back_at.append(request.time + 3)
            if back_at and request.time < back_at[0]:
                return Reply("Bad gateway", 502)
            return links(f"/p{min(number + 1, 9)}")

        site = self.serve({"/": links("/p0"), "*": page})
        self.sitemapper(site.url())
        self.assert_whole(site, 10)

    def test_looking_into_a_failure_heeds_retry_after(self):
        site = self.serve(fan(1, Reply(status=429, headers={"Retry-After": 1})))
        self.sitemapper(site.url(), "--retries", 0)
        refused, probe = site.requests[2:]
        self.assertGreater(probe.time - refused.time, 0.95)
