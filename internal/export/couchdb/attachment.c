#include "export/couchdb/attachment.h"

#include <fcntl.h>
#include <limits.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/beneath.h"
#include "base/error.h"

enum {
    MAX_BODY_MB = 256,
    PIECE_BYTES = 3 << 12, /* a multiple of three, so that only the last piece is padded */
};

static FILE *open_beneath(const char *dir, sm_str path)
{
    sm_dir_entry root = {.folder = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    int fd = root.folder >= 0 ? sm_open_beneath(root.folder, path) : -1;
    sm_dir_entry_close(&root);
    FILE *file = fd >= 0 ? fdopen(fd, "r") : NULL;
    if (fd >= 0 && !file)
        close(fd);
    return file;
}

static void add_base64(sm_buf *json, FILE *file)
{
    unsigned char piece[PIECE_BYTES];
    size_t len;
    while ((len = fread(piece, 1, sizeof piece, file)) > 0) {
        char *room = sm_buf_reserve(json, sizeof piece / 3 * 4);
        if (!room)
            return;
        json->len += (size_t)EVP_EncodeBlock((unsigned char *)room, piece, (int)len);
    }
}

static sm_status add_file(sm_buf *json, FILE *file, const char *name, sm_str content_type,
                          sm_error *error)
{
    struct stat info;
    if (fstat(fileno(file), &info) != 0 || !S_ISREG(info.st_mode))
        return sm_fail(error, SM_ERR_IO, "%s is not an ordinary file", name);
    if (info.st_size > (off_t)MAX_BODY_MB << 20)
        return sm_fail(error, SM_ERR_LIMIT, "%s is larger than %d MB", name, MAX_BODY_MB);

    size_t start = json->len;
    /* CouchDB sends the type back as a header, so it must hold no line break. */
    sm_str type =
        sm_str_is_word(content_type, "/+-._") ? content_type : SM_STR("application/octet-stream");
    sm_buf_printf(json, ",\"_attachments\":{\"body\":{\"content_type\":\"%.*s\",\"data\":\"",
                  SM_STR_ARG(type));
    add_base64(json, file);
    sm_buf_add_text(json, "\"}}");
    if (!ferror(file))
        return SM_OK;
    json->len = start;
    return sm_fail_errno(error, "read", name);
}

sm_status sm_couch_add_attachment(sm_buf *json, const char *dir, sm_str saved, sm_str content_type,
                                  sm_error *error)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/%.*s", dir, SM_STR_ARG(saved));
    FILE *file = open_beneath(dir, saved);
    if (!file)
        return sm_fail_errno(error, "open", name);
    sm_status status = add_file(json, file, name, content_type, error);
    fclose(file);
    return status;
}
