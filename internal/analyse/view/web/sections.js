// The parts that a site divides into: folders or, where it has none to speak of, clusters.

/**
 * @typedef {Object} Group
 * @property {string} name
 * @property {Dot[]} dots
 * @property {number} pages
 * @property {Filter} filter Lets just its pages pass.
 */

const FEWEST_TO_DIVIDE = 20;

/**
 * @param {Site} site Learns the group, so that an address can name it.
 * @param {string} key
 * @param {string} name
 * @param {Dot[]} dots
 * @returns {Group}
 */
function newGroup(site, key, name, dots) {
  const group = {name, dots, pages: pagesIn(dots), filter: {group: key}};
  site.groups.set(key, group);
  return group;
}

/**
 * @param {Folder} folder
 * @returns {Group}
 */
function folderGroup(folder) {
  const {path, pages, prefix: section} = folder;
  return {name: `${path}/`, dots: dotsBelow(folder), pages, filter: {section}};
}

/**
 * The largest first. A folder that holds nearly everything is looked into, if it divides well.
 * @param {Site} site
 * @param {Folder} folder
 * @returns {Group[]}
 */
function folderSections(site, folder) {
  const sections = folder.children.flatMap((child) => {
    const divides = child.children.length > 1 && pagesIn(child.dots) < child.pages / 2;
    return divides && child.pages > 0.8 * folder.pages
      ? folderSections(site, child) : [folderGroup(child)];
  });
  if (folder.dots.length) {
    const name = folder.path ? `rest of ${folder.path}/` : "top level";
    sections.push(newGroup(site, `in ${folder.prefix}`, name, folder.dots));
  }
  return sections.sort((a, b) => b.pages - a.pages);
}

/**
 * @param {Site} site
 * @param {Folder} top
 * @returns {{groups: Group[], areClusters: boolean}} Every dot is in one of them.
 */
function findSections(site, top) {
  const groups = folderSections(site, top);
  const isFlat = top.pages >= FEWEST_TO_DIVIDE && pagesIn(top.dots) > 0.9 * top.pages;
  const clusters = gatherClusters(site, top);
  return isFlat && clusters.length > 2
    ? {groups: clusters, areClusters: true} : {groups, areClusters: false};
}
