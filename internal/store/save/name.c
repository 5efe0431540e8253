#include "store/save/name.h"

#include "base/id.h"
#include "base/utf8.h"

enum {
    MAX_NAME_BYTES = 120,
    MAX_FOLDERS_BYTES = 500,
};

#define ENDING ".html"

static bool is_plain_char(char c)
{
    return (c >= 'a' && c <= 'z') || sm_is_digit(c) || c == '-' || c == '_' || c == '.';
}

static bool is_plain(sm_str name)
{
    if (!name.len || name.len > MAX_NAME_BYTES || name.ptr[0] == '.' ||
        name.ptr[name.len - 1] == '.')
        return false;
    for (size_t i = 0; i < name.len; i++) {
        if (!is_plain_char(name.ptr[i]))
            return false;
    }
    return true;
}

static bool is_readable(uint32_t code_point, bool at_edge)
{
    if (code_point >= 0x80)
        return code_point != SM_REPLACEMENT_CHARACTER && !sm_is_terminal_control(code_point);
    char c = sm_to_lower((char)code_point);
    return c == '.' ? !at_edge : is_plain_char(c) || c == '=';
}

static void add_likeness(sm_buf *out, sm_str encoded)
{
    SM_SCOPED(sm_buf) decoded = {0};
    sm_url_percent_decode(encoded, &decoded);
    sm_str rest = sm_str_take(sm_buf_str(&decoded), MAX_NAME_BYTES / 2);
    if (!rest.len)
        sm_buf_add_char(out, '_');
    for (bool first = true; rest.len; first = false) {
        uint32_t code_point = sm_utf8_next(&rest);
        sm_utf8_add(out, is_readable(code_point, first || !rest.len) ? code_point : '_');
    }
    out->failed |= decoded.failed;
}

/* Says whether the name went in as it is. */
static bool add_name(sm_buf *out, sm_str name)
{
    bool plain = is_plain(name);
    if (plain)
        sm_buf_add(out, name);
    else
        add_likeness(out, name);
    return plain;
}

static bool has_ending(const sm_buf *path)
{
    sm_str text = sm_buf_str(path);
    size_t len = SM_MIN(text.len, strlen(ENDING));
    return sm_str_equal_nocase(sm_str_drop(text, text.len - len), SM_STR(ENDING));
}

static void end_folder(sm_buf *out)
{
    sm_buf_add_text(out, has_ending(out) ? "~/" : "/");
}

static bool add_origin(sm_buf *out, const sm_url *url)
{
    sm_buf_add_text(out, sm_url_is_https(url) ? "https/" : "http/");
    bool plain = add_name(out, sm_url_host(url));
    sm_str port = sm_str_drop(sm_url_origin(url), url->host_end + 1);
    if (port.len)
        sm_buf_printf(out, "~%.*s", SM_STR_ARG(port));
    end_folder(out);
    return plain;
}

void sm_save_name(sm_buf *out, const sm_url *url, const sm_id *id)
{
    size_t start = out->len;
    bool plain = add_origin(out, url);
    sm_str rest = sm_str_drop(sm_url_path(url), 1);
    sm_str name = sm_str_cut(&rest, '/');
    for (; rest.ptr; name = sm_str_cut(&rest, '/')) {
        bool fits = out->len - start < MAX_FOLDERS_BYTES;
        plain &= fits && add_name(out, name);
        if (fits)
            end_folder(out);
    }
    plain &= add_name(out, name.len ? name : SM_STR("index"));

    sm_str query = sm_url_query(url);
    if (query.len)
        add_likeness(out, query);
    if (!plain || query.len) {
        sm_buf_add_char(out, '~');
        sm_id_add_hex(out, id);
        sm_buf_add_text(out, ENDING);
    } else if (!name.len) {
        sm_buf_add_text(out, ENDING);
    } else if (!has_ending(out) || sm_str_equal(name, SM_STR("index" ENDING))) {
        sm_buf_add_text(out, "~" ENDING);
    }
}
