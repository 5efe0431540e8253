# Debian does not package CouchDB, so its tests use conda-forge's build.

COUCHDB_PREFIX ?= build/couchdb
export COUCHDB_PREFIX

.PHONY: couchdb
couchdb: ## Install CouchDB for its tests, where micromamba exists
	@if [ -x $(COUCHDB_PREFIX)/bin/couchdb ]; then :; \
	elif command -v micromamba >/dev/null; then \
	    $(call conda_install,$(abspath $(COUCHDB_PREFIX)),couchdb=3.3.1); \
	else \
	    echo "CouchDB is not installed, as there is no micromamba." >&2; \
	fi

# Elsewhere the tests skip what needs the server, and say so.
ifeq ($(CI),true)
test: couchdb
endif
