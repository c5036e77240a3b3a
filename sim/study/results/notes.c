#include "study/results/notes.h"

#include "study/results/envelope.h"
#include "traces/cluster_check.h"

#include <string.h>

/* The share by which a window or a shake may stretch the time in which the jobs arrive. */
#define MOST_BEYOND 0.1

static void assume_restarts(struct arena *arena, const struct comparison *comparison,
                            text_list *notes)
{
    for (size_t i = 0; i < comparison->policy_set->stacks.count; i++) {
        const size_t *counts = comparison_replay(comparison, i, 0)->totals->all.counts;
        if (counts[COUNT_EVICTIONS] + counts[COUNT_INTERRUPTIONS] &&
            !comparison->study->cluster->restart_cost)
            text_note(
                arena, notes,
                "Interrupted jobs restart at no cost; restart_cost in the cluster file sets one.");
    }
}

static void assume_period(struct arena *arena, const struct comparison *comparison,
                          text_list *notes)
{
    const struct study *study = comparison->study;
    fsim_time lead_in = study->window.from - comparison->workload->submits.from;
    if (study->window_kind != WINDOW_PERIOD || lead_in <= 0)
        return;
    double stragglers = 0;
    for (size_t i = 0; i < study->trace->jobs.count; i++)
        stragglers += study->trace->jobs.items[i].submit < study->window.from;
    text_note(
        arena, notes,
        "%s of the jobs came up to %s before the period that the trace covers. They are "
        "replayed, but the figures leave out that time and their waits; --window all has both.",
        number_grouped(stragglers, 0).text, duration_rounded(time_in_seconds(lead_in)).text);
}

static void assume_warm_start(struct arena *arena, const struct study *study, text_list *notes)
{
    for (size_t i = 0; study->window_kind != WINDOW_ALL && i < study->trace->jobs.count; i++) {
        const struct job *job = &study->trace->jobs.items[i];
        if (job_arrival(job) < study->window.from && job->start > job_arrival(job)) {
            text_note(arena, notes,
                      "Jobs from before the window arrive when they were recorded to start, or as "
                      "it opens.");
            return;
        }
    }
}

static bool has_format(const struct comparison *comparison, const char *format)
{
    const char *own = comparison->study->trace->format;
    return own && !strcmp(own, format);
}

/* Kueue goes by priority, and a site's jobs may well have none: no cause for a warning. */
static bool lacks_kube_priorities(const struct comparison *comparison,
                                  const struct findings *findings, const struct remark *idle)
{
    const fsim_module *module = registry_find(comparison->study->registry, idle->subject);
    return has_format(comparison, "kubernetes") && module->need == FSIM_NEEDS_PRIORITIES &&
           findings_traits(findings, module) & FSIM_READS_PRIORITY;
}

static void assume_of_policy(struct arena *arena, const struct comparison *comparison, size_t stack,
                             text_list *notes)
{
    const struct findings *findings = &comparison_replay(comparison, stack, 0)->findings;
    document_note_all(arena, notes, &findings->assumptions);
    for (size_t i = 0; i < findings->powerless.count; i++)
        if (lacks_kube_priorities(comparison, findings, &findings->powerless.items[i]))
            text_note(arena, notes,
                      "All jobs have the same priority. Kubernetes' series hold no priorities, "
                      "though its objects may.");
}

static void add_assumptions(struct arena *arena, const struct comparison *comparison,
                            cJSON *results)
{
    const struct study *study = comparison->study;
    text_list notes = {0};
    document_note_all(arena, &notes, &study->cluster->assumptions);
    document_note_all(arena, &notes, &comparison->policy_set->assumptions);
    document_note_all(arena, &notes, &study->trace->assumptions);
    document_note_all(arena, &notes, &comparison->workload->assumptions);
    assume_restarts(arena, comparison, &notes);
    assume_period(arena, comparison, &notes);
    assume_warm_start(arena, study, &notes);
    for (size_t i = 0; i < comparison->policy_set->stacks.count; i++)
        assume_of_policy(arena, comparison, i, &notes);
    text_note(arena, &notes, "Users submit the same jobs at the same times under every policy.");
    json_add_texts(results, "assumptions", &notes);
}

static void warn_of_policy(struct arena *arena, const struct comparison *comparison, size_t stack,
                           text_list *notes)
{
    const struct findings *findings = &comparison_replay(comparison, stack, 0)->findings;
    document_note_all(arena, notes, &findings->warnings);
    if (has_format(comparison, "sacct") && findings_traits(findings, NULL) & FSIM_READS_PRIORITY)
        text_note(arena, notes,
                  "sacct's Priority is an outcome of the site's policy, with age and fair share in "
                  "it, and no input; import-slurm models what it came from");
    for (size_t i = 0; i < findings->powerless.count; i++)
        if (!lacks_kube_priorities(comparison, findings, &findings->powerless.items[i]))
            text_note(arena, notes, "%s has little to act on: %s",
                      findings->powerless.items[i].subject, findings->powerless.items[i].text);
}

static void warn_of_wide_window(struct arena *arena, const struct comparison *comparison,
                                text_list *notes)
{
    fsim_span window = comparison->window;
    fsim_span jobs = comparison->workload->submits;
    if (comparison->study->window_kind != WINDOW_STATED)
        return;
    fsim_span known = span_overlap(window, jobs);
    double beyond = 1 - (double)(known.to - known.from) / (double)(window.to - window.from);
    if (beyond > MOST_BEYOND)
        text_note(arena, notes,
                  "%.0f%% of the window lies before the first submit or after the last. No job "
                  "arrives then, which lowers allocation and utilization.",
                  100 * beyond);
}

static void warn_of_long_shake(struct arena *arena, const struct comparison *comparison,
                               text_list *notes)
{
    fsim_span submits = comparison->workload->submits;
    fsim_time shake = comparison->study->shake;
    if (comparison->study->replicas &&
        (double)shake > MOST_BEYOND * (double)(submits.to - submits.from))
        text_note(arena, notes,
                  "A shake of %s is long beside the %s over which the jobs arrive, so the replicas "
                  "meet a lower load. Give a shorter --shake.",
                  duration_format(shake).text,
                  duration_rounded(time_in_seconds(submits.to - submits.from)).text);
}

static void add_warnings(struct arena *arena, const struct comparison *comparison, cJSON *results)
{
    const struct study *study = comparison->study;
    text_list notes = {0};
    document_note_all(arena, &notes, &study->trace->warnings);
    document_note_all(arena, &notes, &study->cluster->warnings);
    document_note_all(arena, &notes, &comparison->workload->warnings);
    document_note_all(arena, &notes, &comparison->policy_set->warnings);
    trace_check_fit(arena, study->trace, study->cluster, comparison->window, &notes);
    warn_of_wide_window(arena, comparison, &notes);
    warn_of_long_shake(arena, comparison, &notes);
    for (size_t i = 0; i < comparison->policy_set->stacks.count; i++)
        warn_of_policy(arena, comparison, i, &notes);
    json_add_texts(results, "warnings", &notes);
}

void results_add_notes(struct arena *arena, const struct comparison *comparison, cJSON *results)
{
    add_assumptions(arena, comparison, results);
    add_warnings(arena, comparison, results);
}
