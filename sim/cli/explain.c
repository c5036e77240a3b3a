#include "report/explain/explain.h"
#include "cli/command.h"

#include <stdio.h>

static const struct option_spec OPTIONS[] = {
    {"policy", 'p', "LABEL", "only under this policy; may be repeated"},
    {"json", 0, NULL, "print the story as JSON"},
    {0},
};

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const char *const *operands = invocation->operands.items;
    text_list labels = settings_all(arena, &invocation->given, "policy");
    const struct story *story = explain_read(arena, operands[0], operands[1], &labels, error);
    if (story && settings_switch(&invocation->given, "json"))
        puts(json_print(arena, explain_document(arena, story)));
    else if (story)
        fputs(explain_text(arena, story), stdout);
    return story;
}

const struct command explain_command = {
    .name = "explain",
    .operands = "DIR JOB",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Tell one job's story under each policy: why it waited, where it ran, what it used",
    .examples = "  fleetsim compare jobs.csv -c cluster.json -o results\n"
                "  fleetsim explain results 1234\n"
                "  fleetsim explain results 1234 -p today --json\n",
    .options = {OPTIONS},
    .run = run,
};
