/* What only the collected jobs and nodes themselves can show. */
#include "cli/collect/collector.h"
#include "traces/attempts.h"
#include "traces/load.h"
#include "traces/transform/selection.h"

/* A weekend may pass without a submit. */
static const fsim_time LONG_SILENCE = 3 * FSIM_DAY;

/* Every query was answered, but a database can lose its records or be purged. */
static void note_silences(struct collector *collector, const struct trace *trace)
{
    struct collection *collection = collector->collection;
    fsim_time last = collection->period.from;
    for (size_t i = 0; i <= trace->jobs.count; i++) {
        fsim_time next = i < trace->jobs.count ? trace->jobs.items[i].submit : FSIM_NEVER;
        next = time_min(next, collection->period.to);
        const char *span = next - last < LONG_SILENCE
                               ? NULL
                               : collection_span_text(collector->arena, (fsim_span){last, next});
        if (span && !i && trace->jobs.count)
            text_note(collector->arena, &collector->advice,
                      "The site has no record of a job from %s, so results begin after that.",
                      span);
        else if (span)
            text_note(collector->arena, &collection->warnings,
                      "the site has no record of a job submitted from %s. If there were some, "
                      "leave that time out with collect's --from or --to",
                      span);
        last = time_max(last, next);
    }
}

static void fail_to_read(struct collector *collector, const char *what, const fsim_error *error)
{
    collector_fail(collector, what,
                   *error->file
                       ? arena_format(collector->arena, "%s: %s", error->file, error->cause)
                       : error->cause);
}

static const char *counted(struct arena *arena, double count, const char *noun)
{
    return arena_format(arena, "%s %s%s", number_grouped(count, 0).text, noun,
                        count == 1 ? "" : "s");
}

/* One that was evicted or requeued counts once. */
static double count_jobs(struct arena *arena, const struct trace *trace)
{
    const bool *followed = attempts_followed(arena, trace);
    double count = 0;
    for (size_t i = 0; i < trace->jobs.count; i++)
        count += !followed[i];
    return count;
}

static const char *review_jobs(struct collector *collector, const struct cluster *cluster)
{
    struct arena *arena = collector->arena;
    struct collection *collection = collector->collection;
    text_list files = {0};
    fsim_error error = {0};
    if (!collection_job_files(arena, collection, &files, &error))
        return "not all of the jobs";
    /* Any count of shares will do to count the jobs. */
    settings given = {0};
    settings_add(arena, &given, "shards-per-gpu", "1000000");
    settings_add(arena, &given, "mps-per-gpu", "1000000");
    const struct trace *trace = trace_load(arena, &files, &given, cluster, &error);
    if (!trace) {
        fail_to_read(collector, "reading the jobs", &error);
        return "no jobs that can be read";
    }
    note_silences(collector, trace_by_submit(arena, trace));
    int users = names_count(trace->users) - 1;
    if (users == 1 && collection->scheduler == SCHEDULER_SLURM)
        text_note(arena, &collection->warnings,
                  "all the jobs are of one user. If the site has others, it hides their jobs: "
                  "collect into a new folder as an operator");
    if (!trace->figures[FIGURE_GPU_UTIL].count && !collection->usage.to &&
        !settings_text(collector->given, "prometheus"))
        text_note(arena, &collector->advice,
                  "No job has a mean of its GPU use, so allocated cannot be told from busy. Give "
                  "--prometheus with a server that holds dcgm-exporter's or jobstats' series.");
    const char *jobs = counted(arena, count_jobs(arena, trace), "job");
    return users ? arena_format(arena, "%s of %s", jobs, counted(arena, users, "user")) : jobs;
}

static const struct cluster *review_cluster(struct collector *collector)
{
    struct arena *arena = collector->arena;
    fsim_error error = {0};
    if (!collection_has_cluster(arena, collector->collection)) {
        text_note(arena, &collector->collection->warnings,
                  "the nodes were not collected, so the cluster is inferred unless -c names one");
        return NULL;
    }
    const struct cluster *cluster = collection_cluster(arena, collector->collection, &error);
    if (!cluster)
        fail_to_read(collector, "reading the cluster", &error);
    return cluster;
}

const char *collect_review(struct collector *collector)
{
    struct arena *arena = collector->arena;
    const struct cluster *cluster = review_cluster(collector);
    const char *jobs = review_jobs(collector, cluster);
    if (!cluster)
        return arena_format(arena, "%s, and no cluster", jobs);
    return arena_format(arena, "%s, and %s with %s", jobs,
                        counted(arena, (double)cluster->nodes.count, "node"),
                        counted(arena, (double)cluster_gpu_count(cluster), "GPU"));
}
