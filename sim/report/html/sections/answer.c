#include "report/html/sections/answer.h"

#include "report/delta.h"

#include <ctype.h>
#include <string.h>

const char *unbroken(struct arena *arena, const char *text)
{
    static const char *const UNITS[] = {" s", " min", " h", " d"};
    text_buffer out = {0};
    for (const char *at = text; *at; at++) {
        bool binds = false;
        for (size_t i = 0; i < COUNT_OF(UNITS) && at > text && isdigit((unsigned char)at[-1]); i++)
            binds |=
                text_starts_with(at, UNITS[i]) && !isalpha((unsigned char)at[strlen(UNITS[i])]);
        text_append_n(arena, &out, binds ? "\u00a0" : at, binds ? strlen("\u00a0") : 1);
    }
    return out.count ? out.items : "";
}

static void put_tile(const struct report *report, const char *what, const char *figure,
                     const char *detail)
{
    html_put(report->page, "<div>%s<b>%s</b>%s</div>", what, figure, detail);
}

static void put_waste_tile(const struct report *report, const struct shown_policy *baseline)
{
    const double *hours = baseline->totals->ledger;
    const char *detail = report->hours;
    if (!baseline->totals->measured) {
        put_tile(report, "Held but idle", "unknown", "use was not measured");
        return;
    }
    if (baseline->record->bill) {
        double money[LEDGER_ROWS];
        bill_ledger(baseline->record->bill, hours, money);
        detail = arena_format(report->arena, "%s, priced at %s", detail,
                              quantity_money(causes_waste(money), report->about->currency).text);
    }
    put_tile(report,
             hours[LEDGER_IDLE_SERVING] > 0 ? "Held but idle, serving aside" : "Held but idle",
             arena_format(report->arena, "%s%s", versus_bound(baseline->result),
                          quantity_text(UNIT_AMOUNT, causes_waste(hours)).text),
             detail);
}

static void put_baseline_tiles(const struct report *report)
{
    const struct shown_policy *baseline = report->policies.items;
    const char *of_all = arena_format(report->arena, "of the installed %s time", report->unit);
    bool measured = baseline->totals->measured;
    if (ranking_has_no_jobs(&report->ranking) &&
        !(baseline->result->figures[HEADLINE_ALLOCATION] > 0))
        return;
    html_put(report->page, "<div class=\"tiles\">");
    put_tile(report, "Allocated, as things stand",
             headline_text(baseline->result, HEADLINE_ALLOCATION).text, of_all);
    put_tile(report, "Busy",
             measured ? versus_busy_text(report->arena, baseline->result) : "unknown",
             measured ? of_all : "use was not measured");
    put_waste_tile(report, baseline);
    if (baseline->result->jobs[COUNT_STARTED] > 0)
        put_tile(report, "Mean wait", headline_text(baseline->result, HEADLINE_WAIT_MEAN).text,
                 arena_format(report->arena, "one job in 20 waits over %s",
                              headline_text(baseline->result, HEADLINE_WAIT_P95).text));
    html_put(report->page, "</div>\n");
}

void first_screen_chart(struct arena *arena, struct first_screen *screen, struct ranged_bar bar,
                        bool largest_first)
{
    size_t at = screen->chart.rows.count;
    PUSH(arena, screen->chart.rows, bar);
    struct ranged_bar *rows = screen->chart.rows.items;
    for (; at && (largest_first ? rows[at - 1].value < bar.value : rows[at - 1].value > bar.value);
         at--)
        rows[at] = rows[at - 1];
    rows[at] = bar;
}

void first_screen_fit(struct arena *arena, struct first_screen *screen)
{
    struct ranged_bar *rows = screen->chart.rows.items;
    size_t all = screen->chart.rows.count;
    size_t count = all;
    for (size_t at = all; at-- && count > MOST_CHARTED;)
        if (strcmp(rows[at].style, "chosen") != 0)
            memmove(rows + at, rows + at + 1, (--count - at) * sizeof *rows);
    screen->chart.rows.count = count = count < MOST_CHARTED ? count : MOST_CHARTED;
    if (count < all)
        screen->chart.note =
            arena_format(arena, "%s The table below has %s.", screen->chart.note,
                         quantity_of(arena, UNIT_COUNT, (double)(all - count), "more option"));
}

static void put_setting(const struct report *report, const struct answer *answer)
{
    size_t warnings = report->about->warnings.count;
    html_put(report->page, "<p class=\"note\">%s", answer->setting);
    if (warnings)
        html_put(report->page, " <a href=\"#trust\">Read the %s first.</a>",
                 warnings > 1 ? arena_format(report->arena, "%zu warnings", warnings) : "warning");
    html_put(report->page, "</p>\n");
}

static void put_cautions(const struct report *report, const struct answer *answer)
{
    if (report->origin.note)
        html_put(report->page, "<p class=\"banner\">%s</p>\n", report->origin.note);
    for (size_t i = 0; i < answer->cautions.count; i++)
        html_put(report->page, "<p class=\"banner\">%s</p>\n", answer->cautions.items[i]);
}

static bool is_on_first_screen(const struct answer_part *part)
{
    return part->topic == ANSWER_PAYERS || part->topic == ANSWER_SURE;
}

static void put_parts(const struct report *report, const struct answer *answer, bool all)
{
    html_put(report->page, "<dl class=\"answer\">");
    for (const struct answer_part *part = answer->parts.items;
         part < answer->parts.items + answer->parts.count; part++)
        if (all || !is_on_first_screen(part))
            html_put(report->page, "<dt>%s</dt><dd>%s</dd>\n", part->topic,
                     unbroken(report->arena, part->text.items));
    html_put(report->page, "</dl>\n");
}

/* Names stand out in bold, in place of their quotation marks. */
static void put_points(const struct report *report, const char *style, const text_list *points)
{
    html_put(report->page, "<ul class=\"%s\">", style);
    for (size_t i = 0; i < points->count; i++) {
        const char *rest = unbroken(report->arena, points->items[i]);
        html_put(report->page, "<li>");
        for (const char *from, *to; (from = strstr(rest, "“")) && (to = strstr(from, "”"));
             rest = to + strlen("”")) {
            const char *name = from + strlen("“");
            html_put(report->page, "%s<b>%s</b>",
                     arena_text_n(report->arena, rest, (size_t)(from - rest)),
                     arena_text_n(report->arena, name, (size_t)(to - name)));
        }
        html_put(report->page, "%s</li>\n", rest);
    }
    html_put(report->page, "</ul>\n");
}

static void put_price_and_doubt(const struct report *report, const struct answer *answer)
{
    html_put(report->page, "<div class=\"price\">");
    for (const struct answer_part *part = answer->parts.items;
         part < answer->parts.items + answer->parts.count; part++) {
        if (is_on_first_screen(part))
            html_put(report->page, "<h3>%s</h3>", part->topic);
        if (part->topic == ANSWER_PAYERS)
            put_points(report, "payers", &part->points);
        else if (part->topic == ANSWER_SURE)
            html_put(report->page, "<p>%s</p>\n", unbroken(report->arena, part->text.items));
    }
    put_setting(report, answer);
    html_put(report->page, "</div>");
}

void section_first_screen(const struct report *report, const struct answer *answer,
                          const struct first_screen *screen)
{
    struct html *page = report->page;
    if (answer->actions.count)
        put_points(report, "actions", &answer->actions);
    if (answer->lead)
        html_put(page, "<p class=\"lead\">%s</p>\n", unbroken(report->arena, answer->lead));
    put_cautions(report, answer);
    if (screen->gains.count) {
        html_put(page, "<div class=\"tiles gains\">");
        for (const struct tile *tile = screen->gains.items;
             tile < screen->gains.items + screen->gains.count; tile++)
            put_tile(report, tile->what, unbroken(report->arena, tile->figure),
                     unbroken(report->arena, tile->detail));
        html_put(page, "</div>\n");
    } else {
        put_baseline_tiles(report);
    }
    html_put(page, "<div class=\"first\">");
    if (screen->chart.rows.count)
        html_ranges(page, &screen->chart);
    put_price_and_doubt(report, answer);
    html_put(page, "</div>\n");
}

void section_reasoning(const struct report *report, const struct answer *answer,
                       const struct first_screen *screen)
{
    html_section(report->page, "answer", "Behind the answer", "Answer");
    if (screen->gains.count)
        put_baseline_tiles(report);
    put_parts(report, answer, false);
}

void section_plain_answer(const struct report *report, const struct answer *answer)
{
    put_setting(report, answer);
    put_cautions(report, answer);
    put_parts(report, answer, true);
}
