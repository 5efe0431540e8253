#include <criterion/criterion.h>
#include <unistd.h>

#include "config/helpers.h"
#include "config/settings.h"

static const char *const stored_start[] = {"https://a.test/"};

static sm_status merge_json(sm_config *config, const char *json, sm_error *error)
{
    yajl_val stored = yajl_tree_parse(json, NULL, 0);
    cr_assert(stored, "%s", json);
    sm_status status = sm_settings_merge(config, (sm_list){stored_start, 1}, stored, error);
    yajl_tree_free(stored);
    return status;
}

/* Resumes the crawl that the command line `first` began. */
static sm_status merge(sm_config *config, const char *first, sm_error *error)
{
    sm_config old;
    cr_assert_eq(parse_line(&old, first, NULL), SM_OK, "%s", first);
    sm_buf json = {0};
    sm_settings_add_json(&old, &json);
    cr_expect(!strstr(sm_buf_text(&json), "hush"), "%s", sm_buf_text(&json));
    sm_status status = merge_json(config, sm_buf_text(&json), error);
    sm_buf_deinit(&json);
    sm_config_deinit(&old);
    return status;
}

typedef struct resume_case {
    const char *first;
    const char *again;
    const char *outcome;
} resume_case;

Test(resume, takes_what_was_not_given)
{
    static const resume_case rows[] = {
        {"a.test|-d2|--exclude|x|--rate|0.1|--compress|--sitemap", "",
         "{'url':['a.test'],'compress':true,'depth':2,'sitemap':[''],'exclude':['x'],'rate':0.1}"},
        {"", "", "{'url':['https://a.test/']}"},
        {"a.test|--rate|1|--retries|5|--max-pages|9", "--rate|3|--retries|2|--max-pages|none",
         "{'url':['a.test'],'rate':3}"},
        {"a.test|-d2", "-d3", "{'url':['a.test'],'depth':3}"},
        {"a.test|-d2", "--depth|none", "{'url':['a.test']}"},
        {"a.test|b.test|--under|/x", "https://B.test:443|a.test/#top|--under|/x",
         "{'url':['https://B.test:443','a.test/#top'],'under':['/x']}"},
        {"a.test|-H|A: hush|-u|a:hush", "-H|a: new|-u|a:new",
         "{'url':['a.test'],'header':[{'secret':'a'}],'user':{'secret':''}}"},
        {"a:hush@a.test", "a:new@a.test", "{'url':[{'secret':'a.test'}]}"},
        {"a:hush@a.test", "-u|a:new", "{'url':['a.test'],'user':{'secret':''}}"},
        {"a.test|--proxy|http://a:hush@p.test", "--proxy|", "{'url':['a.test'],'proxy':''}"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_config config;
        sm_error error;
        cr_assert_eq(parse_line(&config, rows[i].again, NULL), SM_OK);
        for (int time = 0; time < 2; time++) {
            sm_status status = merge(&config, rows[i].first, &error);
            cr_expect_eq(status, SM_OK, "%s: %s", rows[i].first, error.message);
            expect_settings(&config, rows[i].outcome, rows[i].first);
        }
        sm_config_deinit(&config);
    }
}

Test(resume, refuses_by_name)
{
    static const resume_case rows[] = {
        {"a.test", "b:hush@b.test", "other start URLs (a.test)"},
        {"", "b.test", "other start URLs (https://a.test/)"},
        {"a.test|b.test", "a.test", "other start URLs (a.test and more)"},
        {"--exclude|x", "--exclude|y", "--exclude cannot change on resuming"},
        {"", "--subdomains", "made without --subdomains"},
        {"--subdomains", "--no-subdomains", "--subdomains cannot change"},
        {"", "--compress", "made without --compress"},
        {"-d3", "-d2", "--depth cannot fall on resuming: the stored crawl has 3"},
        {"", "-d2", "made without --depth"},
        {"-u|hush:hush", "", "give --user again"},
        {"-H|A: hush|-H|B: hush", "-H|A: hush", "the value of the header B"},
        {"--proxy|a:hush@p.test:1", "", "NAME:PASSWORD for p.test:1"},
        {"https://a:hush@a.test/", "a.test", "NAME:PASSWORD for https://a.test/"},
        {"--key-password|hush", "", "give --key-password again"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_config config;
        sm_error error;
        cr_assert_eq(parse_line(&config, rows[i].again, NULL), SM_OK);
        sm_status status = merge(&config, rows[i].first, &error);
        expect_refusal(status, &error, rows[i].outcome, rows[i].first);
        sm_config_deinit(&config);
    }
}

Test(resume, treats_fields_set_directly_as_given)
{
    sm_config config;
    sm_config_init(&config);
    sm_error error;
    config.rate = 7;
    cr_expect_eq(merge(&config, "a.test|--rate|1|-d2", &error), SM_OK);
    expect_settings(&config, "{'url':['a.test'],'depth':2,'rate':7}", "rate");
    sm_config_deinit(&config);

    config.ignore_query = true;
    expect_refusal(merge(&config, "a.test", &error), &error, "--ignore-query", "scope");
    sm_config_deinit(&config);
}

static const char *answer(void *questions, const char *question)
{
    sm_buf_printf(questions, "%s; ", question);
    return "me:p@ss";
}

Test(resume, asks_for_each_missing_secret)
{
    sm_config config;
    sm_buf questions = {0};
    cr_assert_eq(parse_line(&config, "-H|A: given", NULL), SM_OK);
    config.ask_secret = answer;
    config.ask_context = &questions;
    const char *first = "a.test|-H|A: hush|-H|B: hush|-u|a:hush|--proxy|socks5://a:hush@p.test";
    cr_assert_eq(merge(&config, first, NULL), SM_OK);

    cr_expect_str_eq(sm_buf_text(&questions),
                     "the value of the header B; the NAME[:PASSWORD] of --user; "
                     "NAME:PASSWORD for socks5://p.test; ");
    cr_assert_eq(config.headers.count, 2);
    cr_expect_str_eq(config.headers.items[0], "A: given");
    cr_expect_str_eq(config.headers.items[1], "B: me:p@ss");
    cr_expect_str_eq(config.user, "me:p@ss");
    cr_expect_str_eq(config.proxy, "socks5://me:p%40ss@p.test");
    sm_buf_deinit(&questions);
    sm_config_deinit(&config);
}

Test(resume, lifts_only_a_stored_page_limit)
{
    static const struct {
        const char *again;
        int64_t want;
    } rows[] = {{"", SM_UNLIMITED}, {"--max-pages|5", 5}, {"--max-pages|8", 8}};
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_config config;
        cr_assert_eq(parse_line(&config, rows[i].again, NULL), SM_OK);
        cr_assert_eq(merge(&config, "--max-pages|5", NULL), SM_OK);
        sm_settings_lift_page_limit(&config);
        cr_expect_eq(config.max_pages, rows[i].want, "%s", rows[i].again);
        sm_config_deinit(&config);
    }
}

Test(resume, reports_damaged_settings_and_ignores_unknown_ones)
{
    static const struct {
        const char *json;
        sm_status want;
    } rows[] = {
        {"{\"newer\":{\"a\":1},\"depth\":null,\"rate\":1e-1}", SM_OK},
        {"{\"depth\":\"deep\"}", SM_ERR_FORMAT},
        {"{\"exclude\":[[\"a\"]]}", SM_ERR_FORMAT},
        {"{\"user\":{\"secret\":1}}", SM_ERR_FORMAT},
        {"{\"depth\":{\"secret\":\"\"}}", SM_ERR_FORMAT},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_config config;
        sm_config_init(&config);
        cr_expect_eq(merge_json(&config, rows[i].json, NULL), rows[i].want, "%s", rows[i].json);
        sm_config_deinit(&config);
    }
}

Test(stored, urls_lose_their_credentials_and_nothing_else)
{
    static const struct {
        const char *line;
        const char *want;
    } rows[] = {
        {"https://a:b@a.test/x@y", "{'url':[{'secret':'https://a.test/x@y'}]}"},
        {"https://token@a.test", "{'url':[{'secret':'https://a.test'}]}"},
        {"//a:b@a.test", "{'url':[{'secret':'//a.test'}]}"},
        {"http:/a:b@c@a.test:81", "{'url':[{'secret':'http:/a.test:81'}]}"},
        {"https://a.test:8/@me", "{'url':['https://a.test:8/@me']}"},
        {"http://[::1]:8/?to=a@b", "{'url':['http://[::1]:8/?to=a@b']}"},
        {"--proxy|http://a:p#/s@p.test", "{'proxy':{'secret':'http://p.test'}}"},
        {"--proxy|a:/s@p.test", "{'proxy':{'secret':'p.test'}}"},
        {"--proxy|http://a:12/s@p.test", "{'proxy':{'secret':'http://p.test'}}"},
        {"--sitemap=https://a:b@a.test/m", "{'sitemap':[{'secret':'https://a.test/m'}]}"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_config config;
        cr_assert_eq(parse_line(&config, rows[i].line, NULL), SM_OK);
        expect_settings(&config, rows[i].want, rows[i].line);
        sm_config_deinit(&config);
    }
}

Test(stored, paths_are_absolute_and_scope_leaves_out_the_rest)
{
    sm_config config;
    cr_assert_eq(chdir("/tmp"), 0);
    cr_assert_eq(parse_line(&config, "--cookies|jar|--rate|2|--compress|-d1", NULL), SM_OK);
    expect_settings(&config, "{'compress':true,'depth':1,'rate':2,'cookies':'/tmp/jar'}", "all");

    sm_buf scope = {0};
    sm_settings_add_scope_json(&config, &scope);
    cr_expect_str_eq(sm_buf_text(&scope), "{\"depth\":1}");
    sm_buf_deinit(&scope);
    sm_config_deinit(&config);
}
