// Names on the map. They are offered in order of importance, and one that would collide is dropped.

const MOST_LABELS = 120;
const LABELLED_STEPS = 10;
const INSISTENT_LABELS = 14; // so many pages are named even if that covers others
const FIRST_LABELS = 5; // so many of the highest ranked are named however small they are
const LONGEST_LABEL = 32;

/** @typedef {{x: number, y: number, width: number, height: number}} Plate By its middle. */

const LABEL_STYLES = {
  major: {size: 12, weight: 600, colour: "text"},
  minor: {size: 10, weight: 400, colour: "label"},
  page: {size: 11, weight: 400, colour: "label"},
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
   * @param {number[][]} places To try instead, as steps right and down.
   * @returns {boolean} Whether it found a place.
   */
  offer(name, circle, {size, weight, colour}, places = [[0, 1], [0, -1], [1, 0], [-1, 0]]) {
    const {context, camera} = this;
    const text = abridged(name, LONGEST_LABEL);
    this.attempts++;
    context.font = `${weight} ${size}px system-ui, sans-serif`;
    const [width, height] = [context.measureText(text).width + 8, size + 5];
    const reach = circle.r * camera.scale + 1;
    const plate = places.map(([right, down]) => ({
      x: camera.screenX(circle.x) + right * (reach + width / 2),
      y: camera.screenY(circle.y) + down * (reach + height / 2),
      width,
      height,
    })).find((place) => this.isFree(place));
    if (plate) {
      this.taken.push(plate);
      this.paint(text, plate, colour);
    }
    return Boolean(plate);
  }

  /**
   * @param {string} text
   * @param {Plate} plate Is drawn as one thick line with round ends.
   * @param {string} colour
   */
  paint(text, {x, y, width, height}, colour) {
    const {context} = this;
    const reach = Math.max(width / 2 - height / 3, 0);
    context.strokeStyle = `${ink("ground")}c8`;
    context.lineWidth = height;
    context.lineCap = "round";
    context.beginPath();
    context.moveTo(x - reach, y);
    context.lineTo(x + reach, y);
    context.stroke();
    context.fillStyle = ink(colour);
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
function paintHeading(context, {name, level}, box, height) {
  const size = Math.floor(Math.min(0.74 * height, level > 1 ? 12 : 13));
  if (size < 9) {
    return;
  }
  const [left, middle] = [Math.max(box.left, 0) + size / 2.5, box.top + height / 2 + 1];
  const room = box.left + box.width - left - 3;
  context.font = `${level > 1 ? 400 : 600} ${size}px system-ui, sans-serif`;
  const fitting = Math.floor((name.length * room) / context.measureText(name).width);
  if (fitting >= Math.min(name.length, 6)) {
    context.textAlign = "left";
    context.textBaseline = "middle";
    context.fillStyle = ink(level > 1 ? "label" : "text");
    context.fillText(abridged(name, fitting), left, middle, room);
  }
}

/**
 * The largest clusters are named even if that covers others.
 * @param {Labels} labels
 * @param {Bubble[]} bubbles Those in sight.
 * @param {number} scale
 */
function offerClusters(labels, bubbles, scale) {
  bubbles.forEach((bubble, i) => {
    const style = bubble.r * scale > 20 ? LABEL_STYLES.major : LABEL_STYLES.minor;
    const offer = (/** @type {Circle[]} */ obstacles) => {
      labels.obstacles = obstacles;
      return labels.offer(bubble.group.name, bubble, style);
    };
    if (i < INSISTENT_LABELS) {
      offer(bubbles) || offer([]);
    } else if (bubble.r * scale > 12 && !labels.full) {
      offer(bubbles);
    }
  });
  labels.obstacles = [];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Dot[]} visible The dots in sight that are not dimmed, the highest ranked first.
 */
function paintLabels(context, scene, visible) {
  const {camera, layout, selection} = scene;
  const labels = new Labels(context, camera);
  const offer = (/** @type {Dot} */ dot, style = LABEL_STYLES.page) => (
    !labels.full && labels.offer(shortName(dot), circleOf(scene, dot), style));
  const chosen = selection ? selection.way.slice(-LABELLED_STEPS, -1).concat(selection.dot) : [];
  chosen.reverse().forEach((dot) => offer(dot, LABEL_STYLES.major));
  const others = visible.filter((dot) => !chosen.includes(dot));
  offerClusters(labels, layout.bubbles.filter((bubble) => camera.sees(bubble)), camera.scale);
  const names = layout.bubbles.map(({group}) => group.name.split("/").pop());
  others.splice(0, FIRST_LABELS).filter((dot) => !names.includes(shortName(dot)))
    .forEach((dot) => (visible.length <= MOST_LONE_PAGES ? offer(dot)
      // In a crowd, a name beside its dot would seem to be the neighbour's.
      : labels.offer(shortName(dot), circleOf(scene, dot), LABEL_STYLES.page, [[0, 0]])));

  // In a crowd, only dots that stand out are named.
  const few = visible.length <= MOST_LONE_PAGES;
  const smallest = (few ? visible.length / 60 : 30) / camera.scale;
  const named = others.filter((dot) => circleOf(scene, dot).r > smallest);
  named.splice(0, INSISTENT_LABELS).forEach((dot) => offer(dot));
  labels.obstacles = few ? visible.map((dot) => circleOf(scene, dot)) : [];
  named.forEach((dot) => offer(dot));
}
