/*
 * Options by name. Each is one row that says which field it fills; the rows drive command lines,
 * profiles, stored settings, help and completions alike.
 */
#ifndef SITEMAPPER_OPTIONS_H
#define SITEMAPPER_OPTIONS_H

#include "sitemapper/config.h"

typedef enum sm_option_kind {
    SM_OPTION_FLAG,    /* bool; --no-NAME and --NAME=false turn it off */
    SM_OPTION_COUNT,   /* int64_t, not negative */
    SM_OPTION_LIMIT,   /* the same, or "none" for SM_UNLIMITED */
    SM_OPTION_SIZE,    /* int64_t bytes: 512, 500k, 2M */
    SM_OPTION_NUMBER,  /* double, not negative */
    SM_OPTION_SECONDS, /* double: 30, 0.5, 250ms, 5m */
    SM_OPTION_TEXT,    /* const char * */
    SM_OPTION_LIST,    /* sm_list; repeatable */
    SM_OPTION_LINES,   /* sm_list; the argument is a file with an item on each line */
    SM_OPTION_PROFILE, /* sm_list of YAML files with further options; the last one wins */
} sm_option_kind;

enum {
    SM_OPTION_COMMON = 1 << 0,   /* shown in the short help */
    SM_OPTION_POSITIVE = 1 << 1, /* zero is refused */
    SM_OPTION_BARE = 1 << 2,     /* the argument may be left out, and is then "" */
    SM_OPTION_OPERANDS = 1 << 3, /* a list that also takes the operands */
    SM_OPTION_PATH = 1 << 4,     /* names a file or folder; stored as an absolute path */

    SM_OPTION_SECRET = 1 << 5, /* never stored or shown */
    SM_OPTION_URL = 1 << 6,    /* the credentials in it are secret */
    SM_OPTION_HEADER = 1 << 7, /* "Name: value", and the value is secret */
    SM_OPTION_SERVER = 1 << 8, /* a URL with no '@' in its path: all before one is secret */

    SM_OPTION_PER_RUN = 1 << 9,   /* never stored */
    SM_OPTION_FIXED = 1 << 10,    /* may not change on resuming */
    SM_OPTION_SCOPE = 1 << 11,    /* fixed, as it decides what is crawled or what records hold */
    SM_OPTION_MAY_RISE = 1 << 12, /* a fixed limit that resuming may still raise */

    SM_OPTION_QUALIFIER = 1 << 13, /* joins another option's list, in order, as "@VALUE" */
    SM_OPTION_NAMED = 1 << 14,     /* "NAME=VALUE", which a profile may give as a mapping */
    SM_OPTION_OUTPUT = 1 << 15,    /* a text that names a file to write; any other path is read */
    SM_OPTION_FACTS = 1 << 16,     /* with another value, the same page may get another record */
};

typedef struct sm_option {
    const char *name; /* without dashes */
    char letter;      /* or 0 */
    const char *arg;  /* what help calls the argument; NULL for a flag */
    sm_option_kind kind;
    size_t offset; /* of the field, in the struct that the group fills */
    unsigned flags;
    const char *help; /* one phrase; help adds the default and the choices itself */
    int64_t most;     /* the largest number allowed; 0 for any */
    /* The values allowed for a text, and NULL past the last. May be NULL. */
    const char *(*choice)(size_t index);
} sm_option;

typedef struct sm_option_group {
    const char *title;
    const sm_option *options;
    size_t count;
} sm_option_group;

#define SM_OPTION_GROUP(title, rows)                                                               \
    {                                                                                              \
        title, rows, sizeof(rows) / sizeof((rows)[0])                                              \
    }

/* The groups that fill an sm_config. */
SM_API const sm_option_group sm_start_options;
SM_API const sm_option_group sm_folder_options;
SM_API const sm_option_group sm_since_options;
SM_API const sm_option_group sm_scope_options;
SM_API const sm_option_group sm_identity_options;
SM_API const sm_option_group sm_content_options;
SM_API const sm_option_group sm_audit_options;
SM_API const sm_option_group sm_pace_options;
SM_API const sm_option_group sm_access_options;
SM_API const sm_option_group sm_sharing_options;

typedef struct sm_option_binding {
    const sm_option_group *group;
    void *target; /* the struct that the group fills */
} sm_option_binding;

/* The options that one program or command takes. Of two with one name, the first counts. */
typedef struct sm_options {
    sm_config *config; /* owns every value that is set, in whichever struct */
    const sm_option_binding *bindings;
    size_t binding_count;
} sm_options;

/* The options in turn, then NULL. */
SM_API const sm_option *sm_options_at(const sm_options *options, size_t index);

/* Whether the next argument is the option's value. */
SM_API bool sm_option_needs_value(const sm_option *option);

/*
 * Reads `arguments`, and then the profile that they name. Operands that no option takes go to
 * `operands`. No message repeats a secret.
 */
SM_API sm_status sm_options_parse(const sm_options *options, sm_list arguments, sm_list *operands,
                                  sm_error *error);

/* Sets one option of a config as `--name=value` would. `value` is NULL for a flag. */
SM_API sm_status sm_config_set(sm_config *config, const char *name, const char *value,
                               sm_error *error);

/* Reads a YAML or JSON profile into a config. What was set by name before stays. */
SM_API sm_status sm_config_read_profile(sm_config *config, const char *path, sm_error *error);

/* Whether an argument, a profile or sm_config_set gave `field` its value. */
SM_API bool sm_config_was_given(const sm_config *config, const void *field);

#endif
