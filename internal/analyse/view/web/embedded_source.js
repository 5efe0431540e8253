// Answers the questions of source.d.ts from the data in the page.

/**
 * @template Row
 * @param {Row[]} rows
 * @param {Part} part
 */
function sliceOf(rows, {offset = 0, limit = Infinity}, total = rows.length) {
  return {total, missing: total - rows.length, rows: rows.slice(offset, offset + limit)};
}

/**
 * Breaks ties, as the server does.
 * @param {{url: string}} a
 * @param {{url: string}} b
 */
function compareUrls(a, b) {
  return a.url < b.url ? -1 : Number(a.url > b.url);
}

/**
 * @param {string} sort
 * @returns {(a: PageRow, b: PageRow) => number}
 */
function orderBy(sort) {
  const key = /** @type {keyof PageRow} */ (sort.replace("-", ""));
  const sign = sort.startsWith("-") ? -1 : 1;
  const {compare} = new Intl.Collator(undefined, {numeric: true});
  const numberOf = (/** @type {PageRow} */ page) => (page[key] < 0 ? 2 ** 32 : Number(page[key]));
  return (a, b) => sign * (typeof a[key] === "string"
    ? compare(String(a[key]), String(b[key])) : numberOf(a) - numberOf(b)) || compareUrls(a, b);
}

/** @implements {Source} */
class EmbeddedSource {
  /** @param {Site} site */
  constructor(site) {
    this.site = site;
    /** @type {Map<string, Set<Dot>>} By rule. */
    this.found = new Map();
    const {crawled, skipped, unvisited, external} = site.report.counts;
    const heldOf = (/** @type {string} */ state) => (
      site.entries.filter((entry) => !entry.grouped && entry.state === state).length);
    this.unheld = Object.entries({crawled, skipped, linked: unvisited, external})
      .reduce((sum, [state, count]) => sum + Math.max(count - heldOf(state), 0), 0);
  }

  /** @param {string} name */
  pagesOfRule(name) {
    const {columns, rows} = this.site.lists[name];
    const [column] = ["on", "urls", "url"].map((key) => columns.indexOf(key)).filter((i) => i >= 0);
    const found = this.found.get(name)
      || new Set(rows.flatMap((row) => row[column]).flatMap((url) => this.site.entries[url] || []));
    this.found.set(name, found);
    return found;
  }

  /** @param {string} [name] Of a list, whose rows that are left out are counted. */
  lackOf(name) {
    const {lists, report} = this.site;
    return name ? (report.lists[name].total || 0) - lists[name].rows.length : 0;
  }

  /** @param {string} section Some of its pages may be in the ring of a folder above. */
  groupedAbove(section) {
    const rings = this.site.dots.filter((dot) => dot.grouped);
    const depth = Math.max(...rings.map(({url}) => url.split("/").length));
    return pagesIn(rings.filter(({url}) => url.split("/").length === depth
      && section !== withoutScheme(url) && section.startsWith(withoutScheme(url))));
  }

  /** @param {Filter} filter Rings are among the answer. */
  matching(filter) {
    const found = filter.finding ? this.pagesOfRule(filter.finding) : null;
    return this.site.entries.filter(testFor(this.site, filter, found));
  }

  /** @param {Filter & Part & {sort?: string}} question */
  async pages(question) {
    const {q = "", status, indexable, finding, section, group, sort} = question;
    const matches = this.matching(question);
    const rows = matches.filter((entry) => !entry.grouped).sort(orderBy(sort || "-pagerank"));
    const typed = rows.indexOf(/** @type {Dot} */ (entryTyped(this.site, q.trim())));
    if (typed > 0 && !sort) {
      rows.unshift(...rows.splice(typed, 1));
    }
    // The pages in rings can be counted by where they are, and by nothing else.
    if (q.trim() || status || indexable || finding) {
      return {...sliceOf(rows, question), unsearched: this.unheld || this.lackOf(finding)};
    }
    const counting = matches.filter((entry) => entry.dot === entry.index || entry.dot < 0);
    const total = section || group ? pagesIn(counting) : this.site.report.counts.crawled;
    const unsearched = this.groupedAbove(section || "");
    return {...sliceOf(rows, question, Math.max(total, rows.length)), unsearched};
  }

  /** @param {{url: string}} question */
  async page({url}) {
    const {site} = this;
    const page = site.byUrl.get(url);
    const rules = Object.keys(site.lists).filter((name) => site.report.lists[name].severity);
    return page ? {
      page,
      way: wayTo(site, page),
      findings: rules.filter((name) => this.pagesOfRule(name).has(page)),
      cut: rules.some((name) => site.lists[name].cut || this.lackOf(name)),
    } : null;
  }

  /**
   * @param {Dot} page
   * @param {number} number In Site.linkTexts.
   * @returns {LinkRow}
   */
  linkRow(page, number = 0, via = "") {
    const both = this.site.linkTexts[number];
    const gap = both.indexOf(" ");
    return {page, region: both.slice(0, gap), text: both.slice(gap + 1), via};
  }

  /** @param {Dot} page Follows find_referrers in report/links.c. */
  referrersOf(page) {
    const hops = [page];
    const seen = new Set(hops);
    const links = [];
    for (const hop of hops) {
      for (const source of sourcesOf(this.site, hop)) {
        if (!seen.has(source) && !source.grouped && !source.redirect) {
          const text = decodeSeries(source.texts, 0)[source.links.indexOf(hop.index)];
          links.push(this.linkRow(source, text, hop === page ? "" : hop.url));
        } else if (!seen.has(source) && source.redirect && !source.failed) {
          hops.push(source);
        }
        seen.add(source);
      }
    }
    const finder = this.site.entries[page.foundOn];
    if (!page.inLinks && finder && !finder.grouped) {
      links.push(this.linkRow(finder));
    }
    const order = orderBy("clicks");
    links.sort((a, b) => order(a.page, b.page));
    return {links, redirects: hops.slice(1).sort(compareUrls).map((hop) => this.linkRow(hop))};
  }

  /** @param {{url: string, direction: string} & Part} question */
  async links(question) {
    const {entries, byUrl} = this.site;
    const page = /** @type {Dot} */ (byUrl.get(question.url));
    if (question.direction === "out") {
      const texts = decodeSeries(page.texts, 0);
      const rows = [...page.links].flatMap((link, i) => (
        entries[link].grouped ? [] : this.linkRow(entries[link], texts[i])));
      return sliceOf(rows, question, page.outLinks);
    }
    const {links, redirects} = this.referrersOf(page);
    return question.direction === "in"
      ? sliceOf(links, question, Math.max(page.referrers, links.length))
      : sliceOf(redirects, question);
  }

  csvUrl() {
    return "";
  }

  /** @param {{name: string} & Part} question */
  async list(question) {
    const {entries, lists, report} = this.site;
    const {columns, rows, cut} = lists[question.name];
    const slice = sliceOf(rows, question, report.lists[question.name].total || 0);
    const spelt = (/** @type {any} */ url) => (typeof url === "number" ? entries[url].url : url);
    const named = (/** @type {any} */ cell, /** @type {number} */ i) => [
      columns[i], Array.isArray(cell) ? cell.map(spelt) : columns[i] === "url" ? spelt(cell) : cell,
    ];
    return {...slice, cut, rows: slice.rows.map((row) => Object.fromEntries(row.map(named)))};
  }
}
