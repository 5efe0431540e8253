/* Reads a sitemap in pieces, for the tests, the public suite and the fuzzer. */
#ifndef TEST_SITEMAP_READING_H
#define TEST_SITEMAP_READING_H

#include "base/buf.h"
#include "parse/sitemap/date.h"
#include "parse/sitemap/sitemap.h"

typedef struct reading {
    sm_buf entries; /* each followed by a space, and a sitemap marked by a leading @ */
    size_t pages;
    size_t sitemaps;
    int64_t date_sum;
    sm_error error;
} reading;

static inline sm_status note_entry(void *context, sm_str location, bool is_sitemap, sm_error *error)
{
    (void)error;
    reading *result = context;
    result->pages += !is_sitemap;
    result->sitemaps += is_sitemap;
    sm_buf_add_text(&result->entries, is_sitemap ? "@" : "");
    sm_buf_add(&result->entries, location);
    sm_buf_add_char(&result->entries, ' ');
    return SM_OK;
}

static inline void note_date(void *context, sm_str lastmod)
{
    ((reading *)context)->date_sum += sm_date_latest(lastmod);
}

/* Feeds `first` bytes, and then `step` at a time. The caller frees the entries. */
static inline reading read_in_pieces(const char *codings, sm_str body, size_t first, size_t step)
{
    reading result = {0};
    sm_sitemap *sitemap = sm_sitemap_new(sm_str_of(codings), note_entry, &result);
    sm_sitemap_want_dates(sitemap, note_date);
    sm_sitemap_feed(sitemap, sm_str_take(body, first), NULL);
    for (body = sm_str_drop(body, first); body.len; body = sm_str_drop(body, step))
        sm_sitemap_feed(sitemap, sm_str_take(body, step), NULL);
    sm_sitemap_finish(sitemap, &result.error);
    sm_sitemap_free(sitemap);
    return result;
}

#endif
