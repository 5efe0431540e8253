"""What `download` finds, what it calls the files, and its manifest and preview."""

import itertools
import os
import pty
import select
import subprocess
import sys

from harness import Reply, Server, links, redirect, text
from servers import Apache, environment_without_proxies
from shelf import MODIFIED_SECONDS, DownloadTest, File, gets, listing

APACHE_CONFIG = """
AddEncoding x-gzip .gz
IndexOptions FancyIndexing HTMLTable
Options Indexes FollowSymLinks
"""

TREE = {"a b#1%.txt": b"one", "README": b"plain", "empty.bin": b"", "-rf": b"dash",
        "x:y&z+é.tar.gz": b"\x1f\x8b not unpacked", "2031/12/31/q?.csv": b"1,2", "sub/deep/f": b"f"}


class Python(Server):
    def __init__(self, root):
        super().__init__()
        self.root = root

    def command(self):
        return [sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", self.root,
                str(self.port)]


class RealIndexes(DownloadTest):
    def setUp(self):
        super().setUp()
        self.folder.chmod(0o755)
        self.root = self.folder / "site"
        for name, content in {**TREE, "../other.txt": b"no", "page.html": b"<p>no"}.items():
            os.utime(self.write("site/pub/" + name, content), (0, MODIFIED_SECONDS))

    def check(self, server):
        self.download(server.url("/pub"))
        self.assert_files(TREE)
        self.assertEqual({(self.folder / "out" / name).stat().st_mtime for name in TREE},
                         {MODIFIED_SECONDS})
        os.utime(self.write("site/pub/README", b"older"), (0, MODIFIED_SECONDS - 5))
        self.assertIn(f"1 file transferred to out, {len(TREE) - 1} unchanged",
                      self.download(server.url("/pub/")).stderr)
        self.assert_files({**TREE, "README": b"older"})

    def test_nginx(self):
        self.check(self.nginx(f"root {self.root}; autoindex on; gzip on; gzip_types *;"
                              "gzip_min_length 1;"))

    def test_apache(self):
        self.check(self.enterContext(Apache(self.root, "mpm_event autoindex", APACHE_CONFIG)))

    def test_python(self):
        self.check(self.enterContext(Python(self.root)))

    def test_a_tree_may_reuse_its_names(self):
        names = ["/".join(path) + "/f.txt" for depth in range(1, 7)
                 for path in itertools.product("abc", repeat=depth)]
        files = {name: name.encode() for name in [*names, "d/" * 16 + "f.txt"]}
        for name, content in files.items():
            self.write("site/tree/" + name, content)
        server = self.nginx(f"root {self.root}; autoindex on;")
        self.assertNotIn("warning", self.download(server.url("/tree/")).stderr)
        self.assert_files(files)

    def make_loops(self):
        self.write("site/loop/f.txt", b"f")
        self.write("site/loop/s/g.txt", b"g")
        (self.root / "loop/self").symlink_to(".")
        (self.root / "loop/s/up").symlink_to("..")
        rounds = ["".join(way) for count in range(4)
                  for way in itertools.product(["self/", "s/up/"], repeat=count)]
        return {way + name: name[-5:-4].encode() for way in rounds for name in ("f.txt", "s/g.txt")}

    def test_a_loop_of_symbolic_links_ends(self):
        files = self.make_loops()
        nginx = self.nginx(f"root {self.root}; autoindex on;")
        apache = self.enterContext(Apache(self.root, "mpm_event autoindex", APACHE_CONFIG))
        python = self.enterContext(Python(self.root))
        for to, server in ("nginx", nginx), ("apache", apache), ("python", python):
            stderr = self.download(server.url("/loop/"), to=to).stderr
            self.assertIn("2 loops of symbolic links", stderr)
            self.assert_files(files, to)
        self.download(nginx.url("/loop/" + "self/" * 12), to="inside")
        self.assert_files(files, "inside")
        self.assertNotIn("warning", self.download(nginx.url("/loop/"), "--depth", 7).stderr)

    def test_a_deep_tree_is_not_cut(self):
        files = {"a/" * depth + "f.txt": b"%d" % depth for depth in range(80)}
        files.update({"c/" * depth + "g.txt": b"%d" % depth for depth in range(36)})
        files["b/" * 40 + "end.txt"] = b"end"
        for name, content in files.items():
            self.write("site/deep/" + name, content)
        server = self.nginx(f"root {self.root}; autoindex on;")
        self.assertNotIn("warning", self.download(server.url("/deep/")).stderr)
        self.assert_files(files)

    def test_aria2c_takes_the_manifest(self):
        server = self.nginx(f"root {self.root}; autoindex on;")
        self.sitemapper("download", server.url("/pub/"), "--manifest", "list")
        self.assertEqual(sorted(os.listdir(self.folder)), ["list", "site"])
        self.assertIn("/pub/README\n  out=README\n# bytes=5\n",
                      (self.folder / "list").read_text())
        said = subprocess.check_output(["aria2c", "--no-conf", "-i", "list", "-d", "theirs"],
                                       cwd=self.folder, env=environment_without_proxies())
        self.assertNotIn(b"WARN", said)
        self.assert_files(TREE, "theirs")
        self.download("--input", "list")
        self.assert_files(TREE)


class Finding(DownloadTest):
    def test_paths_follow_the_options(self):
        site = self.serve({"/pub/a/": listing("s/"), "/pub/a/s/": listing("f.zip", "p.html"),
                           "/pub/a/s/f.zip": File(b"f"), "/pub/a/s/p.html": "<p>"})
        rows = [([], ["s/f.zip"]), (["--full-path"], ["pub/a/s/f.zip"]),
                (["--keep-host", "--strip", "/pub/"], [f"127.0.0.1:{site.port}/a/s/f.zip"]),
                (["--strip", "s"], ["f.zip"]), (["--html"], ["s/f.zip", "s/p.html"]),
                (["--html", "--include", "zip$"], ["s/f.zip"]), (["--depth", 1], [])]
        for number, (options, names) in enumerate(rows):
            self.download(site.url("/pub/a/"), *options, to=str(number))
            self.assertCountEqual(self.files(str(number)), names, options)

    def test_odd_names_stay_inside_and_apart(self):
        hrefs = ["..%2F..%2Fup", "%2e%2e%2fup", "a%00b", "a%0A%20dir=x", "%1B[2J", "%FF", "%20s%20",
                 ".sitemapper/ledger", "n" * 300 + "1.zip", "n" * 300 + "2.zip", "A.zip", "%41.zip",
                 "A.zip?v=2", "get?id=1", "get?id=2", "d", "d/f", "e//f", "e/f", "${HOME}"]
        site = self.serve({"/p/": listing(*hrefs), "*": lambda request: text(request.target)})
        self.sitemapper("download", site.url("/p/"), "-o", "list")
        self.assertEqual(len((self.folder / "list").read_text().splitlines()), 3 * len(hrefs))
        self.download(site.url("/p/"), to="deep/out")
        files = self.files("deep/out")
        self.assertEqual(len(set(files.values())), len(hrefs))
        self.assertEqual(os.listdir(self.folder / "deep"), ["out"])
        self.assertEqual(files["get@id=2"], b"/p/get?id=2")
        self.download("-i", "list")
        self.assert_files(files)

    def test_takes_direct_urls_and_what_pages_link_to(self):
        other = self.serve_other({"*": File(b"other")})
        site = self.serve({
            "/doc/page": links("a.pdf", "/far/b.pdf", "/far/", other.url("/c.zip"), other.url("/"),
                               "moved.zip", "dead.html"), "/doc/dead.html": None,
            "/doc/moved.zip": redirect(other.url("/blob")), "/latest": redirect("/v/v2.zip"),
            "*": File(b"own")})
        result = self.download(site.url("/doc/page"), site.url("/x/y.iso"), site.url("/latest"),
                               "--user", "me:secret")
        self.assert_files({"a.pdf": b"own", "moved.zip": b"other", "y.iso": b"own",
                           "v2.zip": b"own"})
        self.assertIn("--linked-files", result.stderr)
        self.assertIn("authorization", gets(site, "/x/y.iso")[0].headers)

        self.download(site.url("/doc/page"), "--linked-files", "--user", "me:secret", to="all")
        self.assertCountEqual(self.files("all"), [
            "a.pdf", "moved.zip", f"127.0.0.1:{site.port}/far/b.pdf",
            f"127.0.0.2:{other.port}/c.zip"])
        self.assertEqual([r for r in other.requests if "authorization" in r.headers], [])
        self.assertNotIn("/", other.asked())
        self.assertNotIn("/far/", site.asked())

    def test_with_a_login_listed_files_are_no_actions(self):
        files = ["remove.sh", "delete.py", "purge", "logout.conf", "trash/README"]
        site = self.serve({
            "/p/": listing(*files[:-1], "trash/", "delete.php", "logout", "x?action=delete"),
            "/p/trash/": listing("README", "5/delete"), "*": File(b"x")})
        result = self.download(site.url("/p/"), "--user", "me:secret")
        self.assertCountEqual(self.files(), files)
        self.assertIn("left out 4 URLs that may be actions", result.stderr)

    def test_lists_failures(self):
        site = self.serve({"/": listing("ok.zip", "gone.zip", "shut/", "login.zip", "no.zip"),
                           "/robots.txt": text("User-agent: *\nDisallow: /no"),
                           "/ok.zip": File(b"ok"), "/shut/": Reply(status=403),
                           "/login.zip": redirect("/form"), "/form": "<form>"})
        stderr = self.download(site.url(), status=1).stderr
        for words in ("/gone.zip: HTTP status 404", "/shut/: HTTP status 403", "robots.txt",
                      "/login.zip: it redirects to a web page"):
            self.assertIn(words, stderr)
        self.assert_files({"ok.zip": b"ok"})
        self.assertNotIn("/no.zip", site.asked())

    def test_a_missing_file_is_a_failure_and_a_missing_folder_no_start(self):
        site = self.serve({"/latest": redirect("/c.zip")})
        stderr = self.download(*map(site.url, ("/a.zip", "/README", "/latest")), status=1).stderr
        self.assertEqual(stderr.count("HTTP status 404"), 3)
        self.download(site.url("/pub/"), status=3)

    def test_the_start_folder_may_be_spelled_otherwise(self):
        index = listing("a.zip", "/%7Eme/c%2B%2B/", "/%7eme/c++/b.zip", "/%7Eme/no.zip")
        site = self.serve({"*": lambda r: index if r.target.endswith("/") else File(b"x")(r)})
        self.download(site.url("/~me/c++/"))
        self.assert_files({"a.zip": b"x", "b.zip": b"x"})

    def test_a_listing_may_lack_its_slash(self):
        site = self.serve({"/pub": listing("/pub/a.zip", "/pub/s", "/no.zip"),
                           "/pub/s": listing("/pub", "/pub/s/b.zip"), "*": File(b"x")})
        self.download(site.url("/pub"))
        self.assert_files({"a.zip": b"x", "s/b.zip": b"x"})

    def test_a_file_may_be_mislabelled_as_html(self):
        site = self.serve({"/": listing("a.zip"), "/a.zip": Reply(b"PK", type="text/html")})
        self.assertIn("out=a.zip", self.sitemapper("download", site.url(), "-o", "-").stdout)
        for to, target in (("listed", "/"), ("named", "/a.zip")):
            self.download(site.url(target), to=to)
            self.assert_files({"a.zip": b"PK"}, to)

    def test_other_sites_get_no_cookies_from_the_file(self):
        other = self.serve_other({"*": File(b"other")})
        site = self.serve({"/": listing("a.zip", other.url("/b.zip")),
                           "/a.zip": redirect(other.url("/blob"))})
        self.write("jar", "".join(f"{server.host}\tFALSE\t/\tFALSE\t0\tid\tsecret\n"
                                  for server in (site, other)))
        self.download(site.url(), "--cookies", "jar", "--linked-files")
        self.assertEqual(len(self.files()), 2)
        self.assertEqual(gets(site, "/a.zip")[0].headers["cookie"], "id=secret")
        self.assertEqual([r.target for r in other.requests if "cookie" in r.headers], [])
        self.write("list", f"{site.url('/a.zip')}\n{other.url('/b.zip')}\n")
        self.download("-i", "list", "--cookies", "jar", status=2)

    def test_where_the_start_lands_keeps_its_cookies(self):
        other = self.serve_other({"/": Reply(listing("a.zip"), headers={"Set-Cookie": "a=b"}),
                                  "*": File(b"x")})
        self.download(self.serve({"/": redirect(other.url())}).url())
        self.assertEqual(gets(other, "/a.zip")[0].headers["cookie"], "a=b")

    def test_a_public_file_cannot_redirect_to_a_private_address(self):
        """The public site exists only inside a proxy on loopback."""
        private = self.serve_other({"*": File(b"secret")})
        proxy = self.serve({"http://site.example/": listing("a.zip"),
                            "http://site.example/a.zip": redirect(private.url("/f"))})
        self.write("list", "http://site.example/a.zip\n")
        env = {"no_proxy": private.host}
        for source in (["http://site.example/"], ["-i", "list"]):
            for robots in ([], ["--ignore-robots"]):
                result = self.download(*source, *robots, "--proxy", proxy.origin, env=env, status=1)
                self.assertIn("--allow-private", result.stderr)
        self.assertEqual(private.connections, 0)
        self.download("-i", "list", "--proxy", proxy.origin, "--allow-private", env=env)
        self.assert_files({"a.zip": b"secret"})

    def test_resumes_a_stored_spidering(self):
        site = self.serve({"/p/": listing("a.zip", "s/"), "/p/s/": listing("b.zip"),
                           "*": File(b"x")})
        self.download(site.url("/p/"), "--dir", "crawl", "--max-pages", 2)
        self.download("--dir", "crawl", "--resume")
        self.assert_files({"a.zip": b"x", "s/b.zip": b"x"})

    def test_says_that_dir_is_not_where_files_go(self):
        site = self.serve({"/p/": listing("a.zip"), "*": File(b"x")})
        result = self.sitemapper("download", site.url("/p/"), "--yes", "--dir", "crawl")
        self.assertIn("the files go to downloads (see --to)", result.stderr)
        self.assert_files({"a.zip": b"x"}, "downloads")

    def test_a_manifest_with_two_sites_gets_no_login_unnamed(self):
        site, other = self.serve({"*": File(b"a")}), self.serve_other({"*": File(b"b")})
        self.write("list", f"{site.url('/a')}\n{other.url('/b')}\n")
        self.download("-i", "list", "--user", "me:secret", status=2)
        self.download("-i", "list", "--user", "me:secret", site.url())
        self.assertIn("authorization", gets(site, "/a")[0].headers)
        self.assertNotIn("authorization", gets(other, "/b")[0].headers)


class Asking(DownloadTest):
    def setUp(self):
        super().setUp()
        self.site = self.serve({"/": listing("a.zip", "s/b.zip"), "*": File(b"12345")})

    def converse(self, *args, dialogue, editor="false"):
        """Types each answer once its question is on the screen, and returns all that was."""
        terminal, far_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        process = self.spawn("download", "--to", "out", *args, stdin=far_end, stderr=far_end,
                             env={"EDITOR": editor, "TERM": "xterm"})
        self.addCleanup(os.close, far_end)
        screen, seen = "", 0
        for question, answer in dialogue:
            while question not in screen[seen:]:
                self.assertTrue(select.select([terminal], [], [], 60)[0], screen)
                screen += os.read(terminal, 4096).decode()
            seen = screen.index(question, seen) + len(question)
            os.write(terminal, answer.encode())
        self.finish(process)
        return screen

    def test_with_no_terminal_it_transfers_nothing(self):
        self.assertIn("--yes", self.sitemapper("download", self.site.url(), status=2).stderr)
        self.assertEqual((os.listdir(self.folder), gets(self.site, "/a.zip")), ([], []))

    def test_asks_for_urls_previews_and_cancels(self):
        screen = self.converse(
            dialogue=[("> ", self.site.url() + "\n"), ("> ", "\n"), ("ancel? ", "c\n")])
        self.assertIn("2 files, 10 B\r\n  a.zip  5 B\r\n  s/  1 file, 5 B\r\n    b.zip", screen)
        self.assertEqual(os.listdir(self.folder), [])

    def test_an_edit_must_be_sound_before_the_start(self):
        editor = "sed -i -e 's,out=../a,out=new,;t' -e 's,out=a,out=../a,'"
        self.converse(self.site.url(), editor=editor, dialogue=[
            ("ancel? ", "e\n"), ("'..'\r\n[e]dit or [c]ancel? ", "s\n"), ("ancel? ", "e\n"),
            ("[s]tart", "s\n")])
        self.assertCountEqual(self.files(), ["new.zip", "s/b.zip"])

    def test_shows_a_bar_with_an_eta(self):
        self.site.rows["*"] = File(bytes(300_000))
        self.converse(self.site.url(), "--yes", "--bandwidth", "400k",
                      dialogue=[("[#", ""), ("/586 KB", ""), ("ETA ", "")])
