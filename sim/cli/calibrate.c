#include "report/text/calibrate.h"
#include "base/error.h"
#include "base/output.h"
#include "cli/details.h"
#include "cli/progress.h"
#include "traces/load.h"
#include "traces/summary.h"

#include <stdio.h>
#include <string.h>

static const struct option_spec OPTIONS[] = {
    {"output", 'o', "CLUSTER", "write the cluster file, to be edited"},
    {"json", 0, NULL, "print the test and the likely limits as JSON"},
    {0},
};

static bool spares_inputs(const char *path, const struct preamble *about, fsim_error *error)
{
    for (size_t i = 0; i < about->inputs.count; i++)
        if (!command_spares_input(path, about->inputs.items[i].path, error))
            return false;
    return true;
}

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const char *path = settings_text(&invocation->given, "output");
    struct study study;
    if (!study_load(arena, &invocation->operands, &invocation->given, &study, error))
        return false;
    const struct progress *progress = progress_begin(invocation, "Replaying");
    const struct calibration *calibration = calibration_make(arena, &study, progress, error);
    progress_end(progress);
    if (!calibration)
        return false;
    const struct preamble *about = calibration->results->about;
    if (path &&
        (!spares_inputs(path, about, error) ||
         !output_save(arena, path,
                      arena_format(arena, "%s\n", json_print(arena, calibration->file)), error)))
        return false;
    command_warn(invocation, &about->warnings);
    FILE *stream = path && !strcmp(path, "-") ? stderr : stdout;
    if (settings_switch(&invocation->given, "json"))
        fprintf(stream, "%s\n", json_print(arena, calibration_document(arena, calibration)));
    else
        fputs(calibrate_text(details_view(invocation, NULL), calibration), stream);
    return true;
}

const struct command calibrate_command = {
    .name = "calibrate",
    .operands = "TRACE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Guess a cluster file from a job history alone, and test it on later weeks",
    .examples = "  fleetsim calibrate sacct.txt -o cluster.json\n"
                "  fleetsim calibrate sacct.txt -c cluster.json -o calibrated.json\n",
    .options = {OPTIONS, DETAILS_OPTIONS, STUDY_OPTIONS, REGISTRY_OPTIONS, SIGNAL_OPTIONS,
                TRACE_OPTIONS},
    .run = run,
};
