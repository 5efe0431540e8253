"""The command line: usage, outputs, summaries, signals and the terminal."""

import fcntl
import os
import pty
import re
import resource
import select
import signal
import subprocess
import termios
import threading
import time

from harness import PATIENCE_SECONDS, SITEMAPPER, Reply, SystemTest, json_lines, links
from servers import environment_without_proxies

SMALL = {"/": links("/a", "/b", "/gone"), "/a": links("/c"), "/b": "b", "/c": "c"}
ALL = ["/", "/a", "/b", "/c", "/gone"]


def chain(delay):
    """Endless, and one page at a time."""
    return {"/": links("/1"), "*": lambda r: Reply(links(f"/{int(r.target[1:]) + 1}"), delay=delay)}


class Terminal:
    """Runs the command with a terminal of its own."""

    def __init__(self, test, *args, columns=80, env=None):
        self.test, self.seen = test, ""
        self.fd, device = pty.openpty()
        test.addCleanup(os.close, self.fd)
        termios.tcsetwinsize(device, (24, columns))
        self.process = test.spawn(
            *args, stdin=device, stdout=device, stderr=device, start_new_session=True,
            env={"TERM": "xterm", "NO_COLOR": "", **(env or {})},
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        os.close(device)

    def read(self):
        self.test.assertTrue(select.select([self.fd], [], [], PATIENCE_SECONDS)[0], self.seen)
        try:
            self.seen += os.read(self.fd, 4096).decode()
        except OSError:
            return False
        return True

    def expect(self, pattern):
        while not re.search(pattern, self.seen):
            self.test.assertTrue(self.read(), f"no {pattern} in {self.seen!r}")

    def type(self, text):
        os.write(self.fd, text.encode())

    def finish(self, status=0):
        while self.read():
            pass
        self.test.assertEqual(self.process.wait(), status, self.seen)
        return self.seen


class Usage(SystemTest):
    def test_mistakes_exit_2_and_say_what_to_do(self):
        for args, said in [
            ([], "Usage:"),
            (["crawl"], "no start URL"),
            (["cralw", "a.test"], "did you mean 'crawl'?"),
            (["-q", "help"], "must come first"),
            (["audit", "https://a.test"], "unknown command"),
            (["--dpeth", "1"], "did you mean '--depth'?"),
            (["--format", "jsnol"], "did you mean 'jsonl'?"),
            (["--resume"], "no crawl to resume"),
            (["ftp://a:hush@127.0.0.1/"], "only http and https"),
            (["127.0.0.1:1", "--user", "hush"], "SITEMAPPER_PASSWORD"),
            (["127.0.0.1:1", "--exclude", "("], "--exclude"),
            (["127.0.0.1:1", "--resume", "--overwrite"], "exclude each other"),
            (["127.0.0.1:1", "-o", "-", "--compress"], "--dir"),
            (["completions", "csh"], "bash, zsh or fish"),
        ]:
            with self.subTest(args):
                result = self.sitemapper(*args, status=2)
                self.assertIn(said, result.stderr)
                self.assertNotIn("hush", result.stderr)
                self.assertEqual(result.stdout, "")
                self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_path_without_its_option_is_pointed_out(self):
        self.write("shop/notes.txt", "")
        for args, said in [
            (["--resume", "shop"], "give --dir shop"),
            (["download", "127.0.0.1:1/pub/", "shop/"], "give --to shop/"),
            (["download", "127.0.0.1:1/pub/", "./new"], "give --to ./new"),
            (["export", "shop", "pages.csv"], "to write that file, give -o"),
        ]:
            with self.subTest(args):
                self.assertIn(said, self.sitemapper(*args, status=2).stderr)

    def test_a_sitemap_without_its_equals_sign_is_pointed_out(self):
        site = self.serve({"*": ""})
        result = self.sitemapper(site.url("/"), "--sitemap", site.url("/products.xml"))
        self.assertIn("give --sitemap=URL", result.stderr)

    def test_only_a_crawl_has_its_folder_in_the_short_help(self):
        self.assertIn("--dir", self.sitemapper("crawl", "--help").stdout)
        for command in "check", "download":
            self.assertNotIn("--dir", self.sitemapper(command, "--help").stdout)
            self.assertIn("--dir", self.sitemapper(command, "--help-all").stdout)

    def test_help_is_short_and_the_long_form_is_whole(self):
        short = self.sitemapper("--help").stdout
        whole = self.sitemapper("--help-all").stdout
        self.assertLess(len(short.splitlines()), 50)
        self.assertLessEqual(max(map(len, (short + whole).splitlines())), 80)
        self.assertNotIn("--connect-timeout", short)
        self.assertRegex(whole, r"--connect-timeout SECONDS\s+Give up[^-]*\(default:\s+10\)")
        self.assertEqual(self.sitemapper("help", "crawl").stdout, whole)
        self.assertRegex(self.sitemapper("--version").stdout, r"^sitemapper \d")

    def test_a_failed_write_of_help_is_an_error(self):
        with open("/dev/full", "w") as full:
            self.assertIn("No space", self.sitemapper("--help", stdout=full, status=3).stderr)


class Generated(SystemTest):
    def generate(self, name, *args):
        return self.write(name, self.sitemapper(*args).stdout)

    def output(self, *argv):
        result = subprocess.run(argv, capture_output=True, text=True, check=True, cwd=self.folder,
                                env={"PATH": os.environ["PATH"], "HOME": str(self.folder)})
        self.assertEqual(result.stderr, "")
        return result.stdout

    def test_the_manual_has_every_option(self):
        page = self.output("man", "--warnings", "-l", self.generate("sitemapper.1", "manual"))
        for option in re.findall(r"--[a-z-]+", self.sitemapper("--help-all").stdout):
            self.assertIn(option, page)

    COMPLETIONS = [("cra", "crawl"), ("--max-p", "--max-pages"), ("crawl --form", "--format"),
                   ("a.test --format cs", "csv")]

    def test_bash_completes(self):
        script = self.generate("script", "completions", "bash")
        for typed, want in self.COMPLETIONS:
            got = self.output("bash", "-c", f"source {script}; COMP_WORDS=(sitemapper {typed});"
                              f"COMP_CWORD={len(typed.split())}; _sitemapper; echo $COMPREPLY")
            self.assertEqual(got.strip(), want)

    def test_fish_completes(self):
        script = self.generate("script", "completions", "fish")
        for typed, want in self.COMPLETIONS:
            got = self.output("fish", "--no-config", "-c",
                              f"source {script}; complete -C 'sitemapper {typed}'")
            self.assertEqual(got.split()[0], want)

    def test_zsh_accepts_its_script(self):
        script = self.generate("script", "completions", "zsh")
        self.output("zsh", "-n", script)
        self.assertIn("'*--max-pages=[", script.read_text())


class Outputs(SystemTest):
    def test_a_bare_host_is_crawled_into_data_and_summed_up(self):
        site = self.serve(SMALL)
        result = self.sitemapper(f"127.0.0.1:{site.port}", "--exclude", "/b$")
        self.assertEqual(sorted(self.pages(site)), ["/", "/a", "/c", "/gone"])
        self.assertEqual(result.stdout, "")
        self.assertRegex(result.stderr,
                         r"5 discovered, 4 crawled, 1 error, 1 skipped \(filter 1\)\n"
                         r"4 pages in .* pages/s; queue peak \d+, \d+ in flight at peak\n")
        self.assertNotRegex(result.stderr, "incomplete|\r|\033")

    def test_streaming_keeps_a_folder_only_with_dir(self):
        site = self.serve(SMALL)
        result = self.sitemapper(site.url(), "--format", "jsonl", "--quiet")
        self.assertEqual((len(json_lines(result.stdout)), result.stderr), (5, ""))
        self.assertEqual(list(self.folder.iterdir()), [])
        self.sitemapper(site.url(), "-o", "out.jsonl", "--dir", "kept")
        self.assertEqual(self.pages(site, "out.jsonl"), self.pages(site, "kept/pages.jsonl"))

    def test_a_refused_run_leaves_the_output_alone(self):
        site = self.serve(SMALL)
        self.sitemapper(site.url())
        output = self.write("out.csv", "precious")
        for args in [["--dir", "data"], ["--depth", "x"], ["--include", "("],
                     ["--resume", "--subdomains"], ["--compact"]]:
            self.sitemapper(site.url(), "-o", output, *args, status=2)
            self.assertEqual(output.read_text(), "precious", args)

    def test_the_output_cannot_be_a_file_of_the_folder(self):
        site = self.serve(SMALL)
        self.sitemapper(site.url(), "--dir", "data", "-o", "data/pages.jsonl", status=2)

    def test_a_start_that_fails_says_only_why(self):
        result = self.sitemapper(self.serve({}).url(), status=3)
        self.assertRegex(result.stderr, r"\Asitemapper: .*404.*\n\Z")

    def test_credentials_in_a_start_url_stay_out_of_the_folder(self):
        site = self.serve(SMALL)
        url = site.url().replace("//", "//alice:hush@")
        said = self.sitemapper(url, "--max-pages", "1", "--verbose").stderr
        said += self.sitemapper("--resume", status=2).stderr
        said += self.sitemapper("--resume", url).stderr
        said += "".join(path.read_text() for path in (self.folder / "data").iterdir())
        self.assertNotRegex(said, "alice|hush")
        self.assertEqual(site.requests_for("/c")[0].headers["authorization"],
                         "Basic YWxpY2U6aHVzaA==")

    def test_verbose_lists_the_pages(self):
        site = self.serve(SMALL)
        said = self.sitemapper(site.url(), "--verbose").stderr
        self.assertIn(f"200 {site.url('/c')}\n", said)
        self.assertIn(f"failed {site.url('/gone')}: ", said)

    def test_start_urls_come_from_standard_input(self):
        site = self.serve(SMALL)
        self.sitemapper("--urls", "-", input=f"{site.url('/b')}\r\n\r\n{site.url('/c')}\r\n")
        self.assertEqual(site.asked(), ["/b", "/c"])

    def test_a_sitemap_given_as_a_start_url_gets_a_warning(self):
        site = self.serve(SMALL)
        result = self.sitemapper(site.url(), "--sitemap", site.url("/sitemap.xml"))
        self.assertIn("--sitemap=URL", result.stderr)

    def test_a_profile_sets_any_option_and_flags_win(self):
        site = self.serve(SMALL)
        self.write("p.yaml", f"url: {site.url()}\ndepth: 0\nformat: urls\nquiet: true\n")
        result = self.sitemapper("--config", "p.yaml", "--depth", "1")
        self.assertEqual(sorted(result.stdout.split()), [site.url(t) for t in ["/", "/a", "/b"]])
        self.assertEqual(result.stderr, "")

    def test_the_command_line_of_gocrawl_works_unchanged(self):
        site = self.serve(SMALL)
        for args in [[f"-url={site.url()}", "-workers=3", "-dir=out/x"],
                     ["-dir", "out/x", "-url", site.url()]]:
            self.sitemapper(*args)
            self.assertEqual(os.listdir(self.folder / "out/x"), ["pages.jsonl"])
            home = self.pages(site, "out/x/pages.jsonl")[""]
            self.assertIn(site.url("/a"), home["outPages"]["internal"].values())

    def test_gocrawl_spares_a_stored_crawl(self):
        site = self.serve(SMALL)
        self.sitemapper(site.url())
        before = self.records()
        self.sitemapper(f"-url={site.url()}", status=2)
        self.assertEqual(self.records(), before)

    def test_a_closed_pipe_ends_the_crawl_quietly(self):
        process = self.spawn(self.serve(chain(0.01)).url(), "-o", "-")
        process.stdout.readline()
        process.stdout.close()
        self.assertEqual((process.stderr.read(), process.wait()), ("", 0))

    def test_a_file_size_limit_is_a_failed_write(self):
        result = self.sitemapper(
            self.serve(chain(0)).url(), status=3,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)))
        self.assertIn("File too large", result.stderr)

    def test_a_disk_that_is_too_small_is_warned_of_before_it_fills(self):
        on_small_disk = ["unshare", "-rm", "sh", "-c",
                         'mount -t tmpfs -o size=6m none "$0" && cd "$0" && exec "$@"', self.folder]
        if subprocess.run([*on_small_disk, "true"], capture_output=True).returncode:
            self.skipTest("this system lets no user mount a small disk")

        def bulky(request):
            """Pages that are all alike would be held back, and then fill the disk at once."""
            addresses = links(*(f"mailto:{n}@a.test" for n in range(200)))
            return Reply(f"<title>{request.target}</title>{addresses}", delay=0.02)

        site = self.serve({"/": links(*(f"/p{n}" for n in range(2000))), "*": bulky})
        result = subprocess.run([*on_small_disk, SITEMAPPER, site.url(), "-c4", "--quiet"],
                                capture_output=True, text=True, env=environment_without_proxies())
        self.assertEqual(result.returncode, 3)
        self.assertRegex(result.stderr, r"^warning: the [\d,]+ queued pages will take about \d+ MB"
                                        r".*--compress\nsitemapper: .*No space left")


class GoingOn(SystemTest):
    def test_the_advice_after_a_page_limit_finishes_the_crawl(self):
        site = self.serve(SMALL)
        result = self.sitemapper(site.url(), "--max-pages", "2", "--dir", "my crawl")
        self.assertIn("incomplete: it reached --max-pages", result.stderr)
        self.assertIn("sitemapper crawl --resume --dir 'my crawl'\n", result.stderr)
        result = self.sitemapper("crawl", "--resume", "--dir", "my crawl")
        self.assertIn("3 more pages", result.stderr)
        self.assertEqual(site.asked(), ALL)

    def test_the_depth_may_rise(self):
        site = self.serve(SMALL)
        self.sitemapper(site.url(), "--depth", "1")
        self.sitemapper("--resume", "--depth", "0", status=2)
        self.sitemapper("--resume", "--depth", "2")
        self.assertEqual((site.asked(), self.records("data/skipped.jsonl")), (ALL, []))

    def test_an_output_that_cannot_be_opened_costs_no_stored_crawl(self):
        site = self.serve(SMALL)
        self.sitemapper(site.url())
        self.sitemapper(site.url(), "--dir", "data", "--overwrite", "-o", "no/such.csv", status=3)
        self.assertEqual(sorted(self.pages(site)), ALL)

    def test_signals_stop_cleanly(self):
        for number, status in [(signal.SIGINT, 130), (signal.SIGTERM, 143)]:
            site = self.serve(chain(0.01))
            process = self.spawn(site.url(), "--overwrite")
            self.wait_until(lambda: len(site.requests) > 3)
            process.send_signal(number)
            self.assertIn("it was interrupted", self.finish(process, status).stderr)
            self.assertIn("/", self.pages(site))

    def test_a_second_signal_ends_a_stop_that_hangs(self):
        site = self.serve({"/": links(*(f"mailto:{n}@a.test" for n in range(5000)))})
        process = self.spawn(site.url(), "-o", "-")
        # Nobody reads the pipe, and the one record is more than it holds.
        select.select([process.stdout], [], [], PATIENCE_SECONDS)

        def has_ended():
            process.send_signal(signal.SIGINT)
            time.sleep(0.05)
            return process.poll() is not None
        self.wait_until(has_ended)
        self.assertEqual(process.returncode, 130)

    def test_secrets_are_not_stored_and_are_needed_again(self):
        site = self.serve(SMALL)
        first = self.sitemapper(site.url(), "--max-pages", "1", "--verbose", "-H", "X-Key: hush",
                                "--user", "alice", env={"SITEMAPPER_PASSWORD": "hush"})
        stored = "".join(path.read_text() for path in (self.folder / "data").iterdir())
        self.assertNotRegex(stored + first.stderr, "hush|YWxpY2U6")
        self.assertIn("header X-Key", self.sitemapper("--resume", status=2).stderr)
        self.sitemapper("--resume", "-H", "X-Key: hush", "--user", "alice:hush")
        self.assertEqual(site.asked(), ALL)
        for target in ALL:
            headers = site.requests_for(target)[0].headers
            self.assertEqual((headers["x-key"], headers["authorization"]),
                             ("hush", "Basic YWxpY2U6aHVzaA=="))


class OnTerminal(SystemTest):
    def test_progress_is_one_line_that_fits(self):
        release = threading.Event()
        self.addCleanup(release.set)
        site = self.serve({"/": links("/slow"), "/slow": lambda _: release.wait() and "done"})
        terminal = Terminal(self, site.url(), columns=40)
        terminal.expect(r"\r1 done  \d queued  0 errors")
        release.set()
        progress, _, summary = terminal.finish().rpartition("\r\033[K")
        self.assertNotIn("\n", progress)
        self.assertLess(max(map(len, progress.replace("\033[K", "").split("\r"))), 40)
        self.assertIn("2 crawled", summary)

    def test_no_color_turns_colours_off(self):
        self.assertIn("\033[31m", Terminal(self, "--oops").finish(2))
        self.assertNotIn("\033", Terminal(self, "--oops", env={"NO_COLOR": "1"}).finish(2))

    def test_secrets_are_asked_for_unseen(self):
        site = self.serve(SMALL)
        terminal = Terminal(self, site.url(), "--user", "alice", "--max-pages", "1")
        terminal.expect("Password")
        terminal.type("hush\n")
        self.assertNotIn("hush", terminal.finish())
        terminal = Terminal(self, "--resume")
        terminal.expect("--user: ")
        terminal.type("alice:hush\n")
        self.assertNotIn("hush", terminal.finish())
        for target in ["/", "/c"]:
            self.assertEqual(site.requests_for(target)[0].headers["authorization"],
                             "Basic YWxpY2U6aHVzaA==")

    def test_ctrl_c_at_a_prompt_restores_echo(self):
        terminal = Terminal(self, "127.0.0.1:1", "--user", "alice")
        terminal.expect("Password")
        terminal.type("hu\x03")
        terminal.finish(-signal.SIGINT)
        self.assertTrue(termios.tcgetattr(terminal.fd)[3] & termios.ECHO)
