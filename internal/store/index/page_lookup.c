/*
 * A plain journal is read where the record lies. A compressed one would have to be unpacked a frame
 * at a time, so a temporary file gets a copy of each record, compressed alone against a dictionary.
 *
 * A plain journal is read twice: from start to end for its URLs, and then record by record, in an
 * order that jumps about within a part of the file. Each time, a chunk leaves the page cache once
 * all of it has been read. Otherwise the journal would claim its whole size in memory.
 */
#include "store/index/page_lookup.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <zstd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "store/index/index.h"
#include "store/read/input.h"
#include "store/record/direct.h"

enum {
    DICTIONARY_BYTES = 64 << 10,
    COMPRESSION_LEVEL = -1, /* a fifth quicker than level 1, and nearly as small */
    WRITE_BYTES = 256 << 10,
    CHUNK_BYTES = 2 << 20, /* the largest unit of the page cache, which drops only whole ones */
};

/* Where the lines lie that hold a record. They may hold others too. */
typedef struct __attribute__((packed)) entry {
    uint64_t url_hash;
    uint64_t offset; /* in `copies` if there are any, or else in the journal */
    uint32_t len;
} entry;

struct sm_page_lookup {
    sm_input input;
    sm_buf entries;
    sm_buf slots; /* uint32_t: an entry's number, or SM_NO_RECORD; half of them are used */
    _Atomic uint32_t *bytes_read; /* of each chunk of a plain journal, by both readings */
    sm_source copies;
    ZSTD_DDict *dictionary; /* NULL without copies */
};

struct sm_page_lookup_reader {
    sm_record_decoder *decoder;
    ZSTD_DCtx *zstd; /* NULL until it is needed */
    sm_buf copy;
    const entry *wanted; /* NULL once it is found */
    sm_page *page;
};

typedef struct builder {
    sm_page_lookup *lookup;
    const char *scratch_dir;
    sm_record_decoder *decoder;
    sm_source_end end;
    uint64_t offset;  /* of the next line */
    sm_buf lines;     /* since the decoder was last between records */
    size_t first_new; /* the entries from here on are in those lines */

    ZSTD_CCtx *zstd;
    sm_buf dictionary; /* the first records */
    sm_buf unwritten;  /* of the copies */
    uint64_t copied_bytes;
} builder;

static entry *entries_of(const sm_page_lookup *lookup)
{
    return (entry *)lookup->entries.data;
}

uint32_t sm_page_lookup_count(const sm_page_lookup *lookup)
{
    return (uint32_t)(lookup->entries.len / sizeof(entry));
}

/* The slot that has the URL, or the empty one where it belongs. */
static uint32_t *probe(const sm_page_lookup *lookup, uint64_t url_hash)
{
    uint32_t *slots = (uint32_t *)lookup->slots.data;
    size_t count = lookup->slots.len / sizeof *slots;
    size_t at = url_hash % count;
    while (slots[at] != SM_NO_RECORD && entries_of(lookup)[slots[at]].url_hash != url_hash)
        at = at + 1 < count ? at + 1 : 0;
    return &slots[at];
}

uint32_t sm_page_lookup_find(const sm_page_lookup *lookup, sm_str url)
{
    return *probe(lookup, sm_hash(url));
}

bool sm_page_lookup_shares(const sm_page_lookup *lookup, uint32_t number,
                           const sm_page_lookup *other)
{
    return *probe(other, entries_of(lookup)[number].url_hash) != SM_NO_RECORD;
}

/* Tells the page cache of each chunk whose second reading begins, or whose reading ends. */
static void note_read(const sm_page_lookup *lookup, uint64_t offset, uint64_t len)
{
    int fd = lookup->input.pages.fd;
    for (uint64_t end = offset + len; offset < end; offset += len) {
        uint64_t chunk = offset / CHUNK_BYTES;
        len = SM_MIN(end - offset, CHUNK_BYTES - offset % CHUNK_BYTES);
        uint32_t before = atomic_fetch_add(&lookup->bytes_read[chunk], (uint32_t)len);
        if (before % CHUNK_BYTES + len >= CHUNK_BYTES)
            posix_fadvise(fd, (off_t)chunk * CHUNK_BYTES, CHUNK_BYTES, POSIX_FADV_DONTNEED);
        else if (before == CHUNK_BYTES)
            posix_fadvise(fd, (off_t)chunk * CHUNK_BYTES, CHUNK_BYTES, POSIX_FADV_WILLNEED);
    }
}

/* Building */

static void add_entry(sm_page_lookup *lookup, sm_str url)
{
    sm_buf_append(&lookup->entries, &(entry){.url_hash = sm_hash(url)}, sizeof(entry));
}

static sm_status add_decoded(void *context, sm_record *record, sm_error *error)
{
    (void)error;
    add_entry(context, record->page.url);
    return SM_OK;
}

static sm_status write_copies(builder *self, sm_error *error)
{
    sm_source *copies = &self->lookup->copies;
    sm_status status =
        copies->fd < 0 ? sm_file_open_scratch(self->scratch_dir, &copies->fd, error) : SM_OK;
    if (status == SM_OK)
        status = sm_file_write(copies->fd, sm_buf_str(&self->unwritten), copies->path, error);
    sm_buf_reset(&self->unwritten);
    return status;
}

/* The first records are compressed without the dictionary that they then form. */
static sm_status add_copy(builder *self, sm_str text, sm_error *error)
{
    size_t bound = ZSTD_compressBound(text.len);
    char *room = sm_buf_reserve(&self->unwritten, bound);
    size_t len = room ? ZSTD_compress2(self->zstd, room, bound, text.ptr, text.len) : 0;
    if (!room || ZSTD_isError(len))
        return sm_fail_memory(error);
    self->unwritten.len += len;
    self->copied_bytes += len;

    sm_buf *dictionary = &self->dictionary;
    if (dictionary->len < DICTIONARY_BYTES) {
        sm_buf_add(dictionary, sm_str_take(text, DICTIONARY_BYTES));
        if (dictionary->len >= DICTIONARY_BYTES &&
            ZSTD_isError(ZSTD_CCtx_loadDictionary(self->zstd, dictionary->data, dictionary->len)))
            return sm_fail_memory(error);
    }
    return self->unwritten.len < WRITE_BYTES ? SM_OK : write_copies(self, error);
}

static sm_status finish_copies(builder *self, sm_error *error)
{
    if (!self->dictionary.failed)
        self->lookup->dictionary = ZSTD_createDDict(self->dictionary.data, self->dictionary.len);
    return self->lookup->dictionary ? write_copies(self, error) : sm_fail_memory(error);
}

/* Gives the new entries their place: `text`, which ends with the last line read. */
static sm_status place_entries(builder *self, sm_str text, sm_error *error)
{
    bool is_copied = self->end.compressed;
    uint64_t offset = is_copied ? self->copied_bytes : self->offset - text.len;
    sm_status status = is_copied ? add_copy(self, text, error) : SM_OK;
    for (; self->first_new < sm_page_lookup_count(self->lookup); self->first_new++) {
        entry *fresh = &entries_of(self->lookup)[self->first_new];
        fresh->offset = offset;
        fresh->len = (uint32_t)(is_copied ? self->copied_bytes - offset : text.len);
    }
    return status;
}

/* False for lack of memory. */
static bool pass_line(builder *self, sm_str line)
{
    sm_page_lookup *lookup = self->lookup;
    if (!lookup->bytes_read)
        lookup->bytes_read =
            calloc(self->end.file_bytes / CHUNK_BYTES + 1, sizeof *lookup->bytes_read);
    if (lookup->bytes_read && !self->end.compressed)
        note_read(lookup, self->offset, line.len);
    self->offset += line.len;
    return lookup->bytes_read;
}

/* A line as a crawl writes it is not parsed, and a torn one is left out. */
static sm_status take_line(void *context, sm_str line, sm_error *error)
{
    builder *self = context;
    sm_str url;
    if (!pass_line(self, line))
        return sm_fail_memory(error);
    if (!self->lines.len && sm_page_url_read_directly(line, &url)) {
        add_entry(self->lookup, url);
        sm_record_decoder_skip(self->decoder, 1, line.len);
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
static bool fill_slots(sm_page_lookup *lookup, size_t count)
{
    if (!sm_buf_fill(&lookup->slots, 0xFF, (2 * count + 1) * sizeof(uint32_t)))
        return false;
    entry *entries = entries_of(lookup);
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t *slot = probe(lookup, entries[i].url_hash);
        if (*slot == SM_NO_RECORD) {
            entries[kept] = entries[i];
            *slot = kept++;
        }
    }
    lookup->entries.len = kept * sizeof *entries;
    return true;
}

static sm_status build(sm_page_lookup *lookup, const char *scratch_dir, sm_error *error)
{
    sm_source pages = lookup->input.pages;
    builder self = {.lookup = lookup, .scratch_dir = scratch_dir, .zstd = ZSTD_createCCtx()};
    if (!self.zstd)
        return sm_fail_memory(error);
    ZSTD_CCtx_setParameter(self.zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    sm_index_use_scratch(&lookup->entries, scratch_dir);
    sm_index_use_scratch(&lookup->slots, scratch_dir);
    sm_status status = sm_record_decoder_new(SM_RECORD_PAGE, pages.path, add_decoded, lookup,
                                             &self.decoder, error);
    if (status == SM_OK)
        status = sm_source_read_lines(pages, take_line, &self, &self.end, error);
    if (status == SM_OK && self.copied_bytes)
        status = finish_copies(&self, error);
    if (status == SM_OK &&
        (self.lines.failed || lookup->entries.failed || !fill_slots(lookup, self.first_new)))
        status = sm_fail_memory(error);
    sm_record_decoder_free(self.decoder);
    sm_buf_deinit(&self.lines);
    sm_buf_deinit(&self.dictionary);
    sm_buf_deinit(&self.unwritten);
    ZSTD_freeCCtx(self.zstd);
    return status;
}

sm_status sm_page_lookup_open(const char *crawl, const char *scratch_dir, sm_page_lookup **out,
                              sm_error *error)
{
    sm_page_lookup *lookup = calloc(1, sizeof *lookup);
    if (!lookup)
        return sm_fail_memory(error);
    lookup->copies = (sm_source){-1, "a temporary file"};
    sm_status status = sm_input_open(&lookup->input, crawl, error);
    if (status == SM_OK)
        status = build(lookup, scratch_dir, error);
    if (status == SM_OK)
        *out = lookup;
    else
        sm_page_lookup_free(lookup);
    return status;
}

void sm_page_lookup_free(sm_page_lookup *lookup)
{
    if (!lookup)
        return;
    ZSTD_freeDDict(lookup->dictionary);
    sm_source_close(lookup->copies);
    sm_buf_deinit(&lookup->entries);
    sm_buf_deinit(&lookup->slots);
    free(lookup->bytes_read);
    sm_input_close(&lookup->input);
    free(lookup);
}

const sm_metadata *sm_page_lookup_metadata(const sm_page_lookup *lookup)
{
    return &lookup->input.stored.metadata;
}

/* Reading */

static sm_status take_wanted(void *context, sm_record *record, sm_error *error)
{
    (void)error;
    sm_page_lookup_reader *reader = context;
    if (reader->wanted && sm_hash(record->page.url) == reader->wanted->url_hash) {
        *reader->page = record->page;
        reader->wanted = NULL;
    }
    return SM_OK;
}

sm_status sm_page_lookup_reader_new(sm_page_lookup_reader **out, sm_error *error)
{
    sm_page_lookup_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return sm_fail_memory(error);
    sm_status status =
        sm_record_decoder_new(SM_RECORD_PAGE, "", take_wanted, reader, &reader->decoder, error);
    if (status == SM_OK)
        *out = reader;
    else
        free(reader);
    return status;
}

void sm_page_lookup_reader_free(sm_page_lookup_reader *reader)
{
    if (!reader)
        return;
    sm_record_decoder_free(reader->decoder);
    ZSTD_freeDCtx(reader->zstd);
    sm_buf_deinit(&reader->copy);
    free(reader);
}

static sm_status read_original(const sm_page_lookup *lookup, const entry *wanted, sm_arena *arena,
                               sm_str *out, sm_error *error)
{
    /* A buffer keeps a byte spare, and with that it need not grow. */
    size_t size = (size_t)wanted->len + 1;
    sm_buf text = {sm_arena_reserve(arena, size), .capacity = size, .storage = SM_BUF_BORROWED};
    if (!text.data)
        return sm_fail_memory(error);
    sm_status status =
        sm_source_read_at(lookup->input.pages, wanted->offset, wanted->len, &text, error);
    note_read(lookup, wanted->offset, text.len);
    *out = sm_arena_commit(arena, text.len);
    return status;
}

static sm_status read_copy(const sm_page_lookup *lookup, sm_page_lookup_reader *reader,
                           sm_arena *arena, sm_str *out, sm_error *error)
{
    sm_buf *copy = &reader->copy;
    sm_buf_reset(copy);
    sm_status status =
        sm_source_read_at(lookup->copies, reader->wanted->offset, reader->wanted->len, copy, error);
    if (status != SM_OK)
        return status;
    if (!reader->zstd)
        reader->zstd = ZSTD_createDCtx();
    size_t len = ZSTD_getFrameContentSize(copy->data, copy->len);
    char *text = reader->zstd ? sm_arena_reserve(arena, len) : NULL;
    if (!text || ZSTD_isError(ZSTD_decompress_usingDDict(reader->zstd, text, len, copy->data,
                                                         copy->len, lookup->dictionary)))
        return sm_fail_memory(error);
    *out = sm_arena_commit(arena, len);
    return SM_OK;
}

sm_status sm_page_lookup_read(const sm_page_lookup *lookup, sm_page_lookup_reader *reader,
                              uint32_t number, sm_arena *arena, sm_page *out, sm_error *error)
{
    reader->wanted = &entries_of(lookup)[number];
    reader->page = out;
    sm_str text = SM_ABSENT;
    sm_status status = lookup->dictionary
                           ? read_copy(lookup, reader, arena, &text, error)
                           : read_original(lookup, reader->wanted, arena, &text, error);
    if (status == SM_OK)
        status = sm_record_decoder_feed_kept(reader->decoder, text, arena, error);
    if (status == SM_ERR_FORMAT ||
        (status == SM_OK && (reader->wanted || sm_record_decoder_in_record(reader->decoder))))
        return sm_fail(error, SM_ERR_FORMAT, "%s: record %u is damaged, or has been changed",
                       lookup->input.pages.path, number + 1);
    return status;
}
