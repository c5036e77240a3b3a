/* What a policy's gain costs, and who bears it. */
#include "report/summary/writer.h"
#include "study/results/figures.h"

#include <string.h>

static const char TOPIC[] = "Who pays";

static double rise_at(const struct answer_writer *writer, const cJSON *policy, const char *path)
{
    return figure_number(policy, path) - fmax(0, figure_number(writer->ranking.baseline, path));
}

static void list_counts(const struct answer_writer *writer, const cJSON *policy, text_list *prices)
{
    static const struct {
        const char *path, *what;
    } COSTS[] = {
        {"gpus", "GPUs"},
        {"modules.add.yearly_cost", "a year for hardware"},
        {"modules.burst.rented_gpu_hours", "rented GPU-hours"},
        {"modules.burst.cost", "in rent"},
        {"costs.evictions", "evictions"},
        {"costs.lost_gpu_hours", "GPU-hours of lost work"},
        {"costs.interruptions", "interrupted sessions"},
        {"costs.slowed_jobs", "jobs that run slower"},
        {"modules.lend.slo_breaches", "breaches of the serving SLO"},
    };
    for (size_t i = 0; i < COUNT_OF(COSTS); i++) {
        double rise = rise_at(writer, policy, COSTS[i].path);
        bool had_some = figure_number(writer->ranking.baseline, COSTS[i].path) > 0;
        if (rise >= 0.5)
            text_note(writer->arena, prices, "%s %s%s", quantity_text(UNIT_COUNT, rise).text,
                      had_some ? "more " : "", COSTS[i].what);
    }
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
    text_list prices = {0};
    list_counts(writer, policy, &prices);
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
