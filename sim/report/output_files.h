/* The files of each policy: LABEL/jobs.csv, runs.csv and timeline.csv. It also keeps what the
 * page draws beyond results.json. */
#ifndef REPORT_OUTPUT_FILES_H
#define REPORT_OUTPUT_FILES_H

#include "base/output_folder.h"
#include "metrics/backlog.h"
#include "metrics/bill.h"
#include "metrics/node_map.h"
#include "metrics/overhang.h"
#include "metrics/wait_curve.h"
#include "study/run/compare.h"

struct record {
    struct timeline *timeline;
    struct node_map *map;
    struct wait_curve waits;
    struct overhang overhang;
    struct bill *bill; /* NULL without prices */
    struct backlog *backlog;
};

struct records {
    const struct output_folder *folder;
    struct record *by_stack; /* once the comparison has run */
};

struct records *records_create(struct arena *arena, const struct output_folder *folder,
                               size_t stacks);
struct recorder records_recorder(struct records *records);

#endif
