"""Checking a site at another address than it was built for."""

from checking import CheckTest, broken
from harness import links

PUBLIC = "https://example.test"
PAGES = [f"p{i}/" for i in range(6)]


class Address(CheckTest):
    def build(self, prefix):
        menu = links(prefix, *(prefix + page for page in [*PAGES, "gone/"]))
        for page in ["", *PAGES]:
            self.write(f"public/{page}index.html", menu)
        return menu

    def advice(self):
        """The option that the only note gives."""
        (note,) = self.report["notes"]
        self.assertIn(note, self.result.stderr)
        return note.partition("give ")[2].partition(";")[0].split()

    def test_a_folder_whose_links_name_its_public_address_does_not_pass(self):
        for prefix in (PUBLIC + "/", PUBLIC + "/repo/"):
            self.build(prefix)
            self.assertEqual(self.check("public", "--offline", status=3), {})
            self.assertFalse(self.report["complete"])
            self.assertNotIn("0 broken", self.result.stderr)
            self.assertEqual(self.advice(), ["--base-url", prefix])
            self.assertEqual(self.verdicts(prefix, "public", "--offline", *self.advice()),
                             broken("gone/"))
            self.assertEqual(self.report["notes"], [])
            self.check("public", "--offline", "--ignore=example.test", status=0)

    def test_nor_does_a_preview(self):
        menu = self.build(PUBLIC + "/")
        site = self.serve({"/" + page: menu for page in ["", *PAGES]})
        self.check(site.url(), "--offline", status=3)
        self.assertEqual(self.verdicts(site.origin, site.url(), "--offline", *self.advice()),
                         broken("/gone/"))

    def test_links_that_were_checked_on_the_public_site_are_noted(self):
        live = self.serve_other({"*": ""})
        self.build(live.url())
        self.check("public", status=0)
        self.assertEqual(self.advice(), ["--base-url", live.url()])

    def test_a_folder_that_is_served_under_a_path(self):
        self.build("/docs/v2/")
        self.check("public")
        self.assertEqual(self.advice(), ["--base-url", "/docs/v2/"])
        self.assertEqual(len(self.check("public", *self.advice())), 1)
        self.assertEqual(self.report["notes"], [])

    def test_many_links_to_a_site_that_is_another_one_pass(self):
        footer = links(PUBLIC, *(f"{PUBLIC}/shop/{i}" for i in range(20)), "/")
        for page in ["", *PAGES]:
            self.write(f"public/{page}index.html", footer)
        self.check("public", "--offline", status=0)

    def test_no_advice_holds_what_a_shell_would_run(self):
        self.build("/$(id)/")
        self.check("public")
        self.assertEqual(self.report["notes"], [])
