#include "report/html/sections/sections.h"

enum { MOST_INPUTS = 50 };

static void put_inputs(const struct report *report)
{
    const cJSON *inputs = json_get(report->document, "inputs");
    html_table_begin(report->page, "inputs", "<Input|<Checksum (XXH3)");
    int count = 0;
    for (const cJSON *input = inputs->child; input && count < MOST_INPUTS;
         input = input->next, count++) {
        html_table_row(report->page, NULL, json_text(input, "path"));
        html_put(report->page, "<td class=\"text\"><code>%s</code>", json_text(input, "checksum"));
    }
    html_table_end(report->page);
    if (count < cJSON_GetArraySize(inputs))
        html_put(report->page, "<p class=\"note\">The JSON file beside this page lists all %d.</p>",
                 cJSON_GetArraySize(inputs));
}

static void put_deployment(const struct report *report, const struct shown_policy *policy)
{
    struct html *page = report->page;
    const cJSON *targets = json_get(policy->result->json, "deployment");
    if (policy->result->incomplete)
        html_put(page,
                 "<p class=\"banner\">Not recommended: it serves less work than the baseline.</p>");
    html_put(page, "<h3>As a stack, with every default</h3><pre>%s</pre>", policy->result->stack);
    for (const cJSON *target = targets->child; target; target = target->next) {
        html_put(page, "<h3>%s</h3><pre>",
                 target == json_get(targets, "other") ? "Beyond configuration" : target->string);
        for (const cJSON *line = target->child; line; line = line->next)
            html_put(page, "%s\n", line->valuestring);
        html_put(page, "</pre>");
    }
    if (!targets->child)
        html_put(page, "<p class=\"note\">Its modules give no lines of configuration.</p>");
}

void section_repeat(const struct report *report)
{
    struct html *page = report->page;
    const policy_list *leaders = &report->ranking.leaders;
    html_section(page, "repeat",
                 report->comparison ? "How to repeat and deploy it" : "How to repeat it", "Repeat");
    html_put(page,
             "<pre>%s</pre><p class=\"note\">With -o DIR, fleetsim %s makes this same page from "
             "these inputs.</p>",
             report->origin.command, json_text(report->document, "version"));
    put_inputs(report);
    if (!report->comparison)
        return;
    html_put(page, "<h3>The configuration of each policy</h3>");
    html_tabs_begin(page);
    EACH_SHOWN (report, policy) {
        html_tab_begin(page, policy->label,
                       policy->result ==
                           (leaders->count == 1 ? leaders->items[0] : report->ranking.baseline));
        put_deployment(report, policy);
        html_tab_end(page);
    }
    html_tabs_end(page);
}
