#include "report/summary/who_pays.h"

#include "report/format.h"

#include <string.h>

enum { LONGEST_NAME = 64 }; /* in bytes, that a sentence gives whole */

struct telling {
    struct arena *arena;
    const struct results *results;
    const struct payers *changes;
    size_t count;
};

/* Costs that are told together, the gravest first. The second counts where nobody has the first. */
static const struct kind {
    enum burden first, second;
    const char *joint;
} KINDS[] = {
    {BURDEN_UNSERVED_JOBS, BURDEN_UNSERVED_HOURS, " and "},
    {BURDEN_EVICTIONS, BURDEN_LOST_HOURS, " and "},
    {BURDEN_INTERRUPTIONS, BURDEN_EXPIRIES, " among "},
    {BURDEN_MEAN_WAIT, BURDEN_MEAN_WAIT},
    {BURDEN_SLOWED_JOBS, BURDEN_SLOWED_JOBS},
    {BURDEN_P95_WAIT, BURDEN_LONGEST_WAIT, ", and "},
};

static const struct {
    enum unit unit;
    const char *noun, *rest; /* around them: "12 more job" "s" " slowed" */
    const char *some;        /* where only some teams or users have more of it */
} WORDS[BURDENS] = {
    [BURDEN_UNSERVED_JOBS] = {UNIT_COUNT, "job", " left unserved", "more unserved jobs"},
    [BURDEN_UNSERVED_HOURS] = {UNIT_GPU_HOURS, NULL, " of work not done", "more unserved work"},
    [BURDEN_EVICTIONS] = {UNIT_COUNT, "eviction", "", "more evictions"},
    [BURDEN_LOST_HOURS] = {UNIT_GPU_HOURS, NULL, " of lost work", "more lost work"},
    [BURDEN_EXPIRIES] = {UNIT_COUNT, "run", " cut short", "more runs cut short"},
    [BURDEN_INTERRUPTIONS] = {UNIT_COUNT, "interruption", "", "more interruptions"},
    [BURDEN_SLOWED_JOBS] = {UNIT_COUNT, "job", " slowed", "more slowed jobs"},
    [BURDEN_MEAN_WAIT] = {UNIT_DURATION, .some = "longer waits"},
    [BURDEN_P95_WAIT] = {UNIT_DURATION, .some = "longer waits"},
    [BURDEN_LONGEST_WAIT] = {UNIT_DURATION, .some = "longer waits"},
};

static const char *wait_text(struct arena *arena, enum burden burden, struct rise rise)
{
    struct number_text after = quantity_text(UNIT_DURATION, rise.from + rise.by);
    struct number_text before = quantity_text(UNIT_DURATION, rise.from);
    if (burden == BURDEN_P95_WAIT)
        return arena_format(arena, "one job in 20 waits over %s instead of %s", after.text,
                            before.text);
    if (burden == BURDEN_LONGEST_WAIT)
        return arena_format(arena, "the longest wait is %s instead of %s", after.text, before.text);
    return arena_format(arena, "jobs wait %s longer", quantity_text(UNIT_DURATION, rise.by).text);
}

/* As "3 more evictions". */
static const char *cost_text(const struct telling *telling, const struct payer *payer,
                             enum burden burden)
{
    struct arena *arena = telling->arena;
    struct rise rise = payer->rises[burden];
    struct number_text amount = quantity_text(WORDS[burden].unit, rise.by);
    const char *more = rise.from > 0 ? " more" : "";
    if (WORDS[burden].unit == UNIT_DURATION)
        return wait_text(arena, burden, rise);
    if (burden == BURDEN_SLOWED_JOBS && *payer->name)
        return arena_format(arena, "%s%s of %s slowed", amount.text, more,
                            quantity_of(arena, UNIT_COUNT, payer->jobs, "job"));
    return arena_format(arena, "%s%s %s%s%s%s", amount.text, more,
                        WORDS[burden].noun ? WORDS[burden].noun : telling->results->about->unit,
                        WORDS[burden].noun ? "" : "-hour", strcmp(amount.text, "1") ? "s" : "",
                        WORDS[burden].rest);
}

/* The amount alone, where the sentence has said of what. */
static const char *share_text(struct arena *arena, const struct payer *payer, enum burden burden)
{
    struct number_text amount = quantity_text(WORDS[burden].unit, payer->rises[burden].by);
    if (burden == BURDEN_SLOWED_JOBS)
        return arena_format(arena, "%s of their %s", amount.text,
                            quantity_text(UNIT_COUNT, payer->jobs).text);
    return arena_format(arena, "%s%s", amount.text,
                        burden == BURDEN_MEAN_WAIT      ? " more a job"
                        : burden == BURDEN_P95_WAIT     ? " more for one job in 20"
                        : burden == BURDEN_LONGEST_WAIT ? " more for the longest"
                        : WORDS[burden].noun            ? ""
                                                        : " hours");
}

static const char *module_text(const struct telling *telling, struct module_rise cost)
{
    const struct figure_row *figure = figure_find(&telling->results->modules, cost.path);
    struct number_text amount =
        unit_is_money(figure->unit)
            ? quantity_money(cost.rise.by, telling->results->about->currency)
            : quantity_text(figure->unit, cost.rise.by);
    return arena_format(telling->arena, "%s %s%s",
                        isnan(cost.rise.by) ? "an unstated sum" : amount.text,
                        cost.rise.from > 0 ? "more " : "", figure->cost ? figure->cost : cost.path);
}

static payer_list list_of(const struct payers *payers, enum dimension by)
{
    return by == BY_TEAM   ? payers->teams
           : by == BY_USER ? payers->users
                           : (payer_list){(struct payer *)&payers->all, 1};
}

/* Jobs that name no user are not one person's, and if none names a team they are no team's. */
static bool has_name(const struct telling *telling, const struct payer *payer, enum dimension by)
{
    return *payer->name || by == DIMENSIONS ||
           (by == BY_TEAM && telling->results->policies.items->groups[BY_TEAM].count > 1);
}

static const char *name_of(struct arena *arena, const struct payer *payer, enum dimension by)
{
    const char *name = payer->name;
    size_t length = strnlen(name, LONGEST_NAME);
    while (length && ((unsigned char)name[length] & 0xc0) == 0x80) /* within a character */
        length--;
    return *name ? arena_format(arena, "%s “%.*s%s”", by == BY_TEAM ? "team" : "user", (int)length,
                                name, name[length] ? "…" : "")
                 : "the jobs with no team";
}

/* Who has most of the cost; NULL if nobody has any. With `share_from` above 0 it is who has it in
 * the largest share of their jobs, among those who have that much. */
static const struct payer *most_of(const struct telling *telling, enum dimension by,
                                   enum burden burden, double share_from)
{
    const struct payer *found = NULL;
    double most = 0;
    for (size_t change = 0; change < telling->count; change++) {
        payer_list payers = list_of(&telling->changes[change], by);
        for (size_t i = 0; i < payers.count; i++) {
            const struct payer *payer = &payers.items[i];
            double rise = payer->rises[burden].by;
            double weight = share_from > 0 ? rise / payer->jobs : rise;
            if (has_name(telling, payer, by) && rise >= share_from && weight > most) {
                found = payer;
                most = weight;
            }
        }
    }
    return found;
}

/* By the count of slowed jobs it would always be whoever submits most. */
static const struct payer *hardest_hit(const struct telling *telling, enum dimension by,
                                       enum burden burden)
{
    const struct payer *most = most_of(telling, by, burden, 0);
    return most && burden == BURDEN_SLOWED_JOBS
               ? most_of(telling, by, burden, most->rises[burden].by / 10)
               : most;
}

struct hit {
    enum burden burden;
    const struct payer *all, *team, *user; /* each may be NULL */
};

/* False if nobody has that kind of cost. */
static bool find_hit(const struct telling *telling, const struct kind *kind, struct hit *hit)
{
    const enum burden burdens[] = {kind->first, kind->second};
    for (size_t i = 0; i < COUNT_OF(burdens); i++) {
        *hit = (struct hit){burdens[i], hardest_hit(telling, DIMENSIONS, burdens[i]),
                            hardest_hit(telling, BY_TEAM, burdens[i]),
                            hardest_hit(telling, BY_USER, burdens[i])};
        if (hit->all || hit->team || hit->user)
            break;
    }
    return hit->all || hit->team || hit->user;
}

/* Of one whose mean wait rises, it is no news that the long waits do too. */
static bool repeats_mean(const struct payer *payer, enum burden burden)
{
    return payer && burden > BURDEN_MEAN_WAIT && payer->rises[BURDEN_MEAN_WAIT].by > 0;
}

/* The team that has most of a module's cost, and how much; NULL if the module names none. */
static const struct payer *most_of_module(const struct telling *telling, const char *path,
                                          enum dimension by, struct module_rise *most)
{
    const struct payer *found = NULL;
    *most = (struct module_rise){path};
    for (size_t change = 0; change < telling->count; change++) {
        payer_list payers = list_of(&telling->changes[change], by);
        for (size_t i = 0; i < payers.count; i++)
            for (size_t j = 0; j < payers.items[i].modules.count; j++) {
                struct module_rise cost = payers.items[i].modules.items[j];
                if (strcmp(cost.path, path) != 0 || cost.rise.by <= most->rise.by ||
                    !has_name(telling, &payers.items[i], by))
                    continue;
                found = &payers.items[i];
                *most = cost;
            }
    }
    return found;
}

static void list_module_costs(const struct telling *telling, bool in_short, text_list *texts)
{
    struct arena *arena = telling->arena;
    const figure_list *figures = &telling->results->modules;
    for (const struct figure_row *figure = figures->items; figure < figures->items + figures->count;
         figure++) {
        struct module_rise total;
        struct module_rise own;
        bool in_all = most_of_module(telling, figure->path, DIMENSIONS, &total);
        const struct payer *team = most_of_module(telling, figure->path, BY_TEAM, &own);
        if (team && (in_short || !in_all))
            text_note(arena, texts, "%s (%s)", name_of(arena, team, BY_TEAM),
                      module_text(telling, own));
        else if (team)
            text_note(arena, texts, "%s, most of all for %s (%s)", module_text(telling, total),
                      name_of(arena, team, BY_TEAM), quantity_text(figure->unit, own.rise.by).text);
        else if (in_all)
            text_note(arena, texts, "%s", module_text(telling, total));
    }
}

text_list who_pays_costs_of(struct arena *arena, const struct results *results,
                            const payer_list *payers, const char *name)
{
    struct telling telling = {arena, results};
    text_list texts = {0};
    for (size_t i = 0; i < payers->count; i++) {
        const struct payer *payer = &payers->items[i];
        if (strcmp(payer->name, name) != 0)
            continue;
        for (enum burden burden = 0; burden < BURDENS; burden++)
            if (burden != BURDEN_MEAN_WAIT && payer->rises[burden].by > 0)
                PUSH(arena, texts, cost_text(&telling, payer, burden));
        for (size_t j = 0; j < payer->modules.count; j++)
            PUSH(arena, texts, module_text(&telling, payer->modules.items[j]));
    }
    return texts;
}

/* As "2 of 6 teams and 5 of 60 users". */
static const char *how_many_wait(const struct telling *telling)
{
    text_list counts = {0};
    for (enum dimension by = BY_TEAM; by <= BY_USER; by++) {
        payer_list payers = list_of(telling->changes, by);
        size_t waiting = 0;
        for (size_t i = 0; i < payers.count; i++)
            waiting += payers.items[i].rises[BURDEN_MEAN_WAIT].by > 0 &&
                       has_name(telling, &payers.items[i], by);
        if (waiting)
            text_note(telling->arena, &counts, "%zu of %s", waiting,
                      quantity_of(telling->arena, UNIT_COUNT,
                                  (double)telling->results->policies.items->groups[by].count,
                                  by == BY_TEAM ? "team" : "user"));
    }
    return list_in_words(telling->arena, &counts);
}

/* Whoever is evicted most need not be who loses most work. "" if it is. */
static const char *who_loses_most(const struct telling *telling, const struct kind *kind,
                                  struct hit hit)
{
    const struct payer *team = hardest_hit(telling, BY_TEAM, kind->second);
    if (WORDS[kind->second].unit != UNIT_GPU_HOURS || !team || !hit.team ||
        !strcmp(team->name, hit.team->name))
        return "";
    return arena_format(telling->arena, ", though the most work is that of %s (%s)",
                        name_of(telling->arena, team, BY_TEAM),
                        share_text(telling->arena, team, kind->second));
}

/* The total, and then those whom `hit` names. `counted`, it says how many wait longer. */
static const char *sentence_of(const struct telling *telling, const struct kind *kind,
                               struct hit hit, bool counted)
{
    struct arena *arena = telling->arena;
    const struct payer *first = hardest_hit(telling, DIMENSIONS, kind->first);
    const struct payer *second = hardest_hit(telling, DIMENSIONS, kind->second);
    text_list totals = {0};
    text_list names = {0};
    if (first)
        PUSH(arena, totals, cost_text(telling, first, kind->first));
    if (kind->joint && second)
        PUSH(arena, totals, cost_text(telling, second, kind->second));
    if (hit.team)
        text_note(arena, &names, "%s (%s)", name_of(arena, hit.team, BY_TEAM),
                  share_text(arena, hit.team, hit.burden));
    if (hit.user && (hit.all || !repeats_mean(hit.user, hit.burden)))
        text_note(arena, &names, "%s (%s)", name_of(arena, hit.user, BY_USER),
                  share_text(arena, hit.user, hit.burden));
    const char *hardest = list_in_words(arena, &names);
    if (!totals.count)
        return arena_format(
            arena, "%s for %s, most of all %s", WORDS[hit.burden].some,
            counted && hit.burden == BURDEN_MEAN_WAIT ? how_many_wait(telling) : "some", hardest);
    return arena_format(arena, "%s%s%s%s",
                        text_join(arena, &totals, kind->joint ? kind->joint : ""),
                        !names.count                       ? ""
                        : hit.burden == BURDEN_SLOWED_JOBS ? ", hardest on "
                                                           : ", most of all for ",
                        hardest, who_loses_most(telling, kind, hit));
}

/* For each kind of cost, the one team or user that it hits hardest. */
static text_list list_hardest(const struct telling *telling, bool with_totals)
{
    struct arena *arena = telling->arena;
    text_list texts = {0};
    struct hit hit;
    for (const struct kind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++) {
        if (!find_hit(telling, kind, &hit))
            continue;
        bool is_personal = hit.user && (!hit.team || hit.burden == BURDEN_INTERRUPTIONS);
        const struct payer *payer = is_personal ? hit.user : hit.team;
        if (repeats_mean(payer, hit.burden))
            continue;
        hit.team = is_personal ? NULL : payer;
        hit.user = is_personal ? payer : NULL;
        if (with_totals || !payer)
            PUSH(arena, texts, sentence_of(telling, kind, hit, false));
        else
            text_note(arena, &texts, "%s (%s)",
                      name_of(arena, payer, is_personal ? BY_USER : BY_TEAM),
                      cost_text(telling, payer, hit.burden));
    }
    list_module_costs(telling, !with_totals, &texts);
    return texts;
}

static const char *joined(const struct telling *telling, bool with_totals)
{
    text_list texts = list_hardest(telling, with_totals);
    return texts.count                             ? text_join(telling->arena, &texts, "; ")
           : telling->results->about->replicas > 0 ? "nobody, beyond chance"
                                                   : "not shown by one replay";
}

const char *who_pays_in_short(struct arena *arena, const struct results *results,
                              const struct payers *changes, size_t count)
{
    return joined(&(struct telling){arena, results, changes, count}, true);
}

const char *who_pays_most(struct arena *arena, const struct results *results,
                          const struct payers *payers)
{
    return joined(&(struct telling){arena, results, payers, 1}, false);
}

static void list_worst_size(const struct telling *telling, const struct policy_result *policy,
                            text_list *texts)
{
    const struct group_result *worst = NULL;
    for (size_t i = 0; i < policy->groups[BY_SIZE].count; i++) {
        const struct group_result *size = &policy->groups[BY_SIZE].items[i];
        if (size->wait_change.verdict && !strcmp(size->wait_change.verdict, "worse") &&
            (!worst || size->wait_change.difference > worst->wait_change.difference))
            worst = size;
    }
    if (!worst)
        return;
    const char *gpus = !strcmp(worst->name, "cpu-only") ? "no"
                       : !strcmp(worst->name, "share")  ? "part of a"
                                                        : worst->name;
    text_note(telling->arena, texts, "jobs with %s %s%s wait %s longer", gpus,
              telling->results->about->unit,
              gpus == worst->name && strcmp(gpus, "1") != 0 ? "s" : "",
              quantity_text(UNIT_DURATION, worst->wait_change.difference).text);
}

text_list who_pays_sentences(struct arena *arena, const struct results *results,
                             const struct policy_result *policy)
{
    struct telling telling = {arena, results, &policy->payers, 1};
    text_list texts = {0};
    struct hit hit;
    bool waits_longer = false;
    for (const struct kind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++) {
        if (!find_hit(&telling, kind, &hit) ||
            (!hit.all && repeats_mean(hit.team ? hit.team : hit.user, hit.burden)))
            continue;
        PUSH(arena, texts, sentence_of(&telling, kind, hit, true));
        waits_longer |= hit.burden >= BURDEN_MEAN_WAIT;
    }
    size_t before = texts.count;
    list_worst_size(&telling, policy, &texts);
    waits_longer |= texts.count > before;
    list_module_costs(&telling, false, &texts);
    if (!texts.count)
        PUSH(arena, texts, "no more jobs are evicted, interrupted, slowed or left unserved");
    if (!waits_longer)
        PUSH(arena, texts,
             results->about->replicas > 0 ? "nobody waits clearly longer"
                                          : "one replay cannot show who waits longer");
    for (size_t i = 0; i < texts.count; i++)
        texts.items[i] = sentence_from(arena, texts.items[i]);
    return texts;
}
