/* Each team's work of each kind is a stream with a daily budget of GPU time. A stream submits jobs
 * while its budget lasts and carries the rest over, so the load is right for every seed however
 * heavy the tail of the durations. */
#include "traces/generate/generate.h"

#include "base/error.h"
#include "base/limits.h"
#include "traces/generate/usage.h"

#include <stdio.h>
#include <stdlib.h>

const struct option_spec GENERATE_OPTIONS[] = {
    {"seed", 0, "N", "another seed gives other jobs (default: 1)"},
    {"days", 0, "N", "how long jobs keep arriving (default: 28)"},
    {"gpus", 0, "N", "the cluster's size, in nodes of 8 (default: 512)"},
    {"load", 0, "SHARE", "GPU time asked for, over that installed (default: 0.9)"},
    {0},
};

static const struct recipe DEFAULTS = {.seed = 1, .days = 28, .gpus = 512, .load = 0.9};

enum { MOST_DAYS = 3650, MOST_LOAD = 10, JOBS_A_GPU_DAY = 4, GPUS_A_USER = 4 };

#define WEEKEND_DEMAND 0.8

/* Time limits are round, and well above what the job needs. */
static const int LIMIT_MINUTES[] = {30, 60, 120, 240, 480, 720, 1440, 2880, 4320};

struct submission {
    const struct site_team *team;
    const struct work_kind *kind;
    fsim_time submit, duration;
    int gpus, user;
    size_t order; /* breaks ties, since qsort is not stable */
};

struct stream {
    double budget; /* GPU-milliseconds */
    struct submission next;
    unsigned copies; /* of `next`; 0 if none is drawn yet */
};

struct generator {
    const struct recipe *recipe;
    gsl_rng *random;
    struct trace *trace;
    struct stream streams[TEAM_COUNT][WORK_COUNT];
    VECTOR(struct submission) today;
    int campaigner;        /* the team whose turn it is */
    int64_t campaign_ends; /* the first day after it */
};

static bool read_load(const settings *given, double *load, fsim_error *error)
{
    const char *text = settings_text(given, "load");
    if (!text || (number_parse(text, load) && *load > 0 && *load <= MOST_LOAD))
        return true;
    error_input(error, "--load cannot be '%s'", text);
    return error_remedy(error, "give a share above 0 and at most %d, such as 0.9", MOST_LOAD);
}

bool recipe_read(const settings *given, struct recipe *recipe, fsim_error *error)
{
    *recipe = DEFAULTS;
    if (!settings_integer(given, "seed", 0, INT64_MAX, &recipe->seed, error) ||
        !settings_integer(given, "days", 1, MOST_DAYS, &recipe->days, error) ||
        !settings_integer(given, "gpus", NODE_GPUS, (int64_t)NODE_GPUS * MAX_NODES, &recipe->gpus,
                          error) ||
        !read_load(given, &recipe->load, error))
        return false;
    if (recipe->gpus % NODE_GPUS) {
        error_input(error, "--gpus cannot be %lld", (long long)recipe->gpus);
        return error_remedy(error, "give a multiple of %d, the GPUs of a node", NODE_GPUS);
    }
    if ((double)(recipe->gpus * recipe->days) * recipe->load * JOBS_A_GPU_DAY > MAX_JOBS) {
        error_input(error, "so large a trace would pass the limit of %d jobs", MAX_JOBS);
        return error_remedy(error, "lower --days, --gpus or --load");
    }
    return true;
}

/* No job is larger than an eighth of the cluster, so that each fits beside the floors. */
static int draw_size(const struct generator *generator, const struct work_kind *kind)
{
    double rest = gsl_ran_flat(generator->random, 0, 100);
    int step = 0;
    while (step < SIZE_STEPS - 1 && rest >= kind->size_weights[step])
        rest -= kind->size_weights[step++];
    while (INT64_C(8) << step > generator->recipe->gpus)
        step--;
    return 1 << step;
}

static void draw_next(struct generator *generator, struct stream *stream)
{
    gsl_rng *random = generator->random;
    struct submission *next = &stream->next;
    const struct work_kind *kind = next->kind;
    double hours = gsl_ran_lognormal(random, log(kind->median_hours), kind->sigma);
    next->duration = (fsim_time)ceil(fmin(hours, kind->longest_hours) * 3600) * FSIM_SECOND;
    next->gpus = draw_size(generator, kind);
    /* A few users submit most of a team's jobs, but nobody can sit at many notebooks. */
    double skew = kind->job_class == FSIM_INTERACTIVE ? 1 : 2;
    double users = ceil((double)generator->recipe->gpus / (GPUS_A_USER * TEAM_COUNT));
    next->user = 1 + (int)(users * pow(gsl_rng_uniform(random), skew));
    stream->copies = gsl_ran_geometric(random, 1 / kind->mean_copies);
}

static fsim_time draw_time_of_day(gsl_rng *random, const struct work_kind *kind)
{
    double hour = gsl_ran_flat(random, 0, 24);
    if (gsl_ran_bernoulli(random, kind->office_bias))
        hour = 7 + 14 * gsl_ran_beta(random, 2, 2.5);
    return (fsim_time)(hour * 3600) * FSIM_SECOND;
}

static void spend_budget(struct generator *generator, struct stream *stream, fsim_time midnight)
{
    for (;;) {
        if (!stream->copies)
            draw_next(generator, stream);
        double cost = (double)stream->copies * stream->next.gpus * (double)stream->next.duration;
        if (stream->budget < cost / 2)
            return;
        stream->budget -= cost;
        stream->next.submit = midnight + draw_time_of_day(generator->random, stream->next.kind);
        for (; stream->copies; stream->copies--) {
            stream->next.order = generator->today.count;
            PUSH(generator->trace->arena, generator->today, stream->next);
        }
    }
}

static fsim_time draw_time_limit(gsl_rng *random, fsim_time duration)
{
    double guess = (double)duration * (1 + gsl_ran_lognormal(random, 0, 1));
    size_t step = 0;
    while (step + 1 < COUNT_OF(LIMIT_MINUTES) &&
           (double)(LIMIT_MINUTES[step] * FSIM_MINUTE) < guess)
        step++;
    return LIMIT_MINUTES[step] * FSIM_MINUTE;
}

static bool add_job(struct generator *generator, const struct submission *from, fsim_error *error)
{
    struct trace *trace = generator->trace;
    size_t index = trace->jobs.count;
    struct job *job = trace_add_job(trace, error);
    if (!job)
        return false;
    char user[32];
    snprintf(user, sizeof user, "%s%d", from->team->name, from->user);
    job->id = arena_format(trace->arena, "%zu", ++trace->rows);
    job->submit = from->submit;
    job->duration = from->duration;
    job->time_limit = draw_time_limit(generator->random, from->duration);
    job->gpus = from->gpus;
    job->user = names_add(trace->users, user);
    job->team = names_add(trace->teams, from->team->name);
    job->partition =
        names_add(trace->partitions, from->gpus < NODE_GPUS ? "small" : LARGE_PARTITION);
    job->job_class = (uint8_t)from->kind->job_class;
    job->class_stated = true;
    trace_set_text(trace, index, TEXT_NAME, from->kind->name);
    double node_share = job->gpus / NODE_GPUS * (from->kind->job_class == FSIM_BATCH ? 1 : 0.125);
    trace_set_figure(trace, index, FIGURE_CPUS, node_share * NODE_CPUS * 0.5);
    trace_set_figure(trace, index, FIGURE_MEM_GB, node_share * NODE_MEM_GB * 0.5);
    if (from->kind->checkpoint_hours > 0)
        trace_set_figure(trace, index, FIGURE_CHECKPOINT, from->kind->checkpoint_hours * 3600);
    generate_usage(generator->random, from->kind, trace, index);
    return true;
}

static int by_submit(const void *first, const void *second)
{
    const struct submission *a = first;
    const struct submission *b = second;
    if (a->submit != b->submit)
        return a->submit < b->submit ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* A team's demand on each day, with a mean of 1. */
static double *draw_days(struct generator *generator, const struct site_team *team)
{
    int64_t days = generator->recipe->days;
    double *demand = NEW_ARRAY(generator->trace->arena, double, days);
    double sum = 0;
    for (int64_t day = 0; day < days; day++) {
        demand[day] = gsl_ran_lognormal(generator->random, 0, team->burstiness);
        demand[day] *= day % 7 >= 5 ? WEEKEND_DEMAND : 1;
        sum += demand[day];
    }
    for (int64_t day = 0; day < days; day++)
        demand[day] *= (double)days / sum;
    return demand;
}

static void next_campaign(struct generator *generator)
{
    generator->campaigner = (generator->campaigner + 1) % CAMPAIGN_TEAMS;
    generator->campaign_ends +=
        SHORTEST_CAMPAIGN +
        (int64_t)gsl_rng_uniform_int(generator->random, LONGEST_CAMPAIGN - SHORTEST_CAMPAIGN + 1);
}

static bool add_day(struct generator *generator, int64_t day, double *const *demand,
                    fsim_error *error)
{
    const struct recipe *recipe = generator->recipe;
    double one_percent = recipe->load * (double)(recipe->gpus * FSIM_DAY) / 100;
    generator->today.count = 0;
    if (day == generator->campaign_ends)
        next_campaign(generator);
    /* A deadline knows no weekend. */
    generator->streams[generator->campaigner][SITE_TEAMS[generator->campaigner].campaign].budget +=
        CAMPAIGN_WORK * one_percent;
    for (int team = 0; team < TEAM_COUNT; team++) {
        for (int kind = 0; kind < WORK_COUNT; kind++) {
            struct stream *stream = &generator->streams[team][kind];
            stream->next.team = &SITE_TEAMS[team];
            stream->next.kind = &WORK_KINDS[kind];
            stream->budget += SITE_TEAMS[team].work[kind] * one_percent * demand[team][day];
            spend_budget(generator, stream, day * FSIM_DAY);
        }
    }
    if (generator->today.count)
        qsort(generator->today.items, generator->today.count, sizeof(struct submission), by_submit);
    for (size_t i = 0; i < generator->today.count; i++)
        if (!add_job(generator, &generator->today.items[i], error))
            return false;
    return true;
}

struct trace *generate_trace(struct arena *arena, const struct recipe *recipe, fsim_error *error)
{
    struct generator generator = {recipe, random_create(arena, (uint64_t)recipe->seed, 0),
                                  trace_create(arena)};
    generator.trace->format = "generated";
    generator.trace->synthetic = true;
    generator.campaigner = (int)gsl_rng_uniform_int(generator.random, CAMPAIGN_TEAMS);
    double *demand[TEAM_COUNT];
    for (int team = 0; team < TEAM_COUNT; team++)
        demand[team] = draw_days(&generator, &SITE_TEAMS[team]);
    for (int64_t day = 0; day < recipe->days; day++)
        if (!add_day(&generator, day, demand, error))
            return NULL;
    if (generator.trace->jobs.count)
        return generator.trace;
    error_input(error, "so little work makes no job");
    error_remedy(error, "raise --days, --gpus or --load");
    return NULL;
}
