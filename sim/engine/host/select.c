/* Host calls by which a placer reads its view and answers. */
#include "engine/host/host.h"
#include "engine/select/locality.h"

static const fsim_host *placer_of(const fsim_view *question)
{
    const fsim_host *host = &question->selector->placer->host;
    host_require(host, question->option, "used a view outside 'place'");
    return host;
}

static void require_node(const fsim_view *question, int node)
{
    host_require_index(placer_of(question), node, question->selector->site->node_count);
}

static void require_domain(const fsim_view *question, int domain)
{
    const fsim_host *host = placer_of(question);
    host_require_index(host, domain + 1, host->census->domains + 1);
}

static int pieces_left(const fsim_view *question)
{
    return question->large_left + question->small_left;
}

static fsim_gpus gpus_of(const struct need *need)
{
    return need->whole * FSIM_GPU + need->part * (need->profile ? need->slices : 1);
}

static fsim_gpus gpus_left(const fsim_view *question)
{
    placer_of(question);
    return question->large_left * gpus_of(&question->option->large) +
           question->small_left * gpus_of(&question->option->small);
}

static int find_node(const fsim_view *question, fsim_pick pick, int domain)
{
    require_domain(question, domain);
    struct search search = select_search(question, domain);
    struct last_pick *last = &question->selector->question.last_pick;
    bool goes_on = last->need == search.need && last->pick == pick && last->domain == domain;
    int node = search_pick(&search, pick, goes_on ? last->node : -1);
    *last = (struct last_pick){search.need, pick, domain, node};
    return node;
}

static int next_node(const fsim_view *question, int from)
{
    host_require(placer_of(question), from >= 0, "used an index that is out of range");
    struct search search = select_search(question, FSIM_WHOLE_CLUSTER);
    return from < question->selector->site->node_count ? search_next(&search, from) : -1;
}

static const uint64_t *nodes_that_fit(fsim_view *question)
{
    placer_of(question);
    struct search search = select_search(question, FSIM_WHOLE_CLUSTER);
    search_all(&search, question->fitting);
    return question->fitting;
}

static bool same_devices(const struct view *view, int a, int b)
{
    for (int i = 0; i < view->site->nodes.items[a].gpus; i++) {
        const struct device *first = view_device(view, a, i);
        const struct device *second = view_device(view, b, i);
        if (first->used != second->used || first->cell_users != second->cell_users ||
            first->closed != second->closed)
            return false;
    }
    return true;
}

static bool same_room(const struct view *view, int a, int b)
{
    const struct room *first = &view->rooms[a];
    const struct room *second = &view->rooms[b];
    const fsim_node *nodes = view->site->nodes.items;
    if (first->whole != second->whole || first->split_free != second->split_free ||
        first->cpus != second->cpus || first->memory != second->memory)
        return false;
    return !first->split_free || (nodes[a].gpus == nodes[b].gpus && nodes[a].mig == nodes[b].mig &&
                                  same_devices(view, a, b));
}

/* Nodes come bucket by bucket, so those that are alike come close together. */
static bool list_if_distinct(void *context, int node)
{
    enum { LOOK_BACK = 16 };
    fsim_view *question = context;
    size_t count = question->distinct.count;
    for (size_t i = count; i > 0 && i + LOOK_BACK > count; i--)
        if (question->distinct.items[i - 1] < node &&
            same_room(question->view, question->distinct.items[i - 1], node))
            return true;
    PUSH(question->selector->arena, question->distinct, node);
    return true;
}

static int distinct_nodes(fsim_view *question, const int **nodes)
{
    placer_of(question);
    struct search search = select_search(question, FSIM_WHOLE_CLUSTER);
    question->distinct.count = 0;
    search_each(&search, true, list_if_distinct, question);
    *nodes = question->distinct.items;
    return (int)question->distinct.count;
}

static int pieces_held(const fsim_view *question, int domain)
{
    require_domain(question, domain);
    return select_pieces_held(question, domain);
}

static fsim_gpus node_free(const fsim_view *question, int node)
{
    require_node(question, node);
    return question->view->rooms[node].free;
}

static const fsim_gpus *domains_free(const fsim_view *question)
{
    placer_of(question);
    return question->view->domain_free;
}

/* A share may go on any GPU with room. Of equals, the fullest is taken, as it is by default. */
static double least_stranded_by_device(const fsim_view *question, struct piece *piece)
{
    const struct mix *mix = &question->selector->arrived_mix;
    const struct view *view = question->view;
    double least = stranded_on(mix, view, piece->node, piece);
    struct piece other = *piece;
    for (int i = 0, gpus = view->site->nodes.items[piece->node].gpus; i <= gpus; i++) {
        other.device = i < gpus ? i : FSIM_FRESH_DEVICE;
        if (other.device == piece->device || !fit_share(view, other.node, other.device, other.part))
            continue;
        double stranded = stranded_on(mix, view, other.node, &other);
        if (stranded < least) {
            least = stranded;
            piece->device = other.device;
        }
    }
    return least;
}

static double stranded_rise(const fsim_view *question, int node, int *device)
{
    const struct mix *mix = &question->selector->arrived_mix;
    struct need need = *select_search(question, FSIM_WHOLE_CLUSTER).need;
    require_node(question, node);
    host_require(placer_of(question), mix->jobs > 0 && fit_node(question->view, node, &need),
                 "asked for 'stranded_rise' without its flag, or on a node with no room");
    if (question->option->scatters) {
        need.whole = fit_units(question->view, node, &need, question->small_left);
        need.cpus *= need.whole;
    }
    need.slices = need.slices > 0; /* several slices weigh as their first */
    struct piece piece;
    fit_pieces(question->view, node, &need, &piece);
    double after = need.part && !need.profile ? least_stranded_by_device(question, &piece)
                                              : stranded_on(mix, question->view, node, &piece);
    *device = piece.device;
    return after - stranded_on(mix, question->view, node, NULL);
}

static void assign(fsim_view *question, int node, int device)
{
    placer_of(question);
    select_assign(question, node, device);
}

static void start_over(fsim_view *question)
{
    placer_of(question);
    select_start_over(question);
}

static bool tight_enough(const fsim_view *question)
{
    placer_of(question);
    return locality_is_tight_enough(question);
}

void host_add_select(fsim_host *host)
{
    host->pieces_left = pieces_left;
    host->gpus_left = gpus_left;
    host->find_node = find_node;
    host->next_node = next_node;
    host->nodes_that_fit = nodes_that_fit;
    host->distinct_nodes = distinct_nodes;
    host->pieces_held = pieces_held;
    host->node_free = node_free;
    host->domains_free = domains_free;
    host->stranded_rise = stranded_rise;
    host->assign = assign;
    host->start_over = start_over;
    host->tight_enough = tight_enough;
}
