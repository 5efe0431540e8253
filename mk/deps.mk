# `make deps GOAL...` installs the packages that those goals need; alone, those of `make test`.

asked_for = $(filter $(1),$(MAKECMDGOALS))
DEPS_SECTIONS := build \
    $(if $(filter-out deps,$(MAKECMDGOALS)),,deb test) \
    $(if $(call asked_for,test test-curl8 conformance sanitize lint),deb test) \
    $(call asked_for,deb) \
    $(if $(call asked_for,conformance),conformance) \
    $(if $(call asked_for,test-curl8 sanitize lint format fuzz),analysis) \
    $(if $(call asked_for,bench%),bench)

# For what Debian lacks: installs conda-forge's package $(2) in the folder $(1).
conda_install = micromamba create --quiet --yes --override-channels --channel conda-forge \
    --prefix $(1) $(2)

.PHONY: deps
deps: ## Install the Debian packages that the other goals need
	@:

# However parallel it is, make updates an included file, and restarts, before it begins any goal.
ifeq ($(if $(call asked_for,deps bench-deps),asked)$(MAKE_RESTARTS),asked)
include $(BUILD)/deps.stamp
$(BUILD)/deps.stamp: deps
	@mk/deps.sh $(DEPS_SECTIONS)
	@mkdir -p $(@D) && touch $@
endif
