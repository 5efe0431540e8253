// The page's timers run only when told to. So waiting for one takes no time, none expires while a
// request waits for its turn, and none is left running when the page is done.

const realTimeout = window.setTimeout.bind(window);
const realClearTimeout = window.clearTimeout.bind(window);
const realFrame = window.requestAnimationFrame.bind(window);

const clock = {
  now: 0, // in milliseconds, all of them skipped
  timers: new Map(),
  lastId: 0,
  frames: 0,

  add(callback, delay, args, repeats) {
    const wait = Math.max(Number(delay) || 0, repeats ? 10 : 2);
    this.timers.set(++this.lastId, {callback, args, due: this.now + wait, period: repeats && wait});
    return this.lastId;
  },

  // The id and due time of the timer that comes first.
  next() {
    let first = {id: 0, due: Infinity};
    for (const [id, {due}] of this.timers) {
      first = due < first.due ? {id, due} : first;
    }
    return first;
  },

  fire(id) {
    const timer = this.timers.get(id);
    this.now = timer.due;
    if (timer.period) {
      timer.due += timer.period;
    } else {
      this.timers.delete(id);
    }
    try {
      if (typeof timer.callback === "function") {
        timer.callback.apply(window, timer.args);
      } else {
        window.eval(String(timer.callback));
      }
    } catch (error) {
      reportError(error);
    }
  },
};

window.setTimeout = (callback, delay, ...args) => clock.add(callback, delay, args, false);
window.setInterval = (callback, delay, ...args) => clock.add(callback, delay, args, true);
window.clearTimeout = window.clearInterval = id => void clock.timers.delete(Number(id));
window.cancelAnimationFrame = window.cancelIdleCallback = window.clearTimeout;

// An animation that goes on and on gets few frames.
window.requestAnimationFrame = callback =>
  clock.add(() => callback(performance.now()), ++clock.frames < 100 ? 16 : 500, [], false);

window.requestIdleCallback = callback => clock.add(() => {
  const end = performance.now() + 50;
  callback({didTimeout: false, timeRemaining: () => Math.max(end - performance.now(), 0)});
}, 50, [], false);

AbortSignal.timeout = delay => {
  const controller = new AbortController();
  const abort = () => controller.abort(new DOMException("signal timed out", "TimeoutError"));
  clock.add(abort, delay, [], false);
  return controller.signal;
};

// Code that checks how long it has slept must find that it has.
const realElapsed = performance.now.bind(performance);
const realDate = Date.now;
performance.now = () => realElapsed() + clock.now;
Date.now = () => realDate() + Math.ceil(clock.now);
window.Date = Date.prototype.constructor = new Proxy(Date, {
  construct: (target, args, derived) =>
    Reflect.construct(target, args.length ? args : [target.now()], derived),
});
