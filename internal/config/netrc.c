#include "config/netrc.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"

enum {
    MAX_FILE_BYTES = 1 << 20
};

typedef struct entry {
    bool applies;
    sm_str name;
    sm_str password;
} entry;

const char *sm_netrc_path(const sm_config *config, char room[PATH_MAX])
{
    if (config->netrc_file || !config->netrc)
        return config->netrc_file;
    const char *home = getenv("HOME");
    snprintf(room, PATH_MAX, "%s/.netrc", home ? home : "");
    return room;
}

sm_status sm_netrc_read(const sm_config *config, sm_buf *text, sm_error *error)
{
    char room[PATH_MAX];
    const char *path = sm_netrc_path(config, room);
    return path ? sm_file_read_text(path, MAX_FILE_BYTES, text, error) : SM_OK;
}

/* With its quotes, if it has them; empty at the end. */
static sm_str next_word(sm_str *rest)
{
    *rest = sm_str_trim_start(*rest);
    bool quoted = sm_str_starts_with(*rest, SM_STR("\""));
    size_t len = quoted;
    while (len < rest->len && (quoted ? rest->ptr[len] != '"' : !sm_is_space(rest->ptr[len])))
        len += quoted && rest->ptr[len] == '\\' ? 2 : 1;
    sm_str word = sm_str_take(*rest, len + quoted);
    *rest = sm_str_drop(*rest, word.len);
    return word;
}

static void add_unquoted(sm_buf *out, sm_str word)
{
    if (!sm_str_starts_with(word, SM_STR("\""))) {
        sm_buf_add(out, word);
        return;
    }
    for (size_t i = 1; i < word.len && word.ptr[i] != '"'; i++) {
        i += word.ptr[i] == '\\' && i + 1 < word.len;
        sm_buf_add_char(out, word.ptr[i]);
    }
}

/* A macro runs to the next empty line. */
static void skip_macro(sm_str *rest)
{
    sm_str_cut(rest, '\n');
    while (sm_str_trim(sm_str_cut(rest, '\n')).len)
        continue;
}

static bool take_login(const entry *found, sm_str name, sm_buf *login)
{
    if (!found->applies || !found->password.len)
        return false;
    sm_buf_reset(login);
    add_unquoted(login, found->name.len ? found->name : name);
    if (name.ptr && !sm_str_equal(sm_buf_str(login), name))
        return false;
    sm_buf_add_char(login, ':');
    add_unquoted(login, found->password);
    return true;
}

bool sm_netrc_find(sm_str text, sm_str host, sm_str name, sm_buf *login)
{
    entry current = {0};
    for (sm_str word; (word = next_word(&text)).len;) {
        bool is_default = sm_str_equal_nocase(word, SM_STR("default"));
        if (is_default || sm_str_equal_nocase(word, SM_STR("machine"))) {
            if (take_login(&current, name, login))
                return true;
            current = (entry){.applies = is_default || sm_str_equal_nocase(next_word(&text), host)};
        } else if (sm_str_equal_nocase(word, SM_STR("login"))) {
            current.name = next_word(&text);
        } else if (sm_str_equal_nocase(word, SM_STR("password"))) {
            current.password = next_word(&text);
        } else if (sm_str_equal_nocase(word, SM_STR("account"))) {
            next_word(&text);
        } else if (sm_str_equal_nocase(word, SM_STR("macdef"))) {
            skip_macro(&text);
        } else if (word.ptr[0] == '#') {
            sm_str_cut(&text, '\n');
        }
    }
    return take_login(&current, name, login);
}
