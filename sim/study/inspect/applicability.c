#include "cluster/quotas.h"
#include "study/inspect/inspect.h"

#include <string.h>

/* What the jobs give a policy to act on. Amounts are GPU-hours. */
struct evidence {
    struct arena *arena;
    const struct cluster *cluster;
    double all, measured, gpus_used_known, io_wait_known;
    double interactive, interactive_with_spans;
    double small, small_with_memory; /* not batch, and on one GPU at most */
    size_t jobs, with_limit, with_start, with_team, on_several_gpus;
    const struct job *first;
    bool owners_differ, priorities_differ, from_slurm;
};

struct judgement {
    const char *verdict, *reason;
};

static double if_known(const struct trace *trace, size_t job, enum figure figure, double hours)
{
    return isnan(trace_figure(trace, job, figure)) ? 0 : hours;
}

static void add_job(struct evidence *found, const struct inspection *subject, size_t index)
{
    const struct trace *trace = subject->trace;
    const struct job *job = &trace->jobs.items[index];
    if (!found->jobs++)
        found->first = job;
    const struct job *first = found->first;
    double hours = trace_job_gpu_hours(trace, job);
    found->all += hours;
    found->measured += if_known(trace, index, subject->signal, hours);
    found->gpus_used_known += if_known(trace, index, FIGURE_GPUS_USED, hours);
    found->io_wait_known += if_known(trace, index, FIGURE_IO_WAIT, hours);
    if (job->job_class == FSIM_INTERACTIVE) {
        found->interactive += hours;
        if (trace_idle(trace, index).spans || trace_figure(trace, index, subject->signal) == 0)
            found->interactive_with_spans += hours;
    }
    if (job->job_class != FSIM_BATCH && job->gpus <= 1) {
        found->small += hours;
        found->small_with_memory += if_known(trace, index, FIGURE_GPU_MEM_GB, hours);
    }
    found->with_limit += job->time_limit != FSIM_NEVER;
    found->with_start += job->start != TIME_UNKNOWN;
    found->with_team += job->team != 0;
    found->on_several_gpus += job->gpus > 1;
    found->owners_differ |= job->user != first->user || job->team != first->team;
    found->priorities_differ |= job->priority != first->priority;
}

/* `what` reads on from a percentage. */
static struct judgement by_coverage(const struct evidence *found, double part, double whole,
                                    const char *what, const char *remedy)
{
    double share = whole > 0 ? part / whole : 0;
    const char *amount = share >= 1 ? "all" : arena_format(found->arena, "%.1f%%", 100 * share);
    const char *fact = arena_format(found->arena, "%s of %s", share > 0 ? amount : "none", what);
    if (share >= 0.5)
        return (struct judgement){"yes", fact};
    return (struct judgement){share > 0 ? "partly" : "no",
                              arena_format(found->arena, "%s; %s", fact, remedy)};
}

static struct judgement judge_owners(const struct evidence *found)
{
    if (!found->owners_differ)
        return (struct judgement){"no", "the jobs name no different users or teams"};
    return (struct judgement){"yes", "the jobs name their users or teams"};
}

static struct judgement judge_time_limits(const struct evidence *found)
{
    return by_coverage(found, (double)found->with_limit, (double)found->jobs,
                       "the jobs have a time limit", "plans rest on the limits");
}

static bool states_slowdown(const struct cluster *cluster)
{
    bool stated = cluster->node_slowdown > 1;
    for (size_t i = 0; i < cluster->levels.count; i++)
        stated |= cluster->levels.items[i].slowdown > 1;
    return stated;
}

static struct judgement judge_levels(const struct evidence *found)
{
    if (!found->on_several_gpus)
        return (struct judgement){"no", "no job has more than one GPU"};
    if (!found->cluster || !found->cluster->levels.count)
        return (struct judgement){"no", "it needs a cluster file with 'levels', such as racks"};
    if (!states_slowdown(found->cluster))
        return (struct judgement){"partly", "spread costs nothing until the cluster file states a "
                                            "'slowdown'"};
    return (struct judgement){"yes", "the cluster file has levels and slowdowns"};
}

static bool has_mig_model(const struct cluster *cluster)
{
    for (size_t i = 0; cluster && i < cluster->models.count; i++)
        if (cluster->models.items[i].profile_count)
            return true;
    return false;
}

static struct judgement judge_small_jobs(const struct evidence *found)
{
    if (found->small == 0)
        return (struct judgement){"no", "no interactive or serving job holds one GPU or less"};
    if (found->small_with_memory > 0 && !has_mig_model(found->cluster))
        return (struct judgement){"no", "it needs a cluster file with a GPU model that has MIG"};
    return by_coverage(found, found->small_with_memory, found->small,
                       "the GPU-hours of small interactive and serving jobs have a memory peak",
                       "join telemetry with --usage");
}

static struct judgement judge_idle_sessions(const struct evidence *found)
{
    if (found->interactive == 0)
        return (struct judgement){"no", "no job is interactive; the cluster file's 'classes' can "
                                        "say which are"};
    if (found->interactive_with_spans == 0)
        return (struct judgement){"partly", "a maximum age only; an idle timeout needs samples, "
                                            "joined with --usage"};
    return by_coverage(found, found->interactive_with_spans, found->interactive,
                       "the interactive GPU-hours have known idle spans",
                       "join samples with --usage");
}

static struct judgement judge_floors(const struct evidence *found)
{
    if (!found->with_team)
        return (struct judgement){"no", "no job names its team"};
    if (!quotas_have_floors(found->cluster))
        return (struct judgement){"no", "they need a cluster file whose teams have a 'floor'"};
    return (struct judgement){"yes", "the cluster file gives teams their floors"};
}

static struct judgement judge_priorities(const struct evidence *found)
{
    if (!found->priorities_differ)
        return (struct judgement){"no", "all jobs have the same priority"};
    if (found->from_slurm)
        return (struct judgement){"partly", "Slurm's Priority is the one at a job's start, and may "
                                            "hold its age and fair share"};
    return (struct judgement){"yes", "the jobs differ in priority"};
}

static struct judgement judge_gpus_used(const struct evidence *found)
{
    return by_coverage(found, found->gpus_used_known, found->all,
                       "the GPU-hours say how many GPUs did any work",
                       "join telemetry with --usage");
}

static struct judgement judge_io_wait(const struct evidence *found)
{
    return by_coverage(found, found->io_wait_known, found->all, "the GPU-hours have an io_wait",
                       "join it with --usage");
}

static struct judgement judge_utilization(const struct evidence *found)
{
    return by_coverage(found, found->measured, found->all, "the GPU-hours have measured use",
                       "join telemetry with --usage");
}

static struct judgement judge_validation(const struct evidence *found)
{
    return by_coverage(found, (double)found->with_start, (double)found->jobs,
                       "the jobs have a recorded start", "validation needs them");
}

static struct judgement (*const JUDGES[])(const struct evidence *found) = {
    [FSIM_NEEDS_OWNERS] = judge_owners,
    [FSIM_NEEDS_TIME_LIMITS] = judge_time_limits,
    [FSIM_NEEDS_LEVELS] = judge_levels,
    [FSIM_NEEDS_SMALL_JOBS] = judge_small_jobs,
    [FSIM_NEEDS_IDLE_SESSIONS] = judge_idle_sessions,
    [FSIM_NEEDS_FLOORS] = judge_floors,
    [FSIM_NEEDS_PRIORITIES] = judge_priorities,
    [FSIM_NEEDS_GPUS_USED] = judge_gpus_used,
    [FSIM_NEEDS_IO_WAIT] = judge_io_wait,
};

/* Those that evict come last, as the stronger remedy. */
static const char *modules_with(struct arena *arena, const struct registry *registry,
                                fsim_need need)
{
    text_list names = {0};
    for (int evicts = 0; evicts <= 1; evicts++)
        for (size_t i = 0; i < registry->modules.count; i++) {
            const fsim_module *module = registry->modules.items[i];
            if (module->need == need && (module->victims != NULL) == evicts)
                PUSH(arena, names, module->name);
        }
    return text_join(arena, &names, ", ");
}

static struct answerable answer(const char *question, struct judgement judgement)
{
    return (struct answerable){question, judgement.verdict, judgement.reason};
}

answerable_list inspect_policies(struct arena *arena, const struct inspection *subject)
{
    struct evidence found = {arena, subject->cluster};
    found.from_slurm = !strcmp(subject->trace->format, "sacct");
    for (size_t i = 0; i < subject->trace->jobs.count; i++)
        if (inspection_covers(subject, i))
            add_job(&found, subject, i);
    answerable_list answers = {0};
    for (fsim_need need = FSIM_NEEDS_OWNERS; need < COUNT_OF(JUDGES); need++)
        PUSH(arena, answers,
             answer(modules_with(arena, subject->registry, need), JUDGES[need](&found)));
    PUSH(arena, answers, answer("busy against idle", judge_utilization(&found)));
    PUSH(arena, answers, answer("recorded waits", judge_validation(&found)));
    return answers;
}
