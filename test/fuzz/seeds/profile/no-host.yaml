sitemap: ["https:@/a:b@shop.test/map.xml"]
