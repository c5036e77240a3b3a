/* Each of Kueue's rules, on a site that is small enough to follow by hand. */
#include "support/worked.h"

#define HEADER "submit,duration,gpus,team,priority\n"

/* Quota comes back at once, but a victim's after a second. */
#define KUEUE "priority+podwise+spread+kueue:lag=0,retry=0"

/* Nodes of that many GPUs, and the cohort c with those teams in it. */
static void site(const char *jobs, const char *nodes, int gpus, const char *teams)
{
    worked_inputs(arena_format(test_arena(), HEADER "%s", jobs),
                  arena_format(test_arena(),
                               "{'nodes': [{'names': '%s', 'gpus': %d}], 'teams': "
                               "[{'name': 'c', 'borrow_limit': 0}, %s]}",
                               nodes, gpus, teams));
}

#define QUEUE(name, floor, rules)                                                                  \
    "{'name': '" #name "', 'parent': 'c', 'floor': " #floor ", 'queue': {" rules "}}"

static void replay(const char *parameters)
{
    worked_compare(arena_format(test_arena(), "--window all -p it=" KUEUE "%s%s",
                                *parameters && *parameters != '+' ? "," : "", parameters));
}

#define ASSERT_EVICTED(cells) ASSERT_JOBS("it", "evictions", cells)

TEST(an_admitted_job_holds_its_quota_while_it_waits_for_a_node)
{
    site("0,100,4,a,0\n0,100,4,a,0\n1,100,8,a,0\n2,50,1,a,0\n", "n[1-2]", 8, QUEUE(a, 16, ""));
    replay("");
    ASSERT_STARTS("it", "0 0 100 100");
    ASSERT_FIGURE("it", "modules.kueue.pod_wait", 99.0 / 4);
    worked_compare("-p it=skip+spread+lend");
    ASSERT_STARTS("it", "0 0 100 2");
}

TEST(each_step_of_the_control_plane_takes_its_time)
{
    site("0,100,4,a,0\n1,100,4,a,0\n", "n1", 8, QUEUE(a, 4, ""));
    worked_compare("-p usual=kueue -p slow=kueue:lag=10,startup=3");
    ASSERT_STARTS("usual", "0 102");
    ASSERT_STARTS("slow", "3 117");
}

TEST(a_newcomer_takes_quota_before_the_parked_are_tried_again)
{
    site("0,100,4,a,0\n1,100,4,a,0\n105,50,1,a,0\n", "n1", 8, QUEUE(a, 4, ""));
    worked_compare("-p it=kueue:lag=0,retry=10");
    ASSERT_STARTS("it", "0 165 105");
}

TEST(the_scheduler_spends_a_turn_on_each_kind_of_job_that_it_turns_away)
{
    site("0,500,2,a,0\n0,100,2,a,0\n10,9,4,a,0\n20,9,4,a,0\n30,9,3,a,0\n40,9,1,a,0\n", "n1", 8,
         QUEUE(a, 4, ""));
    replay("turn=2");
    ASSERT_STARTS("it", "0 0 500 509 518 104");
}

TEST(only_the_borrower_that_must_go_is_evicted)
{
    site("0,1000,4,b,0\n1,1000,3,b,0\n2,1000,1,b,0\n100,100,3,a,0\n", "n1", 8,
         QUEUE(a, 4, "'reclaim': 'any'") "," QUEUE(b, 4, ""));
    replay("");
    ASSERT_EVICTED("0 1 0 0");
    ASSERT_RUNS("it", "end", "100 201 1000 1002 1201");
    replay("reclaim=lower");
    ASSERT_STARTS("it", "0 1 2 1000");
    replay("reclaim=never");
    ASSERT_STARTS("it", "0 1 2 1000");
}

TEST(victims_go_by_priority_before_age_and_services_are_not_spared)
{
    worked_inputs("submit,duration,gpus,team,priority,class,preemptible\n"
                  "0,1000,2,b,0,batch,false\n1,1000,2,b,1,serving,\n2,1000,2,b,2,batch,\n"
                  "3,1000,2,b,2,batch,\n100,100,4,a,9,batch,\n",
                  "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': "
                  "[{'name': 'a', 'floor': 4}, {'name': 'b', 'floor': 4}]}");
    replay("reclaim=lower");
    ASSERT_EVICTED("0 1 0 1 0");
}

TEST(quota_comes_back_after_the_delay_and_the_gpus_after_the_grace)
{
    site("0,1000,8,b,0\n100,100,4,a,0\n", "n1", 8, QUEUE(a, 4, "") "," QUEUE(b, 4, ""));
    replay("reclaim=any,delay=5,startup=2");
    ASSERT_RUNS("it", "end", "102 207 1209");
    replay("reclaim=any,delay=5,grace=30");
    ASSERT_RUNS("it", "end", "130 230 1230");
}

TEST(a_victim_that_has_not_started_only_loses_its_quota)
{
    site("0,500,1,b,0\n0,500,1,b,0\n1,100,8,b,0\n10,50,7,a,0\n", "n[1-2]", 8,
         QUEUE(a, 8, "'reclaim': 'any'") "," QUEUE(b, 8, ""));
    replay("");
    ASSERT_STARTS("it", "0 0 500 11");
    ASSERT_EVICTED("0 0 0 0");
    ASSERT_FIGURE("it", "modules.kueue.preemptions", 1);
}

TEST(a_queue_evicts_its_own_lower_or_newer_jobs)
{
    site("0,100,2,a,0\n1,100,4,a,0\n2,500,2,a,0\n200,10,4,a,5\n", "n1", 8, QUEUE(a, 4, ""));
    replay("");
    ASSERT_STARTS("it", "0 512 2 502");
    replay("within=lower");
    ASSERT_STARTS("it", "0 211 2 201");
    replay("within=lower_or_newer");
    ASSERT_STARTS("it", "0 101 2 201");
}

TEST(a_victim_does_not_get_back_ahead_in_a_strict_queue_of_another_order)
{
    site("0,100,4,a,0\n10,50,4,a,5\n", "n1", 8, QUEUE(a, 4, "'strict': true, 'within': 'lower'"));
    worked_compare("-p it=kueue");
    ASSERT_STARTS("it", "0 11");
}

TEST(other_queues_give_way_before_its_own)
{
    site("0,1000,2,a,0\n1,1000,4,b,5\n2,1000,2,b,5\n100,10,2,a,9\n", "n1", 8,
         QUEUE(a, 4, "'reclaim': 'any', 'within': 'lower'") "," QUEUE(b, 4, ""));
    replay("");
    ASSERT_EVICTED("0 0 1 0");
}

TEST_ROUNDS(a_borrower_evicts_lower_priorities_up_to_its_threshold, 4)
{
    static const char *const RULES[] = {"", ", 'evicts_to_borrow': true",
                                        ", 'evicts_to_borrow': true, 'evicts_up_to': 3",
                                        ", 'evicts_to_borrow': true, 'evicts_up_to': 2"};
    site("0,1000,8,b,3\n100,10,6,a,5\n", "n1", 8,
         arena_format(test_arena(), QUEUE(a, 4, "'reclaim': 'any'%s") "," QUEUE(b, 4, ""),
                      RULES[round]));
    replay("");
    ASSERT_STARTS("it", round == 1 || round == 2 ? "0 101" : "0 1000");
}

/* a has no quota of its own, but its cohort's is nearer to it than to b. */
TEST(a_cohort_reclaims_for_its_queues)
{
    site("0,1000,4,b,9\n1,1000,4,b,9\n100,10,4,a,0\n", "n1", 8,
         "{'name': 'lab', 'parent': 'c', 'floor': 4}, "
         "{'name': 'a', 'parent': 'lab', 'queue': {'reclaim': 'any'}}," QUEUE(b, 4, ""));
    replay("");
    ASSERT_EVICTED("0 1 0");
}

TEST(a_job_within_its_quota_goes_before_an_older_borrower)
{
    site("0,100,8,b,0\n1,100,6,b,5\n2,100,4,a,0\n", "n1", 8, QUEUE(a, 4, "") "," QUEUE(b, 4, ""));
    replay("");
    ASSERT_STARTS("it", "0 200 100");
}

#define THREE_QUEUES QUEUE(a, 3, "") "," QUEUE(b, 3, "") "," QUEUE(d, 3, "")
#define FIVE_OF_B "1,1000,1,b,0\n2,1000,1,b,0\n3,1000,1,b,0\n4,1000,1,b,0\n5,1000,1,b,0\n"

TEST(fair_sharing_evicts_from_the_queue_that_borrows_more)
{
    site("0,1000,3,a,0\n0,1000,1,d,0\n" FIVE_OF_B "100,10,1,a,0\n", "n1", 9, THREE_QUEUES);
    replay("reclaim=any,fair=true");
    ASSERT_EVICTED("0 0 0 0 0 0 1 0");
    replay("reclaim=any");
    ASSERT_EVICTED("0 0 0 0 0 0 0 0");
    site("0,1000,3,a,0\n" FIVE_OF_B "100,10,2,a,0\n", "n1", 9, THREE_QUEUES);
    replay("reclaim=any,fair=true");
    ASSERT_EVICTED("0 0 0 0 0 0 0");
}

/* Without its job, b would borrow less than a. It borrows more now, which is the second rule. */
TEST(fair_sharing_falls_back_on_the_share_before_the_eviction)
{
    site("0,1000,3,a,0\n1,1000,6,b,0\n100,10,1,a,0\n", "n1", 9, THREE_QUEUES);
    replay("reclaim=any,fair=true");
    ASSERT_EVICTED("0 1 0");
}

/* a takes two of b's jobs, and each time their lower share gets them the quota back first. */
TEST(fair_sharing_does_not_flap_for_ever)
{
    site("0,1000,5,b,0\n1,1000,1,b,0\n2,1000,4,b,0\n10,10,5,a,0\n", "n1", 10,
         QUEUE(a, 2, "'strict': true") "," QUEUE(b, 4, "") "," QUEUE(d, 4, ""));
    replay("reclaim=any,fair=true");
    ASSERT_FIGURE("it", "jobs.killed", 0);
    ck_assert_double_ge(worked_figure("it", "modules.kueue.preemptions"), 2 * 50);
    ck_assert_double_le(worked_figure("it", "modules.kueue.preemptions"), 3 * 50);
}

TEST_ROUNDS(fair_sharing_admits_from_the_lowest_share_over_its_weight, 2)
{
    site("0,100,3,d,0\n0,500,3,a,0\n0,500,3,b,0\n1,100,3,a,0\n2,100,2,b,0\n", "n1", 9,
         arena_format(test_arena(),
                      "{'name': 'a', 'parent': 'c', 'floor': 3, 'shares': %d}," QUEUE(
                          b, 3, "") "," QUEUE(d, 3, ""),
                      round + 1));
    replay("fair=true");
    ASSERT_STARTS("it", round ? "0 0 0 100 200" : "0 0 0 200 100");
}

TEST(each_queue_has_its_own_strategy_for_all_its_namespaces)
{
    worked_inputs(HEADER
                  "0,100,3,x,0\n0,100,3,b,0\n1,100,3,x,0\n1,100,3,b,0\n2,9,1,y,0\n2,9,1,b,0\n",
                  "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': ["
                  "{'name': 'a', 'floor': 4, 'borrow_limit': 0, 'queue': {'strict': true}},"
                  "{'name': 'b', 'floor': 4, 'borrow_limit': 0},"
                  "{'name': 'x', 'parent': 'a'}, {'name': 'y', 'parent': 'a'}]}");
    replay("");
    ASSERT_STARTS("it", "0 0 100 100 100 2");
    replay("strict=false");
    ASSERT_STARTS("it", "0 0 100 100 2 2");
}

/* a's head cannot reclaim, so a's unused quota is kept from b's newcomer. */
TEST(a_strict_head_that_cannot_reclaim_keeps_its_quota_from_borrowers)
{
    site("0,100,6,b,0\n1,100,4,a,0\n2,500,1,b,0\n", "n1", 8,
         QUEUE(a, 4, "'strict': true") "," QUEUE(b, 4, ""));
    replay("");
    ASSERT_STARTS("it", "0 100 100");
    replay("strict=false");
    ASSERT_STARTS("it", "0 100 2");
}

/* The queues a and b each have 4 GPUs on the nodes old and new, and try them in that order. */
static void two_flavors(const char *jobs, const char *rules)
{
    const char *quotas = "'flavors': [{'name': 'old', 'gpus': 4}, {'name': 'new', 'gpus': 4}]";
    worked_inputs(
        arena_format(test_arena(), HEADER "%s", jobs),
        arena_format(test_arena(),
                     "{'nodes': [{'names': 'new', 'gpus': 8, 'features': ['n']}, {'names': 'old', "
                     "'gpus': 8, 'features': ['o']}], 'flavors': [{'name': 'old', 'features': "
                     "['o']}, {'name': 'new', 'features': ['n']}], 'teams': [{'name': 'c', "
                     "'borrow_limit': 0}, {'name': 'a', 'parent': 'c', 'queue': {%s}, %s}, "
                     "{'name': 'b', 'parent': 'c', %s}]}",
                     rules, quotas, quotas));
    replay("");
}

TEST(flavors_are_tried_in_order_and_keep_jobs_to_their_nodes)
{
    const char *jobs = "0,100,4,a,0\n1,100,4,a,0\n2,100,4,a,0\n";
    two_flavors(jobs, "");
    ASSERT_RUNS("it", "node", "old old new");
    two_flavors(jobs, "'avoids_borrowing': true");
    ASSERT_RUNS("it", "node", "old new old");
}

TEST(a_queue_tries_the_next_flavor_before_it_evicts_unless_told_otherwise)
{
    const char *jobs = "0,1000,8,b,0\n10,100,4,a,0\n";
    two_flavors(jobs, "'reclaim': 'any'");
    ASSERT_EVICTED("0 0");
    two_flavors(jobs, "'reclaim': 'any', 'evicts_at_once': true");
    ASSERT_EVICTED("1 0");
}

/* a could borrow on new, or reclaim its own on old. */
TEST(a_queue_may_prefer_evicting_to_borrowing)
{
    const char *jobs = "0,1000,8,b,0\n1,1000,4,a,0\n10,100,4,a,0\n";
    two_flavors(jobs, "'reclaim': 'any', 'avoids_borrowing': true");
    ASSERT_EVICTED("0 0 0");
    two_flavors(jobs, "'reclaim': 'any', 'avoids_borrowing': true, 'prefers_evicting': true");
    ASSERT_EVICTED("1 0 0");
}

TEST(a_job_is_evicted_for_its_cpus_alone)
{
    const char *quota = "'flavors': [{'name': 'f', 'gpus': 'floor', 'cpus': 8}]";
    worked_inputs("submit,duration,gpus,team,cpus\n0,1000,1,b,16\n10,100,1,a,4\n20,9,1,a,17\n",
                  arena_format(test_arena(),
                               "{'nodes': [{'names': 'n1', 'gpus': 8}], 'flavors': [{'name': 'f'}],"
                               "'teams': [{'name': 'a', 'floor': 4, %s}, "
                               "{'name': 'b', 'floor': 4, %s}]}",
                               quota, quota));
    replay("reclaim=any");
    ASSERT_EVICTED("1 0 0");
    ASSERT_STARTS("it", "0 11 -");
    ASSERT_HOLDS(read_file("out/results.json"), "larger than its queue's quota");
}

/* There is quota for the last job, but only an eviction gives it a node. */
TEST(where_jobs_are_placed_first_they_evict_for_a_place)
{
    worked_inputs(HEADER "0,1000,1,a,0\n1,1000,1,a,0\n10,100,8,a,5\n",
                  "{'nodes': [{'names': 'n[1-2]', 'gpus': 8}], 'flavors': [{'name': 'f', "
                  "'topology': true}], 'teams': [{'name': 'a', 'floor': 16, 'queue': {'within': "
                  "'lower'}, 'flavors': [{'name': 'f', 'gpus': 'floor'}]}]}");
    replay("");
    ASSERT_STARTS("it", "0 1 10");
    ASSERT_EVICTED("0 1 0");
}

/* It loses its quota at 302, rests for a minute, loses it again at 663, and rests for two. */
TEST(a_job_whose_pods_do_not_start_gives_up_its_quota_for_a_while)
{
    site("0,700,4,a,0\n0,700,4,a,0\n1,100,8,a,0\n2,50,1,a,0\n", "n[1-2]", 8, QUEUE(a, 16, ""));
    replay("pods_ready=5m");
    ASSERT_STARTS("it", "0 0 783 302");
    ASSERT_FIGURE("it", "modules.kueue.timeouts", 2);
}

TEST(a_job_whose_nodes_never_come_back_is_not_timed_out_for_ever)
{
    worked_inputs(HEADER "0,100,1,a,0\n10,100,16,a,0\n",
                  "{'nodes': [{'names': 'n[1-2]', 'gpus': 8}], 'teams': [{'name': 'a', 'floor': "
                  "16}], 'outages': [{'nodes': 'n2', 'from': 5, 'to': 'never'}]}");
    replay("");
    ASSERT_STARTS("it", "0 -");
    ASSERT_FIGURE("it", "modules.kueue.timeouts", 0);
}

TEST(components_need_no_quota)
{
    worked_inputs("submit,duration,gpus,team,starts_with\n0,9,4,a,x\n0,9,4,a,x\n",
                  "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': [{'name': 'a', 'floor': 4, "
                  "'borrow_limit': 0}]}");
    replay("");
    ASSERT_STARTS("it", "0 0");
    ASSERT_HOLDS(read_file("out/results.json"), "start without quota");
}

/* The small jobs' ends have the first large job tried four times, and the second once. */
TEST(on_a_busy_cluster_the_newest_pod_gets_a_free_node)
{
    const char *const ENDS[] = {"0,97,1,a,0\n", "0,80,1,a,0\n"};
    for (int quiet = 0; quiet <= 1; quiet++) {
        worked_inputs(arena_format(test_arena(),
                                   HEADER "0,100,1,a,0\n0,20,1,a,0\n0,30,1,a,0\n0,40,1,a,0\n%s"
                                          "10,50,8,a,0\n70,50,8,a,0\n",
                                   ENDS[quiet]),
                      "{'nodes': [{'names': 'n1', 'gpus': 8}], 'flavors': [{'name': 'f'}], 'teams':"
                      "[{'name': 'a', 'flavors': [{'name': 'f', 'gpus': 100}]}]}");
        replay("");
        ASSERT_STARTS("it", quiet ? "0 0 0 0 0 100 150" : "0 0 0 0 0 150 100");
        replay("pod_backoff=0");
        ASSERT_STARTS("it", "0 0 0 0 0 100 150");
    }
}

TEST(the_stacks_order_decides_who_is_admitted)
{
    worked_inputs("submit,duration,time_limit,gpus,team,priority\n"
                  "0,100,100,4,a,0\n1,90,90,4,a,0\n2,10,10,4,a,0\n3,50,50,4,a,7\n",
                  "{'nodes': [{'names': 'n1', 'gpus': 8}], 'policies': {'today': '" KUEUE "'},"
                  "'teams': [{'name': 'a', 'floor': 4, 'borrow_limit': 0}]}");
    worked_compare("-p today -p short=today+sjf -p plain=today+fifo");
    ASSERT_STARTS("today", "0 150 240 100");
    ASSERT_STARTS("short", "0 160 150 100");
    ASSERT_STARTS("plain", "0 100 190 200");
}

TEST(a_team_in_no_queue_bypasses_it_with_a_warning)
{
    site("0,100,6,stray,0\n1,100,4,a,0\n", "n1", 8, QUEUE(a, 8, ""));
    replay("reclaim=any");
    ASSERT_STARTS("it", "0 100");
    ASSERT_HOLDS(read_file("out/results.json"), "such as 'stray'");
}

TEST(a_job_that_is_rented_gives_its_quota_back)
{
    site("0,900,4,a,0\n0,900,4,a,0\n1,900,8,a,0\n40,50,1,a,0\n", "n[1-2]", 8, QUEUE(a, 16, ""));
    replay("+burst:after=1m");
    ASSERT_STARTS("it", "0 0 61 61");
}

static const char *const BAD_TEAMS[][2] = {
    {"'queue': {'reclaim': 'lower_or_newer'}", "lower_or_newer"},
    {"'queue': {'within': 'any'}", "any"},
    {"'queue': {'stict': true}", "strict"},
    {"'flavors': [{'name': 'h'}]", "flavor 'h'"},
    {"'flavors': [{'name': 'f'}, {'name': 'f'}]", "named twice"},
    {"'flavors': [{'name': 'f', 'gpus': 'floor'}, {'name': 'g', 'gpus': 'floor'}]", "already"},
    {"'flavors': [{'name': 'f', 'cpus': {'floor': -1}}]", "cpus.floor"},
};

TEST_ROUNDS(a_bad_queue_is_refused_with_its_cause, COUNT_OF(BAD_TEAMS))
{
    worked_inputs(HEADER "0,1,1,a,0\n",
                  arena_format(test_arena(),
                               "{'nodes': [{'names': 'n1', 'gpus': 8}], 'flavors': [{'name': 'f'},"
                               "{'name': 'g'}], 'teams': [{'name': 'a', %s}]}",
                               BAD_TEAMS[round][0]));
    ASSERT_HOLDS(worked_failure(2, "-p kueue"), BAD_TEAMS[round][1]);
}
