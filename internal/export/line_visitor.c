/* A page as its JSON line, for programs that do not know the layout of sm_page. */
#include <stdlib.h>

#include "base/error.h"
#include "sitemapper/crawl.h"
#include "store/record/encode.h"

typedef struct visitor {
    sm_line_visitor *visit;
    void *context;
    sm_buf line;
} visitor;

size_t sm_page_json(const sm_page *page, char *room, size_t size)
{
    SM_SCOPED(sm_buf) line = {0};
    sm_record_add(&line, page);
    size_t len = line.failed ? 0 : line.len;
    if (size)
        *(char *)mempcpy(room, sm_buf_str(&line).ptr, SM_MIN(len, size - 1)) = '\0';
    return len;
}

static sm_status visit_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    visitor *self = context;
    sm_buf_reset(&self->line);
    sm_record_add(&self->line, page);
    const char *line = sm_buf_text(&self->line);
    if (self->line.failed)
        return sm_fail_memory(error);
    self->visit(self->context, line);
    return SM_OK;
}

static void destroy(void *context)
{
    visitor *self = context;
    sm_buf_deinit(&self->line);
    free(self);
}

sm_status sm_crawl_add_line_visitor(sm_crawl *crawl, sm_line_visitor *visit, void *context,
                                    sm_error *error)
{
    static const sm_writer_ops ops = {.page = visit_page, .destroy = destroy};
    visitor *self = malloc(sizeof *self);
    if (!self)
        return sm_fail_memory(error);
    *self = (visitor){.visit = visit, .context = context};
    return sm_crawl_add_writer(crawl, (sm_writer){&ops, self}, error);
}
