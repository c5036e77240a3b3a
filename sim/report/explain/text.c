#include "base/hostlist.h"
#include "report/explain/explain.h"
#include "report/format.h"
#include "report/labels.h"
#include "report/remedies.h"
#include "report/text/table.h"

#include <string.h>

/* Of a job's stretches, so many are told from each end. */
enum { TOLD_RUNS = 6 };

#define EACH_JOB(policy, job)                                                                      \
    for (const struct told_job *(job) = (policy)->jobs;                                            \
         (job) < (policy)->jobs + (policy)->job_count; (job)++)

struct teller {
    struct arena *arena;
    const struct story *story;
    const char *unit;
    bool told_reason;
    text_buffer out;
};

static const char *text_or(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

static const char *instant(const struct teller *teller, double seconds)
{
    if (teller->story->about->window.has_dates)
        return arena_format(teller->arena, "%s UTC", quantity_date(seconds, TO_THE_SECOND).text);
    return arena_format(teller->arena, "%s s", number_format(seconds).text);
}

static void tell_request(struct teller *teller, const struct told_job *job)
{
    const char *const named[][2] = {{"user", job->user},
                                    {"team", job->team},
                                    {"partition", job->partition},
                                    {"class", job->job_class}};
    text_list owners = {0};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i][1])
            text_note(teller->arena, &owners, "%s %s", named[i][0], named[i][1]);
    TEXT_SAY(teller, "", "%s %s: %s.",
             teller->story->about->trace.synthetic ? "Synthetic job" : "Job", teller->story->job_id,
             text_join(teller->arena, &owners, ", "));
    TEXT_SAY(teller, "", "Submitted at %s for %s; %s to run for %s.", instant(teller, job->submit),
             quantity_of(teller->arena, UNIT_AMOUNT, job->gpus, teller->unit),
             job->left_waiting ? "it never started at the site, and is estimated" : "recorded",
             quantity_text(UNIT_DURATION, job->duration).text);
}

static void tell_overview(struct teller *teller)
{
    struct text_table *table = text_table_create(teller->arena, "lrrrrl");
    text_table_headings(table, "policy|waited|ran|evictions|expiries|outcome");
    for (size_t i = 0; i < teller->story->policies.count; i++) {
        const struct told_policy *policy = &teller->story->policies.items[i];
        EACH_JOB (policy, job) {
            text_table_cell(table, "%s", policy->label);
            text_table_duration(table, job->wait);
            text_table_duration(table, job->run);
            text_table_number(table, job->evictions, 0);
            text_table_number(table, job->expiries, 0);
            text_table_cell(table, "%s", text_or(job->outcome, "-"));
        }
    }
    text_append(teller->arena, &teller->out, "\n");
    text_table_print(table, 0, &teller->out);
}

static void tell_wait(struct teller *teller, const struct policy_result *policy,
                      const struct told_job *job)
{
    if (job->held > 0)
        TEXT_SAY(teller, "  ", "It was held for %s, which is not wait.",
                 quantity_text(UNIT_DURATION, job->held).text);
    if (isnan(job->start)) {
        TEXT_SAY(teller, "  ", "It never started: %s.",
                 text_or(job->cause, "no cause was recorded"));
        return;
    }
    if (job->wait > 0)
        TEXT_SAY(teller, "  ", "It waited %s:", quantity_text(UNIT_DURATION, job->wait).text);
    else
        TEXT_SAY(teller, "  ", "It did not wait.");
    for (int reason = 0; reason < REASON_COUNT; reason++) {
        double waited = job->waited[reason];
        if (!(waited > 0))
            continue;
        teller->told_reason = true;
        TEXT_SAY(teller, "    - ", "%s for %s: %s (kept free: %s %ss)",
                 quantity_text(UNIT_DURATION, waited).text, REASON_NAMES[reason],
                 WAIT_CAUSES[reason].meaning,
                 kept_free_text(teller->arena, policy, policy->kept_free[reason]), teller->unit);
    }
}

static const char *place_of(const struct teller *teller, struct told_run run)
{
    const struct told_place *first = run.places;
    text_list nodes = {0};
    for (const struct told_place *place = first; place < first + run.place_count; place++)
        if (place->node && (!nodes.count || strcmp(nodes.items[nodes.count - 1], place->node) != 0))
            PUSH(teller->arena, nodes, place->node);
    if (!nodes.count)
        return "rented GPUs";
    const char *hosts = hostlist_compress(teller->arena, &nodes);
    if (run.place_count > 1 || !first->devices)
        return arena_format(teller->arena, "%s%s", hosts, first->slice ? " (MIG slices)" : "");
    return arena_format(teller->arena, "%s (GPU %s%s%s)", hosts, first->devices,
                        first->slice ? ", slice " : "", text_or(first->slice, ""));
}

static const char *ending_of(struct told_run run)
{
    static const char *const WORDS[][2] = {
        {"evicted", "was evicted"}, {"failed", "lost a node"}, {"killed", "was killed"}};
    const char *ending = text_or(run.places->ended_by, "ended");
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (!strcmp(ending, WORDS[i][0]))
            return WORDS[i][1];
    return ending;
}

static void tell_runs(struct teller *teller, const struct told_policy *policy)
{
    int count = (int)policy->runs.count;
    for (int number = 0; number < count; number++) {
        struct told_run run = policy->runs.items[number];
        double start = run.places->start;
        if (number < TOLD_RUNS || number >= count - TOLD_RUNS)
            TEXT_SAY(teller, "  ", "From %s it ran for %s on %s, and %s.", instant(teller, start),
                     quantity_text(UNIT_DURATION, run.places->end - start).text,
                     place_of(teller, run), ending_of(run));
        else if (number == TOLD_RUNS)
            TEXT_SAY(teller, "  ", "(%d more of its %d runs: --json has them all.)",
                     count - 2 * TOLD_RUNS, count);
    }
}

static void tell_use(struct teller *teller, const struct told_job *job)
{
    double held = job->gpu_hours;
    double busy = job->busy_gpu_hours;
    if (job->cause && !isnan(job->start))
        TEXT_SAY(teller, "  ", "It did not finish: %s.", job->cause);
    if (!(held > 0))
        return;
    TEXT_SAY(teller, "  ", "It held %s%s.", quantity_hours(teller->arena, held, teller->unit),
             isnan(busy) ? "; its use was not measured"
                         : arena_format(teller->arena, ", and %s of them were busy by %s",
                                        quantity_text(UNIT_SHARE, busy / held).text,
                                        text_or(teller->story->about->trace.signal, "its signal")));
    if (job->lost_gpu_hours > 0)
        TEXT_SAY(teller, "  ", "Interruptions threw away %s of its work.",
                 quantity_hours(teller->arena, job->lost_gpu_hours, teller->unit));
}

static void tell_policy(struct teller *teller, const struct told_policy *policy)
{
    text_append(teller->arena, &teller->out, "\n");
    TEXT_SAY(teller, "", "Under %s:", policy->label);
    EACH_JOB (policy, job)
        tell_wait(teller, policy->result, job);
    tell_runs(teller, policy);
    EACH_JOB (policy, job)
        tell_use(teller, job);
}

const char *explain_text(struct arena *arena, const struct story *story)
{
    struct teller teller = {arena, story, story->about->unit};
    const struct told_policy *first = story->policies.items;
    if (first->job_count > 1)
        TEXT_SAY(&teller, "", "%zu jobs have this id, and are told together.", first->job_count);
    EACH_JOB (first, job)
        tell_request(&teller, job);
    if (story->policies.count > 1)
        tell_overview(&teller);
    for (size_t i = 0; i < story->policies.count; i++)
        tell_policy(&teller, &story->policies.items[i]);
    if (teller.told_reason) {
        text_append(arena, &teller.out, "\n");
        TEXT_SAY(&teller, "",
                 "%s Kept free is what stood free while any job waited for that reason, on average "
                 "over the comparison's window.",
                 REASONS_ARE_NOT_CAUSES);
    }
    const char *caution = story->about->validation.caution;
    if (caution) {
        text_append(arena, &teller.out, "\n");
        text_paragraph(arena, &teller.out, "", caution);
    }
    return teller.out.items;
}
