#include "policies/survey.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BY_PRIORITY, BY_QOS, BY_PARTITION };
enum { FIRST_YOUNGEST, FIRST_SMALLEST };

#define SLURM_REQUEUE_DELAY (2 * FSIM_MINUTE)

/* A running job, and the terms on which it can be taken. */
struct candidate {
    const fsim_job *job;
    const fsim_rules *rules; /* or NULL */
    int64_t rank;
    int64_t nodes; /* 0 unless the smallest go first */
    fsim_fate fate;
    fsim_time grace, exempt;
};

struct preempt {
    const fsim_host *host;
    int by, first, fate;
    fsim_time grace, min_run, requeue_delay;

    fsim_gpus largest_node;
    size_t running, capacity;
    struct candidate *candidates;
    int64_t lowest;     /* no job that ever ran had a lower rank */
    bool *preempts_any; /* by QOS */
};

#define AT(member) offsetof(struct preempt, member)

static const fsim_parameter PARAMETERS[] = {
    {"by", FSIM_CHOICE, AT(by), "priority",
     "the job's own priority, what its QOS preempts, or its partition's tier",
     .choices = "priority/qos/partition"},
    {"grace", FSIM_DURATION, AT(grace), "0", "how long a victim runs on", .most = 1e9},
    {"min_run", FSIM_DURATION, AT(min_run), "0", "a job is safe until it has run this long"},
    {"victims", FSIM_CHOICE, AT(fate), "requeue",
     "what becomes of them, unless their QOS or partition says", .choices = "requeue/cancel/never"},
    {"requeue_delay", FSIM_DURATION, AT(requeue_delay), "0",
     "how long a victim stays out of the queue", .most = 1e9},
    {"first", FSIM_CHOICE, AT(first), "youngest",
     "of equal rank: the latest started, or those on the fewest nodes",
     .choices = "youngest/smallest"},
    {0},
};

static void deploy_to_slurm(const struct preempt *preempt, const fsim_host *host)
{
    static const char *const MODES[] = {"REQUEUE", "CANCEL", "SUSPEND,GANG"};
    const char *file = "slurm.conf";
    int64_t exempt = preempt->min_run / FSIM_SECOND;
    host->deploy(host, file, "PreemptType=preempt/%s",
                 preempt->by == BY_PARTITION ? "partition_prio" : "qos");
    host->deploy(host, file, "PreemptMode=%s", MODES[preempt->fate]);
    if (exempt && preempt->min_run != FSIM_NEVER)
        host->deploy(host, file, "PreemptExemptTime=%" PRId64 ":%02" PRId64 ":%02" PRId64,
                     exempt / 3600, exempt / 60 % 60, exempt % 60);
    if (preempt->first == FIRST_YOUNGEST)
        host->deploy(host, file, "PreemptParameters=youngest_first");
    if (preempt->requeue_delay != SLURM_REQUEUE_DELAY)
        host->deploy(host, "other",
                     "Slurm keeps a requeued job out of the queue for 120 s (cred_expire in "
                     "AuthInfo); preempt:requeue_delay=2m models that.");
}

static void describe_deployment(const struct preempt *preempt, const fsim_host *host)
{
    int64_t grace = preempt->grace / FSIM_SECOND;
    deploy_to_slurm(preempt, host);
    if (preempt->by == BY_PRIORITY) {
        host->deploy(host, "sacctmgr", "modify qos HIGH set Preempt=LOW");
        host->deploy(host, "sacctmgr", "modify qos LOW set GraceTime=%" PRId64, grace);
        host->deploy(host, "Kueue",
                     "ClusterQueue: spec.preemption.withinClusterQueue: LowerPriority");
        return;
    }
    const fsim_rules *qos;
    for (int i = 0; grace && preempt->by == BY_QOS && (qos = host->rules(host, FSIM_QOS, i)); i++)
        if (qos->grace < 0)
            host->deploy(host, "sacctmgr", "modify qos %s set GraceTime=%" PRId64,
                         host->quote(host, qos->name), grace);
    if (grace && preempt->by == BY_PARTITION)
        host->deploy(host, "slurm.conf", "PartitionName=DEFAULT GraceTime=%" PRId64, grace);
}

/* Whether the cluster file lets any job preempt another. */
static bool survey_rules(struct preempt *preempt, const fsim_host *host)
{
    bool any = false;
    int count = 0;
    while (host->rules(host, FSIM_QOS, count))
        count++;
    preempt->preempts_any = host->allocate(host, (size_t)count, sizeof(bool));
    for (int i = 0; preempt->by == BY_QOS && i < count; i++) {
        preempt->preempts_any[i] =
            memchr(host->rules(host, FSIM_QOS, i)->preempts, 1, (size_t)count);
        any |= preempt->preempts_any[i];
    }
    for (int i = 0; preempt->by == BY_PARTITION && host->rules(host, FSIM_PARTITION, i); i++)
        any |= host->rules(host, FSIM_PARTITION, i)->tier != 1;
    return any;
}

static bool setup(void *self, const fsim_host *host)
{
    struct preempt *preempt = self;
    preempt->host = host;
    preempt->lowest = INT64_MAX;
    preempt->largest_node = survey_largest_node(host);
    if (preempt->by == BY_PRIORITY)
        survey_priorities(host);
    else if (!survey_rules(preempt, host))
        host->cannot_act(host, "%s in the cluster file",
                         preempt->by == BY_QOS ? "no \"qos\" has \"preempts\""
                                               : "none of the \"partitions\" has a \"tier\"");
    describe_deployment(preempt, host);
    return true;
}

static struct candidate candidate_of(const struct preempt *preempt, const fsim_job *job)
{
    const fsim_host *host = preempt->host;
    struct candidate candidate = {
        .job = job,
        .rank = job->priority,
        .fate = (fsim_fate)(FSIM_REQUEUE + preempt->fate),
        .grace = preempt->grace,
        .exempt = preempt->min_run,
    };
    if (preempt->first == FIRST_SMALLEST)
        candidate.nodes = nodes_needed(job, job->held_gpus, preempt->largest_node);
    if (preempt->by == BY_PRIORITY)
        return candidate;
    const fsim_rules *qos = host->rules_of(host, FSIM_QOS, job);
    const fsim_rules *rules =
        preempt->by == BY_QOS ? qos : host->rules_of(host, FSIM_PARTITION, job);
    candidate.rules = rules;
    candidate.rank = !rules ? 1 : preempt->by == BY_QOS ? (int64_t)rules->priority : rules->tier;
    if (rules && rules->preempted)
        candidate.fate = rules->preempted;
    if (rules && rules->grace >= 0)
        candidate.grace = rules->grace;
    if (rules && rules->exempt >= 0)
        candidate.exempt = rules->exempt;
    if (qos && qos->exempt >= 0)
        candidate.exempt = qos->exempt;
    return candidate;
}

static uint64_t alike(void *self, const fsim_job *job)
{
    const struct preempt *preempt = self;
    struct candidate claimant = candidate_of(preempt, job);
    if (preempt->by == BY_QOS)
        return claimant.rules ? 1 + (uint64_t)claimant.rules->index : 0;
    return (uint64_t)claimant.rank;
}

static void pass(void *self, fsim_pass *terms)
{
    (void)self;
    terms->evict_for_all = true;
}

/* The lowest rank, then the smallest, then the latest start, then the later in the file. */
static int sooner_taken(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->nodes != b->nodes)
        return a->nodes < b->nodes ? -1 : 1;
    if (a->job->started_at != b->job->started_at)
        return a->job->started_at > b->job->started_at ? -1 : 1;
    return a->job->index > b->job->index ? -1 : 1;
}

static bool may_take(const struct preempt *preempt, const struct candidate *claimant,
                     const struct candidate *victim)
{
    bool outranks = preempt->by == BY_QOS ? claimant->rules && victim->rules &&
                                                claimant->rules->preempts[victim->rules->index]
                                          : victim->rank < claimant->rank;
    return outranks && victim->fate != FSIM_SPARE &&
           preempt->host->now(preempt->host) - victim->job->started_at >= victim->exempt;
}

static size_t gather_candidates(struct preempt *preempt, const struct candidate *claimant)
{
    const fsim_host *host = preempt->host;
    if (preempt->by == BY_QOS ? !claimant->rules || !preempt->preempts_any[claimant->rules->index]
                              : claimant->rank <= preempt->lowest)
        return 0;
    if (preempt->capacity < preempt->running) {
        preempt->capacity = 2 * preempt->running;
        preempt->candidates = host->allocate(host, preempt->capacity, sizeof(struct candidate));
    }
    size_t count = 0;
    for (const fsim_job *job = NULL; (job = host->running_before(host, job));) {
        preempt->candidates[count] = candidate_of(preempt, job);
        count += may_take(preempt, claimant, &preempt->candidates[count]);
    }
    return count;
}

/* The trace holds what followed an attempt that was really preempted, as a job of its own. */
static fsim_time time_out(const struct preempt *preempt, const struct candidate *victim)
{
    const fsim_host *host = preempt->host;
    const char *state = host->recorded_state(host, victim->job);
    if (victim->fate == FSIM_CANCEL)
        return FSIM_NEVER;
    if (preempt->by == BY_PRIORITY ||
        (strcmp(state, "PREEMPTED") != 0 && strcmp(state, "REQUEUED") != 0))
        return preempt->requeue_delay;
    host->assume(host, "A victim that was recorded as preempted is not requeued, since its next "
                       "attempt is in the trace already. It counts as unserved.");
    return FSIM_NEVER;
}

static void victims(void *self, const fsim_job *job, const fsim_ask *ask, bool owed)
{
    struct preempt *preempt = self;
    const fsim_host *host = preempt->host;
    struct candidate claimant = candidate_of(preempt, job);
    size_t count = gather_candidates(preempt, &claimant);
    (void)ask;
    (void)owed;
    if (count)
        qsort(preempt->candidates, count, sizeof(struct candidate), sooner_taken);
    bool fits = false;
    for (const struct candidate *victim = preempt->candidates; !fits && count--; victim++) {
        fits = host->take(host, victim->job, victim->grace);
        host->keep_out(host, victim->job, time_out(preempt, victim));
    }
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    struct preempt *preempt = self;
    const fsim_host *host = preempt->host;
    if (event == FSIM_STARTED) {
        struct candidate started = candidate_of(preempt, job);
        preempt->running++;
        preempt->lowest = started.rank < preempt->lowest ? started.rank : preempt->lowest;
        if (started.exempt)
            host->set_timer(host, fsim_after(job->started_at, started.exempt), job);
    } else if (event == FSIM_STOPPED) {
        preempt->running--;
    } else if (event == FSIM_TIMER) {
        host->request_pass(host);
    }
}

static const fsim_module PREEMPT = {
    FSIM_MODULE,
    .name = "preempt",
    .summary = "Evict jobs of a lower priority, QOS or tier for one that does not fit",
    .instance_size = sizeof(struct preempt),
    .parameters = PARAMETERS,
    .setup = setup,
    .alike = alike,
    .pass = pass,
    .victims = victims,
    .notify = notify,
};

FSIM_PLUGIN(&PREEMPT)
