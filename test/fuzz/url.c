/* The input is a base, a NUL and a reference. Their URLs also go through scope and trap rules. */
#include <assert.h>

#include "crawl/traps/traps.h"
#include "scope/actions.h"
#include "scope/address.h"
#include "scope/params.h"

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

static void add_text(const void *url, sm_region region, sm_buf *out)
{
    (void)region;
    sm_url_percent_decode(((const sm_url *)url)->text, out);
}

/* `to` also serves as the page's title, text, link and image. */
static void check_traps(const sm_url *from, const sm_url *to)
{
    sm_config config = {0};
    sm_traps *traps = sm_traps_new(&config);
    sm_page page = {
        .url = to->text,
        .status = 200,
        .found_on = from->text,
        .title = to->text,
        .content_hash = from->text,
        .links = &(sm_link){.url = from->text},
        .link_count = 1,
        .assets = &from->text,
        .asset_count = 1,
    };
    sm_buf news = {0};
    sm_observation observation = {&page, .text = {add_text, to}};
    sm_traps_observe(traps, &observation, &news);
    page.content_hash = to->text;
    sm_traps_observe(traps, &observation, &news);
    sm_traps_learn(traps, sm_buf_str(&news));
    assert(sm_traps_allow(traps, &(sm_candidate){*to, from->text, .is_doubtful = true}));

    const sm_family *families;
    size_t count;
    assert(sm_traps_list_families(traps, &families, &count) && count == 1);
    assert(families->requests == 2 && !families->evidence);
    sm_sessions_note_page(&(sm_sessions){0}, &page);
    sm_buf_deinit(&news);
    sm_traps_free(traps);
}

static void check_scope(sm_url url, sm_arena *arena)
{
    sm_url_names_file(&url);
    sm_address_host_is_private(&url);
    sm_actions_named_by(&url);
    const char *const dropped[] = {"a", "b[*"};
    sm_sessions sessions = {0};
    sm_sessions_note_cookie(&sessions, sm_str_drop(sm_url_query(&url), 1));
    sm_params_drop(&(sm_config){.drop_params = {dropped, SM_COUNT(dropped)}}, &sessions, &url,
                   arena);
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
