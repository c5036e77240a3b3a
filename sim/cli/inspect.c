#include "study/inspect/inspect.h"
#include "cli/details.h"
#include "cli/repeat.h"
#include "cli/report_folder.h"
#include "cluster/currency.h"
#include "report/files/teams_csv.h"
#include "report/text/inspect.h"
#include "study/capacity/resize.h"
#include "study/study.h"
#include "traces/cluster/infer/infer.h"
#include "traces/load.h"
#include "traces/summary.h"

#include <stdio.h>

extern const struct command inspect_command;

enum { USUAL_TOP = 10 };

static const struct option_spec OPTIONS[] = {
    {"cluster", 'c', "FILE",
     "the nodes and teams (default: as collected, or inferred from the jobs)"},
    {"window", 0, "FROM..TO|all", "describe only the jobs that were submitted then"},
    {"output", 'o', "DIR", "write report.html, inspect.json and teams.csv"},
    {"price", 0, "PRICE", "the price of a GPU-hour (default: from the cluster file)"},
    CURRENCY_OPTION,
    {"note", 0, "TEXT", "a caution for the top of the report, such as what is modelled"},
    {"json", 0, NULL, "print every figure as JSON, in place of the tables"},
    {"top", 0, "N", "how many teams, users, partitions and jobs a table shows (default: 10)"},
    {0},
};

/* A trace that no cluster can be inferred from is just the kind that needs inspecting. */
static const struct cluster *infer_or_warn(struct arena *arena, struct trace *trace)
{
    fsim_error error = {0};
    const struct cluster *cluster = cluster_infer(arena, trace, &error);
    if (cluster)
        cluster = cluster_infer_outages(arena, trace, cluster, &error);
    if (!cluster)
        text_note(arena, &trace->warnings, "%s", error.cause);
    return cluster;
}

static bool read_window(struct invocation *invocation, struct inspection *subject,
                        fsim_error *error)
{
    struct study study = {.trace = subject->trace};
    bool read = !subject->trace->jobs.count ||
                study_read_window(invocation->arena, &invocation->given, &study, error);
    subject->window = study.window_kind == WINDOW_STATED ? study.window : WHOLE_TRACE;
    if (read && study.window_kind == WINDOW_STATED &&
        text_ends_with(settings_text(&invocation->given, "window"), ".."))
        subject->window.to = FSIM_NEVER; /* the last jobs may start after the last submit */
    subject->period = subject->window;
    if (subject->trace->jobs.count && study.window_kind == WINDOW_PERIOD)
        subject->period.from = study.window.from;
    return read;
}

static bool load_subject(struct invocation *invocation, struct inspection *subject,
                         fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const settings *given = &invocation->given;
    const struct cluster *cluster;
    double *price = NEW(arena, double);
    if (!resize_read_price(given, price, error) ||
        !trace_load_cluster(arena, &invocation->operands, given, &cluster, error) ||
        !currency_choose(given, cluster, &subject->currency, error))
        return false;
    subject->price = isnan(*price) ? NULL : price;
    struct trace *trace = trace_load(arena, &invocation->operands, given, cluster, error);
    if (!trace)
        return false;
    subject->trace = trace;
    subject->cluster = cluster || !trace->jobs.count ? cluster : infer_or_warn(arena, trace);
    subject->registry = registry_load(arena, given, error);
    return subject->registry && trace_choose_signal(trace, given, &subject->signal, error) &&
           read_window(invocation, subject, error);
}

static bool write_files(const struct invocation *invocation, struct output_folder *folder,
                        const struct inspected *found, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const struct showback *showback = showback_of_record(arena, found->subject);
    const char *page =
        report_of_inspection(arena, found, repeat_origin(&inspect_command, invocation));
    return teams_csv_write(arena, folder, &(showback_list){&showback, 1}, found->about->currency,
                           error) &&
           report_folder_save(arena, folder, "inspect.json", found->json, page, error);
}

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    int64_t top = USUAL_TOP;
    struct inspection subject = {0};
    struct output_folder *folder = NULL;
    if (!settings_integer(&invocation->given, "top", 1, INT32_MAX, &top, error) ||
        !report_folder_open(invocation, "inspect.json", &folder, error) ||
        !load_subject(invocation, &subject, error))
        return false;
    subject.split = wait_split_make(arena, subject.trace, subject.cluster, subject.window);
    const struct inspected *found = inspect(arena, &subject);
    if (folder && !write_files(invocation, folder, found, error))
        return false;
    command_warn(invocation, &found->about->warnings);
    if (settings_switch(&invocation->given, "json"))
        puts(json_print(arena, found->json));
    else
        fputs(inspect_text(details_view(invocation, settings_text(&invocation->given, "output")),
                           found, (int)top),
              stdout);
    return true;
}

const struct command inspect_command = {
    .name = "inspect",
    .operands = "TRACE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Show what a job history holds: its load, its waits and its idle GPUs",
    .examples = "  fleetsim inspect sacct.txt\n"
                "  fleetsim inspect sacct.txt --usage dcgm/ -c cluster.json --top 25\n"
                "  fleetsim inspect jobs.csv -o recorded\n"
                "  fleetsim inspect jobs.csv --json\n",
    .options = {OPTIONS, DETAILS_OPTIONS, TRACE_OPTIONS, SIGNAL_OPTIONS, REGISTRY_OPTIONS},
    .run = run,
};
