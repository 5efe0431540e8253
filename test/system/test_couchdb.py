"""The format couchdb, against a real server. `make couchdb` installs one."""

import base64
import http.client
import json
import os
import unittest
from pathlib import Path

from harness import ROOT, Certificate, Reply, Server, SystemTest, links
from servers import free_port
from sharing import SharedTest, tree
from stored import SITE, md5, page, store

PREFIX = ROOT / Path(os.environ.get("COUCHDB_PREFIX", "build/couchdb"))
PASSWORD = "open sesame/@"
ESCAPED_PASSWORD = "open%20sesame%2F%40"

SETTINGS = """
[couchdb]
single_node = true
database_dir = {folder}/data
view_index_dir = {folder}/data
max_document_size = 100000
[cluster]
n = 1
q = 1
[chttpd]
bind_address = 127.0.0.1
port = {port}
[admins]
admin = {password}
[log]
level = error
"""

# With a node name that it may not listen under, Erlang needs no epmd and opens no port of its own.
ERLANG_ARGUMENTS = """
-name couchdb@127.0.0.1
-setcookie test
-start_epmd false
-dist_listen false
-kernel inet_dist_use_interface {127,0,0,1}
+Bd -noinput
+S 1 +sbwt none +sbwtdcpu none +sbwtdio none
"""


class CouchDB(Server):
    def __init__(self):
        super().__init__()
        (self.folder / "vm.args").write_text(ERLANG_ARGUMENTS)
        (self.folder / "test.ini").write_text(
            SETTINGS.format(folder=self.folder, port=self.port, password=PASSWORD))

    def command(self):
        defaults = PREFIX / "lib/couchdb/etc/default.ini"
        return ["env", f"HOME={self.folder}", f"COUCHDB_ARGS_FILE={self.folder}/vm.args",
                f"COUCHDB_INI_FILES={defaults} {self.folder}/test.ini", PREFIX / "bin/couchdb"]

    def ask(self, method, path, body=None):
        """JSON is parsed, and anything else comes as its type and bytes."""
        login = base64.b64encode(f"admin:{PASSWORD}".encode()).decode()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request(method, path, body and json.dumps(body),
                           {"Authorization": "Basic " + login, "Accept": "application/json"})
        with connection.getresponse() as reply:
            kind, content = reply.getheader("Content-Type"), reply.read()
        connection.close()
        return json.loads(content) if kind == "application/json" else (kind, content)


@unittest.skipUnless((PREFIX / "bin/couchdb").exists() or os.environ.get("CI") == "true",
                     "no CouchDB server to test against; `make couchdb` installs one")
class RealServer(SharedTest):
    @classmethod
    def setUpClass(cls):
        cls.couch = cls.enterClassContext(CouchDB())

    def setUp(self):
        super().setUp()
        self.database = "/" + self._testMethodName
        self.output = self.couch.url(self.database).replace("//", f"//admin:{ESCAPED_PASSWORD}@")

    def export(self, pages, *options, status=0, **manifest):
        store(self.folder / "data", pages, **manifest)
        result = self.sitemapper("export", "data", "--format", "couchdb", "-o", self.output,
                                 *options, status=status)
        self.assertNotIn("sesame", result.stderr)
        return result

    def get(self, path):
        return self.couch.ask("GET", self.database + path)

    def documents(self):
        rows = self.get("/_all_docs?include_docs=true").get("rows", [])
        return {row["doc"]["url"]: row["doc"] for row in rows if "url" in row["doc"]}

    def test_stores_records_and_views(self):
        pages = [page("/", "/a", "/b", title='"é\\'), page("/a"),
                 page("/b", status=404)]
        self.export(pages)
        documents = self.documents()
        self.assertEqual(len(documents), 3)
        for record in pages:
            del documents[record["url"]]["_rev"]
            self.assertEqual(documents[record["url"]], {"_id": record["id"], **record})
        for query, paths in [("by_status?key=404", ["/b"]),
                             (f"by_referrer?key=%22{SITE}/%22", ["/a", "/b"])]:
            rows = self.get(f"/_design/sitemapper/_view/{query}&reduce=false")["rows"]
            self.assertCountEqual([row["value"] for row in rows], [SITE + path for path in paths])

    def test_updates_documents_and_empties_only_on_request(self):
        pages = [page(f"/{n}") for n in range(1200)]
        self.export(pages)
        deleted = self.documents()[SITE + "/1"]
        self.couch.ask("DELETE", f"{self.database}/{deleted['_id']}?rev={deleted['_rev']}")
        self.export([{**record, "title": "New"} for record in pages[1:]])
        titles = [document["title"] for document in self.documents().values()]
        self.assertEqual((titles.count(None), titles.count("New")), (1, 1199))
        self.export(pages[:2], "--empty-database")
        self.assertEqual(len(self.documents()), 2)
        self.assertIn("views", self.get("/_design/sitemapper"))

    def test_a_crawl_without_a_page_empties_nothing(self):
        self.export([page("/")])
        site = self.serve({"/": Reply(status=404)})
        command = [site.url(), "--format=couchdb", "-o", self.output, "--empty-database"]
        self.sitemapper(*command, status=3)
        self.assertEqual(list(self.documents()), [SITE + "/"])
        site.rows["/"] = "Home"
        self.sitemapper(*command)
        self.assertEqual(list(self.documents()), [site.url()])

    def test_reports_each_refused_document_and_stores_the_rest(self):
        self.couch.ask("PUT", self.database)
        self.couch.ask("PUT", self.database + "/_design/rule", {
            "validate_doc_update": "function (doc) { if (doc.title) throw {forbidden: 'rude'}; }"})
        pages = [page(f"/{n}") for n in range(20)]
        pages[3]["title"], pages[11]["description"] = "x", "x" * 200_000
        stderr = self.export(pages, status=3).stderr
        self.assertIn(f"{SITE}/3: refused as forbidden: rude", stderr)
        self.assertIn(f"{SITE}/11: refused as document_too_large", stderr)
        self.assertEqual(len(self.documents()), 18)

    def test_attaches_the_bodies_of_each_folder(self):
        bodies = {"/": bytes(range(256)) * 40_000 + b"!", "/empty": b"", "/more": b"<p>"}
        self.write("data/pages/a b.html", bodies["/"])
        self.write("data/empty", bodies["/empty"])
        self.write("more/empty", bodies["/more"])
        store(self.folder / "more", [page("/more", saved="empty")], extraKeys=["saved"])
        self.export([page("/", saved="pages/a b.html"), page("/none", saved=None),
                     page("/empty", saved="empty", contentType="a/b\r\nX: y")],
                    "more", extraKeys=["saved"])
        for path, body in bodies.items():
            kind = "application/octet-stream" if path == "/empty" else "text/html"
            self.assertEqual(self.get(f"/{md5(SITE + path)}/body"), (kind, body))
        self.assertNotIn("_attachments", self.documents()[SITE + "/none"])

    def test_attaches_nothing_from_outside_the_folder(self):
        secret = self.write("secret", "secret")
        self.write("data/sub/file", "")
        (self.folder / "data/soft").symlink_to(secret)
        (self.folder / "data/up").symlink_to(self.folder)
        os.mkfifo(self.folder / "data/fifo")
        paths = ["../secret", "sub/../../secret", str(secret), "soft", "up/secret", "..\0/secret",
                 "fifo", "sub", "missing"]
        stderr = self.export([page(f"/{n}", saved=path) for n, path in enumerate(paths)],
                             status=3, extraKeys=["saved"]).stderr
        self.assertEqual(["_attachments" in doc for doc in self.documents().values()],
                         [False] * len(paths))
        for n in range(len(paths)):
            self.assertIn(f"{SITE}/{n}: its body is left out", stderr)

    def test_attaches_what_a_live_crawl_saves(self):
        site = self.serve({"/": links("/A?b=1", "/gone"), "/A?b=1": "<p>é"})
        self.sitemapper(site.url(), "--save", "--format", "couchdb", "-o", self.output)
        documents = self.documents()
        [name] = documents[site.url("/A?b=1")]["_attachments"]
        self.assertEqual(self.get(f"/{md5(site.url('/A?b=1'))}/{name}"),
                         ("text/html", "<p>é".encode()))
        self.assertNotIn("_attachments", documents[site.url("/gone")])

    def test_takes_the_login_from_the_environment(self):
        store(self.folder / "data", [page("/")])
        command = ["export", "data", "--format", "couchdb", "-o", self.couch.url(self.database)]
        login = {"COUCHDB_USER": "admin", "COUCHDB_PASSWORD": "not sesame"}
        stderr = self.sitemapper(*command, env=login, status=3).stderr
        self.assertIn("401", stderr)
        self.assertNotIn("sesame", stderr)
        self.sitemapper(*command, env={**login, "COUCHDB_PASSWORD": PASSWORD})
        self.assertEqual(len(self.documents()), 1)

    def test_trusts_the_given_authority(self):
        own = Certificate.make(self.folder / "server")
        front = self.nginx(f"location / {{ proxy_pass {self.couch.url('')}; }}", tls=own)
        self.output = front.url(self.database).replace("//", f"//admin:{ESCAPED_PASSWORD}@")
        self.assertIn("certificate", self.export([page("/")], status=3).stderr)
        self.export([page("/")], "--cacert", own.file)
        site = self.serve({"/": "Home"})
        command = [site.url(), "--format=couchdb", "-o", self.output, "--dir=live"]
        self.sitemapper(*command, "--cacert", own.file)
        self.sitemapper(*command, "--resume")
        self.assertCountEqual(self.documents(), [SITE + "/", site.url()])

    def test_a_killed_process_of_a_shared_crawl_loses_no_document(self):
        self.start_redis()
        site = self.serve(tree(300, delay=0.01))
        options = ["--format=couchdb", "-o", self.output, "--redis-lease", 1]
        may_end = self.hold_end(site)
        killed = self.join("a", site, "-c", 2, *options)
        self.wait_until(lambda: self.progress()["crawled"] > 5)
        killed.kill()
        killed.wait()
        may_end.set()
        self.finish(self.join("b", site, *options))
        self.assertCountEqual(self.documents(), map(site.url, site.rows))

    def test_a_crawl_outlasts_a_restart(self):
        count = 1500

        def answer(request):
            n = int(request.target[1:] or 0)
            if n == count // 2 and not request.earlier:
                self.couch.process.kill()
            return links(*(f"/{child}" for child in (2 * n + 1, 2 * n + 2) if child < count))

        site = self.serve({"*": answer})
        crawl = self.spawn(site.url(), "--format", "couchdb", "-o", self.output, "--dir", "data")
        self.wait_until(lambda: self.couch.process.poll() or crawl.poll() is not None)
        self.assertIsNone(crawl.poll(), "the crawl ended before the server did")
        self.couch.start()
        result = self.finish(crawl)

        records = self.records()
        self.assertEqual([record["status"] for record in records], [200] * count)
        self.assertCountEqual(self.documents(), [record["url"] for record in records])
        self.assertNotIn("sesame", result.stderr + (self.folder / "data/crawl.json").read_text())


class NoRealServer(SystemTest):
    def export(self, output, *options, status):
        store(self.folder / "data", [page("/")])
        stderr = self.sitemapper("export", "data", "--format", "couchdb", "-o", output, *options,
                                 status=status).stderr
        self.assertNotIn("sesame", stderr)
        return stderr

    def imitate(self, *bulk_replies):
        """A server that answers the writes in turn, in ways that CouchDB cannot be made to."""
        def reply(value, status=200):
            return Reply(json.dumps(value), status, "application/json")

        return self.serve({
            "/db": reply({"db_name": "db"}),
            "/db/_design/sitemapper": reply({}),
            "/db/_all_docs": reply({"rows": [{"key": md5(SITE + "/"), "error": "not_found"}]}),
            "/db/_bulk_docs": lambda request: reply(*bulk_replies[request.earlier]),
        })

    def test_refuses_a_url_that_names_no_database(self):
        host = f"127.0.0.1:{free_port()}"
        for output in ["-", "db", f"http://me:sesame@{host}/", f"http://me:sesame@{host}/_users",
                       f"http://me:sesame@{host}/db?x", f"http://me:sesame/x@{host}/db",
                       f"http://{host}/sesame@{host}/db"]:
            with self.subTest(output):
                self.assertIn("DATABASE", self.export(output, status=2))

    def test_names_a_server_that_is_not_there(self):
        host = f"127.0.0.1:{free_port()}"
        self.assertIn(f"cannot reach http://{host}/db",
                      self.export(f"http://me:sesame@{host}/db", status=3))

    def test_deletes_nothing_on_another_kind_of_server(self):
        site = self.serve({"/db": "<p>Hello"})
        self.assertIn("CouchDB", self.export(site.url("/db"), "--empty-database", status=3))
        self.assertEqual([request.method for request in site.requests], ["GET"])

    def test_refuses_a_reply_that_is_nested_too_deeply(self):
        site = self.serve({"/db": "[" * 2_000_000 + "]" * 2_000_000})
        self.assertIn("CouchDB", self.export(site.url("/db"), status=3))

    def test_tries_again_after_an_error_and_a_conflict(self):
        row = {"id": md5(SITE + "/")}
        site = self.imitate(({}, 500), ([{**row, "error": "conflict"}], 201),
                            ([{**row, "rev": "1-a"}], 202))
        self.assertEqual(self.export(site.url("/db"), status=0).count("trying again"), 1)
        self.assertEqual((site.counts["/db/_bulk_docs"], site.counts["/db/_all_docs"]), (3, 2))

    def test_a_reply_without_the_row_is_no_success(self):
        self.assertIn("cannot write", self.export(self.imitate(([], 201)).url("/db"), status=3))
