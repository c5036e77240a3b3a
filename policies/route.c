#include "policies/deploy/lines.h"
#include "policies/survey.h"

struct route {
    const char *nodes;
    unsigned classes;
    double min_gpus, max_gpus;
    bool exclusive;

    bool *named; /* by node */
};

static const fsim_parameter PARAMETERS[] = {
    {"nodes", FSIM_TEXT, offsetof(struct route, nodes), "", "where the jobs go, as a host list"},
    {"classes", FSIM_CLASSES, offsetof(struct route, classes), "batch/interactive/serving",
     "the jobs that go there"},
    {"min_gpus", FSIM_NUMBER, offsetof(struct route, min_gpus), "0", "and their least size"},
    {"max_gpus", FSIM_NUMBER, offsetof(struct route, max_gpus), "0", "and their greatest; 0: any"},
    {"exclusive", FSIM_FLAG, offsetof(struct route, exclusive), "false",
     "keep all other jobs off those nodes"},
    {0},
};

static bool is_routed(const void *self, const fsim_job *job)
{
    const struct route *route = self;
    double gpus = (double)job->gpus / (double)FSIM_GPU;
    return route->classes >> job->job_class & 1 && gpus >= route->min_gpus &&
           (route->max_gpus == 0 || gpus <= route->max_gpus);
}

static bool is_taken(const fsim_host *host, const char *partition)
{
    for (const struct named_partition *at = deploy_partitions(host); at->name; at++)
        if (!strcmp(at->name, partition))
            return true;
    for (int i = 0; i < host->census->nodes; i++)
        for (int at = 0; at < host->node(host, i)->partition_count; at++)
            if (!strcmp(host->node(host, i)->partitions[at], partition))
                return true;
    return false;
}

static void describe_deployment(const struct route *route, const fsim_host *host, const char *nodes)
{
    if (!nodes)
        return;
    const char *name = "routed";
    for (int number = 2; is_taken(host, name); number++)
        name = deploy_format(host, "routed%d", number);
    host->deploy(host, SLURM_CONF, "PartitionName=%s Nodes=%s", name, nodes);
    if (route->exclusive)
        host->deploy(host, SLURM_EDITS,
                     "on the lines of your partitions, take %s out of Nodes=", nodes);
    host->deploy(host, "other",
                 "A job_submit plug-in must send the jobs to the partition '%s'. They then leave "
                 "their own partition's nodes, tier and limits, which the replay kept.",
                 name);
}

static bool setup(void *self, const fsim_host *host)
{
    struct route *route = self;
    const int *nodes;
    if (!*route->nodes)
        return host->reject(host, "name the nodes, as in nodes=gpu[01-04]");
    if (route->max_gpus > 0 && route->max_gpus < route->min_gpus)
        return host->reject(host, "max_gpus is below min_gpus");
    int count = host->node_list(host, route->nodes, &nodes);
    if (count < 0)
        return false;
    route->named = host->allocate(host, (size_t)host->census->nodes, sizeof(bool));
    for (int i = 0; i < count; i++)
        route->named[nodes[i]] = true;
    if (!survey_any_job(host, route, is_routed))
        host->cannot_act(host, "no job is of those classes and sizes");
    host->assume(host,
                 "Under route, every job of those classes and sizes is sent to its nodes, and "
                 "no user works around that.");
    describe_deployment(route, host, deploy_nodes(host, nodes, count));
    return true;
}

static uint64_t alike(void *self, const fsim_job *job)
{
    return is_routed(self, job);
}

static bool filter(void *self, const fsim_job *job, int node)
{
    const struct route *route = self;
    return is_routed(self, job) ? route->named[node] : !(route->exclusive && route->named[node]);
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct route *route = self;
    const char *jobs = words->jobs(words, route->classes);
    if (route->max_gpus > 0)
        jobs = words->format(words, "%s of %s %s", jobs,
                             route->min_gpus > 0 ? words->format(words, "%g to", route->min_gpus)
                                                 : "up to",
                             words->gpus(words, route->max_gpus));
    else if (route->min_gpus > 0)
        jobs = words->format(words, "%s of %s or more", jobs, words->gpus(words, route->min_gpus));
    return words->format(words, "run %s only on the nodes %s%s", jobs, route->nodes,
                         route->exclusive ? ", and keep other jobs off them" : "");
}

static const fsim_module ROUTE = {
    FSIM_MODULE,
    .name = "route",
    .summary = "What if: a class or a size of job were confined to some nodes",
    .instance_size = sizeof(struct route),
    .parameters = PARAMETERS,
    .setup = setup,
    .alike = alike,
    .filter = filter,
    .action = action,
};

FSIM_PLUGIN(&ROUTE)
