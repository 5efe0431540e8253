// The panel beside the map: the overview, a list, the pages that pass the filter, or one page.

const REMEMBERED_VIEWS = 20;

/** Shows one view at a time. One that is returned to is as it was left. */
class Pane {
  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.holder = holder;
    this.key = "";
    /** @type {Map<string, {content: HTMLElement, scroll: number, focus: ?Element}>} */
    this.views = new Map();
  }

  /**
   * @param {string} key
   * @param {() => Promise<(Node | string)[]>} make
   */
  async show(key, make) {
    const {holder, views} = this;
    if (key === this.key) {
      return;
    }
    const focus = holder.contains(document.activeElement) ? document.activeElement : null;
    Object.assign(views.get(this.key) || {}, {scroll: holder.scrollTop, focus});
    this.key = key;
    holder.setAttribute("aria-busy", "true");
    const view = views.get(key)
      || {content: element("div", "", ...await make()), scroll: 0, focus: null};
    views.delete(key);
    views.set(key, view);
    [...views.keys()].slice(0, -REMEMBERED_VIEWS).forEach((old) => views.delete(old));
    if (key === this.key) {
      holder.removeAttribute("aria-busy");
      holder.replaceChildren(view.content);
      holder.scrollTop = view.scroll;
      const next = focus && (byId(focus.id) || view.focus || holder.querySelector("h2") || holder);
      if (next instanceof HTMLElement) {
        next.focus({preventScroll: true});
      }
    }
  }
}

/**
 * @param {Site} site
 * @param {Filter} filter
 */
function filterInWords(site, {q, status, section, group, indexable, finding}) {
  const choice = document.querySelector(`#status [value="${CSS.escape(status || "")}"]`);
  return [
    finding && site.report.lists[finding].title,
    section && shortUrl({...site, origin: withoutScheme(site.origin)}, section),
    group && (site.groups.get(group) || {name: group}).name,
    status && (choice ? choice.textContent : status),
    indexable && (indexable === "yes" ? "Indexable" : "Not indexable"),
    q && `\u201c${q}\u201d`,
  ].filter(Boolean).join(", ");
}

/**
 * The steps from the overview to what the panel shows.
 * @param {Site} site
 * @param {Folder} top
 * @param {Route} route
 * @returns {[string, Route][]}
 */
function trailTo(site, top, route) {
  const {section = "", list, page} = route;
  const folders = foldersDownTo(top, section).filter(({prefix}) => prefix !== section);
  /** @type {[string | false | undefined, Route][]} */
  const steps = [
    ["Overview", NO_SELECTION],
    ...folders.map(({name, prefix}) => (
      /** @type {[string, Route]} */ ([name, {...NO_SELECTION, section: prefix}]))),
    [filterInWords(site, route), {list: "", page: ""}],
    [list && site.report.lists[list].title, {page: ""}],
    [page && shortUrl(site, page), {}],
  ];
  return steps.flatMap(([name, changes]) => (name ? [[name, changes]] : []));
}

/**
 * @param {Crawl} crawl
 * @param {Folder} top
 * @param {Route} route
 */
async function resultsView(crawl, top, route) {
  const {site} = crawl;
  const rows = Object.assign(element("div", ""), {id: "results"});
  const {head, more} = await pageList(crawl, route, (page) => pageLine(site, page), rows);
  const folder = foldersDownTo(top, route.section || "").pop();
  const isFolder = folder && folder.prefix === route.section
    && Object.keys(filterOf(route)).length === 1;
  const folders = isFolder && folder.children.length ? [subheading("Folders"), groupList(site,
    folder.children.map((child) => ({...folderGroup(child), name: `${child.name}/`}))),
  subheading("Pages")] : [];
  return [heading(filterInWords(site, route)), head, ...folders, rows, more];
}

/**
 * @param {Page} page
 * @param {Route} route
 * @returns {[string, () => Promise<(Node | string)[]>]} A key for the view, and how to make it.
 */
function panelFor(page, route) {
  const filter = filterOf(route);
  const {page: url} = route;
  const list = route.list || (Object.keys(filter).length === 1 && filter.finding);
  if (url) {
    return [`page ${url}`, () => pageView(page, url)];
  }
  if (list) {
    return [`list ${list}`, () => listView(page, list)];
  }
  return isFiltered(route)
    ? [JSON.stringify([filter, route.sort]), () => resultsView(page, page.top, route)]
    : ["overview", () => overview(page, page.sections.groups)];
}
