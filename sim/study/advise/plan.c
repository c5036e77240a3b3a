/* The search for the best changes and their settings, a step at a time.
 *
 * Finding a worth takes several replays a draw, so the candidates first race with one: each is
 * replayed at the size that the plan so far needs, where what it takes off the waits is room for
 * fewer GPUs. Only those that are close get more draws, and only the leaders get a worth. */
#include "base/error.h"
#include "study/advise/moves.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

enum { MOST_STEPS = 6, FINALISTS = 2 };

/* Gains are logarithms of the waits' ratio, so these are about 3% and 10%. */
#define SLIGHT_GAIN 0.03
#define CLEAR_LEAD 0.1

/* A move on top of the plan so far. */
struct entrant {
    struct move *move;
    struct setup setup;
    double gains[CHOOSING_DRAWS];
    size_t heats;
    bool is_barred, meets_targets;
    struct contender *listed; /* as an option; or NULL */
};

typedef VECTOR(struct entrant) field;

struct planning {
    struct advising *advising;
    struct arena *arena;
    move_list moves;
    double worths[CHOOSING_DRAWS]; /* of the plan so far */
    double gpus_a_gain;            /* as the last step had it; it tells searches where to begin */
    target_list rules;             /* the guardrails, and then the targets */
    struct draw recorded;          /* on which the rules are tested */
    struct entrant today;
    const bool *held_today; /* by rule */
};

#define EACH_ENTRANT(race, one)                                                                    \
    for (struct entrant * (one) = (race)->items; (one) < (race)->items + (race)->count; (one)++)

static void enter(struct planning *planning, struct move *move, field *race)
{
    struct setup setup;
    if (move_make(planning->advising, move, &setup))
        PUSH(planning->arena, *race, (struct entrant){move, setup, .listed = move->own});
}

static double gain_of(const struct entrant *entrant)
{
    return gsl_stats_mean(entrant->gains, 1, entrant->heats);
}

static bool is_same_change(const struct entrant *a, const struct entrant *b)
{
    return !strcmp(a->move->name, b->move->name);
}

/* Serving less counts as waits twenty times as long, so that means stay finite. */
static double score_of(const struct draw *draw, const struct trial *trial)
{
    return fmin(fmax(draw_excess(draw, trial, 0), draw_excess(draw, trial, 1)), 3);
}

/* Those with under half the gain of the best that is allowed are out of the race. */
static double gain_to_go_on(const field *race)
{
    double needed = SLIGHT_GAIN;
    EACH_ENTRANT (race, entrant)
        if (!entrant->is_barred)
            needed = fmax(needed, gain_of(entrant) / 2);
    return needed;
}

static bool run_heats(struct planning *planning, field *race, size_t from, size_t to)
{
    struct advising *advising = planning->advising;
    scan_list scans = {0};
    VECTOR(struct entrant *) runners = {0};
    double needed = from ? gain_to_go_on(race) : 0;
    EACH_ENTRANT (race, entrant)
        if (!from || gain_of(entrant) > needed)
            PUSH(planning->arena, runners, entrant);
    for (size_t heat = from; heat < to; heat++) {
        const struct draw *draw = &advising->choosing.items[heat];
        struct scan_axis axis =
            axis_at((int)ceil(draw->need - planning->worths[heat] / advising->gpus_a_place - 1e-6));
        PUSH(planning->arena, scans,
             draw_scan(advising, draw, &advising->plan->setup, axis, false));
        for (size_t i = 0; i < runners.count; i++)
            PUSH(planning->arena, scans,
                 draw_scan(advising, draw, &runners.items[i]->setup, axis, false));
    }
    const curve *tried = advising_scan(advising, &scans);
    for (size_t heat = from; tried && heat < to; heat++) {
        const struct draw *draw = &advising->choosing.items[heat];
        double to_beat = score_of(draw, (tried++)->items);
        for (size_t i = 0; i < runners.count; i++)
            runners.items[i]->gains[runners.items[i]->heats++] =
                to_beat - score_of(draw, (tried++)->items);
    }
    return tried;
}

static struct scan rules_scan(const struct planning *planning, const struct setup *setup)
{
    struct scan scan = draw_scan(planning->advising, &planning->recorded, setup, axis_at(0), false);
    scan.targets = &planning->rules;
    scan.accepts = NULL;
    return scan;
}

/* A requirement that today's policy breaks too may take several steps to keep, so it bars none. */
static void read_rules(const struct planning *planning, const struct trial *trial,
                       struct entrant *entrant)
{
    const struct advising *advising = planning->advising;
    size_t guardrails = advising->advice->guardrails.count;
    entrant->is_barred = isnan(trial->gpus);
    entrant->meets_targets = true;
    for (size_t i = 0; i < planning->rules.count; i++) {
        bool is_usual = i < advising->default_guardrails;
        if (trial->held[i] || (is_usual && isnan(trial->values[i])))
            continue;
        if (is_usual || (i < guardrails && planning->held_today[i]))
            entrant->is_barred = true;
        else
            entrant->meets_targets = false;
    }
}

/* A change may meet a target and yet spare no GPUs, so where today's policy misses one, all count.
 */
static bool test_rules(struct planning *planning, field *race)
{
    scan_list scans = {0};
    VECTOR(struct entrant *) tested = {0};
    EACH_ENTRANT (race, entrant) {
        if (gain_of(entrant) <= SLIGHT_GAIN && planning->today.meets_targets)
            continue;
        PUSH(planning->arena, tested, entrant);
        PUSH(planning->arena, scans, rules_scan(planning, &entrant->setup));
    }
    const curve *tried = advising_scan(planning->advising, &scans);
    for (size_t i = 0; tried && i < tested.count; i++)
        read_rules(planning, tried[i].items, tested.items[i]);
    return tried;
}

/* The first step's race also picks the setting that is shown for each change, so it looks twice. */
static bool run_race(struct planning *planning, field *race)
{
    size_t first_heats = planning->advising->plan->proposal.follows ? 1 : 2;
    if (!run_heats(planning, race, 0, first_heats) || !test_rules(planning, race))
        return false;
    EACH_ENTRANT (race, entrant)
        entrant->move->is_spent |= gain_of(entrant) < -CLEAR_LEAD;
    return run_heats(planning, race, first_heats, CHOOSING_DRAWS);
}

/* By three standard errors of their paired difference, since there are few draws and many pairs. */
static bool is_clearly_ahead(const struct entrant *a, const struct entrant *b)
{
    double leads[CHOOSING_DRAWS];
    size_t count = a->heats < b->heats ? a->heats : b->heats;
    for (size_t i = 0; i < count; i++)
        leads[i] = a->gains[i] - b->gains[i];
    return gain_of(a) > SLIGHT_GAIN &&
           gsl_stats_mean(leads, 1, count) >
               fmax(CLEAR_LEAD, 3 * gsl_stats_sd(leads, 1, count) / sqrt((double)count));
}

static bool newly_meets_targets(const struct planning *planning, const struct entrant *entrant)
{
    return entrant->meets_targets && !planning->today.meets_targets;
}

/* Among the settings of `first`'s change. NULL if the guardrails count, and bar them all. */
static struct entrant *best_setting(const struct planning *planning, const field *race,
                                    const struct entrant *first, bool heeds_guardrails)
{
    struct entrant *best = NULL;
    EACH_ENTRANT (race, entrant) {
        if (!is_same_change(entrant, first) || (heeds_guardrails && entrant->is_barred))
            continue;
        int lead =
            best ? newly_meets_targets(planning, entrant) - newly_meets_targets(planning, best) : 1;
        if (lead > 0 || (!lead && is_clearly_ahead(entrant, best)))
            best = entrant;
    }
    return best;
}

static double guess_for(const struct planning *planning, const struct entrant *entrant)
{
    double gain = gain_of(entrant);
    return gsl_stats_mean(planning->worths, 1, CHOOSING_DRAWS) +
           (gain > CLEAR_LEAD ? gain * planning->gpus_a_gain : 0);
}

static struct contender *list_as_option(struct planning *planning, struct entrant *entrant,
                                        const char *suffix)
{
    for (size_t i = 0; i < planning->moves.count; i++)
        planning->moves.items[i].is_listed |=
            !strcmp(planning->moves.items[i].name, entrant->move->name);
    if (!entrant->listed)
        entrant->listed =
            contender_add(planning->advising, planning->advising->plan,
                          arena_format(planning->arena, "%s%s", entrant->move->name, suffix),
                          entrant->move->action, entrant->setup);
    entrant->listed->is_barred = entrant->is_barred;
    return entrant->listed;
}

/* Each change alone, at its best setting; and a better one that a guardrail stops. */
static void list_singles(struct planning *planning, field *race)
{
    EACH_ENTRANT (race, first) {
        if (first > race->items && is_same_change(first, first - 1))
            continue;
        struct entrant *boldest = best_setting(planning, race, first, false);
        struct entrant *allowed = best_setting(planning, race, first, true);
        struct entrant *shown = allowed ? allowed : boldest;
        shown->move->is_preferred = true;
        if (shown->move->is_always_shown || gain_of(shown) > SLIGHT_GAIN ||
            newly_meets_targets(planning, shown))
            list_as_option(planning, shown, "");
        if (boldest->is_barred && is_clearly_ahead(boldest, shown))
            list_as_option(planning, boldest, "-unguarded");
    }
}

/* The allowed, preferred entrant that gains most, apart from `taken`. */
static struct entrant *leader_of(const field *race, const struct move *taken)
{
    struct entrant *leader = NULL;
    EACH_ENTRANT (race, entrant)
        if (entrant->move != taken && entrant->move->is_preferred && !entrant->is_barred &&
            gain_of(entrant) > (leader ? gain_of(leader) : SLIGHT_GAIN))
            leader = entrant;
    return leader;
}

/* Sets `winner` to NULL unless it adds clearly. */
static bool run_final(struct planning *planning, const field *race, struct entrant **winner,
                      double *worths)
{
    struct advising *advising = planning->advising;
    struct entrant *finalists[FINALISTS] = {leader_of(race, NULL)};
    finalists[1] = finalists[0] ? leader_of(race, finalists[0]->move) : NULL;
    double most = -(double)INFINITY;
    *winner = NULL;
    for (size_t i = 0; i < FINALISTS && finalists[i]; i++) {
        if (*winner && gain_of(finalists[i]) < 0.7 * gain_of(*winner))
            break;
        struct contender trying = {.setup = finalists[i]->setup,
                                   .guess = guess_for(planning, finalists[i])};
        if (!worth_measure(advising, &advising->choosing, &(struct contender *){&trying}, 1))
            return false;
        if (trying.guess > most &&
            worth_adds_clearly(advising, trying.worths, planning->worths, CHOOSING_DRAWS)) {
            most = trying.guess;
            *winner = finalists[i];
            memcpy(worths, trying.worths, sizeof planning->worths);
        }
    }
    return true;
}

/* The best setting alone need not be the best after other steps. */
static bool tune_leader(struct planning *planning, field *race)
{
    struct entrant *leader = leader_of(race, NULL);
    field settings_race = {0};
    for (size_t i = 0; leader && i < planning->moves.count; i++)
        if (!strcmp(planning->moves.items[i].name, leader->move->name))
            enter(planning, &planning->moves.items[i], &settings_race);
    if (settings_race.count < 2)
        return true;
    if (!run_race(planning, &settings_race))
        return false;
    const struct entrant *best = best_setting(planning, &settings_race, leader, true);
    if (best && is_clearly_ahead(best, leader)) {
        *leader = *best;
        leader->move->is_preferred = true;
    }
    return true;
}

static bool take_step(struct planning *planning, bool is_first, bool *taken)
{
    struct advising *advising = planning->advising;
    field race = {0};
    for (struct move *move = planning->moves.items;
         move < planning->moves.items + planning->moves.count; move++)
        if (is_first || (move->is_preferred && !move->is_spent && !move->own))
            enter(planning, move, &race);
    if (!run_race(planning, &race))
        return false;
    if (is_first)
        list_singles(planning, &race);
    struct entrant *winner;
    double worths[CHOOSING_DRAWS];
    if ((!is_first && !tune_leader(planning, &race)) ||
        !run_final(planning, &race, &winner, worths))
        return false;
    if (!(*taken = winner))
        return true;
    for (size_t i = 0; i < planning->moves.count; i++)
        planning->moves.items[i].is_spent |=
            !strcmp(planning->moves.items[i].name, winner->move->name);
    planning->gpus_a_gain = (gsl_stats_mean(worths, 1, CHOOSING_DRAWS) -
                             gsl_stats_mean(planning->worths, 1, CHOOSING_DRAWS)) /
                            gain_of(winner);
    EACH_ENTRANT (&race, entrant)
        if (entrant->listed)
            entrant->listed->guess = guess_for(planning, entrant);
    memcpy(planning->worths, worths, sizeof worths);
    advising->plan = list_as_option(planning, winner, "");
    advising->plan->guess = gsl_stats_mean(worths, 1, CHOOSING_DRAWS);
    return true;
}

static bool test_today(struct planning *planning)
{
    const struct advice *advice = planning->advising->advice;
    for (size_t i = 0; i < advice->guardrails.count; i++)
        PUSH(planning->arena, planning->rules, advice->guardrails.items[i]);
    for (size_t i = 0; i < advice->targets.count; i++)
        PUSH(planning->arena, planning->rules, advice->targets.items[i]);
    struct scan scan = rules_scan(planning, &planning->advising->plan->setup);
    const curve *tried = advising_scan(planning->advising, &(scan_list){&scan, 1});
    if (!tried)
        return false;
    planning->held_today = tried->items->held;
    read_rules(planning, tried->items, &planning->today);
    return true;
}

bool plan_search(struct advising *advising)
{
    struct planning planning = {
        advising, advising->arena,
        .recorded = {&advising->part, .usual = advising->choosing.items->usual}};
    if (!moves_list(advising, &planning.moves))
        return false;
    bool taken = planning.moves.count;
    if (taken && (!test_today(&planning) || !worth_calibrate(advising, &advising->choosing)))
        return false;
    for (int step = 0; taken && step < MOST_STEPS; step++)
        if (!take_step(&planning, !step, &taken))
            return false;
    for (const struct move *move = planning.moves.items;
         move < planning.moves.items + planning.moves.count; move++)
        if (!move->is_listed && !move->own &&
            (move == planning.moves.items || strcmp(move[-1].name, move->name) != 0))
            moves_leave_out(advising, move->name, "it did not shorten the waits");
    return true;
}
