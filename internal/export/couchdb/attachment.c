#include "export/couchdb/attachment.h"

#include <fcntl.h>
#include <openssl/evp.h>
#include <stdio.h>

#include "base/beneath.h"
#include "base/error.h"
#include "store/journal/source.h"

enum {
    MAX_BODY_MB = 256
};

static sm_status read_body(sm_source file, sm_buf *body, sm_error *error)
{
    struct stat info;
    if (file.fd < 0)
        return sm_fail_errno(error, "open", file.path);
    if (fstat(file.fd, &info) != 0 || !S_ISREG(info.st_mode))
        return sm_fail(error, SM_ERR_IO, "%s is not an ordinary file", file.path);
    if (info.st_size > (off_t)MAX_BODY_MB << 20)
        return sm_fail(error, SM_ERR_LIMIT, "%s is larger than %d MB", file.path, MAX_BODY_MB);
    return sm_source_read_at(file, 0, (size_t)info.st_size, body, error);
}

static void add_member(sm_buf *json, sm_str body, sm_str content_type)
{
    /* CouchDB sends the type back as a header, so it must hold no line break. */
    sm_str type =
        sm_str_is_word(content_type, "/+-._") ? content_type : SM_STR("application/octet-stream");
    sm_buf_printf(json, ",\"_attachments\":{\"body\":{\"content_type\":\"%.*s\",\"data\":\"",
                  SM_STR_ARG(type));
    unsigned char *room = sm_buf_push(json, (body.len + 2) / 3 * 4);
    if (room)
        EVP_EncodeBlock(room, (const unsigned char *)body.ptr, (int)body.len);
    sm_buf_add_text(json, "\"}}");
}

sm_status sm_couch_add_attachment(sm_buf *json, const char *dir, sm_str saved, sm_str content_type,
                                  sm_error *error)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/%.*s", dir, SM_STR_ARG(saved));
    SM_SCOPED(sm_dir_entry) root = {.folder = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    sm_source file = {root.folder >= 0 ? sm_open_beneath(root.folder, saved) : -1, name};

    SM_SCOPED(sm_buf) body = {0};
    sm_status status = read_body(file, &body, error);
    if (status == SM_OK)
        add_member(json, sm_buf_str(&body), content_type);
    sm_source_close(file);
    return status;
}
