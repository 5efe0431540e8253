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

/**
 * For text in any script.
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} className
 * @param {string} text
 */
function siteText(tag, className, text) {
  return Object.assign(element(tag, className, text), {dir: "auto"});
}

/** @param {string} text Cut short on screen, and whole in a tooltip. */
function clipped(text) {
  return Object.assign(siteText("span", "clipped", text), {title: text});
}

/** @param {string} text */
function quiet(text) {
  return element("span", "quiet", text);
}

/** @param {string} text Takes the focus when a view opens. */
function heading(text) {
  return Object.assign(siteText("h2", "", text), {tabIndex: -1});
}

/** @param {string} text */
function subheading(text) {
  return element("h3", "", text);
}

/** @param {string} url Loses its beginning rather than its end. */
function clippedUrl(url) {
  const text = Object.assign(element("bdi", "", url), {dir: "ltr"});
  return Object.assign(element("span", "clipped url", text), {title: url});
}

/** @param {string} colour */
function swatch(colour) {
  const made = element("span", "swatch");
  made.style.background = `var(--${colour})`;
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
 * @param {string} summary
 * @param {Node[]} content
 */
function disclosure(summary, content) {
  return element("details", "", element("summary", "", summary), ...content);
}

/**
 * @param {HTMLSelectElement} menu Gains the choice if it lacks it.
 * @param {string} value
 */
function setChoice(menu, value, label = value) {
  if (![...menu.options].some((option) => option.value === value)) {
    menu.append(new Option(label, value));
  }
  menu.value = value;
  menu.classList.toggle("set", Boolean(value));
}
