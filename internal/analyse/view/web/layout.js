// What both views come down to: a place for every dot, and shapes around and between them.

/**
 * @typedef {{x: number, y: number, r: number}} Circle
 * @typedef {{left: number, top: number, width: number, height: number}} Box
 *
 * @typedef {Box & {name: string, group: Group, level: number, heading: number}} Frame A folder.
 * @typedef {Circle & {group: Group, sample: Dot}} Bubble Around a cluster.
 *
 * @typedef {Object} Layout
 * @property {Circle[]} spots By dot.
 * @property {Frame[]} frames Each before those that it holds.
 * @property {Bubble[]} bubbles The largest first.
 * @property {{from: Bubble, to: Bubble, strength: number}[]} ties
 * @property {string} caption
 */

/**
 * @param {Dot[]} dots
 * @param {string} caption
 * @returns {Layout}
 */
function newLayout(dots, caption) {
  return {spots: new Array(dots.length), frames: [], bubbles: [], ties: [], caption};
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
