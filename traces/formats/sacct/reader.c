/* Slurm's accounting records, in any form that sacct exports. docs/sacct.md has the rules. */
#include "base/error.h"
#include "traces/formats/sacct/layout.h"
#include "traces/formats/sacct/sacct.h"

#include <string.h>
#include <strings.h>

enum { MOST_SHARES_PER_GPU = 1000000, MOST_NAMED = 8 };

/* A job that is still running this long past its limit was lost by slurmdbd. */
static const fsim_time RUNAWAY = FSIM_DAY;

/* By their beginnings, since fixed width may cut them. */
static const char KNOWN_STATES[] = " BOOT_FAIL CANCELLED COMPLETED COMPLETING DEADLINE FAILED "
                                   "NODE_FAIL OUT_OF_MEMORY PENDING PREEMPTED REQUEUED RESIZING "
                                   "REVOKED RUNNING SUSPENDED TIMEOUT";

/* The lines above a dump in JSON, such as a banner or sacct's own warnings; -1 if there is none. */
static int lines_above_json(const struct reading *reading, const char *head)
{
    const char *line = head;
    for (int lines = 0; *line && lines < MOST_TITLE_LINES; lines++) {
        if (sacct_json_detect(line)) {
            const char *above = arena_text_n(reading->file_scratch, head, (size_t)(line - head));
            return sacct_text_detect(reading, above) ? -1 : lines;
        }
        line += strcspn(line, "\n");
        line += *line != '\0';
    }
    return -1;
}

static bool detect(const struct reading *reading, const char *path, const char *head)
{
    (void)path;
    return lines_above_json(reading, head) >= 0 || sacct_text_detect(reading, head);
}

static bool begin(struct reading *reading, fsim_error *error)
{
    struct sacct_dump *dump = NEW(reading->scratch, struct sacct_dump);
    reading->state = dump;
    reading->trace->has_dates = true;
    *dump = (struct sacct_dump){.reading = reading,
                                .clusters = names_create(reading->scratch),
                                .submit_lines = names_create(reading->scratch),
                                .chosen_cluster = settings_text(reading->given, "slurm-cluster")};
    names_add(dump->submit_lines, "");
    if (settings_text(reading->given, "map")) {
        error_input(error, "this is a sacct export, and --map does not apply to one");
        return error_remedy(error, "leave it out; or add --format csv, to read a plain table "
                                   "in which every row is a job");
    }
    return settings_integer(reading->given, "shards-per-gpu", 1, MOST_SHARES_PER_GPU,
                            &dump->shards_per_gpu, error) &&
           settings_integer(reading->given, "mps-per-gpu", 1, MOST_SHARES_PER_GPU,
                            &dump->mps_per_gpu, error);
}

static bool read_file(struct reading *reading, struct input *input, fsim_error *error)
{
    if (!reading->state && !begin(reading, error))
        return false;
    const char *head = input_peek(input, INPUT_HEAD_BYTES);
    int above = lines_above_json(reading, head);
    bool is_json = above >= 0 || head[strspn(head, " \t\n")] == '{';
    for (; above > 0; above--)
        sacct_take_message(reading->trace, input_line(input, NULL));
    return (is_json ? sacct_json_read : sacct_text_read)(reading->state, input, error);
}

static bool check_clusters(const struct sacct_dump *dump, fsim_error *error)
{
    struct arena *arena = dump->reading->scratch;
    text_list names = {0};
    for (int i = 0; i < names_count(dump->clusters); i++) {
        if (dump->chosen_cluster &&
            !strcasecmp(names_text(dump->clusters, i), dump->chosen_cluster))
            return true;
        PUSH(arena, names, names_text(dump->clusters, i));
    }
    if (dump->chosen_cluster && !names.count)
        return error_input(error, "--slurm-cluster was given, but no row names its Cluster");
    if (dump->chosen_cluster)
        return text_unknown(error, "Slurm cluster", dump->chosen_cluster, &names);
    if (names.count <= 1)
        return true;
    error_input(error, "the jobs are of %zu clusters, which share no queue: %.500s", names.count,
                text_join(arena, &names, ", "));
    error_remedy(error, "pick one, as in --slurm-cluster %s", names.items[0]);
    return error_locate(error, dump->reading->trace->inputs.items[0].path, 0);
}

static void warn_of_states(struct trace *trace, struct arena *arena)
{
    text_list unknown = {0};
    for (int i = 1; i < names_count(trace->states) && unknown.count < MOST_NAMED; i++)
        if (!strstr(KNOWN_STATES, arena_format(arena, " %s", names_text(trace->states, i))))
            PUSH(arena, unknown, names_text(trace->states, i));
    if (unknown.count)
        text_note(trace->arena, &trace->warnings, "jobs in unknown states were kept: %s",
                  text_join(arena, &unknown, ", "));
}

static void warn_of_unfinished(struct trace *trace)
{
    size_t running = 0, runaway = 0;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        running += job->unfinished && !job->never_started;
        runaway += job->unfinished && job->duration > fsim_after(job->time_limit, RUNAWAY);
    }
    if (running)
        text_note(trace->arena, &trace->assumptions,
                  "Jobs that were still running are replayed for their time so far: %zu.", running);
    if (runaway)
        text_note(trace->arena, &trace->warnings,
                  "jobs are recorded as running a day or more past their limits (%zu), and count "
                  "in full; 'sacctmgr show runawayjobs' closes such records",
                  runaway);
}

static void report(const struct sacct_dump *dump)
{
    struct trace *trace = dump->reading->trace;
    if (trace->jobs.count && !dump->names_gpus)
        text_note(trace->arena, &trace->warnings,
                  "no row names a GPU, so every job is read as CPU-only: export AllocTRES, and see "
                  "that AccountingStorageTRES in slurm.conf has gres/gpu");
    if (dump->model_assumed)
        text_note(trace->arena, &trace->assumptions,
                  "With no ReqTRES, a job is taken to need the type of GPU that it was given.");
    if (dump->impossible_figures)
        text_note(trace->arena, &trace->warnings,
                  "figures of use were out of range, and left out: %zu", dump->impossible_figures);
    warn_of_states(trace, dump->reading->scratch);
    warn_of_unfinished(trace);
}

static bool finish(struct reading *reading, fsim_error *error)
{
    struct sacct_dump *dump = reading->state;
    if (!check_clusters(dump, error))
        return false;
    sacct_reconcile(dump);
    if (!sacct_check_zones(dump, error) || !sacct_make_jobs(dump, error))
        return false;
    report(dump);
    return true;
}

const struct reader sacct_reader = {"sacct", detect, read_file, finish};
