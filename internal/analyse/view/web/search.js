// Which pages pass a filter.

/** @param {string} text Loses its case and its accents. */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{Mn}/gu, "").toLowerCase();
}

/**
 * The entry of a pasted URL or path, whatever its fragment, with or without its scheme.
 * @param {Site} site
 * @param {string} typed
 */
function entryTyped(site, typed) {
  const texts = [typed, `https://${typed}`, `http://${typed}`];
  return (typed.startsWith("/") ? [site.origin + typed] : texts).map((text) => {
    try {
      const [url, bare] = [text, text.split("#")[0]].map((each) => new URL(each).href);
      return site.byUrl.get(text) || site.byUrl.get(url) || site.byUrl.get(bare);
    } catch (notUrl) {
      return undefined;
    }
  }).find(Boolean);
}

/** @type {WeakMap<Dot, string>} */
const searchTexts = new WeakMap();

/**
 * @param {Dot} entry
 * @param {string[]} words
 */
function hasWords(entry, words) {
  const {url, title} = entry;
  const text = searchTexts.get(entry)
    || folded(`${url} ${url.includes("%") ? decoded(url) : ""} ${title}`);
  searchTexts.set(entry, text);
  return words.every((word) => text.includes(word));
}

/**
 * @param {PageRow} page
 * @returns {string} "ok", "redirect" or "broken"; or its state, if it was not requested.
 */
function outcomeOf({state, status, error, redirect}) {
  if (error || status >= 400) {
    return "broken";
  }
  return redirect ? "redirect" : (status && "ok") || state;
}

/**
 * @param {Site} site
 * @param {Filter} filter
 * @param {?Set<Dot>} found The pages of its finding.
 * @returns {(entry: Dot) => boolean} Of rings, only those in a section or a group pass.
 */
function testFor(site, {q = "", status, section, group, indexable}, found) {
  const words = folded(q).split(/\s+/).filter(Boolean);
  const typed = entryTyped(site, q.trim());
  const members = group ? new Set((site.groups.get(group) || {dots: []}).dots) : null;
  const namesOthers = Boolean(words.length || found);
  const hasStatus = (/** @type {Dot} */ entry) => (status
    ? entry.state === status || (entry.state === "crawled"
      && (outcomeOf(entry) === status || String(entry.status) === status))
    : namesOthers || entry.state === "crawled");
  return (entry) => (entry.grouped ? !status && !indexable && !namesOthers : hasStatus(entry))
    && (!section || withoutScheme(entry.url).startsWith(section))
    && (!members || members.has(site.dots[entry.dot]))
    && (!indexable || entry.indexable === (indexable === "yes"))
    && (!found || found.has(entry))
    && (!words.length || entry === typed || hasWords(entry, words));
}

/**
 * How many URLs a section or a shade has, with those that are not drawn.
 * @param {Site} site
 * @param {{dots: Dot[], filter?: Filter}} group
 */
function urlsIn(site, {dots, filter}) {
  return pagesIn(dots) + (filter ? site.assets.filter(testFor(site, filter, null)).length : 0);
}
