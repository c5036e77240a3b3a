/* The telemetry, which fleetsim-prometheus fetches. */
#include "base/folder.h"
#include "base/number.h"
#include "cli/collect/collector.h"
#include "cli/process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SCRIPT "fleetsim-prometheus"

/* The one beside this program is of its release. */
static const char *find_script(struct arena *arena)
{
    char own[PATH_MAX];
    if (!realpath("/proc/self/exe", own))
        return SCRIPT;
    const char *path = arena_format(arena, "%.*s/" SCRIPT, (int)(strrchr(own, '/') - own), own);
    return access(path, X_OK) ? SCRIPT : path;
}

static text_list command_of(const struct collector *collector, const char *url)
{
    static const char *const PASSED_ON[] = {"match", "step"};
    struct arena *arena = collector->arena;
    const struct collection *collection = collector->collection;
    text_list words = {0};
    PUSH(arena, words, find_script(arena));
    PUSH(arena, words, url);
    PUSH(arena, words, arena_format(arena, "--from=%s", time_format(collection->period.from).text));
    PUSH(arena, words, arena_format(arena, "--to=%s", time_format(collection->period.to).text));
    PUSH(
        arena, words,
        arena_format(arena, "--output=%s", folder_path(arena, collection->path, COLLECTION_USAGE)));
    for (size_t i = 0; i < COUNT_OF(PASSED_ON); i++) {
        const char *value = settings_text(collector->given, PASSED_ON[i]);
        if (value)
            PUSH(arena, words, arena_format(arena, "--%s=%s", PASSED_ON[i], value));
    }
    const char *config = settings_text(collector->given, "curl-config");
    const char *for_curl[] = {"--", "--config", config};
    for (size_t i = 0; config && i < COUNT_OF(for_curl); i++)
        PUSH(arena, words, for_curl[i]);
    return words;
}

/* The URL may hold a password, so the folder does not keep it. */
void collect_usage(struct collector *collector)
{
    const char *url = settings_text(collector->given, "prometheus");
    if (!url)
        return;
    struct collection *collection = collector->collection;
    struct process script = {.words = command_of(collector, url), .shares_stderr = true};
    collector_tell(collector, "GPU use, %s",
                   collection_span_text(collector->arena, collection->period));
    if (process_run(collector->arena, &script))
        collection->usage = collection->period;
    else
        collector_fail(collector, "GPU use", process_ending(collector->arena, &script));
}
