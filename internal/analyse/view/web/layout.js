// What both views come down to: a place for every dot, and shapes around and between them.

/**
 * @typedef {{x: number, y: number, r: number}} Circle
 * @typedef {{left: number, top: number, width: number, height: number}} Box
 *
 * @typedef {Box & {folder: Folder, level: number, heading: number}} Frame Around a folder.
 * @typedef {Circle & {label: string, pages: number, sample: Dot}} Bubble Around a cluster.
 *
 * @typedef {Object} Layout
 * @property {Circle[]} spots By dot.
 * @property {Frame[]} frames Each before those that it holds.
 * @property {Bubble[]} bubbles The largest first.
 * @property {{from: Bubble, to: Bubble, strength: number}[]} ties
 * @property {string} caption
 */

/**
 * @param {Site} site
 * @param {string} caption
 * @returns {Layout}
 */
function newLayout(site, caption) {
  return {spots: new Array(site.dots.length), frames: [], bubbles: [], ties: [], caption};
}

/**
 * @param {Box} box
 * @returns {Circle[]} Two opposite ones.
 */
function cornersOf({left, top, width, height}) {
  return [{x: left, y: top, r: 0}, {x: left + width, y: top + height, r: 0}];
}

/**
 * @param {{layout: Layout, camera: Camera}} scene
 * @param {Dot} dot
 */
function circleOf({layout, camera}, dot) {
  return camera.asDrawn(layout.spots[dot.index]);
}

/** @param {Layout} layout */
function everythingIn({spots, frames, bubbles}) {
  return spots.concat(frames.flatMap(cornersOf), bubbles);
}

/**
 * The dot within `slack` of a point, and the innermost folder or cluster around that point.
 * @param {Layout} layout
 * @param {{x: number, y: number}} point
 * @param {number} slack
 * @returns {{index: number, group?: {name: string, pages: number, outline: Circle[]}}}
 */
function thingsAt(layout, {x, y}, slack) {
  const beyond = (/** @type {Circle} */ circle) => (
    Math.sqrt((circle.x - x) ** 2 + (circle.y - y) ** 2) - circle.r);
  let [index, nearest] = [-1, slack];
  layout.spots.forEach((spot, i) => {
    if (beyond(spot) < nearest) {
      [index, nearest] = [i, beyond(spot)];
    }
  });
  const frame = layout.frames.filter(({left, top, width, height}) => (
    x > left && x < left + width && y > top && y < top + height)).pop();
  if (frame) {
    const {path: name, pages} = frame.folder;
    return {index, group: {name, pages, outline: cornersOf(frame)}};
  }
  const bubble = layout.bubbles.find((each) => beyond(each) < 0);
  return {index, group: bubble && {name: bubble.label, pages: bubble.pages, outline: [bubble]}};
}
