/* Comparisons small enough to work out by hand, run as a user would run them. */
#ifndef TESTS_SUPPORT_WORKED_H
#define TESTS_SUPPORT_WORKED_H

#include "support/test.h"

/* One node, n1. */
#define ONE_NODE(gpus) "{\"nodes\": [{\"names\": \"n1\", \"gpus\": " #gpus "}]}"

/* Writes trace.csv and cluster.json. In `cluster`, ' stands for ". */
void worked_inputs(const char *trace, const char *cluster);

/* `fleetsim compare` on those, with -o out, and no replicas unless `arguments` asks for some. It
 * must succeed; this gives its results. */
const cJSON *worked_compare(const char *arguments);

/* It must end with that status; this gives its standard error. */
const char *worked_failure(int status, const char *arguments);

/* From that policy's part of the last results. The item must exist; null is NAN. */
const cJSON *worked_item(const char *label, const char *path);
double worked_figure(const char *label, const char *path);
const char *worked_text(const char *label, const char *path);

/* An array of texts, with a line break after each. */
const char *worked_lines(const cJSON *texts);

/* A column of out/LABEL/FILE, with spaces between the cells and "-" for an empty one. */
const char *worked_column(const char *label, const char *file, const char *column);

#define ASSERT_JOBS(label, column, cells)                                                          \
    ck_assert_str_eq(worked_column(label, "jobs.csv", column), cells)
#define ASSERT_RUNS(label, column, cells)                                                          \
    ck_assert_str_eq(worked_column(label, "runs.csv", column), cells)
#define ASSERT_STARTS(label, cells) ASSERT_JOBS(label, "start", cells)
#define ASSERT_FIGURE(label, path, wanted) ASSERT_NEAR(worked_figure(label, path), wanted)

#endif
