# test/PART/test_*.c link into build/tests/PART, and test/conformance/*.c into one program each.

TEST_SUPPORT := $(BUILD)/obj/support.a
TEST_PARTS := $(sort $(patsubst test/%/,%,$(dir $(wildcard test/*/test_*.c))))
CONFORMANCE := $(patsubst test/%.c,$(BUILD)/%,$(wildcard test/conformance/*.c))
FUZZERS := $(patsubst test/%.c,$(BUILD)/%,$(wildcard test/fuzz/*.c))

$(BUILD)/obj/test/%.o: SM_CPPFLAGS += -Itest

$(TEST_SUPPORT): $(call objects,$(wildcard test/support/*.c))
	@rm -f $@
	$(AR) qcs $@ $^

.SECONDEXPANSION:
$(BUILD)/tests/%: $$(call objects,$$(wildcard test/$$*/*.c)) $(TEST_SUPPORT) $(PARTS)
	@mkdir -p $(@D)
	$(link) -lcriterion -lbrotlienc

$(BUILD)/conformance/%: $(BUILD)/obj/test/conformance/%.o $(TEST_SUPPORT) $(PARTS)
	@mkdir -p $(@D)
	$(link) -lcriterion

$(BUILD)/fuzz/%: $(BUILD)/obj/test/fuzz/%.o $(PARTS)
	@mkdir -p $(@D)
	$(link) -fsanitize=fuzzer

.PHONY: test conformance
test: $(TEST_PARTS:%=$(BUILD)/tests/%) ## Run the tests
	set -e; for program in $^; do $$program; done

conformance: $(CONFORMANCE) ## Run the public suites in SHARED
	set -e; for program in $^; do SHARED=$(SHARED) $$program; done
