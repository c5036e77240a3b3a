#include "report/text/check.h"

#include "report/html/widgets/page.h"
#include "report/text/table.h"

#include <string.h>

static const char *subject_of(const struct gate_check *check)
{
    return check->policy ? check->policy : "cluster";
}

/* Against the baseline's value, where that is not 0. */
static void put_relative(struct text_table *table, const struct movement *movement,
                         const char *sign, double amount)
{
    double share = amount / fabs(movement->before.value);
    if (isfinite(share))
        text_table_cell(table, "%s%.1f%%", sign, 100 * share);
    else
        text_table_cell(table, "%s%s", sign, measure_format(movement->figure->unit, amount).text);
}

static void put_movement(struct text_table *table, const struct gate_check *check)
{
    const struct movement *movement = &check->movement;
    double before = movement->before.value;
    double after = movement->after.value;
    text_table_cell(table, "%s", subject_of(check));
    text_table_cell(table, "%s", check->name);
    text_table_cell(table, "%s", measure_format(movement->figure->unit, before).text);
    text_table_cell(table, "%s", measure_format(movement->figure->unit, after).text);
    put_relative(table, movement, after > before ? "+" : "", after - before);
    if (!isfinite(movement->allowed) || movement->figure->direction == NEITHER_IS_BETTER)
        text_table_cell(table, "any");
    else
        put_relative(table, movement, "", fmax(movement->allowed, movement->chance));
    text_table_cell(table, "%s",
                    check->verdict == CHECK_FAILED ? "FAILED"
                                                   : CHECK_VERDICT_NAMES[check->verdict]);
}

static void show_movements(struct arena *arena, const struct gate_verdict *verdict,
                           text_buffer *out)
{
    struct text_table *table = text_table_create(arena, "llrrrrr");
    size_t rows = 0;
    text_table_cell(table, "%s", verdict->of_periods ? "period" : "policy");
    text_table_headings(table, "what moved|baseline|now|change|allowed|verdict");
    for (size_t i = 0; i < verdict->checks.count; i++) {
        const struct gate_check *check = &verdict->checks.items[i];
        if (check->movement.figure && check->verdict != CHECK_SAME) {
            put_movement(table, check);
            rows++;
        }
    }
    if (rows) {
        text_table_print(table, 0, out);
        text_append(arena, out, "\n");
    }
}

static void show_reasons(struct arena *arena, const struct gate_verdict *verdict,
                         enum check_verdict kind, const char *lead, text_buffer *out)
{
    for (size_t i = 0; i < verdict->checks.count; i++) {
        const struct gate_check *check = &verdict->checks.items[i];
        if (check->verdict == kind)
            text_paragraph(
                arena, out, lead,
                arena_format(arena, "%s, %s: %s", subject_of(check), check->name, check->reason));
    }
}

const char *check_text(struct arena *arena, const struct gate_verdict *verdict)
{
    text_buffer out = {0};
    size_t count = verdict->checks.count;
    show_movements(arena, verdict, &out);
    for (size_t i = 0; i < verdict->notes.count; i++)
        text_paragraph(arena, &out, "note    ", verdict->notes.items[i]);
    show_reasons(arena, verdict, CHECK_MET, "met     ", &out);
    show_reasons(arena, verdict, CHECK_FAILED, "FAILED  ", &out);
    text_append(arena, &out, "%s: %zu of %zu checks.\n", verdict->failures ? "Failed" : "Passed",
                verdict->failures ? verdict->failures : count, count);
    return out.items;
}

/* XML has no U+FFFE and U+FFFF, not even escaped. They become U+FFFD. */
static const char *without_noncharacters(char *text)
{
    for (char *at = text; (at = strstr(at, "\xef\xbf")); at += 2)
        if (at[2] == '\xbe' || at[2] == '\xbf')
            at[2] = '\xbd';
    return text;
}

const char *check_junit(struct arena *arena, const struct gate_verdict *verdict)
{
    struct html xml = {arena};
    html_put(&xml,
             "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
             "<testsuite name=\"fleetsim\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n",
             verdict->checks.count, verdict->failures);
    for (size_t i = 0; i < verdict->checks.count; i++) {
        const struct gate_check *check = &verdict->checks.items[i];
        html_put(&xml, "  <testcase classname=\"%s\" name=\"%s\">", subject_of(check), check->name);
        if (check->verdict == CHECK_FAILED)
            html_put(&xml, "<failure message=\"%s\">%s</failure>", check->reason, check->reason);
        html_put(&xml, "</testcase>\n");
    }
    html_put(&xml, "  <system-out>");
    for (size_t i = 0; i < verdict->notes.count; i++)
        html_put(&xml, "%s\n", verdict->notes.items[i]);
    html_put(&xml, "</system-out>\n</testsuite>\n</testsuites>\n");
    return without_noncharacters(xml.body.items);
}
