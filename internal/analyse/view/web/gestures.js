// Turns mouse, wheel and touch on the canvas into panning, zooming, pointing and clicking.

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Pick<SiteMap, "point" | "leave" | "click">} actions
 */
function watchGestures(canvas, camera, actions) {
  /** @param {PointerEvent} event */
  const pointerOf = ({offsetX: left, offsetY: top, pointerType}) => (
    {left, top, slack: pointerType === "touch" ? 14 : 5});
  /** @type {Map<number, {x: number, y: number}>} */
  const pressed = new Map();
  let travelled = 0;

  canvas.addEventListener("pointerdown", (event) => {
    travelled = pressed.size ? Infinity : 0;
    pressed.set(event.pointerId, {x: event.offsetX, y: event.offsetY});
    canvas.setPointerCapture(event.pointerId);
  });

  canvas.addEventListener("pointermove", (event) => {
    const {pointerId, offsetX: x, offsetY: y} = event;
    const last = pressed.get(pointerId);
    if (!last) {
      actions.point(pointerOf(event));
      return;
    }
    const other = [...pressed.values()].find((finger) => finger !== last);
    if (other) {
      const before = Math.hypot(last.x - other.x, last.y - other.y) || 1;
      camera.zoom(Math.hypot(x - other.x, y - other.y) / before, other.x, other.y);
    } else {
      camera.pan(x - last.x, y - last.y);
    }
    travelled += Math.hypot(x - last.x, y - last.y);
    pressed.set(pointerId, {x, y});
    actions.leave();
  });

  canvas.addEventListener("pointerup", (event) => {
    const pointer = pointerOf(event);
    if (pressed.delete(event.pointerId) && travelled < pointer.slack && event.button === 0) {
      actions.click(pointer);
    }
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", actions.leave);

  canvas.addEventListener("wheel", (event) => {
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad arrives as a slow wheel with the control key held.
    camera.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), event.offsetX, event.offsetY);
    actions.leave();
    event.preventDefault();
  }, {passive: false});
}
