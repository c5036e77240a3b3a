#include "traces/formats/kube/evictions.h"

#include "traces/formats/kube/families.h"

/* Else its user deleted it and submitted it anew, a JobSet began again after a failure, or a
 * notebook was stopped for the night. */
static bool was_readmitted(const struct gang *earlier, const struct gang *later)
{
    const struct pod *a = earlier->members->pod, *b = later->members->pod;
    const struct plan *plan = pod_workload_plan(b);
    if (b->job && owner_is(b->job, "Job") && b->job->created != TIME_UNKNOWN)
        return b->job->created <= earlier->run.from;
    if (plan)
        return plan->lost.count;
    return b->job_class == FSIM_BATCH && ((*a->workload && a->workload == b->workload) ||
                                          (*a->owner.uid && a->owner.uid == b->owner.uid));
}

/* A pod that fails by itself stays until its job is deleted. */
static bool vanished_before(const struct gang *earlier, const struct gang *later)
{
    bool vanished =
        gang_has_started(earlier) && later->members->generation > earlier->members->generation;
    for (size_t i = 0; i < earlier->count; i++) {
        const struct pod *pod = earlier->members[i].pod;
        vanished &= pod->gone && pod->sure_end <= later->created;
    }
    return vanished;
}

static void follow(struct gang *earlier, struct gang *later)
{
    earlier->is_continued = true;
    earlier->state = "PREEMPTED";
    later->submit = earlier->run.to;
}

static bool tie_attempts(struct gang *gangs, size_t count, struct trace *trace)
{
    bool any = false;
    for (struct gang *later = gangs + 1; later < gangs + count; later++) {
        struct gang *earlier = later - 1;
        fsim_time end = time_min(earlier->run.to, later->created);
        if (!vanished_before(earlier, later) || end < earlier->run.from ||
            (gang_has_started(later) && later->run.from < end))
            continue;
        if (was_readmitted(earlier, later)) {
            earlier->run.to = end;
            follow(earlier, later);
            any = true;
        } else if (!later->members->pod->job || later->members->pod->job->created == TIME_UNKNOWN) {
            text_note(trace->arena, &trace->assumptions,
                      "Where pods were deleted and made again, and nothing shows that their job "
                      "lived on, it was submitted anew and not evicted.");
        }
    }
    return any;
}

/* Kueue tells only how long they held their quota in all, and when the first of them ended. Each is
 * taken to have waited as long for its pods to be placed as the last admission did. */
static void infer_attempts(struct arena *arena, gang_list *gangs, size_t first,
                           const struct plan *plan)
{
    const struct lost_admissions *lost = &plan->lost;
    size_t count = (size_t)lost->count, later = gangs->count - first;
    struct gang next = gangs->items[first];
    fsim_time until =
        gang_has_started(&next) ? time_min(lost->last_end, next.run.from) : lost->last_end;
    if (until < next.submit)
        return;
    fsim_time each = time_min(lost->held, until - next.submit) / lost->count;
    fsim_time placing = gang_has_started(&next) ? next.run.from - until : 0;
    fsim_time latest = until - (lost->count - 1) * each;
    fsim_time first_end = lost->first_end == TIME_UNKNOWN || !gang_has_started(&next)
                              ? latest
                              : time_min(time_max(lost->first_end, next.submit + each), latest);
    RESERVE(arena, *gangs, gangs->count + count);
    struct gang *attempts = gangs->items + first;
    memmove(attempts + count, attempts, later * sizeof *attempts);
    gangs->count += count;
    next.is_inferred = true;
    next.unfinished = false;
    for (size_t i = 0; i < count; i++) {
        attempts[i] = next;
        attempts[i].run.to = first_end + (fsim_time)i * (each + (latest - first_end) / lost->count);
        attempts[i].run.from = attempts[i].run.to - time_max(each - placing, 0);
    }
    for (size_t i = 0; i < count; i++)
        follow(&attempts[i], &attempts[i + 1]);
}

/* As in Slurm's traces, a job that has run is not also one that never started. */
static void drop_idle_waits(gang_list *gangs, size_t first, struct trace *trace)
{
    size_t kept = first;
    for (size_t i = first; i < gangs->count; i++) {
        const struct gang *gang = &gangs->items[i];
        const struct plan *plan = pod_workload_plan(gang->members->pod);
        struct gang *earlier = kept > first ? &gangs->items[kept - 1] : NULL;
        bool has_run = earlier && earlier->is_continued;
        if (gang_has_started(gang) || (!has_run && gang->run.to > gang->submit)) {
            gangs->items[kept++] = *gang;
            continue;
        }
        for (size_t member = 0; member < gang->count; member++)
            trace_tally(trace, has_run ? ROW_MERGED : ROW_DROPPED,
                        has_run ? "pod of an evicted job that did not run again"
                                : "never started: did not wait",
                        0);
        if (has_run) {
            earlier->is_continued = false;
            earlier->state = plan ? plan->lost.outcome : earlier->state;
        }
    }
    gangs->count = kept;
}

void evictions_find(struct arena *arena, gang_list *gangs, size_t first, struct trace *trace)
{
    const struct gang *gang = &gangs->items[first];
    const struct plan *plan = pod_workload_plan(gang->members->pod);
    bool is_of_last_admission =
        plan && (!gang_has_started(gang) ||
                 (plan->admitted != TIME_UNKNOWN && gang->run.to >= plan->admitted));
    if (!tie_attempts(gangs->items + first, gangs->count - first, trace) && is_of_last_admission &&
        plan->lost.count) {
        infer_attempts(arena, gangs, first, plan);
        text_note(trace->arena, &trace->assumptions,
                  "The pods of evicted attempts are gone. A Workload tells their number and their "
                  "time in all, which is shared evenly among them.");
    }
    drop_idle_waits(gangs, first, trace);
}
