"""The server behind `serve`, with its answers checked against the report."""

import csv
import fcntl
import json
import os
import random
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from harness import SystemTest
from stored import SITE, link, page, store


def described(url, text, region):
    return {**link(url), "text": text, "region": region}


SHOP = [
    page("/", "/a", "/old", "/docs/caf%C3%A9", "https://other.test/", title="Shop"),
    {**page("/a", title="Über <b>"),
     "links": [described("/gone", "Menu", "nav"), described("/", "Home", "footer")],
     "moreLinks": [described("/gone", "Read on", "content")]},
    page("/old", redirect="/gone"),
    page("/docs/caf%C3%A9", "/a", title="Shop"),
    page("/gone", status=404),
]


class Serve(SystemTest):
    def start(self, pages=SHOP, **manifest):
        store(self.folder / "data", pages, **manifest)
        self.server = self.spawn("serve", "data")
        self.url = urlsplit(self.server.stdout.readline().strip())

    def get(self, path, method="GET", **headers):
        connection = HTTPConnection(self.url.netloc)
        self.addCleanup(connection.close)
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()

    def reload(self):
        """As a browser does, until the crawl is indexed."""
        while (answer := self.get(self.url.path))[0] == 202:
            pass
        return answer

    def lock(self, path):
        folder = os.open(self.folder / path, os.O_RDONLY)
        self.addCleanup(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX)
        return folder

    def append(self, *records, tail=""):
        with open(self.folder / "data/pages.jsonl", "a") as pages:
            pages.write("".join(json.dumps(record) + "\n" for record in records) + tail)

    def ask(self, route, **question):
        status, body = self.get(f"{self.url.path}api/{route}?{urlencode(question)}")
        self.assertEqual(status, 200, body)
        return json.loads(body)

    def paths(self, **question):
        return [row["url"].removeprefix(SITE) for row in self.ask("pages", **question)["rows"]]

    def test_needs_the_token_and_a_local_host_and_only_reads(self):
        self.start()
        self.assertEqual(self.url.hostname, "127.0.0.1")
        self.assertIn("<!doctype html>", self.get(self.url.path, Host="localhost:1")[1])
        for path in "/", "/api/pages", f"/{'0' * 32}/", self.url.path[:-2] + "/":
            self.assertEqual(self.get(path)[0], 403, path)
        for host in "site.test", "127.0.0.1.site.test", "localhost:1@site.test", "":
            self.assertEqual(self.get(self.url.path, Host=host)[0], 403, host)
        self.assertEqual(self.get(self.url.path, "POST")[0], 405)
        self.assertEqual(self.get(self.url.path + "crawl.json")[0], 404)
        for question in ("pages?sort=x", "pages?limit=-1", "pages?finding=x", "list", "links",
                         "pages?dots=f&size=1"):
            self.assertEqual(self.get(f"{self.url.path}api/{question}")[0], 400, question)
        refusal = self.sitemapper("serve", "data", "--port", str(self.url.port), status=2)
        self.assertIn("in use", refusal.stderr)
        self.server.send_signal(signal.SIGINT)
        self.finish(self.server)

    def test_lists_are_those_of_the_report(self):
        self.start()
        report = json.loads(self.sitemapper("report", "data", "--json", "--top", "none").stdout)
        for name, want in report["lists"].items():
            self.assertEqual(self.ask("list", name=name)["rows"], want["rows"], name)
            part = self.ask("list", name=name, offset=1, limit=2)
            self.assertEqual((part["total"], part["rows"]), (want["total"] or 0, want["rows"][1:3]))

    def test_filters_sorts_and_searches(self):
        self.start()
        cafe = "/docs/caf%C3%A9"
        for question, want in [
            ({"sort": "url"}, ["/", "/a", cafe, "/gone", "/old"]),
            ({"sort": "-url", "offset": 1, "limit": 2}, ["/gone", cafe]),
            ({"sort": "-inLinks", "limit": 2}, ["/a", "/gone"]),
            ({"limit": 0}, []),
            ({"offset": 9}, []),
            ({"status": "broken"}, ["/gone"]),
            ({"status": "404"}, ["/gone"]),
            ({"status": "redirect"}, ["/old"]),
            ({"status": "external"}, ["https://other.test/"]),
            ({"indexable": "no", "sort": "url"}, ["/gone", "/old"]),
            ({"section": urlsplit(SITE).netloc + "/docs/"}, [cafe]),
            ({"finding": "duplicate-titles", "sort": "url"}, ["/", cafe]),
            ({"dots": "21", "size": 12, "sort": "url"}, ["/a", "/old"]),
            ({"q": "CAFE shop"}, [cafe]),
            ({"q": "uber"}, ["/a"]),
            ({"q": SITE + "/#top"}, ["/"]),
            ({"q": "/", "limit": 1}, ["/"]),
        ]:
            self.assertEqual(self.paths(**question), want, question)

    def test_a_blank_search_is_no_search(self):
        self.start()
        self.assertEqual(self.paths(q=" "), self.paths())

    def test_finds_each_word_within_one_page_whatever_precedes_it(self):
        self.start([page("/", "/%00", "/b", "/c", title="red"), page("/%00", title="kite\0red"),
                    page("/b", title="kite"), page("/c", title="Red kites")])
        for typed in "red kite", " kite\tRED ":
            self.assertEqual(self.paths(q=typed, sort="url"), ["/%00", "/c"], typed)
        self.assertEqual(self.paths(q="red zebra"), [])

    def test_describes_a_page_and_its_links(self):
        self.start()
        self.assertIsNone(self.ask("page", url=SITE + "/unknown"))
        about = self.ask("page", url=SITE + "/gone")
        self.assertEqual((about["page"]["status"], about["findings"]), (404, ["broken"]))
        self.assertEqual([row["url"] for row in about["way"]],
                         [SITE + path for path in ("/", "/old", "/gone")])

        def links(path, direction):
            rows = self.ask("links", url=SITE + path, direction=direction)["rows"]
            return [(row["page"]["url"].removeprefix(SITE), row["text"], row["region"], row["via"])
                    for row in rows]
        self.assertEqual(links("/a", "out"),
                         [("/gone", "Read on", "content", ""), ("/", "Home", "footer", "")])
        through, direct = links("/gone", "in")
        self.assertEqual((through[0], through[3]), ("/", SITE + "/old"))
        self.assertEqual(direct, ("/a", "Read on", "content", ""))
        self.assertEqual(links("/gone", "redirects"), [("/old", "", "", "")])

    def test_gives_whole_lists_as_csv(self):
        self.start([*SHOP, page("/sum", title="=1+1")])

        def lines(route, **question):
            body = self.get(f"{self.url.path}api/{route}.csv?{urlencode(question)}")[1]
            self.assertEqual(body[0], "\ufeff")
            return body[1:].splitlines()
        pages = list(csv.DictReader(lines("pages", sort="-url")))
        self.assertEqual([row["url"].removeprefix(SITE) for row in pages], self.paths(sort="-url"))
        self.assertEqual((pages[0]["title"], pages[0]["status"]), ("'=1+1", "200"))
        self.assertEqual(lines("links", url=SITE + "/a", direction="out"),
                         ["url,status,text,region,via", f"{SITE}/gone,404,Read on,content,",
                          f"{SITE}/,200,Home,footer,"])
        report = self.sitemapper("report", "data", "--list", "broken", "--csv").stdout
        self.assertEqual(lines("list", name="broken"), report.splitlines())

    def test_answers_for_a_large_crawl_however_it_is_packed(self):
        paths = [f"/{number}" for number in range(20000)]
        self.start([page("/", *paths), *(
            {**page(path, title=f"Kite {path[-1]}"), "links": [described("/", path, "nav")]}
            for path in paths)])
        plain = self.folder / "data/pages.jsonl"
        lines = plain.read_bytes().splitlines(keepends=True)
        for lines_in_frame in 0, 2000, len(lines):
            if lines_in_frame:
                plain.unlink(missing_ok=True)
                plain.with_suffix(".jsonl.zst").write_bytes(b"".join(
                    subprocess.check_output("zstd", input=b"".join(lines[at:at + lines_in_frame]))
                    for at in range(0, len(lines), lines_in_frame)))
            self.assertEqual(self.reload()[0], 200)
            rows = self.ask("links", url=SITE + "/", direction="in", offset=5000, limit=40)["rows"]
            self.assertEqual([row["text"] for row in rows], sorted(paths)[5000:5040])
        self.assertEqual(self.ask("pages", q="kite", limit=1)["total"], len(paths))
        self.assertEqual(self.paths(sort="-title", limit=300),
                         sorted(path for path in paths if path.endswith("9"))[:300])
        self.assertEqual(self.paths(sort="-url", limit=9), paths[:-10:-1])

    def test_a_large_running_crawl_is_indexed_again_only_when_it_has_grown(self):
        self.start([page(f"/{number}") for number in range(20000)])
        crawl = self.lock("data")

        def total_with(numbers):
            self.append(*(page(f"/new/{number}") for number in numbers))
            self.reload()
            return self.ask("pages", limit=0)["total"]
        self.assertEqual(total_with(range(10)), 20000)
        self.assertFalse(self.ask("progress")["changed"])
        self.assertEqual(total_with(range(10, 2100)), 22100)
        fcntl.flock(crawl, fcntl.LOCK_UN)
        self.assertEqual(total_with([2100]), 22101)

    def test_shows_progress_and_goes_on_answering_while_it_indexes(self):
        self.start(SHOP[:2])
        self.reload()
        index = self.lock("data/.sitemapper-index")
        self.append(SHOP[2])
        status, html = self.get(self.url.path)
        self.assertEqual((status, "<progress" in html), (202, True))
        self.assertEqual(self.paths(sort="url"), ["/", "/a"])
        fcntl.flock(index, fcntl.LOCK_UN)
        self.assertEqual(self.reload()[0], 200)
        self.assertEqual(self.paths(sort="url"), ["/", "/a", "/old"])

        self.append(tail="{]\n{}\n")
        status, message = self.reload()
        self.assertEqual((status, "line 4: not valid JSON" in message), (500, True))
        self.assertEqual(self.paths(sort="url"), ["/", "/a", "/old"])

    def test_texts_sort_as_people_count_and_spell(self):
        titles = ["2 kites", "10 kites", "apple", "Part 9", "part 9b", "Part 10", "Part B", "Zebra"]
        self.start([page(f"/{-at}", title=title) for at, title in enumerate(titles)])
        for sort, want in ("title", titles), ("-title", titles[::-1]):
            self.assertEqual([row["title"] for row in self.ask("pages", sort=sort)["rows"]], want)

    def test_any_question_is_answered_or_refused_also_among_others(self):
        self.start()
        odd = ["", " ", "-", "0", "3", "-1", str(2**32), str(2**64 - 1), str(2**64), "%", "%ff%00",
               "\0", b"\xff\xc3", "\u0301", "a" * 9000, "a " * 3000, "http://[", "//", "</script>"]
        usual = {
            "url": [row["url"] for row in SHOP], "direction": ["in", "out", "redirects"],
            "name": ["broken", "overview", "duplicate-titles", "families", "page", "linked-from"],
            "sort": ["url", "-error", "redirect", "-skip", "clicks"], "q": ["shop", "/a", SITE],
            "status": ["ok", "404", "external"], "finding": ["broken", "overview", "pagerank"],
            "section": ["site.test/"], "indexable": ["no"], "offset": ["1"], "limit": ["2"],
            "dots": [""] * 9 + ["f"], "size": ["12"]}
        chance = random.Random(1)
        questions = [
            chance.choice(["page", "pages", "links", "list", "pages.csv", "links.csv", "list.csv"])
            + "?" + urlencode({name: chance.choice(odd if chance.random() < 0.2 else values)
                               for name, values in usual.items() if chance.random() < 0.7})
            for _ in range(400)]

        def answer(question):
            return self.get(f"{self.url.path}api/{question}", Connection="close")
        answers = list(map(answer, questions))
        self.assertEqual({status for status, _ in answers}, {200, 400})
        for question, (status, body) in zip(questions, answers):
            if status == 200 and ".csv?" not in question:
                json.loads(body)
        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(answer, questions)), answers)

    def test_follows_a_running_crawl(self):
        self.start(SHOP[:2])
        before = self.ask("progress")
        self.assertEqual((before["running"], before["changed"]), (False, False))
        self.lock("data")
        self.append(SHOP[2], tail='{"url":"torn')
        progress = self.ask("progress")
        self.assertEqual((progress["running"], progress["changed"]), (True, True))
        self.assertGreater(progress["storedBytes"], before["storedBytes"])
        self.assertEqual(self.reload()[0], 200)
        self.assertEqual(self.paths(sort="url"), ["/", "/a", "/old"])
