#include "traces/telemetry/match.h"

#include "base/error.h"
#include "cluster/models.h"
#include "traces/telemetry/gpu_indexes.h"
#include "traces/telemetry/sharing.h"

#include <string.h>

/* More than a lookback or an epilog keeps a job's name on a GPU, and less than zones differ by. */
#define LONGEST_ECHO (10 * FSIM_MINUTE)

static const char *const INDEX_COLUMNS[] = {"gpu_index", "gpu_ids", "devices"};

struct verdict {
    enum sample_fate fate;
    const struct run *run; /* if it is joined */
    const char *example;
};

struct matcher {
    struct telemetry *telemetry;
    const struct device *device;
    struct sharing *sharing;
    const tick_list *owners;
    size_t owner_at;
    int index_column; /* or -1 */
    bool warned_of_index;
    struct run_search by_label, by_host;
    struct verdict by_place; /* it holds as long as `by_host` does */
    struct {
        bool joined_by_name, sought_by_place, joined_by_place, strayed;
    } unsure; /* what became of the samples whose clock is unsure */
};

const char *matcher_index_column(const text_list *names)
{
    for (size_t i = 0; i < COUNT_OF(INDEX_COLUMNS); i++)
        for (size_t name = 0; name < names->count; name++)
            if (!strcmp(names->items[name], INDEX_COLUMNS[i]))
                return names->items[name];
    return NULL;
}

struct matcher *matcher_create(struct telemetry *telemetry)
{
    struct matcher *matcher = NEW(telemetry->arena, struct matcher);
    *matcher = (struct matcher){.telemetry = telemetry, .index_column = -1};
    for (size_t i = 0; i < COUNT_OF(INDEX_COLUMNS) && matcher->index_column < 0; i++)
        matcher->index_column = trace_find_text_column(telemetry->trace, INDEX_COLUMNS[i]);
    matcher->sharing = sharing_create(telemetry, matcher->index_column);
    return matcher;
}

void matcher_turn_to(struct matcher *matcher, const struct device *device, const track *tracks,
                     const tick_list *owners)
{
    sharing_turn_to(matcher->sharing, device, tracks);
    matcher->device = device;
    matcher->owners = owners;
    matcher->owner_at = 0;
    matcher->by_host.list = NULL;
}

static bool lies_near(const struct trace *trace, const run_list *runs, fsim_time time)
{
    for (size_t i = 0; i < runs->count; i++) {
        const struct run *run = &runs->items[i];
        if (time + LONGEST_ECHO >= run->span.from &&
            (time - LONGEST_ECHO <= run->span.to || trace->jobs.items[run->job].unfinished))
            return true;
    }
    return false;
}

static struct verdict judge_label(struct matcher *matcher, int label, fsim_time time)
{
    const struct holders *holders = matcher->telemetry->holders;
    const run_list *runs = holders_of_label(holders, label);
    if (label == LABEL_NOBODY)
        return (struct verdict){SAMPLE_FREE_GPU};
    if (!runs->count)
        return (struct verdict){SAMPLE_UNKNOWN_JOB, .example = holders_label_name(holders, label)};
    runs_search(matcher->telemetry->arena, &matcher->by_label, runs, time);
    if (matcher->device->clock_unsure) {
        matcher->unsure.joined_by_name |= matcher->by_label.found.count > 0;
        matcher->unsure.strayed |= !lies_near(matcher->telemetry->trace, runs, time);
    }
    if (matcher->by_label.found.count == 1)
        return (struct verdict){SAMPLE_JOINED, matcher->by_label.found.items[0]};
    return (struct verdict){matcher->by_label.found.count ? SAMPLE_AMBIGUOUS : SAMPLE_OUTSIDE_RUN};
}

/* What the labels of a tick say together. A stale label, whose job has ended, disputes nothing.
 * False if there are none. */
static bool judge_labels(struct matcher *matcher, const struct tick *tick, struct verdict *verdict)
{
    bool judged = false;
    for (size_t i = 0; i < tick->count; i++) {
        if (tick->samples[i].label == NO_LABEL)
            continue;
        struct verdict next = judge_label(matcher, tick->samples[i].label, tick->span.from);
        if (next.fate == SAMPLE_AMBIGUOUS ||
            (judged && verdict->run && next.run && next.run->job != verdict->run->job)) {
            *verdict = (struct verdict){SAMPLE_AMBIGUOUS};
            return true;
        }
        if (!judged || next.run)
            *verdict = next;
        judged = true;
    }
    return judged;
}

static bool judge_owner(struct matcher *matcher, fsim_time time, struct verdict *verdict)
{
    const tick_list *owners = matcher->owners;
    if (!owners->count || time < owners->items[0].span.from)
        return false;
    if (time < owners->items[matcher->owner_at].span.from)
        matcher->owner_at = 0;
    while (matcher->owner_at < owners->count - 1 &&
           owners->items[matcher->owner_at + 1].span.from <= time)
        matcher->owner_at++;
    struct tick owner = owners->items[matcher->owner_at];
    owner.span.from = time;
    return time < owner.span.to && judge_labels(matcher, &owner, verdict);
}

static bool size_fits(const struct matcher *matcher, const struct run *run)
{
    const struct trace *trace = matcher->telemetry->trace;
    const struct device *device = matcher->device;
    fsim_gpus wanted =
        profile_fraction(names_text(trace->gpu_models, trace->jobs.items[run->job].gpu_model));
    if (device->fraction)
        return !wanted || wanted == device->fraction; /* an untyped request may be given a slice */
    return !wanted || device->is_slice || device->util_holds_for_slice;
}

static bool holds_all_alike(const struct matcher *matcher, const struct run *run)
{
    const struct telemetry *telemetry = matcher->telemetry;
    int held = (int)fmax(1, floor(telemetry->trace->jobs.items[run->job].gpus / run->nodes));
    return devices_count_alike(telemetry->devices, matcher->device, run->span, held) <= held;
}

static struct verdict join_by_index(struct matcher *matcher, const struct run *run)
{
    struct trace *trace = matcher->telemetry->trace;
    if (!matcher->warned_of_index && !holds_all_alike(matcher, run)) {
        text_note(trace->arena, &trace->warnings,
                  "samples were joined by GPU index, and the scheduler's index can differ from "
                  "the exporter's; check one job of a shared node");
        matcher->warned_of_index = true;
    }
    return (struct verdict){SAMPLE_JOINED, run};
}

static struct verdict judge_node_jobs(struct matcher *matcher)
{
    const struct holders *holders = matcher->telemetry->holders;
    const struct run *listed = NULL, *possible = NULL;
    int listed_count = 0, possible_count = 0, unlabelled_count = 0;
    for (size_t i = 0; i < matcher->by_host.found.count; i++) {
        const struct run *run = matcher->by_host.found.items[i];
        const char *indexes = matcher->device->index < 0 ? NULL
                                                         : indexes_of(matcher->telemetry->trace,
                                                                      matcher->index_column, run);
        if (!size_fits(matcher, run) || (indexes && !indexes_hold(indexes, matcher->device->index)))
            continue;
        *(indexes ? &listed : &possible) = run;
        ++*(indexes ? &listed_count : &possible_count);
        unlabelled_count += !holders_labelled(holders, run->job);
    }
    if (listed_count == 1 && (!matcher->device->is_slice || holds_all_alike(matcher, listed)))
        return join_by_index(matcher, listed);
    if (!listed_count && possible_count == 1 && holds_all_alike(matcher, possible))
        return (struct verdict){SAMPLE_JOINED, possible};
    /* A job whose samples carry its name would have left it on this GPU too. */
    return (struct verdict){unlabelled_count ? SAMPLE_AMBIGUOUS : SAMPLE_FREE_GPU};
}

static struct verdict judge_place(struct matcher *matcher, fsim_time time)
{
    const struct holders *holders = matcher->telemetry->holders;
    int host = matcher->device->host;
    if (host < 0)
        return (struct verdict){SAMPLE_NO_HOST};
    const run_list *runs = holders_of_host(holders, host);
    if (!runs->count)
        return (struct verdict){SAMPLE_UNKNOWN_HOST, .example = holders_host_name(holders, host)};
    if (runs_search(matcher->telemetry->arena, &matcher->by_host, runs, time))
        matcher->by_place = judge_node_jobs(matcher);
    if (matcher->device->clock_unsure) {
        matcher->unsure.sought_by_place = true;
        matcher->unsure.joined_by_place |= matcher->by_place.run != NULL;
    }
    return matcher->by_place;
}

static bool is_false_util(const struct matcher *matcher, const struct run *run)
{
    const struct trace *trace = matcher->telemetry->trace;
    int model = run ? trace->jobs.items[run->job].gpu_model : 0;
    return matcher->device->is_slice || (model && !matcher->device->util_holds_for_slice &&
                                         profile_fraction(names_text(trace->gpu_models, model)));
}

static struct verdict judge_tick(struct matcher *matcher, const struct tick *tick,
                                 enum metric metric)
{
    struct verdict verdict;
    if (!judge_labels(matcher, tick, &verdict) && !judge_owner(matcher, tick->span.from, &verdict))
        verdict = judge_place(matcher, tick->span.from);
    if (metric == METRIC_GPU_UTIL && is_false_util(matcher, verdict.run))
        return (struct verdict){SAMPLE_MEANINGLESS};
    if (verdict.run && sharing_is_possible(matcher->sharing, verdict.run->job, tick->span.from))
        return (struct verdict){SAMPLE_SHARED};
    return verdict;
}

/* Such a sample outranks one with no name, which may be the lookback's echo of the free GPU. */
static bool names_a_job(struct matcher *matcher, const struct tick *tick, enum metric metric)
{
    for (size_t i = 0; i < tick->count; i++) {
        const struct sample *sample = &tick->samples[i];
        if (sample->label != NO_LABEL && !isnan(sample_value(sample, metric)) &&
            judge_label(matcher, sample->label, sample->time).run)
            return true;
    }
    return false;
}

struct match matcher_match(struct matcher *matcher, const struct tick *tick, enum metric metric)
{
    struct verdict verdict = judge_tick(matcher, tick, metric);
    double sum = 0, highest = 0;
    int count = 0;
    bool has_name = verdict.run && tick->count > 1 && names_a_job(matcher, tick, metric);
    for (size_t i = 0; i < tick->count; i++) {
        const struct sample *sample = &tick->samples[i];
        double value = sample_value(sample, metric);
        struct verdict own = verdict;
        if (verdict.run && tick->count > 1 && sample->label != NO_LABEL)
            own = judge_label(matcher, sample->label, sample->time);
        if (has_name && sample->label == NO_LABEL)
            own = (struct verdict){SAMPLE_DUPLICATE};
        if (isnan(value) && own.fate != SAMPLE_MEANINGLESS)
            own = (struct verdict){SAMPLE_BLANK};
        if (own.run) {
            own.fate = count++ ? SAMPLE_DUPLICATE : SAMPLE_JOINED;
            sum += value;
            highest = value > highest ? value : highest;
        }
        account_add(matcher->telemetry->account, own.fate, 1, own.example);
    }
    if (!count)
        return (struct match){0};
    return (struct match){verdict.run, metric == METRIC_MEMORY ? highest : sum / count};
}

/* Samples that lie in the runs of the jobs that they name bear the clock out. */
bool matcher_check_clock(const struct matcher *matcher, fsim_error *error)
{
    if (!matcher->unsure.strayed && !matcher->unsure.joined_by_place &&
        (!matcher->unsure.sought_by_place || matcher->unsure.joined_by_name))
        return true;
    bool of_trace = matcher->telemetry->zones == TRACE_ZONELESS;
    error_input(error, "the %s dates name no zone, while the %s is on a known clock; %s",
                of_trace ? "trace's" : "telemetry's", of_trace ? "telemetry" : "trace",
                matcher->unsure.strayed
                    ? "read as UTC, samples lie outside the runs of the jobs that they name"
                    : "a wrong guess would give one job's use to another");
    return error_remedy(error,
                        "give the zone of the %s, as in --timezone Europe/Oslo or --timezone UTC",
                        of_trace ? "trace" : "telemetry");
}
