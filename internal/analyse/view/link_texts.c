#include "analyse/view/link_texts.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/utf8.h"
#include "store/read/replay.h"

enum {
    TEXT_BYTES = 200
};

typedef struct reading {
    sm_link_texts *texts;
    const sm_graph *graph;
    const sm_dots *dots;
    sm_buf links; /* of the page being read */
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

static uint32_t number_of(reading *state, const sm_link *link)
{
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
    const sm_link *links = sm_shown_links(page, &state->links);
    sm_node_id id = sm_graph_find(state->graph, page->url);
    sm_targets out = sm_graph_out(state->graph, id);
    size_t at = 0; /* edges are in the order of the links */
    for (sm_node_id to; sm_targets_next(&out, &to);) {
        sm_str url = sm_graph_url(state->graph, to);
        while (at < page->link_count && !sm_str_equal(links[at].url, url))
            at++;
        uint32_t number = at < page->link_count ? number_of(state, &links[at]) : 0;
        sm_buf_append(&texts->numbers, &number, sizeof number);
    }
    texts->ends[state->dots->entry_of[id]] = texts->numbers.len / sizeof(uint32_t);
    bool failed =
        state->text.failed || state->links.failed || texts->numbers.failed || texts->texts.failed;
    return failed ? sm_fail_memory(error) : SM_OK;
}

sm_status sm_link_texts_init(sm_link_texts *texts, const sm_facts *facts, const sm_dots *dots,
                             sm_error *error)
{
    static const sm_writer_ops ops = {.page = read_page};
    *texts = (sm_link_texts){.ends = calloc((size_t)dots->count + 1, sizeof *texts->ends)};
    sm_interner_add(&texts->texts, SM_STR(" "));
    reading state = {.texts = texts, .graph = facts->graph, .dots = dots};
    sm_status status =
        texts->ends && !texts->texts.failed
            ? sm_replayer_pick(facts->replayer, is_wanted, (sm_writer){&ops, &state}, error)
            : sm_fail_memory(error);
    sm_buf_deinit(&state.text);
    sm_buf_deinit(&state.links);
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
