/*
 * A plain journal is read where the record lies. A compressed one would have to be unpacked a frame
 * at a time, so the index holds a copy of each record, compressed alone against a dictionary.
 */
#include "store/index/lookup.h"

#include <stdlib.h>
#include <zstd.h>

#include "base/error.h"
#include "base/hash.h"
#include "store/index/index.h"
#include "store/input.h"
#include "store/record/direct.h"

enum {
    FORMAT = 1,
    DICTIONARY_BYTES = 64 << 10,
    COMPRESSION_LEVEL = 1,
};

/* Where the lines lie that hold a record. They may hold others too. */
typedef struct entry {
    XXH128_hash_t url;
    uint64_t offset; /* in `copies` if there are any, or else in the journal */
    uint64_t len;
} entry;

struct sm_lookup {
    const char *crawl;
    sm_input input;
    sm_index index;
    sm_buf entries;
    sm_buf slots; /* uint32_t: an entry's number, or SM_NO_RECORD; half of them are used */
    sm_buf copies;
    sm_buf dictionary; /* the first records */
    ZSTD_DDict *zstd_dictionary;
};

struct sm_lookup_reader {
    const sm_lookup *lookup;
    sm_record_decoder *decoder; /* NULL after a failure */
    ZSTD_DCtx *zstd;
    sm_buf text;
    const entry *wanted;
    sm_page *page;
};

typedef struct builder {
    sm_lookup *lookup;
    sm_record_decoder *decoder;
    sm_source_end end;
    uint64_t offset;  /* of the next line */
    sm_buf lines;     /* since the decoder was last between records */
    size_t first_new; /* the entries from here on are in those lines */
    ZSTD_CCtx *zstd;
    bool has_dictionary;
} builder;

static XXH128_hash_t hash_url(sm_str url)
{
    return XXH3_128bits(url.ptr, url.len);
}

static entry *entries_of(const sm_lookup *lookup)
{
    return (entry *)lookup->entries.data;
}

uint32_t sm_lookup_count(const sm_lookup *lookup)
{
    return (uint32_t)(lookup->entries.len / sizeof(entry));
}

/* The slot that has the URL, or the empty one where it belongs. */
static uint32_t *probe(const sm_lookup *lookup, XXH128_hash_t url)
{
    uint32_t *slots = (uint32_t *)lookup->slots.data;
    size_t count = lookup->slots.len / sizeof *slots;
    size_t at = url.low64 % count;
    while (slots[at] != SM_NO_RECORD && !XXH128_isEqual(entries_of(lookup)[slots[at]].url, url))
        at = at + 1 < count ? at + 1 : 0;
    return &slots[at];
}

uint32_t sm_lookup_find(const sm_lookup *lookup, sm_str url)
{
    return *probe(lookup, hash_url(url));
}

static void add_entry(sm_lookup *lookup, sm_str url)
{
    sm_buf_append(&lookup->entries, &(entry){.url = hash_url(url)}, sizeof(entry));
}

static sm_status add_decoded(void *context, sm_record *record, sm_error *error)
{
    (void)error;
    add_entry(context, record->page.url);
    return SM_OK;
}

/* The first records are compressed without the dictionary that they then form. */
static bool add_copy(builder *self, sm_str text)
{
    sm_buf *copies = &self->lookup->copies;
    sm_buf *dictionary = &self->lookup->dictionary;
    size_t bound = ZSTD_compressBound(text.len);
    char *room = sm_buf_reserve(copies, bound);
    if (!room)
        return false;
    size_t len = ZSTD_compress2(self->zstd, room, bound, text.ptr, text.len);
    if (ZSTD_isError(len))
        return false;
    copies->len += len;
    if (self->has_dictionary)
        return true;
    sm_buf_add(dictionary, sm_str_take(text, SM_MIN(text.len, (size_t)DICTIONARY_BYTES)));
    self->has_dictionary = dictionary->len >= DICTIONARY_BYTES;
    return !self->has_dictionary ||
           !ZSTD_isError(ZSTD_CCtx_loadDictionary(self->zstd, dictionary->data, dictionary->len));
}

/* Gives the new entries their place: `text`, which ends with the last line read. */
static sm_status place_entries(builder *self, sm_str text, sm_error *error)
{
    sm_lookup *lookup = self->lookup;
    uint64_t offset = self->end.compressed ? lookup->copies.len : self->offset - text.len;
    if (self->end.compressed && !add_copy(self, text))
        return sm_fail_memory(error);
    for (; self->first_new < sm_lookup_count(lookup); self->first_new++) {
        entry *fresh = &entries_of(lookup)[self->first_new];
        fresh->offset = offset;
        fresh->len = self->end.compressed ? lookup->copies.len - offset : text.len;
    }
    return SM_OK;
}

/* A line as a crawl writes it is not parsed, and a torn one is left out. */
static sm_status take_line(void *context, sm_str line, sm_error *error)
{
    builder *self = context;
    sm_str url;
    self->offset += line.len;
    if (!self->lines.len && sm_page_url_read_directly(line, &url)) {
        add_entry(self->lookup, url);
        return place_entries(self, line, error);
    }
    sm_buf_add(&self->lines, line);
    sm_status status = sm_record_decoder_feed(self->decoder, line, error);
    if (status == SM_ERR_FORMAT && !sm_str_ends_with(line, SM_STR("\n")))
        return SM_OK;
    if (status != SM_OK || sm_record_decoder_in_record(self->decoder))
        return status;
    status = place_entries(self, sm_buf_str(&self->lines), error);
    self->lines.len = 0;
    return status;
}

/* Drops every entry whose URL came before. */
static bool fill_slots(sm_lookup *lookup, size_t count)
{
    if (!sm_buf_fill(&lookup->slots, 0xFF, (2 * count + 1) * sizeof(uint32_t)))
        return false;
    entry *entries = entries_of(lookup);
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t *slot = probe(lookup, entries[i].url);
        if (*slot == SM_NO_RECORD) {
            entries[kept] = entries[i];
            *slot = kept++;
        }
    }
    lookup->entries.len = kept * sizeof *entries;
    return true;
}

static sm_status build(void *context, const char *scratch_dir, sm_error *error)
{
    (void)scratch_dir;
    sm_lookup *lookup = context;
    sm_source pages = lookup->input.pages;
    builder self = {.lookup = lookup, .zstd = ZSTD_createCCtx()};
    if (!self.zstd)
        return sm_fail_memory(error);
    ZSTD_CCtx_setParameter(self.zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    sm_status status = sm_record_decoder_new(SM_RECORD_PAGE, pages.path, add_decoded, lookup,
                                             &self.decoder, error);
    if (status == SM_OK)
        status = sm_source_read_lines(pages, take_line, &self, &self.end, error);
    if (status == SM_OK && (self.lines.failed || lookup->entries.failed ||
                            lookup->dictionary.failed || !fill_slots(lookup, self.first_new)))
        status = sm_fail_memory(error);
    sm_record_decoder_free(self.decoder);
    sm_buf_deinit(&self.lines);
    ZSTD_freeCCtx(self.zstd);
    return status;
}

static sm_status open_input(void *context, sm_error *error)
{
    sm_lookup *lookup = context;
    return sm_input_open(&lookup->input, lookup->crawl, error);
}

sm_status sm_lookup_open(const char *crawl, const char *scratch_dir, sm_lookup **out,
                         sm_error *error)
{
    sm_lookup *lookup = calloc(1, sizeof *lookup);
    if (!lookup)
        return sm_fail_memory(error);
    lookup->crawl = crawl;
    sm_index_part part = {
        .name = "records",
        .format = FORMAT,
        .arrays = {&lookup->entries, &lookup->slots, &lookup->copies, &lookup->dictionary},
        .open = open_input,
        .build = build,
        .context = lookup,
        .scratch_dir = scratch_dir,
    };
    sm_status status = sm_index_open(&lookup->index, (sm_list){&crawl, 1}, &part, error);
    if (status == SM_OK && lookup->copies.len) {
        lookup->zstd_dictionary = ZSTD_createDDict(lookup->dictionary.data, lookup->dictionary.len);
        status = lookup->zstd_dictionary ? SM_OK : sm_fail_memory(error);
    }
    if (status == SM_OK)
        *out = lookup;
    else
        sm_lookup_free(lookup);
    return status;
}

void sm_lookup_free(sm_lookup *lookup)
{
    if (!lookup)
        return;
    ZSTD_freeDDict(lookup->zstd_dictionary);
    sm_buf_deinit(&lookup->entries);
    sm_buf_deinit(&lookup->slots);
    sm_buf_deinit(&lookup->copies);
    sm_buf_deinit(&lookup->dictionary);
    sm_index_deinit(&lookup->index);
    sm_input_close(&lookup->input);
    free(lookup);
}

const sm_manifest *sm_lookup_manifest(const sm_lookup *lookup)
{
    return &lookup->input.stored.manifest;
}

sm_source sm_lookup_source(const sm_lookup *lookup)
{
    return lookup->input.pages;
}

sm_status sm_lookup_reader_new(const sm_lookup *lookup, sm_lookup_reader **out, sm_error *error)
{
    sm_lookup_reader *reader = calloc(1, sizeof *reader);
    if (!reader || (lookup->copies.len && !(reader->zstd = ZSTD_createDCtx()))) {
        free(reader);
        return sm_fail_memory(error);
    }
    reader->lookup = lookup;
    *out = reader;
    return SM_OK;
}

void sm_lookup_reader_free(sm_lookup_reader *reader)
{
    if (!reader)
        return;
    sm_record_decoder_free(reader->decoder);
    ZSTD_freeDCtx(reader->zstd);
    sm_buf_deinit(&reader->text);
    free(reader);
}

static sm_status read_text(sm_lookup_reader *reader, const entry *wanted, sm_error *error)
{
    const sm_lookup *lookup = reader->lookup;
    sm_buf_reset(&reader->text);
    if (!reader->zstd)
        return sm_source_read_at(lookup->input.pages, wanted->offset, wanted->len, &reader->text,
                                 error);
    const char *copy = lookup->copies.data + wanted->offset;
    size_t len = ZSTD_getFrameContentSize(copy, wanted->len);
    char *text = sm_buf_push(&reader->text, len);
    if (!text || ZSTD_isError(ZSTD_decompress_usingDDict(reader->zstd, text, len, copy, wanted->len,
                                                         lookup->zstd_dictionary)))
        return sm_fail_memory(error);
    return SM_OK;
}

sm_status sm_lookup_read_text(sm_lookup_reader *reader, uint32_t number, sm_str *out,
                              sm_error *error)
{
    sm_status status = read_text(reader, &entries_of(reader->lookup)[number], error);
    *out = sm_buf_str(&reader->text);
    return status;
}

/* In valid JSON these bytes are in no string. */
static void cut_links(sm_buf *text)
{
    static const sm_str before = SM_STR_INIT(",\"links\":[");
    static const sm_str after = SM_STR_INIT("],\"assets\":[");
    sm_str url;
    char *end = text->data + text->len;
    char *first = memmem(text->data, text->len, before.ptr, before.len);
    char *rest = first ? memmem(first, (size_t)(end - first), after.ptr, after.len) : NULL;
    if (!rest || !sm_page_url_read_directly(sm_buf_str(text), &url))
        return;
    memmove(first + before.len, rest, (size_t)(end - rest));
    text->len -= (size_t)(rest - first) - before.len;
}

static sm_status take_wanted(void *context, sm_record *record, sm_error *error)
{
    (void)error;
    sm_lookup_reader *reader = context;
    if (reader->wanted && XXH128_isEqual(hash_url(record->page.url), reader->wanted->url)) {
        *reader->page = record->page;
        reader->wanted = NULL;
    }
    return SM_OK;
}

sm_status sm_lookup_read(sm_lookup_reader *reader, uint32_t number, bool with_links, sm_page *out,
                         sm_error *error)
{
    const char *path = reader->lookup->input.pages.path;
    reader->wanted = &entries_of(reader->lookup)[number];
    reader->page = out;
    sm_status status = read_text(reader, reader->wanted, error);
    if (status == SM_OK && !with_links)
        cut_links(&reader->text);
    if (status == SM_OK && !reader->decoder)
        status = sm_record_decoder_new(SM_RECORD_PAGE, path, take_wanted, reader, &reader->decoder,
                                       error);
    if (status == SM_OK)
        status = sm_record_decoder_feed(reader->decoder, sm_buf_str(&reader->text), error);
    if (status == SM_ERR_FORMAT ||
        (status == SM_OK && (reader->wanted || sm_record_decoder_in_record(reader->decoder))))
        status = sm_fail(error, SM_ERR_FORMAT, "%s: record %u is damaged, or has been changed",
                         path, number + 1);
    if (status != SM_OK) {
        sm_record_decoder_free(reader->decoder);
        reader->decoder = NULL;
    }
    return status;
}
