/* What a team lead reads. */
#include "support/page.h"
#include "support/worked.h"

#include <math.h>
#include <string.h>

static const char *view_of(const char *page, const char *team)
{
    const char *at = strstr(page, arena_format(test_arena(), "<div id=\"team-%s\">", team));
    ck_assert_msg(at, "no view of %s", team);
    return arena_text_n(test_arena(), at, (size_t)(strstr(at, "</details>") - at));
}

/* "big" waits behind its floor. "small" waits until the cluster has room. */
TEST(a_team_has_its_own_reasons_and_its_own_idle_time)
{
    worked_inputs("submit,duration,gpus,team,gpu_util,class\n"
                  "0,3600,1,big,50,interactive\n0,3600,1,big,,batch\n"
                  "0,600,1,small,100,batch\n0,600,1,small,100,batch\n",
                  "{'nodes': [{'names': 'n', 'gpus': 2}], "
                  "'teams': [{'name': 'big', 'floor': 1, 'borrow_limit': 0}, {'name': 'small', "
                  "'floor': 1}]}");
    worked_compare("-p today=skip+lend -p free=fifo");
    const char *page = read_file("out/report.html");
    const char *big = view_of(page, "big");
    const char *small = view_of(page, "small");
    ASSERT_HOLDS(page_table(big, "group reasons"), "Quota|30.0 min|100.0%|");
    ASSERT_HOLDS(page_table(small, "group reasons"), "Cluster full|5.0 min|100.0%|");
    ASSERT_HOLDS(page_row(big, "options of big", "today"), "today|30.0 min|1.0 h|2|");
    ASSERT_HOLDS(page_row(big, "options of big", "free"), "free|0 s|0 s|2|");
    ASSERT_HOLDS(big, "<b>at least 0.50 GPU-hours (0.25 GPUs on average)</b> stood idle: all of it "
                      "in interactive sessions. The use of 1 GPU-hour was not measured.");
    ASSERT_HOLDS(small, "<b>0 GPU-hours</b> stood idle.");
}

TEST(a_team_sees_what_an_option_costs_it_and_no_other)
{
    worked_inputs("submit,duration,gpus,team,class,idle\n0,10000,1,lab,interactive,1000-8000\n"
                  "100,500,1,other,batch,\n",
                  ONE_NODE(2));
    worked_compare("-p fifo -p expiry");
    const char *page = read_file("out/report.html");
    ASSERT_HOLDS(page_row(page, "options of lab", "expiry"),
                 "For this team: 1 run cut short; 1 interruption.");
    ck_assert_ptr_null(strstr(view_of(page, "other"), "For this team"));
}

TEST(a_team_with_no_measurements_has_no_idle_time_and_no_advice)
{
    worked_inputs("submit,duration,gpus,team,gpu_util,gpu_mem_gb,gpus_used\n"
                  "0,3600,4,dark,,1,1\n0,3600,1,lit,50,,\n",
                  ONE_NODE(8));
    run_ok("fleetsim inspect trace.csv -o out");
    const char *dark = view_of(read_file("out/report.html"), "dark");
    ASSERT_HOLDS(dark, "Its jobs held 4 GPU-hours. Their use was not measured, so none is known");
    ck_assert_ptr_null(strstr(dark, "<table"));
}

static const char *const NEXT_TIMES[][2] = {
    /* gpus,class,gpu_model,gpu_util,gpus_used,gpu_mem_gb,idle,gpus_requested */
    {"4,batch,,20,1,,,", "Ask for 1 GPU, not 4: the rest were not needed."},
    {"4,batch,,40,1,,,", "Ask for 2 GPUs, not 4: the rest were not needed."},
    {"4,batch,,20,1,,,1", "Do not take whole nodes: it needed 1 of the 4 GPUs that it got."},
    {"4,batch,,20,,,,", ""},
    {"4,batch,,20,4,,,", ""},
    {"1,batch,,0,,,,", "Check that it needs a GPU: none was seen to work."},
    {"1,batch,A100-80,2,,8,,", "Ask for a 1g.10gb MIG slice: its memory peaked at 8.0 GB."},
    {"1,batch,A100-80,2,,9.5,,", "Ask for a 1g.20gb MIG slice: its memory peaked at 9.5 GB."},
    {"1,batch,A100-80,15,,8,,", "Ask for a 3g.40gb MIG slice: its memory peaked at 8.0 GB."},
    {"1,batch,A100-80,60,,8,,", ""},
    {"1,batch,A100-80,2,,60,,", ""},
    {"1,batch,A100-80,2,,,,", ""},
    {"1,batch,A40,2,,8,,", ""},
    {"1,batch,,2,,8,,", ""},
    {"1,interactive,,5,,,3600-40000,",
     "Ask for a shorter session: it spent 9.0 h in pauses of an hour or more."},
    {"1,batch,,5,,,0-18000,",
     "Hold GPUs only while they work: it spent 5.0 h in pauses of an hour or more."},
    {"1,interactive,,5,,,,", ""},
    {"1,interactive,,5,,,0-3000;4000-7000;8000-11000;12000-15000,", ""},
};

TEST(a_smaller_request_is_suggested_only_where_measurements_support_it)
{
    text_buffer jobs = {0};
    text_append(test_arena(), &jobs,
                "submit,duration,team,gpus,class,gpu_model,gpu_util,gpus_used,gpu_mem_gb,idle,"
                "gpus_requested\n0,36000,service,4,serving,,1,1,,,\n");
    for (size_t i = 0; i < COUNT_OF(NEXT_TIMES); i++)
        text_append(test_arena(), &jobs, "0,36000,t%zu,%s\n", i, NEXT_TIMES[i][0]);
    write_file("jobs.csv", jobs.items);
    run_ok("fleetsim inspect jobs.csv -o out");
    const char *page = read_file("out/report.html");
    for (size_t i = 0; i < COUNT_OF(NEXT_TIMES); i++) {
        const char *row = page_table(page, arena_format(test_arena(), "holders of t%zu", i));
        const char *wanted =
            *NEXT_TIMES[i][1] ? NEXT_TIMES[i][1] : "Nothing measured supports a smaller request.";
        ck_assert_msg(text_ends_with(row, arena_format(test_arena(), "|%s\n", wanted)), "%s: %s",
                      NEXT_TIMES[i][0], row);
    }
    ck_assert_ptr_null(strstr(page, "holders of service"));
}

TEST(the_smallest_of_hundreds_of_teams_is_there_and_the_page_stays_small)
{
    run_ok("echo job_id,submit,duration,gpus,user,team,gpu_util >jobs.csv && "
           "awk 'BEGIN { for (i = 0; i < 3000; i++) print i \",\" i \",900,3,u\" i \",t\" i %% 300 "
           "\",50\"; print \"last,0,1,1,u,tiny,50\" }' >>jobs.csv");
    write_file("cluster.json", "{\"nodes\":[{\"names\":\"n[1-2000]\",\"gpus\":8}]}");
    run_ok("fleetsim compare jobs.csv -c cluster.json -p fifo -p sjf --replicas 0 -o out");
    const char *page = read_file("out/report.html");
    ASSERT_HOLDS(page_table(view_of(page, "tiny"), "holders of tiny"), "last|u|1|1.0 s|50.0%|");
    static const char *const TABLES[] = {"by_team", "showback", "use by_team"};
    for (size_t i = 0; i < COUNT_OF(TABLES); i++)
        ASSERT_HOLDS(page_table(page, TABLES[i]), "\ntiny|");
    ASSERT_HOLDS(page, "<summary>t0 … t17</summary>");
    ASSERT_HOLDS(page, "<summary>t288 … tiny</summary>");
    ck_assert_str_eq(run_ok("grep -c ^sjf, out/teams.csv"), "301\n");
    ck_assert_uint_lt(strlen(page), 301 * 5000);
}

/* Returns whether it is coloured. */
static bool assert_agrees(const char *table, struct page_cell cell, struct page_cell baseline)
{
    if (isnan(cell.change))
        return false;
    ck_assert_msg(fabs(cell.value - baseline.value - cell.change) < 1e-3, "%s: %f - %f is not %f",
                  table, cell.value, baseline.value, cell.change);
    ck_assert(!strstr(cell.style, "better") || cell.value < baseline.value);
    ck_assert(!strstr(cell.style, "worse") || cell.value > baseline.value);
    return strstr(cell.style, "better") || strstr(cell.style, "worse");
}

TEST(a_figure_its_change_and_its_colour_agree)
{
    run_ok("fleetsim generate -q --days 2 --gpus 64 --load 1.2 -o .");
    worked_compare("--replicas 4 -p today -p today+fairshare -p today+lend -p today+expiry");
    page_tables tables = page_read(read_file("out/report.html"));
    int coloured[2] = {0};
    for (struct page_table *table = tables.items; table < tables.items + tables.count; table++) {
        bool by_column = text_starts_with(table->name, "by_"); /* else a policy is a row */
        for (size_t row = 0; row < table->rows.count; row++) {
            const struct page_cell *cells = table->rows.items[row].cells.items;
            for (size_t i = 1; i < table->rows.items[row].cells.count; i++)
                coloured[by_column] +=
                    assert_agrees(table->name, cells[i],
                                  by_column ? cells[2] : table->rows.items->cells.items[i]);
        }
    }
    ck_assert_int_gt(coloured[0], 0);
    ck_assert_int_gt(coloured[1], coloured[0]);
}

/* With no shake the replicas are alike, so every change is clear. */
TEST(a_slight_change_is_coloured_lightly_and_one_replay_colours_nothing)
{
    worked_inputs("submit,duration,gpus,time_limit,team\n"
                  "0,10000,1,10000,a\n1,9000,1,9000,long\n2,100,1,100,short\n",
                  ONE_NODE(1));
    worked_compare("-p fifo -p sjf --replicas 2 --shake 0");
    const char *page = read_file("out/report.html");
    ASSERT_HOLDS(view_of(page, "long"), "<td class=\"worse slight\"");
    ASSERT_HOLDS(view_of(page, "short"), "<small>recommended</small><td class=\"better\"");
    worked_compare("-p fifo -p sjf");
    ASSERT_HOLDS(view_of(read_file("out/report.html"), "short"), "<td class=\"unclear\"");
}
