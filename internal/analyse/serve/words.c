#include "analyse/serve/words.h"

#include <stdlib.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

#include "base/file.h"
#include "parse/url/url.h"
#include "store/index/index.h"

typedef struct word {
    const char *text;
    const char *hit; /* its next place in the text of all nodes, or the end of that */
} word;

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

/* Adds a final space, and one for each control character. ASCII bypasses the slow library. */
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
        if (end > at) {
            add_without_marks(out, sm_str_between(text.ptr + at, text.ptr + end));
        } else {
            char letter = text.ptr[end++];
            sm_buf_add_char(out, letter < ' ' ? ' ' : sm_to_lower(letter));
        }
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
    sm_buf_add_char(&all->text, '\0');
    sm_buf_deinit(&decoded);
    return !all->text.failed && !all->starts.failed;
}

void sm_folded_text_deinit(sm_folded_text *all)
{
    sm_buf_deinit(&all->text);
    sm_buf_deinit(&all->starts);
}

void sm_word_filter_init(sm_word_filter *filter, const sm_folded_text *all, sm_str typed)
{
    *filter = (sm_word_filter){.all = all};
    sm_buf decoded = {0};
    add_folded(&filter->folded, typed, &decoded);
    sm_buf_deinit(&decoded);
    for (sm_str rest = sm_buf_str(&filter->folded); rest.len && !filter->folded.failed;) {
        sm_str text = sm_str_cut(&rest, ' ');
        filter->folded.data[filter->folded.len - rest.len - 1] = '\0';
        if (text.len)
            sm_buf_append(&filter->words, &(word){.text = text.ptr}, sizeof(word));
    }
}

bool sm_word_filter_failed(const sm_word_filter *filter)
{
    return filter->folded.failed || filter->words.failed;
}

void sm_word_filter_deinit(sm_word_filter *filter)
{
    sm_buf_deinit(&filter->folded);
    sm_buf_deinit(&filter->words);
}

/* Not memmem, which builds a table at every call: a common word takes a call for each node. */
bool sm_word_filter_matches(sm_word_filter *filter, sm_node_id id)
{
    const uint64_t *starts = (const uint64_t *)filter->all->starts.data;
    const char *text = filter->all->text.data;
    word *words = (word *)filter->words.data;
    for (size_t i = 0; i < filter->words.len / sizeof(word); i++) {
        if (!words[i].hit || words[i].hit < text + starts[id]) {
            const char *hit = strstr(text + starts[id], words[i].text);
            words[i].hit = hit ? hit : text + filter->all->text.len;
        }
        if (words[i].hit >= text + starts[id + 1])
            return false;
    }
    return true;
}
