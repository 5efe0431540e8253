/* A page's links. The index lacks their texts, so the records that have them are read again. */
#include <stdlib.h>

#include "analyse/report/tables.h"
#include "analyse/serve/question.h"
#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "store/output/escape.h"
#include "store/read/replay.h"

/* A link to look for. */
typedef struct request {
    uint64_t place; /* of its source's record */
    sm_node_id source;
    uint32_t row;
} request;

typedef struct label {
    uint64_t text; /* where it begins in `texts` */
    uint32_t len;
    uint8_t region;
    bool is_read;
} label;

typedef struct reading {
    const sm_query *query;
    bool is_in;
    sm_buf requests;
    sm_buf labels; /* by row */
    sm_buf texts;
    sm_buf links;         /* of the page being read */
    const request *first; /* of those with the place that is being read */
    const request *end;
    size_t left;
} reading;

static void collect_targets(sm_query *query)
{
    sm_targets out = sm_graph_out(query->graph, query->subject);
    for (sm_node_id id, place = 0; sm_targets_next(&out, &id); place++)
        sm_query_add_node(query, id, -(double)place);
}

static void collect_redirects(sm_query *query)
{
    for (sm_node_id id = 0, count = sm_graph_node_count(query->graph); id < count; id++) {
        if (sm_graph_destination(query->graph, id) == query->subject && id != query->subject)
            sm_query_add_node(query, id, 0);
    }
}

static sm_node_id target_of(const reading *self, size_t row)
{
    sm_node_id id = sm_query_row(self->query, row)->key;
    return self->is_in ? self->query->members[id] : id;
}

static label *label_of(const reading *self, size_t row)
{
    return (label *)self->labels.data + row;
}

/* The search begins at `*next`, so that asking in the page's order takes one step for each link. */
static sm_link find_link(const sm_link *links, size_t count, sm_str target, size_t *next)
{
    for (size_t i = 0; i < count; i++) {
        const sm_link *link = &links[(*next)++ % count];
        if (sm_str_equal(link->url, target))
            return *link;
    }
    return (sm_link){0};
}

/* The first request for a link on this page, or NULL. Of several records, the first counts. */
static const request *find_request(const reading *self, sm_str url)
{
    sm_node_id id = sm_graph_find(self->query->graph, url);
    const request *low = self->first;
    for (const request *high = self->end; low < high;) {
        const request *middle = low + (high - low) / 2;
        if (middle->source < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < self->end && low->source == id && !label_of(self, low->row)->is_read ? low : NULL;
}

static bool is_wanted(void *self, sm_str url)
{
    return find_request(self, url) != NULL;
}

static sm_status read_page(void *context, void *unused, const sm_page *page, sm_error *error)
{
    (void)unused;
    reading *self = context;
    const request *first = find_request(self, page->url);
    const sm_link *links = sm_shown_links(page, &self->links);
    size_t next = 0;
    for (const request *at = first; at && at < self->end && at->source == first->source; at++) {
        sm_str target = sm_graph_url(self->query->graph, target_of(self, at->row));
        sm_link link = find_link(links, page->link_count, target, &next);
        *label_of(self, at->row) =
            (label){self->texts.len, (uint32_t)link.text.len, (uint8_t)link.region, true};
        sm_buf_add(&self->texts, link.text);
        self->left--;
    }
    return self->left ? SM_OK : sm_fail(error, SM_ERR_CLOSED, "all links are found");
}

static int compare_requests(const void *left, const void *right)
{
    const request *a = left;
    const request *b = right;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    if (a->source != b->source)
        return a->source < b->source ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

/* In the order of the file, so that no part of it is read twice. */
static sm_status read_labels(reading *self, sm_error *error)
{
    static const sm_writer_ops ops = {.page = read_page};
    const sm_query *query = self->query;
    for (uint32_t row = 0; row < sm_query_row_count(query); row++) {
        sm_node_id id = self->is_in ? sm_query_row(query, row)->key : query->subject;
        const sm_node *source = sm_graph_node(query->graph, id);
        if (source->edge_count && source->redirect == SM_NO_NODE)
            sm_buf_append(&self->requests, &(request){sm_facts_place(query->facts, id), id, row},
                          sizeof(request));
    }
    size_t count = self->requests.len / sizeof(request);
    if (!count)
        return SM_OK;
    qsort(self->requests.data, count, sizeof(request), compare_requests);
    self->end = (const request *)self->requests.data;
    sm_status status = SM_OK;
    for (const request *last = self->end + count; self->end < last && status == SM_OK;) {
        for (self->first = self->end; self->end < last && self->end->place == self->first->place;)
            self->end++;
        self->left = (size_t)(self->end - self->first);
        status = sm_replayer_pick_from(query->facts->replayer, self->first->place, is_wanted,
                                       (sm_writer){&ops, self}, error);
    }
    return status;
}

static void add_row(const reading *self, size_t row, bool is_csv, sm_buf *out)
{
    const sm_graph *graph = self->query->graph;
    const label *link = label_of(self, row);
    sm_node_id id = sm_query_row(self->query, row)->key;
    sm_str text = {sm_buf_str(&self->texts).ptr + link->text, link->len};
    const char *region = link->region ? sm_region_name(link->region) : "";
    sm_str via = self->is_in && target_of(self, row) != self->query->subject
                     ? sm_graph_url(graph, target_of(self, row))
                     : SM_STR("");
    if (is_csv) {
        sm_csv_add_field(out, sm_graph_url(graph, id));
        sm_buf_printf(out, ",%.0u,", sm_graph_node(graph, id)->status);
        sm_csv_add_field(out, text);
        sm_buf_printf(out, ",%s,", region);
        sm_csv_add_field(out, via);
        sm_buf_add_char(out, '\n');
        return;
    }
    sm_buf_add_text(out, row ? ",{\"page\":" : "{\"page\":");
    sm_add_page_row(out, graph, id);
    sm_buf_add_text(out, ",\"text\":");
    sm_json_add_string(out, text);
    sm_buf_printf(out, ",\"region\":\"%s\",\"via\":", region);
    sm_json_add_string(out, via);
    sm_buf_add_char(out, '}');
}

sm_status sm_answer_links(const sm_question *question, sm_buf *out, sm_error *error)
{
    static const sm_report_table targets = {.collect = collect_targets};
    static const sm_report_table redirects = {.collect = collect_redirects};
    sm_query *query = question->query;
    sm_str direction = sm_question_get(question, "direction");
    bool is_in = sm_str_equal(direction, SM_STR("in"));
    bool is_out = sm_str_equal(direction, SM_STR("out"));
    if (!is_in && !is_out && !sm_str_equal(direction, SM_STR("redirects")))
        return sm_fail(error, SM_ERR_USAGE, "direction must be in, out or redirects");
    if (sm_question_find_subject(question) == SM_NO_NODE)
        return sm_fail(error, SM_ERR_USAGE, "the crawl does not mention that URL");

    sm_begin_slice(question, is_in ? &sm_referrers_table : is_out ? &targets : &redirects, out);
    sm_buf_add_text(out, question->is_csv ? "url,status,text,region,via\n" : "");
    size_t count = sm_query_row_count(query);
    reading self = {.query = query, .is_in = is_in};
    sm_buf *const arrays[] = {&self.requests, &self.labels, &self.texts, &self.links};
    for (size_t i = 0; i < SM_COUNT(arrays) && question->end == SIZE_MAX; i++)
        sm_index_use_scratch(arrays[i], sm_file_temp_dir());
    sm_status status = SM_OK;
    if (sm_buf_fill(&self.labels, 0, count * sizeof(label)) && (is_in || is_out))
        status = read_labels(&self, error);
    out->failed |=
        self.requests.failed || self.labels.failed || self.texts.failed || self.links.failed;
    for (size_t row = 0; row < count && status == SM_OK && !out->failed; row++)
        add_row(&self, row, question->is_csv, out);
    sm_buf_add_text(out, question->is_csv ? "" : "]}");
    for (size_t i = 0; i < SM_COUNT(arrays); i++)
        sm_buf_deinit(arrays[i]);
    return status;
}
