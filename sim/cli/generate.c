#include "traces/generate/generate.h"
#include "base/output_folder.h"
#include "cli/command.h"
#include "traces/formats/csv/write.h"

#include <stdio.h>
#include <string.h>

static const struct option_spec OPTIONS[] = {
    {"output", 'o', "DIR", "write trace.csv and cluster.json (default: print the trace)"},
    {0},
};

static bool write_folder(struct arena *arena, const char *path, const struct trace *trace,
                         const struct recipe *recipe, fsim_error *error)
{
    struct output_folder *folder = output_folder_open(arena, path, "trace.csv", error);
    struct output *jobs = folder ? output_folder_file(arena, folder, "trace.csv", error) : NULL;
    const char *cluster =
        arena_format(arena, "%s\n", json_print(arena, generate_cluster(arena, recipe)));
    return jobs && trace_write(arena, trace, jobs, error) &&
           output_folder_save(arena, folder, "cluster.json", cluster, error) &&
           output_folder_commit(folder, error);
}

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    struct recipe recipe;
    if (!recipe_read(&invocation->given, &recipe, error))
        return false;
    const struct trace *trace = generate_trace(arena, &recipe, error);
    if (!trace)
        return false;
    const char *path = settings_text(&invocation->given, "output");
    if (!path || !strcmp(path, "-"))
        return trace_write(arena, trace, output_open(arena, NULL, error), error);
    if (!write_folder(arena, path, trace, &recipe, error))
        return false;
    if (!settings_switch(&invocation->given, "quiet"))
        printf("Wrote a synthetic trace.csv and cluster.json to %s: %s jobs in %lld days on %s "
               "GPUs.\n",
               text_printable(arena, path), number_grouped((double)trace->jobs.count, 0).text,
               (long long)recipe.days, number_grouped((double)recipe.gpus, 0).text);
    return true;
}

const struct command generate_command = {
    .name = "generate",
    .operands = "",
    .summary = "Make up a job history and a cluster, to try fleetsim on",
    .examples = "  fleetsim generate -o demo\n"
                "  fleetsim generate --gpus 4096 --days 90 --load 1.1 --seed 7 -o large\n",
    .options = {OPTIONS, GENERATE_OPTIONS},
    .run = run,
};
