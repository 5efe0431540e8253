// Reads the crawl that data.c embeds.

/**
 * @typedef {Object} List
 * @property {string} title
 * @property {string} kind
 * @property {?number} total null if the crawl lacks what `needs` names
 * @property {string} [needs]
 * @property {string} [severity] This and the next two belong to a rule of the audit.
 * @property {string} [meaning]
 * @property {string} [remedy]
 *
 * @typedef {Object} Summary What `sitemapper report --json` gives, less the rows.
 * @property {string[]} startUrls
 * @property {string[]} caveats
 * @property {Object<string, number>} counts
 * @property {Object<string, List>} lists
 *
 * @typedef {Object} Placed What the map knows of a URL or, if `grouped`, of a folder's other pages.
 * @property {number} index Among the entries, of which the dots come first.
 * @property {number} grouped The pages that share it; 0 for a URL's own.
 * @property {number} failed How many of its URLs did.
 * @property {number} referrers The total of the report's list linked-from.
 * @property {number} before The entry before it on a shortest way. This and the next 3 may be -1.
 * @property {number} foundOn An entry.
 * @property {number} dot The one that stands for it.
 * @property {number} previous The dot of `before`.
 * @property {Uint32Array} links Entries.
 * @property {Uint32Array} targets The dots of those.
 * @property {string} texts A series of numbers in Site.linkTexts, one for each of `links`.
 * @property {number} radius
 *
 * @typedef {PageRow & Placed} Dot
 *
 * @typedef {Object} Site
 * @property {string[]} crawls As they were named to the command.
 * @property {Summary} report
 * @property {Object<string, {columns: string[], rows: any[][], cut: boolean}>} lists
 * @property {string[]} linkTexts "REGION TEXT"
 * @property {Dot[]} entries
 * @property {Dot[]} dots
 * @property {Dot[]} byRank Of the dots.
 * @property {Map<string, Dot>} byUrl Of the entries.
 * @property {Map<string, Group>} groups By key: the sections and clusters that are not folders.
 * @property {string} origin What its URLs are shown without.
 * @property {Dot[]} assets The entries of files that pages only load, which have no dot.
 * @property {boolean} isServed
 * @property {boolean} isGrouped
 * @property {{starts: Uint32Array, dots: Uint32Array}} [sources] Found when first needed.
 */

/** @type {PageRow["state"][]} As sm_node_kind numbers them. */
const STATES = ["linked", "crawled", "skipped", "external"];

/**
 * Undoes add_to_series in data.c.
 * @param {string} text
 * @param {number} previous
 * @param {Uint32Array} room
 */
function decodeSeries(text, previous, room = new Uint32Array(text.length)) {
  const FIRST_DIGIT = 63;
  let count = 0;
  let code = 0;
  let shift = 0;
  for (let i = 0; i < text.length; i++) {
    const digit = text.charCodeAt(i) - FIRST_DIGIT;
    code |= (digit & 31) << shift;
    shift += 5;
    if (digit >= 32) {
      previous += code & 1 ? -(code + 1) / 2 : code / 2;
      room[count++] = previous;
      code = shift = 0;
    }
  }
  return room.subarray(0, count);
}

/**
 * An average page has a radius of about 1. The power keeps both extremes in sight.
 * @param {number} rank
 * @param {number} pageCount
 */
function radiusFor(rank, pageCount) {
  return Math.min(0.35 + 0.85 * Math.pow(rank * pageCount, 0.42), 30);
}

/**
 * @param {any[][]} rows
 * @param {number} pageCount
 * @returns {Dot[]}
 */
function readEntries(rows, pageCount) {
  // All links share one array, and none takes less than a character.
  let room = new Uint32Array(rows.reduce((sum, row) => sum + row[5].length, 0));
  return rows.map((row, index) => {
    const [url, grouped, failed, clicks, pagerank, series, title = "", kind = 1, status = 0,
      error = "", redirect = "", skip = "", indexable = 0, bytes = 0, ms = 0, inLinks = 0,
      outLinks = 0, referrers = 0, before = -1, foundOn = -1, dot = index, texts = ""] = row;
    const links = decodeSeries(series, index, room);
    room = room.subarray(links.length);
    return {
      index, url, grouped, failed, clicks, pagerank, links, title, state: STATES[kind], status,
      error, redirect, skip, indexable: Boolean(indexable), bytes, ms, inLinks, outLinks, referrers,
      before, foundOn, dot, texts, previous: -1, targets: links,
      radius: grouped ? 1 + 0.8 * Math.sqrt(grouped) : radiusFor(pagerank, pageCount),
    };
  });
}

/**
 * @param {HTMLElement} holder
 * @returns {Site}
 */
function readSite(holder) {
  const data = JSON.parse(holder.textContent || "");
  const {crawls, report, lists, linkTexts, dotCount, entries: rows} = data;
  const entries = readEntries(rows, report.counts.crawled);
  const dots = entries.slice(0, dotCount);
  for (const dot of dots) {
    dot.previous = dot.before < 0 ? -1 : entries[dot.before].dot;
    if (dot.links.some((link) => link >= dotCount)) {
      dot.targets = dot.links.filter((link) => entries[link].dot >= 0)
        .map((link) => entries[link].dot);
    }
  }
  const byRank = dots.slice().sort((a, b) => b.pagerank - a.pagerank);
  return {
    crawls, report, lists, linkTexts, entries, dots, byRank,
    byUrl: new Map(entries.filter((entry) => !entry.grouped).map((entry) => [entry.url, entry])),
    groups: new Map(),
    origin: (byRank.length ? byRank[0].url : report.startUrls[0] || "").split("/", 3).join("/"),
    assets: entries.filter((entry) => entry.state === "crawled" && entry.dot < 0),
    isServed: holder.hasAttribute("data-served"),
    isGrouped: dots.some((dot) => dot.grouped),
  };
}

/** @param {Dot[]} dots */
function pagesIn(dots) {
  return dots.reduce((sum, dot) => sum + (dot.grouped || 1), 0);
}

/**
 * Turns the links around.
 * @param {Site} site
 */
function findSources({entries, byRank}) {
  const starts = new Uint32Array(entries.length + 1);
  byRank.forEach((dot) => dot.links.forEach((link) => starts[link + 1]++));
  entries.forEach((_, i) => (starts[i + 1] += starts[i]));
  const dots = new Uint32Array(starts[entries.length]);
  const next = starts.slice();
  byRank.forEach((dot) => dot.links.forEach((link) => (dots[next[link]++] = dot.index)));
  return {starts, dots};
}

/**
 * The dots that link to `entry`, the highest ranked first.
 * @param {Site} site
 * @param {Dot} entry
 */
function sourcesOf(site, {index}) {
  const {starts, dots} = site.sources = site.sources || findSources(site);
  return Array.from(dots.subarray(starts[index], starts[index + 1]), (dot) => site.dots[dot]);
}

/**
 * The shortest way from a start URL, or as much of its end as has entries.
 * @param {Site} site
 * @param {Dot} entry
 */
function wayTo(site, entry) {
  const way = [];
  for (let step = entry; step && !step.grouped; step = site.entries[step.before]) {
    way.push(step);
  }
  return entry.clicks < 0 ? [] : way.reverse();
}

/**
 * A URL for reading: its path, if it is on the main site.
 * @param {Site} site
 * @param {string} url
 */
function shortUrl({origin}, url) {
  return decoded(url.startsWith(`${origin}/`) ? url.slice(origin.length) : url);
}
