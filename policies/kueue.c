/* kueue: jobs are admitted on quota alone, and only then wait for nodes. To the engine it is a gate
 * that passes the admitted, and a filter that keeps each on its flavor's nodes. */
#include "policies/kueue/cycle.h"
#include "policies/kueue/pods.h"
#include "policies/kueue/site.h"
#include "policies/kueue/stages.h"
#include "policies/survey.h"

static const fsim_parameter PARAMETERS[] = {
    {"reclaim", FSIM_CHOICE, offsetof(struct kueue, reclaim), "own",
     "whom a queue evicts of others that borrow; own: as each queue states",
     .choices = "own/never/lower/any"},
    {"within", FSIM_CHOICE, offsetof(struct kueue, within), "own",
     "whom a queue evicts of its own jobs", .choices = "own/never/lower/lower_or_newer"},
    {"strict", FSIM_CHOICE, offsetof(struct kueue, strict), "own",
     "only the first waiting job of a queue may be admitted", .choices = "own/false/true"},
    {"fair", FSIM_FLAG, offsetof(struct kueue, fair), "false",
     "fair sharing: admit from the queue that borrows least, and evict from the one that borrows "
     "most"},
    {"lag", FSIM_DURATION, offsetof(struct kueue, lag), "1s",
     "from a job's end until its quota is free", .most = 86400},
    {"delay", FSIM_DURATION, offsetof(struct kueue, delay), "1s",
     "from a victim's choice until its quota is free", .least = 0.001, .most = 86400},
    {"startup", FSIM_DURATION, offsetof(struct kueue, startup), "0",
     "from an admission until the pods exist, and from an eviction until they are deleted",
     .most = 86400},
    {"grace", FSIM_DURATION, offsetof(struct kueue, grace), "0", "how long a deleted pod runs on",
     .most = 86400},
    {"retry", FSIM_DURATION, offsetof(struct kueue, retry), "1s",
     "from free quota until jobs that did not fit are tried again", .most = 86400},
    {"turn", FSIM_DURATION, offsetof(struct kueue, turn), "0",
     "what the scheduler spends on each job that it does not admit", .most = 86400},
    {"pods_ready", FSIM_DURATION, offsetof(struct kueue, pods_ready), "30m",
     "an admitted job that has not started by then loses its quota", .least = 1},
    {"pod_backoff", FSIM_DURATION, offsetof(struct kueue, pod_backoff), "10s",
     "the longest backoff of a pod that found no node; with 0 the oldest pod goes first",
     .most = 86400},
    {0},
};

static void override(const struct kueue *kueue, fsim_queue *rules)
{
    static const fsim_evicts RECLAIMS[] = {FSIM_EVICTS_NONE, FSIM_EVICTS_LOWER, FSIM_EVICTS_ANY};
    if (kueue->reclaim != AS_STATED)
        rules->reclaim = RECLAIMS[kueue->reclaim - 1];
    if (kueue->within != AS_STATED)
        rules->within = (fsim_evicts)(kueue->within - 1);
    if (kueue->strict != AS_STATED)
        rules->strict = kueue->strict - 1;
}

/* Whether one queue could borrow what another owns. */
static bool is_shared(const struct tree *tree)
{
    int owners = 0;
    for (const struct cluster_queue *queue = tree->queues; queue; queue = queue->next)
        for (int slot = GPUS; slot < queue->node->slots; slot += RESOURCES)
            owners += queue->node->balances[slot].quota > 0;
    return owners && tree->root->first_child;
}

static void settle_rules(const struct kueue *kueue)
{
    const fsim_host *host = kueue->host;
    bool evicts = false, reclaims_anew = false;
    for (const struct tree *tree = kueue->trees; tree < kueue->trees + kueue->tree_count; tree++) {
        for (struct cluster_queue *queue = tree->queues; queue; queue = queue->next) {
            fsim_evicts stated = queue->rules.reclaim;
            override(kueue, &queue->rules);
            evicts |= queue->rules.reclaim || queue->rules.within;
            reclaims_anew |=
                queue->rules.reclaim != stated && !queue->is_catch_all && is_shared(tree);
        }
    }
    if (!kueue->tree_count)
        host->cannot_act(host, "no team has a floor; supply \"teams\", each with its \"floor\", in "
                               "the cluster file");
    else if (kueue->reclaim != AS_STATED && !reclaims_anew && kueue->within == AS_STATED &&
             kueue->strict == AS_STATED && !kueue->fair)
        host->cannot_act(host,
                         "each queue that shares a cohort has that \"reclaim\" already; a top "
                         "team shares only if its \"borrow_limit\" is above 0");
    if (evicts)
        host->assume(host, "An evicted batch job loses its work since its last checkpoint (all of "
                           "it, if the trace states none), and pays the restart cost.");
}

static void note_quotas_apart(const fsim_host *host)
{
    for (int i = 0; i < host->census->teams; i++)
        for (int at = 0; at < host->team(host, i)->flavor_count; at++)
            if (host->team(host, i)->flavors[at]->gpus_apart) {
                host->assume(host,
                             "Where a team's \"flavors\" state numbers of GPUs, kueue goes by "
                             "those, and not by its floor and limits.");
                return;
            }
}

static bool is_component(const void *self, const fsim_job *job)
{
    const struct kueue *kueue = self;
    return kueue->starts_with >= 0 && *kueue->host->cell(kueue->host, job, kueue->starts_with);
}

/* Components that were admitted one by one could hold each other's quota for ever. */
static bool is_managed(const struct kueue *kueue, const fsim_job *job)
{
    return kueue->queue_of[job->team] && !is_component(kueue, job);
}

static void warn_of_bypass(const struct kueue *kueue)
{
    const fsim_host *host = kueue->host;
    size_t count = 0;
    const char *example = NULL;
    for (size_t i = 0; kueue->tree_count && !host->census->shaken && i < host->census->jobs; i++) {
        const fsim_job *job = host->survey(host, i);
        if (job->gpus && !kueue->queue_of[job->team] && !count++)
            example = host->team(host, job->team)->name;
    }
    if (!host->census->shaken && survey_any_job(host, kueue, is_component))
        host->warn(host, "the components of heterogeneous jobs start without quota, since Kueue "
                         "has no such jobs");
    if (count)
        host->warn(host,
                   "%zu of the jobs with GPUs are of teams in no queue, such as '%s', and start "
                   "without quota, as pods that bypass Kueue do; give each a \"parent\" that has a "
                   "quota",
                   count, example);
}

static void deploy(const struct kueue *kueue)
{
    static const char *const RECLAIMS[] = {NULL, "Never", "LowerPriority", "Any"};
    static const char *const WITHINS[] = {NULL, "Never", "LowerPriority",
                                          "LowerOrNewerEqualPriority"};
    static const char *const STRATEGIES[] = {NULL, "BestEffortFIFO", "StrictFIFO"};
    const fsim_host *host = kueue->host;
    if (kueue->reclaim != AS_STATED)
        host->deploy(host, "Kueue", "ClusterQueue: spec.preemption.reclaimWithinCohort: %s",
                     RECLAIMS[kueue->reclaim]);
    if (kueue->within != AS_STATED)
        host->deploy(host, "Kueue", "ClusterQueue: spec.preemption.withinClusterQueue: %s",
                     WITHINS[kueue->within]);
    if (kueue->strict != AS_STATED)
        host->deploy(host, "Kueue", "ClusterQueue: spec.queueingStrategy: %s",
                     STRATEGIES[kueue->strict]);
    if (kueue->fair)
        host->deploy(host, "Kueue",
                     "Configuration: fairSharing.preemptionStrategies: "
                     "[LessThanOrEqualToFinalShare, LessThanInitialShare]");
    if (kueue->pods_ready == FSIM_NEVER)
        host->deploy(host, "Kueue",
                     "Configuration: no waitForPodsReady; from Kueue 0.19, the feature gate "
                     "DisableWaitForPodsReady");
    else
        host->deploy(host, "Kueue", "Configuration: waitForPodsReady.timeout: %.0fs",
                     (double)kueue->pods_ready / (double)FSIM_SECOND);
    host->declare(host, FSIM_FOLLOWS_QUEUES);
    host->deploy(host, "other", "Slurm has no counterpart to kueue; quota and lend are nearest.");
}

static bool setup(void *self, const fsim_host *host)
{
    struct kueue *kueue = self;
    kueue->host = host;
    kueue->starts_with = host->column(host, "starts_with");
    TAILQ_INIT(&kueue->pods);
    kueue->woken_for = FSIM_NEVER;
    kueue->busy_until = INT64_MIN;
    kueue->workloads = host->allocate(host, host->census->jobs, sizeof(struct workload *));
    kueue_build_site(kueue);
    cycles_prepare(kueue);
    settle_rules(kueue);
    note_quotas_apart(host);
    warn_of_bypass(kueue);
    deploy(kueue);
    return true;
}

/* NULL before the job's arrival is told, and for one that bypasses Kueue. */
static const struct workload *workload_of(const struct kueue *kueue, const fsim_job *job)
{
    return kueue->workloads[job->index];
}

static enum stage stage_of(const struct kueue *kueue, const fsim_job *job)
{
    const struct workload *workload = workload_of(kueue, job);
    return workload ? workload->stage : is_managed(kueue, job) ? PENDING : ADMITTED;
}

static void shape(void *self, const fsim_job *job, fsim_shape *request)
{
    const struct workload *workload = workload_of(self, job);
    if (workload && workload->refusal)
        request->refusal = workload->refusal;
}

static uint64_t alike(void *self, const fsim_job *job)
{
    const struct kueue *kueue = self;
    const struct workload *workload = workload_of(kueue, job);
    enum stage stage = stage_of(kueue, job);
    int64_t key[] = {stage, 0, 0, 0};
    if (stage == PENDING) {
        const bool *covers = kueue->queue_of[job->team]->covers;
        key[1] = job->priority;
        key[2] = covers[CPUS] ? (int64_t)quota_units(CPUS, job->cpus) : 0;
        key[3] = covers[MEMORY] ? (int64_t)quota_units(MEMORY, job->mem_gb) : 0;
    } else if (stage == ADMITTED) {
        key[1] = workload ? workload->flavor : NO_FLAVOR;
        key[2] = workload ? (int64_t)workload->usage.amounts[GPUS] : -1;
    }
    return (uint64_t)kueue->host->number(kueue->host, key, sizeof key);
}

static bool filter(void *self, const fsim_job *job, int node)
{
    const struct kueue *kueue = self;
    const struct workload *workload = workload_of(kueue, job);
    return !workload || workload->stage != ADMITTED || workload->flavor == NO_FLAVOR ||
           kueue->flavors[workload->flavor].nodes[node / 64] >> node % 64 & 1;
}

/* It leaves the order of admission to the rest of the stack. */
static double order(void *self, const fsim_job *job)
{
    const struct workload *workload = workload_of(self, job);
    return workload && workload->stage == ADMITTED ? workload->pod.key : 0;
}

/* A job that could be served in several ways gets no more than it has quota for. */
static fsim_verdict gate(void *self, const fsim_job *job, const fsim_ask *ask)
{
    const struct workload *workload = workload_of(self, job);
    return stage_of(self, job) == ADMITTED &&
                   (!workload || (double)ask->gpus <= workload->usage.amounts[GPUS])
               ? FSIM_PASS
               : FSIM_REFUSE;
}

/* Where jobs are placed first, any change on the nodes may let one in. */
static void pass(void *self, fsim_pass *terms)
{
    struct kueue *kueue = self;
    (void)terms;
    if (kueue->awaits_pass)
        stages_wake(kueue, kueue->host->now(kueue->host));
    kueue->awaits_pass = false;
    for (struct tree *tree = kueue->trees; tree < kueue->trees + kueue->tree_count; tree++)
        if (tree->places_first)
            stages_retry(kueue, tree);
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    struct kueue *kueue = self;
    if (event == FSIM_STOPPED && !TAILQ_EMPTY(&kueue->pods)) {
        kueue->pod_has_ended = true;
        stages_wake(kueue, kueue->host->now(kueue->host));
    }
    if (!job) {
        stages_catch_up(kueue);
        cycles_run(kueue);
        if (kueue->pod_has_ended)
            pods_reorder(kueue);
        kueue->pod_has_ended = false;
    } else if (is_managed(kueue, job)) {
        stages_follow(kueue, event, job);
    }
}

static void report(void *self)
{
    const struct kueue *kueue = self;
    const fsim_host *host = kueue->host;
    const fsim_figure figures[] = {
        {sizeof(fsim_figure), "preemptions", FSIM_UNIT_COUNT, FSIM_LOWER_IS_BETTER,
         "Preemptions, started or not"},
        {sizeof(fsim_figure), "timeouts", FSIM_UNIT_COUNT, FSIM_LOWER_IS_BETTER,
         "Pods not ready in time"},
        {sizeof(fsim_figure), "pod_wait", FSIM_UNIT_SECONDS, FSIM_LOWER_IS_BETTER,
         "Mean wait once admitted"},
    };
    const double values[] = {kueue->preemptions, kueue->timeouts,
                             kueue->pods_waited / kueue->starts / (double)FSIM_SECOND};
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        host->describe(host, &figures[i]);
        host->figure(host, figures[i].name, values[i]);
    }
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct kueue *kueue = self;
    static const char *const OF_OTHERS[] = {
        "", "; let no queue take back the quota that it has lent",
        "; let each queue take back its quota from jobs of a lower priority",
        "; let each queue take back the quota that it has lent"};
    static const char *const OF_ITS_OWN[] = {
        "", "; let no queue evict its own jobs",
        "; let each queue evict its own jobs of a lower priority",
        "; let each queue evict its own jobs of a lower priority, and newer ones of the same"};
    static const char *const IN_TURN[] = {"",
                                          "; let a queue's later jobs pass one that does not fit",
                                          "; admit each queue's jobs strictly in turn"};
    return words->format(words, "admit jobs on their queue's quota, as Kueue does%s%s%s%s",
                         OF_OTHERS[kueue->reclaim], OF_ITS_OWN[kueue->within],
                         IN_TURN[kueue->strict],
                         kueue->fair ? "; favour the queues that borrow least" : "");
}

static const fsim_module KUEUE = {
    FSIM_MODULE,
    .name = "kueue",
    .summary = "Admit jobs on quota alone, and preempt for it, as Kueue does",
    .role = "who may use the floors",
    .flags = FSIM_ORDERS_ADMITTED,
    .instance_size = sizeof(struct kueue),
    .parameters = PARAMETERS,
    .setup = setup,
    .shape = shape,
    .alike = alike,
    .filter = filter,
    .pass = pass,
    .order = order,
    .gate = gate,
    .notify = notify,
    .report = report,
    .action = action,
};

FSIM_PLUGIN(&KUEUE)
