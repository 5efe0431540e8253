/* The Lua under lua/, as C strings. */
#ifndef SM_REDIS_SCRIPTS_H
#define SM_REDIS_SCRIPTS_H

extern const char sm_redis_join_script[];
extern const char sm_redis_update_script[];
extern const char sm_redis_progress_script[];
extern const char sm_redis_delete_script[];

#endif
