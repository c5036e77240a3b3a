#include "metrics/jackknife.h"

#include "base/datetime.h"
#include "metrics/group.h"
#include "metrics/waits.h"

enum { LEAST_BLOCKS = 4, MOST_BLOCKS = 12 };

struct block {
    size_t jobs;
    double waited;
};

struct jackknife {
    struct arena *arena;
    fsim_span submits;
    size_t count;
    struct block *blocks, all;
    VECTOR(struct wait) waits; /* those above 0, owned by their blocks */
};

size_t jackknife_blocks(fsim_span submits)
{
    int64_t weeks = (submits.to - submits.from + WEEK / 2) / WEEK;
    return (size_t)time_min(time_max(weeks, LEAST_BLOCKS), MOST_BLOCKS);
}

struct jackknife *jackknife_create(struct arena *arena, fsim_span submits, size_t blocks)
{
    struct jackknife *jackknife = NEW(arena, struct jackknife);
    *jackknife = (struct jackknife){arena, submits, blocks, NEW_ARRAY(arena, struct block, blocks)};
    return jackknife;
}

static void on_job(void *context, const struct job_result *result)
{
    struct jackknife *jackknife = context;
    fsim_span span = jackknife->submits;
    if (!fsim_submitted_in(span, result->job->submit) || result->ending == ENDED_NEVER_STARTED)
        return;
    size_t at = (size_t)((result->job->submit - span.from) /
                         ((span.to - span.from) / (fsim_time)jackknife->count + 1));
    fsim_time wait = job_wait(result);
    jackknife->blocks[at].jobs++;
    jackknife->blocks[at].waited += (double)wait;
    jackknife->all.jobs++;
    jackknife->all.waited += (double)wait;
    if (wait)
        PUSH(jackknife->arena, jackknife->waits, (struct wait){wait, at});
}

struct observer jackknife_observer(struct jackknife *jackknife)
{
    return (struct observer){jackknife, .job = on_job};
}

/* The mean wait and its 95th percentile, in milliseconds. Each job of that block has the weight
 * `halves`, and any other has 2. */
static struct wait_shift weighted(const struct jackknife *jackknife, const struct wait *sorted,
                                  size_t block, size_t halves)
{
    struct block all = jackknife->all;
    struct block own = jackknife->blocks[block];
    size_t total = 2 * (all.jobs - own.jobs) + halves * own.jobs;
    double waited = 2 * (all.waited - own.waited) + (double)halves * own.waited;
    size_t rank = percentile_rank(total, 95);
    size_t at = jackknife->waits.count;
    for (size_t below = total; at; at--)
        if ((below -= sorted[at - 1].owner == block ? halves : 2) < rank)
            break;
    return (struct wait_shift){{waited / (double)total, at ? (double)sorted[at - 1].length : 0}};
}

const struct wait_shift *jackknife_finish(struct jackknife *jackknife, struct arena *arena)
{
    struct wait_shift *shifts = NEW_ARRAY(arena, struct wait_shift, jackknife->count);
    const struct wait *sorted =
        waits_sorted(jackknife->arena, jackknife->waits.items, jackknife->waits.count);
    for (size_t block = 0; jackknife->all.jobs && block < jackknife->count; block++) {
        struct wait_shift less = weighted(jackknife, sorted, block, 1);
        struct wait_shift more = weighted(jackknife, sorted, block, 3);
        for (size_t figure = 0; figure < COUNT_OF(more.of); figure++)
            shifts[block].of[figure] = (more.of[figure] - less.of[figure]) / (double)FSIM_SECOND;
    }
    return shifts;
}
