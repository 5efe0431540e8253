#include <criterion/criterion.h>

#include "scope/scope.h"

#define LIST(...)                                                                                  \
    {                                                                                              \
        (const char *const[]){__VA_ARGS__}, SM_COUNT(((const char *const[]){__VA_ARGS__}))         \
    }

/* Each test runs in a process of its own. */
static sm_scope *scope;
static sm_scope_view *view;
static sm_arena arena;

static void close_scope(void)
{
    sm_scope_view_free(view);
    sm_scope_free(scope);
    sm_arena_deinit(&arena);
    view = NULL;
    scope = NULL;
}

TestSuite(scope, .fini = close_scope);

/* Relative to https://a.test/. */
static sm_resolved *resolve(const char *text)
{
    sm_url base;
    sm_url_split(SM_STR("https://a.test/"), &base);
    sm_resolved *resolved = sm_arena_alloc(&arena, 1, sizeof *resolved);
    cr_assert_eq(sm_url_resolve(sm_str_of(text), &base, NULL, &arena, resolved), SM_URL_HTTP);
    return resolved;
}

static bool add_site(const char *url, bool named)
{
    bool added;
    cr_assert_eq(sm_scope_add_site(scope, &resolve(url)->url, named, &added, NULL), SM_OK);
    return added;
}

static void open_scope(sm_config config)
{
    close_scope();
    sm_error error;
    cr_assert_eq(sm_scope_new(&config, &scope, &error), SM_OK, "%s", error.message);
    view = sm_scope_view_new(scope);
    add_site("/", true);
}

typedef bool question(sm_scope_view *view, const sm_url *url);

/* The URLs are separated by spaces. */
static void expect_all(question *ask, bool want, const char *urls)
{
    for (sm_str rest = sm_str_of(urls); rest.ptr;) {
        const char *url = sm_arena_copy(&arena, sm_str_cut(&rest, ' ')).ptr;
        cr_expect_eq(ask(view, &resolve(url)->url), want, "%s", url);
    }
}

static bool is_filtered(sm_scope_view *asked, const sm_url *url)
{
    return sm_scope_judge(asked, url) == SM_SKIP_FILTER;
}

static bool is_action(sm_scope_view *asked, const sm_url *url)
{
    return sm_scope_judge(asked, url) == SM_SKIP_ACTION;
}

static void expect_rewritten(const char *url, const char *want)
{
    sm_resolved *resolved = resolve(url);
    sm_scope_rewrite(view, resolved, &arena);
    const sm_url *wanted = &resolve(want)->url;
    cr_expect(sm_str_equal(resolved->url.text, wanted->text), "%s gave %.*s", url,
              SM_STR_ARG(resolved->url.text));
    cr_expect_eq(resolved->url.query_start, wanted->query_start, "%s", url);
}

Test(scope, holds_the_sites_it_was_given)
{
    open_scope((sm_config){0});
    expect_all(sm_scope_is_internal, true, "/x http://a.test/ https://A.test:443/");
    expect_all(sm_scope_is_internal, false, "//www.a.test //a.test:8443 //nota.test //b.test");
    cr_expect(add_site("//b.test", false));
    cr_expect_not(add_site("http://b.test/x", false));
    expect_all(sm_scope_is_internal, true, "//b.test /x");

    cr_expect_eq(sm_scope_link_type(view, &resolve("/x")->url), SM_LINK_INTERNAL);
    cr_expect_eq(sm_scope_link_type(view, &resolve("/x.pdf")->url), SM_LINK_INTERNAL_FILE);
    cr_expect_eq(sm_scope_link_type(view, &resolve("//c.test/")->url), SM_LINK_EXTERNAL);
    cr_expect_eq(sm_scope_link_type(view, &resolve("//c.test/z.zip")->url), SM_LINK_EXTERNAL_FILE);
}

Test(scope, widens_to_subdomains_and_hosts)
{
    open_scope(
        (sm_config){.subdomains = true, .hosts = LIST("cdn\\d|cdn\\d\\.c\\.test", "d\\.test:81")});
    add_site("//www.b.test", true);
    add_site("//www.example", true);
    expect_all(sm_scope_is_internal, true,
               "//x.y.a.test //b.test //docs.b.test //cdn1.c.test //cdn2.c.test:81 //d.test:81 "
               "//a-name-that-is-far-too-long-for-the-cache-of-recent-verdicts.a.test");
    expect_all(sm_scope_is_internal, false,
               "//nota.test //x.a.test:81 //a.test.x //other.example //xcdn1.c.test "
               "//cdn1.c.test.x //d.test");
}

Test(scope, sends_credentials_only_to_named_sites)
{
    open_scope((sm_config){.subdomains = true, .hosts = LIST(".*")});
    add_site("http://www.b.test", true);
    add_site("//adopted.test", false);
    expect_all(sm_scope_may_authenticate, true, "/ //www.a.test //b.test http://b.test");
    expect_all(sm_scope_may_authenticate, false,
               "http://a.test //a.test:8443 //x.a.test //adopted.test //www.www.a.test");
}

Test(scope, filters_by_pattern_and_path)
{
    open_scope(
        (sm_config){.include = LIST("/en/", "/de/"), .exclude = LIST("\\?print", "^https://b")});
    expect_all(is_filtered, false, "/en/x /x/de/ //c.test/fr/");
    expect_all(is_filtered, true, "/fr/x /en/x?print //b.test/en/");

    open_scope((sm_config){.under = LIST("docs/", "/caf\u00e9", "https://a.test/x/../api"),
                           .not_under = LIST("/docs/old")});
    expect_all(is_filtered, false,
               "/docs /docs?x /docs/a /docs/older /caf%C3%A9/a /api/ //b.test/");
    expect_all(is_filtered, true, "/ /docs2 /Docs /x/docs /docs/old /docs/old/a");
}

Test(scope, names_the_rule_that_is_wrong)
{
    const struct {
        sm_config config;
        const char *want;
    } rows[] = {
        {{.include = LIST("a", "(")}, "--include '('"},
        {{.exclude = LIST("*.pdf")}, "--exclude '*.pdf'"},
        {{.hosts = LIST("[")}, "--hosts '['"},
        {{.under = LIST("/a?b")}, "--under takes a path"},
        {{.rewrites = LIST("( x")}, "--rewrite '('"},
        {{.rewrites = LIST(" x")}, "--rewrite needs"},
        {{.rewrites = LIST("(a) $2")}, "--rewrite replacement '$2'"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_error error;
        cr_assert_eq(sm_scope_new(&rows[i].config, &scope, &error), SM_ERR_USAGE, "%s",
                     rows[i].want);
        cr_expect(strstr(error.message, rows[i].want), "%s", error.message);
    }
}

Test(scope, rewrites_in_order_and_parses_the_result)
{
    open_scope(
        (sm_config){.rewrites = LIST("#!/(.*) $1", "/index\\.html$ /", "/old/ /new dir/../b c/",
                                     "//m\\.(a)(x)? //$1$2", ".*/broken ftp://x", "-draft")});
    expect_rewritten("/app/#!/users/index.html", "/app/users/");
    expect_rewritten("/old/x/old/", "/b%20c/x/b%20c/");
    expect_rewritten("//m.a.test/x?PHPSESSID=1", "/x");
    expect_rewritten("/broken", "/broken");
    expect_rewritten("/a-draft#top", "/a");
}

Test(scope, drops_session_ids_but_not_content_ids)
{
    static const char *const rows[][2] = {
        {"/a?PHPSESSID=1", "/a"},
        {"/a?x=1&phpsessid=q&&y", "/a?x=1&&y"},
        {"/a;jsessionid=1A.node2?x", "/a?x"},
        {"/a;v=1;JSESSIONID=1/b;", "/a;v=1/b;"},
        {"/a/..;jsessionid=1/b", "/b"},
        {"/a?CFID=7&CFTOKEN=8&ASPSESSIONIDQQ=x", "/a"},
        {"/a?t=5&sid=0123456789abcdef0123456789abcdef"},
        {"/a?s=0123456789abcdef0123456789abcdef"},
        {"/a?"},
        {"/a?sid=1234567&s=shoes&session=2024-spring-term-lectures"},
        {"/a?session_id=412&sessionid=opening-keynote-2024"},
        {"//b.test/a?PHPSESSID=1"},
    };
    open_scope((sm_config){0});
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        expect_rewritten(rows[i][0], rows[i][1] ? rows[i][1] : rows[i][0]);
}

Test(scope, drops_an_id_that_the_site_also_sets_as_a_cookie)
{
    open_scope((sm_config){0});
    sm_sessions_note_cookie(sm_scope_sessions(scope), SM_STR("bb_hash=0123456789abcdef; Path=/"));
    expect_rewritten("/a?s=0123456789abcdef&t=5", "/a?t=5");
    expect_rewritten("/a?s=fedcba9876543210", "/a?s=fedcba9876543210");
    expect_rewritten("/a?item=0123456789abcdef", "/a?item=0123456789abcdef");
}

static void show_page(const char *url, const char *content)
{
    sm_page page = {.url = resolve(url)->url.text, .content_hash = sm_str_of(content)};
    sm_sessions_note_page(sm_scope_sessions(scope), &page);
}

Test(scope, drops_an_id_that_made_no_difference_to_three_pages)
{
    static const char *const urls[] = {
        "/a?sid=11111111&s=11111111", "/a?sid=22222222&s=11111111", "/a?sid=33333333&s=11111111",
        "/b?x=1&sid=11111111&y",      "/b?x=1&sid=22222222&y",      "/c?sid=11111111",
    };
    open_scope((sm_config){0});
    for (size_t i = 0; i < SM_COUNT(urls); i++)
        show_page(urls[i], "same");
    expect_rewritten("/z?sid=44444444", "/z?sid=44444444");
    show_page("/c?sid=22222222", "same");
    expect_rewritten("/z?sid=44444444&s=44444444", "/z?s=44444444");
    show_page("/c?sid=33333333", "other");
    expect_rewritten("/z?sid=44444444", "/z?sid=44444444");
}

Test(scope, drops_the_parameters_it_is_told_to)
{
    open_scope((sm_config){.drop_params = LIST("ref", "utm_*", "f[]"), .keep_session_ids = true});
    expect_rewritten("/a?ref&refs=1&utm_a=2&f%5B%5D=3&PHPSESSID=4", "/a?refs=1&PHPSESSID=4");
    open_scope((sm_config){.ignore_query = true});
    expect_rewritten("/a;v=1?x=1", "/a;v=1");
    expect_rewritten("/a?", "/a");
    expect_rewritten("//b.test/watch?v=1", "//b.test/watch?v=1");
}

Test(scope, tells_actions_from_articles)
{
    open_scope((sm_config){.user = "ann:secret"});
    expect_all(is_action, true,
               "/logout /Log-Out/ /users/sign_out /logout.html /account/logoff.aspx?x=1 "
               "/wp-login.php?action=logout /index.php?title=Special:UserLogout /?logout "
               "/index.php?route=account/logout /?task=user.logout /ucp.php?mode=logout "
               "/posts/5/delete /delete/5 /deleteUser.do /delete_widget.php /delete-widget/5 "
               "/remove-widget?id=5 /x?do=delete_widget /cart/add?id=5 /add-to-cart/5 "
               "/shop?add-to-cart=5 /cart?remove_item=a /unsubscribe?u=1 /delete-account "
               "/logout;x=1 /cgi-bin/remove.sh /remove.sh?id=5 //www.a.test/logout");
    expect_all(is_action, false,
               "/ /login /cart /blog/how-to-delete-a-file /blog/remove-stains /deleted-scenes "
               "/blog/why-we-log-out /api/Array/remove.html /search?q=delete /blogout /catalog/out "
               "/cancellation-policy /index.php?title=Delete /2020/05/trash-talk //b.test/logout "
               "/icons/logout.png /pub/remove.zip /pub/remove.sh /src/logout.c /delete/notes.txt");
}

Test(scope, skips_actions_only_when_logged_in)
{
    const struct {
        sm_config config;
        bool skips;
    } rows[] = {
        {{.netrc = true}, true},
        {{.netrc_file = "f"}, true},
        {{.cookie_file = "f"}, true},
        {{.cert = "f"}, true},
        {{.headers = LIST("Accept: x", "authorization: x")}, true},
        {{.headers = LIST("Cookie: a=b")}, true},
        {{.headers = LIST("X-Api-Key: x")}, true},
        {{.start_urls = LIST("b.test", "ann:secret@a.test")}, true},
        {{.start_urls = LIST("a.test/@ann")}, false},
        {{.headers = LIST("Accept-Language: token", "Proxy-Authorization: x")}, false},
        {{.user = "ann:secret", .follow_actions = true}, false},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        open_scope(rows[i].config);
        cr_expect_eq(is_action(view, &resolve("/logout")->url), rows[i].skips, "row %zu", i);
    }
}
