"""Staying in bounds, and accounting for every URL."""

import random

from harness import Reply, SystemTest, links, redirect, text, urlset


class Scope(SystemTest):
    def skipped(self, site):
        lines = self.records("data/skipped.jsonl")
        found = {line["url"].removeprefix(site.origin): line["reason"] for line in lines}
        self.assertEqual(len(found), len(lines), "a URL was skipped twice")
        return found

    def test_depth_is_the_shortest_path_at_any_thread_count(self):
        chance = random.Random(7)
        moves = {n: chance.randrange(400) for n in range(1, 400) if chance.random() < 0.2}
        edges = {n: [chance.randrange(400) for _ in range(3)] for n in range(400)}
        depths, level = {}, [0]
        for depth in range(5):
            following = []
            while level:
                n = level.pop()
                if n in depths:
                    continue
                depths[n] = depth
                if n in moves:
                    level.append(moves[n])
                else:
                    following += edges[n]
            level = following

        def page(request):
            n = int(request.target[1:])
            if n in moves:
                return redirect(f"/{moves[n]}")
            return Reply(links(*(f"/{to}" for to in edges[n])), delay=random.random() / 50)

        site = self.serve({"*": page})
        for threads in (1, 4):
            self.sitemapper(site.url("/0"), "--depth", 4, "--threads", threads, "--overwrite")
            self.assertEqual({int(target[1:]): page["depth"]
                              for target, page in self.pages(site).items()}, depths)
            self.assertEqual(self.skipped(site), {f"/{n}": "depth" for n in level
                                                  if n not in depths})

    def test_sitemap_entries_come_before_any_deeper_level(self):
        late = urlset("/a")
        late.delay = 0.3
        site = self.serve({"/": links("/a"), "/a": links("/b"), "/b": "ok", "/sitemap.xml": late})
        self.sitemapper(site.url(), "--sitemap", "--depth", 1)
        self.assertEqual({target: page["depth"] for target, page in self.pages(site).items()},
                         {"/": 0, "/a": 0, "/b": 1})

    def test_every_url_is_crawled_or_skipped_for_its_reason(self):
        targets = ["/no/robots", "/filtered", "/logout", "/a", "/b", "/no/late", "/c"]
        site = self.serve({"/": links(*targets), "*": "ok",
                           "/robots.txt": text("User-agent: *\nDisallow: /no/")})
        self.sitemapper(site.url(), "--exclude", "filtered", "--user", "a:b", "--max-pages", 3)
        self.assertEqual(site.asked(), ["/", "/a", "/b"])
        self.assertEqual(self.skipped(site), {
            "/no/robots": "robots", "/no/late": "robots", "/filtered": "filter",
            "/logout": "action", "/c": "limit"})

    def test_nofollow_on_one_page_does_not_bind_another(self):
        site = self.serve({"/": '<a rel=nofollow href="/x"></a><a rel=nofollow href="/y"></a>'
                                + links("/a"), "/a": links("/x"), "*": "ok"})
        self.sitemapper(site.url(), "--obey-nofollow")
        self.assertEqual(site.asked(), ["/", "/a", "/x"])
        self.assertEqual(self.skipped(site), {"/y": "filter"})

    def test_only_where_a_start_url_lands_is_adopted(self):
        landing = self.serve_other({"/in": links("/next"), "/next": "ok",
                                    "/sitemap.xml": urlset("/listed"), "/listed": "ok"})
        gate = self.serve({"/": redirect(landing.url("/in")), "/other": "ok"}, "127.0.0.3")
        landing.rows["/next"] = links(gate.url("/other"))
        site = self.serve({"/": redirect(gate.url())})
        result = self.sitemapper(site.url(), "--sitemap")
        self.assertIn(landing.url("/in"), result.stderr)
        self.assertEqual(landing.asked(), ["/in", "/listed", "/next", "/sitemap.xml"])
        self.assertEqual(gate.asked(), ["/"])

    def test_a_public_site_cannot_point_at_a_private_address(self):
        """The public site exists only inside a proxy on loopback."""
        private = self.serve_other({"*": "secret"})
        proxy = self.serve({"http://site.example/": redirect(private.url())})
        start = ["http://site.example/", "--proxy", proxy.origin, "--overwrite"]
        for bypass in ("", private.host):
            self.sitemapper(*start, env={"no_proxy": bypass}, status=3)
            self.assertEqual(self.records()[-1]["error"]["kind"], "blocked")
        self.assertEqual(private.requests, [])
        self.assertEqual([target for target in proxy.counts if private.host in target], [])
        self.sitemapper(*start, "--allow-private", env={"no_proxy": private.host})
        self.assertEqual(private.asked(), ["/"])

    def test_the_guard_judges_the_address_and_not_the_name(self):
        private = self.serve_other({"*": "secret"})
        disguise = f"inside.example:{private.port}"
        proxy = self.serve({"http://site.example/": redirect(f"http://{disguise}/")})
        self.sitemapper("http://site.example/", "--proxy", proxy.origin,
                        "--resolve", f"{disguise}:{private.host}",
                        env={"no_proxy": "inside.example"}, status=3)
        self.assertEqual(self.records()[-1]["error"]["kind"], "blocked")
        self.sitemapper("--retry-failed", env={"no_proxy": "inside.example"}, status=3)
        self.assertEqual(private.connections, 0)

    def test_a_resumed_intranet_crawl_remembers_that_it_is_one(self):
        site = self.serve({"*": "ok"})
        home, wiki = f"corp.example:{site.port}", f"wiki.corp.example:{site.port}"
        site.rows["/"] = links(f"http://{wiki}/a")
        self.sitemapper(f"http://{home}/", "--subdomains", "--max-pages", 1,
                        "--resolve", f"{home}:{site.host}", "--resolve", f"{wiki}:{site.host}")
        self.sitemapper("--resume")
        self.assertEqual([page["status"] for page in self.records()], [200, 200])

    def test_a_guessed_sitemap_obeys_robots_when_it_redirects_and_on_resuming(self):
        site = self.serve({"/": "ok", "/sitemap.xml": redirect("/no/map.xml"),
                           "/robots.txt": text("User-agent: *\nDisallow: /no/")})
        self.sitemapper(site.url(), "--sitemap")
        self.sitemapper("--resume")
        self.assertEqual(site.asked(), ["/", "/sitemap.xml"])
