// Packs circles closely around the origin.

/**
 * Rings suit circles of much the same size: they take linear time, and show the order of size.
 * @param {Circle[]} circles The largest first.
 * @returns {number} The radius of the whole.
 */
function packInRings(circles) {
  let inner = 0;
  let next = 0;
  if (circles.length === 1 || circles.length > 5) {
    Object.assign(circles[next++], {x: 0, y: 0});
    inner = circles[0].r;
  }
  while (next < circles.length) {
    const widest = circles[next].r;
    const radius = inner ? inner + widest : radiusOfLoneRing(circles);
    const ring = [];
    let used = 0;
    for (; next < circles.length; next++) {
      const angle = 2 * Math.asin(Math.min(circles[next].r / radius, 1));
      if (used + angle > 2 * Math.PI + 1e-6) {
        break;
      }
      ring.push({circle: circles[next], middle: used + angle / 2});
      used += angle;
    }
    for (const {circle, middle} of ring) {
      const angle = inner + (middle * 2 * Math.PI) / used;
      circle.x = radius * Math.cos(angle);
      circle.y = radius * Math.sin(angle);
    }
    inner = radius + widest;
  }
  return inner;
}

/** @param {Circle[]} circles Too few to surround one of them; the largest first. */
function radiusOfLoneRing(circles) {
  return circles[0].r / Math.sin(Math.PI / circles.length);
}

/**
 * For circles of very different sizes.
 * @param {Circle[]} circles At least one; the largest first.
 * @returns {number} The radius of the whole.
 */
function packTightly(circles) {
  d3.packSiblings(circles);
  // d3 finds the enclosing circle in a random order, which must not show in the picture.
  return Math.ceil(16 * d3.packEnclose(circles).r + 0.01) / 16;
}

/**
 * @typedef {Circle & {place: (x: number, y: number) => void}} Piece Something that is packed
 *     first, and told later where its centre came to lie.
 */

/**
 * @param {Dot[]} dots
 * @param {Layout} layout Gets their spots.
 * @returns {Piece}
 */
function packDots(dots, layout) {
  const GAP = 0.22;
  const sorted = dots.slice().sort((a, b) => b.radius - a.radius);
  const circles = sorted.map((dot) => ({x: 0, y: 0, r: dot.radius + GAP}));
  const uneven = circles.length < 1500 && circles[0].r > 2 * circles[circles.length - 1].r;
  return {
    x: 0,
    y: 0,
    r: uneven ? packTightly(circles) : packInRings(circles),
    place: (x, y) => sorted.forEach((dot, i) => {
      layout.spots[dot.index] = {x: x + circles[i].x, y: y + circles[i].y, r: dot.radius};
    }),
  };
}
