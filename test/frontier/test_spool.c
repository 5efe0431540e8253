#include <criterion/criterion.h>
#include <stdlib.h>

#include "crawl/frontier/entry.h"
#include "crawl/frontier/timers.h"

/* Some are longer than a chunk. */
static sm_str url_for(uint32_t number)
{
    static const char filler[100000] = "x";
    return (sm_str){filler, number % 997 == 0 ? sizeof filler : number % 300};
}

Test(spool, keeps_order_through_memory_and_disk)
{
    sm_spill spill = {.memory_left = 128 << 10};
    sm_spool spool = {0};
    unsigned seed = 1;
    uint32_t pushed = 0;
    uint32_t popped = 0;
    size_t wrong = 0;
    for (int step = 0; step < 100000 || spool.count; step++) {
        int push_percent = step >= 100000 ? 0 : step / 10000 % 2 ? 30 : 70;
        if (rand_r(&seed) % 100 < push_percent) {
            sm_entry entry = {.url = url_for(pushed), .depth = pushed};
            wrong += sm_entry_push(&spool, &spill, &entry, SM_STR("receipt"), NULL) != SM_OK;
            pushed++;
        } else if (spool.count) {
            sm_unpacker from = {0};
            sm_entry entry;
            wrong += sm_spool_pop(&spool, &spill, &from.rest, NULL) != SM_OK;
            sm_entry_unpack(&from, &entry);
            wrong += entry.depth != popped || !sm_str_equal(entry.url, url_for(popped)) ||
                     entry.found_on.ptr || !sm_str_equal(from.rest, SM_STR("receipt"));
            popped++;
        }
    }
    cr_expect_eq(wrong, 0);
    cr_expect_eq(popped, pushed);
    cr_expect(spill.file_size > 0 && spill.file_size < 3 << 20, "places on disk are reused");
    sm_spool_deinit(&spool);
    sm_spill_deinit(&spill);
}

Test(spool, names_the_folder_that_it_cannot_spill_to)
{
    sm_spill spill = {.dir = "/no/such/folder"};
    sm_spool spool = {0};
    sm_error error;
    sm_entry entry = {.url = url_for(0)};
    cr_expect_eq(sm_entry_push(&spool, &spill, &entry, SM_ABSENT, &error), SM_ERR_IO);
    cr_expect(strstr(error.message, "/no/such/folder"));
    sm_spool_deinit(&spool);
    sm_spill_deinit(&spill);
}

Test(entry, cut_short_anywhere_is_noticed)
{
    sm_buf packed = {0};
    sm_entry entry = {.url = SM_STR("http://a.test/"), .chain = url_for(200), .depth = 70000};
    sm_entry_pack(&packed, &entry);
    for (size_t len = 0; len <= packed.len; len++) {
        sm_unpacker from = {.rest = {packed.data, len}};
        sm_entry_unpack(&from, &entry);
        cr_expect_eq(from.failed, len < packed.len);
    }
    sm_buf_deinit(&packed);
}

Test(timers, fire_in_order_and_not_before_their_time)
{
    int64_t due[500];
    sm_timers timers = {0};
    unsigned seed = 2;
    for (size_t i = 0; i < SM_COUNT(due); i++) {
        due[i] = 1 + rand_r(&seed) % 200;
        cr_assert(sm_timers_add(&timers, due[i], &due[i]));
    }
    size_t fired = 0;
    for (int64_t now = 0; now <= 200; now++) {
        for (const int64_t *item; (item = sm_timers_take(&timers, now)); fired++)
            cr_expect_eq(*item, now);
    }
    cr_expect_eq(fired, SM_COUNT(due));
    sm_timers_deinit(&timers);
}
