/* A made-up site whose record comes from a replay, so that the truth behind it is known. */
#ifndef TESTS_SUPPORT_RECORDED_SITE_H
#define TESTS_SUPPORT_RECORDED_SITE_H

#include "support/worked.h"

enum { SITE_DAY = 86400, SITE_DAYS = 16, SITE_GPUS = 32 };

/* For a cluster file, before any further keys. */
#define SITE_NODES "'nodes': [{'names': 'n[1-4]', 'gpus': 8}]"
#define SITE_POOL "'pool': true, 'nodes': [{'names': 'pool', 'gpus': 32}]"

/* Seeded jobs of `users` users that offer that load, replayed under `stack` on a cluster with those
 * keys. Writes them with their starts as record.csv and record.swf, beside trace.csv, cluster.json
 * and out/real. */
void record_made_up_site(int seed, double load, int users, const char *keys, const char *stack);

#endif
