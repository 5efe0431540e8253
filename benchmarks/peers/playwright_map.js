// usage: node playwright_map.js URL BROWSER
// Prints the links of each page of a site as JSON lines, with Playwright's default launch.
const {chromium} = require("playwright-core");

const [start, executablePath] = process.argv.slice(2);
const TABS = 4;

async function visit(context, url) {
  const page = await context.newPage();
  await page.goto(url, {waitUntil: "networkidle"});
  await page.waitForSelector("a"); // on a busy machine, the network can be idle too soon
  const links = await page.$$eval("a[href]", anchors => anchors.map(a => ({url: a.href})));
  await page.close();
  console.log(JSON.stringify({url, links}));
  return links;
}

(async () => {
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const browser = await chromium.launch({executablePath, args});
  const context = await browser.newContext();
  const seen = new Set([start]);
  for (const queue = [start]; queue.length;) {
    const found = await Promise.all(queue.splice(0, TABS).map(url => visit(context, url)));
    for (const {url} of found.flat()) {
      if (!seen.has(url)) {
        seen.add(url);
        queue.push(url);
      }
    }
  }
  await browser.close();
})();
