#include "crawl/redis/scripts.h"

#include "base/embed.h"

/* With this first line, a Redis that is out of memory refuses a script whole, never half-way. */
#define FLAGS(flags) ".ascii \"#!lua flags=" flags "\\n\"\n"
#define LUA(name)    SM_EMBED_FILE("internal/crawl/redis/lua/" name ".lua")

SM_EMBED(sm_redis_join_script, FLAGS("no-cluster") LUA("state") LUA("join"));
SM_EMBED(sm_redis_update_script,
         FLAGS("no-cluster") LUA("state") LUA("marks") LUA("queue") LUA("turns") LUA("update"));
SM_EMBED(sm_redis_progress_script, FLAGS("no-cluster,no-writes") LUA("state") LUA("progress"));
SM_EMBED(sm_redis_delete_script, FLAGS("no-cluster,allow-oom") LUA("state") LUA("delete"));
