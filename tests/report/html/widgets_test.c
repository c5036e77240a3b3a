#include "report/html/widgets/bars.h"
#include "report/html/widgets/chart.h"
#include "report/html/widgets/table.h"
#include "support/test.h"

#include <math.h>

TEST(every_text_is_escaped_and_the_format_is_not)
{
    struct html page = {test_arena()};
    html_put(&page, "<p title=\"%s\">%d %zu %.1f%%</p>", "</script>\"&\x1b\xff", 1, (size_t)2,
             3.25);
    ck_assert_str_eq(page.body.items,
                     "<p title=\"&lt;/script&gt;&quot;&amp;\\x1b\\xff\">1 2 3.2%</p>");
}

TEST(folded_lines_stay_lines)
{
    struct html page = {test_arena()};
    html_folded_lines(&page, "YAML", "a:\n  - <b>\n");
    ASSERT_HOLDS(page.body.items, "<pre>a:\n  - &lt;b&gt;\n</pre>");
}

TEST(a_little_is_not_shown_as_nothing_nor_nearly_all_as_all)
{
    ck_assert_str_eq(quantity_text(UNIT_SHARE, 0.0001).text, "<0.1%");
    ck_assert_str_eq(quantity_text(UNIT_SHARE, 0.9999).text, ">99.9%");
    ck_assert_str_eq(quantity_text(UNIT_SHARE, 1).text, "100.0%");
    ck_assert_str_eq(quantity_text(UNIT_AMOUNT, 0.001).text, "<0.01");
    ck_assert_str_eq(quantity_text(UNIT_AMOUNT, 12345.6).text, "12,346");
    ck_assert_str_eq(quantity_text(UNIT_DURATION, 0.004).text, "<0.1 s");
    ck_assert_str_eq(quantity_text(UNIT_DATE, 86400).text, "1970-01-02");
    ck_assert_str_eq(quantity_text(UNIT_COUNT, NAN).text, "–");
    ck_assert_str_eq(quantity_change(UNIT_SHARE, -0.012).text, "−1.2 pts");
    ck_assert_str_eq(quantity_change(UNIT_DURATION, 7200).text, "+2.0 h");
}

TEST(a_missing_figure_has_nothing_to_sort_by)
{
    struct html page = {test_arena()};
    html_table_begin(&page, "t", "<Team|Busy|Wait");
    html_table_row(&page, NULL, "a");
    html_table_figure(&page, UNIT_SHARE, NAN);
    html_table_figure(&page, UNIT_DURATION, 600);
    ASSERT_HOLDS(page.body.items,
                 "<td class=\"faint\">–<td data-value=\"600\" data-unit=\"seconds\">10.0 min");
}

TEST(a_large_sum_keeps_its_cents_and_its_currency)
{
    struct html page = {test_arena(), .currency = "EUR"};
    html_table_figure(&page, UNIT_MONEY, 123456789.25);
    ASSERT_HOLDS(page.body.items, "data-value=\"123456789.25\" data-unit=\"EUR\">123,456,789");
}

TEST(bars_share_one_scale)
{
    struct html page = {test_arena()};
    struct bars bars = {"t", UNIT_AMOUNT, "h", (struct bar_part[]){{"x", "s1"}, {"y", "s2"}}, 2};
    PUSH(page.arena, bars.rows, (struct bar){"a", NULL, (double[]){6, 2}});
    PUSH(page.arena, bars.rows, (struct bar){"b", NULL, (double[]){1, 3}});
    html_bars(&page, &bars);
    ASSERT_HOLDS(page.body.items, "b · y: 3 h (75.0%)</title><rect x=\"12.50%\" width=\"37.50%\"");
}

TEST(a_chart_fits_round_axes_and_leaves_out_unknown_points)
{
    struct html page = {test_arena()};
    struct chart_series series = {"plan", html_series_colour(1), true};
    PUSH(page.arena, series.points, (struct chart_point){0.52, 1800});
    PUSH(page.arena, series.points, (struct chart_point){0.7, NAN});
    PUSH(page.arena, series.points, (struct chart_point){0.9, 7000});
    struct chart chart = {"t", {"load", UNIT_SHARE}, {"wait", UNIT_DURATION}};
    PUSH(page.arena, chart.series, series);
    html_chart(&page, &chart);
    ASSERT_HOLDS(page.body.items, "points=\"5.00,75.00 100.00,2.78 \"");
    ASSERT_HOLDS(page.body.items, ">1.5 h</text>");
    ASSERT_HOLDS(page.body.items, "plan · load: 52.0% · wait: 30.0 min");
}

TEST(an_axis_says_when_it_is_logarithmic_and_ends_at_ticks)
{
    struct html page = {test_arena()};
    struct chart_series series = {"plan", html_series_colour(1)};
    PUSH(page.arena, series.points, (struct chart_point){3, 90});
    PUSH(page.arena, series.points, (struct chart_point){400, 7000});
    struct chart chart = {"t", {"jobs", UNIT_COUNT, true}, {"wait", UNIT_DURATION, true}};
    PUSH(page.arena, chart.series, series);
    html_chart(&page, &chart);
    ASSERT_HOLDS(page.body.items, ">jobs (logarithmic scale)<");
    ASSERT_HOLDS(page.body.items, ">wait (logarithmic scale)<");
    ASSERT_HOLDS(page.body.items, ">1,000<");
    ASSERT_HOLDS(page.body.items, ">1 min<");
    ASSERT_HOLDS(page.body.items, ">6 h<");
}
