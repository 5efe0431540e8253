#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "config/groups.h"
#include "config/helpers.h"
#include "config/settings.h"

Test(arguments, fill_the_config)
{
    static const struct {
        const char *line;
        const char *want;
    } rows[] = {
        {"", "{}"},
        {"a.test|--depth|3|b.test", "{'url':['a.test','b.test'],'depth':3}"},
        {"--depth=0", "{'depth':0}"},
        {"-d3", "{'depth':3}"},
        {"-d=3", "{'depth':3}"},
        {"-depth=3", "{'depth':3}"},
        {"-kc|8", "{'concurrency':8,'insecure':true}"},
        {"--depth|3|--depth|None", "{}"},
        {"--compress|--no-compress", "{}"},
        {"--compress=yes|--insecure=false", "{'compress':true}"},
        {"--no-trap-guard", "{'no-trap-guard':true}"},
        {"--sitemap|a.test", "{'url':['a.test'],'sitemap':['']}"},
        {"--sitemap=/m.xml|--sitemap", "{'sitemap':['/m.xml','']}"},
        {"--exclude|-print|--exclude=a=b", "{'exclude':['-print','a=b']}"},
        {"--|--depth", "{'url':['--depth']}"},
        {"--bandwidth|500k|--max-body|1.5 MB", "{'bandwidth':512000,'max-body':1572864}"},
        {"--delay|250ms|--timeout|2m", "{'delay':0.25,'timeout':120}"},
        {"--rate|.5|--retries|0", "{'rate':0.5,'retries':0}"},
        {"--max-pages|1e6", "{'max-pages':1000000}"},
        {"--proxy|", "{'proxy':''}"},
        {"--cacert=~/ca.pem", "{'cacert':'/home/a/ca.pem'}"},
        {"--dir|out|--resume|--overwrite", "{}"},
    };
    setenv("HOME", "/home/a", 1);
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_config config;
        sm_error error;
        cr_expect_eq(parse_line(&config, rows[i].line, &error), SM_OK, "%s", rows[i].line);
        expect_settings(&config, rows[i].want, rows[i].line);
        sm_config_deinit(&config);
    }
}

Test(arguments, are_refused_with_the_cause_and_no_secret)
{
    static const struct {
        const char *line;
        const char *says;
    } rows[] = {
        {"--dpeth|3", "unknown option '--dpeth'; did you mean '--depth'?"},
        {"--max_pages=3", "did you mean '--max-pages'?"},
        {"--conc|3", "did you mean '--concurrency'?"},
        {"--robots", "did you mean '--ignore-robots'?"},
        {"--headers=A: hush", "did you mean '--header'?"},
        {"--user a:hush", "unknown option '--user...'"},
        {"--zebra", "unknown option '--zebra'"},
        {"-Za:hush", "unknown option '-Z'"},
        {"--no-depth", "unknown option"},
        {"--depth", "--depth needs a value"},
        {"--depth|--user=a:hush", "--depth needs a value"},
        {"--timeout|-ua:hush", "--timeout needs a value"},
        {"--timeout|redis://a:hush@b.test", "not 'redis://...@b.test'"},
        {"--timeout|redis://a:x/hush@b.test/1", "not 'redis://...@b.test/1'"},
        {"--timeout|a:hush@b.test", "not '...@b.test'"},
        {"--timeout|a@c.test:x/hush=@b.test:81/d", "not '...@b.test:81/d'"},
        {"--timeout|b.test=a:hush@b.test", "not 'b.test=...@b.test'"},
        {"--timeout|b.test:80/@c", "not 'b.test:80/@c'"},
        {"--urls|a:hush@b.test", "cannot open ...@b.test"},
        {"--timeout|http://b.test:80/@c", "not 'http://b.test:80/@c'"},
        {"--dir|--resume", "--dir needs a value"},
        {"--dir=", "needs a path"},
        {"--depth|two", "needs a whole number or 'none', not 'two'"},
        {"--depth|1.5", "needs a whole number"},
        {"--depth|-1", "must not be negative"},
        {"--max-pages|10.000", "needs a whole number"},
        {"--timeout|//a:hush@b.test", "not '//...@b.test'"},
        {"--max-pages|10k", "needs a whole number"},
        {"-c|0", "must be more than 0"},
        {"--threads|5000", "at most 1024"},
        {"--max-pages|99999999999999999999", "at most"},
        {"--rate|nan", "needs a number"},
        {"--rate|0,5", "needs a number"},
        {"--timeout|999h", "at most"},
        {"--bandwidth|2X", "needs a size"},
        {"--compress=maybe", "either true or false"},
        {"-H|hush", "'Name: value'"},
        {"-H|Authorization:|Bearer|hush", "one quoted argument"},
        {"-H|Bad Name: hush", "'Name: value'"},
        {"-H|A: hush\r\nB: c", "line breaks"},
        {"--user-agent|a\nB: c", "line breaks"},
        {"--urls|https://a:hush@a.test/list", "takes a file"},
        {"--urls|/nonexistent", "cannot open /nonexistent"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_config config;
        sm_error error;
        sm_status status = parse_line(&config, rows[i].line, &error);
        expect_refusal(status, &error, rows[i].says, rows[i].line);
        sm_config_deinit(&config);
    }
}

static const char *colour_name(size_t index)
{
    static const char *const names[] = {"red", "green", NULL};
    return names[index];
}

Test(arguments, fill_any_struct_and_leave_the_operands)
{
    static const sm_option rows[] = {
        {.name = "colour", .arg = "NAME", .kind = SM_OPTION_TEXT, .choice = colour_name},
    };
    static const sm_option_group group = SM_OPTION_GROUP("Paint", rows);
    const char *colour = NULL;
    sm_config owner;
    sm_config_init(&owner);
    sm_options options = {&owner, &(sm_option_binding){&group, &colour}, 1};
    sm_list operands;
    sm_error error;

    const char *good[] = {"old", "--colour=Green", "-"};
    cr_assert_eq(sm_options_parse(&options, (sm_list){good, 3}, &operands, &error), SM_OK);
    cr_expect_str_eq(colour, "green");
    cr_expect(sm_config_was_given(&owner, &colour));
    cr_assert_eq(operands.count, 2);
    cr_expect_str_eq(operands.items[1], "-");

    const char *bad[] = {"--colour=gren", "--colour=blue"};
    sm_status status = sm_options_parse(&options, (sm_list){bad, 1}, &operands, &error);
    expect_refusal(status, &error, "did you mean 'green'?", bad[0]);
    status = sm_options_parse(&options, (sm_list){bad + 1, 1}, &operands, &error);
    expect_refusal(status, &error, "choose from red, green", bad[1]);
    sm_config_deinit(&owner);
}

Test(config, set_adds_to_a_borrowed_list_without_touching_it)
{
    static const char *const borrowed[] = {"a"};
    sm_config config;
    sm_config_init(&config);
    config.exclude = (sm_list){borrowed, 1};
    cr_expect_eq(sm_config_set(&config, "exclude", "b", NULL), SM_OK);
    cr_expect_eq(sm_config_set(&config, "subdomains", NULL, NULL), SM_OK);
    cr_expect_eq(sm_config_set(&config, "exclud", "c", NULL), SM_ERR_USAGE);
    expect_settings(&config, "{'exclude':['a','b'],'subdomains':true}", "set");
    sm_config_deinit(&config);
}

Test(config, has_each_name_and_letter_once)
{
    const sm_option *a = NULL;
    for (size_t i = 0; (a = sm_config_option_at(i)); i++) {
        cr_expect(a->help && (a->kind == SM_OPTION_FLAG) == !a->arg, "%s", a->name);
        for (size_t j = 0; j < i; j++) {
            const sm_option *b = sm_config_option_at(j);
            cr_expect_str_neq(a->name, b->name);
            cr_expect(!a->letter || a->letter != b->letter, "%s", a->name);
        }
    }
}

Test(check, refuses_contradictions)
{
    static const struct {
        const char *line;
        const char *says;
    } rows[] = {
        {"--dir|d|--resume|--overwrite", "exclude each other"},
        {"--resume", "needs --dir"},
        {"--dir|d|--retry-failed", "needs --resume"},
        {"--compress", "--dir"},
        {"--key-password|hush", "need --cert"},
        {"--resolve|a.test:127.0.0.1", "HOST:PORT:ADDRESS"},
        {"--cacert|/nonexistent", "cannot read /nonexistent"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_config config;
        sm_error error;
        cr_assert_eq(parse_line(&config, rows[i].line, &error), SM_OK);
        expect_refusal(sm_settings_check(&config, &error), &error, rows[i].says, rows[i].line);
        sm_config_deinit(&config);
    }
}

Test(check, covers_fields_that_were_set_directly)
{
    static const char *const header[] = {"A: hush\r\nB: c"};
    sm_config good;
    sm_config_init(&good);
    sm_error error;
    cr_expect_eq(sm_settings_check(&good, &error), SM_OK);

    sm_config bad = good;
    bad.headers = (sm_list){header, 1};
    expect_refusal(sm_settings_check(&bad, &error), &error, "--header", "header");
    bad = good;
    bad.depth = -2;
    expect_refusal(sm_settings_check(&bad, &error), &error, "--depth", "depth");
    bad = good;
    bad.rate = NAN;
    expect_refusal(sm_settings_check(&bad, &error), &error, "--rate", "rate");
}
