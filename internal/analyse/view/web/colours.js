// The three ways to colour dots. Red is kept for what is broken, in all of them. A colour is the
// name of a variable in style.css, which has it for the light theme and the dark.

/**
 * @typedef {{label: string, colour: string, dots: Dot[], filter?: Filter}} Shade
 */

const DEPTH_COLOURS = 7;
const SECTION_COLOURS = 9;

/** @type {Map<string, string>} Is cleared when the theme changes. */
const inks = new Map();

/** @param {string} colour */
function ink(colour) {
  const value = inks.get(colour)
    || getComputedStyle(document.body).getPropertyValue(`--${colour}`).trim();
  inks.set(colour, value);
  return value;
}

/** @param {Dot} dot */
function isBroken(dot) {
  return dot.failed === (dot.grouped || 1);
}

/** @param {PageRow} page */
function outcomeColour(page) {
  const outcome = outcomeOf(page);
  return ["ok", "redirect", "broken"].includes(outcome) ? outcome : "neutral";
}

/** @param {number} clicks */
function depthColour(clicks) {
  return clicks < 0 ? "neutral" : `depth-${Math.min(clicks, DEPTH_COLOURS - 1)}`;
}

/**
 * @param {Dot[]} pages
 * @returns {Shade[]}
 */
function statusShades(pages) {
  return [["Working", "ok"], ["Redirect", "redirect"]].map(([label, status]) => ({
    label, colour: status, dots: pages.filter((dot) => outcomeOf(dot) === status), filter: {status},
  }));
}

/**
 * @param {Dot[]} pages
 * @returns {Shade[]}
 */
function depthShades(pages) {
  const labels = Array.from({length: DEPTH_COLOURS}, (_, clicks) => (
    `${counted(clicks, "click")}${clicks === DEPTH_COLOURS - 1 ? " or more" : ""}`));
  return ["Start", ...labels.slice(1), "Not linked"].map((label, clicks) => {
    const colour = depthColour(clicks < DEPTH_COLOURS ? clicks : -1);
    return {label, colour, dots: pages.filter((dot) => depthColour(dot.clicks) === colour)};
  });
}

/**
 * Clusters lie apart and have names on the map, so they can share colours.
 * @param {{groups: Group[], areClusters: boolean}} sections
 * @returns {Shade[]}
 */
function sectionShades({groups, areClusters}) {
  const coloured = areClusters ? groups : groups.slice(0, SECTION_COLOURS);
  const others = groups.slice(coloured.length);
  return [
    ...coloured.map(({name, dots, filter}, i) => (
      {label: name, colour: `section-${i % SECTION_COLOURS}`, dots, filter})),
    {
      label: counted(others.length, "smaller section"),
      colour: "neutral",
      dots: others.flatMap(({dots}) => dots),
    },
  ];
}

/**
 * The shades that have dots. A broken page counts in its section or depth, and again in the last
 * shade, which is the one it is painted in.
 * @param {string} name
 * @param {Site} site
 * @param {{groups: Group[], areClusters: boolean}} sections
 * @returns {Shade[]}
 */
function shadesBy(name, {dots}, sections) {
  const pages = dots.filter((dot) => !dot.grouped);
  const rings = {label: "Grouped", colour: "neutral", dots: dots.filter((dot) => dot.grouped)};
  const shades = name === "section" ? sectionShades(sections)
    : [...(name === "depth" ? depthShades : statusShades)(pages), rings];
  const broken = {
    label: "Broken", colour: "broken", dots: dots.filter(isBroken), filter: {status: "broken"},
  };
  return [...shades, broken].filter((shade) => shade.dots.length);
}
