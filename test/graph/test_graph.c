#include <criterion/criterion.h>

#include "analyse/graph/graph.h"
#include "base/str.h"
#include "support/sketch.h"

static sm_graph *graph;

static void free_graph(void)
{
    sm_graph_free(graph);
}

TestSuite(graph, .fini = free_graph);

static void build(const sketch_row *rows, size_t count)
{
    cr_assert_eq(sm_graph_new(&graph, NULL), SM_OK);
    sketch_play(rows, count, SM_END_COMPLETE, sm_graph_writer(graph));
    cr_assert_eq(sm_graph_compute_ranks(graph, NULL), SM_OK);
}

/* The node whose URL ends so; SM_NO_NODE for NULL. */
static sm_node_id node(const char *ending)
{
    for (sm_node_id id = 0; ending && id < sm_graph_node_count(graph); id++) {
        if (sm_str_ends_with(sm_graph_url(graph, id), sm_str_of(ending)))
            return id;
    }
    cr_assert_null(ending, "no node for %s", ending);
    return SM_NO_NODE;
}

Test(graph, may_be_empty)
{
    build(NULL, 0);
    cr_expect_eq(sm_graph_node_count(graph), 0);
    cr_expect_eq(sm_graph_find(graph, SM_STR(SKETCH_SITE "/")), SM_NO_NODE);
}

Test(graph, knows_each_kind_of_node)
{
    static const sketch_row site[] = {
        {"/home", .links = "/skipped /pending /out https://a.test/linked mailto:x@a.test /home"},
        {"/out", .redirect = "https://b.test/target"},
        {"/skipped", .skip = SM_SKIP_ROBOTS},
        {"/late", .skip = SM_SKIP_DEPTH},
        {"/late", .canonical = "http://site.test/canonical"},
        {"https://a.test/checked", .status = 404},
    };
    static const struct {
        const char *url;
        sm_node_kind kind;
    } rows[] = {
        {"/home", SM_NODE_CRAWLED}, {"/skipped", SM_NODE_SKIPPED},  {"/pending", SM_NODE_LINKED},
        {"/out", SM_NODE_CRAWLED},  {"/linked", SM_NODE_EXTERNAL},  {"/target", SM_NODE_EXTERNAL},
        {"/late", SM_NODE_CRAWLED}, {"/canonical", SM_NODE_LINKED}, {"/checked", SM_NODE_EXTERNAL},
    };
    build(site, SM_COUNT(site));
    cr_expect_eq(sm_graph_node_count(graph), SM_COUNT(rows));
    size_t edges = 0;
    for (sm_node_id id = 0; id < sm_graph_node_count(graph); id++)
        edges += sm_graph_in(graph, id).count;
    cr_expect_eq(edges, 5);
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        cr_expect_eq(sm_graph_node(graph, node(rows[i].url))->kind, rows[i].kind, "%s",
                     rows[i].url);
}

Test(graph, keeps_edges_both_ways_and_the_first_record)
{
    static const sketch_row site[] = {
        {"/a", .links = "/b /c", .title = "First"},
        {"/c", .links = "/a"},
        {"/b", .links = "/c /a"},
        {"/a", .links = "/d", .title = "Second"},
    };
    build(site, SM_COUNT(site));
    sm_targets out = sm_graph_out(graph, node("/b"));
    sm_node_id target;
    cr_expect(sm_targets_next(&out, &target) && target == node("/c"));
    cr_expect(sm_targets_next(&out, &target) && target == node("/a"));
    cr_expect_not(sm_targets_next(&out, &target));
    sm_node_list in = sm_graph_in(graph, node("/a"));
    cr_assert_eq(in.count, 2);
    cr_expect(in.ids[0] == node("/b") && in.ids[1] == node("/c"));
    sm_str title = sm_graph_text(graph, sm_graph_node(graph, node("/a"))->title);
    cr_expect(sm_str_equal(title, SM_STR("First")));
}

Test(graph, counts_clicks_and_follows_redirects)
{
    static const sketch_row site[] = {
        {"/start", .redirect = "/home"}, {"/orphan", .links = "/deep", .listed = true},
        {"/deep", .listed = true},       {"/home", .links = "/near /hop1 /lead /self"},
        {"/near", .links = "/moved"},    {"/hop2", .redirect = "/moved"},
        {"/hop1", .redirect = "/hop2"},  {"/moved", .links = "/deep"},
        {"/ping", .redirect = "/pong"},  {"/pong", .redirect = "/ping"},
        {"/lead", .redirect = "/ping"},  {"/self", .redirect = "/self"},
    };
    static const struct {
        const char *url;
        uint32_t clicks;
        const char *previous;
        const char *destination;
    } rows[] = {
        {"/start", 0, NULL, "/home"},     {"/home", 0, "/start", "/home"},
        {"/hop1", 1, "/home", "/moved"},  {"/hop2", 1, "/hop1", "/moved"},
        {"/moved", 1, "/hop2", "/moved"}, {"/deep", 2, "/moved", "/deep"},
        {"/lead", 1, "/home", NULL},      {"/pong", 1, "/ping", NULL},
        {"/self", 1, "/home", NULL},      {"/orphan", SM_UNREACHABLE, NULL, "/orphan"},
    };
    build(site, SM_COUNT(site));
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_node_id id = node(rows[i].url);
        cr_expect_eq(sm_graph_clicks(graph, id), rows[i].clicks, "%s", rows[i].url);
        cr_expect_eq(sm_graph_previous(graph, id), node(rows[i].previous), "%s", rows[i].url);
        cr_expect_eq(sm_graph_destination(graph, id), node(rows[i].destination), "%s", rows[i].url);
    }
}

/* With b a dead end: a = 0.075 + 0.425 b, and a + b = 1. */
Test(graph, ranks_crawled_pages_alone)
{
    static const sketch_row site[] = {
        {"/a", .links = "/b /pending https://other.test/away"},
        {"/b", .links = "/b"},
    };
    build(site, SM_COUNT(site));
    cr_expect_float_eq(sm_graph_rank(graph, node("/a")), 20.0 / 57, 1e-7);
    cr_expect_float_eq(sm_graph_rank(graph, node("/b")), 37.0 / 57, 1e-7);
    cr_expect_eq(sm_graph_rank(graph, node("/pending")), 0);
    cr_expect_eq(sm_graph_rank(graph, node("/away")), 0);
}

Test(graph, knows_which_edges_stand_in_the_content)
{
    static const sketch_row site[] = {
        {"/", .links = "/ ^/a ^/b /c ^/3 ^/4 ^/5 ^/6 ^/7 /old", .more_links = "^/a /b"},
        {"/old", .redirect = "/b"},
    };
    sm_graph *made;
    cr_assert_eq(sm_graph_new(&made, NULL), SM_OK);
    sketch_play(site, SM_COUNT(site), SM_END_COMPLETE, sm_graph_writer(made));
    for (uint32_t i = 0; i < 9; i++)
        cr_expect_eq(sm_graph_edge_is_content(made, 0, i), i == 1 || i == 2 || i == 8, "%u", i);
    cr_expect_eq(sm_graph_content_in_count(made, sm_graph_find(made, SM_STR(SKETCH_SITE "/a"))), 0);
    cr_expect_eq(sm_graph_content_in_count(made, sm_graph_find(made, SM_STR(SKETCH_SITE "/b"))), 2);
    sm_graph_free(made);
}
