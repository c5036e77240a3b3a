#include "study/results/payers.h"

#include "study/results/figure_table.h"
#include "study/results/figures.h"
#include "study/results/paired_stats.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>
#include <string.h>

/* The long waits of a few jobs count where they rise by a tenth, and by five minutes. */
#define NOTABLE_SHARE 0.1
#define NOTABLE_SECONDS 300

/* One cost, for all the groups of one dimension. */
struct inquiry {
    struct arena *arena;
    const struct comparison *comparison;
    size_t stacks[2];  /* before and after */
    enum dimension by; /* DIMENSIONS for all the jobs as one group */
    size_t groups;
    enum burden burden; /* BURDENS for a module's figure */
    const struct described_figure *figure;
};

static double burden_of(const struct group *group, enum burden burden)
{
    static const enum headline HEADLINES_OF[BURDENS] = {
        [BURDEN_UNSERVED_HOURS] = HEADLINE_UNSERVED,
        [BURDEN_EVICTIONS] = HEADLINE_EVICTIONS,
        [BURDEN_LOST_HOURS] = HEADLINE_LOST,
        [BURDEN_INTERRUPTIONS] = HEADLINE_INTERRUPTIONS,
        [BURDEN_MEAN_WAIT] = HEADLINE_WAIT_MEAN,
        [BURDEN_P95_WAIT] = HEADLINE_WAIT_P95,
        [BURDEN_LONGEST_WAIT] = HEADLINE_WAIT_MAX};
    if (burden == BURDEN_UNSERVED_JOBS)
        return (double)(group->counts[COUNT_NEVER_STARTED] + group->counts[COUNT_KILLED]);
    if (burden == BURDEN_EXPIRIES || burden == BURDEN_SLOWED_JOBS)
        return (double)group->counts[burden == BURDEN_EXPIRIES ? COUNT_EXPIRIES : COUNT_SLOWED];
    return figure_of_group(group, HEADLINES_OF[burden]);
}

/* Each group's values stand together, from the unshaken replay's on. */
static double *values_of(const struct inquiry *inquiry, size_t stack, size_t replays)
{
    double *values = NEW_ARRAY(inquiry->arena, double, inquiry->groups *replays);
    for (size_t replay = 0; replay < replays; replay++) {
        const struct replayed *one = comparison_replay(inquiry->comparison, stack, (int64_t)replay);
        for (size_t i = 0; inquiry->figure && i < one->findings.figures.count; i++) {
            const struct finding *found = &one->findings.figures.items[i];
            size_t group = inquiry->by == DIMENSIONS ? (size_t)(found->team - FSIM_EVERY_TEAM)
                                                     : (size_t)found->team;
            if (group < inquiry->groups && !strcmp(found->module, inquiry->figure->module) &&
                !strcmp(found->name, inquiry->figure->figure.name))
                values[group * replays + replay] = found->value;
        }
        size_t groups = inquiry->by == DIMENSIONS ? 1 : one->totals->groups[inquiry->by].count;
        for (size_t i = 0; !inquiry->figure && i < groups && i < inquiry->groups; i++)
            values[i * replays + replay] = burden_of(
                inquiry->by == DIMENSIONS ? &one->totals->all
                                          : &one->totals->groups[inquiry->by].items[i].group,
                inquiry->burden);
    }
    return values;
}

/* By group: whether the replicas show a rise that chance does not explain. */
static bool *clear_rises(const struct inquiry *inquiry, const double *rises, size_t replays)
{
    bool *clear = NEW_ARRAY(inquiry->arena, bool, inquiry->groups);
    struct tested_change *changes =
        NEW_ARRAY(inquiry->arena, struct tested_change, inquiry->groups);
    for (size_t i = 0; i < inquiry->groups; i++)
        changes[i] = versus_test_samples(rises + i * replays + 1, replays - 1);
    const bool *stands = versus_beyond_chance(inquiry->arena, changes, inquiry->groups);
    for (size_t i = 0; i < inquiry->groups; i++)
        clear[i] = stands[i] && changes[i].mean > 0;
    return clear;
}

/* By group. The amounts are those that reports show: see versus_figure. */
static const struct rise *rises_of(const struct inquiry *inquiry)
{
    enum burden burden = inquiry->burden;
    size_t replays = 1 + (size_t)inquiry->comparison->study->replicas;
    bool is_wait = burden >= BURDEN_MEAN_WAIT && burden < BURDENS;
    bool is_money = inquiry->figure && unit_is_money((enum unit)inquiry->figure->figure.unit);
    struct rise *found = NEW_ARRAY(inquiry->arena, struct rise, inquiry->groups);
    if (is_wait && replays <= 2)
        return found;
    const double *before = values_of(inquiry, inquiry->stacks[0], replays);
    double *rises = values_of(inquiry, inquiry->stacks[1], replays);
    bool was_there = false;
    for (size_t i = 0; i < inquiry->groups * replays; i++) {
        rises[i] = versus_difference(rises[i], before[i]);
        was_there |= before[i] > 0;
    }
    /* A cost that was there before may have moved by chance, so its rise is tested. A new kind of
     * cost always counts, and so does unserved work. */
    bool may_be_chance = is_wait || (was_there && replays > 2 && burden > BURDEN_UNSERVED_HOURS);
    const bool *clear = may_be_chance ? clear_rises(inquiry, rises, replays) : NULL;
    for (size_t i = 0, at = 0; i < inquiry->groups; i++, at += replays) {
        struct rise rise = {rises[at], before[at]};
        if (is_wait && burden != BURDEN_LONGEST_WAIT)
            rise = (struct rise){gsl_stats_mean(rises + at + 1, 1, replays - 1),
                                 gsl_stats_mean(before + at + 1, 1, replays - 1)};
        bool is_tail = is_wait && burden != BURDEN_MEAN_WAIT;
        if ((!clear || clear[i]) &&
            rise.by > (is_tail ? fmax(NOTABLE_SHARE * rise.from, NOTABLE_SECONDS) : 0))
            found[i] = rise;
        else if (is_money && isnan(rise.by) && !isnan(rise.from))
            found[i].by = NAN;
    }
    return found;
}

static void add_module_costs(struct arena *arena, struct inquiry inquiry, struct payer *payers)
{
    const struct findings *findings =
        &comparison_replay(inquiry.comparison, inquiry.stacks[1], 0)->findings;
    text_list done = {0};
    inquiry.burden = BURDENS;
    for (size_t i = 0; i < findings->described.count; i++) {
        inquiry.figure = &findings->described.items[i];
        const fsim_figure *figure = &inquiry.figure->figure;
        if (!figure->cost || !*figure->cost)
            continue;
        const char *path =
            arena_format(arena, "modules.%s.%s", inquiry.figure->module, figure->name);
        if (text_is_listed(&done, path))
            continue;
        PUSH(inquiry.arena, done, path);
        const struct rise *rises = rises_of(&inquiry);
        for (size_t group = 0; group < inquiry.groups; group++)
            if (rises[group].by != 0)
                PUSH(arena, payers[group].modules, (struct module_rise){path, rises[group]});
    }
}

static void add_burdens(struct inquiry inquiry, struct payer *payers)
{
    for (inquiry.burden = 0; inquiry.burden < BURDENS; inquiry.burden++) {
        const struct rise *rises = rises_of(&inquiry);
        for (size_t i = 0; i < inquiry.groups; i++)
            payers[i].rises[inquiry.burden] = rises[i];
    }
}

static double hits_of(const struct payer *payer)
{
    const struct rise *rises = payer->rises;
    return rises[BURDEN_UNSERVED_JOBS].by + rises[BURDEN_EVICTIONS].by + rises[BURDEN_EXPIRIES].by +
           rises[BURDEN_SLOWED_JOBS].by;
}

static int by_hits(const void *left, const void *right)
{
    const struct payer *a = left;
    const struct payer *b = right;
    double more = hits_of(b) - hits_of(a);
    if (more == 0)
        more = b->rises[BURDEN_MEAN_WAIT].by - a->rises[BURDEN_MEAN_WAIT].by;
    return more != 0 ? (more > 0) - (more < 0) : strcmp(a->name, b->name);
}

static bool pays(const struct payer *payer)
{
    for (enum burden burden = 0; burden < BURDENS; burden++)
        if (payer->rises[burden].by > 0)
            return true;
    return payer->modules.count;
}

static payer_list payers_by(struct arena *arena, struct inquiry inquiry, enum dimension by)
{
    const struct totals *totals =
        comparison_replay(inquiry.comparison, inquiry.stacks[1], 0)->totals;
    inquiry.by = by;
    inquiry.groups = totals->groups[by].count;
    struct payer *all = NEW_ARRAY(inquiry.arena, struct payer, inquiry.groups);
    add_burdens(inquiry, all);
    if (by == BY_TEAM)
        add_module_costs(arena, inquiry, all);
    payer_list payers = {0};
    for (size_t i = 0; i < inquiry.groups; i++) {
        all[i].name = totals->groups[by].items[i].name;
        all[i].jobs = (double)totals->groups[by].items[i].group.counts[COUNT_TOTAL];
        if (all[i].name && pays(&all[i]))
            PUSH(arena, payers, all[i]);
    }
    if (payers.count)
        qsort(payers.items, payers.count, sizeof *payers.items, by_hits);
    return payers;
}

struct payers payers_find(struct arena *arena, const struct comparison *comparison, size_t stack,
                          size_t against)
{
    struct arena *scratch = arena_child(arena);
    struct inquiry inquiry = {scratch, comparison, {against, stack}, DIMENSIONS, 1};
    const struct group *all = &comparison_replay(comparison, stack, 0)->totals->all;
    struct payers payers = {{"", (double)all->counts[COUNT_TOTAL]},
                            payers_by(arena, inquiry, BY_TEAM),
                            payers_by(arena, inquiry, BY_USER)};
    add_burdens(inquiry, &payers.all);
    add_module_costs(arena, inquiry, &payers.all);
    arena_destroy(scratch);
    return payers;
}
