/*
 * The id is 16 bits of scrypt. Each guess at a password then costs 16 MB and tens of milliseconds,
 * and one wrong guess in 65,536 fits too. As rarely a change goes unseen here, which leaves it to
 * the pages that a recrawl samples.
 */
#include "config/access_id.h"

#include <openssl/evp.h>
#include <stdio.h>

#include "base/error.h"
#include "base/file.h"
#include "config/groups.h"
#include "config/netrc.h"
#include "config/secret.h"
#include "config/value.h"

enum {
    SCRYPT_COST = 1 << 14,
    SCRYPT_BLOCK_SIZE = 8,
    MAX_FILE_BYTES = 16 << 20,
};

static void add_secret_values(const sm_config *config, sm_buf *out)
{
    sm_buf label = {0};
    const sm_option *option = NULL;
    for (size_t i = 0; (option = sm_config_option_at(i)); i++) {
        if (!(option->flags & (SM_OPTION_FACTS | SM_OPTION_OPERANDS)))
            continue;
        sm_list texts = sm_value_texts(option, sm_value_field(option, config));
        for (size_t j = 0; j < texts.count; j++) {
            if (sm_secret_strip(option, sm_str_of(texts.items[j]), &label))
                sm_buf_printf(out, "%s=%s\n", option->name, texts.items[j]);
        }
    }
    sm_buf_deinit(&label);
}

/* False if one cannot be read, or is a pipe, whose contents the crawl itself needs. */
static bool add_secret_files(const sm_config *config, sm_buf *out)
{
    char room[PATH_MAX];
    const char *paths[] = {sm_netrc_path(config, room), config->cookie_file, config->cert};
    for (size_t i = 0; i < SM_COUNT(paths); i++) {
        struct stat file;
        if (paths[i] && (stat(paths[i], &file) != 0 || !S_ISREG(file.st_mode) ||
                         sm_file_read(paths[i], MAX_FILE_BYTES, out, NULL) != SM_OK))
            return false;
    }
    return true;
}

sm_status sm_access_id_of(const sm_config *config, sm_list start_urls, sm_access_id *out,
                          sm_error *error)
{
    sm_buf secrets = {0};
    add_secret_values(config, &secrets);
    bool is_known = add_secret_files(config, &secrets);
    *out = is_known ? (sm_access_id){""} : (sm_access_id){SM_ACCESS_UNKNOWN};
    if (is_known && secrets.len) {
        const char *salt = start_urls.count ? start_urls.items[0] : "";
        unsigned char id[2] = {0};
        secrets.failed |=
            !EVP_PBE_scrypt(secrets.data, secrets.len, (const unsigned char *)salt, strlen(salt),
                            SCRYPT_COST, SCRYPT_BLOCK_SIZE, 1, 0, id, sizeof id);
        snprintf(out->text, sizeof out->text, "%02x%02x", id[0], id[1]);
    }
    bool failed = secrets.failed;
    sm_buf_deinit(&secrets);
    return failed ? sm_fail_memory(error) : SM_OK;
}

bool sm_access_id_matches(const sm_access_id *id, const char *stored)
{
    return strcmp(id->text, SM_ACCESS_UNKNOWN) != 0 && strcmp(id->text, stored ? stored : "") == 0;
}
