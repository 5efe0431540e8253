"""Shared crawls in which processes die or freeze, and Redis goes away or forgets."""

import json
import signal
import time

from harness import Reply, links, redirect, text
from servers import free_port
from sharing import LossyRelay, SharedTest, tree

BRISK = ["-c", 3, "--redis-lease", 2]


class Processes(SharedTest):
    def setUp(self):
        super().setUp()
        self.start_redis("--appendonly", "yes")

    def test_a_kill_a_freeze_and_a_restart_of_redis_lose_nothing(self):
        site = self.serve(tree(900, delay=0.02))
        self.hold_start(site, 3)
        may_end = self.hold_end(site)
        killed, frozen, steady = self.join_all("abc", site, *BRISK)
        self.wait_for_lines("abc", 10)
        killed.kill()
        frozen.send_signal(signal.SIGSTOP)
        self.wait_until(lambda: "1" == self.redis.ask("ZCARD", self.redis.ask("KEYS", "*:live")))
        frozen.send_signal(signal.SIGCONT)
        self.wait_until(lambda: self.progress()["processes"] == 2)
        self.redis.stop()
        self.redis.start()
        may_end.set()

        self.assertIn("silent for too long", self.finish(frozen).stderr)
        self.assertIn("Redis is back", self.finish(steady).stderr)
        self.assertEqual(self.progress()["crawled"], 900)
        for folder in "bc":
            self.pages(site, f"{folder}/pages.jsonl")
        self.assert_same_as_alone("abc", site)
        together = json.loads(self.sitemapper("report", "--json", *"abc").stdout)
        alone = json.loads(self.sitemapper("report", "--json", "alone").stdout)
        for key in "counts", "ending":
            self.assertEqual(together[key], alone[key])
        self.assertNotIn("complete", self.sitemapper("view", *"abc", "-o", "map.html").stderr)

    def test_work_that_returns_to_a_thawed_process_is_not_done_twice(self):
        site = self.serve(tree(300, delay=0.02))
        frozen = self.join("a", site, *BRISK)
        self.wait_for_lines("a", 30)
        frozen.send_signal(signal.SIGSTOP)
        # This one only keeps the clock running, as it is stuck on its first request.
        robots = site.rows["/robots.txt"] = Reply(status=404, delay=60)
        stuck = self.join("b", site, "-c", 1, "--timeout", 100)
        self.wait_until(lambda: site.counts["/robots.txt"] == 2)
        self.wait_until(lambda: "1" == self.redis.ask("ZCARD", self.redis.ask("KEYS", "*:live")))
        stuck.send_signal(signal.SIGINT)
        self.finish(stuck, 130)
        robots.delay = 0
        frozen.send_signal(signal.SIGCONT)
        self.finish(frozen)
        self.assertEqual(site.asked(), sorted(tree(300)))
        self.assertEqual(len(self.pages(site, "a/pages.jsonl")), 300)

    def test_a_slow_process_keeps_its_work(self):
        site = self.serve({"/": links("/slow"), "/slow": Reply("late", delay=4)})
        self.finish_all(self.join_all("ab", site, *BRISK))
        self.assertEqual(site.asked(), ["/", "/slow"])

    def test_an_interrupt_hands_work_back_at_once(self):
        site = self.serve(tree(200, delay=0.02))
        first = self.join("a", site, "-c", 3, "--redis-lease", 3600)
        self.wait_for_lines("a", 10)
        first.send_signal(signal.SIGINT)
        self.finish(first, 130)
        progress = self.progress()
        self.assertEqual((progress["state"], progress["leased"], progress["crawled"]),
                         ("paused", 0, len(self.lines("a"))))
        self.finish(self.join("b", site))
        self.assertEqual(len(self.lines("ab")), 200)

    def test_a_killed_process_resumes_into_its_folder(self):
        site = self.serve({**tree(300, delay=0.02),
                           "/robots.txt": text("User-agent: *\nDisallow: /2$")})
        killed = self.join("a", site, *BRISK)
        self.wait_for_lines("a", 60)
        killed.kill()
        killed.wait()
        self.sitemapper("--resume", "--dir", "a", "-c", 20)
        self.assertEqual(len(self.pages(site, "a/pages.jsonl")), self.progress()["crawled"])
        self.assertEqual(self.skips("a"), [(site.url("/2"), "robots")])
        self.assert_same_as_alone("a", site)

    def test_the_budget_and_the_turn_of_a_dead_process_return(self):
        site = self.serve(tree(300, delay=0.02))
        options = [*BRISK, "--max-pages", 60, "--delay", "1ms"]
        killed = self.join("a", site, *options)
        self.wait_for_lines("a", 20)
        killed.kill()
        self.finish_all(self.join_all("bc", site, *options))
        self.assertEqual(len(self.merged("abc", complete=False)), 60)
        self.assertIn("--max-pages", self.sitemapper("export", *"bca").stderr)

    def test_a_process_that_joins_while_the_site_is_away_waits_for_it(self):
        site = self.serve(tree(100, delay=0.02))
        first = self.join("a", site, "-c", 1)
        self.wait_for_lines("a", 5)
        first.send_signal(signal.SIGINT)
        self.finish(first, 130)
        site.stop()
        result = self.finish(self.join("b", site, "--outage-wait", 0.5), 3)
        self.assertIn("stayed away", result.stderr)
        self.assertEqual(self.lines("b"), [])


class Server(SharedTest):
    def start_crawl(self, *options):
        self.start_redis()
        self.site = self.serve(tree(400, delay=0.02))
        self.may_end = self.hold_end(self.site)
        process = self.join("a", self.site, "-c", 3, *options)
        self.wait_until(lambda: self.progress()["crawled"] > 10)
        return process

    def assert_stops(self, process, message):
        self.assertIn(message, self.finish(process, 3).stderr)
        self.assertEqual(self.ending("a"), "failed")

    def assert_resumes(self):
        self.may_end.set()
        self.sitemapper("--resume", "--dir", "a", "-c", 20)
        self.assertEqual(len(self.pages(self.site, "a/pages.jsonl")), 400)

    def test_lost_replies_neither_lose_nor_double_entries(self):
        self.start_redis()
        relay = LossyRelay(self.redis.port)
        self.addCleanup(relay.close)
        self.address = relay.url
        site = self.serve(tree(300, delay=0.01))
        self.finish_all(self.join_all("ab", site, "-c", 4, "--redis-lease", 3600))
        self.assertGreater(relay.losses, 3)
        self.assertEqual(site.asked(), sorted(site.rows))
        self.assertEqual(len(self.lines("ab")), 300)

    def test_an_outage_longer_than_the_lease_costs_no_lease(self):
        self.start_redis("--appendonly", "yes")
        site = self.serve(tree(300, delay=0.02))
        self.hold_start(site, 2)
        processes = self.join_all("ab", site, *BRISK)
        self.wait_for_lines("ab", 10)
        self.redis.stop()
        time.sleep(2.5)
        self.redis.start()
        self.finish_all(processes)
        self.assertEqual(site.asked(), sorted(site.rows))

    def test_a_process_waits_out_a_failover(self):
        process = self.start_crawl("--redis-lease", 3600)
        demote = ["REPLICAOF", "127.0.0.1", str(free_port())]
        promote = ["REPLICAOF", "NO", "ONE"]
        replicas = ["CONFIG", "SET", "min-replicas-to-write"]
        for code, begin, end in (("READONLY", demote, promote),
                                 ("NOREPLICAS", [*replicas, "1"], [*replicas, "0"])):
            self.redis.ask(*begin)
            self.assertTrue(any(code in line and "waiting" in line for line in process.stderr))
            self.redis.ask(*end)
            self.assertIn("Redis is back", process.stderr.readline())
        self.may_end.set()
        self.finish(process)
        self.assertEqual(self.site.asked(), sorted(self.site.rows))

    def test_a_process_waits_for_a_redis_that_is_loading(self):
        self.start_redis("--key-load-delay", "5000",
                         "--loading-process-events-interval-bytes", "1024")
        self.redis.ask("EVAL", "for i = 1, 300 do redis.call('SET', i, redis.sha1hex(i)) end", "0")
        self.redis.ask("SAVE")
        self.redis.stop()
        self.redis.start()
        self.finish(self.join("a", self.serve(tree(3))))
        self.assertEqual(len(self.lines("a")), 3)

    def test_an_emptied_redis_stops_the_crawl(self):
        process = self.start_crawl()
        self.redis.stop()
        self.redis.start()
        self.assert_stops(process, "came back without them")
        self.assert_resumes()

    def test_a_folder_without_the_start_page_restores_an_adopted_site(self):
        self.start_redis()
        other = self.serve_other(tree(300, delay=0.02))
        site = self.serve({"/": redirect(other.url())})
        for folder in "ab":
            process = self.join(folder, site, "-c", 2)
            self.wait_for_lines(folder, 10)
            process.send_signal(signal.SIGINT)
            self.finish(process, 130)
        self.redis.ask("FLUSHALL")
        self.sitemapper("--resume", "--dir", "b", "-c", 20)
        records = self.merged("b").values()
        self.assertEqual(len(records), 301)
        self.assertEqual({link["type"] for r in records for link in r["links"]}, {"internal"})

    def test_a_deleted_queue_is_not_an_empty_one(self):
        process = self.start_crawl()
        self.redis.ask("DEL", self.redis.ask("KEYS", "*:queue"))
        self.assert_stops(process, "is gone")

    def test_an_older_state_stops_the_crawl(self):
        process = self.start_crawl("--redis-lease", 1)
        self.redis.ask("SAVE")
        saved = self.progress()["crawled"]
        self.wait_until(lambda: self.progress()["crawled"] > saved)
        self.redis.stop()
        self.redis.start()
        self.assert_stops(process, "older state")
        self.assert_resumes()

    def test_work_that_is_handed_out_again_gets_no_second_line(self):
        def last(_):
            self.redis.ask("SAVE")
            return '<a rel=nofollow href="/later">x</a>'

        self.start_redis()
        site = self.serve({"/": links("/old") + '<a rel=nofollow href="/never">x</a>',
                           "/old": redirect("/hop"), "/hop": redirect("/new"), "/new": last})
        self.finish(self.join("a", site, "--obey-nofollow", "--redis-lease", 1))
        before = self.lines("a"), self.skips("a")
        self.assertEqual(list(map(len, before)), [4, 2])
        self.redis.stop()
        self.redis.start()
        self.assertIn("joined", self.sitemapper("--resume", "--dir", "a").stderr)
        self.assertEqual((self.lines("a"), self.skips("a")), before)

    def test_a_full_redis_stops_the_crawl(self):
        process = self.start_crawl("--redis-lease", 1)
        self.redis.ask("CONFIG", "SET", "maxmemory", "1")
        self.assert_stops(process, "out of memory")
        self.assertGreater(self.progress()["crawled"], 0)
        self.redis.ask("CONFIG", "SET", "maxmemory", "0")
        self.assert_resumes()

    def test_a_redis_that_stays_away_stops_the_crawl(self):
        process = self.start_crawl("--outage-wait", 0.5)
        self.redis.stop()
        self.assert_stops(process, "stayed away")

    def test_an_interrupt_does_not_wait_for_redis(self):
        process = self.start_crawl()
        self.redis.stop()
        process.send_signal(signal.SIGINT)
        self.assertIn("leaving without Redis", self.finish(process, 130).stderr)
