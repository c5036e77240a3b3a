#include "report/text/reasons.h"

#include "report/delta.h"
#include "report/labels.h"
#include "report/remedies.h"
#include "report/text/table.h"

struct page {
    struct arena *arena;
    const struct results *results;
    const struct policy_result *baseline;
    double means[REASON_COUNT];
    text_buffer out;
};

static void show_shares(struct page *page, double all)
{
    const struct policy_result *baseline = page->baseline;
    struct text_table *table = text_table_create(page->arena, "lrrl");
    text_table_headings(table, "reason|of the wait");
    text_table_cell(table, "%ss kept free", page->results->about->unit);
    text_table_cell(table, "what stopped the job");
    for (enum reason reason = 0; reason < REASON_COUNT; reason++) {
        if (!(page->means[reason] > 0))
            continue;
        text_table_cell(table, "%s", REASON_NAMES[reason]);
        text_table_share(table, page->means[reason] / all);
        text_table_cell(table, "%s",
                        kept_free_text(page->arena, baseline, baseline->kept_free[reason]));
        text_table_cell(table, "%s", WAIT_CAUSES[reason].meaning);
    }
    text_table_print(table, 0, &page->out);
}

const char *reasons_text(struct arena *arena, const struct comparison *comparison,
                         const struct results *results)
{
    struct page page = {arena, results, results->policies.items};
    versus_reasons(comparison, 0, DIMENSIONS, 0, page.means);
    double all = reasons_total(page.means);
    if (!(all > 0))
        return "";
    TEXT_SAY(&page, "", "Why jobs waited under %s:", page.baseline->label);
    show_shares(&page, all);
    TEXT_SAY(&page, "", "%s Only a replay shows what a change saves:", REASONS_ARE_NOT_CAUSES);
    for (enum reason reason = 0; reason < REASON_COUNT; reason++) {
        const char *replayed = remedies_of_reason(arena, results, reason);
        if (page.means[reason] > 0 && *replayed)
            TEXT_SAY(&page, "  - ", "For %s: %s", REASON_NAMES[reason], replayed);
    }
    /* Options are never folded, so that they can be copied. */
    text_append(arena, &page.out,
                "To replay a change that was not tried, put its name for CHANGE in:\n  %s\n",
                text_printable(arena, remedies_options(arena, results)));
    return page.out.items;
}
