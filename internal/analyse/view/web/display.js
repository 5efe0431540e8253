// Keeps the canvas up to date. Where a painting is slow, a moving camera slides and stretches the
// last one, and the next is made once the camera rests.

const SLOW_PAINTING_MS = 30;
const RESTING_MS = 150;

class Display {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scene} scene
   */
  constructor(canvas, scene) {
    this.canvas = canvas;
    this.scene = scene;
    this.painting = document.createElement("canvas");
    /** @type {?Box} The part of the layout that the painting shows, unless it is out of date. */
    this.painted = null;
    this.slow = false;
    this.frame = 0;
    this.timer = 0;
  }

  resize() {
    const {canvas, painting, scene: {camera}} = this;
    camera.width = canvas.clientWidth || 1;
    camera.height = canvas.clientHeight || 1;
    canvas.width = painting.width = Math.ceil(camera.width * devicePixelRatio);
    canvas.height = painting.height = Math.ceil(camera.height * devicePixelRatio);
    this.sceneChanged();
  }

  sceneChanged() {
    this.painted = null;
    this.cameraMoved();
  }

  cameraMoved() {
    this.frame = this.frame || requestAnimationFrame(() => this.update());
  }

  update() {
    const place = this.slow && this.painted && this.scene.camera.onScreen(this.painted);
    this.frame = 0;
    clearTimeout(this.timer);
    if (place) {
      const {left, top, width, height} = place;
      blankContext(this.canvas).drawImage(this.painting, left, top, width, height);
      this.timer = setTimeout(() => this.sceneChanged(), RESTING_MS);
    } else if (this.canvas.clientWidth) {
      this.repaint();
    }
  }

  repaint() {
    const {camera} = this.scene;
    const start = performance.now();
    paint(blankContext(this.painting), this.scene);
    const context = blankContext(this.canvas);
    context.resetTransform();
    context.drawImage(this.painting, 0, 0);
    this.slow = performance.now() - start > SLOW_PAINTING_MS;
    const {x: left, y: top} = camera.pointAt(0, 0);
    const [width, height] = [camera.width / camera.scale, camera.height / camera.scale];
    this.painted = {left, top, width, height};
  }
}

/** @param {HTMLCanvasElement} canvas Is cleared, and set up for drawing in CSS pixels. */
function blankContext(canvas) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.fillStyle = ink("ground");
  context.fillRect(0, 0, canvas.width / devicePixelRatio, canvas.height / devicePixelRatio);
  return context;
}
