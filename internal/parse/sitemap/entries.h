/* The way out for entries, which the XML and text readers share. */
#ifndef SM_SITEMAP_ENTRIES_H
#define SM_SITEMAP_ENTRIES_H

#include "base/buf.h"
#include "parse/sitemap/sitemap.h"

typedef struct sm_entries {
    sm_sitemap_sink sink;
    sm_sitemap_date_sink date_sink; /* may be NULL */
    void *context;
    bool sink_failed;
    uint64_t delivered;
    uint64_t too_long;
} sm_entries;

/* An entry's text as it arrives. A zeroed one is empty. */
typedef struct sm_location {
    sm_buf text;
    bool is_too_long;
} sm_location;

void sm_location_add(sm_location *location, sm_str text);
void sm_location_reset(sm_location *location);

/* Trimmed. */
sm_str sm_location_str(const sm_location *location);

bool sm_location_is_http(const sm_location *location);

/* Passes over an empty location, and counts one that is too long. */
sm_status sm_entries_deliver(sm_entries *entries, const sm_location *location, bool is_sitemap,
                             sm_error *error);

#endif
