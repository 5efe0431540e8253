"""--since gives what a fresh crawl gives, for fewer bodies and requests."""

import json
import os
import random
import time

from harness import Reply, redirect
from recrawling import RecrawlTest, flat_site, page, tagged, word
from servers import Apache, Redis


def conditional(site):
    return {request.target for request in site.requests if "if-none-match" in request.headers}


def whole(site):
    return {request.target for request in site.requests
            if "if-none-match" not in request.headers and request.target != "/robots.txt"}


def sitemap(dates):
    entries = "".join(f"<url><loc>{{origin}}{path}</loc><lastmod>{date}</lastmod></url>"
                      for path, date in dates.items())
    return Reply(f"<urlset>{entries}</urlset>", type="application/xml")


class Recrawl(RecrawlTest):
    def test_counts_what_changed_and_only_reads_the_old_crawl(self):
        site = self.serve({"/": tagged(page("Home", "/a", "/b", "/plain")), "/plain": page("Plain"),
                           "/a": tagged(page("A", "/deep")), "/deep": tagged(page("Deep")),
                           "/b": tagged(page("B", "/lost")), "/lost": tagged(page("Lost"))})
        self.sitemapper(site.url(), "--dir=old")
        before = self.files("old")
        site.rows.update({"/a": tagged(page("A", "/deep", "/new")), "/new": page("New"),
                          "/b": None})
        result = self.sitemapper(site.url(), "--since=old")
        self.assertIn("3 unchanged, 1 changed, 1 new, 2 gone", result.stderr)
        self.assertEqual(self.carried(site), ["/", "/deep"])
        self.assertEqual(self.files("old"), before)
        self.assert_equals_fresh(site.url())

    def test_a_page_in_two_old_folders_counts_once(self):
        site = self.serve(flat_site(12))
        self.sitemapper(site.url(), "--dir=a", "--max-pages=5")
        self.sitemapper(site.url(), "--dir=b")
        self.assertIn("13 unchanged, 0 changed, 0 new, 0 gone",
                      self.sitemapper(site.url(), "--since=a", "--since=b").stderr)

    def test_a_site_that_changes_at_random(self):
        for seed, options in enumerate([[], ["--compress", "--save"], ["--audit", "--offline"],
                                        ["--keyword=about", "--extract=text=p", "--depth=3"]]):
            with self.subTest(seed=seed):
                self.follow_random_changes(random.Random(seed), f"data{seed}", options)

    def follow_random_changes(self, chance, folder, options):
        paths = [f"/p/{word(number)}" for number in range(60)]

        def any_row():
            body = page(word(chance.getrandbits(40)), *chance.sample(paths, chance.randint(1, 6)))
            return chance.choices([tagged(body), body, None, Reply(body, 403), redirect("/", 301),
                                   tagged(body, {"X-Robots-Tag": "noindex"}),
                                   Reply(body, type="text/plain")], [20, 2, 2, 1, 1, 1, 1])[0]

        site = self.serve({path: any_row() for path in paths})
        for _ in range(4):
            site.rows.update({path: any_row() for path in chance.sample(paths, 8)})
            site.rows["/"] = tagged(page("Home", *paths[:8], chance.choice(paths[8:10])))
            self.sitemapper(site.url(), *options, "--since", folder, "--dir", folder)
            self.assert_equals_fresh(site.url(), *options, folders=[folder])
            saved = [{name: body for name, body in self.files(where).items()
                      if name.endswith(".html")} for where in (folder, "fresh")]
            self.assertEqual(*saved)
        self.assertGreater(len(self.carried(site, folder)), 10)

    def test_other_settings_carry_nothing_over(self):
        site = self.serve(flat_site(3))
        self.sitemapper(site.url(), "--dir=old", "--keyword=a", "-H", "X-Key: secret")
        for options, is_same in [(["--keyword=a", "--depth=5"], True), ([], False),
                                 (["--keyword=b"], False), (["--keyword=a", "--save"], False),
                                 (["--keyword=a", "--rewrite=x y"], False)]:
            site.forget()
            self.sitemapper(site.url(), "--since=old", "--overwrite", "-H", "X-Key: secret",
                            *options)
            self.assertEqual(bool(conditional(site)), is_same, options)
            self.assertEqual(self.manifest()["since"]["unchanged"], 4)

    def test_other_secrets_or_another_route_carry_nothing_over(self):
        site = self.serve(flat_site(3))
        url = site.url()

        def in_file(option, text):
            self.write("secret.txt", text)
            return [url, option, "secret.txt"]

        ways = {
            "header": lambda key: [url, "-H", f"X-Key: {key}"],
            "user": lambda key: [url, "--user", f"ann:{key}"],
            "url": lambda key: [url.replace("//", f"//ann:{key}@")],
            "netrc": lambda key: in_file("--netrc-file", f"default login ann password {key}"),
            "cookies": lambda key: in_file("--cookies",
                                           f"127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t{key}"),
            "cert": lambda key: in_file("--cert", key),
            "resolve": lambda key: [url, f"--resolve=a.test:{len(key)}:127.0.0.1"],
        }
        for name, way in ways.items():
            for key, is_same in ("first-key", False), ("first-key", True), ("second-key", False):
                site.forget()
                self.sitemapper(*way(key), "--since", name, "--dir", name)
                self.assertEqual(bool(conditional(site)), is_same, (name, key))
                self.assertNotIn(key, (self.folder / name / "crawl.json").read_text())

    def test_a_crawl_alone_cannot_confirm_a_guess_at_its_password(self):
        url = self.serve(flat_site(1)).url()

        def access_id(cache):
            self.sitemapper(url, "--user=ann:secret", "--overwrite",
                            env={"XDG_CACHE_HOME": str(self.folder / cache)})
            return self.manifest()["accessId"]

        self.assertEqual(access_id("mine"), access_id("mine"))
        self.assertNotEqual(access_id("mine"), access_id("theirs"))
        self.assertEqual((self.folder / "mine/sitemapper").stat().st_mode & 0o777, 0o700)
        self.assertEqual(access_id("cannot/be/made"), "unknown")

    def test_a_renewed_token_saves_only_with_same_login(self):
        site = self.serve(flat_site(3))
        self.write("jar", "127.0.0.1\tFALSE\t/\tFALSE\t0\tid\ta")
        for options, is_same in [([], False), (["--cookies=jar", "--same-login"], False),
                                 (["-HToken: a"], False), (["-HToken: b", "--same-login"], True),
                                 (["-HToken: c"], False)]:
            site.forget()
            result = self.sitemapper(site.url(), "--since=data", *options)
            self.assertEqual(bool(conditional(site)), is_same, options)
        self.assertIn("see --same-login", result.stderr)

    def test_another_proxy_in_the_environment_carries_nothing_over(self):
        site = self.serve(flat_site(3))
        for proxy, is_same in ("", False), ("a", False), ("a", True), ("ann:key@a", False):
            site.forget()
            self.sitemapper(site.url(), "--since=data",
                            env={"http_proxy": proxy, "no_proxy": "127.0.0.1"})
            self.assertEqual(bool(conditional(site)), is_same, proxy)
            self.assertEqual((self.folder / ".cache").exists(), "@" in proxy)

    def test_a_damaged_record_is_fetched_whole(self):
        site = self.serve(flat_site(12))
        self.sitemapper(site.url())
        pages = self.folder / "data/pages.jsonl"
        pages.write_text(pages.read_text().replace('"title":"/p/b', '"title":\0/p/b'))
        self.assertEqual(self.sitemapper(site.url(), "--since=data").stderr.count("damaged"), 1)
        self.assertEqual(len(self.carried(site)), 10)
        self.assert_equals_fresh(site.url())

    def test_a_file_that_cannot_be_read_to_its_end_stops_no_later_run(self):
        site = self.serve(flat_site(12))
        for name, options, cause in [("pages.jsonl", [], "line 14"), ("seeds.jsonl", [], "line 2"),
                                     ("pages.jsonl.zst", ["--compress"], "frame")]:
            command = site.url(), "--since=data", *options
            self.sitemapper(*command)
            with (self.folder / "data" / name).open("a") as file:
                file.write("no record\n")
            self.assertRegex(self.sitemapper(*command).stderr, f"{name}.*{cause}.*fetched whole")
            self.assertEqual(self.carried(site), [])
            self.assert_equals_fresh(site.url())
        self.write("data/crawl.json", '{"formatVersion": 2}')
        self.sitemapper(site.url(), "--since=data", "--dir=new", status=3)

    def test_a_crawl_that_was_resumed_in_another_way_carries_nothing_over(self):
        site = self.serve(flat_site(6))
        first = ["--audit", "--offline", "-H", "X-Key: a"]
        for later in first, [*first[:-1], "X-Key: b"], [*first, "--user-agent=other"]:
            self.sitemapper(site.url(), "--dir=old", "--overwrite", "--max-pages=3", *first)
            self.sitemapper("--resume", "--dir=old", *later)
            site.forget()
            self.sitemapper(site.url(), "--since=old", "--overwrite", "--same-login", *later)
            self.assertEqual(bool(conditional(site)), later is first, later)

    def test_a_crawl_of_another_version_carries_nothing_over(self):
        site = self.serve(flat_site(3))
        self.sitemapper(site.url())
        path = self.folder / "data/crawl.json"
        path.write_text(path.read_text().replace(self.manifest()["generator"], "sitemapper/0.1.0"))
        self.assertIn("another version", self.sitemapper(site.url(), "--since=data").stderr)
        self.assertEqual(conditional(site), set())

    def test_a_rendered_page_or_a_tag_unfit_for_a_header_is_fetched_whole(self):
        site = self.serve(flat_site(3))
        self.sitemapper(site.url())
        pages = self.pages(site)
        pages["/p/a"]["rendered"] = True
        pages["/p/b"]["etag"] = '"a"\r\nX-Added: 1'
        self.write("data/pages.jsonl", "".join(json.dumps(one) + "\n" for one in pages.values()))
        self.sitemapper(site.url(), "--since=data")
        self.assertEqual(conditional(site), {"/", "/p/c"})

    def test_links_to_a_site_that_has_become_internal(self):
        other = self.serve_other({"/": page("Other"), "/x": page("X")})
        site = self.serve({path: tagged(page(path, other.url("/x"), *flat_site(20)))
                           for path in flat_site(20)})
        self.sitemapper(site.url())
        self.sitemapper(site.url(), other.url(), "--since=data")
        self.assert_equals_fresh(site.url(), other.url())

    def test_a_header_that_changes_without_the_validator(self):
        site = self.serve()
        for header in None, "noindex", None:
            site.rows = {**flat_site(30), "/p/cj": tagged(page("Z"), {"X-Robots-Tag": header})}
            self.sitemapper(site.url(), "--since=data")
            self.assertEqual(self.pages(site)["/p/cj"]["xRobotsTag"], header)

    def test_link_and_refresh_headers_that_come_and_go(self):
        site = self.serve(flat_site(60))
        self.sitemapper(site.url())
        for headers in [{"Link": "</x>; rel=canonical"}, {}, {"Link": "</x>; rel=next"},
                        {"Link": "</x>; rel=alternate; hreflang=de"}, {"Refresh": "0; url=/x"}, {}]:
            site.rows["/p/fj"] = tagged(page("Z"), headers)
            self.sitemapper(site.url(), "--since=data")
            self.assert_equals_fresh(site.url())

    def test_a_304_that_names_another_version(self):
        def by_date_alone(title, headers):
            return lambda request: (Reply("", 304, None, headers)
                                    if "if-modified-since" in request.headers
                                    else Reply(page(title), headers=headers))

        site = self.serve(flat_site(60))
        for title, day in ("Newer", "Tue, 02"), ("Older", "Mon, 01"):
            date = {"Last-Modified": f"{day} Jun 2020 10:00:00 GMT"}
            site.rows["/p/fi"] = by_date_alone(title + " dated", date)
            site.rows["/p/fj"] = by_date_alone(title, {**date, "ETag": f'"{title}"'})
            self.sitemapper(site.url(), "--since=data")
        self.assert_equals_fresh(site.url())

    def test_a_validator_that_comes_with_the_304_is_recorded(self):
        def with_validators(body, headers):
            return lambda request: (Reply("", 304, None, headers)
                                    if {"if-none-match", "if-modified-since"} & set(request.headers)
                                    else Reply(body, headers=headers))

        both = {"ETag": '"v1"', "Last-Modified": "Mon, 01 Jun 2020 10:00:00 GMT"}
        for first in both:
            site = self.serve(flat_site(60))
            for headers in {first: both[first]}, both:
                site.rows.update({path: with_validators(page(path), headers)
                                  for path in site.rows if path != "/"})
                self.sitemapper(site.url(), "--since", first, "--dir", first)
            self.assertGreater(self.manifest(first)["since"]["bytesSaved"], 2000)
            self.assert_equals_fresh(site.url(), folders=[first])

    def test_a_date_that_is_always_now_is_not_sent_back(self):
        now = "Mon, 04 Jan 2027 10:00:00 GMT"
        site = self.serve({"/": Reply(page("Home"), headers={"Date": now, "Last-Modified": now})})
        for _ in range(2):
            self.sitemapper(site.url(), "--since=data")
        self.assertEqual([request for request in site.requests
                          if "if-modified-since" in request.headers], [])

    def test_a_date_that_was_now_is_so_no_longer(self):
        edited = "Mon, 04 Jan 2027 10:00:00 GMT"
        site = self.serve({})
        for date in edited, "Mon, 11 Jan 2027 10:00:00 GMT":
            paths = [f"/p/{word(number)}" for number in range(60)]
            headers = {"Date": date, "Last-Modified": edited}
            site.rows.update({path: tagged(page(path, *paths), headers) for path in ["/", *paths]})
            self.sitemapper(site.url(), "--since=data", "-c1")
        self.assert_equals_fresh(site.url())

    def lie_about(self, site, paths):
        for path in paths:
            site.rows[path] = lambda request: (
                Reply("", 304) if "if-none-match" in request.headers
                else Reply(page("New " + request.target), headers={"ETag": '"same"'}))

    def test_a_server_that_says_304_to_everything(self):
        site = self.serve(flat_site(100))
        self.sitemapper(site.url())
        self.lie_about(site, site.rows.keys() - {"/"})
        result = self.sitemapper(site.url(), "--since=data")
        self.assertEqual(result.stderr.count("although the server answered 304"), 1)
        self.assertEqual(self.manifest()["ending"], "complete")
        self.assert_equals_fresh(site.url())

    def test_a_false_304_that_is_found_late_is_mended(self):
        site = self.serve(flat_site(600))
        self.sitemapper(site.url())
        self.lie_about(site, list(site.rows)[20:])
        # A stream cannot be mended. The gap between samples is bounded, so one meets a lie.
        result = self.sitemapper(site.url(), "--since=data", "-c", 1, "--dir=stale",
                                 "--format=urls", status=3)
        self.assertIn("may be out of date", result.stderr)
        self.sitemapper(site.url(), "--since=stale", "--dir=next")
        result = self.sitemapper(site.url(), "--since=data", "-c", 1)
        self.assertIn("20 unchanged, 581 changed", result.stderr)
        self.assertEqual(self.manifest()["ending"], "complete")
        self.assert_equals_fresh(site.url())
        self.assertEqual(self.facts("next"), self.facts("fresh"))

    def test_304_shows_that_the_site_is_there(self):
        rows = flat_site(120)
        site = self.serve({**rows, **dict.fromkeys(list(rows)[40::8], Reply("no", 403))})
        self.sitemapper(site.url())
        site.forget()
        self.sitemapper(site.url(), "--since=data", "-c", 2, "--outage-wait=0")
        self.assertLess(len(whole(site)), 50)
        self.assert_equals_fresh(site.url())

    def test_a_trap_is_cut_where_it_was(self):
        def day(request):
            number = int(request.target.rpartition("=")[2])
            body = page("Calendar", f"/cal?day={number + 1}") + f"<p>Day {number}</p>"
            return tagged(body)(request)

        site = self.serve({"/": tagged(page("Home", "/cal?day=1")), "*": day})
        for _ in range(3):
            self.sitemapper(site.url(), "--since=data")
        self.assertEqual(self.manifest()["counters"]["skipped"]["trap"], 1)
        self.assert_equals_fresh(site.url())

    def test_check_verifies_the_links_of_unchanged_pages(self):
        site = self.serve({**flat_site(30), "/p/cj": tagged(page("Z", "/t#part", "/file.pdf")),
                           "/t": tagged('<h1 id="part">T</h1>'),
                           "/file.pdf": Reply("%PDF", type="application/pdf")})
        command = "check", site.url(), "--offline", "--fragments", "--json"
        self.sitemapper(*command, "--since=data", "--dir=data")
        site.rows.update({"/t": tagged("<h1>T</h1>"), "/file.pdf": None})
        again = self.sitemapper(*command, "--since=data", "--dir=data", status=1)
        self.assertIn("2 broken", again.stderr)
        self.assertIn("/p/cj", self.carried(site))
        self.assertEqual(again.stdout, self.sitemapper(*command, status=1).stdout)
        result = self.sitemapper(site.url(), "--since=data", "--dir=new")
        self.assertIn("by another command", result.stderr)

    def test_a_shared_crawl(self):
        site = self.serve(flat_site(60))
        redis = self.enterContext(Redis())
        for week in range(2):
            site.rows["/p/b"] = tagged(page(word(week)))
            earlier = ["--since=a", "--since=b"] if week else []
            for process in [self.spawn(site.url(), "--redis", redis.url(), f"--redis-name=w{week}",
                                       "--rate=100", f"--dir={folder}", *earlier)
                            for folder in "ab"]:
                self.assertEqual("at least 0 gone" in self.finish(process).stderr, week == 1)
        self.assertEqual(len(self.carried(site, "a") + self.carried(site, "b")), 60)
        self.assert_equals_fresh(site.url(), folders="ab")
        site.rows["/"] = tagged(page("Home", *list(site.rows)[3:]))
        alone = self.sitemapper(site.url(), "--redis", redis.url(), *earlier)
        self.assertIn("58 unchanged, 1 changed, 0 new, 2 gone", alone.stderr)


class Lastmod(RecrawlTest):
    def start(self, count):
        site = self.serve(flat_site(count))
        self.dates = dict.fromkeys(site.rows, "2020-01-01")
        site.rows["/sitemap.xml"] = sitemap(self.dates)
        self.sitemapper(site.url(), "--sitemap")
        site.forget()
        return site

    def recrawl(self, site, *options):
        return self.sitemapper(site.url(), "--since=data", "--trust-lastmod", "-c", 2, *options)

    def test_pages_with_older_dates_are_not_requested(self):
        site = self.start(200)
        site.rows.update({
            "/p/b": tagged(page("New")), "/p/c": tagged(page("Undated")),
            "/robots.txt": Reply("Sitemap: {origin}/index.xml", type="text/plain"),
            "/index.xml": Reply("<sitemapindex><sitemap><loc>{origin}/sitemap.xml</loc></sitemap>"
                                "</sitemapindex>", type="application/xml"),
            "/sitemap.xml": sitemap({**self.dates, "/p/c": "", "/p/b": time.strftime("%Y-%m-%d")})})
        self.recrawl(site)
        asked = set(site.asked()) & self.dates.keys()
        self.assertLess(len(asked), 50)
        self.assertEqual(self.manifest()["since"]["requestsSaved"], len(self.dates) - len(asked))
        self.assert_equals_fresh(site.url(), "--sitemap")

    def test_a_spared_record_keeps_the_time_of_its_last_request(self):
        site = self.start(50)
        path = self.folder / "data/crawl.json"
        path.write_text(path.read_text().replace(self.manifest()["startedAt"],
                                                 "2021-01-01T00:00:00Z"))
        self.recrawl(site)
        spared = next(path for path, record in self.pages(site).items() if "checkedAt" in record)
        site.rows.update({spared: tagged(page("Late")),
                          "/sitemap.xml": sitemap({**self.dates, spared: "2022-01-01"})})
        self.assertNotIn("although", self.recrawl(site).stderr)
        self.assertEqual(self.pages(site)[spared]["title"], "Late")

    def test_a_resumed_crawl_reads_the_dates_again(self):
        site = self.start(200)
        self.recrawl(site, "--dir=new", "--max-pages=20")
        site.forget()
        self.sitemapper("--resume", "--dir=new")
        self.assertIn("/sitemap.xml", site.asked())
        self.assertEqual(self.manifest("new")["since"]["unchanged"], 201)
        self.assert_equals_fresh(site.url(), "--sitemap", folders=["new"])

    def test_false_dates_are_no_longer_trusted(self):
        site = self.start(100)
        site.rows.update({path: tagged(page("New " + path)) for path in self.dates if path != "/"})
        self.assertIn("no longer trusting", self.recrawl(site).stderr)
        self.assert_equals_fresh(site.url(), "--sitemap")

    def test_it_needs_since(self):
        result = self.sitemapper("http://127.0.0.1:1/", "--trust-lastmod", status=2)
        self.assertIn("needs --since", result.stderr)


class RealServers(RecrawlTest):
    def setUp(self):
        super().setUp()
        self.folder.chmod(0o755)
        names = [f"{word(number)}.html" for number in range(150)]
        for name in ["index.html", *names]:
            path = self.write(f"www/{name}", page(name, *names))
            os.utime(path, (1e9, 1e9))
        self.log = self.folder / "statuses.log"

    def assert_saves_bodies(self, server):
        self.sitemapper(server.url(), "--since=data")
        os.utime(self.write("www/b.html", page("Changed", "new.html")), (2e8, 2e8))
        os.utime(self.write("www/new.html", page("New")), (1e9, 1e9))
        (self.folder / "www/c.html").unlink()
        self.log.write_text("")
        result = self.sitemapper(server.url(), "--since=data", "-c", 2)
        self.assertIn("149 unchanged, 1 changed, 1 new, 1 gone", result.stderr)
        self.assertLess(self.log.read_text().split().count("200"), 40)
        self.assert_equals_fresh(server.url())

    def test_nginx(self):
        for number, settings in enumerate(["", "gzip on; add_header X-Robots-Tag noarchive;",
                                           "etag off;"]):
            with self.subTest(settings):
                if number:
                    self.setUp()
                self.assert_saves_bodies(self.nginx(
                    f"root {self.folder}/www; access_log {self.log} status; {settings}",
                    "log_format status $status;"))

    def test_apache_with_its_gzip_tags(self):
        apache = self.enterContext(Apache(
            self.folder / "www", "mpm_event filter deflate headers",
            f"AddOutputFilterByType DEFLATE text/html\nCustomLog {self.log} %>s\n"
            "Header set X-Robots-Tag noarchive"))
        self.assert_saves_bodies(apache)
        self.assertTrue(self.records()[0]["etag"].endswith('-gzip"'))
