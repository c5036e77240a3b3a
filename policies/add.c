#include "fleetsim/policy.h"

#include <math.h>

#define YEAR (365 * FSIM_DAY)
#define LEAST_SPEED 0.001

enum { FLOORS_SHARED, FLOORS_GROW };

struct add {
    int64_t nodes, gpus;
    const char *model, *partitions;
    double cpus, mem_gb, price_per_hour, price, speed;
    fsim_time life;
    int floors;
};

static const fsim_parameter PARAMETERS[] = {
    {"nodes", FSIM_COUNT, offsetof(struct add, nodes), "1", "how many", .least = 1, .most = 100000},
    {"gpus", FSIM_COUNT, offsetof(struct add, gpus), "0", "in each; 0: as the last GPU node has",
     .most = 1000000},
    {"model", FSIM_TEXT, offsetof(struct add, model), "", "of GPU; by default the last GPU node's"},
    {"cpus", FSIM_NUMBER, offsetof(struct add, cpus), "0",
     "in each; 0: as many for each GPU as that node has", .most = 1e9},
    {"mem_gb", FSIM_NUMBER, offsetof(struct add, mem_gb), "0",
     "in each; 0: as much for each GPU as that node has", .most = 1e9},
    {"partitions", FSIM_TEXT, offsetof(struct add, partitions), "",
     "that they serve; by default all"},
    {"price_per_hour", FSIM_NUMBER, offsetof(struct add, price_per_hour), "0",
     "of one GPU; 0: the model's in the cluster file", .most = 1e9},
    {"price", FSIM_NUMBER, offsetof(struct add, price), "0",
     "to buy one node, in place of an hourly price", .most = 1e12},
    {"life", FSIM_DURATION, offsetof(struct add, life), "1825d", "over which that price is spread",
     .least = 86400, .most = 1e10},
    {"speed", FSIM_NUMBER, offsetof(struct add, speed), "0",
     "of a model that the cluster does not have; 0: as the cluster file states", .most = 1000},
    {"floors", FSIM_CHOICE, offsetof(struct add, floors), "shared",
     "the new GPUs are in no team's floor, or all floors grow with them", .choices = "shared/grow"},
    {0},
};

static const fsim_figure FIGURES[] = {
    {sizeof(fsim_figure), "nodes", FSIM_UNIT_COUNT, FSIM_NEITHER_IS_BETTER, "Nodes added"},
    {sizeof(fsim_figure), "gpus", FSIM_UNIT_COUNT, FSIM_NEITHER_IS_BETTER, "GPUs added", ""},
    {sizeof(fsim_figure), "yearly_cost", FSIM_UNIT_MONEY_A_YEAR, FSIM_LOWER_IS_BETTER,
     "Their yearly cost", "a year for hardware"},
};

static const fsim_node *last_gpu_node(const fsim_host *host)
{
    int index = host->census->nodes - 1;
    while (index && !host->node(host, index)->gpus)
        index--;
    return host->node(host, index);
}

static bool equip(void *self, const fsim_host *host)
{
    struct add *add = self;
    const fsim_node *like = last_gpu_node(host);
    if (add->price > 0 && add->price_per_hour > 0)
        return host->reject(host, "give price or price_per_hour, and not both");
    if (add->speed > 0 && add->speed < LEAST_SPEED)
        return host->reject(host, "speed must be %g or more", LEAST_SPEED);
    /* One node of thousands of GPUs is a pool, and nobody means to buy another. */
    if (!add->gpus && (!like->gpus || like->gpus > 72))
        return host->reject(host, "say how many GPUs a node has, as in gpus=8");
    add->gpus = add->gpus ? add->gpus : like->gpus;
    double scale = like->gpus ? (double)add->gpus / like->gpus : 1;
    fsim_purchase purchase = {
        .size = sizeof purchase,
        .nodes = (int)add->nodes,
        .gpus = (int)add->gpus,
        .model = *add->model ? add->model : host->model(host, like->model)->name,
        .cpus = add->cpus > 0 ? add->cpus : like->cpus * scale,
        .mem_gb = add->mem_gb > 0 ? add->mem_gb : like->mem_gb * scale,
        .partitions = add->partitions,
        .speed = add->speed,
        .raises_floors = add->floors == FLOORS_GROW,
    };
    return host->add_nodes(host, &purchase);
}

static double yearly_cost(const struct add *add, const fsim_model *model)
{
    if (add->price > 0)
        return add->price * (double)add->nodes * (double)YEAR / (double)add->life;
    double hourly = add->price_per_hour > 0 ? add->price_per_hour : model->price_per_hour;
    return hourly * (double)(add->nodes * add->gpus) * (double)YEAR / (double)FSIM_HOUR;
}

static bool anybody_may_use(const fsim_host *host, int node)
{
    for (size_t i = 0; i < host->census->jobs; i++) {
        const fsim_job *job = host->survey(host, i);
        if (job->gpus && host->may_use(host, job, node))
            return true;
    }
    return false;
}

static bool setup(void *self, const fsim_host *host)
{
    const struct add *add = self;
    int last = host->census->nodes - 1;
    const fsim_model *model = host->model(host, host->node(host, last)->model);
    for (size_t i = 0; i < sizeof FIGURES / sizeof *FIGURES; i++)
        host->describe(host, &FIGURES[i]);
    host->figure(host, "nodes", (double)add->nodes);
    host->figure(host, "gpus", (double)(add->nodes * add->gpus));
    host->figure(host, "yearly_cost", yearly_cost(add, model));
    if (isnan(yearly_cost(add, model)))
        host->warn(host, "the added GPUs have no price; give add:price_per_hour or add:price");
    if (!anybody_may_use(host, last))
        host->cannot_act(host, "no job may use the new nodes; check their partitions, and list the "
                               "models that theirs \"replaces\" in the cluster file");
    host->assume(host,
                 "Added nodes%s%s run at speed %g, stand in "
                 "new racks, and %s. The trace holds no demand that users withheld.",
                 *model->name ? " of " : "", model->name, model->speed,
                 add->floors == FLOORS_GROW ? "raise all floors in proportion"
                                            : "are in no team's floor");
    return true;
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct add *add = self;
    double gpus = (double)add->nodes * (double)(add->gpus ? add->gpus : words->node_gpus);
    const char *order =
        words->format(words, "buy %s with %s", words->count(words, (double)add->nodes, "node"),
                      words->gpus(words, gpus));
    if (*add->model)
        order = words->format(words, "%s of the model %s", order, add->model);
    if (add->speed > 0)
        order = words->format(words, "%s at %g times the speed", order, add->speed);
    if (*add->partitions)
        order = words->format(words, "%s for %s", order, add->partitions);
    if (add->floors == FLOORS_GROW)
        order = words->format(words, "%s, divided among the teams", order);
    if (add->price > 0)
        return words->format(words, "%s, at %s a node over %s", order,
                             words->money(words, add->price), words->duration(words, add->life));
    return add->price_per_hour > 0 ? words->format(words, "%s, at %s an hour each", order,
                                                   words->money(words, add->price_per_hour))
                                   : order;
}

static const fsim_module ADD = {
    FSIM_MODULE,
    .name = "add",
    .summary = "What if: more nodes, with their yearly cost",
    .instance_size = sizeof(struct add),
    .parameters = PARAMETERS,
    .equip = equip,
    .setup = setup,
    .action = action,
};

FSIM_PLUGIN(&ADD)
