/* Sitemaps, their indexes, text lists, RSS and Atom, read as they arrive, gzipped or not. */
#ifndef SM_SITEMAP_SITEMAP_H
#define SM_SITEMAP_SITEMAP_H

#include "sitemapper/core.h"

/* Unpacked, and ten times what the protocol allows. Entries are limited only by this. */
#define SM_SITEMAP_MAX_BYTES ((size_t)500 << 20)

/* A longer entry is passed over, and reported at the end. */
#define SM_SITEMAP_MAX_LOCATION_BYTES (32 << 10)

typedef struct sm_sitemap sm_sitemap;

/* `location` is trimmed UTF-8, not yet resolved. A failure here ends the reading. */
typedef sm_status (*sm_sitemap_sink)(void *context, sm_str location, bool is_sitemap,
                                     sm_error *error);

/* Follows each entry of an XML document, whether or not that gave a location. */
typedef void (*sm_sitemap_date_sink)(void *context, sm_str lastmod);

/* `codings` is the reply's Content-Encoding. NULL when memory ran out. */
sm_sitemap *sm_sitemap_new(sm_str codings, sm_sitemap_sink sink, void *context);
void sm_sitemap_free(sm_sitemap *sitemap);

/* `lastmod` is trimmed, and empty if the entry has none. */
void sm_sitemap_want_dates(sm_sitemap *sitemap, sm_sitemap_date_sink sink);

/*
 * Damage is SM_ERR_FORMAT and excess SM_ERR_LIMIT; the entries before either were delivered, and
 * later calls repeat the failure. Finish only a body that arrived whole: the last line of a text
 * list needs no line break, so half a URL would pass for an entry.
 */
sm_status sm_sitemap_feed(sm_sitemap *sitemap, sm_str bytes, sm_error *error);
sm_status sm_sitemap_finish(sm_sitemap *sitemap, sm_error *error);

#endif
