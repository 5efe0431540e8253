/* A page of an S3-style bucket listing (ListObjects, version 1 or 2), read as a page of links. */
#ifndef SM_SEARCH_BUCKET_H
#define SM_SEARCH_BUCKET_H

#include "parse/html/media_type.h"
#include "parse/url/url.h"
#include "sitemapper/page.h"

/*
 * If `body` is such a listing, gives `page` its links, all of `type`: first the folder that it
 * lists, which is not to be followed, then the objects, the listings of subfolders and the next
 * page. A listing that cannot be read to its end also gets an error. All lives in `arena`.
 */
sm_status sm_bucket_read(sm_str body, sm_link_type type, sm_page *page, sm_arena *arena,
                         sm_error *error);

/* The URL of the folder that the page lists, or absent if sm_bucket_read gave it no links. */
sm_str sm_bucket_folder(const sm_page *page);

bool sm_bucket_is_next_page(const sm_page *page, sm_str link);

#endif
