// The panel beside the map: findings, folders, search results, or one page.

/** @param {string} url */
function isWebUrl(url) {
  return /^https?:\/\//.test(url);
}

class Panel {
  /**
   * @param {Site} site
   * @param {Folder} top
   * @param {{reveal: (dot: Dot) => void, enter: (folder: Folder) => void}} map
   */
  constructor(site, top, map) {
    this.site = site;
    this.map = map;
    this.prefix = `${top.name}/`;
    byId("findings").append(...findingsOf(this, site.report));
    byId("folders").append(element("h3", "", "Folders"), ...this.folderContent(top));
  }

  /** @param {string} id */
  show(id) {
    for (const section of document.querySelectorAll("section")) {
      section.hidden = section.id !== id;
    }
  }

  /** @param {string} url Loses what all of the site's URLs begin with. */
  shorten(url) {
    const bare = decoded(url).replace(/^https?:\/\//, "");
    return bare.startsWith(this.prefix) ? bare.slice(this.prefix.length - 1) : url;
  }

  /** @param {Dot} dot */
  dotLine(dot) {
    const colour = dot.failed ? COLOURS.broken : statusColour(dot.status);
    const line = button("line", () => this.map.reveal(dot),
      swatch(dot.grouped ? COLOURS.neutral : colour), clippedUrl(this.shorten(dot.url)));
    if (dot.grouped) {
      line.append(element("span", "quiet", shortName(dot)));
    }
    return line;
  }

  /** @param {Dot[]} dots */
  dotList(dots, first = 10) {
    return longList(dots, (dot) => this.dotLine(dot), first);
  }

  /** @param {string} url */
  urlLine(url) {
    const dot = this.site.byUrl.get(url);
    return dot ? this.dotLine(dot) : element("div", "line", clipped(this.shorten(url)));
  }

  /**
   * @param {Folder} folder
   * @returns {Node[]}
   */
  folderContent(folder) {
    const branch = (/** @type {Folder} */ child) => {
      const summary = [clipped(`${child.name}/`)];
      if (child.failed) {
        summary.push(element("span", "count broken", withCommas(child.failed)));
      }
      summary.push(element("span", "count", withCommas(child.pages)));
      const made = disclosure(summary, () => this.folderContent(child));
      made.addEventListener("toggle", () => this.map.enter(made.open ? child : folder));
      return made;
    };
    return [longList(folder.children, branch, 100), this.dotList(folder.dots)];
  }

  /** @param {Dot[]} dots */
  showResults(dots) {
    byId("results").replaceChildren(element("h3", "", counted(dots.length, "result")),
      this.dotList(dots, 50));
    this.show("results");
  }

  /** @param {Dot} dot */
  pageHead(dot) {
    const address = element("a", "", dot.url);
    if (isWebUrl(dot.url)) {
      Object.assign(address, {href: dot.url, target: "_blank", rel: "noopener noreferrer"});
    }
    const state = dot.grouped ? fact("Broken", withCommas(dot.failed), dot.failed ? "bad" : "")
      : fact("Status", String(dot.status || "none"), dot.failed ? "bad" : "");
    const head = [
      element("h2", "", dot.title || shortName(dot)),
      address,
      element("dl", "", state, fact("Clicks", dot.clicks < 0 ? "no way" : String(dot.clicks)),
        fact("PageRank", asPercentage(dot.rank))),
    ];
    if (dot.error && dot.error !== "http") {
      head.push(element("p", "note bad", `Error: ${dot.error}`));
    }
    return dot.redirect ? [...head, element("h3", "", "Redirects to"), this.urlLine(dot.redirect)]
      : head;
  }

  /**
   * @param {Chosen} selection
   * @param {() => void} close
   */
  showPage({dot, sources, targets, way}, close) {
    const page = byId("page");
    page.replaceChildren(button("line more", close, "\u2039 Back"), ...this.pageHead(dot));
    if (way.length > 1) {
      page.append(element("h3", "", "Shortest way here"), this.dotList(way));
    }
    page.append(element("h3", "in", `Links in: ${withCommas(dot.inLinks)}`), this.dotList(sources),
      element("h3", "out", `Links out: ${withCommas(targets.length)}`), this.dotList(targets));
    if (dot.otherLinks) {
      page.append(element("p", "note",
        `Also ${counted(dot.otherLinks, "link")} to other sites, or to URLs not crawled.`));
    }
    this.show("page");
    page.scrollTop = 0;
  }
}
