#include "crawl/traps/cuts.h"

#include <inttypes.h>
#include <math.h>

enum {
    ALLOWANCE = 200,
    MARKED_ALLOWANCE = 16,
    /* Once a path or a site as a whole has been dry for so long, its families get less. */
    SHARED_ALLOWANCE = 250,
    LEAST_ALLOWANCE = 8,
};

/* Replies come late, so once a few have brought nothing, those that are awaited count too. */
static bool is_spent(const sm_family_node *family, uint64_t dry, uint64_t allowance)
{
    return dry >= SM_MIN(allowance / 8, (uint64_t)LEAST_ALLOWANCE) &&
           dry + family->awaited >= allowance;
}

static uint64_t allowance_of(const sm_family_node *family, uint64_t base, uint64_t yield)
{
    for (const sm_family_node *above = family; above; above = above->parent) {
        if (is_spent(above, above->dry_below, SHARED_ALLOWANCE))
            base = SM_MIN(base, LEAST_ALLOWANCE + 16 * yield);
    }
    uint64_t earned = SM_MIN(4 * yield, (uint64_t)(60 * sqrt((double)yield)));
    return base + earned + family->grace + family->totals[SM_TOTAL_LISTED];
}

static bool is_cut_as_marked(const sm_family_node *family)
{
    /* Its own new pages are of another kind, and say little about the marked ones. */
    uint64_t yield = family->totals[SM_TOTAL_YIELD] - family->own[SM_TOTAL_NEW] * 3 / 4;
    return is_spent(family, family->dry_marked, allowance_of(family, MARKED_ALLOWANCE, yield));
}

bool sm_family_is_cut(const sm_family_node *family, bool is_doubtful)
{
    if (!is_doubtful)
        return family->totals[SM_TOTAL_NEW] == 0 && is_cut_as_marked(family);
    uint64_t yield =
        family->series.is_generated ? family->series.yield : family->totals[SM_TOTAL_YIELD];
    return is_cut_as_marked(family) ||
           is_spent(family, family->dry, allowance_of(family, ALLOWANCE, yield));
}

void sm_family_explain_cut(const sm_family_node *family, sm_buf *out)
{
    if (is_cut_as_marked(family))
        sm_buf_printf(out, "%" PRIu64 " requests were marked %s or missing, and led to nothing new",
                      family->dry_marked, family->mark);
    else
        sm_buf_printf(out, "the last %" PRIu64 " requests brought nothing new%s", family->dry,
                      family->series.is_generated ? " but what made-up URLs also bring" : "");
}

/* Of n URLs, the square root of n are samples: few enough to end, however many links each adds. */
bool sm_family_take_sample(sm_family_node *family)
{
    bool is_due = family->samples * family->samples < ++family->refused;
    family->samples += is_due;
    return is_due;
}

void sm_family_grant_grace(sm_family_node *family)
{
    family->grace = SM_MAX(family->grace, SM_MIN(family->waiting, (uint64_t)SM_MAX_GRACE));
}

void sm_family_note_request(sm_family_node *family)
{
    for (; family; family = family->parent)
        family->awaited++;
}

void sm_family_note_reply(sm_family_node *family)
{
    family->requests++;
    for (; family; family = family->parent)
        family->awaited -= family->awaited > 0;
}

void sm_family_note_dry(sm_family_node *family, const char *mark)
{
    family->dry++;
    family->dry_marked += mark != NULL;
    family->mark = mark ? mark : family->mark;
    for (sm_family_node *above = family; above && family->feeds; above = above->parent)
        above->dry_below++;
}

void sm_family_reopen(sm_family_node *family)
{
    family->dry = family->dry_marked = 0;
}

static void add_to_total(sm_family_node *family, sm_family_total total, uint64_t amount)
{
    family->totals[total] += amount;
    if (total == SM_TOTAL_UNMARKED)
        sm_family_origin(family)->unmarked += amount;
    if (total != SM_TOTAL_YIELD)
        return;
    sm_family_reopen(family);
    family->refused = family->samples = 0;
    family->is_final = false;
    for (; family; family = family->parent)
        family->dry_below = 0;
}

void sm_family_count(sm_family_node *family, sm_family_total total, sm_buf *news)
{
    add_to_total(family, total, 1);
    uint64_t untold = ++family->own[total] - family->told[total];
    if (!news || !family->example.ptr || untold <= family->told[total] / 4)
        return;
    family->told[total] += untold;
    sm_buf_printf(news, "%d %" PRIu64 " %.*s\n", total, untold, SM_STR_ARG(family->example));
}

void sm_families_learn(sm_families *families, sm_str line)
{
    uint64_t total, amount;
    sm_url url;
    if (sm_str_to_u64(sm_str_cut(&line, ' '), &total) && total < SM_TOTAL_COUNT &&
        sm_str_to_u64(sm_str_cut(&line, ' '), &amount) && sm_url_split(line, &url))
        add_to_total(sm_families_find(families, &url), (sm_family_total)total, amount);
}
