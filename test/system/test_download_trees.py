"""Where `download` finds a tree: on other hosts and in buckets. And what it says it left out."""

import re
import shutil
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

from harness import Reply, links, redirect, text
from shelf import DownloadTest, File, attachment, gets, listing


def echo(request):
    return File(request.target.encode())(request)


def bucket(keys, base="/", page_size=2, heeds_query=True):
    """A row that answers like S3's ListObjects, in either version, and GetObject."""
    def answer(request):
        url = urlsplit(request.target)
        if url.path.rstrip("/") != base.rstrip("/"):
            key = unquote(url.path.removeprefix(base))
            return File(key.encode())(request) if key in keys else None
        query = dict(parse_qsl(url.query if heeds_query else ""))
        prefix = query.get("prefix", "")
        after = query.get("continuation-token", query.get("marker"))
        names = {key: "Contents><Key" for key in keys if key.startswith(prefix)}
        for key in list(names) if "delimiter" in query else []:
            if (slash := key.find("/", len(prefix))) >= 0:
                del names[key]
                names[key[:slash + 1]] = "CommonPrefixes><Prefix"
        rest = sorted(name for name in names if name > (after or ""))
        shown = rest[:page_size]
        body = f"<Prefix>{prefix}</Prefix><IsTruncated>{str(rest != shown).lower()}</IsTruncated>"
        for name in shown:
            outer, inner = names[name].split("><")
            body += f"<{outer}><{inner}>{escape(name)}</{inner}></{outer}>"
        if "list-type" in query and rest != shown:
            body += f"<NextContinuationToken>{escape(shown[-1])}</NextContinuationToken>"
        return Reply(f"<ListBucketResult>{body}</ListBucketResult>", type="application/xml")
    return answer


class RedirectedFolders(DownloadTest):
    def setUp(self):
        super().setUp()
        self.cdn = self.serve_other({
            "/m/day/": listing("b.zip", "README", "s/", "back/", "/m/no.zip"),
            "/m/day/s/": listing("c.csv"), "*": echo})
        self.site = self.serve({
            "/pub/": listing("a.zip", "latest/", "day/"), "/old/": listing("d.zip"),
            "/pub/day/": redirect(self.cdn.url("/m/day/")), "*": echo,
            "/pub/latest/": redirect("/pub/day/")})
        self.cdn.rows["/m/day/back/"] = redirect(self.site.url("/old/"))

    def test_they_are_part_of_the_tree_and_get_no_credentials(self):
        self.write("jar", f"{self.cdn.host}\tFALSE\t/\tFALSE\t0\tid\tsecret\n")
        self.download(self.site.url("/pub/"), "--user", "me:secret", "--header", "X-Key: secret",
                      "--cookies", "jar")
        self.assert_files({"a.zip": b"/pub/a.zip", "day/b.zip": b"/m/day/b.zip",
                           "day/README": b"/m/day/README", "day/s/c.csv": b"/m/day/s/c.csv",
                           "day/back/d.zip": b"/old/d.zip"})
        for request in self.cdn.requests:
            self.assertFalse({"authorization", "x-key", "cookie"} & request.headers.keys())
        self.assertNotIn("/m/no.zip", self.cdn.asked())

    def test_options_see_the_urls_that_they_have_in_the_tree(self):
        self.download(self.site.url("/pub/"), "--include", r"/pub/day/.*\.csv", "--full-path")
        self.assertCountEqual(self.files(), ["pub/day/s/c.csv"])

    def test_a_stored_search_goes_on_there(self):
        self.download(self.site.url("/pub/"), "--dir", "crawl", "--max-pages", 6)
        self.download("--dir", "crawl", "--resume")
        self.assertEqual(len(self.files()), 5)

    def test_one_that_fails_there_is_a_failure(self):
        self.cdn.rows["/m/day/"] = None
        self.assertIn("/m/day/: HTTP status 404",
                      self.download(self.site.url("/pub/"), status=1).stderr)

    def test_only_a_listing_is_followed_and_the_rest_is_named(self):
        self.cdn.rows["/m/day/"] = links("b.zip")
        self.site.rows.update({
            "/pub/": listing("day/", "up/", "soon/", "notes.html"), "/": listing("no.zip"),
            "/pub/up/": redirect("/"), "/pub/soon/": "Back soon", "/pub/notes.html": "<p>"})
        stderr = self.download(self.site.url("/pub/")).stderr.replace(self.site.url("/pub"), "")
        self.assertIn("3 folders that answered with no listing\n  /day/\n  /soon/\n  /up/\n",
                      stderr)
        self.assertIn("1 HTML file (see --html)\n  /notes.html\n", stderr)
        self.assert_files({})

    def test_a_listed_file_that_redirects_to_a_folder_fails(self):
        self.site.rows.update({"/pub/": listing("a.zip"), "/pub/a.zip": redirect("/pub/")})
        self.download(self.site.url("/pub/"), "--max-pages", 9, status=1)


class Buckets(DownloadTest):
    KEYS = ["a b+&.zip", "d/", "d/LICENSE", "d/e/f.csv", "d/e/g.csv", "d/h.csv", "data.xml", "z.7z"]

    def expect(self, folder, to):
        self.assert_files({key.removeprefix(folder): key.encode() for key in self.KEYS
                           if key.startswith(folder) and key != "d/"}, to)

    def test_every_form_of_listing_gives_all_files(self):
        rows = [("/", "/", ""), ("/b/", "/b", ""), ("/", "/?list-type=2", ""),
                ("/b/", "/b/?delimiter=/", ""), ("/b/", "/b?prefix=d/", "d/"),
                ("/", "/?list-type=2&delimiter=/&prefix=d/", "d/")]
        for number, (base, start, folder) in enumerate(rows):
            site = self.serve({"*": bucket(self.KEYS, base)})
            self.download(site.url(start), to=number)
            self.expect(folder, str(number))

    def test_depth_counts_folders_and_not_pages(self):
        self.download(self.serve({"*": bucket(self.KEYS)}).url(), "--depth", 1)
        self.assertCountEqual(self.files(), ["a b+&.zip", "data.xml", "z.7z"])

    def test_a_long_listing_is_no_trap_and_costs_one_request_a_file(self):
        keys = [f"2031/{n:04}/f" for n in range(1500)]
        site = self.serve({"*": bucket(keys, page_size=3)})
        self.download(site.url())
        self.assertEqual((len(self.files()), len(site.asked())), (1500, 1500 + 501))

    def test_a_stored_search_is_resumed(self):
        site = self.serve({"*": bucket(self.KEYS)})
        self.download(site.url(), "--dir", "crawl", "--max-pages", 3)
        self.download("--dir", "crawl", "--resume")
        self.expect("", "out")

    def test_a_folder_may_redirect_to_one(self):
        store = self.serve_other({"*": bucket(self.KEYS)})
        site = self.serve({"/": listing("x/"), "/x/": redirect(store.url("/?prefix=d/e/"))})
        self.download(site.url())
        self.assert_files({"x/f.csv": b"d/e/f.csv", "x/g.csv": b"d/e/g.csv"})

    def test_a_server_that_gives_only_the_first_page_is_a_failure(self):
        site = self.serve({"*": bucket(self.KEYS, heeds_query=False)})
        self.assertIn("does not give the next page", self.download(site.url(), status=1).stderr)

    def test_a_later_page_that_is_no_listing_is_a_failure(self):
        for reply in "Sorry", Reply("<Error/>", type="application/xml"), redirect("/login"):
            site = self.serve({"/": bucket(self.KEYS), "/?marker=d/": reply, "/login": "Sign in",
                               "*": bucket(self.KEYS)})
            self.assertIn("the bucket has more files", self.download(site.url(), status=1).stderr)
            self.assertCountEqual(self.files(), ["a b+&.zip"])
            shutil.rmtree(self.folder / "out")

    def test_other_xml_is_a_file_however_large(self):
        body = b"<a>" + b" " * 5000 + b"</a>"
        site = self.serve({"/feed": Reply(body, type="text/xml")})
        self.download(site.url("/feed"), "--max-body", 1000)
        self.assert_files({"feed": body})


class ServersNames(DownloadTest):
    def test_only_a_url_with_no_name_takes_one(self):
        other = self.serve_other({"*": lambda r: Reply(status=403) if r.method == "HEAD"
                                  else attachment("signed.iso")(r)})
        site = self.serve({
            "/p/": listing("get.php?id=1", "s/get?id=2", "get?id=3", "get?id=4", "a.zip", "README"),
            "/p/get.php?id=1": attachment("../../plan.pdf"), "/p/get?id=3": attachment(".profile"),
            "/p/get?id=4": redirect(other.url("/blob")), "*": attachment("no.zip")})
        names = ["plan.pdf", "s/no.zip", "%2Eprofile", "signed.iso", "a.zip", "README"]
        self.download(site.url("/p/"))
        self.assertCountEqual(self.files(), names)
        manifest = self.sitemapper("download", site.url("/p/"), "-o", "-").stdout
        self.assertCountEqual([line[6:] for line in manifest.split("\n") if "out=" in line], names)

    def test_a_bare_url_in_a_manifest_takes_one(self):
        site = self.serve({"*": attachment("a.pdf")})
        self.write("list", f"{site.url('/1')}\n{site.url('/2')}\n out=2\n{site.url('/b.nc')}\n")
        self.download("-i", "list")
        self.assertCountEqual(self.files(), ["a.pdf", "2", "b.nc"])
        self.assertEqual(site.asked(), ["/1", "/1", "/2", "/b.nc"])

    def test_it_never_costs_another_file_its_place(self):
        site = self.serve({"/p/": links("r.pdf", "0?a"), "/p/r.pdf": File(b"named"),
                           "*": lambda r: attachment("r.pdf", r.target.encode())(r)})
        self.download(site.url("/p/"))
        self.download(site.url("/1"), "--replace")
        first = self.files()
        self.assertEqual((first["r.pdf"], len(first)), (b"named", 3))
        site.rows["/p/"] = links("0?a")
        self.assertIn("2 unchanged", self.download(site.url("/p/"), site.url("/1")).stderr)
        self.assert_files(first)


class Endings(DownloadTest):
    def test_a_dead_link_between_pages_is_no_failure(self):
        site = self.serve({"/": links("a.html", "gone.html", "about"), "/a.html": links("/")})
        self.assertIn("2 dead links", self.download(site.url(), "--html").stderr)
        self.assertCountEqual(self.files(), ["index.html", "a.html"])

    def test_a_login_page_in_place_of_a_folder_or_page_is_a_failure(self):
        form = "<title>Sign in</title><input type=PASSWORD>" + links("help")
        sso = self.serve_other({"*": "<input type=email>"})
        site = self.serve({
            "/login": form, "/help": "Ask us", "/form/": form, "/form/help": "Ask us",
            "/moved/": redirect("/login"), "/sso/": redirect(sso.url("/?back=%2Fsso%2F")),
            "/pub/": listing("a.zip", "s/", "t/", "n.html", "login.html"), "/pub/a.zip": File(b"a"),
            "/pub/s/": form, "/pub/t/": redirect("/login"), "/pub/login.html": form,
            "/pub/n.html": redirect("/pub/login.html"), "/forum/": form + "word " * 200})
        for start in "form", "moved", "sso":
            stderr = self.download(site.url(f"/{start}/"), "--html", to=start, status=1).stderr
            self.assertIn(f"/{start}/: it gives a login page", stderr)
            self.assertCountEqual(self.files(start), ["help"] if start == "form" else [])
        stderr = self.download(site.url("/pub/"), "--html", status=1).stderr
        self.assertCountEqual(re.findall(r"/pub/(\S+): it gives a login", stderr),
                              ["s/", "t/", "n.html"])
        self.assertCountEqual(self.files(), ["a.zip", "login.html"])
        self.download(site.url("/forum/"), "--html", to="forum")

    def test_an_endless_folder_costs_few_requests(self):
        site = self.serve({"*": lambda r: listing("a/", "b/", "f.txt") if r.target.endswith("/")
                           else text("f")})
        self.assertIn("2 loops", self.download(site.url()).stderr)
        self.assertEqual(len(self.files()), 15)
        self.assertLess(len(site.requests), 200)

    def test_listings_are_known_by_their_titles_or_their_links(self):
        rows = ['<title>host - /a b/</title><a href="n.html">x</a><a href="s/">y</a>',
                '<title>a b</title><h1>/a b/</h1><a href="n.html">x</a><a href="s/">y</a>',
                '<pre><a href="n.html">n.html</a><a href="s/">s/</a>']
        for number, row in enumerate(rows):
            site = self.serve({"/a%20b/": row, "/a%20b/n.html": "<p>", "/a%20b/s/": "<p>"})
            stderr = self.download(site.url("/a%20b/"), "--html", to=number).stderr
            self.assertIn("1 folder that answered with no listing", stderr)
            self.assertCountEqual(self.files(str(number)), ["n.html", "s/index.html"])

    def test_a_tree_that_reuses_its_names_is_whole_whatever_its_titles(self):
        def answer(request):
            names = ["a/", "b/", "c/"] if request.target.count("/") < 6 else ["t.png"]
            entries = "".join(f'<a href="{name}">{name}</a> ' for name in names)
            return "<title>Files</title>" + entries if request.target[-1] == "/" else text("t")

        self.download(self.serve({"*": answer}).url())
        self.assertEqual(len(self.files()), 3 ** 5)

    def test_many_files_on_ordinary_pages_are_no_trap(self):
        names = [f"get?id={n}" for n in range(600)] + [f"2031/{n}.pdf" for n in range(600)]
        self.download(self.serve({"/": links(*names), "*": File(b"x")}).url())
        self.assertEqual(len(self.files()), len(names))

    def test_a_cut_by_the_trap_guard_is_a_failure(self):
        site = self.serve({"*": lambda r: links(f"/?n={int(r.target[4:] or 0) + 1}")})
        self.assertIn("files may be missing", self.download(site.url(), status=1).stderr)

    def test_a_manifest_that_lacks_a_folder_replaces_none(self):
        site = self.serve({"/": listing("a.zip", "s/"), "/a.zip": File(b"a")})
        self.write("list", "old")
        self.sitemapper("download", site.url(), "-o", "list", status=1)
        self.assertEqual((self.folder / "list").read_text(), "old")

    def test_a_second_preview_shows_what_would_change(self):
        site = self.serve({"/": listing("a.zip", "b.zip"), "*": File(b"12345")})
        self.sitemapper("download", site.url(), "-o", "list")
        self.download(site.url())
        site.rows["/b.zip"] = File(b"123")
        for source in ([site.url()], ["-i", "list"]):
            preview = self.sitemapper("download", *source, "--to", "out", status=2).stderr
            self.assertIn("out  1 file, 3 B; 1 more unchanged\n  b.zip  3 B\n", preview)
        self.assertEqual(len(gets(site, "/b.zip")), 1)

    def test_what_the_search_has_asked_is_not_asked_again(self):
        site = self.serve({"/": listing("README"), "*": File(b"x")})
        self.download(site.url())
        site.forget()
        self.assertIn("1 unchanged", self.download(site.url()).stderr)
        self.assertEqual(site.asked(), ["/", "/README"])
