#include "policies/kueue/site.h"

#include <math.h>
#include <string.h>

struct builder {
    struct kueue *kueue;
    const fsim_host *host;
    int flavor_count;
    int *pool_flavors;         /* by pool: where a team with no `flavors` has its floor */
    struct quota_node **nodes; /* by team; NULL for one that is neither queue nor cohort */
};

static bool has_feature(const fsim_node *node, const char *feature)
{
    for (int i = 0; i < node->feature_count; i++)
        if (!strcmp(node->features[i], feature))
            return true;
    return false;
}

static struct flavor flavor_of(const fsim_host *host, const fsim_flavor *given)
{
    uint64_t *nodes = host->allocate(host, (size_t)host->census->nodes / 64 + 1, sizeof *nodes);
    for (int i = 0; i < host->census->nodes; i++) {
        const fsim_node *node = host->node(host, i);
        bool suits = given->model < 0 || !node->gpus || node->model == given->model;
        for (int feature = 0; suits && feature < given->feature_count; feature++)
            suits = has_feature(node, given->features[feature]);
        nodes[i / 64] |= (uint64_t)suits << i % 64;
    }
    return (struct flavor){nodes, given->topology};
}

static int pool_of(const fsim_host *host, int model)
{
    return host->census->quota_pools > 1 ? model : 0;
}

static void adopt_flavor(struct builder *builder, const fsim_flavor_quota *quota)
{
    const fsim_flavor *flavor = quota->flavor;
    int pool = pool_of(builder->host, flavor->model);
    if (!builder->kueue->flavors[flavor->index].nodes)
        builder->kueue->flavors[flavor->index] = flavor_of(builder->host, flavor);
    if (quota->gpus && pool >= 0 && builder->pool_flavors[pool] == NO_FLAVOR)
        builder->pool_flavors[pool] = flavor->index;
}

static void find_flavors(struct builder *builder)
{
    const fsim_host *host = builder->host;
    int pools = host->census->quota_pools;
    for (int i = 0; i < host->census->teams; i++)
        for (int at = 0; at < host->team(host, i)->flavor_count; at++)
            if (host->team(host, i)->flavors[at]->flavor->index >= builder->flavor_count)
                builder->flavor_count = host->team(host, i)->flavors[at]->flavor->index + 1;
    builder->kueue->flavors =
        host->allocate(host, (size_t)builder->flavor_count + (size_t)pools, sizeof(struct flavor));
    builder->pool_flavors = host->allocate(host, (size_t)pools, sizeof(int));
    for (int pool = 0; pool < pools; pool++)
        builder->pool_flavors[pool] = NO_FLAVOR;
    for (int i = 0; i < host->census->teams; i++)
        for (int at = 0; at < host->team(host, i)->flavor_count; at++)
            adopt_flavor(builder, host->team(host, i)->flavors[at]);
    for (int pool = 0; pool < pools; pool++) {
        if (builder->pool_flavors[pool] != NO_FLAVOR)
            continue;
        builder->pool_flavors[pool] = builder->flavor_count;
        builder->kueue->flavors[builder->flavor_count++] =
            flavor_of(host, &(fsim_flavor){.model = pools > 1 ? pool : -1});
    }
}

static struct quota_node *new_node(const struct builder *builder, double weight)
{
    const fsim_host *host = builder->host;
    struct quota_node *node = host->allocate(host, 1, sizeof *node);
    node->weight = weight;
    node->slots = builder->flavor_count * RESOURCES;
    node->balances = host->allocate(host, (size_t)node->slots, sizeof(struct balance));
    for (int slot = 0; slot < node->slots; slot++)
        node->balances[slot] = (struct balance){.borrow_limit = INFINITY, .lend_limit = INFINITY};
    return node;
}

static void attach(struct quota_node *parent, struct quota_node *child)
{
    struct quota_node **last = &parent->first_child;
    while (*last)
        last = &(*last)->next_sibling;
    *last = child;
    child->parent = parent;
}

static double gpu_units(fsim_gpus gpus)
{
    return gpus == FSIM_UNLIMITED ? (double)INFINITY : (double)gpus;
}

static const fsim_allowance *allowance_in(const fsim_flavor_quota *quota, enum resource resource)
{
    return resource == GPUS ? quota->gpus : resource == CPUS ? quota->cpus : quota->mem_gb;
}

static void fill_balances(const struct builder *builder, const fsim_team *team,
                          struct quota_node *node)
{
    for (int pool = 0; !team->flavor_count && pool < builder->host->census->quota_pools; pool++) {
        const fsim_quota *quota = team->quotas[pool];
        node->balances[slot_of(builder->pool_flavors[pool], GPUS)] =
            (struct balance){(double)quota->floor, .borrow_limit = gpu_units(quota->borrow_limit),
                             .lend_limit = gpu_units(quota->lend_limit)};
    }
    for (int i = 0; i < team->flavor_count; i++) {
        for (enum resource resource = 0; resource < RESOURCES; resource++) {
            const fsim_allowance *given = allowance_in(team->flavors[i], resource);
            if (given)
                node->balances[slot_of(team->flavors[i]->flavor->index, resource)] =
                    (struct balance){quota_units(resource, given->floor),
                                     .borrow_limit = quota_units(resource, given->borrow_limit),
                                     .lend_limit = quota_units(resource, given->lend_limit)};
        }
    }
}

static bool states_quota(const fsim_host *host, const fsim_team *team)
{
    for (int pool = 0; pool < host->census->quota_pools; pool++) {
        const fsim_quota *quota = team->quotas[pool];
        if (quota->floor || quota->borrow_limit != FSIM_UNLIMITED ||
            quota->lend_limit != FSIM_UNLIMITED)
            return true;
    }
    return team->queue || team->flavor_count;
}

/* A team is a node if it or a descendant states a quota. The others are namespaces. */
static void make_nodes(struct builder *builder)
{
    const fsim_host *host = builder->host;
    builder->nodes = host->allocate(host, (size_t)host->census->teams, sizeof(struct quota_node *));
    for (int i = host->census->teams; i--;) {
        const fsim_team *team = host->team(host, i);
        if (!builder->nodes[i] && !states_quota(host, team))
            continue;
        if (!builder->nodes[i])
            builder->nodes[i] = new_node(builder, team->shares);
        fill_balances(builder, team, builder->nodes[i]);
        if (team->parent >= 0 && !builder->nodes[team->parent])
            builder->nodes[team->parent] =
                new_node(builder, host->team(host, team->parent)->shares);
    }
    for (int i = 0; i < host->census->teams; i++)
        if (builder->nodes[i] && host->team(host, i)->parent >= 0)
            attach(builder->nodes[host->team(host, i)->parent], builder->nodes[i]);
}

static struct cluster_queue *make_queue(const struct builder *builder, int index,
                                        struct quota_node *node)
{
    const fsim_host *host = builder->host;
    const fsim_team *team = host->team(host, index);
    struct cluster_queue *queue = host->allocate(host, 1, sizeof *queue);
    queue->node = node;
    TAILQ_INIT(&queue->holders);
    queue->is_catch_all = node != builder->nodes[index];
    queue->rules = team->queue ? *team->queue : (fsim_queue){.evicts_up_to = INFINITY};
    queue->choice_count = team->flavor_count ? team->flavor_count : host->census->quota_pools;
    queue->choices = host->allocate(host, (size_t)queue->choice_count, sizeof(struct choice));
    for (int i = 0; i < queue->choice_count; i++) {
        struct choice *choice = &queue->choices[i];
        choice->flavor =
            team->flavor_count ? team->flavors[i]->flavor->index : builder->pool_flavors[i];
        for (enum resource resource = 0; resource < RESOURCES; resource++) {
            choice->covers[resource] = team->flavor_count
                                           ? allowance_in(team->flavors[i], resource) != NULL
                                           : resource == GPUS;
            queue->covers[resource] |= choice->covers[resource];
        }
    }
    builder->kueue->queue_count++;
    return node->queue = queue;
}

/* A cohort's own jobs, and those of its namespaces, share a queue in it that has no quota. */
static void make_queues(const struct builder *builder)
{
    const fsim_host *host = builder->host;
    struct cluster_queue **queue_of =
        host->allocate(host, (size_t)host->census->teams, sizeof(struct cluster_queue *));
    for (int i = 0; i < host->census->teams; i++) {
        const fsim_team *team = host->team(host, i);
        struct quota_node *node = builder->nodes[i];
        if (node && node->first_child) {
            node = new_node(builder, 1);
            attach(builder->nodes[i], node);
        }
        queue_of[i] = node               ? make_queue(builder, i, node)
                      : team->parent < 0 ? NULL
                                         : queue_of[team->parent];
    }
    builder->kueue->queue_of = queue_of;
}

static bool is_top(const struct builder *builder, int team)
{
    return builder->nodes[team] && builder->host->team(builder->host, team)->parent < 0;
}

static bool some_top_borrows(const struct builder *builder)
{
    for (int i = 0; i < builder->host->census->teams; i++) {
        const struct cluster_queue *queue = builder->kueue->queue_of[i];
        for (int at = 0; is_top(builder, i) && at < queue->choice_count; at++) {
            int slot = slot_of(queue->choices[at].flavor, GPUS);
            if (queue->choices[at].covers[GPUS] &&
                builder->nodes[i]->balances[slot].borrow_limit > 0)
                return true;
        }
    }
    return false;
}

/* As under lend, top teams that may borrow share a cohort, which has the GPUs in nobody's floor. */
static struct quota_node *whole_cluster(const struct builder *builder)
{
    const fsim_host *host = builder->host;
    struct quota_node *root = new_node(builder, 1);
    for (int i = 0; i < host->census->nodes; i++) {
        const fsim_node *node = host->node(host, i);
        root->balances[slot_of(builder->pool_flavors[pool_of(host, node->model)], GPUS)].quota +=
            (double)(node->gpus * FSIM_GPU);
    }
    for (int i = 0; i < host->census->teams; i++) {
        for (int pool = 0; pool < host->census->quota_pools; pool++)
            root->balances[slot_of(builder->pool_flavors[pool], GPUS)].quota -=
                (double)host->team(host, i)->quotas[pool]->floor;
        if (is_top(builder, i))
            attach(root, builder->nodes[i]);
    }
    return root;
}

static void list_queues(struct kueue *kueue, struct tree *tree, const struct quota_node *node)
{
    for (const struct quota_node *child = node->first_child; child; child = child->next_sibling)
        list_queues(kueue, tree, child);
    struct cluster_queue *queue = node->queue;
    if (!queue)
        return;
    queue->tree = tree;
    queue->next = tree->queues;
    tree->queues = queue;
    for (int i = 0; i < queue->choice_count; i++)
        tree->places_first |= kueue->flavors[queue->choices[i].flavor].topology;
}

static void plant(struct kueue *kueue, struct quota_node *root)
{
    struct tree *tree = &kueue->trees[kueue->tree_count++];
    *tree = (struct tree){root, .retries = 1, .retry_at = FSIM_NEVER};
    quota_settle(root);
    list_queues(kueue, tree, root);
}

void kueue_build_site(struct kueue *kueue)
{
    const fsim_host *host = kueue->host;
    struct builder builder = {kueue, host};
    find_flavors(&builder);
    make_nodes(&builder);
    make_queues(&builder);
    kueue->trees = host->allocate(host, (size_t)host->census->teams, sizeof(struct tree));
    if (some_top_borrows(&builder)) {
        plant(kueue, whole_cluster(&builder));
        return;
    }
    for (int i = 0; i < host->census->teams; i++)
        if (is_top(&builder, i))
            plant(kueue, builder.nodes[i]);
}
