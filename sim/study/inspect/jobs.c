#include "study/inspect/jobs.h"

#include "base/hostlist.h"
#include "cluster/models.h"
#include "study/study.h"
#include "traces/attempts.h"

#include <stdlib.h>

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

/* NULL if the node has no GPUs that serve `wanted`. */
static const fsim_model *model_serving(const struct cluster *cluster, size_t node,
                                       const char *wanted)
{
    const fsim_model *model = &cluster->models.items[cluster->nodes.items[node].model];
    bool serves = !*wanted || model_serves(model, wanted) || model_profile(model, wanted);
    return cluster->nodes.items[node].gpus && serves ? model : NULL;
}

/* That figure of the GPUs that serve `wanted`, if they all have the same. `otherwise` is for
 * when none of them has one. */
static double shared_figure(const struct cluster *cluster, const char *wanted, model_figure *figure,
                            double otherwise)
{
    double shared = NAN;
    bool found = false;
    for (size_t i = 0; cluster && i < cluster->nodes.count; i++) {
        const fsim_model *model = model_serving(cluster, i, wanted);
        if (!model)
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

/* Of the first node that the job ran on; or NULL. */
static const fsim_model *node_model(const struct use_reader *reader, size_t job)
{
    const struct cluster *cluster = reader->subject.cluster;
    const char *node_list = trace_text(reader->subject.trace, job, TEXT_NODE_LIST);
    if (!cluster || !*node_list)
        return NULL;
    struct arena *scratch = arena_child(reader->arena);
    text_list hosts = {0};
    fsim_error ignored;
    bool listed = hostlist_expand(scratch, node_list, &hosts, &ignored) && hosts.count;
    int node = listed ? names_find(cluster->node_names, hosts.items[0]) : -1;
    arena_destroy(scratch);
    return node < 0 ? NULL : &cluster->models.items[cluster->nodes.items[node].model];
}

static double node_figure(const struct use_reader *reader, size_t job, model_figure *figure)
{
    const fsim_model *model = node_model(reader, job);
    return model ? figure(model) : (double)NAN;
}

fsim_model use_model_of_job(const struct use_reader *reader, size_t job)
{
    const struct trace *trace = reader->subject.trace;
    const struct cluster *cluster = reader->subject.cluster;
    const char *wanted = names_text(trace->gpu_models, trace->jobs.items[job].gpu_model);
    const fsim_model *found = node_model(reader, job);
    if (found)
        return *found;
    for (size_t i = 0; cluster && i < cluster->nodes.count; i++) {
        const fsim_model *model = model_serving(cluster, i, wanted);
        if (model && found && model != found)
            return model_named("");
        found = model ? model : found;
    }
    struct catalogue catalogue = cluster_catalogue(cluster);
    return found ? *found : catalogue_named(&catalogue, wanted);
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
