/* An example plug-in: by day, each team's batch jobs may hold only so many GPUs. */
#include <fleetsim/policy.h>

struct daycap {
    double gpus; /* the host fills these in from PARAMETERS */
    fsim_time from, to;

    const fsim_host *host;
    fsim_gpus *held; /* by team */
    bool timer_set;
    double evenings;
};

static const fsim_parameter PARAMETERS[] = {
    {"gpus", FSIM_NUMBER, offsetof(struct daycap, gpus), "16",
     "what a team's batch jobs may hold by day", .most = 1e6},
    {"from", FSIM_DURATION, offsetof(struct daycap, from), "8h",
     "when the day begins, after midnight on the trace's clock", .most = 86400},
    {"to", FSIM_DURATION, offsetof(struct daycap, to), "18h", "when it ends", .most = 86399},
    {0},
};

static bool setup(void *self, const fsim_host *host)
{
    struct daycap *cap = self;
    if (cap->from >= cap->to)
        return host->reject(host, "'from' must be earlier than 'to'");
    cap->host = host;
    cap->held = host->allocate(host, (size_t)host->census->teams, sizeof *cap->held);
    host->assume(host, "daycap lets jobs that began at night run on by day.");
    host->deploy(host, "other", "Slurm has no limit by the hour: have cron change GrpTRES.");
    return true;
}

static fsim_time time_of_day(const struct daycap *cap)
{
    return (cap->host->now(cap->host) % FSIM_DAY + FSIM_DAY) % FSIM_DAY;
}

static bool is_day(const struct daycap *cap)
{
    return time_of_day(cap) >= cap->from && time_of_day(cap) < cap->to;
}

/* One verdict covers a team's jobs of one shape, unless this tells them apart. */
static uint64_t alike(void *self, const fsim_job *job)
{
    (void)self;
    return job->job_class == FSIM_BATCH;
}

static fsim_verdict gate(void *self, const fsim_job *job, const fsim_ask *ask)
{
    const struct daycap *cap = self;
    bool over = (double)(cap->held[job->team] + ask->gpus) > cap->gpus * (double)FSIM_GPU;
    return job->job_class == FSIM_BATCH && ask->gpus && over && is_day(cap) ? FSIM_REFUSE
                                                                            : FSIM_PASS;
}

/* Verdicts change at dawn and at dusk. The timer runs only while jobs wait. */
static void keep_time(struct daycap *cap)
{
    const fsim_host *host = cap->host;
    if (cap->timer_set || !host->waiting(host))
        return;
    fsim_time ahead = (is_day(cap) ? cap->to : cap->from) - time_of_day(cap);
    host->set_timer(host, host->now(host) + (ahead + FSIM_DAY) % FSIM_DAY, NULL);
    host->regate(host, FSIM_EVERY_TEAM);
    cap->timer_set = true;
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    struct daycap *cap = self;
    const fsim_host *host = cap->host;
    if ((event == FSIM_GRANTED || event == FSIM_RETURNED) && job->job_class == FSIM_BATCH) {
        cap->held[job->team] += event == FSIM_GRANTED ? job->held_gpus : -job->held_gpus;
        host->regate(host, job->team);
    } else if (event == FSIM_QUEUED) {
        keep_time(cap);
    } else if (event == FSIM_TIMER) {
        cap->evenings += !is_day(cap) && host->waiting(host);
        cap->timer_set = false;
        keep_time(cap);
        host->request_pass(host);
    }
}

static const fsim_figure EVENINGS = {
    .size = sizeof(fsim_figure),
    .name = "evenings_with_a_queue",
    .unit = FSIM_UNIT_COUNT,
    .better = FSIM_LOWER_IS_BETTER,
    .label = "Evenings with a queue",
    .cost = "evenings with a queue",
};

static void report(void *self)
{
    const struct daycap *cap = self;
    cap->host->describe(cap->host, &EVENINGS);
    cap->host->figure(cap->host, EVENINGS.name, cap->evenings);
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct daycap *cap = self;
    return words->format(words, "keep each team's batch jobs within %s by day",
                         words->gpus(words, cap->gpus));
}

static const fsim_module DAYCAP = {
    FSIM_MODULE,
    .name = "daycap",
    .summary = "Cap each team's batch GPUs by day",
    .instance_size = sizeof(struct daycap),
    .parameters = PARAMETERS,
    .setup = setup,
    .alike = alike,
    .gate = gate,
    .notify = notify,
    .report = report,
    .action = action,
};

FSIM_PLUGIN(&DAYCAP)
