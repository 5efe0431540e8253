# test/PART/test_*.c link into build/tests/PART, and test/conformance/*.c into one program each.
# test/fuzz/NAME.c is a libFuzzer target, with NAME.dict and seeds/NAME/ where they exist.

TEST_SUPPORT := $(BUILD)/obj/support.a
TEST_PARTS := $(sort $(patsubst test/%/,%,$(dir $(wildcard test/*/test_*.c))))
TEST_PROGRAMS := $(TEST_PARTS:%=$(BUILD)/tests/%)
CONFORMANCE := $(patsubst test/%.c,$(BUILD)/%,$(wildcard test/conformance/*.c))
FUZZ ?= $(patsubst test/fuzz/%.c,%,$(wildcard test/fuzz/*.c))

$(BUILD)/obj/test/%.o: SM_CPPFLAGS += -Itest

$(TEST_SUPPORT): $(call objects,$(wildcard test/support/*.c))
	@rm -f $@
	$(brief) $(AR) qcs $@ $^

.SECONDEXPANSION:
$(BUILD)/tests/%: $$(call objects,$$(wildcard test/$$*/*.c)) $(TEST_SUPPORT) $(PARTS)
	@mkdir -p $(@D)
	$(link) -lcriterion -lbrotlienc

# For test/memory/shortage.c.
$(BUILD)/tests/memory: private SM_LIBS += \
    $(foreach name,malloc calloc realloc aligned_alloc strdup,-Xlinker --wrap=$(name))

$(BUILD)/conformance/%: $(BUILD)/obj/test/conformance/%.o $(TEST_SUPPORT) $(PARTS)
	@mkdir -p $(@D)
	$(link) -lcriterion

$(BUILD)/fuzz/%: $(BUILD)/obj/test/fuzz/%.o $(PARTS)
	@mkdir -p $(@D)
	$(link) -fsanitize=fuzzer

ASAN_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_SECONDS ?= 60
run_tests = SITEMAPPER=$(BUILD)/sitemapper $(PYTHON) test/run.py $(1)
run_site_cases = $(PYTHON) -B $(SHARED)/cases/sites.py $(BUILD)/sitemapper && \
    $(PYTHON) -B $(SHARED)/cases/real_web.py $(BUILD)/sitemapper

.PHONY: test test-threads conformance sanitize fuzz fuzz-targets
test: all $(TEST_PROGRAMS) ## Run the tests
	@$(call run_tests,$(wildcard test/system/test_*.py) $(TEST_PROGRAMS))

test-threads: $(BUILD)/sitemapper
	@$(call run_tests,test/system/test_threads.py)

conformance: $(BUILD)/sitemapper $(CONFORMANCE) ## Run the public suites and site cases in SHARED
	@SHARED=$(SHARED) $(call run_tests,$(CONFORMANCE))
	$(run_site_cases)

# Criterion cannot start under ThreadSanitizer, so that one gets whole crawls by the command.
sanitize: ## Run the tests under AddressSanitizer and UBSan, and crawls under ThreadSanitizer
	ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 \
	    $(MAKE) test BUILD=$(BUILD)/asan CFLAGS='$(ASAN_FLAGS)'
	TSAN_OPTIONS=halt_on_error=1 \
	    $(MAKE) test-threads BUILD=$(BUILD)/tsan CC=clang CFLAGS='-O1 -g -fsanitize=thread'

fuzz: ## Run each fuzzer, or those in FUZZ, for FUZZ_SECONDS
	@$(MAKE) fuzz-targets BUILD=$(BUILD)/fuzzing CC=clang \
	    CFLAGS='$(ASAN_FLAGS) -fsanitize=fuzzer-no-link'

fuzz-targets: $(FUZZ:%=fuzz-target-%)

# What a fuzzer learns stays in its corpus for the next run, and a crashing input lands beside it.
fuzz-target-%: $(BUILD)/fuzz/%
	@mkdir -p $<.corpus
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -artifact_prefix=$<- \
	    $(addprefix -dict=,$(wildcard test/fuzz/$*.dict)) $<.corpus $(wildcard test/fuzz/seeds/$*) \
	    2>$<.log || { tail -n 60 $<.log; exit 1; }
	@echo "$*: $$(tail -n 1 $<.log)"
