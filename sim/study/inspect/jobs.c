#include "study/inspect/jobs.h"

#include "base/hostlist.h"
#include "cluster/models.h"

enum { MOST_HOLDERS = 50 };

struct use_reader {
    struct arena *arena;
    struct inspection subject;
    double *memory_by_model; /* by the trace's gpu_models; 0 until it is asked for */
};

struct use_reader *use_reader_create(struct arena *arena, const struct inspection *subject)
{
    struct use_reader *reader = NEW(arena, struct use_reader);
    *reader = (struct use_reader){
        arena, *subject, NEW_ARRAY(arena, double, names_count(subject->trace->gpu_models))};
    /* The models of an inferred cluster are guesses, and nothing is measured against a guess. */
    if (subject->cluster && !subject->cluster->path)
        reader->subject.cluster = NULL;
    return reader;
}

/* The memory of the GPUs that serve `wanted`, if they all have the same. */
static double model_memory(const struct cluster *cluster, const char *wanted)
{
    if (profile_read(wanted).compute)
        return profile_read(wanted).memory_gb;
    double memory = NAN;
    bool found = false;
    for (size_t i = 0; cluster && i < cluster->nodes.count; i++) {
        const fsim_node *node = &cluster->nodes.items[i];
        const fsim_model *model = &cluster->models.items[node->model];
        if (!node->gpus || (*wanted && !model_serves(model, wanted)))
            continue;
        if (found && model->memory_gb != memory)
            return NAN;
        memory = model->memory_gb;
        found = true;
    }
    struct catalogue catalogue = cluster_catalogue(cluster);
    return isnan(memory) ? catalogue_named(&catalogue, wanted).memory_gb : memory;
}

static double recorded_node_memory(const struct use_reader *reader, const char *node_list)
{
    const struct cluster *cluster = reader->subject.cluster;
    if (!cluster || !*node_list)
        return NAN;
    struct arena *scratch = arena_child(reader->arena);
    text_list hosts = {0};
    fsim_error ignored;
    bool listed = hostlist_expand(scratch, node_list, &hosts, &ignored) && hosts.count;
    int node = listed ? names_find(cluster->node_names, hosts.items[0]) : -1;
    arena_destroy(scratch);
    return node < 0 ? (double)NAN
                    : cluster->models.items[cluster->nodes.items[node].model].memory_gb;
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
    const char *nodes = trace_text(trace, job, TEXT_NODE_LIST);
    return share_of(peak, *memory > 0 ? *memory : recorded_node_memory(reader, nodes));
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
