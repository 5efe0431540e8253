/* Which sites belong to the crawl, what their URLs are called, and which of them are wanted. */
#ifndef SM_SCOPE_SCOPE_H
#define SM_SCOPE_SCOPE_H

#include "parse/url/url.h"
#include "scope/sessions.h"
#include "sitemapper/config.h"
#include "sitemapper/page.h"

/* Shared by all threads. */
typedef struct sm_scope sm_scope;

/* A thread's own match data and caches for a scope. */
typedef struct sm_scope_view sm_scope_view;

/* Compiles the config's rules. No site is internal yet. */
sm_status sm_scope_new(const sm_config *config, sm_scope **out, sm_error *error);
void sm_scope_free(sm_scope *scope);

/*
 * Makes the site of `url` internal, from any thread. A `named` site is one the user gave, and may
 * have credentials. `added`, which may be NULL, says whether the site was new.
 */
sm_status sm_scope_add_site(sm_scope *scope, const sm_url *url, bool named, bool *added,
                            sm_error *error);

/* The detector of session ids that sm_scope_rewrite uses. The crawl feeds it. */
sm_sessions *sm_scope_sessions(sm_scope *scope);

/* NULL when memory ran out. */
sm_scope_view *sm_scope_view_new(sm_scope *scope);
void sm_scope_view_free(sm_scope_view *view);

/*
 * Applies rewrite rules, then drops parameters and session ids if the URL is internal. New text
 * goes into `arena`. Call it once for a URL: a rule may match its own result.
 */
void sm_scope_rewrite(sm_scope_view *view, sm_resolved *resolved, sm_arena *arena);

bool sm_scope_is_internal(sm_scope_view *view, const sm_url *url);

/* One of the four http(s) link types. */
sm_link_type sm_scope_link_type(sm_scope_view *view, const sm_url *url);

/*
 * Whether credentials and custom headers may go to `url`: a named site, with or without "www.",
 * and over http only if it was named with http.
 */
bool sm_scope_may_authenticate(sm_scope_view *view, const sm_url *url);

/*
 * SM_SKIP_FILTER by include, exclude and path rules; SM_SKIP_ACTION in a logged-in crawl; else
 * SM_SKIP_NONE. To another site's URL only the exclude rules apply, and the action rule if
 * credentials would go there.
 */
sm_skip_reason sm_scope_judge(sm_scope_view *view, const sm_url *url);

/* The same by the exclude and action rules alone, which hold for more than pages. */
sm_skip_reason sm_scope_forbids(sm_scope_view *view, const sm_url *url);

#endif
