/* `collect`, on the stand-in of tests/support/fake-slurm, and the folder as an input. */
#include "fleetsim/fleetsim.h"
#include "support/slurm_site.h"

#include <stdlib.h>
#include <string.h>

#define PERIOD "--from 2026-03-01 --to 2026-03-07 --piece 2d"
#define FIELDS                                                                                     \
    "JobID|JobIDRaw|Cluster|User|Account|Partition|Submit|Eligible|Start|End|Elapsed|Timelimit|"   \
    "State|NodeList|ReqTRES|AllocTRES|Comment|AdminComment|Constraints|JobName|SubmitLine\n"
#define TRES "cpu=1,gres/gpu=1,node=1"
#define ALL_FILES "find site -type f -exec gzip -dcf {} +"

enum { MARCH = 1772323200, HOUR = 3600, NONE = -1000 };

static const char *instant(int hour)
{
    return hour == NONE ? "Unknown" : arena_format(test_arena(), "%d", MARCH + hour * HOUR);
}

static void append(const char *path, const char *text)
{
    write_file(path, arena_format(test_arena(), "%s%s", read_file(path), text));
}

/* In hours from 1 March. `typed` has the cells from Comment on. */
static void add_job(int id, int submit, int start, int end, const char *state, const char *typed)
{
    int hours = start == NONE ? 0 : (end == NONE ? 144 : end) - start;
    append(
        "bin/sacct.txt",
        arena_format(test_arena(),
                     "%d|%d|lab|u%d|vision|train|%s|%s|%s|%s|%d-%02d:00:00|9-00:00:00|%s|%s|" TRES
                     "|%s|%s\n",
                     id, id, id % 2 + 1, instant(submit), instant(submit), instant(start),
                     instant(end), hours / 24, hours % 24, state,
                     start == NONE ? "None assigned" : "n1", start == NONE ? "" : TRES, typed));
}

#define PLAIN "|||train|sbatch train.sh"

/* A recorded site, with a job every six hours and some that cross the edges of the pieces. */
static void make_site(const char *release)
{
    run_ok("cp -r '%s/site' bin && chmod -R u+w bin && for p in sacct scontrol sacctmgr sshare id; "
           "do ln -s '%s' bin/$p; done",
           recording(release), source_path("tests/support/fake-slurm"));
    setenv("PATH", run_ok("printf %%s \"$PWD/bin:$PATH\""), 1);
    setenv("TZ", "UTC0", 1);
    write_file("bin/sacct.txt", FIELDS);
    add_job(1, -200, -190, 10, "COMPLETED", PLAIN);
    add_job(2, 40, 41, 100, "COMPLETED", PLAIN);
    add_job(3, 30, 31, 50, "REQUEUED", PLAIN);
    add_job(3, 50, 97, 99, "COMPLETED", PLAIN);
    add_job(4, 45, 46, NONE, "RUNNING", PLAIN);
    add_job(5, 47, NONE, NONE, "PENDING", PLAIN);
    for (int i = 0; i < 23; i++)
        add_job(10 + i, 6 * i + 2, 6 * i + 2, 6 * i + 3, "COMPLETED", PLAIN);
}

static void make_usual_site(void)
{
    make_site("release-24.11");
}

static void set(const char *file, const char *key, const char *value)
{
    run_ok("sed -i 's#^%s .*#%s = %s#' bin/%s.txt", key, key, value, file);
}

static struct outcome collect(const char *options)
{
    return run_shell("rm -f bin/calls && fleetsim collect -o site %s", options);
}

static const char *collect_ok(const char *options)
{
    struct outcome outcome = collect(options);
    ck_assert_msg(!outcome.status, "%s%s", outcome.out, outcome.err);
    return outcome.out;
}

/* The dates that the last run asked sacct for. */
static const char *asked(void)
{
    return run_ok(
        "sed -n 's/.* -S 2026-\\([^:]*\\):.* -E 2026-\\([^:]*\\):.*/\\1..\\2/p' bin/calls | "
        "xargs echo -n");
}

static const cJSON *results_of(const char *arguments)
{
    return parse_json(run_ok("fleetsim compare %s --replicas 0 --json", arguments));
}

static const char *printed(const cJSON *document, const char *key)
{
    return json_print(test_arena(), json_get(document, key));
}

static void assert_all_jobs(void)
{
    ck_assert_str_eq(run_ok("fleetsim convert -q site"),
                     run_ok("fleetsim convert -q bin/sacct.txt"));
}

TEST_ROUNDS(the_folder_has_the_jobs_of_one_export_and_the_cluster_of_the_dumps, 2)
{
    make_site(round ? "release-26.05" : "release-24.11");
    struct outcome outcome = collect(PERIOD);
    ck_assert_int_eq(outcome.status, 0);
    ASSERT_HOLDS(outcome.err, "jobs, 2026-03-03 00:00 to 2026-03-05 00:00 UTC: 13 (66%)");
    ASSERT_HOLDS(outcome.out, "of 2 users, and 2 nodes with 16 GPUs");
    ck_assert_str_eq(asked(), "03-01T00..03-03T00 03-03T00..03-05T00 03-05T00..03-07T00");
    ck_assert_int_eq(strstr(read_file("bin/calls"), "topoconf") != NULL, round);
    ck_assert_str_eq(run_ok("grep -vE '^(id|sacct|sshare|s[a-z]* (-. )*show) ' bin/calls | cat"),
                     "");
    assert_all_jobs();
    ck_assert_str_eq(run_ok("fleetsim import-slurm -q site | sed '/description/d'"),
                     run_ok("fleetsim import-slurm -q $(ls bin/*.txt | grep -v -e sacct%s) | "
                            "sed '/description/d'",
                            round ? " -e topology" : ""));
}

TEST(no_typed_secret_is_stored_or_shown)
{
    make_usual_site();
    add_job(50, 1, 1, 2, "COMPLETED",
            "SECRET|SECRET JS1:Short SECRET|a\\bb|\"my run --key SECRET|sbatch -d afterok:1 "
            "--export=K=SECRET --comment SECRET --wrap=a\\bSECRET\\n"
            "9\\b9\\blab\\bSECRET\\n\\nJobID\\n\t SECRET");
    add_job(51, 1, 1, 2, "COMPLETED", "|SECRET||K=SECRET|sbatch -C a\\bb x.sh -p SECRET");
    append("bin/sacct.txt", "51.0|51.0|lab||vision||1772326800|1772326800|1772326800|1772330400|"
                            "01:00:00||COMPLETED|n1||" TRES "||||SECRET|srun -w SECRET\n");
    append("bin/config.txt", "JobCompLoc = https://a:SECRET@b\nProfileInfluxDBPass = SECRET\n"
                             "PrioritySiteFactorParameters = SECRET\nYetToCome = SECRET\n");
    write_file("bin/slurmdbd.txt", "SlurmDBD configuration:\nStoragePass = SECRET\n");
    run_ok(
        "sed -i 's/^   CurrentWatts.*/&\\n   Reason=SECRET [SECRET@1772323300]\\n          SECRET"
        "\\n   Comment=SECRET\\n\\nSECRET\\n   Extra=SECRET/' bin/nodes.txt && "
        "sed -i 's/^   MaxStartDelay.*/&\\n   Comment=SECRET/' bin/reservations.txt");
    struct outcome outcome = run_shell("umask 0 && fleetsim collect -o site " PERIOD " 2>&1");
    ck_assert_int_eq(outcome.status, 0);
    ASSERT_HOLDS(outcome.out, "2 nodes with 16 GPUs");
    const char *stored = run_ok(ALL_FILES);
    ck_assert_ptr_null(strstr(stored, "SECRET"));
    ck_assert_ptr_null(strstr(outcome.out, "SECRET"));
    ASSERT_HOLDS(stored, "\ta|b\tJS1:Short\t my run\tsbatch --dependency=afterok:1\n");
    ASSERT_HOLDS(stored, "Reason=withheld [root@1772323300]\n\nNodeName=n2");
    ck_assert_str_eq(run_ok("find site -perm /077"), "");
    ck_assert_str_eq(run_ok("fleetsim convert -q site | grep -c '^\\(9\\|50\\|51\\),'"), "2\n");
}

/* Else a folder would lose a setting that the importer has learnt to read. */
TEST(every_setting_that_the_importer_names_is_kept)
{
    make_usual_site();
    collect_ok(PERIOD);
    ck_assert_str_eq(run_ok("cat '%s'/*.c | tr -cs A-Za-z_ '\\n' | sort -u >words && "
                            "grep ' = ' bin/config.txt | grep -vxFf site/site/config.txt | "
                            "cut -d' ' -f1 | grep -xFf words | xargs",
                            source_path("traces/cluster/slurm")),
                     "AuthInfo\n");
}

static const struct {
    const char *script, *told;
} FAULTS[] = {
    {"echo 'sacct: error: Connection refused SECRET' >&2; exit 1", "sacct: Connection refused"},
    {"echo \"$format\" | sed \"s/,/$delimiter/g\"; echo 'sacct: error: SECRET' >&2; exit 0",
     "'TZ=UTC sacct -a -D -S 2026-03-03T00:00:00 -E 2026-03-05T00:00:00' shows it"},
    {"echo \"$format\" | sed \"s/,/$delimiter/g\"; printf SECRET; exit 0", "is cut short"},
    {"echo JobID; echo '1|SECRET'; exit 0", "in another form"},
    {"exit 0", "in another form"},
    {"kill $$", "ended by signal 15"},
};

static void fail_at(int hour, const char *script)
{
    write_file("bin/before", arena_format(test_arena(), "if [ $from = %s ]; then %s; fi\n",
                                          instant(hour), script));
}

TEST_ROUNDS(a_failed_piece_is_a_gap_until_the_next_run_fills_it, COUNT_OF(FAULTS))
{
    make_usual_site();
    fail_at(48, FAULTS[round].script);
    struct outcome outcome = collect(PERIOD " 2>&1");
    ck_assert_int_eq(outcome.status, 3);
    ASSERT_HOLDS(outcome.out, FAULTS[round].told);
    ck_assert_ptr_null(strstr(outcome.out, "SECRET"));
    ck_assert_ptr_null(strstr(run_ok(ALL_FILES), "SECRET"));
    ck_assert_str_eq(run_ok("ls -A site/jobs | wc -l"), "2\n");
    outcome = run_shell("fleetsim compare site");
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_HOLDS(outcome.err, "the jobs of 2026-03-03 00:00 to 2026-03-05 00:00 UTC are missing");
    run_ok("rm bin/before");
    collect_ok("");
    ck_assert_str_eq(asked(), "03-02T23..03-05T00");
    assert_all_jobs();
}

TEST(a_silent_command_is_given_up)
{
    make_usual_site();
    write_file("bin/before", "exec sleep 100\n");
    ASSERT_HOLDS(collect(PERIOD " --timeout 10ms").out, "sacct gave no answer");
}

TEST(a_killed_run_a_lost_piece_and_a_cut_one_are_all_refused)
{
    make_usual_site();
    fail_at(96, "kill -9 $PPID");
    collect(PERIOD " || true");
    ASSERT_HOLDS(run_shell("fleetsim inspect site").err, "03-05 00:00 to 2026-03-07 00:00 UTC are");
    run_ok("rm bin/before");
    collect_ok("");
    ck_assert_str_eq(run_ok("ls -A site/jobs | wc -l"), "3\n");
    run_ok("truncate -s -9 site/jobs/20260301*");
    ck_assert_int_eq(run_shell("fleetsim convert site").status, 2);
    run_ok("rm site/jobs/20260301*");
    ASSERT_HOLDS(run_shell("fleetsim convert site").err, "03-01 00:00 to 2026-03-03 00:00 UTC are");
    collect_ok("--from 2026-03-03");
    ck_assert_str_eq(asked(), "");
    run_ok("fleetsim convert site");
}

TEST(a_query_that_is_too_wide_is_halved_and_old_warnings_are_no_failure)
{
    make_usual_site();
    write_file("bin/before", "echo \"$program: error: Ignoring ControlMachine\" >&2\n"
                             "[ $((to - from)) -le 86400 ] || "
                             "echo 'sacct: error: Too wide of a date range in query' >&2\n");
    collect_ok("--from 2026-03-01 --to 2026-03-07 --piece 4d");
    ASSERT_HOLDS(asked(), "03-01T00..03-05T00 03-01T00..03-03T00 03-01T00..03-02T00 03-02T00..");
    assert_all_jobs();
}

TEST(a_later_run_learns_how_the_unfinished_jobs_went_and_keeps_purged_events)
{
    make_usual_site();
    write_file("bin/events.txt",
               "Cluster|NodeName|TimeStart|TimeEnd|State\n"
               "lab|n1|1772323300|1772323400|DOWN\nlab|n2|1772323500|Unknown|DOWN\n");
    collect_ok("--from 2026-03-01 --to 2026-03-06");
    run_ok("sed -i '/^[45]|/d' bin/sacct.txt");
    add_job(4, 45, 46, 150, "FAILED", PLAIN);
    add_job(5, 47, 151, 152, "COMPLETED", PLAIN);
    write_file("bin/events.txt",
               "Cluster|NodeName|TimeStart|TimeEnd|State\nlab|n2|1772323500|1772323600|DOWN\n");
    collect_ok("--to 2026-03-08");
    ck_assert_str_eq(asked(), "03-05T23..03-08T00");
    assert_all_jobs();
    ck_assert_str_eq(read_file("site/site/events.txt"),
                     "Cluster|NodeName|TimeStart|TimeEnd|State\nlab|n2|1772323500|1772323600|DOWN\n"
                     "lab|n1|1772323300|1772323400|DOWN\n");
}

TEST(a_failed_dump_is_named_in_every_result_and_an_earlier_one_stands)
{
    static const char *const FAILING = "case \"$*\" in *qos) echo Refused >&2; exit 1;; esac\n";
    make_usual_site();
    write_file("bin/before", FAILING);
    struct outcome outcome = collect(PERIOD);
    ck_assert_int_eq(outcome.status, 3);
    ASSERT_HOLDS(outcome.out, "The QOS: Refused");
    ASSERT_HOLDS(printed(results_of("site -p today"), "cluster"), "the QOS, which could not be");
    run_ok("rm bin/before");
    collect_ok("");
    write_file("bin/before", FAILING);
    ck_assert_int_eq(collect("").status, 3);
    ck_assert_ptr_null(strstr(printed(results_of("site -p today"), "cluster"), "collected"));
    ck_assert_str_eq(read_file("site/site/qos.txt"), read_file("bin/qos.txt"));
}

TEST(the_users_own_settings_reach_only_the_dates_that_they_type)
{
    make_usual_site();
    write_file("bin/before", "env | grep -E '^(S[A-Z]*_|TZ|LC_ALL)' | sort >bin/environment\n");
    run_ok("env -i PATH=\"$PATH\" TZ=EST5 LC_ALL=POSIX SACCT_FORMAT=x SLURM_TIME_FORMAT=relative "
           "SLURM_CLUSTERS=x SCONTROL_FEDERATION=1 SLURM_CONF=mine fleetsim collect -o site "
           "--from 2026-03-01 --to 2026-03-02T00:00Z");
    ck_assert_str_eq(asked(), "03-01T05..03-02T00");
    ck_assert_str_eq(
        read_file("bin/environment"),
        "LC_ALL=C\nSACCT_LOCAL=1\nSCONTROL_ALL=1\nSCONTROL_LOCAL=1\nSLURM_BITSTR_LEN=0\n"
        "SLURM_CONF=mine\nSLURM_TIME_FORMAT=%s\nTZ=UTC0\n");
}

TEST(a_time_may_be_one_ago)
{
    static const char *const FORMS[] = {"2d", "now-2days", "'48 hours ago'"};
    make_usual_site();
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        run_ok("rm -rf site && fleetsim collect -o site --from %s", FORMS[i]);
        const cJSON *period =
            json_get(parse_json(read_file("site/fleetsim-collect.json")), "period");
        ASSERT_NEAR(json_number(period, "to") - json_number(period, "from"), 48 * HOUR);
    }
}

static const struct {
    const char *file, *key, *value, *told;
    bool in_results;
} LACKS[] = {
    {"config", "AccountingStorageTRES", "cpu,mem", "does not record jobs' gres/gpu,", true},
    {"config", "AccountingStorageTRES", "gres/gpu,gres/gpu:h100", ": gres/gpu:nvidia_a100_80gb",
     true},
    {"config", "GresTypes", "gpu,shard", "does not record jobs' gres/shard", true},
    {"config", "JobAcctGatherType", "jobacct_gather/none", "set JobAcctGatherType="},
    {"config", "PrivateData", "nodes", "the cluster is inferred", true},
    {"slurmdbd", "PrivateData", "events", "PrivateData hid", true},
    {"slurmdbd", "PurgeJobAfter", "1 hours*", "PurgeJobAfter of 1 hours, so", true},
};

TEST_ROUNDS(it_says_what_the_site_lacks, COUNT_OF(LACKS))
{
    make_usual_site();
    write_file("bin/slurmdbd.txt",
               "SlurmDBD configuration:\nPrivateData = none\nPurgeJobAfter = NONE\n");
    ck_assert_ptr_null(strstr(collect_ok(PERIOD " && rm -r site"), "PrivateData"));
    set(LACKS[round].file, LACKS[round].key, LACKS[round].value);
    ASSERT_HOLDS(collect_ok(PERIOD), LACKS[round].told);
    const char *results = json_print(test_arena(), results_of("site -p fifo"));
    ck_assert_int_eq(strstr(results, LACKS[round].told) != NULL, LACKS[round].in_results);
}

TEST(an_old_sacct_is_asked_only_for_its_fields_and_a_silence_is_told)
{
    make_usual_site();
    run_ok("sed -i 's/|[^|]*$//' bin/sacct.txt");
    const char *out = collect_ok("--from 2026-03-01 --to 2026-03-12 --piece 11d");
    ASSERT_HOLDS(out, "does not record submit lines");
    ASSERT_HOLDS(out, "no record of a job submitted from 2026-03-06 14:00 to 2026-03-12 00:00 UTC");
    assert_all_jobs();
}

TEST(with_no_slurmdbd_there_is_still_the_cluster)
{
    make_usual_site();
    set("config", "AccountingStorageType", "(null)");
    struct outcome outcome = collect(PERIOD);
    ck_assert_int_eq(outcome.status, 3);
    ASSERT_HOLDS(outcome.err, "run slurmdbd");
    ASSERT_HOLDS(run_shell("fleetsim compare site").err, "run slurmdbd");
    ck_assert_double_eq(
        json_number(json_get(results_of("bin/sacct.txt -c site -p today"), "cluster"), "gpus"), 16);
}

TEST(one_users_jobs_never_pass_for_the_sites)
{
    make_usual_site();
    write_file("bin/slurmdbd.txt",
               "PrivateData = none\nSlurmDBD configuration:\nPrivateData = jobs\n");
    ck_assert_int_eq(collect(PERIOD).status, 3);
    ASSERT_HOLDS(run_shell("fleetsim compare site").err, "PrivateData hides other users' jobs");
    run_ok("fleetsim inspect site/own-jobs");
    write_file("bin/level.txt", "Operator\n");
    ASSERT_HOLDS(collect_ok(""), "from users, but not from you");
    ck_assert_str_eq(asked(), "03-01T00..03-04T00 03-04T00..03-07T00");
    assert_all_jobs();
}

TEST(bad_usage_writes_nothing)
{
    static const char *const REFUSALS[][2] = {
        {"", "needs a folder"},
        {"-o bin", "holds files that were not collected"},
        {"-o site --from 30", "would be in 1970"},
        {"-o site --from soon", "--from: "},
        {"-o site --from 1d --to 2d", "must lie before"},
        {"-o site --piece 0", "a second or more"},
        {"-o site --match x", "needs --prometheus"},
    };
    make_usual_site();
    for (size_t i = 0; i < COUNT_OF(REFUSALS); i++) {
        struct outcome outcome = run_shell("fleetsim collect %s", REFUSALS[i][0]);
        ck_assert_int_eq(outcome.status, 2);
        ASSERT_HOLDS(outcome.err, REFUSALS[i][1]);
    }
    ASSERT_HOLDS(run_shell("PATH=/nowhere '%s' collect -o site", build_path("fleetsim")).err,
                 "on a login node");
    run_ok("test ! -e site");
    collect_ok(PERIOD);
    ASSERT_HOLDS(run_shell("flock site fleetsim collect -o site").err, "another fleetsim");
    ASSERT_HOLDS(run_shell("fleetsim inspect site bin/sacct.txt").err, "takes no other beside it");
    set("config", "ClusterName", "other");
    ASSERT_HOLDS(collect("").err, "holds the cluster 'lab', and this is 'other'");
    run_ok("sed -i 's/\"slurm\"/\"other\"/' site/fleetsim-collect.json");
    ASSERT_HOLDS(run_shell("fleetsim inspect site").err, "a later release");
}

static void assert_window(const cJSON *results, int from, int to)
{
    ASSERT_NEAR(json_number(json_get(results, "window"), "from"), MARCH + from * HOUR);
    ASSERT_NEAR(json_number(json_get(results, "window"), "to"), MARCH + to * HOUR);
}

TEST(the_window_is_the_period_less_the_ends_of_which_there_is_no_record)
{
    make_usual_site();
    collect_ok(PERIOD);
    assert_window(results_of("site -p today"), 0, 144);
    collect_ok("--from 2026-03-02 --to 2026-03-04");
    assert_window(results_of("site -p today"), 24, 72);
    run_ok("rm -r site && sed -i '/^[145]|/d' bin/sacct.txt");
    ASSERT_HOLDS(collect_ok("--from 2026-02-01 --to 2026-04-01 --piece 30d"),
                 "from 2026-02-01 00:00 to 2026-03-01 02:00 UTC, so results begin after that");
    ck_assert_ptr_null(strstr(printed(results_of("site -p today"), "warnings"), "2026-02-01"));
    assert_window(results_of("site -p today"), 2, 135);
}

TEST(every_command_takes_the_folder_and_options_override_it)
{
    make_usual_site();
    collect_ok(PERIOD);
    run_ok("mkdir site/usage && fleetsim import-slurm site -o cluster.json");
    write_file("site/usage/a.csv", "job_id,gpu_util\n2,50\n");
    write_file("other.csv", "job_id,gpu_util\n2,70\n");
    const cJSON *results = results_of("site -p today");
    ASSERT_HOLDS(printed(results, "warnings"), "GPU use was not fetched for the whole period");
    ck_assert_str_eq(printed(results, "policies"),
                     printed(results_of("bin/sacct.txt -c cluster.json --usage site/usage -p today "
                                        "--window 2026-03-01..2026-03-07"),
                             "policies"));
    ASSERT_HOLDS(printed(results, "inputs"), "site/site");
    ASSERT_HOLDS(run_ok("fleetsim convert site --usage other.csv | grep ^2,"), ",70");
    ck_assert_ptr_null(
        strstr(printed(results_of("site -p today --usage other.csv"), "inputs"), "a.csv"));
    write_file("small.json", "{\"nodes\": [{\"names\": \"n1\", \"gpus\": 4}]}");
    ASSERT_NEAR(json_number(json_get(results_of("site -c small.json -p fifo"), "cluster"), "gpus"),
                4);
    ASSERT_HOLDS(run_ok("fleetsim inspect site --json"), "site/site");
    run_ok("fleetsim validate site --replicas 0 || test $? = 1");
    run_ok("fleetsim size site -p today --replicas 0 --target 'wait.p95<=9d'");
    run_ok("fleetsim convert site --anonymize -o shared.csv && "
           "fleetsim compare shared.csv -c shared.cluster.json -p today --replicas 0");
}

TEST(the_library_takes_the_folder_too)
{
    make_usual_site();
    collect_ok(PERIOD);
    fsim_error error;
    fsim_request *request = fsim_request_create();
    ck_assert(fsim_request_add_trace(request, "site", &error) &&
              fsim_request_set(request, "policy", "today", &error) &&
              fsim_request_set(request, "replicas", "0", &error));
    fsim_result *result = fsim_compare(request, &error);
    ck_assert_msg(result, "%s", error.cause);
    ck_assert_str_eq(printed(parse_json(fsim_result_json(result)), "policies"),
                     printed(results_of("site -p today"), "policies"));
    fsim_result_destroy(result);
    fsim_request_destroy(request);
}

TEST(baselines_and_sweeps_notice_a_change_within_the_folder)
{
    make_usual_site();
    collect_ok(PERIOD);
    run_ok("fleetsim compare site -p today --replicas 0 -o site/out && cp -r site other && "
           "fleetsim check site/out --require 'wait.p95<=9d' --save baseline.json && "
           "sed -i 's/\\(PriorityType *=\\).*/\\1 priority\\/basic/' other/site/config.txt");
    write_file("study.json", "{\"traces\": [\"site\", \"other\"], \"policies\": \"today\", "
                             "\"options\": {\"replicas\": 0}}");
    const char *sweep = "fleetsim sweep -q study.json -o site/sweep >/dev/null";
    const char *first = run_ok("%s && ls site/sweep/cells", sweep);
    ck_assert_str_eq(run_ok("%s && ls site/sweep/cells", sweep), first);
    ASSERT_HOLDS(read_file("site/sweep/sweep.csv"), "fairshare");
    ASSERT_HOLDS(read_file("site/sweep/sweep.csv"), "fifo");
    add_job(50, 1, 1, 2, "COMPLETED", PLAIN);
    collect_ok("--from 2026-03-01 && rm site/jobs/20260301* && fleetsim collect -o site");
    ck_assert_str_ne(run_ok("%s && ls site/sweep/cells", sweep), first);
    ASSERT_HOLDS(run_shell("fleetsim compare site -p today --replicas 0 -o site/out >/dev/null && "
                           "fleetsim check site/out --baseline baseline.json")
                     .err,
                 "of another trace");
}
