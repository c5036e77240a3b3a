#include "report/text/notes.h"

#include "report/files/mig_parted.h"
#include "report/format.h"
#include "report/text/table.h"
#include "study/results/envelope.h"

#include <string.h>

struct notes {
    struct arena *arena;
    const struct results *results;
    text_list items;
};

#define NOTE(notes, ...) text_note((notes)->arena, &(notes)->items, __VA_ARGS__)

static void explain_change(struct notes *notes)
{
    double replicas = notes->results->about->replicas;
    const struct policy_result *policies = notes->results->policies.items;
    bool compares = notes->results->policies.count > 1;
    if (policies->jobs[COUNT_TOTAL] == 0)
        NOTE(notes, "No job was submitted in the window, so there are no waits.");
    else if (compares && replicas > 0)
        NOTE(notes,
             "Change is in the mean wait, over %.0f paired replicas, with its 95%% interval.",
             replicas);
    else if (compares)
        NOTE(notes, "Change is in the mean wait of one replay. It may be chance, which replicas "
                    "would tell.");
    if (compares && policies[1].weeks > 1)
        NOTE(notes, "Weeks are those of the trace in which the change goes the same way.");
}

static void explain_busy(struct notes *notes)
{
    const struct policy_result *baseline = notes->results->policies.items;
    EACH_POLICY (notes->results, policy)
        if (fabs(policy->figures[HEADLINE_UTILIZATION] - baseline->figures[HEADLINE_UTILIZATION]) >=
                0.0005 &&
            policy->gpus == baseline->gpus)
            NOTE(notes, "No policy creates work: busy moves only as it runs sooner, later, "
                        "elsewhere or never.");
}

static void explain_policy(struct notes *notes, const struct policy_result *policy)
{
    for (size_t i = 0; i < policy->unserved.count; i++) {
        struct unserved_result unserved = policy->unserved.items[i];
        NOTE(notes, "%s leaves %s of the jobs (%s) unserved: %s.", policy->label,
             quantity_text(UNIT_COUNT, unserved.jobs).text,
             quantity_hours(notes->arena, unserved.gpu_hours, notes->results->about->unit),
             unserved.cause);
    }
    if (policy->most_freed_gpu_hours > policy->least_freed_gpu_hours)
        NOTE(notes, "%s frees from %s to %s idle interactive GPU-hours; samples would settle it.",
             policy->label, quantity_text(UNIT_COUNT, policy->least_freed_gpu_hours).text,
             quantity_text(UNIT_COUNT, policy->most_freed_gpu_hours).text);
    if (policy->suited_batch_gpu_hours >= 1)
        NOTE(notes,
             "A MIG slice would suit %s of one-GPU batch jobs; mig:classes says who gets "
             "one.",
             quantity_of(notes->arena, UNIT_COUNT, policy->suited_batch_gpu_hours, "GPU-hour"));
}

/* The tables have no room for it, so it is listed only if some placer minimizes it. */
static void list_stranded(struct notes *notes)
{
    text_list shares = {0};
    bool wanted = false;
    EACH_POLICY (notes->results, policy) {
        wanted |= policy->weighs_stranded && policy->figures[HEADLINE_STRANDED] > 0;
        PUSH(notes->arena, shares,
             arena_format(notes->arena, "%s %.1f%%", policy->label,
                          100 * policy->figures[HEADLINE_STRANDED]));
    }
    if (wanted)
        NOTE(notes, "Stranded, that is free and of no use to the usual job: %s.",
             text_join(notes->arena, &shares, ", "));
}

static void show_layouts(const struct notes *notes, text_buffer *out)
{
    struct arena *arena = notes->arena;
    text_list shown = {0};
    EACH_POLICY (notes->results, policy) {
        char *rest = mig_parted_text(arena, policy);
        size_t before = shown.count;
        if (rest && policy->carved_nodes > 0)
            text_note(arena, &shown, "%s", rest);
        if (shown.count == before)
            continue;
        text_paragraph(
            arena, out, "",
            arena_format(arena, "The MIG layouts of %s, for nvidia-mig-parted:", policy->label));
        for (const char *line; *(line = strsep(&rest, "\n"));)
            text_append(arena, out, "  %s\n", text_printable(arena, line));
        text_append(arena, out, "\n");
    }
}

void compare_notes(struct arena *arena, const struct results *results, text_buffer *out)
{
    struct notes notes = {arena, results};
    const struct preamble *about = results->about;
    explain_change(&notes);
    explain_busy(&notes);
    EACH_POLICY (results, policy)
        explain_policy(&notes, policy);
    list_stranded(&notes);
    for (size_t i = 0; i < about->skipped.count; i++)
        NOTE(&notes, "Skipped %s: %s.", about->skipped.items[i].subject,
             about->skipped.items[i].text);
    document_note_all(arena, &notes.items, &about->assumptions);
    show_layouts(&notes, out);
    text_append(arena, out, "Notes:\n");
    for (size_t i = 0; i < notes.items.count; i++)
        text_paragraph(arena, out, "  - ", notes.items.items[i]);
}
