// Shows what the address names, and lets the controls change the address.

/** @param {string} id */
function control(id) {
  return /** @type {HTMLSelectElement} */ (byId(id));
}

class Page {
  /** @param {Site} site */
  constructor(site) {
    const embedded = new EmbeddedSource(site);
    this.site = site;
    /** @type {Source} */
    this.source = site.isServed ? servedSource(site) : embedded;
    this.top = buildFolders(site.dots);
    this.sections = findSections(site, this.top);
    this.map = new SiteMap(embedded, this.top, this.sections);
    this.panel = new Pane(byId("panel"));
    this.table = new Pane(byId("table"));
    this.name = withoutScheme(site.report.startUrls[0] || site.origin).replace(/\/$/, "");
    /** @type {[string, Route][]} */
    this.trail = [];
  }

  /** The address with its defaults, less what this crawl does not have. */
  route() {
    const route = currentRoute();
    const oneOf = (/** @type {string | undefined} */ value, /** @type {string[]} */ choices) => (
      choices.find((choice) => choice === value));
    const lists = Object.keys(this.site.lists);
    return {
      ...route,
      view: oneOf(route.view, ["tree", "table"]) || "graph",
      colour: oneOf(route.colour, ["section", "depth", "status"])
        || (this.sections.groups.length > 1 ? "section" : "depth"),
      finding: oneOf(route.finding, lists),
      list: oneOf(route.list, lists),
    };
  }

  /** @param {Route} route */
  showControls(route) {
    document.body.className = `view-${route.view}`;
    for (const each of document.querySelectorAll("button")) {
      if (each.name === "view" || each.name === "colour") {
        each.setAttribute("aria-pressed", String(route[each.name] === each.value));
      }
    }
    const {section, group} = route;
    const place = section || group ? JSON.stringify({section, group}) : "";
    setChoice(control("section"), place, filterInWords(this.site, {section, group}));
    setChoice(control("status"), route.status || "");
    setChoice(control("indexable"), route.indexable || "");
    setChoice(control("finding"), route.finding || "");
    if (control("search").value !== (route.q || "")) {
      control("search").value = route.q || "";
    }
  }

  async show() {
    const route = this.route();
    byId("failure").textContent = "";
    this.showControls(route);
    this.trail = trailTo(this.site, this.top, route);
    const hadFocus = byId("trail").contains(document.activeElement);
    byId("trail").replaceChildren(...this.trail.map(([name, to]) => link("", to, clipped(name))));
    if (hadFocus) {
      byId("panel").focus();
    }
    document.title = `${this.trail[this.trail.length - 1][0]} \u2013 ${this.name}`;
    this.map.show(route);
    await this.panel.show(...panelFor(this, route));
    if (route.view === "table") {
      await this.table.show(JSON.stringify([filterOf(route), route.sort]),
        () => tableView(this, route));
    }
  }
}

/** @param {Page} page */
function showHeader({site, name}) {
  const {counts: {crawled, internalLinks, errors}, caveats} = site.report;
  byId("site").textContent = decoded(name);
  byId("totals").append(fact("URLs", withCommas(crawled)),
    fact("internal links", withCommas(internalLinks)),
    fact(errors === 1 ? "broken URL" : "broken URLs", withCommas(errors), errors ? "bad" : ""));
  const own = site.dots.filter((dot) => !dot.grouped).length;
  const grouping = `This crawl is grouped by folder: ${counted(own, "page")} of high rank or with `
    + "errors have dots of their own. " + (site.isServed
    ? "The table, search and lists cover every page." : "Counts cover every page.");
  const notices = [caveats.join(" "), site.isGrouped ? grouping : ""].filter(Boolean);
  byId("notices").append(...notices.map((text) => element("p", "", text)));
}

/** @param {Page} page */
function connectFilters({site, sections}) {
  const MOST_SECTIONS = 100;
  const away = {page: "", list: ""};
  control("section").append(...sections.groups.slice(0, MOST_SECTIONS).map(({name, filter}) => (
    new Option(name, JSON.stringify(filter)))));
  control("finding").append(...Object.entries(site.report.lists)
    .filter(([, list]) => list.severity && list.total)
    .map(([name, list]) => new Option(list.title, name)));
  for (const id of ["status", "indexable", "finding"]) {
    control(id).addEventListener("change", () => go({...away, [id]: control(id).value}));
  }
  control("section").addEventListener("change", () => (
    go({...away, section: "", group: "", ...JSON.parse(control("section").value || "{}")})));
  control("search").addEventListener("input", () => {
    const {q, page} = currentRoute();
    go({...away, q: control("search").value}, Boolean(q && !page));
  });
}

/** @param {Page} page */
function connectKeys(page) {
  const search = control("search");
  document.addEventListener("keydown", async (event) => {
    const {key, target} = event;
    // Safari ends a composition before the key that ends it, and gives that key this code.
    if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey
        || event.altKey) {
      return;
    }
    if (key === "Escape" && page.trail.length > 1) {
      event.preventDefault();
      go(page.trail[page.trail.length - 2][1]);
    } else if (key === "/" && target !== search) {
      event.preventDefault();
      search.focus();
    } else if (key === "Enter" && target === search && search.value.trim()) {
      const {rows} = await page.source.pages({...filterOf(page.route()), limit: 1});
      rows.forEach(({url}) => go({page: url}));
    } else if (target === page.map.canvas && page.map.press(key)) {
      event.preventDefault();
    }
  });
}

function openPage() {
  const page = new Page(readSite(byId("data")));
  const {map} = page;
  showHeader(page);
  connectFilters(page);
  connectKeys(page);
  for (const each of document.querySelectorAll("button")) {
    each.addEventListener("click", () => (
      each.name === "key" ? map.press(each.value) : go({[each.name]: each.value})));
  }
  watchGestures(map.canvas, map.camera, map);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    inks.clear();
    map.display.sceneChanged();
  });
  addEventListener("popstate", () => page.show());
  addEventListener("unhandledrejection", ({reason}) => {
    byId("failure").textContent = `That could not be shown: ${reason.message}`;
  });
  if (page.site.isServed) {
    watchProgress(page.site);
  }
  page.show();
  new ResizeObserver(() => map.resized()).observe(map.canvas);
  return page;
}

// Named, so that a browser's console and the tests can reach it.
const siteMap = openPage().map;
