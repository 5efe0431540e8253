/*
 * The index of a stored crawl is a cache, in parts. A part is a set of flat arrays, which are built
 * from the journal on first need, saved in the crawl folder, and mapped from then on. A large array
 * keeps the file that it grew in, and the others share the part's own.
 *
 * A saved part names the state of the files that it was built from and has a checksum, so one that
 * is stale or damaged is built again. It takes its name only when whole, and builders take turns.
 * Input that is not one folder is indexed in temporary files, for that use alone.
 */
#ifndef SM_STORE_INDEX_INDEX_H
#define SM_STORE_INDEX_INDEX_H

#include "base/buf.h"
#include "sitemapper/config.h"

#define SM_INDEX_MAX_ARRAYS 40

typedef struct sm_index_part {
    const char *name;
    uint64_t format; /* differs whenever the arrays' layout or meaning does */
    sm_buf *arrays[SM_INDEX_MAX_ARRAYS + 1]; /* empty so far; ends with NULL */

    /* Opens the crawl, after its state has been noted: a later change makes the part stale. */
    sm_status (*open)(void *context, sm_error *error);
    sm_status (*build)(void *context, const char *scratch_dir, sm_error *error);
    void *context;
} sm_index_part;

/* A zeroed one holds nothing. */
typedef struct sm_index {
    sm_str
        maps[SM_INDEX_MAX_ARRAYS + 1]; /* of the arrays that lie apart, then of the part's file */
    const char *crawl;                 /* borrowed; NULL unless the part is saved */
    uint64_t checksum;
} sm_index;

/* Fills the part's arrays, which must then only be read, and may point into `index`. */
sm_status sm_index_open(sm_index *index, sm_list crawls, const sm_index_part *part,
                        sm_error *error);

/* The same for a part built from `base`, and saved only if that is. It needs no `open`. */
sm_status sm_index_derive(sm_index *index, const sm_index *base, const sm_index_part *part,
                          sm_error *error);
void sm_index_deinit(sm_index *index);

/* A number that changes with the files of a crawl folder, or with a pages file. 0 if unknown. */
uint64_t sm_index_state(const char *crawl);

/* Keeps an empty array in a temporary file in `dir`, or else on the heap. */
void sm_index_use_scratch(sm_buf *array, const char *dir);

#endif
