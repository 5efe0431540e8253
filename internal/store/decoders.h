/*
 * Decoding the lines of a journal on other threads. Records still reach the handler in order, and
 * on the caller's thread, though their spans mean nothing.
 */
#ifndef SM_STORE_DECODERS_H
#define SM_STORE_DECODERS_H

#include "store/record/decode.h"

typedef struct sm_decoders sm_decoders;

/*
 * `own` decodes the same pages with the same handler. It takes whatever the threads cannot read by
 * itself, so errors are its own. NULL if there is one core, or no memory.
 */
sm_decoders *sm_decoders_new(sm_record_decoder *own, sm_record_handler *handler, void *context);
void sm_decoders_free(sm_decoders *self);

/* Takes a line with its newline. The handler may get records of earlier lines. */
sm_status sm_decoders_feed(sm_decoders *self, sm_str line, sm_error *error);

/* Hands over the records of all lines so far. */
sm_status sm_decoders_drain(sm_decoders *self, sm_error *error);

#endif
