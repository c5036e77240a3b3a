/* Slurm's PriorityTier. */
#include "policies/deploy/lines.h"
#include "policies/survey.h"

struct tiers {
    const char *partitions;

    int *of_partition;
};

static const fsim_parameter PARAMETERS[] = {
    {"partitions", FSIM_TEXT, offsetof(struct tiers, partitions), "",
     "these go first, the highest first, as in urgent/train (default: the cluster file's tiers)"},
    {0},
};

enum { USUAL_TIER = 1 };

static bool rank_as_listed(struct tiers *tiers, const fsim_host *host)
{
    const int *listed;
    int count = survey_partitions(host, tiers->partitions, &listed);
    for (int i = 0; i < count; i++) {
        const char *name = host->partition_name(host, listed[i]);
        if (tiers->of_partition[listed[i]] != USUAL_TIER)
            return host->reject(host, "the partition '%s' is named twice", name);
        tiers->of_partition[listed[i]] = USUAL_TIER + count - i;
    }
    return count >= 0;
}

static bool tiers_differ(const struct tiers *tiers, const fsim_host *host)
{
    int first = host->census->jobs ? tiers->of_partition[host->survey(host, 0)->partition] : 0;
    for (size_t i = 1; i < host->census->jobs; i++)
        if (tiers->of_partition[host->survey(host, i)->partition] != first)
            return true;
    return false;
}

static bool setup(void *self, const fsim_host *host)
{
    struct tiers *tiers = self;
    tiers->of_partition = host->allocate(host, (size_t)host->census->partitions, sizeof(int));
    for (int i = 0; i < host->census->partitions; i++)
        tiers->of_partition[i] = USUAL_TIER;
    if (*tiers->partitions && !rank_as_listed(tiers, host))
        return false;
    for (const struct named_partition *at = deploy_partitions(host); at->name; at++) {
        int tier = !*tiers->partitions && at->rules ? at->rules->tier
                   : at->index >= 0                 ? tiers->of_partition[at->index]
                                                    : USUAL_TIER;
        if (at->index >= 0)
            tiers->of_partition[at->index] = tier;
        deploy_partition(host, at->name, "PriorityTier=%d", tier);
    }
    if (!tiers_differ(tiers, host))
        host->cannot_act(host, "all jobs are in one tier; give tiers:partitions=A/B, or a \"tier\" "
                               "under \"partitions\" in the cluster file");
    return true;
}

static double order(void *self, const fsim_job *job)
{
    const struct tiers *tiers = self;
    return -tiers->of_partition[job->partition];
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct tiers *tiers = self;
    return *tiers->partitions
               ? words->format(words, "let the jobs of %s go first", tiers->partitions)
               : "let the jobs of higher-tier partitions go first";
}

static const fsim_module TIERS = {
    FSIM_MODULE,
    .name = "tiers",
    .summary = "The jobs of a higher tier of partitions go first",
    .instance_size = sizeof(struct tiers),
    .parameters = PARAMETERS,
    .setup = setup,
    .order = order,
    .sorting = FSIM_SORTS_BY_TIER,
    .action = action,
};

FSIM_PLUGIN(&TIERS)
