/*
 * Reading records back. Any JSON spelling will do: a record may span lines or share one, keys may
 * come in any order, and unknown keys are ignored. Only `url`, and what makes a line a page, a
 * skip or a seed (`status`, `reason`, `kind`), must be there.
 */
#ifndef SM_RECORD_DECODE_H
#define SM_RECORD_DECODE_H

#include "base/arena.h"
#include "sitemapper/page.h"

typedef enum sm_record_kind {
    SM_RECORD_PAGE,
    SM_RECORD_SKIP,
    SM_RECORD_SEED,
} sm_record_kind;

/* Bytes `begin` up to `end` of a text. */
typedef struct sm_span {
    uint64_t begin;
    uint64_t end;
} sm_span;

typedef struct sm_record {
    union {
        sm_page page; /* `id` follows from the URL, and `extras` from the keys present */
        sm_skip skip;
        sm_seed seed;
    };
    sm_span span;    /* from brace to brace, in all that was fed */
    uint64_t place;  /* set by a scan: see sm_journal_read_from */
    bool is_unknown; /* a skip or seed of a kind that this version does not know */
} sm_record;

/* The record is borrowed for the call, and the handler may change it. */
typedef sm_status sm_record_handler(void *context, sm_record *record, sm_error *error);

typedef struct sm_record_decoder sm_record_decoder;

/* `name` is for messages, and must outlive the decoder. */
sm_status sm_record_decoder_new(sm_record_kind kind, const char *name, sm_record_handler *handler,
                                void *context, sm_record_decoder **out, sm_error *error);
void sm_record_decoder_free(sm_record_decoder *decoder);

/*
 * Reads one line, with its newline if it has one. Damage is SM_ERR_FORMAT, with the line number.
 * After any failure the decoder is spent.
 */
sm_status sm_record_decoder_feed(sm_record_decoder *decoder, sm_str line, sm_error *error);

/*
 * Reads lines that each end in a newline, and counts them. They are not copied, and all of their
 * records last until the next call.
 */
sm_status sm_record_decoder_feed_all(sm_record_decoder *decoder, sm_str lines, uint64_t *count);

/* Reads whole records, which then point into `text` and `arena` and last as long as those. */
sm_status sm_record_decoder_feed_kept(sm_record_decoder *decoder, sm_str text, sm_arena *arena,
                                      sm_error *error);

/* Counts lines that another decoder has read in its place. */
void sm_record_decoder_skip(sm_record_decoder *decoder, uint64_t lines, uint64_t bytes);

/* Whether the lines so far end inside a record. */
bool sm_record_decoder_in_record(const sm_record_decoder *decoder);

/* Fails if the lines ended inside a value. */
sm_status sm_record_decoder_finish(sm_record_decoder *decoder, sm_error *error);

#endif
