// What the page asks of a crawl. Questions and answers are plain data, so they can travel as a
// query string and JSON.

/** A part of a list. `total` counts the whole; `missing` of those the source cannot give. */
interface Slice<Row> {
  total: number;
  missing: number;
  rows: Row[];
}

/** Which part. With no limit it is the whole, as for CSV. */
interface Part {
  offset?: number;
  limit?: number;
}

/** Any URL that the crawl names. What it lacks is "" or 0. */
interface PageRow {
  url: string;
  title: string;
  state: "crawled" | "skipped" | "linked" | "external";
  status: number;
  /** The kind of failure; "http" for a status of 400 or more. */
  error: string;
  redirect: string;
  skip: string;
  indexable: boolean;
  /** -1 if no links lead here from the start. */
  clicks: number;
  inLinks: number;
  outLinks: number;
  pagerank: number;
  bytes: number;
  ms: number;
}

/** The other end of a link. `via` is the redirect that the link names, if it names one. */
interface LinkRow {
  page: PageRow;
  text: string;
  region: string;
  via: string;
}

/** All that are given must hold. With no `q`, `status` or `finding`, only crawled URLs match. */
interface Filter {
  /** Words of the URL or title, in any case and with any accents; or a URL, which comes first. */
  q?: string;
  /** "ok", "redirect", "broken", a status code, or a `state`. */
  status?: string;
  /** What the URL begins with, after its scheme and "//". */
  section?: string;
  /** A key of Site.groups. */
  group?: string;
  indexable?: string;
  /** A rule: the pages in its column "on" or "urls", or else in "url". */
  finding?: string;
}

/** A row as `report --json` has it. */
type ListRow = Record<string, string | number | null | (string | null)[]>;

interface Source {
  /** `sort` is a key of PageRow, with "-" before it for falling order. `unsearched` pages may match too. */
  pages(question: Filter & Part & {sort?: string}): Promise<Slice<PageRow> & {unsearched: number}>;
  /** `way` ends at the page. `findings` names rules, and if `cut` may lack some. */
  page(question: {url: string}):
    Promise<{page: PageRow, way: PageRow[], findings: string[], cut?: boolean} | null>;
  /** "in" is the report's list linked-from; "redirects" are those that end at `url`. */
  links(question: {url: string, direction: "in" | "out" | "redirects"} & Part):
    Promise<Slice<LinkRow>>;
  /** `cut` says that some rows name only the first of their pages. */
  list(question: {name: string} & Part): Promise<Slice<ListRow> & {cut: boolean}>;
  /** The address of a whole answer as CSV, or "". */
  csvUrl(kind: "pages" | "links" | "list", question: Filter | object): string;
}

/** The part of d3-hierarchy that is used. */
declare const d3: {
  packSiblings(circles: Circle[]): void;
  packEnclose(circles: Circle[]): Circle;
  treemapSquarify: {
    ratio(ratio: number): (
      parent: object, left: number, top: number, right: number, bottom: number) => void;
  };
};
