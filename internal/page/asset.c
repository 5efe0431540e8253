#include "page/asset.h"

#include "parse/html/converter.h"
#include "parse/html/sniff.h"

/* CSS Syntax 3.2, without the encoding of the linking page. NULL stands for UTF-8. */
static const sm_encoding *find_encoding(sm_str *body, sm_str charset)
{
    const sm_encoding *encoding = sm_sniff_bom(body);
    if (!encoding && charset.ptr)
        encoding = sm_encoding_for_label(charset);
    sm_str rule = SM_STR("@charset \"");
    if (encoding || !sm_str_starts_with(*body, rule))
        return encoding;
    sm_str rest = sm_str_drop(*body, rule.len);
    encoding = sm_encoding_for_label(sm_str_cut(&rest, '"'));
    /* A rule that could be read as ASCII cannot be right about UTF-16. */
    return encoding && encoding->kind != SM_ENCODING_OPAQUE ? encoding : NULL;
}

void sm_collect_style_sheet(sm_collector *collector, sm_str body, sm_str charset)
{
    const sm_encoding *encoding = find_encoding(&body, charset);
    if (!sm_str_is_ascii(body) || (encoding && encoding->kind == SM_ENCODING_OPAQUE)) {
        SM_SCOPED(sm_converter) converter = {0};
        sm_buf text = {0};
        /* URLs are mostly ASCII, so UTF-8 serves for an encoding that iconv lacks. */
        if (!encoding || sm_converter_select(&converter, encoding) != SM_OK)
            sm_converter_select(&converter, sm_encoding_for_label(SM_STR("utf-8")));
        sm_converter_decode(&converter, body, &text);
        body = sm_arena_adopt(&collector->arena, &text);
    }
    sm_collector_add(collector, &(sm_target){.value = body, .kind = SM_TARGET_CSS, .line = 1},
                     true);
}

void sm_collect_web_manifest(sm_collector *collector, sm_str body)
{
    sm_sniff_bom(&body);
    sm_collector_add_json(collector, SM_JSON_WEB_MANIFEST, body, 1);
}
