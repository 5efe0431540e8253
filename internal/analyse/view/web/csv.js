// Lists as text for a spreadsheet.

/**
 * Text that a spreadsheet would run as a formula gets an apostrophe before it.
 * @param {unknown} value
 */
function csvField(value) {
  const text = value === null || value === undefined ? "" : String(value);
  const FORMULA = /^\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|^[\t\r]/;
  const safe = typeof value === "string" && FORMULA.test(text) ? `'${text}` : text;
  return safe !== text || /[",;\t\r\n]/.test(text) ? `"${safe.replace(/"/g, `""`)}"` : text;
}

/**
 * As in `report --csv`, each URL of a row's last list has a line, with its link's text and region.
 * @param {Object<string, unknown>} row
 * @returns {unknown[][]}
 */
function linesOf(row) {
  const cells = Object.values(row);
  const columns = Object.keys(row);
  const last = columns.includes("linkedFrom") ? columns.indexOf("linkedFrom") : cells.length - 1;
  const urls = cells[last];
  return (Array.isArray(urls) && urls.length ? urls : [null]).map((_, line) => cells.map(
    (cell, i) => (Array.isArray(cell) ? (i < last ? cell.join(" ") : cell[line]) : cell)));
}

/**
 * @param {Object<string, unknown>[]} rows
 * @param {string} separator
 */
function asCsv(rows, separator) {
  return [Object.keys(rows[0] || {}), ...rows.flatMap(linesOf)]
    .map((line) => `${line.map(csvField).join(separator)}\n`).join("");
}

/** @param {PageRow} page */
function pageRecord(page) {
  const {url, title, state, status, error, redirect, indexable, clicks} = page;
  const {inLinks, outLinks, pagerank, bytes, ms} = page;
  return {
    url, title, state, status: status || null, error, redirect, indexable,
    clicks: clicks < 0 ? null : clicks, inLinks, outLinks, pagerank, bytes, ms,
  };
}

/**
 * Buttons that copy a list, with tabs so that it pastes into cells, and save it.
 * @param {string} name Of the file.
 * @param {number} count Of the rows that the source has.
 * @param {string} csvUrl A server's file goes straight to disk, however large it is.
 * @param {() => Promise<Object<string, unknown>[]>} allRows
 */
function exportButtons(name, count, csvUrl, allRows) {
  const MOST_COPIED = 1000000; // about what a spreadsheet holds
  const copy = button("action", async () => {
    if (count > MOST_COPIED) {
      copy.textContent = "Too many to copy";
      return;
    }
    try {
      const rows = await allRows();
      await navigator.clipboard.writeText(asCsv(rows, "\t"));
      copy.textContent = `Copied ${withCommas(rows.length)}`;
    } catch (refused) {
      copy.textContent = "The browser refused to copy";
    }
  }, "Copy");
  const save = button("action", async () => {
    // Without the byte order mark, Excel misreads UTF-8.
    const href = csvUrl || URL.createObjectURL(
      new Blob(["\ufeff", asCsv(await allRows(), ",")], {type: "text/csv"}));
    Object.assign(element("a", ""), {href, download: `${name}.csv`}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }, "Save CSV");
  return element("span", "actions", copy, save);
}
