#include "report/text/compare_markdown.h"

#include "report/delta.h"
#include "report/summary/summary.h"

#include <ctype.h>
#include <string.h>

struct markdown {
    struct arena *arena;
    const struct results *results;
    figure_list costs; /* of the modules, which follow the usual columns */
    text_buffer out;
};

/* Mentions and bare addresses are linked after escapes are undone, so these need a break. */
static bool would_link(const char *at)
{
    return *at == '@' || (*at == '#' && isdigit((unsigned char)at[1])) ||
           (*at == ':' && at[1] == '/') || !strncasecmp(at, "www.", 4);
}

/* Never at the start of a line, where more would have a meaning. */
static const char *escaped(struct arena *arena, const char *text)
{
    text_buffer out = {0};
    for (const char *at = text_printable(arena, text); *at; at++) {
        if (strchr("<>&", *at))
            text_append(arena, &out, "%s", *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
        else
            text_append(arena, &out, "%s%c%s", strchr("\\`*_[]|~$", *at) ? "\\" : "", *at,
                        would_link(at) ? "&#8288;" : "");
    }
    return out.count ? out.items : "";
}

static void put(struct markdown *page, const char *before, const char *text, const char *after)
{
    text_append(page->arena, &page->out, "%s%s%s", before, escaped(page->arena, text), after);
}

static void put_answer(struct markdown *page, const char *note)
{
    struct answer answer = answer_of_comparison(page->arena, page->results);
    put(page, "## ", answer.headline, "\n\n");
    put(page, "", answer.setting, "\n\n");
    if (note)
        put(page, "> **Note:** ", note, "\n\n");
    for (size_t i = 0; i < answer.cautions.count; i++)
        put(page, "> **Note:** ", answer.cautions.items[i], "\n\n");
    for (size_t i = 0; i < answer.parts.count; i++) {
        put(page, "- **", answer.parts.items[i].topic, ":** ");
        put(page, "", answer.parts.items[i].text.items, "\n");
    }
}

static void put_figure(struct markdown *page, const struct policy_result *policy,
                       enum headline figure)
{
    put(page, " ", headline_text(policy, figure).text, " |");
}

static const char *change_in_wait(const struct markdown *page, const struct policy_result *policy)
{
    struct versus_text versus =
        versus_text(page->arena, policy->changes[HEADLINE_WAIT_MEAN], UNIT_DURATION);
    bool judged = page->results->about->replicas > 0 && versus.difference != 0;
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

static void put_policy(struct markdown *page, const struct policy_result *policy)
{
    put(page, "| ", policy->label, " |");
    put_figure(page, policy, HEADLINE_ALLOCATION);
    put(page, " ", versus_busy_text(page->arena, policy), " |");
    put_figure(page, policy, HEADLINE_FRAGMENTATION);
    put_figure(page, policy, HEADLINE_WAIT_MEAN);
    put(page, " ", change_in_wait(page, policy), " |");
    put_figure(page, policy, HEADLINE_WAIT_P95);
    put_figure(page, policy, HEADLINE_WAIT_MAX);
    put_figure(page, policy, HEADLINE_EVICTIONS);
    put_figure(page, policy, HEADLINE_INTERRUPTIONS);
    put_figure(page, policy, HEADLINE_UNSERVED);
    for (size_t i = 0; i < page->costs.count; i++)
        put(page, " ",
            quantity_text(page->costs.items[i].unit,
                          figure_number(policy->json, page->costs.items[i].path))
                .text,
            " |");
    put(page, "", "", "\n");
}

static void put_policies(struct markdown *page)
{
    put(page,
        "\n| Policy | Allocated | Busy | Fragmented | Mean wait | Change | p95 wait | Longest wait "
        "| Evictions | Interrupted | Unserved ",
        page->results->about->unit, "-hours |");
    for (size_t i = 0; i < page->costs.count; i++)
        put(page, " ", page->costs.items[i].label, " |");
    put(page, "\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|", "", "");
    for (size_t i = 0; i < page->costs.count; i++)
        put(page, "--:|", "", "");
    put(page, "", "", "\n");
    EACH_POLICY (page->results, policy)
        put_policy(page, policy);
}

static void put_notes(struct markdown *page)
{
    const struct preamble *about = page->results->about;
    text_append(page->arena, &page->out,
                "\n<details><summary>Warnings (%zu) and assumptions (%zu)</summary>\n\n",
                about->warnings.count, about->assumptions.count);
    for (size_t i = 0; i < about->warnings.count; i++)
        put(page, "- **Warning:** ", about->warnings.items[i], "\n");
    for (size_t i = 0; i < about->assumptions.count; i++)
        put(page, "- Assumed: ", about->assumptions.items[i], "\n");
    for (size_t i = 0; i < about->skipped.count; i++)
        put(page, "- Skipped ",
            arena_format(page->arena, "%s: %s.", about->skipped.items[i].subject,
                         about->skipped.items[i].text),
            "\n");
    put(page, "", "", "\n</details>\n");
}

const char *compare_markdown(struct arena *arena, const struct results *results, const char *note)
{
    struct markdown page = {arena, results};
    versus_add_columns(arena, results, &results->modules, &page.costs);
    put_answer(&page, note);
    put_policies(&page);
    put_notes(&page);
    return page.out.items;
}
