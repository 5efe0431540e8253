// The address. Its fragment holds all that is shown, so history and bookmarks need nothing more.

/**
 * @typedef {Filter & {view?: string, colour?: string, sort?: string, list?: string,
 *     page?: string}} Route
 */

/** @type {(keyof Filter)[]} */
const FILTER_KEYS = ["q", "status", "section", "group", "indexable", "finding"];

/** @type {Route} */
const NO_SELECTION = Object.fromEntries([...FILTER_KEYS, "list", "page"].map((key) => [key, ""]));

/** @returns {Route} */
function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)).entries());
}

/**
 * @param {Route} route
 * @returns {Filter}
 */
function filterOf(route) {
  return Object.fromEntries(FILTER_KEYS.flatMap((key) => (route[key] ? [[key, route[key]]] : [])));
}

/** @param {Route} route */
function isFiltered(route) {
  return FILTER_KEYS.some((key) => route[key]);
}

/** @param {Route} changes An empty value takes its key away. */
function addressWith(changes) {
  const pairs = Object.entries({...currentRoute(), ...changes}).filter(([, value]) => value);
  return `#${new URLSearchParams(pairs).toString().replace(/%2F|%3A/g, decodeURIComponent)}`;
}

/**
 * @param {Route} changes
 * @param {boolean} replace Whether it takes the place of the last step in the history.
 */
function go(changes, replace = false) {
  const address = addressWith(changes);
  if (address !== (location.hash || "#")) {
    history[replace ? "replaceState" : "pushState"](null, "", address);
    dispatchEvent(new PopStateEvent("popstate"));
  }
}

/**
 * A link to another view. It may outlast the address that it was made under.
 * @param {string} className
 * @param {Route} changes
 * @param {...(Node | string)} children
 */
function link(className, changes, ...children) {
  const made = element("a", className, ...children);
  made.href = addressWith(changes);
  made.addEventListener("click", (event) => {
    made.href = addressWith(changes);
    if (!event.ctrlKey && !event.metaKey && !event.shiftKey) {
      event.preventDefault();
      go(changes);
    }
  });
  return made;
}
