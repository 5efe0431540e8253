/* The last lines of a crawl. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "command.h"

/* The counters and, if the crawl is incomplete, why and how to go on. */
void cli_print_summary(const cli_call *call, const sm_stats *stats);

/* The largest families of URLs, and the largest cuts with the option that undoes each. */
void cli_print_families(const cli_call *call, const sm_stats *stats);

/* Part of the summary: how a recrawl compares with the earlier crawl. */
void cli_print_changes(const cli_call *call, const sm_stats *stats);

#endif
