"""No command and no format costs the user a file, however the run ends."""

import contextlib
import json
import os
import resource
import shutil
import signal
import sqlite3
import stat
import subprocess
import threading

from harness import Reply, SystemTest, links, redirect, text
from stored import SITE, page, store

OLD = b"what the user had\n"
FORMATS = [["--format", name, "-o", "out"]
           for name in ["jsonl", "csv", "urls", "sitemap", "sqlite", "graphml", "gexf", "dot",
                        "nodes", "edges", "gocrawl", "natto"]]
FORMATS += [["--format", "urls", "-o", "out", "--failed-output", "side"],
            ["--format", "nodes", "-o", "out", "--edges-output", "side"]]

# Commands that still lack a start URL.
LIVE = [["crawl", *options] for options in FORMATS]
LIVE += [["check", "--offline", "--format", name, "-o", "out"]
         for name in ["text", "json", "csv", "junit", "baseline"]]
LIVE += [["download", "--manifest", "out"], ["gocrawl", "-dir=go"]]

# Commands that still lack a stored crawl.
STORED = [["export", *options] for options in FORMATS]
STORED += [["report", "--list", "broken", "--format", name, "-o", "out"]
           for name in ["text", "json", "csv"]]
STORED += [["diff", "--format", name, "-o", "out", "older"] for name in ["text", "json"]]
STORED += [["view", "-o", "out"]]


def outputs_of(command):
    if command[0] == "gocrawl":
        return ["go/pages.jsonl"]
    return [name for name in ["out", "side"] if name in command]


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))


class OutputTest(SystemTest):
    def setUp(self):
        super().setUp()
        store(self.folder / "older", [page("/")])
        store(self.folder / "data", [page("/", "/gone", *(f"/{n}" for n in range(99))),
                                     page("/gone", status=404),
                                     *(page(f"/{n}") for n in range(99))])
        self.site = self.serve({"/": links("a/", "f.bin"), "/a/": links("b/", "/gone"),
                                "/a/b/": "end", "/f.bin": text("bytes")})

    def read(self, name):
        return (self.folder / name).read_bytes()

    def drafts(self):
        return sorted(str(path.relative_to(self.folder))
                      for path in self.folder.rglob("*.partial*")
                      if not path.name.endswith("-journal"))

    def export(self, *options, **settings):
        return self.sitemapper("export", "data", "--format", "urls", *options, **settings)


class Matrix(OutputTest):
    def each(self, commands, operand, run, names_drafts=True):
        """`run` makes the command fail, and returns its result."""
        for command in commands:
            with self.subTest(" ".join(command)):
                for path in self.folder.rglob("*.partial*"):
                    path.unlink()
                for name in outputs_of(command):
                    self.write(name, OLD)
                result = run(*command, operand)
                self.assertEqual({self.read(name) for name in outputs_of(command)}, {OLD})
                for draft in self.drafts() if names_drafts else []:
                    self.assertIn(draft, result.stderr)

    def fails(self, *args, **options):
        return self.sitemapper(*args, status=3, **options)

    def test_success_replaces_the_file_and_leaves_no_draft(self):
        for command in [[*c, self.site.url()] for c in LIVE] + [[*c, "data"] for c in STORED]:
            with self.subTest(" ".join(command)):
                for name in outputs_of(command):
                    self.write(name, OLD)
                self.assertIn(self.sitemapper(*command, status=None).returncode, (0, 1))
                for name in outputs_of(command):
                    self.assertNotIn(OLD, self.read(name))
                    self.assertTrue(self.read(name))
                self.assertEqual(self.drafts(), [])

    def test_a_bad_start_page(self):
        self.site.rows["/"] = Reply("no", 403)
        self.each(LIVE, self.site.url(), self.fails)

    def test_a_damaged_crawl(self):
        self.sitemapper(self.site.url(), "--dir", "halted", "--max-pages", 2)
        for name in "data/pages.jsonl", "halted/pages.jsonl":
            lines = self.read(name).splitlines(keepends=True)
            self.write(name, b"".join([*lines[:-1], b"garbage\n", lines[-1]]))
        self.each(STORED, "data", self.fails)
        self.each([[*c, "--resume", "--dir"] for c in FORMATS], "halted", self.fails)

    def test_a_stored_crawl_that_failed(self):
        store(self.folder / "refused", [page("/", status=403)], ending="no_start_page")
        self.each(STORED, "refused", self.fails)
        self.assertNotIn("no changes", self.fails("diff", "refused", "refused").stderr)
        store(self.folder / "away", [page("/", "/a")], ending="site_away")
        store(self.folder / "killed", [], ending="running")
        store(self.folder / "cut", [page("/b")], ending="interrupted")
        for crawls in ["away"], ["killed"], ["away", "cut"]:
            self.each([["export", "--format", "sitemap", "-o", "out", *crawls[:-1]]], crawls[-1],
                      self.fails)
        self.assertIn(SITE, self.fails("export", "away").stdout)
        for name in "urls", "dot", "csv":
            self.write("out", OLD)
            self.sitemapper("export", "cut", "--format", name, "-o", "out")
            self.assertIn(f"{SITE}/b".encode(), self.read("out"))

    def test_a_crawl_is_complete_though_no_page_is_fit_for_its_sitemap(self):
        self.site.rows["/"] = '<meta name="robots" content="noindex">Hidden'
        result = self.fails(self.site.url(), "--dir", "hidden", "-o", "s.xml")
        self.assertNotIn("--resume", result.stderr)
        self.assertEqual(json.loads(self.read("hidden/crawl.json"))["ending"], "complete")

    def test_a_web_page_in_place_of_a_listing(self):
        self.site.rows.update({"/notice/": "<title>Back soon</title>",
                               "/private/": redirect("/login"), "/login": links("/help"),
                               "/help": "Ask us", "/": "Welcome"})
        for folder in "/notice/", "/private/":
            self.each([["download", "--manifest", "out"]], self.site.url(folder),
                      lambda *args: self.sitemapper(*args, status=1))
        self.site.rows.update({"/empty/": "<title>Index of /empty/</title>", "/": links("f.bin")})
        self.sitemapper("download", "--yes", self.site.url("/empty/"))
        self.sitemapper("download", "--yes", self.site.url(), "--exclude", "bin$")
        self.site.rows["/notice/"] = links("/f.zip")
        self.sitemapper("download", "--yes", self.site.url("/notice/"), "--linked-files",
                        "--exclude", "zip$")

    def test_a_full_disk(self):
        def run(*args):
            return self.fails(*args, preexec_fn=limit_file_size)

        self.each(LIVE, self.site.url(), run)
        self.each(STORED, "data", run)

    def signal_each(self, number):
        def while_crawling(*args):
            asked, done = threading.Event(), threading.Event()
            self.addCleanup(done.set)
            self.site.rows["/a/b/"] = lambda _: (asked.set(), done.wait(), "end")[-1]
            process = self.spawn(*args)
            self.wait_until(lambda: asked.is_set() or process.poll() is not None)
            process.send_signal(number)
            return self.finish(process, -number if number == signal.SIGKILL else 128 + number)

        def when_all_is_written(*args):
            result = self.signal_at_call("fdatasync", 1, number, *args)
            self.assertEqual(result.returncode, -number)
            self.assertIn("out.partial", self.drafts())
            return result

        self.each(LIVE, self.site.url(), while_crawling, number != signal.SIGKILL)
        self.each(STORED, "data", when_all_is_written, number != signal.SIGKILL)

    def test_sigint(self):
        self.signal_each(signal.SIGINT)

    def test_kill(self):
        self.signal_each(signal.SIGKILL)


class Drafts(OutputTest):
    def test_a_draft_has_what_was_written_and_replaces_no_other(self):
        self.write("out", OLD)
        self.write("out.partial", OLD)
        self.write("data/skipped.jsonl", "garbage\n")
        result = self.export("-o", "out", status=3)
        self.assertIn("out is unchanged; what this run wrote is in out.partial-2", result.stderr)
        self.assertEqual(self.read("out.partial"), OLD)
        self.assertTrue(self.read("out.partial-2").startswith(f"{SITE}/\n{SITE}/0\n".encode()))

    def test_a_new_file_of_lines_can_be_followed(self):
        done = threading.Event()
        self.addCleanup(done.set)
        self.site.rows["/a/"] = lambda _: (done.wait(), "end")[-1]
        process = self.spawn(self.site.url(), "-o", "new.txt")
        self.wait_until(lambda: (self.folder / "new.txt").exists() and self.read("new.txt"))
        done.set()
        self.finish(process)

    def test_a_new_document_appears_whole_or_not_at_all(self):
        self.sitemapper("view", "data", "-o", "map.html", status=3, preexec_fn=limit_file_size)
        self.site.rows["/"] = Reply("no", 403)
        self.sitemapper(self.site.url(), "-o", "s.xml", status=3)
        self.assertEqual(sorted(os.listdir(self.folder)), ["data", "older"])

    def test_a_split_sitemap_stays_whole_when_killed(self):
        store(self.folder / "big", [{"url": f"{SITE}/{n}", "status": 200,
                                     "contentType": "text/html"} for n in range(50_001)])
        names = ["s.xml", "s-1.xml", "s-2.xml"]
        for name in names:
            self.write(name, OLD)
        self.signal_at_call("fdatasync", 3, signal.SIGKILL, "export", "big", "-o", "s.xml")
        self.assertEqual([self.read(name) for name in names], [OLD] * 3)
        self.assertEqual(self.drafts(), sorted(name + ".partial" for name in names))

    def test_a_name_of_the_greatest_length(self):
        self.write("x" * 255, OLD)
        self.export("-o", "x" * 255)
        self.assertEqual(self.read("x" * 255).decode(), self.export().stdout)

    def test_a_database_that_is_open_elsewhere(self):
        for mode in "wal", "delete":
            with self.subTest(mode):
                self.sitemapper("export", "older", "-o", "p.db")
                reader = sqlite3.connect(self.folder / "p.db", isolation_level=None)
                reader.executescript(f"PRAGMA journal_mode = {mode}; CREATE TABLE mine (x); BEGIN")
                count = "SELECT count(*) FROM pages"
                self.assertEqual(reader.execute(count).fetchone(), (1,))
                self.sitemapper("export", "data", "-o", "p.db")
                with contextlib.closing(sqlite3.connect(self.folder / "p.db")) as fresh:
                    self.assertEqual(fresh.execute(count).fetchone(), (101,))
                    self.assertEqual(reader.execute(count).fetchone(), (1,))
                    reader.close()
                    self.assertEqual(fresh.execute("PRAGMA integrity_check").fetchone(), ("ok",))


class KindsOfFile(OutputTest):
    def setUp(self):
        super().setUp()
        self.want = self.export().stdout.encode()

    def test_a_symbolic_link_stays_one(self):
        self.write("deep/real", OLD)
        (self.folder / "deep/hop").symlink_to("real")
        for link, target in ("link", "deep/hop"), ("dangling", "deep/new"):
            (self.folder / link).symlink_to(target)
            self.export("-o", link)
            self.assertTrue((self.folder / link).is_symlink())
            self.assertEqual(self.read(target), self.want)
        self.assertEqual(self.read("deep/real"), self.want)

    def test_permissions_stay_and_a_new_file_obeys_the_umask(self):
        self.write("out", OLD).chmod(0o604)
        for name, mode in ("out", 0o604), ("new", 0o640):
            self.sitemapper("report", "data", "-o", name, umask=0o027)
            self.assertEqual(stat.S_IMODE((self.folder / name).stat().st_mode), mode)

    def test_a_pipe_and_a_descriptor_are_written_directly(self):
        os.mkfifo(self.folder / "pipe")
        process = self.spawn("export", "data", "--format", "urls", "-o", "pipe")
        self.assertEqual(self.read("pipe"), self.want)
        self.finish(process)
        with self.write("log", OLD).open("a") as log:
            self.export("-o", "/dev/stdout", stdout=log)
        self.assertEqual(self.read("log"), OLD + self.want)

    def without_privileges(self):
        return ["setpriv", "--bounding-set=-all"] if os.geteuid() == 0 else []

    def test_a_read_only_file_is_refused(self):
        self.write("out", OLD).chmod(0o444)
        result = self.export("-o", "out", status=3, under=self.without_privileges())
        self.assertIn("Permission denied", result.stderr)
        self.assertEqual(self.read("out"), OLD)

    def test_a_file_in_a_read_only_folder(self):
        self.write("locked/out", OLD * 999).parent.chmod(0o555)
        self.export("-o", "locked/out", under=self.without_privileges(),
                    env={"TMPDIR": str(self.folder)})
        self.assertEqual((self.read("locked/out"), self.drafts()), (self.want, []))

    def test_a_mounted_file(self):
        if subprocess.run(["unshare", "-rm", "true"]).returncode:
            self.skipTest("no mount namespaces")
        self.write("outside", OLD)
        self.write("out", "")
        self.export("-o", "out", under=["unshare", "-rm", "sh", "-c",
                                        'mount --bind outside out && exec "$@"', "sh"])
        self.assertEqual((self.read("outside"), self.drafts()), (self.want, []))


class Extensions(OutputTest):
    def test_one_that_promises_another_format_is_refused(self):
        rows = [(["report", "data"], "r.xlsx", "text, json, csv"),
                (["diff", "older", "data"], "d.CSV", "text, json"),
                (["check", self.site.url()], "c.sqlite", "junit"),
                (["view", "data"], "map.png", ".html"),
                (["download", self.site.url()], "files.csv", ".txt"),
                (["export", "data"], "x.warc.gz", "jsonl, csv"),
                (["report", "data"], "r.json.gz", "compressor")]
        for command, name, words in rows:
            with self.subTest(name):
                self.assertIn(words, self.sitemapper(*command, "-o", name, status=2).stderr)
                self.assertFalse((self.folder / name).exists())
        self.sitemapper("report", "data", "--json", "-o", "r.yaml")


class Inputs(OutputTest):
    def refused(self, name, *command, **options):
        before = self.read(name)
        self.assertIn("write somewhere else", self.sitemapper(*command, status=2, **options).stderr)
        self.assertEqual(self.read(name), before)

    def test_no_output_is_an_input_by_any_name(self):
        url = self.site.url()
        cookies = "127.0.0.1\tFALSE\t/\tFALSE\t0\ta\tb\n"
        rows = [(url, ["check", "--urls", "in", "-o"]),
                (url, ["--urls", "in", "--format=urls", "-o"]),
                (url, ["--urls", "in", "-o", "x.txt", "--failed-output"]),
                (url, ["download", "--input", "in", "--manifest"]),
                ("/gone", ["check", url, "--baseline", "in", "-o"]),
                (url, ["check", "--urls", "in", "--format=baseline", "-o"]),
                (cookies, [url, "--cookies", "in", "--format=nodes", "--edges-output"]),
                ("machine a login b password c", [url, "--netrc-file", "in", "-o"]),
                ("pem", [url, "--cacert", "in", "-o"]),
                ("top: 3", ["report", "data", "--config", "in", "-o"]),
                ("{}", ["view", "data", "--config", "in", "-o"]),
                ("{}", ["diff", "older", "data", "--config", "in", "-o"])]
        self.write("in", "")
        (self.folder / "soft").symlink_to("in")
        (self.folder / "hard").hardlink_to(self.folder / "in")
        for content, command in rows:
            self.write("in", content + "\n")
            for name in "in", "data/../in", "soft", "hard":
                with self.subTest(command=command, name=name):
                    self.refused("in", *command, name)

    def test_inputs_that_the_command_line_does_not_name(self):
        url = self.site.url()
        with self.write("list", url).open() as stdin:
            self.refused("list", "--urls", "-", "-o", "list", stdin=stdin)
        with (self.folder / "list").open("a") as stdout:
            self.refused("list", "check", "--urls", "list", stdout=stdout)
        self.write("profile", "urls: list\noutput: list\n")
        self.refused("list", "--config", "profile")
        self.write(".netrc", "machine a login b password c")
        self.refused(".netrc", url, "--netrc", "-o", ".netrc")
        shutil.copy(self.folder / "data/pages.jsonl", self.folder / "lone")
        with (self.folder / "lone").open() as stdin:
            self.refused("lone", "export", "-", "-o", "lone", stdin=stdin)

        self.write("jar", "127.0.0.1\tFALSE\t/\tFALSE\t0\ta\tb\n")
        self.sitemapper(url, "--cookies", "jar", "--dir", "halted", "--max-pages", 1)
        self.refused("jar", "--resume", "--dir", "halted", "-o", "jar")
        self.write("public/index.html", "page")
        self.refused("public/index.html", "check", "public", "--offline", "--format=text", "-o",
                     "public/index.html")

    def test_a_baseline_is_refreshed_in_place(self):
        self.write("known", "/gone\n/mended\n")
        self.sitemapper("check", self.site.url(), "--offline", "--baseline", "known",
                        "--format=baseline", "-o", "known")
        self.assertEqual(self.read("known").splitlines()[1:], [b"/gone"])

    def test_two_outputs_cannot_be_one_file(self):
        (self.folder / "link").symlink_to("out")
        for exists in False, True:
            if exists:
                self.write("out", OLD)
            for options in FORMATS[-2:]:
                result = self.sitemapper("export", "data", *options[:-1], "link", status=2)
                self.assertIn("two outputs", result.stderr)
                self.assertEqual(((self.folder / "out").exists(), self.drafts()), (exists, []))
