/* The decompression libraries behind one interface, and the labels that name them. */
#ifndef SM_DECODE_CODEC_H
#define SM_DECODE_CODEC_H

#include "sitemapper/core.h"

enum {
    SM_MAX_CODINGS = 4,
    SM_CODEC_MAX_HEAD_BYTES = 2,
};

typedef enum sm_codec_result {
    SM_CODEC_GOING,
    SM_CODEC_ENDED, /* a member is complete, its output given, and the state ready for more */
    SM_CODEC_DAMAGED,
    SM_CODEC_NO_MEMORY,
} sm_codec_result;

typedef struct sm_codec_output {
    char *data;
    size_t capacity;
    size_t len;
} sm_codec_output;

typedef struct sm_codec {
    const char *name;
    size_t head_bytes; /* how much of a member's start `starts_member` and `open` are shown */

    /* NULL where the format has no signature, and so only one member. */
    bool (*starts_member)(sm_str head);

    /* NULL when memory ran out. */
    void *(*open)(sm_str head);

    /* Drops from `input` what it used, and sets the length of `output`. */
    sm_codec_result (*step)(void *state, sm_str *input, sm_codec_output *output);
    void (*close)(void *state);
} sm_codec;

extern const sm_codec sm_codec_gzip;

typedef struct sm_codings {
    const sm_codec *codecs[SM_MAX_CODINGS]; /* in the order in which they were applied */
    size_t count;
    bool too_many;
} sm_codings;

/* Reads a Content-Encoding value, leaving out `identity` and unknown labels. */
sm_codings sm_codings_parse(sm_str labels);

bool sm_codings_are_just_gzip(sm_str labels);

#endif
