#include "study/advise/moves.h"

#include "study/policy/levers.h"

#include <string.h>

#define LET_BORROW "let teams borrow beyond their guaranteed GPUs"

void moves_leave_out(struct advising *advising, const char *name, const char *reason)
{
    PUSH(advising->arena, advising->advice->skipped, (struct remark){name, reason});
}

/* NULL if the setting has something to act on there. */
static const char *why_powerless(const struct advising *advising, const struct workload *workload,
                                 const char *change)
{
    const char *reason;
    return stack_why_powerless(advising->arena, advising->study->registry, workload, change,
                               &reason, advising->error)
               ? reason
               : arena_text(advising->arena, advising->error->cause);
}

static const struct workload *workload_on(const struct advising *advising,
                                          const struct cluster *cluster)
{
    const struct study *study = &advising->part;
    return workload_create(advising->arena, study->trace, cluster, study->signal,
                           study->cut_overruns);
}

/* `kind` is a move that lacks only its `change`. `reason` is set for each setting that is not
 * listed. */
static bool list_settings(struct advising *advising, const struct workload *workload,
                          const struct lever *lever, struct move kind, move_list *moves,
                          const char **reason)
{
    const struct setup *today = &advising->plan->setup;
    for (const struct lever_setting *setting = lever->settings;
         setting < lever->settings + MOST_LEVER_SETTINGS && setting->change; setting++) {
        struct setup setup = *today;
        if (setting->not_on & scheduler_of(today->stacks))
            continue;
        if (!setup_change(advising, &setup, setting->change))
            return false;
        bool has_it = (setting->without && stack_has(today->stacks, setting->without)) ||
                      (!kind.action && setup_is_like(advising->arena, &setup, today));
        const char *powerless = has_it ? "today's policy has it already"
                                       : why_powerless(advising, workload, setting->change);
        kind.change = setting->change;
        if (powerless)
            *reason = powerless;
        else
            PUSH(advising->arena, *moves, kind);
    }
    return true;
}

/* Where teams may not borrow, lending gains nothing alone, and nor does letting them. */
static bool list_lever(struct advising *advising, const struct workload *workload,
                       const struct lever *lever, move_list *moves)
{
    struct move kind = {lever->name, .is_always_shown = lever->is_always_shown};
    size_t before = moves->count;
    const char *reason = lever->is_always_shown ? "the site's scheduler has no such setting" : NULL;
    const struct cluster *open = lever->needs_borrowing ? advising->without_bans : NULL;
    if (!list_settings(advising, workload, lever, kind, moves, &reason))
        return false;
    kind.teams.kind = TEAMS_MAY_BORROW;
    kind.action = LET_BORROW;
    if (open && !list_settings(advising, workload_on(advising, open), lever, kind, moves, &reason))
        return false;
    if (moves->count == before && reason)
        moves_leave_out(advising, lever->name, reason);
    return true;
}

static void list_team_moves(struct advising *advising, move_list *moves)
{
    static const struct move MOVES[] = {
        {"floors",
         NULL,
         {TEAMS_FLOORS, 0.5},
         "move teams' guaranteed GPUs halfway to their recent demand"},
        {"floors", NULL, {TEAMS_FLOORS, 1}, "set teams' guaranteed GPUs by their recent demand"},
        {"shares", NULL, {TEAMS_SHARES, 0.5}, "move teams' shares halfway to their recent demand"},
    };
    for (const struct move *move = MOVES; move < MOVES + COUNT_OF(MOVES); move++) {
        const char *reason;
        if (text_is_listed(&advising->without, move->name))
            continue;
        if (teams_change(advising, advising->study->cluster, move->teams, &reason))
            PUSH(advising->arena, *moves, *move);
        else if (move + 1 == MOVES + COUNT_OF(MOVES) || strcmp(move[1].name, move->name) != 0)
            moves_leave_out(advising, move->name, reason);
    }
}

bool moves_list(struct advising *advising, move_list *moves)
{
    const struct workload *workload = workload_on(advising, advising->study->cluster);
    for (size_t i = 1; i < advising->given.stacks.count; i++) {
        struct contender *own = advising->contenders.items[i];
        if (own->proposal.yearly_cost <= 0 && own->setup.added_gpus == 0)
            PUSH(advising->arena, *moves,
                 (struct move){arena_format(advising->arena, "-p %s", own->proposal.label),
                               .own = own});
    }
    for (const struct lever *lever = LEVERS; lever->name; lever++)
        if (!text_is_listed(&advising->without, lever->name) &&
            !list_lever(advising, workload, lever, moves))
            return false;
    list_team_moves(advising, moves);
    return true;
}

/* As a second placer would displace the first. */
static bool undoes_a_step(const struct advising *advising, const struct stack *after)
{
    const struct stack *today = advising->contenders.items[0]->setup.stacks;
    const struct stack *plan = advising->plan->setup.stacks;
    for (size_t i = 0; i < plan->modules.count; i++) {
        const char *name = plan->modules.items[i].module->name;
        if (!stack_has(today, name) && !stack_has(after, name))
            return true;
    }
    return false;
}

bool move_make(const struct advising *advising, const struct move *move, struct setup *setup)
{
    *setup = move->own ? move->own->setup : advising->plan->setup;
    if (move->action) {
        setup->cluster = teams_change(advising, setup->cluster, move->teams, &(const char *){0});
        setup->cluster_name =
            arena_format(advising->arena, "%s; %s", setup->cluster_name, move->action);
    }
    return setup->cluster && (!move->change || setup_change(advising, setup, move->change)) &&
           !undoes_a_step(advising, setup->stacks);
}
