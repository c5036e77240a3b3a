#include "report/text/notes.h"

#include "report/files/mig_parted.h"
#include "report/format.h"
#include "report/labels.h"
#include "report/text/table.h"
#include "study/results/figures.h"

#include <string.h>

struct notes {
    struct arena *arena;
    const cJSON *results, *policies;
    text_list items;
};

#define NOTE(notes, ...) text_note((notes)->arena, &(notes)->items, __VA_ARGS__)

static void explain_change(struct notes *notes)
{
    double replicas = json_number(notes->results, "replicas");
    bool compares = notes->policies->child->next;
    if (figure_number(notes->policies->child, "jobs.total") == 0)
        NOTE(notes, "No job was submitted in the window, so there are no waits.");
    else if (compares && replicas > 0)
        NOTE(notes,
             "Change is in the mean wait, over %.0f paired replicas, with its 95%% interval.",
             replicas);
    else if (compares)
        NOTE(notes, "Change is in the mean wait of one replay. It may be chance, which replicas "
                    "would tell.");
    if (compares &&
        figure_number(notes->policies->child->next, "versus_baseline.wait.mean.weeks") > 1)
        NOTE(notes, "Weeks are those of the trace in which the change goes the same way.");
}

static void explain_busy(struct notes *notes)
{
    const cJSON *baseline = notes->policies->child;
    const cJSON *policy;
    cJSON_ArrayForEach (policy, notes->policies)
        if (fabs(json_number(policy, "utilization") - json_number(baseline, "utilization")) >=
                0.0005 &&
            json_number(policy, "gpus") == json_number(baseline, "gpus"))
            NOTE(notes, "No policy creates work: busy moves only as it runs sooner, later, "
                        "elsewhere or never.");
}

static void explain_policy(struct notes *notes, const cJSON *policy)
{
    const char *label = json_text(policy, "label");
    const cJSON *cause;
    cJSON_ArrayForEach (cause, json_get(policy, "unserved"))
        NOTE(notes, "%s leaves %s of the jobs (%s %s-hours) unserved: %s.", label,
             quantity_at(UNIT_COUNT, cause, "jobs").text,
             quantity_text(UNIT_AMOUNT, json_number(cause, "gpu_hours")).text,
             causes_unit(notes->results), cause->string);
    const cJSON *freed = figure_at(policy, "modules.expiry.freed_gpu_hours");
    if (json_number(freed, "high") > json_number(freed, "low"))
        NOTE(notes, "%s frees from %s to %s idle interactive GPU-hours; samples would settle it.",
             label, quantity_at(UNIT_COUNT, freed, "low").text,
             quantity_at(UNIT_COUNT, freed, "high").text);
    if (figure_number(policy, "modules.mig.suited_batch_gpu_hours") >= 1)
        NOTE(notes,
             "A MIG slice would suit %s GPU-hours of one-GPU batch jobs; mig:classes says who gets "
             "one.",
             quantity_at(UNIT_COUNT, policy, "modules.mig.suited_batch_gpu_hours").text);
}

/* It is what fgd minimizes, and the tables have no room for it. */
static void list_stranded(struct notes *notes)
{
    text_list shares = {0};
    bool wanted = false;
    const cJSON *policy;
    cJSON_ArrayForEach (policy, notes->policies) {
        wanted |= strstr(json_text(policy, "stack"), "fgd:") && json_number(policy, "stranded") > 0;
        PUSH(notes->arena, shares,
             arena_format(notes->arena, "%s %.1f%%", json_text(policy, "label"),
                          100 * json_number(policy, "stranded")));
    }
    if (wanted)
        NOTE(notes, "Stranded, that is free and of no use to the usual job: %s.",
             text_join(notes->arena, &shares, ", "));
}

static void show_layouts(const struct notes *notes, text_buffer *out)
{
    struct arena *arena = notes->arena;
    text_list shown = {0};
    const cJSON *policy;
    cJSON_ArrayForEach (policy, notes->policies) {
        char *rest = mig_parted_text(arena, policy);
        size_t before = shown.count;
        if (rest && figure_number(policy, "modules.mig.carved_nodes") > 0)
            text_note(arena, &shown, "%s", rest);
        if (shown.count == before)
            continue;
        text_paragraph(arena, out, "",
                       arena_format(arena, "The MIG layouts of %s, for nvidia-mig-parted:",
                                    json_text(policy, "label")));
        for (const char *line; *(line = strsep(&rest, "\n"));)
            text_append(arena, out, "  %s\n", text_printable(arena, line));
        text_append(arena, out, "\n");
    }
}

void compare_notes(struct arena *arena, const cJSON *results, text_buffer *out)
{
    struct notes notes = {arena, results, json_get(results, "policies")};
    const cJSON *item;
    explain_change(&notes);
    explain_busy(&notes);
    cJSON_ArrayForEach (item, notes.policies)
        explain_policy(&notes, item);
    list_stranded(&notes);
    cJSON_ArrayForEach (item, json_get(results, "skipped"))
        NOTE(&notes, "Skipped %s: %s.", item->string, item->valuestring);
    cJSON_ArrayForEach (item, json_get(results, "assumptions"))
        NOTE(&notes, "%s", item->valuestring);
    show_layouts(&notes, out);
    text_append(arena, out, "Notes:\n");
    for (size_t i = 0; i < notes.items.count; i++)
        text_paragraph(arena, out, "  - ", notes.items.items[i]);
}
