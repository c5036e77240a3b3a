/* Slurm's multifactor priority. Factors are worked out only when somebody needs a key, but always
 * from the usage as it stood at the start of the period. */
#include "policies/deploy/lines.h"
#include "policies/fairshare/billing.h"
#include "policies/fairshare/deploy.h"
#include "policies/fairshare/usage.h"
#include "policies/survey.h"

#include <inttypes.h>
#include <math.h>

enum { FAIR_TREE, CLASSIC };

struct fairshare {
    const fsim_host *host;
    int algorithm;
    fsim_time half_life, period, max_age;
    struct weights weight;
    bool favor_small;
    struct billing bill;

    struct usage usage;
    fsim_time phase;
    bool timer_set, billed_any;
    double cpus, largest_node, lowest_priority, highest_priority, highest_of_rules[2];
    struct amounts {
        double of[TRES_COUNT];
    } * installed;  /* by partition; NULL if no resource has a weight */
    double *billed; /* by association, within the window and without decay */
};

#define AT(member) offsetof(struct fairshare, member)

static const fsim_parameter PARAMETERS[] = {
    {"algorithm", FSIM_CHOICE, AT(algorithm), "tree", "Fair Tree, or the classic formula",
     .choices = "tree/classic"},
    {"half_life", FSIM_DURATION, AT(half_life), "7d", "of usage; 0: it never decays"},
    {"period", FSIM_DURATION, AT(period), "5m", "between recomputings; 0: at every pass",
     .most = 1e9},
    {"fairshare", FSIM_NUMBER, AT(weight.fairshare), "10000", "weight of the fair-share factor",
     .most = UINT32_MAX},
    {"age", FSIM_NUMBER, AT(weight.age), "0", "weight of time in the queue", .most = UINT32_MAX},
    {"size", FSIM_NUMBER, AT(weight.size), "0", "weight of the job's share of nodes and CPUs",
     .most = UINT32_MAX},
    {"priority", FSIM_NUMBER, AT(weight.priority), "0", "weight of the job's own priority",
     .most = UINT32_MAX},
    {"qos", FSIM_NUMBER, AT(weight.rules[FSIM_QOS]), "0", "weight of its QOS's priority",
     .most = UINT32_MAX},
    {"partition", FSIM_NUMBER, AT(weight.rules[FSIM_PARTITION]), "0",
     "weight of its partition's priority", .most = UINT32_MAX},
    {"tres_gpu", FSIM_NUMBER, AT(weight.tres[TRES_GPU]), "0",
     "weight of its share of its partition's GPUs", -(double)UINT32_MAX, UINT32_MAX},
    {"tres_cpu", FSIM_NUMBER, AT(weight.tres[TRES_CPU]), "0", "of their CPUs", -(double)UINT32_MAX,
     UINT32_MAX},
    {"tres_mem", FSIM_NUMBER, AT(weight.tres[TRES_MEM]), "0", "of their memory",
     -(double)UINT32_MAX, UINT32_MAX},
    {"tres_node", FSIM_NUMBER, AT(weight.tres[TRES_NODE]), "0", "of its nodes", -(double)UINT32_MAX,
     UINT32_MAX},
    {"favor_small", FSIM_FLAG, AT(favor_small), "false", "the size weight goes to small jobs"},
    {"max_age", FSIM_DURATION, AT(max_age), "7d", "the wait that earns the whole age weight",
     .least = 1, .most = 1e9},
    {"bill_cpu", FSIM_NUMBER, AT(bill.cpu), "0", "usage for each CPU", .most = 1e9},
    {"bill_gpu", FSIM_NUMBER, AT(bill.gpu), "1", "usage for each GPU", .most = 1e9},
    {"bill_mem", FSIM_NUMBER, AT(bill.mem), "0", "usage for each GB of memory", .most = 1e9},
    {"bill", FSIM_CHOICE, AT(bill.joined), "sum", "how those three are joined",
     .choices = "sum/max/max_plus_gpu"},
    {"partition_billing", FSIM_FLAG, AT(bill.by_partition), "false",
     "a partition's own billing replaces those three"},
    {0},
};

static void measure_partitions(struct fairshare *fair, const fsim_host *host)
{
    bool weighs = false;
    for (int i = 0; i < TRES_COUNT; i++)
        weighs |= fair->weight.tres[i] != 0;
    if (!weighs)
        return;
    fair->installed =
        host->allocate(host, (size_t)host->census->partitions, sizeof(struct amounts));
    for (int partition = 0; partition < host->census->partitions; partition++) {
        for (int at = 0; at < host->census->nodes; at++) {
            const fsim_node *node = host->node(host, at);
            struct amounts own = {{node->gpus, node->cpus, node->mem_gb, 1}};
            bool serves = node_serves(node, host->partition_name(host, partition));
            for (int i = 0; serves && i < TRES_COUNT; i++)
                fair->installed[partition].of[i] += own.of[i] > 0 ? own.of[i] : 0;
        }
    }
}

static void measure_site(struct fairshare *fair, const fsim_host *host)
{
    for (int i = 0; i < host->census->nodes; i++) {
        fair->cpus += host->node(host, i)->cpus;
        fair->largest_node = fmax(fair->largest_node, host->node(host, i)->gpus);
    }
    const fsim_rules *rules;
    for (fsim_rules_kind kind = FSIM_PARTITION; kind <= FSIM_QOS; kind++)
        for (int i = 0; (rules = host->rules(host, kind, i)); i++)
            fair->highest_of_rules[kind] = fmax(fair->highest_of_rules[kind], rules->priority);
    for (size_t i = 0; fair->weight.priority > 0 && i < host->census->jobs; i++) {
        double priority = (double)host->survey(host, i)->priority;
        fair->lowest_priority = fmin(fair->lowest_priority, priority);
        fair->highest_priority = fmax(fair->highest_priority, priority);
    }
}

static void deploy_minutes_of(const fsim_host *host, const char *key, fsim_time length)
{
    host->deploy(host, SLURM_CONF, "%s=%" PRId64, key, deploy_minutes(host, key, length));
}

static void describe_deployment(const struct fairshare *fair, const fsim_host *host)
{
    host->deploy(host, SLURM_CONF, "PriorityType=priority/multifactor");
    if (fair->algorithm == CLASSIC)
        host->deploy(host, SLURM_CONF, "PriorityFlags=NO_FAIR_TREE");
    if (fair->half_life && fair->half_life != FSIM_NEVER)
        deploy_minutes_of(host, "PriorityDecayHalfLife", fair->half_life);
    else
        host->deploy(host, SLURM_CONF, "PriorityDecayHalfLife=0\nPriorityUsageResetPeriod=NONE");
    deploy_minutes_of(host, "PriorityCalcPeriod", fair->period);
    deploy_minutes_of(host, "PriorityMaxAge", fair->max_age);
    if (fair->weight.size > 0)
        host->deploy(host, SLURM_CONF, "PriorityFavorSmall=%s", fair->favor_small ? "YES" : "NO");
    weights_deploy(host, &fair->weight);
    host->deploy(host, "other",
                 "Kueue has no counterpart to fairshare: its fair sharing follows other rules.");
    /* The rest needs slurmdbd, which a site that weighs no fair share may not have. */
    if (fair->weight.fairshare > 0) {
        billing_deploy(&fair->bill, host);
        shares_deploy(host);
    }
}

static bool setup(void *self, const fsim_host *host)
{
    struct fairshare *fair = self;
    fair->host = host;
    host->listen(host, 1U << FSIM_QUEUED | 1U << FSIM_STARTED | 1U << FSIM_STOPPED);
    usage_open(&fair->usage, host, fair->half_life);
    fair->billed = host->allocate(host, (size_t)fair->usage.shares.count, sizeof(double));
    fair->phase = host->now(host);
    if (host->census->shaken)
        fair->phase -= (fsim_time)(host->random(host) * (double)fair->period);
    if (fair->weight.priority > 0)
        host->declare(host, FSIM_READS_PRIORITY);
    measure_site(fair, host);
    measure_partitions(fair, host);
    if (!host->census->shaken)
        describe_deployment(fair, host);
    if (fair->weight.fairshare > 0 && fair->usage.shares.all->users < 2)
        host->cannot_act(host,
                         "all jobs belong to one user and team; supply user and team columns");
    return true;
}

static fsim_time last_recomputing(const struct fairshare *fair)
{
    fsim_time now = fair->host->now(fair->host);
    return fair->period ? now - (now - fair->phase) % fair->period : now;
}

static double nodes_of(const struct fairshare *fair, const fsim_job *job)
{
    double gpus = (double)job->gpus / (double)FSIM_GPU;
    return job->nodes ? job->nodes : fmax(ceil(gpus / fmax(fair->largest_node, 1)), 1);
}

/* Slurm's leaves GPUs out. They stand in for CPUs where those are not stated. */
static double size_factor(const struct fairshare *fair, const fsim_job *job)
{
    const fsim_census *census = fair->host->census;
    double cpus = job->cpus / fair->cpus;
    if (!isfinite(cpus))
        cpus = job->gpus ? (double)job->gpus / (double)census->gpus : 0;
    double factor = fmin((nodes_of(fair, job) / census->nodes + cpus) / 2, 1);
    return fair->favor_small ? 1 - factor : factor;
}

/* What the job or its nodes do not state counts for nothing. */
static double tres_part(const struct fairshare *fair, const fsim_job *job)
{
    const double *installed = fair->installed[job->partition].of;
    struct amounts asked = {
        {(double)job->gpus / (double)FSIM_GPU, job->cpus, job->mem_gb, nodes_of(fair, job)}};
    double part = 0;
    for (int i = 0; i < TRES_COUNT; i++)
        if (asked.of[i] > 0 && installed[i] > 0)
            part += fair->weight.tres[i] * fmin(asked.of[i] / installed[i], 1);
    return part;
}

/* A whole number that rounding has left just short is still that number. */
static double whole_part(double priority)
{
    return floor(priority + 1e-6);
}

/* The part of a job's priority that time does not change. */
static double fixed_part(const struct fairshare *fair, const fsim_job *job)
{
    double part = fair->weight.size > 0 ? fair->weight.size * size_factor(fair, job) : 0;
    if (fair->highest_priority > fair->lowest_priority)
        part += fair->weight.priority * ((double)job->priority - fair->lowest_priority) /
                (fair->highest_priority - fair->lowest_priority);
    for (fsim_rules_kind kind = FSIM_PARTITION; kind <= FSIM_QOS; kind++) {
        const fsim_rules *rules =
            fair->weight.rules[kind] > 0 ? fair->host->rules_of(fair->host, kind, job) : NULL;
        if (rules && rules->priority > 0)
            part += fair->weight.rules[kind] * rules->priority / fair->highest_of_rules[kind];
    }
    return whole_part(fair->installed ? part + tres_part(fair, job) : part) - (double)job->nice;
}

static uint64_t alike(void *self, const fsim_job *job)
{
    const struct fairshare *fair = self;
    return (uint64_t)(int64_t)fixed_part(fair, job) << 26 ^ (uint64_t)usage_find(&fair->usage, job);
}

static double order(void *self, const fsim_job *job)
{
    struct fairshare *fair = self;
    struct usage *usage = &fair->usage;
    fsim_time recomputed = last_recomputing(fair);
    usage_read(usage, recomputed);
    double factor = (fair->algorithm == CLASSIC ? shares_classic : shares_fair_tree)(
        &usage->shares, usage_find(usage, job));
    double age = fmin(fmax((double)(recomputed - job->arrival), 0) / (double)fair->max_age, 1);
    double priority = whole_part(fair->weight.fairshare * factor + fair->weight.age * age +
                                 fixed_part(fair, job));
    return priority > 1 ? -priority : -1; /* Slurm keeps 0 for jobs that are held */
}

static void pass(void *self, fsim_pass *terms)
{
    const struct fairshare *fair = self;
    (void)terms;
    if (!fair->period)
        fair->host->reorder(fair->host);
}

static void bill(struct fairshare *fair, const fsim_job *job, int step)
{
    const fsim_host *host = fair->host;
    fsim_time now = host->now(host);
    fsim_span window = host->window(host);
    int index = usage_find(&fair->usage, job);
    double rate = billing_rate(&fair->bill, host, job);
    fair->billed_any |= rate > 0;
    usage_change(&fair->usage, index, rate, step, (fsim_span){last_recomputing(fair), now});
    fsim_time from = job->started_at > window.from ? job->started_at : window.from;
    fsim_time to = now < window.to ? now : window.to;
    if (to > from)
        fair->billed[index] += rate * (double)(to - from);
}

/* The timer runs only while jobs wait, since an empty queue has no order to change. */
static void keep_time(struct fairshare *fair)
{
    const fsim_host *host = fair->host;
    if (!fair->period || fair->timer_set || !host->waiting(host))
        return;
    fair->timer_set = true;
    host->reorder(host);
    host->set_timer(host, last_recomputing(fair) + fair->period, NULL);
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    struct fairshare *fair = self;
    if (event == FSIM_STARTED || event == FSIM_STOPPED) {
        bill(fair, job, event == FSIM_STARTED ? 1 : -1);
    } else if (event == FSIM_QUEUED) {
        keep_time(fair);
    } else if (event == FSIM_TIMER) {
        fair->timer_set = false;
        keep_time(fair);
        fair->host->request_pass(fair->host);
    }
}

static void report(void *self)
{
    struct fairshare *fair = self;
    const fsim_host *host = fair->host;
    const struct association *all = fair->usage.shares.all;
    if (fair->weight.fairshare > 0 && fair->bill.gpu == 0 && !fair->billed_any)
        host->warn(host, "fairshare billed no usage, since GPUs cost nothing under it; supply cpus "
                         "in the trace, or set fairshare:bill_gpu=1");
    for (int i = fair->usage.shares.count; --i > 0;)
        fair->billed[all[i].parent - all] += fair->billed[i];
    host->describe(host, &(fsim_figure){sizeof(fsim_figure), "entitled_share", FSIM_UNIT_SHARE,
                                        FSIM_NEITHER_IS_BETTER, "Entitled"});
    host->describe(host, &(fsim_figure){sizeof(fsim_figure), "used_share", FSIM_UNIT_SHARE,
                                        FSIM_NEITHER_IS_BETTER, "Used"});
    for (int team = 0; team < host->census->teams; team++) {
        host->team_figure(host, team, "entitled_share", all[1 + team].entitled);
        host->team_figure(host, team, "used_share", fair->billed[1 + team] / fair->billed[0]);
    }
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct fairshare *fairshare = self;
    const struct weights *weight = &fairshare->weight;
    const struct {
        double weight;
        const char *name;
    } factors[] = {
        {weight->fairshare, "fair share"},
        {weight->age, fairshare->max_age == 7 * FSIM_DAY
                          ? "time waited"
                          : words->format(words, "time waited up to %s",
                                          words->duration(words, fairshare->max_age))},
        {weight->size, fairshare->favor_small ? "small size" : "large size"},
        {weight->priority, "the job's priority"},
        {weight->rules[FSIM_QOS], "its QOS"},
        {weight->rules[FSIM_PARTITION], "its partition"},
    };
    size_t count = sizeof factors / sizeof *factors;
    double all = 0;
    for (size_t i = 0; i < count; i++)
        all += factors[i].weight;
    const char *rule = "order the queue";
    const char *joint = " by";
    for (size_t i = 0; i < count; i++) {
        if (factors[i].weight <= 0)
            continue;
        rule = words->format(words, "%s%s %s (%.3g%%)", rule, joint, factors[i].name,
                             100 * factors[i].weight / all);
        joint = " and by";
    }
    if (all > 0 && weight->fairshare >= all)
        rule = "let those who have used least of their share go first";
    if (fairshare->half_life == 7 * FSIM_DAY)
        return rule;
    if (!fairshare->half_life || fairshare->half_life == FSIM_NEVER)
        return words->format(words, "%s; count all past use in full", rule);
    return words->format(words, "%s; count past use by half after %s", rule,
                         words->duration(words, fairshare->half_life));
}

static const fsim_module FAIRSHARE = {
    FSIM_MODULE,
    .name = "fairshare",
    .summary = "Those who have used the least of their share go first",
    .flags = FSIM_KEYS_CHANGE,
    .instance_size = sizeof(struct fairshare),
    .parameters = PARAMETERS,
    .setup = setup,
    .alike = alike,
    .pass = pass,
    .order = order,
    .notify = notify,
    .report = report,
    .sorting = FSIM_SORTS_BY_SCORE,
    .need = FSIM_NEEDS_OWNERS,
    .action = action,
};

FSIM_PLUGIN(&FAIRSHARE)
