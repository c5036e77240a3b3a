/* The limits of the cluster file, and further ones by parameter. */
#include "policies/limits/bounds.h"
#include "policies/limits/deploy.h"
#include "policies/limits/week.h"
#include "policies/survey.h"

enum { OVERLONG_RESUBMIT, OVERLONG_REFUSE };
enum { JOB_GPUS, USER_GPUS, USER_JOBS, STATED_LIMITS };

struct limits {
    const fsim_host *host;
    fsim_time max_wall;
    int overlong;
    int64_t most[STATED_LIMITS], large;
    unsigned classes;
    const char *partitions, *large_hours;
    bool site;

    bool *covers; /* by partition */
    fsim_limit stated[STATED_LIMITS];
    const fsim_limit *stated_list[STATED_LIMITS];
    fsim_limits extra;
    struct binder binder;
    struct week week;
    bool timer_set;
};

#define AT(member) offsetof(struct limits, member)

static const fsim_parameter PARAMETERS[] = {
    {"max_wall", FSIM_DURATION, AT(max_wall), "never", "the longest time limit", .least = 1},
    {"overlong", FSIM_CHOICE, AT(overlong), "resubmit",
     "a job that asks for longer runs in parts, or not at all", .choices = "resubmit/refuse"},
    {"max_gpus", FSIM_COUNT, AT(most[JOB_GPUS]), "all", "the largest job"},
    {"user_gpus", FSIM_COUNT, AT(most[USER_GPUS]), "all", "running GPUs of one user"},
    {"user_jobs", FSIM_COUNT, AT(most[USER_JOBS]), "all", "running jobs of one user"},
    {"large_hours", FSIM_TEXT, AT(large_hours), "",
     "hours of the week (UTC, or an SWF log's zone) in which only large jobs start, as in "
     "sat-sun/wed18-thu06"},
    {"large", FSIM_COUNT, AT(large), "16", "the GPUs that make a job large", .least = 1,
     .most = 1e9},
    {"classes", FSIM_CLASSES, AT(classes), "batch/interactive/serving",
     "the jobs that these parameters bind"},
    {"partitions", FSIM_TEXT, AT(partitions), "", "and their partitions (default: all)"},
    {"site", FSIM_FLAG, AT(site), "true", "apply the cluster file's limits too"},
    {0},
};

static const struct {
    fsim_scope scope;
    fsim_resource resource;
} STATED[STATED_LIMITS] = {
    [JOB_GPUS] = {FSIM_PER_JOB, FSIM_GPUS},
    [USER_GPUS] = {FSIM_PER_USER, FSIM_GPUS},
    [USER_JOBS] = {FSIM_PER_USER, FSIM_JOBS},
};

static bool choose_partitions(struct limits *limits, const fsim_host *host)
{
    size_t all = (size_t)host->census->partitions;
    const int *listed;
    int count = survey_partitions(host, limits->partitions, &listed);
    limits->covers = memset(host->allocate(host, all, 1), !count, all);
    for (int i = 0; i < count; i++)
        limits->covers[listed[i]] = true;
    return count >= 0;
}

static void gather_stated(struct limits *limits)
{
    limits->extra = (fsim_limits){limits->max_wall, 0, limits->stated_list};
    for (int i = 0; i < STATED_LIMITS; i++) {
        limits->stated[i] =
            (fsim_limit){STATED[i].scope, STATED[i].resource, -1, (double)limits->most[i]};
        if (limits->most[i] != INT64_MAX)
            limits->stated_list[limits->extra.count++] = &limits->stated[i];
    }
}

static bool site_has_limits(const fsim_host *host)
{
    bool found = false;
    for (fsim_rules_kind kind = FSIM_PARTITION; kind <= FSIM_QOS; kind++)
        for (int i = 0; host->rules(host, kind, i); i++)
            found |= host->rules(host, kind, i)->limits != NULL;
    for (int i = 0; i < host->census->teams; i++) {
        const fsim_team *team = host->team(host, i);
        found |= team->limits != NULL;
        for (int at = 0; at < team->member_count; at++)
            found |= team->members[at]->limits != NULL;
    }
    return found;
}

static void describe(const struct limits *limits, const fsim_host *host)
{
    bool states_some = limits->extra.count || limits->max_wall != FSIM_NEVER;
    if (!states_some && !limits->week.count && !(limits->site && site_has_limits(host)))
        host->cannot_act(host, "no limit is set; give one such as limits:user_gpus=64");
    if (states_some)
        host->assume(host, "Users do not reshape their jobs to get round a new limit.");
    limits_deploy(host,
                  (struct limit_terms){&limits->extra, *limits->partitions ? limits->covers : NULL,
                                       limits->classes == (2U << FSIM_SERVING) - 1, limits->site,
                                       limits->overlong == OVERLONG_RESUBMIT});
    if (!limits->site && site_has_limits(host))
        host->deploy(host, "other", "The replay left the cluster file's limits out: lift them.");
    if (limits->week.count)
        host->deploy(host, "other",
                     "Slurm has no hours for large jobs. The nearest is a weekly reservation "
                     "(scontrol create reservation Flags=WEEKLY) that they are submitted to.");
}

static bool setup(void *self, const fsim_host *host)
{
    struct limits *limits = self;
    limits->host = host;
    limits->binder = binder_open(host, limits->site);
    if (*limits->large_hours && !week_parse(limits->large_hours, &limits->week))
        return host->reject(host, "large_hours cannot be '%s'; write it as sat-sun/wed18-thu06",
                            limits->large_hours);
    if (limits->week.count == WEEK_HOURS)
        return host->reject(host, "large_hours leaves no hour for the other jobs");
    gather_stated(limits);
    if (!choose_partitions(limits, host))
        return false;
    describe(limits, host);
    return true;
}

static bool is_covered(const struct limits *limits, const fsim_job *job)
{
    return limits->classes >> job->job_class & 1 && limits->covers[job->partition];
}

static const struct bounds *bounds_of(struct limits *limits, const fsim_job *job)
{
    return binder_find(&limits->binder, job, is_covered(limits, job) ? &limits->extra : NULL);
}

/* The wall that the job asks to pass, or FSIM_NEVER. A job with no limit was given the site's. */
static fsim_time wall_passed(struct limits *limits, const fsim_job *job)
{
    fsim_time wall = bounds_of(limits, job)->wall;
    fsim_time asked = job->asked_limit == FSIM_NEVER ? wall : job->asked_limit;
    if (is_covered(limits, job) && limits->max_wall < wall)
        wall = limits->max_wall;
    return asked > wall ? wall : FSIM_NEVER;
}

static void shape(void *self, const fsim_job *job, fsim_shape *request)
{
    struct limits *limits = self;
    if (request->time_limit == FSIM_NEVER)
        request->time_limit = bounds_of(limits, job)->wall;
    if (limits->overlong == OVERLONG_REFUSE && job->asked_limit != FSIM_NEVER &&
        wall_passed(limits, job) != FSIM_NEVER)
        request->refusal = "it asks for more than the longest wall time";
}

static fsim_time deadline(void *self, const fsim_job *job)
{
    struct limits *limits = self;
    fsim_time wall = wall_passed(limits, job);
    if (wall != FSIM_NEVER && !job->starts)
        limits->host->assume(limits->host,
                             "A job that outruns the longest wall time saves its work, queues "
                             "again, and pays the restart cost.");
    return wall;
}

static bool yields_to_large(const struct limits *limits, const fsim_job *job)
{
    return limits->week.count && is_covered(limits, job) && job->gpus &&
           job->gpus < limits->large * FSIM_GPU;
}

static uint64_t alike(void *self, const fsim_job *job)
{
    struct limits *limits = self;
    const struct bounds *bounds = bounds_of(limits, job);
    uint64_t value = (uint64_t)bounds->number << 1 | yields_to_large(limits, job);
    if (!bounds->weigh_cpus && !bounds->weigh_memory)
        return value;
    double amounts[] = {job->cpus, job->mem_gb};
    return value | (uint64_t)limits->host->number(limits->host, amounts, sizeof amounts) << 32;
}

static const char *admit(void *self, const fsim_job *job, const fsim_ask *ask)
{
    static const char *const CAUSES[] = {
        [FSIM_PER_JOB] = "it is larger than a limit allows one job",
        [FSIM_PER_USER] = "it is larger than a limit allows one user",
        [FSIM_PER_TEAM] = "it is larger than a limit allows one team",
        [FSIM_IN_TOTAL] = "it is larger than the limit of its team, partition or QOS",
    };
    struct limits *limits = self;
    const fsim_limit *passed = binder_test(&limits->binder, bounds_of(limits, job), job, ask, true);
    return passed ? CAUSES[passed->scope] : NULL;
}

static fsim_verdict gate(void *self, const fsim_job *job, const fsim_ask *ask)
{
    struct limits *limits = self;
    if (yields_to_large(limits, job) &&
        week_has(limits->host, &limits->week, limits->host->now(limits->host)))
        return FSIM_REFUSE;
    return binder_test(&limits->binder, bounds_of(limits, job), job, ask, false) ? FSIM_REFUSE
                                                                                 : FSIM_PASS;
}

/* The timer runs only while jobs wait. */
static void keep_time(struct limits *limits)
{
    const fsim_host *host = limits->host;
    if (!limits->week.count || limits->timer_set || !host->waiting(host))
        return;
    limits->timer_set = true;
    host->set_timer(host, week_next_change(host, &limits->week, host->now(host)), NULL);
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    struct limits *limits = self;
    const fsim_host *host = limits->host;
    if (event == FSIM_GRANTED || event == FSIM_RETURNED) {
        binder_charge(&limits->binder, bounds_of(limits, job), job, event == FSIM_GRANTED ? 1 : -1);
    } else if (event == FSIM_ARRIVED) {
        binder_warn_of_amounts(&limits->binder, bounds_of(limits, job), job);
    } else if (event == FSIM_QUEUED) {
        keep_time(limits);
    } else if (event == FSIM_TIMER) {
        limits->timer_set = false;
        keep_time(limits);
        host->regate(host, FSIM_EVERY_TEAM);
        host->request_pass(host);
    }
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct limits *limits = self;
    const int64_t *most = limits->most;
    const char *jobs = words->jobs(words, limits->classes);
    if (*limits->partitions)
        jobs = words->format(words, "%s in %s", jobs, limits->partitions);
    const char *rules = limits->site ? "apply the site's limits on users and teams"
                                     : "set the site's own limits aside";
    if (limits->max_wall != FSIM_NEVER)
        rules = words->format(words,
                              limits->overlong == OVERLONG_REFUSE
                                  ? "%s; refuse %s that ask for more than %s"
                                  : "%s; send %s back to the queue after %s",
                              rules, jobs, words->duration(words, limits->max_wall));
    if (most[JOB_GPUS] != INT64_MAX)
        rules = words->format(words, "%s; refuse %s of more than %s", rules, jobs,
                              words->gpus(words, (double)most[JOB_GPUS]));
    if (most[USER_GPUS] != INT64_MAX)
        rules = words->format(words, "%s; let no user run %s on more than %s at once", rules, jobs,
                              words->gpus(words, (double)most[USER_GPUS]));
    if (most[USER_JOBS] != INT64_MAX)
        rules = words->format(words, "%s; limit each user's running %s to %.0f", rules, jobs,
                              (double)most[USER_JOBS]);
    if (*limits->large_hours)
        rules = words->format(words, "%s; during %s, start only %s of %s or more", rules,
                              limits->large_hours, jobs, words->gpus(words, (double)limits->large));
    /* A site that has limits applies them today, so beside a new one they are no news. */
    return limits->site && strchr(rules, ';') ? strchr(rules, ';') + 2 : rules;
}

static const fsim_module LIMITS = {
    FSIM_MODULE,
    .name = "limits",
    .summary = "Cap wall times, job sizes and what one user runs",
    .instance_size = sizeof(struct limits),
    .parameters = PARAMETERS,
    .setup = setup,
    .shape = shape,
    .alike = alike,
    .admit = admit,
    .deadline = deadline,
    .gate = gate,
    .notify = notify,
    .action = action,
};

FSIM_PLUGIN(&LIMITS)
