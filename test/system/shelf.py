"""Files to download: a row for a test site that knows ranges, and the base of download tests."""

import re
import zlib
from dataclasses import dataclass

from harness import Reply, SystemTest, links

MODIFIED = "Tue, 14 Nov 2023 22:13:20 GMT"
MODIFIED_SECONDS = 1_700_000_000


def listing(*hrefs):
    return "<title>Index of /</title>" + links("../", "?C=N;O=D", *hrefs)


@dataclass
class File:
    content: bytes
    obeys_range: bool = True
    obeys_if_range: bool = True
    cut: int | None = None  # no reply to a GET goes past this byte of the file

    def __call__(self, request):
        content = self.content
        etag = f'"{zlib.crc32(content)}"'
        headers = {"ETag": etag, "Last-Modified": MODIFIED, "Accept-Ranges": "bytes"}
        first, end, status = 0, len(content), 200
        asked = re.fullmatch(r"bytes=(\d+)-(\d+)", request.headers.get("range", ""))
        is_current = request.headers.get("if-range") == etag or not self.obeys_if_range
        if asked and self.obeys_range and is_current:
            first, end, status = int(asked[1]), min(int(asked[2]) + 1, end), 206
            if first >= end:
                return Reply(status=416)
            headers["Content-Range"] = f"bytes {first}-{end - 1}/{len(content)}"
        headers["Content-Length"] = end - first
        is_cut = self.cut is not None and self.cut < end
        return Reply(content[first:self.cut if is_cut else end], status, "application/octet-stream",
                     headers, then="close" if is_cut else "keep")


def attachment(name, body=b"x"):
    def answer(request):
        reply = File(body)(request)
        reply.headers["Content-Disposition"] = f'attachment; filename="{name}"'
        return reply
    return answer


def tree(root):
    """The files under `root` but for a download's own state."""
    files = {str(path.relative_to(root)): path for path in root.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items()
            if not name.startswith(".sitemapper/")}


def gets(site, target):
    return [request for request in site.requests_for(target) if request.method == "GET"]


class DownloadTest(SystemTest):
    def download(self, *args, to="out", **options):
        return self.sitemapper("download", "--yes", "--to", to, *args, **options)

    def files(self, folder="out"):
        return tree(self.folder / folder)

    def assert_files(self, expected, folder="out"):
        """Names first, and contents without a diff of megabytes."""
        found = self.files(folder)
        self.assertEqual(sorted(found), sorted(expected))
        self.assertEqual([name for name in found if found[name] != expected[name]], [])
