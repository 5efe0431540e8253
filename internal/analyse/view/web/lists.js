// The parts that the panel's lists are made of.

/** @typedef {{site: Site, source: Source}} Crawl */

const MORE_AT_ONCE = 200;

/**
 * Shows the first rows of a list, and more on request.
 * @template Row
 * @param {Slice<Row>} first
 * @param {(part: Part) => Promise<Slice<Row>>} ask
 * @param {(row: Row) => HTMLElement} show
 * @param {HTMLElement} holder Gets the rows.
 * @returns {HTMLElement} The button for more.
 */
function feed(first, ask, show, holder) {
  let shown = 0;
  const add = (/** @type {Slice<Row>} */ {rows, total, missing}) => {
    const made = rows.map(show);
    holder.append(...made);
    shown += rows.length;
    more.textContent = `Show more (${withCommas(total - missing - shown)} left)`;
    more.hidden = shown >= total - missing;
    return made;
  };
  const more = button("line more", async () => {
    more.disabled = true;
    const [next] = add(await ask({offset: shown, limit: MORE_AT_ONCE}));
    more.disabled = false;
    (next.querySelector("a") || next).focus({preventScroll: true});
  });
  add(first);
  return more;
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => HTMLElement} show
 */
function longList(rows, show, limit = 8) {
  const holder = element("div", "");
  const more = feed(sliceOf(rows, {limit}), async (part) => sliceOf(rows, part), show, holder);
  return element("div", "", holder, more);
}

/**
 * Says what a file leaves out, and how to get it.
 * @param {Site} site
 * @param {string} what
 * @param {...string} words Of a command that has it all.
 */
function leftOut(site, what, ...words) {
  const code = (/** @type {string[]} */ command) => element("code", "", commandFor(site, command));
  const serving = site.crawls.length === 1 && !site.isServed ? [code(["serve"]), " or "] : [];
  return element("p", "note warning", `${what} For all, run `, ...serving, code(words));
}

/**
 * @param {Site} site
 * @param {Slice<PageRow> & {unsearched: number}} slice
 */
function pagesLeftOut(site, {missing, unsearched}) {
  const what = missing ? `${withCommas(missing)} of these cannot be listed here.`
    : `${counted(unsearched, "page")} cannot be searched here, so more may match.`;
  return missing || unsearched ? [leftOut(site, what, "export", "-o", "pages.csv")] : [];
}

/**
 * @param {Site} site
 * @param {PageRow} page
 * @param {string} detail Goes under its URL.
 */
function pageLine(site, page, detail = page.title) {
  const status = outcomeOf(page) === "ok" ? "" : statusInWords(page);
  return link("entry", {page: page.url},
    element("span", "line", swatch(outcomeColour(page)), clippedUrl(shortUrl(site, page.url)),
      quiet(status)),
    ...(detail ? [element("span", "detail", clipped(detail))] : []));
}

/**
 * @param {Site} site
 * @param {string} url
 */
function urlLine(site, url, detail = "") {
  const page = site.byUrl.get(url);
  return page ? pageLine(site, page, detail) : link("entry", {page: url},
    element("span", "line", swatch("neutral"), clippedUrl(shortUrl(site, url))),
    element("span", "detail", clipped(detail)));
}

/**
 * @param {?string} text
 * @param {?string} region
 */
function linkInWords(text, region) {
  const places = /** @type {Object<string, string>} */ ({nav: "navigation", aside: "sidebar"});
  return [text && `\u201c${text}\u201d`, region && `in the ${places[region] || region}`]
    .filter(Boolean).join(" ");
}

/**
 * @param {Site} site
 * @param {Group[]} groups
 */
function groupList(site, groups, limit = 8) {
  return longList(groups, ({name, filter, dots}) => {
    const pages = urlsIn(site, {dots, filter});
    const failed = dots.reduce((sum, dot) => sum + dot.failed, 0);
    return link("line", {...NO_SELECTION, ...filter}, clipped(name),
      failed ? element("span", "bad", `${withCommas(failed)} broken`) : "",
      element("span", "count", withCommas(pages)),
      element("span", "share quiet", asShare(pages / site.report.counts.crawled)));
  }, limit);
}
