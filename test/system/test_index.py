"""The index gives the answers that the pages alone give, whatever has become of it."""

import json
import os
import random
import re
import shutil

from harness import SystemTest
from stored import long_site, page, store

INDEX = "data/.sitemapper-index"


class Index(SystemTest):
    def report(self, crawl="data", **options):
        return self.sitemapper("report", "--json", crawl, **options).stdout

    def test_is_built_once_and_again_after_a_kill(self):
        store(self.folder / "data", long_site(200))
        want = self.report()
        graph = self.folder / INDEX / "graph"
        built = graph.stat()
        self.assertEqual(self.report(), want)
        self.sitemapper("export", "data", "--format", "dot")
        self.assertEqual(graph.stat().st_ctime_ns, built.st_ctime_ns)

        graph.rename(graph.with_name("draft"))
        for process in [self.spawn("report", "--json", "data") for _ in range(3)]:
            self.assertEqual(self.finish(process).stdout, want)
        self.assertEqual(os.listdir(graph.parent), ["graph"])

    def test_sees_a_change_that_keeps_size_and_date(self):
        store(self.folder / "data", [page("/", title="Before")])
        pages = self.folder / "data/pages.jsonl"
        before = pages.stat()
        self.report()
        pages.write_text(pages.read_text().replace("Before", "Behind"))
        os.utime(pages, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertIn("Behind", self.sitemapper("report", "data", "--url", "/").stdout)

    def test_needs_no_room_on_the_disk(self):
        store(self.folder / "data", long_site(200))
        without_room = self.report(under=["prlimit", "--fsize=2000"])
        self.assertEqual(os.listdir(self.folder / INDEX), [])
        self.assertEqual(without_room, self.report())

    def test_goes_to_the_cache_folder_while_its_crawl_exists(self):
        env = {"XDG_CACHE_HOME": str(self.folder / "cache")}
        cache = self.folder / "cache/sitemapper"
        for name in "data", "other":
            store(self.folder / name, [page("/", title=name)])
            self.write(f"{name}/.sitemapper-index", "in the way")
        want = self.report(env=env)
        [graph] = cache.glob("*/graph")
        built = graph.stat()
        self.assertEqual(self.report("./data/", env=env), want)
        self.assertEqual(graph.stat().st_ctime_ns, built.st_ctime_ns)
        self.assertEqual(cache.stat().st_mode & 0o777, 0o700)

        shutil.rmtree(self.folder / "data")
        self.report("other", env=env)
        self.assertEqual([(index / "crawl").resolve().name for index in cache.iterdir()], ["other"])

        shutil.rmtree(cache)
        cache.mkdir()
        cache.chmod(0o777)
        self.report("other", env=env)
        self.assertEqual(os.listdir(cache), [])

    def test_saved_lists_begin_as_the_whole_lists_do(self):
        paths = [f"/{number * 7919 % 20011}" for number in range(20011)]
        store(self.folder / "data",
              [page("/", *paths), page("/gone", status=404),
               *(page(path, "/gone", title=f"T{int(path[1:]) % 150}") for path in paths)])
        first = self.sitemapper("report", "data").stdout
        self.assertIn("lists", os.listdir(self.folder / INDEX))
        self.assertEqual(self.sitemapper("report", "data").stdout, first)
        self.assertEqual(re.findall(r"linked from \S+?(/\d+)\s", first), sorted(paths)[:3])
        saved = json.loads(self.sitemapper("report", "data", "--json", "--top", "9").stdout)
        for name in "overview", "broken", "duplicate-titles", "statuses", "pagerank":
            alone = self.sitemapper("report", "data", "--json", "--top", "9", "--list", name)
            self.assertEqual(saved["lists"][name], json.loads(alone.stdout)["lists"][name], name)

    def test_sees_damage_to_an_array_in_its_own_file(self):
        store(self.folder / "data",
              [page(f"/{number}", title=f"{number} {'x' * 50000}") for number in range(100)])
        (self.folder / "data/pages.jsonl").chmod(0o600)
        want = self.report()
        [array] = (self.folder / INDEX).glob("graph.*")
        self.assertEqual(array.stat().st_mode & 0o777, 0o600)
        sound = array.read_bytes()
        for damaged in sound.replace(b"x", b"y"), sound[:-1], b"":
            array.write_bytes(damaged)
            self.assertEqual(self.report(), want)
            self.assertEqual(array.stat().st_size, len(sound))
            self.assertNotIn(b"yy", array.read_bytes())

    def test_any_damage_is_seen(self):
        store(self.folder / "data", long_site(100))
        want = self.report()
        graph = self.folder / INDEX / "graph"
        sound = graph.read_bytes()
        chance = random.Random(1)
        for _ in range(60):
            at = chance.randrange(chance.choice([24, 400, len(sound)]))
            noise = chance.choice([b"\0" * 8, b"\xff" * 8, chance.randbytes(1)])
            rest = chance.choice([b"", sound[at:], *[sound[at + len(noise):]] * 4])
            graph.write_bytes(sound[:at] + noise + rest)
            self.assertEqual(self.report(), want, (at, noise))

    def test_reads_a_line_of_any_length_once(self):
        sizes = [10, 600_000, 10, 20_000_000, 10]
        store(self.folder / "data",
              [page(f"/{at}", description="x" * size) for at, size in enumerate(sizes)])
        text = self.sitemapper("export", "data", "--format", "jsonl", "-o", "-").stdout
        lines = text.splitlines()
        self.assertEqual([len(json.loads(line)["description"]) for line in lines], sizes)

    def test_several_cores_read_what_one_does(self):
        records = long_site()
        lines = [json.dumps(record, separators=(",", ":"), indent=1 if at % 150 == 0 else None)
                 for at, record in enumerate(records)]
        text = "\n".join(lines) + "\n"
        self.assertGreater(len(text), 5e6)
        self.write("pages.jsonl", text + '{"url":"torn')
        one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
        self.assertEqual(self.report("pages.jsonl"), self.report("pages.jsonl", under=one_core))

        self.write("pages.jsonl", text + "{]\n" + lines[1] + "\n")
        damage = self.sitemapper("report", "pages.jsonl", status=None)
        self.assertIn(f"line {text.count(chr(10)) + 1}: not valid JSON", damage.stderr)
