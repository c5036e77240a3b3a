/* What a policy's gain costs, and who bears it. */
#include "report/summary/writer.h"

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

text_list answer_costs(struct arena *arena, const figure_list *figures,
                       const struct policy_result *policy, const struct policy_result *baseline,
                       const char *currency)
{
    text_list costs = {0};
    const cJSON *usual = baseline ? baseline->json : NULL;
    for (size_t i = 0; i < figures->count; i++) {
        const struct figure_row *figure = &figures->items[i];
        if (!figure->cost || !*figure->cost)
            continue;
        double before = fmax(0, figure_number(usual, figure->path));
        const char *rise =
            rise_text(arena, figure->unit, figure_number(policy->json, figure->path) - before);
        bool is_money = figure->unit == UNIT_MONEY || figure->unit == UNIT_MONEY_A_YEAR;
        if (rise && is_money && currency)
            rise = arena_format(arena, "%s %s", rise, currency);
        if (rise)
            text_note(arena, &costs, "%s %s%s", rise, before > 0 ? "more " : "",
                      figure->cost_of_one && !strcmp(rise, "1") ? figure->cost_of_one
                                                                : figure->cost);
        else if (is_money && cJSON_IsNull(figure_at(policy->json, figure->path)) &&
                 !cJSON_IsNull(figure_at(usual, figure->path)))
            text_note(arena, &costs, "an unstated sum %s", figure->cost);
    }
    return costs;
}

static void list_longest_wait(const struct answer_writer *writer,
                              const struct policy_result *policy, text_list *prices)
{
    double before = writer->ranking.baseline->figures[HEADLINE_WAIT_MAX];
    double after = policy->figures[HEADLINE_WAIT_MAX];
    if (after > 1.05 * before)
        text_note(writer->arena, prices, "a longest wait of %s instead of %s",
                  quantity_text(UNIT_DURATION, after).text,
                  quantity_text(UNIT_DURATION, before).text);
}

/* NULL if none waits clearly longer. */
static const struct group_result *worst_off(const group_results *groups, int *losers)
{
    const struct group_result *worst = NULL;
    *losers = 0;
    for (size_t i = 0; i < groups->count; i++) {
        struct change change = groups->items[i].wait_change;
        if (!change.verdict || strcmp(change.verdict, "worse") != 0)
            continue;
        ++*losers;
        if (!worst || change.difference > worst->wait_change.difference)
            worst = &groups->items[i];
    }
    return worst;
}

static void say_teams(struct answer_writer *writer, const struct policy_result *policy)
{
    int losers;
    size_t teams = policy->groups[BY_TEAM].count;
    const struct group_result *team = worst_off(&policy->groups[BY_TEAM], &losers);
    if (team)
        answer_say(writer, TOPIC, "%d of %zu teams wait%s longer%s %s, by %s a job.", losers, teams,
                   losers > 1 ? "" : "s", losers > 1 ? ", most of all" : ":",
                   *team->name ? arena_format(writer->arena, "“%s”", team->name)
                               : "the jobs with no team",
                   quantity_text(UNIT_DURATION, team->wait_change.difference).text);
    else if (teams > 1 && writer->about->replicas > 0)
        answer_say(writer, TOPIC, "No team waits clearly longer on average.");
}

void answer_price(struct answer_writer *writer, const struct policy_result *policy)
{
    figure_list costs = figure_costs(writer->arena, &writer->results->modules);
    text_list prices = answer_costs(writer->arena, &costs, policy, writer->ranking.baseline,
                                    writer->about->currency);
    list_longest_wait(writer, policy, &prices);
    answer_say(writer, TOPIC, "%s costs %s.", answer_label(writer->arena, policy),
               prices.count ? ranking_listed(writer->arena, &prices)
                            : "no added evictions, interruptions or slowed jobs");
    say_teams(writer, policy);
    int losers;
    const struct group_result *size = worst_off(&policy->groups[BY_SIZE], &losers);
    if (size)
        answer_say(writer, TOPIC, "Jobs of size %s wait %s longer.", size->name,
                   quantity_text(UNIT_DURATION, size->wait_change.difference).text);
}
