# Debian 12 has libcurl 7.88. This tries the other compiler and conda-forge's libcurl 8 in one build.

CURL8 := $(BUILD)/curl8
CURL8_PREFIX := $(abspath $(CURL8)/prefix)
NETWORK_TESTS := $(BUILD)/tests/crawl \
    $(patsubst %,test/system/test_%.py,access download download_transfers faults politeness scope \
        transport)

.PHONY: test-curl8 test-network
ifeq ($(wildcard $(CURL8_PREFIX)/lib/libcurl.so)$(shell command -v micromamba),)
test-curl8:
	@echo "libcurl 8 is not tested, as there is no micromamba." >&2
else
test-curl8: $(CURL8_PREFIX)/lib/libcurl.so ## Run the network tests with clang and libcurl 8, where micromamba exists
	@PKG_CONFIG_PATH=$(CURL8_PREFIX)/lib/pkgconfig $(MAKE) test-network BUILD=$(CURL8) CC=clang \
	    LDFLAGS=-Wl,-rpath,$(CURL8_PREFIX)/lib
endif

$(CURL8_PREFIX)/lib/libcurl.so:
	$(call conda_install,$(CURL8_PREFIX),libcurl=8)

test-network: $(BUILD)/sitemapper $(NETWORK_TESTS)
	@$(call run_tests,$(NETWORK_TESTS))
	$(if $(wildcard $(SHARED)/cases),$(run_site_cases))
