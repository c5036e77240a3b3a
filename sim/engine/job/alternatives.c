#include "engine/job/alternatives.h"

#include "cluster/models.h"
#include "engine/select/locality.h"

struct builder {
    struct jobs *jobs;
    struct job_record *job;
    const fsim_shape *request;
    struct shape *shape;
    const struct enclosure *enclosure; /* or NULL */
    const struct node_group *usable;   /* for the option in hand */
    int64_t cpus, memory;
    int rank, offer;
};

static const struct node_group *nodes_of_model(struct jobs *jobs, const struct node_group *usable,
                                               int model)
{
    struct shapes *shapes = &jobs->shapes;
    int key[] = {usable->number, model};
    size_t number = (size_t)names_add_n(shapes->model_keys, key, sizeof key);
    if (number < shapes->by_model.count)
        return shapes->by_model.items[number];
    struct arena *scratch = arena_child(jobs->arena);
    struct bitmap nodes = bitmap_create(scratch, jobs->site->nodes.count);
    for (int node = 0; node < jobs->site->node_count; node++)
        if (bitmap_has(usable->nodes, node) && jobs->site->nodes.items[node].model == model)
            bitmap_add(nodes, node);
    const struct node_group *set = resources_node_set(jobs->resources, nodes);
    arena_destroy(scratch);
    PUSH(jobs->arena, shapes->by_model, set);
    return set;
}

static int64_t portion(int64_t amount, int64_t part, int64_t whole)
{
    return amount / whole * part + amount % whole * part / whole;
}

/* `units` of the job's `total`, each a copy of `unit`, with CPUs and memory in proportion. */
static struct need need_for(const struct builder *builder, struct need unit, int units, int total)
{
    struct need need = units ? unit : (struct need){0};
    need.whole *= units;
    need.slices *= units;
    need.cpus = portion(builder->cpus, units, total);
    need.memory = portion(builder->memory, units, total);
    return need;
}

static void split_evenly(const struct builder *builder, struct option *option, struct need unit,
                         int units, int nodes)
{
    option->large_count = (units % nodes) ? units % nodes : nodes;
    option->small_count = nodes - option->large_count;
    option->large = need_for(builder, unit, (units + nodes - 1) / nodes, units);
    option->small = need_for(builder, unit, units / nodes, units);
}

static void split_into_full_nodes(const struct builder *builder, struct option *option, int gpus)
{
    const struct need unit = {.whole = 1};
    int largest = builder->usable->largest;
    if (gpus <= largest || !largest) {
        split_evenly(builder, option, unit, gpus, 1);
        return;
    }
    option->large_count = gpus / largest;
    option->small_count = gpus % largest > 0;
    option->large = need_for(builder, unit, largest, gpus);
    option->small = need_for(builder, unit, gpus % largest, gpus);
}

static double kernel_scale(const struct builder *builder, int model)
{
    const fsim_job *job = &builder->job->info;
    if (model < 0 || job->names_slice)
        return 1;
    return builder->jobs->workload->wishes[job->gpu_model].speed /
           builder->jobs->site->models.items[model].speed;
}

static struct option option_on(const struct builder *builder, int model, fsim_gpus gpus)
{
    const struct node_group *usable = builder->usable;
    return (struct option){.set = model < 0 ? usable : nodes_of_model(builder->jobs, usable, model),
                           .gpus = gpus,
                           .model = model,
                           .rank = builder->rank,
                           .offer = builder->offer,
                           .only_node = -1,
                           .kernel_scale = kernel_scale(builder, model),
                           .counting_decides =
                               builder->jobs->modules->placer->hooks->flags & FSIM_FINDS_ANY_ROOM};
}

static void keep_if_it_fits(struct builder *builder, struct option *option)
{
    struct jobs *jobs = builder->jobs;
    if (option->large.part && !resources_can_split(jobs->resources))
        return;
    if (option->large_count + option->small_count > 1)
        option->enclosure = builder->enclosure;
    if (!select_fits(jobs->selector, jobs->resources->empty, builder->job, option))
        return;
    /* A job in segments has said how it may be spread. */
    locality_measure_option(jobs->selector, builder->job, option,
                            builder->request->insists &&
                                !(option->enclosure && option->enclosure->segment));
    jobs->shapes.placer_may_decline |= !option->counting_decides;
    if (builder->shape->options.count == MAX_OPTIONS)
        guard_refuse(
            arena_format(jobs->arena, "a job can be served in more than %d ways", MAX_OPTIONS),
            "name fewer GPU models, or stack fewer modules that offer others");
    PUSH(jobs->arena, builder->shape->options, *option);
}

static void add_slices(struct builder *builder, int model, const fsim_profile *profile, int count,
                       bool carves)
{
    if (carves && (!builder->jobs->site->carves_on_demand || count > 1))
        return;
    struct option option = option_on(builder, model, count * profile->fraction);
    struct need unit = {.slices = 1, .part = profile->fraction, .profile = profile};
    while (builder->jobs->site->models.items[model].profiles[unit.profile_number] != profile)
        unit.profile_number++;
    ENSURE(unit.profile_number < MAX_PROFILES);
    int nodes = builder->request->nodes ? builder->request->nodes : 1;
    /* Where GPUs are carved on demand, any that could be carved may come to be; but not for
     * a job of several slices, which carves none itself. */
    unit.carves = builder->jobs->site->carves_on_demand && count == 1;
    split_evenly(builder, &option, unit, count, nodes);
    size_t before = builder->shape->options.count;
    keep_if_it_fits(builder, &option);
    if (builder->shape->options.count > before) {
        struct option *kept = &builder->shape->options.items[before];
        kept->large.carves = kept->small.carves = carves;
    }
}

static void add_gpus(struct builder *builder, int model)
{
    const fsim_shape *request = builder->request;
    int whole = (int)((request->gpus + FSIM_GPU - 1) / FSIM_GPU);
    struct option option = option_on(builder, model, whole * FSIM_GPU);
    int nodes = request->nodes ? request->nodes : 1;
    if (request->gpus < FSIM_GPU) {
        option.gpus = request->gpus;
        split_evenly(builder, &option, (struct need){.part = request->gpus}, 1, nodes);
    } else if (request->nodes) {
        split_evenly(builder, &option, (struct need){.whole = 1}, whole, nodes);
    } else {
        split_into_full_nodes(builder, &option, whole);
    }
    keep_if_it_fits(builder, &option);
}

static void add_scattered(struct builder *builder, int model)
{
    int whole = (int)((builder->request->gpus + FSIM_GPU - 1) / FSIM_GPU);
    struct option option = option_on(builder, model, whole * FSIM_GPU);
    option.scatters = true;
    option.small_count = whole;
    option.small = need_for(builder, (struct need){.whole = 1}, 1, whole);
    size_t before = builder->shape->options.count;
    keep_if_it_fits(builder, &option);
    /* With its usual shape to fall back on, it may hold out for more than scattering ever gives. */
    struct option *options = builder->shape->options.items;
    for (size_t i = 0; i < before && builder->shape->options.count > before; i++)
        if (options[i].model == model)
            options[before].tightest_nodes = option.fewest_nodes;
}

static int64_t nodes_to_hold(int64_t amount, int64_t each)
{
    return amount && each ? (amount + each - 1) / each : 1;
}

static void add_cpus_only(struct builder *builder)
{
    const struct node_group *usable = builder->usable;
    int64_t nodes = builder->request->nodes;
    if (!nodes)
        nodes = time_max(nodes_to_hold(builder->cpus, usable->most_cpus),
                         nodes_to_hold(builder->memory, usable->most_memory));
    if (nodes > usable->count)
        return;
    struct option option = option_on(builder, -1, 0);
    split_evenly(builder, &option, (struct need){0}, (int)nodes, (int)nodes);
    keep_if_it_fits(builder, &option);
}

static void add_offer(struct builder *builder, const fsim_offer *offer)
{
    builder->usable = offer->unasked
                          ? nodes_of_model(builder->jobs, builder->shape->usable, offer->model)
                          : builder->shape->asked;
    if (offer->share && !offer->profile) {
        struct option option = option_on(builder, offer->model, offer->share);
        split_evenly(builder, &option, (struct need){.part = offer->share}, 1, 1);
        keep_if_it_fits(builder, &option);
        return;
    }
    if (!offer->profile) {
        add_gpus(builder, offer->model);
        return;
    }
    add_slices(builder, offer->model, offer->profile, 1, false);
    builder->rank++;
    add_slices(builder, offer->model, offer->profile, 1, true);
}

static void add_named_slices(struct builder *builder, bool carves)
{
    const struct site *site = builder->jobs->site;
    const struct wish *wish = &builder->jobs->workload->wishes[builder->job->info.gpu_model];
    int count = (int)((builder->request->gpus + wish->fraction - 1) / wish->fraction);
    for (size_t model = 0; model < site->models.count && count; model++) {
        const fsim_profile *profile = model_profile(&site->models.items[model], wish->profile);
        if (profile)
            add_slices(builder, (int)model, profile, count, carves);
    }
    builder->rank++;
}

static void add_request(struct builder *builder)
{
    const fsim_shape *request = builder->request;
    int models = (int)builder->jobs->site->models.count;
    if (!request->gpus) {
        add_cpus_only(builder);
    } else if (builder->job->info.names_slice) {
        add_named_slices(builder, false);
        add_named_slices(builder, true);
    } else {
        for (int model = 0; model < models; model++)
            add_gpus(builder, model);
        builder->rank++;
        bool scatters = request->may_scatter && !request->nodes && request->gpus > FSIM_GPU &&
                        !builder->enclosure;
        for (int model = 0; model < models && scatters; model++)
            add_scattered(builder, model);
    }
}

static const char *cause_of_no_fit(const struct builder *builder)
{
    const struct jobs *jobs = builder->jobs;
    const struct node_group *usable = builder->usable;
    if (!usable->count)
        return builder->shape->confinement->nodes ? builder->shape->confinement->cause
                                                  : "no node has its partition and GPU model";
    if (builder->request->gpus > jobs->site->gpus)
        return "it asks for more GPUs than the cluster has";
    if (builder->request->gpus > jobs->resources->empty->sets.items[usable->number].free)
        return "it asks for more GPUs than the nodes that it may use have";
    if (builder->job->info.names_slice)
        return "no node has the MIG slices that it asks for";
    return "its nodes, GPUs, CPUs and memory have no legal placement";
}

/* While it waits, a job that could get a slice counts as asking for the smallest that suits it. */
static fsim_gpus smallest_ask(const struct shape *shape, const struct request *request)
{
    fsim_gpus ask = shape->options.items[0].gpus;
    for (size_t i = 0; i < shape->options.count; i++)
        ask = time_min(ask, shape->options.items[i].gpus);
    for (int i = 0; i < request->offer_count && shape->options.items[0].large.profile; i++)
        if (request->offers[i].profile && request->offers[i].profile->fraction < ask)
            ask = request->offers[i].profile->fraction;
    return ask;
}

static void note_only_node(struct option *option)
{
    if (option->set->count > 1 || option->large.part || option->scatters ||
        !option->counting_decides)
        return;
    do
        option->only_node++;
    while (!bitmap_has(option->set->nodes, option->only_node));
}

void options_build(struct jobs *jobs, struct job_record *job, const struct request *request,
                   struct shape *shape, const struct enclosure *enclosure)
{
    struct builder builder = {jobs, job, &request->shape, shape, enclosure};
    if (jobs->site->bounds_cpus) {
        builder.cpus = amount_of(request->shape.cpus);
        builder.memory = amount_of(request->shape.mem_gb);
    }
    for (; builder.offer < request->offer_count && request->shape.gpus;
         builder.offer++, builder.rank++)
        add_offer(&builder, &request->offers[builder.offer]);
    builder.offer = -1;
    builder.usable = shape->asked;
    add_request(&builder);
    if (shape->options.count == 1)
        note_only_node(shape->options.items);
    if (shape->options.count)
        shape->ask = smallest_ask(shape, request);
    else if (enclosure) /* which even the empty cluster cannot give */
        options_build(jobs, job, request, shape, NULL);
    else
        shape->cause = cause_of_no_fit(&builder);
}
