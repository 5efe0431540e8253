#include "net/render/devtools.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/json.h"

enum {
    KEPT_BYTES = 1 << 20
};

void sm_devtools_reset(sm_devtools *devtools)
{
    sm_buf_deinit(&devtools->output);
    sm_buf_deinit(&devtools->input);
    *devtools = (sm_devtools){.max_message_bytes = devtools->max_message_bytes};
}

sm_buf *sm_devtools_begin(sm_devtools *devtools, const char *session, const char *method)
{
    sm_buf *out = &devtools->output;
    sm_buf_printf(out, "{\"id\":%" PRId64 ",\"method\":\"%s\",", ++devtools->last_id, method);
    if (*session) {
        sm_buf_add_text(out, "\"sessionId\":");
        sm_json_add_string(out, sm_str_of(session));
        sm_buf_add_char(out, ',');
    }
    sm_buf_add_text(out, "\"params\":{");
    return out;
}

int64_t sm_devtools_end(sm_devtools *devtools)
{
    sm_buf_append(&devtools->output, "}}", sizeof "}}");
    return devtools->last_id;
}

bool sm_devtools_flush(sm_devtools *devtools, int fd)
{
    sm_buf *out = &devtools->output;
    while (devtools->written < out->len) {
        ssize_t count = write(fd, out->data + devtools->written, out->len - devtools->written);
        if (count < 0)
            return errno == EAGAIN || errno == EINTR;
        devtools->written += (size_t)count;
    }
    devtools->written = 0;
    sm_buf_release(out, KEPT_BYTES);
    return true;
}

void sm_devtools_feed(sm_devtools *devtools, sm_str bytes, sm_devtools_listener listener,
                      void *context)
{
    sm_buf *input = &devtools->input;
    while (bytes.len) {
        sm_str piece = sm_str_cut(&bytes, '\0');
        devtools->is_dropping |= piece.len > devtools->max_message_bytes - input->len;
        if (!devtools->is_dropping)
            sm_buf_add(input, piece);
        if (!bytes.ptr)
            return;
        yajl_val message = NULL;
        if (!devtools->is_dropping)
            sm_json_parse(sm_buf_text(input), "", &message, NULL);
        if (input->failed)
            return;
        if (message)
            listener(context, message);
        yajl_tree_free(message);
        sm_buf_release(input, KEPT_BYTES);
        devtools->is_dropping = false;
    }
}

bool sm_devtools_is(yajl_val value, const char *path, const char *text)
{
    sm_str found = sm_json_text(value, path);
    return found.ptr && strcmp(found.ptr, text) == 0;
}

sm_devtools_id sm_devtools_id_at(yajl_val value, const char *path)
{
    sm_devtools_id id = {0};
    sm_str text = sm_json_text(value, path);
    if (text.ptr && text.len < sizeof id.text)
        memcpy(id.text, text.ptr, text.len);
    return id;
}
