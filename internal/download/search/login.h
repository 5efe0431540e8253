/* Recognises a page that asks for a login in place of what was requested. */
#ifndef SM_SEARCH_LOGIN_H
#define SM_SEARCH_LOGIN_H

#include "parse/url/url.h"
#include "sitemapper/page.h"

/*
 * True of a short page that offers no file, and has a password field or, as with single sign-on,
 * is on another site and has an address to return to in its query. `url` is the page's.
 */
bool sm_is_login_page(const sm_page *page, const sm_url *url);

#endif
