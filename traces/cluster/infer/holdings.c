#include "traces/cluster/infer/holdings.h"

#include <stdlib.h>

/* A job's end is in doubt by this share of its run, up to LONGEST_HANDOVER. */
#define HANDOVER_SHARE 0.05
#define LONGEST_HANDOVER (5 * FSIM_MINUTE)

/* While jobs queue, a scheduler keeps coming back to the cluster's size. Levels that it seldom
 * reached are faults of the record, such as suspended jobs or shared nodes, unless they hold real
 * work. Where jobs hardly queued, nothing speaks against the peak. */
#define LEAST_QUEUEING FSIM_HOUR
#define RARE_SHARE_OF_QUEUEING 0.02
#define RARE_SHARE_OF_WORK 0.01

void holdings_add(struct arena *arena, holdings *held, int owner, fsim_span span, double amount)
{
    if (amount <= 0 || span.to <= span.from)
        return;
    PUSH(arena, *held, (struct holding){span.from, amount, owner});
    PUSH(arena, *held, (struct holding){span.to, -amount, owner});
}

void holdings_add_run(struct arena *arena, holdings *held, int owner, const struct job *job,
                      double amount)
{
    if (job->start == TIME_UNKNOWN || job->is_inferred)
        return;
    fsim_time doubt =
        time_min((fsim_time)(HANDOVER_SHARE * (double)job->duration), LONGEST_HANDOVER);
    holdings_add(arena, held, owner, (fsim_span){job->start, job->start + job->duration - doubt},
                 amount);
}

void holdings_add_wait(struct arena *arena, holdings *held, int owner, const struct job *job)
{
    if (job->start == TIME_UNKNOWN || job->start <= job_arrival(job))
        return;
    PUSH(arena, *held, (struct holding){job_arrival(job), 0, owner, 1});
    PUSH(arena, *held, (struct holding){job->start, 0, owner, -1});
}

/* For how long an owner held just so much. */
struct stay {
    int64_t owner, level;
    double time;
};

struct course {
    double now, queueing, work;
    int queued;
    fsim_time since;
    double time_above, work_above; /* of the levels that were passed, from the top */
    bool settled;
};

struct profile {
    struct arena *arena;
    struct course *courses; /* by owner */
    struct names *keys;     /* numbered as `stays` */
    VECTOR(struct stay) stays;
};

static void follow(struct profile *profile, const struct holding *event)
{
    struct course *course = &profile->courses[event->owner];
    int64_t key[] = {event->owner, (int64_t)ceil(course->now - 1e-4)};
    if (key[1] > 0 && event->time > course->since) {
        double time = (double)(event->time - course->since);
        size_t index = (size_t)names_add_n(profile->keys, key, sizeof key);
        if (index < profile->stays.count)
            profile->stays.items[index].time += time;
        else
            PUSH(profile->arena, profile->stays, (struct stay){key[0], key[1], time});
        course->queueing += course->queued ? time : 0;
        course->work += time * (double)key[1];
    }
    course->now += event->change;
    course->queued += event->queued;
    course->since = event->time;
}

static int in_time(const void *first, const void *second)
{
    const struct holding *a = first;
    const struct holding *b = second;
    return (a->time > b->time) - (a->time < b->time);
}

static int highest_first(const void *first, const void *second)
{
    const struct stay *a = first;
    const struct stay *b = second;
    return (a->level < b->level) - (a->level > b->level);
}

static void descend(struct course *course, struct height *height, const struct stay *stay)
{
    if (!height->peak)
        *height = (struct height){stay->level, stay->level};
    course->work_above += course->time_above * (double)(height->sustained - stay->level);
    course->settled |= course->queueing < (double)LEAST_QUEUEING ||
                       course->time_above > RARE_SHARE_OF_QUEUEING * course->queueing ||
                       course->work_above > RARE_SHARE_OF_WORK * course->work;
    if (!course->settled)
        height->sustained = stay->level;
    course->time_above += stay->time;
}

struct height *holdings_heights(struct arena *arena, holdings *held, int owners)
{
    struct profile profile = {arena, NEW_ARRAY(arena, struct course, owners), names_create(arena)};
    RESERVE(arena, profile.stays, 1);
    if (held->count)
        qsort(held->items, held->count, sizeof *held->items, in_time);
    for (size_t i = 0; i < held->count; i++)
        follow(&profile, &held->items[i]);
    if (profile.stays.count)
        qsort(profile.stays.items, profile.stays.count, sizeof *profile.stays.items, highest_first);
    struct height *heights = NEW_ARRAY(arena, struct height, owners);
    for (size_t i = 0; i < profile.stays.count; i++) {
        const struct stay *stay = &profile.stays.items[i];
        descend(&profile.courses[stay->owner], &heights[stay->owner], stay);
    }
    return heights;
}
