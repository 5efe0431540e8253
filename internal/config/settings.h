/* A config as crawl.json keeps it, driven by the option table. */
#ifndef SM_CONFIG_SETTINGS_H
#define SM_CONFIG_SETTINGS_H

#include <yajl/yajl_tree.h>

#include "base/buf.h"
#include "sitemapper/options.h"

/* Refuses values out of range and settings that contradict each other. */
sm_status sm_settings_check(const sm_config *config, sm_error *error);

/*
 * A JSON object of what differs from the defaults, by option name. A value that holds a secret
 * becomes {"secret": LABEL}, where the label is a header's name, a bare URL or empty.
 */
void sm_settings_add_json(const sm_config *config, sm_buf *out);

/* The same for just the settings that decide which URLs are crawled and what records hold. */
void sm_settings_add_scope_json(const sm_config *config, sm_buf *out);

/* One value. With `mark_secrets` it is as in the first of those; else a secret is its label. */
void sm_setting_add_json(const sm_option *option, const sm_config *config, bool mark_secrets,
                         sm_buf *out);

/* Does the work of sm_config_resume, given what crawl.json holds. Copies what it takes. */
sm_status sm_settings_merge(sm_config *config, sm_list start_urls, yajl_val stored,
                            sm_error *error);

/* Sets `name` to an SM_OPTION_FACTS option that differs from its stored value, or to NULL. */
sm_status sm_settings_find_other_facts(const sm_config *config, yajl_val stored, const char **name,
                                       sm_error *error);

/* After a merge, for a crawl that its stored page limit ended: resuming removes that limit. */
void sm_settings_lift_page_limit(sm_config *config);

/* `config` itself, or `copy`, which borrows from it, if some of its settings imply others. */
const sm_config *sm_settings_with_implied(const sm_config *config, sm_config *copy);

#endif
