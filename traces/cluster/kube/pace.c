/* Kubernetes cuts times to whole seconds. That error averages out, so every figure is a mean. */
#include "traces/cluster/kube/pace.h"

#include "base/number.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

enum { FEWEST_SAMPLES = 5, FEWEST_SCANS = 20 };

/* A longer step is a fault of that day, and no habit. */
#define LONGEST_STEP (10 * FSIM_MINUTE)

/* A later admission had another cause than the retry before it, such as a job that was deleted. */
#define LONGEST_SCAN (10 * FSIM_SECOND)

/* Kueue tries its queues again this long after quota comes free. */
#define RETRY FSIM_SECOND

/* A scan is reckoned from every Workload, so of a long history only some are. */
#define MOST_LOOKS 2e8

typedef VECTOR(double) instants;

struct timeline {
    const struct history *history;
    instants finishes, releases, retries;
    instants joins, leaves; /* of the pending Workloads that were admitted in the end */
};

struct mean {
    double sum, weight;
    int64_t count;
};

static fsim_time pending_since(const struct past_workload *workload)
{
    return time_max(workload->created, workload->requeued);
}

static void note(struct arena *arena, instants *list, fsim_time time)
{
    if (time != TIME_UNKNOWN)
        PUSH(arena, *list, (double)time);
}

static struct timeline timeline_of(const struct history *history)
{
    struct arena *arena = history->arena;
    struct timeline line = {history};
    for (size_t i = 0; i < history->workloads.count; i++) {
        const struct past_workload *workload = &history->workloads.items[i];
        note(arena, &line.finishes, workload->finished);
        note(arena, &line.releases, workload->finished);
        note(arena, &line.releases, workload->requeued);
        if (workload->created != TIME_UNKNOWN && workload->reserved >= pending_since(workload)) {
            note(arena, &line.joins, pending_since(workload));
            note(arena, &line.leaves, workload->reserved);
        }
    }
    const instants *lists[] = {&line.finishes, &line.releases, &line.joins, &line.leaves};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        gsl_sort(lists[i]->items, 1, lists[i]->count);
    double due = -INFINITY; /* a retry that is due already serves later releases too */
    for (size_t i = 0; i < line.releases.count; i++) {
        if (line.releases.items[i] <= due)
            continue;
        due = line.releases.items[i] + (double)RETRY;
        PUSH(arena, line.retries, due);
    }
    return line;
}

/* How many are at `time` or before. */
static size_t count_until(const instants *list, fsim_time time)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (list->items[middle] <= (double)time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A control plane is slowest when it is busy, and then a step holds up the most jobs. So a step
 * counts once for its own job, and once for each that was pending. */
static void add_step(const struct timeline *line, struct mean *mean, fsim_time from, fsim_time to)
{
    if (from == TIME_UNKNOWN || to < from || to > fsim_after(from, LONGEST_STEP) ||
        to == FSIM_NEVER)
        return;
    double weight =
        (double)(1 + count_until(&line->joins, from) - count_until(&line->leaves, from));
    *mean = (struct mean){mean->sum + weight * (double)(to - from), mean->weight + weight,
                          mean->count + 1};
}

/* To a hundredth of a second. */
static fsim_time mean_of(struct mean mean, int64_t fewest)
{
    return mean.count < fewest || mean.weight <= 0 ? TIME_UNKNOWN
                                                   : llround(mean.sum / mean.weight / 10) * 10;
}

static const struct subject *pods_of(const struct history *history,
                                     const struct past_workload *workload)
{
    const struct subject *named = &history->subjects.items[workload->name];
    return named->first_pod_created != FSIM_NEVER || workload->owner < 0
               ? named
               : &history->subjects.items[workload->owner];
}

/* If nothing finished meanwhile, the preemptor chose its victim as it was created. */
static fsim_time chosen_at(const struct timeline *line, const struct past_workload *victim)
{
    if (victim->evicted != TIME_UNKNOWN || victim->preemptor < 0)
        return victim->evicted;
    fsim_time created = line->history->subjects.items[victim->preemptor].created;
    return created != TIME_UNKNOWN && victim->requeued != TIME_UNKNOWN &&
                   count_until(&line->finishes, created - 2 * RETRY - 1) ==
                       count_until(&line->finishes, victim->requeued - 1)
               ? created
               : TIME_UNKNOWN;
}

/* By subject. A mark is the number of the scan that last met it. */
struct tally {
    size_t mark, ahead_mark;
    size_t requests; /* that a queue has pending */
};

/* A cycle tries one kind of request of each queue. This counts those that were turned away, in the
 * cycles from the retry until the Workload came to the head of its queue. */
static double heads_before(const struct history *history, const struct past_workload *admitted,
                           fsim_time retry, struct tally *tallies, int *queues)
{
    size_t scan = (size_t)(admitted - history->workloads.items) + 1;
    size_t cycles = 0, queue_count = 0;
    for (size_t i = 0; i < history->workloads.count; i++) {
        const struct past_workload *other = &history->workloads.items[i];
        if (other->queue < 0 || pending_since(other) >= retry || other->reserved < retry)
            continue;
        struct tally *queue = &tallies[other->queue], *request = &tallies[other->request];
        if (queue->mark != scan) {
            *queue = (struct tally){scan};
            queues[queue_count++] = other->queue;
        }
        queue->requests += request->mark != scan;
        request->mark = scan;
        if (other->queue == admitted->queue && other->request != admitted->request &&
            other->created < admitted->created && request->ahead_mark != scan) {
            request->ahead_mark = scan;
            cycles++;
        }
    }
    double heads = 0;
    for (size_t i = 0; i < queue_count; i++)
        heads += fmin((double)cycles, (double)tallies[queues[i]].requests);
    return heads;
}

/* From the Workloads that waited for a retry, and neither evicted nor were evicted. */
static struct mean measure_turn(const struct timeline *line)
{
    const struct history *history = line->history;
    size_t count = history->workloads.count;
    struct tally *tallies = NEW_ARRAY(history->arena, struct tally, history->subjects.count);
    int *queues = NEW_ARRAY(history->arena, int, count);
    struct mean turn = {0};
    for (size_t i = 0; i < count && (double)turn.count * (double)count < MOST_LOOKS; i++) {
        const struct past_workload *workload = &history->workloads.items[i];
        size_t retries = count_until(&line->retries, workload->reserved);
        if (!retries || workload->queue < 0 || workload->requeued != TIME_UNKNOWN ||
            (workload->uid >= 0 && history->subjects.items[workload->uid].has_preempted))
            continue;
        fsim_time retry = (fsim_time)line->retries.items[retries - 1];
        if (workload->created >= retry - RETRY || workload->reserved - retry > LONGEST_SCAN)
            continue;
        turn.sum += (double)(workload->reserved - retry);
        turn.weight += heads_before(history, workload, retry, tallies, queues);
        turn.count++;
    }
    turn.count *= turn.weight >= FEWEST_SCANS;
    return turn;
}

struct control_pace pace_measure(const struct history *history)
{
    struct timeline line = timeline_of(history);
    struct mean lag = {0}, startup = {0}, delay = {0};
    for (size_t i = 0; i < history->workloads.count; i++) {
        const struct past_workload *workload = &history->workloads.items[i];
        const struct subject *pods = pods_of(history, workload);
        add_step(&line, &startup, workload->admitted, pods->first_pod_created);
        add_step(&line, &lag, pods->last_pod_ended, workload->finished);
        add_step(&line, &delay, chosen_at(&line, workload), workload->requeued);
    }
    return (struct control_pace){mean_of(lag, FEWEST_SAMPLES), mean_of(startup, FEWEST_SAMPLES),
                                 mean_of(delay, FEWEST_SAMPLES),
                                 mean_of(measure_turn(&line), FEWEST_SCANS)};
}
