/* What a kill at the worst moment leaves for the next run. */
#include <criterion/criterion.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "download/mirror/existing.h"
#include "download/mirror/partial.h"
#include "support/scratch.h"

#define DATE "Tue, 14 Nov 2023 22:13:20 GMT"

static const sm_download_file file = {.url = "http://a.test/f", .path = "f"};
static const sm_file_version first = {.etag = "\"1\"", .modified = DATE, .size = 8};
static const sm_file_version second = {.etag = "\"2\"", .modified = DATE, .size = 8};

static sm_destination dest;
static sm_partial partial;
static size_t writes_until_kill = SIZE_MAX;

/* Takes the place of the C library's. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
ssize_t pwrite(int fd, const void *bytes, size_t size, off_t offset)
{
    if (writes_until_kill == 0)
        return (ssize_t)size;
    writes_until_kill--;
    return syscall(SYS_pwrite64, fd, bytes, size, offset);
}

static void begin_run(void)
{
    cr_assert_eq(sm_destination_open(&dest, "out", false, NULL), SM_OK);
    sm_partial_init(&partial, &dest, &file);
}

static void end_run(void)
{
    sm_partial_discard(&partial);
    sm_destination_close(&dest);
}

static void receive(const sm_file_version *version, sm_str bytes)
{
    cr_assert_eq(sm_partial_start(&partial, version, true, 1, NULL), SM_OK);
    cr_assert_eq(sm_partial_append(&partial, 0, bytes, NULL), SM_OK);
}

static void run_until_sealed(const sm_file_version *version, bool installs)
{
    begin_run();
    receive(version, SM_STR("12345678"));
    cr_assert_eq(sm_partials_seal((sm_partial *[]){&partial}, 1, NULL), SM_OK);
    if (installs)
        cr_assert(sm_partial_install(&partial, NULL));
    end_run();
}

static bool copy_is(const sm_file_version *version)
{
    sm_existing copy;
    begin_run();
    cr_assert(sm_existing_inspect(&dest, &file, &copy, NULL));
    end_run();
    return copy.entry.version_hash == sm_version_hash(version, sm_str_of(file.url));
}

TestSuite(partial, .init = scratch_enter, .fini = scratch_leave);

Test(partial, never_tells_of_bytes_that_it_lacks)
{
    size_t resumed = 0;
    for (size_t writes = 0; writes < 5; writes++) {
        begin_run();
        receive(&first, SM_STR("1234"));
        writes_until_kill = writes;
        sm_partial_set_aside(&partial);
        writes_until_kill = SIZE_MAX;
        end_run();

        begin_run();
        sm_partial_recover(&partial);
        if (partial.resumable) {
            char kept[5] = "";
            cr_assert_eq(sm_partial_position(&partial, 0), 4);
            cr_assert_eq(pread(partial.fd, kept, 4, 0), 4);
            cr_expect_str_eq(kept, "1234", "killed after %zu writes", writes);
            resumed++;
        }
        end_run();
    }
    cr_expect_gt(resumed, 0);
}

Test(partial, does_not_pass_the_old_copy_off_as_one_of_the_same_size_and_time)
{
    run_until_sealed(&first, true);
    run_until_sealed(&second, false);
    cr_expect(copy_is(&first));
    run_until_sealed(&second, true);
    cr_expect(copy_is(&second));
}
