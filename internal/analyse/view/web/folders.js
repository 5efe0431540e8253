// The site as a tree of folders.

/**
 * @typedef {Object} Folder
 * @property {string} name
 * @property {string} path Below the top folder.
 * @property {string} prefix What its URLs begin with, after the scheme.
 * @property {Folder[]} children The largest first.
 * @property {Dot[]} dots Those that lie in it directly.
 * @property {number} pages In it and below.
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
 * @param {string} prefix Empty for the root. Its children are the sites, which always stay.
 * @returns {Folder}
 */
function settleFolder(name, {dots, children}, prefix) {
  const isRoot = !prefix;
  /** @type {Folder} */
  const folder = {name, path: "", prefix, children: [], dots, pages: pagesIn(dots)};
  for (const [childName, childDraft] of children) {
    const child = settleFolder(decoded(childName), childDraft, `${prefix}${childName}/`);
    folder.pages += child.pages;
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
  const top = settleFolder("", draftFolders(dots), "");
  namePaths(top);
  return top;
}

/**
 * @param {Folder} folder
 * @returns {Dot[]}
 */
function dotsBelow(folder) {
  return folder.dots.concat(folder.children.flatMap(dotsBelow));
}

/**
 * The folders below `top` that hold `prefix`, the outermost first.
 * @param {Folder} top
 * @param {string} prefix
 * @returns {Folder[]}
 */
function foldersDownTo(top, prefix) {
  const child = top.children.find((each) => prefix.startsWith(each.prefix));
  return child ? [child, ...foldersDownTo(child, prefix)] : [];
}
