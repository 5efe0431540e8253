/*
 * The rules of a _redirects file, as Netlify reads them. Cloudflare Pages and GitLab Pages take
 * parts of the same syntax:
 *
 *     FROM [NAME=VALUE...] TO [STATUS[!]] [CONDITION=VALUE...]
 *
 * FROM may have a splat (*) and placeholders (:name), which TO uses as :splat and :name.
 */
#ifndef SM_REDIRECTS_REDIRECTS_H
#define SM_REDIRECTS_REDIRECTS_H

#include "parse/url/url.h"

typedef struct sm_redirect_rule {
    sm_str path;  /* percent-encoded, without a final slash */
    sm_str query; /* the NAME=VALUE fields */
    sm_str to;
    uint32_t line;
    uint16_t status;
    bool is_forced;  /* it applies even where a file exists */
    bool is_pattern; /* `path` has a splat or a placeholder */
} sm_redirect_rule;

/* A zeroed one has no rules. */
typedef struct sm_redirect_rules {
    sm_redirect_rule *items; /* patterns by line, then the others by path and line */
    size_t count;
    size_t pattern_count;
    bool has_forced;
    uint32_t first_bad_line; /* hosts pass over a line that is no rule; 0 if there is none */
} sm_redirect_rules;

/*
 * Reads UTF-8 `text`, which must outlive the rules, into `arena`. Rules for other hosts than that
 * of `site`, or only for some visitors, are left out.
 */
sm_redirect_rules sm_redirect_rules_parse(sm_str text, const sm_url *site, sm_arena *arena);

/* The first rule that matches `url`, or NULL. Appends its target, perhaps relative, to `to`. */
const sm_redirect_rule *sm_redirect_rules_apply(const sm_redirect_rules *rules, const sm_url *url,
                                                sm_buf *to);

#endif
