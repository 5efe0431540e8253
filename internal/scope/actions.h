/* Links that do something when a logged-in visitor follows them. */
#ifndef SM_SCOPE_ACTIONS_H
#define SM_SCOPE_ACTIONS_H

#include "parse/url/url.h"
#include "sitemapper/config.h"

bool sm_actions_logged_in(const sm_config *config);

/* Whether a server would run a file with this extension, which has no dot. */
bool sm_is_script(sm_str extension);

bool sm_actions_named_by(const sm_url *url);

/*
 * Whether `url` could be an action even as an entry of a directory listing: a script that the
 * server runs, or the "log out" in the listing's frame.
 */
bool sm_actions_possible_in_listing(const sm_url *url);

#endif
