/* The shapes that would serve a job, best first: slices, whole nodes, and then scattered GPUs. */
#include "cluster/models.h"
#include "reference/state.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

static const fsim_model *model_at(const struct plain *plain, int model)
{
    return &plain->cluster->models.items[model];
}

static bool serves_partition(const fsim_node *node, const char *partition)
{
    bool serves = !node->partition_count || !*partition;
    for (int i = 0; i < node->partition_count; i++)
        serves |= !strcmp(node->partitions[i], partition);
    return serves;
}

static bool is_among(const fsim_model *model, const char *wanted)
{
    char name[64];
    for (size_t length; *wanted; wanted += length + (wanted[length] == '/')) {
        length = strcspn(wanted, "/");
        snprintf(name, sizeof name, "%.*s", (int)length, wanted);
        if (model_serves(model, name))
            return true;
    }
    return false;
}

bool plain_is_in_partition(const struct plain *plain, const struct plain_job *job, int node)
{
    return serves_partition(&plain->nodes[node], plain_partition_name(plain, job));
}

/* By its partition and its models alone. */
bool plain_may_ask_for(const struct plain *plain, const struct plain_job *job, int node)
{
    const struct trace *trace = plain->in->trace;
    const fsim_model *model = model_at(plain, plain->nodes[node].model);
    const char *wanted = names_text(trace->gpu_models, job->row->gpu_model);
    if (!plain_is_in_partition(plain, job, node))
        return false;
    if (!job->gpus || !*wanted)
        return true;
    return job->slice ? model_profile(model, job->slice) != NULL : is_among(model, wanted);
}

bool plain_may_use(const struct plain *plain, const struct plain_job *job, int node)
{
    return job->allows[node] && plain_may_ask_for(plain, job, node);
}

/* `units` of the job's `total`, with CPUs and memory in proportion. */
static void add_part(const struct plain_job *job, struct way *way, struct part unit, int units,
                     int total)
{
    if (way->count == MOST_PARTS)
        ck_abort_msg("job %zu has too many parts for the plain replay", job->index + 1);
    unit.whole *= units;
    unit.slices *= units;
    unit.cpus = job->cpus * units / total;
    unit.memory = job->memory * units / total;
    way->parts[way->count++] = units ? unit : (struct part){0};
}

static void spread_evenly(const struct plain_job *job, struct way *way, struct part unit, int total,
                          int nodes)
{
    for (int i = 0; i < nodes; i++)
        add_part(job, way, unit, total / nodes + (i < total % nodes), total);
}

static int stated_nodes(const struct plain_job *job)
{
    return job->row->nodes ? job->row->nodes : 1;
}

/* A way that the empty cluster could not give is none. */
static void keep(struct plain *plain, struct plain_job *job, struct way way)
{
    struct rooms empty;
    struct spot spot;
    struct way tried = way;
    tried.carves = plain->rules->mig.dynamic && way.gpus == way.parts[0].share;
    plain_rooms_empty(plain, &empty);
    if (plain_place(plain, &empty, job, &tried, &spot))
        PUSH(plain->arena, job->ways, way);
}

static void add_slices(struct plain *plain, struct plain_job *job, struct way way,
                       const fsim_profile *profile, int count)
{
    if (way.carves && (!plain->rules->mig.dynamic || count > 1))
        return;
    way.gpus = count * profile->fraction;
    spread_evenly(job, &way,
                  (struct part){.share = profile->fraction, .profile = profile, .slices = 1}, count,
                  stated_nodes(job));
    keep(plain, job, way);
}

/* How many times as long the job's non-idle time takes on the slice; 0 if that does not suit it. */
static double stretch_on(const struct plain *plain, const struct plain_job *job,
                         const fsim_profile *profile)
{
    double u = plain_while_active(job, plain_figure(plain, job, FIGURE_GPU_UTIL), 1);
    double s = plain_while_active(job, plain_figure(plain, job, plain->in->signal), u) *
               gpus_as_number(job->gpus);
    double stretch = 1 + fmax(s / gpus_as_number(profile->fraction) - u, 0);
    double memory = plain_figure(plain, job, FIGURE_GPU_MEM_GB) * (1 + plain->rules->mig.headroom);
    bool suits = profile->fraction < FSIM_GPU && memory <= profile->memory_gb + 1e-9 &&
                 stretch <= plain->rules->mig.max_slowdown + 1e-9;
    return suits ? stretch : 0;
}

static bool is_installed(const struct plain *plain, int model)
{
    for (int node = 0; node < plain->node_count; node++)
        if (plain->nodes[node].model == model)
            return true;
    return false;
}

/* By compute, then memory, then the model. */
static int size_rank(const fsim_profile *profile, int model)
{
    return ((int)(profile->fraction * 28 / FSIM_GPU) * 256 + (int)profile->memory_gb) * 16 + model;
}

/* Gives the smallest fraction that suits the job. */
static fsim_gpus add_suitable_slices(struct plain *plain, struct plain_job *job)
{
    fsim_gpus smallest = FSIM_GPU;
    if (!(plain->rules->mig.classes >> job->row->job_class & 1) || job->gpus > FSIM_GPU ||
        job->row->nodes > 1)
        return smallest;
    for (int model = 0; model < (int)plain->cluster->models.count; model++) {
        for (int i = 0; is_installed(plain, model) && i < model_at(plain, model)->profile_count;
             i++) {
            const fsim_profile *profile = model_at(plain, model)->profiles[i];
            double stretch = stretch_on(plain, job, profile);
            for (int carves = 0; stretch > 0 && carves < 2; carves++) {
                struct way way = {model, 2 * size_rank(profile, model) + carves, 0, stretch,
                                  carves};
                add_slices(plain, job, way, profile, 1);
                smallest = time_min(smallest, profile->fraction);
            }
        }
    }
    return smallest;
}

enum { RANK_AS_ASKED = 1 << 20, RANK_LAST_RESORT };

static void add_named_slices(struct plain *plain, struct plain_job *job, int model)
{
    const fsim_profile *profile = model_profile(model_at(plain, model), job->slice);
    for (int carves = 0; profile && carves < 2; carves++)
        add_slices(plain, job, (struct way){model, RANK_AS_ASKED + carves, 0, 1, carves}, profile,
                   (int)ceil(job->row->gpus));
}

static int largest_node(const struct plain *plain, const struct plain_job *job)
{
    int largest = 1;
    for (int i = 0; i < plain->node_count; i++)
        if (plain_may_use(plain, job, i) && !plain->nodes[i].mig && plain->nodes[i].gpus > largest)
            largest = plain->nodes[i].gpus;
    return largest;
}

static void add_gpus(struct plain *plain, struct plain_job *job, int model)
{
    const struct part one = {.whole = 1};
    int gpus = (int)(job->gpus / FSIM_GPU);
    int largest = largest_node(plain, job);
    struct way way = {model, RANK_AS_ASKED, job->gpus, 1};
    if (!gpus)
        spread_evenly(job, &way, (struct part){.share = job->gpus}, 1, stated_nodes(job));
    else if (job->row->nodes)
        spread_evenly(job, &way, one, gpus, job->row->nodes);
    for (int left = gpus; left > 0 && !job->row->nodes; left -= largest)
        add_part(job, &way, one, left < largest ? left : largest, gpus);
    keep(plain, job, way);
    if (plain->rules->scatters && !job->row->nodes && gpus > 1 && !job->is_enclosed) {
        way = (struct way){model, RANK_LAST_RESORT, job->gpus, 1, .scatters = true};
        spread_evenly(job, &way, one, gpus, gpus);
        keep(plain, job, way);
    }
}

/* As few nodes as would hold it, if all were like the largest. */
static void add_cpus_only(struct plain *plain, struct plain_job *job)
{
    struct rooms empty;
    int64_t cpus = 1;
    int64_t memory = 1;
    plain_rooms_empty(plain, &empty);
    for (int node = 0; node < plain->node_count; node++) {
        cpus = time_max(cpus, plain_may_use(plain, job, node) ? empty.of[node].cpus : 0);
        memory = time_max(memory, plain_may_use(plain, job, node) ? empty.of[node].memory : 0);
    }
    int64_t nodes = job->row->nodes
                        ? job->row->nodes
                        : 1 + time_max((job->cpus - 1) / cpus, (job->memory - 1) / memory);
    struct way way = {-1, RANK_AS_ASKED, 0, 1};
    if (nodes < 1 || nodes > plain->node_count)
        return;
    spread_evenly(job, &way, (struct part){0}, (int)nodes, (int)nodes);
    keep(plain, job, way);
}

static int by_rank(const void *left, const void *right)
{
    const struct way *a = left;
    const struct way *b = right;
    return a->rank != b->rank ? a->rank - b->rank : a->model - b->model;
}

static void list_ways(struct plain *plain, struct plain_job *job)
{
    memset(&job->ways, 0, sizeof job->ways);
    if (!job->gpus) {
        add_cpus_only(plain, job);
        return;
    }
    fsim_gpus smallest = job->slice ? 0 : add_suitable_slices(plain, job);
    job->ask = job->ways.count ? smallest : FSIM_UNLIMITED;
    for (int model = 0; model < (int)plain->cluster->models.count; model++)
        (job->slice ? add_named_slices : add_gpus)(plain, job, model);
    if (job->ways.count)
        qsort(job->ways.items, job->ways.count, sizeof(struct way), by_rank);
    for (size_t i = 0; i < job->ways.count; i++)
        job->ask = time_min(job->ask, job->ways.items[i].gpus);
}

/* Nor does it hold out for what the empty cluster could not give. */
void plain_find_ways(struct plain *plain, struct plain_job *job)
{
    job->holds_out = false;
    job->is_enclosed =
        job->most_groups && plain->now < fsim_after(job->queued_at, job->switch_wait);
    list_ways(plain, job);
    if (job->ways.count || !job->is_enclosed)
        return;
    job->is_enclosed = false;
    list_ways(plain, job);
}
