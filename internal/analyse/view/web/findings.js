// One list of the report, in the panel. Lists describe themselves, so a new one needs no code here.

const HEADING_COLUMNS = ["url", "title", "host", "description", "h1", "href", "kind"];

/** @type {Object<string, string>} Columns of URLs that do not explain themselves. */
const COLUMN_WORDS = {
  via: "Redirected from", on: "On", urls: "On", chain: "Leads through", target: "Redirects to",
};

/** @type {Object<string, (count: number) => string>} */
const NUMBER_WORDS = {
  links: (count) => counted(count, "link"),
  inLinks: (count) => `${counted(count, "link")} in`,
  pages: (count) => counted(count, "page"),
  urls: (count) => counted(count, "URL"),
  hops: (count) => counted(count, "redirect"),
  percent: (count) => `${count}% alike`,
  status: (status) => `status ${status}`,
  finalStatus: (status) => `ends in status ${status}`,
};

/** @param {string} name In camel case. */
function inWords(name) {
  return name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

/**
 * A list's total, with what it counts.
 * @param {Site} site
 * @param {string} name
 */
function totalInWords(site, name) {
  const {columns} = site.lists[name];
  const noun = ["host", "url", "urls"].find((column) => columns.includes(column)) || "";
  return counted(site.report.lists[name].total || 0,
    {host: "host", url: "URL", urls: "group"}[noun] || "kind");
}

/**
 * @param {Site} site
 * @param {ListRow} row
 * @param {string} column
 * @param {(string | null)[]} urls
 */
function urlsInRow(site, {text, region}, column, urls) {
  const hasTexts = column === "linkedFrom" && Array.isArray(text) && Array.isArray(region);
  const line = (/** @type {[number, ?string]} */ [i, url]) => (
    urlLine(site, String(url), hasTexts ? linkInWords(text[i], region[i]) : ""));
  return [element("p", "note label", COLUMN_WORDS[column] || inWords(column)),
    longList([...urls.entries()], line, 3)];
}

/**
 * @param {Site} site
 * @param {ListRow} row
 */
function findingRow(site, row) {
  const key = HEADING_COLUMNS.find((column) => column in row);
  const facts = [];
  const below = [];
  for (const [column, value] of Object.entries(row)) {
    const urls = Array.isArray(value) ? value : [String(value)].filter(isWebUrl);
    if ([key, "text", "region"].includes(column) || value === null || value === "http") {
      continue;
    } else if (urls.length) {
      below.push(...urlsInRow(site, row, column, urls));
    } else if (typeof value === "number") {
      facts.push(NUMBER_WORDS[column] ? NUMBER_WORDS[column](value)
        : `${withCommas(value)} ${inWords(column)}`);
    } else if (typeof value === "string") {
      facts.push(value);
    }
  }
  const text = key ? String(row[key]) : "";
  const head = key === "url" ? urlLine(site, text) : key === "host"
    ? link("line", {...NO_SELECTION, status: "external", section: `${text}/`}, clipped(text))
    : siteText("p", "line", text);
  return element("div", "row", head, siteText("p", "note", facts.join(" \u00b7 ")), ...below);
}

/**
 * @param {Crawl} crawl
 * @param {string} name
 */
async function listView({site, source}, name) {
  const {title, severity, meaning = "", remedy = "", needs} = site.report.lists[name];
  const ask = (/** @type {Part} */ part) => source.list({name, ...part});
  const first = await ask({limit: 30});
  const rows = element("div", "");
  const lack = first.missing ? `${withCommas(first.missing)} of these are not in this file.`
    : "Only the first pages of each row are here.";
  return [
    heading(title),
    ...(severity ? [element("p", "advice", meaning),
      element("p", "advice", element("strong", "", "What to do: "), remedy)] : []),
    element("div", "bar-of-actions",
      element("span", `count ${severity}`,
        needs ? `Not checked without ${needs}` : totalInWords(site, name)),
      exportButtons(name, first.total - first.missing, source.csvUrl("list", {name}),
        async () => (await ask({})).rows)),
    ...(first.missing || first.cut
      ? [leftOut(site, lack, "report", "--list", name, "-o", `${name}.csv`)] : []),
    rows,
    feed(first, ask, (row) => findingRow(site, row), rows),
  ];
}
