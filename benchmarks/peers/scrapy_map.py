"""Maps a site with Scrapy, avoiding its slow parts: LinkExtractor and request fingerprints."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from scrapy import Request, Spider


class SiteMap(Spider):  # type: ignore[misc]
    name = "map"
    custom_settings = {
        "CONCURRENT_REQUESTS": 50,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 50,
        "COOKIES_ENABLED": False,
        "LOG_LEVEL": "ERROR",
        "REDIRECT_ENABLED": False,
        "METAREFRESH_ENABLED": False,
        "REFERER_ENABLED": False,
        "ROBOTSTXT_OBEY": True,
        "TELNETCONSOLE_ENABLED": False,
    }

    def __init__(self, url: str) -> None:
        super().__init__(start_urls=[url])
        self.site = urljoin(url, "/")
        self.seen = {url}

    def parse(self, response: Any) -> Iterator[object]:
        if not response.headers.get("Content-Type", b"").startswith(b"text/html"):
            return
        hrefs = {href.partition("#")[0] for href in response.selector.root.xpath("//a/@href")}
        links = [urljoin(response.url, href) for href in hrefs]
        yield {"url": response.url, "status": response.status,
               "title": response.xpath("//title/text()").get(), "links": links}
        yield from self.follow(links)

    def follow(self, links: list[str]) -> Iterator[object]:
        for link in links:
            if link.startswith(self.site) and link not in self.seen:
                self.seen.add(link)
                yield Request(link, dont_filter=True)
