# Benchmarks. QUICK=1 only tries one out. Results go to $(BUILD)/bench.

SITE_SERVER := $(BUILD)/site-server
BENCH = BUILD=$(BUILD) PYTHONPATH=test/system $(PYTHON)
comma := ,
QUICK_OPTION = $(if $(QUICK),--quick)

$(BUILD)/obj/benchmarks/%.o: SM_CPPFLAGS += -Itest

$(SITE_SERVER): $(call objects,$(wildcard benchmarks/server/*.c) test/support/http_server.c \
                               $(wildcard internal/base/*.c))
	$(link)

$(BUILD)/bare-reader: $(call objects,benchmarks/bare_reader.c) $(PARTS)
	$(link)

$(BUILD)/list-pages: $(call objects,examples/list_pages.c) $(BUILD)/libsitemapper.so
	$(brief) $(CC) $(SM_CFLAGS) $(LDFLAGS) -o $@ $< -L$(BUILD) -lsitemapper -Wl,-rpath,'$$ORIGIN'

.PHONY: bench bench-scale bench-site bench-deps
bench: $(BUILD)/sitemapper $(SITE_SERVER) $(BUILD)/bare-reader $(BUILD)/list-pages ## Compare with other tools; SUITE="crawl ..." picks suites
	@$(BENCH) benchmarks/run.py $(QUICK_OPTION) $(SUITE)

bench-scale: $(BUILD)/sitemapper $(SITE_SERVER) ## Crawl millions of pages; [PAGES="1000000 ..."] [CASES="links ..."]
	@$(BENCH) benchmarks/scale.py $(QUICK_OPTION) $(addprefix --case=,$(CASES)) $(PAGES)

bench-site: $(BUILD)/sitemapper ## Time your own site: URL=... [CONCURRENCY="10 50"] [RUNS=3] [OPTIONS=...]
	@$(BENCH) benchmarks/own_site.py $(addprefix --concurrency=,$(subst $(comma), ,$(CONCURRENCY))) \
	    $(addprefix --runs=,$(RUNS)) "$$URL" $(OPTIONS)

bench-deps: ## Install the tools that `make bench` compares with
	benchmarks/peers/install.sh $(BUILD)/peers
