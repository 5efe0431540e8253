# The map's HTML, CSS and JavaScript, which assets.c embeds.

WEB := internal/view/web

$(call objects,internal/view/assets.c): $(wildcard $(WEB)/*.html $(WEB)/*.css $(WEB)/*.js)
# Link-time optimisation cannot see the symbols that its assembly defines.
$(call objects,internal/view/assets.c): SM_CFLAGS += -fno-lto

.PHONY: lint-web
lint: lint-web

# NODE_PATH lets Debian's eslint find its modules under a Node.js from elsewhere too.
lint-web:
	@NODE_PATH=/usr/share/nodejs eslint $(WEB)
	@tsc --project $(WEB)
