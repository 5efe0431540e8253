// The panel's first screen.

const RANKINGS = [
  ["Most linked", "-inLinks"], ["Most clicks from the start", "-clicks"], ["Slowest", "-ms"],
  ["Largest", "-bytes"],
];

/**
 * @param {Site} site
 * @param {string} name Of a rule.
 * @param {boolean} explained
 */
function ruleLine(site, name, explained = false) {
  const {title, severity, meaning, remedy} = site.report.lists[name];
  return link("entry", {...NO_SELECTION, finding: name},
    element("span", "line", element("span", "name", title),
      element("span", `count ${severity}`, totalInWords(site, name))),
    explained ? element("span", "detail flush", `${meaning} ${remedy}`) : "");
}

/** @param {Site} site */
function whatToFix(site) {
  const EXPLAINED = 3;
  if (!site.report.counts.crawled) {
    return [element("p", "note warning", "This crawl has no pages, so nothing was checked.")];
  }
  const rules = Object.entries(site.report.lists).filter(([, list]) => list.severity);
  const titles = (/** @type {(list: List) => boolean} */ test) => (
    rules.filter(([, list]) => test(list)).map(([, list]) => element("p", "note", list.title)));
  const found = rules.filter(([, list]) => list.total).map(([name]) => name);
  const needs = [...new Set(rules.flatMap(([, list]) => list.needs || []))];
  const passed = titles((list) => list.total === 0);
  const unverified = ["broken-assets", "broken-external"].filter((name) => (
    site.report.lists[name].needs)).map((name) => (
    name === "broken-assets" ? "images, scripts and style sheets" : "links to other sites"));
  return [
    found.length ? longList([...found.entries()],
      ([i, name]) => ruleLine(site, name, i < EXPLAINED), 6)
      : element("p", "note", "No rule that could be applied found anything."),
    unverified.length ? element("p", "note", `Not verified: ${unverified.join("; ")}.`) : "",
    ...needs.map((need) => {
      const lines = titles((list) => list.needs === need);
      return disclosure(`${counted(lines.length, "rule")} not checked without ${need}`, lines);
    }),
    disclosure(`${counted(passed.length, "rule")} found nothing`, passed),
  ];
}

/** @param {ListRow[]} rows Each has a value and then its count. */
function barChart(rows) {
  const longest = Math.max(...rows.map((row) => Number(row.count)));
  return element("div", "bars", ...rows.flatMap((row) => {
    const [[column, value]] = Object.entries(row);
    const bar = element("div", "bar");
    const status = Number(value) || 500;
    const colour = column === "status"
      ? ["ok", "redirect"][Math.floor(status / 100) - 2] || "broken"
      : depthColour(typeof value === "number" ? value : -1);
    bar.style.width = `${(100 * Number(row.count)) / longest}%`;
    bar.style.background = `var(--${colour})`;
    const name = value === null ? "none" : String(value);
    return [column === "status" ? link("", {...NO_SELECTION, status: String(value || 0)}, name)
      : element("span", "", name), bar, quiet(withCommas(Number(row.count)))];
  }));
}

/**
 * @param {Crawl} crawl
 * @param {Group[]} sections
 */
async function overview({site, source}, sections) {
  const {lists} = site.report;
  const names = Object.keys(site.lists).filter((name) => lists[name].total && name !== "depths");
  const charts = await Promise.all(names.filter((name) => lists[name].kind === "distribution")
    .map(async (name) => [subheading(lists[name].title),
      barChart((await source.list({name, limit: 30})).rows)]));
  const {rows: important} = await source.pages({limit: 5});
  const table = (/** @type {string[]} */ [title, sort]) => (
    link("line more", {...NO_SELECTION, view: "table", sort}, title));
  const fixes = [heading("What to fix first"), ...whatToFix(site)];
  return !important.length ? fixes : [
    ...fixes,
    ...(sections.length > 1 ? [subheading("Largest sections"), groupList(site, sections, 5)] : []),
    subheading("Most important pages, by PageRank"),
    ...important.map((page) => pageLine(site, page)),
    table(["All pages", "-pagerank"]),
    ...charts.flat(),
    subheading("More lists"),
    ...names.filter((name) => ["facts", "ranking"].includes(lists[name].kind)).map((name) => (
      link("line", {...NO_SELECTION, list: name}, clipped(lists[name].title),
        element("span", "count", withCommas(lists[name].total || 0))))),
    ...RANKINGS.map(table),
  ];
}
