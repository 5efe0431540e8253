/*
 * An SQLite database. Starting a statement costs more than storing a row, so each one inserts many.
 * The indexes are built at the end, which is far faster than keeping them up.
 */
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/id.h"
#include "base/utf8.h"
#include "export/columns.h"
#include "export/formats.h"
#include "export/link_columns.h"
#include "store/output/output.h"

enum {
    MAX_ROWS = 32 /* in one statement */
};

#define PAGE_COLUMN "page INTEGER NOT NULL REFERENCES pages"
#define ALL_GROUPS  (~0U)

static const char indexes[] = "CREATE INDEX pages_by_url ON pages (url);"
                              "CREATE INDEX pages_by_status ON pages (status);"
                              "CREATE INDEX links_by_url ON links (url);"
                              "CREATE INDEX moreLinks_by_url ON moreLinks (url);"
                              "CREATE INDEX assets_by_url ON assets (url);";

typedef struct table {
    const char *name;
    const sm_field *field; /* the array that it holds, or the schema of its records */
    int column_count;
    sqlite3_stmt *inserts[MAX_ROWS + 1]; /* by their rows; prepared on first use */
} table;

/* Then comes a table for each array of a page that has one. */
enum {
    PAGES,
    SKIPPED,
    EXTRACTED,
    FIRST_ARRAY
};

typedef struct database {
    sm_format_options options;
    sm_output output; /* SQLite writes its file */
    sm_facts facts;
    sqlite3 *db;
    table *tables;
    size_t table_count;
    sqlite3_stmt *insert; /* the one being filled */
    int bound;            /* its values so far */
    int result;           /* the first failure; nothing is tried after it */
    int64_t page;
    int64_t committed_us;
    sm_link_values link_values; /* of the page; they must last until its row is stored */
    sm_buf id;                  /* of the page, as text */
    sm_buf scratch;
} database;

/* SQL or text that is cut short for lack of memory counts as a failure too. */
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

static void put_scalar(database *self, sm_scalar value)
{
    if (value.is_number)
        put_number(self, (int64_t)value.number);
    else
        put_text(self, value.text);
}

static void put_columns(database *self, const sm_field *object, const void *owner)
{
    for (sm_columns columns = sm_columns_of(object, ALL_GROUPS); sm_columns_next(&columns);)
        put_scalar(self, sm_field_scalar(columns.field, owner));
}

static void put_link_columns(database *self, const sm_page *page)
{
    sm_link_columns_find(&self->facts, page, &self->link_values);
    for (size_t i = 0; i < SM_LINK_COLUMN_COUNT; i++)
        put_scalar(self, self->link_values.values[i]);
}

/* Row `index` of those that `owner` gives: a page, a skip, or an extraction rule. */
static void put_row(database *self, const table *into, const void *owner, size_t index)
{
    const sm_field *field = into->field;
    if (into != &self->tables[SKIPPED])
        put_number(self, self->page);
    if (into == &self->tables[PAGES])
        put_text(self, sm_buf_str(&self->id));
    if (into == &self->tables[EXTRACTED])
        put_text(self, ((const sm_extracted *)owner)->name);
    if (field->type == SM_VALUE_ARRAY) {
        owner = sm_field_item(field, owner, index);
        field = field->inner;
    }
    if (field->type == SM_VALUE_OBJECT)
        put_columns(self, field, owner);
    else
        put_scalar(self, sm_field_scalar(field, owner));
    if (into == &self->tables[PAGES])
        put_link_columns(self, owner);
}

/* OR FAIL spares SQLite a journal for undoing half a statement. NULL after a failure. */
static sqlite3_stmt *insert_for(database *self, table *into, size_t rows)
{
    sqlite3_stmt **insert = &into->inserts[rows];
    if (*insert)
        return *insert;
    sm_buf *sql = &self->scratch;
    sql->len = 0;
    sm_buf_printf(sql, "INSERT OR FAIL INTO %s VALUES", into->name);
    for (size_t row = 0; row < rows; row++) {
        sm_buf_add_text(sql, row ? ",(?" : "(?");
        for (int column = 1; column < into->column_count; column++)
            sm_buf_add_text(sql, ",?");
        sm_buf_add_char(sql, ')');
    }
    note(self, sqlite3_prepare_v2(self->db, sm_buf_text(sql), -1, insert, NULL));
    return *insert;
}

static void insert_rows(database *self, size_t which, const void *owner)
{
    table *into = &self->tables[which];
    size_t count = into->field->type == SM_VALUE_ARRAY ? sm_field_count(into->field, owner) : 1;
    for (size_t done = 0; done < count && self->result == SQLITE_OK;) {
        size_t end = SM_MIN(done + MAX_ROWS, count);
        self->insert = insert_for(self, into, end - done);
        if (!self->insert)
            return;
        self->bound = 0;
        while (done < end)
            put_row(self, into, owner, done++);
        if (self->result == SQLITE_OK)
            note(self, sqlite3_step(self->insert));
        sqlite3_reset(self->insert);
    }
}

static const char *sql_type(const sm_field *field)
{
    bool is_text = field->type == SM_VALUE_STRING || field->type == SM_VALUE_TEXT ||
                   field->type == SM_VALUE_NAME;
    return is_text ? "TEXT" : "INTEGER";
}

/* `first_columns` come before those of the field, and end with a comma. */
static void create_table(database *self, const char *name, const char *first_columns,
                         const sm_field *field)
{
    sm_buf *sql = &self->scratch;
    sql->len = 0;
    sm_buf_printf(sql, "CREATE TABLE %s (%s", name, first_columns);
    const sm_field *row = field->type == SM_VALUE_ARRAY ? field->inner : field;
    if (row->type != SM_VALUE_OBJECT)
        sm_buf_printf(sql, "%s TEXT", row->column);
    const char *comma = "";
    for (sm_columns columns = sm_columns_of(row, ALL_GROUPS);
         row->inner && sm_columns_next(&columns); comma = ", ")
        sm_buf_printf(sql, "%s%s %s", comma, columns.name, sql_type(columns.field));
    for (size_t i = 0; field == sm_page_schema && i < SM_LINK_COLUMN_COUNT; i++)
        sm_buf_printf(sql, ", %s %s", sm_link_column_names[i].name,
                      sm_link_column_names[i].sql_type);
    sm_buf_add_char(sql, ')');
    run(self, sm_buf_text(sql));

    table *made = &self->tables[self->table_count++];
    *made = (table){.name = name, .field = field, .column_count = 1};
    for (size_t i = 0; i < sql->len; i++)
        made->column_count += sql->data[i] == ',';
}

static void create_tables(database *self)
{
    size_t count = FIRST_ARRAY;
    for (const sm_field *field = sm_page_schema->inner; field->type; field++)
        count += field->has_table;
    self->tables = calloc(count, sizeof *self->tables);
    if (!self->tables) {
        note(self, SQLITE_NOMEM);
        return;
    }
    const sm_field *rules = sm_schema_member(sm_page_schema, SM_STR("extracted"));
    create_table(self, "pages", "page INTEGER PRIMARY KEY, id TEXT, ", sm_page_schema);
    create_table(self, "skipped", "", sm_skip_schema);
    create_table(self, "extracted", PAGE_COLUMN ", name TEXT, ", rules->inner);
    for (const sm_field *field = sm_page_schema->inner; field->type; field++) {
        if (field->has_table)
            create_table(self, field->key.ptr, PAGE_COLUMN ", ", field);
    }
    run(self, "CREATE VIEW allLinks AS SELECT * FROM links UNION ALL SELECT * FROM moreLinks");
}

static void create_indexes(database *self)
{
    run(self, indexes);
    for (size_t i = EXTRACTED; i < self->table_count; i++) {
        const char *name = self->tables[i].name;
        self->scratch.len = 0;
        sm_buf_printf(&self->scratch, "CREATE INDEX %s_by_page ON %s (page)", name, name);
        run(self, sm_buf_text(&self->scratch));
    }
}

static int connect_to(const char *path, sqlite3 **db)
{
    /* The prefix keeps ":memory:" and "file:x" the names of files. */
    char name[PATH_MAX + 2];
    snprintf(name, sizeof name, "%s%s", path[0] == '/' ? "" : "./", path);
    return sqlite3_open_v2(name, db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
}

static sm_status database_start(void *context, const sm_crawl_info *info, sm_error *error)
{
    (void)info;
    database *self = context;
    sm_output *output = &self->output;
    sm_status status = sm_output_open(output, self->options.output, self->options.sources, error);
    if (status != SM_OK)
        return status;
    note(self, connect_to(output->path ? output->path : output->name, &self->db));
    /* A reader's lock must not be able to fail the crawl. */
    run(self, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF;"
              "PRAGMA page_size = 16384; PRAGMA cache_size = -4096; BEGIN");
    create_tables(self);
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
    insert_rows(self, PAGES, page);
    for (size_t i = 0; i < page->extracted_count; i++)
        insert_rows(self, EXTRACTED, &page->extracted[i]);
    for (size_t i = FIRST_ARRAY; i < self->table_count; i++)
        insert_rows(self, i, page);
    return outcome(self, error);
}

static sm_status database_skip(void *context, void *local, const sm_skip *skip, sm_error *error)
{
    (void)local;
    insert_rows(context, SKIPPED, skip);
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
    for (; self->table_count; self->table_count--) {
        for (size_t rows = 1; rows <= MAX_ROWS; rows++)
            sqlite3_finalize(self->tables[self->table_count - 1].inserts[rows]);
    }
    note(self, sqlite3_close(self->db));
    self->db = NULL;
}

/*
 * SQLite would apply the journal of the old database to the new one. The old one takes it in first,
 * and so stays whole. Whoever has it open goes on reading it.
 */
static void remove_journals(const char *path)
{
    static const char *const suffixes[] = {"-journal", "-wal", "-shm"};
    for (size_t i = 0; i < SM_COUNT(suffixes); i++) {
        char journal[PATH_MAX + 8];
        snprintf(journal, sizeof journal, "%s%s", path, suffixes[i]);
        if (access(journal, F_OK) != 0)
            continue;
        sqlite3 *old = NULL;
        if (connect_to(path, &old) == SQLITE_OK)
            sqlite3_exec(old, "PRAGMA schema_version; PRAGMA wal_checkpoint", NULL, NULL, NULL);
        sqlite3_close(old);
        unlink(journal);
    }
}

static sm_status database_finish(void *context, const sm_stats *stats, sm_error *error)
{
    database *self = context;
    run(self, "COMMIT");
    create_indexes(self);
    disconnect(self);
    sm_status status = outcome(self, error);
    if (status == SM_OK)
        status = sm_output_seal(&self->output, error);
    if (status != SM_OK)
        return status;
    bool succeeded = sm_stats_succeeded(stats);
    if (succeeded && self->output.replaces)
        remove_journals(self->output.target);
    return sm_output_finish(&self->output, 1, succeeded, error);
}

static void database_destroy(void *context)
{
    database *self = context;
    disconnect(self);
    sm_output_deinit(&self->output);
    sm_buf_deinit(&self->id);
    sm_buf_deinit(&self->scratch);
    sm_facts_deinit(&self->facts);
    free(self->tables);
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
    *self = (database){.options = *options, .output.grows = true};
    *out = (sm_writer){&ops, self};
    return sm_link_columns_load(&self->facts, options, error);
}
