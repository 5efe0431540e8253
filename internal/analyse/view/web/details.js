// One page, in the panel.

/**
 * @param {Crawl} crawl
 * @param {string} url
 * @param {"in" | "out" | "redirects"} direction
 */
async function linkList({site, source}, url, direction) {
  const titles = {in: "Linked from", out: "Links to", redirects: "Redirected from"};
  const ask = (/** @type {Part} */ part) => source.links({url, direction, ...part});
  const first = await ask({limit: 8});
  const rows = element("div", "");
  const show = (/** @type {LinkRow} */ {page, text, region, via}) => pageLine(site, page,
    `${linkInWords(text, region)}${via && ` through ${shortUrl(site, via)}`}`);
  const command = direction === "in" ? ["report", "--url", url, "--list", "linked-from"]
    : ["export", "--format", "links", "-o", "links.csv"];
  const lack = `${withCommas(first.missing)} of these are not in this file.`;
  const made = element("div", "",
    element("div", "bar-of-actions", subheading(`${titles[direction]}: ${withCommas(first.total)}`),
      first.rows.length ? exportButtons(`links-${direction}`, first.total - first.missing,
        source.csvUrl("links", {url, direction}), async () => (await ask({})).rows.map(
          ({page, ...rest}) => ({url: page.url, status: page.status || null, ...rest}))) : ""),
    rows, feed(first, ask, show, rows),
    first.missing ? leftOut(site, lack, ...command) : "");
  const hidden = direction !== "in" && !first.total;
  return Object.assign(made, {id: `links-${direction}`, hidden});
}

/** @param {string} url */
function linkOut(url) {
  const made = element("a", "address", decoded(url));
  return isWebUrl(url)
    ? Object.assign(made, {href: url, target: "_blank", rel: "noopener noreferrer"}) : made;
}

/** @param {PageRow} page */
function pageFacts(page) {
  const status = fact("Status", statusInWords(page), outcomeOf(page) === "broken" ? "bad" : "");
  return element("dl", "facts", status, ...(page.state !== "crawled" ? [] : [
    fact("Clicks here", page.clicks < 0 ? "not linked" : String(page.clicks)),
    fact("PageRank", asPercentage(page.pagerank)),
    fact("Indexable", page.indexable ? "yes" : "no"),
    fact("Size", `${withCommas(Math.ceil(page.bytes / 1000))} KB`),
    fact("Time", `${withCommas(page.ms)} ms`),
  ]));
}

/**
 * @param {Crawl} crawl
 * @param {string} url
 */
async function pageView(crawl, url) {
  const {site, source} = crawl;
  const answer = await source.page({url});
  const command = ["report", "--url", url];
  if (!answer) {
    return [heading(shortUrl(site, url)),
      site.isServed ? element("p", "note", "The crawl does not mention this URL.")
        : leftOut(site, "This file has no details of this URL.", ...command)];
  }
  const {page, way, findings, cut} = answer;
  const part = (/** @type {string} */ title, /** @type {HTMLElement[]} */ lines) => (
    lines.length ? [subheading(title), ...lines] : []);
  const steps = way.length > 1 ? [longList(way, (step) => pageLine(site, step, ""))] : [];
  if (way.length && way[0].clicks > 0) {
    steps.unshift(leftOut(site, "Its first steps are not in this file.", ...command));
  }
  return [
    heading(page.title || shortUrl(site, url)), linkOut(url), pageFacts(page),
    ...part("Redirects to", page.redirect ? [urlLine(site, page.redirect)] : []),
    ...part("Findings", findings.map((name) => ruleLine(site, name))),
    cut ? element("p", "note", "This file cuts long lists, so there may be more findings.") : "",
    ...part("Shortest way here", steps),
    await linkList(crawl, url, "redirects"),
    await linkList(crawl, url, "in"),
    page.redirect ? "" : await linkList(crawl, url, "out"),
  ];
}
