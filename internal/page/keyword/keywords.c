#include "page/keyword/keywords.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/regex.h"
#include "base/utf8.h"
#include "page/keyword/search_text.h"

enum {
    /* PCRE2 limits the work at each starting place, but not their sum. The clock does that. */
    STARTS_PER_CALL = 512,
    BASE_CPU_US = SM_US_PER_S,
    BYTES_PER_CPU_US = 4,
    JIT_STACK_BYTES = 8 << 20,
};

typedef struct keyword {
    sm_str text;
    pcre2_code *code;
    bool is_regex;
} keyword;

struct sm_keywords {
    bool in_source;
    sm_arena arena;
    keyword *all;
    size_t count;
    sm_str *found;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    sm_buf search_text;
    char failure[256];
};

/* What a character of a phrase stands for, if not just for itself. */
static const char *class_of(uint32_t c)
{
    if (c == ' ')
        return "\\s++";
    if (c == '\'' || c == 0x2018 || c == 0x2019)
        return "['\\x{2018}\\x{2019}]";
    if (c == '"' || c == 0x201C || c == 0x201D)
        return "[\"\\x{201C}\\x{201D}]";
    return NULL;
}

static void add_phrase_pattern(sm_str phrase, sm_buf *pattern)
{
    while (phrase.len) {
        uint32_t c = sm_utf8_next(&phrase);
        const char *class = class_of(c);
        if (class)
            sm_buf_add_text(pattern, class);
        else
            sm_buf_printf(pattern, "\\x{%X}", (unsigned)c);
    }
}

static sm_status compile_phrase(keyword *phrase, sm_error *error)
{
    if (!sm_utf8_is_valid(phrase->text))
        return sm_fail(error, SM_ERR_USAGE, "--keyword '%s' is not UTF-8", phrase->text.ptr);
    SM_SCOPED(sm_buf) plain = {0};
    SM_SCOPED(sm_buf) pattern = {0};
    sm_search_text_of_phrase(phrase->text, &plain);
    add_phrase_pattern(sm_buf_str(&plain), &pattern);

    if (plain.failed || pattern.failed)
        return sm_fail_memory(error);
    if (!pattern.len)
        return sm_fail(error, SM_ERR_USAGE, "--keyword is empty");
    return sm_regex_compile(sm_buf_str(&pattern), PCRE2_UTF | PCRE2_UCP | PCRE2_CASELESS,
                            "--keyword", &phrase->code, error);
}

static sm_status compile_regex(keyword *regex, sm_error *error)
{
    if (!regex->text.len)
        return sm_fail(error, SM_ERR_USAGE, "--keyword-regex is empty");
    uint32_t flags =
        PCRE2_UTF | PCRE2_UCP | PCRE2_MULTILINE | PCRE2_USE_OFFSET_LIMIT | PCRE2_NEVER_BACKSLASH_C;
    return sm_regex_compile(regex->text, flags, "--keyword-regex", &regex->code, error);
}

static sm_status add_all(sm_keywords *self, sm_list texts, bool are_regexes, sm_error *error)
{
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < texts.count; i++) {
        keyword *added = &self->all[self->count++];
        *added = (keyword){.text = sm_str_of(texts.items[i]), .is_regex = are_regexes};
        status = are_regexes ? compile_regex(added, error) : compile_phrase(added, error);
    }
    return status;
}

static sm_status prepare(sm_keywords *self, const sm_config *config, sm_error *error)
{
    size_t count = config->keywords.count + config->keyword_regexes.count;
    self->in_source = config->keywords_in_source;
    self->all = sm_arena_alloc(&self->arena, count, sizeof *self->all);
    self->found = sm_arena_alloc(&self->arena, count, sizeof *self->found);
    self->match = pcre2_match_data_create(1, NULL);
    self->context = pcre2_match_context_create(NULL);
    if (!self->all || !self->found || !self->match || !self->context)
        return sm_fail_memory(error);
    /* NULL where there is no JIT. */
    self->stack = pcre2_jit_stack_create(JIT_STACK_BYTES / 256, JIT_STACK_BYTES, NULL);
    pcre2_jit_stack_assign(self->context, NULL, self->stack);

    sm_status status = add_all(self, config->keywords, false, error);
    return status == SM_OK ? add_all(self, config->keyword_regexes, true, error) : status;
}

sm_status sm_keywords_new(const sm_config *config, sm_keywords **out, sm_error *error)
{
    sm_keywords *self = calloc(1, sizeof *self);
    sm_status status = self ? prepare(self, config, error) : sm_fail_memory(error);
    if (status == SM_OK)
        *out = self;
    else
        sm_keywords_free(self);
    return status;
}

void sm_keywords_free(sm_keywords *keywords)
{
    if (!keywords)
        return;
    for (size_t i = 0; i < keywords->count; i++)
        pcre2_code_free(keywords->all[i].code);
    pcre2_match_data_free(keywords->match);
    pcre2_match_context_free(keywords->context);
    pcre2_jit_stack_free(keywords->stack);
    sm_buf_deinit(&keywords->search_text);
    sm_arena_deinit(&keywords->arena);
    free(keywords);
}

static int64_t thread_cpu_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * SM_US_PER_S + now.tv_nsec / 1000;
}

/* This and the next return what pcre2_match does. */
static int match_regex(sm_keywords *self, const pcre2_code *code, sm_str text)
{
    int64_t allowed_us = BASE_CPU_US + (int64_t)text.len / BYTES_PER_CPU_US;
    int64_t started_us = sm_now_us();
    int64_t started_cpu_us = thread_cpu_us();
    for (size_t start = 0;;) {
        size_t end = SM_MIN(start + STARTS_PER_CALL, text.len);
        while (end < text.len && (text.ptr[end] & 0xC0) == 0x80)
            end++;
        pcre2_set_offset_limit(self->context, end);
        int result = pcre2_match(code, (PCRE2_SPTR)text.ptr, text.len, start, PCRE2_NO_UTF_CHECK,
                                 self->match, self->context);
        if (result != PCRE2_ERROR_NOMATCH || end == text.len)
            return result;
        /* The wall clock is cheaper to read, and never behind the CPU clock. */
        if (sm_now_us() - started_us > allowed_us && thread_cpu_us() - started_cpu_us > allowed_us)
            return PCRE2_ERROR_MATCHLIMIT;
        start = end;
    }
}

static int match(sm_keywords *self, const keyword *wanted, sm_str text)
{
    if (wanted->is_regex)
        return match_regex(self, wanted->code, text);
    return pcre2_match(wanted->code, (PCRE2_SPTR)text.ptr, text.len, 0, PCRE2_NO_UTF_CHECK,
                       self->match, NULL);
}

static bool is_listed(const sm_keywords_found *found, sm_str text)
{
    for (size_t i = 0; i < found->count; i++) {
        if (sm_str_equal(found->keywords[i], text))
            return true;
    }
    return false;
}

sm_status sm_keywords_search(sm_keywords *keywords, const sm_document *document, sm_str html,
                             sm_keywords_found *out, sm_error *error)
{
    if (!keywords->in_source)
        sm_search_text_of(sm_best_isa(), document, &keywords->search_text);
    if (keywords->search_text.failed)
        return sm_fail_memory(error);
    sm_str text = keywords->in_source ? html : sm_buf_str(&keywords->search_text);
    *out = (sm_keywords_found){.keywords = keywords->found};
    for (const keyword *each = keywords->all; each < keywords->all + keywords->count; each++) {
        int result = match(keywords, each, text);
        if (result >= 0 && !is_listed(out, each->text)) {
            keywords->found[out->count++] = each->text;
        } else if (result < 0 && result != PCRE2_ERROR_NOMATCH) {
            snprintf(keywords->failure, sizeof keywords->failure,
                     "searching this page for '%.150s' took too long", each->text.ptr);
            out->failure = keywords->failure;
        }
    }
    return SM_OK;
}
