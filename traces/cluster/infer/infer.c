#include "traces/cluster/infer/infer.h"

#include "base/error.h"
#include "traces/cluster/infer/draft.h"
#include "traces/transform/selection.h"

/* A record is relied on if this share of the jobs have it. */
#define NEARLY_ALL 0.9

enum { USUAL_NODE_SIZE = 8 };

struct evidence {
    bool has_gpus, has_starts, has_nodes;
    int64_t node_size;
};

static struct evidence evidence_of(const struct trace *trace)
{
    double starts = 0;
    double lists = 0;
    double largest_piece = 0;
    bool has_gpus = false;
    bool has_gangs = false;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        starts += job->start != TIME_UNKNOWN;
        lists += *trace_text(trace, i, TEXT_NODE_LIST) != '\0';
        has_gpus |= job->gpus > 0;
        has_gangs |= job->nodes > 1 && job->gpus >= 2.0 * job->nodes;
        if (job->nodes)
            largest_piece = fmax(largest_piece, trace_job_gpus(trace, job) / job->nodes);
    }
    /* A job that takes several nodes mostly fills them. */
    double node_size = ceil(has_gangs ? largest_piece : fmax(largest_piece, USUAL_NODE_SIZE));
    double enough = fmax(NEARLY_ALL * (double)trace->jobs.count, 1);
    return (struct evidence){has_gpus, starts >= enough, lists >= enough,
                             (int64_t)fmax(node_size, 1)};
}

static const char *basis_of(const struct trace *trace, struct evidence evidence)
{
    if (trace->pool_size)
        return "the log's MaxProcs, as one pool in which a processor stands for a GPU";
    if (evidence.has_gpus && evidence.has_nodes)
        return evidence.has_starts ? "the recorded nodes, each with the most GPUs that it held at "
                                     "once, which may be fewer than it has"
                                   : "the recorded nodes, taken to be of one size";
    return evidence.has_starts ? "the sustained peak of recorded use"
                               : "the size that gives 85% offered load and holds the largest job";
}

static bool draft_nodes(struct draft *draft, struct evidence evidence)
{
    if (trace_is_swf(draft->trace))
        return draft_size_pool(draft);
    if (!evidence.has_gpus)
        return draft_size_cpus(draft);
    if (!(evidence.has_nodes ? draft_recorded_nodes(draft) : draft_size_gpus(draft)) ||
        !draft_size_slices(draft))
        return false;
    int before = names_count(draft->node_names);
    if (!draft_fit_jobs(draft))
        return false;
    if (names_count(draft->node_names) > before)
        text_note(draft->arena, &draft->assumptions,
                  "Of its nodes, %d had to be added so that every job fits.",
                  names_count(draft->node_names) - before);
    text_note(draft->arena, &draft->assumptions,
              "On it, CPUs and memory never keep a job waiting.");
    return names_count(draft->node_names) ||
           draft_add_node(draft, &(struct node_kind){.model = ""}, NULL);
}

static const char *size_of(struct arena *arena, const struct cluster *cluster)
{
    double nodes = (double)cluster->nodes.count;
    double gpus = (double)cluster_gpu_count(cluster);
    double cpus = 0;
    for (size_t i = 0; i < cluster->nodes.count; i++)
        cpus += cluster->nodes.items[i].cpus;
    if (!(gpus > 0 || cpus > 0))
        return NULL;
    if (cluster->is_pool)
        return arena_format(arena, "%s processor%s", number_grouped(gpus, 0).text,
                            gpus > 1 ? "s" : "");
    double units = gpus > 0 ? gpus : cpus;
    return arena_format(arena, "%s %s%s on %s node%s", number_grouped(units, 0).text,
                        gpus > 0 ? "GPU" : "CPU", units > 1 ? "s" : "",
                        number_grouped(nodes, 0).text, nodes > 1 ? "s" : "");
}

static void state_assumptions(struct arena *arena, const struct draft *draft, const char *basis,
                              struct cluster *cluster)
{
    const char *size = size_of(arena, cluster);
    if (size)
        text_note(arena, &cluster->assumptions,
                  "With no cluster file (-c), the cluster was inferred: %s, from %s.", size, basis);
    else
        text_note(
            arena, &cluster->assumptions,
            "With no cluster file (-c), and no GPUs or CPUs to infer one from, no job waits.");
    for (size_t i = 0; i < draft->assumptions.count; i++)
        text_note(arena, &cluster->assumptions, "%s", draft->assumptions.items[i]);
}

const struct cluster *cluster_infer(struct arena *arena, const struct trace *trace,
                                    fsim_error *error)
{
    trace = trace_of_started(arena, trace);
    struct evidence evidence = {0};
    if (!trace->pool_size)
        evidence = evidence_of(trace);
    struct arena *scratch = arena_child(arena);
    struct draft draft = {.arena = scratch,
                          .trace = trace,
                          .error = error,
                          .kind_keys = names_create(scratch),
                          .node_names = names_create(scratch),
                          .node_size = evidence.node_size,
                          .has_starts = evidence.has_starts};
    struct cluster *cluster = NULL;
    if (draft_nodes(&draft, evidence))
        cluster = cluster_build(arena, draft_document(&draft), error);
    if (cluster) {
        state_assumptions(arena, &draft, basis_of(trace, evidence), cluster);
    } else {
        error_prefix(error, "cannot infer a cluster: ");
        error_remedy(error, "check the jobs' sizes and models, or give a cluster file with -c");
    }
    arena_destroy(scratch);
    return cluster;
}
