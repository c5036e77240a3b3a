/* The lowest level at which one domain holds the job, the fullest such domain, as few subdomains as
 * possible, and then best fit. */
#include "reference/state.h"

enum { CLUSTER = -1, NO_DOMAIN = -2 };

static const fsim_domain *domain_at(const struct placing *placing, int domain)
{
    return &placing->plain->cluster->domains.items[domain];
}

static bool lies_in(const struct placing *placing, int node, int domain)
{
    return domain == CLUSTER ||
           plain_domain_of(placing->plain, node, domain_at(placing, domain)->level) == domain;
}

static fsim_gpus node_free(const struct placing *placing, int node)
{
    return plain_room_free(placing->plain, &placing->rooms->of[node], node);
}

static fsim_gpus domain_free(const struct placing *placing, int domain)
{
    fsim_gpus free = 0;
    for (int node = 0; node < placing->plain->node_count; node++)
        free += lies_in(placing, node, domain) ? node_free(placing, node) : 0;
    return free;
}

/* Ties go to the fuller enclosing domain. */
static bool is_fuller(const struct placing *placing, int a, int b)
{
    for (; a != b; a = domain_at(placing, a)->parent, b = domain_at(placing, b)->parent)
        if (domain_free(placing, a) != domain_free(placing, b))
            return domain_free(placing, a) < domain_free(placing, b);
    return false;
}

static int fullest_node(const struct placing *placing, int domain)
{
    const fsim_node *nodes = placing->plain->nodes;
    int best = -1;
    for (int node = 0; node < placing->plain->node_count; node++) {
        if (!lies_in(placing, node, domain) || !plain_fits_on(placing, placing->placed, node))
            continue;
        if (best < 0 || node_free(placing, node) < node_free(placing, best) ||
            (node_free(placing, node) == node_free(placing, best) &&
             is_fuller(placing, nodes[node].domain, nodes[best].domain)))
            best = node;
    }
    return best;
}

static int parts_held(const struct placing *placing, int domain)
{
    return plain_parts_held(*placing, domain_at(placing, domain)->level, UINT64_C(1) << domain);
}

static bool is_in_use(const struct placing *placing, int domain)
{
    for (int i = 0; i < placing->spot->count; i++)
        if (lies_in(placing, placing->spot->parts[i].node, domain))
            return true;
    return false;
}

/* The one that takes the most of what is left; then one in use already; then the fullest. */
static int best_subdomain(const struct placing *placing, int parent)
{
    int best = NO_DOMAIN;
    int best_merit = 0;
    for (int i = 0; i < (int)placing->plain->cluster->domains.count; i++) {
        if (domain_at(placing, i)->parent != parent || fullest_node(placing, i) < 0)
            continue;
        int merit = 2 * parts_held(placing, i) + is_in_use(placing, i);
        if (merit > best_merit || (merit == best_merit && is_fuller(placing, i, best))) {
            best = i;
            best_merit = merit;
        }
    }
    return best;
}

static void fill(struct placing *placing, int domain)
{
    int level = domain == CLUSTER ? -1 : domain_at(placing, domain)->level;
    bool innermost = level + 1 == (int)placing->plain->cluster->levels.count;
    while (placing->placed < placing->spot->way->count) {
        int next = innermost ? fullest_node(placing, domain) : best_subdomain(placing, domain);
        if (next < 0)
            return;
        (innermost ? plain_assign : fill)(placing, next);
    }
}

static bool has_usual_shape(const struct plain_job *job, int model)
{
    for (size_t i = 0; i < job->ways.count; i++)
        if (job->ways.items[i].model == model && !job->ways.items[i].scatters)
            return true;
    return false;
}

/* No wider than the empty cluster would place it, and scattered only over the fewest nodes. */
static bool is_tightest(const struct placing *placing)
{
    const struct plain *plain = placing->plain;
    const struct way *way = placing->spot->way;
    struct rooms empty;
    struct spot ideal;
    struct plain_job content = *placing->job;
    content.holds_out = false;
    plain_rooms_empty(plain, &empty);
    plain_place(plain, &empty, &content, way, &ideal);
    for (int level = -1; level < (int)plain->cluster->levels.count; level++)
        if (plain_span(plain, placing->spot, level) > plain_span(plain, &ideal, level))
            return false;
    return !way->scatters || !has_usual_shape(placing->job, way->model) ||
           placing->spot->count <= plain_fewest(plain, placing->job, way, -1);
}

static bool try_domain(struct placing *placing, int domain, bool holds_out)
{
    placing->placed = placing->spot->count = 0;
    fill(placing, domain);
    bool placed =
        placing->placed == placing->spot->way->count && (!holds_out || is_tightest(placing));
    if (!placed)
        placing->placed = placing->spot->count = 0;
    return placed;
}

static int fullest_untried(const struct placing *placing, int level, uint64_t tried)
{
    int best = NO_DOMAIN;
    for (int i = 0; i < (int)placing->plain->cluster->domains.count; i++)
        if (domain_at(placing, i)->level == level && !(tried >> i & 1) &&
            (best == NO_DOMAIN || is_fuller(placing, i, best)))
            best = i;
    return best;
}

static bool place_many(struct placing *placing, bool holds_out)
{
    double *cost = placing->spot->cost;
    int levels = (int)placing->plain->cluster->levels.count;
    uint64_t tried = 0;
    for (int level = levels - 1; level >= 0; level--) {
        for (int domain; (domain = fullest_untried(placing, level, tried)) != NO_DOMAIN;) {
            tried |= UINT64_C(1) << domain;
            cost[0] = levels - level;
            cost[1] = (double)domain_free(placing, domain);
            if (try_domain(placing, domain, holds_out))
                return true;
        }
    }
    cost[0] = levels + 1;
    cost[1] = 0;
    return try_domain(placing, CLUSTER, holds_out);
}

bool plain_place_by_topology(struct placing *placing)
{
    const struct plain *plain = placing->plain;
    const struct plain_job *job = placing->job;
    if (placing->spot->way->count > 1)
        return place_many(placing, job->holds_out);
    int node = fullest_node(placing, CLUSTER);
    if (node < 0)
        return false;
    placing->spot->cost[1] = (double)plain_room_free(plain, &placing->rooms->of[node], node);
    plain_assign(placing, node);
    return true;
}
