/* The URL Standard's suites. docs/conformance/urls.md explains the departures. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "parse/url/url.h"
#include "support/suite_data.h"

typedef struct departure {
    const char *input;
    const char *result; /* NULL for invalid */
    const char *reason;
} departure;

static const char not_parsed[] = "other schemes are listed as written";
static const char no_credentials[] = "a base has no credentials to hand on";
static const char bidi[] = "libidn2 skips the bidi rule in the mode that allows symbols";
static const char hyphens[] = "libidn2 checks hyphens in non-ASCII labels";
static const char too_long[] = "libidn2 holds non-ASCII labels to the length that DNS allows";
static const char old_tables[] = "libidn2 2.3.3 predates this mapping";

static const departure url_departures[] = {
    {"non-special://f:999999/c", "non-special://f:999999/c", not_parsed},
    {"ftp:/example.com/", "ftp:/example.com/", not_parsed},
    {"ftp:example.com/", "ftp:example.com/", not_parsed},
    {"ws:/example.com/", "ws:/example.com/", not_parsed},
    {"ws:example.com/", "ws:example.com/", not_parsed},
    {"wss:/example.com/", "wss:/example.com/", not_parsed},
    {"wss:example.com/", "wss:example.com/", not_parsed},
    {"file:/example.com/", "file:/example.com/", not_parsed},
    {"file:.", "file:.", not_parsed},
    {"file:..", "file:..", not_parsed},
    {"file:...", "file:...", not_parsed},
    {"file:a", "file:a", not_parsed},
    {"/some/path", "http://example.org/some/path", no_credentials},
    {"/some/path", "http://example.org:21/some/path", no_credentials},
    {"", "http://example.org:21/smth", no_credentials},
    {0},
};

static const departure host_departures[] = {
    {"a\u2020--", NULL, hyphens},
    {"-\u2020", NULL, hyphens},
    {"x01234567890123456789012345678901234567890123456789012345678901\u2020", NULL, too_long},
    {"look\u05beout.net", "https://xn--lookout-40i.net/x", bidi},
    {"look\u180eout.net", NULL, old_tables},
    {"look\u206bout.net", NULL, old_tables},
    {"\u04c0.com", NULL, old_tables},
    {"\U0002f868.com", NULL, old_tables},
    {"\u2183.com", NULL, old_tables},
    {"\u1e9e.com", "https://ss.com/x", old_tables},
    {"\u1e9e.foo.com", "https://ss.foo.com/x", old_tables},
    {0},
};

typedef struct score {
    size_t cases;
    size_t departures;
} score;

static yajl_val load(const char *name)
{
    glob_t files = suite_data_files(name);
    yajl_val cases = suite_data_json(files.gl_pathv[0]);
    globfree(&files);
    cr_assert(YAJL_IS_ARRAY(cases));
    return cases;
}

static const char *field(yajl_val object, const char *name)
{
    yajl_val value = yajl_tree_get(object, (const char *[]){name, NULL}, yajl_t_string);
    return value ? value->u.string : NULL;
}

static sm_str with_nuls(const char *text, sm_arena *arena)
{
    char *room = sm_arena_reserve(arena, strlen(text));
    size_t len = 0;
    while (*text) {
        bool is_nul = strncmp(text, SUITE_DATA_NUL, strlen(SUITE_DATA_NUL)) == 0;
        room[len++] = is_nul ? '\0' : *text;
        text += is_nul ? strlen(SUITE_DATA_NUL) : 1;
    }
    return sm_arena_commit(arena, len);
}

/* With credentials and fragment, as the suites write it; absent if invalid. */
static sm_str href_of(const char *input, const sm_url *base, sm_arena *arena)
{
    sm_resolved got;
    if (sm_url_resolve(with_nuls(input, arena), base, NULL, arena, &got) == SM_URL_INVALID)
        return SM_ABSENT;
    sm_buf href = {0};
    sm_buf_printf(&href, "%.*s%.*s%s%.*s%s%.*s", (int)got.url.host_start, got.url.text.ptr,
                  SM_STR_ARG(got.userinfo), got.userinfo.ptr ? "@" : "",
                  SM_STR_ARG(sm_str_drop(got.url.text, got.url.host_start)),
                  got.fragment.ptr ? "#" : "", SM_STR_ARG(got.fragment));
    sm_str kept = sm_arena_copy(arena, sm_buf_str(&href));
    sm_buf_deinit(&href);
    return kept;
}

/* A listed case may also give the standard's answer, as it does with a newer libidn2. */
static void judge(score *total, const char *input, sm_str got, const char *want,
                  const departure *listed)
{
    total->cases++;
    if (sm_str_equal(got, sm_str_of(want)))
        return;
    while (listed->input &&
           (strcmp(listed->input, input) != 0 || !sm_str_equal(got, sm_str_of(listed->result))))
        listed++;
    total->departures++;
    cr_expect_not_null(listed->input, "%s: got '%.*s', want '%s'", input, SM_STR_ARG(got),
                       want ? want : "");
}

static bool is_http(const char *url)
{
    sm_str text = sm_str_trim(sm_str_of(url));
    return sm_str_starts_with_nocase(text, SM_STR("http:")) ||
           sm_str_starts_with_nocase(text, SM_STR("https:"));
}

Test(url, urltestdata)
{
    yajl_val cases = load("url/urltestdata.json");
    sm_arena arena = {0};
    score total = {0};
    for (size_t i = 0; i < cases->u.array.len; i++) {
        yajl_val row = cases->u.array.values[i];
        const char *input = field(row, "input");
        const char *base = field(row, "base");
        const char *want = field(row, "href");
        if (!is_http(base) && !is_http(want) && !is_http(input))
            continue;
        sm_resolved parsed;
        bool has_base = sm_url_resolve(sm_str_of(base), NULL, NULL, &arena, &parsed) == SM_URL_HTTP;
        judge(&total, input, href_of(input, has_base ? &parsed.url : NULL, &arena), want,
              url_departures);
    }
    cr_expect_geq(total.cases, 335 + 147);
    printf("urltestdata.json: %zu cases, %zu listed departures\n", total.cases, total.departures);
    sm_arena_deinit(&arena);
    yajl_tree_free(cases);
}

Test(url, toascii)
{
    yajl_val cases = load("url/toascii.json");
    sm_arena arena = {0};
    score total = {0};
    for (size_t i = 0; i < cases->u.array.len; i++) {
        const char *host = field(cases->u.array.values[i], "input");
        const char *ascii = field(cases->u.array.values[i], "output");
        if (!host)
            continue;
        char input[1024];
        char want[1024];
        snprintf(input, sizeof input, "https://%s/x", host);
        snprintf(want, sizeof want, "https://%s/x", ascii ? ascii : "");
        judge(&total, host, href_of(input, NULL, &arena), ascii ? want : NULL, host_departures);
    }
    cr_expect_eq(total.cases, 87);
    printf("toascii.json: %zu cases, %zu listed departures\n", total.cases, total.departures);
    sm_arena_deinit(&arena);
    yajl_tree_free(cases);
}
