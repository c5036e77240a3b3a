/* What a policy's gain costs, and who bears it. */
#include "report/summary/writer.h"
#include "study/results/module_figures.h"

#include <string.h>

static const char TOPIC[] = "Who pays";

/* NULL if it is too small to speak of. Counts, GPU-hours and money are rounded to whole ones. */
static const char *rise_text(struct arena *arena, enum unit unit, double amount)
{
    bool whole = unit != UNIT_AMOUNT && unit != UNIT_SHARE && unit != UNIT_DURATION;
    return amount >= (whole ? 0.5 : 1e-9)
               ? arena_text(arena, quantity_text(whole ? UNIT_COUNT : unit, amount).text)
               : NULL;
}

text_list answer_costs(struct arena *arena, const figure_list *figures, const cJSON *policy,
                       const cJSON *baseline)
{
    text_list costs = {0};
    for (size_t i = 0; i < figures->count; i++) {
        const struct figure_row *figure = &figures->items[i];
        if (!figure->cost || !*figure->cost)
            continue;
        double before = fmax(0, figure_number(baseline, figure->path));
        const char *rise =
            rise_text(arena, figure->unit, figure_number(policy, figure->path) - before);
        bool is_money = figure->unit == UNIT_MONEY || figure->unit == UNIT_MONEY_A_YEAR;
        if (rise)
            text_note(arena, &costs, "%s %s%s", rise, before > 0 ? "more " : "", figure->cost);
        else if (is_money && cJSON_IsNull(figure_at(policy, figure->path)) &&
                 !cJSON_IsNull(figure_at(baseline, figure->path)))
            text_note(arena, &costs, "an unstated sum %s", figure->cost);
    }
    return costs;
}

static void list_longest_wait(const struct answer_writer *writer, const cJSON *policy,
                              text_list *prices)
{
    double before = figure_number(writer->ranking.baseline, "wait.max");
    double after = figure_number(policy, "wait.max");
    if (after > 1.05 * before)
        text_note(writer->arena, prices, "a longest wait of %s instead of %s",
                  quantity_text(UNIT_DURATION, after).text,
                  quantity_text(UNIT_DURATION, before).text);
}

static double change_of(const cJSON *group)
{
    return figure_number(group, "versus_baseline.wait.mean.difference");
}

/* NULL if none waits clearly longer. */
static const cJSON *worst_off(const cJSON *groups, int *losers)
{
    const cJSON *worst = NULL;
    const cJSON *group;
    *losers = 0;
    cJSON_ArrayForEach (group, groups) {
        const char *verdict = json_text(figure_at(group, "versus_baseline.wait.mean"), "verdict");
        if (!verdict || strcmp(verdict, "worse") != 0)
            continue;
        ++*losers;
        worst = !worst || change_of(group) > change_of(worst) ? group : worst;
    }
    return worst;
}

static void say_teams(struct answer_writer *writer, const cJSON *policy)
{
    int losers;
    int teams = cJSON_GetArraySize(json_get(policy, "by_team"));
    const cJSON *team = worst_off(json_get(policy, "by_team"), &losers);
    if (team)
        answer_say(writer, TOPIC, "%d of %d teams wait%s longer%s %s, by %s a job.", losers, teams,
                   losers > 1 ? "" : "s", losers > 1 ? ", most of all" : ":",
                   *team->string ? arena_format(writer->arena, "“%s”", team->string)
                                 : "the jobs with no team",
                   quantity_text(UNIT_DURATION, change_of(team)).text);
    else if (teams > 1 && json_number(writer->document, "replicas") > 0)
        answer_say(writer, TOPIC, "No team waits clearly longer on average.");
}

void answer_price(struct answer_writer *writer, const cJSON *policy)
{
    figure_list modules = module_figures_of(writer->arena, writer->document);
    figure_list costs = figure_costs(writer->arena, &modules);
    text_list prices = answer_costs(writer->arena, &costs, policy, writer->ranking.baseline);
    list_longest_wait(writer, policy, &prices);
    answer_say(writer, TOPIC, "%s costs %s.", answer_label(writer->arena, policy),
               prices.count ? ranking_listed(writer->arena, &prices)
                            : "no added evictions, interruptions or slowed jobs");
    say_teams(writer, policy);
    int losers;
    const cJSON *size = worst_off(json_get(policy, "by_size"), &losers);
    if (size)
        answer_say(writer, TOPIC, "Jobs of size %s wait %s longer.", size->string,
                   quantity_text(UNIT_DURATION, change_of(size)).text);
}
