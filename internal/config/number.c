#include "config/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Integers up to here are exact as doubles, and so in JSON. */
#define MAX_NUMBER 1e15
/* Waits are kept as 32-bit milliseconds. */
#define MAX_SECONDS 1e6

enum {
    MAX_NUMBER_BYTES = 64
};

typedef struct unit {
    sm_option_kind kind;
    const char *names; /* separated by spaces */
    double factor;
} unit;

static const unit units[] = {
    {SM_OPTION_SIZE, "b", 1},
    {SM_OPTION_SIZE, "k kb kib", 1 << 10},
    {SM_OPTION_SIZE, "m mb mib", 1 << 20},
    {SM_OPTION_SIZE, "g gb gib", 1 << 30},
    {SM_OPTION_SECONDS, "ms", 0.001},
    {SM_OPTION_SECONDS, "s", 1},
    {SM_OPTION_SECONDS, "m min", 60},
    {SM_OPTION_SECONDS, "h", 3600},
};

bool sm_option_is_integer(const sm_option *option)
{
    return option->kind == SM_OPTION_COUNT || option->kind == SM_OPTION_LIMIT ||
           option->kind == SM_OPTION_SIZE;
}

bool sm_option_is_real(const sm_option *option)
{
    return option->kind == SM_OPTION_NUMBER || option->kind == SM_OPTION_SECONDS;
}

static const char *expected_form(sm_option_kind kind)
{
    switch (kind) {
    case SM_OPTION_COUNT:
        return "a whole number";
    case SM_OPTION_LIMIT:
        return "a whole number or 'none'";
    case SM_OPTION_SIZE:
        return "a size such as 500k or 2M";
    case SM_OPTION_SECONDS:
        return "a time such as 30, 0.5 or 2m";
    default:
        return "a number such as 10 or 0.5";
    }
}

/* What the unit `name` multiplies by, or 0 if the kind has no such unit. */
static double unit_factor(sm_option_kind kind, sm_str name)
{
    if (name.len == 0)
        return 1;
    for (size_t i = 0; i < SM_COUNT(units); i++) {
        if (units[i].kind == kind && sm_str_is_one_of(name, units[i].names))
            return units[i].factor;
    }
    return 0;
}

static bool read_quantity(sm_option_kind kind, sm_str text, double *out)
{
    if (text.len == 0 || text.len >= MAX_NUMBER_BYTES)
        return false;
    char digits[MAX_NUMBER_BYTES] = {0};
    memcpy(digits, text.ptr, text.len);

    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return false;
    char *end = NULL;
    double value = strtod_l(digits, &end, plain);
    freelocale(plain);

    double factor = unit_factor(kind, sm_str_trim(sm_str_between(end, digits + text.len)));
    *out = value * factor;
    return end != digits && factor != 0 && isfinite(value);
}

/* "10.000" means ten thousand in many locales, so it must not be read as ten. */
static bool may_group_thousands(sm_str text)
{
    uint64_t digits;
    sm_str_cut(&text, '.');
    return text.len == 3 && sm_str_to_u64(text, &digits);
}

static sm_status check_range(const sm_option *option, double value, sm_error *error)
{
    double most = option->kind == SM_OPTION_SECONDS ? MAX_SECONDS : MAX_NUMBER;
    if (option->most)
        most = (double)option->most;

    if ((option->flags & SM_OPTION_POSITIVE) && value <= 0)
        return sm_fail(error, SM_ERR_USAGE, "--%s must be more than 0", option->name);
    if (value < 0)
        return sm_fail(error, SM_ERR_USAGE, "--%s must not be negative", option->name);
    if (isnan(value) || value > most)
        return sm_fail(error, SM_ERR_USAGE, "--%s must be at most %.0f", option->name, most);
    return SM_OK;
}

sm_status sm_number_parse(const sm_option *option, sm_str text, void *field, sm_error *error)
{
    text = sm_str_trim(text);
    if (option->kind == SM_OPTION_LIMIT && sm_str_equal_nocase(text, SM_STR("none"))) {
        *(int64_t *)field = SM_UNLIMITED;
        return SM_OK;
    }

    double value = 0;
    bool valid = read_quantity(option->kind, text, &value);
    if (option->kind == SM_OPTION_SIZE)
        value = ceil(value);
    bool is_whole = value == floor(value) && !may_group_thousands(text);
    if (!valid || (sm_option_is_integer(option) && !is_whole))
        return sm_fail(error, SM_ERR_USAGE, "--%s needs %s, not '%.*s'", option->name,
                       expected_form(option->kind), SM_STR_ARG(text));

    sm_status status = check_range(option, value, error);
    if (status != SM_OK)
        return status;
    if (sm_option_is_integer(option))
        *(int64_t *)field = (int64_t)value;
    else
        *(double *)field = value;
    return SM_OK;
}

static double value_of(const sm_option *option, const void *field)
{
    return sm_option_is_integer(option) ? (double)*(const int64_t *)field : *(const double *)field;
}

sm_status sm_number_check(const sm_option *option, const void *field, sm_error *error)
{
    return check_range(option, value_of(option, field), error);
}

void sm_number_add(const sm_option *option, const void *field, sm_buf *out)
{
    char text[MAX_NUMBER_BYTES];
    snprintf(text, sizeof text, "%.15g", value_of(option, field));
    char *comma = strchr(text, ','); /* the locale's decimal point */
    if (comma)
        *comma = '.';
    sm_buf_add_text(out, text);
}
