"""--save."""

import gzip
import os

from harness import Reply, SystemTest, links, redirect, text


class Save(SystemTest):
    def files(self):
        return {str(path.relative_to(self.folder / "data"))
                for path in (self.folder / "data/saved").rglob("*") if path.is_file()}

    def body(self, record):
        return (self.folder / "data" / record["saved"]).read_bytes()

    def test_keeps_each_page_and_nothing_else(self):
        odd = ["/a", "/A", "/a/", "/..%2F..%2Fx", "/%00%0A", "/" + "n" * 3000, "/d" * 900, "/a?"]
        site = self.serve({"/": links(*odd, "/packed", "/t", "/r", "/gone"), "/gone": None,
                           "/packed": Reply(gzip.compress(b"\xe9"),
                                            headers={"Content-Encoding": "gzip"}),
                           "/t": text("t"), "/r": redirect("/a"), "*": lambda r: r.target})
        self.sitemapper(site.url(), "--save", "--no-trap-guard", "-o", "list.csv")
        pages = self.pages(site)
        for target in odd:
            self.assertEqual(self.body(pages[target]), target.encode())
        self.assertEqual(self.body(pages["/packed"]), b"\xe9")
        self.assertEqual([pages[target]["saved"] for target in ("/t", "/r", "/gone")], [None] * 3)
        self.assertEqual(len(self.files()), len(odd) + 3)

    def test_overwrite_removes_only_its_own(self):
        site = self.serve({"/": links("/a/b/", "/c/"), "*": "page"})
        self.sitemapper(site.url(), "--save")
        mine = f"saved/http/127.0.0.1~{site.port}/c/mine.html"
        self.write("data/" + mine, "mine")
        self.sitemapper(site.url(), "--overwrite")
        self.assertEqual(self.files(), {mine})
        self.assertEqual(os.listdir((self.folder / "data" / mine).parents[1]), ["c"])

    def test_replaces_no_other_file_and_follows_no_link(self):
        site = self.serve({"/": "page"})
        mine = self.write(f"data/saved/http/127.0.0.1~{site.port}/index.html", "mine")
        self.assertIn("in the way", self.sitemapper(site.url(), "--save", status=3).stderr)
        self.sitemapper(site.url(), "--save", "--overwrite", status=3)
        self.assertEqual(mine.read_text(), "mine")

        outside = self.write("outside/file", "").parent
        (self.write("linked/saved/file", "").parent / "http").symlink_to(outside)
        self.sitemapper(site.url(), "--save", "--dir", "linked", status=3)
        self.assertEqual(os.listdir(outside), ["file"])

        host = outside / f"127.0.0.1~{site.port}"
        host.mkdir()
        self.sitemapper(site.url(), "--save", "--dir", "linked", "--overwrite", status=3)
        self.assertEqual(os.listdir(host), [])

    def test_resumes_after_a_kill_and_mends_lost_files(self):
        targets = [f"/{n}" for n in range(300)]
        site = self.serve({"/": links(*targets), "*": lambda r: Reply(r.target, delay=0.01)})
        crawl = self.spawn(site.url(), "--save", "-c", 4)
        self.wait_until(lambda: len(site.requests) > 150)
        crawl.kill()
        crawl.wait()
        self.sitemapper("--resume")
        pages = self.pages(site)
        self.assertEqual(len(self.files()), len(pages) + 1)

        (self.folder / "data" / pages["/1"]["saved"]).unlink()
        self.write("data/" + pages["/2"]["saved"], "")
        site.forget()
        self.sitemapper("--resume")
        self.assertEqual(site.asked(), ["/1", "/2"])
        pages = self.pages(site)
        self.assertEqual([self.body(pages[target]).decode() for target in targets], targets)
