// Holds the map's state, and connects the controls to it.

class SiteMap {
  /** @param {Site} site */
  constructor(site) {
    this.site = site;
    this.top = buildFolders(site.dots);
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
    this.searchBox = /** @type {HTMLInputElement} */ (byId("search"));
    this.camera = new Camera(() => this.display.cameraMoved());
    this.panel = new Panel(site, this.top, this);
    /** @type {Map<string, Layout>} Each is worked out when it is first shown. */
    this.layouts = new Map();
    this.layout = newLayout(site, "");
    this.colouring = colourByStatus();
    /** @type {Scene["shades"]} */
    this.shades = [];
    /** @type {?Chosen} */
    this.selection = null;
    /** @type {?Dot[]} */
    this.results = null;
    /** @type {?Uint8Array} */
    this.lit = null;
    this.tab = "findings";
    /** @type {Display} */
    this.display = new Display(this.canvas, this);
  }

  /** @param {Circle[]} circles */
  viewOf(circles = everythingIn(this.layout)) {
    return this.camera.framing(circles, this.layout.ties.length ? 40 : 0);
  }

  /** @param {string} name */
  setView(name) {
    const layOut = name === "graph" ? layOutGraph : layOutTree;
    this.layout = this.layouts.get(name) || layOut(this.site, this.top, this.camera);
    this.layouts.set(name, this.layout);
    byId("caption").textContent = this.layout.caption;
    this.display.sceneChanged();
    this.camera.jumpTo(this.viewOf());
    this.camera.smallestScale = this.camera.scale / 2;
  }

  /** @param {string} name */
  setColouring(name) {
    const fixed = name === "depth" ? colourByDepth : colourByStatus;
    this.colouring = name === "section" ? colourBySection(this.top) : fixed();
    this.shades = sortIntoShades(this.site.dots, this.colouring);
    byId("legend").replaceChildren(...this.shades.map(({label, colour, dots}) => {
      const pages = dots.reduce((sum, dot) => sum + pagesIn(dot), 0);
      return element("li", "", swatch(colour), clipped(label),
        element("span", "quiet", withCommas(pages)));
    }));
    this.display.sceneChanged();
  }

  /** A selection goes before search results, and those before the panel's tab. */
  refresh() {
    const {selection, results} = this;
    const shown = selection
      ? [selection.dot].concat(selection.sources, selection.targets, selection.way) : results;
    const lit = new Uint8Array(this.site.dots.length);
    (shown || []).forEach((dot) => (lit[dot.index] = 1));
    this.lit = shown && lit;
    if (selection) {
      this.panel.showPage(selection, () => this.select(null));
    } else if (results) {
      this.panel.showResults(results);
    } else {
      this.panel.show(this.tab);
    }
    this.display.sceneChanged();
  }

  /** @param {?Dot} dot */
  select(dot) {
    const {site} = this;
    this.selection = dot && {
      dot,
      sources: sourcesOf(site, dot),
      targets: Array.from(dot.targets, (target) => site.dots[target]),
      way: wayTo(site, dot),
    };
    this.refresh();
  }

  /** @param {Dot} dot Is selected, and brought into sight. */
  reveal(dot) {
    const spot = this.layout.spots[dot.index];
    this.select(dot);
    if (!this.camera.sees({...spot, r: -20 / this.camera.scale})) {
      this.camera.flyTo({...spot, scale: this.camera.scale});
    }
  }

  /** @param {Folder} folder */
  enter(folder) {
    const frames = this.layout.frames.filter((frame) => frame.folder === folder);
    const circles = frames.flatMap(cornersOf);
    forEachDotBelow(folder, (dot) => circles.push(this.layout.spots[dot.index]));
    this.camera.flyTo(this.viewOf(circles));
  }

  /** @param {string} query */
  search(query) {
    this.searchBox.value = query;
    this.results = query.trim() ? searchDots(this.site, query) : null;
    this.select(null);
  }

  /**
   * @param {number} left
   * @param {number} top
   */
  thingsAt(left, top) {
    const {camera} = this;
    const {index, group} = thingsAt(this.layout, camera.pointAt(left, top), 2 / camera.scale);
    return {dot: this.site.dots[index], group};
  }

  /**
   * @param {number} left
   * @param {number} top
   */
  point(left, top) {
    const {dot, group} = this.thingsAt(left, top);
    const tooltip = byId("tooltip");
    const describe = (/** @type {string} */ name, /** @type {string} */ detail) => {
      tooltip.replaceChildren(element("p", "clipped", name), element("p", "clipped quiet", detail));
    };
    if (dot) {
      describe(dot.title || shortName(dot), this.panel.shorten(dot.url));
    } else if (group) {
      describe(group.name, counted(group.pages, "page"));
    }
    tooltip.hidden = !dot && !group;
    tooltip.style.left = `${Math.min(left + 14, this.camera.width - tooltip.offsetWidth - 8)}px`;
    tooltip.style.top = `${top + (top > this.camera.height - 80 ? -64 : 16)}px`;
    this.canvas.classList.toggle("pointing", !tooltip.hidden);
  }

  leave() {
    byId("tooltip").hidden = true;
  }

  /**
   * @param {number} left
   * @param {number} top
   */
  click(left, top) {
    const {dot, group} = this.thingsAt(left, top);
    if (dot || this.selection) {
      this.select(dot || null);
    } else {
      this.camera.flyTo(this.viewOf(group && group.outline));
    }
  }
}

/** @param {Site} site */
function showHeader({report, dots}) {
  const {crawled, internalLinks, errors} = report.counts;
  const name = (report.startUrls[0] || "").replace(/^https?:\/\/|\/$/g, "");
  document.title = `${name} \u2013 site map`;
  byId("site").textContent = name;
  byId("totals").append(fact("URLs", withCommas(crawled)),
    fact("internal links", withCommas(internalLinks)),
    fact("broken", withCommas(errors), errors ? "bad" : ""));

  const folders = dots.filter((dot) => dot.grouped).length;
  const grouping = `This crawl is too large to draw page by page, so it is grouped by folder: `
    + `${counted(dots.length - folders, "page")} of high rank or with errors keep their own dots, `
    + `and the rest share ${counted(folders, "ring")}. The findings cover every page.`;
  const notices = [report.caveats.join(" "), folders ? grouping : ""].filter(Boolean);
  byId("notices").append(...notices.map((text) => element("p", "", text)));
}

/** @param {SiteMap} map */
function connectKeys(map) {
  const {searchBox} = map;
  searchBox.addEventListener("input", () => map.search(searchBox.value));
  document.addEventListener("keydown", (event) => {
    const typing = event.target === searchBox;
    if (event.key === "Escape") {
      map.search(map.selection ? searchBox.value : "");
    } else if (event.key === "Enter" && typing && map.results && map.results.length) {
      map.reveal(map.results[0]);
    } else if (event.key === "/" && !typing) {
      searchBox.focus();
    } else {
      return;
    }
    event.preventDefault();
  });
}

function openMap() {
  const site = readSite(byId("data").textContent || "");
  showHeader(site);
  const map = new SiteMap(site);
  switchOf("colourings", sectionsOf(map.top).length > 1 ? "section" : "depth",
    (name) => map.setColouring(name));
  map.display.resize();
  switchOf("views", "graph", (name) => map.setView(name));
  switchOf("tabs", "findings", (name) => {
    map.tab = name;
    map.search("");
  });
  byId("zoom-in").addEventListener("click", () => map.camera.zoom(1.6));
  byId("zoom-out").addEventListener("click", () => map.camera.zoom(1 / 1.6));
  byId("zoom-fit").addEventListener("click", () => map.camera.flyTo(map.viewOf()));
  new ResizeObserver(() => map.display.resize()).observe(map.canvas);
  watchGestures(map.canvas, map.camera, map);
  connectKeys(map);
  return map;
}

// Named, so that a browser's console and the tests can reach it.
const siteMap = openMap();
