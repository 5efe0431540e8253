"""How `download` transfers: ranges, second runs, limits, and what it leaves alone."""

import gzip
import os
import random
import resource
import shutil
import signal

from harness import ROOT, Certificate, Reply, redirect, text, trickle
from shelf import MODIFIED_SECONDS, DownloadTest, File, attachment, gets, listing

LARGE = random.Random(1).randbytes(9 << 20)
CHANGED = LARGE[::-1]
SMALL = LARGE[:200_000]


def ranges(site, target="/f.bin"):
    return [request.headers.get("range") for request in gets(site, target)]


class Ranges(DownloadTest):
    def fetch(self, row, content, *options):
        site = self.serve({"/f.bin": row})
        self.download(site.url("/f.bin"), *options, "--replace")
        self.assert_files({"f.bin": content})
        self.assertEqual(os.listdir(self.folder / "out/.sitemapper/partial"), [])
        return ranges(site)

    def test_a_large_file_comes_in_pieces(self):
        self.assertEqual(len(set(self.fetch(File(LARGE), LARGE))), 4)
        self.assertEqual(self.fetch(File(LARGE), LARGE, "--split", 1), [None])

    def test_a_server_may_ignore_range(self):
        self.fetch(File(LARGE, obeys_range=False), LARGE)

    def test_a_server_may_refuse_ranges(self):
        whole = File(LARGE)
        self.fetch(lambda r: Reply(status=403) if "range" in r.headers else whole(r), LARGE)

    def test_a_file_may_change_between_ranges(self):
        for new in (File(CHANGED), File(CHANGED, obeys_if_range=False),
                    File(SMALL, obeys_if_range=False)):
            self.fetch(lambda r, new=new: (File(LARGE) if r.earlier < 3 else new)(r), new.content)

    def test_retries_are_free_while_they_gain(self):
        asked = self.fetch(lambda r: File(SMALL, cut=r.earlier * 50_000)(r), SMALL, "--retries", 1)
        self.assertEqual(asked, [None, *(f"bytes={n}0000-199999" for n in (5, 10, 15))])

    def test_a_weak_etag_is_not_resumed(self):
        def weak(request):
            reply = File(SMALL, cut=1000 if request.earlier < 2 else None)(request)
            reply.headers["ETag"] = 'W/"1"'
            return reply

        self.assertEqual(self.fetch(weak, SMALL), [None, None])

    def test_an_absurd_size_fails_only_its_file(self):
        huge = Reply(b"x", type="text/plain", headers={"Content-Length": 1 << 62, "ETag": '"1"'},
                     then="close")
        site = self.serve({"/": listing("a.bin", "b.bin"), "/a.bin": huge, "/b.bin": File(b"b")})
        self.download(site.url(), "--files", 1, "--retries", 0, status=1)
        self.assert_files({"b.bin": b"b"})

    def test_bodies_stay_as_sent(self):
        packed = gzip.compress(SMALL)
        self.fetch(Reply(packed, type="application/x-tar", headers={"Content-Encoding": "gzip"}),
                   packed)
        self.fetch(lambda r: Reply(iter([SMALL, b"end"]), type="text/plain"), SMALL + b"end")

    def test_a_slow_file_outlasts_the_timeout(self):
        self.fetch(lambda r: Reply(trickle([b"x"] * 30, 0.1), type="text/plain"), b"x" * 30,
                   "--timeout", 2)

    def test_over_tls_ranges_get_their_own_connections(self):
        self.write("site/f.bin", LARGE)
        tls = Certificate.make(self.folder / "server")
        server = self.nginx(f"root {self.folder}/site; access_log log short; limit_rate 4m;",
                            "log_format short '$status $server_protocol';", tls)
        self.download(server.url("/f.bin"), "--cacert", tls.file)
        self.assert_files({"f.bin": LARGE})
        self.assertEqual((server.folder / "log").read_text().count("206 HTTP/1.1"), 3)


class SecondRun(DownloadTest):
    def setUp(self):
        super().setUp()
        self.site = self.serve({"/": listing("f.bin"), "/f.bin": File(SMALL)})

    def run_with(self, row, *options, status=0):
        self.site.rows["/f.bin"] = row
        self.site.forget()
        return self.download(self.site.url(), "--retries", 0, *options, status=status).stderr

    def test_skips_what_is_unchanged(self):
        self.run_with(File(SMALL))
        self.run_with(File(SMALL))
        self.assertEqual(ranges(self.site), [])
        self.assertIn("1 unchanged", self.run_with(
            lambda r: Reply(status=405) if r.method == "HEAD" else File(SMALL)(r)))

    def test_without_validators_it_fetches_again(self):
        self.run_with(text("old"))
        self.run_with(text("new"))
        self.assert_files({"f.bin": b"new"})

    def test_a_failure_spares_the_good_copy_and_is_resumed(self):
        new = SMALL[::-1]
        self.run_with(File(SMALL))
        self.run_with(File(new, cut=1000), status=1)
        self.assert_files({"f.bin": SMALL})
        self.run_with(File(new))
        self.assertEqual(ranges(self.site), ["bytes=1000-199999"])
        self.assert_files({"f.bin": new})

    def test_a_small_file_is_resumed_too(self):
        body = SMALL[:50_000]
        self.run_with(File(body, cut=1000), status=1)
        self.run_with(File(body))
        self.assertEqual(ranges(self.site), ["bytes=1000-49999"])
        self.assert_files({"f.bin": body})

    def test_a_web_page_does_not_replace_the_good_copy(self):
        self.site.rows["/"] = listing("f.zip")
        for row, status in ((File(SMALL), 0), ("<!DOCTYPE html><p>Please log in", 1)):
            self.site.rows["/f.zip"] = row
            self.download(self.site.url(), status=status)
            self.assert_files({"f.zip": SMALL})

    def test_a_notice_in_place_of_every_file_is_waited_out(self):
        files = {f"{n}.zip": b"%d" % n for n in range(30)}

        def answer(request):
            experiments = sum("cache-control" in each.headers for each in site.requests)
            if len(site.requests) > 10 and experiments < 4:
                return "<!DOCTYPE html><p>Down for maintenance"
            return File(files[request.target[1:]])(request)

        site = self.serve({"*": answer})
        self.write("list", "".join(site.url(f"/{name}\n") for name in files))
        self.download("-i", "list", "--connections", 1)
        self.assert_files(files)

    def test_a_file_that_appears_meanwhile_is_kept(self):
        def intrude(request):
            self.write("out/f.bin", "mine")
            return File(b"theirs")(request)

        self.write("list", self.site.url("/f.bin"))
        self.site.rows["/f.bin"] = intrude
        self.download("-i", "list", status=1)
        self.assert_files({"f.bin": b"mine"})
        self.assertEqual(os.listdir(self.folder / "out/.sitemapper/partial"), [])

    def test_a_partial_file_is_dropped_where_it_must_be(self):
        for row in (File(SMALL, obeys_range=False), File(SMALL[::-1]), File(b"short"),
                    File(SMALL[::-1], obeys_if_range=False), File(b"short", obeys_if_range=False)):
            self.run_with(File(SMALL, cut=1000), status=1)
            self.run_with(row)
            self.assert_files({"f.bin": row.content})
            (self.folder / "out/f.bin").unlink()

    def test_goes_on_after_a_signal(self):
        def stall(request):
            reply = File(LARGE)(request)
            reply.body = trickle([reply.body[:500_000], *[b""] * 600], 0.1)
            return reply

        def has_all_starts():
            drafts = list((self.folder / "out/.sitemapper/partial").glob("*"))
            return drafts and LARGE[(27 << 18) + 499_000:][:1000] in drafts[0].read_bytes()

        for number, status in ((signal.SIGKILL, -9), (signal.SIGINT, 130)):
            self.site.rows["/f.bin"] = stall
            process = self.spawn("download", self.site.url(), "--yes", "--to", "out")
            self.wait_until(has_all_starts)
            self.assertIn("in use", self.download(self.site.url(), status=2).stderr)
            process.send_signal(number)
            self.finish(process, status)
            self.assert_files({})
            self.run_with(File(LARGE))
            self.assertIn(f"bytes={(27 << 18) + 500_000}-{len(LARGE) - 1}", ranges(self.site))
            self.assert_files({"f.bin": LARGE})
            (self.folder / "out/f.bin").unlink()

    def test_replaces_only_its_own_files_unasked(self):
        for _ in ("never ours", "edited since"):
            self.write("out/f.bin", "mine")
            self.assertIn("--replace", self.run_with(File(SMALL), status=1))
            self.assert_files({"f.bin": b"mine"})
            self.run_with(File(SMALL), "--replace")
            self.assert_files({"f.bin": SMALL})

    def test_follows_no_symbolic_link(self):
        kept = self.write("outside/kept", "kept")
        (self.folder / "out").mkdir()
        (self.folder / "out/f.bin").symlink_to(kept)
        (self.folder / "out/s").symlink_to(kept.parent)
        self.site.rows.update({"/": listing("f.bin", "s/g.bin"), "/s/g.bin": File(b"g")})
        self.assertIn("symbolic link", self.run_with(File(b"f"), "--replace", status=1))
        self.assert_files({"kept": b"kept"}, "outside")


class OtherSources(DownloadTest):
    def test_a_file_from_another_url_stays_unless_it_is_the_same(self):
        site = self.serve({"/d.csv?y=1": File(b"one"), "/d.csv?y=2": File(b"two"),
                           "/3/d.csv": File(b"three"), "/copy/d.csv": File(b"one")})
        self.download(site.url("/d.csv?y=1"))
        for target in ("/d.csv?y=2", "/3/d.csv"):
            self.assertIn("another URL", self.download(site.url(target), status=1).stderr)
            self.assert_files({"d.csv": b"one"})
        self.download(site.url("/copy/d.csv"))
        site.rows["/copy/d.csv"] = File(b"newer")
        self.download(site.url("/copy/d.csv"))
        self.assert_files({"d.csv": b"newer"})
        self.download(site.url("/3/d.csv"), "--replace")
        self.assert_files({"d.csv": b"three"})
        self.assertEqual(sorted(os.listdir(self.folder / "out/.sitemapper")), ["ledger", "partial"])

    def test_a_file_may_become_a_folder_and_a_file_again(self):
        site = self.serve({"*": lambda request: File(request.target.encode())(request)})
        stages = [["a b"], [f"a b/{n % 3}/{n}" for n in range(40)], ["a b"]]
        for number, names in enumerate(stages):
            site.rows["/p/"] = listing(*names)
            stderr = self.download(site.url("/p/")).stderr
            self.assert_files({name: b"/p/" + name.replace(" ", "%20").encode() for name in names})
            if number:
                self.assertIn(f"out/.sitemapper/replaced-{number}", stderr)
                self.assertCountEqual(self.files(f"out/.sitemapper/replaced-{number}"),
                                      stages[number - 1])

    def test_what_is_in_the_way_stays_unless_it_is_from_there(self):
        site = self.serve({"/p/": listing("f", "d/f"), "/q/": listing("f/g", "d"), "*": File(b"x")})
        self.download(site.url("/p/"))
        self.assertIn("2 URLs failed", self.download(site.url("/q/"), status=1).stderr)
        site.rows["/p/"] = site.rows["/q/"]
        self.write("out/f", "edited")
        self.write("out/d/mine", "mine")
        self.assertIn("2 URLs failed", self.download(site.url("/p/"), "--replace", status=1).stderr)
        self.assert_files({"f": b"edited", "d/f": b"x", "d/mine": b"mine"})


class ReleasedFolder(DownloadTest):
    """Release 0.1 downloaded the fixture through a proxy on loopback, with part.bin cut off."""

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "test/fixtures/download-1", self.folder / "out")
        for name in self.files():
            os.utime(self.folder / "out" / name, (0, MODIFIED_SECONDS))
        self.rows = {"a.zip": File(b"a"), "b.zip": File(b"b"), "part.bin": File(b"0123456789"),
                     "get?id=7": attachment("plan.pdf", b"7"), "x": File(b"x")}
        self.rows[""] = listing(*self.rows)

    def run_in(self, folder, status=0):
        start = "http://site.example" + folder
        self.proxy = self.serve({start + name: row for name, row in self.rows.items()})
        return self.download(start, "--proxy", self.proxy.origin, status=status).stderr

    def test_it_goes_on_with_its_names_and_its_partial_file(self):
        self.assertIn("1 file transferred to out, 4 unchanged", self.run_in("/p/"))
        self.assertEqual(ranges(self.proxy, "http://site.example/p/part.bin"), ["bytes=4-9"])
        self.assert_files({"a.zip": b"a", "b.zip": b"b", "get@id=7": b"7", "x": b"x",
                           "part.bin": b"0123456789"})
        self.rows["a.zip"] = File(b"A")
        self.assertIn("another URL", self.run_in("/q/", status=1))

    def test_a_changed_file_is_replaced_and_the_old_one_kept(self):
        self.rows.update({"": listing("b.zip", "get?id=7", "x/y"), "b.zip": File(b"new"),
                          "get?id=7": attachment("plan.pdf", b"8"), "x/y": File(b"y")})
        self.assertIn("kept 3 replaced files", self.run_in("/p/"))
        self.assert_files({"a.zip": b"a", "b.zip": b"new", "get@id=7": b"8", "x/y": b"y"})
        self.assert_files({"b.zip": b"b", "get@id=7": b"7", "x": b"x"},
                          "out/.sitemapper/replaced-1")


class SmallFiles(DownloadTest):
    """These are installed in batches."""

    FILES = {f"{n}.bin": b"%d" % n * n for n in range(75)}

    def setUp(self):
        super().setUp()
        self.site = self.serve({f"/{name}": File(body) for name, body in self.FILES.items()})
        self.site.rows["/"] = listing(*self.FILES)

    def test_they_do_not_wait_for_a_slow_file_and_stay_ours_after_a_kill(self):
        self.site.rows["/"] = listing("00.bin", *self.FILES)
        self.site.rows["/00.bin"] = lambda _: Reply(trickle([b"x"] * 600, 0.1), 200, "text/plain")
        process = self.spawn("download", self.site.url(), "--yes", "--to", "out")
        self.wait_until(lambda: self.files() == self.FILES)
        process.kill()
        self.finish(process, -9)
        self.site.rows["/"] = listing(*self.FILES)
        self.assertIn("75 unchanged", self.download(self.site.url()).stderr)

    def test_one_that_cannot_take_its_place_costs_no_other(self):
        def intrude(request):
            self.write("out/40.bin", "mine")
            return File(b"theirs")(request)

        self.site.rows["/40.bin"] = intrude
        for files in (1, 5, 64):
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            self.download(self.site.url(), "--files", files, status=1)
            self.assert_files({**self.FILES, "40.bin": b"mine"})

    def test_many_threads_make_do_with_few_descriptors(self):
        files = {f"{n % 20}/{n}.bin": b"%d" % n for n in range(2000)}
        for name, body in files.items():
            self.write(f"site/{name}", body)
        server = self.nginx(f"root {self.folder}/site; autoindex on;")
        for limit in (64, 128):
            self.download(server.url("/"), "--threads", 16, to=limit,
                          preexec_fn=lambda n=limit: resource.setrlimit(resource.RLIMIT_NOFILE,
                                                                        (n, n)))
            self.assert_files(files, str(limit))


class Manners(DownloadTest):
    def run_list(self, site, targets, *options, status=0):
        self.write("list", "".join(site.url(target) + "\n" for target in targets))
        return self.download("-i", "list", *options, status=status).stderr

    def test_obeys_robots_also_across_a_redirect(self):
        site = self.serve({"/robots.txt": text("User-agent: *\nDisallow: /no"),
                           "/hop": redirect("/no2"), "/loop": redirect("/loop"), "*": File(b"x")})
        stderr = self.run_list(site, ["/no1", "/hop", "/ok", "/loop"], status=1)
        self.assertEqual(stderr.count("robots.txt forbids"), 2)
        self.assertEqual(set(site.asked()), {"/hop", "/ok", "/loop"})

    def test_keeps_the_pace_and_cookies_of_the_spidering(self):
        names = [f"{n}.zip" for n in range(5)]
        for robots, options in (("Crawl-delay: 0.1", []), ("", ["--rate", 10])):
            site = self.serve({"/robots.txt": text("User-agent: *\n" + robots), "*": File(b"x"),
                               "/": Reply(listing(*names), headers={"Set-Cookie": "a=b"})})
            self.download(site.url(), *options)
            self.assertGreater(site.requests[-1].time - site.requests[0].time, 0.45)
            self.assertEqual(site.requests[-1].headers["cookie"], "a=b")
            self.assertEqual(site.counts["/robots.txt"], 1)

    def test_waits_as_retry_after_asks(self):
        busy = Reply(status=429, headers={"Retry-After": 1})
        site = self.serve({"/f.bin": lambda r: File(b"x")(r) if r.earlier else busy})
        self.run_list(site, ["/f.bin"])
        first, second = gets(site, "/f.bin")
        self.assertGreater(second.time - first.time, 0.95)

    def test_limits_files_and_connections(self):
        site = self.serve({"*": Reply("x", type="text/plain", delay=0.02)})
        for options in (["--connections", 3], ["--connections", 3, "-c", 20], ["--files", 3]):
            site.forget()
            self.run_list(site, [f"/{n}" for n in range(30)], *options)
            self.assertIn(site.peak_in_flight, (2, 3), options)
            if "--connections" in options:
                self.assertLessEqual(site.peak_connections, 3)
