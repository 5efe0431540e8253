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
        ROW("header: {A: null}", "f:1: --header"),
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
        ROW("My sites, 2024\n\nTop pages\na.test/\n\thttp://b.test/1,2", want),
        ROW("a.test/,,\n\"http://b.test/1,2\",,\n,,\n", want),
        ROW("a.test/\t200\nhttp://b.test/1,2", want),
        ROW("sep=;\nSeite;Klicks;CTR\na.test/;1.200;1,5%\nhttp://b.test/1,2;3;2,5%\nSumme;;", want),
        ROW("# ---\n# Pages\n#,Title,Page\n1,\"A "
            "\"\"b\"\",\nc\",a.test/\n2,d,\"http://b.test/1,2\"",
            want),
        ROW("Property,https://a.test/\n\nPage,File\nhttp://a.test/,a.png\n\"http://b.test/"
            "1,2\",b.png",
            "{'url':['http://a.test/','http://b.test/1,2']}"),
        ROW("URL | Status\na.test/ | 200\nhttp://b.test/1,2 | 404", want),
    };
    expect_all_read(rows, SM_COUNT(rows), "--urls|f");
}

Test(files, a_plain_list_keeps_the_separators_in_its_urls)
{
    static const file_case rows[] = {
        ROW("a.test/0,1\na.test/0,2", "{'url':['a.test/0,1','a.test/0,2']}"),
        ROW("a.test/;s=1\na.test/b;s=2", "{'url':['a.test/;s=1','a.test/b;s=2']}"),
        ROW("a.test/Doe, J.pdf", "{'url':['a.test/Doe, J.pdf']}"),
        ROW("a.test/?u=1,http://b\na.test/", "{'url':['a.test/?u=1,http://b','a.test/']}"),
    };
    expect_all_read(rows, SM_COUNT(rows), "--urls|f");
}

Test(files, json_profiles_read_as_json)
{
    static const file_case rows[] = {
        ROW("\t{\n\t\"keyword\": [\"\\ud83d\\ude80\", \"\\\\ud83d\", \"\xE2\x80\xA8\"]}",
            "{'keyword':['\xF0\x9F\x9A\x80','\\\\ud83d','\\u2028']}"),
    };
    expect_all_read(rows, SM_COUNT(rows), "--config|f");
}

Test(files, url_list_faults_name_the_line)
{
    static const file_case rows[] = {
        ROW("a.test\r\n\r\nftp://a:hush@b.test/", "f:3: 'ftp://...@b.test/' cannot be crawled"),
        ROW("a.test\nSites\nb.test", "f:2: this is not a URL"),
        ROW("htps://a.test/\nb.test", "f:1: 'htps://a.test/' cannot be crawled"),
        ROW("http://a.test/ http://b.test/", "f:1: expected one URL a line"),
        ROW("Page path,Views\n/a,1\n/b,2", "f:2: '/a' is a path"),
        ROW("Title\nOld;N;New\nhttp://a/;1;\nhttp://b/;2;http://c/", "(1 'Old', 3 'New')"),
        ROW("http://a/,http://b/", "several columns (1, 2)"),
        ROW("Query,Clicks\nshoes,1", "f holds no URL"),
        ROW("PK\3\4\0", "save a spreadsheet as CSV"),
    };
    expect_all_refused(rows, SM_COUNT(rows), "--urls|f");
}

Test(files, an_ambiguous_csv_list_is_refused)
{
    write_file("f.csv", SM_STR("\"http://a.test/1,2\"\nhttp://a.test/b,404\n"));
    sm_config config;
    sm_error error;
    sm_status status = parse_line(&config, "--urls|f.csv", &error);
    expect_refusal(status, &error, "f.csv:2: a comma or semicolon may end the URL", "csv");
    sm_config_deinit(&config);
}

static void add_random_cell(sm_buf *text, sm_buf *url, char separator, unsigned *seed)
{
    sm_buf cell = {0};
    sm_buf_add_text(&cell, url ? "http://a.test/" : "x");
    for (int i = rand_r(seed) % 4; i > 0; i--)
        sm_buf_add_char(&cell, ",;|\"a1\n "[rand_r(seed) % (url ? 6 : 8)]);
    sm_buf_add_char(&cell, 'z');
    const char *quote = strpbrk(sm_buf_text(&cell), (char[]){separator, '"', '\n', 0}) ? "\"" : "";
    sm_buf_add_text(text, quote);
    for (size_t i = 0; i < cell.len; i++)
        sm_buf_append(text, cell.data[i] == '"' ? "\"\"" : &cell.data[i],
                      1 + (cell.data[i] == '"'));
    sm_buf_add_text(text, quote);
    if (url)
        sm_buf_printf(url, "%s ", sm_buf_text(&cell));
    sm_buf_deinit(&cell);
}

Test(files, any_table_with_headings_gives_its_urls)
{
    for (unsigned round = 0; round < 2000; round++) {
        unsigned seed = round;
        char separator = ",;\t"[round % 3];
        int columns = 1 + rand_r(&seed) % 4;
        int url_column = rand_r(&seed) % columns;
        sm_buf text = {0};
        sm_buf want = {0};
        for (int row = 0, rows = 2 + rand_r(&seed) % 4; row < rows; row++) {
            for (int i = 0; i < columns; i++) {
                if (row)
                    add_random_cell(&text, i == url_column ? &want : NULL, separator, &seed);
                else
                    sm_buf_add_text(&text, "Heading");
                sm_buf_add_char(&text, (char)(i + 1 < columns ? separator : '\n'));
            }
        }
        write_file("f.csv", sm_buf_str(&text));
        sm_config config;
        sm_error error;
        cr_assert_eq(parse_line(&config, "--urls|f.csv", &error), SM_OK, "%s\n%s", error.message,
                     sm_buf_text(&text));
        sm_buf got = {0};
        for (size_t i = 0; i < config.start_urls.count; i++)
            sm_buf_printf(&got, "%s ", config.start_urls.items[i]);
        cr_assert_str_eq(sm_buf_text(&got), sm_buf_text(&want), "%s", sm_buf_text(&text));
        sm_buf_deinit(&got);
        sm_buf_deinit(&want);
        sm_buf_deinit(&text);
        sm_config_deinit(&config);
    }
}
