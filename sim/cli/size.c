#include "study/capacity/size.h"

#include "cli/details.h"
#include "cli/progress.h"
#include "report/text/capacity.h"
#include "study/run/load_scale.h"
#include "traces/load.h"
#include "traces/summary.h"

#include <stdio.h>

static const struct option_spec OPTIONS[] = {
    {"json", 0, NULL, "print the figures at every size tried as JSON"},
    {0},
};

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const settings *given = &invocation->given;
    text_list stacks = settings_all(arena, given, "policy");
    struct study study;
    struct policy_set policy_set;
    if (!study_load(arena, &invocation->operands, given, &study, error) ||
        !policy_set_choose(arena, &study, &stacks, &policy_set, error))
        return false;
    const struct progress *progress = progress_begin(invocation, "Sizing");
    const struct sizes *sizes = size_run(arena, &study, &policy_set, given, progress, error);
    progress_end(progress);
    if (!sizes)
        return false;
    command_warn(invocation, &sizes->warnings);
    if (settings_switch(given, "json"))
        puts(json_print(arena, size_document(arena, sizes)));
    else
        fputs(size_text(details_view(invocation, NULL), sizes), stdout);
    invocation->target_missed = !size_all_found(sizes);
    return true;
}

const struct command size_command = {
    .name = "size",
    .operands = "TRACE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Find the fewest nodes that meet a target under each policy",
    .examples =
        "  fleetsim size jobs.csv -c cluster.json -p today -p today+lend --target 'wait.p95<=1h'\n"
        "  fleetsim size jobs.csv -c cluster.json -p today --load 1.3 --group H100-80 \\\n"
        "      --target 'by_team.*.wait.p95<=4h' --price 2.5\n",
    .options = {POLICY_SET_OPTIONS, SIZE_OPTIONS, OPTIONS, DETAILS_OPTIONS, STUDY_OPTIONS,
                DEMAND_OPTIONS, REGISTRY_OPTIONS, SIGNAL_OPTIONS, TRACE_OPTIONS},
    .run = run,
};
