/* The input is a base, a NUL and a reference. Their URLs also go through scope and trap rules. */
#include <assert.h>

#include "base/regex.h"
#include "scope/actions.h"
#include "scope/address.h"
#include "scope/calendar.h"
#include "scope/exclude.h"
#include "scope/families.h"
#include "scope/growth.h"
#include "scope/params.h"
#include "scope/recurrence.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_same(const sm_url *a, const sm_url *b)
{
    assert(sm_str_equal(a->text, b->text));
    assert(a->host_start == b->host_start && a->host_end == b->host_end);
    assert(a->path_start == b->path_start && a->query_start == b->query_start);
}

static void check_serialised(const sm_url *url, sm_arena *arena)
{
    for (size_t i = 0; i < url->text.len; i++)
        assert(url->text.ptr[i] > ' ' && url->text.ptr[i] < 0x7F && url->text.ptr[i] != '#');
    sm_resolved again;
    sm_url_kind kind = sm_url_resolve(url->text, NULL, NULL, arena, &again);
    assert(kind == SM_URL_HTTP);
    check_same(url, &again.url);
    bool was_split = sm_url_split(url->text, &again.url);
    assert(was_split);
    check_same(url, &again.url);
}

/* A tab changes nothing, but rules out every shortcut. */
static sm_url_kind resolve_both_ways(sm_str input, const sm_url *base, sm_arena *arena,
                                     sm_resolved *out)
{
    sm_url_kind kind = sm_url_resolve(input, base, NULL, arena, out);
    if (input.len < 2)
        return kind;
    sm_buf tabbed = {0};
    sm_buf_add(&tabbed, sm_str_take(input, 1));
    sm_buf_add_char(&tabbed, '\t');
    sm_buf_add(&tabbed, sm_str_drop(input, 1));
    sm_resolved slow;
    sm_url_kind slow_kind = sm_url_resolve(sm_buf_str(&tabbed), base, NULL, arena, &slow);
    assert(kind == slow_kind);
    if (kind != SM_URL_INVALID) {
        check_same(&out->url, &slow.url);
        assert(sm_str_equal(out->fragment, slow.fragment));
    }
    sm_buf_deinit(&tabbed);
    return kind;
}

static void check_rule(sm_trap_kind kind, const sm_step *step)
{
    if (kind == SM_TRAP_NONE || step->to.text.len > SM_MAX_URL_BYTES)
        return;
    sm_buf rule = {0};
    sm_exclude_add_rule(&rule, kind, step);
    assert(!sm_str_contains(sm_buf_str(&rule), SM_STR("'")));
    pcre2_code *code;
    sm_status status = sm_regex_compile(sm_buf_str(&rule), 0, "", &code, NULL);
    assert(status == SM_OK);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    assert(sm_regex_matches(code, step->to.text, match));
    assert(!sm_regex_matches(code, sm_str_take(step->to.text, step->to.path_start + 1), match));
    pcre2_match_data_free(match);
    pcre2_code_free(code);
    sm_buf_deinit(&rule);
}

static void check_traps(const sm_url *from, const sm_url *to)
{
    static sm_tally memo;
    static sm_calendars calendars;
    static sm_families families;
    if (!memo.slots &&
        !(sm_calendars_init(&calendars) && sm_families_init(&families) && sm_tally_init(&memo, 8)))
        abort();

    const sm_link links[] = {{.url = to->text}, {.url = to->text}, {.url = to->text}};
    sm_page page = {
        .url = from->text,
        .found_on = sm_str_take(from->text, from->text.len - 1),
        .title = to->text,
        .links = links,
        .link_count = SM_COUNT(links),
    };
    sm_step step = {&page, *from, *to};
    check_rule(sm_recurrence_ahead(&memo, &step) ? SM_TRAP_RECURRING : SM_TRAP_NONE, &step);
    check_rule(sm_growth_ahead(&step), &step);
    check_rule(sm_calendars_ahead(&calendars, &step) ? SM_TRAP_CALENDAR : SM_TRAP_NONE, &step);
    check_rule(sm_families_count(&families, to), &step);
}

static void check_scope(sm_url url, sm_arena *arena)
{
    sm_url_names_file(&url);
    sm_address_host_is_private(&url);
    sm_actions_named_by(&url);
    const char *const dropped[] = {"a", "b[*"};
    sm_params_drop(&(sm_config){.drop_params = {dropped, SM_COUNT(dropped)}}, &url, arena);
    check_serialised(&url, arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_str reference = {(const char *)data, size};
    sm_str base_text = sm_str_cut(&reference, '\0');
    sm_arena arena = {0};
    sm_url root;
    sm_url_split(SM_STR("http://site.test/"), &root);

    sm_resolved base;
    sm_resolved target;
    bool has_base = resolve_both_ways(base_text, &root, &arena, &base) == SM_URL_HTTP;
    if (resolve_both_ways(reference, has_base ? &base.url : NULL, &arena, &target) == SM_URL_HTTP) {
        check_serialised(&target.url, &arena);
        check_scope(target.url, &arena);
        check_traps(has_base ? &base.url : &root, &target.url);
    }
    if (base_text.ptr &&
        sm_url_from_user(sm_arena_copy(&arena, base_text).ptr, &arena, &target, NULL) == SM_OK)
        check_serialised(&target.url, &arena);
    sm_arena_deinit(&arena);
    return 0;
}
