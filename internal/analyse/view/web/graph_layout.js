// The link graph: clusters push each other away, and their ties pull them together.
// Nothing is random, so a crawl always gives the same picture.

/** @typedef {Piece & {vx: number, vy: number, ties: number}} Mover */

const SETTLING_STEPS = 300;

/**
 * @param {Mover} mover
 * @param {number} dx
 * @param {number} dy
 * @param {number} amount
 */
function push(mover, dx, dy, amount) {
  mover.vx += dx * amount;
  mover.vy += dy * amount;
}

/**
 * @param {Mover[]} movers
 * @param {number} gap
 * @param {number} heat
 */
function repel(movers, gap, heat) {
  for (let i = 0; i < movers.length; i++) {
    for (let j = 0; j < i; j++) {
      const a = movers[i];
      const b = movers[j];
      const dx = b.x - a.x;
      const dy = b.y - a.y;
      const distance = Math.sqrt(dx * dx + dy * dy) || 1e-6;
      const room = a.r + b.r + gap;
      const crowding = Math.max(room - distance, 0) / distance;
      const force = (0.2 * heat * room * room) / Math.max(distance, room) / distance + crowding / 2;
      const share = (b.r * b.r) / (a.r * a.r + b.r * b.r);
      push(a, dx, dy, -force * share);
      push(b, dx, dy, force * (1 - share));
    }
  }
}

/**
 * @param {Mover[]} movers
 * @param {Tie[]} ties
 * @param {number} gap
 * @param {number} heat
 */
function attract(movers, ties, gap, heat) {
  for (const tie of ties) {
    const [a, b] = [movers[tie.from], movers[tie.to]];
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const distance = Math.hypot(dx, dy) || 1e-6;
    const stretch = (distance - a.r - b.r - 1.5 * gap) / distance;
    const force = heat * stretch * Math.min(0.05 + tie.strength, 0.5);
    const share = b.ties / (a.ties + b.ties);
    push(a, dx, dy, force * share);
    push(b, dx, dy, -force * (1 - share));
  }
}

/**
 * @param {Mover[]} movers
 * @param {Tie[]} ties
 * @param {number} sideways The pull to the centre from the sides, over that from above and below.
 */
function settle(movers, ties, sideways) {
  const typical = Math.sqrt(movers.reduce((sum, {r}) => sum + r * r, 0) / movers.length);
  const gap = Math.max(0.75 * typical, 4);
  const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
  movers.forEach((mover, i) => {
    mover.x = 2 * (typical + gap) * Math.sqrt(i) * Math.cos(i * GOLDEN_ANGLE);
    mover.y = 2 * (typical + gap) * Math.sqrt(i) * Math.sin(i * GOLDEN_ANGLE);
  });
  for (let step = 0; step < SETTLING_STEPS; step++) {
    const heat = Math.pow(0.01, step / SETTLING_STEPS);
    repel(movers, gap, heat);
    attract(movers, ties, gap, heat);
    for (const mover of movers) {
      push(mover, sideways * mover.x, mover.y, -0.16 * heat);
      mover.x += mover.vx *= 0.6;
      mover.y += mover.vy *= 0.6;
    }
  }
}

/**
 * @param {Site} site
 * @param {Folder} top
 * @param {Camera} camera Gives the shape to fill.
 */
function layOutGraph(site, top, camera) {
  const clusters = findClusters(site, top);
  const ties = findTies(site, clusters);
  const lone = clusters.length === site.dots.length;
  const layout = newLayout(site.dots, `Dots are pages, sized by PageRank. ${lone
    ? "Lines are links, less those in the site-wide navigation."
    : "Circles are clusters, and lines their strongest ties."}`);
  const movers = clusters.map(({dots}) => {
    const {r, place} = packDots(dots, layout);
    return {x: 0, y: 0, r, place, vx: 0, vy: 0, ties: 0};
  });
  for (const {from, to} of ties) {
    movers[from].ties++;
    movers[to].ties++;
  }
  settle(movers, ties, Math.min(Math.max((0.9 * camera.height) / camera.width, 0.4), 1.5));

  const bubbles = clusters.map((group, i) => {
    const {x, y, r, place} = movers[i];
    const [sample] = group.dots;
    place(x, y);
    return {x, y, r: lone ? sample.radius : r + 0.5, group, sample};
  });
  layout.bubbles = lone ? [] : bubbles;
  layout.ties = ties.map(({from, to, strength}) => (
    {from: bubbles[from], to: bubbles[to], strength}));
  return layout;
}
