# `make` builds the command and the library; `make help` lists the other targets. V=1 shows commands.

BUILD ?= build
SHARED ?= ../shared
PYTHON ?= /usr/bin/python3
CFLAGS ?= -O2 -g
MAKEFLAGS += --no-builtin-rules --no-print-directory
# Parallel by default, except that `make clean GOAL` must go in order.
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += --jobs=$(shell nproc)
endif

# Rises with each release that changes a public struct or function.
SOVERSION := 1

PACKAGES := libcurl libcrypto expat yajl libdeflate zlib libbrotlidec libzstd libidn2 libpcre2-8 \
            yaml-0.1 sqlite3 hiredis gumbo libmicrohttpd
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wundef -Wstrict-prototypes \
            -Wmissing-prototypes -Wwrite-strings
# Expanded on first use, so that goals which compile nothing need no packages.
PACKAGE_CFLAGS = $(eval PACKAGE_CFLAGS := $(shell pkg-config --cflags $(PACKAGES)))$(PACKAGE_CFLAGS)
PACKAGE_LIBS = $(eval PACKAGE_LIBS := $(shell pkg-config --libs $(PACKAGES)) -lunistring)$(PACKAGE_LIBS)
SM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Iinclude -Iinternal $(PACKAGE_CFLAGS) $(CPPFLAGS)
SM_CFLAGS = -std=c11 -pthread -fPIC -fvisibility=hidden $(WARNINGS) $(CFLAGS)
SM_LIBS = -Wl,--as-needed $(PACKAGE_LIBS) -lm $(LDLIBS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
# Names what a command makes, in place of the command, unless V=1.
brief = $(if $(V),,@echo "  $@";)
link = $(brief) $(CC) $(SM_CFLAGS) $(LDFLAGS) -o $@ $^ $(SM_LIBS)

LIB_SOURCES := $(wildcard internal/*/*.c internal/*/*/*.c)
LIB_OBJECTS := $(call objects,$(LIB_SOURCES))
# Every part, internal symbols included: what the command and the tests link.
PARTS := $(BUILD)/obj/parts.a

.PHONY: all clean help
.DELETE_ON_ERROR:
.PRECIOUS: $(BUILD)/obj/%.o $(BUILD)/fuzz/%

all: $(BUILD)/sitemapper $(BUILD)/libsitemapper.a $(BUILD)/libsitemapper.so ## Build the command and the library

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(brief) $(CC) $(SM_CPPFLAGS) $(SM_CFLAGS) -MMD -MP -c -o $@ $<

$(PARTS): $(LIB_OBJECTS)
	@rm -f $@
	$(brief) $(AR) qcs $@ $^

$(BUILD)/sitemapper: $(call objects,$(wildcard cmd/*.c)) $(PARTS)
	$(link)

# One object, so that internal symbols can be made local as they are in the shared library.
$(BUILD)/libsitemapper.a: $(LIB_OBJECTS)
	$(brief) $(LD) -r -o $(BUILD)/obj/sitemapper.o $^
	@objcopy --localize-hidden $(BUILD)/obj/sitemapper.o
	@$(AR) rcs $@ $(BUILD)/obj/sitemapper.o

$(BUILD)/libsitemapper.so: $(LIB_OBJECTS)
	$(link) -shared -Wl,-soname,libsitemapper.so.$(SOVERSION)
	@ln -sf libsitemapper.so $@.$(SOVERSION)

clean: ## Remove everything built
	rm -rf $(BUILD)

help: ## List the targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' Makefile mk/*.mk | expand -t 14

include $(wildcard mk/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
