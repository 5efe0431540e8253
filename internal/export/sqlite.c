/*
 * An SQLite database. Starting a statement costs more than storing a row, so each one inserts many.
 * The indexes are built at the end, which is far faster than keeping them up.
 */
#include <sqlite3.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/id.h"
#include "base/utf8.h"
#include "export/columns.h"
#include "export/formats.h"
#include "store/output/output.h"

enum {
    MAX_ROWS = 32 /* in one statement */
};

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
    const char *columns; /* `pages` has its key, the id and sm_columns before these */
} tables[TABLE_COUNT] = {
    [PAGES] = {"pages", "saved TEXT"},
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
    int column_counts[TABLE_COUNT];
    sqlite3_stmt *inserts[TABLE_COUNT][MAX_ROWS + 1]; /* by their rows; prepared on first use */
    sqlite3_stmt *insert;                             /* the one being filled */
    int bound;                                        /* its values so far */
    int result; /* the first failure; nothing is tried after it */
    int64_t page;
    int64_t committed_us;
    sm_buf id; /* of the page, as text */
    sm_buf scratch;
} database;

/* SQL or text that is cut short for want of memory counts as a failure too. */
static void note(database *self, int result)
{
    if (self->result == SQLITE_OK && result != SQLITE_DONE)
        self->result = self->scratch.failed ? SQLITE_NOMEM : result;
}

static sm_status outcome(const database *self, sm_error *error)
{
    if (self->result == SQLITE_OK)
        return SM_OK;
    if (self->result == SQLITE_NOMEM)
        return sm_fail_memory(error);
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
    note(self, sqlite3_bind_int64(self->insert, ++self->bound, number));
}

/* Absent text is NULL. SQLite would store invalid UTF-8, on which its clients then fail. */
static void put_text(database *self, sm_str text)
{
    sqlite3_destructor_type lifetime = SQLITE_STATIC;
    if (!sm_str_is_ascii(text)) {
        self->scratch.len = 0;
        while (text.len)
            sm_utf8_add(&self->scratch, sm_utf8_next(&text));
        text = sm_buf_str(&self->scratch);
        lifetime = SQLITE_TRANSIENT; // NOLINT(performance-no-int-to-ptr): SQLite's own constant
    }
    note(self, sqlite3_bind_text64(self->insert, ++self->bound, text.ptr, text.len, lifetime,
                                   SQLITE_UTF8));
}

/* Each of these puts the values of one row: that for `items[index]`. */
typedef void row_putter(database *self, const void *items, size_t index);

static void put_page(database *self, const void *items, size_t index)
{
    const sm_page *page = (const sm_page *)items + index;
    put_number(self, self->page);
    put_text(self, sm_buf_str(&self->id));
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
}

static void put_link(database *self, const void *items, size_t index)
{
    const sm_link *link = (const sm_link *)items + index;
    put_number(self, self->page);
    put_text(self, link->url);
    put_text(self, sm_str_of(sm_link_type_name(link->type)));
    put_text(self, link->text.ptr ? link->text : SM_STR(""));
    put_text(self, link->rel.ptr ? link->rel : SM_STR(""));
    put_number(self, link->follow);
}

static void put_string(database *self, const void *items, size_t index)
{
    put_number(self, self->page);
    put_text(self, ((const sm_str *)items)[index]);
}

static void put_hreflang(database *self, const void *items, size_t index)
{
    const sm_hreflang *hreflang = (const sm_hreflang *)items + index;
    put_number(self, self->page);
    put_text(self, hreflang->lang);
    put_text(self, hreflang->url);
}

/* The items are the values of one rule. */
static void put_extracted(database *self, const void *items, size_t index)
{
    const sm_extracted *rule = items;
    put_number(self, self->page);
    put_text(self, rule->name);
    put_text(self, rule->values[index]);
}

static void put_skip(database *self, const void *items, size_t index)
{
    const sm_skip *skip = (const sm_skip *)items + index;
    put_text(self, skip->url);
    put_text(self, skip->found_on);
    put_text(self, sm_str_of(sm_skip_reason_name(skip->reason)));
}

/* OR FAIL spares SQLite a journal for undoing half a statement. NULL after a failure. */
static sqlite3_stmt *insert_for(database *self, table which, size_t rows)
{
    sqlite3_stmt **insert = &self->inserts[which][rows];
    if (*insert)
        return *insert;
    sm_buf *sql = &self->scratch;
    sql->len = 0;
    sm_buf_printf(sql, "INSERT OR FAIL INTO %s VALUES", tables[which].name);
    for (size_t row = 0; row < rows; row++) {
        sm_buf_add_text(sql, row ? ",(?" : "(?");
        for (int column = 1; column < self->column_counts[which]; column++)
            sm_buf_add_text(sql, ",?");
        sm_buf_add_char(sql, ')');
    }
    note(self, sqlite3_prepare_v2(self->db, sm_buf_text(sql), -1, insert, NULL));
    return *insert;
}

static void insert_rows(database *self, table which, row_putter *put, const void *items,
                        size_t count)
{
    for (size_t done = 0; done < count && self->result == SQLITE_OK;) {
        size_t end = SM_MIN(done + MAX_ROWS, count);
        self->insert = insert_for(self, which, end - done);
        if (!self->insert)
            return;
        self->bound = 0;
        while (done < end)
            put(self, items, done++);
        if (self->result == SQLITE_OK)
            note(self, sqlite3_step(self->insert));
        sqlite3_reset(self->insert);
    }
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
    sm_buf_printf(sql, "%s)", tables[which].columns);
    run(self, sm_buf_text(sql));

    self->column_counts[which] = 1;
    for (size_t i = 0; i < sql->len; i++)
        self->column_counts[which] += sql->data[i] == ',';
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
              "PRAGMA page_size = 16384; PRAGMA cache_size = -4096; BEGIN");
    for (table which = 0; which < TABLE_COUNT && self->result == SQLITE_OK; which++)
        create_table(self, which);
    return outcome(self, error);
}

static sm_status database_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    database *self = context;
    self->page++;
    sm_buf_reset(&self->id);
    sm_id_add_hex(&self->id, &page->id);
    if (self->id.failed)
        return sm_fail_memory(error);
    insert_rows(self, PAGES, put_page, page, 1);
    insert_rows(self, LINKS, put_link, page->links, page->link_count);
    insert_rows(self, ASSETS, put_string, page->assets, page->asset_count);
    insert_rows(self, HREFLANG, put_hreflang, page->hreflangs, page->hreflang_count);
    insert_rows(self, KEYWORDS, put_string, page->keywords, page->keyword_count);
    for (size_t i = 0; i < page->extracted_count; i++) {
        const sm_extracted *rule = &page->extracted[i];
        insert_rows(self, EXTRACTED, put_extracted, rule, rule->value_count);
    }
    return outcome(self, error);
}

static sm_status database_skip(void *context, void *local, const sm_skip *skip, sm_error *error)
{
    (void)local;
    insert_rows(context, SKIPPED, put_skip, skip, 1);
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
        for (size_t rows = 1; rows <= MAX_ROWS; rows++)
            sqlite3_finalize(self->inserts[which][rows]);
    }
    memset(self->inserts, 0, sizeof self->inserts);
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
    sm_buf_deinit(&self->id);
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
