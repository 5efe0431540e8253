#include "analyse/serve/words.h"

#include <stdlib.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

#include "base/file.h"
#include "parse/url/url.h"
#include "store/index/index.h"

static void add_without_marks(sm_buf *out, sm_str text)
{
    size_t len;
    uint8_t *folded =
        u8_casefold((const uint8_t *)text.ptr, text.len, NULL, UNINORM_NFKD, NULL, &len);
    out->failed |= !folded;
    for (size_t at = 0, size; folded && at < len; at += size) {
        ucs4_t code;
        size = (size_t)u8_mbtouc(&code, folded + at, len - at);
        if (!uc_is_general_category_withtable(code, UC_CATEGORY_MASK_Mn))
            sm_buf_append(out, folded + at, size);
    }
    free(folded);
}

/* Ends with a space. Only what is not ASCII takes the library's slow way. */
static void add_folded(sm_buf *out, sm_str text, sm_buf *decoded)
{
    if (text.len && memchr(text.ptr, '%', text.len)) {
        decoded->len = 0;
        sm_url_percent_decode(text, decoded);
        out->failed |= decoded->failed;
        text = sm_buf_str(decoded);
    }
    for (size_t at = 0, end; at < text.len; at = end) {
        for (end = at; end < text.len && text.ptr[end] & 0x80;)
            end++;
        if (end > at)
            add_without_marks(out, sm_str_between(text.ptr + at, text.ptr + end));
        else
            sm_buf_add_char(out, sm_to_lower(text.ptr[end++]));
    }
    sm_buf_add_char(out, ' ');
}

bool sm_folded_text_init(sm_folded_text *all, const sm_graph *graph)
{
    sm_index_use_scratch(&all->text, sm_file_temp_dir());
    sm_index_use_scratch(&all->starts, sm_file_temp_dir());
    sm_buf decoded = {0};
    sm_buf_append(&all->starts, &(uint64_t){0}, sizeof(uint64_t));
    for (sm_node_id id = 0, count = sm_graph_node_count(graph); id < count; id++) {
        add_folded(&all->text, sm_graph_url(graph, id), &decoded);
        add_folded(&all->text, sm_graph_text(graph, sm_graph_node(graph, id)->title), &decoded);
        sm_buf_append(&all->starts, &(uint64_t){all->text.len}, sizeof(uint64_t));
    }
    sm_buf_deinit(&decoded);
    return !all->text.failed && !all->starts.failed;
}

void sm_folded_text_deinit(sm_folded_text *all)
{
    sm_buf_deinit(&all->text);
    sm_buf_deinit(&all->starts);
}

void sm_word_filter_init(sm_word_filter *words, const sm_folded_text *all, sm_str typed)
{
    *words = (sm_word_filter){.all = all, .longest = SM_STR("")};
    sm_buf decoded = {0};
    add_folded(&words->folded, typed, &decoded);
    sm_buf_deinit(&decoded);
    for (sm_str rest = sm_buf_str(&words->folded); rest.len;) {
        sm_str word = sm_str_cut(&rest, ' ');
        words->longest = word.len > words->longest.len ? word : words->longest;
    }
}

void sm_word_filter_deinit(sm_word_filter *words)
{
    sm_buf_deinit(&words->folded);
}

bool sm_word_filter_matches(sm_word_filter *words, sm_node_id id)
{
    const uint64_t *starts = (const uint64_t *)words->all->starts.data;
    sm_str text = sm_buf_str(&words->all->text);
    sm_str own = sm_str_between(text.ptr + starts[id], text.ptr + starts[id + 1]);
    if (!words->hit || words->hit < own.ptr) {
        words->hit = memmem(own.ptr, text.len - starts[id], words->longest.ptr, words->longest.len);
        words->hit = words->hit ? words->hit : text.ptr + text.len;
    }
    if (words->hit >= own.ptr + own.len)
        return false;
    for (sm_str rest = sm_buf_str(&words->folded); rest.len;) {
        sm_str word = sm_str_cut(&rest, ' ');
        if (word.len && word.ptr != words->longest.ptr && !sm_str_contains(own, word))
            return false;
    }
    return true;
}
