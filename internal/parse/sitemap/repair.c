#include "parse/sitemap/repair.h"

enum {
    MAX_REFERENCE_BYTES = 16
};

typedef enum verdict {
    NO,
    YES,
    TOO_SOON,
} verdict;

static verdict starts_with(sm_str text, sm_str prefix)
{
    for (size_t i = 0; i < prefix.len; i++) {
        if (i == text.len)
            return TOO_SOON;
        if (text.ptr[i] != prefix.ptr[i])
            return NO;
    }
    return YES;
}

static verdict starts_numeric_reference(sm_str text)
{
    verdict found = starts_with(text, SM_STR("&#"));
    if (found != YES)
        return found;
    bool is_hex = sm_str_starts_with(text, SM_STR("&#x"));
    size_t first_digit = is_hex ? 3 : 2;
    for (size_t i = first_digit; i < MAX_REFERENCE_BYTES; i++) {
        if (i == text.len)
            return TOO_SOON;
        if (is_hex ? sm_hex_value(text.ptr[i]) < 0 : !sm_is_digit(text.ptr[i]))
            return text.ptr[i] == ';' && i > first_digit ? YES : NO;
    }
    return NO;
}

static verdict starts_reference(sm_str text)
{
    static const sm_str predefined[] = {
        SM_STR_INIT("&amp;"),  SM_STR_INIT("&lt;"),   SM_STR_INIT("&gt;"),
        SM_STR_INIT("&quot;"), SM_STR_INIT("&apos;"),
    };
    for (size_t i = 0; i < SM_COUNT(predefined); i++) {
        verdict found = starts_with(text, predefined[i]);
        if (found != NO)
            return found;
    }
    return starts_numeric_reference(text);
}

/* Each copy_ function returns how many bytes it used, and 0 if it has to see more. */

static size_t copy_ampersand(sm_str text, sm_buf *out)
{
    verdict found = starts_reference(text);
    if (found == TOO_SOON)
        return 0;
    sm_buf_add(out, found == YES ? SM_STR("&") : SM_STR("&amp;"));
    return 1;
}

static size_t copy_section_start(sm_repair *repair, sm_str text, sm_buf *out)
{
    static const struct {
        sm_str start;
        sm_str mended;
        sm_str end;
    } sections[] = {
        {SM_STR_INIT("<![CDATA["), SM_STR_INIT("<![CDATA["), SM_STR_INIT("]]>")},
        {SM_STR_INIT("<!--"), SM_STR_INIT("<!--"), SM_STR_INIT("-->")},
        {SM_STR_INIT("<!doctype"), SM_STR_INIT("<!DOCTYPE"), {NULL, 0}},
        {SM_STR_INIT("<?"), SM_STR_INIT("<?_"), SM_STR_INIT("?>")},
    };
    for (size_t i = 0; i < SM_COUNT(sections); i++) {
        verdict found = starts_with(text, sections[i].start);
        if (found == TOO_SOON)
            return 0;
        if (found == YES) {
            sm_buf_add(out, sections[i].mended);
            repair->verbatim_end = sections[i].end;
            return sections[i].start.len;
        }
    }
    sm_buf_add_char(out, '<');
    return 1;
}

static size_t copy_verbatim(sm_repair *repair, sm_str text, sm_buf *out)
{
    sm_str end = repair->verbatim_end;
    const char *found = memmem(text.ptr, text.len, end.ptr, end.len);
    size_t len = text.len - SM_MIN(text.len, end.len - 1);
    if (found) {
        len = (size_t)(found - text.ptr) + end.len;
        repair->verbatim_end = SM_ABSENT;
    }
    sm_buf_append(out, text.ptr, len);
    return len;
}

/* How much comes before the next `&`, `<!` or `<?`. A NUL follows `text`. */
static size_t ordinary_len(sm_str text)
{
    size_t len = strcspn(text.ptr, "&!?");
    while (len < text.len && text.ptr[len] != '&') {
        if (len && text.ptr[len - 1] == '<')
            return len - 1;
        len += 1 + strcspn(text.ptr + len + 1, "&!?");
    }
    bool may_start_section = len == text.len && text.ptr[len - 1] == '<';
    return len - may_start_section;
}

static size_t copy_some(sm_repair *repair, sm_str text, sm_buf *out)
{
    if (repair->verbatim_end.ptr)
        return copy_verbatim(repair, text, out);
    size_t len = ordinary_len(text);
    sm_buf_append(out, text.ptr, len);
    if (len)
        return len;
    return text.ptr[0] == '&' ? copy_ampersand(text, out) : copy_section_start(repair, text, out);
}

void sm_repair_deinit(sm_repair *repair)
{
    sm_buf_deinit(&repair->input);
}

bool sm_repair_feed(sm_repair *repair, sm_str text, sm_buf *out)
{
    sm_buf_add(&repair->input, text);
    sm_str rest = {sm_buf_text(&repair->input), repair->input.len};
    if (repair->input.failed)
        return false;

    for (size_t used = 1; rest.len && used; rest = sm_str_drop(rest, used))
        used = copy_some(repair, rest, out);
    sm_buf_drop(&repair->input, repair->input.len - rest.len);
    return !out->failed;
}

sm_str sm_repair_rest(const sm_repair *repair)
{
    return sm_buf_str(&repair->input);
}
