/* Prints each page's status, URL and number of links: list_pages https://example.com/ */
#include <sitemapper.h>
#include <stdio.h>

static void print_page(void *out, const sm_page *page)
{
    fprintf(out, "%d %.*s %zu\n", page->status, SM_STR_ARG(page->url), page->link_count);
}

int main(int argc, char **argv)
{
    sm_config config;
    sm_config_init(&config);
    config.start_urls = (sm_list){(const char *const *)argv + 1, (size_t)argc - 1};

    sm_error error;
    if (sm_crawl_pages(&config, print_page, stdout, &error) == SM_OK)
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
