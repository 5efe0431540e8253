/* Rules on single pages: their measures, what they name, and their place in the site. */
#include "analyse/report/cells.h"
#include "analyse/report/rules.h"

enum {
    MOST_CLICKS = 5,
    MOST_IMAGE_BYTES = 300 * 1000,
};

/* The path ends in /2024/03/ or /2024/03/09/, as blogs name the lists of a month or day. */
static bool is_date_archive(const sm_query *query, sm_node_id id)
{
    static const sm_str shapes[] = {SM_STR_INIT("/####/##/"), SM_STR_INIT("/####/##/##/")};
    sm_str url = sm_graph_url(query->graph, id);
    for (size_t i = 0; i < SM_COUNT(shapes); i++) {
        sm_str tail = sm_str_drop(url, url.len - SM_MIN(url.len, shapes[i].len));
        size_t same = 0;
        while (same < tail.len &&
               shapes[i].ptr[same] == (sm_is_digit(tail.ptr[same]) ? '#' : tail.ptr[same]))
            same++;
        if (same == shapes[i].len)
            return true;
    }
    return false;
}

/* The furthest from the limit come first, and then the most linked. */
static void collect_beyond(sm_query *query, int direction)
{
    const sm_report_table *rule = query->table;
    for (size_t i = 0; i < sm_facts_page_count(query->facts); i++) {
        const sm_page_facts *page = (const sm_page_facts *)query->facts->pages.data + i;
        int excess = direction * (page->measures[rule->measure] - rule->limit);
        if (excess <= 0 || !sm_facts_page(query->facts, i) ||
            (rule->severity == SM_SEVERITY_NOTICE && sm_is_archive(query, page->node)))
            continue;
        double in_links = (double)sm_graph_in(query->graph, page->node).count;
        sm_query_add(query, (sm_row){.weight = excess * 0x1p32 + in_links,
                                     .label = sm_graph_url(query->graph, page->node),
                                     .key = page->node,
                                     .count = page->measures[rule->measure]});
    }
}

void sm_collect_below(sm_query *query)
{
    collect_beyond(query, -1);
}

void sm_collect_above(sm_query *query)
{
    collect_beyond(query, 1);
}

/* Lists in `pages` those with the subject of note `first`, and returns the note after them. */
static size_t list_noted_pages(sm_query *query, size_t first)
{
    sm_note_kind kind = query->table->notes;
    const sm_note *notes = sm_facts_note(query->facts, kind, 0);
    size_t end = first;
    query->pages.len = 0;
    for (; end < sm_facts_note_count(query->facts, kind) &&
           notes[end].subject == notes[first].subject;
         end++) {
        bool is_repeat = end > first && notes[end].page == notes[end - 1].page;
        if (!is_repeat && sm_graph_node(query->graph, notes[end].page)->kind == SM_NODE_CRAWLED)
            sm_buf_append(&query->pages, &notes[end].page, sizeof(sm_node_id));
    }
    sm_drop_copies(query);
    return end;
}

/* One row for each subject, however many pages name it. A row's `count` is its first note. */
void sm_collect_notes(sm_query *query)
{
    sm_note_kind kind = query->table->notes;
    for (size_t first = 0, end; first < sm_facts_note_count(query->facts, kind); first = end) {
        end = list_noted_pages(query, first);
        size_t pages = sm_node_list_of(&query->pages).count;
        sm_str subject = sm_interner_text(&query->facts->texts,
                                          sm_facts_note(query->facts, kind, first)->subject);
        if (pages)
            sm_query_add(query,
                         (sm_row){.weight = (double)pages, .label = subject, .count = first});
    }
}

sm_cell sm_cell_noted_pages(sm_query *query, const sm_row *row)
{
    list_noted_pages(query, row->count);
    return sm_pages_cell(query);
}

sm_cell sm_cell_noted_status(sm_query *query, const sm_row *row)
{
    return sm_cell_status(query, &(sm_row){.key = sm_graph_find(query->graph, row->label)});
}

/* Lists are numbered as /page/2/, ?page=2 or ?paged=2, at the end of the URL. */
sm_node_id sm_first_page_of(const sm_query *query, sm_node_id id)
{
    static const sm_str markers[] = {SM_STR_INIT("/page/"), SM_STR_INIT("?page="),
                                     SM_STR_INIT("&page="), SM_STR_INIT("?paged="),
                                     SM_STR_INIT("&paged=")};
    sm_str url = sm_graph_url(query->graph, id);
    url = sm_without_final_slash(url);
    size_t number_end = url.len;
    while (url.len && sm_is_digit(url.ptr[url.len - 1]))
        url.len--;
    for (size_t i = 0; url.len < number_end && i < SM_COUNT(markers); i++) {
        if (!sm_str_ends_with(url, markers[i]))
            continue;
        size_t len = url.len - markers[i].len;
        sm_node_id first =
            sm_graph_find(query->graph, sm_str_take(url, len + (url.ptr[len] == '/')));
        return first != SM_NO_NODE ? first : sm_graph_find(query->graph, sm_str_take(url, len));
    }
    return SM_NO_NODE;
}

bool sm_is_archive(const sm_query *query, sm_node_id id)
{
    return !sm_graph_node(query->graph, id)->listed &&
           (is_date_archive(query, id) || sm_first_page_of(query, id) != SM_NO_NODE);
}

bool sm_is_linked_only_from_navigation(const sm_query *query, sm_node_id id)
{
    const sm_graph *graph = query->graph;
    return sm_is_indexable(query, id) && sm_graph_in(graph, id).count &&
           !sm_graph_content_in_count(graph, id) && sm_graph_clicks(graph, id) > 0 &&
           !sm_is_archive(query, id);
}

bool sm_is_deep(const sm_query *query, sm_node_id id)
{
    uint32_t clicks = sm_graph_clicks(query->graph, id);
    return clicks > MOST_CLICKS && clicks != SM_UNREACHABLE && sm_is_indexable(query, id) &&
           !sm_is_archive(query, id);
}

/* One that pages link to, as a photo in full size, is loaded only on request. */
bool sm_is_large_image(const sm_query *query, sm_node_id id)
{
    const sm_node *node = sm_graph_node(query->graph, id);
    return node->bytes > MOST_IMAGE_BYTES && !sm_node_failed(node) &&
           !sm_graph_in(query->graph, id).count &&
           sm_str_starts_with(sm_graph_text(query->graph, node->content_type), SM_STR("image/"));
}
