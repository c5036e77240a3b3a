/* Where a job may run: constraints, node lists, switches, segments, reservations, and its nice. */
#include "support/worked.h"

/* Two racks of two nodes of one GPU. */
#define RACKS(rest)                                                                                \
    "{'levels': ['rack'], 'nodes': ["                                                              \
    "{'names': 'n[1-2]', 'gpus': 1, 'location': ['r1'], 'features': 'old'}, "                      \
    "{'names': 'n[3-4]', 'gpus': 1, 'location': ['r2'], 'features': 'new'}]" rest "}"
#define RESERVED(terms)                                                                            \
    "{'nodes': [{'names': 'n[1-2]', 'gpus': 1}], 'reservations': [{'name': 'class', "              \
    "'nodes': 'n2', 'from': 100, 'to': 1000, 'users': ['ann']" terms "}]}"

static const char *const STACKS[] = {"fifo",     "backfill",      "skip+spread",
                                     "topology", "fairshare+fgd", "mainpass:delay=0+adjacent"};

static const cJSON *compare_under(int stack)
{
    return worked_compare(arena_format(test_arena(), "--window all -p a=%s", STACKS[stack]));
}

TEST_ROUNDS(a_job_keeps_to_its_constraint_and_node_lists, COUNT_OF(STACKS))
{
    worked_inputs("submit,duration,gpus,constraint,required_node_list,excluded_node_list\n"
                  "0,100,1,new,,n3\n1,100,1,,n2,\n2,100,1,,,n[1-3]\n",
                  RACKS(""));
    compare_under(round);
    ASSERT_STARTS("a", "0 1 100");
    ASSERT_RUNS("a", "node", "n4 n2 n4");
}

/* One node of each rack is taken until 1000. */
#define ONE_OF_EACH(columns, cells)                                                                \
    "submit,duration,gpus,nodes,required_node_list," columns "\n"                                  \
    "0,1000,1,1,n1,,\n0,1000,1,1,n3,,\n10,10,2,2,," cells "\n"

static const struct {
    const char *trace, *cluster, *starts;
} TOGETHER[] = {
    {ONE_OF_EACH("constraint,nice", "old|new,"), RACKS(""), "0 0 10"},
    {ONE_OF_EACH("constraint,nice", "[old|new],"), RACKS(""), "0 0 1000"},
    {ONE_OF_EACH("segment_size,nice", "1,"), RACKS(""), "0 0 10"},
    {ONE_OF_EACH("segment_size,nice", "2,"), RACKS(""), "0 0 1000"},
    {ONE_OF_EACH("switches,switch_wait", "2,60"), RACKS(""), "0 0 10"},
    {ONE_OF_EACH("switches,switch_wait", "1,60"), RACKS(""), "0 0 70"},
    {ONE_OF_EACH("switches,switch_wait", "1,600"), RACKS(""), "0 0 310"},
    {ONE_OF_EACH("switches,switch_wait", "1,"), RACKS(", 'max_switch_wait': 'never'"), "0 0 1000"},
};

TEST_ROUNDS(a_job_waits_for_nodes_that_lie_together, COUNT_OF(TOGETHER))
{
    worked_inputs(TOGETHER[round].trace, TOGETHER[round].cluster);
    worked_compare("--window all -p a=fifo -p b=backfill+spread");
    ASSERT_STARTS("a", TOGETHER[round].starts);
    ASSERT_STARTS("b", TOGETHER[round].starts);
}

TEST(what_the_cluster_file_cannot_judge_is_left_out_with_a_warning)
{
    worked_inputs("submit,duration,gpus,constraint,required_node_list,reservation\n"
                  "0,10,1,new&ib,,\n0,10,1,,gone,\n0,10,1,,,course\n0,10,1,new&old,,\n",
                  RACKS(""));
    const char *warnings = worked_lines(json_get(compare_under(0), "warnings"));
    ASSERT_STARTS("a", "0 0 0 -");
    ASSERT_HOLDS(warnings, "1 of the jobs ask for a feature that no node has, such as 'ib'");
    ASSERT_HOLDS(warnings, "require nodes that the cluster does not have, such as 'gone'");
    ASSERT_HOLDS(warnings, "name a reservation that the cluster file lacks, such as 'course'");
}

/* The first waits for the reservation and blocks nobody. The last is its owner's too. */
static const struct {
    const char *cluster, *starts;
} RESERVATIONS[] = {
    {RESERVED(""), "100 1 501"},
    {RESERVED(", 'flex': true"), "0 10 510"},
    {RESERVED(", 'magnetic': true"), "0 10 200"},
};

TEST_ROUNDS(a_reservation_is_for_the_jobs_that_name_it, COUNT_OF(RESERVATIONS))
{
    worked_inputs("submit,duration,time_limit,gpus,user,reservation\n"
                  "0,10,10,1,ann,class\n1,500,500,1,bob,\n200,10,10,1,ann,\n",
                  RESERVATIONS[round].cluster);
    compare_under(0);
    ASSERT_STARTS("a", RESERVATIONS[round].starts);
}

TEST(owners_use_a_reservation_unasked_only_if_the_trace_cannot_say_who_asked)
{
    worked_inputs("submit,duration,gpus,user\n200,10,2,ann\n", RESERVED(""));
    compare_under(0);
    ASSERT_STARTS("a", "200");
    worked_inputs("submit,duration,gpus,user,reservation\n200,10,2,ann,\n", RESERVED(""));
    compare_under(0);
    ASSERT_STARTS("a", "1000");
}

TEST(a_reservation_may_need_both_the_user_and_the_team)
{
    worked_inputs("submit,duration,gpus,user,team\n200,10,2,ann,a\n300,10,2,bob,a\n",
                  RESERVED(", 'teams': ['a'], 'needs_both': true"));
    compare_under(0);
    ASSERT_STARTS("a", "200 1000");
}

TEST(a_partition_that_is_down_starts_only_the_jobs_that_it_did_start)
{
    worked_inputs("submit,duration,time_limit,gpus,partition,partitions,queued_until\n"
                  "0,10,10,1,p,,\n1,,10,1,p,,500\n20,10,10,1,q,\"p,q\",\n",
                  "{'nodes': [{'names': 'n', 'gpus': 1}], "
                  "'partitions': [{'name': 'p', 'down': true}]}");
    compare_under(0);
    ASSERT_STARTS("a", "0 - 20");
    ASSERT_JOBS("a", "partition", "p p q");
}

TEST(nice_sets_a_job_back)
{
    worked_inputs("submit,duration,gpus,nice\n0,10,8,\n1,10,8,1\n2,10,8,\n3,10,8,\n", ONE_NODE(8));
    worked_compare("-p a=fifo -p b=backfill -p c=fairshare");
    ASSERT_STARTS("a", "0 20 10 30");
    ASSERT_STARTS("b", "0 20 10 30");
    ASSERT_STARTS("c", "0 30 10 20");
}

/* The partitions share b. So the third job takes c, and the fourth waits beside a free b. */
TEST(the_main_pass_keeps_a_blocked_partitions_nodes_from_one_that_overlaps_it)
{
    worked_inputs("submit,duration,gpus,partition\n0,100,4,left\n10,10,8,left\n"
                  "20,500,4,right\n20,10,4,right\n",
                  "{'nodes': [{'names': 'a', 'gpus': 4, 'partitions': 'left'}, "
                  "{'names': 'b', 'gpus': 4, 'partitions': 'left,right'}, "
                  "{'names': 'c', 'gpus': 4, 'partitions': 'right'}]}");
    worked_compare("--window all -p a=mainpass");
    ASSERT_STARTS("a", "0 100 20 110");
}

TEST(added_nodes_have_the_features_of_their_model)
{
    worked_inputs("submit,duration,gpus,constraint\n0,10,1,ib\n0,10,1,ib\n",
                  "{'nodes': [{'names': 'n', 'gpus': 1, 'model': 'A30', 'features': 'ib'}]}");
    worked_compare("-p a=fifo -p b=add:nodes=1");
    ASSERT_STARTS("a", "0 10");
    ASSERT_STARTS("b", "0 0");
}
