/* Slurm's choice of nodes where it has no topology: the best-fitting run of neighbours. */
#include "policies/placer.h"

static const fsim_parameter PARAMETERS[] = {SPLIT_PARAMETER, {0}};

struct run {
    int first, length;
};

/* The shortest run that is long enough, else the longest; the first on a tie. */
static struct run better(struct run best, struct run run, int wanted)
{
    bool wins = best.length < wanted ? run.length > best.length
                                     : run.length >= wanted && run.length < best.length;
    return wins ? run : best;
}

static struct run best_run(const fsim_host *host, fsim_view *view)
{
    int wanted = host->pieces_left(view);
    const uint64_t *words = host->nodes_that_fit(view);
    struct run best = {-1, 0};
    int first = -1; /* of the run that is open */
    for (int word = 0; word <= host->census->nodes / 64 && best.length != wanted; word++) {
        uint64_t fit = words[word];
        for (uint64_t edges = fit ^ (fit << 1 | (first >= 0)); edges; edges &= edges - 1) {
            int node = 64 * word + __builtin_ctzll(edges);
            if (first >= 0)
                best = better(best, (struct run){first, node - first}, wanted);
            first = first >= 0 ? -1 : node;
        }
    }
    return best;
}

static bool place(void *self, const fsim_job *job, fsim_view *view, fsim_cost *cost)
{
    const fsim_host *host = ((const struct placer *)self)->host;
    (void)job;
    while (host->pieces_left(view)) {
        struct run run = best_run(host, view);
        if (!run.length)
            return false;
        *cost = (fsim_cost){cost->first + 1, run.length};
        for (int i = 0; i < run.length && host->pieces_left(view); i++)
            host->assign(view, run.first + i, FSIM_ANY_DEVICE);
    }
    return true;
}

static bool setup(void *self, const fsim_host *host)
{
    host->deploy(host, "slurm.conf", "SelectType=select/cons_tres");
    return placer_setup(self, host);
}

static const fsim_module ADJACENT = {
    FSIM_MODULE,
    .name = "adjacent",
    .summary = "The shortest run of adjacent nodes that is long enough, as Slurm chooses",
    .flags = FSIM_IGNORES_DOMAINS | FSIM_FINDS_ANY_ROOM,
    .instance_size = sizeof(struct placer),
    .parameters = PARAMETERS,
    .setup = setup,
    .shape = placer_shape,
    .place = place,
};

FSIM_PLUGIN(&ADJACENT)
