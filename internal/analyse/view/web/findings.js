// The report's lists, in the panel. They describe themselves, so a new one needs no code here.

const URLS_IN_A_CELL = 20; // CELL_URLS in data.c

/** @param {string} name In camel case. */
function inWords(name) {
  return name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`).replace("in l", "in-l");
}

/** @param {number} rank */
function asPercentage(rank) {
  return `${(100 * rank).toPrecision(rank < 1e-4 ? 1 : 3)}%`;
}

/**
 * @param {string} column
 * @param {Cell} value
 */
function barColour(column, value) {
  if (column === "status") {
    return statusColour(Number(value));
  }
  return typeof value === "number" ? depthColour(value) : COLOURS.neutral;
}

/** @param {List} list */
function barChart({rows}) {
  const longest = Math.max(...rows.map((row) => Number(row.count)));
  return element("div", "bars", ...rows.flatMap((row) => {
    const [[column, value]] = Object.entries(row);
    const bar = element("div", "bar");
    bar.style.width = `${(100 * Number(row.count)) / longest}%`;
    bar.style.background = barColour(column, value);
    const name = element("span", "", value === null ? "none" : String(value));
    return [name, bar, element("span", "", withCommas(Number(row.count)))];
  }));
}

/**
 * @param {Panel} panel
 * @param {Object<string, Cell>} row
 */
function findingRow(panel, row) {
  const heading = ["url", "title", "host"].find((column) => column in row) || "";
  const facts = [];
  const below = [];
  for (const [column, value] of Object.entries(row)) {
    const urls = Array.isArray(value) ? value : [String(value)].filter(isWebUrl);
    if (column === heading || value === null) {
      continue;
    } else if (urls.length) {
      const cut = urls.length === URLS_IN_A_CELL ? ` (up to ${URLS_IN_A_CELL})` : "";
      below.push(element("p", "note", inWords(column) + cut));
      below.push(longList(urls, (url) => panel.urlLine(url), 3));
    } else if (typeof value === "number") {
      const number = column === "pagerank" ? asPercentage(value) : withCommas(value);
      facts.push(`${inWords(column)} ${number}`);
    } else if (typeof value === "string") {
      facts.push(value);
    }
  }
  const text = String(row[heading]);
  const head = heading === "url" ? panel.urlLine(text) : element("div", "line", clipped(text));
  return element("div", "row", head, element("p", "note", facts.join(" \u00b7 ")), ...below);
}

/**
 * @param {Panel} panel
 * @param {string} name
 * @param {List} list
 */
function findingList(panel, name, list) {
  const {title, kind, total, rows} = list;
  if (!total) {
    const verdict = element("span", "count clear", "none");
    return element("div", "line leaf quiet", clipped(title), verdict);
  }
  const count = element("span", `count ${name === "broken" ? name : kind}`, withCommas(total));
  const made = disclosure(kind === "ranking" ? [clipped(title)] : [clipped(title), count], () => {
    const content = [longList(rows, (row) => findingRow(panel, row))];
    if (rows.length < total) {
      content.push(element("div", "note", `The first ${rows.length} of ${withCommas(total)}. `,
        `For all: sitemapper report --list ${name}`));
    }
    return content;
  });
  made.id = `list-${name}`;
  return made;
}

/**
 * @param {Panel} panel
 * @param {Findings} report
 */
function findingsOf(panel, report) {
  const lists = Object.entries(report.lists);
  const ofKind = (/** @type {string} */ kind) => lists
    .filter(([, list]) => list.kind === kind)
    .filter(([, list]) => list.total || (list.total === 0 && kind === "problems"))
    .sort(([, a], [, b]) => Number(!a.total) - Number(!b.total));
  const section = (/** @type {string} */ title, /** @type {string[]} */ ...kinds) => [
    element("h3", "", title),
    ...kinds.flatMap(ofKind).map(([name, list]) => findingList(panel, name, list)),
  ];
  const charts = ofKind("distribution").filter(([name]) => name !== "depths");
  return [
    ...section("Problems", "problems"),
    ...(report.counts.sitemapEntries ? [] : [
      element("p", "note leaf", "Crawl with --sitemap to find orphans too.")]),
    ...charts.flatMap(([, list]) => [element("h3", "", list.title), barChart(list)]),
    ...section("Lists", "ranking", "facts"),
  ];
}
