/* A converted trace, anonymized or not, replays as its source does. */
#include "support/reading.h"

static const char ZOO[] = "tests/traces/formats/sacct/zoo/P-duplicates.txt.gz";

/* All that a comparison decided for each job and each run, without the names. */
static const char *replay_of(const char *arguments)
{
    static const char *const COLUMNS[][2] = {
        {"jobs", "submit"}, {"jobs", "start"},   {"jobs", "end"},     {"jobs", "wait"},
        {"jobs", "gpus"},   {"jobs", "outcome"}, {"runs", "devices"}, {"runs", "slice"}};
    const cJSON *results =
        parse_json(run_ok("fleetsim compare %s --json -o out --replicas 0", arguments));
    text_list parts = {0};
    for (const cJSON *policy = item_at(results, "policies")->child; policy; policy = policy->next) {
        PUSH(test_arena(), parts, printed_at(policy, "ledger"));
        for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
            struct csv_file file = parse_csv(read_file(arena_format(
                test_arena(), "out/%s/%s.csv", json_text(policy, "label"), COLUMNS[i][0])));
            PUSH(test_arena(), parts, column_of(&file, COLUMNS[i][1]));
        }
    }
    return text_join(test_arena(), &parts, "\n");
}

/* `cluster` may be NULL. `replay` holds the options of each comparison. */
static void assert_round_trips(const char *source, const char *cluster, const char *replay)
{
    struct arena *arena = test_arena();
    const char *site = cluster ? arena_format(arena, "-c '%s'", cluster) : "";
    const char *input = arena_format(arena, "'%s' %s", source, site);
    const char *wanted = replay_of(arena_format(arena, "%s %s", input, replay));
    run_ok("fleetsim convert %s -o plain.csv", input);
    ck_assert_msg(!strcmp(replay_of(arena_format(arena, "plain.csv %s %s", site, replay)), wanted),
                  "converted, %s replays differently", source);
    run_ok("fleetsim convert %s --anonymize -o shared.csv", input);
    const char *shared = cluster ? "shared.csv -c shared.cluster.json" : "shared.csv";
    ck_assert_msg(!strcmp(replay_of(arena_format(arena, "%s %s", shared, replay)), wanted),
                  "anonymized, %s replays differently", source);
}

TEST(an_export_of_odd_jobs_round_trips)
{
    assert_round_trips(source_path(ZOO), NULL, "");
}

TEST(a_generated_site_round_trips_under_every_headline_policy)
{
    run_ok("fleetsim generate --days 2 --gpus 128 -o site");
    assert_round_trips("site/trace.csv", "site/cluster.json", "");
}

static const struct {
    const char *path, *cluster, *replay;
} PUBLISHED[] = {
    {"slurm/fairshare/sacct.txt", NULL, ""},
    {"sacct/mila-21.08.json", NULL, ""},
    {"alex/jobs.csv", "alex/cluster.json", ""},
    {"openb/openb_pod_list_default.csv", NULL, "-p bestfit"},
    {"swf/NASA-iPSC-1993-3.1-cln.swf.gz", NULL, "-p fifo"},
};

TEST_ROUNDS(published_traces_round_trip, COUNT_OF(PUBLISHED))
{
    const char *path = shared_data_path(PUBLISHED[round].path);
    const char *cluster = PUBLISHED[round].cluster;
    assert_round_trips(path, cluster ? shared_data_path(cluster) : NULL, PUBLISHED[round].replay);
}
