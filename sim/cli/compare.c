#include "report/text/compare.h"
#include "base/error.h"
#include "cli/details.h"
#include "cli/progress.h"
#include "cli/repeat.h"
#include "cli/results_folder.h"
#include "report/html/report.h"
#include "report/text/compare_markdown.h"
#include "study/capacity/headroom.h"
#include "study/results/results.h"
#include "study/run/load_scale.h"
#include "study/validate/validate.h"
#include "traces/load.h"
#include "traces/summary.h"

#include <stdio.h>

extern const struct command compare_command;

static const struct option_spec OPTIONS[] = {
    {"output", 'o', "DIR", "write report.html, results.json, and each policy's CSV files"},
    {"deploy", 0, NULL, "print the Slurm or Kueue lines that would deploy each policy"},
    {"price", 0, "PRICE",
     "of a GPU-hour in the report and teams.csv (default: the cluster file's)"},
    {"json", 0, NULL, "print results.json in place of the table"},
    {"markdown", 0, NULL, "print a summary in Markdown in place of the table"},
    {"note", 0, "TEXT", "a caution for the top of the report, such as what is modelled"},
    {0},
};

static const struct results *describe(struct invocation *invocation,
                                      const struct comparison *comparison,
                                      const target_list *targets, fsim_error *error)
{
    cJSON *results = results_document(invocation->arena, comparison);
    const struct progress *progress = progress_begin(invocation, "Trying other loads");
    bool described = validation_summarize(invocation->arena, comparison, results, error) &&
                     headroom_add(invocation->arena, comparison, targets, progress, results, error);
    progress_end(progress);
    const struct results *typed = described ? results_read(invocation->arena, results) : NULL;
    invocation->target_missed = typed && headroom_all_miss(typed);
    return typed;
}

static void print_results(const struct invocation *invocation, const struct comparison *comparison,
                          const struct results *results)
{
    struct arena *arena = invocation->arena;
    const settings *given = &invocation->given;
    if (settings_switch(given, "json"))
        puts(json_print(arena, results->json));
    else if (settings_switch(given, "markdown"))
        fputs(compare_markdown(arena, results, settings_text(given, "note")), stdout);
    else
        fputs(compare_text(details_view(invocation, settings_text(given, "output")), comparison,
                           results),
              stdout);
}

static bool compare(struct invocation *invocation, const struct study *study,
                    const struct policy_set *policy_set, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    target_list targets = {0};
    if (!targets_read(arena, &invocation->given, "target", &targets, error))
        return false;
    const char *path = settings_text(&invocation->given, "output");
    struct output_folder *folder =
        path ? output_folder_open(arena, path, "results.json", error) : NULL;
    if (path && !folder)
        return false;
    struct records *records = records_create(arena, folder, policy_set->stacks.count);
    struct recorder recorder = records_recorder(records);
    const struct progress *progress = progress_begin(invocation, "Replaying");
    const struct comparison *comparison =
        compare_run(arena, study, policy_set, folder ? &recorder : NULL, progress, error);
    progress_end(progress);
    const struct results *results =
        comparison ? describe(invocation, comparison, &targets, error) : NULL;
    if (!results)
        return false;
    if (folder) {
        const char *page = report_of_comparison(arena, comparison, results, records,
                                                repeat_origin(&compare_command, invocation));
        if (!results_folder_save(arena, folder, results,
                                 showback_of_replays(arena, comparison, records), page, error))
            return false;
    }
    command_warn(invocation, &results->about->warnings);
    print_results(invocation, comparison, results);
    return true;
}

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const settings *given = &invocation->given;
    text_list stacks = settings_all(arena, given, "policy");
    struct study study;
    struct policy_set policy_set;
    if (settings_switch(given, "json") && settings_switch(given, "markdown"))
        return error_input(error, "--json and --markdown both print the results: choose one");
    if (settings_switch(given, "deploy") && settings_switch(given, "markdown"))
        return error_input(error, "--deploy adds to the table, which --markdown replaces");
    if (!study_load(arena, &invocation->operands, given, &study, error) ||
        !policy_set_choose(arena, &study, &stacks, &policy_set, error))
        return false;
    return compare(invocation, &study, &policy_set, error);
}

const struct command compare_command = {
    .name = "compare",
    .operands = "TRACE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Replay a job history under several policies, side by side",
    .examples = "  fleetsim compare sacct.txt\n"
                "  fleetsim compare jobs.csv -c cluster.json -o results\n"
                "  fleetsim compare jobs.csv -c cluster.json -p today=fairshare+backfill+quota \\\n"
                "      -p plan=today+expiry:idle=1h+lend:reclaim=10m\n",
    .options = {POLICY_SET_OPTIONS, OPTIONS, DETAILS_OPTIONS, HEADROOM_OPTIONS, STUDY_OPTIONS,
                DEMAND_OPTIONS, REGISTRY_OPTIONS, SIGNAL_OPTIONS, TRACE_OPTIONS},
    .run = run,
};
