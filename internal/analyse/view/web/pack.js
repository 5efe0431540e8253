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
 * Puts `circle` against `a` and `b`, on the right of the way from one to the other.
 * @param {Circle} circle
 * @param {Circle} a
 * @param {Circle} b
 */
function placeAgainst(circle, a, b) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const span = dx * dx + dy * dy;
  const toA = (a.r + circle.r) ** 2;
  const along = (span + toA - (b.r + circle.r) ** 2) / (2 * span);
  const across = Math.sqrt(Math.max(toA / span - along * along, 0));
  circle.x = a.x + along * dx + across * dy;
  circle.y = a.y + along * dy - across * dx;
}

/**
 * @param {Circle} a
 * @param {Circle} b
 */
function overlap(a, b) {
  return (a.x - b.x) ** 2 + (a.y - b.y) ** 2 < (a.r + b.r - 1e-6) ** 2;
}

/**
 * The gap between neighbours on the rim that is nearest the origin.
 * @param {Circle[]} rim
 */
function nearestGap(rim) {
  let best = {index: 0, distance: Infinity};
  rim.forEach((a, index) => {
    const b = rim[(index + 1) % rim.length];
    const share = a.r / (a.r + b.r);
    const distance = (a.x + (b.x - a.x) * share) ** 2 + (a.y + (b.y - a.y) * share) ** 2;
    best = distance < best.distance ? {index, distance} : best;
  });
  return best.index;
}

/**
 * Adds `circle` in the gap between the rim's last and first. If it hits another, those between
 * are enclosed and leave the rim. The search goes out both ways, the shorter one first.
 * @param {Circle[]} rim
 * @param {Circle} circle
 */
function addToRim(rim, circle) {
  placeAgainst(circle, rim[rim.length - 1], rim[0]);
  let [ahead, behind] = [1, rim.length - 2];
  let [wayAhead, wayBehind] = [rim[0].r, rim[rim.length - 1].r];
  while (ahead <= behind) {
    const forwards = wayAhead <= wayBehind;
    const other = rim[forwards ? ahead : behind];
    if (overlap(circle, other)) {
      rim.splice(forwards ? 0 : behind + 1, forwards ? ahead : rim.length);
      addToRim(rim, circle);
      return;
    }
    if (forwards) {
      wayAhead += rim[ahead++].r;
    } else {
      wayBehind += rim[behind--].r;
    }
  }
  rim.push(circle);
}

/**
 * Closes in on the smallest enclosing circle by ever shorter steps towards the farthest point.
 * @param {Circle[]} circles
 */
function enclose(circles) {
  const centre = {x: 0, y: 0};
  let best = {x: 0, y: 0, r: Infinity};
  for (let step = 2; step < 200; step++) {
    let far = {circle: circles[0], distance: 0, reach: 0};
    for (const circle of circles) {
      const distance = Math.hypot(circle.x - centre.x, circle.y - centre.y);
      far = distance + circle.r > far.reach ? {circle, distance, reach: distance + circle.r} : far;
    }
    best = far.reach < best.r ? {...centre, r: far.reach} : best;
    const pull = far.distance && far.reach / far.distance / step;
    centre.x += (far.circle.x - centre.x) * pull;
    centre.y += (far.circle.y - centre.y) * pull;
  }
  return best;
}

/**
 * For circles of very different sizes: the front chain of Wang, Wang, Dai and Wang (2006).
 * @param {Circle[]} circles At least one; the largest first.
 * @returns {number} The radius of the whole.
 */
function packTightly(circles) {
  let rim = circles.slice(0, 2);
  rim.forEach((circle, i) => Object.assign(circle, {x: i ? circle.r : -circle.r, y: 0}));
  for (const circle of circles.slice(2)) {
    const after = nearestGap(rim) + 1;
    rim = rim.slice(after).concat(rim.slice(0, after));
    addToRim(rim, circle);
  }
  const whole = enclose(circles);
  for (const circle of circles) {
    circle.x -= whole.x;
    circle.y -= whole.y;
  }
  return whole.r;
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
