#include "policies/preempt/deploy.h"
#include "policies/survey.h"

#include <stdlib.h>

/* A running job, and the terms on which it can be taken. */
struct candidate {
    const fsim_job *job;
    const fsim_rules *rules; /* or NULL */
    int64_t rank;
    int64_t turn;  /* its rank, or 0 where that does not order the victims */
    int64_t nodes; /* 0 unless the smallest go first */
    struct victim_terms terms;
};

struct preempt {
    const fsim_host *host;
    struct preempt_terms terms;

    fsim_gpus largest_node;
    size_t running, capacity;
    struct candidate *candidates;
    int64_t lowest; /* no running job has a lower rank */
    int qos_count;
    size_t *running_by_qos;
};

#define AT(member) offsetof(struct preempt, terms.member)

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
     "of equal rank, the latest started or those on the fewest nodes; or the latest of any rank",
     .choices = "youngest/smallest/youngest_of_all"},
    {0},
};

/* Whether the cluster file lets any job preempt another. */
static bool survey_rules(struct preempt *preempt, const fsim_host *host)
{
    bool any = false;
    int count = 0;
    while (host->rules(host, FSIM_QOS, count))
        count++;
    preempt->qos_count = count;
    preempt->running_by_qos = host->allocate(host, (size_t)count, sizeof(size_t));
    for (int i = 0; preempt->terms.by == BY_QOS && i < count; i++)
        any |= memchr(host->rules(host, FSIM_QOS, i)->preempts, 1, (size_t)count) != NULL;
    for (int i = 0; preempt->terms.by == BY_PARTITION && host->rules(host, FSIM_PARTITION, i); i++)
        any |= host->rules(host, FSIM_PARTITION, i)->tier != 1;
    return any;
}

static bool setup(void *self, const fsim_host *host)
{
    struct preempt *preempt = self;
    preempt->host = host;
    preempt->lowest = INT64_MAX;
    preempt->largest_node = survey_largest_node(host);
    if (preempt->terms.by == BY_PRIORITY)
        survey_priorities(host);
    else if (!survey_rules(preempt, host))
        host->cannot_act(host, "%s in the cluster file",
                         preempt->terms.by == BY_QOS ? "no \"qos\" has \"preempts\""
                                                     : "none of the \"partitions\" has a \"tier\"");
    preempt_deploy(host, &preempt->terms);
    return true;
}

/* As for limits, the partition's QOS goes before the job's own, unless that has over_partition. */
static fsim_time exempt_by_qos(const fsim_rules *own, const fsim_rules *partition, fsim_time usual)
{
    const fsim_rules *imposed = partition ? partition->qos : NULL;
    fsim_time exempt = own && own->exempt >= 0 ? own->exempt : usual;
    bool own_first = own && own->exempt >= 0 && own->over_partition;
    return imposed && imposed->exempt >= 0 && !own_first ? imposed->exempt : exempt;
}

static struct candidate candidate_of(const struct preempt *preempt, const fsim_job *job)
{
    const fsim_host *host = preempt->host;
    const struct preempt_terms *terms = &preempt->terms;
    struct candidate candidate = {job, .rank = job->priority,
                                  .terms = victim_terms_of(terms, NULL)};
    if (terms->first == FIRST_SMALLEST)
        candidate.nodes = nodes_needed(job, job->held_gpus, preempt->largest_node);
    if (terms->by != BY_PRIORITY) {
        const fsim_rules *qos = host->rules_of(host, FSIM_QOS, job);
        const fsim_rules *partition = host->rules_of(host, FSIM_PARTITION, job);
        const fsim_rules *rules = terms->by == BY_QOS ? qos : partition;
        candidate.rules = rules;
        candidate.rank = !rules ? 1 : terms->by == BY_QOS ? (int64_t)rules->priority : rules->tier;
        candidate.terms = victim_terms_of(terms, rules);
        candidate.terms.exempt = exempt_by_qos(qos, partition, candidate.terms.exempt);
    }
    candidate.turn = terms->first == FIRST_YOUNGEST_OF_ALL ? 0 : candidate.rank;
    return candidate;
}

static uint64_t alike(void *self, const fsim_job *job)
{
    const struct preempt *preempt = self;
    struct candidate claimant = candidate_of(preempt, job);
    if (preempt->terms.by == BY_QOS)
        return claimant.rules ? 1 + (uint64_t)claimant.rules->index : 0;
    return (uint64_t)claimant.rank;
}

static void pass(void *self, fsim_pass *terms)
{
    (void)self;
    terms->evict_for_all = true;
}

/* The lowest rank, then the smallest, then the latest start, then the later submit. */
static int sooner_taken(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->turn != b->turn)
        return a->turn < b->turn ? -1 : 1;
    if (a->nodes != b->nodes)
        return a->nodes < b->nodes ? -1 : 1;
    if (a->job->started_at != b->job->started_at)
        return a->job->started_at > b->job->started_at ? -1 : 1;
    return a->job->index > b->job->index ? -1 : 1;
}

static bool may_take(const struct preempt *preempt, const struct candidate *claimant,
                     const struct candidate *victim)
{
    bool outranks =
        preempt->terms.by == BY_QOS
            ? claimant->rules && victim->rules && claimant->rules->preempts[victim->rules->index]
            : victim->rank < claimant->rank;
    return outranks && victim->terms.fate != FSIM_SPARE &&
           preempt->host->now(preempt->host) - victim->job->started_at >= victim->terms.exempt;
}

static bool may_evict(void *self, const fsim_job *job)
{
    const struct preempt *preempt = self;
    struct candidate claimant = candidate_of(preempt, job);
    if (preempt->terms.by != BY_QOS)
        return claimant.rank > preempt->lowest;
    for (int i = 0; claimant.rules && i < preempt->qos_count; i++)
        if (claimant.rules->preempts[i] && preempt->running_by_qos[i])
            return true;
    return false;
}

static void set_lowest(struct preempt *preempt, int64_t rank)
{
    if (rank != preempt->lowest)
        preempt->host->regate(preempt->host, FSIM_EVERY_TEAM);
    preempt->lowest = rank;
}

/* True once the claimant fits. */
static bool take(const struct preempt *preempt, const struct candidate *victim)
{
    const fsim_host *host = preempt->host;
    bool fits = host->take(host, victim->job, victim->terms.grace);
    host->keep_out(host, victim->job,
                   victim->terms.fate == FSIM_CANCEL ? FSIM_NEVER : preempt->terms.requeue_delay);
    return fits;
}

/* Running jobs come latest first, so these are in order already, and ahead of all others. */
static bool is_among_first(const struct preempt *preempt, const struct candidate *victim)
{
    return preempt->terms.first == FIRST_YOUNGEST_OF_ALL ||
           (preempt->terms.first == FIRST_YOUNGEST && victim->rank == preempt->lowest);
}

/* Takes the victims that need no sorting, and gives how many others it has listed: none if those
 * sufficed. Where it sees every running job, `lowest` rises again. */
static size_t take_first_and_list_rest(struct preempt *preempt, const struct candidate *claimant)
{
    const fsim_host *host = preempt->host;
    if (preempt->capacity < preempt->running) {
        preempt->capacity = 2 * preempt->running;
        preempt->candidates = host->allocate(host, preempt->capacity, sizeof(struct candidate));
    }
    size_t count = 0;
    int64_t lowest = INT64_MAX;
    for (const fsim_job *job = NULL; (job = host->running_before(host, job));) {
        struct candidate running = candidate_of(preempt, job);
        lowest = running.rank < lowest ? running.rank : lowest;
        if (!may_take(preempt, claimant, &running))
            continue;
        if (!is_among_first(preempt, &running))
            preempt->candidates[count++] = running;
        else if (take(preempt, &running))
            return 0;
    }
    set_lowest(preempt, lowest);
    return count;
}

static void victims(void *self, const fsim_job *job, const fsim_ask *ask, bool owed)
{
    struct preempt *preempt = self;
    struct candidate claimant = candidate_of(preempt, job);
    size_t count = may_evict(preempt, job) ? take_first_and_list_rest(preempt, &claimant) : 0;
    (void)ask;
    (void)owed;
    if (count)
        qsort(preempt->candidates, count, sizeof(struct candidate), sooner_taken);
    for (size_t i = 0; i < count; i++)
        if (take(preempt, &preempt->candidates[i]))
            return;
}

static void count_running(struct preempt *preempt, const struct candidate *job, int step)
{
    preempt->running += (size_t)step;
    if (preempt->terms.by != BY_QOS || !job->rules)
        return;
    size_t *count = &preempt->running_by_qos[job->rules->index];
    bool had_any = *count;
    *count += (size_t)step;
    if (!had_any || !*count)
        preempt->host->regate(preempt->host, FSIM_EVERY_TEAM);
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    struct preempt *preempt = self;
    const fsim_host *host = preempt->host;
    if (event == FSIM_STARTED) {
        struct candidate started = candidate_of(preempt, job);
        count_running(preempt, &started, 1);
        if (started.rank < preempt->lowest)
            set_lowest(preempt, started.rank);
        if (started.terms.exempt)
            host->set_timer(host, fsim_after(job->started_at, started.terms.exempt), job);
    } else if (event == FSIM_STOPPED) {
        struct candidate stopped = candidate_of(preempt, job);
        count_running(preempt, &stopped, -1);
    } else if (event == FSIM_TIMER) {
        host->request_pass(host);
    }
}

static const char *action(const void *self, const fsim_words *words)
{
    static const char *const RANKS[] = {
        [BY_PRIORITY] = "priority", [BY_QOS] = "QOS", [BY_PARTITION] = "partition tier"};
    const struct preempt_terms *terms = &((const struct preempt *)self)->terms;
    const char *safe = terms->min_run == FSIM_NEVER
                           ? "; protect running jobs, unless their QOS or partition says otherwise"
                       : terms->min_run
                           ? words->format(words, "; let a job run for %s before it can be evicted",
                                           words->duration(words, terms->min_run))
                           : "";
    return words->format(words, "let a blocked job %s jobs of a lower %s%s%s",
                         FSIM_REQUEUE + terms->fate == FSIM_CANCEL ? "cancel" : "evict",
                         RANKS[terms->by],
                         terms->grace ? words->format(words, ", after a warning of %s",
                                                      words->duration(words, terms->grace))
                                      : "",
                         safe);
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
    .may_evict = may_evict,
    .notify = notify,
    .need = FSIM_NEEDS_PRIORITIES,
    .action = action,
};

FSIM_PLUGIN(&PREEMPT)
