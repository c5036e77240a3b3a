/* Offers slices to small jobs, and has GPUs carved for them. The engine owns the geometry. */
#include "policies/mig/auto.h"
#include "policies/mig/layouts.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_OFFERS = 24 };

struct mig {
    struct suiting suiting;
    const char *layout, *nodes;
    fsim_time reconfigure;
    double adoption;

    fsim_offer *menu; /* every slice that the cluster's models have, smallest first */
    size_t menu_count;
};

static const fsim_parameter PARAMETERS[] = {
    {"layout", FSIM_TEXT, offsetof(struct mig, layout), "auto",
     "auto, dynamic, or each GPU's slices, as 3g.40gb/2g.20gb/1g.10gb"},
    {"nodes", FSIM_TEXT, offsetof(struct mig, nodes), "",
     "the nodes to carve, as a host list; for auto, those that it may"},
    {"classes", FSIM_CLASSES, offsetof(struct mig, suiting.classes), "interactive/serving",
     "the jobs that may get a slice"},
    {"headroom", FSIM_NUMBER, offsetof(struct mig, suiting.headroom), "0.1",
     "spare memory that a slice must have, as a share of the job's peak"},
    {"max_slowdown", FSIM_NUMBER, offsetof(struct mig, suiting.max_slowdown), "2",
     "the most that a slice may stretch a job's non-idle time", .least = 1},
    {"adoption", FSIM_NUMBER, offsetof(struct mig, adoption), "1",
     "the share of users who ask for slices", .most = 1},
    {"reconfigure", FSIM_DURATION, offsetof(struct mig, reconfigure), "3m",
     "for dynamic: the time to carve a whole GPU, or to make it whole", .most = 1e9},
    {0},
};

static int smaller_first(const void *left, const void *right)
{
    const fsim_offer *a = left;
    const fsim_offer *b = right;
    if (a->profile->fraction != b->profile->fraction)
        return a->profile->fraction < b->profile->fraction ? -1 : 1;
    if (a->profile->memory_gb != b->profile->memory_gb)
        return a->profile->memory_gb < b->profile->memory_gb ? -1 : 1;
    return a->model - b->model;
}

static void write_menu(struct mig *mig, const fsim_host *host)
{
    size_t models = (size_t)host->census->models;
    bool *listed = host->allocate(host, models, sizeof *listed);
    mig->menu = host->allocate(host, models * MAX_PROFILES, sizeof *mig->menu);
    for (int i = 0; i < host->census->nodes; i++) {
        int index = host->node(host, i)->model;
        const fsim_model *model = host->model(host, index);
        for (int at = 0; !listed[index] && at < model->profile_count - 1; at++)
            mig->menu[mig->menu_count++] =
                (fsim_offer){sizeof(fsim_offer), index, model->profiles[at]};
        listed[index] = true;
    }
    qsort(mig->menu, mig->menu_count, sizeof *mig->menu, smaller_first);
}

static void choose_adopters(struct mig *mig, const fsim_host *host)
{
    if (mig->adoption >= 1)
        return;
    mig->suiting.adopts = host->allocate(host, (size_t)host->census->users, sizeof(bool));
    for (int user = 0; user < host->census->users; user++)
        mig->suiting.adopts[user] = host->random(host) < mig->adoption;
}

static bool some_slice_suits(const struct mig *mig, const fsim_job *job)
{
    struct appetite appetite;
    if (!suit_measure(&mig->suiting, job, &appetite))
        return false;
    for (size_t i = 0; i < mig->menu_count; i++)
        if (suit_stretch(&mig->suiting, &appetite, mig->menu[i].profile) > 0)
            return true;
    return false;
}

/* Whether any job would take a slice. */
static bool survey_jobs(const struct mig *mig, const fsim_host *host)
{
    size_t takers = 0;
    double batch_hours = 0;
    for (size_t i = 0; mig->menu_count && i < host->census->jobs; i++) {
        const fsim_job *job = host->survey(host, i);
        if (!some_slice_suits(mig, job))
            continue;
        takers += suit_is_willing(&mig->suiting, job);
        if (job->job_class == FSIM_BATCH)
            batch_hours += (double)job->gpus / (double)FSIM_GPU * (double)host->oracle(host, job) /
                           (double)FSIM_HOUR;
    }
    host->describe(host, &(fsim_figure){sizeof(fsim_figure), "suited_jobs", FSIM_UNIT_COUNT,
                                        FSIM_NEITHER_IS_BETTER, "Jobs that a slice suits"});
    host->figure(host, "suited_jobs", (double)takers);
    host->describe(host, &(fsim_figure){sizeof(fsim_figure), "suited_batch_gpu_hours",
                                        FSIM_UNIT_GPU_HOURS, FSIM_NEITHER_IS_BETTER,
                                        "Batch GPU-hours that a slice suits"});
    host->figure(host, "suited_batch_gpu_hours", batch_hours);
    if (!mig->menu_count)
        host->cannot_act(host, "no node has GPUs that MIG can carve; supply each node's \"model\", "
                               "or that model's \"profiles\", in the cluster file");
    else if (!takers)
        host->cannot_act(host, "no slice suits a one-GPU job of its classes; supply measured "
                               "gpu_mem_gb and use with --usage, or widen mig:classes");
    return takers;
}

static bool carve_as_told(const struct mig *mig, const fsim_host *host)
{
    if (!strchr(mig->layout, '.'))
        return host->reject(
            host,
            "layout cannot be '%s': it takes auto, dynamic, or slices such as 3g.40gb/2g.20gb",
            mig->layout);
    const int *nodes;
    int count = *mig->nodes ? host->node_list(host, mig->nodes, &nodes) : 0;
    if (count <= 0)
        return !count &&
               host->reject(host, "a static layout needs its nodes, as in nodes=gpu[01-02]");
    for (int i = 0; i < count; i++) {
        int model = host->node(host, nodes[i])->model;
        if (model != host->node(host, nodes[0])->model)
            return host->reject(host, "the nodes of a static layout must have one GPU model");
    }
    const fsim_layout *layout = host->arrange(host, host->node(host, nodes[0])->model, mig->layout);
    if (layout)
        layouts_deploy(host, layout, nodes, count, 1);
    return layout;
}

static bool carve_by_demand(const struct mig *mig, const fsim_host *host, bool wanted)
{
    const int *nodes = NULL;
    int count = *mig->nodes ? host->node_list(host, mig->nodes, &nodes) : host->census->nodes;
    bool *carvable = host->allocate(host, (size_t)host->census->nodes, sizeof *carvable);
    for (int i = 0; i < count; i++) {
        const fsim_node *node = host->node(host, nodes ? nodes[i] : i);
        carvable[nodes ? nodes[i] : i] =
            node->gpus && !node->mig && host->model(host, node->model)->profile_count;
    }
    if (count < 0 || !wanted)
        return count >= 0;
    int carved = auto_carve(&mig->suiting, carvable);
    bool any_slices = false;
    for (int i = 0; i < host->census->nodes; i++)
        any_slices |= host->node(host, i)->mig != NULL;
    host->describe(host, &(fsim_figure){sizeof(fsim_figure), "carved_nodes", FSIM_UNIT_COUNT,
                                        FSIM_NEITHER_IS_BETTER, "Nodes carved"});
    host->figure(host, "carved_nodes", carved);
    if (carved)
        host->assume(host,
                     "mig:layout=auto chose its layouts with hindsight, from the whole trace.");
    else if (!any_slices)
        host->cannot_act(host, "no node is worth carving whole, or none can be spared; try "
                               "mig:layout=dynamic");
    return true;
}

static bool setup(void *self, const fsim_host *host)
{
    struct mig *mig = self;
    mig->suiting.host = host;
    write_menu(mig, host);
    choose_adopters(mig, host);
    bool wanted = survey_jobs(mig, host);
    host->assume(host,
                 "mig reads each job's own measured use, as if it had been profiled. Its "
                 "slowdown on a slice is modelled: kernels stretch when wider than the slice.");
    if (!strcmp(mig->layout, "auto"))
        return carve_by_demand(mig, host, wanted);
    if (strcmp(mig->layout, "dynamic") != 0)
        return carve_as_told(mig, host);
    if (*mig->nodes)
        return host->reject(host, "layout=dynamic carves any node, and takes no 'nodes'");
    host->carve_on_demand(host, mig->reconfigure);
    host->deploy(host, "other",
                 "Neither Slurm nor Kueue has a counterpart to mig:layout=dynamic: use "
                 "mig:layout=auto for a static layout.");
    return true;
}

static void shape(void *self, const fsim_job *job, fsim_shape *request)
{
    const struct mig *mig = self;
    struct appetite appetite;
    (void)request;
    if (!suit_is_willing(&mig->suiting, job) || !suit_measure(&mig->suiting, job, &appetite))
        return;
    for (size_t i = 0, offers = 0; i < mig->menu_count && offers < MOST_OFFERS; i++) {
        fsim_offer offer = mig->menu[i];
        offer.stretch = suit_stretch(&mig->suiting, &appetite, offer.profile);
        if (offer.stretch > 0) {
            mig->suiting.host->offer(mig->suiting.host, &offer);
            offers++;
        }
    }
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct mig *mig = self;
    const char *cut = !strcmp(mig->layout, "auto") ? ""
                      : !strcmp(mig->layout, "dynamic")
                          ? ", cut on demand"
                          : words->format(words, ", cut as %s", mig->layout);
    return words->format(
        words, "give small %s a slice of a GPU%s%s%s", words->jobs(words, mig->suiting.classes),
        cut, *mig->nodes ? words->format(words, ", on the nodes %s", mig->nodes) : "",
        mig->adoption < 1
            ? words->format(words, ", for the %.3g%% of users who ask", 100 * mig->adoption)
            : "");
}

static const fsim_module MIG = {
    FSIM_MODULE,
    .name = "mig",
    .summary = "Give small jobs a slice of a GPU",
    .instance_size = sizeof(struct mig),
    .parameters = PARAMETERS,
    .setup = setup,
    .shape = shape,
    .need = FSIM_NEEDS_SMALL_JOBS,
    .action = action,
};

FSIM_PLUGIN(&MIG)
