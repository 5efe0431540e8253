/* Finds the record of a URL in a stored crawl, which it only reads. */
#ifndef SM_STORE_INDEX_PAGE_LOOKUP_H
#define SM_STORE_INDEX_PAGE_LOOKUP_H

#include "store/files/metadata.h"

#define SM_NO_RECORD UINT32_MAX

/* Once open, it can be used from any thread, also if the crawl's files are then replaced. */
typedef struct sm_page_lookup sm_page_lookup;

/*
 * `crawl` is a folder or a pages file, plain or compressed, and must outlive the lookup. Temporary
 * files go in `scratch_dir`.
 */
sm_status sm_page_lookup_open(const char *crawl, const char *scratch_dir, sm_page_lookup **out,
                              sm_error *error);
void sm_page_lookup_free(sm_page_lookup *lookup);

const sm_metadata *sm_page_lookup_metadata(const sm_page_lookup *lookup);

/* Records are numbered from 0. Of several with one URL, the first counts. */
uint32_t sm_page_lookup_count(const sm_page_lookup *lookup);

/* A record's number, or SM_NO_RECORD. It goes by a 64-bit hash, and reads no record. */
uint32_t sm_page_lookup_find(const sm_page_lookup *lookup, sm_str url);

/* Whether `other` has the URL of that record too. */
bool sm_page_lookup_shares(const sm_page_lookup *lookup, uint32_t number,
                           const sm_page_lookup *other);

/* One for each thread, which serves any lookup. After a failure it can only be freed. */
typedef struct sm_page_lookup_reader sm_page_lookup_reader;

sm_status sm_page_lookup_reader_new(sm_page_lookup_reader **out, sm_error *error);
void sm_page_lookup_reader_free(sm_page_lookup_reader *reader);

/* All that the page points to lies in `arena`. */
sm_status sm_page_lookup_read(const sm_page_lookup *lookup, sm_page_lookup_reader *reader,
                              uint32_t number, sm_arena *arena, sm_page *out, sm_error *error);

#endif
