#include "engine/job/alternatives.h"
#include "engine/job/jobs.h"

/* A site's usual requests are few, and a group of one shape is the cheapest to scan. So the first
 * shapes of a range keep their own. The debug build shares eagerly, for small tests to get there.
 */
#ifdef CHECK_CACHES
enum { SHAPES_KEPT_APART = 0, RANGE_WIDTH_IN_BITS = 64 };
#else
enum { SHAPES_KEPT_APART = 4, RANGE_WIDTH_IN_BITS = 2 };
#endif

void shapes_init(struct jobs *jobs)
{
    jobs->shapes.keys = names_create(jobs->arena);
    jobs->shapes.usable_keys = names_create(jobs->arena);
    jobs->shapes.model_keys = names_create(jobs->arena);
    jobs->shapes.range_keys = names_create(jobs->arena);
}

bool shape_may_use(const struct site *site, const struct workload *workload, const fsim_job *job,
                   int node)
{
    const fsim_node *hardware = &site->nodes.items[node];
    return site_node_serves(hardware, names_text(workload->trace->partitions, job->partition)) &&
           (!job->gpus ||
            model_suits(&site->models.items[hardware->model], &workload->wishes[job->gpu_model]));
}

static bool passes_filters(const struct jobs *jobs, const fsim_job *job, int node)
{
    for (size_t i = 0; i < jobs->modules->filter.count; i++) {
        const struct module *module = jobs->modules->filter.each[i];
        if (!module->hooks->filter(module->self, job, node))
            return false;
    }
    return true;
}

/* Words that tell jobs apart. */
struct key {
    size_t count;
    int64_t words[8 + MAX_MODULES + 2 * MAX_OFFERS + 2 * MAX_OPTIONS];
};

static void add_word(struct key *key, int64_t word)
{
    key->words[key->count++] = word;
}

static int number_of(struct names *names, const struct key *key)
{
    return names_add_n(names, key->words, key->count * sizeof *key->words);
}

/* NULL if it has none, or has given in. */
static const struct enclosure *enclosure_now(const struct jobs *jobs, const fsim_job *job)
{
    const struct confinement *confinement = workload_confinement(jobs->workload, job);
    bool holds_out = confinement->enclosure.most_groups &&
                     jobs->clock->now < fsim_after(job->queued_at, confinement->holds_out);
    return holds_out ? &confinement->enclosure : NULL;
}

/* All but the CPUs and memory. */
static void describe(struct jobs *jobs, const fsim_job *job, const struct request *request,
                     struct key *key)
{
    const fsim_shape *shape = &request->shape;
    key->count = 0;
    add_word(key, (int64_t)job->partition << 32 | job->gpu_model);
    add_word(key, shape->gpus);
    int64_t confinement = workload_confinement(jobs->workload, job)->number;
    bool is_enclosed = confinement && enclosure_now(jobs, job);
    add_word(key, confinement << 34 | (int64_t)shape->nodes << 3 | is_enclosed << 2 |
                      shape->may_scatter << 1 | shape->insists);
    if (jobs->site->cluster->reservations.count)
        add_word(key, advance_entitlement(jobs->plan, job));
    for (size_t i = 0; i < jobs->modules->alike.count; i++) {
        const struct module *module = jobs->modules->alike.each[i];
        if (module->hooks->filter || module->hooks->place)
            add_word(key, (int64_t)module->hooks->alike(module->self, job));
    }
    for (int i = 0; i < request->offer_count; i++) {
        add_word(key, request->offers[i].share << 8 | request->offers[i].model << 1 |
                          request->offers[i].unasked);
        add_word(key, (int64_t)(intptr_t)request->offers[i].profile);
    }
}

static const struct node_group *find_usable(struct jobs *jobs, const fsim_job *job)
{
    struct arena *scratch = arena_child(jobs->arena);
    struct bitmap nodes = bitmap_create(scratch, jobs->site->nodes.count);
    node_mask allowed = workload_confinement(jobs->workload, job)->nodes;
    for (int node = 0; node < jobs->site->node_count; node++)
        if ((!allowed || allowed[node >> 6] & bit_at(node)) &&
            shape_may_use(jobs->site, jobs->workload, job, node) && passes_filters(jobs, job, node))
            bitmap_add(nodes, node);
    const struct node_group *set = resources_node_set(jobs->resources, nodes);
    arena_destroy(scratch);
    return set;
}

static const struct node_group *usable_nodes(struct jobs *jobs, const fsim_job *job)
{
    if (jobs->modules->filter.count)
        return find_usable(jobs, job);
    struct shapes *shapes = &jobs->shapes;
    int key[] = {job->partition, job->gpus ? job->gpu_model : 0,
                 workload_confinement(jobs->workload, job)->number};
    size_t number = (size_t)names_add_n(shapes->usable_keys, key, sizeof key);
    if (number == shapes->usable.count)
        PUSH(jobs->arena, shapes->usable, NULL);
    if (!shapes->usable.items[number])
        shapes->usable.items[number] = find_usable(jobs, job);
    return shapes->usable.items[number];
}

static int64_t magnitude_of(double stated)
{
    return highest_bit((uint64_t)amount_of(stated) | 1) / RANGE_WIDTH_IN_BITS;
}

/* Adds to the key. NULL if the placer may decline the shape, for then less may not fit more. */
static struct shape_range *range_for(struct jobs *jobs, const struct shape *shape,
                                     const fsim_shape *request, struct key *key)
{
    struct shapes *shapes = &jobs->shapes;
    add_word(key, magnitude_of(request->cpus) << 8 | magnitude_of(request->mem_gb));
    add_word(key, (int64_t)shape->options.count << 8 | (int64_t)key->count);
    for (size_t i = 0; i < shape->options.count; i++) {
        const struct option *option = &shape->options.items[i];
        if (!option->counting_decides)
            return NULL;
        add_word(key, (int64_t)option->set->number << 32 | option->rank << 8 | (option->offer + 1));
        add_word(key, (int64_t)option->large_count << 32 | (int64_t)option->small_count << 1 |
                          !option->enclosure);
    }
    size_t number = (size_t)number_of(shapes->range_keys, key);
    if (number == shapes->ranges.count) {
        struct shape_range *range = NEW(jobs->arena, struct shape_range);
        PUSH(jobs->arena, shapes->ranges, range);
    }
    return shapes->ranges.items[number];
}

typedef int64_t amount_choice(int64_t, int64_t);

static void choose_amounts(struct need *need, const struct need *other, amount_choice *choose)
{
    need->cpus = choose(need->cpus, other->cpus);
    need->memory = choose(need->memory, other->memory);
}

/* The options begin again as copies of the new shape's, which remember no answers yet. */
static void widen(struct arena *arena, struct shape *bound, const struct shape *shape,
                  amount_choice *choose)
{
    if (!bound->options.count) {
        *bound = *shape;
        bound->options.items =
            arena_copy(arena, shape->options.items, shape->options.count, sizeof(struct option));
        return;
    }
    for (size_t i = 0; i < shape->options.count; i++) {
        struct option option = shape->options.items[i];
        choose_amounts(&option.large, &bound->options.items[i].large, choose);
        choose_amounts(&option.small, &bound->options.items[i].small, choose);
        bound->options.items[i] = option;
    }
}

static void join_range(struct jobs *jobs, struct shape *shape, struct shape_range *range)
{
    if (!range || ++range->shapes <= SHAPES_KEPT_APART)
        return;
    shape->range = range;
    widen(jobs->arena, &range->least, shape, time_min);
    widen(jobs->arena, &range->most, shape, time_max);
}

struct shape *shape_for(struct jobs *jobs, struct job_record *job, const struct request *request)
{
    struct shapes *shapes = &jobs->shapes;
    struct key key;
    describe(jobs, &job->info, request, &key);
    size_t common_words = key.count;
    if (jobs->site->bounds_cpus) {
        add_word(&key, amount_of(request->shape.cpus));
        add_word(&key, amount_of(request->shape.mem_gb));
    }
    int number = number_of(shapes->keys, &key);
    if ((size_t)number < shapes->all.count)
        return shapes->all.items[number];
    struct shape *shape = NEW(jobs->arena, struct shape);
    shape->number = number;
    const struct confinement *confinement = workload_confinement(jobs->workload, &job->info);
    const struct enclosure *enclosure = enclosure_now(jobs, &job->info);
    shape->confinement = confinement;
    shape->partition = confinement->queue
                           ? jobs->modules->census.partitions + confinement->queue - 1
                           : job->info.partition;
    shape->gives_in = enclosure ? confinement->holds_out : FSIM_NEVER;
    shape->asked = shape->usable = usable_nodes(jobs, &job->info);
    fsim_job on_any_model = job->info;
    on_any_model.gpu_model = 0;
    for (int i = 0; i < request->offer_count; i++)
        if (request->offers[i].unasked)
            shape->usable = usable_nodes(jobs, &on_any_model);
    options_build(jobs, job, request, shape, enclosure);
    key.count = common_words;
    if (jobs->site->bounds_cpus && shape->options.count)
        join_range(jobs, shape, range_for(jobs, shape, &request->shape, &key));
    PUSH(jobs->arena, shapes->all, shape);
    return shape;
}
