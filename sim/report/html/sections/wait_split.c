#include "report/html/sections/sections.h"
#include "report/html/widgets/bars.h"

/* A smaller share of the wait would draw no bar. */
#define LEAST_SHOWN 0.005

static void add_bar(struct arena *arena, struct bars *bars, const char *name,
                    const struct waiting *waiting, const struct waiting *all)
{
    double *shares = NEW_ARRAY(arena, double, WAIT_PARTS);
    for (enum wait_part part = 0; part < WAIT_PARTS; part++)
        shares[part] = waiting->parts[part] / all->total;
    PUSH(arena, bars->rows, (struct bar){name, NULL, shares});
}

static void put_tab(const struct report *report, const char *name, const char *title,
                    const waiting_list *groups, const struct waiting *all, bool shown)
{
    static const enum ledger_row COLOURS[WAIT_PARTS] = {LEDGER_DOWN, LEDGER_FREE_CAPACITY,
                                                        LEDGER_FREE_ORDER, LEDGER_FREE_QUOTA};
    struct bar_part parts[WAIT_PARTS];
    for (enum wait_part part = 0; part < WAIT_PARTS; part++)
        parts[part] = (struct bar_part){WAIT_PART_NAMES[part].heading, LEDGER_NAMES[COLOURS[part]]};
    struct bars bars = {title, UNIT_SHARE, NULL, parts, WAIT_PARTS, 1};
    add_bar(report->arena, &bars, "All jobs", all, all);
    for (size_t i = 0; waiting_is_divided(groups, all) && i < groups->count && i < MOST_GROUPS; i++)
        if (groups->items[i].total >= LEAST_SHOWN * all->total)
            add_bar(report->arena, &bars, group_name(groups->items[i].name), &groups->items[i],
                    all);
    html_tab_begin(report->page, name, shown);
    html_bars(report->page, &bars);
    html_tab_end(report->page);
}

void section_wait_split(const struct report *report, const struct wait_split *split)
{
    struct html *page = report->page;
    if (split->all.total == 0)
        return;
    html_put(page, "<h3>What the cluster had while the recorded jobs waited</h3>");
    html_tabs_begin(page);
    put_tab(report, "User", "Users' shares of the recorded wait", &split->by_user, &split->all,
            true);
    if (waiting_is_divided(&split->by_partition, &split->all))
        put_tab(report, "Partition", "Partitions' shares of the recorded wait",
                &split->by_partition, &split->all, false);
    html_tabs_end(page);
    html_put(page, "<p class=\"note\">");
    for (enum wait_part part = 0; part < WAIT_PARTS; part++)
        html_put(page, "<b>%s</b>: %s. ", WAIT_PART_NAMES[part].heading,
                 WAIT_PART_NAMES[part].meaning);
    html_put(page, "%s %s</p>", SPLIT_IS_NO_SAVING,
             split->rests_on_inference ? SPLIT_INFERRED : "");
}
