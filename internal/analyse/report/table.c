#include "analyse/report/table.h"

#include <stdlib.h>

#include "analyse/report/saved.h"
#include "analyse/report/tables.h"
#include "base/file.h"
#include "base/hash.h"

enum {
    MANY_NODES = 100000, /* from here on, whole lists are kept in a temporary file */
    SPARE_ROWS = 256     /* gathered beyond twice the limit before the worst are dropped */
};

void sm_query_init(sm_query *query, const sm_facts *facts, sm_node_id subject)
{
    size_t count = sm_graph_node_count(facts->graph);
    *query = (sm_query){
        .facts = facts, .graph = facts->graph, .subject = subject, .cell_urls = SIZE_MAX};
    if (count > MANY_NODES)
        sm_index_use_scratch(&query->rows, sm_file_temp_dir());
    query->marks = sm_query_calloc(query, count, sizeof *query->marks);
    query->members = sm_query_calloc(query, count, sizeof *query->members);
}

void sm_query_deinit(sm_query *query)
{
    sm_buf_deinit(&query->rows);
    sm_buf_deinit(&query->pages);
    sm_buf_deinit(&query->hops);
    sm_buf_deinit(&query->text);
    free(query->marks);
    free(query->members);
}

bool sm_query_failed(const sm_query *query)
{
    return query->failed || query->pages.failed || query->hops.failed || query->text.failed;
}

void *sm_query_calloc(sm_query *query, size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    query->failed |= !memory;
    return memory;
}

static size_t count_digits(sm_str text, size_t from)
{
    size_t end = from;
    while (end < text.len && sm_is_digit(text.ptr[end]))
        end++;
    return end - from;
}

/* Where they first differ, the longer of two numbers is the greater. */
static int compare_naturally(sm_str a, sm_str b)
{
    size_t len = SM_MIN(a.len, b.len);
    size_t at = 0;
    while (at + sizeof(uint64_t) <= len && !memcmp(a.ptr + at, b.ptr + at, sizeof(uint64_t)))
        at += sizeof(uint64_t);
    while (at < len && sm_to_lower(a.ptr[at]) == sm_to_lower(b.ptr[at]))
        at++;
    size_t digits_a = count_digits(a, at);
    size_t digits_b = count_digits(b, at);
    if (digits_a != digits_b && ((digits_a && digits_b) || (at && sm_is_digit(a.ptr[at - 1]))))
        return digits_a < digits_b ? -1 : 1;
    return at < len ? (uint8_t)sm_to_lower(a.ptr[at]) - (uint8_t)sm_to_lower(b.ptr[at])
                    : (a.len > b.len) - (a.len < b.len);
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const sm_query *query = context;
    const sm_row *a = left;
    const sm_row *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    int order = query->labels_are_natural ? compare_naturally(a->label, b->label)
                                          : sm_str_compare(a->label, b->label);
    order = query->labels_fall ? -order : order;
    if (!order && query->ties_by_url)
        return sm_str_compare(sm_graph_url(query->graph, a->key),
                              sm_graph_url(query->graph, b->key));
    return order ? order : (a->count > b->count) - (a->count < b->count);
}

static void keep_best(sm_query *query)
{
    size_t count = sm_query_row_count(query);
    if (count > 1)
        qsort_r(query->rows.data, count, sizeof(sm_row), compare_rows, query);
    query->full = count >= query->limit;
    if (query->full)
        query->rows.len = query->limit * sizeof(sm_row);
}

/* Ten rows out of millions take one comparison each, and next to no memory. */
void sm_query_add(sm_query *query, sm_row row)
{
    query->total++;
    if (query->full && compare_rows(&row, sm_query_row(query, query->limit - 1), query) > 0)
        return;
    sm_buf_append(&query->rows, &row, sizeof row);
    size_t count = sm_query_row_count(query);
    if (count > SPARE_ROWS && (count - SPARE_ROWS) / 2 > query->limit)
        keep_best(query);
}

const char *sm_report_table_lacks(const sm_report_table *table, const sm_facts *facts)
{
    const struct {
        bool is_met;
        const char *words;
    } needs[SM_NEED_COUNT] = {
        [SM_NEEDS_NOTHING] = {true, NULL},
        [SM_NEEDS_CONTENT] = {facts->coverage.newer_pages || !facts->coverage.older_pages,
                              "a new crawl"},
        [SM_NEEDS_SITEMAP] = {facts->coverage.has_sitemap,
                              facts->coverage.is_audit ? "a sitemap" : "--sitemap"},
        [SM_NEEDS_AUDIT] = {facts->coverage.is_audit, "--audit"},
        [SM_NEEDS_ASSETS] = {facts->coverage.has_assets, "--audit"},
        [SM_NEEDS_EXTERNAL] = {facts->coverage.has_external,
                               facts->coverage.has_assets ? "requests to other sites" : "--audit"},
    };
    return needs[table->needs].is_met ? NULL : needs[table->needs].words;
}

static void restore_row(sm_query *query, const sm_saved_row *kept)
{
    const sm_saved_lists *saved = &query->facts->saved;
    sm_row row = {.weight = kept->weight, .key = (uint32_t)kept->key, .count = kept->count};
    if (kept->label != SM_NO_LABEL)
        row.label = (sm_str){sm_buf_str(&saved->labels).ptr + kept->label, kept->label_len};
    sm_buf_append(&query->rows, &row, sizeof row);
    const sm_node_id *ids = sm_node_list_of(&saved->members).ids;
    for (size_t i = kept->first_member; query->table->has_groups && ids[i] != SM_NO_NODE; i++)
        query->members[ids[i]] = ids[i + 1];
}

/* False unless the index has the rows that are asked for. */
static bool restore(sm_query *query)
{
    const sm_saved_lists *saved = &query->facts->saved;
    const sm_saved_list *lists = (const sm_saved_list *)saved->lists.data;
    uint64_t name = sm_hash(sm_str_of(query->table->name));
    for (size_t i = 0; i < saved->lists.len / sizeof *lists; i++) {
        size_t count = SM_MIN(query->limit, lists[i].total);
        if (lists[i].name != name || count > lists[i].row_count)
            continue;
        for (size_t row = 0; row < count; row++)
            restore_row(query, (const sm_saved_row *)saved->rows.data + lists[i].first_row + row);
        query->total = lists[i].total;
        return true;
    }
    return false;
}

void sm_query_collect(sm_query *query, const sm_report_table *table, size_t limit)
{
    sm_buf_reset(&query->rows);
    query->table = table;
    query->limit = limit;
    query->total = 0;
    query->full = query->labels_fall = query->labels_are_natural = query->ties_by_url = false;
    if (!sm_report_table_lacks(table, query->facts) && !restore(query))
        table->collect(query);
    query->failed |= query->rows.failed;
}

void sm_query_run(sm_query *query, const sm_report_table *table, size_t limit)
{
    sm_query_collect(query, table, limit);
    keep_best(query);
}
