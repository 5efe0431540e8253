// The three ways to colour dots. Red is kept for what is broken, in all of them.

/**
 * @typedef {{label: string, colour: string}} Shade
 * @typedef {{shades: Shade[], shadeOf: (dot: Dot) => Shade}} Colouring
 */

const COLOURS = {
  ground: "#0b1020",
  text: "#e6ebfa",
  label: "#b9c4e6",
  quiet: "#93a0c6",
  neutral: "#7786b4",
  ok: "#5cc8ff",
  redirect: "#ffc857",
  broken: "#ff5470",
  linkIn: "#4fdca0",
  linkOut: "#ffc857",
  depths: ["#ffffff", "#ffe066", "#8fe388", "#2fd4c4", "#4aa8ff", "#8b83ff", "#c77dff"],
  sections: ["#4aa8ff", "#2fd4b4", "#ffc857", "#b18cff", "#9be15d", "#ff9f5a", "#f59be0",
    "#7fe3ff"],
};

const BROKEN = {label: "Broken", colour: COLOURS.broken};
const GROUPED = {label: "Grouped by folder", colour: COLOURS.quiet};

/** @param {Dot} dot */
function isBroken(dot) {
  return dot.failed === pagesIn(dot);
}

/** @param {number} status */
function statusColour(status) {
  if (status >= 400 || !status) {
    return COLOURS.broken;
  }
  return status >= 300 ? COLOURS.redirect : COLOURS.ok;
}

/** @param {number} clicks */
function depthColour(clicks) {
  return COLOURS.depths[Math.min(clicks, COLOURS.depths.length - 1)] || COLOURS.neutral;
}

/** @returns {Colouring} */
function colourByStatus() {
  const ok = {label: "Working", colour: COLOURS.ok};
  const redirect = {label: "Redirect", colour: COLOURS.redirect};
  const mixed = {label: "Grouped, some broken", colour: "#c77dff"};
  return {
    shades: [ok, redirect, GROUPED, mixed, BROKEN],
    shadeOf(dot) {
      if (dot.failed) {
        return isBroken(dot) ? BROKEN : mixed;
      }
      if (dot.grouped) {
        return GROUPED;
      }
      return dot.redirect ? redirect : ok;
    },
  };
}

/** @returns {Colouring} */
function colourByDepth() {
  const last = COLOURS.depths.length - 1;
  const levels = COLOURS.depths.map((colour, clicks) => (
    {label: clicks ? counted(clicks, "click") : "Start", colour}));
  levels[last].label += " or more";
  const unreachable = {label: "Not linked", colour: COLOURS.neutral};
  return {
    shades: [...levels, unreachable, GROUPED, BROKEN],
    shadeOf(dot) {
      if (isBroken(dot)) {
        return BROKEN;
      }
      return dot.grouped ? GROUPED : levels[Math.min(dot.clicks, last)] || unreachable;
    },
  };
}

/**
 * @param {Folder} top
 * @returns {Colouring}
 */
function colourBySection(top) {
  const other = {label: "Elsewhere", colour: COLOURS.neutral};
  /** @type {Shade[]} */
  const byDot = [];
  const shades = sectionsOf(top).slice(0, COLOURS.sections.length).map((section, i) => {
    const shade = {label: section.path, colour: COLOURS.sections[i]};
    forEachDotBelow(section, (dot) => (byDot[dot.index] = shade));
    return shade;
  });
  return {
    shades: [...shades, other, BROKEN],
    shadeOf: (dot) => (isBroken(dot) ? BROKEN : byDot[dot.index] || other),
  };
}

/**
 * The dots of each shade that has any, in the legend's order.
 * @param {Dot[]} dots
 * @param {Colouring} colouring
 */
function sortIntoShades(dots, {shades, shadeOf}) {
  const members = new Map(shades.map((shade) => [shade, /** @type {Dot[]} */ ([])]));
  dots.forEach((dot) => (members.get(shadeOf(dot)) || []).push(dot));
  return [...members].filter(([, found]) => found.length)
    .map(([shade, found]) => ({...shade, dots: found}));
}
