/* The short way to a crawl, made of the public calls alone. */
#include "sitemapper/crawl.h"

typedef struct visitor {
    sm_page_visitor *visit;
    void *context;
} visitor;

static sm_status pass_on(void *self, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    (void)error;
    const visitor *to = self;
    to->visit(to->context, page);
    return SM_OK;
}

sm_status sm_crawl_pages(const sm_config *config, sm_page_visitor *visit, void *context,
                         sm_error *error)
{
    static const sm_writer_ops ops = {.page = pass_on};
    visitor to = {visit, context};
    sm_crawl *crawl = NULL;
    sm_status status = sm_crawl_new(config, &crawl, error);
    if (status == SM_OK)
        status = sm_crawl_add_writer(crawl, (sm_writer){&ops, &to}, error);
    if (status == SM_OK)
        status = sm_crawl_run(crawl, NULL, error);
    sm_crawl_free(crawl);
    return status;
}
