"""Selectors beside Chromium's querySelectorAll. $PAGES is how many real pages each site gives."""

import os
import random
import re
from pathlib import Path

from browser import start_browser
from harness import SystemTest

SITES = [Path("/usr/share/doc/openjdk-17-doc/api"), Path("/usr/share/doc/python3.11/html")]
REAL_SELECTORS = [
    "*", "main a[href]", "div.body a.reference.internal", "#navbar-top li > a", "h1, h2, h3",
    "dt + dd", "h2 ~ p", "section > :first-child", "ul > li:nth-child(2n+1)", "li:only-child",
    "tr > :nth-last-child(-n+2)", "p:nth-of-type(3)", "dl > dd:last-of-type", "code:only-of-type",
    "a[href^='http']", "a[href$='.html']:not([title])", "a[href*='#'][class~=headerlink]",
    "[lang|=en]", "link[REL=STYLESHEET]", "a[title*='CLASS IN' i]", "div:not(div div) > *",
    ":empty", "noscript *", "section:has(> h2) :is(pre, table)", "table tbody td", "svg *",
    ":nth-child(even of .block, .pre)", ":root > * > *", "div:not(:has(a, code))",
]

# DOMParser runs no scripts and loads nothing. Each match is known by its text, less white space.
QUERY = """
    const [html, selectors, attribute] = arguments;
    const page = new DOMParser().parseFromString(html, "text/html");
    const found = selectors.map(selector => [...page.querySelectorAll(selector)]);
    if (attribute)
        return found.map(list => list.flatMap(each => each.getAttribute(attribute) ?? []));
    page.querySelectorAll("script, style, iframe, noframes").forEach(each => each.remove());
    return found.map(list => list.map(each => each.textContent.replace(/[ \\t\\n\\f\\r]/g, "")));
"""

TAGS = ["div", "section", "span", "b", "x-y", "X-Z"]


def random_page(rng):
    numbers = iter(range(10**6))

    def element(depth):
        tag = rng.choice(TAGS)
        attributes = [f'{name}="{rng.choice(["", "a", "A", "b", "a b", "a-b", "ba"])}"'
                      for name in ("class", "id", "lang", "title") if rng.random() < 0.5]
        inner = "".join(element(depth - 1) for _ in range(rng.randrange(5) if depth else 0))
        filler = rng.choice(["", "", " ", "x", "<!-- -->"])
        return f'<{tag} n="{next(numbers)}" {" ".join(attributes)}>{filler}{inner}</{tag}>'

    return rng.choice(["", "<!doctype html>"]) + "".join(element(4) for _ in range(4))


def random_selector(rng, depth=2, in_has=False):
    def formula():
        return rng.choice(["odd", "even", "2", "n", "-n+2", "3n - 1", "n+3", "-2n+5", "0n+1"])

    def part():
        name, operator = rng.choice(["class", "lang", "title"]), rng.choice(["", *"~|^$*"])
        choices = [rng.choice(".#") + rng.choice("aAb"), f"[{name}]", ":empty",
                   f"[{name}{operator}='{rng.choice(['', 'a', 'B'])}'{rng.choice(['', ' i'])}]",
                   f":{rng.choice(['first', 'last', 'only'])}-{rng.choice(['child', 'of-type'])}",
                   f":nth-{rng.choice(['', 'last-'])}{rng.choice(['child', 'of-type'])}"
                   f"({formula()})"]
        if depth:
            inner = random_selector(rng, depth - 1, True)
            choices += [f":not({inner})", f":is({inner})", f":nth-child({formula()} of {inner})"]
            choices += [] if in_has else [f":has({rng.choice(['', *'>+~'])}{inner})"]
        return rng.choice(choices)

    def compound():
        return rng.choice(["*"] * 6 + TAGS) + "".join(part() for _ in range(rng.randrange(2)))

    steps = [compound() + rng.choice([" ", " > ", "+", " ~ "]) for _ in range(rng.randrange(3))]
    more = f", {random_selector(rng, 0)}" if rng.random() < 0.2 else ""
    return "".join(steps) + compound() + more


class BesideChromium(SystemTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.get("about:blank")

    def compare(self, documents, selectors, attribute=None):
        site = self.serve(documents)
        rules = [f"--extract={number}={selector}" + (f" @{attribute}" if attribute else "")
                 for number, selector in enumerate(selectors)]
        self.sitemapper(*map(site.url, documents), "--depth", 0, "--overwrite", *rules)
        pages = self.pages(site)
        matches = 0
        for path, html in documents.items():
            theirs = self.browser.execute_script(QUERY, html, selectors, attribute)
            for selector, values, want in zip(selectors, pages[path]["extracted"].values(), theirs,
                                              strict=True):
                ours = [re.sub("[ \t\n\f\r]", "", value) for value in values]
                self.assertTrue(ours == want, f"{selector} on {path}: {len(ours)} matches, and "
                                              f"{len(want)} in Chromium")
                matches += len(ours)
        self.assertGreater(matches, len(documents) * len(selectors))

    def test_random_selectors_on_random_pages(self):
        rng = random.Random(6)
        self.compare({f"/{number}": random_page(rng) for number in range(8)},
                     [random_selector(rng) for _ in range(500)], "n")

    def test_real_pages(self):
        roots = [root for root in SITES if root.is_dir()]
        if not roots:
            self.skipTest("neither the JDK's nor Python's documentation is installed")
        for root in roots:
            files = sorted(root.rglob("*.html"))
            random.Random(6).shuffle(files)
            small = [file for file in files if file.stat().st_size < 300_000]
            self.compare({f"/{file.relative_to(root)}": file.read_text()
                          for file in small[:int(os.environ.get("PAGES", 5))]}, REAL_SELECTORS)
