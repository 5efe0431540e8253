/*
 * Unwraps a sitemap for the document reader. Servers label gzip wrongly in both directions, so
 * only other codings go by the label. Beneath those, each layer is told by its first two bytes:
 * gzip, which holds another layer, or else the document, in UTF-16 or not.
 */
#include "parse/sitemap/sitemap.h"

#include <stdlib.h>

#include "base/charset.h"
#include "base/error.h"
#include "parse/decode/codec.h"
#include "parse/sitemap/document.h"

enum {
    SIGNATURE_BYTES = 2,
    MAX_GZIP_LAYERS = 3,
};

typedef struct layer {
    sm_sitemap *owner;
    char signature[SIGNATURE_BYTES];
    size_t signature_len;
    sm_decode_stream *gzip; /* feeds the next layer */
} layer;

struct sm_sitemap {
    sm_decode_stream *labelled;
    layer layers[MAX_GZIP_LAYERS + 1];
    sm_transcoder *utf16;
    sm_sitemap_document document;
    sm_error failure;
};

static sm_status pass_to_document(void *document, sm_str bytes, sm_error *error)
{
    return sm_sitemap_document_feed(document, bytes, error);
}

static sm_status unwrap(layer *self, sm_str bytes, sm_error *error)
{
    if (self->gzip)
        return sm_decode_stream_feed(self->gzip, bytes, error);
    if (self->owner->utf16)
        return sm_transcoder_feed(self->owner->utf16, bytes, error);
    return sm_sitemap_document_feed(&self->owner->document, bytes, error);
}

static sm_status feed_layer(void *context, sm_str bytes, sm_error *error);

static sm_status open_layer(layer *self, sm_error *error)
{
    sm_sitemap *sitemap = self->owner;
    sm_str signature = {self->signature, self->signature_len};
    sm_status status = SM_OK;
    if (sm_codec_gzip.starts_member(signature)) {
        if (self == &sitemap->layers[MAX_GZIP_LAYERS])
            return sm_fail(error, SM_ERR_LIMIT, "gzipped more than %d times", MAX_GZIP_LAYERS);
        self->gzip =
            sm_decode_stream_new(SM_STR("gzip"), SM_SITEMAP_MAX_BYTES, feed_layer, self + 1);
        status = self->gzip ? SM_OK : sm_fail_memory(error);
    } else if (sm_starts_with_utf16_mark(signature)) {
        sitemap->document.had_byte_order_mark = true;
        status = sm_transcoder_new("UTF-16", pass_to_document, &sitemap->document, &sitemap->utf16,
                                   error);
    }
    return status == SM_OK ? unwrap(self, signature, error) : status;
}

static sm_status feed_layer(void *context, sm_str bytes, sm_error *error)
{
    layer *self = context;
    sm_status status = SM_OK;
    while (self->signature_len < SIGNATURE_BYTES && bytes.len) {
        self->signature[self->signature_len++] = bytes.ptr[0];
        bytes = sm_str_drop(bytes, 1);
        if (self->signature_len == SIGNATURE_BYTES)
            status = open_layer(self, error);
    }
    return status == SM_OK && bytes.len ? unwrap(self, bytes, error) : status;
}

sm_sitemap *sm_sitemap_new(sm_str codings, sm_sitemap_sink sink, void *context)
{
    sm_sitemap *sitemap = calloc(1, sizeof *sitemap);
    if (!sitemap)
        return NULL;
    for (size_t i = 0; i < SM_COUNT(sitemap->layers); i++)
        sitemap->layers[i].owner = sitemap;
    sm_sitemap_document_init(&sitemap->document, sink, context);

    sitemap->labelled =
        sm_decode_stream_new(sm_codings_are_just_gzip(codings) ? SM_ABSENT : codings,
                             SM_SITEMAP_MAX_BYTES, feed_layer, sitemap->layers);
    if (!sitemap->labelled) {
        free(sitemap);
        return NULL;
    }
    return sitemap;
}

void sm_sitemap_want_dates(sm_sitemap *sitemap, sm_sitemap_date_sink sink)
{
    sitemap->document.entries.date_sink = sink;
}

void sm_sitemap_free(sm_sitemap *sitemap)
{
    if (!sitemap)
        return;
    sm_decode_stream_free(sitemap->labelled);
    for (size_t i = 0; i < SM_COUNT(sitemap->layers); i++)
        sm_decode_stream_free(sitemap->layers[i].gzip);
    sm_transcoder_free(sitemap->utf16);
    sm_sitemap_document_deinit(&sitemap->document);
    free(sitemap);
}

/* Keeps the first failure, unless the sink fails on the entries that came before it. */
static void note_outcome(sm_sitemap *sitemap, sm_status status)
{
    sitemap->failure.status = status;
    if (status == SM_OK)
        return;
    sm_error later = {0};
    later.status = sm_sitemap_document_salvage(&sitemap->document, &later);
    if (later.status != SM_OK)
        sitemap->failure = later;
}

sm_status sm_sitemap_feed(sm_sitemap *sitemap, sm_str bytes, sm_error *error)
{
    if (sitemap->failure.status == SM_OK)
        note_outcome(sitemap, sm_decode_stream_feed(sitemap->labelled, bytes, &sitemap->failure));
    return sm_fail_again(&sitemap->failure, error);
}

static sm_status finish_layers(sm_sitemap *sitemap, sm_error *error)
{
    sm_status status = sm_decode_stream_finish(sitemap->labelled, error);
    layer *self = sitemap->layers;
    for (; status == SM_OK && self->gzip; self++)
        status = sm_decode_stream_finish(self->gzip, error);
    if (status == SM_OK && self->signature_len < SIGNATURE_BYTES)
        status = open_layer(self, error);
    return status == SM_OK ? sm_sitemap_document_finish(&sitemap->document, error) : status;
}

sm_status sm_sitemap_finish(sm_sitemap *sitemap, sm_error *error)
{
    if (sitemap->failure.status == SM_OK)
        note_outcome(sitemap, finish_layers(sitemap, &sitemap->failure));
    return sm_fail_again(&sitemap->failure, error);
}
