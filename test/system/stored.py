"""Crawl folders written by hand, for what no server would be needed or willing to say."""

import hashlib
import json

SITE = "https://site.test"


def md5(text):
    return hashlib.md5(text.encode()).hexdigest()


def absolute(url):
    return SITE + url if url and url.startswith("/") else url


def link(url):
    kind = "internal" if url.startswith("/") else "external"
    if url.startswith("mailto:"):
        kind = "mailto"
    elif url.endswith(".pdf"):
        kind += "_file"
    return {"url": absolute(url), "type": kind, "text": "link", "rel": "", "follow": True}


def page(url, *links, redirect=None, status=200, **fields):
    """A record. URLs that begin with a slash are on SITE."""
    error = {"kind": "http", "message": f"status {status}"} if (status or 0) >= 400 else None
    record = {
        "id": md5(absolute(url)), "url": absolute(url), "status": 301 if redirect else status,
        "depth": int(url != "/"), "foundOn": None if url == "/" else "/",
        "contentType": "text/html", "bytes": 10, "ms": 1,
        "redirect": absolute(redirect), "title": None, "canonical": None, "description": None,
        "h1": None, "lang": None, "hreflang": [], "metaRobots": None, "xRobotsTag": None,
        "links": [link(target) for target in links], "assets": [], "error": error, **fields}
    return {**record, "canonical": absolute(record["canonical"]),
            "foundOn": absolute(record["foundOn"])}


def long_site(size=1500):
    """Long enough to be parsed on several threads."""
    paths = ["/"] + [f"/{number}" for number in range(1, size)]
    return [page(path, *(paths[(at * 7 + step) % size] for step in range(40)),
                 status=404 if at % 97 == 96 else 200, title=f"{at % 1000}", description="x" * 1000)
            for at, path in enumerate(paths)]


def store(folder, pages, skipped=(), reason="robots", **manifest):
    """Writes a complete crawl that started at SITE's root."""
    files = {
        "pages.jsonl": pages,
        "seeds.jsonl": [{"kind": "start", "url": SITE + "/", "foundOn": None}],
        "skipped.jsonl": [{"url": absolute(url), "foundOn": SITE + "/", "reason": reason}
                          for url in skipped],
        "crawl.json": [{"formatVersion": 1, "startUrls": [SITE + "/"], "ending": "complete",
                        **manifest}],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        (folder / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
