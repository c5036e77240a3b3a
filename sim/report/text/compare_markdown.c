#include "report/text/compare_markdown.h"

#include "report/delta.h"
#include "report/text/markdown.h"

static void put_figure(struct markdown *page, const struct policy_result *policy,
                       enum headline figure)
{
    markdown_put(page, " ", headline_text(policy, figure).text, " |");
}

static const char *change_in_wait(const struct markdown *page, const struct results *results,
                                  const struct policy_result *policy)
{
    struct versus_text versus =
        versus_text(page->arena, policy->changes[HEADLINE_WAIT_MEAN], UNIT_DURATION);
    bool judged = results->about->replicas > 0 && versus.difference != 0;
    if (policy->is_baseline)
        return "baseline";
    if (policy->incomplete)
        return "incomplete";
    const char *weeks = versus_weeks(page->arena, policy);
    if (!judged || !*versus.text)
        return versus.text;
    return arena_format(page->arena, "%s (%s%s)", versus.text, versus.verdict,
                        *weeks ? arena_format(page->arena, "; holds in %s weeks", weeks) : "");
}

static void put_policy(struct markdown *page, const struct results *results, figure_list costs,
                       const struct policy_result *policy)
{
    markdown_put(page, "| ", policy->label, " |");
    put_figure(page, policy, HEADLINE_ALLOCATION);
    markdown_put(page, " ", versus_busy_text(page->arena, policy), " |");
    put_figure(page, policy, HEADLINE_FRAGMENTATION);
    put_figure(page, policy, HEADLINE_WAIT_MEAN);
    markdown_put(page, " ", change_in_wait(page, results, policy), " |");
    put_figure(page, policy, HEADLINE_WAIT_P95);
    put_figure(page, policy, HEADLINE_WAIT_MAX);
    put_figure(page, policy, HEADLINE_EVICTIONS);
    put_figure(page, policy, HEADLINE_INTERRUPTIONS);
    put_figure(page, policy, HEADLINE_UNSERVED);
    for (size_t i = 0; i < costs.count; i++)
        markdown_put(
            page, " ",
            quantity_text(costs.items[i].unit, figure_number(policy->json, costs.items[i].path))
                .text,
            " |");
    markdown_put(page, "", "", "\n");
}

static void put_policies(struct markdown *page, const struct results *results)
{
    figure_list costs = {0}; /* of the modules, which follow the usual columns */
    versus_add_columns(page->arena, results, &results->modules, &costs);
    markdown_put(
        page,
        "\n| Policy | Allocated | Busy | Fragmented | Mean wait | Change | p95 wait | Longest wait "
        "| Evictions | Interrupted | Unserved ",
        results->about->unit, "-hours |");
    for (size_t i = 0; i < costs.count; i++)
        markdown_put(page, " ", costs.items[i].label, " |");
    markdown_put(page, "\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|", "", "");
    for (size_t i = 0; i < costs.count; i++)
        markdown_put(page, "--:|", "", "");
    markdown_put(page, "", "", "\n");
    EACH_POLICY (results, policy)
        put_policy(page, results, costs, policy);
}

const char *compare_markdown(struct arena *arena, const struct results *results, const char *note)
{
    struct markdown page = {arena};
    struct answer answer = answer_of_comparison(arena, results);
    markdown_put_answer(&page, &answer, note);
    put_policies(&page, results);
    markdown_put_notes(&page, results->about);
    return page.out.items;
}
