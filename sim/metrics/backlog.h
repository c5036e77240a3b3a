/* Who was queued and for what, and which nodes were partly held, step by step through a timeline.
 * What is kept has a bound, however many users and nodes there are. */
#ifndef METRICS_BACKLOG_H
#define METRICS_BACKLOG_H

#include "metrics/timeline.h"

/* The first four each divide the GPUs that waiting jobs ask for. The last divides the GPUs that
 * are left over on partly held nodes. */
enum backlog_view {
    BACKLOG_TEAMS,
    BACKLOG_USERS,
    BACKLOG_SIZES,
    BACKLOG_REASONS,
    BACKLOG_NODES,
    BACKLOG_VIEWS
};

/* So many of the worst day's largest rows always keep their steps. */
enum { BACKLOG_LEADERS = 8 };

struct backlog_step {
    size_t number;
    double gpu_hours;
};

struct backlog_row {
    size_t number; /* of the team, user, size class, reason or node */
    const char *name;
    double worst_day;                  /* in GPU-hours */
    VECTOR(struct backlog_step) steps; /* those that are not 0; none if they went to `others` */
};

struct backlog_table {
    VECTOR(struct backlog_row) rows; /* the largest on the worst day first */
    struct backlog_row others;       /* what the rows leave out, of that day and of each step */
};

struct backlog {
    /* The steps, `last` included, of the 24 hours in which most was queued. They are the whole
     * window if that is shorter, or if nothing was. */
    size_t first, last;
    struct backlog_table tables[BACKLOG_VIEWS];
};

struct backlog_log;

/* Beyond its leaders, a table keeps rows' steps until it has `most_steps`. */
struct backlog_log *backlog_begin(struct arena *arena, const struct site *site,
                                  const struct timeline *timeline, size_t most_steps);

/* These take an observer's calls. */
void backlog_add_interval(struct backlog_log *log, fsim_span span, const struct fleet *fleet);
void backlog_add_queued(struct backlog_log *log, fsim_time now, const fsim_job *job,
                        fsim_gpus gpus);
void backlog_add_held(struct backlog_log *log, fsim_time now, const piece_list *pieces, int sign);

/* Once the replay has ended, and its timeline is whole. */
struct backlog *backlog_finish(struct arena *arena, struct backlog_log *log);

#endif
