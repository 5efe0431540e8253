"""Getting into a site: TLS, logins, cookies and proxies, against real nginx and tinyproxy."""

import base64
import itertools
import subprocess

from harness import Certificate, Reply, SystemTest, links, redirect, urlset
from proxies import SocksProxy, Tinyproxy

PAGES = [f"/page{n}.html" for n in range(60)]
EVERY_PAGE = sorted(["/", *PAGES])
PASSWORD = "c0rrect-h0rse"
LOGIN = f"reader:{PASSWORD}"
BASIC = base64.b64encode(LOGIN.encode()).decode()


def secrets_sent(site):
    return {(r.headers.get("authorization"), r.headers.get("x-key")) for r in site.requests}


class AccessTest(SystemTest):
    def serve_pages(self, page="<title>A page</title>"):
        return self.serve({"/": links(*PAGES), "*": page})

    def serve_files(self, directives="", tls=None):
        """The same pages from nginx."""
        self.write("www/index.html", links(*PAGES))
        for page in PAGES:
            self.write(f"www{page}", "<title>A page</title>" + "<p>Some text.</p>" * 100)
        log = "log_format facts '$server_protocol $sent_http_content_encoding $connection';"
        return self.nginx(f"root {self.folder}/www; access_log access.log facts; {directives}",
                          log, tls)

    def logged(self, nginx):
        """The protocol, coding and connection number of each request."""
        nginx.stop()
        return [line.split() for line in (nginx.folder / "access.log").read_text().splitlines()]

    def certificate(self, name="server", **options):
        return Certificate.make(self.folder / name, **options)

    def assert_maps(self, url, *options, **settings):
        """Expects every page, without errors."""
        result = self.sitemapper(url, "--overwrite", "--retries=0", *options, **settings)
        records = self.records()
        self.assertEqual([record["error"] for record in records if record["error"]], [])
        self.assertEqual(sorted("/" + record["url"].split("/", 3)[3] for record in records),
                         EVERY_PAGE)
        return result

    def assert_kept_out(self, url, *options, **settings):
        return self.sitemapper(url, "--overwrite", "--retries=0", *options, status=3, **settings)

    def assert_unsaid(self, result, *secrets):
        stored = "".join(file.read_text() for file in self.folder.glob("data/*.json*"))
        for secret in secrets:
            self.assertNotIn(secret, result.stdout + result.stderr + stored)


class Tls(AccessTest):
    def test_verifies_the_server(self):
        own, stranger = self.certificate(), self.certificate("stranger")
        url = self.serve_files(tls=own).url()
        self.assertIn("certificate", self.assert_kept_out(url).stderr)
        self.assert_kept_out(url, "--cacert", stranger.file)
        self.assert_maps(url, "--cacert", own.file)
        self.assert_maps(url, "--insecure")

    def test_verifies_the_name(self):
        named = self.certificate(names="DNS:shop.localhost")
        nginx = self.serve_files(tls=named)
        self.assert_kept_out(nginx.url(), "--cacert", named.file, "--ignore-robots")
        self.assertEqual([record["error"]["kind"] for record in self.records()], ["tls"])
        self.assert_maps(f"https://shop.localhost:{nginx.port}/", "--cacert", named.file,
                         "--resolve", f"shop.localhost:{nginx.port}:127.0.0.1")

    def test_presents_a_client_certificate(self):
        own, client = self.certificate(), self.certificate("client")
        url = self.serve_files(f"ssl_verify_client on; ssl_client_certificate {client.file};",
                               own).url()
        options = ["--cacert", own.file, "--cert", client.file]
        self.assert_kept_out(url, "--cacert", own.file)
        self.assert_maps(url, *options, "--key", client.key)

        subprocess.run(["openssl", "pkey", "-aes128", "-passout", f"pass:{PASSWORD}",
                        "-in", client.key, "-out", self.folder / "locked.key"], check=True)
        result = self.assert_maps(url, *options, "--key=locked.key", "--key-password", PASSWORD)
        self.assert_unsaid(result, PASSWORD)

    def test_speaks_http2_and_takes_gzip(self):
        own = self.certificate()
        nginx = self.serve_files("gzip on;", own)
        self.assert_maps(nginx.url(), "--cacert", own.file, "-c", 40, "--threads", 2)
        self.assertEqual(self.pages(nginx)[PAGES[0]]["bytes"],
                         (self.folder / f"www{PAGES[0]}").stat().st_size)
        protocols, codings, connections = map(set, zip(*self.logged(nginx)))
        self.assertEqual((protocols, codings), ({"HTTP/2.0"}, {"gzip"}))
        self.assertLessEqual(len(connections), 4, "streams should share connections")

    def test_goes_on_when_the_server_retires_connections(self):
        own = self.certificate()
        url = self.serve_files("keepalive_requests 25;", own).url()
        self.assert_maps(url, "--cacert", own.file, "-c", 20, "--retries=2")


class Connections(AccessTest):
    def test_never_exceed_the_concurrency(self):
        site = self.serve_pages(Reply("A page", delay=0.003))
        for concurrency, threads in (1, 1), (1, 4), (2, 8), (3, 2), (7, 4), (16, 3):
            with self.subTest(concurrency=concurrency, threads=threads):
                site.forget()
                self.assert_maps(site.url(), "-c", concurrency, "--threads", threads)
                self.assertLessEqual(site.peak_in_flight, concurrency)
                self.assertLessEqual(site.peak_connections, concurrency)

    def test_to_nginx_are_kept_alive(self):
        for threads in 1, 2, 8:
            with self.subTest(threads=threads):
                nginx = self.serve_files()
                self.assert_maps(nginx.url(), "-c", 4, "--threads", threads)
                self.assertLessEqual(len({number for *_, number in self.logged(nginx)}), 4)


class Logins(AccessTest):
    def serve_protected(self):
        users = self.write("users", f"reader:{{PLAIN}}{PASSWORD}\n")
        return self.serve_files(f"auth_basic members; auth_basic_user_file {users};")

    def test_a_wrong_or_missing_password_is_named(self):
        url = self.serve_protected().url()
        self.assertIn("401", self.assert_kept_out(url).stderr)
        self.assert_unsaid(self.assert_kept_out(url, "--user=reader:mistak3n", "--verbose"),
                           "mistak3n")

    def test_every_source_of_a_password_works_and_keeps_it_secret(self):
        url = self.serve_protected().url()
        netrc = f"machine 127.0.0.1 login reader password {PASSWORD}\n"
        self.write(".netrc", netrc)
        self.write("logins", "machine elsewhere.test login other password other\n" + netrc)
        rows = [
            ([url, "--user", LOGIN], {}),
            ([url.replace("//", f"//{LOGIN}@")], {}),
            ([url, "--user=reader"], {"SITEMAPPER_PASSWORD": PASSWORD}),
            ([url, "--header", f"Authorization: Basic {BASIC}"], {}),
            ([url, "--netrc"], {}),
            ([url, "--netrc-file=logins"], {}),
        ]
        for arguments, env in rows:
            with self.subTest(arguments=arguments):
                result = self.assert_maps(*arguments, "--verbose", env=env)
                self.assert_unsaid(result, PASSWORD, BASIC)

    def test_netrc_gives_the_password_of_a_named_user(self):
        self.write(".netrc", f"machine 127.0.0.1 login reader password {PASSWORD}\n")
        self.assert_maps(self.serve_protected().url(), "--netrc", "--user=reader")

    def test_netrc_may_come_from_a_windows_editor(self):
        self.write(".netrc", f"\ufeffmachine 127.0.0.1\r\nlogin reader\r\npassword {PASSWORD}\r\n")
        self.assert_maps(self.serve_protected().url(), "--netrc")

    def test_netrc_is_read_only_on_request(self):
        self.write(".netrc", f"default login reader password {PASSWORD}\n")
        self.assert_kept_out(self.serve_protected().url())

    def test_secrets_go_only_to_the_named_site(self):
        self.write("logins", f"default login reader password {PASSWORD}\n")
        other = self.serve_other({"/map.xml": urlset(), "*": "A page"})
        ways_out = {
            "/": {"/": redirect(other.url())},
            "/map.xml": {"/": "Home", "/robots.txt": f"Sitemap: {other.url('/map.xml')}"},
            "/rules": {"/": "Home", "/robots.txt": redirect(other.url("/rules"))},
        }
        for login, reached in itertools.product([f"--user={LOGIN}", "--netrc-file=logins"],
                                                ways_out):
            with self.subTest(login=login, reached=reached):
                other.forget()
                site = self.serve(ways_out[reached])
                self.sitemapper(site.url(), login, "-H", "X-Key: k3y", "--sitemap", "--overwrite")
                self.assertIn(reached, other.asked())
                self.assertEqual(secrets_sent(site), {(f"Basic {BASIC}", "k3y")})
                self.assertEqual(secrets_sent(other), {(None, None)})

    def test_secrets_never_go_from_https_to_http(self):
        own, plain = self.certificate(), self.serve({"*": "A page"})
        nginx = self.nginx(f"location = / {{ return 302 {plain.url()}; }}", tls=own)
        self.sitemapper(nginx.url(), "--cacert", own.file, "--user", LOGIN, "--header=X-Key: k3y")
        self.assertEqual(plain.asked(), ["/"])
        self.assertEqual(secrets_sent(plain), {(None, None)})

    def test_the_user_agent_is_honest_unless_replaced(self):
        site = self.serve_pages()
        for options, pattern in ([], r"^sitemapper/\d"), (["--user-agent=Audit/2"], "^Audit/2$"):
            site.forget()
            self.assert_maps(site.url(), *options)
            for request in site.requests:
                self.assertRegex(request.headers["user-agent"], pattern)


class Cookies(AccessTest):
    def cookies_sent(self, site):
        return {request.headers.get("cookie") for request in site.requests
                if request.target in PAGES}

    def test_reach_every_thread(self):
        site = self.serve_pages(Reply("A page", delay=0.005))
        site.rows["/"] = Reply(links(*PAGES), headers={"Set-Cookie": "session=s3ssion"})
        result = self.assert_maps(site.url(), "--threads=4", "-c", 12, "--verbose")
        self.assertEqual(self.cookies_sent(site), {"session=s3ssion"})
        self.assert_unsaid(result, "s3ssion")

    def test_are_replaced_and_removed_in_every_thread(self):
        site = self.serve_pages(Reply("A page", delay=0.005))
        site.rows["/"] = Reply(links("/renew"), headers={"Set-Cookie": ["id=old", "trial=1"]})
        site.rows["/renew"] = Reply(links(*PAGES),
                                    headers={"Set-Cookie": ["id=new", "trial=; Max-Age=0"]})
        self.sitemapper(site.url(), "--threads=4", "-c", 12)
        self.assertEqual(self.cookies_sent(site), {"id=new"})

    def test_come_from_a_file_as_browsers_save_it(self):
        lines = ["#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\ts3ssion",
                 "", "# Netscape HTTP Cookie File",
                 "127.0.0.1\tFALSE\t/\tFALSE\t1\texpired\tx",
                 "127.0.0.1\tFALSE\t/admin\tFALSE\t0\tother_path\tx",
                 "elsewhere.test\tFALSE\t/\tFALSE\t0\tother_host\tx"]
        for content in "\n".join(lines), "\ufeff" + "\r\n".join(lines) + "\r\n":
            with self.subTest(content=content):
                site = self.serve_pages()
                jar = self.write("cookies.txt", content)
                result = self.assert_maps(site.url(), "--cookies", jar, "--threads=4", "--verbose")
                self.assertEqual(self.cookies_sent(site), {"session=s3ssion"})
                self.assert_unsaid(result, "s3ssion")
                self.assertEqual(jar.read_bytes(), content.encode())

    def test_from_a_file_survive_those_that_the_site_sets(self):
        site = self.serve_pages()
        site.rows["/"] = Reply(links("/in/a"), headers={"Set-Cookie": "other=1"})
        for host, line in (("127.0.0.1", "127.0.0.1\tTRUE\t/"),
                           ("shop.localhost", ".shop.localhost\tFALSE\t/"),
                           ("shop.localhost", "Shop.Localhost\ttrue\t/in/")):
            with self.subTest(line=line):
                jar = self.write("jar", f"{line}\tFALSE\t0\tlogin\tS\n")
                self.sitemapper(f"http://{host}:{site.port}/", "--cookies", jar, "-o-")
                self.assertCountEqual(site.requests[-1].headers["cookie"].split("; "),
                                      ["login=S", "other=1"])

    def test_from_a_file_outlast_thousands_from_the_site(self):
        def page(request):
            cookies = [f"c{n}=1; Path={request.target}/x" for n in range(40)]
            return Reply(links(int(request.target[1:] or 0) % 90 + 1),
                         headers={"Set-Cookie": cookies})

        site = self.serve({"*": page})
        jar = self.write("jar", "127.0.0.1\tFALSE\t/\tFALSE\t0\tlogin\tS\n")
        self.sitemapper(site.url(), "--cookies", jar, "--no-trap-guard")
        self.assertEqual(site.requests_for("/90")[0].headers.get("cookie"), "login=S")

    def test_that_do_not_fit_in_a_request_get_one_warning(self):
        for count, size, fits in (2, 3000, True), (3, 3000, False), (150, 1, True), (151, 1, False):
            with self.subTest(count=count, size=size):
                site = self.serve_pages()
                jar = self.write("jar", "".join(
                    f"{host}\tFALSE\t/\tFALSE\t0\tc{n}\t{'x' * size}\n"
                    for n in range(count) for host in ("127.0.0.1", "elsewhere.test")))
                stderr = self.assert_maps(site.url(), "--cookies", jar, "--threads=2").stderr
                self.assertEqual(site.requests[-1].headers["cookie"].count("=") == count, fits)
                self.assertEqual(stderr.count("more cookies than"), 0 if fits else 1)
        site.rows["/"] = Reply(links(*PAGES),
                               headers={"Set-Cookie": [f"{n}={'x' * 3000}" for n in "abc"]})
        self.assertIn("more cookies than", self.assert_maps(site.url()).stderr)

    def test_stay_with_their_host(self):
        other = self.serve_other({"*": "A page"})
        site = self.serve({"/": redirect(other.url(), headers={"Set-Cookie": "session=1"})})
        self.sitemapper(site.url())
        self.assertEqual([request.headers.get("cookie") for request in other.requests_for("/")],
                         [None])


class MissingFiles(AccessTest):
    def test_are_named_before_any_request(self):
        site = self.serve_pages()
        for option in "--cacert", "--cert", "--cookies", "--netrc-file":
            with self.subTest(option=option):
                result = self.sitemapper(site.url(), option, "mistyped", "--overwrite", status=None)
                self.assertIn(result.returncode, (2, 3))
                self.assertIn("mistyped", result.stderr)
                self.assertEqual(site.requests, [])


class Proxies(AccessTest):
    def assert_maps(self, url, *options, **settings):
        # Tinyproxy closes each connection unannounced, so a request can meet several dead ones.
        return super().assert_maps(url, "--retries=2", *options, **settings)

    def proxied(self, site):
        return {"via" in request.headers for request in site.requests}

    def test_options_and_variables_choose_the_proxy(self):
        proxy = self.enterContext(Tinyproxy()).url("")
        rows = [
            (["--proxy", proxy], {}, True),
            ([], {"http_proxy": proxy}, True),
            ([], {"ALL_PROXY": proxy}, True),
            ([], {"https_proxy": proxy}, False),
            ([], {"http_proxy": proxy, "no_proxy": "elsewhere.test,127.0.0.1"}, False),
            (["--proxy="], {"http_proxy": proxy}, False),
        ]
        for options, env, proxied in rows:
            with self.subTest(options=options, env=env):
                site = self.serve_pages()
                self.assert_maps(site.url(), *options, env=env)
                self.assertEqual(self.proxied(site), {proxied})

    def test_a_proxy_login_reaches_only_the_proxy(self):
        proxy = self.enterContext(Tinyproxy(f"BasicAuth reader {PASSWORD}")).url("")
        site = self.serve_pages()
        self.assert_kept_out(site.url(), "--proxy", proxy)
        result = self.assert_maps(site.url(), "--proxy", proxy.replace("//", f"//{LOGIN}@"),
                                  "--verbose")
        self.assert_unsaid(result, PASSWORD, BASIC)
        self.assertNotIn(BASIC, str(site.requests))

    def test_tls_goes_through_a_tunnel(self):
        own, proxy = self.certificate(), self.enterContext(Tinyproxy())
        nginx = self.serve_files(tls=own)
        self.assert_maps(nginx.url(), "--cacert", own.file, env={"HTTPS_PROXY": proxy.url("")})
        self.assertIn(f"CONNECT 127.0.0.1:{nginx.port}", proxy.log())
        self.assertEqual({record["contentType"] for record in self.records()}, {"text/html"})

    def test_a_dead_proxy_is_not_bypassed(self):
        site, proxy = self.serve_pages(), self.enterContext(Tinyproxy())
        proxy.stop()
        self.assert_kept_out(site.url(), "--proxy", proxy.url(""))
        self.assertEqual(site.requests, [])

    def test_a_mistyped_proxy_keeps_its_password(self):
        site = self.serve_pages()
        for proxy in ("me:hush@127.0.0.1:x", "http://me:hush@127.0.0.1:x"):
            result = self.sitemapper(site.url(), "--proxy", proxy, "--retries=0", "-o-", status=3)
            self.assertIn("proxy", result.stderr)
            self.assertNotIn("hush", result.stdout + result.stderr)

    def test_a_cookie_file_loses_no_cookie_silently(self):
        site = self.serve_pages()
        self.write("jar", "# Cookies\r127.0.0.1\tFALSE\t/\tFALSE\t2999999999.5\tid \tabc\r")
        self.assertNotIn("warning", self.sitemapper(site.url(), "--cookies=jar", "-o-").stderr)
        self.assertEqual(site.requests[0].headers["cookie"], "id=abc")
        for host, expiry in ("127.0.0.1", 1000), ("other.example", 0):
            self.write("jar", f"{host}\tFALSE\t/\tFALSE\t{expiry}\tid\tabc\n")
            self.assertIn("jar has no cookie for 127.0.0.1",
                          self.sitemapper(site.url(), "--cookies=jar", "-o-").stderr)
        for expiry in ("3E+09", "2,999,999,999", "2.999.999.999", '"0"'):
            self.write("jar", f"\n127.0.0.1\tFALSE\t/\tFALSE\t{expiry}\tid\tabc\n")
            result = self.sitemapper(site.url(), "--cookies=jar", "-o-", status=2)
            self.assertIn("line 2: the fifth field", result.stderr)

    def test_socks(self):
        site = self.serve_pages()
        for scheme, host in ("socks5", "127.0.0.1"), ("socks5h", "shop.localhost"):
            with self.subTest(scheme=scheme), SocksProxy() as proxy:
                self.assert_maps(f"http://{host}:{site.port}/",
                                 "--proxy", f"{scheme}://127.0.0.1:{proxy.port}")
                self.assertEqual(proxy.hosts, {host})

    def test_resolve_keeps_the_name_in_requests_and_records(self):
        site = self.serve_other({"/": links(*PAGES), "*": "A page"})
        host = f"shop.localhost:{site.port}"
        self.assert_maps(f"http://{host}/", "--resolve", f"{host}:127.0.0.2", "--threads=3")
        self.assertEqual({request.headers["host"] for request in site.requests}, {host})
        self.assertEqual(self.records()[0]["url"].split("/")[2], host)
