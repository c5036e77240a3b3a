/* What a job held: GPUs, slices or shares, CPUs, memory and nodes. */
#include "base/error.h"
#include "base/limits.h"
#include "cluster/models.h"
#include "traces/formats/sacct/cells.h"
#include "traces/formats/sacct/column_syntax.h"

#include <ctype.h>
#include <string.h>

static const double MOST_CPUS = 1e9, MOST_MEMORY_MB = 1e15;

static bool names_gpu(const struct tres *tres)
{
    return tres->gpus > 0 || tres->shards > 0 || tres->mps > 0;
}

static double read_share(struct cells *cells, const struct tres *held)
{
    bool sharded = held->shards > 0;
    int64_t per_gpu = sharded ? cells->dump->shards_per_gpu : cells->dump->mps_per_gpu;
    if (per_gpu)
        return (sharded ? held->shards : held->mps) / (double)per_gpu;
    if (!cells->failed) {
        error_input(cells->error,
                    "this job holds gres/%s, a share of a GPU, and sacct does not say "
                    "how many make a whole one",
                    sharded ? "shard" : "mps");
        error_remedy(cells->error,
                     "give --%s-per-gpu N: a node's count in gres.conf, over its GPUs",
                     sharded ? "shards" : "mps");
        cells->failed = cells->needs_option = true;
    }
    return 0;
}

/* A slice is what the job needs. A type that it was only given does not bind it. */
static const char *binding_model(struct cells *cells, const struct tres *held,
                                 const struct tres *asked)
{
    if (profile_fraction(held->type))
        return held->type;
    if (!sacct_is_unknown(cell_text(cells, SACCT_REQ_TRES)))
        return profile_fraction(asked->type) ? "" : asked->type;
    cells->dump->model_assumed |= *held->type != '\0';
    return held->type;
}

static void read_gpus(struct cells *cells, const struct tres *held, const struct tres *asked,
                      struct run *run)
{
    struct trace *trace = cells->dump->reading->trace;
    struct job *job = &run->job;
    cells->dump->names_gpus |= names_gpu(held) || names_gpu(asked);
    job->gpus = held->gpus;
    if (held->gpus == 0 && names_gpu(held)) {
        double share = read_share(cells, held);
        job->gpus = share > 1 ? ceil(share) : share;
        run->repairs |= (unsigned)(job->gpus > share) << REPAIR_LARGE_SHARE;
    }
    if (job->gpus > GPU_LIMIT)
        cell_refuse(cells, SACCT_ALLOC_TRES, "passes the limit of 100,000,000 GPUs");
    run->repairs |= (unsigned)held->mixed_slices << REPAIR_MIXED_SLICES;
    job->gpu_model = names_add(trace->gpu_models, binding_model(cells, held, asked));
    run->model_given = names_add(trace->texts, held->type);
    bool stated = !sacct_is_unknown(cell_text(cells, SACCT_REQ_TRES));
    if (stated && asked->gpus < held->gpus && !held->mixed_slices)
        run->gpus_requested = asked->gpus;
}

static double first_positive(double first, double second)
{
    if (first > 0)
        return first;
    return second > 0 ? second : (double)NAN;
}

/* Up to Slurm 20.11 it ends in n, for each node, or in c, for each CPU. */
static double requested_memory(struct cells *cells, const struct run *run)
{
    const char *text = cell_text(cells, SACCT_REQ_MEM);
    if (sacct_is_unknown(text))
        return NAN;
    size_t length = strlen(text);
    int per = tolower((unsigned char)text[length - 1]);
    double memory = NAN;
    if (!tres_amount(text, length - (per == 'n' || per == 'c'), BYTES_PER_MB, &memory))
        cell_refuse(cells, SACCT_REQ_MEM, "is not an amount of memory");
    if (per == 'n')
        return memory * first_positive(run->job.nodes, NAN);
    return per == 'c' ? memory * run->cpus : memory;
}

/* A 0 here is never none: it is all of a node's memory, or a figure that --units rounded away. */
static void read_host(struct cells *cells, const struct tres *held, struct run *run)
{
    double nodes = held->nodes > 0 ? held->nodes : cell_amount(cells, SACCT_NODES, MAX_NODES);
    if (nodes > MAX_NODES || held->cpus > MOST_CPUS || held->memory > MOST_MEMORY_MB)
        cell_refuse(cells, SACCT_ALLOC_TRES, "is more than any cluster has");
    else if (nodes > 0)
        run->job.nodes = (int)lround(nodes);
    run->cpus = first_positive(held->cpus, NAN);
    for (enum sacct_field field = SACCT_CPUS; isnan(run->cpus) && field <= SACCT_REQ_CPUS; field++)
        run->cpus = first_positive(cell_amount(cells, field, MOST_CPUS), NAN);
    double memory = held->memory > 0 ? held->memory : requested_memory(cells, run);
    run->mem_gb = first_positive(memory, NAN) / MB_PER_GB;
}

void cells_read_resources(struct cells *cells, struct run *run)
{
    struct tres asked = cell_tres(cells, SACCT_REQ_TRES);
    struct tres held = run->started ? cell_tres(cells, SACCT_ALLOC_TRES) : asked;
    bool allocation_known = !run->started || !sacct_is_unknown(cell_text(cells, SACCT_ALLOC_TRES));
    struct tres gpus = names_gpu(&held) ? held : cell_tres(cells, SACCT_ALLOC_GRES);
    if (!allocation_known && !names_gpu(&gpus) && names_gpu(&asked)) {
        gpus = asked;
        run->repairs |= 1U << REPAIR_FROM_REQUEST;
    }
    read_gpus(cells, &gpus, &asked, run);
    read_host(cells, allocation_known ? &held : &asked, run);
}
