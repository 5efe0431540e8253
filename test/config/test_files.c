/* Profiles and lists of start URLs. */
#include <criterion/criterion.h>

#include "config/helpers.h"
#include "support/scratch.h"

TestSuite(files, .init = scratch_enter, .fini = scratch_leave);

typedef struct file_case {
    sm_str content;
    const char *outcome;
} file_case;

#define ROW(content, outcome)                                                                      \
    {                                                                                              \
        SM_STR_INIT(content), outcome                                                              \
    }

static void expect_all_read(const file_case *rows, size_t count, const char *line)
{
    for (size_t i = 0; i < count; i++) {
        write_file("f", rows[i].content);
        sm_config config;
        sm_error error;
        sm_status status = parse_line(&config, line, &error);
        cr_expect_eq(status, SM_OK, "%s: %s", rows[i].content.ptr, error.message);
        expect_settings(&config, rows[i].outcome, rows[i].content.ptr);
        sm_config_deinit(&config);
    }
}

static void expect_all_refused(const file_case *rows, size_t count, const char *line)
{
    for (size_t i = 0; i < count; i++) {
        write_file("f", rows[i].content);
        sm_config config;
        sm_error error;
        sm_status status = parse_line(&config, line, &error);
        expect_refusal(status, &error, rows[i].outcome, rows[i].content.ptr);
        sm_config_deinit(&config);
    }
}

Test(files, a_program_reads_a_profile)
{
    write_file("f", SM_STR("depth: 3\nrate: 5"));
    sm_config config;
    sm_config_init(&config);
    sm_error error;
    cr_assert_eq(sm_config_set(&config, "depth", "2", &error), SM_OK);
    cr_assert_eq(sm_config_read_profile(&config, "f", &error), SM_OK);
    cr_expect_eq(config.rate, 5);
    cr_expect_eq(config.depth, 2, "what was set by name wins");
    sm_config_deinit(&config);
}

Test(files, profiles_set_options)
{
    static const file_case rows[] = {
        ROW("", "{}"),
        ROW("# nothing\n---\n", "{}"),
        ROW("depth: 3\ncompress: yes\n", "{'compress':true,'depth':3}"),
        ROW("\xEF\xBB\xBF\r\nMax_Pages: '7'\r\n\r\n", "{'max-pages':7}"),
        ROW("\xFF\xFEr\0a\0t\0e\0:\0 \0002\0", "{'rate':2}"),
        ROW("{\n\t\"depth\": 3,\n\t\"exclude\": [\"a\\/b\"],\n\t\"rate\": null\n}",
            "{'depth':3,'exclude':['a/b']}"),
        ROW("exclude: a\nexclude: [b, 'null']", "{'exclude':['a','b','null']}"),
        ROW("url: a.test", "{'url':['a.test']}"),
        ROW("urls:\n- a.test\n- b.test", "{'url':['a.test','b.test']}"),
        ROW("sitemap: true", "{'sitemap':['']}"),
        ROW("sitemap: false", "{}"),
        ROW("sitemap: /m.xml", "{'sitemap':['/m.xml']}"),
        ROW("header:\n  A: b\n  C: d", "{'header':[{'secret':'A'},{'secret':'C'}]}"),
        ROW("header:\n- A: b\n- 'C: d'", "{'header':[{'secret':'A'},{'secret':'C'}]}"),
    };
    expect_all_read(rows, SM_COUNT(rows), "--config|f");
}

Test(files, profile_faults_name_the_line)
{
    static const file_case rows[] = {
        ROW("depth: 1\n\nexclud: a", "f:3: unknown option 'exclud'; did you mean 'exclude'?"),
        ROW("rate: 1\ndepth: deep", "f:2: --depth needs a whole number"),
        ROW("depth: 1\ndepth: 2", "f:2: depth is set twice"),
        ROW("depth: [1]", "f:1: depth takes a single value"),
        ROW("exclude: [[a]]", "f:1: exclude takes a value or a list"),
        ROW("header: {A: [hush]}", "f:1: header takes"),
        ROW("header: \"A: hush\\nB: c\"", "f:1: --header must not hold line breaks"),
        ROW("rate: 1\nuser: a: hush", "f:2: not valid YAML"),
        ROW("rate: 1\n\nuser: caf\xE9\n", "f:3: not valid YAML"),
        ROW("header:\n\tA: hush", "f:2: not valid YAML: indent with spaces"),
        ROW("user:hush", "f:1: expected lines such as"),
        ROW("- depth", "f:1: expected lines such as"),
        ROW("exclude: *pdf", "in quotes"),
        ROW("config: f", "cannot name another"),
    };
    expect_all_refused(rows, SM_COUNT(rows), "--config|f");
}

Test(files, arguments_win_and_then_the_later_profile)
{
    write_file("a", SM_STR("url: a.test\ndepth: 1\nrate: 1\nretries: 1\nexclude: [a]\n"
                           "insecure: true\ntimeout: 1"));
    write_file("b", SM_STR("depth: 2\nrate: 2"));
    sm_config config;
    const char *line =
        "--depth|3|--config|a|--config|b|--retries|2|--exclude|x|--no-insecure|x.test";
    cr_assert_eq(parse_line(&config, line, NULL), SM_OK);
    expect_settings(&config, "{'url':['x.test'],'depth':3,'exclude':['x'],'rate':2,'timeout':1}",
                    line);
    sm_config_deinit(&config);
}

Test(files, url_lists_read_as_people_save_them)
{
    static const char want[] = "{'url':['a.test/','http://b.test/1,2']}";
    static const file_case rows[] = {
        ROW("a.test/\nhttp://b.test/1,2", want),
        ROW("\xEF\xBB\xBF# sites\r\n\r\n  a.test/ \r\nhttp://b.test/1,2\r\n", want),
        ROW("a.test/\rhttp://b.test/1,2\r", want),
        ROW("a.test/ # the old one, https://c.test/\nhttp://b.test/1,2\t# new", want),
        ROW("URL\n\"a.test/\"\n\"http://b.test/1,2\"\n", want),
    };
    expect_all_read(rows, SM_COUNT(rows), "--urls|f");
}

Test(files, url_list_faults_name_the_line)
{
    static const file_case rows[] = {
        ROW("a.test\r\n\r\nftp://a:hush@b.test/", "f:3: 'ftp://...@b.test/' cannot be crawled"),
        ROW("Sites\na.test", "f:1: this is not a URL"),
        ROW("a.test/\t200", "f:1: expected one item a line"),
        ROW("http://a.test/ http://b.test/", "f:1: expected one item a line"),
        ROW("\"http://a.test/\";\"200\"", "no other columns"),
    };
    expect_all_refused(rows, SM_COUNT(rows), "--urls|f");
}

Test(files, a_csv_list_has_one_column)
{
    write_file("f.csv", SM_STR("\"http://a.test/1,2\"\nhttp://a.test/b,404\n"));
    sm_config config;
    sm_error error;
    sm_status status = parse_line(&config, "--urls|f.csv", &error);
    expect_refusal(status, &error, "f.csv:2: expected one item a line", "csv");
    sm_config_deinit(&config);
}
