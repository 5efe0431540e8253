// The site as a tree of folders.

/**
 * @typedef {Object} Folder
 * @property {string} name
 * @property {string} path Below the top folder.
 * @property {Folder[]} children The largest first.
 * @property {Dot[]} dots Those that lie in it directly.
 * @property {number} pages In it and below.
 * @property {number} failed
 *
 * @typedef {{dots: Dot[], children: Map<string, Draft>}} Draft
 */

const DEEPEST_FOLDER = 24;
const FEWEST_IN_FOLDER = 3;

/** @returns {Draft} */
function newDraft() {
  return {dots: [], children: new Map()};
}

/** @param {Dot[]} dots */
function draftFolders(dots) {
  const root = newDraft();
  for (const dot of dots) {
    const names = dot.url.split("?", 1)[0].split("/").slice(2, -1);
    let draft = root;
    for (const name of names.slice(0, DEEPEST_FOLDER)) {
      const child = draft.children.get(name) || newDraft();
      draft.children.set(name, child);
      draft = child;
    }
    draft.dots.push(dot);
  }
  return root;
}

/**
 * Sites that give each page a folder of its own would drown in them, so tiny ones are dissolved.
 * A folder that holds nothing but one other is joined with it.
 * @param {string} name
 * @param {Draft} draft
 * @param {boolean} isRoot Its children are the sites, which always stay.
 * @returns {Folder}
 */
function settleFolder(name, draft, isRoot) {
  /** @type {Folder} */
  const folder = {name, path: "", children: [], dots: draft.dots, pages: 0, failed: 0};
  for (const dot of draft.dots) {
    folder.pages += pagesIn(dot);
    folder.failed += dot.failed;
  }
  for (const [childName, childDraft] of draft.children) {
    const child = settleFolder(decoded(childName), childDraft, false);
    folder.pages += child.pages;
    folder.failed += child.failed;
    if (child.pages < FEWEST_IN_FOLDER && !isRoot) {
      folder.dots.push(...child.dots);
    } else {
      folder.children.push(child);
    }
  }
  const [only] = folder.children;
  if (folder.children.length === 1 && !folder.dots.length) {
    return {...only, name: isRoot ? only.name : `${name}/${only.name}`};
  }
  folder.children.sort((a, b) => b.pages - a.pages);
  return folder;
}

/** @param {Folder} folder */
function namePaths(folder) {
  for (const child of folder.children) {
    child.path = folder.path ? `${folder.path}/${child.name}` : child.name;
    namePaths(child);
  }
}

/** @param {Dot[]} dots */
function buildFolders(dots) {
  const top = settleFolder("", draftFolders(dots), true);
  namePaths(top);
  return top;
}

/**
 * @param {Folder} folder
 * @param {(dot: Dot) => void} visit
 */
function forEachDotBelow(folder, visit) {
  folder.dots.forEach(visit);
  folder.children.forEach((child) => forEachDotBelow(child, visit));
}

/**
 * The folders that the site divides into. One that holds nearly everything is looked into.
 * @param {Folder} top
 * @returns {Folder[]}
 */
function sectionsOf(top) {
  const [largest, ...others] = top.children;
  if (largest && largest.children.length > 1 && largest.pages > 0.8 * top.pages) {
    return sectionsOf(largest).concat(others).sort((a, b) => b.pages - a.pages);
  }
  return top.children;
}
