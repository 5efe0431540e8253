/* Writers receive what a crawl finds. A live crawl and the replay of a stored one make the same
 * calls. */
#ifndef SITEMAPPER_WRITER_H
#define SITEMAPPER_WRITER_H

#include "sitemapper/page.h"
#include "sitemapper/stats.h"

/* What is known before the first page. It lives until `finish` returns. */
typedef struct sm_crawl_info {
    sm_list start_urls;    /* normalised */
    sm_list extract_names; /* in the order of every page's `extracted` */
    unsigned extras;       /* SM_EXTRA_ bits */
    const char *dir;       /* the crawl folder that `saved` is relative to, or NULL */
} sm_crawl_info;

/*
 * Any operation may be NULL, and a failure ends the run. Calls to one writer never overlap, with
 * one exception: a writer with `local_new` has state for each worker, and gets `page`, `skip` and
 * `seed` from all workers at once. Those three then touch only `local`, and `flush` hands it on.
 * Workers flush after a few dozen pages, within a fraction of a second, and before `finish`.
 */
typedef struct sm_writer_ops {
    sm_status (*start)(void *self, const sm_crawl_info *info, sm_error *error);
    void *(*local_new)(void *self); /* NULL means out of memory */
    sm_status (*page)(void *self, void *local, const sm_page *page, sm_error *error);
    sm_status (*skip)(void *self, void *local, const sm_skip *skip, sm_error *error);
    sm_status (*seed)(void *self, void *local, const sm_seed *seed, sm_error *error);
    sm_status (*flush)(void *self, void *local, sm_error *error);
    /* Stores what was flushed, before a shared crawl reports those pages as done. */
    sm_status (*sync)(void *self, sm_error *error);
    void (*local_free)(void *self, void *local);
    /* Follows every successful `start`, also when the crawl stopped early or failed. */
    sm_status (*finish)(void *self, const sm_stats *stats, sm_error *error);
    void (*destroy)(void *self);
} sm_writer_ops;

typedef struct sm_writer {
    const sm_writer_ops *ops;
    void *self;
} sm_writer;

/*
 * Writes the page's line of pages.jsonl, without the newline, as snprintf would, and returns its
 * whole length; 0 if memory ran out.
 */
SM_API size_t sm_page_json(const sm_page *page, char *room, size_t size);

/* Harmless on a zeroed writer. */
SM_API void sm_writer_destroy(sm_writer writer);

#endif
