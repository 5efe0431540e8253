// Which part of a layout the canvas shows.

const LARGEST_SCALE = 200;
const LARGEST_FRAMING_SCALE = 40;

/** @param {Circle[]} circles */
function boundsOf(circles) {
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const {x, y, r} of circles.length ? circles : [{x: 0, y: 0, r: 1}]) {
    left = Math.min(left, x - r);
    right = Math.max(right, x + r);
    top = Math.min(top, y - r);
    bottom = Math.max(bottom, y + r);
  }
  return {left, right, top, bottom};
}

class Camera {
  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    this.width = 1;
    this.height = 1;
    // The layout's point at the middle of the canvas, and pixels for each of its units.
    this.x = 0;
    this.y = 0;
    this.scale = 1;
    this.smallestScale = 0;
    this.flight = 0;
    this.bounds = {left: 0, right: 0, top: 0, bottom: 0};
  }

  /**
   * Keeps the map from being moved or shrunk out of sight.
   * @param {Circle[]} circles
   * @param {number} smallestScale
   */
  limitTo(circles, smallestScale) {
    this.bounds = boundsOf(circles);
    this.smallestScale = smallestScale;
  }

  /** @param {number} x */
  screenX(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  /** @param {number} y */
  screenY(y) {
    return (y - this.y) * this.scale + this.height / 2;
  }

  /**
   * @param {number} left
   * @param {number} top
   */
  pointAt(left, top) {
    return {
      x: this.x + (left - this.width / 2) / this.scale,
      y: this.y + (top - this.height / 2) / this.scale,
    };
  }

  /** @param {Circle} circle */
  sees({x, y, r}) {
    return (Math.abs(x - this.x) - r) * this.scale < this.width / 2
      && (Math.abs(y - this.y) - r) * this.scale < this.height / 2;
  }

  /**
   * Close up, dots grow more slowly than the gaps between them, to make room for links and names.
   * @param {Circle} spot
   */
  asDrawn(spot) {
    const CLOSE_UP = 8;
    const {x, y, r} = spot;
    return this.scale > CLOSE_UP ? {x, y, r: r * Math.sqrt(CLOSE_UP / this.scale)} : spot;
  }

  /** @param {Box} box In pixels afterwards; null if it is out of sight. */
  onScreen(box) {
    const [left, top] = [this.screenX(box.left), this.screenY(box.top)];
    const [width, height] = [box.width * this.scale, box.height * this.scale];
    const seen = left < this.width && top < this.height && left + width > 0 && top + height > 0;
    return seen ? {left, top, width, height} : null;
  }

  /** @param {{x: number, y: number, scale: number}} view */
  jumpTo({x, y, scale}) {
    cancelAnimationFrame(this.flight);
    const {left, right, top, bottom} = this.bounds;
    this.x = Math.min(Math.max(x, left), right);
    this.y = Math.min(Math.max(y, top), bottom);
    this.scale = scale;
    this.changed();
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.jumpTo({x: this.x - dx / this.scale, y: this.y - dy / this.scale, scale: this.scale});
  }

  /**
   * Keeps what lies at the given pixel there.
   * @param {number} factor
   */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const scale = Math.min(Math.max(this.scale * factor, this.smallestScale), LARGEST_SCALE);
    const fixed = this.pointAt(left, top);
    const kept = this.scale / scale;
    this.jumpTo({
      x: fixed.x + (this.x - fixed.x) * kept,
      y: fixed.y + (this.y - fixed.y) * kept,
      scale,
    });
  }

  /** The part of the canvas that a view fills. */
  room() {
    const MARGIN = 12;
    return {
      width: Math.max(this.width - 2 * MARGIN, 100),
      height: Math.max(this.height - 2 * MARGIN, 100),
    };
  }

  /**
   * The view that shows all of `circles`.
   * @param {Circle[]} circles
   * @param {number} margin Pixels to spare, for labels.
   */
  framing(circles, margin) {
    const room = this.room();
    const {left, right, top, bottom} = boundsOf(circles);
    const across = (room.width - 2 * margin) / (right - left);
    const down = (room.height - margin) / (bottom - top);
    const scale = Math.min(across, down, LARGEST_FRAMING_SCALE);
    return {x: (left + right) / 2, y: (top + bottom) / 2, scale};
  }

  /** @param {{x: number, y: number, scale: number}} goal */
  flyTo(goal) {
    const duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : 400;
    const {x, y, scale} = this;
    const start = performance.now();
    const step = () => {
      const time = duration ? Math.min((performance.now() - start) / duration, 1) : 1;
      const eased = time * time * (3 - 2 * time);
      this.jumpTo({
        x: x + (goal.x - x) * eased,
        y: y + (goal.y - y) * eased,
        scale: 1 / (1 / scale + (1 / goal.scale - 1 / scale) * eased),
      });
      this.flight = time < 1 ? requestAnimationFrame(step) : 0;
    };
    step();
  }
}
