// The pages that pass the filter, as a table.

/** @type {{key: keyof PageRow, title: string, text?: (page: PageRow) => string}[]} */
const TABLE_COLUMNS = [
  {key: "url", title: "URL"},
  {key: "title", title: "Title"},
  {key: "status", title: "Status", text: statusInWords},
  {key: "indexable", title: "Indexable", text: (page) => (page.indexable ? "yes" : "no")},
  {key: "clicks", title: "Clicks", text: (page) => (page.clicks < 0 ? "" : String(page.clicks))},
  {key: "inLinks", title: "Links in"},
  {key: "outLinks", title: "Links out"},
  {key: "pagerank", title: "PageRank", text: (page) => asPercentage(page.pagerank)},
  {key: "bytes", title: "Bytes"},
  {key: "ms", title: "ms"},
];

/**
 * @param {Site} site
 * @param {PageRow} page
 */
function tableRow(site, page) {
  const figures = TABLE_COLUMNS.slice(2).map(({key, text}) => (
    element("td", "", text ? text(page) : withCommas(Number(page[key])))));
  return element("tr", "",
    element("td", "", link("line", {page: page.url}, swatch(outcomeColour(page)),
      clippedUrl(shortUrl(site, page.url)))),
    element("td", "", clipped(page.title)), ...figures);
}

/** @param {string} sort */
function tableHead(sort) {
  return element("thead", "", element("tr", "", ...TABLE_COLUMNS.map(({key, title}, i) => {
    const first = i < 2 ? key : `-${key}`;
    const other = i < 2 ? `-${key}` : key;
    const sorter = link("", {sort: sort === first ? other : first}, title);
    const cell = element("th", "", Object.assign(sorter, {id: `sort-${key}`}));
    if (sort === first || sort === other) {
      cell.setAttribute("aria-sort", sort === key ? "ascending" : "descending");
    }
    return cell;
  })));
}

/**
 * The count of the pages that pass a filter, their export, and what is left out.
 * @param {Crawl} crawl
 * @param {Route} route
 * @param {(page: PageRow) => HTMLElement} show
 * @param {HTMLElement} holder Gets the rows.
 */
async function pageList({site, source}, route, show, holder) {
  const question = {...filterOf(route), sort: route.sort || ""};
  const ask = (/** @type {Part} */ part) => source.pages({...question, ...part});
  const first = await ask({limit: 100});
  const head = element("div", "", element("div", "bar-of-actions",
    element("span", "total", counted(first.total, "URL")),
    exportButtons("pages", first.total - first.missing, source.csvUrl("pages", question),
      async () => (await ask({})).rows.map(pageRecord))),
  ...pagesLeftOut(site, first));
  return {head, more: feed(first, ask, show, holder)};
}

/**
 * @param {Crawl} crawl
 * @param {Route} route
 */
async function tableView(crawl, route) {
  const body = element("tbody", "");
  const {head, more} = await pageList(crawl, route, (page) => tableRow(crawl.site, page), body);
  return [head, element("table", "", tableHead(route.sort || "-pagerank"), body), more];
}
