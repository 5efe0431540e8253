/* What the tests of the store share. Each test runs in a scratch directory of its own. */
#ifndef TEST_STORE_KIT_H
#define TEST_STORE_KIT_H

#include <criterion/criterion.h>

#include "base/buf.h"
#include "sitemapper/store.h"
#include "store/folder/folder.h"

#define PAGES      "data/pages.jsonl"
#define COMPRESSED "data/pages.jsonl.zst"
#define SEEDS      "data/seeds.jsonl"
#define SKIPPED    "data/skipped.jsonl"
#define METADATA   "data/crawl.json"

#define STORE_SUITE(name) TestSuite(name, .init = enter_scratch, .fini = leave_scratch)

extern char project_dir[];
extern sm_config config; /* for the folder "data" */
extern sm_error error;
extern sm_stats stats; /* of the last replay */
extern sm_buf played;  /* in the words of write_script, by the last replay or resume */

void enter_scratch(void);
void leave_scratch(void);

/* Lasts until the test ends. */
sm_str contents(const char *path);
void put(const char *path, sm_str bytes);
void append(const char *path, sm_str bytes);
bool exists(const char *path);
void run_shell(const char *command);

/*
 * Plays words to a started writer. "a" is a page with that URL, "!a" a failed one, "@a" one that
 * closed a loop, "-a" a skip, "+a" a sitemap entry, and "|" a flush. It flushes at the end.
 */
sm_status write_script(sm_writer writer, const char *script);

/* A whole run as `config` asks: it opens the folder, recovers it if resuming, and writes. */
sm_status crawl(const char *script, sm_ending ending);
sm_status resume(const char *script);

/* `names` are separated by spaces. */
sm_status replay_to(const char *names, sm_writer writer);
sm_status replay(const char *names);

#define expect_ok(call) cr_assert_eq(call, SM_OK, "%s", error.message)

#define expect_played(want) cr_assert_str_eq(sm_buf_text(&played), want, "played %s", played.data)

#define expect_refusal(call, want_status, words)                                                   \
    do {                                                                                           \
        cr_assert_eq(call, want_status, "%s", error.message);                                      \
        cr_assert_not_null(strstr(error.message, words), "%s", error.message);                     \
    } while (0)

#endif
