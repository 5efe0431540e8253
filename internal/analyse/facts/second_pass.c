/* Reads again the pages that lead to a fault, for the text of their links and for their assets. */
#include <stdlib.h>

#include "analyse/facts/facts.h"
#include "base/error.h"
#include "parse/url/url.h"
#include "sitemapper/config.h"

bool sm_graph_is_broken(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    if (!sm_node_failed(node) || sm_url_hides_email(sm_graph_url(graph, id)))
        return false;
    return node->kind != SM_NODE_EXTERNAL || node->status == 404 || node->status == 410 ||
           sm_str_equal(sm_graph_text(graph, node->error_kind), SM_STR("dns"));
}

static bool is_blocked_code(const sm_graph *graph, sm_node_id id)
{
    sm_url url;
    const sm_node *node = sm_graph_node(graph, id);
    if (node->skip != SM_SKIP_ROBOTS || !sm_url_split(sm_graph_url(graph, id), &url))
        return false;
    sm_str extension = sm_str_extension(sm_url_path(&url));
    return sm_str_equal_nocase(extension, SM_STR(".css")) ||
           sm_str_equal_nocase(extension, SM_STR(".js")) ||
           sm_str_equal_nocase(extension, SM_STR(".mjs"));
}

/* Where the redirects from a node end or first fail. */
static sm_node_id follow(const sm_graph *graph, sm_node_id id)
{
    for (int hops = 0; hops <= SM_MAX_REDIRECT_HOPS; hops++) {
        const sm_node *node = sm_graph_node(graph, id);
        if (node->redirect == SM_NO_NODE || sm_node_failed(node))
            break;
        id = node->redirect;
    }
    return id;
}

/* A server that answers every URL with a page does so for a missing script or image too. */
static bool gives_page_for_file(const sm_graph *graph, sm_node_id id)
{
    const sm_node *end = sm_graph_node(graph, follow(graph, id));
    sm_url url;
    return end->kind == SM_NODE_CRAWLED && end->status / 100 == 2 && end->html &&
           end->title != SM_NO_TEXT && sm_url_split(sm_graph_url(graph, id), &url) &&
           sm_url_names_file(&url);
}

static bool needs_link_text(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    return sm_graph_is_broken(graph, follow(graph, id)) ||
           (node->kind == SM_NODE_CRAWLED && sm_node_moved(node));
}

sm_status sm_facts_choose_pages(sm_facts *facts, bool *wants_any, sm_error *error)
{
    const sm_graph *graph = facts->graph;
    uint32_t count = sm_graph_node_count(graph);
    facts->wanted = calloc((size_t)count + 1, sizeof *facts->wanted);
    if (!facts->wanted)
        return sm_fail_memory(error);
    *wants_any = false;
    for (sm_node_id id = 0; id < count; id++) {
        /* The graph has no edges to assets, so any page may use this URL as one. */
        if (facts->coverage.has_assets &&
            (sm_graph_is_broken(graph, id) || is_blocked_code(graph, id) ||
             gives_page_for_file(graph, id))) {
            memset(facts->wanted, true, count);
            *wants_any = true;
            break;
        }
        if (!needs_link_text(graph, id))
            continue;
        sm_node_list sources = sm_graph_in(graph, id);
        if (!sources.count && sm_graph_node(graph, id)->found_on != SM_NO_NODE)
            sources = (sm_node_list){&sm_graph_node(graph, id)->found_on, 1};
        for (size_t i = 0; i < sources.count; i++)
            *wants_any = facts->wanted[sources.ids[i]] = true;
    }
    return SM_OK;
}

static void note_links(sm_facts *facts, sm_node_id id, const sm_page *page)
{
    sm_buf *notes = &facts->notes[SM_NOTE_LINK];
    SM_SCOPED(sm_buf) room = {0};
    const sm_link *links = sm_shown_links(page, &room);
    for (size_t i = 0; i < page->link_count; i++) {
        sm_node_id target = sm_graph_find(facts->graph, links[i].url);
        if (target == SM_NO_NODE || !needs_link_text(facts->graph, target))
            continue;
        sm_note note = {target, id, sm_interner_add(&facts->texts, links[i].text), links[i].region};
        sm_buf_append(notes, &note, sizeof note);
    }
    notes->failed |= room.failed;
}

/* Where no link leads to the URL, the relation that names it stands in for a link's text. */
static void note_relation(sm_facts *facts, sm_node_id id, sm_str url, const char *name,
                          sm_str value)
{
    sm_node_id target = url.ptr ? sm_graph_find(facts->graph, url) : SM_NO_NODE;
    if (target == SM_NO_NODE || sm_graph_in(facts->graph, target).count ||
        !sm_graph_is_broken(facts->graph, target))
        return;
    SM_SCOPED(sm_buf) text = {0};
    sm_buf_printf(&text, "<link %s=%.*s>", name, SM_STR_ARG(value));
    sm_note note = {target, id, .detail = sm_interner_add(&facts->texts, sm_buf_str(&text))};
    sm_buf_append(&facts->notes[SM_NOTE_LINK], &note, sizeof note);
    facts->notes[SM_NOTE_LINK].failed |= text.failed;
}

static void note_assets(sm_facts *facts, sm_node_id id, const sm_page *page)
{
    const sm_graph *graph = facts->graph;
    for (size_t i = 0; i < page->asset_count; i++) {
        sm_node_id asset = sm_graph_find(graph, page->assets[i]);
        if (asset == SM_NO_NODE)
            continue;
        sm_node_id end = follow(graph, asset);
        if (sm_graph_is_broken(graph, end))
            sm_facts_add_note(facts, SM_NOTE_BROKEN_ASSET, id, sm_graph_url(graph, end), SM_ABSENT);
        else if (gives_page_for_file(graph, asset))
            sm_facts_add_note(facts, SM_NOTE_BROKEN_ASSET, id, page->assets[i], SM_ABSENT);
        else if (page->indexable && is_blocked_code(graph, end))
            sm_facts_add_note(facts, SM_NOTE_BLOCKED_ASSET, id, sm_graph_url(graph, end),
                              SM_ABSENT);
    }
}

sm_status sm_facts_read_again(void *self, void *unused, const sm_page *page, sm_error *error)
{
    (void)unused, (void)error;
    sm_facts *facts = self;
    sm_node_id id = sm_graph_find(facts->graph, page->url);
    if (id == SM_NO_NODE || !facts->wanted[id])
        return SM_OK;
    facts->wanted[id] = false; /* of several records of a URL, the first counts */
    note_links(facts, id, page);
    note_relation(facts, id, page->canonical, "rel", SM_STR("canonical"));
    note_relation(facts, id, page->next, "rel", SM_STR("next"));
    note_relation(facts, id, page->prev, "rel", SM_STR("prev"));
    for (size_t i = 0; i < page->hreflang_count; i++)
        note_relation(facts, id, page->hreflangs[i].url, "hreflang", page->hreflangs[i].lang);
    if (facts->coverage.has_assets)
        note_assets(facts, id, page);
    return SM_OK;
}
