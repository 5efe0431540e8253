#include "analyse/report/saved.h"

#include "analyse/report/tables.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/thread.h"
#include "store/read/replay.h"

enum {
    FORMAT = 3, /* raise it with any change to what a list holds */
    NODES_PER_ROW = 200,
    MOST_ROWS = 2000, /* as many as a grouped map shows */
};

typedef struct saving {
    const sm_facts *facts;
    sm_query queries[SM_MAX_WORKERS];
    pthread_mutex_t lock;
    sm_saved_lists *saved; /* under `lock` */
} saving;

static void add_row(sm_saved_lists *saved, const sm_query *query, const sm_row *row)
{
    sm_saved_row kept = {
        .weight = row->weight,
        .count = row->count,
        .label = row->label.ptr ? saved->labels.len : SM_NO_LABEL,
        .label_len = row->label.len,
        .first_member = sm_node_list_of(&saved->members).count,
        .key = row->key,
    };
    sm_buf_append(&saved->rows, &kept, sizeof kept);
    sm_buf_add(&saved->labels, row->label);
    for (sm_node_id id = row->key; query->table->has_groups; id = query->members[id]) {
        sm_buf_append(&saved->members, &id, sizeof id);
        if (id == SM_NO_NODE)
            break;
    }
}

static void save_list(saving *self, sm_query *query, const sm_report_table *table)
{
    if (sm_query_failed(query))
        return;
    size_t limit = SM_MIN(sm_graph_node_count(query->graph) / NODES_PER_ROW, (uint32_t)MOST_ROWS);
    sm_query_run(query, table, limit);
    SM_LOCK_SCOPE(&self->lock);
    sm_saved_list list = {sm_hash(sm_str_of(table->name)), query->total,
                          self->saved->rows.len / sizeof(sm_saved_row), sm_query_row_count(query)};
    sm_buf_append(&self->saved->lists, &list, sizeof list);
    for (size_t i = 0; i < list.row_count; i++)
        add_row(self->saved, query, sm_query_row(query, i));
}

/* The overview, at 0, is not saved. Lists of groups need much memory each, so they share a task. */
static void run_task(void *context, size_t worker, size_t index)
{
    saving *self = context;
    if (worker == 0)
        sm_progress_tell(self->facts->progress, index, sm_site_table_count());
    for (size_t i = 1; i < sm_site_table_count(); i++) {
        const sm_report_table *table = sm_report_table_at(i);
        if (index == (table->has_groups ? 1 : i))
            save_list(self, &self->queries[worker], table);
    }
}

static sm_status build(void *context, const char *scratch_dir, sm_error *error)
{
    (void)scratch_dir;
    saving *self = context;
    const sm_saved_lists *saved = self->saved;
    size_t workers = sm_worker_count();
    for (size_t i = 0; i < workers; i++)
        sm_query_init(&self->queries[i], self->facts, SM_NO_NODE);
    sm_run_tasks(sm_site_table_count(), workers, run_task, self);
    sm_progress_tell(self->facts->progress, 0, 0);
    bool failed =
        saved->lists.failed || saved->rows.failed || saved->labels.failed || saved->members.failed;
    for (size_t i = 0; i < workers; i++) {
        failed |= sm_query_failed(&self->queries[i]);
        sm_query_deinit(&self->queries[i]);
    }
    return failed ? sm_fail_memory(error) : SM_OK;
}

sm_status sm_saved_lists_load(sm_facts *facts, sm_error *error)
{
    if (!sm_facts_are_large(facts))
        return SM_OK;
    sm_saved_lists saved = {0};
    saving self = {.facts = facts, .lock = PTHREAD_MUTEX_INITIALIZER, .saved = &saved};
    sm_index_part part = {
        .name = "lists",
        .format = sm_hash_pair(FORMAT, sm_site_table_count()),
        .arrays = {&saved.lists, &saved.rows, &saved.labels, &saved.members},
        .build = build,
        .context = &self,
    };
    sm_status status = sm_index_derive(&saved.index, &facts->index, &part, error);
    facts->saved = saved;
    return status;
}
