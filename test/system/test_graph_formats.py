"""The graph formats, read back by networkx, igraph and Graphviz."""

import csv
import subprocess
from xml.etree import ElementTree

import igraph
import networkx
from harness import SystemTest
from stored import SITE, link, page, store

HOSTILE = ['"]; 0 -> 1 [label="', "</data></node>]]><!-- &amp; &#0;", "back\\slash\\", "\\N <b>",
           "=cmd|' /C calc'!A0", "é😀" * 9000]

PAGES = [
    page("/", "/", "/docs/a", "/docs/b/c", "/old", "/private", "/away", "https://other.test/x",
         "mailto:a@b.test", title="Home"),
    page("/docs/a", "/", "/docs/b/c", "/gone", "/loop", "https://other.test/y",
         canonical="/never-linked"),
    page("/docs/b/c", "/"),
    page("/old", redirect="/older"),
    page("/older", redirect="/docs/a"),
    page("/away", redirect="https://other.test/x"),
    page("/gone", status=404),
    page("/loop", redirect="/pool"),
    page("/pool", redirect="/loop"),
]


def edges(text):
    """'a>b c>d*2' is a dictionary from pairs to weights."""
    found = {}
    for edge in text.split():
        ends, _, weight = edge.partition("*")
        found[tuple(ends.split(">"))] = int(weight or 1)
    return found


class Graphs(SystemTest):
    def setUp(self):
        super().setUp()
        store(self.folder / "data", PAGES, skipped=["/private"])

    def export(self, output, *options):
        self.sitemapper("export", "data", "-o", output, *options)
        return str(self.folder / output)

    def table(self, name):
        with (self.folder / name).open(newline="") as file:
            return list(csv.DictReader(file))

    def graph(self, *options):
        """The graph with nodes named by label, once every format and reader has agreed on it."""
        graph = networkx.read_graphml(self.export("g.graphml", *options))
        counts = (len(graph), graph.number_of_edges())
        self.assertIs(type(graph), networkx.DiGraph)
        self.assertTrue(all("url" in node for node in graph.nodes.values()), "an end is no node")

        other = igraph.Graph.Read_GraphML(str(self.folder / "g.graphml"))
        self.assertEqual((other.vcount(), other.ecount()), counts)

        gexf = networkx.read_gexf(self.export("g.gexf", *options))
        self.assertEqual(dict(gexf.nodes), dict(graph.nodes))
        self.assertCountEqual(gexf.edges(data="weight"), graph.edges(data="weight"))

        counted = subprocess.run(["gc", "-n", "-e", self.export("g.dot", *options)], check=True,
                                 capture_output=True, text=True)
        self.assertEqual((counted.stderr, *map(int, counted.stdout.split()[:2])), ("", *counts))

        self.export("n.csv", "--format", "nodes", "--edges-output", "beside.csv", *options)
        self.export("e.csv", "--format", "edges", *options)
        self.assertEqual([(row["id"], row["url"]) for row in self.table("n.csv")],
                         list(graph.nodes(data="url")))
        self.assertCountEqual([(row["source"], row["target"], int(row["weight"]))
                               for row in self.table("e.csv")], graph.edges(data="weight"))
        self.assertEqual(self.table("beside.csv"), self.table("e.csv"))
        return networkx.relabel_nodes(graph, dict(graph.nodes(data="label")))

    def assert_edges(self, graph, text):
        self.assertEqual(networkx.get_edge_attributes(graph, "weight"), edges(text))

    def test_nodes_are_the_internal_urls(self):
        graph = self.graph()
        self.assert_edges(graph, """
            />/docs/a />/docs/b/c />/old />/private />/away /docs/a>/ /docs/a>/docs/b/c
            /docs/a>/gone /docs/a>/loop /docs/b/c>/ /old>/older /older>/docs/a /loop>/pool
            /pool>/loop""")
        self.assertEqual(len(graph), 10)
        self.assertEqual(graph.edges["/old", "/older"]["kind"], "redirect")
        self.assertEqual(graph.nodes["/private"]["kind"], "skipped")
        gone = graph.nodes["/gone"]
        self.assertEqual((gone["status"], gone["error"], gone["clicks"]), (404, "http", 2))
        self.assertAlmostEqual(sum(rank for _, rank in graph.nodes(data="pagerank")), 1, places=5)

    def test_external_links(self):
        graph = self.graph("--external-links")
        self.assertCountEqual(graph.predecessors("https://other.test/x"), ["/", "/away"])
        self.assertEqual((len(graph), graph.number_of_edges()), (12, 17))

    def test_collapsed_redirects_leave_loops_and_exits(self):
        self.assert_edges(self.graph("--collapse-redirects"), """
            />/docs/a*2 />/docs/b/c />/private />/away /docs/a>/ /docs/a>/docs/b/c /docs/a>/gone
            /docs/a>/loop /docs/b/c>/ /loop>/pool /pool>/loop""")

    def test_folders(self):
        graph = self.graph("--group-folders", 1, "--external-links")
        self.assert_edges(graph, """
            />/docs/*3 /docs/>/*4 />https://other.test/*2 /docs/>https://other.test/""")
        self.assertEqual(dict(graph.nodes(data="urls")),
                         {"/": 8, "/docs/": 2, "https://other.test/": 2})
        self.assertCountEqual(self.graph("--group-folders", 2), ["/", "/docs/", "/docs/b/"])

    def test_top_keeps_the_highest_ranks_and_the_edges_between_them(self):
        whole = self.graph()
        best = sorted(whole, key=lambda node: -whole.nodes[node]["pagerank"])[:4]
        graph = self.graph("--top", 4)
        self.assertCountEqual(graph, best)
        self.assertCountEqual(graph.edges, whole.subgraph(best).edges)

    def test_navigation_goes_and_the_way_in_stays(self):
        leaves = [page(f"/{n}", "/", "/about", f"/{n + 1}") for n in range(6)]
        store(self.folder / "data", [page("/", "/about", "/0"), page("/about", "/"), *leaves])
        self.assert_edges(self.graph("--drop-navigation"),
                          "/>/about />/0 /0>/1 /1>/2 /2>/3 /3>/4 /4>/5 /5>/6")

    def test_links_in_the_content_are_no_navigation(self):
        def place(region, *urls):
            return [{**link(url), "region": region} for url in urls]

        self.sitemapper("export", "data", "--format", "dot", "--content-links", status=2)
        leaves = [page(f"/{n}", links=place("nav", "/about") + place("aside", f"/{n + 1}"),
                       moreLinks=place("content", "/about") if n == 3 else []) for n in range(6)]
        home = page("/", links=place("nav", "/about") + place("content", "/0"), moreLinks=[])
        store(self.folder / "data", [home, page("/about", moreLinks=[]), *leaves])
        self.assert_edges(self.graph("--drop-navigation"),
                          "/>/about /3>/about />/0 /0>/1 /1>/2 /2>/3 /3>/4 /4>/5 /5>/6")
        self.assert_edges(self.graph("--content-links"), "/3>/about />/0")

    def test_an_empty_crawl_is_an_empty_graph(self):
        store(self.folder / "data", [])
        self.assertEqual(len(self.graph()), 0)

    def test_hostile_text_stays_text(self):
        paths = ["/?" + text[:40] for text in HOSTILE]
        store(self.folder / "data", [
            page("/", *paths, title="a\0b\x1b\uffff"),
            *(page(path, "/", title=title) for path, title in zip(paths, HOSTILE))])
        graph = self.graph()
        self.assertEqual(dict(graph.nodes(data="title")),
                         {"/": "a\ufffdb\ufffd\ufffd", **dict(zip(paths, HOSTILE))})
        self.assertEqual(graph.nodes[paths[1]]["url"], SITE + paths[1])
        self.assertIn("'" + HOSTILE[4], [row["title"] for row in self.table("n.csv")])

        svg = subprocess.run(["dot", "-Tsvg", self.folder / "g.dot"], check=True,
                             capture_output=True).stdout
        drawn = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
        self.assertCountEqual([label.text for label in drawn], ["/", *paths])

    def test_dot_gives_tools_the_text_itself_and_links(self):
        paths = ["/", "/?a=1&b=2", "/?a&copy;&amp;"]
        title = 'Q&A &amp; "C:\\new"'
        store(self.folder / "data", [page(path, *paths, title=title) for path in paths])
        dot = self.export("g.dot")
        printed = subprocess.run(["gvpr", r'N { printf("%s %s\n", $.url, $.title) }', dot],
                                 check=True, capture_output=True, text=True).stdout
        self.assertCountEqual(printed.splitlines(), [f"{SITE}{path} {title}" for path in paths])
        svg = subprocess.run(["dot", "-Tsvg", dot], check=True, capture_output=True).stdout
        anchors = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}a")
        self.assertCountEqual([a.get("{http://www.w3.org/1999/xlink}href") for a in anchors],
                              [SITE + path for path in paths])
