/* What finance reads: teams.csv, and the page's hours and money. */
#include "support/csv_file.h"
#include "support/page.h"
#include "support/worked.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HEADER                                                                                     \
    "policy,team,department,parent,gpu_hours,busy_gpu_hours,idle_gpu_hours,headroom_gpu_hours,"    \
    "overhead_gpu_hours,unmeasured_gpu_hours,cost,idle_cost,currency\n"

/* Two hours on a cheap and a dear node. The department "science" also runs a job of its own. */
static void priced_inputs(void)
{
    worked_inputs(
        "job_id,submit,duration,gpus,team,class,gpu_util,gpu_model\n"
        "1,0,7200,1,lab,batch,25,cheap\n"
        "2,0,7200,1,chat,serving,10,dear\n"
        "3,0,3600,1,lab,batch,,dear\n"
        "4,0,1800,1,science,batch,,cheap\n",
        "{'nodes': [{'names': 'a', 'gpus': 2, 'model': 'cheap'},"
        "{'names': 'b', 'gpus': 2, 'model': 'dear'}], 'currency': 'EUR',"
        "'teams': [{'name': 'science', 'shares': 3}, {'name': 'chat'},"
        "{'name': 'lab', 'parent': 'science', 'floor': 3},"
        "{'name': 'asleep', 'parent': 'science'}],"
        "'models': {'cheap': {'price_per_hour': 100}, 'dear': {'price_per_hour': 1000}}}");
}

static const char *const WRITERS[][2] = {
    {"fleetsim compare trace.csv -c cluster.json -p now=fifo -o out", "now"},
    {"fleetsim inspect trace.csv -c cluster.json -o out", "recorded"},
};

TEST_ROUNDS(each_team_has_one_row_and_unknown_is_empty, COUNT_OF(WRITERS))
{
    const char *policy = WRITERS[round][1];
    priced_inputs();
    run_ok("%s", WRITERS[round][0]);
    ck_assert_str_eq(read_file("out/teams.csv"),
                     arena_format(test_arena(),
                                  HEADER "%s,lab,science,science,3,0.5,1.5,0,0,1,1200,150,EUR\n"
                                         "%s,chat,,,2,0.2,0,1.8,0,0,2000,0,EUR\n"
                                         "%s,science,science,,0.5,,,,0,0.5,50,,EUR\n"
                                         "%s,asleep,science,science,0,0,0,0,0,0,0,0,EUR\n",
                                  policy, policy, policy, policy));
    const char *page = read_file("out/report.html");
    ASSERT_HOLDS(page_table(page, "showback"),
                 "lab|science|3.00|0.50|≥ 1.50|0.00|1.00|1,200|≥ 150\n"
                 "chat||2.00|0.20|0.00|1.80|0.00|2,000|0\n"
                 "science|science|0.50|–|–|–|0.50|50|–\n"
                 "asleep|science|0.00|0.00|0.00|0.00|0.00|0|0\n"
                 "All teams||5.50|≥ 0.70|≥ 1.50|≥ 1.80|1.50|3,250|≥ 150\n");
    ASSERT_HOLDS(page_table(page, "showback of departments"),
                 "science|3.50|0.50|≥ 1.50|0.00|1.50|1,250|≥ 150\n"
                 "Teams in no department|2.00|");
}

TEST(an_hour_has_one_price_in_every_table)
{
    priced_inputs();
    worked_compare("-p fifo");
    const char *page = read_file("out/report.html");
    ASSERT_HOLDS(page_row(page, "remedies", "Busy"), "%|250|");
    ASSERT_HOLDS(page_row(page, "remedies", "Held, use not measured"), "%|1,050|");
    ASSERT_HOLDS(page_row(page, "remedies", "Serving headroom"), "|1.80|22.5%|1,800|");
    ASSERT_HOLDS(page_row(page, "remedies", "Free: no demand"), "%|1,150|");
    ASSERT_HOLDS(page_row(page, "remedies", "All installed"), "|8.00|100.0%|4,400|");
    ASSERT_HOLDS(page_table(page, "showback"),
                 "Held by no team||2.50|||||1,150|\nAll installed||8.00|||||4,400|\n");
    ck_assert_str_eq(page_row(page, "shares of teams", "lab"), "lab|1.5|3|50.0%|54.5%|37.5%");
}

TEST(a_cost_needs_a_price_for_every_hour)
{
    worked_inputs(
        "submit,duration,gpus,team,gpu_model,gpu_util\n0,3600,1,a,x,50\n0,1800,1,=b,y,50\n",
        "{'nodes': [{'names': 'a', 'gpus': 1, 'model': 'x'}, "
        "{'names': 'b', 'gpus': 1, 'model': 'y'}], 'models': {'x': {'price_per_hour': 4}}}");
    ck_assert_str_eq(run_ok("fleetsim inspect trace.csv -c cluster.json -o a >log && "
                            "fleetsim inspect trace.csv -o b >log && "
                            "fleetsim inspect trace.csv --price 3 --currency USD -o c >log && "
                            "tail -qn 2 [abc]/teams.csv | cut -d, -f2,11-"),
                     "a,4,2,\n\"'=b\",,,\na,,,\n\"'=b\",,,\na,3,1.5,USD\n\"'=b\",1.5,0.75,USD\n");
    ASSERT_HOLDS(page_row(read_file("a/report.html"), "showback", "All teams"), "|≥ 4.00|≥ 2.00");
}

TEST(one_price_on_the_command_line_prices_every_commands_hours)
{
    worked_inputs("submit,duration,gpus,team,gpu_util\n0,3600,1,a,50\n3600,0,1,a,50\n",
                  "{'nodes': [{'names': 'a', 'gpus': 1}]}");
    ck_assert_str_eq(run_ok("set -- trace.csv -c cluster.json -p fifo --price 3 --replicas 0\n"
                            "fleetsim compare \"$@\" -o a >log && "
                            "fleetsim advise \"$@\" --without all -o b >log && "
                            "tail -qn 1 [ab]/teams.csv | cut -d, -f2,11,12"),
                     "a,3,1.5\na,3,1.5\n");
}

TEST(a_root_that_holds_every_team_is_no_department)
{
    worked_inputs("submit,duration,gpus,team\n0,7200,1,optics\n0,3600,1,law\n",
                  "{'nodes': [{'names': 'n', 'gpus': 2}], 'teams': [{'name': 'all'},"
                  "{'name': 'science', 'parent': 'all'}, {'name': 'physics', 'parent': 'science'},"
                  "{'name': 'optics', 'parent': 'physics'}, {'name': 'law', 'parent': 'all'}]}");
    worked_compare("-p fifo");
    ck_assert_str_eq(read_file("out/teams.csv"), HEADER "fifo,optics,science,physics,2,,,,0,2,,,\n"
                                                        "fifo,law,,all,1,,,,0,1,,,\n");
    ASSERT_HOLDS(page_table(read_file("out/report.html"), "showback of subdepartments"),
                 "physics|2.00\nAll other teams|1.00\nAll teams|3.00\n");
}

/* As a reader would add it: "<1" is nothing. NAN if it is no figure. */
static double printed(const char *text)
{
    text_buffer digits = {0};
    for (const char *at = text; *at; at++)
        if (strchr("0123456789.", *at))
            text_append_n(test_arena(), &digits, at, 1);
    if (!digits.count)
        return NAN;
    return text_starts_with(text, "&lt;")
               ? 0
               : strtod(digits.items, NULL) * (strstr(text, "−") ? -1 : 1);
}

static bool has_total(const struct page_table *table)
{
    const char *last =
        table->rows.count ? table->rows.items[table->rows.count - 1].cells.items->text : "";
    return text_starts_with(last, "All ") || text_starts_with(last, "Held within");
}

/* Returns how many totals it has checked. */
static int assert_adds_up(const struct page_table *table, size_t column)
{
    int checked = 0;
    double sum = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct page_row *row = &table->rows.items[i];
        const char *name = row->cells.items->text;
        double figure = printed(row->cells.items[column].text);
        if (isnan(row->cells.items[column].value))
            continue;
        if (!row->is_sum || !strcmp(name, "Rounding") || !strcmp(name, "Held by no team")) {
            sum += figure;
            continue;
        }
        ck_assert_msg(fabs(sum - figure) < 1e-6, "%s, %s: %f", table->name, name, sum);
        checked++;
    }
    return checked;
}

static double column_sum(const struct csv_file *file, const char *policy, const char *column)
{
    double sum = 0;
    for (size_t row = 0; row < file->rows.count; row++)
        if (!strcmp(csv_cell(file, row, "policy"), policy))
            sum += csv_number(file, row, column);
    return sum;
}

TEST_ROUNDS(totals_add_up_in_the_file_and_as_they_are_printed, 2)
{
    run_ok("fleetsim generate -q --days 2 --gpus 64 --seed %d -o .", round + 1);
    worked_compare(round ? "-p today -p plan=today+lend+mig+add --window +12h..+36h"
                         : "-p today -p plan=today+lend+expiry");
    struct csv_file teams = parse_csv(read_file("out/teams.csv"));
    double held =
        worked_figure("plan", "allocation") * worked_figure("plan", "installed_gpu_hours");
    ck_assert_double_eq_tol(column_sum(&teams, "plan", "gpu_hours"), held, 1e-4);
    ck_assert_double_eq_tol(column_sum(&teams, "plan", "cost"), 2 * held, 1e-4);
    ck_assert_double_eq_tol(column_sum(&teams, "plan", "idle_cost"),
                            2 * column_sum(&teams, "plan", "idle_gpu_hours"), 1e-4);
    page_tables tables = page_read(read_file("out/report.html"));
    int checked = 0;
    for (struct page_table *table = tables.items; table < tables.items + tables.count; table++)
        for (size_t i = 1; has_total(table) && i < table->rows.items->cells.count; i++)
            checked += assert_adds_up(table, i);
    ck_assert_int_gt(checked, 40);
}

/* The window closes at the last submit, with 3 of the second job's hours and all of the third's
 * still to run. */
TEST(the_two_totals_of_hours_are_reconciled)
{
    worked_inputs("submit,duration,gpus,team\n0,7200,1,a\n3600,14400,1,a\n7200,3600,2,b\n",
                  ONE_NODE(4));
    worked_compare("-p fifo");
    const char *page = read_file("out/report.html");
    ck_assert_str_eq(page_table(page, "reconciliation"),
                     "The 3 jobs, as recorded, each from its start to its end|8.00\n"
                     "Less what they run after the window closes|−5.00\n"
                     "Held within the window under “fifo”|3.00\n");
    ASSERT_HOLDS(page, "That makes 8 GPU-hours, where the replay holds 3 within the window");

    worked_compare("-p fifo --window 1800..5400");
    ck_assert_str_eq(page_table(read_file("out/report.html"), "reconciliation"),
                     "The 1 job submitted in the window, as recorded, each from its start to its "
                     "end|4.00\n"
                     "Less what they run after the window closes|−3.50\n"
                     "Plus what earlier jobs run within the window|1.00\n"
                     "Held within the window under “fifo”|1.50\n");

    worked_compare("-p fifo --window all");
    ck_assert_ptr_null(strstr(read_file("out/report.html"), "two totals"));
}

TEST(work_that_is_not_served_is_a_step_of_the_reconciliation)
{
    worked_inputs("submit,duration,gpus\n0,3600,1\n0,3600,8\n", ONE_NODE(4));
    worked_compare("-p fifo --window all");
    ASSERT_HOLDS(page_table(read_file("out/report.html"), "reconciliation"),
                 "work not served|−8.00\nHeld within the window under “fifo”|1.00\n");
}

TEST_ROUNDS(a_users_own_teams_csv_is_never_replaced, COUNT_OF(WRITERS))
{
    priced_inputs();
    run_ok("mkdir out && echo mine >out/teams.csv");
    struct outcome outcome = run_shell("%s", WRITERS[round][0]);
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_HOLDS(outcome.err, "out/teams.csv is in the way");
    ck_assert_str_eq(run_ok("ls out && cat out/teams.csv"), "teams.csv\nmine\n");
}
