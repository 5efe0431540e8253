// What a click or a tap on the map means.

const SMALLEST_TARGET = 5; // pixels of radius; a smaller dot yields to its cluster or folder

/**
 * The innermost folder or cluster around a point.
 * @param {Layout} layout
 * @param {{x: number, y: number}} point
 */
function outlineAt({frames, bubbles}, {x, y}) {
  return frames.filter(({left, top, width, height}) => (
    x > left && x < left + width && y > top && y < top + height)).pop()
    || bubbles.find((bubble) => Math.hypot(bubble.x - x, bubble.y - y) < bubble.r);
}

/**
 * A dot that is large enough to aim at comes first. Then comes one that stands out, and then the
 * group around, unless that is shown already.
 * @param {SiteMap} map
 * @param {{left: number, top: number, slack: number}} pointer In pixels.
 * @returns {{dot?: Dot, group?: Group}}
 */
function pick(map, {left, top, slack}) {
  const {camera, site, layout} = map;
  const point = camera.pointAt(left, top);
  const gapTo = (/** @type {Dot} */ dot) => {
    const {x, y, r} = circleOf(map, dot);
    return (Math.sqrt((x - point.x) ** 2 + (y - point.y) ** 2) - r) * camera.scale;
  };
  const near = site.dots.filter((dot) => gapTo(dot) < slack).sort((a, b) => gapTo(a) - gapTo(b));
  const large = near.find((dot) => circleOf(map, dot).r * camera.scale >= SMALLEST_TARGET);
  const dot = (large && gapTo(large) <= 0 && large)
    || near.find((each) => standsOut(map, each)) || large;
  const {group} = outlineAt(layout, point) || {};
  if (!dot && group && !map.shows(group)) {
    return {group};
  }
  return {dot: dot || near[0]};
}
