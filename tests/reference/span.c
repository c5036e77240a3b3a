/* How many nodes and domains a job spans, how few it could, and what the difference costs. */
#include "reference/state.h"

int plain_domain_of(const struct plain *plain, int node, int level)
{
    if (level < 0)
        return node;
    int domain = plain->nodes[node].domain;
    while (plain->cluster->domains.items[domain].level > level)
        domain = plain->cluster->domains.items[domain].parent;
    return domain;
}

int plain_span(const struct plain *plain, const struct spot *spot, int level)
{
    bool seen[MOST_NODES] = {0};
    int count = 0;
    for (int i = 0; i < spot->count; i++) {
        int domain = plain_domain_of(plain, spot->parts[i].node, level);
        count += !seen[domain];
        seen[domain] = true;
    }
    return count;
}

/* How many of the parts that are left those domains could take. */
int plain_parts_held(struct placing placing, int level, uint64_t domains)
{
    struct spot trial = *placing.spot;
    int held = 0;
    placing.spot = &trial;
    while (placing.placed < trial.way->count) {
        int node = 0;
        while (node < placing.plain->node_count &&
               !(domains >> plain_domain_of(placing.plain, node, level) & 1 &&
                 plain_fits_on(&placing, placing.placed, node)))
            node++;
        if (node == placing.plain->node_count) {
            placing.placed++;
            continue;
        }
        held -= placing.placed;
        plain_assign(&placing, node);
        held += placing.placed;
    }
    return held;
}

/* Takes the roomiest node each time. */
static int fewest_scattered(struct placing placing)
{
    struct spot *spot = placing.spot;
    while (placing.placed < spot->way->count) {
        int best = -1;
        int most = placing.placed;
        for (int node = 0; node < placing.plain->node_count; node++) {
            struct placing trial = placing;
            if (!plain_fits_on(&trial, trial.placed, node))
                continue;
            plain_assign(&trial, node);
            spot->count--;
            best = trial.placed > most ? node : best;
            most = trial.placed > most ? trial.placed : most;
        }
        plain_assign(&placing, best);
    }
    return spot->count;
}

/* Whether `more` further domains of the level, from `first` on, can make the set hold the job. */
static bool can_complete(const struct placing *placing, int level, uint64_t set, size_t first,
                         int more)
{
    const struct cluster *cluster = placing->plain->cluster;
    if (!more)
        return plain_parts_held(*placing, level, set) == placing->spot->way->count;
    for (size_t i = first; i < cluster->domains.count; i++)
        if (cluster->domains.items[i].level == level &&
            can_complete(placing, level, set | UINT64_C(1) << i, i + 1, more - 1))
            return true;
    return false;
}

int plain_fewest(const struct plain *plain, const struct plain_job *job, const struct way *way,
                 int level)
{
    struct rooms empty;
    struct spot spot = {way};
    struct placing placing = {plain, &empty, job, &spot};
    plain_rooms_empty(plain, &empty);
    if (level < 0)
        return way->scatters ? fewest_scattered(placing) : way->count;
    int fewest = 1;
    while (fewest < way->count && !can_complete(&placing, level, 0, 0, fewest))
        fewest++;
    return fewest;
}

double plain_spread(const struct plain *plain, const struct plain_job *job, const struct spot *spot)
{
    const struct cluster *cluster = plain->cluster;
    double spread = 1;
    for (int level = -1; spot->count > 1 && level < (int)cluster->levels.count; level++) {
        double factor = level < 0 ? cluster->node_slowdown : cluster->levels.items[level].slowdown;
        if (factor > spread &&
            plain_span(plain, spot, level) > plain_fewest(plain, job, spot->way, level))
            spread = factor;
    }
    return spread;
}
