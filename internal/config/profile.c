/* Read event by event, so that deep nesting and aliases are refused before they cost anything. */
#include "config/profile.h"

#include <inttypes.h>
#include <yaml.h>

#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "base/utf8.h"
#include "config/groups.h"
#include "config/value.h"

#define MAX_PROFILE_BYTES ((size_t)16 << 20)

typedef struct reader {
    const sm_options *options;
    sm_provenance source;
    sm_str text;
    yaml_parser_t yaml;
    yaml_event_t event;
    size_t line;
    sm_buf key;
    sm_buf seen;    /* the sm_option pointers met so far */
    sm_error error; /* the first, after which no more is read */
} reader;

/* For a byte that is not text, libyaml gives only the offset. */
static size_t problem_line(const reader *r)
{
    if (r->yaml.error != YAML_READER_ERROR)
        return r->yaml.problem_mark.line + 1;
    size_t line = 1;
    for (size_t i = 0; i < SM_MIN(r->yaml.problem_offset, r->text.len); i++)
        line += r->text.ptr[i] == '\n';
    return line;
}

static const char *problem_text(const reader *r)
{
    sm_str rest = r->text;
    for (size_t line = 1; line < r->line && rest.len; line++)
        sm_str_cut_line(&rest);
    bool blames_tab = r->yaml.error == YAML_SCANNER_ERROR && r->yaml.problem_mark.column == 0 &&
                      sm_str_starts_with(rest, SM_STR("\t"));
    return blames_tab ? "indent with spaces, not tabs" : r->yaml.problem;
}

/* Moves to the next event. False if that is `end`, or after a failure. */
static bool advance(reader *r, yaml_event_type_t end)
{
    if (r->error.status != SM_OK)
        return false;
    yaml_event_delete(&r->event);
    bool is_valid = yaml_parser_parse(&r->yaml, &r->event);
    r->line = is_valid ? r->event.start_mark.line + 1 : problem_line(r);
    if (r->yaml.error == YAML_MEMORY_ERROR)
        sm_fail_memory(&r->error);
    else if (!is_valid)
        sm_fail(&r->error, SM_ERR_USAGE, "not valid YAML: %s", problem_text(r));
    else if (r->event.type == YAML_ALIAS_EVENT)
        sm_fail(&r->error, SM_ERR_USAGE, "put a value that begins with * in quotes");
    return r->error.status == SM_OK && r->event.type != end;
}

static sm_str scalar(const reader *r)
{
    return (sm_str){(const char *)r->event.data.scalar.value, r->event.data.scalar.length};
}

static bool is_one_of(const reader *r, const char *words)
{
    return r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           sm_str_is_one_of(scalar(r), words);
}

static bool is_null(const reader *r)
{
    return is_one_of(r, " ~ null"); /* the first word is empty */
}

static void fail_shape(reader *r, const sm_option *option)
{
    sm_fail(&r->error, SM_ERR_USAGE, "%s takes %s", option->name,
            sm_option_is_list(option) ? "a value or a list of values" : "a single value");
}

static void read_scalar(reader *r, sm_slot slot)
{
    bool is_bare = slot.option->flags & SM_OPTION_BARE;
    sm_str text = is_bare && is_one_of(r, "true yes on") ? SM_ABSENT : scalar(r);
    if (!is_null(r) && !(is_bare && is_one_of(r, "false no off")))
        sm_value_set(slot, text, r->source, &r->error);
}

/* Unquoted, "Name: value" is a mapping to YAML. */
static void read_pairs(reader *r, sm_slot slot, const char *joint)
{
    SM_SCOPED(sm_buf) pair = {0};
    for (bool is_name = true; advance(r, YAML_MAPPING_END_EVENT); is_name = !is_name) {
        if (r->event.type != YAML_SCALAR_EVENT) {
            fail_shape(r, slot.option);
        } else if (is_name) {
            sm_buf_reset(&pair);
            sm_buf_add(&pair, scalar(r));
            sm_buf_add_text(&pair, joint);
        } else {
            sm_buf_add(&pair, is_null(r) ? SM_ABSENT : scalar(r));
            if (pair.failed)
                sm_fail_memory(&r->error);
            else
                sm_value_set(slot, sm_buf_str(&pair), r->source, &r->error);
        }
    }
}

static void read_item(reader *r, sm_slot slot)
{
    unsigned flags = slot.option->flags;
    if (r->event.type == YAML_SCALAR_EVENT)
        read_scalar(r, slot);
    else if (r->event.type == YAML_MAPPING_START_EVENT &&
             (flags & (SM_OPTION_HEADER | SM_OPTION_NAMED)))
        read_pairs(r, slot, flags & SM_OPTION_HEADER ? ": " : "=");
    else
        fail_shape(r, slot.option);
}

static void read_list(reader *r, sm_slot slot)
{
    /* "urls: [a, b]" lists what the file would. */
    sm_slot operands = sm_slot_for_operands(r->options);
    while (advance(r, YAML_SEQUENCE_END_EVENT))
        read_item(r, slot.field == operands.field ? operands : slot);
}

/* Keys may differ from option names in case, and have '_' for '-'. */
static sm_str option_name(reader *r)
{
    sm_str key = scalar(r);
    sm_buf_reset(&r->key);
    for (size_t i = 0; i < key.len; i++)
        sm_buf_add_char(&r->key, key.ptr[i] == '_' ? '-' : sm_to_lower(key.ptr[i]));
    return sm_buf_str(&r->key);
}

static bool is_repeat(reader *r, const sm_option *option)
{
    const sm_option **seen = (const sm_option **)r->seen.data;
    for (size_t i = 0; i < r->seen.len / sizeof *seen; i++) {
        if (seen[i] == option)
            return true;
    }
    sm_buf_append(&r->seen, &option, sizeof option);
    return false;
}

static sm_status read_entry(reader *r)
{
    if (r->event.type != YAML_SCALAR_EVENT)
        return sm_fail(&r->error, SM_ERR_USAGE, "expected the name of an option");
    sm_str name = option_name(r);
    if (r->key.failed || r->seen.failed)
        return sm_fail_memory(&r->error);
    sm_slot slot = sm_slot_named(r->options, name);
    if (!slot.option)
        return sm_slot_fail_unknown(r->options, "", name, &r->error);
    if (slot.option->kind == SM_OPTION_PROFILE)
        return sm_fail(&r->error, SM_ERR_USAGE, "a profile cannot name another; repeat --%s",
                       slot.option->name);
    if (is_repeat(r, slot.option) && !sm_option_is_list(slot.option))
        return sm_fail(&r->error, SM_ERR_USAGE, "%s is set twice", slot.option->name);

    if (!advance(r, YAML_NO_EVENT))
        return r->error.status;
    if (r->event.type == YAML_SEQUENCE_START_EVENT && sm_option_is_list(slot.option))
        read_list(r, slot);
    else
        read_item(r, slot);
    return r->error.status;
}

static void read_stream(reader *r)
{
    while (advance(r, YAML_STREAM_END_EVENT)) {
        yaml_event_type_t type = r->event.type;
        if (type == YAML_SEQUENCE_START_EVENT || (type == YAML_SCALAR_EVENT && !is_null(r)))
            sm_fail(&r->error, SM_ERR_USAGE,
                    "expected lines such as 'depth: 3', with a plain space after the colon; "
                    "comments begin with #");
        while (type == YAML_MAPPING_START_EVENT && advance(r, YAML_MAPPING_END_EVENT))
            read_entry(r);
    }
}

static sm_status parse_yaml(const sm_options *options, const char *name, sm_str text,
                            sm_error *error)
{
    sm_config_storage *storage = sm_storage_of(options->config);
    reader r = {.options = options, .text = text};
    if (!storage || !yaml_parser_initialize(&r.yaml))
        return sm_fail_memory(error);
    r.source = SM_FROM_PROFILE + storage->profile_count++;
    yaml_parser_set_input_string(&r.yaml, (const unsigned char *)text.ptr, text.len);

    read_stream(&r);
    sm_status status = r.error.status;
    if (status != SM_OK)
        sm_fail(error, status, "%s:%zu: %s", name, r.line, r.error.message);

    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.yaml);
    sm_buf_deinit(&r.key);
    sm_buf_deinit(&r.seen);
    return status;
}

/* The ten bits of the escape of a surrogate from `first` on, or -1 if `text` begins with none. */
static int surrogate_bits(sm_str text, int first)
{
    if (text.len < strlen("\\uD800") || !sm_str_starts_with(text, SM_STR("\\u")))
        return -1;
    int unit = 0;
    for (size_t i = strlen("\\u"); i < strlen("\\uD800"); i++)
        unit = unit * 16 + sm_hex_value(text.ptr[i]);
    return unit >= first && unit < first + 0x400 ? unit - first : -1;
}

/* libyaml reads YAML 1.1, which lacks JSON's surrogate pairs, free tabs and raw controls. */
static void respell_json(sm_str json, sm_buf *yaml)
{
    while (json.len) {
        int high = surrogate_bits(json, 0xD800);
        int low = surrogate_bits(sm_str_drop(json, strlen("\\uD800")), 0xDC00);
        if (high >= 0 && low >= 0) {
            sm_buf_printf(yaml, "\\U%08X", (unsigned)(0x10000 + (high << 10) + low));
            json = sm_str_drop(json, strlen("\\uD800\\uDC00"));
        } else if (json.ptr[0] == '\\') {
            sm_buf_add(yaml, sm_str_take(json, 2));
            json = sm_str_drop(json, 2);
        } else {
            uint32_t code_point = sm_utf8_next(&json);
            if (code_point >= 0x7F)
                sm_buf_printf(yaml, "\\U%08" PRIX32, code_point);
            else
                sm_buf_add_char(yaml, (char)(code_point == '\t' ? ' ' : code_point));
        }
    }
}

sm_status sm_profile_parse(const sm_options *options, const char *name, sm_str text,
                           sm_error *error)
{
    if (sm_json_check(text, name, NULL) != SM_OK)
        return parse_yaml(options, name, text, error);
    SM_SCOPED(sm_buf) yaml = {0};
    respell_json(text, &yaml);
    return yaml.failed ? sm_fail_memory(error)
                       : parse_yaml(options, name, sm_buf_str(&yaml), error);
}

sm_status sm_profile_read(const sm_options *options, const char *path, sm_error *error)
{
    SM_SCOPED(sm_buf) text = {0};
    sm_status status = sm_file_read_input(NULL, path, MAX_PROFILE_BYTES, &text, error);
    return status == SM_OK ? sm_profile_parse(options, path, sm_buf_str(&text), error) : status;
}

sm_status sm_config_read_profile(sm_config *config, const char *path, sm_error *error)
{
    sm_option_binding room[SM_MAX_CONFIG_GROUPS];
    sm_options options = sm_config_options(config, room);
    return sm_profile_read(&options, path, error);
}
