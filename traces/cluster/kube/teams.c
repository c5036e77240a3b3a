#include "traces/cluster/kube/teams.h"

#include "base/number.h"
#include "traces/cluster/kube/admission.h"
#include "traces/cluster/kube/namespaces.h"
#include "traces/cluster/kube/originals.h"

#include <math.h>

enum amount { FLOOR, BORROW_LIMIT, LEND_LIMIT, AMOUNT_COUNT };

static const char *const AMOUNT_KEYS[AMOUNT_COUNT] = {"floor", "borrow_limit", "lend_limit"};

/* Of one queue in one pool. NAN is no limit. */
struct quota {
    double amounts[AMOUNT_COUNT];
};

struct roster {
    struct inventory *inventory;
    const struct queues *queues;
    int pools;
    struct quota *quotas;
    struct naming naming;
    cJSON *teams;
    bool overbooked;
};

static struct quota *quota_at(const struct roster *roster, size_t queue, int pool)
{
    return &roster->quotas[queue * (size_t)roster->pools + (size_t)pool];
}

static bool is_in_pool(const struct roster *roster, int model, int pool)
{
    return !roster->queues->by_model || model == pool;
}

/* Nothing is borrowed from outside a tree, nor by a queue in a flavor that it does not list. */
static struct quota sum_grants(const struct roster *roster, const struct kueue_queue *queue,
                               int pool)
{
    struct amounts sum = {0, 0, NAN};
    bool listed = false;
    for (size_t i = 0; i < queue->grants.count; i++) {
        const struct grant *grant = &queue->grants.items[i];
        if (!grant->covers[GRANT_GPUS] ||
            !is_in_pool(roster, grant_model(roster->queues, grant), pool))
            continue;
        listed = true;
        sum = amounts_add(sum, grant->amounts[GRANT_GPUS]);
    }
    if (queue->is_cohort && !listed)
        sum.borrowing = (double)NAN;
    return (struct quota){{sum.nominal, queue->parent < 0 ? 0 : sum.borrowing, sum.lending}};
}

static double installed_in(const struct roster *roster, int pool)
{
    const struct inventory *inventory = roster->inventory;
    double gpus = 0;
    for (size_t i = 0; i < inventory->machines.count; i++)
        if (is_in_pool(roster, inventory->machines.items[i].model, pool))
            gpus += inventory->machines.items[i].gpus;
    return gpus;
}

/* What a queue loses of its floor it may borrow, so the most that it can hold stays the same. */
static void lower_floor(const struct roster *roster, size_t queue, int pool, double factor)
{
    double *floor_gpus = &quota_at(roster, queue, pool)->amounts[FLOOR];
    double cut = *floor_gpus - floor(*floor_gpus * factor + 1e-9);
    *floor_gpus -= cut;
    for (int at = (int)queue; at >= 0; at = roster->queues->all.items[at].parent)
        quota_at(roster, (size_t)at, pool)->amounts[BORROW_LIMIT] += cut;
}

static bool fill_pool(const struct roster *roster, int pool)
{
    struct inventory *inventory = roster->inventory;
    double promised = 0, installed = installed_in(roster, pool);
    for (size_t i = 0; i < roster->queues->all.count; i++) {
        *quota_at(roster, i, pool) = sum_grants(roster, &roster->queues->all.items[i], pool);
        promised += quota_at(roster, i, pool)->amounts[FLOOR];
    }
    if (promised <= installed + 1e-9)
        return false;
    for (size_t i = 0; i < roster->queues->all.count; i++)
        lower_floor(roster, i, pool, installed / promised);
    text_note(
        inventory->arena, &inventory->warnings,
        "the quotas come to %s %s, and the nodes have %s. Each team's \"flavors\" has its real "
        "quota, for kueue; its floor, for other modules, is lowered in proportion",
        number_grouped(promised, 0).text,
        roster->queues->by_model ? names_text(inventory->models, pool) : "GPUs",
        number_grouped(installed, 0).text);
    return true;
}

/* Down, so that floors of slices never add up to more than the GPUs that they fill. */
static double on_grid(double gpus)
{
    return floor(fmin(gpus, GPU_LIMIT) * (double)FSIM_GPU + 1e-3) / (double)FSIM_GPU;
}

static void write_amount(const struct roster *roster, size_t queue, enum amount amount, cJSON *team)
{
    cJSON *by_model = NULL;
    for (int pool = 0; pool < roster->pools; pool++) {
        double gpus = quota_at(roster, queue, pool)->amounts[amount];
        if (isnan(gpus) || (amount == FLOOR && gpus <= 0))
            continue;
        if (roster->queues->by_model && !by_model)
            by_model = json_add_object(team, AMOUNT_KEYS[amount]);
        json_add_number(by_model ? by_model : team,
                        by_model ? names_text(roster->inventory->models, pool)
                                 : AMOUNT_KEYS[amount],
                        on_grid(gpus));
    }
}

static cJSON *add_team(const struct roster *roster, const char *name, const char *parent,
                       const char *description)
{
    cJSON *team = json_add_object(roster->teams, NULL);
    json_add_text(team, "name", name);
    json_add_text(team, "description", description);
    if (parent)
        json_add_text(team, "parent", parent);
    return team;
}

static void write_queue(const struct roster *roster, size_t at)
{
    const struct kueue_queue *queue = &roster->queues->all.items[at];
    cJSON *team = add_team(roster, roster->naming.teams[at],
                           queue->parent < 0 ? NULL : roster->naming.teams[queue->parent],
                           queue->is_cohort ? "cohort" : "ClusterQueue");
    if (!isnan(queue->weight))
        json_add_number(team, "shares", queue->weight);
    for (enum amount amount = 0; amount < AMOUNT_COUNT; amount++)
        write_amount(roster, at, amount, team);
    admission_write_queue(roster->inventory, roster->queues, queue, roster->overbooked, team);
}

void teams_import(struct inventory *inventory, const struct queues *queues, cJSON *document)
{
    size_t count = queues->all.count;
    if (!count)
        return;
    admission_write_flavors(inventory, queues, document);
    struct roster roster = {inventory, queues,
                            queues->by_model ? names_count(inventory->models) : 1};
    roster.quotas = NEW_ARRAY(inventory->arena, struct quota, count * (size_t)roster.pools);
    roster.teams = json_add_array(document, "teams");
    roster.naming = naming_of(inventory, queues);
    for (int pool = 0; pool < roster.pools; pool++)
        roster.overbooked |= fill_pool(&roster, pool);
    for (size_t i = 0; i < count; i++)
        write_queue(&roster, i);
    for (size_t i = 0; i < roster.naming.tenants.count; i++) {
        const struct tenant *tenant = &roster.naming.tenants.items[i];
        add_team(&roster, tenant->space, roster.naming.teams[tenant->queue], "namespace");
    }
    originals_write(inventory, queues, roster.naming.teams, document);
}
