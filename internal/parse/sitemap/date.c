#include "parse/sitemap/date.h"

#include <time.h>

#include "base/str.h"

enum {
    MINUTE_S = 60,
    HOUR_S = 60 * MINUTE_S,
    DAY_S = 24 * HOUR_S,
    WESTERNMOST_ZONE_S = -12 * HOUR_S,
};

static bool take(const char **rest, const char *format, struct tm *parts)
{
    const char *end = strptime(*rest, format, parts);
    *rest = end ? end : *rest;
    return end;
}

int64_t sm_date_latest(sm_str text)
{
    char copy[64] = {0};
    if (!text.len || text.len >= sizeof copy)
        return 0;
    const char *rest = memcpy(copy, text.ptr, text.len);
    struct tm parts = {.tm_gmtoff = WESTERNMOST_ZONE_S};
    if (!take(&rest, "%Y-%m-%d", &parts))
        return 0;
    int64_t length_s = DAY_S;
    if (take(&rest, "T%H:%M", &parts) || take(&rest, " %H:%M", &parts))
        length_s = take(&rest, ":%S", &parts) ? 1 : MINUTE_S;
    if (*rest == '.')
        rest += 1 + strspn(rest + 1, "0123456789");
    take(&rest, "%z", &parts);
    int64_t zone_s = parts.tm_gmtoff;
    int64_t latest = timegm(&parts) - zone_s + length_s - 1;
    return rest == copy + text.len ? SM_MAX(latest, 0) : 0;
}
