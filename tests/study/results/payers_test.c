/* Who pays, in results.json and in words. */
#include "report/summary/who_pays.h"
#include "support/worked.h"

#include <string.h>

static const struct results *compared(const char *arguments)
{
    return results_read(test_arena(), worked_compare(arguments));
}

static const char *sentences_of(const struct results *results)
{
    text_list sentences = who_pays_sentences(test_arena(), results, &results->policies.items[1]);
    return text_join(test_arena(), &sentences, "\n");
}

/* Ann comes back to her notebook twice, and Bob to his once. Nobody comes back to Eve's. */
TEST(an_expiry_that_lengthens_no_wait_is_paid_by_those_whom_it_interrupts)
{
    worked_inputs("submit,duration,gpus,user,team,class,idle\n"
                  "0,20000,1,ann,lab,interactive,100-5000;6000-11000\n"
                  "0,20000,1,bob,lab,interactive,100-5000\n"
                  "0,20000,1,eve,web,interactive,100-20000\n",
                  ONE_NODE(8));
    const struct results *results = compared("-p fifo -p expiry --replicas 2");
    ck_assert_str_eq(sentences_of(results),
                     "3 interruptions among 4 runs cut short, most of all for team “lab” (3) and "
                     "user “ann” (2).\nNobody waits clearly longer.");
    const cJSON *user = worked_item("expiry", "who_pays_by_user")->child;
    ck_assert_str_eq(json_text(user, "user"), "ann");
    ASSERT_NEAR(json_number(user, "interruptions"), 2);
    text_list costs =
        who_pays_costs_of(test_arena(), results, &results->policies.items[1].payers.teams, "web");
    ck_assert_str_eq(text_join(test_arena(), &costs, ", "), "1 run cut short");
    ASSERT_HOLDS(read_file("out/report.html"), "user “ann” (2 interruptions)");
}

/* Every job that gets a slice is slowed: 6 of the lab's 30, and 3 of chat's 4. */
TEST(slowed_jobs_hit_hardest_where_they_are_the_largest_share)
{
    text_buffer rows = {0};
    text_append(test_arena(), &rows,
                "submit,duration,gpus,team,class,gpu_util,sm_active,gpu_mem_gb\n");
    for (int i = 0; i < 34; i++)
        text_append(test_arena(), &rows, "%d,600,1,%s,serving,60,40,%d\n", 2000 * i,
                    i < 30 ? "lab" : "chat", i < 6 || i > 30 ? 30 : 79);
    worked_inputs(rows.items, "{'nodes': [{'names': 'n[1-2]', 'gpus': 1, 'model': 'A100-80'}]}");
    const struct results *results =
        compared("-p fifo -p mig=mig:layout=3g.40gb/3g.40gb,nodes=n2 --replicas 2");
    ASSERT_HOLDS(sentences_of(results), "9 jobs slowed, hardest on team “chat” (3 of their 4).");
    ck_assert_str_eq(
        who_pays_in_short(test_arena(), results, &results->policies.items[1].payers, 1),
        "9 jobs slowed, hardest on team “chat” (3 of their 4)");
}

#define FLOORS                                                                                     \
    "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': [{'name': 'a', 'floor': 4}, {'name': 'b', "  \
    "'floor': 4}]}"

TEST(evictions_lost_work_and_a_modules_own_cost_go_to_those_who_bear_them)
{
    worked_inputs("submit,duration,gpus,user,team,class\n0,9000,4,ann,a,batch\n0,9000,4,ann,a,"
                  "batch\n3000,600,4,bob,b,serving\n",
                  FLOORS);
    const struct results *results =
        compared("-p quota -p lend=lend:serving=true --replicas 2 --shake 0 --window 0..9000");
    const char *text = sentences_of(results);
    ASSERT_HOLDS(text, "1 eviction and 4 GPU-hours of lost work, most of all for team “a” (1) and "
                       "user “ann” (1).");
    ASSERT_HOLDS(text, "Longer waits for 1 of 2 teams and 1 of 2 users, most of all team “b” (10.0 "
                       "min more a job) and user “bob” (10.0 min more a job).");
    ASSERT_HOLDS(text, "too late for their SLO, most of all for team “b” (1).");
}

/* Team a borrows with two young jobs, and team c with an old one. */
TEST(the_team_that_loses_most_work_is_named_though_another_is_evicted_more)
{
    worked_inputs(
        "submit,duration,gpus,team\n0,90000,2,c\n32400,90000,1,a\n32400,90000,1,a\n36000,600,4,b\n",
        "{'nodes': [{'names': 'n1', 'gpus': 4}], 'teams': [{'name': 'b', 'floor': 4}]}");
    const struct results *results = compared("-p fifo -p lend=lend:reclaim=0 --window 0..40000");
    ASSERT_HOLDS(who_pays_in_short(test_arena(), results, &results->policies.items[1].payers, 1),
                 "3 evictions and 22 GPU-hours of lost work, most of all for team “a” (2), though "
                 "the most work is that of team “c” (20 hours)");
}

TEST(unserved_work_has_a_payer_even_in_one_replay)
{
    worked_inputs("submit,duration,gpus,user,team\n0,3600,8,ann,a\n9000,10,1,bob,b\n", FLOORS);
    ck_assert_str_eq(sentences_of(compared("-p fifo -p quota")),
                     "1 job left unserved and 8 GPU-hours of work not done, most of all for team "
                     "“a” (1) and user “ann” (1).\nOne replay cannot show who waits longer.");
}

/* Which of two jobs that come together goes first is chance, under either policy. */
TEST(a_longer_wait_that_is_within_chance_blames_nobody)
{
    worked_inputs(
        "submit,duration,time_limit,gpus,team\n0,1000,1000,8,c\n500,900,900,8,a\n500,899,899,8,b\n",
        ONE_NODE(8));
    const struct results *results = compared("-p fifo -p sjf --replicas 3 --shake 10s");
    const struct change change =
        policy_group(&results->policies.items[1], BY_TEAM, "a")->wait_change;
    ck_assert(change.difference > 0 && change.low < 0);
    ck_assert_uint_eq(results->policies.items[1].payers.teams.count, 0);
    ASSERT_HOLDS(read_file("out/report.html"), "nobody, beyond chance");
    results = compared("-p fifo -p sjf --replicas 3 --shake 0");
    ASSERT_NEAR(results->policies.items[1].payers.teams.items->rises[BURDEN_MEAN_WAIT].by, 899);
}
