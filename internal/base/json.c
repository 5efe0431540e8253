#include "base/json.h"

#include <yajl/yajl_parse.h>

#include "base/block.h"
#include "base/error.h"
#include "base/utf8.h"

enum {
    MAX_NESTING = 64
};

static bool is_plain(char c)
{
    return (signed char)c >= ' ' && c != '"' && c != '\\';
}

static bool copy_block(char *to, const char *from)
{
    sm_block bytes = sm_block_load_whole(from);
    memcpy(to, &bytes, sizeof bytes);
    return !sm_block_bits((bytes < ' ') | (bytes == '"') | (bytes == '\\'));
}

/* Copies the leading bytes that need no escape and says how many they are. */
__attribute__((always_inline)) static inline size_t copy_plain(char *to, sm_str text)
{
    size_t done = 0;
    if (text.len >= sizeof(sm_block)) {
        size_t last = text.len - sizeof(sm_block);
        while (done < last && copy_block(to + done, text.ptr + done))
            done += sizeof(sm_block);
        if (done >= last && copy_block(to + last, text.ptr + last))
            return text.len;
    }
    for (; done < text.len && is_plain(text.ptr[done]); done++)
        to[done] = text.ptr[done];
    return done;
}

static void add_special(sm_buf *buf, uint32_t code_point)
{
    if (code_point == '"')
        sm_buf_add_text(buf, "\\\"");
    else if (code_point == '\\')
        sm_buf_add_text(buf, "\\\\");
    else if (code_point == '\n')
        sm_buf_add_text(buf, "\\n");
    /* Some line readers also split at U+0085, U+2028 and U+2029, and terminals obey C1. */
    else if (code_point < 0xA0 || code_point == 0x2028 || code_point == 0x2029)
        sm_buf_printf(buf, "\\u%04x", code_point);
    else
        sm_utf8_add(buf, code_point);
}

__attribute__((noinline)) static void add_escaped(sm_buf *buf, sm_str text)
{
    while (text.len) {
        while (text.len && !is_plain(text.ptr[0]))
            add_special(buf, sm_utf8_next(&text));
        char *room = sm_buf_reserve(buf, text.len);
        if (!room)
            return;
        size_t copied = copy_plain(room, text);
        buf->len += copied;
        text = sm_str_drop(text, copied);
    }
    sm_buf_add_char(buf, '"');
}

void sm_json_add_string(sm_buf *buf, sm_str text)
{
    if (!text.ptr) {
        sm_buf_add_text(buf, "null");
        return;
    }
    char *room = sm_buf_reserve(buf, text.len + 2);
    if (!room)
        return;
    room[0] = '"';
    size_t copied = copy_plain(room + 1, text);
    if (copied == text.len) {
        room[copied + 1] = '"';
        buf->len += copied + 2;
        return;
    }
    buf->len += copied + 1;
    add_escaped(buf, sm_str_drop(text, copied));
}

void sm_json_add_strings(sm_buf *buf, const sm_str *items, size_t count)
{
    sm_buf_add_char(buf, '[');
    for (size_t i = 0; i < count; i++) {
        if (i)
            sm_buf_add_char(buf, ',');
        sm_json_add_string(buf, items[i]);
    }
    sm_buf_add_char(buf, ']');
}

static int descend(void *depth)
{
    return ++*(int *)depth <= MAX_NESTING;
}

static int ascend(void *depth)
{
    --*(int *)depth;
    return true;
}

sm_status sm_json_check(sm_str text, const char *path, sm_error *error)
{
    static const yajl_callbacks callbacks = {
        .yajl_start_map = descend,
        .yajl_end_map = ascend,
        .yajl_start_array = descend,
        .yajl_end_array = ascend,
    };
    int depth = 0;
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &depth);
    if (!parser)
        return sm_fail_memory(error);
    size_t line_number = 0;
    bool valid = true;
    for (; valid && text.len; line_number++) {
        const char *newline = memchr(text.ptr, '\n', text.len);
        size_t len = newline ? (size_t)(newline + 1 - text.ptr) : text.len;
        valid = yajl_parse(parser, (const unsigned char *)text.ptr, len) == yajl_status_ok;
        text = sm_str_drop(text, len);
    }
    valid = valid && yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    if (valid)
        return SM_OK;
    return sm_fail(error, SM_ERR_FORMAT, "%s, line %zu: %s", path, SM_MAX(line_number, (size_t)1),
                   depth > MAX_NESTING ? "nested too deeply" : "not valid JSON");
}

/* yajl's trees are freed by recursion, leak on bad text, and name no line. */
sm_status sm_json_parse(const char *text, const char *path, yajl_val *out, sm_error *error)
{
    sm_status status = sm_json_check(sm_str_of(text), path, error);
    *out = status == SM_OK ? yajl_tree_parse(text, NULL, 0) : NULL;
    return status == SM_OK && !*out ? sm_fail_memory(error) : status;
}

static yajl_val member(yajl_val object, sm_str key)
{
    for (size_t i = 0; YAJL_IS_OBJECT(object) && i < object->u.object.len; i++) {
        if (sm_str_equal(sm_str_of(object->u.object.keys[i]), key))
            return object->u.object.values[i];
    }
    return NULL;
}

yajl_val sm_json_get(yajl_val value, const char *path, yajl_type type)
{
    for (sm_str rest = sm_str_of(path); value && rest.ptr;)
        value = member(value, sm_str_cut(&rest, '.'));
    return value && (type == yajl_t_any || value->type == type) ? value : NULL;
}

sm_str sm_json_text(yajl_val value, const char *path)
{
    yajl_val text = sm_json_get(value, path, yajl_t_string);
    return sm_str_of(text ? text->u.string : NULL);
}
