#include "policies/survey.h"

#include <math.h>

struct burst {
    const fsim_host *host;
    fsim_time after;
    unsigned classes;
    double price_per_hour, budget;

    double spent;
    double jobs, gpu_hours; /* of the jobs submitted in the window */
};

static const fsim_parameter PARAMETERS[] = {
    {"after", FSIM_DURATION, offsetof(struct burst, after), "1h",
     "a job that has waited this long runs on rented GPUs", .least = 0.001},
    {"classes", FSIM_CLASSES, offsetof(struct burst, classes), "batch", "the jobs that may"},
    {"price_per_hour", FSIM_NUMBER, offsetof(struct burst, price_per_hour), "0",
     "of one rented GPU; 0: not known", .most = 1e9},
    {"budget", FSIM_NUMBER, offsetof(struct burst, budget), "0",
     "the most to spend over the whole trace; 0: no limit", .most = 1e15},
    {0},
};

static const fsim_figure FIGURES[] = {
    {sizeof(fsim_figure), "rented_jobs", FSIM_UNIT_COUNT, FSIM_NEITHER_IS_BETTER,
     "Jobs on rented GPUs"},
    {sizeof(fsim_figure), "rented_gpu_hours", FSIM_UNIT_GPU_HOURS, FSIM_NEITHER_IS_BETTER,
     "Rented GPU-hours", "rented GPU-hours"},
    {sizeof(fsim_figure), "cost", FSIM_UNIT_MONEY, FSIM_LOWER_IS_BETTER, "Rent", "in rent"},
};

static bool may_go(const void *self, const fsim_job *job)
{
    const struct burst *burst = self;
    return job->gpus && burst->classes >> job->job_class & 1;
}

static bool setup(void *self, const fsim_host *host)
{
    struct burst *burst = self;
    burst->host = host;
    if (burst->budget > 0 && burst->price_per_hour == 0)
        return host->reject(host, "a budget needs price_per_hour");
    if (!survey_any_job(host, burst, may_go))
        host->cannot_act(host, "no job with GPUs is of those classes");
    host->assume(host,
                 "Under burst, rented GPUs are there at once, as fast as the recorded ones and "
                 "with the job's data. Their hours are outside the ledger.");
    if (burst->budget > 0)
        host->assume(host, "burst rents for a job only if its true duration fits what is left of "
                           "the budget: an oracle.");
    host->deploy(host, "other",
                 "Slurm rents by cloud nodes (State=CLOUD) and Kueue by MultiKueue, "
                 "but neither goes by a job's wait or by a budget.");
    return true;
}

static void try_to_rent(struct burst *burst, const fsim_job *job)
{
    const fsim_host *host = burst->host;
    double gpus = (double)job->gpus / (double)FSIM_GPU;
    double affordable =
        (burst->budget - burst->spent) / (burst->price_per_hour * gpus) * (double)FSIM_HOUR;
    bool bounded = burst->budget > 0 && affordable < 1e18;
    fsim_time length = host->rent(host, job, bounded ? (fsim_time)(affordable + 1e-3) : FSIM_NEVER);
    if (length < 0)
        return;
    double gpu_hours = gpus * (double)length / (double)FSIM_HOUR;
    burst->spent += gpu_hours * burst->price_per_hour;
    if (fsim_submitted_in(host->window(host), job->submit)) {
        burst->jobs++;
        burst->gpu_hours += gpu_hours;
    }
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    struct burst *burst = self;
    if (event == FSIM_QUEUED && may_go(burst, job))
        burst->host->set_timer(burst->host, fsim_after(job->queued_at, burst->after), job);
    else if (event == FSIM_TIMER)
        try_to_rent(burst, job);
}

static void report(void *self)
{
    const struct burst *burst = self;
    const fsim_host *host = burst->host;
    for (size_t i = 0; i < sizeof FIGURES / sizeof *FIGURES; i++)
        host->describe(host, &FIGURES[i]);
    host->figure(host, "rented_jobs", burst->jobs);
    host->figure(host, "rented_gpu_hours", burst->gpu_hours);
    host->figure(host, "cost",
                 burst->price_per_hour > 0 ? burst->gpu_hours * burst->price_per_hour
                                           : (double)NAN);
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct burst *burst = self;
    if (burst->after == FSIM_NEVER)
        return "rent no GPUs";
    return words->format(
        words, "rent GPUs%s for %s that have waited %s%s",
        burst->price_per_hour > 0
            ? words->format(words, " at %s an hour", words->money(words, burst->price_per_hour))
            : "",
        words->jobs(words, burst->classes), words->duration(words, burst->after),
        burst->budget > 0
            ? words->format(words, ", up to %s in all", words->money(words, burst->budget))
            : "");
}

static const fsim_module BURST = {
    FSIM_MODULE,
    .name = "burst",
    .summary = "What if: jobs that wait too long ran on rented GPUs",
    .instance_size = sizeof(struct burst),
    .parameters = PARAMETERS,
    .setup = setup,
    .notify = notify,
    .report = report,
    .action = action,
};

FSIM_PLUGIN(&BURST)
