#include "traces/telemetry/coverage.h"

#include "base/number.h"

#include <string.h>

enum { MOST_EXAMPLES = 8 };

#define NEARLY_ALL 0.99

static const struct {
    const char *cause;
    const char *warning; /* follows "N of M samples"; NULL for what is normal */
} FATES[SAMPLE_FATE_COUNT] = {
    [SAMPLE_JOINED] = {"joined"},
    [SAMPLE_DUPLICATE] = {"duplicate"},
    [SAMPLE_AMBIGUOUS] = {"ambiguous",
                          "could belong to more than one job or GPU, and were left out; a job id "
                          "on the samples, or a gpu_index column in the trace, settles it"},
    [SAMPLE_BLANK] = {"blank or out of range", "are blank or out of range, and were dropped"},
    [SAMPLE_MEANINGLESS] = {"GPU_UTIL of a MIG slice"},
    [SAMPLE_SHARED] = {"shared GPU",
                       "are of a GPU that two jobs shared, or may have, and were left "
                       "out: they do not tell whose use it was"},
    [SAMPLE_OTHER_METRIC] = {"unused metric"},
    [SAMPLE_BAD_ROW] = {"bad row", "lie in rows that could not be read"},
    [SAMPLE_UNKNOWN_JOB] = {"job not in the trace", "name a job that is not in the trace"},
    [SAMPLE_OUTSIDE_RUN] = {"outside the job's run"},
    [SAMPLE_UNKNOWN_HOST] = {"host not in the trace",
                             "name no job, and a host on which the trace records no GPU job"},
    [SAMPLE_NO_HOST] = {"no job or host named",
                        "name neither a job nor a host; name a node's log after the node"},
    [SAMPLE_FREE_GPU] = {"no job held the GPU"},
};

struct usage_account *account_create(struct arena *arena)
{
    struct usage_account *account = NEW(arena, struct usage_account);
    account->arena = arena;
    return account;
}

void account_add(struct usage_account *account, enum sample_fate fate, size_t count,
                 const char *example)
{
    account->samples[fate] += count;
    text_list *examples = &account->examples[fate];
    if (!example || !*example || examples->count == MOST_EXAMPLES)
        return;
    for (size_t i = 0; i < examples->count; i++)
        if (!strcmp(examples->items[i], example))
            return;
    PUSH(account->arena, *examples, arena_text(account->arena, example));
}

static double total_of(const struct usage_account *account)
{
    size_t total = 0;
    for (int fate = 0; fate < SAMPLE_FATE_COUNT; fate++)
        total += account->samples[fate];
    return (double)total;
}

static const char *examples_of(const struct usage_account *account, enum sample_fate fate)
{
    const text_list *examples = &account->examples[fate];
    if (!examples->count)
        return "";
    return arena_format(account->arena, " (%.600s%s)", text_join(account->arena, examples, ", "),
                        examples->count == MOST_EXAMPLES ? ", ..." : "");
}

static void warn_of(const struct usage_account *account, enum sample_fate fate, const char *warning,
                    text_list *warnings)
{
    if (account->samples[fate] && warning)
        text_note(account->arena, warnings, "%s of %s samples %s%s",
                  number_grouped((double)account->samples[fate], 0).text,
                  number_grouped(total_of(account), 0).text, warning, examples_of(account, fate));
}

void account_note_coverage(const struct usage_account *account, text_list *assumptions)
{
    if (account->covered_gpu_hours > 0 &&
        account->covered_gpu_hours < NEARLY_ALL * account->job_gpu_hours)
        text_note(account->arena, assumptions,
                  "Samples of activity cover %s of the %s GPU-hours of the jobs that have "
                  "telemetry. A job's mean stands for its gaps too.",
                  number_grouped(account->covered_gpu_hours, 1).text,
                  number_grouped(account->job_gpu_hours, 1).text);
}

void account_warn(const struct usage_account *account, text_list *warnings)
{
    const size_t *samples = account->samples;
    for (enum sample_fate fate = 0; fate < SAMPLE_FATE_COUNT; fate++)
        warn_of(account, fate, FATES[fate].warning, warnings);
    if (samples[SAMPLE_OUTSIDE_RUN] > samples[SAMPLE_JOINED] / 4)
        warn_of(account, SAMPLE_OUTSIDE_RUN,
                "lie outside the run of the job that they name; check --timezone", warnings);
    if (samples[SAMPLE_JOINED])
        return;
    warn_of(account, SAMPLE_FREE_GPU,
            "lie where the trace has no job running; check the period and --timezone", warnings);
    warn_of(account, SAMPLE_OTHER_METRIC, "are of metrics that fleetsim does not use", warnings);
    text_note(account->arena, warnings, "no sample of the telemetry was joined to a job");
}

static void put_fates(const struct usage_account *account, enum sample_fate first,
                      enum sample_fate last, cJSON *object)
{
    for (enum sample_fate fate = first; fate <= last; fate++)
        if (account->samples[fate] || fate < SAMPLE_BLANK)
            json_add_number(object, FATES[fate].cause, (double)account->samples[fate]);
}

void account_summarize(const struct usage_account *account, cJSON *object)
{
    json_add_number(object, "samples", total_of(account));
    put_fates(account, SAMPLE_JOINED, SAMPLE_AMBIGUOUS, object);
    put_fates(account, SAMPLE_BLANK, SAMPLE_BAD_ROW, json_add_object(object, "dropped"));
    put_fates(account, SAMPLE_UNKNOWN_JOB, SAMPLE_FREE_GPU, json_add_object(object, "unmatched"));
    cJSON *examples = json_add_object(object, "examples");
    for (int fate = 0; fate < SAMPLE_FATE_COUNT; fate++)
        if (account->examples[fate].count)
            json_add_texts(examples, FATES[fate].cause, &account->examples[fate]);
    json_add_number(object, "jobs", (double)account->jobs);
    json_add_number(object, "job_gpu_hours", account->job_gpu_hours);
    json_add_number(object, "covered_gpu_hours", account->covered_gpu_hours);
}
