/* What list_pages does, step by step and with a writer, whose failure ends the crawl. */
#include <sitemapper.h>
#include <stdio.h>

static sm_status print_page(void *out, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    if (fprintf(out, "%d %.*s %zu\n", page->status, SM_STR_ARG(page->url), page->link_count) < 0)
        return sm_fail(error, SM_ERR_IO, "cannot print");
    return SM_OK;
}

int main(int argc, char **argv)
{
    static const sm_writer_ops printer = {.page = print_page};
    sm_config config;
    sm_config_init(&config);
    config.start_urls = (sm_list){(const char *const *)argv + 1, (size_t)argc - 1};

    sm_crawl *crawl = NULL;
    sm_error error;
    bool failed = sm_crawl_new(&config, &crawl, &error) ||
                  sm_crawl_add_writer(crawl, (sm_writer){&printer, stdout}, &error) ||
                  sm_crawl_run(crawl, NULL, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    sm_crawl_free(crawl);
    return failed;
}
