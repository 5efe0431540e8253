"""Follows and extracts with Scrapy, its selectors compiled once and run on lxml's own tree."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

import scrapy_map
from lxml.etree import XPath
from parsel import css2xpath


class Selecting(scrapy_map.SiteMap):
    def __init__(self, url: str, select: str, extract: str) -> None:
        super().__init__(url)
        self.hrefs = XPath(css2xpath(f"{select}::attr(href)"), smart_strings=False)
        self.fields = {}
        for name, rule in json.loads(extract).items():
            css, _, attribute = rule.partition(" @")
            self.fields[name] = XPath(css2xpath(f"{css}::attr({attribute})" if attribute else css),
                                      smart_strings=False)

    def parse(self, response: Any) -> Iterator[object]:
        if not response.headers.get("Content-Type", b"").startswith(b"text/html"):
            return
        root = response.selector.root
        links = [urljoin(response.url, href)
                 for href in {href.partition("#")[0] for href in self.hrefs(root)}]
        extracted = {name: [text_of(match) for match in find(root)]
                     for name, find in self.fields.items()}
        yield {"url": response.url, "links": links, "extracted": extracted}
        yield from self.follow(links)


def text_of(match: Any) -> str:
    return match if isinstance(match, str) else " ".join("".join(match.itertext()).split())
