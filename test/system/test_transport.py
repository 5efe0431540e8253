"""Connections and protocols, against real nginx and Apache. `make test-curl8` runs these too."""

import hashlib
import ssl

from harness import Certificate, Reply, SystemTest, links, redirect
from proxies import Relay, SocksProxy, Tinyproxy
from servers import Apache

PREFORK = """
StartServers 5
MinSpareServers 5
MaxSpareServers 6
ServerLimit 5
MaxRequestWorkers 5
KeepAlive On
KeepAliveTimeout 600
MaxKeepAliveRequests 0
"""


class TransportTest(SystemTest):
    def setUp(self):
        super().setUp()
        self.folder.chmod(0o755)
        self.root = self.folder / "www"
        self.tls = Certificate.make(self.folder / "server")

    def write_pages(self, count, size=100):
        names = [f"{n}.html" for n in range(count)]
        self.write("www/index.html", links(*names))
        for name in names:
            self.write(f"www/{name}", "x" * size)

    def crawl(self, url, *options, **settings):
        return self.sitemapper(url, "--overwrite", "--retries=0", "--cacert", self.tls.file,
                               *options, **settings)

    def assert_all_good(self, count):
        records = self.records()
        self.assertEqual([r["error"] for r in records if r["error"] or r["status"] != 200], [])
        self.assertEqual(len(records), count)


class Http2(TransportTest):
    def test_a_silent_connection_is_not_used_again(self):
        self.write_pages(100, size=2000)
        nginx = self.nginx(f"root {self.root};", tls=self.tls)
        relay = self.enterContext(Relay(nginx.port, first_falls_silent_after=30_000))
        self.crawl(f"https://127.0.0.1:{relay.port}/", "--threads=1", "-c", 8, "--timeout=1",
                   "--retries=2", "--outage-wait=3")
        self.assert_all_good(101)
        self.assertGreater(relay.connections, 1)

    def test_connections_that_the_server_retires_cost_no_page(self):
        self.write_pages(3000)
        nginx = self.nginx(f"root {self.root}; keepalive_requests 20;", tls=self.tls)
        self.crawl(nginx.url(), "--threads=1", "-c", 30)
        self.assert_all_good(3001)

    def test_cutting_large_bodies_off_costs_no_page(self):
        self.write("www/index.html", links(*(f"/{'page' if n % 10 else 'file'}/{n}"
                                             for n in range(3000))))
        self.write("www/page.html", "x" * 2000)
        self.write("www/file", b"%PDF" + bytes(1 << 20))
        nginx = self.nginx(f"root {self.root}; location /page/ {{ try_files /page.html =404; }}"
                           "location /file/ { try_files /file =404; }", tls=self.tls)
        self.crawl(nginx.url(), "--threads=1", "-c", 50)
        self.assert_all_good(3001)


class Http1(TransportTest):
    def test_idle_connections_give_way_to_waiting_ones(self):
        self.write_pages(300)
        apache = self.enterContext(Apache(self.root, "mpm_prefork", PREFORK))
        for options in ["--threads=1"], ["--threads=4"], ["--threads=8", "-c", 50]:
            with self.subTest(options=options):
                self.crawl(apache.url(), "--timeout=10", *options)
                self.assert_all_good(301)

    def test_slow_pages_do_not_cost_every_connection(self):
        site = self.serve({"/": links(*range(300)),
                           "*": lambda r: Reply("x", delay=0.3 * r.target.endswith("0"))})
        self.crawl(site.url(), "-c", 10)
        self.assert_all_good(301)
        self.assertLess(site.connections, 60)

    def test_handshakes_overlap_where_the_server_has_no_http2(self):
        self.write_pages(60)
        apache = self.enterContext(Apache(
            self.root, "mpm_event ssl", f"KeepAlive Off\nSSLEngine on\n"
            f"SSLCertificateFile {self.tls.file}\nSSLCertificateKeyFile {self.tls.key}"))
        relay = self.enterContext(Relay(apache.port, delay=0.1))
        self.crawl(f"https://127.0.0.1:{relay.port}/", "--threads=1", "-c", 20)
        self.assert_all_good(61)
        self.assertGreater(relay.peak_delayed, 4)


class Targets(TransportTest):
    TARGETS = ["/", "/a?", "/caf%c3%a9", "/caf%C3%A9", "/q?x=%2f"]

    def test_are_sent_as_written_in_the_form_that_the_receiver_expects(self):
        site, proxy = self.serve(), self.serve()
        for server, origin in (site, ""), (proxy, site.url("")):
            server.rows = {origin + "/": links("/a?", "/caf%C3%A9", "/q?x=%2f"), "*": "A page",
                           origin + "/caf%C3%A9": redirect("/caf%c3%a9")}
        socks = f"socks5://127.0.0.1:{self.enterContext(SocksProxy()).port}"
        rows = [({}, site), ({"https_proxy": proxy.url("")}, site), ({"all_proxy": socks}, site),
                ({"http_proxy": proxy.url(""), "no_proxy": "127.0.0.1"}, site),
                ({"http_proxy": proxy.url("")}, proxy),
                ({"ALL_PROXY": f"127.0.0.1:{proxy.port}"}, proxy)]
        for env, receiver in rows:
            with self.subTest(env=env):
                receiver.forget()
                self.crawl(site.url(), "--ignore-robots", env=env)
                origin = site.url("") if receiver is proxy else ""
                self.assertCountEqual(receiver.asked(), [origin + t for t in self.TARGETS])


class Tls(TransportTest):
    def server_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.tls.file, self.tls.key)
        return context

    def test_an_https_proxy_is_verified_as_the_options_say(self):
        site = self.serve({"/": "Home"})
        plain = self.enterContext(Tinyproxy())
        front = self.enterContext(Relay(plain.port, tls=self.server_context()))
        command = [site.url(), "--overwrite", "--proxy", f"https://127.0.0.1:{front.port}"]
        self.assertIn("certificate", self.sitemapper(*command, "--retries=0", status=3).stderr)
        for options in ["--cacert", self.tls.file], ["--insecure"]:
            self.sitemapper(*command, *options)
            self.assert_all_good(1)

    def test_a_missing_client_certificate_is_a_tls_error(self):
        self.write_pages(1)
        for version in "TLSv1.2", "TLSv1.3":
            apache = self.enterContext(Apache(
                self.root, "mpm_event ssl", f"SSLEngine on\nSSLProtocol {version}\n"
                f"SSLCertificateFile {self.tls.file}\nSSLCertificateKeyFile {self.tls.key}\n"
                f"SSLVerifyClient require\nSSLCACertificateFile {self.tls.file}"))
            self.crawl(f"https://127.0.0.1:{apache.port}/", "--ignore-robots", status=3)
            self.assertEqual([r["error"]["kind"] for r in self.records()], ["tls"], version)


class Digest(TransportTest):
    def serve_protected(self):
        """Digest for the site, another realm under /inner/, and Basic under /basic/."""
        self.write_pages(200)
        realms = self.write("digest", "".join(
            f"ann:{realm}:{hashlib.md5(f'ann:{realm}:pw'.encode()).hexdigest()}\n"
            for realm in ("site", "inner")))
        users = self.write("basic", "ann:{SHA}GpHWL3ymc5liWkNopqtdSjuqYHM=\n")
        self.log = self.folder / "access.log"
        return self.enterContext(Apache(
            self.root, "mpm_event auth_basic auth_digest authn_core authn_file authz_user", f"""
            CustomLog {self.log} "%s %U"
            <Location />
                AuthType Digest
                AuthName site
                AuthUserFile {realms}
                Require valid-user
            </Location>
            <Location /inner/>
                AuthName inner
            </Location>
            <Location /basic/>
                AuthType Basic
                AuthUserFile {users}
            </Location>"""))

    def test_costs_no_round_trip_for_each_page(self):
        apache = self.serve_protected()
        self.crawl(apache.url(), "--user=ann:pw", "-c", 4, "--threads=2")
        self.assert_all_good(201)
        apache.stop()
        self.assertLessEqual(self.log.read_text().count("401 "), 5)

    def test_mixes_with_other_realms_and_with_basic(self):
        apache = self.serve_protected()
        pages = [f"{folder}{n}.html" for n in range(10) for folder in ("", "inner/", "basic/")]
        for page in pages:
            self.write(f"www/{page}", "x")
        self.write("www/index.html", links(*pages, "0.html?q=%c3%a9", "1.html?"))
        self.crawl(apache.url(), "--user=ann:pw", "-c", 3)
        self.assert_all_good(33)

    def test_keeps_the_cookies(self):
        def page(request):
            if request.headers.get("authorization", "").startswith("Digest"):
                return Reply(links("/a"), headers={"Set-Cookie": "second=1"})
            return Reply(status=401, headers={"WWW-Authenticate": 'Digest realm="r", nonce="n"',
                                              "Set-Cookie": "first=1"})

        site = self.serve({"*": page})
        self.crawl(site.url(), "--user=ann:pw", "--threads=2")
        self.assertCountEqual(site.requests[-1].headers["cookie"].split("; "),
                              ["first=1", "second=1"])

    def test_a_wrong_password_ends_as_a_401(self):
        apache = self.serve_protected()
        self.assertIn("401", self.crawl(apache.url(), "--user=ann:no", status=3).stderr)

    def test_another_site_gets_no_answer_to_its_challenge(self):
        other = self.serve_other(
            {"*": Reply(status=401, headers={"WWW-Authenticate": 'Digest realm="r", nonce="n"'})})
        apache = self.serve_protected()
        self.write("www/robots.txt", f"Sitemap: {other.url('/map.xml')}")
        self.crawl(apache.url(), "--user=ann:pw", "--sitemap")
        self.assertEqual([r.headers.get("authorization") for r in other.requests], [None])


class Resolve(TransportTest):
    def test_every_connection_follows_the_rules(self):
        site = self.serve_other({"/": links(*range(300)), "*": Reply("A page", delay=0.01)})
        for host in "shop.localhost", "*":
            with self.subTest(host=host):
                self.crawl(f"http://shop.localhost:{site.port}/", "-c", 200, "--threads=1",
                           "--resolve", f"{host}:{site.port}:127.0.0.2")
                self.assert_all_good(301)
