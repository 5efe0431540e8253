"use strict";
// The files of this folder are joined into one script. This one reads the embedded crawl.

/**
 * @typedef {string | number | null | string[]} Cell
 *
 * @typedef {Object} List
 * @property {string} title
 * @property {string} kind
 * @property {?number} total null if the crawl lacks what `needs` names
 * @property {Object<string, Cell>[]} rows
 * @property {string} [needs]
 * @property {string} [severity] This and the next two belong to a rule of the audit.
 * @property {string} [meaning]
 * @property {string} [remedy]
 *
 * @typedef {Object} Findings What `sitemapper report --json` gives.
 * @property {string[]} startUrls
 * @property {string[]} caveats
 * @property {Object<string, number>} counts
 * @property {Object<string, List>} lists
 *
 * @typedef {Object} Dot A crawled URL or, in a very large crawl, the lesser pages of a folder.
 * @property {number} index
 * @property {string} url
 * @property {string} title
 * @property {number} status 0 if no reply came
 * @property {string} error
 * @property {string} redirect
 * @property {number} previous The dot before it on a shortest way, or -1.
 * @property {number} grouped The pages that share it; 0 for a page's own.
 * @property {number} failed How many of its URLs did.
 * @property {number} clicks -1 if no link leads here from the start.
 * @property {number} rank
 * @property {number} inLinks
 * @property {number} otherLinks To URLs that were not crawled.
 * @property {Uint32Array} targets
 * @property {number} radius
 *
 * @typedef {Object} Site
 * @property {Findings} report
 * @property {Dot[]} dots
 * @property {Dot[]} byRank
 * @property {Map<string, Dot>} byUrl
 */

/**
 * Undoes add_targets in data.c.
 * @param {string} text
 * @param {number} previous
 * @param {Uint32Array} room
 */
function decodeTargets(text, previous, room) {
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
 * @param {string} json
 * @returns {Site}
 */
function readSite(json) {
  /** @type {{report: Findings, dots: any[][]}} */
  const {report, dots: rows} = JSON.parse(json);
  // All targets share one array, and no target takes less than a character.
  let room = new Uint32Array(rows.reduce((sum, row) => sum + row[row.length - 1].length, 0));
  const dots = rows.map((row, index) => {
    const [url, title, status, error, redirect, previous, grouped, failed, clicks, rank, inLinks,
      otherLinks, encoded] = row;
    const targets = decodeTargets(encoded, index, room);
    room = room.subarray(targets.length);
    return {
      index, url, title, status, error, redirect, previous, grouped, failed, clicks, rank, inLinks,
      otherLinks, targets, radius: radiusFor(rank, report.counts.crawled),
    };
  });
  return {
    report,
    dots,
    byRank: dots.slice().sort((a, b) => b.rank - a.rank),
    byUrl: new Map(dots.filter((dot) => !dot.grouped).map((dot) => [dot.url, dot])),
  };
}

/** @param {Dot} dot */
function pagesIn(dot) {
  return dot.grouped || 1;
}

/**
 * The dots that link to `dot`, the highest ranked first.
 * @param {Site} site
 * @param {Dot} dot
 */
function sourcesOf(site, dot) {
  return site.byRank.filter((source) => source.targets.includes(dot.index));
}

/**
 * The shortest way from a start URL. In a grouped map it may begin at a folder.
 * @param {Site} site
 * @param {Dot} dot
 */
function wayTo(site, dot) {
  const way = [];
  for (let step = dot; step; step = site.dots[step.previous]) {
    way.push(step);
  }
  return dot.clicks < 0 ? [] : way.reverse();
}

/** @param {string} text */
function decoded(text) {
  try {
    return text.includes("%") ? decodeURI(text) : text;
  } catch (notUtf8) {
    return text;
  }
}

/**
 * The dots whose URL or title has every word of `query`, the highest ranked first.
 * @param {Site} site
 * @param {string} query
 */
function searchDots(site, query) {
  const words = query.toLowerCase().split(/\s+/);
  return site.byRank.filter((dot) => {
    const text = `${dot.url} ${dot.url.includes("%") ? decoded(dot.url) : ""} ${dot.title}`;
    const folded = text.toLowerCase();
    return words.every((word) => folded.includes(word));
  });
}

/** @param {number} count */
function withCommas(count) {
  return count.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The end of a dot's path: enough to tell it from its neighbours.
 * @param {Dot} dot
 */
function shortName(dot) {
  if (dot.grouped) {
    return counted(dot.grouped, "more page");
  }
  const parts = dot.url.split("/").slice(3);
  const last = parts.pop() || "";
  const isIndex = /^(index\.\w+)?(\?|$)/.test(last);
  return decoded(isIndex ? `${parts.pop() || ""}/${last}` : last.replace(/\.html?$/, ""));
}
