#include "parse/sitemap/entries.h"

#include "base/error.h"

void sm_location_add(sm_location *location, sm_str text)
{
    text = location->text.len ? text : sm_str_trim_start(text);
    size_t room = SM_SITEMAP_MAX_LOCATION_BYTES - location->text.len;
    sm_buf_add(&location->text, sm_str_take(text, room));
    if (text.len > room && sm_str_trim(sm_str_drop(text, room)).len)
        location->is_too_long = true;
}

void sm_location_reset(sm_location *location)
{
    sm_buf_reset(&location->text);
    location->is_too_long = false;
}

sm_str sm_location_str(const sm_location *location)
{
    return sm_str_trim(sm_buf_str(&location->text));
}

bool sm_location_is_http(const sm_location *location)
{
    sm_str text = sm_buf_str(&location->text);
    return sm_str_starts_with_nocase(text, SM_STR("https://")) ||
           sm_str_starts_with_nocase(text, SM_STR("http://"));
}

sm_status sm_entries_deliver(sm_entries *entries, const sm_location *location, bool is_sitemap,
                             sm_error *error)
{
    if (location->text.failed)
        return sm_fail_memory(error);
    entries->too_long += location->is_too_long;
    if (location->is_too_long || location->text.len == 0)
        return SM_OK;

    entries->delivered++;
    sm_status status =
        entries->sink(entries->context, sm_location_str(location), is_sitemap, error);
    entries->sink_failed = status != SM_OK;
    return status;
}
