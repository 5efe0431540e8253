#include "analyse/report/tables.h"

/* These follow the overview and the rules. */
static const sm_report_table *const site_tables[] = {
    &sm_statuses_table,  &sm_clicks_table,   &sm_depths_table,         &sm_noindex_table,
    &sm_redirects_table, &sm_pagerank_table, &sm_in_links_table,       &sm_deepest_table,
    &sm_slowest_table,   &sm_largest_table,  &sm_external_hosts_table, &sm_skip_reasons_table,
    &sm_skipped_table,   &sm_families_table,
};

static const sm_report_table *const subject_tables[SM_SUBJECT_TABLE_COUNT] = {
    &sm_subject_table, &sm_path_table, &sm_referrers_table};

size_t sm_site_table_count(void)
{
    return 1 + sm_rule_count + SM_COUNT(site_tables);
}

const sm_report_table *sm_report_table_at(size_t index)
{
    if (index <= sm_rule_count)
        return index ? &sm_rules[index - 1] : &sm_overview_table;
    if (index < sm_site_table_count())
        return site_tables[index - 1 - sm_rule_count];
    index -= sm_site_table_count();
    return index < SM_COUNT(subject_tables) ? subject_tables[index] : NULL;
}

size_t sm_report_table_index(sm_str name)
{
    size_t i = 0;
    while (sm_report_table_at(i) && !sm_str_equal(name, sm_str_of(sm_report_table_at(i)->name)))
        i++;
    return i;
}

const char *sm_report_list_name(size_t index)
{
    const sm_report_table *table = sm_report_table_at(index);
    return table ? table->name : NULL;
}

bool sm_report_rule(size_t index, sm_audit_rule *out)
{
    if (index >= sm_rule_count)
        return false;
    const sm_report_table *rule = &sm_rules[index];
    *out = (sm_audit_rule){rule->name, rule->title, rule->meaning, rule->remedy, rule->severity};
    return true;
}
