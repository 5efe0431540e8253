"""Replies that go wrong, and limits: each gives a true record, and the crawl goes on."""

import gzip
import itertools
import os
import resource

from harness import Reply, SystemTest, links, raw, redirect, reset, trickle

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
PACKED = gzip.compress(links("/hidden").encode() * 100)


def packed(body, coding="gzip"):
    return Reply(body, headers={"Content-Encoding": coding})


def endless(piece, **reply):
    return lambda request: Reply(itertools.repeat(piece), **reply)


# target: reply, status, error kind
FAULTS = {
    "/reset": (reset(), None, "connect"),
    "/silent": (raw(b""), None, "connect"),
    "/not-http": (raw(b"SSH-2.0-OpenSSH\r\n\r\n"), None, "protocol"),
    "/half-a-head": (raw(HEAD), 200, "truncated"),
    "/short": (raw(HEAD + b"Content-Length: 500\r\n\r\n<p>"), 200, "truncated"),
    "/half-a-chunk": (raw(HEAD + b"Transfer-Encoding: chunked\r\n\r\nff\r\n<p>"), 200, "truncated"),
    "/not-gzip": (packed(b"<p>plain</p>"), 200, "decode"),
    "/cut-gzip": (packed(PACKED[:-20]), 200, "decode"),
    "/wrong-coding": (packed(PACKED, "br"), 200, "decode"),
    "/bomb": (packed(gzip.compress(bytes(3 << 20))), 200, "too_large"),
    "/huge": (Reply(b"x" * (3 << 20)), 200, "too_large"),
    "/endless": (endless(b"<p>" * 4096), 200, "too_large"),
    "/drip": (lambda request: Reply(trickle(itertools.repeat(b" "), 0.1)), 200, "timeout"),
    "/late": (Reply("ok", delay=5), None, "timeout"),
    "/bad-location": (redirect("http://[oops]/"), 302, "bad_redirect"),
    "/video": (endless(b"v" * 4096, type="video/mp4"), 200, None),
    "/untyped": (endless(bytes(4096), type=None), 200, None),
    "/events": (lambda request: Reply(trickle(itertools.repeat(b":\n"), 0.1),
                                      type="text/event-stream"), 200, None),
    "/long-header": (Reply(headers={"X-Long": "x" * 120_000}), 200, "too_large"),
    "/chunks-win": (raw(HEAD + b"Content-Length: 9999999999\r\nTransfer-Encoding: chunked\r\n\r\n"
                        b"3\r\n<p>\r\n0\r\n\r\n"), 200, None),
    "/odd-label": (packed(b"<p>plain</p>", "utf-8"), 200, None),
    "/hints": (raw(b"HTTP/1.1 103 Early Hints\r\nLocation: /no\r\n\r\n" + HEAD + b"\r\n<p>"),
               200, None),
}


class Faults(SystemTest):
    def test_each_gives_a_true_record(self):
        rows = {target: row[0] for target, row in FAULTS.items()}
        site = self.serve({"/": links(*FAULTS), **rows})
        self.sitemapper(site.url(), "--timeout", 2, "--retries", 0, "--max-body", "2M", "-c", 30)
        got = {target: (page["status"], page["error"] and page["error"]["kind"])
               for target, page in self.pages(site).items() if target != "/"}
        self.assertEqual(got, {target: row[1:] for target, row in FAULTS.items()})

    def test_a_page_of_twenty_megabytes_is_read(self):
        site = self.serve({"/": "<p>text</p>" * 2_000_000 + links("/last"), "/last": "ok"})
        self.sitemapper(site.url())
        self.assertEqual(site.asked(), ["/", "/last"])

    def test_memory_is_bounded_when_every_transfer_is_oversized(self):
        site = self.serve({"/": links(*(f"/{n}" for n in range(40))), "*": endless(b"x" * 65536)})
        # AddressSanitizer would hold on to 256 MB that the crawl has freed.
        asan = {"ASAN_OPTIONS": "abort_on_error=1:quarantine_size_mb=16"}
        crawl = self.spawn(site.url(), "-c", 40, "--max-body", "16M", "--quiet", env=asan)
        usage = os.wait4(crawl.pid, 0)[2]
        self.assertEqual(sum(bool(page["error"]) for page in self.records()), 40)
        self.assertLess(usage.ru_maxrss, 320 * 1024, "half of what the bodies add up to")

    def test_few_descriptors_lower_the_concurrency(self):
        site = self.serve({"/": links(*(f"/{n}" for n in range(200))),
                           "*": Reply("ok", delay=0.02)})
        self.sitemapper(site.url(), "-c", 100, "--retries", 0,
                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40)))
        self.assertEqual([page["error"] for page in self.records()], [None] * 201)

    def test_descriptors_that_run_out_later_do_too(self):
        def home(request):
            self.wait_until(lambda: crawl)
            resource.prlimit(crawl.pid, resource.RLIMIT_NOFILE, (24, 24))
            return links(*(f"/{n}" for n in range(200)))

        crawl = None
        site = self.serve({"/": home, "*": Reply("ok", delay=0.02)})
        crawl = self.spawn(site.url(), "-c", 100, "--retries", 0, "--threads", 2)
        self.finish(crawl)
        self.assertEqual([page["error"] for page in self.records()], [None] * 201)


class Redirects(SystemTest):
    def errors(self, site):
        return {target: page["error"]["kind"] for target, page in self.pages(site).items()
                if page["error"]}

    def test_an_endless_chain_is_cut(self):
        site = self.serve({"/": links("/0"),
                           "*": lambda request: redirect(f"/{int(request.target[1:]) + 1}")})
        self.sitemapper(site.url())
        self.assertEqual(self.errors(site), {"/20": "redirect_limit"})

    def test_a_loop_shows_when_all_its_urls_are_linked(self):
        site = self.serve({"/": links("/a", "/b", "/c"), "/a": redirect("/b"),
                           "/b": redirect("/c"), "/c": redirect("/a")})
        self.sitemapper(site.url())
        self.assertEqual(list(self.errors(site).values()), ["redirect_loop"])
        self.assertEqual(site.asked(), ["/", "/a", "/b", "/c"])

    def test_a_cookie_wall_of_several_hops_leaves_one_record(self):
        def wall(request):
            return links("/in") if "ok=1" in request.headers.get("cookie", "") else redirect("/a")

        site = self.serve({"/": wall, "/a": redirect("/b", headers={"Set-Cookie": "ok=1"}),
                           "/b": redirect("/"), "/in": "ok"})
        self.sitemapper(site.url(), "--max-pages", 4)
        self.assertEqual({target: page["status"] for target, page in self.pages(site).items()},
                         {"/": 200, "/a": 302, "/b": 302, "/in": 200})

    def test_a_loop_that_always_sets_cookies_ends(self):
        site = self.serve({"/": links("/a"), "/a": lambda request: redirect(f"/{request.earlier}"),
                           "*": redirect("/a", headers={"Set-Cookie": "n=1"})})
        self.sitemapper(site.url())
        self.assertEqual(self.errors(site), {"/1": "redirect_loop"})

    def test_a_site_may_insist_on_what_a_rewrite_removes(self):
        site = self.serve({"/": redirect("/?lang=en"), "/?lang=en": "ok"})
        self.sitemapper(site.url(), "--ignore-query")
        self.assertEqual(self.pages(site)["/?lang=en"]["status"], 200)

    def test_targets_are_sent_byte_for_byte(self):
        site = self.serve({"/": links("/old", "/bare?"), "/old": redirect("/caf\xe9"), "*": "ok"})
        self.sitemapper(site.url())
        self.assertEqual(site.asked(), ["/", "/bare?", "/caf%E9", "/old"])

    def test_resuming_remembers_the_length_of_a_chain(self):
        site = self.serve({"/": links("/0"),
                           "*": lambda request: redirect(f"/{int(request.target[1:]) + 1}")})
        self.sitemapper(site.url(), "--max-pages", 10)
        self.sitemapper("--resume")
        self.assertEqual(self.errors(site), {"/20": "redirect_limit"})

    def test_resuming_passes_a_cookie_wall_again(self):
        def walled(request):
            if "ok=1" not in request.headers.get("cookie", ""):
                return redirect("/gate")
            return links("/a", "/b")

        site = self.serve({"*": walled, "/gate": redirect("/", headers={"Set-Cookie": "ok=1"})})
        self.sitemapper(site.url(), "--max-pages", 2)
        self.sitemapper("--resume")
        self.assertEqual({target: page["status"] for target, page in self.pages(site).items()},
                         {"/": 200, "/gate": 302, "/a": 200, "/b": 200})

    def test_resuming_gets_the_cookie_of_the_start_page_again(self):
        def inner(request):
            return "ok" if "ok=1" in request.headers.get("cookie", "") else redirect("/")

        site = self.serve({"/": Reply(links("/a"), headers={"Set-Cookie": "ok=1"}), "/a": inner})
        self.sitemapper(site.url(), "--max-pages", 1)
        self.sitemapper("--resume")
        self.assertEqual(self.pages(site)["/a"]["status"], 200)

    def test_single_sign_on_comes_back_twice(self):
        def unless_signed_on(target, then):
            return lambda request: then if "cookie" in request.headers else redirect(target)

        site = self.serve({"/": unless_signed_on("/auth", "ok"),
                           "/auth": unless_signed_on("/set", redirect("/")),
                           "/set": redirect("/auth", headers={"Set-Cookie": "ok=1"})})
        self.sitemapper(site.url())
        self.assertEqual({target: page["status"] for target, page in self.pages(site).items()},
                         {"/": 200, "/auth": 302, "/set": 302})
