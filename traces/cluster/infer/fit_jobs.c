/* Adds nodes until each shape of job has a place on the empty cluster. */
#include "cluster/models.h"
#include "traces/cluster/infer/draft.h"

#include <string.h>

struct shape {
    const char *partition;
    const char *profile; /* or NULL */
    text_list models;    /* any, if there are none */
    int64_t units;       /* GPUs, or slices of the profile */
    int64_t nodes;       /* 0 if unstated */
};

static int64_t times_listed(const text_list *texts, const char *text)
{
    int64_t count = 0;
    for (size_t i = 0; i < texts->count; i++)
        count += !strcmp(texts->items[i], text);
    return count;
}

/* What one such node offers the shape; -1 if the shape may not use it. */
static int64_t offer(const struct node_kind *kind, const struct shape *shape)
{
    if (*shape->partition && kind->partitions.count &&
        !times_listed(&kind->partitions, shape->partition))
        return -1;
    if (!shape->units)
        return 0;
    fsim_model model = model_named(kind->model);
    if (shape->profile) {
        const fsim_profile *slice = model_profile(&model, shape->profile);
        int64_t on_a_gpu = slice ? times_listed(&kind->mig, slice->name) : 0;
        return on_a_gpu ? kind->gpus * on_a_gpu : -1;
    }
    bool serves = !shape->models.count;
    for (size_t i = 0; i < shape->models.count; i++)
        serves |= model_serves(&model, shape->models.items[i]);
    return serves && !kind->mig.count ? kind->gpus : -1;
}

/* `count` nodes that each offer `piece`, and one more that offers `rest`. */
struct need {
    int64_t count, piece, rest;
};

static struct need need_of(const struct shape *shape, int64_t largest_node)
{
    if (shape->nodes)
        return (struct need){shape->nodes, (shape->units + shape->nodes - 1) / shape->nodes, 0};
    if (shape->units <= largest_node)
        return (struct need){1, shape->units, 0};
    return (struct need){shape->units / largest_node, largest_node, shape->units % largest_node};
}

/* The nodes of one model, or of any if that is NULL, which offer `least` or more. */
static int64_t nodes_offering(const struct draft *draft, const int64_t *offers, const char *model,
                              int64_t least)
{
    int64_t count = 0;
    for (size_t i = 0; i < draft->kinds.count; i++)
        if (offers[i] >= least && (!model || !strcmp(draft->kinds.items[i].model, model)))
            count += (int64_t)draft->kinds.items[i].names.count;
    return count;
}

static int64_t shortfall(const struct draft *draft, const int64_t *offers, const char *model,
                         const struct shape *shape, struct need need)
{
    int64_t full = need.count - nodes_offering(draft, offers, model, need.piece);
    int64_t all = need.count + 1 - nodes_offering(draft, offers, model, need.rest);
    if (shape->nodes && shape->units % shape->nodes) { /* some pieces are one smaller */
        all = need.count - nodes_offering(draft, offers, model, need.piece - 1);
        full -= shape->nodes - shape->units % shape->nodes;
    } else if (!need.rest) {
        all = 0;
    }
    return full > all ? full : all;
}

/* Adds nodes like those that come nearest to holding it, or else of a new kind. */
static bool fit_shape(struct draft *draft, struct arena *scratch, const struct shape *shape,
                      struct node_kind kind)
{
    int64_t *offers = NEW_ARRAY(scratch, int64_t, draft->kinds.count);
    int64_t largest = 0;
    for (size_t i = 0; i < draft->kinds.count; i++) {
        offers[i] = offer(&draft->kinds.items[i], shape);
        largest = offers[i] > largest ? offers[i] : largest;
    }
    int64_t on_a_gpu = shape->profile ? (int64_t)kind.mig.count : 1;
    struct need need = need_of(shape, largest ? largest : draft->node_size * on_a_gpu);
    int64_t missing = need.count + (need.rest > 0);
    struct names *tried = names_create(scratch);
    for (size_t i = 0; i < draft->kinds.count && missing > 0; i++) {
        const char *model = draft->kinds.items[i].model;
        if (offers[i] < 0 || names_find(tried, model) >= 0)
            continue;
        names_add(tried, model);
        int64_t short_by = shortfall(draft, offers, shape->units ? model : NULL, shape, need);
        bool can_copy =
            !shape->profile || !strcmp(model, kind.model); /* its layout is of one model */
        if (short_by < missing && (can_copy || short_by <= 0)) {
            missing = short_by;
            kind.model = model;
        }
    }
    kind.gpus = (need.piece + on_a_gpu - 1) / on_a_gpu;
    return draft_add_nodes(draft, &kind, missing);
}

static bool fit_job(struct draft *draft, const struct job *job)
{
    const struct trace *trace = draft->trace;
    struct shape shape = {.partition = names_text(trace->partitions, job->partition),
                          .profile = draft_job_profile(draft, job),
                          .units = (int64_t)ceil(job->gpus),
                          .nodes = job->nodes};
    struct node_kind kind = {.model = ""};
    if (shape.profile) {
        kind = draft_carved_kind(draft, shape.profile);
        shape.nodes = job->nodes ? job->nodes : 1;
    } else if (job->gpu_model && shape.units) {
        shape.models = text_split(draft->arena, names_text(trace->gpu_models, job->gpu_model), '/');
        kind.model = shape.models.items[0];
    }
    if (shape.profile && !kind.mig.count)
        return true; /* no known hardware has such a slice, and the replay will say so */
    struct arena *scratch = arena_child(draft->arena);
    bool fitted = fit_shape(draft, scratch, &shape, kind);
    arena_destroy(scratch);
    return fitted;
}

/* An added node may be the largest that an earlier job can use, which changes that job's pieces;
 * so this goes round until nothing is added. */
bool draft_fit_jobs(struct draft *draft)
{
    const struct trace *trace = draft->trace;
    struct names *shapes = names_create(draft->arena);
    VECTOR(const struct job *) examples = {0};
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        int64_t key[] = {job->partition, job->gpu_model, job->nodes, (int64_t)ceil(job->gpus)};
        if ((size_t)names_add_n(shapes, key, sizeof key) == examples.count)
            PUSH(draft->arena, examples, job);
    }
    for (int before = -1; before != names_count(draft->node_names);) {
        before = names_count(draft->node_names);
        for (size_t i = 0; i < examples.count; i++)
            if (!fit_job(draft, examples.items[i]))
                return false;
    }
    return true;
}
