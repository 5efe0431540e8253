#include "parse/html/spans.h"

#include "parse/html/tree.h"
#include "parse/html/visible.h"

enum {
    KEPT_BYTES = 4 << 20
};

void sm_spans_deinit(sm_spans *spans)
{
    sm_buf_deinit(&spans->text);
    sm_buf_deinit(&spans->utf8_text);
    sm_buf_deinit(&spans->list);
}

char *sm_spans_start(sm_spans *spans, size_t size)
{
    sm_buf_release(&spans->text, KEPT_BYTES);
    sm_buf_release(&spans->utf8_text, KEPT_BYTES);
    sm_buf_release(&spans->list, KEPT_BYTES);
    spans->setting = 0;
    /* All at once, so that slices stay valid. At worst every byte is a raw '&', which takes two. */
    return sm_buf_reserve(&spans->text, 2 * size + 1 + SM_VISIBLE_PADDING);
}

void sm_spans_add(sm_spans *spans, const char *at, uint32_t setting)
{
    sm_text_span span = {.text.ptr = at,
                         .region = sm_state_region(setting),
                         .in_noscript = setting & SM_IN_NOSCRIPT,
                         .is_tooltip = setting & SM_IN_TOOLTIP};
    sm_buf_append(&spans->list, &span, sizeof span);
    spans->setting = setting;
}

/* Moves the spans into `out`. False if memory ran out. */
static bool convert(sm_converter *converter, sm_text_span *list, size_t count, sm_buf *out)
{
    for (size_t i = 0; i < count; i++) {
        size_t before = out->len;
        sm_converter_decode(converter, list[i].text, out);
        list[i].text.len = out->len - before;
    }
    char *padding = sm_buf_reserve(out, SM_VISIBLE_PADDING);
    if (out->failed)
        return false;
    memset(padding, 0, SM_VISIBLE_PADDING);
    for (size_t i = 0, start = 0; i < count; start += list[i++].text.len)
        list[i].text.ptr = out->data + start;
    return true;
}

bool sm_spans_finish(sm_spans *spans, char *end, sm_text_decoder *decoder, sm_document *document)
{
    if (spans->list.failed)
        return false;
    sm_text_span *list = (sm_text_span *)spans->list.data;
    size_t count = spans->list.len / sizeof *list;
    for (size_t i = 0; i < count; i++)
        list[i].text = sm_str_between(list[i].text.ptr, i + 1 < count ? list[i + 1].text.ptr : end);
    memset(end, 0, SM_VISIBLE_PADDING);
    document->text = sm_str_between(spans->text.data, end);
    document->spans = list;
    document->span_count = count;
    if (!sm_text_needs_conversion(decoder, document->text))
        return true;
    bool converted = convert(&decoder->converter, list, count, &spans->utf8_text);
    document->text = sm_buf_str(&spans->utf8_text);
    return converted;
}
