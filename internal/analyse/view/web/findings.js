// The report's lists, in the panel. They describe themselves, so a new one needs no code here.

const URLS_IN_A_CELL = 20; // CELL_URLS in data.c
const HEADING_COLUMNS = ["url", "title", "host", "description", "h1", "href", "kind"];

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
 * The text and region of a row's link on its page number `index`, if it has them.
 * @param {Object<string, Cell>} row
 * @param {number} index
 */
function linkNote({text, region}, index) {
  const words = Array.isArray(text) && text[index] ? `\u201c${text[index]}\u201d` : "";
  const place = Array.isArray(region) && region[index] ? `in the ${region[index]}` : "";
  return words || place ? [element("p", "note", `${words} ${place}`)] : [];
}

/**
 * @param {Panel} panel
 * @param {Object<string, Cell>} row
 */
function findingRow(panel, row) {
  const heading = HEADING_COLUMNS.find((column) => column in row);
  const facts = [];
  const below = [];
  for (const [column, value] of Object.entries(row)) {
    const urls = Array.isArray(value) ? value : [String(value)].filter(isWebUrl);
    if (column === heading || column === "text" || column === "region" || value === null) {
      continue;
    } else if (urls.length) {
      const cut = urls.length === URLS_IN_A_CELL ? ` (up to ${URLS_IN_A_CELL})` : "";
      below.push(element("p", "note", inWords(column) + cut));
      below.push(longList([...urls.entries()], ([index, url]) => element("div", "",
        panel.urlLine(url), ...(column === "linkedFrom" ? linkNote(row, index) : [])), 3));
    } else if (typeof value === "number") {
      const number = column === "pagerank" ? asPercentage(value) : withCommas(value);
      facts.push(`${inWords(column)} ${number}`);
    } else if (typeof value === "string") {
      facts.push(value);
    }
  }
  const head = heading ? [String(row[heading])] : [];
  const lines = head.map((text) => (
    heading === "url" ? panel.urlLine(text) : element("div", "line", clipped(text))));
  return element("div", "row", ...lines, element("p", "note", facts.join(" \u00b7 ")), ...below);
}

/**
 * @param {Panel} panel
 * @param {string} name
 * @param {List} list
 */
function findingList(panel, name, list) {
  const {title, kind, total, rows, severity, meaning, remedy} = list;
  if (!total) {
    const verdict = element("span", "count clear", "none");
    return element("div", "line leaf quiet", clipped(title), verdict);
  }
  const count = element("span", `count ${severity || kind}`, withCommas(total));
  const made = disclosure(kind === "ranking" ? [clipped(title)] : [clipped(title), count], () => {
    const content = [longList(rows, (row) => findingRow(panel, row))];
    if (meaning) {
      content.unshift(element("p", "note", `${meaning} ${remedy}`));
    }
    if (rows.length < total) {
      content.push(element("div", "note", `The first ${rows.length} of ${withCommas(total)}. `,
        `For all: sitemapper report --list ${name}`));
    }
    return content;
  });
  made.id = `list-${name}`;
  return made;
}

/** @param {List[]} lists */
function unappliedRules(lists) {
  const needs = new Set(lists.flatMap((list) => list.needs || []));
  return [...needs].map((need) => {
    const titles = lists.filter((list) => list.needs === need).map((list) => list.title);
    return element("p", "note leaf", `Not looked at without ${need}: ${titles.join("; ")}.`);
  });
}

/**
 * @param {Panel} panel
 * @param {[string, List][]} lists
 */
function passedRules(panel, lists) {
  const passed = lists.filter(([, list]) => list.severity && list.total === 0);
  return disclosure([clipped("Rules that found nothing"),
    element("span", "count clear", withCommas(passed.length))],
  () => passed.map(([name, list]) => findingList(panel, name, list)));
}

/**
 * @param {Panel} panel
 * @param {Findings} report
 */
function findingsOf(panel, report) {
  const lists = Object.entries(report.lists);
  const ofKind = (/** @type {string} */ kind) => lists
    .filter(([, list]) => list.kind === kind && list.total);
  const section = (/** @type {string} */ title, /** @type {string[]} */ ...kinds) => [
    element("h3", "", title),
    ...kinds.flatMap(ofKind).map(([name, list]) => findingList(panel, name, list)),
  ];
  const charts = ofKind("distribution").filter(([name]) => name !== "depths");
  return [
    ...section("What to fix first", "problems"),
    ...unappliedRules(lists.map(([, list]) => list)),
    passedRules(panel, lists),
    ...charts.flatMap(([, list]) => [element("h3", "", list.title), barChart(list)]),
    ...section("Lists", "ranking", "facts"),
  ];
}
