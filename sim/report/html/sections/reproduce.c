#include "report/html/sections/sections.h"

enum { MOST_INPUTS = 50 };

static void put_inputs(const struct report *report)
{
    size_t count = report->about->inputs.count;
    html_table_begin(report->page, "inputs", "<Input|<Checksum (XXH3)");
    for (size_t i = 0; i < count && i < MOST_INPUTS; i++) {
        struct input_result input = report->about->inputs.items[i];
        html_table_row(report->page, NULL, input.path);
        html_put(report->page, "<td class=\"text\"><code>%s</code>", input.checksum);
    }
    html_table_end(report->page);
    if (count > MOST_INPUTS)
        html_put(report->page,
                 "<p class=\"note\">The JSON file beside this page lists all %zu.</p>", count);
}

static void put_deployment(const struct report *report, const struct shown_policy *policy)
{
    struct html *page = report->page;
    if (policy->result->incomplete)
        html_put(page,
                 "<p class=\"banner\">Not recommended: it serves less work than the baseline.</p>");
    html_put(page, "<h3>As a stack, with every default</h3><pre>%s</pre>", policy->result->stack);
    for (size_t i = 0; i < policy->result->deployment.count; i++) {
        struct deployment_result sheet = policy->result->deployment.items[i];
        html_put(page, "<h3>%s</h3><pre>", sheet.is_prose ? "Beyond configuration" : sheet.target);
        for (size_t line = 0; line < sheet.lines.count; line++)
            html_put(page, "%s\n", sheet.lines.items[line]);
        html_put(page, "</pre>");
    }
    if (!policy->result->deployment.count)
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
             report->origin.command, report->about->version);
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
