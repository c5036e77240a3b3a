#include "report/text/table.h"
#include "support/worked.h"

#include <unistr.h>

#define LONG_LABEL                                                                                 \
    "a-label-so-long-that-no-table-of-a-hundred-columns-could-hold-it-beside-all-of-its-figures"

static const char TRACE[] = "submit,duration,time_limit,gpus,team,gpu_util\n0,7200,7200,6,a,50\n0,"
                            "3600,3600,8,b,25\n0,3600,3600,2,a,\n";

static const char *table_of(const char *arguments)
{
    return run_ok("fleetsim compare trace.csv -c cluster.json --details %s", arguments);
}

static void assert_fits_and_is_plain(const char *text)
{
    for (const char *line = text; *line; line = strchr(line, '\n') + 1)
        ck_assert_msg(text_starts_with(line, "  -p ") ||
                          u8_mbsnlen((const uint8_t *)line, strcspn(line, "\n")) <=
                              TERMINAL_COLUMNS,
                      "too wide: %.200s", line);
    for (const char *at = text; *at; at++)
        if (*at != '\n' && (unsigned char)*at < ' ')
            ck_abort_msg("a control character before: %.50s", at + 1);
}

TEST(the_table_leads_with_allocated_busy_fragmented_and_wait)
{
    worked_inputs(TRACE, ONE_NODE(8));
    const char *text = table_of("-p fifo -p backfill -p same=fifo --replicas 0");
    ASSERT_HOLDS(text, "policy    allocated    busy  fragmented  mean wait  p95 wait    change\n"
                       "fifo          68.8%  >25.0%        0.0%      1.7 h     3.0 h  baseline\n"
                       "backfill      68.8%  >25.0%        0.0%   40.0 min     2.0 h    -1.0 h\n"
                       "same          68.8%  >25.0%        0.0%      1.7 h     3.0 h      same\n");
    ASSERT_HOLDS(text, "Busy is gpu_util, known for 90.9% of the GPU-hours.");
    ASSERT_HOLDS(text, "The baseline is fifo+firstfit.");
    ck_assert(!strstr(text, "unserved") && !strstr(text, "entitled"));
}

TEST(unserved_work_shows_whenever_there_is_any)
{
    worked_inputs(TRACE,
                  "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': [{'name': 'a', 'floor': 2}]}");
    const char *text = table_of("-p fifo -p quota");
    ASSERT_HOLDS(text, "incomplete   8 GPU-h\n");
    ASSERT_HOLDS(text, "quota leaves 1 of the jobs (8 GPU-hours) unserved: it is larger than");
}

TEST(a_window_with_no_submits_says_why_it_has_no_waits)
{
    worked_inputs(TRACE, ONE_NODE(8));
    ASSERT_HOLDS(table_of("-p fifo -p skip --window 10..20"), "No job was submitted in the window");
}

TEST(each_teams_use_stands_beside_its_share)
{
    worked_inputs(TRACE,
                  "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': [{'name': 'b', 'shares': 3}]}");
    const char *text = table_of("-p fifo -p fairshare");
    ASSERT_HOLDS(text, "Shares under fairshare:\nteam  entitled   used");
    ASSERT_HOLDS(text, "\na        25.0%  63.6%");
    ASSERT_HOLDS(text, "\nb        75.0%  36.4%");
}

TEST(a_long_label_is_shown_whole_on_a_line_of_its_own)
{
    worked_inputs(TRACE, ONE_NODE(8));
    const char *text = table_of("-p " LONG_LABEL "-1=fifo -p " LONG_LABEL
                                "-2=fairshare+fgd -p short=skip --replicas 2");
    assert_fits_and_is_plain(text);
    ASSERT_HOLDS(text, "\n" LONG_LABEL "-1\n    ");
    ASSERT_HOLDS(text, "\n" LONG_LABEL "-2\n    ");
    ASSERT_HOLDS(text, "\nshort     ");
}

TEST(the_widest_figures_and_names_still_fit_and_steer_nothing)
{
    const char *team = "\033[2J\a" LONG_LABEL LONG_LABEL;
    worked_inputs(arena_format(test_arena(),
                               "submit,duration,gpus,team,gpu_util\n0,9000000,4,a,50\n200,9000000,"
                               "8,%s,\n400,90000000,4,c,1\n0,90000000,9000,c,1\n",
                               team),
                  ONE_NODE(8));
    const char *text = table_of(
        "-p " LONG_LABEL "=fairshare:age=1,size=2,priority=3,max_age=1d,half_life=1d+expiry:idle="
        "2h,max_age=never,classes=serving+topology:wait=1h -p skip --replicas 3");
    assert_fits_and_is_plain(text);
    ASSERT_HOLDS(text, "\\x1b[2J");
}

TEST(the_demo_fits)
{
    run_ok("fleetsim generate -q --days 2 --gpus 256 -o .");
    const char *text = table_of("--replicas 2");
    assert_fits_and_is_plain(text);
    ASSERT_HOLDS(text, "synthetic jobs");
    ASSERT_HOLDS(text, "While allocated: sm_active");
    ASSERT_HOLDS(text, "for nvidia-mig-parted:\n  version: v1\n");
}

TEST(what_is_bought_or_rented_is_shown_with_its_cost)
{
    worked_inputs("submit,duration,gpus\n0,3600,8\n0,1800,8\n", ONE_NODE(8));
    const char *text = table_of("-p fifo -p buy=add:price_per_hour=2 -p unpriced=burst:after=10m "
                                "-p cloud=burst:after=10m,price_per_hour=3");
    ASSERT_HOLDS(text, "+8      140,160\n");
    ASSERT_HOLDS(text, "Under cloud, 4 rented GPU-hours; 12 in rent.\n");
    ASSERT_HOLDS(text, "Under unpriced, 4 rented GPU-hours; an unstated sum in rent.");
}

TEST(a_little_unserved_work_is_not_shown_as_none)
{
    write_file("jobs.csv", "submit,duration,gpus\n0,100,1\n10,90,8\n");
    const char *text = run_ok("fleetsim compare jobs.csv -p limits:max_gpus=4");
    ASSERT_HOLDS(text, " 0.20 GPU-h\n");
    ASSERT_HOLDS(text, "(0.20 GPU-hours) unserved");
}

TEST(replicas_that_never_differ_are_the_same_and_not_unclear)
{
    worked_inputs(TRACE, ONE_NODE(8));
    ASSERT_HOLDS(table_of("-p fifo -p twin=fifo --replicas 3"), "  same\n");
}
