#include "analyse/view/link_texts.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/utf8.h"
#include "store/replay.h"

enum {
    TEXT_BYTES = 200
};

typedef struct reading {
    sm_link_texts *texts;
    const sm_graph *graph;
    const sm_dots *dots;
    const sm_link **link_to; /* by node: the link to it on the page being read */
    sm_buf text;
} reading;

/* Of several records of a URL, the first counts. */
static bool is_wanted(void *self, sm_str url)
{
    const reading *state = self;
    sm_node_id id = sm_graph_find(state->graph, url);
    return id != SM_NO_NODE && state->dots->entry_of[id] < state->dots->count &&
           !state->texts->ends[state->dots->entry_of[id]];
}

/* As in the report, a link in the content takes the place of one in the template. */
static void note_links(reading *state, const sm_link *links, size_t count)
{
    for (const sm_link *link = links; count--; link++) {
        sm_node_id id = sm_graph_find(state->graph, link->url);
        if (id == SM_NO_NODE)
            continue;
        const sm_link *known = state->link_to[id];
        if (!known || (known->region != SM_REGION_CONTENT && link->region == SM_REGION_CONTENT))
            state->link_to[id] = link;
    }
}

static void forget_links(reading *state, const sm_link *links, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sm_node_id id = sm_graph_find(state->graph, links[i].url);
        if (id != SM_NO_NODE)
            state->link_to[id] = NULL;
    }
}

static uint32_t number_of(reading *state, const sm_link *link)
{
    if (!link)
        return 0;
    state->text.len = 0;
    sm_buf_add_text(&state->text, link->region ? sm_region_name(link->region) : "");
    sm_buf_add_char(&state->text, ' ');
    sm_buf_add(&state->text, sm_utf8_take(link->text, TEXT_BYTES));
    return sm_interner_add(&state->texts->texts, sm_buf_str(&state->text));
}

static sm_status read_page(void *self, void *unused, const sm_page *page, sm_error *error)
{
    (void)unused;
    reading *state = self;
    sm_link_texts *texts = state->texts;
    if (!is_wanted(state, page->url))
        return SM_OK;
    note_links(state, page->links, page->link_count);
    note_links(state, page->more_links, page->more_link_count);
    sm_node_id id = sm_graph_find(state->graph, page->url);
    sm_targets out = sm_graph_out(state->graph, id);
    for (sm_node_id to; sm_targets_next(&out, &to);) {
        uint32_t number = number_of(state, state->link_to[to]);
        sm_buf_append(&texts->numbers, &number, sizeof number);
    }
    texts->ends[state->dots->entry_of[id]] = texts->numbers.len / sizeof(uint32_t);
    forget_links(state, page->links, page->link_count);
    forget_links(state, page->more_links, page->more_link_count);
    bool failed = state->text.failed || texts->numbers.failed || texts->texts.failed;
    return failed ? sm_fail_memory(error) : SM_OK;
}

sm_status sm_link_texts_init(sm_link_texts *texts, const sm_facts *facts, const sm_dots *dots,
                             sm_error *error)
{
    static const sm_writer_ops ops = {.page = read_page};
    *texts = (sm_link_texts){.ends = calloc((size_t)dots->count + 1, sizeof *texts->ends)};
    sm_interner_add(&texts->texts, SM_STR(" "));
    reading state = {.texts = texts, .graph = facts->graph, .dots = dots};
    state.link_to = calloc((size_t)sm_graph_node_count(facts->graph) + 1, sizeof(const sm_link *));
    sm_status status =
        texts->ends && state.link_to && !texts->texts.failed
            ? sm_replayer_pick(facts->replayer, is_wanted, (sm_writer){&ops, &state}, error)
            : sm_fail_memory(error);
    sm_buf_deinit(&state.text);
    free(state.link_to);
    return status;
}

void sm_link_texts_deinit(sm_link_texts *texts)
{
    sm_interner_deinit(&texts->texts);
    sm_buf_deinit(&texts->numbers);
    free(texts->ends);
    *texts = (sm_link_texts){0};
}

uint32_t sm_link_text(const sm_link_texts *texts, uint32_t dot, uint32_t edge, uint32_t count)
{
    size_t end = texts->ends[dot];
    return end >= count ? ((const uint32_t *)texts->numbers.data)[end - count + edge] : 0;
}
