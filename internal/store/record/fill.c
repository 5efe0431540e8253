/* yajl's callbacks fill a record as the schema directs. */
#include <inttypes.h>

#include "base/error.h"
#include "page/directives.h"
#include "store/record/decoder.h"

static const sm_field unknown = {.type = SM_VALUE_UNKNOWN};

/* Like every callback, this returns false to stop the parser. */
static bool out_of_memory(sm_record_decoder *decoder)
{
    decoder->status = sm_fail_memory(decoder->error);
    return false;
}

bool sm_record_damaged(sm_record_decoder *decoder, const char *format, ...)
{
    SM_SCOPED(sm_buf) fault = {0};
    va_list args;
    va_start(args, format);
    sm_buf_vprintf(&fault, format, args);
    va_end(args);

    /* A line that stops short shows only on a later one, so name where its record begins. */
    uint64_t line_number = decoder->line_number;
    if (sm_record_decoder_in_record(decoder) && decoder->record_line_number != line_number) {
        sm_buf_printf(&fault, "; this shows on line %" PRIu64, line_number);
        line_number = decoder->record_line_number;
    }
    decoder->status = sm_fail(decoder->error, SM_ERR_FORMAT, "%s, line %" PRIu64 ": %s",
                              decoder->name, line_number, sm_buf_text(&fault));
    return false;
}

/* For a value that the field does not take: fine only if the field is unknown. */
static bool pass_over(sm_record_decoder *decoder)
{
    const sm_field *field = decoder->top->field;
    if (field->type == SM_VALUE_UNKNOWN)
        return true;
    if (decoder->top->is_array)
        return sm_record_damaged(decoder, "each item of %s should be %s",
                                 decoder->top->container->key.ptr,
                                 sm_schema_expectation(field->type));
    return sm_record_damaged(decoder, "%s should be %s", field->key.ptr,
                             sm_schema_expectation(field->type));
}

static inline bool add_item(sm_frame *list)
{
    size_t size = list->container->item_size;
    list->target = sm_buf_push(&list->items, size);
    return list->target && memcpy(list->target, list->container->blank_item, size);
}

/* Where the next value goes; NULL when memory ran out. */
static inline char *next_slot(sm_frame *top)
{
    if (top->is_array && !add_item(top))
        return NULL;
    return top->target + top->field->offset;
}

/* yajl unescapes into a buffer of its own, which the next string overwrites. */
static inline sm_str keep(sm_record_decoder *decoder, sm_str text)
{
    bool in_line = (uintptr_t)text.ptr - (uintptr_t)decoder->line.ptr < decoder->line.len;
    return in_line ? text : sm_arena_copy(&decoder->arena, text);
}

static int on_null(void *self)
{
    sm_record_decoder *decoder = self;
    const sm_field *field = decoder->top->field;
    return !field->required || field->type == SM_VALUE_STATUS || pass_over(decoder);
}

static int on_boolean(void *self, int value)
{
    sm_record_decoder *decoder = self;
    const sm_frame *top = decoder->top;
    if (top->field->type != SM_VALUE_BOOL)
        return pass_over(decoder);
    *(bool *)(top->target + top->field->offset) = value;
    return true;
}

static int on_number(void *self, const char *digits, size_t len)
{
    sm_record_decoder *decoder = self;
    const sm_frame *top = decoder->top;
    if (top->is_array)
        return pass_over(decoder);
    char *slot = top->target + top->field->offset;
    return sm_schema_store_number(top->field->type, (sm_str){digits, len}, slot) ||
           pass_over(decoder);
}

static int on_string(void *self, const unsigned char *bytes, size_t len)
{
    sm_record_decoder *decoder = self;
    sm_str text = {(const char *)bytes, len};
    const sm_field *field = decoder->top->field;
    void *slot = next_slot(decoder->top);
    if (!slot)
        return out_of_memory(decoder);
    if (field->type == SM_VALUE_STRING || field->type == SM_VALUE_TEXT) {
        *(sm_str *)slot = keep(decoder, text);
    } else if (field->type == SM_VALUE_NAME) {
        *(unsigned *)slot = sm_field_read_name(field, text);
        decoder->record.is_unknown |= *(unsigned *)slot == field->name_count;
    } else {
        return pass_over(decoder);
    }
    return true;
}

static inline bool begin_member(sm_record_decoder *decoder, const sm_field *member)
{
    sm_frame *top = decoder->top;
    if (member->type != SM_VALUE_ID)
        top->field = member;
    if (member->required)
        top->seen |= 1U << (member - top->container->inner);
    sm_record_note_key(decoder, member);
    return true;
}

static bool begin_rule(sm_record_decoder *decoder, sm_str name)
{
    if (!add_item(decoder->top))
        return out_of_memory(decoder);
    ((sm_extracted *)decoder->top->target)->name = keep(decoder, name);
    return true;
}

static int on_key(void *self, const unsigned char *bytes, size_t len)
{
    sm_record_decoder *decoder = self;
    sm_frame *top = decoder->top;
    sm_str key = {(const char *)bytes, len};
    if (decoder->ignored_depth)
        return true;
    if (top->container->type == SM_VALUE_RULES)
        return begin_rule(decoder, key);
    const sm_field *member = sm_schema_member(top->container, key);
    top->field = &unknown;
    return !member || begin_member(decoder, member);
}

void sm_record_begin(sm_record_decoder *decoder, size_t begin)
{
    decoder->record = (sm_record){.span.begin = decoder->line_offset + begin};
    decoder->extras = 0;
    decoder->has_newer_key = decoder->has_indexable = false;
    decoder->record_line_number = decoder->line_number;
}

bool sm_record_end(sm_record_decoder *decoder, size_t end)
{
    sm_record *record = &decoder->record;
    record->span.end = decoder->line_offset + end;
    if (decoder->arena.failed)
        return out_of_memory(decoder);
    if (decoder->kind == SM_RECORD_PAGE) {
        record->page.extras = decoder->extras;
        record->page.is_older = !decoder->has_newer_key;
        if (!decoder->has_indexable)
            record->page.indexable = sm_page_is_indexable(&record->page, NULL);
        record->page.id = sm_id_of(record->page.url);
    }
    decoder->status = decoder->handler(decoder->context, record, decoder->error);
    return decoder->status == SM_OK;
}

static bool open_object(sm_record_decoder *decoder)
{
    const sm_field *field = decoder->top->field;
    char *target = next_slot(decoder->top);
    if (!target)
        return out_of_memory(decoder);
    if (decoder->top == decoder->frames)
        sm_record_begin(decoder, yajl_get_bytes_consumed(decoder->parser) - 1);
    sm_frame *object = ++decoder->top;
    object->container = field;
    object->target = target;
    object->seen = 0;
    object->is_array = false;
    return true;
}

static bool close_object(sm_record_decoder *decoder)
{
    const sm_frame *object = decoder->top;
    const sm_field *members = object->container->inner;
    for (size_t i = 0; members[i].type; i++) {
        if (members[i].required && !(object->seen & 1U << i))
            return sm_record_damaged(decoder, "%s has no %s", object->container->key.ptr,
                                     members[i].key.ptr);
    }
    return --decoder->top != decoder->frames ||
           sm_record_end(decoder, yajl_get_bytes_consumed(decoder->parser));
}

static bool open_list(sm_record_decoder *decoder)
{
    const sm_field *field = decoder->top->field;
    sm_frame *list = ++decoder->top;
    list->container = field;
    list->field = field->inner;
    list->is_array = field->type == SM_VALUE_ARRAY;
    sm_buf_reset(&list->items);
    return true;
}

void sm_record_keep_items(sm_record_decoder *decoder, const sm_field *list, const sm_buf *items,
                          char *owner)
{
    size_t count = items->len / list->item_size;
    void *kept = count ? sm_arena_alloc(&decoder->arena, count, list->item_size) : NULL;
    if (kept)
        memcpy(kept, items->data, items->len);
    memcpy(owner + list->offset, &kept, sizeof kept);
    memcpy(owner + list->count_offset, &count, sizeof count);
}

static bool close_list(sm_record_decoder *decoder)
{
    const sm_frame *list = decoder->top--;
    if (list->items.failed)
        return out_of_memory(decoder);
    sm_record_keep_items(decoder, list->container, &list->items, decoder->top->target);
    return true;
}

static bool open_ignored(sm_record_decoder *decoder)
{
    decoder->ignored_depth++;
    return pass_over(decoder);
}

static int on_start_object(void *self)
{
    sm_record_decoder *decoder = self;
    sm_value_type type = decoder->top->field->type;
    if (type == SM_VALUE_OBJECT)
        return open_object(decoder);
    return type == SM_VALUE_RULES ? open_list(decoder) : open_ignored(decoder);
}

static int on_start_array(void *self)
{
    sm_record_decoder *decoder = self;
    return decoder->top->field->type == SM_VALUE_ARRAY ? open_list(decoder) : open_ignored(decoder);
}

static int on_end(void *self)
{
    sm_record_decoder *decoder = self;
    if (decoder->ignored_depth) {
        decoder->ignored_depth--;
        return true;
    }
    bool is_object = decoder->top->container->type == SM_VALUE_OBJECT;
    return is_object ? close_object(decoder) : close_list(decoder);
}

const yajl_callbacks sm_record_callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_start_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_end,
    .yajl_start_array = on_start_array,
    .yajl_end_array = on_end,
};

bool sm_record_decoder_in_record(const sm_record_decoder *decoder)
{
    return decoder->top != decoder->frames;
}
