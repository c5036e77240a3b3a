#include "base/hostlist.h"
#include "report/explain/explain.h"
#include "report/format.h"
#include "report/labels.h"
#include "report/text/table.h"
#include "study/validate/validate.h"

#include <string.h>

/* Of a job's stretches, so many are told from each end. */
enum { TOLD_RUNS = 6 };

struct teller {
    struct arena *arena;
    const cJSON *story;
    const char *unit;
    text_buffer out;
};

static const char *text_or(const cJSON *object, const char *key, const char *otherwise)
{
    return json_text(object, key) ? json_text(object, key) : otherwise;
}

static const char *instant(const struct teller *teller, double seconds)
{
    if (cJSON_IsTrue(json_get(teller->story, "unix_time")))
        return arena_format(teller->arena, "%s UTC", quantity_date(seconds, TO_THE_SECOND).text);
    return arena_format(teller->arena, "%s s", number_format(seconds).text);
}

static void tell_request(struct teller *teller, const cJSON *job)
{
    static const char *const OWNERS[] = {"user", "team", "partition", "class"};
    text_list owners = {0};
    for (size_t i = 0; i < COUNT_OF(OWNERS); i++)
        if (json_text(job, OWNERS[i]))
            text_note(teller->arena, &owners, "%s %s", OWNERS[i], json_text(job, OWNERS[i]));
    TEXT_SAY(teller, "", "%s %s: %s.",
             cJSON_IsTrue(json_get(teller->story, "synthetic")) ? "Synthetic job" : "Job",
             json_text(teller->story, "job_id"), text_join(teller->arena, &owners, ", "));
    TEXT_SAY(teller, "", "Submitted at %s for %s %s%s; recorded to run for %s.",
             instant(teller, json_number(job, "submit")),
             quantity_at(UNIT_AMOUNT, job, "gpus").text, teller->unit,
             json_number(job, "gpus") == 1 ? "" : "s",
             quantity_at(UNIT_DURATION, job, "duration").text);
}

static void tell_overview(struct teller *teller, const cJSON *policies)
{
    struct text_table *table = text_table_create(teller->arena, "lrrrrl");
    text_table_headings(table, "policy|waited|ran|evictions|expiries|outcome");
    for (const cJSON *policy = policies->child; policy; policy = policy->next)
        for (const cJSON *job = json_get(policy, "jobs")->child; job; job = job->next) {
            text_table_cell(table, "%s", json_text(policy, "label"));
            text_table_duration(table, json_number(job, "wait"));
            text_table_duration(table, json_number(job, "run"));
            text_table_number(table, json_number(job, "evictions"), 0);
            text_table_number(table, json_number(job, "expiries"), 0);
            text_table_cell(table, "%s", text_or(job, "outcome", "-"));
        }
    text_append(teller->arena, &teller->out, "\n");
    text_table_print(table, 0, &teller->out);
}

static void tell_wait(struct teller *teller, const cJSON *job)
{
    if (isnan(json_number(job, "start"))) {
        TEXT_SAY(teller, "  ", "It never started: %s.",
                 text_or(job, "cause", "no cause was recorded"));
        return;
    }
    if (json_number(job, "wait") > 0)
        TEXT_SAY(teller, "  ", "It waited %s:", quantity_at(UNIT_DURATION, job, "wait").text);
    else
        TEXT_SAY(teller, "  ", "It did not wait.");
    for (int reason = 0; reason < REASON_COUNT; reason++) {
        double waited =
            json_number(job, arena_format(teller->arena, "wait_%s", REASON_NAMES[reason]));
        if (waited > 0)
            TEXT_SAY(teller, "    - ", "%s for %s: %s", quantity_text(UNIT_DURATION, waited).text,
                     REASON_NAMES[reason], WAIT_CAUSES[reason].meaning);
    }
}

static const char *place_of(const struct teller *teller, const cJSON *places)
{
    const cJSON *first = places->child;
    text_list nodes = {0};
    for (const cJSON *place = first; place; place = place->next)
        if (json_text(place, "node") &&
            (!nodes.count || strcmp(nodes.items[nodes.count - 1], json_text(place, "node")) != 0))
            PUSH(teller->arena, nodes, json_text(place, "node"));
    if (!nodes.count)
        return "rented GPUs";
    const char *hosts = hostlist_compress(teller->arena, &nodes);
    if (first->next || !json_text(first, "devices"))
        return arena_format(teller->arena, "%s%s", hosts,
                            json_text(first, "slice") ? " (MIG slices)" : "");
    return arena_format(teller->arena, "%s (GPU %s%s%s)", hosts, json_text(first, "devices"),
                        json_text(first, "slice") ? ", slice " : "", text_or(first, "slice", ""));
}

static const char *ending_of(const cJSON *run)
{
    static const char *const WORDS[][2] = {
        {"evicted", "was evicted"}, {"failed", "lost a node"}, {"killed", "was killed"}};
    const char *ending = text_or(run, "ended_by", "ended");
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (!strcmp(ending, WORDS[i][0]))
            return WORDS[i][1];
    return ending;
}

static void tell_runs(struct teller *teller, const cJSON *runs)
{
    int count = cJSON_GetArraySize(runs);
    int number = 0;
    for (const cJSON *run = runs->child; run; run = run->next, number++) {
        double start = json_number(run, "start");
        if (number < TOLD_RUNS || number >= count - TOLD_RUNS)
            TEXT_SAY(teller, "  ", "From %s it ran for %s on %s, and %s.", instant(teller, start),
                     quantity_text(UNIT_DURATION, json_number(run, "end") - start).text,
                     place_of(teller, json_get(run, "places")), ending_of(run));
        else if (number == TOLD_RUNS)
            TEXT_SAY(teller, "  ", "(%d more of its %d stretches: --json has them all.)",
                     count - 2 * TOLD_RUNS, count);
    }
}

static void tell_use(struct teller *teller, const cJSON *job)
{
    double held = json_number(job, "gpu_hours");
    double busy = json_number(job, "busy_gpu_hours");
    if (json_text(job, "cause") && !isnan(json_number(job, "start")))
        TEXT_SAY(teller, "  ", "It did not finish: %s.", json_text(job, "cause"));
    if (!(held > 0))
        return;
    TEXT_SAY(teller, "  ", "It held %s %s-hours%s.", quantity_text(UNIT_AMOUNT, held).text,
             teller->unit,
             isnan(busy) ? "; its use was not measured"
                         : arena_format(teller->arena, ", and %s of them were busy by %s",
                                        quantity_text(UNIT_SHARE, busy / held).text,
                                        text_or(teller->story, "signal", "its signal")));
    if (json_number(job, "lost_gpu_hours") > 0)
        TEXT_SAY(teller, "  ", "Interruptions threw away %s %s-hours of its work.",
                 quantity_at(UNIT_AMOUNT, job, "lost_gpu_hours").text, teller->unit);
}

static void tell_policy(struct teller *teller, const cJSON *policy)
{
    const cJSON *jobs = json_get(policy, "jobs");
    text_append(teller->arena, &teller->out, "\n");
    TEXT_SAY(teller, "", "Under %s:", json_text(policy, "label"));
    for (const cJSON *job = jobs->child; job; job = job->next)
        tell_wait(teller, job);
    tell_runs(teller, json_get(policy, "runs"));
    for (const cJSON *job = jobs->child; job; job = job->next)
        tell_use(teller, job);
}

const char *explain_text(struct arena *arena, const cJSON *story)
{
    struct teller teller = {arena, story, json_text(story, "unit")};
    const cJSON *policies = json_get(story, "policies");
    const cJSON *jobs = json_get(policies->child, "jobs");
    if (jobs->child->next)
        TEXT_SAY(&teller, "", "%d jobs have this id, and are told together.",
                 cJSON_GetArraySize(jobs));
    for (const cJSON *job = jobs->child; job; job = job->next)
        tell_request(&teller, job);
    if (policies->child->next)
        tell_overview(&teller, policies);
    for (const cJSON *policy = policies->child; policy; policy = policy->next)
        tell_policy(&teller, policy);
    const char *caution = validation_caution(arena, json_get(story, "validation"));
    if (caution) {
        text_append(arena, &teller.out, "\n");
        text_paragraph(arena, &teller.out, "", caution);
    }
    return teller.out.items;
}
