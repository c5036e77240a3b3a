#include "base/error.h"
#include "base/folder.h"
#include "cli/details.h"
#include "cli/progress.h"
#include "cli/repeat.h"
#include "cli/report_folder.h"
#include "cli/results_folder.h"
#include "report/text/advice.h"
#include "study/results/envelope.h"
#include "study/run/load_scale.h"
#include "study/sweep/digest.h"
#include "traces/load.h"
#include "traces/summary.h"

#include <stdio.h>
#include <string.h>

extern const struct command advise_command;

static const struct option_spec OPTIONS[] = {
    {"output", 'o', "DIR", "write report.html, advice.json and the comparison; keep the replays"},
    {"deploy", 0, NULL, "print the Slurm or Kueue configuration for each step"},
    {"json", 0, NULL, "print advice.json in place of the answer"},
    {"markdown", 0, NULL, "print the answer in Markdown"},
    {"note", 0, "TEXT", "a caution for the top of the report, such as what is modelled"},
    {0},
};

struct outputs {
    struct arena *arena;
    struct output_folder *folder;
    struct records *records;
    struct recorder recorder;
};

static const struct recorder *recorder_for(void *context, size_t options)
{
    struct outputs *outputs = context;
    outputs->records = records_create(outputs->arena, outputs->folder, options);
    outputs->recorder = records_recorder(outputs->records);
    return &outputs->recorder;
}

/* A kept replay is named by its stack, its draw and its rules, so these may change between runs. */
static bool shapes_replays(const char *option)
{
    for (const struct option_spec *spec = OPTIONS; spec->name; spec++)
        if (!strcmp(spec->name, option))
            return false;
    return !text_is_among(option, "threads quiet replicas offer target require no-guardrails "
                                  "growth without price currency copies details");
}

/* Another build may replay differently, so its replays do not count. */
static const char *journal_terms(const struct invocation *invocation, const struct study *study,
                                 fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const char *build = digest_file(arena, "/proc/self/exe", error);
    cJSON *inputs = json_document(arena);
    text_list parts = {0};
    if (!build)
        return NULL;
    document_add_inputs(inputs, study->trace, study->cluster);
    document_add_plugins(inputs, study->registry);
    PUSH(arena, parts, build);
    PUSH(arena, parts, json_print(arena, inputs));
    for (size_t i = 0; i < invocation->given.count; i++) {
        const struct setting *option = &invocation->given.items[i];
        if (shapes_replays(option->name))
            PUSH(arena, parts, arena_format(arena, "%s=%s", option->name, option->value));
    }
    return digest_texts(arena, &parts);
}

static bool write_files(const struct invocation *invocation, const struct outputs *outputs,
                        const struct advice *advice, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    EACH_PROPOSAL (advice, proposal) {
        const struct cluster *cluster = proposal_cluster_file(advice, proposal);
        if (cluster &&
            !output_folder_save(
                arena, outputs->folder, folder_path(arena, proposal->label, "cluster.json"),
                arena_format(arena, "%s\n", json_print(arena, cluster->document)), error))
            return false;
    }
    const char *page = report_of_advice(arena, advice, outputs->records,
                                        repeat_origin(&advise_command, invocation));
    return output_folder_save(
               arena, outputs->folder, "advice.json",
               arena_format(arena, "%s\n", json_print(arena, advice_document(arena, advice))),
               error) &&
           results_folder_save(arena, outputs->folder, advice->results,
                               showback_of_replays(arena, advice->comparison, outputs->records),
                               page, error);
}

static const struct advice *advise(struct invocation *invocation, const struct study *study,
                                   fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const char *path = settings_text(&invocation->given, "output");
    struct outputs outputs = {arena};
    struct advice_request request = {study, &invocation->given, .context = &outputs};
    if (path) {
        if (!report_folder_open(invocation, "results.json", &outputs.folder, error) ||
            !(request.journal_terms = journal_terms(invocation, study, error)))
            return NULL;
        request.journal_path = folder_path(arena, path, ".replays");
        request.recorder_for = recorder_for;
    }
    request.progress = progress_begin(invocation, "Weighing the options");
    const struct advice *advice = advice_run(arena, &request, error);
    progress_end(request.progress);
    return advice && (!path || write_files(invocation, &outputs, advice, error)) ? advice : NULL;
}

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const settings *given = &invocation->given;
    const char *folder = settings_text(given, "output");
    struct study study;
    if (settings_switch(given, "json") && settings_switch(given, "markdown"))
        return error_input(error, "--json and --markdown both print the advice: choose one");
    const struct advice *advice = study_load(arena, &invocation->operands, given, &study, error)
                                      ? advise(invocation, &study, error)
                                      : NULL;
    if (!advice)
        return false;
    command_warn(invocation, &advice->warnings);
    invocation->target_missed = advice_falls_short(advice);
    if (settings_switch(given, "json"))
        puts(json_print(arena, advice_document(arena, advice)));
    else if (settings_switch(given, "markdown"))
        fputs(advice_markdown(arena, advice, settings_text(given, "note")), stdout);
    else
        fputs(advice_text(details_view(invocation, folder), advice), stdout);
    return true;
}

const struct command advise_command = {
    .name = "advise",
    .operands = "TRACE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Say which change is worth how many GPUs, and whether to buy",
    .examples =
        "  fleetsim advise site -o advice\n"
        "  fleetsim advise jobs.csv -c cluster.json -p today=skip+bestfit+quota \\\n"
        "      --offer nodes=16,price=250000,lead=90d --target 'wait.p95<=1h' --growth 40%/y\n",
    .options = {POLICY_SET_OPTIONS, ADVICE_OPTIONS, OPTIONS, DETAILS_OPTIONS, STUDY_OPTIONS,
                DEMAND_OPTIONS, REGISTRY_OPTIONS, SIGNAL_OPTIONS, TRACE_OPTIONS},
    .run = run,
};
