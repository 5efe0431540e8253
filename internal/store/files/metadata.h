/* crawl.json: what a crawl is, and how it ended. */
#ifndef SM_FILES_METADATA_H
#define SM_FILES_METADATA_H

#include <yajl/yajl_tree.h>

#include "base/arena.h"
#include "base/buf.h"
#include "sitemapper/config.h"
#include "sitemapper/writer.h"

#define SM_TIME_TEXT_BYTES 32

typedef struct sm_metadata {
    sm_crawl_info info; /* without `dir` */
    sm_stats stats;     /* no counters while it says SM_END_RUNNING */
    bool compressed;
    bool is_shared; /* one process's part of a crawl, which after a fault may repeat a URL */
    bool is_of_this_version;
    const char *started_at;
    const char *scope_id;  /* equal for crawls that have the same start URLs and scope; or NULL */
    const char *access_id; /* see config/access_id.h; or NULL */
    yajl_val settings;     /* or NULL */

    yajl_val tree; /* owns the strings of a parsed one */
    sm_arena arena;
} sm_metadata;

/* `text` is a C string, and `path` is for messages. Refuses a newer format. */
sm_status sm_metadata_parse(const char *text, const char *path, sm_metadata *out, sm_error *error);
void sm_metadata_deinit(sm_metadata *metadata);

/* Whether this program wrote `text`, even if it is damaged or of a newer format. */
bool sm_metadata_is_ours(sm_str text);

/* The time as `started_at` spells it. */
void sm_metadata_now(char text[SM_TIME_TEXT_BYTES]);

/* Takes the settings and scope from `config`. */
void sm_metadata_add(sm_buf *out, const sm_metadata *metadata, const sm_config *config);

#endif
