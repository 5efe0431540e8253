/* The host that stands in where a folder's site has no name. No request goes to it. */
#ifndef SM_URL_MADE_UP_H
#define SM_URL_MADE_UP_H

#include "parse/url/url.h"

/* Further folders get subdomains of it. */
#define SM_MADE_UP_HOST "folder.localhost"

bool sm_url_has_made_up_host(const sm_url *url);

/* For the user's patterns, which must not match a name that the user never gave. */
sm_str sm_url_without_made_up_origin(sm_str url);

#endif
