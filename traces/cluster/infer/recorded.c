/* The nodes of a trace's `node_list`, each with what it was seen to hold. */
#include "base/hostlist.h"
#include "base/limits.h"
#include "traces/cluster/infer/draft.h"
#include "traces/cluster/infer/holdings.h"
#include "traces/nodelist.h"

#include <stdlib.h>
#include <string.h>

struct seen_node {
    const char *name, *model;
    int64_t gpus;
    text_list partitions;
};

typedef VECTOR(int) index_list;

struct survey {
    struct draft *draft;
    struct names *names; /* numbered as `nodes` */
    VECTOR(struct seen_node) nodes;
    struct names *lists; /* numbered as `members`, so that each is expanded once */
    VECTOR(index_list) members;
    struct names *memberships; /* pairs of a node and a partition */
    holdings held;
};

/* Empty if the list cannot be read. */
static const index_list *nodes_of(struct survey *survey, const char *list)
{
    struct arena *arena = survey->draft->arena;
    size_t number = (size_t)names_add(survey->lists, list);
    if (number < survey->members.count)
        return &survey->members.items[number];
    struct arena *scratch = arena_child(arena);
    text_list hosts = {0};
    index_list members = {0};
    fsim_error ignored;
    bool readable = hostlist_expand(scratch, list, &hosts, &ignored);
    for (size_t i = 0; readable && i < hosts.count; i++) {
        int node = names_add(survey->names, hosts.items[i]);
        if ((size_t)node == survey->nodes.count)
            PUSH(arena, survey->nodes, (struct seen_node){names_text(survey->names, node), ""});
        PUSH(arena, members, node);
    }
    arena_destroy(scratch);
    PUSH(arena, survey->members, members);
    return &survey->members.items[number];
}

static void note_piece(struct survey *survey, int index, const struct job *job, double gpus)
{
    const struct draft *draft = survey->draft;
    struct seen_node *node = &survey->nodes.items[index];
    const char *model = names_text(draft->trace->gpu_models, job->gpu_model);
    if (gpus > 0 && !strchr(model, '/') && strlen(model) > strlen(node->model))
        node->model = model; /* the longer name is the more exact */
    if (gpus > (double)node->gpus)
        node->gpus = (int64_t)ceil(gpus);
    int known = names_count(survey->memberships);
    int pair[] = {index, job->partition};
    if (job->partition && names_add_n(survey->memberships, pair, sizeof pair) == known)
        PUSH(draft->arena, node->partitions, names_text(draft->trace->partitions, job->partition));
    holdings_add_run(draft->arena, &survey->held, index, job, gpus);
}

static int by_name(const void *a, const void *b)
{
    return strverscmp(((const struct seen_node *)a)->name, ((const struct seen_node *)b)->name);
}

static bool add_nodes(struct survey *survey)
{
    struct draft *draft = survey->draft;
    const struct height *held =
        holdings_heights(draft->arena, &survey->held, (int)survey->nodes.count);
    for (size_t i = 0; i < survey->nodes.count; i++) {
        struct seen_node *node = &survey->nodes.items[i];
        int64_t peak = draft->has_starts || !node->gpus ? held[i].peak : draft->node_size;
        node->gpus = peak > node->gpus ? peak : node->gpus;
    }
    if (survey->nodes.count)
        qsort(survey->nodes.items, survey->nodes.count, sizeof *survey->nodes.items, by_name);
    for (size_t i = 0; i < survey->nodes.count; i++) {
        const struct seen_node *node = &survey->nodes.items[i];
        struct node_kind kind = {node->gpus, .model = node->model, .partitions = node->partitions};
        if (kind.partitions.count)
            qsort(kind.partitions.items, kind.partitions.count, sizeof(const char *), text_compare);
        if (!draft_add_node(draft, &kind, node->name))
            return false;
    }
    return true;
}

bool draft_recorded_nodes(struct draft *draft)
{
    const struct trace *trace = draft->trace;
    struct survey survey = {.draft = draft,
                            .names = names_create(draft->arena),
                            .lists = names_create(draft->arena),
                            .memberships = names_create(draft->arena)};
    if (!node_lists_check(draft->arena, trace, draft->error))
        return false;
    for (size_t i = 0; i < trace->jobs.count && survey.nodes.count <= MAX_NODES; i++) {
        const struct job *job = &trace->jobs.items[i];
        if (draft_job_profile(draft, job))
            continue;
        const index_list *nodes = nodes_of(&survey, trace_text(trace, i, TEXT_NODE_LIST));
        for (size_t j = 0; j < nodes->count; j++)
            note_piece(&survey, nodes->items[j], job, job->gpus / (double)nodes->count);
    }
    return add_nodes(&survey);
}
