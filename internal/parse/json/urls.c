#include "parse/json/urls.h"

#include <yajl/yajl_parse.h>

#include "base/str.h"

typedef struct reading {
    yajl_handle parser;
    sm_json_document kind;
    sm_json_url_visitor *visit;
    void *context;
    sm_str json;
    size_t counted; /* the bytes whose lines `line` includes */
    uint32_t line;
    size_t depth;     /* of objects */
    bool in_resource; /* the top-level member lists images, shortcuts or modules */
    bool is_url;      /* the value of the last key */
    sm_resource expects;
} reading;

static void read_manifest_key(reading *self, sm_str key)
{
    self->expects = sm_str_equal(key, SM_STR("src")) ? SM_RESOURCE_IMAGE : SM_RESOURCE_ANY;
    if (self->depth == 1) {
        self->is_url = sm_str_equal(key, SM_STR("start_url"));
        self->in_resource = sm_str_equal(key, SM_STR("icons")) ||
                            sm_str_equal(key, SM_STR("screenshots")) ||
                            sm_str_equal(key, SM_STR("shortcuts"));
    } else {
        self->is_url = self->in_resource &&
                       (self->expects == SM_RESOURCE_IMAGE || sm_str_equal(key, SM_STR("url")));
    }
}

static void read_import_map_key(reading *self, sm_str key)
{
    if (self->depth == 1)
        self->in_resource =
            sm_str_equal(key, SM_STR("imports")) || sm_str_equal(key, SM_STR("scopes"));
    self->is_url = self->in_resource && self->depth > 1 && !sm_str_ends_with(key, SM_STR("/"));
    self->expects = SM_RESOURCE_SCRIPT;
}

static int on_key(void *context, const unsigned char *text, size_t len)
{
    reading *self = context;
    sm_str key = {(const char *)text, len};
    if (self->kind == SM_JSON_IMPORT_MAP)
        read_import_map_key(self, key);
    else
        read_manifest_key(self, key);
    return true;
}

static int on_string(void *context, const unsigned char *text, size_t len)
{
    reading *self = context;
    if (!self->is_url)
        return true;
    for (size_t end = yajl_get_bytes_consumed(self->parser); self->counted < end; self->counted++)
        self->line += self->json.ptr[self->counted] == '\n';
    self->visit(self->context, (sm_str){(const char *)text, len}, self->line, self->expects);
    return true;
}

static int on_start_object(void *context)
{
    ((reading *)context)->depth++;
    return true;
}

static int on_end_object(void *context)
{
    reading *self = context;
    self->depth--;
    self->is_url = false;
    return true;
}

bool sm_json_find_urls(sm_json_document kind, sm_str json, sm_json_url_visitor *visit,
                       void *context)
{
    static const yajl_callbacks callbacks = {
        .yajl_string = on_string,
        .yajl_map_key = on_key,
        .yajl_start_map = on_start_object,
        .yajl_end_map = on_end_object,
    };
    reading self = {.kind = kind, .visit = visit, .context = context, .json = json, .line = 1};
    self.parser = yajl_alloc(&callbacks, NULL, &self);
    if (!self.parser)
        return false;
    yajl_parse(self.parser, (const unsigned char *)json.ptr, json.len);
    yajl_free(self.parser);
    return true;
}
