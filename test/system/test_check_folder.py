"""Checking a folder as a static host would serve it."""

import os

from checking import CheckTest, broken, unverified
from harness import links

ORIGIN = "http://folder.localhost"


class Folder(CheckTest):
    def build(self, files):
        for name, content in files.items():
            self.write(f"public/{name}", content)
        return self.folder / "public"

    def test_urls_find_their_files(self):
        fine = ["/", "index.html", "a", "a.html?x=1", "/d", "d/", "d?x", "d//index.html", "old/",
                "both", "both/", "s p.txt", "s%20p.txt", "é.txt", "100%25.txt", "../../a.html"]
        missing = ["/A.html", "/a.html/", "/a/", "/bare", "/bare/", "/d%2Findex.html", "/a.html%00",
                   "/s+p.txt", "/" + "x" * 5000]
        self.build({"index.html": links(*fine, *missing), "a.html": "", "d/index.html": "",
                    "old/index.htm": "", "both.html": "", "both/index.html": "", "bare/x.txt": "",
                    "s p.txt": "", "é.txt": "", "100%.txt": ""})
        self.assertEqual(self.verdicts(ORIGIN, "public"), broken(*missing))

    def test_every_page_is_read_once_whatever_it_is_called(self):
        names = ["orphan.HTM", "d/index.html", "a #?%41\\:.html", "é\n.xhtml", ".hidden/x.html"]
        self.build({name: links("/gone", "/d", "/d/index.html", "/d/?x") for name in names})
        problem = self.check("public")[ORIGIN + "/gone"]
        self.assertCountEqual([place["file"] for place in problem["references"]],
                              [f"public/{name}" for name in names])

    def test_fragments_under_any_name(self):
        names = ["/d", "/d/", "/d/index.html", "/d/index?x"]
        self.build({"a.html": links(*(name + tail for name in names for tail in ("#x", "#y"))),
                    "d/index.html": "<p id=x>"})
        self.assertEqual(self.verdicts(ORIGIN, "public", "--fragments"),
                         broken(*(name + "#y" for name in names)))

    def test_nothing_outside_is_read(self):
        outside = ["/out.html", "/up/secret.html", "/..%2Fsecret.html", "/secret.html", "/near/",
                   "/pipe.html", "/loop"]
        self.write("secret.html", links("/from-secret"))
        self.write("public-2/index.html", links("/from-secret"))
        root = self.build({"index.html": links(*outside, "%2e%2e/secret.html", "in.html#x",
                                               "self/self/a.html#x"),
                           "a.html": "<p id=x>" + links("self/a.html")})
        for name, target in {"out.html": "../secret.html", "up": "..", "near": "../public-2",
                             "in.html": root / "a.html", "self": ".", "loop": "loop"}.items():
            (root / name).symlink_to(target)
        os.mkfifo(root / "pipe.html")
        self.assertEqual(self.verdicts(ORIGIN, "public", "--fragments"), broken(*outside))
        self.assertIn("leads out of the folder", self.result.stdout)

    def test_a_base_path(self):
        self.write("public.html", "")
        self.build({"index.html": links("/docs", "/docs/a.html", "/a.html", "/docs.html"),
                    "a.html": ""})
        for base in ("/docs", "docs", "docs/", "./docs"):
            self.assertEqual(self.verdicts(ORIGIN, "public", "--base-url", base),
                             broken("/a.html", "/docs.html"))

    def test_patterns_do_not_see_the_made_up_origin(self):
        self.build({"index.html": links("/gone", "/api/x", "/v/api/x", "#L1", "#L2")})
        self.write("second/index.html", "")
        patterns = ["localhost", "^https?://", "^/api/", "^/#L1$"]
        self.assertEqual(self.verdicts(ORIGIN, "public", "second", "--fragments",
                                       *(f"--ignore={pattern}" for pattern in patterns)),
                         broken("/gone", "/v/api/x", "/#L2"))
        self.assertEqual(self.report["checked"], 4)

    def test_a_folder_has_no_traps(self):
        deep = "/a" * 8
        self.build({"index.html": links(f"{deep}/x.html"), f"{deep}/x.html": links("a/gone")})
        self.assertEqual(self.verdicts(ORIGIN, "public"), broken(f"{deep}/a/gone"))
        self.assertNotIn("Stopped", self.result.stderr)

    def test_the_rest_of_the_base_host_is_another_site(self):
        live = self.serve({"/blog": links("/never"), "/docs/gone": ""})
        self.build({"index.html": links(live.url("/docs/"), "gone", "/blog", "/shop")})
        options = ["public", "--base-url", live.url("/docs/")]
        self.assertEqual(self.verdicts(live.origin, *options, "--offline"), broken("/docs/gone"))
        self.assertEqual(live.requests, [])
        self.assertEqual(self.verdicts(live.origin, *options), broken("/docs/gone", "/shop"))
        self.assertEqual(set(live.asked()), {"/blog", "/shop"})

    def test_a_public_base_leads_to_no_private_address(self):
        other = self.serve_other()
        self.build({"index.html": links(other.url("/x"))})
        self.assertEqual(self.verdicts(other.origin, "public", "--base-url=https://example.test",
                                       status=0), unverified("/x"))
        self.assertEqual(other.requests, [])
        self.assertEqual(self.verdicts(other.origin, "public"), broken("/x"))

    def test_with_no_base_the_only_private_host_is_this_machine(self):
        other = self.serve_other()
        inside = f"inside.example:{other.port}"
        self.build({"index.html": links(f"http://{inside}/x")})
        command = [f"http://{inside}", "public", "--resolve", f"{inside}:{other.host}"]
        self.assertEqual(self.verdicts(*command, status=0), unverified("/x"))
        self.assertEqual(other.requests, [])
        self.assertEqual(self.verdicts(*command, "--allow-private"), broken("/x"))

    def test_the_rules_of_a_redirects_file(self):
        fine = ["/old", "/old/", "/news/2020/a", "/app/any/route", "/kept.html", "/dir", "/docs/x",
                "/api/x", "/shop?id=a", "/old#x"]
        dead = ["/astray", "/news/2020/b", "/hidden.html", "/retired", "/hollow", "/loop",
                "/members", "/shop", "/old#y", "/escape"]
        self.write("secret.html", "")
        self.build({"index.html": links(*fine, *dead, "/lambda"), "a.html": "<p id=x>",
                    "app/index.html": "", "kept.html": "", "hidden.html": "", "dir/index.html": "",
                    "_redirects": "\ufeff# Moved\r\n/old /a\r\n/astray /gone\n"
                                  "/news/:year/:slug /:slug.html 302\n/app/* /app/index.html 200\n"
                                  "/kept.html /gone\n/dir /gone\n/hidden.html /gone 301!\n"
                                  "/retired /a.html 410\n/hollow /gone 200\n/docs/* /dir 200\n"
                                  "/loop /loop/\n/members /a 200 Role=member\n/shop id=:id /:id\n"
                                  "/api/* https://example.test/:splat 200\nnonsense\n"
                                  "/escape /..%2Fsecret.html 200\n"
                                  "/lambda /.netlify/functions/f 200\n"})
        self.assertEqual(self.verdicts(ORIGIN, "public", "--offline", "--fragments"),
                         broken(*dead) | unverified("/lambda"))
        self.assertIn("_redirects: line 16 is passed over", self.result.stderr)

    def test_an_error_page_that_a_script_fills_needs_no_browser(self):
        shell = "<title>404</title><div id=app></div><script src=/app.js></script>"
        self.build({"index.html": "Home", "404.html": shell, "app.js": ""})
        self.check("public", "--render=never", status=0)
        self.build({"app.html": shell})
        self.check("public", "--render=never", status=3)
        self.assertNotIn("0 broken", self.result.stderr)

    def test_two_folders(self):
        self.build({"index.html": links("/b/two.html")})
        self.write("second/two.html", links("/b/two.html"))
        self.assertEqual(len(self.check("public", "second")), 2)
        self.check("public", "second", "--base-url=https://example.test/",
                   "--base-url=https://example.test/b/", "--offline", status=0)

    def test_resuming_from_elsewhere(self):
        root = self.build({f"{i}.html": links(f"gone{i}") for i in range(5)})
        self.check("public", "--max-pages=2", "--dir=kept", status=3)
        self.assertEqual(self.verdicts(ORIGIN, "--resume", "--dir=../kept", cwd=root),
                         broken(*(f"/gone{i}" for i in range(5))))
        self.assertEqual(len(self.records("kept/pages.jsonl")), 10)

    def test_refusals(self):
        self.build({"index.html": ""})
        self.write("empty/notes.txt", "")
        for args, status, message in [
            (["empty"], 3, "holds no HTML file"),
            (["pubic"], 2, "there is no folder pubic"),
            (["public/index.html"], 2, "is a file"),
            (["public", "--base-url=/a", "--base-url=/b"], 2, "once for each folder"),
            (["127.0.0.1:1", "--base-url=/a"], 2, "use --map"),
            (["public", "--base-url=/a?b"], 2, "--base-url takes no"),
            (["public", "--sitemap"], 2, "needs no --sitemap"),
            (["public", "--map=/a"], 2, "FROM=TO"),
            (["public", "--map=https://example.test=public"], 2, "use --base-url"),
            (["public", "--accept=4xx"], 2, "--accept takes"),
            (["public", "--ignore=("], 2, "--ignore"),
            (["public", "--json", "--format=csv"], 2, "exclude each other"),
            (["public", "-o", "no/such.json"], 3, "no/such.json"),
        ]:
            with self.subTest(args=args):
                self.assertIn(message, self.sitemapper("check", *args, status=status).stderr)
