#include "cluster/models.h"
#include "engine/job/alternatives.h"
#include "engine/state.h"

void shapes_init(struct replay *replay)
{
    replay->shapes.keys = names_create(replay->arena);
    replay->shapes.usable_keys = names_create(replay->arena);
    replay->shapes.model_keys = names_create(replay->arena);
}

static bool model_suits(const fsim_model *model, const struct wish *wish)
{
    if (wish->profile)
        return model_profile(model, wish->profile);
    for (size_t i = 0; i < wish->models.count; i++)
        if (model_serves(model, wish->models.items[i]))
            return true;
    return !wish->models.count;
}

bool shape_may_use(const struct replay *replay, const fsim_job *job, int node)
{
    const fsim_node *hardware = &replay->site.nodes.items[node];
    return site_node_serves(hardware,
                            names_text(replay->workload->trace->partitions, job->partition)) &&
           (!job->gpus || model_suits(&replay->site.models.items[hardware->model],
                                      &replay->workload->wishes[job->gpu_model]));
}

static bool passes_filters(const struct replay *replay, const fsim_job *job, int node)
{
    for (size_t i = 0; i < replay->modules.filter.count; i++) {
        const struct module *module = replay->modules.filter.each[i];
        if (!module->hooks->filter(module->self, job, node))
            return false;
    }
    return true;
}

/* Words that tell jobs apart. */
struct key {
    size_t count;
    int64_t words[8 + MAX_MODULES + 2 * MAX_OFFERS];
};

static void add_word(struct key *key, int64_t word)
{
    key->words[key->count++] = word;
}

static int number_of(struct names *names, const struct key *key)
{
    return names_add_n(names, key->words, key->count * sizeof *key->words);
}

static void describe(struct replay *replay, const fsim_job *job, const struct request *request,
                     struct key *key)
{
    const fsim_shape *shape = &request->shape;
    key->count = 0;
    add_word(key, (int64_t)job->partition << 32 | job->gpu_model);
    add_word(key, shape->gpus);
    add_word(key, (int64_t)shape->nodes << 2 | shape->may_scatter << 1 | shape->insists);
    if (replay->site.cluster->reservations.count)
        add_word(key, calendar_entitlement(replay, job));
    if (replay->site.bounds_cpus) {
        add_word(key, amount_of(shape->cpus));
        add_word(key, amount_of(shape->mem_gb));
    }
    for (size_t i = 0; i < replay->modules.alike.count; i++) {
        const struct module *module = replay->modules.alike.each[i];
        if (module->hooks->filter || module->hooks->place)
            add_word(key, (int64_t)module->hooks->alike(module->self, job));
    }
    for (int i = 0; i < request->offer_count; i++) {
        add_word(key, request->offers[i].share << 8 | request->offers[i].model << 1 |
                          request->offers[i].unasked);
        add_word(key, (int64_t)(intptr_t)request->offers[i].profile);
    }
}

static const struct node_group *find_usable(struct replay *replay, const fsim_job *job)
{
    struct arena *scratch = arena_child(replay->arena);
    struct bitmap nodes = bitmap_create(scratch, replay->site.nodes.count);
    for (int node = 0; node < replay->site.node_count; node++)
        if (shape_may_use(replay, job, node) && passes_filters(replay, job, node))
            bitmap_add(nodes, node);
    const struct node_group *set = select_node_set(replay, nodes);
    arena_destroy(scratch);
    return set;
}

static const struct node_group *usable_nodes(struct replay *replay, const fsim_job *job)
{
    if (replay->modules.filter.count)
        return find_usable(replay, job);
    struct shapes *shapes = &replay->shapes;
    int key[] = {job->partition, job->gpus ? job->gpu_model : 0};
    size_t number = (size_t)names_add_n(shapes->usable_keys, key, sizeof key);
    if (number == shapes->usable.count)
        PUSH(replay->arena, shapes->usable, NULL);
    if (!shapes->usable.items[number])
        shapes->usable.items[number] = find_usable(replay, job);
    return shapes->usable.items[number];
}

struct shape *shape_for(struct replay *replay, struct task *task, const struct request *request)
{
    struct shapes *shapes = &replay->shapes;
    struct key key;
    describe(replay, &task->job, request, &key);
    int number = number_of(shapes->keys, &key);
    if ((size_t)number < shapes->all.count)
        return shapes->all.items[number];
    struct shape *shape = NEW(replay->arena, struct shape);
    shape->number = number;
    shape->partition = task->job.partition;
    shape->asked = shape->usable = usable_nodes(replay, &task->job);
    fsim_job on_any_model = task->job;
    on_any_model.gpu_model = 0;
    for (int i = 0; i < request->offer_count; i++)
        if (request->offers[i].unasked)
            shape->usable = usable_nodes(replay, &on_any_model);
    options_build(replay, task, request, shape);
    PUSH(replay->arena, shapes->all, shape);
    return shape;
}
