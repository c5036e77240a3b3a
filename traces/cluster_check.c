#include "traces/cluster_check.h"

#include "cluster/models.h"

/* Below this offered load, a queue is rare. */
#define LOW_LOAD 0.3

/* The window is short if this share of the work is in jobs longer than half of it. */
#define LONG_WORK_SHARE 0.2

enum { MOST_SAMPLES = 1 << 16, MOST_NAMED = 5 };

/* What one walk over the jobs finds. Work is in GPU-milliseconds. */
struct demand {
    fsim_span window, submits;
    double work, long_work;
    double *by_partition, *by_model;
    fsim_time longest;
    bool starts_warm; /* some job came before the window */
    /* How recorded use changes between instants 2^shift apart, which spares a sort. */
    double *use_changes;
    int shift;
};

static fsim_span widened(fsim_span span, fsim_time time)
{
    return (fsim_span){time_min(span.from, time), time_max(span.to, time)};
}

static double load_of(double work, double gpus, fsim_span submits)
{
    bool known = gpus > 0 && submits.to > submits.from;
    return known ? work / (gpus * (double)(submits.to - submits.from)) : (double)NAN;
}

double trace_offered_load(const struct trace *trace, double gpus, fsim_span window)
{
    fsim_span submits = {FSIM_NEVER, -TIME_LIMIT};
    double work = 0;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        if (fsim_submitted_in(window, job->submit)) {
            submits = widened(submits, job->submit);
            work += trace_job_gpus(trace, job) * (double)job->duration;
        }
    }
    return load_of(work, gpus, submits);
}

/* An open window closes on the trace's own first submit and last end. */
static fsim_span closed(const struct trace *trace, fsim_span window)
{
    if (window.from > -TIME_LIMIT && window.to != FSIM_NEVER)
        return window;
    fsim_span all = {FSIM_NEVER, -TIME_LIMIT};
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        all = widened(widened(all, job->submit), time_max(job->submit, job->start) + job->duration);
    }
    return (fsim_span){time_max(window.from, all.from), time_min(window.to, all.to)};
}

/* The first sample at or after `time`; MOST_SAMPLES if that is past the window. */
static size_t sample_at(const struct demand *demand, fsim_time time)
{
    if (time > demand->window.to)
        return MOST_SAMPLES;
    fsim_time offset = time - demand->window.from;
    return offset > 0 ? (size_t)((offset - 1) >> demand->shift) + 1 : 0;
}

static void add_job(struct demand *demand, const struct job *job, double gpus)
{
    if (job->start != TIME_UNKNOWN && !job->is_inferred) {
        demand->use_changes[sample_at(demand, job->start)] += gpus;
        demand->use_changes[sample_at(demand, job->start + job->duration)] -= gpus;
    }
    demand->starts_warm |= job->submit < demand->window.from;
    if (!fsim_submitted_in(demand->window, job->submit))
        return;
    double work = gpus * (double)job->duration;
    demand->submits = widened(demand->submits, job->submit);
    demand->longest = time_max(demand->longest, job->duration);
    demand->work += work;
    demand->by_partition[job->partition] += work;
    demand->by_model[job->gpu_model] += work;
    if (2 * job->duration > demand->window.to - demand->window.from)
        demand->long_work += work;
}

static struct demand measure(struct arena *arena, const struct trace *trace, fsim_span window)
{
    int models = names_count(trace->gpu_models);
    struct demand demand = {
        .window = window,
        .submits = {FSIM_NEVER, -TIME_LIMIT},
        .by_partition = NEW_ARRAY(arena, double, names_count(trace->partitions)),
        .by_model = NEW_ARRAY(arena, double, models),
        .use_changes = NEW_ARRAY(arena, double, MOST_SAMPLES + 1),
    };
    while ((window.to - window.from) >> demand.shift >= MOST_SAMPLES)
        demand.shift++;
    double *unit = NEW_ARRAY(arena, double, models);
    for (int i = 0; i < models; i++)
        unit[i] = trace_job_gpus(trace, &(struct job){.gpus = 1, .gpu_model = i});
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        add_job(&demand, job, job->gpus * unit[job->gpu_model]);
    }
    return demand;
}

struct check {
    struct arena *arena, *scratch;
    const struct trace *trace;
    const struct cluster *cluster;
    text_list *warnings;
    struct demand demand;
    double gpus;
    double highest_load; /* of a partition or a model */
    text_list overloaded;
};

static void check_recorded_use(const struct check *check)
{
    double use = 0;
    double peak = 0;
    for (size_t i = 0; i < MOST_SAMPLES; i++) {
        use += check->demand.use_changes[i];
        peak = use > peak ? use : peak;
    }
    if (peak > check->gpus + 1e-3)
        text_note(check->arena, check->warnings,
                  "As recorded, the jobs held %s %s or more at once, and the cluster has %s: "
                  "nodes may be missing from it, or jobs may be in the trace twice. That is by "
                  "samples of the window; the Load of 'fleetsim inspect' has the exact peak.",
                  number_grouped(ceil(peak - 1e-3), 0).text,
                  trace_is_swf(check->trace) ? "processors" : "GPUs",
                  number_grouped(check->gpus, 0).text);
}

static void weigh_part(struct check *check, const char *kind, const char *name, double work,
                       double gpus)
{
    double load = load_of(work, gpus, check->demand.submits);
    check->highest_load = fmax(check->highest_load, load);
    if (load > 1 && gpus < check->gpus)
        PUSH(check->scratch, check->overloaded,
             arena_format(check->scratch, "%s %s (%.0f%%)", kind, name, 100 * load));
}

static void weigh_partitions(struct check *check)
{
    const struct names *names = check->trace->partitions;
    double *gpus = NEW_ARRAY(check->scratch, double, names_count(names));
    double open_to_all = 0;
    for (size_t i = 0; i < check->cluster->nodes.count; i++) {
        const fsim_node *node = &check->cluster->nodes.items[i];
        open_to_all += node->partition_count ? 0 : node->gpus;
        for (int j = 0; j < node->partition_count; j++) {
            int partition = names_find(names, node->partitions[j]);
            if (partition > 0)
                gpus[partition] += node->gpus;
        }
    }
    for (int i = 1; i < names_count(names); i++)
        weigh_part(check, "partition", names_text(names, i), check->demand.by_partition[i],
                   gpus[i] + open_to_all);
}

static bool serves_any(const fsim_model *model, const text_list *wanted)
{
    for (size_t i = 0; i < wanted->count; i++)
        if (model_serves(model, wanted->items[i]) || model_profile(model, wanted->items[i]))
            return true;
    return false;
}

static void weigh_models(struct check *check)
{
    const struct cluster *cluster = check->cluster;
    double *installed = NEW_ARRAY(check->scratch, double, cluster->models.count);
    for (size_t i = 0; i < cluster->nodes.count; i++)
        installed[cluster->nodes.items[i].model] += cluster->nodes.items[i].gpus;
    for (int i = 1; i < names_count(check->trace->gpu_models); i++) {
        const char *name = names_text(check->trace->gpu_models, i);
        text_list wanted = text_split(check->scratch, name, '/');
        double gpus = 0;
        for (size_t model = 0; model < cluster->models.count; model++)
            gpus += serves_any(&cluster->models.items[model], &wanted) ? installed[model] : 0;
        weigh_part(check, "model", name, check->demand.by_model[i], gpus);
    }
}

static void warn_of_overloaded_parts(const struct check *check)
{
    text_list named = check->overloaded;
    named.count = named.count < MOST_NAMED ? named.count : MOST_NAMED;
    size_t others = check->overloaded.count - named.count;
    text_note(check->arena, check->warnings,
              "Offered load is above 100%% for %s%s: there the queue grows without end, so waits "
              "measure the trace's length.",
              text_join(check->scratch, &named, ", "),
              others ? arena_format(check->scratch, " and %zu more", others) : "");
}

static void check_load(struct check *check)
{
    weigh_partitions(check);
    weigh_models(check);
    double load = load_of(check->demand.work, check->gpus, check->demand.submits);
    if (load > 1)
        text_note(check->arena, check->warnings,
                  "Offered load is %.0f%% of the cluster: the queue grows without end, so waits "
                  "measure the trace's length.",
                  100 * load);
    if (check->overloaded.count)
        warn_of_overloaded_parts(check);
    if (load > 0 && fmax(load, check->highest_load) < LOW_LOAD)
        text_note(check->arena, check->warnings,
                  "Offered load is only %.2g%% of the cluster: little or nothing will queue, so "
                  "the policies may all tie.",
                  100 * load);
}

static void check_window(const struct check *check)
{
    const struct demand *demand = &check->demand;
    fsim_time length = demand->window.to - demand->window.from;
    if (length > 0 && !demand->starts_warm && demand->long_work > LONG_WORK_SHARE * demand->work)
        text_note(check->arena, check->warnings,
                  "The window of %s is short beside the longest jobs (%s): the cluster's empty "
                  "start weighs on the results. Replay a longer period.",
                  duration_rounded(time_in_seconds(length)).text,
                  duration_rounded(time_in_seconds(demand->longest)).text);
}

static bool misses(fsim_span span, fsim_span window)
{
    return span.to <= window.from || span.from > window.to;
}

static void check_calendar(const struct check *check)
{
    const struct cluster *cluster = check->cluster;
    size_t missed = 0;
    for (size_t i = 0; i < cluster->outages.count; i++)
        missed += !cluster->outages.items[i].inferred &&
                  misses(cluster->outages.items[i].span, check->demand.window);
    for (size_t i = 0; i < cluster->reservations.count; i++)
        missed += misses(cluster->reservations.items[i].span, check->demand.window);
    if (missed)
        text_note(check->arena, check->warnings,
                  "%zu of the cluster's %zu outages and reservations lie outside the window, which "
                  "is %s to %s on the trace's clock.",
                  missed, cluster->outages.count + cluster->reservations.count,
                  time_format(check->demand.window.from).text,
                  time_format(check->demand.window.to).text);
}

void trace_check_fit(struct arena *arena, const struct trace *trace, const struct cluster *cluster,
                     fsim_span window, text_list *warnings)
{
    window = closed(trace, window);
    if (window.to < window.from)
        return;
    struct check check = {arena, arena_child(arena), trace, cluster, warnings};
    check.demand = measure(check.scratch, trace, window);
    check.gpus = (double)cluster_gpu_count(cluster);
    check_recorded_use(&check);
    check_load(&check);
    check_window(&check);
    check_calendar(&check);
    arena_destroy(check.scratch);
}
