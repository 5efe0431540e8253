"""--overwrite keeps the old crawl until the new one has two pages."""

import itertools
import shutil
import signal
import threading

from harness import Reply, SystemTest, json_lines, links


class Overwrite(SystemTest):
    def setUp(self):
        super().setUp()
        self.site = self.serve({"/": "<title>old</title>" + links("/a/", "/old"),
                                "*": "<title>old</title>"})
        self.sitemapper(self.site.url(), "--save")
        self.write("data/saved/mine.txt", "mine")
        self.old = self.files()
        self.site.rows.update({"/": "<title>new</title>" + links("/a/", "/new"),
                               "*": "<title>new</title>"})

    def files(self):
        folder = self.folder / "data"
        return {str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None
                for path in folder.rglob("*")}

    def exported(self):
        return json_lines(self.sitemapper("export", "data").stdout)

    def assert_is_new_crawl(self, pages_file):
        pages = self.exported()
        self.assertEqual(sorted((page["url"], page["title"]) for page in pages),
                         [(self.site.url(path), "new") for path in ["/", "/a/", "/new"]])
        files = {name: body for name, body in self.files().items() if body is not None}
        self.assertEqual(set(files), {
            "crawl.json", pages_file, "seeds.jsonl", "skipped.jsonl", "saved/mine.txt",
            "saved/.sitemapper-files", *(page["saved"] for page in pages)})
        for page in pages:
            self.assertIn(b"<title>new", files[page["saved"]])

    def test_a_bad_start_page_changes_nothing(self):
        self.site.rows["/"] = Reply("no", 403)
        for command in ["crawl", "--save"], ["crawl", "--compress"], ["check", "--offline"]:
            result = self.sitemapper(*command, self.site.url(), "--dir=data", "--overwrite",
                                     status=3)
            self.assertIn("data keeps the crawl", result.stderr)
            self.assertEqual(self.files(), self.old)

    def test_nor_does_a_blank_page_or_a_notice(self):
        self.write("sitemap.xml", "old")
        self.site.rows["/help"] = Reply(status=404)
        for page, cause in [("", "is blank"), ("<title>Back soon</title>" + links("/", "/help"),
                                               "leads to no other page")]:
            self.site.rows["/"] = page
            result = self.sitemapper(self.site.url(), "--dir=data", "--overwrite", "--save",
                                     "-o", "sitemap.xml", status=3)
            self.assertIn(cause, result.stderr)
            self.assertIn("data keeps the crawl", result.stderr)
            self.assertEqual(self.files(), self.old)
        self.assertEqual((self.folder / "sitemap.xml").read_text(), "old")

    def test_one_page_replaces_the_crawl_if_no_more_were_asked_for(self):
        shutil.copytree(self.folder / "data", self.folder / "kept")
        for url, *options in ["/", "--depth=0"], ["/", "--under=/none"], ["/new"]:
            shutil.copytree(self.folder / "kept", self.folder / "data", dirs_exist_ok=True)
            result = self.sitemapper(self.site.url(url), "--overwrite", *options)
            self.assertNotIn("(0 B)", result.stderr)
            self.assertEqual([page["title"] for page in self.exported()], ["new"])

    def test_a_signal_before_the_first_page_changes_nothing(self):
        done = threading.Event()
        self.addCleanup(done.set)
        self.site.rows["/"] = lambda _: (done.wait(), "late")[-1]
        for number in signal.SIGKILL, signal.SIGINT:
            self.site.forget()
            process = self.spawn(self.site.url(), "--save", "--overwrite")
            self.wait_until(self.site.asked)
            process.send_signal(number)
            self.assertNotIn("--resume", self.finish(process, None).stderr)
            self.assertEqual(len(self.exported()), 3)
        self.assertEqual(self.files(), self.old)

    def test_a_kill_at_any_step_leaves_one_crawl_whole(self):
        shutil.copytree(self.folder / "data", self.folder / "kept")
        outcomes = set()
        for options, pages_file in ([], "pages.jsonl"), (["--compress"], "pages.jsonl.zst"):
            for call in "/^rename", "/^unlink", "/^link", "fsync":
                for number in itertools.count(1):
                    shutil.rmtree(self.folder / "data")
                    shutil.copytree(self.folder / "kept", self.folder / "data")
                    result = self.signal_at_call(call, number, signal.SIGKILL, self.site.url(),
                                                 "--save", "--overwrite", "--threads=1", *options)
                    with self.subTest(options=options, call=call, number=number):
                        outcomes.add(self.check_and_resume(pages_file))
                    if result.returncode != -signal.SIGKILL:
                        break
        self.assertEqual(outcomes, {"old", "new"})

    def check_and_resume(self, pages_file):
        (title,) = {page["title"] for page in self.exported()}
        if title == "old":
            self.assertLessEqual(self.old.items(), self.files().items())
        else:
            self.sitemapper("--resume")
            self.assert_is_new_crawl(pages_file)
        return title
