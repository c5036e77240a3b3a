/* The planner against a model that keeps a list of spans and looks at every instant. */
#include "base/random.h"
#include "engine/planner/planner.h"
#include "support/test.h"

enum { MOST_NODES = 70, MOST_SPANS = 60, LAST_EDGE = 40, CHANGES = 150 };

struct model {
    gsl_rng *random;
    struct planner *planner;
    int nodes, count;
    struct amounts capacities[MOST_NODES];
    struct taken {
        int node;
        fsim_span span;
        struct amounts amounts;
    } spans[MOST_SPANS];
};

static int draw(struct model *model, int below)
{
    return (int)gsl_rng_uniform_int(model->random, (unsigned long)below);
}

static struct amounts draw_amounts(struct model *model, int below)
{
    struct amounts amounts;
    amounts.gpus = draw(model, below);
    amounts.cpus = draw(model, below);
    amounts.memory = draw(model, below);
    return amounts;
}

/* Most have a few nodes, so that spans meet; some have more than one word of them. */
static struct model *model_create(int seed)
{
    struct model *model = NEW(test_arena(), struct model);
    model->random = random_create(test_arena(), (uint64_t)seed, 0);
    model->nodes = seed % 10 ? 1 + draw(model, 6) : MOST_NODES;
    for (int node = 0; node < model->nodes; node++)
        model->capacities[node] = (struct amounts){2 + draw(model, 7), 8, 8};
    model->planner = planner_create(test_arena(), model->capacities, model->nodes);
    return model;
}

static void add_or_remove(struct model *model)
{
    if (draw(model, MOST_SPANS) < model->count) {
        struct taken *taken = &model->spans[draw(model, model->count)];
        planner_remove(model->planner, taken->node, taken->span, taken->amounts);
        *taken = model->spans[--model->count];
        return;
    }
    struct taken *taken = &model->spans[model->count++];
    int from = draw(model, LAST_EDGE);
    taken->node = draw(model, model->nodes);
    taken->span.from = draw(model, 5) ? from : INT64_MIN;
    taken->span.to = draw(model, 15) ? from + 1 + draw(model, LAST_EDGE - from) : FSIM_NEVER;
    taken->amounts = draw_amounts(model, 4);
    planner_add(model->planner, taken->node, taken->span, taken->amounts);
}

static struct amounts free_at(const struct model *model, int node, fsim_time time)
{
    struct amounts free = model->capacities[node];
    for (const struct taken *at = model->spans; at < model->spans + model->count; at++)
        if (at->node == node && at->span.from <= time && time < at->span.to)
            free = (struct amounts){free.gpus - at->amounts.gpus, free.cpus - at->amounts.cpus,
                                    free.memory - at->amounts.memory};
    return free;
}

static struct amounts least_over(const struct model *model, int node, fsim_span interval)
{
    struct amounts least = free_at(model, node, interval.from);
    for (fsim_time time = interval.from + 1; time < interval.to && time <= LAST_EDGE; time++)
        least = amounts_min(least, free_at(model, node, time));
    return least;
}

static fsim_time first_edge_from(const struct model *model, int node, fsim_time time)
{
    fsim_time first = FSIM_NEVER;
    for (const struct taken *at = model->spans; at < model->spans + model->count; at++) {
        fsim_time edge = at->span.from >= time ? at->span.from : at->span.to;
        first = at->node == node && edge >= time && edge < first ? edge : first;
    }
    return first;
}

static bool can_start(const struct model *model, const struct demand *demand, fsim_time time)
{
    fsim_time end = fsim_after(time, demand->length);
    fsim_span interval = {time, end < demand->horizon ? end : demand->horizon};
    int count = 0;
    for (int node = 0; node < model->nodes; node++)
        count += bitmap_has(demand->nodes, node) &&
                 amounts_fit(demand->each, least_over(model, node, interval));
    return count >= demand->count;
}

static struct demand draw_demand(struct model *model)
{
    struct demand demand = {bitmap_create(test_arena(), (size_t)model->nodes)};
    for (int node = 0; node < model->nodes; node++)
        if (draw(model, 6))
            bitmap_add(demand.nodes, node);
    demand.count = 1 + draw(model, model->nodes);
    demand.each = draw_amounts(model, 6);
    demand.length = draw(model, 8) ? 1 + draw(model, 15) : FSIM_NEVER;
    demand.horizon = draw(model, 4) ? FSIM_NEVER : draw(model, LAST_EDGE);
    return demand;
}

TEST(the_least_free_is_the_least_at_any_instant)
{
    for (int seed = 1; seed <= 40; seed++) {
        struct model *model = model_create(seed);
        for (int change = 0; change < CHANGES; change++) {
            add_or_remove(model);
            int node = draw(model, model->nodes);
            fsim_time from = draw(model, LAST_EDGE + 2);
            fsim_time length = draw(model, 8) ? draw(model, 15) : FSIM_NEVER;
            fsim_span interval = {from, fsim_after(from, length)};
            struct least_free got = planner_least(model->planner, node, interval);
            struct amounts wanted = least_over(model, node, interval);
            ck_assert_mem_eq(&got.amounts, &wanted, sizeof wanted);
            ck_assert_int_eq(got.next_edge, first_edge_from(model, node, from + 1));
            ck_assert_int_eq(got.next_edge_beyond,
                             first_edge_from(model, node, length ? interval.to : from + 1));
        }
    }
}

TEST(the_earliest_start_is_the_first_instant_with_room)
{
    int put_off = 0;
    for (int seed = 1; seed <= 40; seed++) {
        struct model *model = model_create(seed);
        for (int change = 0; change < CHANGES; change++) {
            add_or_remove(model);
            struct demand demand = draw_demand(model);
            fsim_time from = draw(model, LAST_EDGE);
            fsim_time wanted = from;
            while (wanted != FSIM_NEVER && !can_start(model, &demand, wanted))
                wanted = wanted < LAST_EDGE ? wanted + 1 : FSIM_NEVER;
            ck_assert_int_eq(planner_earliest(model->planner, &demand, from), wanted);
            put_off += wanted > from && wanted != FSIM_NEVER;
        }
    }
    ck_assert_int_gt(put_off, 500);
}

TEST(the_earliest_start_on_a_node_is_that_of_a_demand_for_it_alone)
{
    struct model *model = model_create(1);
    for (int change = 0; change < 10 * CHANGES; change++) {
        add_or_remove(model);
        struct demand demand = draw_demand(model);
        int node = draw(model, model->nodes);
        fsim_time from = draw(model, LAST_EDGE);
        fsim_time got = planner_earliest_on(model->planner, node, &demand, from);
        demand.nodes.words[0] = bit_at(node);
        demand.count = 1;
        ck_assert_int_eq(got, planner_earliest(model->planner, &demand, from));
    }
}

TEST(an_amount_of_zero_fits_a_node_that_is_overdrawn)
{
    struct planner *planner = planner_create(test_arena(), &(struct amounts){8, 8, 8}, 1);
    struct demand demand = {bitmap_create(test_arena(), 1), 1, {0, 8, 0}, 10, FSIM_NEVER};
    bitmap_add(demand.nodes, 0);
    planner_add(planner, 0, (fsim_span){0, 100}, (struct amounts){9, 0, 9});
    ck_assert_int_eq(planner_earliest(planner, &demand, 0), 0);
    demand.each.gpus = 1;
    ck_assert_int_eq(planner_earliest(planner, &demand, 0), 100);
}
