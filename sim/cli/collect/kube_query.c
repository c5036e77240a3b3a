/* Asking kubectl. It only ever gets and lists. */
#include "base/guard.h"
#include "cli/collect/kube.h"
#include "cli/process.h"

#include <errno.h>
#include <string.h>

/* kubectl may quote an object or a login in its messages, so none of them is repeated. */
static const struct {
    const char *words, *meaning;
    enum listing_outcome outcome;
} CAUSES[] = {
    {"Unable to connect to the server", "cannot reach the server", NO_SERVER},
    {"did you specify the right host or port", "cannot reach the server", NO_SERVER},
    {"You must be logged in to the server", "is not logged in", NO_SERVER},
    {"context was not found", "has no such context", NO_SERVER},
    {"error loading config file", "cannot read its kubeconfig", NO_SERVER},
    {"(Forbidden)", "is forbidden to list them", FORBIDDEN},
    {"the server doesn't have a resource type", "finds no such kind", NO_SUCH_KIND},
    {"the server could not find the requested resource", "finds no such kind", NO_SUCH_KIND},
};

static struct process kubectl(struct arena *arena, const struct collector *collector,
                              const char *line)
{
    const char *context = settings_text(collector->given, "context");
    struct process process = {text_split(arena, arena_format(arena, "kubectl %s", line), ' '),
                              .patience = collector->patience};
    if (context)
        PUSH(arena, process.words, arena_format(arena, "--context=%s", context));
    return process;
}

const char *kube_context(const struct collector *collector)
{
    const char *named = settings_text(collector->given, "context");
    if (named)
        return named;
    struct process process = kubectl(collector->arena, collector, "config current-context");
    return process_run(collector->arena, &process) ? text_trim(process.output.items) : "";
}

/* kubectl held all of the list too, and in a larger form. NULL if it is no list. */
static cJSON *parse_items(struct arena *arena, const char *text)
{
    errno = 0;
    cJSON *list = cJSON_ParseWithOpts(text, NULL, true);
    if (!list && errno != ENOMEM)
        return NULL;
    cJSON *items = json_get(json_own(arena, list), "items");
    return cJSON_IsArray(items) ? items : NULL;
}

struct listing kube_list(struct arena *arena, const struct collector *collector,
                         const char *selection)
{
    struct listing failed = {NOT_LISTED, json_own(arena, cJSON_CreateArray())};
    struct process get =
        kubectl(arena, collector, arena_format(arena, "get %s -A -o json", selection));
    if (process_run(arena, &get)) {
        cJSON *items = parse_items(arena, get.output.items);
        failed.failure = "kubectl's answer is cut short, or in another form";
        return items ? (struct listing){LISTED, items} : failed;
    }
    if (get.ending != PROCESS_EXITED) {
        failed.failure = process_ending(arena, &get);
        return failed;
    }
    for (size_t i = 0; i < COUNT_OF(CAUSES); i++)
        if (strstr(get.messages.items, CAUSES[i].words))
            return (struct listing){CAUSES[i].outcome, failed.items,
                                    arena_format(arena, "kubectl %s", CAUSES[i].meaning)};
    failed.failure =
        arena_format(arena, "kubectl had an error; 'kubectl get %s -A' shows it", selection);
    return failed;
}
