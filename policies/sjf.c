#include "policies/survey.h"

struct sjf {
    const fsim_host *host;
    bool oracle;
};

static const fsim_parameter PARAMETERS[] = {
    {"oracle", FSIM_FLAG, offsetof(struct sjf, oracle), "false",
     "order by the true duration, which no real scheduler knows"},
    {0},
};

static bool has_limit(const void *self, const fsim_job *job)
{
    (void)self;
    return job->time_limit != FSIM_NEVER;
}

static bool setup(void *self, const fsim_host *host)
{
    struct sjf *sjf = self;
    sjf->host = host;
    host->deploy(host, "other",
                 "Neither Slurm nor Kueue has a counterpart to sjf: a hook at submission would "
                 "have to set priorities from time limits.");
    host->declare(host, sjf->oracle ? FSIM_IS_ORACLE : 0);
    if (sjf->oracle)
        host->assume(host, "sjf:oracle=true orders jobs by their true durations. No real scheduler "
                           "knows those, so its figures are a bound and not a forecast.");
    else if (!survey_any_job(host, sjf, has_limit))
        host->cannot_act(host, "no job has a time limit; supply a time_limit column");
    return true;
}

static double order(void *self, const fsim_job *job)
{
    const struct sjf *sjf = self;
    return (double)(sjf->oracle ? sjf->host->oracle(sjf->host, job) : job->time_limit);
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct sjf *sjf = self;
    (void)words;
    return sjf->oracle ? "let the shortest jobs go first, as if their lengths were known"
                       : "let the jobs with the shortest time limits go first";
}

static const fsim_module SJF = {
    FSIM_MODULE,
    .name = "sjf",
    .summary = "The shortest time limit first",
    .instance_size = sizeof(struct sjf),
    .parameters = PARAMETERS,
    .setup = setup,
    .order = order,
    .action = action,
};

FSIM_PLUGIN(&SJF)
