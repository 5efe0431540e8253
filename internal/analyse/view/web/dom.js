// Builds elements. Strings only ever become text nodes, so nothing from a site is read as markup.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...(Node | string)} children
 */
function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} text Cut short on screen, and whole in a tooltip. */
function clipped(text) {
  return Object.assign(element("span", "clipped", text), {title: text});
}

/** @param {string} url Loses its beginning rather than its end. */
function clippedUrl(url) {
  const text = Object.assign(element("bdi", "", url), {dir: "ltr"});
  return Object.assign(element("span", "clipped url", text), {title: url});
}

/** @param {string} colour */
function swatch(colour) {
  const made = element("span", "swatch");
  made.style.background = colour;
  return made;
}

/**
 * @param {string} name
 * @param {string} value
 */
function fact(name, value, valueClass = "") {
  return element("div", "", element("dt", "", name), element("dd", valueClass, value));
}

/**
 * A disclosure whose content is made when it is first opened.
 * @param {Node[]} summary
 * @param {() => Node[]} content
 */
function disclosure(summary, content) {
  const made = element("details", "", element("summary", "", ...summary));
  made.addEventListener("toggle", () => made.append(...content()), {once: true});
  return made;
}

/**
 * Shows the first few of `items`, and more on request.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Node} show
 */
function longList(items, show, first = 12) {
  const list = element("div", "");
  let shown = 0;
  const extend = (/** @type {number} */ count) => {
    list.append(...items.slice(shown, shown + count).map(show));
    shown += count;
    if (shown < items.length) {
      const more = button("line more", () => {
        more.remove();
        extend(200);
      }, `Show more (${withCommas(items.length - shown)} left)`);
      list.append(more);
    }
  };
  extend(first);
  return list;
}

/**
 * Makes a group of buttons of which one is pressed, and presses the first time itself.
 * @param {string} id
 * @param {string} initial
 * @param {(value: string) => void} chosen
 */
function switchOf(id, initial, chosen) {
  const buttons = [...byId(id).querySelectorAll("button")];
  const press = (/** @type {string} */ value) => {
    buttons.forEach((each) => each.setAttribute("aria-pressed", String(each.value === value)));
    chosen(value);
  };
  buttons.forEach((each) => each.addEventListener("click", () => press(each.value)));
  press(initial);
}
