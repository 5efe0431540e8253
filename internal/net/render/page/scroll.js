// Brings out what a page loads only when it comes into view.

const MAX_SCREENS = 40; // of one pass, which then jumps to the end

const observers = new Set();
const scrolled = new Set(); // what the page listens to for scrolling
const passedLinks = new Map(); // by URL; a long list may drop the rows that are out of view

// Everything is in view, with no need for layout or a frame.
window.IntersectionObserver = function(callback, options) {
  const {root = null, rootMargin = "0px", threshold = 0} = options || {};
  Object.assign(this, {root, rootMargin, thresholds: [].concat(threshold)});
  Object.defineProperty(this, "state", {value: {callback, targets: new Set()}});
};

// Enumerable like the browser's own, which Angular's zone.js relies on.
Object.assign(IntersectionObserver.prototype, {
  observe(target) {
    observers.add(this);
    this.state.targets.add(target);
    clock.add(() => reportInView(this, [target], true), 16, [], false);
  },
  unobserve(target) {
    this.state.targets.delete(target);
  },
  disconnect() {
    this.state.targets.clear();
  },
  takeRecords: () => [],
});

function reportInView(observer, targets, isIntersecting) {
  const {state} = observer;
  const entries = targets.filter(t => t.isConnected && state.targets.has(t)).map(target => ({
    target,
    isIntersecting,
    intersectionRatio: Number(isIntersecting),
    time: performance.now(),
    rootBounds: new DOMRect(0, 0, innerWidth, innerHeight),
    get boundingClientRect() {
      return target.getBoundingClientRect();
    },
    get intersectionRect() {
      return target.getBoundingClientRect();
    },
  }));
  if (entries.length) {
    state.callback.call(observer, entries, observer);
  }
}

afterCalls(EventTarget.prototype, ["addEventListener"], (_, target, [type]) => {
  if (type === "scroll") {
    scrolled.add(target || window);
  }
});

const listensToScrolling = () => scrolled.size || window.onscroll || document.onscroll;

async function scrollThrough(box, target) {
  const end = box.scrollHeight - box.clientHeight;
  for (let screens = 1; screens <= MAX_SCREENS; screens++) {
    for (const link of document.links) {
      passedLinks.set(link.href, link);
    }
    const top = screens < MAX_SCREENS ? Math.min(box.scrollTop + box.clientHeight, end) : end;
    box.scrollTo({top, behavior: "instant"});
    target.dispatchEvent(new Event("scroll", {bubbles: target === document}));
    await runTimers(clock.now + 50);
    if (top >= end) {
      return;
    }
  }
}

async function scrollToEnd() {
  // The end of a list that has grown leaves the view and comes back.
  for (const observer of observers) {
    const last = [...observer.state.targets].slice(-1);
    clock.add(() => reportInView(observer, last, false), 16, [], false);
    clock.add(() => reportInView(observer, last, true), 32, [], false);
  }
  const root = document.scrollingElement;
  if (!root || !listensToScrolling()) {
    return;
  }
  for (const box of [...scrolled]) {
    if (box instanceof Element && box !== root && box.scrollHeight > box.clientHeight) {
      await scrollThrough(box, box);
    }
  }
  await scrollThrough(root, document);
}
