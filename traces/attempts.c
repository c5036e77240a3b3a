#include "traces/attempts.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Slurm submits the next attempt as one ends. Elapsed leaves out suspension, so the end may seem
 * earlier. A job that ended by itself can be requeued only while slurmctld remembers it. */
#define LONGEST_SUSPENSION FSIM_DAY
#define MIN_JOB_AGE (5 * FSIM_MINUTE)

/* A job whose id, less any "#2", may be another's too. */
struct namesake {
    int stem;
    size_t job;
};

bool attempt_state_is(const char *state, const char *word)
{
    return strcspn(state, " ") == strlen(word) && !strncasecmp(state, word, strlen(word));
}

static bool was_interrupted(const struct trace *trace, size_t job)
{
    static const char *const STATES[] = {"PREEMPTED", "REQUEUED", "NODE_FAIL", "BOOT_FAIL",
                                         "RESIZING"};
    for (size_t i = 0; i < COUNT_OF(STATES); i++)
        if (attempt_ended_as(trace, job, STATES[i]))
            return true;
    return false;
}

bool attempt_failed(const struct trace *trace, size_t job)
{
    static const char *const STATES[] = {"FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY",
                                         "DEADLINE"};
    for (size_t i = 0; i < COUNT_OF(STATES); i++)
        if (attempt_ended_as(trace, job, STATES[i]))
            return true;
    return was_interrupted(trace, job);
}

static bool comes_before(const struct trace *trace, size_t first, size_t second)
{
    const struct job *a = &trace->jobs.items[first];
    const struct job *b = &trace->jobs.items[second];
    if (a->submit != b->submit)
        return a->submit < b->submit;
    return job_begin(a) != job_begin(b) ? job_begin(a) < job_begin(b) : first < second;
}

/* Otherwise the id was merely used again. */
static bool is_next_attempt(const struct trace *trace, size_t earlier, size_t later)
{
    const struct job *a = &trace->jobs.items[earlier];
    const struct job *b = &trace->jobs.items[later];
    fsim_time end = job_begin(a) + a->duration;
    if (a->user != b->user)
        return false;
    if (was_interrupted(trace, earlier))
        return a->start == TIME_UNKNOWN || b->submit <= end + LONGEST_SUSPENSION;
    return a->start != TIME_UNKNOWN && end <= job_arrival(b) && b->submit <= end + MIN_JOB_AGE;
}

static size_t stem_length(const char *id)
{
    const char *mark = strrchr(id, '#');
    bool numbered = mark && mark[1] && !mark[1 + strspn(mark + 1, "0123456789")];
    return numbered ? (size_t)(mark - id) : strlen(id);
}

static int by_stem_and_time(const void *left, const void *right, void *trace)
{
    const struct namesake *a = left;
    const struct namesake *b = right;
    if (a->stem != b->stem)
        return a->stem < b->stem ? -1 : 1;
    return comes_before(trace, b->job, a->job) - comes_before(trace, a->job, b->job);
}

static void link_namesakes(struct arena *scratch, struct trace *trace)
{
    const struct job *jobs = trace->jobs.items;
    struct names *stems = names_create(scratch);
    VECTOR(struct namesake) all = {0};
    for (size_t i = 0; i < trace->jobs.count; i++)
        if (strchr(jobs[i].id, '#'))
            names_add_n(stems, jobs[i].id, stem_length(jobs[i].id));
    for (size_t i = 0; names_count(stems) && i < trace->jobs.count; i++) {
        int stem = names_find_n(stems, jobs[i].id, stem_length(jobs[i].id));
        if (stem >= 0)
            PUSH(scratch, all, (struct namesake){stem, i});
    }
    if (all.count)
        qsort_r(all.items, all.count, sizeof *all.items, by_stem_and_time, trace);
    for (size_t i = 1; i < all.count; i++) {
        struct namesake earlier = all.items[i - 1];
        struct namesake later = all.items[i];
        if (earlier.stem == later.stem && is_next_attempt(trace, earlier.job, later.job) &&
            !trace_text_number(trace, later.job, TEXT_PREVIOUS_ATTEMPT))
            trace_set_text(trace, later.job, TEXT_PREVIOUS_ATTEMPT, jobs[earlier.job].id);
    }
}

/* By the number of a text: the job that has it as its id, or NO_ATTEMPT. */
static size_t *jobs_by_text(struct arena *arena, const struct trace *trace)
{
    size_t *jobs = NEW_ARRAY(arena, size_t, names_count(trace->texts));
    for (int text = 0; text < names_count(trace->texts); text++)
        jobs[text] = NO_ATTEMPT;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        int text = names_find(trace->texts, trace->jobs.items[i].id);
        if (text > 0)
            jobs[text] = i;
    }
    return jobs;
}

static bool check_links(struct arena *scratch, struct trace *trace, fsim_error *error)
{
    const size_t *previous = attempts_previous(scratch, trace);
    const size_t *named = previous ? jobs_by_text(scratch, trace) : NULL;
    bool warned = false;
    for (size_t i = 0; previous && i < trace->jobs.count; i++) {
        int text = trace_text_number(trace, i, TEXT_PREVIOUS_ATTEMPT);
        const char *id = trace->jobs.items[i].id;
        if (named[text] != NO_ATTEMPT && !comes_before(trace, named[text], i)) {
            error_input(error,
                        "the previous_attempt of job '%.100s' is '%.100s', which is no earlier", id,
                        names_text(trace->texts, text));
            error_remedy(error, "name the attempt that ran before it; or, if the column means "
                                "something else, ignore it with --map previous_attempt=");
            return error_locate(error, trace->inputs.items[0].path, 0);
        }
        if (text && previous[i] == NO_ATTEMPT && !warned) {
            warned = true;
            text_note(
                trace->arena, &trace->warnings,
                "a job is replayed on its own if its previous_attempt is not in the trace, or "
                "is another's too, as for job '%.100s'",
                id);
        }
    }
    return true;
}

bool attempts_link(struct trace *trace, fsim_error *error)
{
    struct arena *scratch = arena_child(trace->arena);
    link_namesakes(scratch, trace);
    bool sound = check_links(scratch, trace, error);
    arena_destroy(scratch);
    return sound;
}

const size_t *attempts_previous(struct arena *arena, const struct trace *trace)
{
    if (!trace_has_text(trace, TEXT_PREVIOUS_ATTEMPT))
        return NULL;
    size_t *previous = NEW_ARRAY(arena, size_t, trace->jobs.count);
    struct arena *scratch = arena_child(arena);
    size_t *unclaimed = jobs_by_text(scratch, trace);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        size_t *named = &unclaimed[trace_text_number(trace, i, TEXT_PREVIOUS_ATTEMPT)];
        previous[i] = *named != NO_ATTEMPT && comes_before(trace, *named, i) ? *named : NO_ATTEMPT;
        if (previous[i] != NO_ATTEMPT)
            *named = NO_ATTEMPT;
    }
    arena_destroy(scratch);
    return previous;
}

const bool *attempts_followed(struct arena *arena, const struct trace *trace)
{
    bool *followed = NEW_ARRAY(arena, bool, trace->jobs.count);
    const size_t *previous = attempts_previous(arena, trace);
    for (size_t i = 0; previous && i < trace->jobs.count; i++)
        if (previous[i] != NO_ATTEMPT)
            followed[previous[i]] = true;
    return followed;
}
