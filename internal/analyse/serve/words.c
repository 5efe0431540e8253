#include "analyse/serve/words.h"

#include <stdlib.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

#include "base/mask.h"
#include "parse/url/url.h"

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

/* Removes the ASCII that `text` begins with, and adds it with spaces for control characters. */
static void add_ascii(sm_buf *out, sm_str *text)
{
    for (size_t len = SM_BLOCK_BYTES; len == SM_BLOCK_BYTES && text->len;) {
        sm_block bytes = sm_block_load(text->ptr, text->ptr + text->len);
        len = SM_MIN((size_t)__builtin_ctz(sm_block_bits(bytes) | 1U << SM_BLOCK_BYTES), text->len);
        bytes =
            (bytes & (bytes >= ' ')) | (((bytes < ' ') | sm_block_in_range(bytes, 'A', 'Z')) & ' ');
        char *room = sm_buf_reserve(out, sizeof bytes);
        if (room) {
            memcpy(room, &bytes, sizeof bytes);
            out->len += len;
        }
        *text = sm_str_drop(*text, len);
    }
}

/* ASCII bypasses the slow library. */
void sm_words_fold(sm_buf *out, sm_str text)
{
    SM_SCOPED(sm_buf) decoded = {0};
    if (text.len && memchr(text.ptr, '%', text.len)) {
        sm_url_percent_decode(text, &decoded);
        text = sm_buf_str(&decoded);
        out->failed |= decoded.failed;
    }
    for (add_ascii(out, &text); text.len; add_ascii(out, &text)) {
        sm_str run = {text.ptr, 0};
        while (run.len < text.len && text.ptr[run.len] & 0x80)
            run.len++;
        add_without_marks(out, run);
        text = sm_str_drop(text, run.len);
    }
    sm_buf_add_char(out, ' ');
}

bool sm_folded_text_fill(sm_folded_text *all, const sm_graph *graph)
{
    sm_buf_append(&all->starts, &(uint64_t){0}, sizeof(uint64_t));
    for (sm_node_id id = 0, count = sm_graph_node_count(graph); id < count; id++) {
        sm_words_fold(&all->text, sm_graph_url(graph, id));
        sm_words_fold(&all->text, sm_graph_text(graph, sm_graph_node(graph, id)->title));
        sm_buf_append(&all->starts, &(uint64_t){all->text.len}, sizeof(uint64_t));
    }
    sm_buf_append(&all->text, (char[SM_MASK_BYTES]){0}, SM_MASK_BYTES);
    return !all->text.failed && !all->starts.failed;
}

void sm_folded_text_deinit(sm_folded_text *all)
{
    sm_buf_deinit(&all->text);
    sm_buf_deinit(&all->starts);
}

typedef struct filtering {
    const sm_folded_text *all;
    sm_str word;
    sm_node_id *ids;
    size_t count;
} filtering;

/* Only places with the word's first, middle and last bytes are compared. */
SM_ALWAYS_INLINE bool has_word(sm_isa isa, const char *at, const char *end, sm_str word)
{
    size_t middle = word.len / 2;
    size_t last = word.len - 1;
    for (; end - at > (ptrdiff_t)last; at += SM_MASK_BYTES) {
        uint64_t places = sm_mask_equal(isa, at, (uint8_t)word.ptr[0]) &
                          sm_mask_equal(isa, at + middle, (uint8_t)word.ptr[middle]) &
                          sm_mask_equal(isa, at + last, (uint8_t)word.ptr[last]) &
                          sm_mask_first((size_t)(end - at) - last);
        for (; places; places &= places - 1) {
            if (word.len <= 3 || memcmp(at + __builtin_ctzll(places), word.ptr, word.len) == 0)
                return true;
        }
    }
    return false;
}

SM_ALWAYS_INLINE void filter_with(sm_isa isa, filtering *self)
{
    const uint64_t *starts = (const uint64_t *)self->all->starts.data;
    const char *text = self->all->text.data;
    sm_str word = self->word;
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        sm_node_id id = self->ids[kept] = self->ids[i];
        kept += has_word(isa, text + starts[id], text + starts[id + 1], word);
    }
    self->count = kept;
}

SM_FOR_EACH_ISA(filter, filter_with, filtering)

// NOLINTNEXTLINE(readability-non-const-parameter): `ids` are changed through `self`
size_t sm_words_filter(const sm_folded_text *all, sm_str words, sm_node_id *ids, size_t count)
{
    filtering self = {.all = all, .ids = ids, .count = count};
    while (words.len) {
        self.word = sm_str_cut(&words, ' ');
        if (self.word.len)
            filter(sm_best_isa(), &self);
    }
    return self.count;
}
