#include "parse/url/made_up.h"

bool sm_url_has_made_up_host(const sm_url *url)
{
    return sm_str_equal(sm_url_host(url), SM_STR(SM_MADE_UP_HOST)) ||
           sm_str_ends_with(sm_url_host(url), SM_STR("." SM_MADE_UP_HOST));
}

sm_str sm_url_without_made_up_origin(sm_str url)
{
    sm_url parts;
    if (!sm_url_split(url, &parts) || !sm_url_has_made_up_host(&parts))
        return url;
    return sm_str_drop(url, sm_url_origin(&parts).len);
}
