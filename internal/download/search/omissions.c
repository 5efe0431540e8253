#include "download/search/omissions.h"

#include <stdio.h>

static const struct {
    sm_level level;
    const char *noun;
    const char *cause;
} wordings[SM_OMISSION_COUNT] = {
    [SM_OMITTED_NO_LISTING] = {SM_LEVEL_WARNING, "folder", " that answered with no listing"},
    [SM_OMITTED_HTML] = {SM_LEVEL_NOTICE, "HTML file", " (see --html)"},
    [SM_OMITTED_ROBOTS] = {SM_LEVEL_WARNING, "URL", " because of robots.txt (see --ignore-robots)"},
    [SM_OMITTED_LOOP] = {SM_LEVEL_WARNING, "loop",
                         " of symbolic links, from the fifth round on (see --no-trap-guard)"},
    [SM_OMITTED_TRAP] = {SM_LEVEL_WARNING, "URL",
                         " in what looks like an endless space (see --no-trap-guard)"},
    [SM_OMITTED_ACTION] = {SM_LEVEL_WARNING, "URL",
                           " that may be actions, such as logging out (see --follow-actions)"},
    [SM_OMITTED_LIMIT] = {SM_LEVEL_NOTICE, "URL", " past --max-pages"},
    [SM_OMITTED_OUTSIDE] = {SM_LEVEL_NOTICE, "file",
                            " outside the start folder (see --linked-files)"},
    [SM_OMITTED_DEAD_LINK] = {SM_LEVEL_NOTICE, "dead link", ""},
};

/* Keeps the first URLs in byte order, so that each run names the same. */
void sm_omissions_add(sm_omissions *omissions, sm_omission why, sm_str url)
{
    sm_str *urls = omissions->kinds[why].urls;
    size_t at = SM_MIN(omissions->kinds[why].count, (size_t)SM_OMISSIONS_NAMED);
    omissions->kinds[why].count++;
    for (; at && sm_str_compare(url, urls[at - 1]) < 0; at--) {
        if (at < SM_OMISSIONS_NAMED)
            urls[at] = urls[at - 1];
    }
    if (at < SM_OMISSIONS_NAMED)
        urls[at] = url;
}

void sm_omissions_tell(const sm_omissions *omissions, const sm_download_observer *observer)
{
    char text[SM_MAX_URL_BYTES + 8];
    for (size_t why = 0; why < SM_OMISSION_COUNT && observer->message; why++) {
        size_t count = omissions->kinds[why].count;
        if (!count)
            continue;
        snprintf(text, sizeof text, "left out %zu %s%s%s", count, wordings[why].noun,
                 count == 1 ? "" : "s", wordings[why].cause);
        observer->message(observer->context, wordings[why].level, text);
        for (size_t i = 0; i < count && i <= SM_OMISSIONS_NAMED; i++) {
            if (i < SM_OMISSIONS_NAMED)
                snprintf(text, sizeof text, "  %.*s", SM_STR_ARG(omissions->kinds[why].urls[i]));
            else
                snprintf(text, sizeof text, "  and %zu more", count - i);
            observer->message(observer->context, SM_LEVEL_NOTICE, text);
        }
    }
}
