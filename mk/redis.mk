# The Lua that runs inside Redis, which scripts.c embeds.

$(call objects,internal/redis/scripts.c): $(wildcard internal/redis/lua/*.lua)
