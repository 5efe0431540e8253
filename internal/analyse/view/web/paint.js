// Draws a scene on the canvas.

/**
 * @typedef {{dot: Dot, sources: Dot[], targets: Dot[], way: Dot[]}} Chosen
 *
 * @typedef {Object} Scene
 * @property {Site} site
 * @property {Camera} camera
 * @property {Layout} layout
 * @property {Shade[]} shades
 * @property {string[]} colours By dot.
 * @property {?Chosen} selection
 * @property {?Set<Dot>} lit When set, the others are dimmed.
 */

const MOST_LINES = 1500;

/**
 * Adds a gentle arc from the edge of one circle to that of another.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Circle} from
 * @param {Circle} to
 */
function traceArc(context, camera, from, to) {
  const BEND = 0.12;
  const bendX = (from.x + to.x) / 2 + (to.y - from.y) * BEND;
  const bendY = (from.y + to.y) / 2 - (to.x - from.x) * BEND;
  const [start, end] = [from, to].map(({x, y, r}) => {
    const part = Math.min(r / Math.hypot(bendX - x, bendY - y), 1);
    return {x: camera.screenX(x + (bendX - x) * part), y: camera.screenY(y + (bendY - y) * part)};
  });
  context.moveTo(start.x, start.y);
  context.quadraticCurveTo(camera.screenX(bendX), camera.screenY(bendY), end.x, end.y);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Circle} circle
 */
function traceCircle(context, camera, {x, y, r}, extraPixels = 0) {
  context.beginPath();
  context.arc(camera.screenX(x), camera.screenY(y), r * camera.scale + extraPixels, 0, 2 * Math.PI);
}

/**
 * Makes a ring of the circle just traced.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Circle} circle
 */
function traceHole(context, camera, {x, y, r}) {
  context.arc(camera.screenX(x), camera.screenY(y), 0.6 * r * camera.scale, 2 * Math.PI, 0, true);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 */
function paintFrames(context, {camera, layout}) {
  context.lineWidth = 1;
  for (const frame of layout.frames) {
    const box = frame.width * camera.scale > 6 && camera.onScreen(frame);
    if (box) {
      const [left, top] = [Math.round(box.left), Math.round(box.top)];
      const [width, height] = [Math.round(box.width), Math.round(box.height)];
      context.fillStyle = ink("frame");
      context.strokeStyle = ink(frame.level === 1 ? "outline" : "frame");
      context.fillRect(left, top, width, height);
      context.strokeRect(left + 0.5, top + 0.5, width - 1, height - 1);
      paintHeading(context, frame, box, frame.heading * camera.scale);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 */
function paintBubbles(context, {camera, layout}) {
  context.lineWidth = 1;
  context.fillStyle = ink("ground");
  context.strokeStyle = ink("outline");
  for (const bubble of layout.bubbles) {
    if (bubble.r * camera.scale > 5 && camera.sees(bubble)) {
      traceCircle(context, camera, bubble);
      context.fill();
      context.stroke();
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 */
function paintTies(context, {camera, layout, colours, lit}) {
  for (const {from, to, strength} of layout.ties) {
    context.strokeStyle = ink(colours[(from.r < to.r ? from : to).sample.index]);
    context.globalAlpha = Math.min(0.25 + strength, 0.7) * (lit ? 0.25 : 1);
    context.lineWidth = 0.8 + (layout.bubbles.length ? 5 : 1.5) * strength;
    context.beginPath();
    const ends = from.sample.index < to.sample.index ? [from, to] : [to, from];
    const [start, end] = layout.bubbles.length ? ends : ends.map((dot) => camera.asDrawn(dot));
    traceArc(context, camera, start, end);
    context.stroke();
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {[Dot, Dot][]} links
 * @param {string} colour
 */
function paintLinks(context, scene, links, colour, strength = 1) {
  const stride = Math.ceil(links.length / MOST_LINES);
  context.strokeStyle = ink(colour);
  context.globalAlpha = strength * Math.min(Math.max(4 / Math.sqrt(links.length), 0.12), 0.9);
  context.lineWidth = 1;
  for (let i = 0; i < links.length; i += stride) {
    context.beginPath();
    traceArc(context, scene.camera, circleOf(scene, links[i][0]), circleOf(scene, links[i][1]));
    context.stroke();
  }
}

/**
 * Once few enough pages are in sight, the link graph shows the links among them.
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Dot[]} visible
 */
function paintNearLinks(context, scene, visible) {
  const {site} = scene;
  const ends = new Set(visible.filter((dot) => !isSiteWide(site, dot)).map((dot) => dot.index));
  /** @type {[Dot, Dot][]} */
  const links = [];
  for (const dot of visible) {
    const targets = dot.targets.filter((target) => ends.has(target));
    // An arc bends to its left, so a link and its reverse must run the same way to share one.
    targets.forEach((target) => links.push(
      dot.index < target ? [dot, site.dots[target]] : [site.dots[target], dot]));
  }
  paintLinks(context, scene, links, "quiet", scene.layout.bubbles.length ? 0.9 : 0.45);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Chosen} selection
 */
function paintSelectedLinks(context, scene, {dot, sources, targets}) {
  paintLinks(context, scene, sources.map((source) => [source, dot]), "text", 0.7);
  context.setLineDash([4, 4]);
  paintLinks(context, scene, targets.map((target) => [dot, target]), "text", 0.7);
  context.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Chosen} selection
 */
function paintWay(context, scene, {dot, way}) {
  context.strokeStyle = ink("text");
  context.lineWidth = 3;
  context.beginPath();
  way.slice(1).forEach((step, i) => {
    traceArc(context, scene.camera, circleOf(scene, way[i]), circleOf(scene, step));
  });
  context.stroke();
  traceCircle(context, scene.camera, circleOf(scene, dot), 4);
  context.stroke();
}

/**
 * A few broken or found pages among thousands must still catch the eye, and the pointer.
 * @param {Scene} scene
 * @param {Dot} dot
 */
function standsOut({site, lit}, dot) {
  const few = site.dots.length / 20;
  return lit ? lit.size < few && lit.has(dot) : isBroken(dot) && site.report.counts.errors < few;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {boolean} dimmed Which of the dots to paint.
 */
function paintDots(context, scene, dimmed) {
  const {camera, shades, colours, lit} = scene;
  for (const {colour, dots} of shades) {
    context.fillStyle = ink(colour);
    context.globalAlpha = dimmed ? 0.2 : 1;
    for (const dot of dots) {
      const spot = circleOf(scene, dot);
      if (Boolean(lit && !lit.has(dot)) !== dimmed || colours[dot.index] !== colour
          || !camera.sees(spot)) {
        continue;
      }
      const radius = Math.max(spot.r * camera.scale, standsOut(scene, dot) ? 2.2 : 0.5);
      if (radius < 1.2) {
        // At this size a square looks the same, and is drawn several times faster.
        const half = 0.89 * radius;
        context.fillRect(camera.screenX(spot.x) - half, camera.screenY(spot.y) - half,
          2 * half, 2 * half);
      } else {
        traceCircle(context, camera, spot, radius - spot.r * camera.scale);
        if (dot.grouped) {
          traceHole(context, camera, spot);
        }
        context.fill();
      }
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 */
function paint(context, scene) {
  const {site, camera, layout, selection, lit} = scene;
  const visible = site.byRank.filter((dot) => (
    (!lit || lit.has(dot)) && camera.sees(layout.spots[dot.index])));
  paintFrames(context, scene);
  paintTies(context, scene);
  context.globalAlpha = 1;
  paintBubbles(context, scene);
  if (lit) {
    paintDots(context, scene, true);
  }
  if (!selection && layout.ties.length && visible.length <= MOST_LONE_PAGES) {
    paintNearLinks(context, scene, visible);
  }
  if (selection) {
    paintSelectedLinks(context, scene, selection);
  }
  paintDots(context, scene, false);
  context.globalAlpha = 1;
  if (selection) {
    paintWay(context, scene, selection);
  }
  paintLabels(context, scene, visible);
}
