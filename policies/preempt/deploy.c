#include "policies/preempt/deploy.h"

#include "policies/deploy/lines.h"
#include "policies/deploy/priorities.h"
#include "policies/survey.h"

#include <inttypes.h>

#define SLURM_REQUEUE_DELAY (2 * FSIM_MINUTE)

/* What the lines so far let Slurm take. */
struct victims {
    const fsim_host *host;
    const struct preempt_terms *terms;
    bool any, any_requeued, ranks_differ;
    double rank;
};

static bool is_spared(struct victim_terms terms)
{
    return terms.fate == FSIM_SPARE || terms.exempt == FSIM_NEVER;
}

static const char *mode_of(struct victim_terms terms)
{
    return terms.fate == FSIM_CANCEL ? "CANCEL" : "REQUEUE";
}

static void count_victim(struct victims *victims, struct victim_terms terms, double rank)
{
    victims->ranks_differ |= victims->any && rank != victims->rank;
    victims->any_requeued |= terms.fate == FSIM_REQUEUE;
    victims->any = true;
    victims->rank = rank;
}

static void deploy_victim_qos(struct victims *victims, const char *name, struct victim_terms terms,
                              double rank)
{
    const fsim_host *host = victims->host;
    count_victim(victims, terms, rank);
    deploy_modify(host, "qos", name, "PreemptMode=%s", mode_of(terms));
    deploy_modify(host, "qos", name, "GraceTime=%" PRId64,
                  deploy_seconds(host, "GraceTime", terms.grace));
}

static void deploy_by_priority(struct victims *victims)
{
    const fsim_host *host = victims->host;
    struct victim_terms terms = victim_terms_of(victims->terms, NULL);
    if (is_spared(terms))
        return;
    struct priorities priorities = deploy_priorities(host);
    deploy_ranks(host, &priorities);
    const char *lower = "";
    for (int i = 1; i < priorities.count; i++) {
        deploy_victim_qos(victims, priorities.qos[i - 1], terms, i);
        lower = deploy_list(host, lower, priorities.qos[i - 1]);
        deploy_modify(host, "qos", priorities.qos[i], "Preempt=%s", lower);
    }
    host->deploy(host, "Kueue", "ClusterQueue: spec.preemption.withinClusterQueue: LowerPriority");
    host->deploy(host, "Kueue", "Pod: terminationGracePeriodSeconds: %" PRId64,
                 (terms.grace + FSIM_SECOND - 1) / FSIM_SECOND);
    host->deploy(host, "other",
                 "Kueue preempts by priority within one ClusterQueue only. It always requeues, "
                 "and has no min_run.");
}

/* A QOS cannot turn preemption off for its jobs, so one that is spared is left out of the lists. */
static void deploy_claimant_qos(struct victims *victims, const fsim_rules *claimant)
{
    const fsim_host *host = victims->host;
    const char *change = "=";
    bool names_any = false;
    const fsim_rules *qos;
    for (int i = 0; (qos = host->rules(host, FSIM_QOS, i)); i++) {
        struct victim_terms terms = victim_terms_of(victims->terms, qos);
        names_any |= claimant->preempts[i];
        if (!claimant->preempts[i] || is_spared(terms) || !deploy_name(host, qos->name))
            continue;
        deploy_modify(host, "qos", claimant->name, "Preempt%s%s", change,
                      deploy_name(host, qos->name));
        change = "+=";
        deploy_modify(host, "qos", qos->name, "Priority=%" PRId64,
                      deploy_whole(host, (struct whole_setting){"Priority", 0, UINT32_MAX - 2},
                                   qos->priority));
        deploy_victim_qos(victims, qos->name, terms, qos->priority);
    }
    if (names_any && *change == '=')
        deploy_modify(host, "qos", claimant->name, "Preempt=");
}

static int tier_of(const struct named_partition *partition)
{
    return partition->rules ? partition->rules->tier : 1;
}

static void deploy_victim_partition(struct victims *victims,
                                    const struct named_partition *partition)
{
    const fsim_host *host = victims->host;
    struct victim_terms terms = victim_terms_of(victims->terms, partition->rules);
    deploy_partition(host, partition->name, "PreemptMode=%s",
                     is_spared(terms) ? "OFF" : mode_of(terms));
    if (is_spared(terms))
        return;
    count_victim(victims, terms, tier_of(partition));
    deploy_partition(host, partition->name, "GraceTime=%" PRId64,
                     deploy_seconds(host, "GraceTime", terms.grace));
    if (terms.exempt != victims->terms->min_run)
        host->deploy(host, "other",
                     "Slurm has no exempt time for a partition, such as %s: give it a QOS with "
                     "that PreemptExemptTime.",
                     host->quote(host, partition->name));
}

static void deploy_by_partition(struct victims *victims)
{
    const fsim_host *host = victims->host;
    const struct named_partition *all = deploy_partitions(host);
    int highest = 0;
    for (const struct named_partition *at = all; at->name; at++)
        highest = tier_of(at) > highest ? tier_of(at) : highest;
    for (const struct named_partition *at = all; at->name; at++)
        if (tier_of(at) < highest)
            deploy_victim_partition(victims, at);
    for (const struct named_partition *at = all; victims->any && at->name; at++)
        deploy_partition(host, at->name, "PriorityTier=%d", tier_of(at));
}

/* Slurm takes victims by rank and then size, or by age alone. Every release reads this spelling of
 * youngest_first. */
static void deploy_order(const struct victims *victims)
{
    const fsim_host *host = victims->host;
    int first = victims->terms->first;
    if (first == FIRST_YOUNGEST && victims->ranks_differ)
        host->deploy(host, "other",
                     "Among victims of one rank Slurm takes the smallest, where the replay took "
                     "the youngest; preempt:first=smallest models that. Its youngest_first ignores "
                     "rank, as first=youngest_of_all does.");
    else if (first != FIRST_SMALLEST)
        host->deploy(host, SLURM_CONF, "SchedulerParameters=preempt_youngest_first");
}

static void deploy_times(const struct victims *victims)
{
    const fsim_host *host = victims->host;
    const struct preempt_terms *terms = victims->terms;
    if (terms->min_run != FSIM_NEVER)
        host->deploy(host, SLURM_CONF, "PreemptExemptTime=%s",
                     deploy_exempt_time(host, terms->min_run));
    const fsim_rules *qos;
    for (int i = 0; terms->by != BY_PRIORITY && (qos = host->rules(host, FSIM_QOS, i)); i++)
        if (qos->exempt >= 0 && qos->exempt != FSIM_NEVER)
            deploy_modify(host, "qos", qos->name, "PreemptExemptTime=%s",
                          deploy_exempt_time(host, qos->exempt));
    if (victims->any_requeued)
        host->deploy(host, SLURM_CONF, "JobRequeue=1");
    if (!victims->any_requeued || terms->requeue_delay == SLURM_REQUEUE_DELAY)
        return;
    host->deploy(host, SLURM_CONF, "SchedulerParameters=requeue_delay=%" PRId64,
                 deploy_seconds(host, "requeue_delay", terms->requeue_delay));
    host->deploy(host, "other",
                 "Before 25.11 Slurm ignores requeue_delay, and keeps a requeued job out of the "
                 "queue for AuthInfo's cred_expire, 120 s by default; preempt:requeue_delay=2m "
                 "models that.");
}

static bool is_protected(const void *self, const fsim_job *job)
{
    (void)self;
    return !job->preemptible || job->job_class == FSIM_SERVING;
}

static bool spares_some(const fsim_host *host, const struct preempt_terms *terms)
{
    fsim_rules_kind kind = terms->by == BY_QOS ? FSIM_QOS : FSIM_PARTITION;
    bool found = victim_terms_of(terms, NULL).fate == FSIM_SPARE;
    for (int i = 0; terms->by != BY_PRIORITY && host->rules(host, kind, i); i++)
        found |= host->rules(host, kind, i)->preempted == FSIM_SPARE;
    return found;
}

void preempt_deploy(const fsim_host *host, const struct preempt_terms *terms)
{
    struct victims victims = {host, terms};
    const fsim_rules *qos;
    if (terms->by == BY_PRIORITY)
        deploy_by_priority(&victims);
    if (terms->by == BY_QOS)
        host->declare(host, FSIM_KEEPS_SITE_QOS);
    for (int i = 0; terms->by == BY_QOS && (qos = host->rules(host, FSIM_QOS, i)); i++)
        deploy_claimant_qos(&victims, qos);
    if (terms->by == BY_PARTITION)
        deploy_by_partition(&victims);
    if (spares_some(host, terms))
        host->deploy(host, "other",
                     "The lines leave the jobs that are never preempted running. A site that "
                     "suspends them, to free their CPUs, should keep its own preemption settings.");
    if (!victims.any)
        return;
    host->deploy(host, SLURM_CONF, "PreemptType=preempt/%s\nPreemptMode=%s",
                 terms->by == BY_PARTITION ? "partition_prio" : "qos",
                 mode_of(victim_terms_of(terms, NULL)));
    deploy_order(&victims);
    deploy_times(&victims);
    host->deploy(host, "other",
                 "Slurm tries a job before those that it may preempt, whatever the stack's order.");
    if (survey_any_job(host, NULL, is_protected))
        host->deploy(host, "other",
                     "The replay spared serving and non-preemptible jobs. Slurm and Kueue spare "
                     "them only at a rank that nobody preempts.");
}
