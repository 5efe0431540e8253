# Installing, and the Debian package.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
ZSHDIR ?= $(DATADIR)/zsh/site-functions

VERSION := $(shell sed -n 's/.*define SM_VERSION "\(.*\)"/\1/p' include/sitemapper/core.h)
LIBRARY_FILE := libsitemapper.so.$(SOVERSION).$(VERSION)
HEADERS := $(patsubst include/%,%,$(wildcard include/*.h include/sitemapper/*.h))
GENERATED := $(BUILD)/share/sitemapper.1 $(addprefix $(BUILD)/share/sitemapper.,bash zsh fish)

$(BUILD)/share/sitemapper.1: $(BUILD)/sitemapper
	@mkdir -p $(@D)
	$< manual >$@

$(BUILD)/share/sitemapper.%: $(BUILD)/sitemapper
	@mkdir -p $(@D)
	$< completions $* >$@

# Calls $(1) with the mode, source and destination of each file that is installed as it is.
define each_file
$(call $(1),755,$(BUILD)/sitemapper,$(BINDIR)/sitemapper)
$(call $(1),644,$(BUILD)/libsitemapper.a,$(LIBDIR)/libsitemapper.a)
$(call $(1),644,$(BUILD)/libsitemapper.so,$(LIBDIR)/$(LIBRARY_FILE))
$(call $(1),644,$(BUILD)/share/sitemapper.pc,$(LIBDIR)/pkgconfig/sitemapper.pc)
$(call $(1),644,$(BUILD)/share/sitemapper.1,$(DATADIR)/man/man1/sitemapper.1)
$(call $(1),644,$(BUILD)/share/sitemapper.bash,$(DATADIR)/bash-completion/completions/sitemapper)
$(call $(1),644,$(BUILD)/share/sitemapper.zsh,$(ZSHDIR)/_sitemapper)
$(call $(1),644,$(BUILD)/share/sitemapper.fish,$(DATADIR)/fish/vendor_completions.d/sitemapper.fish)
$(foreach header,$(HEADERS),$(call $(1),644,include/$(header),$(INCLUDEDIR)/$(header)))
endef

define install_file
@install -v -D -m $(1) $(2) '$(DESTDIR)$(3)'

endef

define remove_file
@rm -v -f '$(DESTDIR)$(3)'

endef

LIBRARY_LINKS = '$(DESTDIR)$(LIBDIR)/libsitemapper.so.$(SOVERSION)' \
    '$(DESTDIR)$(LIBDIR)/libsitemapper.so'
# Only root's install into the running system has a loader cache to refresh.
refresh_loader = @if [ -z '$(DESTDIR)' ] && [ "$$(id -u)" = 0 ]; then ldconfig || true; fi

.PHONY: install uninstall deb $(BUILD)/share/sitemapper.pc

# Made afresh each time, as it holds PREFIX.
$(BUILD)/share/sitemapper.pc: packaging/sitemapper.pc.in
	@mkdir -p $(@D)
	@rm -f $@
	@sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' \
	    -e 's|@VERSION@|$(VERSION)|' -e 's|@LIBS@|$(strip $(PACKAGE_LIBS))|' $< >$@

install: all $(GENERATED) $(BUILD)/share/sitemapper.pc ## Install under PREFIX, within DESTDIR if set
	$(call each_file,install_file)
	@for link in $(LIBRARY_LINKS); do ln -v -sf $(LIBRARY_FILE) "$$link"; done
	$(refresh_loader)

uninstall: ## Remove what install put there
	$(call each_file,remove_file)
	@rm -v -f $(LIBRARY_LINKS)
	@rmdir '$(DESTDIR)$(INCLUDEDIR)/sitemapper' 2>/dev/null || true
	$(refresh_loader)

DEB_ROOT := $(BUILD)/deb/debian/sitemapper

deb: all $(GENERATED) ## Build a Debian package in the build folder
	@rm -rf $(BUILD)/deb
	@$(MAKE) --silent install DESTDIR=$(DEB_ROOT) PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) \
	    ZSHDIR=/usr/share/zsh/vendor-completions >/dev/null
	@packaging/deb.sh $(VERSION) $(SOVERSION) $(BUILD)/deb $(BUILD)
