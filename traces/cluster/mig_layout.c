#include "traces/cluster/mig_layout.h"

#include <limits.h>
#include <string.h>

/* The search is exact up to this many combinations of counts, which is beyond a real node's. */
enum { MOST_STATES = 1 << 18 };

struct search {
    struct arena *arena;
    const fsim_model *model;
    struct mix wanted;
    VECTOR(struct mix) legal; /* what one GPU can hold of the wanted kinds, larger slices first */
    struct carved result;
};

static bool is_legal(const struct search *search, struct mix mix)
{
    for (size_t i = 0; i < search->legal.count; i++)
        if (!memcmp(&search->legal.items[i], &mix, sizeof mix))
            return true;
    return false;
}

/* Adds slices of one `kind` at its `starts`, and then the smaller kinds. */
static void list_legal(struct search *search, struct mix mix, unsigned used, int kind,
                       unsigned starts)
{
    const fsim_profile *const *profiles = search->model->profiles;
    for (; starts && search->wanted.counts[kind]; starts &= starts - 1) {
        unsigned cells = profile_cells(profiles[kind], __builtin_ctz(starts));
        struct mix more = mix;
        more.counts[kind]++;
        if (!(cells & used))
            list_legal(search, more, used | cells, kind, starts & (starts - 1));
    }
    if (kind)
        list_legal(search, mix, used, kind - 1, profiles[kind - 1]->starts);
    else if (used && !is_legal(search, mix))
        PUSH(search->arena, search->legal, mix);
}

static void add_carving(struct search *search, struct mix mix, int gpus)
{
    struct carving carving = {gpus};
    for (int kind = search->model->profile_count; kind--;) {
        for (int n = 0; n < mix.counts[kind]; n++)
            PUSH(search->arena, carving.profiles, search->model->profiles[kind]->name);
        struct mix more = mix;
        more.counts[kind]++;
        search->result.is_full &= !is_legal(search, more);
    }
    PUSH(search->arena, search->result.carvings, carving);
    search->result.gpus += gpus;
}

static bool deal_evenly(struct search *search, int gpus)
{
    struct mix each;
    for (int kind = 0; kind < MOST_PROFILES; kind++) {
        if (gpus <= 0 || search->wanted.counts[kind] % gpus)
            return false;
        each.counts[kind] = search->wanted.counts[kind] / gpus;
    }
    if (!is_legal(search, each))
        return false;
    search->result = (struct carved){.is_full = true};
    add_carving(search, each, gpus);
    return true;
}

static double states_within(struct mix mix)
{
    double states = 1;
    for (int kind = 0; kind < MOST_PROFILES; kind++)
        states *= mix.counts[kind] + 1.0;
    return states;
}

/* Gives the commonest slices GPUs of their own, until what is left can be searched. */
static struct mix thin_out(struct search *search)
{
    struct mix left = search->wanted, gpus = {{0}}, on_a_gpu = {{0}};
    for (int kind = 0; kind < search->model->profile_count; kind++)
        on_a_gpu.counts[kind] = __builtin_popcount(search->model->profiles[kind]->starts);
    while (states_within(left) > MOST_STATES) {
        int most = 0;
        for (int kind = 1; kind < MOST_PROFILES; kind++)
            most = left.counts[kind] > left.counts[most] ? kind : most;
        int taken = 1 + left.counts[most] / (4 * FSIM_MAX_SLICES);
        gpus.counts[most] += taken;
        left.counts[most] -= taken * on_a_gpu.counts[most];
    }
    for (int kind = 0; kind < MOST_PROFILES; kind++) {
        struct mix alone = {{0}};
        alone.counts[kind] = on_a_gpu.counts[kind];
        if (gpus.counts[kind])
            add_carving(search, alone, gpus.counts[kind]);
    }
    return left;
}

/* The fewest GPUs for each mix up to `most`, whose counts are the digits of its index. */
struct table {
    struct mix most;
    int *gpus;
};

/* Takes a GPU's slices off `left`, and gives the index of the rest; -1 if it lacks some. */
static int take(const struct table *table, struct mix *left, const struct mix *gpu)
{
    int index = 0;
    for (int kind = MOST_PROFILES; kind--;) {
        if ((left->counts[kind] -= gpu->counts[kind]) < 0)
            return -1;
        index = index * (table->most.counts[kind] + 1) + left->counts[kind];
    }
    return index;
}

static void tabulate(const struct search *search, const struct table *table, int states)
{
    struct mix state = {{0}};
    for (int index = 1; index < states; index++) {
        for (int kind = 0; ++state.counts[kind] > table->most.counts[kind]; kind++)
            state.counts[kind] = 0;
        table->gpus[index] = INT_MAX;
        for (size_t i = 0; i < search->legal.count; i++) {
            struct mix left = state;
            int rest = take(table, &left, &search->legal.items[i]);
            if (rest >= 0 && table->gpus[rest] < table->gpus[index] - 1)
                table->gpus[index] = table->gpus[rest] + 1;
        }
    }
}

/* How often a layout can be used without costing a GPU more than `gpus`. */
static int repeats(const struct table *table, struct mix left, const struct mix *gpu, int gpus)
{
    int count = 0;
    for (int rest; (rest = take(table, &left, gpu)) >= 0 && table->gpus[rest] == gpus - count - 1;)
        count++;
    return count;
}

/* Each layout splits the node once more, so it takes those that serve the most GPUs. */
static void carve_fewest(struct search *search, struct mix left)
{
    struct arena *scratch = arena_child(search->arena);
    int states = (int)states_within(left);
    struct table table = {left, NEW_ARRAY(scratch, int, states)};
    tabulate(search, &table, states);
    for (int gpus = table.gpus[states - 1], most; gpus; gpus -= most) {
        struct mix best = {{0}};
        most = 0;
        for (size_t i = 0; i < search->legal.count; i++) {
            int count = repeats(&table, left, &search->legal.items[i], gpus);
            best = count > most ? search->legal.items[i] : best;
            most = count > most ? count : most;
        }
        add_carving(search, best, most);
        for (int kind = 0; kind < MOST_PROFILES; kind++)
            left.counts[kind] -= most * best.counts[kind];
    }
    arena_destroy(scratch);
}

struct carved carve(struct arena *arena, const fsim_model *model, struct mix slices,
                    int stated_gpus)
{
    struct search search = {arena, model, slices, .result.is_full = true};
    int largest = model->profile_count - 1;
    list_legal(&search, (struct mix){{0}}, 0, largest, model->profiles[largest]->starts);
    if (!deal_evenly(&search, stated_gpus)) {
        carve_fewest(&search, thin_out(&search));
        deal_evenly(&search, search.result.gpus);
    }
    return search.result;
}
