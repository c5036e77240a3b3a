#include "base/error.h"
#include "cli/command.h"
#include "traces/formats/csv/write.h"
#include "traces/load.h"
#include "traces/nodelist.h"
#include "traces/transform/anonymize.h"

#include <stdio.h>
#include <string.h>

static const struct option_spec OPTIONS[] = {
    {"output", 'o', "FILE", "where to write (default: standard output)"},
    {"cluster", 'c', "FILE", "the cluster, for its class rules and its GPUs"},
    {"anonymize", 0, NULL, "replace ids and names, and leave out other text"},
    {"cluster-output", 0, "FILE", "for the anonymized cluster (default: beside the output)"},
    {0},
};

static void warn_of_dropped(struct trace *trace)
{
    for (size_t i = 0; i < trace->tallies.count; i++) {
        const struct tally *tally = &trace->tallies.items[i];
        if (tally->fate == ROW_DROPPED)
            text_note(trace->arena, &trace->warnings, "left out %s of %s rows: %s",
                      number_grouped((double)tally->rows, 0).text,
                      number_grouped((double)trace->rows, 0).text, tally->cause);
    }
}

/* Converting drops rows and anonymizing drops names, so neither may replace a file that it read. */
static bool spares_inputs(const settings *given, const struct trace *trace, const char *path,
                          fsim_error *error)
{
    for (size_t i = 0; i < trace->inputs.count; i++)
        if (!command_spares_input(path, trace->inputs.items[i].path, error))
            return false;
    return command_spares_input(path, settings_text(given, "cluster"), error);
}

/* jobs.csv has its cluster in jobs.cluster.json. NULL if there is none to write, or no place. */
static const char *cluster_target(struct arena *arena, const settings *given,
                                  const struct cluster *cluster)
{
    const char *named = settings_text(given, "cluster-output");
    const char *output = settings_text(given, "output");
    if (named || !settings_switch(given, "anonymize") || !cluster || !output ||
        !strcmp(output, "-") || text_starts_with(output, "/dev/"))
        return named;
    size_t stem = strlen(output) - (text_ends_with(output, ".csv") ? strlen(".csv") : 0);
    return arena_format(arena, "%.*s.cluster.json", (int)stem, output);
}

static bool check_targets(const struct invocation *invocation, const struct cluster *cluster,
                          const char *cluster_path, fsim_error *error)
{
    const settings *given = &invocation->given;
    const char *output = settings_text(given, "output");
    if (cluster_path && !(settings_switch(given, "anonymize") && cluster))
        return error_input(error, "--cluster-output needs --anonymize and -c");
    return !command_same_file(cluster_path, output ? output : "-") ||
           error_input(error, "the trace and the cluster cannot both go to '%s'", cluster_path);
}

static bool write_files(struct invocation *invocation, struct trace *trace,
                        const struct cluster *cluster, const char *cluster_path, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    struct output *jobs = output_open(arena, settings_text(&invocation->given, "output"), error);
    struct output *site = jobs && cluster_path ? output_open(arena, cluster_path, error) : NULL;
    if (!jobs || (cluster_path && !site))
        return false;
    if (settings_switch(&invocation->given, "anonymize")) {
        struct aliases *aliases = anonymize_trace(trace, cluster);
        if (site)
            output_format(site, "%s\n", json_print(arena, anonymize_cluster(aliases, cluster)));
        else if (cluster)
            text_note(arena, &trace->warnings,
                      "the cluster file no longer matches; --cluster-output writes one that does");
    }
    command_warn(invocation, &trace->warnings);
    return trace_write(arena, trace, jobs, error) && (!site || output_close(site, error));
}

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const settings *given = &invocation->given;
    const struct cluster *cluster;
    if (!trace_load_cluster(arena, &invocation->operands, given, &cluster, error))
        return false;
    const char *cluster_path = cluster_target(arena, given, cluster);
    if (!check_targets(invocation, cluster, cluster_path, error))
        return false;
    struct trace *trace = trace_load(arena, &invocation->operands, given, cluster, error);
    if (!trace || !spares_inputs(given, trace, settings_text(given, "output"), error) ||
        !spares_inputs(given, trace, cluster_path, error) ||
        (settings_switch(given, "anonymize") && !node_lists_check(arena, trace, error)))
        return false;
    warn_of_dropped(trace);
    for (size_t i = 0; !settings_switch(given, "quiet") && i < trace->assumptions.count; i++)
        fprintf(stderr, "note: %s\n", text_printable(arena, trace->assumptions.items[i]));
    return write_files(invocation, trace, cluster, cluster_path, error);
}

const struct command convert_command = {
    .name = "convert",
    .operands = "TRACE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Write any job history as fleetsim's own CSV, anonymized if you wish",
    .examples = "  fleetsim convert sacct.txt --timezone Europe/Oslo -o jobs.csv\n"
                "  fleetsim convert log.csv --map gpus=Nodes*8,duration=Minutes*60\n"
                "  fleetsim convert sacct.txt -c cluster.json --anonymize -o shared.csv\n",
    .options = {OPTIONS, TRACE_OPTIONS},
    .run = run,
};
