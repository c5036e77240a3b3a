#include "report/text/notes.h"

#include "report/files/mig_parted.h"
#include "report/format.h"
#include "report/text/table.h"

#include <string.h>

struct notes {
    struct arena *arena;
    struct text_view *view;
    const struct results *results;
};

#define NOTE(notes, ...) TEXT_NOTE((notes)->view, __VA_ARGS__)

static void explain_change(struct notes *notes)
{
    double replicas = notes->results->about->replicas;
    const struct policy_result *policies = notes->results->policies.items;
    bool compares = notes->results->policies.count > 1;
    if (policies->jobs[COUNT_TOTAL] == 0)
        NOTE(notes, "No job was submitted in the window, so there are no waits.");
    else if (compares && replicas > 0)
        NOTE(notes,
             "Change is in the mean wait, over %.0f paired replicas, with its 95%% interval.%s",
             replicas,
             policies[1].weeks > 1 ? " Weeks are those in which it goes the same way." : "");
    else if (compares)
        NOTE(notes, "Change is in the mean wait of one replay. It may be chance, which replicas "
                    "would tell.");
    if (compares && replicas == 0 && policies[1].weeks > 1)
        NOTE(notes, "Weeks are those in which the change goes the same way.");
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

static void warn_of_policy(struct notes *notes, const struct policy_result *policy)
{
    for (size_t i = 0; i < policy->unserved.count; i++) {
        struct unserved_result unserved = policy->unserved.items[i];
        NOTE(notes, "%s leaves %s of the jobs (%s) unserved: %s.", policy->label,
             quantity_text(UNIT_COUNT, unserved.jobs).text,
             quantity_hours(notes->arena, unserved.gpu_hours, notes->results->about->unit),
             unserved.cause);
    }
    const char *whole_time = policy->changes[HEADLINE_SUBMIT_TO_END].verdict;
    if (ranking_gains(policy) && whole_time && !strcmp(whole_time, "worse"))
        NOTE(notes, "Under %s jobs wait less, but take %s longer from submit to end.",
             policy->label,
             duration_rounded(policy->changes[HEADLINE_SUBMIT_TO_END].difference).text);
    text_view_note_oracle(notes->view, policy);
}

static void explain_policy(struct notes *notes, const struct policy_result *policy)
{
    if (policy->most_freed_gpu_hours > policy->least_freed_gpu_hours)
        NOTE(notes, "%s frees from %s to %s idle interactive GPU-hours; samples would settle it.",
             policy->label, quantity_text(UNIT_COUNT, policy->least_freed_gpu_hours).text,
             quantity_text(UNIT_COUNT, policy->most_freed_gpu_hours).text);
    if (policy->suited_batch_gpu_hours >= 1)
        NOTE(notes,
             "%s of one-GPU batch jobs would fit a MIG slice too. Giving them one was not tried: "
             "mig:classes=batch/interactive/serving tries it.",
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

static void list_skipped(struct notes *notes)
{
    const struct preamble *about = notes->results->about;
    text_list names = {0};
    for (size_t i = 0; i < about->skipped.count; i++) {
        const struct remark *skip = &about->skipped.items[i];
        if (text_view_shows(notes->view, "why policies were skipped"))
            NOTE(notes, "Skipped %s: %s.", skip->subject, skip->text);
        else
            PUSH(notes->arena, names, skip->subject);
    }
    if (names.count)
        NOTE(notes, "Skipped %s.", list_in_words(notes->arena, &names));
}

void compare_notes(struct text_view *view, const struct results *results)
{
    struct notes notes = {view->arena, view, results};
    explain_change(&notes);
    EACH_POLICY (results, policy)
        warn_of_policy(&notes, policy);
    text_view_note_dropped(view, results->about);
    text_view_note_not_modelled(view, results->about);
    list_skipped(&notes);
    if (!view->details)
        return;
    explain_busy(&notes);
    EACH_POLICY (results, policy)
        explain_policy(&notes, policy);
    list_stranded(&notes);
}

void compare_layouts(struct text_view *view, const struct results *results, text_buffer *out)
{
    struct arena *arena = view->arena;
    text_list shown = {0};
    EACH_POLICY (results, policy) {
        char *rest = mig_parted_text(arena, policy);
        size_t before = shown.count;
        if (rest && policy->carved_nodes > 0)
            text_note(arena, &shown, "%s", rest);
        if (shown.count == before || !text_view_shows(view, "the MIG layouts"))
            continue;
        text_append(arena, out, "\n");
        text_paragraph(
            arena, out, "",
            arena_format(arena, "The MIG layouts of %s, for nvidia-mig-parted:", policy->label));
        for (const char *line; *(line = strsep(&rest, "\n"));)
            text_append(arena, out, "  %s\n", text_printable(arena, line));
    }
}
