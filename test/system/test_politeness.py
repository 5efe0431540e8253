"""Pace and retries over real sockets. test/policy has the policies, on a clock of its own."""

import threading
import time

from harness import Reply, SystemTest, links, text


def fan(count, page=None):
    """A home page that links to `count` pages."""
    return {"/": links(*(f"/p{n}" for n in range(count))),
            "*": page or (lambda request: f"<title>{request.target}</title>")}


def span(site):
    times = [request.time for request in site.requests if request.target.startswith("/p")]
    return max(times) - min(times)


class PoliteTest(SystemTest):
    def assert_whole(self, site, count):
        pages = self.pages(site)
        self.assertEqual({target: page["error"] for target, page in pages.items() if page["error"]},
                         {})
        self.assertEqual(len(pages), count + 1)


class Concurrency(PoliteTest):
    def test_starts_gently(self):
        may_answer = threading.Event()
        site = self.serve(fan(30, lambda request: may_answer.wait() and request.target))
        crawl = self.spawn(site.url(), "--threads", 3)
        self.wait_until(lambda: site.in_flight >= 4)
        first_round = site.peak_in_flight
        may_answer.set()
        self.finish(crawl)
        self.assertLessEqual(first_round, 6)

    def test_an_explicit_value_starts_at_once(self):
        everyone = threading.Barrier(30, timeout=20)
        site = self.serve(fan(30, lambda request: str(everyone.wait())))
        self.sitemapper(site.url(), "-c", 30, "--threads", 4, "--retries", 0)
        self.assert_whole(site, 30)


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
        refusal = Reply(status=429, headers={"Retry-After": 1})
        site = self.serve({**fan(2), "/p0": lambda request: "ok" if request.earlier else refusal})
        self.sitemapper(site.url(), "-c", 1)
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
        self.assertEqual([site.counts[target] for target in ("/404", "/500", "/503")], [1, 2, 2])
        self.assertEqual(self.pages(site)["/503"]["error"]["kind"], "http")

    def test_a_waiting_retry_holds_no_slot(self):
        site = self.serve({**fan(2), "/p0": Reply(status=500)})
        self.sitemapper(site.url(), "-c", 1)
        self.assertEqual([request.target for request in site.requests[2:]
                          if not request.is_health_check], ["/p0", "/p1", "/p0"])

    def test_looking_into_a_failure_heeds_retry_after(self):
        site = self.serve(fan(1, Reply(status=429, headers={"Retry-After": 1})))
        self.sitemapper(site.url(), "--retries", 0)
        refused, probe = site.requests[2:]
        self.assertGreater(probe.time - refused.time, 0.95)
