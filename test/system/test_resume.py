"""However a crawl is cut short, resuming ends with what an unbroken crawl gives."""

import base64
import json
import random
import resource
import shutil
import signal
import subprocess
import threading
import time

from harness import ROOT, Reply, SystemTest, json_lines, links, redirect, text, urlset

PAGE_COUNT = 700
KILLS_PER_CRAWL = 14
FAST = ("--threads", 2, "-c", 8, "--retries", 0, "--exclude", "/hidden/")


def page(request):
    """A tree with cross links, redirects, a loop, failures, files, and links to be skipped."""
    _, kind, number = request.target.split("/")
    number = int(number.removesuffix(".pdf"))
    following = [f"/p/{n}" for n in (3 * number + 1, 3 * number + 2, 3 * number + 3, number * 7)
                 if n < PAGE_COUNT]
    side = ("moved", "private", "hidden", "gone", "file", "loop", "p")[number % 7]
    return {
        "p": links(*following, f"/{side}/{number // 2}{'.pdf' if side == 'file' else ''}"),
        "moved": redirect(f"/hop/{number}"),
        "hop": redirect(f"/landing/{number // 4}"),
        "landing": links(f"/p/{number}"),
        "loop": redirect(f"/pool/{number}"),
        "pool": redirect(f"/loop/{number}"),
        "file": Reply(b"%PDF", type="application/pdf"),
        "orphan": links(f"/landing/{number}"),
    }.get(kind)


def site_rows():
    maps = {f"/map{i}.xml": urlset(*(f"/orphan/{n}" for n in range(i, 150, 3)), f"/private/9{i}9")
            for i in range(3)}
    index = "".join(f"<sitemap><loc>{{origin}}{path}</loc></sitemap>" for path in maps)
    return {
        "/": links("/p/0"),
        "/robots.txt": text("User-agent: *\nDisallow: /private/\n"),
        "/sitemap.xml": Reply(f"<sitemapindex>{index}</sitemapindex>", type="application/xml"),
        **maps,
        "*": page,
    }


class ResumeTest(SystemTest):
    def setUp(self):
        super().setUp()
        self.site = self.serve(site_rows())

    def stored(self, name="data"):
        """The records that are whole. A frame torn by a kill gives none."""
        packed = self.folder / name / "pages.jsonl.zst"
        plain = self.folder / name / "pages.jsonl"
        content = plain.read_bytes() if plain.exists() else b""
        if packed.exists() and packed.stat().st_size:
            unpacked = subprocess.run(["zstd", "-dc", packed], capture_output=True)
            content = b"" if unpacked.returncode else unpacked.stdout
        return json_lines(content.rpartition(b"\n")[0].decode())

    def stored_targets(self):
        return {record["url"].removeprefix(self.site.origin) for record in self.stored()}

    def manifest(self, name="data"):
        return json.loads((self.folder / name / "crawl.json").read_text())

    def snapshot(self):
        return {path.name: path.read_bytes() for path in (self.folder / "data").iterdir()}

    def outcome(self, name):
        """What a finished crawl found, once it is seen to agree with itself."""
        pages, skips = self.stored(name), self.records(f"{name}/skipped.jsonl")
        urls = [line["url"] for line in pages + skips]
        self.assertEqual(len(urls), len(set(urls)), "a URL has two lines")

        manifest = self.manifest(name)
        counters = manifest["counters"]
        self.assertEqual(manifest["ending"], "complete")
        self.assertEqual(counters["crawled"], len(pages))
        self.assertEqual(counters["errors"], sum(1 for record in pages if record["error"]))
        self.assertEqual(counters["discovered"], len(urls))
        for reason, count in counters["skipped"].items():
            self.assertEqual(count, sum(skip["reason"] == reason for skip in skips), reason)

        exact_depths = "depth" in manifest["settings"]
        return {
            **{record["url"]: (record["status"], record["error"] and record["error"]["kind"],
                               record["redirect"], exact_depths and record["depth"])
               for record in pages},
            **{skip["url"]: skip["reason"] for skip in skips},
        }

    def assert_like_unbroken(self, *args):
        self.sitemapper(self.site.url(), *FAST, *args, "--dir", "unbroken", "--overwrite")
        got, want = self.outcome("data"), self.outcome("unbroken")
        differences = {url: (got.get(url), want.get(url))
                       for url in got.keys() | want.keys() if got.get(url) != want.get(url)}
        self.assertEqual(differences, {})

    def run_until(self, request_count, *args):
        """Returns a process whose requests have reached the count, or that has ended."""
        self.site.forget()
        process = self.spawn(*args)
        self.wait_until(
            lambda: len(self.site.requests) >= request_count or process.poll() is not None)
        return process

    def resume(self, *args):
        done = self.stored_targets()
        self.site.forget()
        result = self.sitemapper("--resume", *args)
        self.assertEqual(done & set(self.site.asked()), set(), "asked for again")
        return result

    def hold(self, target):
        """Keeps the reply to `target` back until the returned event is set."""
        release = threading.Event()
        self.addCleanup(release.set)
        self.site.rows[target] = lambda request: release.wait() and page(request)
        return release


class Stopping(ResumeTest):
    def test_after_a_signal(self):
        for number in signal.SIGINT, signal.SIGTERM:
            with self.subTest(number.name):
                release = self.hold("/p/100")
                process = self.run_until(200, self.site.url(), *FAST, "--overwrite")
                process.send_signal(number)
                self.finish(process, 128 + number)
                release.set()
                self.assertEqual(self.manifest()["ending"], "interrupted")
                self.assertEqual(self.manifest()["counters"]["crawled"], len(self.records()))
                self.resume()
                self.assert_like_unbroken()

    def test_after_the_page_limit(self):
        self.sitemapper(self.site.url(), *FAST, "--sitemap", "--max-pages", 100)
        self.assertEqual((len(self.records()), self.manifest()["ending"]), (100, "max_pages"))
        self.assertIn("limit", {skip["reason"] for skip in self.records("data/skipped.jsonl")})
        self.resume("--max-pages", 300)
        self.assertEqual(len(self.records()), 300)
        self.resume()
        self.assert_like_unbroken("--sitemap")

    def test_with_a_greater_depth(self):
        self.sitemapper(self.site.url(), *FAST, "--depth", 2)
        self.resume("--depth", 4)
        self.assert_like_unbroken("--depth", 4)

    def test_pages_that_no_link_names_are_followed(self):
        self.site.rows["/"] = ("<link rel=canonical href=/c><link rel=next href=/n>"
                               "<link rel=prev href=/v><link rel=alternate hreflang=de href=/de>")
        self.site.rows.update(dict.fromkeys(["/c", "/n", "/v", "/de"], "A page"))
        self.sitemapper(self.site.url(), *FAST, "--max-pages", 1)
        self.resume()
        self.assertEqual(self.stored_targets(), {"/", "/c", "/n", "/v", "/de"})

    def test_a_complete_crawl_asks_for_nothing(self):
        self.sitemapper(self.site.url(), *FAST, "--sitemap")
        before, pages = self.outcome("data"), self.snapshot()["pages.jsonl"]
        self.resume()
        self.assertEqual(self.site.asked(), [])
        self.assertEqual((self.outcome("data"), self.snapshot()["pages.jsonl"]), (before, pages))

    def test_an_adopted_host_stays_internal(self):
        front = self.serve_other({"/": redirect(self.site.url())})
        self.sitemapper(front.url(), *FAST, "--max-pages", 10)
        self.resume()
        self.assertIn(f"/p/{PAGE_COUNT - 1}", self.stored_targets())
        self.assertEqual(front.asked(), ["/"])

    def test_lines_reach_the_file_while_the_crawl_waits(self):
        self.site.rows["/"] = links("/p/699", "/p/698")
        self.hold("/p/698")
        self.spawn(self.site.url(), *FAST, "--timeout", 600)
        self.wait_until(lambda: {"/", "/p/699"} <= self.stored_targets(), timeout=20)

    def test_another_format_gets_the_stored_pages_too(self):
        self.sitemapper(self.site.url(), *FAST, "--max-pages", 50)
        streamed = json_lines(self.resume("--dir", "data", "--format", "jsonl").stdout)
        self.assertEqual(sorted(record["url"] for record in streamed),
                         sorted(record["url"] for record in self.records()))


class Killing(ResumeTest):
    def kill_at_random(self, dice, *args, most_requests=110):
        """One kill in four comes before any request, so that some land in the recovery."""
        count = dice.randint(1, most_requests) if dice.random() < 0.75 else 0
        process = self.run_until(count, *args)
        time.sleep(dice.uniform(0, 0.02))
        process.kill()
        result = self.finish(process, None)
        self.assertIn(result.returncode, (0, -signal.SIGKILL), result.stderr)

    def survive_kills(self, seed, *args):
        dice = random.Random(seed)
        for _ in range(KILLS_PER_CRAWL):
            done = self.stored_targets()
            started = (self.folder / "data/crawl.json").exists()
            self.kill_at_random(dice, *(["--resume"] if started else
                                        [self.site.url(), *FAST, *args]))
            self.wait_until(lambda: self.site.in_flight == 0)
            self.assertEqual(done & set(self.site.asked()), set(), "asked for again")
        self.resume()
        self.assert_like_unbroken(*args)

    def test_a_plain_crawl(self):
        self.survive_kills(1)

    def test_with_a_depth(self):
        self.survive_kills(2, "--depth", 6)

    def test_with_sitemaps_and_compression(self):
        self.survive_kills(3, "--sitemap", "--compress")

    def test_with_all_of_them(self):
        self.survive_kills(4, "--sitemap", "--compress", "--depth", 6, "--disk-visited")

    def test_while_retrying_failed_pages(self):
        dice = random.Random(5)
        for args in (), ("--compress",):
            broken = {f"/p/{n}": text("down", 500) for n in range(5, PAGE_COUNT, 9)}
            self.site.rows.update(broken)
            self.sitemapper(self.site.url(), *FAST, *args, "--overwrite")
            sound = {record["url"].removeprefix(self.site.origin)
                     for record in self.stored() if not record["error"]}
            self.site.rows = site_rows()
            for _ in range(6):
                self.kill_at_random(dice, "--resume", "--retry-failed", most_requests=40)
                self.assertEqual(sound & set(self.site.asked()), set(), "asked for again")
            self.sitemapper("--resume", "--retry-failed")
            self.assert_like_unbroken()

    def test_a_power_cut(self):
        """Each file keeps a beginning of its own length, and perhaps zeros for the rest."""
        dice = random.Random(6)
        args = ("--sitemap", "--depth", 4)
        self.sitemapper(self.site.url(), *FAST, *args)
        for _ in range(8):
            for name in "pages.jsonl", "seeds.jsonl", "skipped.jsonl":
                content = (self.folder / "data" / name).read_bytes()
                kept = content[:dice.randint(0, len(content))]
                self.write(f"data/{name}", kept.ljust(dice.choice([0, len(content)]), b"\0"))
            self.resume()
            self.assert_like_unbroken(*args)


class FullDisk(ResumeTest):
    def assert_stopped_whole(self, result, cause):
        self.assertRegex(result.stderr, f"pages.jsonl.*{cause}")
        self.assertNotEqual(self.manifest()["ending"], "complete")
        self.assertTrue(self.stored())

    def test_a_limit_on_file_size(self):
        for size, args in (100_000, ()), (15_000, ("--compress",)):
            def limit():
                resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

            result = self.sitemapper(self.site.url(), *FAST, *args, "--overwrite", status=3,
                                     preexec_fn=limit)
            self.assert_stopped_whole(result, "too large")
            self.resume()
            self.assert_like_unbroken()

    def test_a_file_system_that_fills_up(self):
        disk = self.folder / "data"
        disk.mkdir()
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200k", "tmpfs", disk],
                          capture_output=True).returncode:
            self.skipTest("mounting is not allowed here")
        self.addCleanup(subprocess.run, ["umount", disk], check=True)

        result = self.sitemapper(self.site.url(), *FAST, status=3)
        self.assert_stopped_whole(result, "No space left")
        self.assertEqual(self.records(), self.stored())
        kept = self.stored_targets()
        for args in (), ("--retry-failed",):
            self.assertIn("No space left", self.sitemapper("--resume", *args, status=3).stderr)
            self.assertLessEqual(kept, self.stored_targets())

        subprocess.run(["mount", "-o", "remount,size=20m", disk], check=True)
        self.resume()
        self.assert_like_unbroken()


class Refusing(ResumeTest):
    def assert_refused(self, *args, words, status=2):
        before = self.snapshot()
        self.site.forget()
        self.assertIn(words, self.sitemapper(*args, status=status).stderr)
        self.assertEqual(self.snapshot(), before)
        self.assertEqual(self.site.requests, [])

    def test_a_folder_with_no_crawl(self):
        self.assertIn("no crawl to resume", self.sitemapper("--resume", status=2).stderr)
        self.assertFalse((self.folder / "data").exists())

    def test_a_second_process(self):
        release = self.hold("/p/0")
        first = self.spawn(self.site.url(), *FAST, "--timeout", 600)
        self.wait_until(lambda: self.site.counts["/p/0"])
        for args in ["--resume"], [self.site.url(), "--overwrite"]:
            self.assertIn("in use", self.sitemapper(*args, status=2).stderr)
        release.set()
        self.finish(first)
        self.assert_like_unbroken()

    def test_a_false_start_does_not_block_the_next_try(self):
        site = self.serve({"/": "page"})
        self.sitemapper(site.url("/typo"), "--save", "--dir", "saving", status=3)
        self.sitemapper(site.url("/"), "--save", "--dir", "saving")
        self.sitemapper(site.url("/typo"), status=3)
        self.sitemapper(site.url("/"))
        self.assertEqual(self.snapshot()["pages.jsonl"].count(b"\n"), 1)
        self.assert_refused(site.url("/"), words="already holds a crawl")

        self.sitemapper(site.url("/a"), site.url("/b"), "--overwrite", status=3)
        self.assert_refused(site.url("/"), words="already holds a crawl")

    def test_changes_that_would_spoil_the_result(self):
        self.sitemapper(self.site.url(), *FAST, "--depth", 3, "--max-pages", 5)
        self.assert_refused(self.site.url(), words="already holds a crawl")
        self.assert_refused(self.site.url(), "--overwrite", "--include", "(", words="--include")
        self.assert_refused("--resume", self.site.url("/p/1"), words="other start URLs")
        for change in (["--depth", 2], ["--exclude", "x"], ["--ignore-robots"], ["--compress"],
                       ["--ignore-query"]):
            self.assert_refused("--resume", *change, words=change[0])

        self.resume(self.site.url(), "--depth", 3, "-c", 3, "--threads", 1, "--timeout", 90)
        self.assert_like_unbroken("--depth", 3)

    def test_damage_in_the_middle(self):
        self.sitemapper(self.site.url(), *FAST, "--max-pages", 40)
        lines = self.snapshot()["pages.jsonl"].splitlines(keepends=True)
        self.write("data/pages.jsonl", b"".join([*lines[:16], lines[16][:99], b"\n", *lines[17:]]))
        self.assert_refused("--resume", words="pages.jsonl, line 17", status=3)
        earlier = self.write("earlier.csv", "from an earlier run")
        self.assert_refused("--resume", "-o", earlier, words="pages.jsonl, line 17", status=3)
        self.assertEqual(earlier.read_text(), "from an earlier run")

        self.write("data/pages.jsonl", b"".join(lines[:16] + lines[17:]))
        self.resume()
        self.assert_like_unbroken()

    def test_a_newer_format(self):
        self.sitemapper(self.site.url(), "--max-pages", 1)
        self.write("data/crawl.json", json.dumps({**self.manifest(), "formatVersion": 99}))
        self.assert_refused("--resume", words="formatVersion 99", status=3)

    def test_secrets_are_asked_for_again(self):
        user, header = ("--user", "ann:hunter2"), ("--header", "X-Token: sesame")
        self.sitemapper(self.site.url(), *FAST, *user, *header, "--max-pages", 5)
        self.assert_refused("--resume", *header, words="--user")
        self.assert_refused("--resume", *user, words="--header")

        self.resume(*user, *header, "--max-pages", 10)
        login = base64.b64encode(b"ann:hunter2")
        self.assertEqual({(request.headers["authorization"], request.headers["x-token"])
                          for request in self.site.requests},
                         {(f"Basic {login.decode()}", "sesame")})
        for secret in b"hunter2", b"sesame", login:
            self.assertNotIn(secret, b"".join(self.snapshot().values()))


class OldFolders(SystemTest):
    def test_the_first_format_resumes(self):
        site = self.serve({"/robots.txt": text("User-agent: *\nDisallow: /private"), "*": "Late"})
        shutil.copytree(ROOT / "test/fixtures/format-1", self.folder / "data")
        for path in (self.folder / "data").iterdir():
            path.write_text(path.read_text().replace("http://site.test", site.origin))
        before = self.pages(site)
        left = [skip["url"].removeprefix(site.origin)
                for skip in self.records("data/skipped.jsonl") if skip["reason"] == "limit"]

        self.sitemapper("--resume")
        self.assertEqual(site.asked(), sorted(left))
        self.assertEqual(set(self.pages(site)), {*before, *left})
