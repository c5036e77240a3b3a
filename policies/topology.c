/* The lowest domain that holds the job, and within it as few subdomains as possible. */
#include "policies/placer.h"
#include "policies/topology/deploy.h"

enum { NONE = -2 }; /* FSIM_WHOLE_CLUSTER is a domain here: the parent of the outermost ones */

struct branch {
    int parent, first_child, next_sibling;
    uint64_t used_in, tried_in;
};

struct topology {
    struct placer placer;
    fsim_time wait;

    struct branch *branches; /* by domain, from FSIM_WHOLE_CLUSTER up */
    int **at_level;          /* each level's domains, and then NONE */
    const fsim_gpus *free;   /* by domain, in the view in hand */
    uint64_t question, attempt;
};

static const fsim_parameter PARAMETERS[] = {
    {"wait", FSIM_DURATION, offsetof(struct topology, wait), "0",
     "how long a job holds out for its tightest span; never: always"},
    SPLIT_PARAMETER,
    {0},
};

static int *list_level(const fsim_host *host, int level)
{
    int *domains = host->allocate(host, (size_t)host->census->domains + 1, sizeof *domains);
    int count = 0;
    for (int i = 0; i < host->census->domains; i++)
        if (host->domain(host, i)->level == level)
            domains[count++] = i;
    domains[count] = NONE;
    return domains;
}

static void link_domains(struct topology *topology, const fsim_host *host)
{
    const fsim_census *census = host->census;
    struct branch *branches = host->allocate(host, (size_t)census->domains + 1, sizeof *branches);
    topology->branches = ++branches;
    topology->at_level = host->allocate(host, (size_t)census->levels, sizeof(int *));
    for (int level = 0; level < census->levels; level++)
        topology->at_level[level] = list_level(host, level);
    for (int i = FSIM_WHOLE_CLUSTER; i < census->domains; i++)
        branches[i].first_child = NONE;
    for (int i = census->domains; i--;) {
        const fsim_domain *domain = host->domain(host, i);
        branches[i].parent = domain->parent;
        branches[i].next_sibling = branches[domain->parent].first_child;
        branches[domain->parent].first_child = i;
    }
}

static bool some_job_spans_nodes(const fsim_host *host)
{
    fsim_gpus smallest = FSIM_UNLIMITED;
    for (int i = 0; i < host->census->nodes; i++) {
        fsim_gpus gpus = host->node(host, i)->gpus * FSIM_GPU;
        smallest = gpus && gpus < smallest ? gpus : smallest;
    }
    for (size_t i = 0; i < host->census->jobs; i++) {
        const fsim_job *job = host->survey(host, i);
        if (job->nodes > 1 || job->gpus > smallest)
            return true;
    }
    return false;
}

static bool setup(void *self, const fsim_host *host)
{
    host->listen(host, 1U << FSIM_QUEUED);
    link_domains(self, host);
    topology_deploy(host, ((const struct topology *)self)->wait);
    if (host->census->domains <= host->census->levels)
        host->cannot_act(host, "the cluster has no racks or pods to choose between; supply "
                               "\"levels\", and a \"location\" for each node");
    else if (!some_job_spans_nodes(host))
        host->cannot_act(host, "no job needs more than one node");
    return placer_setup(self, host);
}

/* Fewer free GPUs, and then the fuller enclosing domain. */
static bool is_fuller(const struct topology *topology, int a, int b)
{
    for (; a != b; a = topology->branches[a].parent, b = topology->branches[b].parent)
        if (topology->free[a] != topology->free[b])
            return topology->free[a] < topology->free[b];
    return false;
}

/* The child that takes the most of what is left: one in use already, or else the fullest. */
static int best_child(const struct topology *topology, const fsim_view *view, int domain)
{
    const fsim_host *host = topology->placer.host;
    const struct branch *branches = topology->branches;
    int best = NONE;
    int best_merit = 0;
    for (int i = branches[domain].first_child; i != NONE; i = branches[i].next_sibling) {
        int merit = 2 * host->pieces_held(view, i) + (branches[i].used_in == topology->attempt);
        bool wins = merit > best_merit ||
                    (merit == best_merit && best != NONE && is_fuller(topology, i, best));
        if (wins && host->find_node(view, FSIM_FIRST, i) >= 0) {
            best = i;
            best_merit = merit;
        }
    }
    return best;
}

/* Assigns as many pieces as the domain takes. */
static void fill(struct topology *topology, fsim_view *view, int domain)
{
    const fsim_host *host = topology->placer.host;
    bool innermost = topology->branches[domain].first_child == NONE;
    topology->branches[domain].used_in = topology->attempt;
    while (host->pieces_left(view)) {
        int next = innermost ? host->find_node(view, FSIM_FULLEST, domain)
                             : best_child(topology, view, domain);
        if (next < 0)
            return;
        if (innermost)
            host->assign(view, next, FSIM_ANY_DEVICE);
        else
            fill(topology, view, next);
    }
}

static int fullest_that_holds(const struct topology *topology, const fsim_view *view, int level)
{
    const fsim_host *host = topology->placer.host;
    const struct branch *branches = topology->branches;
    fsim_gpus gpus = host->gpus_left(view);
    int best = NONE;
    fsim_gpus most = FSIM_UNLIMITED;
    for (const int *at = topology->at_level[level]; *at != NONE; at++) {
        int i = *at;
        if (topology->free[i] < gpus || topology->free[i] > most)
            continue;
        if (branches[i].tried_in != topology->question &&
            (best == NONE || is_fuller(topology, i, best)) &&
            host->pieces_held(view, i) == host->pieces_left(view)) {
            best = i;
            most = topology->free[i];
        }
    }
    return best;
}

static bool try_domain(struct topology *topology, fsim_view *view, int domain)
{
    const fsim_host *host = topology->placer.host;
    topology->attempt++;
    topology->branches[domain].tried_in = topology->question;
    fill(topology, view, domain);
    if (!host->pieces_left(view) && host->tight_enough(view))
        return true;
    host->start_over(view);
    return false;
}

static bool place_on_one_node(const fsim_host *host, fsim_view *view, fsim_cost *cost)
{
    int node = host->find_node(view, FSIM_TIGHTEST, FSIM_WHOLE_CLUSTER);
    if (node < 0)
        return false;
    cost->second = (double)host->node_free(view, node);
    host->assign(view, node, FSIM_ANY_DEVICE);
    return true;
}

static bool place(void *self, const fsim_job *job, fsim_view *view, fsim_cost *cost)
{
    struct topology *topology = self;
    const fsim_host *host = topology->placer.host;
    int levels = host->census->levels;
    (void)job;
    if (host->pieces_left(view) == 1)
        return place_on_one_node(host, view, cost);
    topology->question++;
    topology->free = host->domains_free(view);
    for (int level = levels; level--;) {
        for (int domain; (domain = fullest_that_holds(topology, view, level)) != NONE;) {
            *cost = (fsim_cost){levels - level, (double)topology->free[domain]};
            if (try_domain(topology, view, domain))
                return true;
        }
    }
    *cost = (fsim_cost){levels + 1, 0};
    return try_domain(topology, view, FSIM_WHOLE_CLUSTER);
}

static fsim_time patience_ends(const struct topology *topology, const fsim_job *job)
{
    bool may_span = job->gpus > FSIM_GPU || job->nodes > 1 || !job->gpus;
    return fsim_after(job->queued_at, may_span ? topology->wait : 0);
}

static void shape(void *self, const fsim_job *job, fsim_shape *request)
{
    const struct topology *topology = self;
    const fsim_host *host = topology->placer.host;
    placer_shape(self, job, request);
    request->insists = topology->wait && host->now(host) < patience_ends(topology, job);
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    const struct topology *topology = self;
    const fsim_host *host = topology->placer.host;
    if (event == FSIM_QUEUED && patience_ends(topology, job) > job->queued_at)
        host->set_timer(host, patience_ends(topology, job), job);
    else if (event == FSIM_TIMER)
        host->reshape(host, job);
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct topology *topology = self;
    const char *wait = topology->wait == FSIM_NEVER ? ", however long it must wait for them"
                       : topology->wait
                           ? words->format(words, ", and let it wait up to %s for them",
                                           words->duration(words, topology->wait))
                           : "";
    return placer_action(
        self, words, words->format(words, "keep each job within as few racks as possible%s", wait));
}

static const fsim_module TOPOLOGY = {
    FSIM_MODULE,
    .name = "topology",
    .summary = "Keep a job within as few racks and pods as can hold it",
    .flags = FSIM_FINDS_ANY_ROOM,
    .instance_size = sizeof(struct topology),
    .parameters = PARAMETERS,
    .setup = setup,
    .shape = shape,
    .place = place,
    .notify = notify,
    .need = FSIM_NEEDS_LEVELS,
    .action = action,
};

FSIM_PLUGIN(&TOPOLOGY)
