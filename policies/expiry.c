#include "policies/deploy/lines.h"

#include <inttypes.h>

struct expiry {
    const fsim_host *host;
    unsigned classes;
    fsim_time idle, max_age;
};

static const fsim_parameter PARAMETERS[] = {
    {"classes", FSIM_CLASSES, offsetof(struct expiry, classes), "interactive",
     "the jobs that can expire"},
    {"idle", FSIM_DURATION, offsetof(struct expiry, idle), "1h",
     "a job ends once its GPUs have been idle this long", .least = 1},
    {"max_age", FSIM_DURATION, offsetof(struct expiry, max_age), "never",
     "a job ends once it has run this long", .least = 1},
    {0},
};

static bool applies(const struct expiry *expiry, const fsim_job *job)
{
    return expiry->classes >> job->job_class & 1 && job->gpus;
}

/* GPU time of the jobs that can expire, and of those whose idle times are known. */
struct evidence {
    double all, known;
};

static struct evidence weigh_evidence(const struct expiry *expiry, const fsim_host *host)
{
    struct evidence evidence = {0, 0};
    for (size_t i = 0; i < host->census->jobs; i++) {
        const fsim_job *job = host->survey(host, i);
        if (!applies(expiry, job))
            continue;
        double gpu_time = (double)job->gpus * (double)host->oracle(host, job);
        evidence.all += gpu_time;
        evidence.known += host->usage(host, job)->idle_known ? gpu_time : 0;
    }
    return evidence;
}

static void describe_evidence(const struct expiry *expiry, const fsim_host *host)
{
    struct evidence evidence = weigh_evidence(expiry, host);
    if (evidence.all == 0) {
        host->cannot_act(host, "no job is of a class that expires; supply a class column, or "
                               "\"classes\" rules in the cluster file");
        return;
    }
    host->describe(host, &(fsim_figure){sizeof(fsim_figure), "idle_known_share", FSIM_UNIT_SHARE,
                                        FSIM_NEITHER_IS_BETTER, "Idle time known"});
    host->figure(host, "idle_known_share", evidence.known / evidence.all);
    if (evidence.known == 0 && expiry->max_age == FSIM_NEVER)
        host->cannot_act(host, "nothing says when a GPU was idle; supply samples with --usage, or "
                               "set max_age");
    else if (evidence.known < evidence.all / 2 && expiry->idle != FSIM_NEVER)
        host->warn(host,
                   "idle spans are known for %.0f%% of the GPU-hours that could expire, so "
                   "expiry's gain is a lower bound; supply samples with --usage",
                   100 * evidence.known / evidence.all);
}

static void describe_deployment(const struct expiry *expiry, const fsim_host *host)
{
    if (expiry->idle != FSIM_NEVER)
        host->deploy(host, "other",
                     "Neither Slurm nor Kueue has a counterpart to expiry:idle, since neither "
                     "watches GPUs. Have a tool such as Job Defense Shield "
                     "cancel after %g idle minutes.",
                     (double)expiry->idle / (double)FSIM_MINUTE);
    if (expiry->max_age == FSIM_NEVER)
        return;
    host->deploy(host, SLURM_CONF, "AccountingStorageEnforce=limits,qos");
    deploy_job_qos(host, "expiring", true);
    deploy_modify(host, "qos", "expiring", "MaxWall=%" PRId64,
                  deploy_minutes(host, "MaxWall", expiry->max_age));
    deploy_modify(host, "qos", "expiring", "Flags+=DenyOnLimit,OverPartQOS");
    host->deploy(host, "Kueue", "Job label: kueue.x-k8s.io/max-exec-time-seconds: \"%" PRId64 "\"",
                 (expiry->max_age + FSIM_SECOND - 1) / FSIM_SECOND);
    host->deploy(host, "other",
                 "The jobs that can expire must be given the QOS 'expiring', or the label, when "
                 "they are submitted. Slurm refuses one that asks for longer, where the replay "
                 "ran it until max_age; and that QOS overrides a shorter MaxWall.");
}

static bool setup(void *self, const fsim_host *host)
{
    struct expiry *expiry = self;
    expiry->host = host;
    host->listen(host, 1U << FSIM_STARTED);
    describe_evidence(expiry, host);
    host->assume(host, "Under expiry, a user comes back when the recorded idle span ended, queues "
                       "again, and pays the restart cost. Nobody changes their habits.");
    describe_deployment(expiry, host);
    return true;
}

static fsim_time deadline(void *self, const fsim_job *job)
{
    const struct expiry *expiry = self;
    return applies(expiry, job) ? expiry->max_age : FSIM_NEVER;
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    const struct expiry *expiry = self;
    if (event == FSIM_STARTED && applies(expiry, job))
        expiry->host->watch_idle(expiry->host, job, expiry->idle);
    else if (event == FSIM_IDLE)
        expiry->host->release(expiry->host, job);
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct expiry *expiry = self;
    const char *jobs = words->jobs(words, expiry->classes);
    const char *idle = words->format(words, "end %s that have been idle for %s", jobs,
                                     words->duration(words, expiry->idle));
    const char *old = words->format(words, "end %s that have run for %s", jobs,
                                    words->duration(words, expiry->max_age));
    if (expiry->max_age == FSIM_NEVER)
        return expiry->idle == FSIM_NEVER ? words->format(words, "let %s run on, idle or not", jobs)
                                          : idle;
    return expiry->idle == FSIM_NEVER ? old : words->format(words, "%s; %s", idle, old);
}

static const fsim_module EXPIRY = {
    FSIM_MODULE,
    .name = "expiry",
    .summary = "End interactive jobs that stand idle or grow old",
    .instance_size = sizeof(struct expiry),
    .parameters = PARAMETERS,
    .setup = setup,
    .deadline = deadline,
    .notify = notify,
    .need = FSIM_NEEDS_IDLE_SESSIONS,
    .action = action,
};

FSIM_PLUGIN(&EXPIRY)
