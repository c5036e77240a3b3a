#include "base/random.h"
#include "study/results/figures.h"
#include "support/reading.h"
#include "support/worked.h"

static const cJSON *split_of(const char *trace, const char *cluster, const char *options)
{
    worked_inputs(trace, cluster);
    return json_get(
        parse_json(run_ok("fleetsim inspect trace.csv -c cluster.json --json %s", options)),
        "wait_split");
}

static void expect_seconds(const cJSON *group, double down, double no_room, double brief,
                           double room)
{
    double all = json_number(group, "wait");
    ASSERT_NEAR(all, down + no_room + brief + room);
    ASSERT_NEAR(all * json_number(group, "down"), down);
    ASSERT_NEAR(all * json_number(group, "no_room"), no_room);
    ASSERT_NEAR(all * json_number(group, "brief_room"), brief);
    ASSERT_NEAR(all * json_number(group, "room"), room);
}

/* The node is full to 100 and from 300 to 400, and down from 500 to 600. */
static const char EVERY_PART[] = "submit,start,duration,time_limit,gpus,user,partition\n"
                                 "0,0,100,100,8,ann,a\n300,300,100,100,8,ann,a\n"
                                 "0,650,10,150,4,bob,b\n";
static const char WITH_OUTAGE[] = "{'nodes': [{'names': 'n1', 'gpus': 8}], 'outages': "
                                  "[{'nodes': 'n1', 'from': 500, 'to': 600}]}";

TEST(a_wait_is_split_by_what_the_cluster_had)
{
    const cJSON *split = split_of(EVERY_PART, WITH_OUTAGE, "");
    expect_seconds(split, 100, 200, 250, 100);
    expect_seconds(item_at(split, "by_user/bob"), 100, 200, 250, 100);
    expect_seconds(item_at(split, "by_partition/b"), 100, 200, 250, 100);
    ck_assert_ptr_null(figure_at(split, "by_user.ann"));
    ASSERT_NEAR(json_number(split, "jobs"), 3);
    ck_assert(cJSON_IsFalse(json_get(split, "inferred")));
}

TEST(validate_inspect_and_both_pages_show_it)
{
    const cJSON *split = split_of(EVERY_PART, WITH_OUTAGE, "");
    const cJSON *check = parse_json(run_ok("fleetsim validate trace.csv -c cluster.json --json"));
    ck_assert(cJSON_Compare(json_get(check, "wait_split"), split, true));
    ASSERT_HOLDS(worked_lines(json_get(check, "causes")),
                 "15% of the recorded wait passed while there was room for the job's whole");
    const char *const commands[] = {"inspect -o recorded", "validate"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        ASSERT_HOLDS(
            run_ok("fleetsim %s trace.csv -c cluster.json --details | tr -s ' '", commands[i]),
            "user bob 1 100.0% 15.4% 30.8% 38.5% 15.4%\n");
    worked_compare("");
    ASSERT_HOLDS(read_file("recorded/report.html"), "while the recorded jobs waited");
    ASSERT_HOLDS(read_file("out/report.html"), "while the recorded jobs waited");
}

TEST(room_counts_only_on_nodes_that_the_job_may_use)
{
    const char *cluster = "{'nodes': [{'names': 'n1', 'gpus': 8, 'partitions': ['a']},"
                          "{'names': 'n2', 'gpus': 8, 'partitions': ['b']}]}";
    expect_seconds(
        split_of("submit,start,duration,gpus,partition\n0,0,100,8,a\n0,100,10,1,a\n", cluster, ""),
        0, 100, 0, 0);
}

TEST(gpus_that_are_scattered_over_recorded_nodes_are_no_room)
{
    const char *trace = "submit,start,duration,gpus,node_list\n0,0,100,4,n1\n0,0,100,4,n2\n"
                        "0,100,10,8,n1\n";
    expect_seconds(split_of(trace, "{'nodes': [{'names': 'n[1-2]', 'gpus': 8}]}", ""), 0, 100, 0,
                   0);
}

TEST(a_hold_is_no_wait_and_the_window_chooses_the_jobs)
{
    const char *trace = "submit,eligible,start,duration,gpus\n0,,40,10,1\n100,130,150,10,1\n";
    expect_seconds(split_of(trace, ONE_NODE(8), ""), 0, 0, 0, 60);
    expect_seconds(split_of(trace, ONE_NODE(8), "--window 50..200"), 0, 0, 0, 20);
}

TEST(waiting_from_before_the_export_is_not_taken_for_room)
{
    text_buffer rows = {0};
    text_append(test_arena(), &rows, "submit,start,duration,gpus\n0,9003000,60,8\n");
    for (int at = 9000000; at < 9003000; at += 100)
        text_append(test_arena(), &rows, "%d,%d,100,8\n", at, at);
    expect_seconds(split_of(rows.items, ONE_NODE(8), ""), 0, 3000, 0, 0);
}

TEST(a_record_that_lacks_starts_is_not_split)
{
    const cJSON *split =
        split_of("submit,start,duration,gpus\n0,,100,8\n0,100,10,1\n", ONE_NODE(8), "");
    ASSERT_NEAR(json_number(split, "jobs"), 0);
    ck_assert(cJSON_IsNull(json_get(split, "room")));
}

TEST(a_kubernetes_site_is_not_sent_to_slurms_tools)
{
    worked_inputs("job_id,submit,start,duration,gpus,state\n1#1,0,0,60,8,PREEMPTED\n"
                  "2,60,600,60,8,COMPLETED\n1,60,1200,90,8,COMPLETED\n",
                  ONE_NODE(8));
    const char *said =
        run_ok("fleetsim validate trace.csv --json; fleetsim validate trace.csv -p skip");
    ASSERT_HOLDS(said, "untrusted");
    ck_assert_ptr_null(strstr(said, "import-slurm"));
}

enum { JOBS = 40, SECONDS = 400, GPUS = 8 };

struct drawn {
    int submit, start, duration, limit, gpus;
};

static int draw(uint64_t *state, int below)
{
    return (int)((*state = random_branch(*state, 1)) % (uint64_t)below);
}

/* 0 for no room, 1 for brief room and 2 for room, as docs/validate.md defines them. */
static int part_at(const int *used, const struct drawn *job, int second)
{
    for (int at = second; at <= second + job->limit && at < job->start; at++)
        if (used[at] + job->gpus > GPUS)
            return at > second;
    return 2;
}

TEST_ROUNDS(the_split_equals_a_count_of_every_second, 10)
{
    uint64_t state = (uint64_t)round;
    struct drawn jobs[JOBS];
    int used[2 * SECONDS] = {0};
    text_buffer rows = {0};
    text_append(test_arena(), &rows, "submit,start,duration,time_limit,gpus\n");
    for (struct drawn *job = jobs; job < jobs + JOBS; job++) {
        job->submit = draw(&state, SECONDS);
        job->start = job->submit + draw(&state, SECONDS / 2);
        job->duration = 1 + draw(&state, 30);
        job->limit = job->duration + draw(&state, 30);
        job->gpus = 1 + draw(&state, GPUS);
        for (int at = job->start; at < job->start + job->duration; at++)
            used[at] += job->gpus;
        text_append(test_arena(), &rows, "%d,%d,%d,%d,%d\n", job->submit, job->start, job->duration,
                    job->limit, job->gpus);
    }
    double parts[3] = {0};
    for (const struct drawn *job = jobs; job < jobs + JOBS; job++)
        for (int second = job->submit; second < job->start; second++)
            parts[part_at(used, job, second)]++;
    expect_seconds(split_of(rows.items, ONE_NODE(8), "--window all"), 0, parts[0], parts[1],
                   parts[2]);
}
