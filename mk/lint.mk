# Formatting, compiler warnings and static analysis.

sources = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))
LINT_FLAGS = $(SM_CPPFLAGS) -Itest -std=c11 $(WARNINGS) -Werror
# A smaller budget of paths for each function keeps the whole tree to a few minutes.
TIDY_FLAGS := -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=40000

.PHONY: lint lint-layers lint-format lint-scripts lint-web lint-c format
lint: lint-layers lint-format lint-scripts lint-web lint-c ## Check layers, formatting, warnings and static analysis

lint-layers:
	@$(PYTHON) tools/layers.py

lint-format:
	@clang-format --dry-run --Werror $(call sources,'*.c' '*.h')

lint-scripts:
	@flake8 $(call sources,'*.py')
	@mypy $(call sources,'*.py' ':!test/')
	@shellcheck .ci/run $(call sources,'*.sh')

# NODE_PATH lets Debian's eslint find its modules under a Node.js from elsewhere too.
lint-web:
	@NODE_PATH=/usr/share/nodejs eslint internal/analyse/view/web internal/net/render/page
	@tsc --project internal/analyse/view/web

lint-c:
	@$(MAKE) --silent $(patsubst %.c,$(BUILD)/obj/lint/%.checked,$(call sources,'*.c'))

# Some of gcc's warnings come from its optimiser, so it has to compile for real.
$(BUILD)/obj/lint/%.checked: %.c .clang-tidy
	mkdir -p $(@D)
	gcc $(LINT_FLAGS) -O2 -MMD -MP -MT $@ -MF $(@:.checked=.d) -S -o /dev/null $<
	clang $(LINT_FLAGS) -fsyntax-only $<
	clang-tidy --quiet $< -- $(LINT_FLAGS) $(TIDY_FLAGS)
	touch $@

format: ## Format the C sources
	@clang-format -i $(call sources,'*.c' '*.h')
