/*
 * A segment or parameter names an action if it is a verb with nothing around it but the things
 * that sites act on: "log-out", "deleteUser", "remove_from_cart". Any other word makes it prose.
 */
#include "scope/actions.h"

#include "scope/words.h"

enum {
    MAX_PHRASE_LETTERS = 32
};

/* Also actions as static pages, which otherwise describe a verb and do not perform it. */
static const char *const leaving_verbs[] = {
    "logout", "logoff", "signout", "signoff", "abmelden", "deconnexion", "endsession", NULL,
};

static const char *const changing_verbs[] = {
    "delete",        "remove",       "destroy",    "trash",       "purge",
    "revoke",        "cancel",       "deactivate", "unsubscribe", "unfollow",
    "upvote",        "downvote",     "addtocart",  "addtobasket", "addtobag",
    "addtowishlist", "addtocompare", "cartadd",    "basketadd",   "wishlistadd",
    "emptycart",     "clearcart",    "cartclear",  "buynow",      "markread",
    "markallread",   "closeaccount", NULL,
};

static const char *const objects[] = {
    "account", "address", "admin",    "all",      "auth",    "basket", "cart",
    "comment", "confirm", "customer", "do",       "entry",   "file",   "from",
    "item",    "member",  "message",  "my",       "order",   "page",   "post",
    "product", "profile", "s",        "session",  "special", "sso",    "subscription",
    "token",   "topic",   "user",     "wishlist", "wp",      NULL,
};

/* Parameters whose value says what to do, unlike a search term. */
static const char *const selectors[] = {
    "a",    "act", "action",    "cmd",  "command", "controller", "do",   "event", "func", "method",
    "mode", "op",  "operation", "page", "r",       "route",      "task", "view",  NULL,
};

static const char *const static_pages[] = {"html", "htm", "md", "txt", "pdf", NULL};
static const char *const scripts[] = {"php",    "asp", "aspx", "ashx", "jsp", "do",
                                      "action", "cgi", "cfm",  "pl",   NULL};
/* Programs too, but ones that sites offer and do not run, except from a cgi-bin. */
static const char *const sources[] = {"sh",  "bash", "bat", "cmd",  "ps1", "c",   "h",     "cc",
                                      "cpp", "rs",   "go",  "java", "sql", "log", "patch", NULL};

bool sm_is_script(sm_str extension)
{
    return sm_word_in(extension, scripts);
}

/* Whether `letters` consists of objects and, unless `verbs` is NULL, of one of those. */
static bool consists_of(sm_str letters, const char *const *verbs)
{
    if (letters.len == 0)
        return !verbs;
    for (const char *const *verb = verbs; verb && *verb; verb++) {
        if (**verb == letters.ptr[0] && sm_str_starts_with(letters, sm_str_of(*verb)) &&
            consists_of(sm_str_drop(letters, strlen(*verb)), NULL))
            return true;
    }
    for (const char *const *object = objects; *object; object++) {
        if (**object == letters.ptr[0] && sm_str_starts_with(letters, sm_str_of(*object)) &&
            consists_of(sm_str_drop(letters, strlen(*object)), verbs))
            return true;
    }
    return false;
}

static bool is_phrase_of(sm_str text, const char *const *verbs)
{
    char letters[MAX_PHRASE_LETTERS];
    size_t len = 0;
    for (sm_str word = sm_word_next(&text); word.len; word = sm_word_next(&text)) {
        if (sm_word_is_number(word))
            continue;
        if (word.len > sizeof letters - len)
            return false;
        for (size_t i = 0; i < word.len; i++)
            letters[len++] = sm_to_lower(word.ptr[i]);
    }
    return len && consists_of((sm_str){letters, len}, verbs);
}

static bool is_action(sm_str text)
{
    return is_phrase_of(text, leaving_verbs) || is_phrase_of(text, changing_verbs);
}

/* "delete_widget", "widget-delete" or "deleteWidget", for an object that is not listed. */
static bool is_verb_and_object(sm_str name)
{
    size_t joints = 0;
    size_t joint = 0;
    for (size_t i = 1; i < name.len; i++) {
        bool is_hump = sm_to_lower(name.ptr[i]) != name.ptr[i] && name.ptr[i - 1] >= 'a';
        if (is_hump || !sm_is_alnum(name.ptr[i])) {
            joints++;
            joint = i;
        }
    }
    return joints == 1 &&
           (is_action(sm_str_take(name, joint)) || is_action(sm_str_drop(name, joint)));
}

static bool segment_is_action(sm_str segment, bool has_argument)
{
    sm_str extension = sm_str_cut(&segment, ';');
    sm_str name = sm_str_cut(&extension, '.');
    if (sm_word_in(extension, static_pages) && !has_argument)
        return is_phrase_of(name, leaving_verbs);
    return is_action(name) ||
           ((has_argument || sm_word_in(extension, scripts)) && is_verb_and_object(name));
}

static bool path_is_action(const sm_url *url)
{
    sm_str previous = SM_ABSENT;
    for (sm_str rest = sm_segments_of(url); rest.ptr;) {
        sm_str segment = sm_str_cut(&rest, '/');
        bool has_argument =
            rest.ptr ? sm_word_is_number(rest) : sm_str_contains(sm_url_query(url), SM_STR("id="));
        if (segment_is_action(segment, has_argument))
            return true;
        /* "/cart/add" and "/log/out" */
        if (previous.ptr && is_action(sm_str_between(previous.ptr, segment.ptr + segment.len)))
            return true;
        previous = segment;
    }
    return false;
}

static bool parameter_is_action(sm_str value)
{
    sm_str name = sm_str_cut(&value, '=');
    if (is_action(name))
        return true;
    if (sm_str_equal(name, SM_STR("title")))
        return is_phrase_of(value, leaving_verbs);
    return sm_word_in(name, selectors) && (is_action(value) || is_verb_and_object(value));
}

static bool has_extension_in(const sm_url *url, const char *const *extensions)
{
    return sm_word_in(sm_str_drop(sm_str_extension(sm_url_path(url)), 1), extensions);
}

static bool is_in_cgi_bin(const sm_url *url)
{
    return sm_str_contains(sm_url_path(url), SM_STR("/cgi-bin/"));
}

/* "logout.png" and "remove.sh" are only named after an action. */
static bool is_plain_file(const sm_url *url)
{
    bool is_source = has_extension_in(url, sources) && !is_in_cgi_bin(url);
    return !sm_url_query(url).len && (is_source || sm_url_names_file(url));
}

bool sm_actions_named_by(const sm_url *url)
{
    for (sm_str rest = sm_parameters_of(url); rest.ptr;) {
        if (parameter_is_action(sm_str_cut(&rest, '&')))
            return true;
    }
    return !is_plain_file(url) && path_is_action(url);
}

bool sm_actions_possible_in_listing(const sm_url *url)
{
    return is_in_cgi_bin(url) || has_extension_in(url, scripts) ||
           is_phrase_of(sm_last_segment(url), leaving_verbs);
}

static bool is_credential_header(sm_str header)
{
    static const char *const hints[] = {"auth",   "cookie",  "token", "key",
                                        "secret", "session", "jwt"};
    sm_str name = sm_str_trim(sm_str_cut(&header, ':'));
    if (sm_str_starts_with_nocase(name, SM_STR("proxy-")))
        return false;
    for (; name.len; name = sm_str_drop(name, 1)) {
        for (size_t i = 0; i < SM_COUNT(hints); i++) {
            if (sm_str_starts_with_nocase(name, sm_str_of(hints[i])))
                return true;
        }
    }
    return false;
}

static bool has_credentials(const char *typed)
{
    SM_SCOPED(sm_arena) arena = {0};
    sm_resolved start;
    return strchr(typed, '@') && sm_url_from_user(typed, &arena, &start, NULL) == SM_OK &&
           start.userinfo.ptr;
}

bool sm_actions_logged_in(const sm_config *config)
{
    for (size_t i = 0; i < config->headers.count; i++) {
        if (is_credential_header(sm_str_of(config->headers.items[i])))
            return true;
    }
    for (size_t i = 0; i < config->start_urls.count; i++) {
        if (has_credentials(config->start_urls.items[i]))
            return true;
    }
    return config->user || config->netrc || config->netrc_file || config->cookie_file ||
           config->cert;
}
