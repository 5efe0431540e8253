/* Reading the table: which columns hold the old and the new URLs, and what their cells mean. */
#include "check/redirect_table.h"

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "config/private.h"
#include "config/spreadsheet.h"
#include "config/storage.h"
#include "parse/html/targets.h"

#define NO_COLUMN SIZE_MAX

enum {
    MAX_TABLE_BYTES = 1 << 30,
    MAX_COLUMNS = 256, /* further ones are not looked at */
};

typedef enum role {
    UNNAMED = 0,
    OLD = 1 << 0,
    NEW = 1 << 1,
} role;

typedef struct reading {
    sm_config *config;
    sm_spreadsheet table;
    size_t heading_line; /* 0 if there is none */
    size_t old_column;
    size_t new_column;
    sm_url site; /* for paths; its text may be absent */
    sm_arena arena;
    sm_interner new_hosts;
} reading;

/* "about.html" has the form of a host, but is a path that lacks its slash. */
static bool is_file_name(sm_str cell)
{
    sm_str ending = sm_str_drop(sm_str_extension(sm_str_before(cell, "/?")), 1);
    return ending.len && sm_words_contain(SM_STR("html htm php asp aspx jsp pdf"), ending);
}

static sm_url_form form_of(sm_str cell)
{
    return is_file_name(cell) ? SM_FORM_NONE : sm_url_form_of(cell);
}

/* Whether `heading` has one of `words`, as in "Old URL", "newUrl" or "redirect_to". */
static bool has_word(sm_str heading, const char *words)
{
    for (size_t start = 0, end = 1; end <= heading.len; end++) {
        const char *last = &heading.ptr[end - 1];
        bool is_camel = end < heading.len && last[0] >= 'a' && last[1] <= 'Z';
        if (end < heading.len && sm_is_alpha(last[0]) && sm_is_alpha(last[1]) && !is_camel)
            continue;
        if (sm_words_contain(sm_str_of(words), (sm_str){heading.ptr + start, end - start}))
            return true;
        start = end;
    }
    return false;
}

static role role_of(sm_str heading)
{
    if (has_word(heading, "old from source original legacy"))
        return OLD;
    return has_word(heading, "new to target destination expected") ? NEW : UNNAMED;
}

/* Counts the URLs of each column, and takes their roles from the headings. */
static void count_urls(reading *self, size_t *counts, role *roles)
{
    sm_spreadsheet *table = &self->table;
    bool has_headings = false;
    for (size_t url_rows = 0; sm_spreadsheet_next(table);) {
        size_t width = SM_MIN(table->count, MAX_COLUMNS);
        /* A title may hold a URL, so headings may still come after one row that has any. */
        bool is_early = !has_headings && url_rows < 2;
        bool has_url = false;
        unsigned named = 0;
        for (size_t i = 0; i < width; i++) {
            bool is_url = form_of(table->cells[i]) != SM_FORM_NONE;
            has_url |= is_url;
            counts[i] += is_url;
            named |= is_early ? role_of(table->cells[i]) : UNNAMED;
        }
        url_rows += has_url;
        if (!is_early || has_url || (url_rows && named != (OLD | NEW)))
            continue;
        for (size_t i = 0; i < MAX_COLUMNS; i++) {
            counts[i] = 0;
            roles[i] = role_of(sm_spreadsheet_cell(table, i));
        }
        has_headings = named == (OLD | NEW) && width > 1;
        self->heading_line = table->line;
    }
    sm_spreadsheet_rewind(table);
}

/* The first column with `wanted` as its role, and at least `least` URLs. */
static size_t find_column(const size_t *counts, const role *roles, role wanted, size_t least)
{
    for (size_t i = 0; i < MAX_COLUMNS; i++) {
        if (roles[i] == wanted && counts[i] >= least)
            return i;
    }
    return NO_COLUMN;
}

static size_t other_url_column(const size_t *counts, size_t taken)
{
    for (size_t i = 0; i < MAX_COLUMNS; i++) {
        if (counts[i] && i != taken)
            return i;
    }
    return NO_COLUMN;
}

static sm_status choose_columns(reading *self, sm_error *error)
{
    size_t counts[MAX_COLUMNS] = {0};
    role roles[MAX_COLUMNS] = {0};
    count_urls(self, counts, roles);
    size_t url_columns = 0;
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        url_columns += counts[i] > 0;

    self->old_column = find_column(counts, roles, OLD, 1);
    self->new_column = find_column(counts, roles, NEW, 1);
    if (url_columns > 2 && (self->old_column == NO_COLUMN || self->new_column == NO_COLUMN))
        return sm_fail(error, SM_ERR_USAGE,
                       "%s has URLs in %zu columns; head two of them 'old' and 'new'",
                       self->table.name, url_columns);
    if (self->old_column == NO_COLUMN)
        self->old_column = other_url_column(counts, self->new_column);
    if (self->new_column == NO_COLUMN)
        self->new_column = other_url_column(counts, self->old_column);
    /* New URLs that are all malformed must be refused, not taken for some other column. */
    if (self->new_column == NO_COLUMN)
        self->new_column =
            self->heading_line ? find_column(counts, roles, NEW, 0) : self->old_column + 1;
    if (self->old_column == NO_COLUMN)
        return sm_fail(error, SM_ERR_USAGE, "%s holds no old URL", self->table.name);
    return SM_OK;
}

/* `site` is for a path, and may have no text. */
static sm_status read_url(reading *self, sm_str cell, const sm_url *site, sm_resolved *out,
                          sm_error *error)
{
    sm_url_form kind = form_of(cell);
    sm_str text = sm_arena_copy(&self->arena, cell);
    if (!text.ptr)
        return sm_fail_memory(error);
    if (kind == SM_FORM_URL || kind == SM_FORM_HOST)
        return sm_url_from_user(text.ptr, &self->arena, out, error);
    if (kind == SM_FORM_PATH && !site->text.ptr)
        return sm_fail(
            error, SM_ERR_USAGE,
            "'%.80s' is a path; name its site, as in: check example.com --redirects FILE",
            text.ptr);
    if (kind == SM_FORM_PATH && sm_url_resolve(text, site, NULL, &self->arena, out) == SM_URL_HTTP)
        return SM_OK;
    return self->arena.failed
               ? sm_fail_memory(error)
               : sm_fail(error, SM_ERR_USAGE,
                         "'%.80s' is neither a URL nor a path that begins with /", text.ptr);
}

/* The hosts of new URLs are no other sites, which --offline would leave alone. */
static sm_status add_host(reading *self, const sm_url *url, sm_error *error)
{
    uint32_t count = self->new_hosts.count;
    if (sm_interner_add(&self->new_hosts, sm_url_site(url)) < count)
        return SM_OK;
    if (self->new_hosts.failed)
        return sm_fail_memory(error);
    sm_str pattern = sm_arena_printf(&self->arena, "\\Q%.*s\\E", SM_STR_ARG(sm_url_site(url)));
    return sm_storage_append(self->config, &self->config->hosts, pattern, error);
}

static sm_status add_row(reading *self, sm_str old_cell, sm_str new_cell, sm_error *error)
{
    sm_resolved old_url = {0};
    sm_resolved new_url = {.url.text = new_cell};
    sm_status status = read_url(self, old_cell, &self->site, &old_url, error);
    bool is_retired =
        sm_str_equal(new_cell, SM_STR("404")) || sm_str_equal(new_cell, SM_STR("410"));
    if (status == SM_OK && new_cell.len && !is_retired)
        status = read_url(self, new_cell, self->site.text.ptr ? &self->site : &old_url.url,
                          &new_url, error);
    if (status == SM_OK && new_url.url.host_end)
        status = add_host(self, &new_url.url, error);
    if (status != SM_OK)
        return status;

    sm_str fragment = new_url.fragment.len ? new_url.fragment : SM_STR("");
    sm_str row = sm_arena_printf(&self->arena, "%zu %.*s %.*s%s%.*s", self->table.line,
                                 SM_STR_ARG(old_url.url.text), SM_STR_ARG(new_url.url.text),
                                 fragment.len ? "#" : "", SM_STR_ARG(fragment));
    sm_config *config = self->config;
    status = sm_storage_append(config, &sm_private_edit(config)->redirect_rows, row, error);
    return status == SM_OK ? sm_storage_append(config, &config->start_urls, old_url.url.text, error)
                           : status;
}

/* A subheading, a note or a total. "about-us,contact" is none: it has paths without a slash. */
static bool is_remark(sm_str old_cell, sm_str new_cell)
{
    if (sm_url_form_of(old_cell) || sm_url_form_of(new_cell) ||
        sm_str_contains(old_cell, SM_STR("/")))
        return false;
    bool is_lower_case = old_cell.ptr[0] >= 'a' && old_cell.ptr[0] <= 'z';
    bool has_target = new_cell.len && !sm_is_digit(new_cell.ptr[0]);
    return !is_lower_case || !has_target || sm_str_contains(old_cell, SM_STR(" "));
}

static sm_status add_rows(reading *self, sm_error *error)
{
    sm_spreadsheet *table = &self->table;
    for (uint64_t heading_hash = 0; sm_spreadsheet_next(table);) {
        sm_str old_cell = sm_spreadsheet_cell(table, self->old_column);
        sm_str new_cell = sm_spreadsheet_cell(table, self->new_column);
        if (!old_cell.len) /* a new page */
            continue;
        /* Tables that were joined repeat their headings. */
        if (table->line == self->heading_line)
            heading_hash = sm_hash(old_cell);
        if (table->line <= self->heading_line || sm_hash(old_cell) == heading_hash ||
            is_remark(old_cell, new_cell))
            continue;
        sm_error cause;
        sm_arena_reset(&self->arena);
        sm_status status = add_row(self, old_cell, new_cell, &cause);
        if (status != SM_OK)
            return sm_fail(error, status, "%s:%zu: %s", table->name, table->line, cause.message);
    }
    return SM_OK;
}

sm_status sm_redirect_table_read(sm_config *config, const char *path, sm_error *error)
{
    reading self = {.config = config};
    SM_SCOPED(sm_arena) arena = {0};
    SM_SCOPED(sm_buf) text = {0};
    sm_resolved site = {0};
    sm_status status = sm_file_read_input("redirects", path, MAX_TABLE_BYTES, &text, error);
    if (status == SM_OK && config->start_urls.count)
        status = sm_url_from_user(config->start_urls.items[0], &arena, &site, error);
    self.site = site.url;
    if (status == SM_OK)
        status = sm_spreadsheet_init(&self.table, path, sm_buf_str(&text), error);
    if (status == SM_OK)
        status = choose_columns(&self, error);
    if (status == SM_OK)
        status = add_rows(&self, error);
    if (sm_spreadsheet_failed(&self.table))
        status = sm_fail_memory(error);
    sm_spreadsheet_deinit(&self.table);
    sm_arena_deinit(&self.arena);
    sm_interner_deinit(&self.new_hosts);
    return status;
}
