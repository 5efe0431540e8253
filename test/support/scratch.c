#include "support/scratch.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

static char scratch[PATH_MAX];

void scratch_enter(void)
{
    /* Memory is preferred, as some tests sync thousands of times. */
    const char *parent = access("/dev/shm", W_OK) == 0 ? "/dev/shm" : sm_file_temp_dir();
    snprintf(scratch, sizeof scratch, "%s/sitemapper-XXXXXX", parent);
    cr_assert(mkdtemp(scratch) && chdir(scratch) == 0);
}

void scratch_leave(void)
{
    scratch_remove(scratch);
}

static int remove_entry(const char *path, const struct stat *entry, int type, struct FTW *place)
{
    (void)entry, (void)type, (void)place;
    return remove(path);
}

void scratch_remove(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
