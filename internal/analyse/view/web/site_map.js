// The map: what it shows of the current address, and where its clicks and keys lead.

const MOST_IN_LEGEND = 10;
const ZOOM_STEP = 1.6;

class SiteMap {
  /**
   * @param {EmbeddedSource} embedded
   * @param {Folder} top
   * @param {{groups: Group[], areClusters: boolean}} sections
   */
  constructor(embedded, top, sections) {
    this.embedded = embedded;
    this.site = embedded.site;
    this.top = top;
    this.sections = sections;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
    this.camera = new Camera(() => this.display.cameraMoved());
    /** @type {Map<string, Layout>} Each is worked out when it is first shown. */
    this.layouts = new Map();
    this.layout = newLayout([], "");
    /** @type {Shade[]} */
    this.shades = [];
    /** @type {string[]} By dot. */
    this.colours = [];
    /** @type {?Chosen} */
    this.selection = null;
    /** @type {?Set<Dot>} */
    this.lit = null;
    /** @type {?Dot[]} */
    this.matches = null;
    /** @type {Route} */
    this.route = {};
    /** @type {Display} */
    this.display = new Display(this.canvas, this);
  }

  /** @param {Circle[]} circles */
  viewOf(circles = everythingIn(this.layout)) {
    return this.camera.framing(circles, this.layout.ties.length ? 40 : 0);
  }

  /** A section fills the canvas; any other selection is shown in the whole. */
  wantedView() {
    const {section, group} = this.route;
    const frames = this.layout.frames.filter((frame) => this.shows(frame.group));
    const circles = (section || group ? this.matches || [] : [])
      .map((dot) => this.layout.spots[dot.index]).concat(frames.flatMap(cornersOf));
    return this.viewOf(circles.length ? circles : undefined);
  }

  /** @param {Group} group */
  shows({filter}) {
    return filter.section === this.route.section && filter.group === this.route.group;
  }

  /** Lays the map out for the canvas as it is now. */
  fit() {
    const {site, top, camera, route: {view = "graph"}} = this;
    if (!this.canvas.clientWidth) {
      return;
    }
    this.display.resize();
    this.layout = this.layouts.get(view)
      || (view === "tree" ? layOutTree : layOutGraph)(site, top, camera);
    this.layouts.set(view, this.layout);
    const assets = site.report.counts.crawled - top.pages;
    byId("caption").textContent = this.layout.caption
      + (site.isGrouped ? " A ring holds a folder's other pages." : "")
      + (assets ? ` Not drawn: ${counted(assets, "file")} that pages only load.` : "");
    camera.limitTo(everythingIn(this.layout), this.viewOf().scale / 2);
    camera.jumpTo(this.wantedView());
    this.revealSelection();
  }

  resized() {
    const {canvas, camera} = this;
    if (canvas.clientWidth !== camera.width) {
      this.layouts.delete("tree");
      this.fit();
    } else if (canvas.clientHeight !== camera.height) {
      this.fit();
    }
  }

  /** Comes close enough to tell the chosen page from its neighbours. */
  revealSelection() {
    const {camera, selection} = this;
    if (selection) {
      const spot = this.layout.spots[selection.dot.index];
      const scale = Math.max(camera.scale, 2.5 / spot.r);
      if (scale > camera.scale || !camera.sees({...spot, r: -20 / scale})) {
        camera.flyTo({...spot, scale});
      }
    }
  }

  /** @param {string} name */
  setColouring(name) {
    const {site} = this;
    this.shades = shadesBy(name, site, this.sections);
    this.shades.forEach(({dots, colour}) => dots.forEach((dot) => {
      this.colours[dot.index] = colour;
    }));
    const named = this.shades.filter((shade, i) => i < MOST_IN_LEGEND || shade.colour === "broken");
    byId("legend").replaceChildren(...named.map(({label, colour, dots, filter}) => {
      const pages = colour === "broken" ? site.report.counts.errors : urlsIn(site, {dots, filter});
      const isWhole = !site.isGrouped || name === "section" || colour === "broken";
      const content = [swatch(colour), clipped(label), quiet(isWhole ? withCommas(pages) : "")];
      return element("li", "", filter ? link("", {...NO_SELECTION, ...filter}, ...content)
        : element("span", "", ...content));
    }));
  }

  /** @param {Dot} [entry] */
  choose(entry) {
    const {site} = this;
    const dotsOf = (/** @type {Dot[]} */ entries) => entries.flatMap((e) => site.dots[e.dot] || []);
    this.selection = entry && entry.dot >= 0 ? {
      dot: site.dots[entry.dot],
      sources: sourcesOf(site, entry),
      targets: Array.from(entry.targets, (target) => site.dots[target]),
      way: dotsOf(wayTo(site, entry)),
    } : null;
    const {selection} = this;
    const lit = selection ? [selection.dot].concat(selection.sources, selection.targets,
      selection.way) : (entry && sourcesOf(site, entry)) || this.matches;
    this.lit = lit && new Set(lit);
    byId("key").hidden = !selection;
  }

  /** @param {Route} route */
  show(route) {
    const {site, route: old} = this;
    const changed = (/** @type {(keyof Route)[]} */ ...keys) => (
      keys.some((key) => route[key] !== old[key]));
    this.route = route.view === "table" ? {} : route;
    if (route.view === "table") {
      return;
    }
    if (changed("colour")) {
      this.setColouring(route.colour || "");
    }
    this.matches = isFiltered(route)
      ? this.embedded.matching(route).flatMap((entry) => site.dots[entry.dot] || []) : null;
    this.choose(site.byUrl.get(route.page || ""));
    if (changed("view")) {
      this.fit();
    } else if (this.selection) {
      this.revealSelection();
    } else if (changed(...FILTER_KEYS) || (old.page && !route.page)) {
      this.camera.flyTo(this.wantedView());
    }
    this.display.sceneChanged();
  }

  /** @param {number} factor A chosen page that is in sight stays where it is. */
  zoom(factor) {
    const {camera, selection} = this;
    const spot = selection && this.layout.spots[selection.dot.index];
    const {x, y} = spot && camera.sees(spot) ? spot : camera;
    camera.zoom(factor, camera.screenX(x), camera.screenY(y));
  }

  /** @param {{left: number, top: number, slack: number}} pointer */
  point(pointer) {
    const {dot, group} = pick(this, pointer);
    const {left, top} = pointer;
    const tooltip = byId("tooltip");
    const [name, detail] = dot ? [dot.title || shortName(dot), shortUrl(this.site, dot.url)]
      : (group && [group.name, counted(group.pages, "page")]) || [];
    tooltip.hidden = !name;
    tooltip.replaceChildren(clipped(name || ""), quiet(detail || ""));
    tooltip.style.left = `${Math.min(left + 14, this.camera.width - tooltip.offsetWidth - 8)}px`;
    tooltip.style.top = `${top + (top > this.camera.height - 80 ? -64 : 16)}px`;
    this.canvas.classList.toggle("pointing", !tooltip.hidden);
  }

  leave() {
    byId("tooltip").hidden = true;
  }

  /** @param {{left: number, top: number, slack: number}} pointer */
  click(pointer) {
    const {dot, group} = pick(this, pointer);
    const place = {page: "", list: "", section: "", group: ""};
    this.leave();
    if (dot) {
      go(dot.grouped ? {...place, section: withoutScheme(dot.url)} : {page: dot.url});
    } else if (!group && this.route.page) {
      go({page: ""});
    } else {
      go({...place, ...(group && group.filter)});
      this.camera.flyTo(this.wantedView());
    }
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether it means something here.
   */
  press(key) {
    const {camera} = this;
    const STEP = 60;
    /** @type {Object<string, () => void>} */
    const actions = {
      "ArrowLeft": () => camera.pan(STEP, 0),
      "ArrowRight": () => camera.pan(-STEP, 0),
      "ArrowUp": () => camera.pan(0, STEP),
      "ArrowDown": () => camera.pan(0, -STEP),
      "+": () => this.zoom(ZOOM_STEP),
      "=": () => this.zoom(ZOOM_STEP),
      "-": () => this.zoom(1 / ZOOM_STEP),
      "0": () => camera.flyTo(this.viewOf()),
      "Enter": () => this.click({left: camera.width / 2, top: camera.height / 2, slack: STEP}),
    };
    if (actions[key]) {
      actions[key]();
    }
    return key in actions;
  }
}
