#include "scope/rewrite.h"

#include "base/error.h"
#include "sitemapper/config.h"

/* A longer URL is never requested, so it need not be rewritten. */
enum {
    ROOM_BYTES = 2 * SM_MAX_URL_BYTES
};

typedef struct sm_rewrite {
    pcre2_code *pattern;
    sm_str replacement;
} rule;

/* The number of matches or a PCRE2 error. `text` moves to `room` if there were any. */
static int substitute(const rule *rewrite, sm_str *text, pcre2_match_data *match, char *room)
{
    size_t len = ROOM_BYTES;
    int result = pcre2_substitute(rewrite->pattern, (PCRE2_SPTR)text->ptr, text->len, 0,
                                  PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY, match,
                                  NULL, (PCRE2_SPTR)rewrite->replacement.ptr,
                                  rewrite->replacement.len, (PCRE2_UCHAR *)room, &len);
    if (result > 0)
        *text = (sm_str){room, len};
    return result;
}

/* PCRE2 reads a replacement only after a match, so this tries it on a pattern that must match. */
static sm_status check_replacement(sm_str pattern, sm_str replacement, sm_error *error)
{
    SM_SCOPED(sm_buf) or_nothing = {0};
    sm_buf_printf(&or_nothing, "%.*s|", SM_STR_ARG(pattern));
    rule trial = {.replacement = replacement};
    char room[ROOM_BYTES];
    int result = 0;
    if (sm_regex_compile(sm_buf_str(&or_nothing), 0, "", &trial.pattern, NULL) == SM_OK)
        result = substitute(&trial, &SM_STR(""), NULL, room);
    pcre2_code_free(trial.pattern);
    if (result >= 0)
        return SM_OK;

    pcre2_get_error_message(result, (PCRE2_UCHAR *)room, sizeof room);
    return sm_fail(error, SM_ERR_USAGE, "--rewrite replacement '%.*s': %s ($1 is a group, $$ a $)",
                   SM_STR_ARG(replacement), room);
}

static sm_status add_rule(sm_rewrites *rewrites, sm_str source, sm_error *error)
{
    rule *added = &rewrites->rules[rewrites->count++];
    sm_str pattern = sm_str_cut(&source, ' ');
    if (pattern.len == 0)
        return sm_fail(error, SM_ERR_USAGE, "--rewrite needs 'REGEX REPLACEMENT'");
    added->replacement = source.ptr ? sm_str_trim(source) : SM_STR("");
    sm_status status = sm_regex_compile(pattern, 0, "--rewrite", &added->pattern, error);
    if (status != SM_OK)
        return status;

    uint32_t groups = 0;
    pcre2_pattern_info(added->pattern, PCRE2_INFO_CAPTURECOUNT, &groups);
    rewrites->most_groups = SM_MAX(rewrites->most_groups, groups);
    return check_replacement(pattern, added->replacement, error);
}

sm_status sm_rewrites_init(sm_rewrites *rewrites, sm_list sources, sm_arena *arena, sm_error *error)
{
    *rewrites = (sm_rewrites){.rules = sm_arena_alloc(arena, sources.count, sizeof(rule))};
    if (!rewrites->rules)
        return sm_fail_memory(error);
    sm_status status = SM_OK;
    for (size_t i = 0; i < sources.count && status == SM_OK; i++)
        status = add_rule(rewrites, sm_str_of(sources.items[i]), error);
    return status;
}

void sm_rewrites_deinit(sm_rewrites *rewrites)
{
    for (size_t i = 0; i < rewrites->count; i++)
        pcre2_code_free(rewrites->rules[i].pattern);
}

static sm_str with_fragment(const sm_resolved *resolved, char *room)
{
    char *end = mempcpy(room, resolved->url.text.ptr, resolved->url.text.len);
    if (resolved->fragment.ptr) {
        *end++ = '#';
        end = mempcpy(end, resolved->fragment.ptr, resolved->fragment.len);
    }
    return sm_str_between(room, end);
}

void sm_rewrites_apply(const sm_rewrites *rewrites, sm_resolved *resolved, pcre2_match_data *match,
                       sm_arena *arena)
{
    if (resolved->url.text.len + resolved->fragment.len >= ROOM_BYTES)
        return;
    char rooms[2][ROOM_BYTES];
    sm_str text = with_fragment(resolved, rooms[0]);
    bool changed = false;
    for (size_t i = 0; i < rewrites->count; i++)
        changed |= substitute(&rewrites->rules[i], &text, match, rooms[text.ptr == rooms[0]]) > 0;

    sm_resolved result;
    if (!changed ||
        sm_url_resolve(sm_arena_copy(arena, text), NULL, NULL, arena, &result) != SM_URL_HTTP)
        return;
    if (sm_str_equal(sm_url_origin(&result.url), sm_url_origin(&resolved->url)))
        result.userinfo = resolved->userinfo;
    *resolved = result;
}
