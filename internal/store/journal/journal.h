/* The records of a file that a crash may have torn. */
#ifndef SM_JOURNAL_JOURNAL_H
#define SM_JOURNAL_JOURNAL_H

#include "store/journal/source.h"
#include "store/record/decode.h"

typedef struct sm_journal_end {
    sm_source_end file;
    uint64_t text_bytes; /* unpacked, and without a torn line */
    bool torn_line;      /* something follows those */
    bool lacks_newline;  /* they end in mid-line */
} sm_journal_end;

/*
 * Passes every whole record to `handler`. A last line that has no newline and stops short is a
 * torn tail, and is ignored; any other damage is SM_ERR_FORMAT. `end` may be NULL.
 */
sm_status sm_journal_read(sm_source source, sm_record_kind kind, sm_record_handler *handler,
                          void *context, sm_journal_end *end, sm_error *error);

typedef bool sm_url_filter(void *context, sm_str url);

/* Told now and then, on the caller's thread, how many bytes of the file have been read. */
typedef void sm_read_listener(void *context, uint64_t bytes);

typedef struct sm_journal_visitor {
    sm_record_handler *handler;
    sm_url_filter
        *wants; /* if set, a line as a crawl writes it is parsed only if this accepts it */
    sm_read_listener *listener;
    void *context; /* of all three */
} sm_journal_visitor;

/*
 * The same for pages, whose spans then mean nothing. A long file is parsed on several threads,
 * which take turns to call `wants` and `handler`.
 */
sm_status sm_journal_scan(sm_source source, sm_journal_visitor scan, sm_journal_end *end,
                          sm_error *error);

/*
 * The same on one core, from the `place` that a scan gave a record. That record follows soon,
 * unless the file was compressed by another program. No listener is told.
 */
sm_status sm_journal_read_from(sm_source source, uint64_t place, sm_journal_visitor scan,
                               sm_error *error);

#endif
