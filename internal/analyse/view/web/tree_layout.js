// The folder tree as nested boxes, each with an area in proportion to its pages.

/** @typedef {{weight: number, fill: (box: Box) => void}} Tile */

const LARGEST_USUAL_DOT = 15; // pixels of radius

/** @param {Dot} dot The side of the square that it takes up. */
function sideOf(dot) {
  return 2 * dot.radius + 0.5;
}

/** @param {Tile[]} tiles */
function totalWeight(tiles) {
  return tiles.reduce((sum, {weight}) => sum + weight, 0);
}

/**
 * Cuts `box` into tiles that are as near square as can be.
 * @param {Tile[]} tiles The heaviest first.
 * @param {Box} box
 */
function squarify(tiles, {left, top, width, height}) {
  const children = tiles.map(({weight}) => ({value: weight, x0: 0, y0: 0, x1: 0, y1: 0}));
  d3.treemapSquarify.ratio(1)(
    {children, value: totalWeight(tiles)}, left, top, left + width, top + height);
  children.forEach(({x0, y0, x1, y1}, i) => (
    tiles[i].fill({left: x0, top: y0, width: x1 - x0, height: y1 - y0})));
}

/**
 * Sets dots out in rows. Those that are much smaller than a row's first are stacked in it.
 * @param {Dot[]} dots The largest first.
 * @param {number} width
 * @param {(dot: Dot, x: number, y: number) => void} put
 * @returns {{width: number, height: number}} What they took up.
 */
function shelve(dots, width, put) {
  const used = {width: 0, height: 0};
  for (let next = 0; next < dots.length;) {
    const rowHeight = sideOf(dots[next]);
    let left = 0;
    while (next < dots.length && (!left || left + sideOf(dots[next]) <= width)) {
      const side = sideOf(dots[next]);
      const stacked = Math.floor(rowHeight / side);
      for (let i = 0; i < stacked && next < dots.length; i++) {
        put(dots[next++], left + side / 2, used.height + (rowHeight * (i + 0.5)) / stacked);
      }
      left += side;
    }
    used.width = Math.max(used.width, left);
    used.height += rowHeight;
  }
  return used;
}

/**
 * Dots spread out in a box that has room to spare, and shrink in one that lacks it.
 * @param {Dot[]} dots
 * @param {Box} box
 * @param {Layout} layout
 */
function fillWithDots(dots, box, layout) {
  const sorted = dots.slice().sort((a, b) => b.radius - a.radius);
  const fitAt = (/** @type {number} */ scale) => shelve(sorted, box.width / scale, () => {});
  let scale = Math.sqrt((box.width * box.height) / weightOf(dots));
  let used = fitAt(scale);
  while (used.width * scale > box.width || used.height * scale > box.height) {
    scale *= 0.97;
    used = fitAt(scale);
  }
  shelve(sorted, box.width / scale, (dot, x, y) => {
    layout.spots[dot.index] = {
      x: box.left + (x * box.width) / used.width,
      y: box.top + (y * box.height) / used.height,
      r: dot.radius * Math.min(scale, 1),
    };
  });
}

/** @param {Dot[]} dots */
function weightOf(dots) {
  return dots.reduce((sum, dot) => sum + sideOf(dot) ** 2, 0);
}

/**
 * @param {Box} box
 * @param {number} margin
 */
function inset({left, top, width, height}, margin, topMargin = margin) {
  return {
    left: left + margin,
    top: top + topMargin,
    width: width - 2 * margin,
    height: height - margin - topMargin,
  };
}

/**
 * @param {Folder} folder
 * @param {number} level
 * @param {Layout} layout
 * @param {{pixel: number}} whole Says how long a pixel is when all is in sight, once that is known.
 * @returns {Tile}
 */
function folderTile(folder, level, layout, whole) {
  const tiles = folder.children.map((child) => folderTile(child, level + 1, layout, whole));
  if (folder.dots.length) {
    const fill = (/** @type {Box} */ box) => fillWithDots(folder.dots, box, layout);
    // Beside large folders, a page or two would get a sliver too thin to see.
    tiles.push({weight: Math.max(pagesIn(folder.dots), 0.04 * totalWeight(tiles)), fill});
  }
  tiles.sort((a, b) => b.weight - a.weight);
  return {
    weight: folder.pages,
    fill(box) {
      const gap = Math.min(0.03 * Math.min(box.width, box.height), 2.5 * whole.pixel);
      const fullHeading = (level > 1 ? 15 : 21) * whole.pixel;
      const heading = Math.min(0.24 * box.height, 0.3 * box.width, fullHeading);
      const frame = inset(box, gap);
      if (level > 0) {
        const group = folderGroup(folder);
        layout.frames.push({...frame, name: folder.name, group, level, heading});
      }
      squarify(tiles, level > 0 ? inset(frame, gap, heading) : box);
    },
  };
}

/**
 * @param {Site} site
 * @param {Folder} top
 * @param {Camera} camera Gives the shape to fill.
 */
function layOutTree(site, top, camera) {
  const layout = newLayout(site.dots,
    "Boxes are folders, sized by their number of pages. Dots are pages, sized by PageRank.");
  const whole = {pixel: 0};
  const tile = folderTile(top, 0, layout, whole);
  const room = camera.room();
  const snug = Math.sqrt((1.3 * weightOf(site.dots)) / (room.width * room.height));
  whole.pixel = Math.max(snug, 1 / LARGEST_USUAL_DOT);
  tile.fill({left: 0, top: 0, width: room.width * whole.pixel, height: room.height * whole.pixel});
  return layout;
}
