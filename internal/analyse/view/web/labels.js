// Names on the map. They are offered in order of importance, and one that would collide is dropped.

const MOST_LABELS = 120;
const LABELLED_STEPS = 10;
const INSISTENT_LABELS = 14; // so many pages are named even if that covers others
const LONGEST_LABEL = 32;

/**
 * @param {string} text
 * @param {number} length
 */
function abridged(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}\u2026` : text;
}

/** @typedef {{x: number, y: number, width: number, height: number}} Plate By its middle. */

const LABEL_STYLES = {
  major: {size: 12, weight: 600, colour: COLOURS.text},
  minor: {size: 10, weight: 400, colour: COLOURS.label},
  page: {size: 11, weight: 400, colour: COLOURS.label},
};

class Labels {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   */
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
    /** @type {Plate[]} */
    this.taken = [];
    /** @type {Circle[]} What no label may cover. */
    this.obstacles = [];
    this.attempts = 0;
    context.textAlign = "center";
    context.textBaseline = "middle";
  }

  get full() {
    return this.taken.length >= MOST_LABELS || this.attempts >= 3 * MOST_LABELS;
  }

  /** @param {Plate} plate */
  isFree({x, y, width, height}) {
    const {camera} = this;
    const meets = (/** @type {Plate} */ other) => (
      2 * Math.abs(other.x - x) < other.width + width
      && 2 * Math.abs(other.y - y) < other.height + height);
    const covers = (/** @type {Circle} */ circle) => {
      const dx = Math.max(Math.abs(camera.screenX(circle.x) - x) - width / 2, 0);
      const dy = Math.max(Math.abs(camera.screenY(circle.y) - y) - height / 2, 0);
      return Math.hypot(dx, dy) < circle.r * camera.scale - 4;
    };
    return 2 * x > width && 2 * (camera.width - x) > width && y > 0 && y < camera.height
      && !this.taken.some(meets) && !this.obstacles.some(covers);
  }

  /**
   * Tries below the circle, above it, and to either side.
   * @param {string} name
   * @param {Circle} circle
   * @param {{size: number, weight: number, colour: string}} style
   */
  offer(name, circle, {size, weight, colour}) {
    const {context, camera} = this;
    const text = abridged(name, LONGEST_LABEL);
    this.attempts++;
    context.font = `${weight} ${size}px system-ui, sans-serif`;
    const [width, height] = [context.measureText(text).width + 8, size + 5];
    const reach = circle.r * camera.scale + 1;
    const plate = [[0, 1], [0, -1], [1, 0], [-1, 0]].map(([right, down]) => ({
      x: camera.screenX(circle.x) + right * (reach + width / 2),
      y: camera.screenY(circle.y) + down * (reach + height / 2),
      width,
      height,
    })).find((place) => this.isFree(place));
    if (plate) {
      this.taken.push(plate);
      this.paint(text, plate, colour);
    }
  }

  /**
   * @param {string} text
   * @param {Plate} plate Is drawn as one thick line with round ends.
   * @param {string} colour
   */
  paint(text, {x, y, width, height}, colour) {
    const {context} = this;
    const reach = Math.max(width / 2 - height / 3, 0);
    context.strokeStyle = `${COLOURS.ground}c8`;
    context.lineWidth = height;
    context.lineCap = "round";
    context.beginPath();
    context.moveTo(x - reach, y);
    context.lineTo(x + reach, y);
    context.stroke();
    context.fillStyle = colour;
    context.fillText(text, x, y + 0.5);
  }
}

/**
 * A folder's name goes in the strip along its top, once there is room to read it.
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {Box} box Where it is on the canvas.
 * @param {number} height Of the strip, in pixels.
 */
function paintHeading(context, {folder, level}, box, height) {
  const size = Math.floor(Math.min(0.74 * height, level > 1 ? 12 : 13));
  if (size < 9) {
    return;
  }
  const [left, middle] = [Math.max(box.left, 0) + size / 2.5, box.top + height / 2 + 1];
  const room = box.left + box.width - left - 3;
  context.font = `${level > 1 ? 400 : 600} ${size}px system-ui, sans-serif`;
  const fitting = Math.floor((folder.name.length * room) / context.measureText(folder.name).width);
  if (fitting >= Math.min(folder.name.length, 6)) {
    context.textAlign = "left";
    context.textBaseline = "middle";
    context.fillStyle = level > 1 ? COLOURS.label : COLOURS.text;
    context.fillText(abridged(folder.name, fitting), left, middle, room);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Dot[]} visible The dots in sight that are not dimmed, the highest ranked first.
 */
function paintLabels(context, scene, visible) {
  const {camera, layout, selection} = scene;
  const labels = new Labels(context, camera);
  const chosen = selection ? selection.way.slice(-LABELLED_STEPS, -1).concat(selection.dot) : [];
  for (const dot of chosen.reverse()) {
    labels.offer(shortName(dot), circleOf(scene, dot), LABEL_STYLES.major);
  }

  labels.obstacles = layout.bubbles.filter((bubble) => camera.sees(bubble));
  for (const bubble of layout.bubbles) {
    const pixels = bubble.r * camera.scale;
    if (pixels > 12 && !labels.full) {
      labels.offer(bubble.label, bubble, pixels > 20 ? LABEL_STYLES.major : LABEL_STYLES.minor);
    }
  }

  // In a crowd, only dots that stand out are named.
  const few = visible.length <= MOST_LONE_PAGES;
  const smallest = (few ? visible.length / 60 : 30) / camera.scale;
  const named = visible.filter((dot) => circleOf(scene, dot).r > smallest && !chosen.includes(dot));
  const offer = (/** @type {Dot} */ dot) => (
    !labels.full && labels.offer(shortName(dot), circleOf(scene, dot), LABEL_STYLES.page));
  labels.obstacles = [];
  named.slice(0, INSISTENT_LABELS).forEach(offer);
  labels.obstacles = few ? visible.map((dot) => circleOf(scene, dot)) : [];
  named.slice(INSISTENT_LABELS).forEach(offer);
}
