"""What the tests of --since share."""

import hashlib
import json

from harness import Reply, SystemTest, json_lines, links

# How a page was reached and fetched, which differs between any two crawls.
INCIDENTAL = {"ms", "depth", "foundOn", "unchanged", "checkedAt"}


def word(number):
    """Letters, since pages that differ only in digits may be taken for a trap."""
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def page(title, *hrefs):
    return f"<title>{title}</title><main><p>About {title}.</p>{links(*hrefs)}</main>"


def tagged(body, headers=None):
    """A row that has an ETag, and heeds If-None-Match."""
    headers = {"ETag": f'"{hashlib.md5(body.encode()).hexdigest()}"', **(headers or {})}
    return lambda request: (Reply("", 304, None, headers)
                            if request.headers.get("if-none-match") == headers["ETag"]
                            else Reply(body, headers=headers))


def flat_site(count):
    paths = [f"/p/{word(number)}" for number in range(count)]
    return {"/": tagged(page("Home", *paths)), **{path: tagged(page(path)) for path in paths}}


class RecrawlTest(SystemTest):
    def exported(self, *folders):
        return json_lines(self.sitemapper("export", *folders).stdout)

    def facts(self, *folders):
        return {record["url"]: {key: record[key] for key in record.keys() - INCIDENTAL}
                for record in self.exported(*folders)}

    def assert_equals_fresh(self, *arguments, folders=("data",)):
        self.sitemapper(*arguments, "--dir=fresh", "--overwrite")
        self.assertEqual(self.facts(*folders), self.facts("fresh"))

    def carried(self, site, folder="data"):
        return sorted(record["url"].removeprefix(site.url(""))
                      for record in self.exported(folder) if record["unchanged"])

    def manifest(self, folder="data"):
        return json.loads((self.folder / folder / "crawl.json").read_text())

    def files(self, folder="data"):
        root = self.folder / folder
        return {str(path.relative_to(root)): path.read_bytes()
                for path in root.rglob("*") if path.is_file()}
