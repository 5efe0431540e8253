#include "parse/css/markup.h"

#include <stdlib.h>

#include "base/utf8.h"

/* A mark spells a run's number: a character for the high bits, if any, and one for the low. */
enum {
    LOW_BITS = 15,
    HIGH_MARKS = 0x1000,
    LOW_MARKS = 0x4000,
};

typedef struct noted_tag {
    size_t offset; /* in the text */
    sm_markup_tag tag;
} noted_tag;

void sm_markup_release(sm_markup *markup, size_t keep)
{
    sm_buf_release(&markup->text, keep);
    sm_buf_release(&markup->start_tags, keep);
    sm_buf_release(&markup->runs, keep);
}

bool sm_markup_has_failed(const sm_markup *markup)
{
    return markup->text.failed || markup->start_tags.failed || markup->runs.failed;
}

/* Tree construction reads the attributes of these, and compares those of formatting elements. */
static bool is_shaped_by_attributes(sm_tag tag)
{
    return tag == SM_TAG_INPUT || tag == SM_TAG_ANNOTATION_XML ||
           (tag != SM_TAG_A && (sm_tag_names[tag].traits & SM_IS_FORMATTING));
}

void sm_markup_add_start_tag(sm_markup *markup, const sm_markup_tag *tag)
{
    if (tag->attributes.len > 1)
        sm_buf_append(&markup->start_tags, &(noted_tag){markup->text.len, *tag}, sizeof(noted_tag));
    sm_buf_add_char(&markup->text, '<');
    sm_buf_add(&markup->text, tag->name);
    if (is_shaped_by_attributes(tag->tag))
        sm_buf_add(&markup->text, tag->attributes);
    else
        sm_buf_add(&markup->text, tag->self_closing ? SM_STR("/>") : SM_STR(">"));
}

void sm_markup_add_end_tag(sm_markup *markup, sm_str name)
{
    /* gumbo would put a form's last text after it. A comment makes it place the text first. */
    if (sm_str_equal_nocase(name, SM_STR("form")))
        sm_buf_add_text(&markup->text, "<!>");
    sm_buf_add_text(&markup->text, "</");
    sm_buf_add(&markup->text, name);
    sm_buf_add_char(&markup->text, '>');
}

void sm_markup_add_run(sm_markup *markup, sm_markup_run run)
{
    /* Where leading white space goes in the tree may differ from where the rest does. */
    if (run.raw.len && sm_is_space(run.raw.ptr[0]) && !run.has_tags && !run.is_preformatted) {
        sm_buf_add_char(&markup->text, run.raw.len == 1 ? run.raw.ptr[0] : ' ');
        run.raw = sm_str_trim_start(run.raw);
    }
    if (!run.raw.len)
        return;
    uint32_t number = (uint32_t)(markup->runs.len / sizeof run);
    sm_buf_append(&markup->runs, &run, sizeof run);
    if (number >> LOW_BITS)
        sm_utf8_add(&markup->text, HIGH_MARKS + (number >> LOW_BITS));
    sm_utf8_add(&markup->text, LOW_MARKS + number % (1 << LOW_BITS));
}

static int compare_offsets(const void *wanted, const void *noted)
{
    size_t a = *(const size_t *)wanted;
    size_t b = ((const noted_tag *)noted)->offset;
    return (a > b) - (a < b);
}

const sm_markup_tag *sm_markup_find_tag(const sm_markup *markup, const char *at)
{
    size_t count = markup->start_tags.len / sizeof(noted_tag);
    if (!at || !count)
        return NULL;
    size_t offset = (size_t)(at - markup->text.data);
    const noted_tag *found =
        bsearch(&offset, markup->start_tags.data, count, sizeof *found, compare_offsets);
    return found ? &found->tag : NULL;
}

sm_markup_run sm_markup_next_run(const sm_markup *markup, sm_str *marks)
{
    size_t number = 0;
    uint32_t mark = sm_utf8_next(marks);
    if (mark >= HIGH_MARKS && mark < LOW_MARKS && marks->len) {
        number = (size_t)(mark - HIGH_MARKS) << LOW_BITS;
        mark = sm_utf8_next(marks);
    }
    number += mark - LOW_MARKS;
    if (mark < LOW_MARKS || number >= markup->runs.len / sizeof(sm_markup_run))
        return (sm_markup_run){.raw = SM_STR(" "), .kind = SM_TEXT_RAW};
    return ((const sm_markup_run *)markup->runs.data)[number];
}
