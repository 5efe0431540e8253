// usage: node spider_rs.js MODULE URL
// Crawls with no page callback, so that the work stays in Rust and nothing is written.
const [modulePath, url] = process.argv.slice(2);
const { Website } = require(modulePath);

new Website(url).withRespectRobotsTxt(true).build().crawl().then(() => process.exit(0));
