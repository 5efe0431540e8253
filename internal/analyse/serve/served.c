#include "analyse/serve/served.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "analyse/report/tables.h"
#include "base/error.h"
#include "base/file.h"

/* A rule's pages are in its column "on" or "urls", or else in "url". */
static const sm_column *column_of_pages(const sm_report_table *rule)
{
    const sm_column *found = NULL;
    for (const sm_column *column = rule->columns; column->name; column++) {
        if (!strcmp(column->name, "on") || !strcmp(column->name, "urls"))
            return column;
        found = strcmp(column->name, "url") ? found : column;
    }
    return found;
}

static void mark_pages(sm_query *query, size_t rule, uint64_t *rules)
{
    const sm_column *column = column_of_pages(&sm_rules[rule]);
    sm_query_collect(query, &sm_rules[rule], SIZE_MAX);
    for (size_t i = 0; column && i < sm_query_row_count(query); i++) {
        sm_cell cell = column->get(query, sm_query_row(query, i));
        sm_node_id id =
            sm_graph_find(query->graph, cell.kind == SM_CELL_TEXT ? cell.text : SM_ABSENT);
        sm_node_list pages =
            cell.kind == SM_CELL_URLS ? cell.urls : (sm_node_list){&id, id != SM_NO_NODE};
        for (size_t j = 0; j < pages.count; j++)
            rules[pages.ids[j]] |= UINT64_C(1) << rule;
    }
}

/* Does once what would otherwise hold up a question. False when memory ran out. */
static bool prepare(sm_served *served)
{
    size_t count = (size_t)sm_graph_node_count(served->facts.graph) + 1;
    sm_query_init(&served->query, &served->facts, SM_NO_NODE);
    sm_index_use_scratch(&served->rules, sm_file_temp_dir());
    uint64_t *rules = sm_buf_fill(&served->rules, 0, count * sizeof *rules);
    for (size_t i = 0; rules && i < sm_rule_count && !sm_query_failed(&served->query); i++)
        mark_pages(&served->query, i, rules);
    return rules && !sm_query_failed(&served->query) &&
           sm_folded_text_init(&served->folded_text, served->facts.graph);
}

sm_status sm_served_new(const char *crawl, sm_progress progress, sm_served **out, sm_error *error)
{
    struct stat file;
    if (!strcmp(crawl, "-") ||
        (stat(crawl, &file) == 0 && !S_ISDIR(file.st_mode) && !S_ISREG(file.st_mode)))
        return sm_fail(error, SM_ERR_USAGE, "a pipe cannot be served: save it as a file first");
    sm_served *served = malloc(sizeof *served);
    if (!served)
        return sm_fail_memory(error);
    *served = (sm_served){crawl, sm_index_state(crawl), .facts.progress = progress};
    sm_status status = sm_facts_load(&served->facts, (sm_list){&crawl, 1}, error);
    if (status == SM_OK)
        status = sm_lookup_open(crawl, NULL, &served->lookup, error);
    if (status == SM_OK)
        status = sm_lookup_reader_new(served->lookup, &served->reader, error);
    if (status == SM_OK && !prepare(served))
        status = sm_fail_memory(error);
    if (status == SM_OK)
        *out = served;
    else
        sm_served_free(served);
    return status;
}

void sm_served_free(sm_served *served)
{
    if (!served)
        return;
    sm_buf_deinit(&served->rules);
    sm_folded_text_deinit(&served->folded_text);
    sm_query_deinit(&served->query);
    sm_lookup_reader_free(served->reader);
    sm_lookup_free(served->lookup);
    sm_facts_deinit(&served->facts);
    free(served);
}

bool sm_served_is_stale(const sm_served *served)
{
    return sm_index_state(served->crawl) != served->state;
}

/* A crawl locks its folder. One that starts during this test retries until it gets the lock. */
bool sm_served_is_running(const sm_served *served)
{
    int fd = open(served->crawl, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool is_locked = flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(fd);
    return is_locked;
}

uint64_t sm_served_stored_bytes(const sm_served *served)
{
    struct stat file;
    return fstat(sm_lookup_source(served->lookup).fd, &file) == 0 ? (uint64_t)file.st_size : 0;
}
