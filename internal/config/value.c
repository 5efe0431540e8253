#include "config/value.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/file.h"
#include "base/suggest.h"
#include "config/number.h"
#include "config/slot.h"
#include "config/storage.h"
#include "config/url_list.h"

#define TOKEN_SIGNS    "!#$%&'*+-.^_`|~" /* RFC 9110, section 5.6.2 */
#define MAX_FILE_BYTES ((size_t)256 << 20)

bool sm_option_is_list(const sm_option *option)
{
    return option->kind == SM_OPTION_LIST || option->kind == SM_OPTION_LINES ||
           option->kind == SM_OPTION_PROFILE;
}

sm_list sm_value_texts(const sm_option *option, const void *field)
{
    if (sm_option_is_list(option))
        return *(const sm_list *)field;
    const char *const *text = field;
    return (sm_list){text, option->kind == SM_OPTION_TEXT && *text ? 1 : 0};
}

bool sm_value_is_default(const sm_option *option, const sm_config *config)
{
    sm_config defaults;
    sm_config_init(&defaults);
    const void *field = sm_value_field(option, config);
    const void *usual = sm_value_field(option, &defaults);

    if (option->kind == SM_OPTION_FLAG)
        return *(const bool *)field == *(const bool *)usual;
    if (sm_option_is_integer(option))
        return *(const int64_t *)field == *(const int64_t *)usual;
    if (sm_option_is_real(option))
        return *(const double *)field == *(const double *)usual;

    sm_list texts = sm_value_texts(option, field);
    sm_list usual_texts = sm_value_texts(option, usual);
    return texts.count == 0 ||
           (usual_texts.count > 0 && strcmp(texts.items[0], usual_texts.items[0]) == 0);
}

static sm_status parse_flag(const sm_option *option, sm_str text, bool *out, sm_error *error)
{
    bool is_true = !text.ptr || sm_str_is_one_of(text, "true yes on 1");
    if (!is_true && !sm_str_is_one_of(text, "false no off 0"))
        return sm_fail(error, SM_ERR_USAGE, "--%s is either true or false", option->name);
    *out = is_true;
    return SM_OK;
}

static bool has_control(sm_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = text.ptr[i];
        if ((c < ' ' && c != '\t') || c == 0x7F)
            return true;
    }
    return false;
}

sm_status sm_value_check_text(const sm_option *option, sm_str text, sm_error *error)
{
    if (has_control(text))
        return sm_fail(error, SM_ERR_USAGE, "--%s must not hold line breaks or control characters",
                       option->name);
    if ((option->flags & SM_OPTION_PATH) && text.len == 0)
        return sm_fail(error, SM_ERR_USAGE, "--%s needs a path, and got an empty one",
                       option->name);
    if (option->flags & SM_OPTION_HEADER) {
        /* With no value, the quotes were forgotten and the value would be taken for a URL. */
        sm_str name = sm_str_cut(&text, ':');
        if (!sm_str_is_word(name, TOKEN_SIGNS) || sm_str_trim(text).len == 0)
            return sm_fail(error, SM_ERR_USAGE, "--%s needs 'Name: value', as one quoted argument",
                           option->name);
    }
    return SM_OK;
}

/* No shell expands the tilde of "--cert=~/a.pem", or one in a profile. */
static void expand_home(sm_str path, sm_buf *out)
{
    const char *home = getenv("HOME");
    if (home && sm_str_starts_with(path, SM_STR("~/"))) {
        sm_buf_add_text(out, home);
        path = sm_str_drop(path, 1);
    }
    sm_buf_add(out, path);
}

/* A spreadsheet quotes a cell that holds a comma. */
static sm_str unquote(sm_str item)
{
    if (item.len >= 2 && item.ptr[0] == '"' && item.ptr[item.len - 1] == '"')
        return sm_str_trim((sm_str){item.ptr + 1, item.len - 2});
    return item;
}

static sm_status add_lines(sm_slot slot, const char *name, sm_str rest, sm_error *error)
{
    sm_status status = SM_OK;
    for (size_t line = 1; rest.len && status == SM_OK; line++) {
        sm_str item = unquote(sm_str_trim(sm_str_cut_line(&rest)));
        if (item.len == 0 || item.ptr[0] == '#' ||
            sm_str_is_one_of(item, "url urls address link loc"))
            continue;
        if (memchr(item.ptr, '\t', item.len) || memchr(item.ptr, '\0', item.len))
            return sm_fail(error, SM_ERR_USAGE,
                           "%s:%zu: expected one item a line, in plain text and with no other "
                           "columns",
                           name, line);
        status = sm_storage_append(slot.owner, slot.field, item, error);
    }
    return status;
}

/* Appends a file's lines to the slot's list, except blank ones, # comments and a heading. */
static sm_status read_lines(sm_slot slot, const char *path, sm_error *error)
{
    if (strstr(path, "://"))
        return sm_fail(error, SM_ERR_USAGE, "--%s takes a file, not a URL", slot.option->name);

    SM_SCOPED(sm_buf) text = {0};
    sm_status status = sm_file_read_input(slot.option->name, path, MAX_FILE_BYTES, &text, error);
    if (status != SM_OK)
        return status;
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    if (slot.option->flags & SM_OPTION_URL)
        return sm_url_list_parse(slot, name, sm_buf_str(&text), error);
    return add_lines(slot, name, sm_buf_str(&text), error);
}

static sm_status keep_text(sm_slot slot, sm_buf *text, sm_error *error)
{
    if (text->failed || ((slot.option->flags & SM_OPTION_PATH) &&
                         !sm_storage_note_path(slot.owner->storage, slot.option, sm_buf_str(text))))
        return sm_fail_memory(error);
    if (slot.option->kind == SM_OPTION_LINES)
        return read_lines(slot, sm_buf_text(text), error);
    if (sm_option_is_list(slot.option))
        return sm_storage_append(slot.owner, slot.field, sm_buf_str(text), error);

    const char *copy = sm_arena_copy(&slot.owner->storage->arena, sm_buf_str(text)).ptr;
    if (!copy)
        return sm_fail_memory(error);
    *(const char **)slot.field = copy;
    return SM_OK;
}

static sm_status set_text(sm_slot slot, sm_str text, sm_error *error)
{
    sm_status status = sm_value_check_text(slot.option, text, error);
    if (status != SM_OK)
        return status;

    SM_SCOPED(sm_buf) value = {0};
    if (slot.option->flags & SM_OPTION_QUALIFIER)
        sm_buf_add_char(&value, '@');
    if (slot.option->flags & SM_OPTION_PATH)
        expand_home(text, &value);
    else
        sm_buf_add(&value, text);
    return keep_text(slot, &value, error);
}

static sm_status fail_choice(const sm_option *option, sm_str text, sm_error *error)
{
    sm_suggestion suggestion = {.typed = text};
    SM_SCOPED(sm_buf) all = {0};
    const char *name = NULL;
    for (size_t i = 0; (name = option->choice(i)); i++) {
        sm_suggestion_consider(&suggestion, name);
        sm_buf_printf(&all, "%s%s", i ? ", " : "", name);
    }
    if (suggestion.best)
        return sm_fail(error, SM_ERR_USAGE, "unknown --%s '%.*s'; did you mean '%s'?", option->name,
                       SM_STR_ARG(text), suggestion.best);
    return sm_fail(error, SM_ERR_USAGE, "unknown --%s '%.*s'; choose from %s", option->name,
                   SM_STR_ARG(text), sm_buf_text(&all));
}

static sm_status set_choice(sm_slot slot, sm_str text, sm_error *error)
{
    const char *name = NULL;
    for (size_t i = 0; (name = slot.option->choice(i)); i++) {
        if (sm_str_equal_nocase(text, sm_str_of(name)))
            return set_text(slot, sm_str_of(name), error);
    }
    return fail_choice(slot.option, text, error);
}

static sm_status assign(sm_slot slot, sm_str text, sm_error *error)
{
    const sm_option *option = slot.option;
    if (option->kind == SM_OPTION_FLAG)
        return parse_flag(option, text, slot.field, error);
    if (!text.ptr && (option->flags & SM_OPTION_BARE))
        return set_text(slot, SM_STR(""), error);
    if (!text.ptr)
        return sm_fail(error, SM_ERR_USAGE, "--%s needs a value: %s", option->name, option->arg);
    if (sm_option_is_integer(option) || sm_option_is_real(option))
        return sm_number_parse(option, text, slot.field, error);
    return option->choice ? set_choice(slot, text, error) : set_text(slot, text, error);
}

sm_status sm_value_set(sm_slot slot, sm_str text, sm_provenance source, sm_error *error)
{
    sm_field_state *state = sm_storage_field(slot.owner, slot.field);
    if (!state)
        return sm_fail_memory(error);

    if (state->source != source && state->source != SM_FROM_NOWHERE) {
        if (source >= SM_FROM_PROFILE)
            return SM_OK;
        if (sm_option_is_list(slot.option))
            *(sm_list *)slot.field = (sm_list){0};
    }
    sm_status status = assign(slot, text, error);
    if (status == SM_OK)
        state->source = source;
    return status;
}
