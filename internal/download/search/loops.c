#include "download/search/loops.h"

#include <limits.h>

#include "base/error.h"
#include "base/hash.h"
#include "download/search/listing.h"
#include "page/predicates.h"

enum {
    FREE_ROUNDS = 4,
    /* A path may pass 32 symbolic links on BSD, 40 on Linux and 63 on Windows. */
    FEWEST_LINKS_ALLOWED = 32,
    LINKS_ALLOWED_ON_LINUX = 40,
    MOST_LINKS_ALLOWED = 63,
    ROUNDS_WITH_CHAINED_LINKS = 10, /* a round may pass several */
    DEEP_ROUNDS = 16,
};

/* A page whose links wait. */
typedef struct held {
    sm_page page;
    struct held *next;
} held;

typedef struct folder {
    uint64_t names; /* a hash of the names that it links to below itself; 0 if there are none */
    uint32_t parent;
    uint32_t branch; /* that asked for it, or SM_NO_URL */
    const held *held;
    bool was_visited;
    bool is_guess; /* no page links to it */
    bool has_deep_branch;
} folder;

/* Where a folder stands among those above it. */
typedef struct place {
    uint32_t levels;
    uint32_t rounds;  /* how many of them have its names */
    uint32_t nearest; /* of those, as is the next */
    uint32_t outermost;
} place;

typedef struct branch {
    sm_loop_verdict verdict;
    sm_str period; /* such as "/sub/up" */
    uint32_t outermost;
    uint32_t real_rounds; /* so many are known to be a real tree's */
    sm_str first_suspect;
    held *waiting;

    const held *last; /* folder on the branch */
    place reached;    /* by the last that was the same as a period earlier */
    bool became_file; /* the last listing has the next name with no slash */
    bool has_jumped;
    bool awaits_unlisted; /* the next name, which the last listing lacks */
} branch;

typedef struct visit {
    sm_loops *loops;
    const sm_page *page;
    uint32_t id;
    sm_buf *follow;
} visit;

void sm_loops_init(sm_loops *loops)
{
    static const folder unknown = {.parent = SM_NO_URL, .branch = SM_NO_URL};
    static const branch untried;
    *loops = (sm_loops){.folders = SM_URL_TABLE(unknown), .branches = SM_URL_TABLE(untried)};
}

void sm_loops_deinit(sm_loops *loops)
{
    sm_url_table_deinit(&loops->folders);
    sm_url_table_deinit(&loops->branches);
    sm_arena_deinit(&loops->arena);
}

static folder *folder_at(const sm_loops *loops, uint32_t id)
{
    return sm_url_table_row(&loops->folders, id);
}

static const folder *find_folder(const sm_loops *loops, sm_str url)
{
    uint32_t id = sm_url_table_find(&loops->folders, sm_without_final_slash(url));
    return id == SM_NO_URL ? NULL : folder_at(loops, id);
}

static branch *branch_at(const sm_loops *loops, uint32_t id)
{
    return sm_url_table_row(&loops->branches, id);
}

static sm_str name_of(const sm_page *page, size_t link)
{
    sm_str name = sm_name_below(page->url, page->links[link].url);
    return sm_str_contains(name, SM_STR("?")) ? SM_ABSENT : name;
}

static uint64_t hash_names(const sm_page *page)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < page->link_count; i++) {
        sm_str name = name_of(page, i);
        sum += name.ptr ? sm_hash(name) : 0;
    }
    return sum;
}

static uint32_t find_parent(const sm_loops *loops, sm_str url)
{
    for (const char *slash; (slash = memrchr(url.ptr, '/', url.len));) {
        url = sm_str_between(url.ptr, slash);
        uint32_t id = sm_url_table_find(&loops->folders, url);
        if (id != SM_NO_URL && folder_at(loops, id)->names)
            return id;
    }
    return SM_NO_URL;
}

static place locate(const sm_loops *loops, uint32_t id)
{
    place found = {0};
    uint64_t names = folder_at(loops, id)->names;
    while ((id = folder_at(loops, id)->parent) != SM_NO_URL) {
        found.levels++;
        if (folder_at(loops, id)->names != names)
            continue;
        found.nearest = found.rounds++ ? found.nearest : id;
        found.outermost = id;
    }
    return found;
}

static void follow(const visit *self, const sm_page *page)
{
    sm_buf_append(self->follow, page, sizeof *page);
}

/* NULL when memory ran out. */
static const held *hold(const visit *self, branch *on)
{
    sm_arena *arena = &self->loops->arena;
    const sm_page *page = self->page;
    held *added = sm_arena_alloc(arena, 1, sizeof *added);
    sm_link *links = sm_arena_alloc(arena, page->link_count, sizeof *links);
    if (!added || !links)
        return NULL;
    for (size_t i = 0; i < page->link_count; i++) {
        const sm_link *link = &page->links[i];
        links[i] = (sm_link){sm_arena_copy(arena, link->url), sm_arena_copy(arena, link->text),
                             .type = link->type, .follow = link->follow};
    }
    added->page = (sm_page){.url = sm_arena_copy(arena, page->url),
                            .title = sm_arena_copy(arena, page->title),
                            .h1 = sm_arena_copy(arena, page->h1),
                            .depth = page->depth,
                            .links = links,
                            .link_count = page->link_count};
    if (arena->failed)
        return NULL;
    added->next = on->waiting;
    on->waiting = added;
    return folder_at(self->loops, self->id)->held = added;
}

static void release(const visit *self, branch *ended)
{
    bool is_deep = ended->reached.rounds >= DEEP_ROUNDS && !ended->real_rounds;
    folder *outermost = folder_at(self->loops, ended->outermost);
    if (is_deep && outermost->has_deep_branch) {
        ended->verdict = SM_LOOP_DOUBTFUL;
        return;
    }
    outermost->has_deep_branch |= is_deep;
    ended->verdict = SM_LOOP_ABSENT;
    ended->real_rounds = ended->reached.rounds + 1;
    for (; ended->waiting; ended->waiting = ended->waiting->next)
        follow(self, &ended->waiting->page);
}

/* False if the link leads where the crawl has been, so that no visit would come of it. */
static bool ask_for(const visit *self, uint32_t branch_id, const sm_link *link, bool is_guess)
{
    uint32_t id = sm_url_table_add(&self->loops->folders, sm_without_final_slash(link->url));
    if (id == SM_NO_URL)
        return false;
    folder *next = folder_at(self->loops, id);
    if (next->was_visited || next->branch != SM_NO_URL)
        return false;
    next->branch = branch_id;
    next->is_guess = is_guess;
    sm_page from = branch_at(self->loops, branch_id)->last->page;
    from.links = link;
    from.link_count = 1;
    follow(self, &from);
    return true;
}

/* Asks for a folder that no page links to. Empties `url`. */
static bool ask_for_guess(const visit *self, uint32_t branch_id, sm_buf *url)
{
    sm_buf_add_char(url, '/');
    sm_str text = sm_arena_adopt(&self->loops->arena, url);
    sm_link *link = sm_arena_alloc(&self->loops->arena, 1, sizeof *link);
    if (!link || !text.ptr)
        return false;
    const sm_page *from = &branch_at(self->loops, branch_id)->last->page;
    size_t sibling = 0;
    while (!name_of(from, sibling).ptr)
        sibling++;
    bool is_internal = sm_link_is_internal(&from->links[sibling]);
    *link =
        (sm_link){text, .type = is_internal ? SM_LINK_INTERNAL : SM_LINK_EXTERNAL, .follow = true};
    return ask_for(self, branch_id, link, true);
}

/* What is left of the period below the folder at `url`, which is on the branch. */
static sm_str way_ahead(const branch *on, sm_str url)
{
    size_t walked = sm_without_final_slash(url).len - sm_without_final_slash(on->first_suspect).len;
    return sm_str_drop(on->period, walked % on->period.len + 1);
}

/* The link of the branch's last folder that goes on with the period, or NULL. */
static const sm_link *find_next_link(const branch *on)
{
    const sm_page *page = &on->last->page;
    sm_str ahead = way_ahead(on, page->url);
    for (size_t i = 0; i < page->link_count; i++) {
        sm_str name = sm_without_final_slash(name_of(page, i));
        if (name.len && (sm_str_equal(name, ahead) || sm_name_below(name, ahead).ptr))
            return &page->links[i];
    }
    return NULL;
}

/* A branch with no end would take thousands of steps to show it. One request can too. */
static bool jump(const visit *self, uint32_t branch_id)
{
    branch *on = branch_at(self->loops, branch_id);
    on->has_jumped = true;
    sm_buf url = {0};
    sm_buf_add(&url, sm_without_final_slash(on->first_suspect));
    while (url.len <= PATH_MAX && !url.failed)
        sm_buf_add(&url, on->period);
    return ask_for_guess(self, branch_id, &url);
}

static void step(const visit *self, uint32_t branch_id)
{
    branch *on = branch_at(self->loops, branch_id);
    if (on->reached.rounds > MOST_LINKS_ALLOWED && !on->has_jumped && jump(self, branch_id))
        return;
    const sm_link *link = find_next_link(on);
    if (!link || !ask_for(self, branch_id, link, false))
        release(self, on);
}

/* Whether `page` has only names of `earlier`, be they of files or folders. */
static bool only_lacks_names(sm_loops *loops, const sm_page *page, const sm_page *earlier)
{
    SM_SCOPED(sm_interner) names = {0};
    for (size_t i = 0; i < earlier->link_count; i++)
        sm_interner_add(&names, sm_without_final_slash(name_of(earlier, i)));
    uint32_t count = names.count;
    for (size_t i = 0; i < page->link_count; i++)
        sm_interner_add(&names, sm_without_final_slash(name_of(page, i)));
    loops->arena.failed |= names.failed;
    return names.count == count;
}

/* At the kernel's limit Apache leaves a link out of the listing, yet answers 403, not 404. */
static void end_without_next_name(const visit *self, uint32_t branch_id)
{
    branch *on = branch_at(self->loops, branch_id);
    sm_str ahead = way_ahead(on, self->page->url);
    SM_SCOPED(sm_buf) url = {0};
    sm_buf_printf(&url, "%.*s/", SM_STR_ARG(sm_without_final_slash(self->page->url)));
    sm_buf_add(&url, sm_str_cut(&ahead, '/'));
    on->awaits_unlisted = on->reached.levels + 1 >= FEWEST_LINKS_ALLOWED &&
                          on->reached.rounds <= LINKS_ALLOWED_ON_LINUX;
    if (!on->awaits_unlisted || !ask_for_guess(self, branch_id, &url))
        release(self, on);
}

/* How Apache, nginx, Caddy and lighttpd answer when a path has too many links or bytes. */
static bool is_refusal(int status)
{
    return status == 403 || status == 414 || status == 500;
}

static void visit_unlisted(const visit *self, branch *on)
{
    int status = self->page->status;
    if (is_refusal(status))
        on->verdict = SM_LOOP_CERTAIN;
    else if (status == 404 || status == 410 || (status && !self->page->error_kind.ptr))
        release(self, on);
    else
        on->verdict = SM_LOOP_DOUBTFUL;
}

/* The branch has come to something that lists nothing. */
static void end_branch(const visit *self, uint32_t branch_id)
{
    branch *on = branch_at(self->loops, branch_id);
    int status = self->page->status;
    bool is_at_limit = on->became_file || on->reached.levels >= FEWEST_LINKS_ALLOWED;
    if (is_at_limit && (is_refusal(status) || status == 404))
        on->verdict = SM_LOOP_CERTAIN;
    else if (is_at_limit && self->page->error_kind.ptr)
        on->verdict = SM_LOOP_DOUBTFUL;
    else if (status == 200 && sm_is_listing(self->page))
        end_without_next_name(self, branch_id);
    else
        release(self, on);
    if (on->verdict == SM_LOOP_ABSENT)
        follow(self, self->page);
}

/*
 * The branch has come to other names than a period earlier. Where the kernel refuses links, nginx
 * lists them as files and Apache leaves them out, but no new name appears.
 */
static void meet_change(const visit *self, uint32_t branch_id, const held *earlier)
{
    branch *on = branch_at(self->loops, branch_id);
    const sm_link *link = find_next_link(on);
    if (on->reached.rounds < ROUNDS_WITH_CHAINED_LINKS || !earlier ||
        !only_lacks_names(self->loops, self->page, &earlier->page)) {
        release(self, on);
    } else if (link) {
        on->became_file = !sm_str_ends_with(link->url, SM_STR("/"));
        step(self, branch_id);
    } else {
        end_without_next_name(self, branch_id);
    }
}

static void visit_probe(const visit *self, uint32_t branch_id)
{
    branch *on = branch_at(self->loops, branch_id);
    folder here = *folder_at(self->loops, self->id);
    sm_str url = sm_without_final_slash(self->page->url);
    if (here.is_guess) {
        if (on->awaits_unlisted)
            visit_unlisted(self, on);
        else if (here.names == folder_at(self->loops, on->outermost)->names)
            on->verdict = SM_LOOP_CERTAIN;
        else
            step(self, branch_id);
        return;
    }
    if (!here.names) {
        end_branch(self, branch_id);
        return;
    }
    on->last = hold(self, on);
    if (!on->last)
        return;
    const folder *earlier = find_folder(self->loops, sm_str_take(url, url.len - on->period.len));
    on->became_file = false;
    if (earlier && earlier->names && earlier->names != here.names) {
        meet_change(self, branch_id, earlier->held);
    } else if (url.len > PATH_MAX) {
        on->verdict = SM_LOOP_CERTAIN;
    } else {
        place now = locate(self->loops, self->id);
        now.rounds = SM_MAX(now.rounds, on->reached.rounds);
        on->reached = now;
        step(self, branch_id);
    }
}

static void visit_suspect(const visit *self, place found)
{
    sm_loops *loops = self->loops;
    sm_str period = sm_str_drop(sm_without_final_slash(self->page->url),
                                sm_url_table_url(&loops->folders, found.nearest).len);
    uint64_t key = XXH3_64bits_withSeed(period.ptr, period.len, found.outermost);
    uint32_t id = sm_url_table_add(&loops->branches, (sm_str){(const char *)&key, sizeof key});
    if (id == SM_NO_URL)
        return;
    branch *on = branch_at(loops, id);
    if (on->verdict == SM_LOOP_OPEN) {
        hold(self, on);
    } else if (found.rounds < on->real_rounds) {
        follow(self, self->page);
    } else if (on->verdict == SM_LOOP_ABSENT) {
        *on = (branch){SM_LOOP_OPEN, sm_arena_copy(&loops->arena, period), found.outermost,
                       on->real_rounds, .reached = found};
        on->last = hold(self, on);
        if (!on->last)
            return;
        on->first_suspect = on->last->page.url;
        step(self, id);
    }
}

static void visit_folder(const visit *self, uint64_t names)
{
    sm_loops *loops = self->loops;
    folder *here = folder_at(loops, self->id);
    here->was_visited = true;
    here->names = names;
    here->parent = find_parent(loops, sm_without_final_slash(self->page->url));
    if (here->branch != SM_NO_URL && branch_at(loops, here->branch)->verdict == SM_LOOP_OPEN) {
        visit_probe(self, here->branch);
        return;
    }
    place found = locate(loops, self->id);
    if (found.rounds >= FREE_ROUNDS)
        visit_suspect(self, found);
    else
        follow(self, self->page);
}

sm_status sm_loops_visit(sm_loops *loops, const sm_page *page, sm_buf *follow_now, sm_error *error)
{
    sm_str url = sm_without_final_slash(page->url);
    uint64_t names = hash_names(page);
    bool is_folder = names || sm_str_ends_with(page->url, SM_STR("/"));
    visit self = {loops, page,
                  is_folder ? sm_url_table_add(&loops->folders, url)
                            : sm_url_table_find(&loops->folders, url),
                  follow_now};
    bool only_adds_slash =
        page->redirect.ptr && sm_str_equal(sm_without_final_slash(page->redirect), url);
    /* Where "/a" and "/a/" both answer, the first one stands for the folder. */
    if (self.id == SM_NO_URL || only_adds_slash ||
        (folder_at(loops, self.id)->was_visited && (!names || folder_at(loops, self.id)->names)))
        follow(&self, page);
    else
        visit_folder(&self, names);
    bool failed = sm_url_table_failed(&loops->folders) || sm_url_table_failed(&loops->branches) ||
                  loops->arena.failed || follow_now->failed;
    return failed ? sm_fail_memory(error) : SM_OK;
}

bool sm_loops_is_probe(const sm_loops *loops, sm_str url)
{
    const folder *found = sm_loops_branch_count(loops) ? find_folder(loops, url) : NULL;
    return found && found->branch != SM_NO_URL &&
           (found->is_guess || branch_at(loops, found->branch)->verdict != SM_LOOP_ABSENT);
}

sm_loop_verdict sm_loops_verdict(const sm_loops *loops, uint32_t branch_id, sm_str *first_suspect)
{
    const branch *found = branch_at(loops, branch_id);
    *first_suspect = found->first_suspect;
    return found->verdict;
}
