// What keeps the link graph legible: pages are gathered into clusters, and of the links between
// clusters only the telling ones are kept.

/**
 * @typedef {{from: number, to: number, strength: number}} Tie Between two clusters.
 */

const MOST_LONE_PAGES = 300;
const CLUSTERS_WANTED = 220;
const TIES_PER_CLUSTER = 3;

/**
 * Where a folder says nothing about structure, shortest ways do: a page goes with the one before
 * it, until `size` have gathered. That one may lie elsewhere, as a product's category does.
 * @param {Site} site
 * @param {Dot[]} dots
 * @param {number} size
 * @param {Group[]} clusters Gets the full ones.
 * @returns {Dot[]} The rest.
 */
function splitByWays(site, dots, size, clusters) {
  /** @type {Map<Dot, Dot[]>} */
  const gathered = new Map(site.dots.map((dot) => [dot, []]));
  dots.forEach((dot) => gathered.set(dot, [dot]));
  /** @type {Dot[]} */
  const rest = [];
  for (const dot of site.dots.slice().sort((a, b) => b.clicks - a.clicks)) {
    const own = gathered.get(dot) || [];
    gathered.delete(dot);
    if (own.length >= size && own.length < dots.length && dot.clicks > 0 && !dot.grouped) {
      clusters.push(newGroup(site, `with ${own[0].url}`, shortName(dot), own));
    } else {
      const joined = gathered.get(site.dots[dot.previous]) || rest;
      own.forEach((member) => joined.push(member));
    }
  }
  return rest;
}

/**
 * @param {Site} site
 * @param {Folder} folder
 * @param {number} size
 * @param {Group[]} clusters
 * @returns {Dot[]} Those too few for a cluster, which go to the folder above.
 */
function clusterFolder(site, folder, size, clusters) {
  const below = folder.children.flatMap((child) => clusterFolder(site, child, size, clusters));
  let dots = folder.dots.concat(below);
  if (dots.length > 25 * size || (!folder.path && !below.length && dots.length > 5 * size)) {
    dots = splitByWays(site, dots, size, clusters);
  }
  const room = dots.reduce((sum, dot) => sum + (dot.grouped ? dot.radius ** 2 : 1), 0);
  if (!dots.length || (room < size && folder.path)) {
    return dots;
  }
  const name = endOfPath(folder.path, 2);
  if (folder.path && pagesIn(dots) === folder.pages) {
    clusters.push({...folderGroup(folder), name: isTelling(name) ? name : `${name}/`});
  } else {
    const isMixed = 2 * below.length > dots.length;
    clusters.push(newGroup(site, `near ${folder.prefix}`,
      name ? `${name}${isMixed ? "/\u2026" : ""}` : "other pages", dots));
  }
  return [];
}

/**
 * @param {Site} site
 * @param {Folder} top
 * @returns {Group[]} The largest first.
 */
function gatherClusters(site, top) {
  /** @type {Group[]} */
  const clusters = [];
  clusterFolder(site, top, Math.max(site.dots.length / CLUSTERS_WANTED, 4), clusters);
  return clusters.sort((a, b) => b.pages - a.pages);
}

/**
 * @param {Site} site
 * @param {Folder} top
 * @returns {Group[]}
 */
function findClusters(site, top) {
  return site.dots.length > MOST_LONE_PAGES ? gatherClusters(site, top)
    : site.byRank.map((dot) => ({name: "", dots: [dot], pages: 1, filter: {}}));
}

/**
 * Whether so many pages link to `dot` that it must be part of the navigation.
 * @param {Site} site
 * @param {Dot} dot
 */
function isSiteWide(site, dot) {
  return dot.inLinks > Math.max(0.3 * site.report.counts.crawled, 8);
}

/**
 * A table of how much each cluster links with each other one. Every page has one vote to share
 * out, so that an index of everything ties nothing together.
 * @param {Site} site
 * @param {Group[]} clusters
 */
function weighLinks(site, clusters) {
  const clusterOf = new Uint32Array(site.dots.length);
  clusters.forEach(({dots}, i) => dots.forEach((dot) => (clusterOf[dot.index] = i)));
  const siteWide = Uint8Array.from(site.dots, (dot) => Number(isSiteWide(site, dot)));
  const weights = clusters.map(() => new Float64Array(clusters.length));
  for (const dot of site.dots) {
    const row = weights[clusterOf[dot.index]];
    for (const target of dot.targets) {
      row[clusterOf[target]] += siteWide[target] ? 0 : 1 / dot.targets.length;
    }
    if (dot.previous >= 0) {
      row[clusterOf[dot.previous]] += 0.01;
    }
  }
  return weights.map((row, a) => row.map((weight, b) => (a === b ? 0 : weight + weights[b][a])));
}

/**
 * Lone pages hang from the one before them on a shortest way or, if there is none, from a page
 * that they link to.
 * @param {Site} site
 * @param {Group[]} clusters Of one dot each.
 * @returns {Tie[]}
 */
function tiesAlongWays(site, clusters) {
  const places = new Map(clusters.map(({dots}, i) => [dots[0].index, i]));
  return clusters.flatMap(({dots: [dot]}, from) => {
    const to = places.get(dot.clicks < 0 ? dot.targets[0] : dot.previous);
    return to === undefined ? [] : [{from, to, strength: dot.clicks < 0 ? 0.05 : 0.45}];
  });
}

/**
 * @param {Site} site
 * @param {Group[]} clusters
 * @returns {Tie[]} Strengths are from 0 to 1.
 */
function findTies(site, clusters) {
  if (clusters.length === site.dots.length) {
    return tiesAlongWays(site, clusters);
  }
  const weights = weighLinks(site, clusters);
  const totals = weights.map((row) => row.reduce((sum, weight) => sum + weight, 0));
  /** @type {Map<number, Tie>} */
  const ties = new Map();
  weights.forEach((row, from) => {
    const candidates = Array.from(row, (weight, to) => (
      {from, to, strength: weight && weight / Math.sqrt(totals[from] * totals[to])}));
    candidates.sort((a, b) => b.strength - a.strength);
    for (const tie of candidates.slice(0, TIES_PER_CLUSTER).filter(({strength}) => strength)) {
      ties.set(Math.min(from, tie.to) * clusters.length + Math.max(from, tie.to), tie);
    }
  });
  return [...ties.values()];
}
