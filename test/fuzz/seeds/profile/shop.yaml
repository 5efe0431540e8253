depth: 4
sitemap: [true, "https://a:b@shop.test/map.xml"]
exclude:
  - '\?sort='
  - /cart
rate: 2.5
delay: 250ms
bandwidth: 2M
compress: yes
cacert: ~/ca.pem
proxy: socks5://name:word@proxy.test:1080
user: alice:secret
header:
  Accept-Language: en
