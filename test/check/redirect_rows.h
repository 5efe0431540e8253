/* Reads a table of redirects from memory, for the tests and the fuzzer. */
#ifndef TEST_CHECK_REDIRECT_ROWS_H
#define TEST_CHECK_REDIRECT_ROWS_H

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "check/redirect_table.h"
#include "sitemapper/options.h"

/* Initialises `config`. Paths lie on http://site.test. */
static inline sm_status read_redirect_rows(sm_str table, sm_config *config, sm_error *error)
{
    sm_config_init(config);
    int fd = memfd_create("table", MFD_CLOEXEC);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    sm_status status = sm_file_write(fd, table, path, error);
    if (status == SM_OK)
        status = sm_config_set(config, "url", "http://site.test/", error);
    if (status == SM_OK)
        status = sm_redirect_table_read(config, path, error);
    close(fd);
    return status;
}

#endif
