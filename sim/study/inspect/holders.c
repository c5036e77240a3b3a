/* The jobs that held the most idle time: why, and what to ask for next time. */
#include "cluster/models.h"
#include "engine/workload/recording.h"
#include "study/inspect/jobs.h"

enum { MOST_HOLDERS = 50, MOST_OF_A_TEAM = 5 };

/* A slice must hold the job's peak memory with this to spare, and stretch it by no more. */
static const double MEMORY_HEADROOM = 1.1, MOST_STRETCH = 1.25;

/* Pauses count from this length, and are worth ending a job for from this share of its run. */
#define LONG_PAUSE FSIM_HOUR
static const double MUCH_OF_A_RUN = 0.25;

struct holder {
    size_t job;
    struct job_use use;
};

typedef VECTOR(struct holder) holder_list;

struct examining {
    struct arena *arena;
    const struct trace *trace;
    const struct use_reader *reader;
};

/* A cause that was measured is named where it accounts for half of the idle time or more. The
 * threshold for the CPU is the same as the ledger's. */
static const char *likely_cause(const struct trace *trace, size_t job, const struct job_use *use)
{
    double half_idle = (1 - use->busy) / 2;
    double between_kernels = 1 - trace_figure(trace, job, FIGURE_GPU_UTIL) / 100;
    double io_wait = trace_figure(trace, job, FIGURE_IO_WAIT) / 100;
    if (trace->jobs.items[job].job_class == FSIM_SERVING)
        return "serving headroom";
    if (trace->jobs.items[job].job_class == FSIM_INTERACTIVE)
        return "idle notebook or shell";
    if (use->busy == 0 || 1 - use->gpus_used >= half_idle)
        return "unused GPUs";
    if (io_wait >= half_idle)
        return "waiting for data";
    if (trace_figure(trace, job, FIGURE_CPU_UTIL) >= 80)
        return isnan(io_wait) ? "CPU or data bound" : "CPU bound";
    if (between_kernels < half_idle)
        return "kernels fill little of a GPU";
    if (trace->jobs.items[job].gpus <= 1 && use->gpu_memory < 0.5)
        return "too small for its GPU";
    return "not known";
}

static double active_share(const struct trace *trace, size_t job)
{
    return recording_active_share(
        &(struct recorded_run){trace->jobs.items[job].duration, trace_idle(trace, job)});
}

static const char *fewer_gpus(const struct examining *examining, const struct holder *holder)
{
    const struct trace *trace = examining->trace;
    double held = trace->jobs.items[holder->job].gpus;
    double used = trace_figure(trace, holder->job, FIGURE_GPUS_USED);
    double working =
        held * fsim_while_active(holder->use.busy, active_share(trace, holder->job), 0);
    double needed = ceil(fmax(fmax(used, working), 1) - 1e-9);
    if (isnan(used) || needed >= held)
        return NULL;
    if (trace_figure(trace, holder->job, FIGURE_GPUS_REQUESTED) <= needed)
        return arena_format(examining->arena,
                            "Do not take whole nodes: it needed %.0f of the %.0f GPUs that it got.",
                            needed, held);
    return arena_format(examining->arena, "Ask for %.0f GPU%s, not %.0f: the rest were not needed.",
                        needed, needed > 1 ? "s" : "", held);
}

/* Kernels stretch where they are wider than the slice, as docs/policies/mig.md has it. */
static const char *slice(const struct examining *examining, const struct holder *holder)
{
    const struct trace *trace = examining->trace;
    const struct job *job = &trace->jobs.items[holder->job];
    double peak = trace_figure(trace, holder->job, FIGURE_GPU_MEM_GB);
    if (job->gpus != 1 || trace_job_gpus(trace, job) != 1 || !(peak > 0))
        return NULL;
    double active = active_share(trace, holder->job);
    double width = fsim_while_active(holder->use.busy, active, 1);
    double in_kernels =
        fsim_while_active(trace_figure(trace, holder->job, FIGURE_GPU_UTIL) / 100, active, width);
    fsim_model model = use_model_of_job(examining->reader, holder->job);
    for (int i = 0; i < model.profile_count; i++) {
        const fsim_profile *profile = model.profiles[i];
        if (profile->fraction < FSIM_GPU && profile->memory_gb >= MEMORY_HEADROOM * peak &&
            1 + width / gpus_as_number(profile->fraction) - in_kernels <= MOST_STRETCH)
            return arena_format(examining->arena,
                                "Ask for a %s MIG slice: its memory peaked at %.1f GB.",
                                profile->name, peak);
    }
    return NULL;
}

/* A mean does not say when a GPU was idle, so this needs the job's idle spans. */
static const char *shorter_run(const struct examining *examining, const struct holder *holder)
{
    const struct job *job = &examining->trace->jobs.items[holder->job];
    struct idle_spans idle = trace_idle(examining->trace, holder->job);
    fsim_time paused = 0;
    for (size_t i = 0; i < idle.count; i++) {
        fsim_time length = time_min(idle.spans[i].to, job->duration) - idle.spans[i].from;
        paused += length >= LONG_PAUSE ? length : 0;
    }
    if ((double)paused < MUCH_OF_A_RUN * (double)job->duration)
        return NULL;
    return arena_format(examining->arena, "%s: it spent %s in pauses of an hour or more.",
                        job->job_class == FSIM_INTERACTIVE ? "Ask for a shorter session"
                                                           : "Hold GPUs only while they work",
                        duration_rounded(time_in_seconds(paused)).text);
}

static const char *next_time(const struct examining *examining, const struct holder *holder)
{
    const struct trace *trace = examining->trace;
    if (trace->jobs.items[holder->job].job_class == FSIM_SERVING)
        return NULL;
    if (holder->use.busy == 0 && !(trace_figure(trace, holder->job, FIGURE_GPU_UTIL) > 0) &&
        !(trace_figure(trace, holder->job, FIGURE_GPU_UTIL_PEAK) > 0) &&
        !(holder->use.gpus_used > 0))
        return "Check that it needs a GPU: none was seen to work.";
    const char *asks[] = {fewer_gpus(examining, holder), shorter_run(examining, holder),
                          slice(examining, holder)};
    text_list supported = {0};
    for (size_t i = 0; i < COUNT_OF(asks); i++)
        if (asks[i])
            PUSH(examining->arena, supported, asks[i]);
    return supported.count ? text_join(examining->arena, &supported, " ") : NULL;
}

static struct idle_holder describe(const struct examining *examining, const struct holder *holder)
{
    struct arena *arena = examining->arena;
    const struct trace *trace = examining->trace;
    const struct job *job = &trace->jobs.items[holder->job];
    return (struct idle_holder){
        .job_id = text_valid(arena, job->id),
        .name = text_valid(arena, trace_text(trace, holder->job, TEXT_NAME)),
        .user = text_valid(arena, names_text(trace->users, job->user)),
        .team = text_valid(arena, names_text(trace->teams, job->team)),
        .partition = text_valid(arena, names_text(trace->partitions, job->partition)),
        .job_class = job->job_class,
        .gpus = trace_job_gpus(trace, job),
        .duration = time_in_seconds(job->duration),
        .busy = holder->use.busy,
        .idle_gpu_hours = holder->use.idle_gpu_hours,
        .cause = likely_cause(trace, holder->job, &holder->use),
        .next_time = next_time(examining, holder),
    };
}

static idle_holders describe_all(const struct examining *examining, const holder_list *largest)
{
    idle_holders holders = {0};
    for (size_t i = 0; i < largest->count; i++)
        PUSH(examining->arena, holders, describe(examining, &largest->items[i]));
    return holders;
}

static void keep_if_large(struct arena *arena, holder_list *largest, size_t most,
                          const struct holder *holder)
{
    size_t at = largest->count;
    RESERVE(arena, *largest, most + 1);
    for (; at && largest->items[at - 1].use.idle_gpu_hours < holder->use.idle_gpu_hours; at--)
        largest->items[at] = largest->items[at - 1];
    largest->items[at] = *holder;
    largest->count += largest->count < most;
}

void inspect_idle_holders(struct arena *arena, const struct inspection *subject,
                          struct use_reader *reader, struct recorded_use *use)
{
    const struct trace *trace = subject->trace;
    int teams = names_count(trace->teams);
    holder_list of_all = {0};
    holder_list *by_team = NEW_ARRAY(arena, holder_list, teams);
    for (size_t i = 0; i < trace->figures[subject->signal].count; i++) {
        const struct job *job = &trace->jobs.items[i];
        struct holder holder = {i, use_of_job(reader, i)};
        if (!(holder.use.idle_gpu_hours > 0) || !inspection_covers(subject, i))
            continue;
        keep_if_large(arena, &of_all, MOST_HOLDERS, &holder);
        if (job->job_class != FSIM_SERVING)
            keep_if_large(arena, &by_team[job->team], MOST_OF_A_TEAM, &holder);
    }
    struct examining examining = {arena, trace, reader};
    use->holders = describe_all(&examining, &of_all);
    use->team_holders = NEW_ARRAY(arena, idle_holders, teams);
    for (int team = 0; team < teams; team++)
        use->team_holders[team] = describe_all(&examining, &by_team[team]);
}
