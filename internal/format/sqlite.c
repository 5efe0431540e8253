/* An SQLite database. The indexes are built at the end, which is far faster than keeping them up.
 */
#include <sqlite3.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/id.h"
#include "base/utf8.h"
#include "format/columns.h"
#include "format/formats.h"
#include "output/output.h"

typedef enum table {
    PAGES,
    LINKS,
    ASSETS,
    HREFLANG,
    KEYWORDS,
    EXTRACTED,
    SKIPPED,
    TABLE_COUNT
} table;

#define OF_PAGE "page INTEGER NOT NULL REFERENCES pages, "

static const struct {
    const char *name;
    const char *columns; /* those of `pages` come from sm_columns */
} tables[TABLE_COUNT] = {
    [PAGES] = {"pages", NULL},
    [LINKS] = {"links", OF_PAGE "url TEXT, type TEXT, text TEXT, rel TEXT, follow INTEGER"},
    [ASSETS] = {"assets", OF_PAGE "url TEXT"},
    [HREFLANG] = {"hreflang", OF_PAGE "lang TEXT, url TEXT"},
    [KEYWORDS] = {"keywords", OF_PAGE "keyword TEXT"},
    [EXTRACTED] = {"extracted", OF_PAGE "name TEXT, value TEXT"},
    [SKIPPED] = {"skipped", "url TEXT, foundOn TEXT, reason TEXT"},
};

static const char indexes[] = "CREATE INDEX pages_by_url ON pages (url);"
                              "CREATE INDEX pages_by_status ON pages (status);"
                              "CREATE INDEX links_by_page ON links (page);"
                              "CREATE INDEX links_by_url ON links (url);"
                              "CREATE INDEX assets_by_page ON assets (page);"
                              "CREATE INDEX assets_by_url ON assets (url);"
                              "CREATE INDEX hreflang_by_page ON hreflang (page);"
                              "CREATE INDEX keywords_by_page ON keywords (page);"
                              "CREATE INDEX extracted_by_page ON extracted (page);";

typedef struct database {
    sm_format_options options;
    sqlite3 *db;
    sqlite3_stmt *inserts[TABLE_COUNT];
    sqlite3_stmt *row; /* the insert being filled */
    int column;
    int result; /* the first failure; nothing is tried after it */
    int64_t page;
    int64_t committed_us;
    sm_buf scratch;
} database;

static void note(database *self, int result)
{
    if (self->result == SQLITE_OK && result != SQLITE_DONE)
        self->result = self->scratch.failed ? SQLITE_NOMEM : result;
}

static sm_status outcome(const database *self, sm_error *error)
{
    if (self->result == SQLITE_OK)
        return SM_OK;
    return sm_fail(error, SM_ERR_IO, "cannot write %s: %s", self->options.output,
                   sqlite3_errstr(self->result));
}

static void run(database *self, const char *sql)
{
    if (self->result == SQLITE_OK)
        note(self, sqlite3_exec(self->db, sql, NULL, NULL, NULL));
}

static void put_number(database *self, int64_t number)
{
    note(self, sqlite3_bind_int64(self->row, ++self->column, number));
}

static bool is_ascii(sm_str text)
{
    unsigned char seen = 0;
    for (size_t i = 0; i < text.len; i++)
        seen |= (unsigned char)text.ptr[i];
    return seen < 0x80;
}

/* Absent text is NULL. SQLite would store invalid UTF-8, on which its clients then fail. */
static void put_text(database *self, sm_str text)
{
    sqlite3_destructor_type lifetime = SQLITE_STATIC;
    if (!is_ascii(text)) {
        self->scratch.len = 0;
        while (text.len)
            sm_utf8_add(&self->scratch, sm_utf8_next(&text));
        text = sm_buf_str(&self->scratch);
        lifetime = SQLITE_TRANSIENT; // NOLINT(performance-no-int-to-ptr): SQLite's own constant
    }
    note(self,
         sqlite3_bind_text64(self->row, ++self->column, text.ptr, text.len, lifetime, SQLITE_UTF8));
}

static void begin_row(database *self, table which)
{
    self->row = self->inserts[which];
    self->column = 0;
    if (which != SKIPPED)
        put_number(self, self->page);
}

static void end_row(database *self)
{
    if (self->result == SQLITE_OK)
        note(self, sqlite3_step(self->row));
    sqlite3_reset(self->row);
}

static void insert_texts(database *self, table which, const sm_str *texts, size_t count)
{
    begin_row(self, which);
    for (size_t i = 0; i < count; i++)
        put_text(self, texts[i]);
    end_row(self);
}

static void insert_page(database *self, const sm_page *page)
{
    begin_row(self, PAGES);
    sm_buf id = {0};
    sm_id_add_hex(&id, &page->id);
    note(self, id.failed ? SQLITE_NOMEM : SQLITE_OK);
    put_text(self, sm_buf_str(&id));
    for (size_t i = 0; i < sm_column_count; i++) {
        uint64_t number;
        if (sm_columns[i].type == SM_COLUMN_TEXT)
            put_text(self, sm_column_text(&sm_columns[i], page));
        else if (sm_column_number(&sm_columns[i], page, &number))
            put_number(self, (int64_t)number);
        else
            put_text(self, SM_ABSENT);
    }
    put_text(self, page->saved);
    end_row(self);
    sm_buf_deinit(&id);
}

static void insert_link(database *self, const sm_link *link)
{
    begin_row(self, LINKS);
    put_text(self, link->url);
    put_text(self, sm_str_of(sm_link_type_name(link->type)));
    put_text(self, link->text.ptr ? link->text : SM_STR(""));
    put_text(self, link->rel.ptr ? link->rel : SM_STR(""));
    put_number(self, link->follow);
    end_row(self);
}

static void create_table(database *self, table which)
{
    sm_buf *sql = &self->scratch;
    sql->len = 0;
    sm_buf_printf(sql, "CREATE TABLE %s (", tables[which].name);
    if (which == PAGES) {
        sm_buf_add_text(sql, "page INTEGER PRIMARY KEY, id TEXT, ");
        for (size_t i = 0; i < sm_column_count; i++)
            sm_buf_printf(sql, "%s %s, ", sm_columns[i].name,
                          sm_columns[i].type == SM_COLUMN_TEXT ? "TEXT" : "INTEGER");
    }
    sm_buf_printf(sql, "%s)", which == PAGES ? "saved TEXT" : tables[which].columns);
    run(self, sm_buf_text(sql));

    size_t commas = 0;
    for (size_t i = 0; i < sql->len; i++)
        commas += sql->data[i] == ',';
    sql->len = 0;
    sm_buf_printf(sql, "INSERT INTO %s VALUES (?", tables[which].name);
    while (commas--)
        sm_buf_add_text(sql, ",?");
    sm_buf_add_char(sql, ')');
    note(self, sqlite3_prepare_v2(self->db, sm_buf_text(sql), -1, &self->inserts[which], NULL));
}

static sm_status database_start(void *context, const sm_crawl_info *info, sm_error *error)
{
    (void)info;
    database *self = context;
    const char *path = self->options.output;
    sm_output emptied = {0};
    sm_status status = sm_output_open(&emptied, path, self->options.sources, error);
    sm_output_deinit(&emptied);
    if (status != SM_OK)
        return status;

    /* The prefix keeps ":memory:" and "file:x" the names of files. */
    sm_buf_printf(&self->scratch, "%s%s", path[0] == '/' ? "" : "./", path);
    note(self, sqlite3_open_v2(sm_buf_text(&self->scratch), &self->db,
                               SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
    /* A reader's lock must not be able to fail the crawl. */
    run(self, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF;"
              "PRAGMA page_size = 16384; PRAGMA cache_size = -16384; BEGIN");
    for (table which = 0; which < TABLE_COUNT && self->result == SQLITE_OK; which++)
        create_table(self, which);
    return outcome(self, error);
}

static sm_status database_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    database *self = context;
    self->page++;
    insert_page(self, page);
    for (size_t i = 0; i < page->link_count; i++)
        insert_link(self, &page->links[i]);
    for (size_t i = 0; i < page->asset_count; i++)
        insert_texts(self, ASSETS, &page->assets[i], 1);
    for (size_t i = 0; i < page->hreflang_count; i++)
        insert_texts(self, HREFLANG, (sm_str[]){page->hreflangs[i].lang, page->hreflangs[i].url},
                     2);
    for (size_t i = 0; i < page->keyword_count; i++)
        insert_texts(self, KEYWORDS, &page->keywords[i], 1);
    for (size_t i = 0; i < page->extracted_count; i++) {
        const sm_extracted *rule = &page->extracted[i];
        for (size_t j = 0; j < rule->value_count; j++)
            insert_texts(self, EXTRACTED, (sm_str[]){rule->name, rule->values[j]}, 2);
    }
    return outcome(self, error);
}

static sm_status database_skip(void *context, void *local, const sm_skip *skip, sm_error *error)
{
    (void)local;
    sm_str reason = sm_str_of(sm_skip_reason_name(skip->reason));
    insert_texts(context, SKIPPED, (sm_str[]){skip->url, skip->found_on, reason}, 3);
    return outcome(context, error);
}

/* So that a crawl that is killed leaves what it had a second before. */
static sm_status database_flush(void *context, void *local, sm_error *error)
{
    (void)local;
    database *self = context;
    if (sm_now_us() - self->committed_us > SM_US_PER_S) {
        run(self, "COMMIT; BEGIN");
        self->committed_us = sm_now_us();
    }
    return outcome(self, error);
}

static void disconnect(database *self)
{
    for (table which = 0; which < TABLE_COUNT; which++) {
        sqlite3_finalize(self->inserts[which]);
        self->inserts[which] = NULL;
    }
    note(self, sqlite3_close(self->db));
    self->db = NULL;
}

static sm_status database_finish(void *context, const sm_stats *stats, sm_error *error)
{
    (void)stats;
    database *self = context;
    run(self, "COMMIT");
    run(self, indexes);
    disconnect(self);
    return outcome(self, error);
}

static void database_destroy(void *context)
{
    database *self = context;
    disconnect(self);
    sm_buf_deinit(&self->scratch);
    free(self);
}

sm_status sm_sqlite_writer_new(const sm_format_options *options, sm_writer *out, sm_error *error)
{
    static const sm_writer_ops ops = {
        .start = database_start,
        .page = database_page,
        .skip = database_skip,
        .flush = database_flush,
        .finish = database_finish,
        .destroy = database_destroy,
    };
    if (sm_output_is_stdout(options->output))
        return sm_fail(error, SM_ERR_USAGE, "the format sqlite needs a file: name one with -o");
    database *self = malloc(sizeof *self);
    if (!self)
        return sm_fail_memory(error);
    *self = (database){.options = *options};
    *out = (sm_writer){&ops, self};
    return SM_OK;
}
