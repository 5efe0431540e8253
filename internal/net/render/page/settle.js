// Keeps the page in its tab and apart from earlier pages, and takes it step by step to its end.

const HORIZON_MS = 5000; // timers run for this long after the last new link
const MAX_CLOCK_MS = 60000;
const LONG_TIMER_MS = 1000; // a blank page gets such timers past the horizon too
const STEP_MS = 100; // the timers of one step, between which requests go unnoticed
const MAX_SCROLLS = 50;
const QUIET_MS = 15; // of real time, for work that nothing here can see
const BLANK_QUIET_MS = 1000; // the same while the page shows nothing

const warnings = new Set();
let destination = null;
let addressAtRest = null; // scrolling may change the address, which is no redirect
let isFirstStep = true;
let horizon = HORIZON_MS;
let mostLinks = 0;
let scrolls = 0;
let sizeAtScroll = -1;
let firstError = null;

try {
  window.name = "";
  sessionStorage.clear();
  localStorage.clear();
} catch (error) {
  // A sandboxed document has no storage.
}
history.back = history.forward = history.go = () => {};
Object.defineProperty(history, "length", {value: 1});
window.open = () => null;
delete window.SharedWorker;
for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"]) {
  addEventListener(type, event => event.stopImmediatePropagation(), true);
}

addEventListener("error", event => firstError = firstError || event.message);
addEventListener("unhandledrejection", event => firstError = firstError || String(event.reason));

navigation.addEventListener("navigate", event => {
  const {url, sameDocument} = event.destination;
  if (sameDocument) {
    return;
  }
  event.preventDefault();
  const source = event.sourceElement;
  if (event.formData || source instanceof HTMLFormElement || (source && source.form)) {
    warnings.add(`a form was not submitted to ${url}`);
  } else if (url === location.href) {
    warnings.add("the page was not reloaded");
  } else if (/^https?:/.test(url) && event.downloadRequest === null &&
             !document.querySelector("meta[http-equiv=refresh i]")) {
    destination = url;
  }
});

async function runTimers(until) {
  await rest();
  for (let next = clock.next(); next.due <= until && !destination; next = clock.next()) {
    clock.fire(next.id);
    await rest();
  }
}

function measureDocument() {
  const found = {size: 0, links: 0, hasShadowRoots: false};
  for (const element of allElements(document)) {
    found.size++;
    found.links += element.localName === "a";
    found.hasShadowRoots = found.hasShadowRoots || Boolean(element.shadowRoot);
  }
  return found;
}

const isBlank = ({links, hasShadowRoots}) =>
  !links && !hasShadowRoots && !(document.body && document.body.innerText.trim());

async function changeWithin(ms) {
  let observer;
  await within(ms, new Promise(resolve => {
    observer = new MutationObserver(resolve);
    observer.observe(document, {childList: true, subtree: true});
  }));
  observer.disconnect();
}

// Content may wait for the end of a CSS animation, whose event comes with the next frame.
async function finishAnimations() {
  const ending = document.getAnimations().filter(animation => animation.playState === "running" &&
    animation.playbackRate && Number.isFinite(animation.effect.getComputedTiming().endTime));
  ending.forEach(animation => animation.finish());
  if (ending.length) {
    await within(PATIENCE_MS, new Promise(realFrame));
  }
}

// Does the next thing that could make the page show more. False when there is none.
async function advance() {
  if (document.links.length > mostLinks) {
    mostLinks = document.links.length;
    horizon = Math.max(horizon, Math.min(clock.now + HORIZON_MS, MAX_CLOCK_MS));
  }
  const {due} = clock.next();
  if (due <= horizon) {
    await runTimers(Math.min(due + STEP_MS, horizon));
    return true;
  }
  const found = measureDocument();
  const {size} = found;
  if (due <= MAX_CLOCK_MS && due - clock.now >= LONG_TIMER_MS && isBlank(found)) {
    horizon = due + STEP_MS;
    return true;
  }
  if (size > sizeAtScroll && scrolls === MAX_SCROLLS) {
    warnings.add(`the page was still growing after ${MAX_SCROLLS} scrolls to its end`);
  } else if (size > sizeAtScroll) {
    sizeAtScroll = size;
    const timersBefore = clock.lastId;
    addressAtRest = scrolls++ ? addressAtRest : location.href;
    await scrollToEnd();
    if (listensToScrolling() || clock.lastId > timersBefore) {
      horizon = Math.max(horizon, clock.now + 1000);
      await rest();
      return true;
    }
  }
  await finishAnimations();
  await changeWithin(isBlank(found) ? BLANK_QUIET_MS : QUIET_MS);
  await rest();
  return measureDocument().size > size || clock.next().due <= horizon;
}

function outcome(maxLength) {
  const address = destination || addressAtRest || location.href;
  const databaseOrigin = usedDatabase ? location.origin : null;
  const found = measureDocument();
  if (firstError && !destination && isBlank(found)) {
    warnings.add(`a script failed: ${firstError}`);
  }
  const result = {location: address, warnings: [...warnings], databaseOrigin};
  if (destination) {
    return result;
  }
  const html = serialise(found.hasShadowRoots);
  return html.length > maxLength ? {isTooLarge: true} :
    {...result, html, hasLinks: found.links > 0};
}

// "rest" lets the page come to rest, "advance" moves it on, and "end" takes it as it is.
// The result is empty until the page has ended.
async function step(action, maxLength) {
  if (action === "end") {
    for (let next = clock.next(); next.due <= horizon; next = clock.next()) {
      clock.fire(next.id);
      await null;
    }
    return outcome(maxLength);
  }
  if (isFirstStep && document.readyState === "loading") {
    await within(PATIENCE_MS, firstEvent(document, "readystatechange"));
  }
  isFirstStep = false;
  const goesOn = action === "rest" ? await rest().then(() => true) : await advance();
  return goesOn && !destination ? {} : outcome(maxLength);
}

Object.defineProperty(window, "sitemapperStep", {value: step});
