"""What make install and make deb deliver, used from outside the checkout."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys

from harness import ROOT, SITEMAPPER, Reply, SystemTest, links
from servers import environment_without_proxies

BUILD = os.path.relpath(SITEMAPPER.parent, ROOT)
LOADER = {"LD_LIBRARY_PATH": str(SITEMAPPER.parent)}

# Prints each page's line twice: as the visitor gets it, and as a writer makes it.
CXX_PROGRAM = """
#include <sitemapper.h>
#include <iostream>
#include <string>

int main(int, char **argv)
{
    std::cout << sm_version() << std::endl;
    sm_writer_ops ops = {};
    ops.page = [](void *, void *, const sm_page *page, sm_error *) {
        std::string line(sm_page_json(page, nullptr, 0), ' ');
        sm_page_json(page, &line[0], line.size() + 1);
        std::cout << line << std::endl;
        return SM_OK;
    };
    sm_line_visitor *print = [](void *, const char *line) { std::cout << line << std::endl; };
    sm_config *config = nullptr;
    sm_crawl *crawl = nullptr;
    bool failed = !sm_scope_options.count || sm_config_new(&config, nullptr) ||
                  sm_config_set(config, "url", argv[1], nullptr) ||
                  sm_config_set(config, "threads", "1", nullptr) ||
                  sm_crawl_new(config, &crawl, nullptr) ||
                  sm_crawl_add_line_visitor(crawl, print, nullptr, nullptr) ||
                  sm_crawl_add_writer(crawl, {&ops, nullptr}, nullptr) ||
                  sm_crawl_run(crawl, nullptr, nullptr);
    sm_crawl_free(crawl);
    sm_config_free(config);
    return failed;
}
"""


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
        for path in [*ROOT.glob("examples/*.c"), *ROOT.glob("test/fixtures/examples-*/*.c")]:
            source = self.write(path.name, path.read_text())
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

    def test_a_cxx_program_links(self):
        self.make(f"{BUILD}/libsitemapper.so")
        self.output("c++", "-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                    f"-I{ROOT}/include", self.write("lines.cc", CXX_PROGRAM), "-o", "lines",
                    f"-L{SITEMAPPER.parent}", "-lsitemapper")
        version, *lines = self.output("./lines", self.site.url(), **LOADER).splitlines()
        self.assertEqual(f"sitemapper {version}\n", self.sitemapper("--version").stdout)
        self.sitemapper(self.site.url())
        self.assertEqual([{**json.loads(line), "ms": 0} for line in lines],
                         [{**record, "ms": 0} for record in self.records() for _ in range(2)])

    def test_the_python_example_crawls_fails_and_stops(self):
        def start(url):
            process = self.enterContext(subprocess.Popen(
                [sys.executable, ROOT / "examples/titles.py", url], text=True,
                env={**environment_without_proxies(), **LOADER},
                stdout=subprocess.PIPE, stderr=subprocess.PIPE))
            self.addCleanup(process.kill)
            return process

        self.make(f"{BUILD}/libsitemapper.so")
        self.site.rows["/a"] = "<title>Café</title>"
        self.assertEqual(self.finish(start(self.site.url())).stdout,
                         f"{self.site.url()} None\n{self.site.url('/a')} Café\n")
        self.assertIn("only http and https", self.finish(start("ftp://a.test/"), 1).stderr)

        self.site.rows["/a"] = Reply(delay=600)
        process = start(self.site.url())
        process.stdout.close()
        self.assertEqual((process.wait(25), process.stderr.read()), (0, ""))

        process = start(self.site.url())
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(process, timeout=25).stderr, "")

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
