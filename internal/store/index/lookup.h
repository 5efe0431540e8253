/* The part of the index that leads from a URL to its record. */
#ifndef SM_STORE_INDEX_LOOKUP_H
#define SM_STORE_INDEX_LOOKUP_H

#include "store/manifest.h"
#include "store/record/decode.h"
#include "store/source.h"

#define SM_NO_RECORD UINT32_MAX

/* Once open, it can be used from any thread, also if the crawl's files are then replaced. */
typedef struct sm_lookup sm_lookup;

/*
 * `crawl` is a folder or a pages file, plain or compressed, and must outlive the lookup. With a
 * `scratch_dir`, nothing is written to the crawl's folder, and temporary files go there instead.
 */
sm_status sm_lookup_open(const char *crawl, const char *scratch_dir, sm_lookup **out,
                         sm_error *error);
void sm_lookup_free(sm_lookup *lookup);

const sm_manifest *sm_lookup_manifest(const sm_lookup *lookup);
sm_source sm_lookup_source(const sm_lookup *lookup); /* the pages file, borrowed */

/* Records are numbered from 0. Of several with one URL, the first counts. */
uint32_t sm_lookup_count(const sm_lookup *lookup);

/* A record's number, or SM_NO_RECORD. It goes by a 128-bit hash, and reads no record. */
uint32_t sm_lookup_find(const sm_lookup *lookup, sm_str url);

/* One for each thread. */
typedef struct sm_lookup_reader sm_lookup_reader;

sm_status sm_lookup_reader_new(const sm_lookup *lookup, sm_lookup_reader **out, sm_error *error);
void sm_lookup_reader_free(sm_lookup_reader *reader);

/*
 * The page is the caller's to change, and lasts until the reader's next use. Without `with_links`,
 * which is several times quicker, its `links` may be left empty.
 */
sm_status sm_lookup_read(sm_lookup_reader *reader, uint32_t number, bool with_links, sm_page *out,
                         sm_error *error);

/* The lines that hold the record, unparsed: its one line, if a crawl wrote it. As long-lived. */
sm_status sm_lookup_read_text(sm_lookup_reader *reader, uint32_t number, sm_str *out,
                              sm_error *error);

#endif
