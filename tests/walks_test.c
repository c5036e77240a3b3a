/* The manual's three walks, run as they are written on small sites whose records end now. */
#include "base/random.h"
#include "support/csv_file.h"
#include "support/fake_kubectl.h"
#include "support/worked.h"

#include <ctype.h>
#include <stdlib.h>
#include <time.h>

enum { HOUR = 3600, DAY = 24 * HOUR, DAYS = 22, TEAM_COUNT = 4 };

static const char *const TEAMS[TEAM_COUNT] = {"vision", "speech", "nlp", "robots"};

#define NODES "'nodes': [{'names': 'n[1-8]', 'gpus': 8}]"

/* Four teams that each keep to their own 16 GPUs. */
static const char WALLED[] = "{" NODES ", 'teams': ["
                             "{'name': 'vision', 'floor': 16, 'borrow_limit': 0}, "
                             "{'name': 'speech', 'floor': 16, 'borrow_limit': 0}, "
                             "{'name': 'nlp', 'floor': 16, 'borrow_limit': 0}, "
                             "{'name': 'robots', 'floor': 16, 'borrow_limit': 0}]}";

struct made_up_job {
    long submit, start, duration, gpus;
    const char *team;
};

typedef VECTOR(struct made_up_job) made_up_jobs;

/* Jobs of up to 16 GPUs and a day, with the starts that `stack` gives them on that cluster. Those
 * that would not have ended by now are left out. */
static made_up_jobs make_up_jobs(const char *cluster, const char *stack)
{
    struct arena *arena = test_arena();
    gsl_rng *random = random_create(arena, 1, 0);
    made_up_jobs all = {0}, ended = {0};
    text_buffer rows = {0};
    text_append(arena, &rows, "submit,duration,gpus,team\n");
    for (long at = 0; at < DAYS * DAY; at += 1 + (long)gsl_ran_exponential(random, 1.7 * HOUR)) {
        struct made_up_job job = {at};
        job.duration = 60 + (long)gsl_rng_uniform_int(random, DAY - HOUR);
        job.gpus = 1L << gsl_rng_uniform_int(random, 5);
        job.team = TEAMS[gsl_rng_uniform_int(random, TEAM_COUNT)];
        PUSH(arena, all, job);
        text_append(arena, &rows, "%ld,%ld,%ld,%s\n", at, job.duration, job.gpus, job.team);
    }
    worked_inputs(rows.items, cluster);
    worked_compare(arena_format(arena, "-p real=%s", stack));
    struct csv_file replayed = parse_csv(read_file("out/real/jobs.csv"));
    long origin = time(NULL) - DAYS * DAY;
    for (size_t i = 0; i < all.count; i++) {
        struct made_up_job job = all.items[i];
        job.submit += origin;
        job.start = origin + strtol(csv_cell(&replayed, i, "start"), NULL, 10);
        if (job.start + job.duration < origin + DAYS * DAY)
            PUSH(arena, ended, job);
    }
    return ended;
}

static const char *date_of(time_t instant)
{
    char text[32];
    struct tm date;
    ck_assert(strftime(text, sizeof text, "%FT%TZ", gmtime_r(&instant, &date)));
    return arena_text(test_arena(), text);
}

/* A Slurm with no backfill. Its recording has no dumps, so they are made from its slurm.conf. */
static void prepare_slurm(void)
{
    made_up_jobs jobs = make_up_jobs("{" NODES "}", "fifo+adjacent");
    text_buffer rows = {0};
    text_append(test_arena(), &rows,
                "JobID|JobIDRaw|User|Account|Partition|Submit|Eligible|Start|"
                "End|Timelimit|State|AllocTRES\n");
    for (size_t i = 0; i < jobs.count; i++) {
        struct made_up_job job = jobs.items[i];
        text_append(test_arena(), &rows,
                    "%zu|%zu|%s1|%s|gpu|%ld|%ld|%ld|%ld|%02ld:00:00|COMPLETED|"
                    "cpu=%ld,gres/gpu=%ld,node=%ld\n",
                    i + 1, i + 1, job.team, job.team, job.submit, job.submit, job.start,
                    job.start + job.duration, job.duration / HOUR + 1, job.gpus, job.gpus,
                    (job.gpus + 7) / 8);
    }
    write_file("bin/sacct.txt", rows.items);
    run_ok("cd bin && cp '%s' . && sed '/Name=[ng]/d; s/=/ = /' slurm.conf >config.txt && "
           "sed -n 's/^NodeName.*/& CPUTot=64 State=IDLE Partitions=gpu\\n/p' slurm.conf "
           ">nodes.txt",
           source_path("tests/slurm/recordings/fifo/slurm.conf"));
}

static const char *workload_of(struct made_up_job job, size_t number)
{
    long pods = (job.gpus + 7) / 8;
    char *json = arena_format(
        test_arena(),
        "{'apiVersion': 'kueue.x-k8s.io/v1beta2', 'kind': 'Workload', 'metadata': {'name': 'j%zu', "
        "'uid': 'j%zu', 'namespace': 'q1-%s', 'creationTimestamp': '%s'}, 'spec': {'queueName': "
        "'main', 'podSets': [{'name': 'main', 'count': %ld, 'template': {'spec': {'containers': "
        "[{'resources': {'requests': {'nvidia.com/gpu': '%ld'}}}]}}}]}, 'status': {'conditions': "
        "[{'type': 'Admitted', 'status': 'True', 'lastTransitionTime': '%s'}, {'type': 'Finished', "
        "'status': 'True', 'reason': 'Succeeded', 'lastTransitionTime': '%s'}]}}",
        number, number, job.team, date_of(job.submit), pods, job.gpus / pods, date_of(job.start),
        date_of(job.start + job.duration));
    for (char *at = json; (at = strchr(at, '\''));)
        *at = '"';
    return json;
}

/* The nodes and ClusterQueues of a real Kueue, which are in no cohort. Its own jobs last for only a
 * quarter of an hour. */
static void prepare_kubernetes(void)
{
    made_up_jobs jobs = make_up_jobs(WALLED, "podwise+spread+kueue");
    text_list workloads = {0};
    for (size_t i = 0; i < jobs.count; i++)
        PUSH(test_arena(), workloads, workload_of(jobs.items[i], i));
    fake_kubectl_serve(source_path("tests/kueue/recordings/quota"));
    fake_kubectl_list("workloads", text_join(test_arena(), &workloads, ","));
}

static void prepare_csv(void)
{
    made_up_jobs jobs = make_up_jobs(WALLED, "skip+bestfit+quota");
    text_buffer rows = {0};
    text_append(test_arena(), &rows, "job_id,submit,start,duration,gpus,team\n");
    for (size_t i = 0; i < jobs.count; i++) {
        struct made_up_job job = jobs.items[i];
        text_append(test_arena(), &rows, "%zu,%s,%s,%ld,%ld,%s\n", i + 1, date_of(job.submit),
                    date_of(job.start), job.duration, job.gpus, job.team);
    }
    write_file("work/jobs.csv", rows.items);
}

/* With one space between words, and # for each number and for the unit of a time. */
static const char *form_of(const char *text)
{
    static const char *const UNITS[] = {" s", " min", " h", " d"};
    text_buffer form = {0};
    text_append(test_arena(), &form, " ");
    while (*text) {
        bool is_number = isdigit((unsigned char)text[*text == '-' || *text == '+']);
        char letter = is_number ? '#' : *text == '\n' ? ' ' : *text;
        if (letter != ' ' || form.items[form.count - 1] != ' ')
            text_append(test_arena(), &form, "%c", letter);
        for (text++; is_number && isdigit((unsigned char)text[*text == '.' || *text == ',']);)
            text++;
        for (size_t i = 0; is_number && i < COUNT_OF(UNITS); i++)
            if (text_starts_with(text, UNITS[i]) && !isalpha((unsigned char)text[strlen(UNITS[i])]))
                text += strlen(UNITS[i]);
    }
    return form.items;
}

/* Runs each block of commands, and holds each line of text after it to what that printed, and a
 * sample of CSV to the site's file. Gives all that was printed. */
static const char *walk(const char *page)
{
    text_buffer all = {0};
    const char *printed = "";
    for (const char *at = read_file(source_path(page)), *end; (at = strstr(at, "```"));
         at = end + 3) {
        ck_assert_ptr_nonnull(end = strstr(at + 3, "```"));
        const char *block = arena_text_n(test_arena(), at + 3, (size_t)(end - at - 3));
        text_list parts = text_split(test_arena(), block, '\n');
        if (!strcmp(parts.items[0], "sh")) {
            write_file("block.sh", block + strlen("sh"));
            struct outcome ran =
                run_shell("PATH=$PWD/bin:$PATH && cd work && sh -e ../block.sh 2>&1");
            ck_assert_msg(!ran.status, "%s: %.1500s", block, ran.out);
            printed = ran.out;
            text_append(test_arena(), &all, "%s", printed);
            continue;
        }
        const char *real =
            form_of(strcmp(parts.items[0], "csv") ? printed : read_file("work/jobs.csv"));
        for (size_t i = 1; i < parts.count; i++)
            ASSERT_HOLDS(real, form_of(parts.items[i]));
    }
    return all.items;
}

static const struct {
    const char *page;
    void (*prepare)(void);
    const char *advised, *action;
} WALKS[] = {
    {"docs/from-slurm.md", prepare_slurm, "backfill",
     "Let short jobs fill the gaps, as Slurm's backfill does.\n"},
    {"docs/from-kubernetes.md", prepare_kubernetes, "lend", "\"cohortName\""},
    {"docs/from-csv.md", prepare_csv, "lend", "Lend teams' unused GPUs"},
};

TEST_ROUNDS(a_walk_leads_from_the_export_to_the_decision_and_its_check, COUNT_OF(WALKS))
{
    /* Whatever a page says, it must not reach a Slurm that is installed here. */
    run_ok("mkdir bin work && for p in sacct scontrol sacctmgr sshare; do ln -s '%s' bin/$p; done",
           source_path("tests/support/fake-slurm"));
    WALKS[round].prepare();
    const char *printed = walk(WALKS[round].page);
    const char *advised =
        json_text(parse_json(read_file("work/advice/advice.json")), "recommended");
    ASSERT_HOLDS(printed, "Verdict: trusted.");
    ck_assert_pstr_eq(advised, WALKS[round].advised);
    ASSERT_HOLDS(printed, WALKS[round].action);
    ASSERT_HOLDS(form_of(printed), "From ### to ###,");
}
