/* A page as gocrawl's line. */
#ifndef SM_EXPORT_GOCRAWL_LINE_H
#define SM_EXPORT_GOCRAWL_LINE_H

#include "base/hash.h"
#include "base/id.h"
#include "sitemapper/page.h"

/* A line starts with this and the id. */
#define SM_GOCRAWL_LINE_START "{\"id\":\""

typedef struct sm_recent_url {
    XXH128_hash_t hash;
    sm_id md5;
} sm_recent_url;

/* One for each thread. A zeroed one is ready for use. */
typedef struct sm_gocrawl_encoder {
    sm_buf url;
    sm_buf from; /* what all links of the page say of their source */
    sm_buf ids;  /* the hashes and ids of the page's links */
    sm_buf seen; /* a hash table of the ids in outPages, by their first eight bytes */
    sm_recent_url recent[1 << 16];
} sm_gocrawl_encoder;

void sm_gocrawl_encoder_deinit(sm_gocrawl_encoder *encoder);

/* Appends the line with its newline, and gives its id. Sets `failed` if memory runs out. */
void sm_gocrawl_add_line(sm_gocrawl_encoder *encoder, const sm_page *page, sm_buf *buf, sm_id *id);

#endif
