/*
 * Local folders that stand in for sites. Each is mounted at a URL, and answers for what lies under
 * it as a static host would. Nothing outside a folder is ever opened.
 */
#ifndef SM_MOUNT_MOUNT_H
#define SM_MOUNT_MOUNT_H

#include "net/fetch/response.h"
#include "parse/redirects/redirects.h"
#include "parse/url/made_up.h"

#define SM_MOUNT_INDEX "index.html"
#define SM_MOUNT_RULES "_redirects"

typedef struct sm_mount {
    sm_url url;  /* its path ends in a slash */
    sm_str root; /* a real path that ends in a slash */
    sm_redirect_rules rules;
} sm_mount;

typedef struct sm_mounts {
    sm_mount *items;
    size_t count;
} sm_mounts;

/* Reads the "URL PATH" items of a config. The result lives in `arena`. */
sm_status sm_mounts_init(sm_mounts *mounts, sm_list sources, sm_arena *arena, sm_error *error);

/* The mount that answers for `url`, or NULL. */
const sm_mount *sm_mounts_find(const sm_mounts *mounts, const sm_url *url);

/* Whether `url` is on the site of a mount, but outside the path of every mount. */
bool sm_mounts_leave_out(const sm_mounts *mounts, const sm_url *url);

/* Appends the file path for `url`, whether or not it exists. False if it can name no file. */
bool sm_mount_add_path(const sm_mount *mount, const sm_url *url, sm_buf *path);

/* The same for a URL that sm_mount_list_pages gave: the path of its file. */
void sm_mount_add_page_path(const sm_mount *mount, const sm_url *url, sm_buf *path);

typedef sm_status (*sm_mount_visitor)(void *context, sm_str url, sm_error *error);

/* Gives one URL for each page and style sheet. Links to folders are not followed. */
sm_status sm_mount_list_pages(const sm_mount *mount, sm_mount_visitor visit, void *context,
                              sm_error *error);

/* Whether a file answers for `url`, with no help from the rules. */
bool sm_mount_has_file(const sm_mount *mount, const sm_url *url, sm_buf *scratch);

typedef struct sm_mount_request {
    const sm_url *url;
    bool wants_html;
    bool wants_other_types;
    uint64_t max_body_bytes;
    sm_buf *room; /* for the slices of the response */
} sm_mount_request;

/* Fails only for want of memory or descriptors: other trouble is in the response. */
sm_status sm_mount_serve(const sm_mount *mount, const sm_mount_request *request,
                         sm_response *response, sm_error *error);

/* The content type for the name of a page or a style sheet, else absent. */
sm_str sm_mount_type_of(sm_str name);

#endif
