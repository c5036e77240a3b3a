#include "report/text/validate.h"
#include "base/error.h"
#include "cli/details.h"
#include "cli/progress.h"
#include "study/validate/validate.h"
#include "traces/load.h"
#include "traces/summary.h"

#include <stdio.h>

static const struct option_spec OPTIONS[] = {
    {"policy", 'p', "[LABEL=]STACK",
     "the policy to check (default: your site's own, or else a guess)"},
    {"json", 0, NULL, "print the check as JSON"},
    {0},
};

static bool choose_stack(struct invocation *invocation, const struct study *study,
                         struct policy_set *policy_set, fsim_error *error)
{
    text_list stacks = settings_all(invocation->arena, &invocation->given, "policy");
    if (!stacks.count)
        return policy_set_of_baseline(invocation->arena, study, policy_set, error);
    if (stacks.count == 1)
        return policy_set_choose(invocation->arena, study, &stacks, policy_set, error);
    error_input(error, "validate checks one stack, and several were given");
    return error_remedy(error, "give the site's policy with one -p, as in -p fairshare+backfill");
}

static const struct validation *validate(struct invocation *invocation, const struct study *study,
                                         const struct policy_set *policy_set, fsim_error *error)
{
    struct occupancy simulated;
    struct recorder recorder = occupancy_recorder(&simulated);
    const struct progress *progress = progress_begin(invocation, "Replaying");
    const struct comparison *comparison =
        compare_run(invocation->arena, study, policy_set, &recorder, progress, error);
    progress_end(progress);
    const struct validation *validation =
        comparison ? validation_make(invocation->arena, comparison, &simulated, error) : NULL;
    if (comparison && !validation)
        error_locate(error, invocation->operands.items[0], 0);
    return validation;
}

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    struct study study;
    struct policy_set policy_set;
    if (!study_load(arena, &invocation->operands, &invocation->given, &study, error) ||
        !choose_stack(invocation, &study, &policy_set, error))
        return false;
    const struct validation *validation = validate(invocation, &study, &policy_set, error);
    if (!validation)
        return false;
    command_warn(invocation, &validation->results->about->warnings);
    if (settings_switch(&invocation->given, "json"))
        puts(json_print(arena, validation_document(arena, validation)));
    else
        fputs(validate_text(details_view(invocation, NULL), validation), stdout);
    return true;
}

const struct command validate_command = {
    .name = "validate",
    .operands = "TRACE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Check that the simulation gives the waits that your scheduler recorded",
    .examples =
        "  fleetsim validate sacct.txt\n"
        "  fleetsim validate sacct.txt -c cluster.json\n"
        "  fleetsim validate jobs.csv -c cluster.json -p fairshare+backfill --window +7d..\n",
    .options = {OPTIONS, DETAILS_OPTIONS, STUDY_OPTIONS, REGISTRY_OPTIONS, SIGNAL_OPTIONS,
                TRACE_OPTIONS},
    .run = run,
};
