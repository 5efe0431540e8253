/*
 * Resuming. A setting counts as chosen if it was given by name or differs from its default, so a
 * program that sets fields directly is treated like a command line. Every change is checked before
 * anyone is asked for a secret.
 */
#include "base/error.h"
#include "base/json.h"
#include "base/utf8.h"
#include "config/groups.h"
#include "config/secret.h"
#include "config/settings.h"
#include "config/value.h"
#include "parse/url/url.h"

static sm_slot slot_in(sm_config *config, const sm_option *option)
{
    return (sm_slot){option, (char *)config + option->offset, config};
}

static bool is_chosen(const sm_option *option, const sm_config *config)
{
    return sm_config_was_given(config, sm_value_field(option, config)) ||
           !sm_value_is_default(option, config);
}

/* Stored values */

static yajl_val member(yajl_val object, const char *name)
{
    yajl_val value = sm_json_get(object, name, yajl_t_any);
    return YAJL_IS_NULL(value) ? NULL : value;
}

static size_t item_count(yajl_val value)
{
    if (YAJL_IS_ARRAY(value))
        return value->u.array.len;
    return value ? 1 : 0;
}

static yajl_val item_at(yajl_val value, size_t index)
{
    return YAJL_IS_ARRAY(value) ? value->u.array.values[index] : value;
}

/* The item as an argument would spell it, without any secret. */
static sm_str item_text(yajl_val item)
{
    if (YAJL_IS_STRING(item))
        return sm_str_of(item->u.string);
    if (YAJL_IS_NUMBER(item))
        return sm_str_of(item->u.number.r);
    if (YAJL_IS_TRUE(item) || YAJL_IS_FALSE(item))
        return sm_str_of(YAJL_IS_TRUE(item) ? "true" : "false");
    return sm_json_text(item, "secret");
}

static sm_status load_item(sm_slot slot, yajl_val item, sm_error *error)
{
    sm_str text = item_text(item);
    sm_error cause = {.message = "it is of the wrong type"};
    sm_status status = text.ptr ? sm_value_set(slot, text, SM_FROM_STORE, &cause) : SM_ERR_FORMAT;
    if (status == SM_OK)
        return SM_OK;
    if (status == SM_ERR_MEMORY)
        return sm_fail_memory(error);
    return sm_fail(error, SM_ERR_FORMAT, "the stored setting '%s' is damaged: %s",
                   slot.option->name, cause.message);
}

/* Checking changes */

/* The distinct URLs, normalised and sorted, one a line. */
static void add_url_set(sm_list typed, sm_buf *out)
{
    SM_SCOPED(sm_arena) arena = {0};
    sm_str *urls = sm_arena_alloc(&arena, typed.count + 1, sizeof *urls);
    for (size_t i = 0; urls && i < typed.count; i++) {
        sm_resolved resolved;
        bool valid = sm_url_from_user(typed.items[i], &arena, &resolved, NULL) == SM_OK;
        urls[i] = valid ? resolved.url.text : sm_str_of(typed.items[i]);
    }
    if (urls)
        sm_strs_sort(urls, typed.count);
    for (size_t i = 0; urls && i < typed.count; i++) {
        if (i == 0 || !sm_str_equal(urls[i], urls[i - 1]))
            sm_buf_printf(out, "%.*s\n", SM_STR_ARG(urls[i]));
    }
    out->failed |= arena.failed;
}

static void add_comparable(const sm_option *option, const sm_config *config, sm_buf *out)
{
    if (option->flags & SM_OPTION_OPERANDS)
        add_url_set(config->start_urls, out);
    else
        sm_setting_add_json(option, config, false, out);
}

static bool has_risen(const sm_option *option, const sm_config *old, const sm_config *config)
{
    int64_t before = *(const int64_t *)sm_value_field(option, old);
    int64_t now = *(const int64_t *)sm_value_field(option, config);
    return before != SM_UNLIMITED && (now == SM_UNLIMITED || now > before);
}

static sm_status refuse(const sm_option *option, const sm_config *old, sm_str before,
                        sm_error *error)
{
    static const char advice[] = "to go on with it, or start again with --overwrite";
    if ((option->flags & SM_OPTION_OPERANDS) && old->start_urls.count)
        return sm_fail(
            error, SM_ERR_USAGE, "the stored crawl has other start URLs (%.200s%s); give none %s",
            old->start_urls.items[0], old->start_urls.count > 1 ? " and more" : "", advice);
    if (sm_value_is_default(option, old))
        return sm_fail(error, SM_ERR_USAGE,
                       "the stored crawl was made without --%s; leave that out %s", option->name,
                       advice);
    return sm_fail(error, SM_ERR_USAGE,
                   "--%s cannot %s on resuming: the stored crawl has %.*s; leave it out %s",
                   option->name, option->flags & SM_OPTION_MAY_RISE ? "fall" : "change",
                   SM_STR_ARG(sm_str_take(before, 200)), advice);
}

static sm_status check_change(const sm_option *option, const sm_config *old,
                              const sm_config *config, sm_error *error)
{
    if ((option->flags & SM_OPTION_MAY_RISE) && has_risen(option, old, config))
        return SM_OK;

    SM_SCOPED(sm_buf) before = {0};
    SM_SCOPED(sm_buf) now = {0};
    add_comparable(option, old, &before);
    add_comparable(option, config, &now);
    if (before.failed || now.failed)
        return sm_fail_memory(error);
    if (!sm_str_equal(sm_buf_str(&before), sm_buf_str(&now)))
        return refuse(option, old, sm_buf_str(&before), error);
    return SM_OK;
}

static sm_status check_changes(const sm_config *config, sm_list start_urls, yajl_val stored,
                               sm_error *error)
{
    SM_SCOPED(sm_config) old;
    sm_config_init(&old);
    sm_status status = SM_OK;
    const sm_option *option = NULL;
    for (size_t i = 0; status == SM_OK && (option = sm_config_option_at(i)); i++) {
        if (!(option->flags & (SM_OPTION_FIXED | SM_OPTION_SCOPE)) || !is_chosen(option, config))
            continue;
        yajl_val value = member(stored, option->name);
        for (size_t j = 0; status == SM_OK && j < item_count(value); j++)
            status = load_item(slot_in(&old, option), item_at(value, j), error);
        if (old.start_urls.count == 0)
            old.start_urls = start_urls;
        if (status == SM_OK)
            status = check_change(option, &old, config, error);
    }
    return status;
}

/* As sm_setting_add_json wrote it, with secrets unmarked. */
static void add_stored(yajl_val value, sm_buf *out)
{
    sm_buf_add_text(out, YAJL_IS_ARRAY(value) ? "[" : "");
    for (size_t i = 0; i < item_count(value); i++) {
        yajl_val item = item_at(value, i);
        sm_buf_add_text(out, i ? "," : "");
        if (YAJL_IS_STRING(item) || YAJL_IS_OBJECT(item))
            sm_json_add_string(out, item_text(item));
        else
            sm_buf_add(out, item_text(item));
    }
    sm_buf_add_text(out, YAJL_IS_ARRAY(value) ? "]" : "");
}

sm_status sm_settings_find_other_facts(const sm_config *config, yajl_val stored, const char **name,
                                       sm_error *error)
{
    SM_SCOPED(sm_buf) before = {0};
    SM_SCOPED(sm_buf) now = {0};
    *name = NULL;
    const sm_option *option = NULL;
    for (size_t i = 0; !*name && (option = sm_config_option_at(i)); i++) {
        if (!(option->flags & SM_OPTION_FACTS))
            continue;
        add_stored(member(stored, option->name), &before);
        if (!sm_value_is_default(option, config))
            sm_setting_add_json(option, config, false, &now);
        if (!sm_str_equal(sm_buf_str(&before), sm_buf_str(&now)))
            *name = option->name;
    }
    return before.failed || now.failed ? sm_fail_memory(error) : SM_OK;
}

/* Applying stored values */

static sm_status ask_for_secret(sm_slot slot, sm_str label, sm_error *error)
{
    sm_config *config = slot.owner;
    SM_SCOPED(sm_buf) text = {0};
    sm_secret_describe(slot.option, label, &text);
    sm_utf8_mask_controls(text.data, text.len);
    const char *question = sm_buf_text(&text);
    const char *secret =
        config->ask_secret ? config->ask_secret(config->ask_context, question) : NULL;

    if (!secret)
        return sm_fail(error, SM_ERR_USAGE,
                       "resuming needs %s, as secrets are not stored; give --%s again", question,
                       slot.option->name);
    sm_buf_reset(&text);
    sm_secret_restore(slot.option, label, sm_str_of(secret), &text);
    if (text.failed)
        return sm_fail_memory(error);
    /* From the same source, so that it joins any headers that were given. */
    sm_provenance source = sm_storage_source(config, slot.field);
    return sm_value_set(slot, sm_buf_str(&text), source ? source : SM_FROM_STORE, error);
}

static bool has_header(sm_list headers, sm_str name)
{
    for (size_t i = 0; i < headers.count; i++) {
        if (sm_str_equal_nocase(sm_str_before(sm_str_of(headers.items[i]), ":"), name))
            return true;
    }
    return false;
}

static sm_status take_item(sm_slot slot, yajl_val item, sm_error *error)
{
    unsigned flags = slot.option->flags;
    sm_str label = sm_json_text(item, "secret");
    bool met_by_header =
        (flags & SM_OPTION_HEADER) && has_header(*(const sm_list *)slot.field, label);
    bool met_by_user = (flags & SM_OPTION_OPERANDS) && slot.owner->user;
    if (!label.ptr || !sm_secret_is_possible(slot.option) || met_by_user)
        return load_item(slot, item, error);
    return met_by_header ? SM_OK : ask_for_secret(slot, label, error);
}

/* Whether a list of URLs was given again with fewer credentials than it had. */
static bool lacks_credentials(sm_slot slot, yajl_val value)
{
    if (!(slot.option->flags & SM_OPTION_URL) || !sm_option_is_list(slot.option))
        return false;
    ptrdiff_t lacking = 0;
    for (size_t i = 0; i < item_count(value); i++)
        lacking += sm_json_text(item_at(value, i), "secret").ptr != NULL;

    const sm_list *urls = slot.field;
    SM_SCOPED(sm_buf) label = {0};
    for (size_t i = 0; i < urls->count && lacking > 0; i++) {
        sm_buf_reset(&label);
        lacking -= sm_secret_strip(slot.option, sm_str_of(urls->items[i]), &label);
    }
    return lacking > 0;
}

static sm_status take_setting(sm_slot slot, yajl_val value, sm_error *error)
{
    if (lacks_credentials(slot, value)) {
        sm_field_state *origin = sm_storage_field(slot.owner, slot.field);
        if (!origin)
            return sm_fail_memory(error);
        origin->source = SM_FROM_STORE;
        *(sm_list *)slot.field = (sm_list){0};
    } else if (is_chosen(slot.option, slot.owner) && !(slot.option->flags & SM_OPTION_HEADER)) {
        return SM_OK;
    }

    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < item_count(value); i++)
        status = take_item(slot, item_at(value, i), error);
    return status;
}

sm_status sm_settings_merge(sm_config *config, sm_list start_urls, yajl_val stored, sm_error *error)
{
    sm_status status = check_changes(config, start_urls, stored, error);
    const sm_option *option = NULL;
    for (size_t i = 0; status == SM_OK && (option = sm_config_option_at(i)); i++) {
        if (!(option->flags & SM_OPTION_PER_RUN))
            status = take_setting(slot_in(config, option), member(stored, option->name), error);
    }

    /* The settings have the URLs as typed, before any rewriting; these are the second choice. */
    bool has_start = config->start_urls.count > 0;
    for (size_t i = 0; status == SM_OK && !has_start && i < start_urls.count; i++)
        status =
            sm_storage_append(config, &config->start_urls, sm_str_of(start_urls.items[i]), error);
    return status;
}

void sm_settings_lift_page_limit(sm_config *config)
{
    if (sm_storage_source(config, &config->max_pages) == SM_FROM_STORE)
        config->max_pages = SM_UNLIMITED;
}
