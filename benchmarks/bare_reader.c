/* Reads stored crawls and does nothing with them: the speed that every export is held against. */
#include <err.h>
#include <stdlib.h>

#include "sitemapper.h"

static sm_status ignore_page(void *self, void *local, const sm_page *page, sm_error *error)
{
    (void)self, (void)local, (void)page, (void)error;
    return SM_OK;
}

int main(int argc, char **argv)
{
    static const sm_writer_ops ops = {.page = ignore_page};
    sm_list crawls = {(const char *const *)argv + 1, (size_t)argc - 1};
    sm_error error;
    if (sm_replay(crawls, (sm_writer){.ops = &ops}, NULL, &error) != SM_OK)
        errx(EXIT_FAILURE, "%s", error.message);
    return EXIT_SUCCESS;
}
