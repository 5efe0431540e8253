DEMO := $(BUILD)/demo
DEMO_CRAWL = $(BUILD)/sitemapper --sitemap --overwrite --dir $(DEMO)/data

.PHONY: demo
demo: $(BUILD)/sitemapper ## Map the bundled site, or URL=...
	@mkdir -p $(DEMO)
	$(if $(URL),$(DEMO_CRAWL) "$$URL",$(PYTHON) demo/serve.py $(DEMO_CRAWL))
	$< view $(DEMO)/data -o $(DEMO)/map.html
	@echo "Open file://$(abspath $(DEMO)/map.html), or try: $< report $(DEMO)/data"
