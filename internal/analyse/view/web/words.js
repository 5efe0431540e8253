"use strict";
// The files of this folder are joined into one script. This one words numbers, URLs and names.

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

/** @param {number} rank */
function asPercentage(rank) {
  return `${(100 * rank).toLocaleString("en", {maximumSignificantDigits: 3})}%`;
}

/** @param {number} part Is not rounded to none or to all. */
function asShare(part) {
  const percent = Math.round(100 * part);
  return percent === 0 ? "<1%" : percent === 100 && part < 1 ? ">99%" : `${percent}%`;
}

/** @param {string} url */
function isWebUrl(url) {
  return /^https?:\/\//.test(url);
}

/** @param {string} url */
function withoutScheme(url) {
  return url.slice(url.indexOf("//") + 2);
}

/** @param {string} url Controls, and marks that turn the text's direction, stay encoded. */
function decoded(url) {
  try {
    return url.includes("%") ? decodeURI(url).replace(/\p{C}/gu, encodeURIComponent) : url;
  } catch (notUtf8) {
    return url;
  }
}

/**
 * Loses its middle, since names that begin alike differ at the end.
 * @param {string} text
 * @param {number} length
 */
function abridged(text, length) {
  const letters = text.match(/\P{M}\p{M}*/gu) || [];
  const half = Math.floor((length - 1) / 2);
  return letters.length <= length ? text
    : `${letters.slice(0, length - 1 - half).join("")}\u2026${letters.slice(-half).join("")}`;
}

/** @param {string} name Whether it has a word, and is not just a number or a code. */
function isTelling(name) {
  return /\p{L}{3}|\p{Lo}/u.test(name);
}

/**
 * The fewest parts at the end of a path that say something.
 * @param {string} path
 */
function endOfPath(path, fewest = 1) {
  const parts = path.split("/").filter(Boolean);
  const end = parts.splice(-fewest);
  while (parts.length && !isTelling(end.join("/"))) {
    end.unshift(...parts.splice(-1));
  }
  return end.join("/");
}

/**
 * Enough to tell a dot from its neighbours: the end of its path, or else its title.
 * @param {Dot} dot
 */
function shortName(dot) {
  const [path, query] = decoded(withoutScheme(dot.url)).replace(/^[^/]*/, "").split("?");
  if (dot.grouped) {
    return `${endOfPath(path)}/ (${counted(dot.grouped, "more page")})`;
  }
  const stem = path.replace(/\/index\.\w+$|\.(html?|php)$/, "");
  const title = dot.title.split(/ [|\u00b7\u2013\u2014-] /)[0];
  const isNamed = isTelling(stem.split("/").filter(Boolean).pop() || "") && !query
    && dot.clicks !== 0;
  return (!isNamed && title) || `${endOfPath(stem) || "/"}${query ? `?${query}` : ""}`;
}

/** @param {PageRow} page */
function statusInWords({state, status, error, skip}) {
  const unrequested = {
    crawled: "no reply", skipped: `skipped: ${skip}`, linked: "not visited", external: "other site",
  };
  const cause = error === "http" ? "" : error;
  return [status || "", cause].filter(Boolean).join(" ") || unrequested[state];
}

/**
 * A command that reads this crawl, as a shell takes it.
 * @param {Site} site
 * @param {string[]} words Its name, and then its options.
 */
function commandFor(site, [name, ...options]) {
  return ["sitemapper", name, ...site.crawls, ...options].map((word) => (
    /^[\w./:-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`)).join(" ");
}
