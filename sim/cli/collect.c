#include "base/datetime.h"
#include "base/error.h"
#include "base/folder.h"
#include "base/number.h"
#include "base/output_folder.h"
#include "cli/collect/collector.h"
#include "cli/process.h"
#include "traces/reader.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const fsim_time USUAL_PERIOD = 30 * FSIM_DAY;
static const fsim_time USUAL_PIECE = 3 * FSIM_DAY;
static const fsim_time USUAL_PATIENCE = 15 * FSIM_MINUTE;

static const struct option_spec OPTIONS[] = {
    {"output", 'o', "DIR", "the folder to fill; an earlier run's is brought up to date"},
    {"from", 0, "TIME", "the start: a date, or an age like 90d (default: 30 days before --to)"},
    {"to", 0, "TIME", "the end, in the same forms (default: now)"},
    {"timezone", 0, "ZONE", "the zone of those dates (default: your own, as for sacct)"},
    {"kube", 0, NULL, "ask kubectl (default: only where Slurm's commands are absent)"},
    {"context", 0, "NAME", "ask kubectl, with this context"},
    {"piece", 0, "DURATION", "how much of the period sacct is asked for at once (default: 3d)"},
    {"timeout", 0, "DURATION", "how long one command may be silent (default: 15m)"},
    {"prometheus", 0, "URL", "fetch the GPUs' measured use from this server too"},
    {"match", 0, "MATCHERS", "fetch only the series with these labels, as in 'cluster=\"lab\"'"},
    {"step", 0, "SECONDS", "the time between the samples that are fetched (default: 30)"},
    {"curl-config", 0, "FILE", "curl's options for that server, such as a login or a certificate"},
    {0},
};

/* 90d, "90 days ago", or Slurm's now-90days. */
static bool read_time_ago(struct arena *arena, const char *text, fsim_time *ago)
{
    *ago = 0;
    if (!strcmp(text, "now"))
        return true;
    text += text_starts_with(text, "now-") ? strlen("now-") : 0;
    char *length = text_trim(arena_text_n(
        arena, text, strlen(text) - (text_ends_with(text, " ago") ? strlen("ago") : 0)));
    return *length && isalpha((unsigned char)length[strlen(length) - 1]) &&
           duration_parse(length, ago) && *ago != FSIM_NEVER;
}

/* As Slurm's commands would read a date: by TZ, or else in the machine's zone. */
static fsim_time from_own_zone(fsim_time reading)
{
    struct tm parts = {0};
    gmtime_r(&(time_t){reading / FSIM_SECOND}, &parts);
    parts.tm_isdst = -1;
    return mktime(&parts) * FSIM_SECOND;
}

/* Leaves `time` as it is if the option was not given. */
static bool read_time(const struct collector *collector, const char *option, fsim_time *time,
                      fsim_error *error)
{
    const char *text = settings_text(collector->given, option);
    struct calendar calendar;
    fsim_time ago;
    if (!text)
        return true;
    if (!calendar_setup(collector->arena, collector->given, &calendar, error))
        return false;
    bool read = true;
    if (read_time_ago(collector->arena, text, &ago))
        *time = collector->now - ago;
    else if ((read = calendar_read(&calendar, text, time, error)) && calendar.zoneless &&
             !calendar.zone)
        *time = from_own_zone(*time);
    *time = *time / FSIM_SECOND * FSIM_SECOND;
    if (read && *time > FIRST_YEAR_ENDS)
        return true;
    if (read)
        error_input(error, "'%s' would be in 1970, or before", text);
    error_prefix(error, "--%s: ", option);
    return error_remedy(error, "write a date such as 2026-03-01, or a time ago such as 90d");
}

/* An end that is not given is that of the earlier run. */
static bool read_period(const struct collector *collector, fsim_error *error)
{
    struct collection *collection = collector->collection;
    fsim_span *period = &collection->period;
    bool is_new = !period->to;
    const char *to = settings_text(collector->given, "to");
    collection->to_now = to ? !strcmp(to, "now") : is_new || collection->to_now;
    if (collection->to_now)
        period->to = collector->now;
    if (!read_time(collector, "to", &period->to, error))
        return false;
    period->to = time_min(period->to, collector->now);
    if (is_new)
        period->from = period->to - USUAL_PERIOD;
    return read_time(collector, "from", &period->from, error) &&
           (period->from < period->to ||
            error_input(error, "--from must lie before --to, and in the past"));
}

static bool read_options(struct collector *collector, fsim_error *error)
{
    static const char *const OF_PROMETHEUS[] = {"match", "step", "curl-config"};
    const settings *given = collector->given;
    if (!settings_text(given, "output")) {
        error_input(error, "collect needs a folder to write");
        return error_remedy(error, "name one, as in -o site");
    }
    for (size_t i = 0; i < COUNT_OF(OF_PROMETHEUS); i++)
        if (settings_text(given, OF_PROMETHEUS[i]) && !settings_text(given, "prometheus"))
            return error_input(error, "--%s needs --prometheus", OF_PROMETHEUS[i]);
    if (!settings_duration(given, "piece", &collector->piece_length, error) ||
        !settings_duration(given, "timeout", &collector->patience, error))
        return false;
    collector->piece_length -= collector->piece_length % FSIM_SECOND;
    return collector->piece_length || error_input(error, "--piece must be a second or more");
}

static bool has_slurm(struct arena *arena)
{
    return process_is_on_path(arena, "sacct") || process_is_on_path(arena, "scontrol");
}

static bool asks_for_kube(const struct collector *collector)
{
    return settings_switch(collector->given, "kube") || settings_text(collector->given, "context");
}

/* That of an earlier run, or a new one. NULL on failure. */
static struct collection *find_collection(const struct collector *collector, fsim_error *error)
{
    struct arena *arena = collector->arena;
    const char *path = settings_text(collector->given, "output");
    if (collection_is_at(arena, path))
        return collection_open(arena, path, error);
    text_list files = {0};
    if (folder_exists(path) && !folder_list_deep(arena, path, &files, error))
        return NULL;
    if (files.count) {
        error_input(error, "%s holds files that were not collected", path);
        error_remedy(error, "name a new folder with -o");
        return NULL;
    }
    bool is_kube =
        asks_for_kube(collector) || (!has_slurm(arena) && process_is_on_path(arena, "kubectl"));
    struct collection *collection = NEW(arena, struct collection);
    *collection = (struct collection){path, is_kube ? SCHEDULER_KUBE : SCHEDULER_SLURM};
    return collection;
}

static bool check_scheduler(const struct collector *collector, fsim_error *error)
{
    const struct collection *collection = collector->collection;
    if (collection->scheduler == SCHEDULER_KUBE) {
        if (settings_text(collector->given, "piece"))
            return error_input(error, "--piece is for Slurm; kubectl lists all jobs at once");
        return process_is_on_path(collector->arena, "kubectl") ||
               error_failure(error, "kubectl is not on the PATH");
    }
    if (asks_for_kube(collector)) {
        error_input(error, "%s holds a Slurm site", collection->path);
        return error_remedy(error, "name another folder with -o");
    }
    if (has_slurm(collector->arena))
        return true;
    error_failure(error, "neither sacct nor scontrol is on the PATH");
    return error_remedy(error, "run this on a login node, and load Slurm's module if it has one. "
                               "A Kubernetes site needs kubectl");
}

static void close_lock(void *descriptor)
{
    close(*(int *)descriptor);
}

/* The folder tells who ran what, so it is its owner's alone. A core dump, ours or a child's,
 * would hold the submit lines or the pods' environments. */
static bool claim_folder(const struct collector *collector, fsim_error *error)
{
    const char *path = collector->collection->path;
    umask(S_IRWXG | S_IRWXO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (!output_folder_make(collector->arena, path, error))
        return false;
    int *lock = NEW(collector->arena, int);
    *lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock < 0)
        return output_refuse(error, path, errno);
    arena_defer(collector->arena, close_lock, lock);
    return output_lock(*lock, path, error) &&
           (collection_is_at(collector->arena, path) ||
            collection_save(collector->arena, collector->collection, error));
}

static void print_notes(struct arena *arena, const text_list *notes, const char *ending)
{
    for (size_t i = 0; i < notes->count; i++) {
        const char *note = text_printable(arena, notes->items[i]);
        printf("  - %c%s%s\n", toupper((unsigned char)*note), note + 1, ending);
    }
}

static bool conclude(const struct collector *collector, const char *contents, fsim_error *error)
{
    struct arena *arena = collector->arena;
    const struct collection *collection = collector->collection;
    const char *folder = text_quoted(arena, collection->path);
    printf("%s holds %s, from %s.\n", folder, contents,
           collection_span_text(arena, collection->period));
    if (collection->warnings.count || collector->advice.count)
        puts("\nWhat the site does not record or show:");
    print_notes(arena, &collection->warnings, ".");
    print_notes(arena, &collector->advice, "");
    if (collector->failures.count) {
        puts("\nWhat failed:");
        print_notes(arena, &collector->failures, "");
    }
    fflush(stdout); /* in a log, this comes before the error */
    if (collection->obstacle && !collection_job_files(arena, collection, &(text_list){0}, error)) {
        error->status = FSIM_FAILED;
        return false;
    }
    if (!collector->failures.count) {
        printf("\nNext: fleetsim validate %s\n", folder);
        return true;
    }
    error_failure(error, "not all could be collected");
    return error_remedy(error, "run it again to go on from what %s holds", folder);
}

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct collector collector = {invocation->arena, &invocation->given,
                                  .now = time(NULL) * FSIM_SECOND, .piece_length = USUAL_PIECE,
                                  .patience = USUAL_PATIENCE};
    if (!read_options(&collector, error))
        return false;
    struct collection *collection = collector.collection = find_collection(&collector, error);
    if (!collection || !read_period(&collector, error) || !check_scheduler(&collector, error) ||
        !claim_folder(&collector, error))
        return false;
    collection->obstacle = NULL;
    collection->missing = collection->warnings = (text_list){0};
    if (!(collection->scheduler == SCHEDULER_KUBE ? collect_kube : collect_slurm)(&collector,
                                                                                  error))
        return false;
    const char *contents = collect_review(&collector);
    if (!collection_save(collector.arena, collection, error))
        return false;
    collect_usage(&collector);
    return collection_save(collector.arena, collection, error) &&
           conclude(&collector, contents, error);
}

const struct command collect_command = {
    .name = "collect",
    .operands = "",
    .summary = "Gather a Slurm or Kubernetes site's jobs, settings and GPU use in one folder",
    .examples = "  fleetsim collect -o site\n"
                "  fleetsim collect -o march --from 2026-03-01 --to 2026-04-01\n"
                "  fleetsim collect -o site --from 90d --prometheus http://prometheus:9090\n"
                "  fleetsim collect -o site --context production\n"
                "  fleetsim compare site -p today -p today+bestfit\n",
    .options = {OPTIONS},
    .run = run,
};
