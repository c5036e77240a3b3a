/* Sorting the jobs into groups: by owner, by size and by how they ended. */
#include "study/inspect/group.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { OUTCOME_RUNNING = 8, OUTCOME_OTHER, OUTCOME_UNSTATED };

static const char *const OUTCOME_NAMES[] = {
    "completed", "failed",   "timed out", "cancelled", "out of memory", "node failure",
    "preempted", "requeued", "running",   "other",     "not stated",    NULL};

/* The words of Slurm, Kubernetes and the published traces, in the order of OUTCOME_NAMES. In PAI's
 * tables, "Terminated" is success. */
static const char *const OUTCOME_STATES[OUTCOME_OTHER] = {
    "COMPLETED,COMPLETE,SUCCEEDED,SUCCESS,PASS,TERMINATED,FINISHED,DONE",
    "FAILED,FAIL,FAILURE,ERROR",
    "TIMEOUT,DEADLINE",
    "CANCELLED,CANCELED,KILLED",
    "OUT_OF_MEMORY,OUT_OF_ME,OOM,OOMKILLED",
    "NODE_FAIL,BOOT_FAIL",
    "PREEMPTED,EVICTED",
    "REQUEUED",
    "RUNNING,SUSPENDED",
};

typedef VECTOR(struct use_group) group_list;

struct census {
    const struct inspection *subject;
    const struct trace *trace;
    struct use_group overall;
    group_list groups[DIMENSIONS];
    int *outcomes; /* by the trace's states */
    struct recorded_waits waits;
};

/* By the first word, for the sake of "CANCELLED by 1002". */
static int outcome_of(struct arena *arena, const char *state)
{
    const char *word = arena_text_n(arena, state, strcspn(state, " "));
    for (int outcome = 0; outcome < OUTCOME_OTHER; outcome++) {
        text_list known = text_split(arena, OUTCOME_STATES[outcome], ',');
        for (size_t i = 0; i < known.count; i++)
            if (!strcasecmp(word, known.items[i]))
                return outcome;
    }
    return *state ? OUTCOME_OTHER : OUTCOME_UNSTATED;
}

static group_list groups_of_names(struct arena *arena, const struct names *names)
{
    group_list groups = {0};
    for (int i = 0; i < names_count(names); i++)
        PUSH(arena, groups, (struct use_group){.name = names_text(names, i)});
    return groups;
}

static group_list groups_of_words(struct arena *arena, const char *const *words)
{
    group_list groups = {0};
    for (; *words; words++)
        PUSH(arena, groups, (struct use_group){.name = *words});
    return groups;
}

static group_list groups_of_sizes(struct arena *arena)
{
    group_list groups = {0};
    for (int i = 0; i < SIZE_CLASSES; i++)
        PUSH(arena, groups, (struct use_group){.name = size_class_name(arena, i)});
    return groups;
}

static struct census census_create(struct arena *arena, const struct inspection *subject)
{
    const struct trace *trace = subject->trace;
    struct census census = {.subject = subject,
                            .trace = trace,
                            .waits = inspect_waits(arena, subject),
                            .groups = {[BY_TEAM] = groups_of_names(arena, trace->teams),
                                       [BY_USER] = groups_of_names(arena, trace->users),
                                       [BY_PARTITION] = groups_of_names(arena, trace->partitions),
                                       [BY_CLASS] = groups_of_words(arena, CLASS_NAMES),
                                       [BY_SIZE] = groups_of_sizes(arena),
                                       [BY_OUTCOME] = groups_of_words(arena, OUTCOME_NAMES)},
                            .outcomes = NEW_ARRAY(arena, int, names_count(trace->states))};
    for (int i = 0; i < names_count(trace->states); i++) {
        struct arena *scratch = arena_child(arena);
        census.outcomes[i] = outcome_of(scratch, names_text(trace->states, i));
        arena_destroy(scratch);
    }
    return census;
}

struct memberships {
    struct use_group *groups[DIMENSIONS + 1];
};

static struct memberships memberships_of(struct census *census, const struct job *job)
{
    const int numbers[DIMENSIONS] = {
        [BY_TEAM] = job->team,
        [BY_USER] = job->user,
        [BY_PARTITION] = job->partition,
        [BY_CLASS] = job->job_class,
        [BY_OUTCOME] = job->unfinished ? OUTCOME_RUNNING : census->outcomes[job->state],
        [BY_SIZE] = size_class_of(gpus_from_number(trace_job_gpus(census->trace, job)))};
    struct memberships memberships = {.groups[DIMENSIONS] = &census->overall};
    for (int by = 0; by < DIMENSIONS; by++)
        memberships.groups[by] = &census->groups[by].items[numbers[by]];
    return memberships;
}

static void add_jobs(struct census *census, struct use_reader *reader)
{
    for (size_t i = 0; i < census->trace->jobs.count; i++) {
        if (!inspection_covers(census->subject, i))
            continue;
        struct memberships memberships = memberships_of(census, &census->trace->jobs.items[i]);
        struct job_use use = use_of_job(reader, i);
        for (size_t j = 0; j < COUNT_OF(memberships.groups); j++)
            use_group_add_job(memberships.groups[j], census->trace, i, &use,
                              census->waits.by_job[i]);
        /* An evicted attempt is no job of its own, but it has an outcome. */
        memberships.groups[BY_OUTCOME]->jobs += census->trace->jobs.items[i].is_continued;
    }
}

/* One sort gives every group its percentiles. */
static void rank_waits(struct census *census)
{
    const struct recorded_waits *waits = &census->waits;
    for (size_t i = 0; i < waits->sorted.count; i++) {
        struct memberships memberships = memberships_of(census, waits->sorted.items[i].job);
        for (size_t j = 0; j < COUNT_OF(memberships.groups); j++)
            use_group_rank_wait(memberships.groups[j], waits->sorted.items[i].wait);
    }
}

static int largest_first(const void *first, const void *second)
{
    const struct use_group *a = first;
    const struct use_group *b = second;
    if (a->gpu_hours != b->gpu_hours)
        return a->gpu_hours > b->gpu_hours ? -1 : 1;
    if (a->jobs != b->jobs)
        return a->jobs > b->jobs ? -1 : 1;
    return strcmp(a->name, b->name);
}

static use_results results_of(struct arena *arena, struct census *census, enum dimension by)
{
    group_list *groups = &census->groups[by];
    use_results results = {0};
    if (by != BY_SIZE)
        qsort(groups->items, groups->count, sizeof *groups->items, largest_first);
    for (size_t i = 0; i < groups->count; i++) {
        if (!groups->items[i].jobs)
            continue;
        struct use_result result = use_group_result(&groups->items[i], census->overall.gpu_hours);
        result.name = arena_text(arena, text_valid(arena, result.name));
        PUSH(arena, results, result);
    }
    return results;
}

const struct recorded_use *inspect_use(struct arena *arena, const struct inspection *subject)
{
    struct arena *scratch = arena_child(arena);
    struct use_reader *reader = use_reader_create(scratch, subject);
    struct census census = census_create(scratch, subject);
    add_jobs(&census, reader);
    rank_waits(&census);
    struct recorded_use *use = NEW(arena, struct recorded_use);
    use->overall = use_group_result(&census.overall, census.overall.gpu_hours);
    use->states_outcomes =
        census.groups[BY_OUTCOME].items[OUTCOME_UNSTATED].jobs < census.overall.jobs;
    for (enum dimension by = 0; by < DIMENSIONS; by++)
        use->groups[by] = results_of(arena, &census, by);
    inspect_idle_holders(arena, subject, reader, use);
    arena_destroy(scratch);
    return use;
}
