/*
 * Any plain hash, however short or slow, would let whoever has a crawl test guesses at a password.
 * So the id is an HMAC, with a random key that stays in the user's cache folder.
 */
#include "config/access_id.h"

#include <inttypes.h>
#include <openssl/hmac.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/private_folder.h"
#include "config/groups.h"
#include "config/netrc.h"
#include "config/proxy.h"
#include "config/secret.h"
#include "config/value.h"

#define KEY_LINK   "access-key"
#define UNKNOWN_ID "unknown"

enum {
    KEY_DIGITS = 32,
    MAX_FILE_BYTES = 16 << 20,
};

static void add_secret_values(const sm_config *config, sm_buf *out)
{
    SM_SCOPED(sm_buf) label = {0};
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

/* The key is the text of a symbolic link, which appears whole even if several processes race. */
static bool load_key(char key[KEY_DIGITS + 1])
{
    char path[PATH_MAX];
    int cache = sm_open_user_cache(path);
    if (cache < 0)
        return false;
    uint64_t bits[2] = {0};
    bool is_random = getrandom(bits, sizeof bits, 0) == sizeof bits;
    snprintf(key, KEY_DIGITS + 1, "%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
    bool has_key = (is_random && symlinkat(key, cache, KEY_LINK) == 0) ||
                   readlinkat(cache, KEY_LINK, key, KEY_DIGITS + 1) == KEY_DIGITS;
    close(cache);
    return has_key;
}

sm_status sm_access_id_of(const sm_config *config, sm_access_id *out, sm_error *error)
{
    SM_SCOPED(sm_buf) text = {0};
    add_secret_values(config, &text);
    bool is_known = add_secret_files(config, &text);
    bool is_secret = text.len;
    for (int for_https = 0; !config->proxy && for_https < 2; for_https++) {
        const char *proxy = sm_proxy_of(config, for_https);
        if (proxy) {
            sm_buf_printf(&text, "proxy=%s\n", proxy);
            is_secret |= strchr(proxy, '@') != NULL;
        }
    }
    char key[KEY_DIGITS + 1] = "";
    is_known = is_known && (!is_secret || load_key(key));
    *out = is_known ? (sm_access_id){""} : (sm_access_id){UNKNOWN_ID};
    if (is_known && text.len) {
        uint64_t digest[EVP_MAX_MD_SIZE / sizeof(uint64_t)] = {0};
        text.failed |= !HMAC(EVP_sha256(), key, KEY_DIGITS, (const unsigned char *)text.data,
                             text.len, (unsigned char *)digest, NULL);
        snprintf(out->text, sizeof out->text, "%016" PRIx64, digest[0]);
    }
    return text.failed ? sm_fail_memory(error) : SM_OK;
}

bool sm_access_id_matches(const sm_config *config, const sm_access_id *id, const char *stored)
{
    if (!stored || !id->text[0])
        return !stored && !id->text[0];
    if (config->same_login)
        return strcmp(stored, SM_ACCESS_MIXED) != 0;
    return strcmp(stored, UNKNOWN_ID) != 0 && strcmp(stored, id->text) == 0;
}
