#include "study/policy/kueue/settings.h"

#include "base/number.h"
#include "study/policy/kueue/edit.h"

#include <math.h>
#include <string.h>

#define RECLAIM "preemption.reclaimWithinCohort"
#define BORROW_POLICY "preemption.borrowWithinCohort.policy"
#define BORROW_THRESHOLD "preemption.borrowWithinCohort.maxPriorityThreshold"

/* Numbered as fsim_evicts. */
static const char *const POLICIES[] = {"Never", "LowerPriority", "LowerOrNewerEqualPriority",
                                       "Any"};

struct editor {
    struct arena *arena;
    cJSON *spec;
};

/* A default that is left unstated stays so. */
static void set_choice(struct editor editor, const char *path, const char *value, const char *usual)
{
    const char *stated = edit_text_at(editor.arena, editor.spec, path);
    if (strcmp(*stated ? stated : usual, value) != 0)
        edit_set_text(editor.arena, editor.spec, path, value);
}

static bool has_value(struct editor editor, const char *path, const char *value)
{
    return !strcmp(edit_text_at(editor.arena, editor.spec, path), value);
}

/* Each version of the API has its own word for stopping at a flavor, but takes MayStopSearch. */
static void set_fungibility(struct editor editor, const fsim_queue *queue)
{
    static const char BORROW[] = "flavorFungibility.whenCanBorrow";
    static const char PREEMPT[] = "flavorFungibility.whenCanPreempt";
    static const char PREFERENCE[] = "flavorFungibility.preference";
    bool evicts_at_once =
        has_value(editor, PREEMPT, "MayStopSearch") || has_value(editor, PREEMPT, "Preempt");
    if (has_value(editor, BORROW, "TryNextFlavor") != queue->avoids_borrowing)
        edit_set_text(editor.arena, editor.spec, BORROW,
                      queue->avoids_borrowing ? "TryNextFlavor" : "MayStopSearch");
    if (evicts_at_once != queue->evicts_at_once)
        edit_set_text(editor.arena, editor.spec, PREEMPT,
                      queue->evicts_at_once ? "MayStopSearch" : "TryNextFlavor");
    if (!queue->avoids_borrowing || queue->evicts_at_once) /* Kueue takes a preference only then */
        edit_set(editor.arena, editor.spec, PREFERENCE, NULL);
    else
        set_choice(editor, PREFERENCE,
                   queue->prefers_evicting ? "PreemptionOverBorrowing" : "BorrowingOverPreemption",
                   "BorrowingOverPreemption");
}

static void set_borrowing(struct editor editor, const fsim_queue *queue)
{
    bool reclaims = !has_value(editor, RECLAIM, "") && !has_value(editor, RECLAIM, "Never");
    bool evicts = queue->evicts_to_borrow && reclaims; /* Kueue takes the one only with the other */
    set_choice(editor, BORROW_POLICY, evicts ? "LowerPriority" : "Never", "Never");
    double threshold;
    if (!number_parse(edit_text_at(editor.arena, editor.spec, BORROW_THRESHOLD), &threshold))
        threshold = (double)INFINITY;
    if (evicts && threshold != queue->evicts_up_to)
        edit_set(editor.arena, editor.spec, BORROW_THRESHOLD,
                 isinf(queue->evicts_up_to)
                     ? NULL
                     : json_own(editor.arena, cJSON_CreateNumber(floor(queue->evicts_up_to))));
}

/* False unless the line is "START PATH: VALUE". One with a comment only states a default. */
static bool parse_line(struct arena *arena, const char *line, const char *start, const char **path,
                       const char **value)
{
    const char *colon = text_starts_with(line, start) ? strstr(line + strlen(start), ": ") : NULL;
    if (!colon || strstr(colon, "  # "))
        return false;
    *path = arena_text_n(arena, line + strlen(start), (size_t)(colon - line) - strlen(start));
    *value = colon + strlen(": ");
    return true;
}

void queue_settings_apply(struct arena *arena, const fsim_queue *own, const text_list *lines,
                          cJSON *spec)
{
    struct editor editor = {arena, spec};
    fsim_queue queue = own ? *own : (fsim_queue){0};
    struct {
        const char *path, *value, *usual;
    } choices[] = {
        {"queueingStrategy", queue.strict ? "StrictFIFO" : "BestEffortFIFO", "BestEffortFIFO"},
        {RECLAIM, POLICIES[queue.reclaim], "Never"},
        {"preemption.withinClusterQueue", POLICIES[queue.within], "Never"},
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        const char *path, *value;
        for (size_t line = 0; line < lines->count; line++)
            if (parse_line(arena, lines->items[line], "ClusterQueue: spec.", &path, &value) &&
                !strcmp(path, choices[i].path))
                choices[i].value = value;
        set_choice(editor, choices[i].path, choices[i].value, choices[i].usual);
    }
    set_borrowing(editor, &queue);
    if (own)
        set_fungibility(editor, own);
}

const cJSON *configuration_of(struct arena *arena, const char *version, const text_list *lines)
{
    cJSON *root = json_document(arena);
    json_add_text(root, "apiVersion", arena_format(arena, "config.%s", version));
    json_add_text(root, "kind", "Configuration");
    json_add_text(root, "fairSharing", NULL);
    for (size_t i = 0; i < lines->count; i++) {
        const char *path, *text;
        if (!parse_line(arena, lines->items[i], "Configuration: ", &path, &text))
            continue;
        cJSON *holder = json_document(arena);
        if (*text == '[' && text_ends_with(text, "]")) {
            text_list items =
                text_split(arena, arena_text_n(arena, text + 1, strlen(text) - 2), ',');
            json_add_texts(holder, "value", &items);
        } else {
            json_add_text(holder, "value", text);
        }
        edit_set(arena, root, path, holder->child);
    }
    for (cJSON *section = root->child; section; section = section->next)
        if (cJSON_IsObject(section) && text_ends_with(version, "v1beta1"))
            json_add_bool(section, "enable", true);
    return root;
}
