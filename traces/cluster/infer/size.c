/* Nodes for a trace that records none: enough for its sustained use, or else for its load. */
#include "base/limits.h"
#include "traces/cluster/infer/draft.h"
#include "traces/cluster/infer/holdings.h"
#include "traces/cluster/mig_layout.h"
#include "traces/period.h"

#include <string.h>

#define TARGET_LOAD 0.85

typedef VECTOR(int64_t) size_list;

struct pool {
    double work, total, largest;
    size_list least; /* the smallest nodes on which each of its jobs fits, largest first */
    int64_t size, peak;
};

/* Demand in pools, one for each of the trace's GPU models, in one unit. */
struct pools {
    const struct draft *draft;
    fsim_span period; /* that the offered load is of */
    int64_t node_size;
    int count;
    holdings held;
    struct pool *items;
};

static struct pools pools_create(const struct draft *draft, int64_t node_size)
{
    int count = names_count(draft->trace->gpu_models);
    fsim_span period = {0};
    if (!draft->has_starts && draft->trace->jobs.count)
        period = trace_period(draft->arena, draft->trace);
    return (struct pools){draft, period, node_size, count,
                          .items = NEW_ARRAY(draft->arena, struct pool, count)};
}

/* The pool needs `count` nodes of `size` or more. Too many are refused once they are added. */
static void require(struct arena *arena, struct pool *pool, int64_t count, int64_t size)
{
    if (count > MAX_NODES || !size)
        return;
    while (pool->least.count < (size_t)count)
        PUSH(arena, pool->least, 0);
    while (count-- && pool->least.items[count] < size)
        pool->least.items[count] = size;
}

static void pools_require(struct pools *pools, int index, const struct job *job, double amount)
{
    struct arena *arena = pools->draft->arena;
    struct pool *pool = &pools->items[index];
    int64_t units = (int64_t)ceil(amount);
    if (job->nodes) {
        require(arena, pool, job->nodes, units / job->nodes);
        require(arena, pool, units % job->nodes, units / job->nodes + 1);
    } else {
        require(arena, pool, units / pools->node_size, pools->node_size);
        require(arena, pool, units / pools->node_size + 1, units % pools->node_size);
    }
}

static void pools_add(struct pools *pools, int index, const struct job *job, double amount)
{
    struct pool *pool = &pools->items[index];
    if (job->submit >= pools->period.from)
        pool->work += amount * (double)job->duration;
    pool->total += amount;
    pool->largest = fmax(pool->largest, amount);
    if (pools->draft->has_starts && amount > 0) {
        holdings_add_run(pools->draft->arena, &pools->held, index, job, amount);
        holdings_add_wait(pools->draft->arena, &pools->held, index, job);
    }
}

/* The period's length; the longest job, if all came at once. */
static double length_of(const struct trace *trace, fsim_span period)
{
    fsim_time longest = 1;
    for (size_t i = 0; i < trace->jobs.count; i++)
        longest = time_max(longest, trace->jobs.items[i].duration);
    return (double)(period.to > period.from ? period.to - period.from : longest);
}

/* Each holds its largest job, and is no larger than all its jobs together. What was sustained is
 * made up to whole nodes, as far as the peak bears that out. */
static void pools_size(struct pools *pools)
{
    const struct height *held = holdings_heights(pools->draft->arena, &pools->held, pools->count);
    double period = length_of(pools->draft->trace, pools->period);
    double node = (double)pools->node_size;
    for (int i = 0; i < pools->count; i++) {
        struct pool *pool = &pools->items[i];
        double size =
            pools->draft->has_starts
                ? fmin(ceil((double)held[i].sustained / node) * node, (double)held[i].peak)
                : fmin(pool->work / (TARGET_LOAD * period), pool->total);
        pool->size = (int64_t)ceil(fmin(fmax(size - 1e-9, pool->largest), 1e15));
        pool->peak = held[i].peak;
    }
}

/* What it takes to bring each of `nodes` up to `size`. */
static int64_t shortage(const size_list *nodes, int64_t size)
{
    int64_t sum = 0;
    for (size_t i = 0; i < nodes->count; i++)
        sum += nodes->items[i] < size ? size - nodes->items[i] : 0;
    return sum;
}

/* Deals the pool out: to the nodes that its jobs need, evenly up to full ones, and then to more.
 * False past the limit on nodes. */
static bool pool_nodes(struct arena *arena, struct pool *pool, int64_t node_size)
{
    size_list *nodes = &pool->least;
    int64_t left = pool->size;
    for (size_t i = 0; i < nodes->count; i++)
        left -= nodes->items[i];
    int64_t level = 0;
    for (int64_t step = INT64_C(1) << 40; step; step /= 2)
        if (level + step <= node_size && shortage(nodes, level + step) <= left)
            level += step;
    left -= shortage(nodes, level);
    for (size_t i = 0; i < nodes->count; i++) {
        bool grows = nodes->items[i] <= level && level < node_size && left > 0;
        if (nodes->items[i] <= level)
            nodes->items[i] = level + grows;
        left -= grows;
    }
    if (left / node_size > MAX_NODES)
        return false;
    for (; left > 0; left -= node_size)
        PUSH(arena, *nodes, left < node_size ? left : node_size);
    return true;
}

static bool add_gpus(struct draft *draft, struct pool *pool, struct node_kind kind)
{
    if (!pool_nodes(draft->arena, pool, draft->node_size))
        return draft_refuse_size(draft);
    int64_t left = pool->size;
    for (size_t i = 0; i < pool->least.count; i++) {
        kind.gpus = pool->least.items[i];
        if ((left -= kind.gpus) < 0)
            text_note(draft->arena, &draft->assumptions,
                      "That alone would give fewer GPUs, but some jobs need many nodes and others "
                      "large ones.");
        if (!draft_add_node(draft, &kind, NULL))
            return false;
    }
    return true;
}

static void note_peak(struct draft *draft, const struct pool *whole, const char *unit)
{
    if (whole->peak > whole->size)
        text_note(draft->arena, &draft->assumptions,
                  "The record shows up to %s %s in use, but more than %s so seldom, while jobs "
                  "queued, that this is taken for a fault of the record.",
                  number_grouped((double)whole->peak, 0).text, unit,
                  number_grouped((double)whole->size, 0).text);
}

/* Pool 0 is the whole cluster. What the models' own pools leave of it goes to the largest, which
 * then takes the jobs that name no model. */
bool draft_size_gpus(struct draft *draft)
{
    const struct trace *trace = draft->trace;
    struct pools pools = pools_create(draft, draft->node_size);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        if (draft_job_profile(draft, job))
            continue;
        const char *model = names_text(trace->gpu_models, job->gpu_model);
        pools_add(&pools, 0, job, job->gpus);
        if (*model && !strchr(model, '/'))
            pools_add(&pools, job->gpu_model, job, job->gpus);
        if (!strchr(model, '/'))
            pools_require(&pools, job->gpu_model, job, job->gpus);
    }
    pools_size(&pools);
    struct pool *whole = pools.items, *largest = NULL;
    note_peak(draft, whole, "GPUs");
    for (struct pool *pool = whole + 1; pool < whole + pools.count; pool++) {
        whole->size -= pool->size;
        largest = pool->size > (largest ? largest->size : 0) ? pool : largest;
    }
    if (largest && whole->size > 0)
        largest->size += whole->size;
    for (size_t i = 0; largest && i < whole->least.count; i++)
        require(draft->arena, largest, (int64_t)i + 1, whole->least.items[i]);
    for (int i = largest != NULL; i < pools.count; i++)
        if (!add_gpus(draft, &pools.items[i],
                      (struct node_kind){.model = names_text(trace->gpu_models, i)}))
            return false;
    return true;
}

bool draft_size_pool(struct draft *draft)
{
    const struct trace *trace = draft->trace;
    struct node_kind kind = {trace->pool_size, .model = ""};
    if (!kind.gpus) {
        struct pools pools = pools_create(draft, 1);
        for (size_t i = 0; i < trace->jobs.count; i++)
            pools_add(&pools, 0, &trace->jobs.items[i], trace->jobs.items[i].gpus);
        pools_size(&pools);
        note_peak(draft, pools.items, "processors");
        kind.gpus = pools.items->size;
    }
    return draft_add_node(draft, &kind, "pool");
}

/* Each size on GPUs of its own, which it fills. */
static struct carved carve_apart(const struct draft *draft, const fsim_model *model, struct mix mix)
{
    struct carved carved = {0};
    for (int kind = 0; kind < model->profile_count; kind++) {
        int on_a_gpu = __builtin_popcount(model->profiles[kind]->starts);
        struct carving carving = {(mix.counts[kind] + on_a_gpu - 1) / on_a_gpu};
        while (on_a_gpu--)
            PUSH(draft->arena, carving.profiles, model->profiles[kind]->name);
        PUSH(draft->arena, carved.carvings, carving);
        carved.gpus += carving.gpus;
    }
    return carved;
}

/* The fewest GPUs of a model that hold the peaks of the slices that are taken to be its own. */
static bool add_carved(struct draft *draft, const struct pools *pools, const fsim_model *model)
{
    const struct trace *trace = draft->trace;
    struct mix mix = {{0}};
    int64_t total = 0, widest = 0; /* the most GPUs that a job needs on one node */
    for (int i = 1; i < pools->count; i++) {
        const char *name = names_text(trace->gpu_models, i);
        if (!pools->items[i].size || catalogue_with_profile(&trace->catalogue, name) != model)
            continue;
        if ((total += pools->items[i].size) > GPU_LIMIT)
            return draft_refuse_size(draft);
        int kind = model_profile_index(model, name);
        int64_t on_a_gpu = __builtin_popcount(model->profiles[kind]->starts);
        int64_t gpus = (pools->items[i].least.items[0] + on_a_gpu - 1) / on_a_gpu;
        mix.counts[kind] += (int)pools->items[i].size;
        widest = gpus > widest ? gpus : widest;
    }
    if (!total)
        return true;
    struct carved carved = carve(draft->arena, model, mix, 0);
    struct carved apart = carve_apart(draft, model, mix);
    if (apart.gpus <= carved.gpus) /* a job of several slices is likelier to fit */
        carved = apart;
    for (size_t i = 0; i < carved.carvings.count; i++) {
        const struct carving *carving = &carved.carvings.items[i];
        struct pool pool = {.size = carving->gpus};
        require(draft->arena, &pool, 1, widest < pool.size ? widest : pool.size);
        if (!add_gpus(draft, &pool,
                      (struct node_kind){.model = model->name, .mig = carving->profiles}))
            return false;
    }
    text_note(draft->arena, &draft->assumptions,
              "Jobs on MIG slices have GPUs of their own (%s x %s), carved into just those.",
              number_grouped(carved.gpus, 0).text, model->name);
    return true;
}

bool draft_size_slices(struct draft *draft)
{
    const struct trace *trace = draft->trace;
    struct pools pools = pools_create(draft, 1);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        if (!draft_job_profile(draft, job))
            continue;
        pools_add(&pools, job->gpu_model, job, job->gpus);
        require(draft->arena, &pools.items[job->gpu_model], 1,
                (int64_t)ceil(job->gpus / fmax(job->nodes, 1)));
    }
    pools_size(&pools);
    const fsim_model *model;
    for (size_t i = 0; (model = catalogue_at(&trace->catalogue, i)); i++)
        if (!add_carved(draft, &pools, model))
            return false;
    return true;
}

static double cpus_of(const struct trace *trace, size_t job)
{
    return fmax(trace_figure(trace, job, FIGURE_CPUS), 0);
}

/* One node, unless a job takes several: then none is larger than the largest piece. */
bool draft_size_cpus(struct draft *draft)
{
    const struct trace *trace = draft->trace;
    int nodes = 1;
    double piece = 0;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        int own = trace->jobs.items[i].nodes;
        nodes = own > nodes ? own : nodes;
        piece = fmax(piece, ceil(cpus_of(trace, i) / fmax(own, 1)));
    }
    if (piece == 0)
        return draft_add_nodes(draft, &(struct node_kind){.model = ""}, nodes);
    struct pools pools = pools_create(draft, nodes > 1 ? (int64_t)piece : 1);
    struct pool *pool = pools.items;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        int64_t own = job->nodes ? job->nodes : 1;
        pools_add(&pools, 0, job, cpus_of(trace, i));
        require(draft->arena, pool, own, (int64_t)fmax(ceil(cpus_of(trace, i) / (double)own), 1));
    }
    pools_size(&pools);
    note_peak(draft, pool, "CPUs");
    if (!pool_nodes(draft->arena, pool, nodes > 1 ? pools.node_size : pool->size))
        return draft_refuse_size(draft);
    for (size_t i = 0; i < pool->least.count; i++) {
        struct node_kind kind = {.cpus = (double)pool->least.items[i], .model = ""};
        if (!draft_add_node(draft, &kind, NULL))
            return false;
    }
    return true;
}
