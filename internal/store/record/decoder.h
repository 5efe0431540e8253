/* Private to this part: the state that decode.c, direct.c and fill.c share. */
#ifndef SM_RECORD_DECODER_H
#define SM_RECORD_DECODER_H

#include <yajl/yajl_parse.h>

#include "base/arena.h"
#include "base/buf.h"
#include "base/id.h"
#include "store/record/decode.h"
#include "store/record/schema.h"

/* An open object or array. The outermost frame stands for the file. */
typedef struct sm_frame {
    const sm_field *container;
    const sm_field *field; /* describes the next value */
    char *target;          /* the struct that `field` has an offset in */
    uint32_t seen;         /* the required members, as bits */
    bool is_array;
    sm_buf items;
} sm_frame;

struct sm_record_decoder {
    sm_frame *top;
    size_t ignored_depth; /* of containers open inside an unknown value */
    sm_str line;
    unsigned extras;
    bool has_newer_key;
    bool has_indexable;
    sm_record record;
    sm_frame frames[SM_SCHEMA_DEPTH + 1];
    sm_arena arena;

    sm_buf unescaped;

    uint64_t line_offset;
    uint64_t line_number;
    uint64_t record_line_number;
    sm_status status; /* why a callback stopped the parser */
    sm_error *error;

    yajl_handle parser;
    sm_record_kind kind;
    const char *name;
    sm_record_handler *handler;
    void *context;
};

static inline void sm_record_note_key(sm_record_decoder *decoder, const sm_field *member)
{
    decoder->extras |= member->group;
    decoder->has_newer_key |= member->is_newer;
    decoder->has_indexable |= member->is_derived;
}

/* Copies the items of a list to the arena, and points the list's owner to them. */
void sm_record_keep_items(sm_record_decoder *decoder, const sm_field *list, const sm_buf *items,
                          char *owner);

/* They take places in the line. The second calls the handler, and is false after any failure. */
void sm_record_begin(sm_record_decoder *decoder, size_t begin);
bool sm_record_end(sm_record_decoder *decoder, size_t end);

/* Their context is the decoder. */
extern const yajl_callbacks sm_record_callbacks;

/* Sets the decoder's status and error, with the line's number. Always false. */
bool sm_record_damaged(sm_record_decoder *decoder, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));

#endif
