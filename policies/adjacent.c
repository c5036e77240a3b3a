/* Slurm's choice of nodes where it has no topology: the best-fitting run of neighbours. */
#include "policies/placer.h"

static const fsim_parameter PARAMETERS[] = {SPLIT_PARAMETER, {0}};

struct adjacent {
    struct placer placer;
    struct run {
        int first, length;
    } * runs;
    int count;
};

/* It stops at a run of just the length that is wanted, since none can beat that. */
static void list_runs(struct adjacent *adjacent, fsim_view *view, int wanted)
{
    const fsim_host *host = adjacent->placer.host;
    const uint64_t *words = host->nodes_that_fit(view);
    int first = -1; /* of the run that is open */
    adjacent->count = 0;
    for (int word = 0; word <= host->census->nodes / 64; word++) {
        uint64_t fit = words[word];
        for (uint64_t edges = fit ^ (fit << 1 | (first >= 0)); edges; edges &= edges - 1) {
            int node = 64 * word + __builtin_ctzll(edges);
            if (first >= 0)
                adjacent->runs[adjacent->count++] = (struct run){first, node - first};
            if (first >= 0 && node - first == wanted)
                return;
            first = first >= 0 ? -1 : node;
        }
    }
}

/* Takes the shortest run that is long enough, else the longest; the first on a tie. */
static struct run take_best(struct adjacent *adjacent, int wanted)
{
    struct run best = {-1, 0};
    int at = 0;
    for (int i = 0; i < adjacent->count; i++) {
        struct run run = adjacent->runs[i];
        if (best.length < wanted ? run.length > best.length
                                 : run.length >= wanted && run.length < best.length)
            best = adjacent->runs[at = i];
    }
    adjacent->runs[at].length = 0;
    return best;
}

static bool place(void *self, const fsim_job *job, fsim_view *view, fsim_cost *cost)
{
    struct adjacent *adjacent = self;
    const fsim_host *host = adjacent->placer.host;
    (void)job;
    /* A smaller piece may fit more nodes, so the list serves only while all are of one size. */
    fsim_gpus each = 0;
    for (int wanted; (wanted = host->pieces_left(view));) {
        fsim_gpus gpus = host->gpus_left(view);
        if (!each || gpus != wanted * each)
            list_runs(adjacent, view, wanted);
        struct run run = take_best(adjacent, wanted);
        if (!run.length)
            return false;
        *cost = (fsim_cost){cost->first + 1, run.length};
        host->assign(view, run.first, FSIM_ANY_DEVICE);
        each = (gpus - host->gpus_left(view)) / (wanted - host->pieces_left(view));
        for (int i = 1; i < run.length && host->pieces_left(view); i++)
            host->assign(view, run.first + i, FSIM_ANY_DEVICE);
    }
    return true;
}

static bool setup(void *self, const fsim_host *host)
{
    struct adjacent *adjacent = self;
    adjacent->runs = host->allocate(host, (size_t)host->census->nodes / 2 + 1, sizeof(struct run));
    host->deploy(host, "slurm.conf", "SelectType=select/cons_tres");
    return placer_setup(self, host);
}

static const char *action(const void *self, const fsim_words *words)
{
    return placer_action(self, words, "put each job on nodes that stand next to each other");
}

static const fsim_module ADJACENT = {
    FSIM_MODULE,
    .name = "adjacent",
    .summary = "The shortest run of adjacent nodes that is long enough, as Slurm chooses",
    .flags = FSIM_IGNORES_DOMAINS | FSIM_FINDS_ANY_ROOM,
    .instance_size = sizeof(struct adjacent),
    .parameters = PARAMETERS,
    .setup = setup,
    .shape = placer_shape,
    .place = place,
    .action = action,
};

FSIM_PLUGIN(&ADJACENT)
