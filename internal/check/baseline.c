#include "check/baseline.h"

#include "base/utf8.h"
#include "config/url_list.h"

/* Goes before what is not a URL, so that it cannot be taken for a comment or a stray line. */
#define INVALID_MARK "invalid:"

static bool has_prefix(sm_str line, const char *prefix)
{
    return sm_str_starts_with_nocase(line, sm_str_of(prefix));
}

sm_status sm_baseline_check(sm_list lines, sm_error *error)
{
    for (size_t i = 0; i < lines.count; i++) {
        sm_str line = sm_str_of(lines.items[i]);
        if (!has_prefix(line, "/") && !has_prefix(line, "http:") && !has_prefix(line, "https:") &&
            !has_prefix(line, INVALID_MARK))
            return sm_fail(error, SM_ERR_USAGE,
                           "--baseline: '%.80s' is no path or URL; make the file with --format "
                           "baseline, and begin a comment with #",
                           line.ptr);
    }
    return SM_OK;
}

void sm_baseline_deinit(sm_baseline *baseline)
{
    sm_interner_deinit(&baseline->entries);
    sm_buf_deinit(&baseline->scratch);
}

static bool is_home(const sm_baseline *baseline, const sm_url *url)
{
    return sm_str_equal(sm_url_site(url), baseline->home_sites[0]) ||
           sm_str_equal(sm_url_site(url), baseline->home_sites[1]);
}

static void add_normalised(const sm_baseline *baseline, sm_str text, const sm_url *base,
                           sm_buf *out)
{
    SM_SCOPED(sm_arena) arena = {0};
    sm_resolved resolved;
    if (sm_url_resolve(text, base, NULL, &arena, &resolved) == SM_URL_HTTP) {
        const sm_url *url = &resolved.url;
        bool is_own =
            (base && has_prefix(text, "/") && !has_prefix(text, "//")) || is_home(baseline, url);
        /* A path that begins with two slashes would read as a host. */
        if (is_own && has_prefix(sm_url_path(url), "//"))
            sm_buf_add_text(out, "/.");
        sm_buf_add(out, is_own ? sm_url_target(url) : url->text);
        if (resolved.fragment.ptr)
            sm_buf_printf(out, "#%.*s", SM_STR_ARG(resolved.fragment));
    } else {
        sm_buf_add_text(out, INVALID_MARK);
        sm_utf8_add_masked(out, text);
    }
    out->failed |= arena.failed;
}

void sm_baseline_add_line(const sm_baseline *baseline, sm_str url, sm_buf *out)
{
    add_normalised(baseline, url, NULL, out);
}

bool sm_baseline_load(sm_baseline *baseline, sm_list lines)
{
    sm_buf *entry = &baseline->scratch;
    sm_url any_site;
    sm_url_split(SM_STR("https://site/"), &any_site);
    for (size_t i = 0; i < lines.count; i++) {
        sm_str line = sm_str_of(lines.items[i]);
        entry->len = 0;
        if (has_prefix(line, INVALID_MARK))
            sm_buf_add(entry, line);
        else
            add_normalised(baseline, sm_line_without_comment(line), &any_site, entry);
        sm_interner_add(&baseline->entries, sm_buf_str(entry));
    }
    return !entry->failed && !baseline->entries.failed;
}

bool sm_baseline_has(sm_baseline *baseline, sm_str url)
{
    if (baseline->entries.count == 0)
        return false;
    sm_buf_reset(&baseline->scratch);
    sm_baseline_add_line(baseline, url, &baseline->scratch);
    return sm_interner_find(&baseline->entries, sm_buf_str(&baseline->scratch)) != SM_NOT_INTERNED;
}
