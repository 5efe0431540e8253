#include "parse/html/words.h"

#include "base/utf8.h"
#include "parse/html/unescape.h"
#include "parse/html/visible.h"

sm_character_class sm_character_class_of(uint32_t code_point)
{
    /* Each range reaches up to the next. */
    static const struct {
        uint32_t first;
        sm_character_class class;
    } ranges[] = {
        {0, SM_CHARACTER_SPACE},          {0x21, SM_CHARACTER_LETTER},
        {0x85, SM_CHARACTER_SPACE},       {0x86, SM_CHARACTER_LETTER},
        {0xA0, SM_CHARACTER_SPACE},       {0xA1, SM_CHARACTER_LETTER},
        {0xAD, SM_CHARACTER_INVISIBLE},   {0xAE, SM_CHARACTER_LETTER},
        {0x0E00, SM_CHARACTER_WORD}, /* Thai, Lao, Tibetan, Myanmar */
        {0x10A0, SM_CHARACTER_LETTER},    {0x1680, SM_CHARACTER_SPACE},
        {0x1681, SM_CHARACTER_LETTER},    {0x1780, SM_CHARACTER_WORD}, /* Khmer */
        {0x1800, SM_CHARACTER_LETTER},    {0x2000, SM_CHARACTER_SPACE},
        {0x200B, SM_CHARACTER_INVISIBLE}, {0x2010, SM_CHARACTER_LETTER},
        {0x2028, SM_CHARACTER_SPACE},     {0x202A, SM_CHARACTER_LETTER},
        {0x202F, SM_CHARACTER_SPACE},     {0x2030, SM_CHARACTER_LETTER},
        {0x205F, SM_CHARACTER_SPACE},     {0x2060, SM_CHARACTER_INVISIBLE},
        {0x2061, SM_CHARACTER_LETTER},    {0x3000, SM_CHARACTER_SPACE},
        {0x3001, SM_CHARACTER_STOP},      {0x3040, SM_CHARACTER_WORD}, /* kana, Bopomofo */
        {0x3130, SM_CHARACTER_LETTER},    {0x3400, SM_CHARACTER_WORD}, /* Han */
        {0xA000, SM_CHARACTER_LETTER},    {0xF900, SM_CHARACTER_WORD},
        {0xFB00, SM_CHARACTER_LETTER},    {0xFEFF, SM_CHARACTER_INVISIBLE},
        {0xFF00, SM_CHARACTER_STOP},      {0xFF10, SM_CHARACTER_LETTER},
        {0xFF1A, SM_CHARACTER_STOP},      {0xFF21, SM_CHARACTER_LETTER},
        {0xFF5B, SM_CHARACTER_STOP},      {0xFF66, SM_CHARACTER_WORD}, /* half-width kana */
        {0xFFA0, SM_CHARACTER_LETTER},    {0x20000, SM_CHARACTER_WORD},
        {0x40000, SM_CHARACTER_LETTER},
    };
    size_t low = 0;
    for (size_t count = SM_COUNT(ranges); count > 1; count -= count / 2)
        low += ranges[low + count / 2].first <= code_point ? count / 2 : 0;
    return ranges[low].class;
}

typedef struct counter {
    const char *at;
    const char *end;
    char *out;
    size_t words;
    bool after_space;
} counter;

static inline void add_character(counter *self, uint32_t code_point)
{
    /* What most references stand for is spared the search. */
    bool is_letter =
        (code_point > ' ' && code_point < 0x80) || (code_point >= 0x2010 && code_point < 0x2028);
    sm_character_class class = is_letter            ? SM_CHARACTER_LETTER
                               : code_point == 0xA0 ? SM_CHARACTER_SPACE
                                                    : sm_character_class_of(code_point);
    if (class == SM_CHARACTER_INVISIBLE)
        return;
    if (class != SM_CHARACTER_SPACE)
        self->out += sm_utf8_encode(code_point, self->out);
    self->words +=
        class == SM_CHARACTER_WORD || (class == SM_CHARACTER_LETTER && self->after_space);
    self->after_space = class != SM_CHARACTER_LETTER;
}

/* Takes one reference or one character. */
static inline void add_special(counter *self)
{
    sm_str rest = sm_str_between(self->at, self->end);
    uint32_t code_points[2] = {0};
    if (rest.ptr[0] == '&')
        sm_html_reference(&rest, SM_TEXT_DATA, code_points);
    else
        code_points[0] = sm_utf8_next(&rest);
    add_character(self, code_points[0]);
    if (code_points[1])
        add_character(self, code_points[1]);
    self->at = rest.ptr;
}

/* The classes of one mask's bytes. */
typedef struct classes {
    uint64_t specials; /* start a reference, or a character whose class the masks cannot tell */
    uint64_t blanks;
    uint64_t han;
    uint64_t firsts; /* start a character */
} classes;

SM_ALWAYS_INLINE classes classify(sm_isa isa, const char *at)
{
    classes found = {
        .specials = sm_mask_equal(isa, at, '&'),
        .blanks = sm_mask_range(isa, at, 0, ' '),
        .firsts = ~sm_mask_equal(isa, at, SM_WORD_JOIN),
    };
    if (!sm_mask_range(isa, at, 0x80, 0xFF))
        return found;
    /* By the first byte of UTF-8: U+0080 to U+00BF, U+0800 to U+3FFF, and from U+F000 on. */
    found.specials |= sm_mask_equal(isa, at, 0xC2) | sm_mask_range(isa, at, 0xE0, 0xE3) |
                      sm_mask_range(isa, at, 0xEF, 0xFF);
    /* Dashes and curly quotes, U+2010 to U+2027, are common and count as letters. */
    found.specials &= ~(sm_mask_equal(isa, at, 0xE2) & sm_mask_equal(isa, at, 0x80) >> 1 &
                        sm_mask_range(isa, at, 0x90, 0xA7) >> 2);
    found.firsts &= ~sm_mask_range(isa, at, 0x80, 0xBF);
    found.han = sm_mask_range(isa, at, 0xE4, 0xE9);
    return found;
}

/* Takes the bytes that `taken` marks, none of which is special. */
SM_ALWAYS_INLINE void add_plain(sm_isa isa, counter *self, const char *at, const classes *bytes,
                                uint64_t taken)
{
    uint64_t firsts = taken & bytes->firsts;
    uint64_t separators = (bytes->blanks | bytes->han) & firsts;
    uint64_t starts = sm_mask_next(separators, firsts, &self->after_space) & ~separators;
    self->words += (size_t)__builtin_popcountll(starts | (bytes->han & taken));
    self->out = sm_mask_copy(isa, self->out, at, taken & ~bytes->blanks);
}

/* The masks lie at fixed steps, so that classifying one need not wait for the one before. */
SM_ALWAYS_INLINE void add_all(sm_isa isa, counter *shared)
{
    counter self = *shared;
    uint64_t done = 0; /* by a special that reaches into this mask */
    for (const char *at = self.at; at < self.end; at += SM_MASK_BYTES) {
        classes bytes = classify(isa, at);
        uint64_t left = sm_mask_first((size_t)(self.end - at)) & ~done;
        for (uint64_t specials; (specials = bytes.specials & left);) {
            add_plain(isa, &self, at, &bytes, left & (specials - 1) & ~specials);
            self.at = at + __builtin_ctzll(specials);
            do
                add_special(&self);
            while (self.at < self.end && (unsigned char)*self.at >= 0xE0);
            left &= ~sm_mask_first((size_t)(self.at - at));
        }
        add_plain(isa, &self, at, &bytes, left);
        const char *next = at + SM_MASK_BYTES;
        done = self.at > next ? sm_mask_first((size_t)(self.at - next)) : 0;
    }
    *shared = self;
}

SM_FOR_EACH_ISA(count_words, add_all, counter)

size_t sm_words_add(sm_isa isa, sm_str text, sm_buf *out)
{
    _Static_assert(SM_VISIBLE_PADDING >= (int)SM_MASK_BYTES, "masks read past the text");
    /* An invalid byte becomes a character of three. */
    char *room = sm_buf_reserve(out, 3 * text.len + SM_MASK_BYTES);
    if (!room)
        return 0;
    counter self = {.at = text.ptr, .end = text.ptr + text.len, .out = room, .after_space = true};
    count_words(isa, &self);
    out->len += (size_t)(self.out - room);
    return self.words;
}
