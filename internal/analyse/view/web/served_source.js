// Puts the questions of source.d.ts to the server that sent the page.

/**
 * @param {string} name
 * @param {object} question
 */
function addressOf(name, question) {
  const given = Object.entries(question).filter(([, value]) => value !== "");
  return `api/${name}?${new URLSearchParams(given)}`;
}

/**
 * @param {string} name
 * @param {object} question
 */
async function askServer(name, question = {}) {
  const reply = await fetch(addressOf(name, question)).catch(() => {
    throw new Error("sitemapper serve does not answer. Start it again, and open its new address.");
  });
  if (!reply.ok) {
    throw new Error(await reply.text());
  }
  return reply.json();
}

/**
 * Only the map knows its groups, so the server is told a group's dots, four to a hexadecimal digit.
 * @param {Site} site
 * @param {{group?: string}} question
 */
function withDots(site, {group, ...rest}) {
  if (!group) {
    return rest;
  }
  const digits = new Array((site.dots.length >> 2) + 1).fill(0);
  for (const {index} of (site.groups.get(group) || {dots: []}).dots) {
    digits[index >> 2] |= 1 << (index & 3);
  }
  const {crawled, internalLinks} = site.report.counts;
  const dots = digits.map((digit) => digit.toString(16)).join("");
  return {...rest, dots, size: crawled + internalLinks};
}

/**
 * @param {Site} site
 * @returns {Source}
 */
function servedSource(site) {
  return {
    pages: (question) => askServer("pages", withDots(site, question)),
    page: (question) => askServer("page", question),
    links: (question) => askServer("links", question),
    list: (question) => askServer("list", question),
    csvUrl: (kind, question) => (
      addressOf(`${kind}.csv`, "group" in question ? withDots(site, question) : question)),
  };
}

/** @param {Site} site While its crawl goes on, a notice says how much that has stored. */
async function watchProgress(site) {
  const POLLING_MS = 2000;
  const shown = `This page shows ${counted(site.report.counts.crawled, "URL")}`;
  let progress = await askServer("progress");
  if (!progress.running && !progress.changed) {
    return;
  }
  const notice = byId("notices").appendChild(element("p", ""));
  while (progress.running) {
    const stored = `${withCommas(Math.ceil(progress.storedBytes / 1000))} KB`;
    const more = progress.changed ? "; reload for more" : "";
    notice.textContent = `The crawl is running, with ${stored} stored. ${shown}${more}.`;
    await new Promise((resolve) => setTimeout(resolve, POLLING_MS));
    progress = await askServer("progress");
  }
  notice.textContent = `The crawl has ended. ${shown}; reload for all of it.`;
}
