/*
 * A round looks up the current revisions and then writes. Whatever comes back as a conflict goes
 * into another round: that also covers a write that was stored although its reply was lost.
 */
#include "export/couchdb/batch.h"

#include <stdio.h>

#include "base/error.h"
#include "base/id.h"
#include "base/json.h"
#include "export/couchdb/attachment.h"
#include "export/formats.h"
#include "store/record/encode.h"

enum {
    FULL_DOCUMENTS = 500,
    FULL_BYTES = 4 << 20,
    MAX_ROUNDS = 8,
};

typedef struct document {
    sm_id id;
    sm_str url;
    sm_str members;
    const char *dir;
    sm_str saved;
    sm_str content_type;
    sm_str revision;
    bool is_done; /* stored or reported */
} document;

void sm_couch_batch_deinit(sm_couch_batch *batch)
{
    sm_buf_deinit(&batch->documents);
    sm_arena_deinit(&batch->strings);
    sm_buf_deinit(&batch->json);
}

sm_status sm_couch_batch_add(sm_couch_batch *batch, const sm_page *page, const char *dir,
                             sm_error *error)
{
    sm_buf_reset(&batch->json);
    sm_record_add_members(&batch->json, page);
    document added = {
        .id = page->id,
        .url = sm_arena_copy(&batch->strings, page->url),
        .members = sm_arena_copy(&batch->strings, sm_buf_str(&batch->json)),
        .dir = sm_arena_copy(&batch->strings, sm_str_of(dir)).ptr,
        .saved = sm_arena_copy(&batch->strings, page->saved),
        .content_type = sm_arena_copy(&batch->strings, page->content_type),
    };
    if (batch->json.failed || batch->strings.failed)
        return sm_fail_memory(error);
    sm_buf_append(&batch->documents, &added, sizeof added);
    batch->bytes += added.members.len;
    return batch->documents.failed ? sm_fail_memory(error) : SM_OK;
}

bool sm_couch_batch_is_full(const sm_couch_batch *batch)
{
    return batch->documents.len >= FULL_DOCUMENTS * sizeof(document) || batch->bytes >= FULL_BYTES;
}

static sm_status post(sm_couch_batch *batch, const char *path, sm_couch_reply *reply,
                      sm_error *error)
{
    sm_buf_add_text(&batch->json, "]}");
    if (batch->json.failed || batch->strings.failed)
        return sm_fail_memory(error);
    return sm_couch_request(batch->couch, "POST", path, sm_buf_str(&batch->json), reply, error);
}

static void begin_request(sm_buf *json, const char *list)
{
    sm_buf_release(json, (size_t)4 * FULL_BYTES);
    sm_buf_printf(json, "{\"%s\":[", list);
}

static void add_id(sm_buf *json, const document *doc)
{
    sm_buf_add_char(json, '"');
    sm_id_add_hex(json, &doc->id);
    sm_buf_add_char(json, '"');
}

/* Whether `rows` has one row for each document, in their order. */
static bool rows_match(yajl_val rows, const char *key, const document *docs, size_t count)
{
    if (!YAJL_IS_ARRAY(rows) || rows->u.array.len != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        sm_id id;
        if (!sm_id_from_hex(sm_json_text(rows->u.array.values[i], key), &id) ||
            memcmp(&id, &docs[i].id, sizeof id) != 0)
            return false;
    }
    return true;
}

static sm_status look_up_revisions(sm_couch_batch *batch, document *docs, size_t count,
                                   sm_error *error)
{
    begin_request(&batch->json, "keys");
    for (size_t i = 0; i < count; i++) {
        sm_buf_add_text(&batch->json, i ? "," : "");
        add_id(&batch->json, &docs[i]);
    }
    sm_couch_reply reply;
    sm_status status = post(batch, "/_all_docs", &reply, error);
    if (status != SM_OK)
        return status;
    yajl_val rows = sm_json_get(reply.json, "rows", yajl_t_array);
    if (!rows_match(rows, "key", docs, count))
        return sm_couch_fail(batch->couch, "read", &reply, error);

    for (size_t i = 0; i < count; i++) {
        yajl_val row = rows->u.array.values[i];
        bool deleted = sm_json_get(row, "value.deleted", yajl_t_true);
        sm_str revision = deleted ? SM_ABSENT : sm_json_text(row, "value.rev");
        docs[i].revision = sm_arena_copy(&batch->strings, revision);
    }
    return SM_OK;
}

static void report(sm_couch_batch *batch, const document *doc, const char *what, const char *cause)
{
    sm_error line;
    sm_fail(&line, SM_ERR_IO, "%.*s: %s: %s",
            SM_STR_ARG(sm_str_take(doc->url, sizeof line.message / 2)), what, cause);
    if (batch->problems++ == 0)
        batch->first_problem = line;
    sm_format_warn(batch->options, "%s", line.message);
}

static void add_document(sm_couch_batch *batch, document *doc)
{
    sm_buf *json = &batch->json;
    sm_buf_add_text(json, "{\"_id\":");
    add_id(json, doc);
    if (doc->revision.ptr) {
        sm_buf_add_text(json, ",\"_rev\":");
        sm_json_add_string(json, doc->revision);
    }
    sm_buf_add_char(json, ',');
    sm_buf_add(json, doc->members);

    sm_error problem;
    if (doc->saved.len && doc->dir &&
        sm_couch_add_attachment(json, doc->dir, doc->saved, doc->content_type, &problem) != SM_OK) {
        report(batch, doc, "its body is left out", problem.message);
        doc->saved = SM_ABSENT;
    }
    sm_buf_add_char(json, '}');
}

static void report_refusal(sm_couch_batch *batch, document *doc, yajl_val answer)
{
    const char *kind = sm_json_text(answer, "error").ptr;
    const char *reason = sm_json_text(answer, "reason").ptr;
    char what[80];
    snprintf(what, sizeof what, "refused as %s", kind ? kind : "invalid");
    report(batch, doc, what, reason && *reason ? reason : "no reason given");
    doc->is_done = true;
}

static void read_row(sm_couch_batch *batch, document *doc, yajl_val row, bool last_round)
{
    sm_str kind = sm_json_text(row, "error");
    bool final = last_round || sm_str_equal(kind, SM_STR("forbidden")) ||
                 sm_str_equal(kind, SM_STR("unauthorized"));
    if (!kind.ptr && sm_json_text(row, "rev").ptr)
        doc->is_done = true;
    else if (final)
        report_refusal(batch, doc, row);
}

/* Returns how many documents fit in one request. Their saved bodies are read here. */
static size_t build_request(sm_couch_batch *batch, document *docs, size_t count)
{
    size_t taken = 0;
    begin_request(&batch->json, "docs");
    for (; taken < count && batch->json.len < (size_t)2 * FULL_BYTES; taken++) {
        sm_buf_add_text(&batch->json, taken ? "," : "");
        add_document(batch, &docs[taken]);
    }
    return taken;
}

static sm_status write_all(sm_couch_batch *batch, document *docs, size_t count, bool last_round,
                           sm_error *error);

static sm_status write_request(sm_couch_batch *batch, document *docs, size_t count, bool last_round,
                               sm_error *error)
{
    sm_couch_reply reply;
    sm_status status = post(batch, "/_bulk_docs", &reply, error);
    if (status != SM_OK)
        return status;
    if (rows_match(reply.json, "id", docs, count)) {
        for (size_t i = 0; i < count; i++)
            read_row(batch, &docs[i], reply.json->u.array.values[i], last_round);
        return SM_OK;
    }

    /* One document that is too large or malformed fails the whole request: halving finds it. */
    if (reply.status != 400 && reply.status != 413 && reply.status != 417)
        return sm_couch_fail(batch->couch, "write to", &reply, error);
    if (count == 1) {
        report_refusal(batch, docs, reply.json);
        return SM_OK;
    }
    size_t half = count / 2;
    status = write_all(batch, docs, half, last_round, error);
    return status == SM_OK ? write_all(batch, docs + half, count - half, last_round, error)
                           : status;
}

static sm_status write_all(sm_couch_batch *batch, document *docs, size_t count, bool last_round,
                           sm_error *error)
{
    sm_status status = SM_OK;
    for (size_t done = 0; done < count && status == SM_OK;) {
        size_t taken = build_request(batch, docs + done, count - done);
        status = write_request(batch, docs + done, taken, last_round, error);
        done += taken;
    }
    return status;
}

static size_t remove_done(document *docs, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!docs[i].is_done)
            docs[kept++] = docs[i];
    }
    return kept;
}

sm_status sm_couch_batch_send(sm_couch_batch *batch, sm_error *error)
{
    document *docs = (document *)batch->documents.data;
    size_t count = batch->documents.len / sizeof *docs;
    sm_status status = SM_OK;
    for (int round = 1; count && status == SM_OK; round++) {
        status = look_up_revisions(batch, docs, count, error);
        if (status == SM_OK)
            status = write_all(batch, docs, count, round == MAX_ROUNDS, error);
        count = remove_done(docs, count);
    }
    sm_buf_reset(&batch->documents);
    sm_arena_reset(&batch->strings);
    batch->bytes = 0;
    return status;
}
