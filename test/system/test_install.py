"""What make install and make deb deliver, used from outside the checkout."""

import os
import re
import shlex
import subprocess

from harness import ROOT, SITEMAPPER, SystemTest, links
from servers import environment_without_proxies

BUILD = os.path.relpath(SITEMAPPER.parent, ROOT)


class Install(SystemTest):
    def setUp(self):
        super().setUp()
        if b"__asan_init" in SITEMAPPER.read_bytes():
            self.skipTest("a sanitized library cannot be linked into a plain program")
        self.site = self.serve({"/": links("/a"), "/a": "a"})

    def output(self, *argv, **env):
        env = {**environment_without_proxies(), "MAKEFLAGS": "", **env}
        result = subprocess.run(argv, cwd=self.folder, env=env, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, f"{argv}\n{result.stderr}")
        return result.stdout

    def make(self, *args):
        return self.output("make", "-C", ROOT, f"BUILD={BUILD}", *args)

    def assert_crawls(self, command):
        self.output(command, self.site.url())
        self.assertEqual(sorted(self.pages(self.site)), ["/", "/a"])

    def assert_examples_work(self, flags, **env):
        for name in ("list_pages.c", "own_writer.c"):
            source = self.write(name, (ROOT / "examples" / name).read_text())
            self.output("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", source, "-o", "example",
                        *shlex.split(flags))
            self.assertEqual(sorted(self.output("./example", self.site.url(), **env).splitlines()),
                             [f"200 {self.site.url()} 1", f"200 {self.site.url('/a')} 0"])

    def test_the_command_and_both_libraries_work(self):
        prefix = self.folder / "prefix"
        self.make("install", f"PREFIX={prefix}")
        self.assert_crawls(prefix / "bin/sitemapper")

        def flags(*args):
            return self.output("pkg-config", "--cflags", "--libs", *args, "sitemapper",
                               PKG_CONFIG_PATH=str(prefix / "lib/pkgconfig"))
        self.assert_examples_work(flags(), LD_LIBRARY_PATH=str(prefix / "lib"))
        self.assert_examples_work(flags("--static").replace("-lsitemapper", "-l:libsitemapper.a"))

        headers = "".join(path.read_text() for path in prefix.glob("include/**/*.h"))
        public = set(re.findall(r"^SM_API [^(;]*?(\w+)[(;]", headers, re.MULTILINE))
        for option, library in [("--dynamic", "libsitemapper.so"), ("-g", "libsitemapper.a")]:
            symbols = self.output("nm", option, "--defined-only", prefix / "lib" / library)
            self.assertEqual(set(re.findall(r"^\w+ \w (\S+)$", symbols, re.MULTILINE)), public)

    def test_uninstall_removes_all_that_was_staged(self):
        stage = self.folder / "a stage"
        self.make("install", f"DESTDIR={stage}", "PREFIX=/opt/sm")
        flags = (stage / "opt/sm/lib/pkgconfig/sitemapper.pc").read_text()
        self.assertIn("prefix=/opt/sm\n", flags)
        self.assertTrue((stage / "opt/sm/share/man/man1/sitemapper.1").is_file())
        self.make("uninstall", f"DESTDIR={stage}", "PREFIX=/opt/sm")
        self.assertEqual([path for path in stage.rglob("*") if not path.is_dir()], [])

    def test_the_package_names_its_libraries_and_works(self):
        package = re.search(r"in '(.*\.deb)'", self.make("deb"))[1]
        depends = self.output("dpkg-deb", "--field", package, "Depends")
        for name in ["libcurl", "libyaml", "ca-certificates"]:
            self.assertIn(name, depends)
        self.output("dpkg-deb", "--extract", package, "root")
        self.assert_crawls(self.folder / "root/usr/bin/sitemapper")
