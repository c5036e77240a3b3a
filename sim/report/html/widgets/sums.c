#include "report/html/widgets/sums.h"

#include <math.h>

struct sum sum_begin(enum unit unit, double largest)
{
    return (struct sum){unit, unit == UNIT_SHARE ? 0.001 : largest >= 1000 ? 1 : 0.01};
}

static double rounded(const struct sum *sum, double value)
{
    return round(value * round(1 / sum->step)) * sum->step;
}

static const char *digits_of(struct arena *arena, const struct sum *sum, double size)
{
    return sum->unit == UNIT_SHARE
               ? arena_format(arena, "%.1f%%", 100 * size)
               : arena_text(arena, number_grouped(size, sum->step < 1 ? 2 : 0).text);
}

/* What is not 0 is never shown as 0. */
static void put_cell(struct html *page, const struct sum *sum, double value, double shown,
                     bool at_least)
{
    bool vanishes = shown == 0 && value > 1e-9 && !at_least;
    const char *sign = vanishes ? "<" : at_least ? "≥ " : shown < 0 ? "−" : "";
    html_table_value(page, shown == 0 && !vanishes ? "faint" : "", sum->unit, value,
                     arena_format(page->arena, "%s%s", sign,
                                  digits_of(page->arena, sum, vanishes ? sum->step : fabs(shown))));
}

void html_sum_figure(struct html *page, struct sum *sum, double value, bool at_least)
{
    sum->is_partial |= isnan(value) || at_least;
    if (isnan(value)) {
        html_table_figure(page, sum->unit, value);
        return;
    }
    put_cell(page, sum, value, rounded(sum, value), at_least);
    sum->has_figures = true;
    sum->total += value;
    sum->shown += rounded(sum, value);
}

void html_sum_rest(struct html *page, struct sum *sum, double total)
{
    put_cell(page, sum, total - sum->total, rounded(sum, rounded(sum, total) - sum->shown), false);
    sum->total = total;
    sum->shown = rounded(sum, total);
}

static double left_over(const struct sum *sum)
{
    return sum->has_figures ? rounded(sum, rounded(sum, sum->total) - sum->shown) : 0;
}

static void put_rounding(struct html *page, const struct sum *sums, size_t count)
{
    html_table_total(page, "Rounding");
    for (const struct sum *sum = sums; sum < sums + count; sum++) {
        double rest = left_over(sum);
        html_table_value(page, "rounding", sum->unit, rest == 0 ? (double)NAN : rest,
                         rest == 0 ? ""
                                   : arena_format(page->arena, "%s%s", rest < 0 ? "−" : "+",
                                                  digits_of(page->arena, sum, fabs(rest))));
    }
}

void html_sums_total(struct html *page, const char *name, struct sum *sums, size_t count)
{
    bool is_off = false;
    for (size_t i = 0; i < count; i++)
        is_off |= left_over(&sums[i]) != 0;
    if (is_off)
        put_rounding(page, sums, count);
    html_table_total(page, name);
    for (struct sum *sum = sums; sum < sums + count; sum++) {
        if (!sum->has_figures) {
            html_table_value(page, "", UNIT_AMOUNT, NAN, sum->is_partial ? "–" : "");
            continue;
        }
        sum->shown = rounded(sum, sum->total);
        put_cell(page, sum, sum->total, sum->shown, sum->is_partial);
    }
}
