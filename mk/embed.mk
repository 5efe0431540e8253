# The sources that embed other files with base/embed.h, of which the compiler knows nothing.

REDIS_SCRIPTS := $(call objects,internal/crawl/redis/scripts.c)
VIEW_ASSETS := $(call objects,internal/analyse/view/view.c)
PAGE_SCRIPTS := $(call objects,internal/net/render/tab.c)

$(REDIS_SCRIPTS): $(wildcard internal/crawl/redis/lua/*.lua)
$(VIEW_ASSETS): $(wildcard $(addprefix internal/analyse/view/web/*.,html css js))
$(PAGE_SCRIPTS): $(wildcard internal/net/render/page/*.js)

# Link-time optimisation cannot see the symbols that their assembly defines.
$(REDIS_SCRIPTS) $(VIEW_ASSETS) $(PAGE_SCRIPTS): SM_CFLAGS += -fno-lto
