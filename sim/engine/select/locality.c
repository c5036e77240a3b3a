#include "engine/select/locality.h"

#include "base/hostlist.h"

#include <stdlib.h>
#include <string.h>

static int domains_spanned(struct selector *selector, const piece_list *pieces, int level)
{
    fsim_view *question = &selector->question;
    int count = 0;
    question->mark++;
    for (size_t i = 0; i < pieces->count; i++) {
        uint64_t *mark =
            &question->domain_marks[site_domain(selector->site, pieces->items[i].node, level)];
        count += *mark != question->mark;
        *mark = question->mark;
    }
    return count;
}

/* What one node or domain of the empty cluster can take of an option. */
struct capacity {
    int large, any;
};

static int roomier_first(const void *left, const void *right)
{
    const struct capacity *a = left;
    const struct capacity *b = right;
    return a->large != b->large ? b->large - a->large : b->any - a->any;
}

/* With several pieces of each size, a domain with fewer large nodes may do better than the
 * roomiest. `most[k][l]` is one more than the most pieces that k domains with l large nodes take;
 * or 0. */
static int fewest_below(struct arena *scratch, const struct option *option,
                        const struct capacity *each, size_t count, int known)
{
    int width = option->large_count + 1;
    int *most = NEW_ARRAY(scratch, int, (size_t)known *(size_t)width);
    most[0] = 1;
    for (const struct capacity *domain = each; domain < each + count; domain++) {
        for (int at = (known - 1) * width; domain->any && at--;) {
            int *next =
                &most[at - at % width + width + time_min(at % width + domain->large, width - 1)];
            *next = most[at] ? (int)time_max(*next, most[at] + domain->any) : *next;
        }
    }
    int fewest = 1;
    while (fewest < known &&
           most[(fewest + 1) * width - 1] <= option->large_count + option->small_count)
        fewest++;
    return fewest;
}

static int fewest_to_hold(struct arena *scratch, const struct option *option, struct capacity *each,
                          size_t count)
{
    qsort(each, count, sizeof *each, roomier_first);
    int64_t large = option->large_count;
    int64_t any = option->large_count + option->small_count;
    size_t used = 0;
    for (; used < count && (large > 0 || any > 0); used++) {
        large -= each[used].large;
        any -= each[used].any;
    }
    bool in_doubt = false;
    for (size_t i = 1; option->large_count && option->small_count > 1 && i < count; i++)
        in_doubt |= each[i].any > each[i - 1].any;
    return in_doubt ? fewest_below(scratch, option, each, count, (int)used) : (int)used;
}

static struct capacity capacity_of(const struct view *empty, const struct option *option, int node)
{
    if (!bitmap_has(option->set->nodes, node))
        return (struct capacity){0, 0};
    if (option->scatters)
        return (struct capacity){0, fit_units(empty, node, &option->small, option->small_count)};
    bool large = fit_node(empty, node, &option->large);
    return (struct capacity){
        large, large || (option->small_count && fit_node(empty, node, &option->small))};
}

/* A `level` of -1 stands for the nodes themselves. */
static int fewest_at(struct selector *selector, const struct option *option, int level)
{
    const struct site *site = selector->site;
    struct arena *scratch = arena_child(selector->arena);
    size_t count = level < 0 ? site->nodes.count : site->cluster->domains.count;
    struct capacity *each = NEW_ARRAY(scratch, struct capacity, count);
    for (int node = 0; node < site->node_count; node++) {
        struct capacity capacity = capacity_of(selector->empty, option, node);
        struct capacity *sum = &each[level < 0 ? node : site_domain(site, node, level)];
        sum->large += capacity.large;
        sum->any += capacity.any;
    }
    int fewest = fewest_to_hold(scratch, option, each, count);
    arena_destroy(scratch);
    return fewest;
}

void locality_measure_option(struct selector *selector, const struct job_record *job,
                             struct option *option, bool insists)
{
    int pieces = option->large_count + option->small_count;
    option->fewest_nodes = option->scatters ? fewest_at(selector, option, -1) : pieces;
    for (int level = 0; level < selector->site->level_count; level++)
        option->fewest_domains[level] = pieces > 1 ? fewest_at(selector, option, level) : 1;
    if (!insists || pieces == 1 ||
        !select_place(selector, selector->empty, job, option, &selector->scratch))
        return;
    option->insists = true;
    option->counting_decides = false;
    option->tightest_nodes = (int)selector->scratch.pieces.count;
    for (int level = 0; level < selector->site->level_count; level++)
        option->tightest_domains[level] =
            domains_spanned(selector, &selector->scratch.pieces, level);
}

static bool lies_within(const struct site *site, int domain, int outer)
{
    while (domain != outer && domain != FSIM_WHOLE_CLUSTER)
        domain = site->cluster->domains.items[domain].parent;
    return domain == outer;
}

/* A domain with fewer GPUs free is of no use, even beside the emptiest ones of its level. */
static fsim_gpus least_useful(const fsim_view *question, int level)
{
    const struct cluster *cluster = question->view->site->cluster;
    int others = question->option->tightest_domains[level] - 1;
    fsim_gpus most = 0;
    for (size_t domain = 0; others && domain < cluster->domains.count; domain++)
        if (cluster->domains.items[domain].level == level &&
            question->view->domain_free[domain] > most)
            most = question->view->domain_free[domain];
    return question->option->gpus - others * most;
}

/* Whether as many domains of the level as the job may span could hold it, if they were the
 * roomiest of those in `outer`. */
static bool roomiest_suffice(fsim_view *question, int level, int outer)
{
    const struct site *site = question->view->site;
    const fsim_gpus *free = question->view->domain_free;
    fsim_gpus least = least_useful(question, level);
    int wanted = question->large_left + question->small_left;
    RESERVE(question->selector->arena, question->domains_holding, (size_t)wanted + 1);
    int *holding = memset(question->domains_holding.items, 0, ((size_t)wanted + 1) * sizeof(int));
    for (int domain = 0, count = (int)site->cluster->domains.count; domain < count; domain++)
        if (free[domain] >= least && site->cluster->domains.items[domain].level == level &&
            lies_within(site, domain, outer))
            holding[select_pieces_held(question, domain)]++;
    int64_t held = 0;
    for (int pieces = wanted, left = question->option->tightest_domains[level]; pieces && left;
         pieces--) {
        int taken = holding[pieces] < left ? holding[pieces] : left;
        held += (int64_t)taken * pieces;
        left -= taken;
    }
    return held >= wanted;
}

static bool levels_suffice(fsim_view *question, int from, int outer)
{
    for (int level = from; level < question->view->site->level_count; level++)
        if (!roomiest_suffice(question, level, outer))
            return false;
    return true;
}

/* A job that must keep to one pod needs its racks in that pod, and not just anywhere. */
bool locality_may_be_tight_enough(fsim_view *question)
{
    const struct site *site = question->view->site;
    const struct option *option = question->option;
    int spanned = 0; /* the outermost level of which it may have several domains */
    while (spanned < site->level_count && option->tightest_domains[spanned] == 1)
        spanned++;
    if (!spanned)
        return levels_suffice(question, 0, FSIM_WHOLE_CLUSTER);
    for (int domain = 0, count = (int)site->cluster->domains.count; domain < count; domain++)
        if (question->view->domain_free[domain] >= option->gpus &&
            site->cluster->domains.items[domain].level == spanned - 1 &&
            select_pieces_held(question, domain) == question->large_left + question->small_left &&
            levels_suffice(question, spanned, domain))
            return true;
    return false;
}

bool locality_is_tight_enough(const fsim_view *question)
{
    const struct option *option = question->option;
    const piece_list *pieces = &question->placement->pieces;
    if (!option->insists)
        return true;
    for (int level = 0; level < question->view->site->level_count; level++)
        if (domains_spanned(question->selector, pieces, level) > option->tightest_domains[level])
            return false;
    return !option->scatters || pieces->count <= (size_t)option->tightest_nodes;
}

static double slowdown_of(struct selector *selector, const struct option *option,
                          const piece_list *pieces)
{
    const struct cluster *cluster = selector->site->cluster;
    int nodes = 1;
    for (size_t i = 1; i < pieces->count; i++)
        nodes += pieces->items[i].node != pieces->items[i - 1].node;
    double slowdown = nodes > option->fewest_nodes ? cluster->node_slowdown : 1;
    for (int level = 0; level < selector->site->level_count; level++)
        if (cluster->levels.items[level].slowdown > slowdown &&
            domains_spanned(selector, pieces, level) > option->fewest_domains[level])
            slowdown = cluster->levels.items[level].slowdown;
    return slowdown;
}

double locality_slowdown(struct selector *selector, const struct placement *placement)
{
    return slowdown_of(selector, placement->option, &placement->pieces);
}

static bool spreading_costs(const struct cluster *cluster)
{
    for (size_t level = 0; level < cluster->levels.count; level++)
        if (cluster->levels.items[level].slowdown > 1)
            return true;
    return cluster->node_slowdown > 1;
}

double locality_recorded_slowdown(struct selector *selector, const struct job_record *job)
{
    const struct cluster *cluster = selector->site->cluster;
    /* One GPU is on one node, whatever else the job was given. */
    if (!spreading_costs(cluster) || (job->info.gpus && job->info.gpus <= FSIM_GPU))
        return 1;
    const char *list = trace_text(selector->workload->trace, job->info.index, TEXT_NODE_LIST);
    if (!strpbrk(list, ",["))
        return 1;
    struct arena *scratch = arena_child(selector->arena);
    text_list names = {0};
    piece_list pieces = {0};
    fsim_error unreadable;
    bool known = hostlist_expand(scratch, list, &names, &unreadable);
    for (size_t i = 0; known && i < names.count; i++) {
        struct piece piece = {.node = names_find(cluster->node_names, names.items[i])};
        known = piece.node >= 0;
        PUSH(scratch, pieces, piece);
    }
    double slowdown = known ? slowdown_of(selector, job->option, &pieces) : 1;
    arena_destroy(scratch);
    return slowdown;
}
