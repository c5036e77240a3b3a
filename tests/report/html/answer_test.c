/* The first screen of a comparison. */
#include "base/number.h"
#include "support/page.h"
#include "support/worked.h"

#include <string.h>

/* The text of the first section, with a bar where an element ends. */
static const char *first_screen(void)
{
    const char *at = strstr(read_file("out/report.html"), "<h1>");
    text_buffer text = {0};
    for (const char *end = strstr(at, "</section>"); at < end; at++) {
        if (*at == '<' && text.count && text.items[text.count - 1] != '|')
            text_append(test_arena(), &text, "|");
        if (*at == '<')
            at += strcspn(at, ">");
        else if (text_starts_with(at, "\u00a0"))
            text_append(test_arena(), &text, " "), at++;
        else if (*at != '\n')
            text_append_n(test_arena(), &text, at, 1);
    }
    return text.items;
}

/* Of ten hours, a forgotten notebook holds 4 dear GPUs for nine that expiry frees. A job waits for
 * them. */
static void write_notebook(void)
{
    worked_inputs("submit,duration,gpus,user,team,class,idle,gpu_util,gpu_model\n"
                  "0,36000,4,ann,lab,interactive,0-36000,0,dear\n"
                  "0,36000,4,bob,web,batch,,50,cheap\n"
                  "18000,0,4,bob,web,batch,,50,dear\n",
                  "{'nodes': [{'names': 'a', 'gpus': 4, 'model': 'cheap'}, {'names': 'b', 'gpus': "
                  "4, 'model': 'dear'}], 'currency': 'EUR',"
                  "'models': {'cheap': {'price_per_hour': 1}, 'dear': {'price_per_hour': 10}}}");
}

#define TERMS " --replicas 2 --shake 0 --window 0..36000"

TEST(it_gives_the_action_its_gains_and_who_pays_with_no_names_of_modules)
{
    write_notebook();
    worked_compare("-p skip+bestfit -p skip+bestfit+expiry:idle=1h" TERMS);
    const char *text = first_screen();
    ASSERT_HOLDS(text, "End notebooks that have been idle for an hour: that cuts the mean wait "
                       "from 1.7 h to 0 s|");
    ASSERT_HOLDS(text, "|GPUs no longer held|3.6|of 8 on average");
    ASSERT_HOLDS(text, "|What those cost a year|315,360 EUR|");
    ASSERT_HOLDS(text, "|End notebooks that have been idle for an hour · −1.7 h");
    ASSERT_HOLDS(text, "|1 run cut short, most of all for team |lab| (1) and user |ann| (1).|");
    const char *jargon[] = {"expiry",     "bestfit", "--",      "replica",
                            "percentile", "worth",   "modelled"};
    for (size_t i = 0; i < COUNT_OF(jargon); i++)
        ck_assert_msg(!strstr(text, jargon[i]), "%s", text);
}

TEST(its_command_for_advice_runs)
{
    write_notebook();
    worked_compare("-p skip -p skip+expiry" TERMS);
    const char *command = strstr(read_file("out/report.html"), "fleetsim advise");
    ASSERT_HOLDS(run_ok("%.*s --without all --copies 3", (int)strcspn(command, "<"), command),
                 "advice/report.html");
}

TEST(work_that_is_sent_elsewhere_frees_no_gpus)
{
    worked_inputs("submit,duration,gpus,gpu_util\n0,3600,8,25\n0,3600,8,25\n", ONE_NODE(8));
    worked_compare("-p fifo -p rent=burst:after=1m --replicas 2 --shake 0 --window 0..7200");
    ASSERT_FIGURE("rent", "versus_baseline.allocation.difference", -0.5);
    ASSERT_FIGURE("rent", "no_longer_held.gpus", 0);
    ASSERT_HOLDS(first_screen(), "|GPUs no longer held|none|");
}

TEST(the_mean_wait_has_one_value_in_the_headline_the_tiles_and_the_table)
{
    run_ok("fleetsim generate -q --gpus 32 --days 3 --load 1.2 -o .");
    worked_compare("-p today -p today+mig+expiry --replicas 4 --shake 1h");
    struct number_text mean = duration_rounded(worked_figure("today", "replicas.wait.mean.mean"));
    struct number_text unshaken = duration_rounded(worked_figure("today", "wait.mean"));
    ck_assert_str_ne(mean.text, unshaken.text);
    ASSERT_HOLDS(first_screen(), arena_format(test_arena(), "mean wait from %s to", mean.text));
    ASSERT_HOLDS(first_screen(), arena_format(test_arena(), "|instead of %s|", mean.text));
    const char *table = strstr(read_file("out/report.html"), "data-name=\"policies\"");
    ck_assert(text_starts_with(strchr(strstr(table, "<td"), '>') + 1, mean.text));
}

#define SMALL_JOBS                                                                                 \
    "submit,duration,gpus,class,gpu_util,sm_active,gpu_mem_gb,io_wait,gpu_model\n"                 \
    "0,3600,1,interactive,5,2,4,50,A100-80\n0,3600,1,interactive,5,2,4,50,A100-80\n"
#define A100 "{'names': 'n1', 'gpus': 1, 'model': 'A100-80'}"

static const struct {
    const char *trace, *cluster, *policy, *way, *words;
} MODELLED[] = {
    {SMALL_JOBS, "{'nodes': [" A100 "]}", "mig:layout=3g.40gb/3g.40gb,nodes=n1", "part_of_gpu",
     "on a part of a GPU"},
    {SMALL_JOBS, "{'nodes': [" A100 "]}", "timeslice", "part_of_gpu", "on a part of a GPU"},
    {"submit,duration,gpus,gpu_util,io_wait\n0,3600,1,20,50\n0,3600,1,20,50\n", ONE_NODE(1),
     "faststorage", "storage", "with faster storage"},
    {SMALL_JOBS,
     "{'nodes': [" A100 ", {'names': 'n2', 'gpus': 1, 'model': 'L4'}], 'models': {'A100-80': "
     "{'price_per_hour': 2}, 'L4': {'price_per_hour': 1, 'memory_gb': 24}}}",
     "match", "gpu_model", "on another model of GPU"},
    {"submit,duration,gpus\n0,3600,16\n1,60,24\n",
     "{'levels': ['rack'], 'slowdown': {'rack': 2}, 'nodes': [{'names': 'a', 'gpus': 8, "
     "'location': ['r1']}, {'names': 'b', 'gpus': 8, 'location': ['r2']}, {'names': 'c', 'gpus': "
     "8, 'location': ['r1']}]}",
     "topology", "placement", "on nodes that are nearer or further apart"},
};

TEST_ROUNDS(a_gain_that_rests_on_a_modelled_speed_says_so, COUNT_OF(MODELLED))
{
    worked_inputs(MODELLED[round].trace, MODELLED[round].cluster);
    worked_compare(arena_format(test_arena(), "-p fifo -p new=%s" TERMS, MODELLED[round].policy));
    const char *path = arena_format(test_arena(), "modelled_speed.%s", MODELLED[round].way);
    ck_assert((worked_figure("fifo", path) > 0) != (worked_figure("new", path) > 0));
    ASSERT_HOLDS(first_screen(),
                 arena_format(test_arena(), "would run %s, which is modelled and not measured.",
                              MODELLED[round].words));
}

TEST(a_baseline_that_misses_the_record_is_flagged_with_no_command)
{
    worked_inputs("submit,start,duration,gpus\n0,0,2000,8\n1000,9000,60,8\n", ONE_NODE(8));
    ASSERT_HOLDS(run_ok("fleetsim compare trace.csv -c cluster.json -p fifo --replicas 0 -o out"),
                 "'fleetsim validate' shows");
    ASSERT_HOLDS(first_screen(), "it does not reproduce the recorded waits");
    ck_assert_ptr_null(strstr(first_screen(), "fleetsim"));
}

TEST(what_is_put_forward_stands_next_to_the_baseline_in_the_tables_of_groups)
{
    write_notebook();
    worked_compare("-p skip -p same=skip+sjf -p best=skip+expiry" TERMS);
    ASSERT_HOLDS(page_table(read_file("out/report.html"), "by_team"), "web|2|2.5 h|0 s|2.5 h");
}

/* Each week, fifo puts a long job before a short one. One replay leaves that unclear. */
TEST(the_weeks_of_an_unclear_change_say_which_way_it_went)
{
    text_buffer rows = {0};
    text_append(test_arena(), &rows, "submit,duration,time_limit,gpus\n");
    for (int at = 100; at < 3 * 604800; at += 604800)
        text_append(test_arena(), &rows, "%d,600,600,8\n%d,900,900,8\n%d,60,60,8\n", at, at + 300,
                    at + 300);
    worked_inputs(rows.items, ONE_NODE(8));
    worked_compare("-p sjf -p fifo --window 0..1814400");
    ck_assert_double_gt(worked_figure("fifo", "versus_baseline.wait.mean.difference"), 0);
    ASSERT_HOLDS(read_file("out/report.html"), "unclear</span><small>longer in 2 of 2 weeks");
}

TEST(a_window_in_which_no_job_arrives_gives_no_figure_for_the_wait)
{
    write_notebook();
    worked_compare("-p skip --window 100..200");
    ASSERT_HOLDS(first_screen(), "|Allocated, as things stand|100.0%|");
    ck_assert_ptr_null(strstr(first_screen(), "one job in 20"));
}
