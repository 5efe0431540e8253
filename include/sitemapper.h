/*
 * libsitemapper: crawl a site and receive one page value per URL.
 *
 * Fill an sm_config, make an sm_crawl, add writers, run. The library never prints or exits and
 * keeps no global state. A program that uses it should ignore SIGPIPE.
 */
#ifndef SITEMAPPER_H
#define SITEMAPPER_H

#include "sitemapper/check.h"
#include "sitemapper/config.h"
#include "sitemapper/core.h"
#include "sitemapper/crawl.h"
#include "sitemapper/diff.h"
#include "sitemapper/download.h"
#include "sitemapper/format.h"
#include "sitemapper/frontier.h"
#include "sitemapper/options.h"
#include "sitemapper/page.h"
#include "sitemapper/report.h"
#include "sitemapper/shared.h"
#include "sitemapper/stats.h"
#include "sitemapper/store.h"
#include "sitemapper/visited.h"
#include "sitemapper/writer.h"

#endif
