#include "traces/cluster/infer/draft.h"

#include "base/error.h"
#include "base/hostlist.h"
#include "base/limits.h"
#include "cluster/models.h"

static struct node_kind *kind_like(struct draft *draft, const struct node_kind *kind)
{
    struct arena *arena = draft->arena;
    const char *key = arena_format(
        arena, "%lld %.0f\n%s\n%s\n\n%s", (long long)kind->gpus, kind->cpus, kind->model,
        text_join(arena, &kind->partitions, "\n"), text_join(arena, &kind->mig, "\n"));
    size_t index = (size_t)names_add(draft->kind_keys, key);
    if (index == draft->kinds.count) {
        PUSH(arena, draft->kinds, *kind);
        draft->kinds.items[index].names = (text_list){0};
    }
    return &draft->kinds.items[index];
}

bool draft_refuse_size(const struct draft *draft)
{
    return error_input(draft->error, "it would pass the limit of %d nodes", MAX_NODES);
}

bool draft_add_node(struct draft *draft, const struct node_kind *kind, const char *name)
{
    if (names_count(draft->node_names) == MAX_NODES)
        return draft_refuse_size(draft);
    for (int number = names_count(draft->node_names) + 1;
         !name || names_find(draft->node_names, name) >= 0; number++)
        name = arena_format(draft->arena, "inferred%d", number);
    names_add(draft->node_names, name);
    struct node_kind *alike = kind_like(draft, kind);
    PUSH(draft->arena, alike->names, name);
    return true;
}

bool draft_add_nodes(struct draft *draft, const struct node_kind *kind, int64_t count)
{
    if (count > MAX_NODES)
        return draft_refuse_size(draft);
    for (int64_t i = 0; i < count; i++)
        if (!draft_add_node(draft, kind, NULL))
            return false;
    return true;
}

struct node_kind draft_carved_kind(const struct draft *draft, const char *profile)
{
    struct node_kind kind = {.model = ""};
    const fsim_model *model = catalogue_with_profile(&draft->trace->catalogue, profile);
    const fsim_profile *slice = model ? model_profile(model, profile) : NULL;
    for (unsigned starts = slice ? slice->starts : 0; starts; starts &= starts - 1) {
        kind.model = model->name;
        PUSH(draft->arena, kind.mig, slice->name);
    }
    return kind;
}

cJSON *draft_document(const struct draft *draft)
{
    cJSON *document = json_document(draft->arena);
    if (trace_is_swf(draft->trace))
        json_add_bool(document, "pool", true);
    cJSON *groups = json_add_array(document, "nodes");
    for (size_t i = 0; i < draft->kinds.count; i++) {
        const struct node_kind *kind = &draft->kinds.items[i];
        cJSON *group = json_add_object(groups, NULL);
        json_add_text(group, "names", hostlist_compress(draft->arena, &kind->names));
        json_add_number(group, "gpus", (double)kind->gpus);
        if (kind->cpus > 0)
            json_add_number(group, "cpus", kind->cpus);
        if (*kind->model)
            json_add_text(group, "model", kind->model);
        if (kind->partitions.count)
            json_add_texts(group, "partitions", &kind->partitions);
        if (kind->mig.count)
            json_add_texts(group, "mig", &kind->mig);
    }
    return document;
}

const char *draft_job_profile(const struct draft *draft, const struct job *job)
{
    const char *name = names_text(draft->trace->gpu_models, job->gpu_model);
    return job->gpus > 0 && profile_fraction(name) ? name : NULL;
}
