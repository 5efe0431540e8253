#include "page/keyword/search_text.h"

#include "base/utf8.h"
#include "parse/html/unescape.h"
#include "parse/html/visible.h"
#include "parse/html/words.h"

enum {
    KEPT_BYTES = 1 << 20
};

typedef struct writer {
    sm_buf *out;
    sm_str rest;
    /* What has come since the last character. It is written only if another follows. */
    bool has_gap;
    bool has_break;
} writer;

static void add_character(writer *self, uint32_t code_point)
{
    sm_character_class class = sm_character_class_of(code_point);
    self->has_gap |= class == SM_CHARACTER_SPACE;
    if (class == SM_CHARACTER_SPACE || class == SM_CHARACTER_INVISIBLE)
        return;
    if (self->has_gap && self->out->len)
        sm_buf_add_char(self->out, self->has_break ? '\n' : ' ');
    sm_utf8_add(self->out, code_point);
    self->has_gap = self->has_break = false;
}

static void add_reference(writer *self)
{
    uint32_t code_points[2];
    sm_html_reference(&self->rest, SM_TEXT_DATA, code_points);
    add_character(self, code_points[0]);
    if (code_points[1])
        add_character(self, code_points[1]);
}

/* Takes up to a mask of plain ASCII. The byte before a word becomes what separates it. */
SM_ALWAYS_INLINE void add_ascii(sm_isa isa, writer *self, char *room)
{
    const char *at = self->rest.ptr;
    uint64_t others = sm_mask_range(isa, at, 0x80, 0xFF) | sm_mask_equal(isa, at, '&') |
                      ~sm_mask_first(self->rest.len);
    size_t len = others ? (size_t)__builtin_ctzll(others) : SM_MASK_BYTES;
    uint64_t within = sm_mask_first(len);
    uint64_t letters = ~sm_mask_range(isa, at, 0, ' ') & within;
    uint64_t after_gap = sm_mask_next(sm_mask_range(isa, at, SM_WORD_JOIN + 1, ' ') & within,
                                      letters, &self->has_gap);
    uint64_t after_break =
        sm_mask_next(sm_mask_equal(isa, at, SM_WORD_BREAK) & within, letters, &self->has_break);
    if (!self->out->len)
        after_gap &= ~(letters & -letters);

    *room = after_break & 1 ? '\n' : ' ';
    room += after_gap & 1;
    uint64_t kept = letters | after_gap >> 1;
    char *end = sm_mask_copy(isa, room, at, kept);
    uint64_t wrong = after_gap >> 1 & (after_break >> 1 | ~sm_mask_equal(isa, at, ' '));
    for (; wrong; wrong &= wrong - 1) {
        uint64_t bit = wrong & -wrong;
        room[__builtin_popcountll(kept & (bit - 1))] = after_break >> 1 & bit ? '\n' : ' ';
    }
    self->out->len = (size_t)(end - self->out->data);
    self->rest = sm_str_drop(self->rest, len);
}

SM_ALWAYS_INLINE void add_visible_with(sm_isa isa, writer *self)
{
    for (char *room; self->rest.len && (room = sm_buf_reserve(self->out, 1 + SM_MASK_BYTES));) {
        if (self->rest.ptr[0] == '&')
            add_reference(self);
        else if (self->rest.ptr[0] & 0x80)
            add_character(self, sm_utf8_next(&self->rest));
        else
            add_ascii(isa, self, room);
    }
}

SM_FOR_EACH_ISA(add_visible, add_visible_with, writer)

void sm_search_text_of_phrase(sm_str phrase, sm_buf *out)
{
    sm_buf_release(out, KEPT_BYTES);
    for (writer self = {.out = out}; phrase.len;)
        add_character(&self, sm_utf8_next(&phrase));
}

void sm_search_text_of(sm_isa isa, const sm_document *document, sm_buf *out)
{
    sm_search_text_of_phrase(document->title, out);
    add_visible(isa, &(writer){out, document->text, .has_gap = true, .has_break = true});
    if (out->len)
        sm_buf_add_char(out, '\n');
}
