/* The first screen of a comparison. */
#include "base/number.h"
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
    const char *jargon[] = {"expiry", "bestfit", "--", "replica", "percentile", "worth"};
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
