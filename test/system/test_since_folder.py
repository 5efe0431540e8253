"""A recrawl into the folder of the old crawl replaces that only when it has succeeded."""

import itertools
import json
import shutil
import signal
import threading

from harness import Reply
from recrawling import RecrawlTest, flat_site, page, tagged
from servers import Redis


class InPlace(RecrawlTest):
    def setUp(self):
        super().setUp()
        self.site = self.serve(flat_site(12))
        self.command = self.site.url(), "--since=data", "--save"
        self.sitemapper(*self.command)
        self.old = self.files()
        self.site.rows["/p/b"] = tagged(page("New"))

    def assert_keeps_old_crawl(self):
        self.assertEqual({name: body for name, body in self.files().items()
                          if not name.startswith(".sitemapper-next/")}, self.old)

    def assert_is_new_crawl(self):
        self.assertEqual(self.pages(self.site)["/p/b"]["title"], "New")
        files = self.files()
        self.assertEqual(files.keys(), self.old.keys())
        self.assertIn(b"New", files[self.pages(self.site)["/p/b"]["saved"]])
        self.assertEqual(list((self.folder / "data").glob(".sitemapper-*")), [])

    def kill_midway(self):
        done = threading.Event()
        row = self.site.rows["/p/bb"]
        self.site.rows["/p/bb"] = lambda request: (done.wait(), row(request))[-1]
        process = self.spawn(*self.command)
        journal = self.folder / "data/.sitemapper-next/pages.jsonl"
        self.wait_until(lambda: journal.exists() and journal.read_text().count("\n") == 12)
        self.assertIn("in use", self.sitemapper(*self.command, status=2).stderr)
        process.kill()
        self.finish(process, None)
        done.set()
        self.assert_keeps_old_crawl()

    def test_a_killed_run_is_resumed(self):
        self.kill_midway()
        self.site.forget()
        self.assertIn("12 unchanged, 1 changed", self.sitemapper("--resume").stderr)
        self.assertEqual(set(self.site.asked()), {"/p/bb"})
        self.assert_is_new_crawl()

    def test_the_size_of_a_resumed_run_has_the_bodies_saved_before(self):
        self.site.rows["/"] = page("Home", *self.site.rows.keys() - {"/"}) + " " * 220_000
        self.kill_midway()
        self.assertRegex(self.sitemapper("--resume").stderr, r"Stored in data \(2\d\d KB")

    def test_a_killed_run_is_started_again(self):
        self.kill_midway()
        self.sitemapper(*self.command)
        self.assert_is_new_crawl()

    def test_a_run_that_stored_nothing_is_started_again_and_not_resumed(self):
        self.sitemapper(*self.command, under=["prlimit", "--fsize=0"], status=3)
        for option in "--resume", "--retry-failed":
            self.assertIn("run its command again", self.sitemapper(option, status=2).stderr)
        self.assert_keeps_old_crawl()
        self.sitemapper(*self.command)
        self.assert_is_new_crawl()

    def test_overwrite_drops_a_killed_run(self):
        self.kill_midway()
        self.sitemapper(self.site.url(), "--save", "--overwrite")
        self.assert_is_new_crawl()

    def test_a_bad_start_page_changes_nothing(self):
        self.site.rows["/"] = Reply("no", 403)
        self.assertIn("keeps the earlier crawl", self.sitemapper(*self.command, status=3).stderr)
        self.assertEqual(self.files(), self.old)
        self.assertIn("come from an earlier run", self.sitemapper("--resume").stderr)

    def test_a_notice_in_place_of_the_site_needs_overwrite(self):
        self.site.rows["/"] = page("Gone fishing")
        self.assertIn("--overwrite", self.sitemapper(*self.command, status=3).stderr)
        self.assert_keeps_old_crawl()
        self.sitemapper(*self.command, "--overwrite")
        self.assertEqual(len(self.records()), 1)

    def test_a_week_in_which_most_pages_fail_is_kept_apart_until_they_work(self):
        rows = dict(self.site.rows)
        self.site.rows.update({path: Reply("no database", 500) for path in list(rows)[4:]})
        self.sitemapper(*self.command, "--retries=0", status=3)
        self.assert_keeps_old_crawl()
        self.site.rows.update(rows)
        self.sitemapper("--retry-failed")
        self.assert_is_new_crawl()

    def test_a_shared_week_in_which_most_pages_fail_replaces_nothing(self):
        redis = self.enterContext(Redis())
        self.site.rows.update(dict.fromkeys(list(self.site.rows)[4:], Reply("no database", 500)))
        shutil.copytree(self.folder / "data", self.folder / "other")
        options = self.site.url(), "--retries=0", "--rate=20", "--redis", redis.url()
        for process in [self.spawn(*options, "--since", folder, "--dir", folder)
                        for folder in ("data", "other")]:
            self.assertIn("only 4 of the pages work, and 13 did", self.finish(process, 3).stderr)
        self.assert_keeps_old_crawl()

    def test_a_notice_does_not_replace_a_crawl_that_was_killed(self):
        self.write("data/crawl.json",
                   json.dumps({**self.manifest(), "ending": "running", "counters": None}))
        self.old = self.files()
        self.site.rows["/"] = page("Gone fishing")
        self.assertIn("13 did before", self.sitemapper(*self.command, status=3).stderr)
        self.assert_keeps_old_crawl()

    def test_a_check_does_not_replace_a_crawl(self):
        command = "check", self.site.url(), "--offline", "--since=data", "--dir=data"
        self.assertIn("another command", self.sitemapper(*command, status=2).stderr)
        self.assertEqual(self.files(), self.old)
        self.sitemapper(*command, "--overwrite")
        self.assertIn("13 unchanged", self.sitemapper(*command).stderr)

    def test_a_short_trial_replaces_nothing(self):
        self.sitemapper(*self.command, "--max-pages=4", status=3)
        self.assert_keeps_old_crawl()

    def test_another_site_is_refused(self):
        other = self.serve_other(flat_site(12))
        result = self.sitemapper(other.url(), "--since=data", status=2)
        self.assertIn("another site", result.stderr)
        self.assertEqual(self.files(), self.old)

    def test_a_missing_crawl_is_an_error_unless_it_is_the_own(self):
        result = self.sitemapper(self.site.url(), "--since=typo", "--dir=new", status=2)
        self.assertIn("typo", result.stderr)

    def test_a_lost_body_is_fetched_again(self):
        for path in (self.folder / "data/saved").rglob("*.html"):
            path.write_text("")
        self.sitemapper(*self.command)
        self.assertTrue(all(body for name, body in self.files().items() if ".html" in name))

    def test_a_kill_at_any_step_of_the_swap_leaves_one_whole_crawl(self):
        self.write("data/saved/mine.txt", "mine")
        self.old = self.files()
        shutil.copytree(self.folder / "data", self.folder / "copy")
        for number in itertools.chain(range(1, 8), itertools.count(8, 5)):
            shutil.rmtree(self.folder / "data")
            shutil.copytree(self.folder / "copy", self.folder / "data")
            result = self.signal_at_call("renameat", number, signal.SIGKILL, *self.command)
            self.assertEqual(len(self.exported("data")), 13)
            self.sitemapper("--resume")
            self.assert_is_new_crawl()
            if result.returncode == 0:
                break
        self.assertGreater(number, 8)
