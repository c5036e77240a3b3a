#include "study/inspect/jobs.h"

#include "base/hostlist.h"
#include "cluster/models.h"
#include "study/study.h"
#include "traces/attempts.h"

#include <stdlib.h>

enum { MOST_HOLDERS = 50 };

struct use_reader {
    struct arena *arena;
    struct inspection subject;
    double *memory_by_model,
        *price_by_model; /* by the trace's gpu_models; 0 until it is asked for */
};

struct use_reader *use_reader_create(struct arena *arena, const struct inspection *subject)
{
    int models = names_count(subject->trace->gpu_models);
    struct use_reader *reader = NEW(arena, struct use_reader);
    *reader = (struct use_reader){arena, *subject, NEW_ARRAY(arena, double, models),
                                  NEW_ARRAY(arena, double, models)};
    /* The models of an inferred cluster are guesses, and nothing is measured against a guess. */
    if (subject->cluster && !subject->cluster->path)
        reader->subject.cluster = NULL;
    return reader;
}

typedef double model_figure(const fsim_model *model);

static double memory_of(const fsim_model *model)
{
    return model->memory_gb;
}

static double price_of(const fsim_model *model)
{
    return model->price_per_hour;
}

/* That figure of the GPUs that serve `wanted`, if they all have the same. `otherwise` is for
 * when none of them has one. */
static double shared_figure(const struct cluster *cluster, const char *wanted, model_figure *figure,
                            double otherwise)
{
    double shared = NAN;
    bool found = false;
    for (size_t i = 0; cluster && i < cluster->nodes.count; i++) {
        const fsim_node *node = &cluster->nodes.items[i];
        const fsim_model *model = &cluster->models.items[node->model];
        if (!node->gpus ||
            (*wanted && !model_serves(model, wanted) && !model_profile(model, wanted)))
            continue;
        if (found && figure(model) != shared)
            return NAN;
        shared = figure(model);
        found = true;
    }
    return isnan(shared) ? otherwise : shared;
}

static double model_memory(const struct cluster *cluster, const char *wanted)
{
    if (profile_read(wanted).compute)
        return profile_read(wanted).memory_gb;
    struct catalogue catalogue = cluster_catalogue(cluster);
    return shared_figure(cluster, wanted, memory_of, catalogue_named(&catalogue, wanted).memory_gb);
}

/* That figure of the first node that the job ran on. */
static double node_figure(const struct use_reader *reader, size_t job, model_figure *figure)
{
    const struct cluster *cluster = reader->subject.cluster;
    const char *node_list = trace_text(reader->subject.trace, job, TEXT_NODE_LIST);
    if (!cluster || !*node_list)
        return NAN;
    struct arena *scratch = arena_child(reader->arena);
    text_list hosts = {0};
    fsim_error ignored;
    bool listed = hostlist_expand(scratch, node_list, &hosts, &ignored) && hosts.count;
    int node = listed ? names_find(cluster->node_names, hosts.items[0]) : -1;
    arena_destroy(scratch);
    return node < 0 ? (double)NAN
                    : figure(&cluster->models.items[cluster->nodes.items[node].model]);
}

double use_price_of_job(struct use_reader *reader, size_t job)
{
    const struct trace *trace = reader->subject.trace;
    int model = trace->jobs.items[job].gpu_model;
    double *price = &reader->price_by_model[model];
    if (*price == 0)
        *price = shared_figure(reader->subject.cluster, names_text(trace->gpu_models, model),
                               price_of, NAN);
    return isnan(*price) ? node_figure(reader, job, price_of) : *price;
}

static double share_of(double part, double whole)
{
    return whole > 0 ? part / whole : (double)NAN;
}

static double gpu_memory_share(struct use_reader *reader, size_t job)
{
    const struct trace *trace = reader->subject.trace;
    double peak = trace_figure(trace, job, FIGURE_GPU_MEM_GB);
    if (isnan(peak))
        return NAN;
    int model = trace->jobs.items[job].gpu_model;
    double *memory = &reader->memory_by_model[model];
    if (*memory == 0)
        *memory = model_memory(reader->subject.cluster, names_text(trace->gpu_models, model));
    return share_of(peak, *memory > 0 ? *memory : node_figure(reader, job, memory_of));
}

struct job_use use_of_job(struct use_reader *reader, size_t job)
{
    const struct trace *trace = reader->subject.trace;
    const struct job *recorded = &trace->jobs.items[job];
    struct job_use use = {
        .gpu_hours = trace_job_gpu_hours(trace, recorded),
        .busy = trace_figure(trace, job, reader->subject.signal) / 100,
        .gpus_used = share_of(trace_figure(trace, job, FIGURE_GPUS_USED), ceil(recorded->gpus)),
        .gpu_memory = gpu_memory_share(reader, job),
        .host_memory = share_of(trace_figure(trace, job, FIGURE_MEM_USED_GB),
                                trace_figure(trace, job, FIGURE_MEM_GB)),
    };
    use.idle_gpu_hours = use.gpu_hours * (1 - use.busy);
    return use;
}

/* The wait of an attempt that is continued goes to the next. */
static const double *waits_by_job(struct arena *arena, const struct trace *trace)
{
    const struct job *jobs = trace->jobs.items;
    const size_t *previous = attempts_previous(arena, trace);
    double *waits = NEW_ARRAY(arena, double, trace->jobs.count);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        waits[i] = jobs[i].start == TIME_UNKNOWN || jobs[i].is_continued
                       ? (double)NAN
                       : time_in_seconds(study_recorded_wait(&jobs[i]));
        for (size_t at = previous && !jobs[i].is_continued ? previous[i] : NO_ATTEMPT;
             at != NO_ATTEMPT && jobs[at].is_continued; at = previous[at])
            waits[i] += time_in_seconds(study_recorded_wait(&jobs[at]));
    }
    return waits;
}

static int shortest_first(const void *first, const void *second)
{
    const struct waiter *a = first;
    const struct waiter *b = second;
    return (a->wait > b->wait) - (a->wait < b->wait);
}

struct recorded_waits inspect_waits(struct arena *arena, const struct inspection *subject)
{
    const struct trace *trace = subject->trace;
    const double *by_job = waits_by_job(arena, trace);
    struct waiter *waiters = NEW_ARRAY(arena, struct waiter, trace->jobs.count);
    size_t count = 0;
    for (size_t i = 0; i < trace->jobs.count; i++)
        if (!isnan(by_job[i]) && inspection_covers(subject, i))
            waiters[count++] = (struct waiter){by_job[i], &trace->jobs.items[i]};
    qsort(waiters, count, sizeof *waiters, shortest_first);
    return (struct recorded_waits){by_job, {waiters, count}};
}

/* A cause that was measured is named where it accounts for half of the idle time or more. The
 * line for the CPU is the ledger's. */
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

struct holder {
    size_t job;
    struct job_use use;
};

static struct idle_holder describe_holder(struct arena *arena, const struct trace *trace,
                                          const struct holder *holder)
{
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
    };
}

idle_holders inspect_idle_holders(struct arena *arena, struct use_reader *reader)
{
    const struct trace *trace = reader->subject.trace;
    struct holder largest[MOST_HOLDERS + 1];
    size_t count = 0;
    for (size_t job = 0; job < trace->figures[reader->subject.signal].count; job++) {
        struct holder holder = {job, use_of_job(reader, job)};
        if (!(holder.use.idle_gpu_hours > 0) || !inspection_covers(&reader->subject, job))
            continue;
        size_t at = count;
        for (; at && largest[at - 1].use.idle_gpu_hours < holder.use.idle_gpu_hours; at--)
            largest[at] = largest[at - 1];
        largest[at] = holder;
        count += count < MOST_HOLDERS;
    }
    idle_holders holders = {0};
    for (size_t i = 0; i < count; i++)
        PUSH(arena, holders, describe_holder(arena, trace, &largest[i]));
    return holders;
}
