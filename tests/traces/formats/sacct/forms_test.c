/* The same jobs in whatever way an export was made or saved, and rows that hold the delimiter. */
#include "support/reading.h"

static const char CLEAN[] =
    "JobID|JobName|User|Submit|Start|Elapsed|Timelimit|State|AllocTRES|NodeList\n"
    "11|träin|u1|2026-03-14T09:00:00|2026-03-14T09:10:00|01:00:00|1-00:00:00|COMPLETED|"
    "cpu=8,gres/gpu=2,mem=62.50G,node=2|n[2,4]\n"
    "11.batch|batch||2026-03-14T09:10:00|2026-03-14T09:10:00|01:00:00||COMPLETED|"
    "cpu=4,gres/gpu=1,node=1|n2\n"
    "12_3|bash|u2|2026-03-04T13:00:00|2026-03-04T13:00:05|05:30|UNLIMITED|CANCELLED by 1002|"
    "cpu=4,gres/gpu=4,mem=8G,node=2|n1,x7\n";

/* Each a filter of the clean file. */
static const char *const SAVED[] = {
    "tr '|' ';'",
    "tr '|' '\\t'",
    "tr '|' ,",
    "sed 's/|/@@/g'",
    "sed 's/$/|/'",
    "sed 's/|/\",\"/g; s/.*/\"&\"/'",
    "sed 's/|/ | /g'",
    "sed 's/$/\\r/'",
    "tr '\\n' '\\r'",
    "{ printf '\\357\\273\\277'; cat; }",
    "iconv -f UTF-8 -t UTF-16",
    "gzip",
    "sed '1y/ABCDEFGHIJKLMNOPQRSTUVWXYZ/abcdefghijklmnopqrstuvwxyz/; s/COMPLETED/Completed/'",
    "sed '1s/JobID/Job ID/; 1s/Timelimit/TIME_LIMIT/'",
    "{ printf 'March jobs\\n$ sacct -P -o JobID,User,Submit,AllocTRES\\n\\n'; cat; }",
    "sed 'G; 2s/$/|||||||||/'",
    "sed '2asacct: warning: the database was slow'",
    "sed 's/^11|/11.0|/'",
    "sed '$aTotal|||||01:05:30||||'",
    "{ IFS= read -r header; echo \"$header\"; tac; }",
    "sed -E 's/([0-9])T([0-9])/\\1 \\2/g'",
    "sed -E 's,2026-03-(..)T,\\1/03/2026 ,g'",
    "sed -E 's,2026-03-(..)T,3/\\1/2026 ,g'",
    "sed -E 's,2026-03-(..)T,\\1.03.2026 ,g'",
};

TEST_ROUNDS(an_export_survives_being_saved, COUNT_OF(SAVED))
{
    write_file("clean.txt", CLEAN);
    const char *got = run_ok("cat clean.txt | %s | fleetsim convert -", SAVED[round]);
    ck_assert_str_eq(got, run_ok("fleetsim convert clean.txt"));
    struct csv_file jobs = parse_csv(got);
    ASSERT_COLUMN(jobs, "submit", "1772629200,1773478800");
    ASSERT_COLUMN(jobs, "gpus", "4,2");
}

#define HEADER "JobID|JobName|User|Submit|Elapsed|AllocTRES|SubmitLine\n"

TEST(a_fragment_is_never_a_job)
{
    const char *text = HEADER "1|a|b|c|u1|100|01:00|gres/gpu=1|sbatch --wrap=a|b\n"
                              "2|two\nlines|u2|100|01:00|gres/gpu=2|sbatch --wrap=a\n3\n4 b\n"
                              "5|end||u3|100|01:00|gres/gpu=3|\n"
                              "6|\"quoted|u4|100|01:00|gres/gpu=4|echo \"\n";
    struct csv_file jobs = converted(text, "");
    ASSERT_COLUMN(jobs, "job_id", "1,2,5,6");
    ASSERT_COLUMN(jobs, "user", "u1,u2,u3,u4");
    ASSERT_COLUMN(jobs, "gpus", "1,2,3,4");
    ck_assert_str_eq(csv_cell(&jobs, 0, "name"), "a|b|c");
    ASSERT_NEAR(number_at(inspected(text, ""), "trace/rows"), 4);
}

TEST(a_row_with_two_readings_is_refused)
{
    ASSERT_HOLDS(refusal("JobID|JobName|User|Comment|Submit|Elapsed|AllocTRES\n"
                         "1|a|b|c|d|100|01:00|gres/gpu=1\n",
                         ""),
                 "two ways");
}

TEST(a_bad_row_is_located_or_counted)
{
    const char *text = HEADER "1|a|u1|100|01:00|gres/gpu=1|\n2|a|u1|100|1x:00|gres/gpu=1|\n"
                              "3|a|u1|100|01:00|gres/gpu=-1|\n4|a|u1|100|01:";
    ASSERT_HOLDS(refusal(text, ""), "trace.txt:3: Elapsed: '1x:00'");
    const cJSON *result = inspected(text, "--skip-bad-rows");
    ASSERT_NEAR(number_at(result, "trace/rows"), 4);
    ASSERT_NEAR(number_at(result, "trace/jobs"), 1);
}

TEST(fixed_width_serves_where_it_cut_nothing_that_is_needed)
{
    struct csv_file jobs =
        converted("JobID    JobName     Submit  Elapsed      State        AllocTRES \n"
                  "------- -------- ---------- -------- ---------- ---------------- \n"
                  "1       my long+ 1700000000 01:00:00 CANCELLED+ cpu=1,gres/gpu=2 \n"
                  "1.batch    batch 1700000000 01:00:00  CANCELLED cpu=1,gres/gpu=2 \n",
                  "");
    ASSERT_COLUMN(jobs, "gpus", "2");
    ASSERT_COLUMN(jobs, "state", "CANCELLED");
}

TEST(xdmods_columns_need_no_header)
{
    struct csv_file jobs =
        converted("5|5|lab|gpu|normal|nlp|users|100|u1|1001|100|100|160|220|00:01:00|0:0|COMPLETED|"
                  "5|4|4|8G|cpu=4,gres/gpu=5,node=5|cpu=4,gres/gpu=5,node=5|01:00:00|"
                  "cpn-f13-[03-04]-[01-02],x7|a|b\n",
                  "");
    ASSERT_COLUMN(jobs, "team", "nlp");
    ASSERT_COLUMN(jobs, "name", "a|b");
    ASSERT_COLUMN(jobs, "node_list", "cpn-f13-[03-04]-[01-02],x7");
    ASSERT_HOLDS(run_ok("fleetsim inspect trace.txt --details"), "5 GPUs on 5 nodes");
}

#define XDMOD_ROW(id, tres)                                                                        \
    id "|" id                                                                                      \
       "|lab|gpu|normal|nlp|users|100|u1|1001|100|100|160|220|00:01:00|0:0|COMPLETED|1|4|4|"       \
       "8G|" tres "|01:00:00|n1|x\n"

TEST(xdmods_columns_are_known_whatever_comes_first)
{
    static const char *const FIRST[] = {XDMOD_ROW("4", "|"), XDMOD_ROW("4", "|cpu=4,node=1"),
                                        "Jobs of March, lab||||\n" XDMOD_ROW("4", "|")};
    for (size_t i = 0; i < COUNT_OF(FIRST); i++) {
        const char *text = arena_format(test_arena(), "%s" XDMOD_ROW("5", "|gres/gpu=2"), FIRST[i]);
        struct csv_file jobs = converted(text, "");
        ASSERT_COLUMN(jobs, "gpus", "0,2");
    }
}

TEST(what_follows_the_last_job_is_no_part_of_its_name)
{
    static const char *const AFTER[] = {
        "Total||01:00||", "||01:00||", "Total: 1 job",
        "Sum|60",         "```",       "sacct: error: connection lost"};
    for (size_t i = 0; i < COUNT_OF(AFTER); i++) {
        const char *text = arena_format(
            test_arena(), "JobID|Submit|Elapsed|AllocTRES|JobName\n1|9|01:00|gres/gpu=1|a\n%s\n\n",
            AFTER[i]);
        struct csv_file jobs = converted(text, "");
        ASSERT_COLUMN(jobs, "name", "a");
    }
}

TEST(ids_that_were_saved_as_floats_are_jobs_and_their_steps_are_not)
{
    struct csv_file jobs = converted("JobID,JobIDRaw,User,Submit,Elapsed,AllocTRES\n"
                                     "1.0,1.0,u1,100,01:00,gres/gpu=1\n"
                                     "1.0,1.0,,100,01:00,gres/gpu=1\n"
                                     "1.1,1.1,,100,01:00,gres/gpu=1\n"
                                     "2_1,3.0,u1,100,01:00,gres/gpu=2\n",
                                     "");
    ASSERT_COLUMN(jobs, "job_id", "1,2_1");
    ASSERT_COLUMN(jobs, "raw_id", ",3");
    jobs = converted("JobID|Submit|Elapsed|AllocTRES\n1.0|9|01:00|gres/gpu=1\n"
                     "1.0|9|01:00|gres/gpu=1\n2.0|9|01:00|gres/gpu=2\n",
                     "");
    ASSERT_COLUMN(jobs, "job_id", "1,2");
    jobs = converted("JobID|User|Submit|Elapsed|AllocTRES\n1|u|9|01:00|gres/gpu=1\n"
                     "1.0|u|10|00:30|gres/gpu=1\n",
                     "");
    ASSERT_COLUMN(jobs, "job_id", "1");
}

TEST(a_job_whose_id_was_rewritten_as_a_number_is_no_step)
{
    static const char *const IDS[] = {"9.77669E+05", "977.669", "1.977.669"};
    for (size_t i = 0; i < COUNT_OF(IDS); i++) {
        const char *text = arena_format(
            test_arena(), "JobID|User|Submit|Elapsed|AllocTRES\n%s|u|9|01:00|gres/gpu=1\n", IDS[i]);
        ASSERT_HOLDS(refusal(text, ""), "if a spreadsheet rewrote it");
    }
}

TEST(a_time_of_0_begins_no_run_of_fifty_years)
{
    const char *text = "JobID|Submit|Start|End|Elapsed|State|AllocTRES\n"
                       "1|1700000000|0|1700000000|19675-22:13:20|CANCELLED|gres/gpu=1\n"
                       "2|1700000000|1970-01-01T01:00:00|0|19675-22:13:20|RUNNING|gres/gpu=1\n"
                       "3|1700000000|None|1700000000|19675-22:13:20|FAILED|gres/gpu=1\n"
                       "4|1700000000|1700000010|1700000070|49710-06:28:15|FAILED|gres/gpu=1\n";
    struct csv_file jobs = converted(text, "");
    ASSERT_COLUMN(jobs, "duration", "60");
    ASSERT_HOLDS(refusal("JobID|Submit|Start|Elapsed|AllocTRES\n1|0|1700000000|01:00|cpu=1\n", ""),
                 "Submit: '0' is not a time");
}

static const char *const RECORDED_RELEASES[] = {"24.11", "26.05"};

TEST_ROUNDS(real_dumps_of_later_releases_agree_in_text_and_json, COUNT_OF(RECORDED_RELEASES))
{
    const char *dump =
        arena_format(test_arena(), "%s/%s", source_path("tests/traces/formats/sacct/releases"),
                     RECORDED_RELEASES[round]);
    struct csv_file jobs =
        parse_csv(run_ok("fleetsim convert '%s.txt.gz' | grep -v PENDING", dump));
    ASSERT_COLUMN(jobs, "gpus", "2,1,1,1,1,2,1,1,1,1");
    ASSERT_COLUMN(jobs, "name", "typed,arr,arr,arr,unl,steps,het,het,requeued,running");
    ASSERT_COLUMN(jobs, "starts_with", round ? ",,,,,,,7+0,," : ",,,,,,,5+0,,");
    /* The jobs that were running grew between the two dumps, and the text has no Reservation. */
    const char *common = "grep -v RUNNING | cut -d, -f1-41";
    const char *text = run_ok("fleetsim convert '%s.txt.gz' | %s", dump, common);
    ck_assert_str_eq(run_ok("{ echo '[ann@login ~]$ sacct --json'; echo 'sacct: warning: slow';"
                            " gzip -dc '%s.json.gz'; } | fleetsim convert - | %s",
                            dump, common),
                     text);
}

/* Made up in the layouts of the data parsers: 21.08 and 22.05; 23.02; 23.11 to 25.11; and with
 * numbers in quotes. Each gives the task's number, the limit, an instant, and the state. */
static const char *const RELEASES[][4] = {
    {"3", "90", "1700000060", "'FAILED'"},
    {"{'set': true, 'infinite': false, 'number': 3}",
     "{'set': true, 'infinite': false, 'number': 90}", "1700000060", "'FAILED'"},
    {"{'set': true, 'infinite': false, 'number': 3}",
     "{'set': true, 'infinite': false, 'number': 90}",
     "{'set': true, 'infinite': false, 'number': 1700000060}", "['FAILED', 'LAUNCH_FAILED']"},
    {"'3'", "'90'", "'1700000060'", "'FAILED'"},
};

TEST_ROUNDS(json_of_every_release_gives_the_same_jobs, COUNT_OF(RELEASES))
{
    const char *const *parts = RELEASES[round];
    char *text = arena_format(
        test_arena(),
        "{'meta': {'slurm': {}}, 'jobs': [{'job_id': 9, 'array': {'job_id': 7, 'task_id': %s},"
        " 'time': {'submission': 1700000000, 'limit': %s, 'start': %s, 'elapsed': 600},"
        " 'state': {'current': %s}, 'tres': {'allocated': [{'type': 'mem', 'count': 2048},"
        " {'type': 'gres', 'name': 'gpu', 'count': 2}]},"
        " 'steps': [{'step': {'name': 'batch'}, 'tres': {'requested': {'total':"
        " [{'type': 'gres', 'name': 'gpuutil', 'count': 70}]}}}]},"
        " {'job_id': 10, 'array': {'job_id': '0', 'task_id': {'set': false, 'number': 0}},"
        " 'time': {'submission': 1700000001, 'start': 1700000001, 'elapsed': 5,"
        " 'limit': {'set': false, 'infinite': true, 'number': 0}}}], 'errors': []}",
        parts[0], parts[1], parts[2], parts[3]);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    struct csv_file jobs = converted(text, "");
    ASSERT_COLUMN(jobs, "job_id", "7_3,10");
    ASSERT_COLUMN(jobs, "start", "1700000060,1700000001");
    ASSERT_COLUMN(jobs, "time_limit", "5400,");
    ASSERT_COLUMN(jobs, "state", "FAILED,");
    ASSERT_COLUMN(jobs, "gpus", "2,0");
    ASSERT_COLUMN(jobs, "mem_gb", "2,");
    ASSERT_COLUMN(jobs, "gpu_util_peak", "70,");
    text[strlen(text) / 2] = '\0';
    ASSERT_HOLDS(refusal(text, "--skip-bad-rows"), "trace.txt:1:");
}

TEST(the_colours_of_grep_change_nothing)
{
    write_file("plain.txt",
               "JobID|State|Partition|Submit|Start|Elapsed|ReqTRES|NodeList\n"
               "1|COMPLETED|big|1700000000|1700000000|01:00:00|gres/gpu=1|n1\n"
               "2|CANCELLED|big|1700000000|1700000600|20:00|gres/gpu=1|None assigned\n");
    run_ok("grep --color=always -E 'State|big|None assigned' plain.txt >red.txt");
    ASSERT_HOLDS(read_file("red.txt"), "\x1b[");
    ck_assert_str_eq(run_ok("fleetsim convert red.txt"), run_ok("fleetsim convert plain.txt"));
    const cJSON *results = parse_json(run_ok("fleetsim compare red.txt -p fifo --json"));
    ASSERT_NEAR(json_number(json_get(results, "trace"), "gpu_hours"), 1);
}
