/* What must hold of any bytes that a server sends as a bucket listing or a Content-Disposition. */
#ifndef TEST_DOWNLOAD_SERVER_TEXT_H
#define TEST_DOWNLOAD_SERVER_TEXT_H

#include "download/mirror/disposition.h"
#include "download/plan/paths.h"
#include "download/search/bucket.h"

static inline bool names_a_safe_file(sm_str header)
{
    sm_arena arena = {0};
    sm_buf path = {0};
    sm_str name = sm_disposition_name(header, &arena);
    sm_buf_add_text(&path, "d/f");
    if (name.ptr)
        sm_path_rename(&path, name);
    const char *text = sm_buf_text(&path);
    bool holds =
        !sm_path_fault(sm_buf_str(&path)) && strrchr(text, '/') == text + 1 && text[2] != '.';
    sm_buf_deinit(&path);
    sm_arena_deinit(&arena);
    return holds;
}

/* Each link is in the bucket, and as the URL parser would write it. */
static inline bool links_into_its_bucket(sm_str body)
{
    sm_arena arena = {0};
    sm_page page = {.url = SM_STR("http://a/b?delimiter=/")};
    bool holds = sm_bucket_read(body, SM_LINK_INTERNAL, &page, &arena, NULL) == SM_OK;
    for (size_t i = 0; holds && i < page.link_count; i++) {
        sm_str link = page.links[i].url;
        sm_resolved parsed;
        holds = sm_str_starts_with(link, SM_STR("http://a/b/")) &&
                sm_url_resolve(link, NULL, NULL, &arena, &parsed) == SM_URL_HTTP &&
                sm_str_equal(parsed.url.text, link);
    }
    sm_arena_deinit(&arena);
    return holds;
}

#endif
