/* The engine makes and honours reservations. This says who gets one, and on what estimate. */
#include "policies/deploy/lines.h"

#include <inttypes.h>

enum { ESTIMATE_LIMIT, ESTIMATE_HISTORY };
enum { USUAL_MAX_ARRAY = 20 };

/* A user's last two runs, whose mean predicts the next (Tsafrir, Etsion and Feitelson, 2007). */
struct history {
    fsim_time runs[2];
    int count;
};

struct backfill {
    const fsim_host *host;
    int64_t depth;
    bool keep;
    int estimate;
    fsim_time interval, window, resolution, release;
    int64_t max_test, max_user, max_array;
    bool whole_nodes;

    fsim_time phase;
    bool timer_set, due;
    struct history *histories; /* by user */
    size_t arrived, unlimited;
};

static const fsim_parameter PARAMETERS[] = {
    {"depth", FSIM_COUNT, offsetof(struct backfill, depth), "1",
     "how many blocked jobs of each partition get a reservation, or all", .least = 1},
    {"keep", FSIM_FLAG, offsetof(struct backfill, keep), "false",
     "keep reservations between passes (conservative backfill)"},
    {"estimate", FSIM_CHOICE, offsetof(struct backfill, estimate), "limit",
     "plan on time limits, or on each user's last two runs", .choices = "limit/history"},
    {"interval", FSIM_DURATION, offsetof(struct backfill, interval), "0",
     "backfill only this often, with strict passes between; 0: at every pass", .most = 1e9},
    {"window", FSIM_DURATION, offsetof(struct backfill, window), "never",
     "no reservation begins further ahead than this", .least = 1},
    {"max_test", FSIM_COUNT, offsetof(struct backfill, max_test), "all",
     "with an interval: how many jobs one backfill tests", .least = 1},
    {"max_user", FSIM_COUNT, offsetof(struct backfill, max_user), "all",
     "with an interval: how many of each user's", .least = 1},
    {"max_array", FSIM_COUNT, offsetof(struct backfill, max_array), "20",
     "with an interval: how many of each array's waiting tasks", .least = 1},
    {"whole_nodes", FSIM_FLAG, offsetof(struct backfill, whole_nodes), "false",
     "a reservation holds whole nodes"},
    {"resolution", FSIM_DURATION, offsetof(struct backfill, resolution), "0",
     "with whole_nodes: both ends of a reservation are rounded down to this", .most = 1e9},
    {"release", FSIM_DURATION, offsetof(struct backfill, release), "0",
     "with whole_nodes: plans release running jobs in groups that reach this far, then double",
     .most = 1e9},
    {0},
};

static void deploy_parameter(const fsim_host *host, struct whole_setting setting, double value)
{
    host->deploy(host, SLURM_CONF, "SchedulerParameters=%s=%" PRId64, setting.key,
                 deploy_whole(host, setting, value));
}

/* Slurm falls back to its default for a value outside these bounds. */
static void deploy_parameters(const struct backfill *backfill, const fsim_host *host)
{
    const struct whole_setting interval = {"bf_interval", 1, 10800};
    const struct whole_setting window = {"bf_window", 1, 43200};
    const struct whole_setting resolution = {"bf_resolution", 1, 3600};
    const struct whole_setting tests = {"bf_max_job_test", 1, 1000000};
    const struct whole_setting of_user = {"bf_max_job_user", 0, tests.most};
    const struct whole_setting of_array = {"bf_max_job_array_resv", 0, 1000};
    const double second = (double)FSIM_SECOND;
    if (backfill->interval)
        deploy_parameter(host, interval, (double)backfill->interval / second);
    if (backfill->interval || backfill->window != FSIM_NEVER)
        deploy_parameter(host, window,
                         backfill->window == FSIM_NEVER ? window.most
                                                        : (double)backfill->window / (60 * second));
    if (backfill->whole_nodes)
        deploy_parameter(host, resolution,
                         backfill->resolution ? (double)backfill->resolution / second : 1);
    if (!backfill->interval)
        return;
    deploy_parameter(host, tests,
                     backfill->max_test == INT64_MAX ? tests.most : (double)backfill->max_test);
    deploy_parameter(host, of_user,
                     backfill->max_user < backfill->max_test ? (double)backfill->max_user : 0);
    if (backfill->max_array != USUAL_MAX_ARRAY)
        deploy_parameter(host, of_array,
                         backfill->max_array == INT64_MAX ? of_array.most
                                                          : (double)backfill->max_array);
    if (backfill->max_test == 1) /* this follows bf_max_job_test, and may not be 1 */
        host->deploy(host, SLURM_CONF, "SchedulerParameters=bf_node_space_size=2");
}

static void describe_deployment(const struct backfill *backfill, const fsim_host *host)
{
    host->deploy(host, SLURM_CONF, "SchedulerType=sched/backfill");
    deploy_parameters(backfill, host);
    if (!backfill->interval || !backfill->whole_nodes || backfill->depth != INT64_MAX)
        host->deploy(host, "other",
                     "Slurm backfills on a timer, and reserves whole nodes for every job that it "
                     "tests, so its waits are longer than this backfill's; "
                     "backfill:depth=all,interval=30s,whole_nodes=true models that.");
    if (backfill->keep)
        host->deploy(host, "other", "Slurm has no counterpart to backfill:keep: it plans anew.");
    if (backfill->estimate == ESTIMATE_HISTORY)
        host->deploy(host, "other",
                     "Slurm has no counterpart to backfill:estimate=history: it plans on time "
                     "limits.");
}

static bool setup(void *self, const fsim_host *host)
{
    struct backfill *backfill = self;
    backfill->host = host;
    if (backfill->estimate == ESTIMATE_HISTORY)
        backfill->histories =
            host->allocate(host, (size_t)host->census->users, sizeof(struct history));
    if (!backfill->whole_nodes && (backfill->resolution || backfill->release))
        return host->reject(host, "resolution and release need whole_nodes=true");
    if (!backfill->interval &&
        (backfill->max_test != INT64_MAX || backfill->max_user != INT64_MAX ||
         backfill->max_array != USUAL_MAX_ARRAY))
        return host->reject(host, "max_array, max_test and max_user need an interval");
    if (backfill->keep && (backfill->whole_nodes || backfill->interval))
        return host->reject(host, "keep=true goes with neither whole_nodes nor an interval");
    backfill->phase = host->now(host);
    if (host->census->shaken)
        backfill->phase -= (fsim_time)(host->random(host) * (double)backfill->interval);
    host->listen(host, 1U << FSIM_ARRIVED | (backfill->interval ? 1U << FSIM_QUEUED : 0) |
                           (backfill->histories ? 1U << FSIM_ENDED : 0));
    describe_deployment(backfill, host);
    return true;
}

static fsim_time estimate(void *self, const fsim_job *job)
{
    const struct backfill *backfill = self;
    if (!backfill->histories || !backfill->histories[job->user].count)
        return FSIM_NEVER;
    const struct history *history = &backfill->histories[job->user];
    fsim_time mean = (history->runs[0] + history->runs[1]) / history->count;
    return mean > FSIM_SECOND ? mean : FSIM_SECOND;
}

static void pass(void *self, fsim_pass *terms)
{
    struct backfill *backfill = self;
    terms->keep_reservations = backfill->keep;
    terms->strict = backfill->interval;
    terms->plan = backfill->due;
    terms->most_jobs = backfill->max_test;
    terms->most_jobs_of_user = backfill->max_user;
    terms->most_tasks = backfill->interval ? backfill->max_array : 0;
    terms->horizon = backfill->window;
    terms->whole_nodes = backfill->whole_nodes;
    terms->resolution = backfill->resolution;
    terms->release = backfill->release;
    terms->reserves_all = backfill->depth == INT64_MAX;
    backfill->due = false;
}

/* The timer keeps its beat, but runs only while jobs wait. */
static void keep_time(struct backfill *backfill)
{
    const fsim_host *host = backfill->host;
    if (backfill->timer_set || !host->waiting(host))
        return;
    fsim_time now = host->now(host);
    backfill->timer_set = true;
    host->set_timer(host, now - (now - backfill->phase) % backfill->interval + backfill->interval,
                    NULL);
}

static fsim_blocking blocked(void *self, const fsim_job *job, int64_t reserved)
{
    const struct backfill *backfill = self;
    (void)job;
    if (reserved + 1 == backfill->depth && !backfill->keep && !backfill->interval)
        return FSIM_RESERVE_LAST;
    return reserved < backfill->depth ? FSIM_RESERVE : FSIM_SKIP_ALL;
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    struct backfill *backfill = self;
    if (event == FSIM_ARRIVED) {
        backfill->arrived++;
        backfill->unlimited += job->time_limit == FSIM_NEVER;
    } else if (event == FSIM_QUEUED && backfill->interval) {
        keep_time(backfill);
    } else if (event == FSIM_TIMER) {
        backfill->timer_set = false;
        keep_time(backfill);
        backfill->due = backfill->timer_set;
        backfill->host->request_pass(backfill->host);
    } else if (event == FSIM_ENDED && backfill->histories && job->starts == 1) {
        struct history *history = &backfill->histories[job->user];
        fsim_time run = backfill->host->now(backfill->host) - job->started_at;
        *history = (struct history){{run, history->runs[0]}, history->count ? 2 : 1};
    }
}

static void report(void *self)
{
    const struct backfill *backfill = self;
    if (backfill->unlimited > backfill->arrived / 2 && !backfill->histories)
        backfill->host->warn(backfill->host,
                             "%.0f%% of the jobs have no time limit, so backfill plans them as "
                             "never ending and finds few gaps; supply time_limit, or try "
                             "backfill:estimate=history",
                             100 * (double)backfill->unlimited / (double)backfill->arrived);
}

/* A further rule, for a time that is not the usual one. */
static const char *time_rule(const fsim_words *words, const char *rule, fsim_time time,
                             fsim_time usual)
{
    return time == usual ? "" : words->format(words, "; %s %s", rule, words->duration(words, time));
}

/* Of Slurm's own backfill, only what differs from its defaults needs saying. */
static const char *slurm_rules(const struct backfill *backfill, const fsim_words *words)
{
    const char *tested = backfill->max_test == INT64_MAX
                             ? "every job"
                             : words->count(words, (double)backfill->max_test, "job");
    return words->format(
        words, "let short jobs fill the gaps, as Slurm's backfill does%s%s%s%s%s",
        time_rule(words, "look for gaps at intervals of", backfill->interval, 30 * FSIM_SECOND),
        time_rule(words, "plan ahead for", backfill->window, FSIM_DAY),
        time_rule(words, "round plans to", backfill->resolution, FSIM_MINUTE),
        time_rule(words, "group planned ends within", backfill->release, 30 * FSIM_SECOND),
        backfill->max_test == 500 ? "" : words->format(words, "; try %s each time", tested));
}

static const char *textbook_rules(const struct backfill *backfill, const fsim_words *words)
{
    const char *whom =
        backfill->depth == 1 ? "the first blocked job"
        : backfill->depth == INT64_MAX
            ? "every blocked job"
            : words->format(words, "the first %s",
                            words->count(words, (double)backfill->depth, "blocked job"));
    return words->format(words, "let short jobs fill the gaps, and keep room for %s%s", whom,
                         time_rule(words, "look for gaps at intervals of", backfill->interval, 0));
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct backfill *backfill = self;
    bool is_slurms = backfill->depth == INT64_MAX && backfill->interval && backfill->whole_nodes;
    return words->format(words, "%s%s%s",
                         (is_slurms ? slurm_rules : textbook_rules)(backfill, words),
                         backfill->keep ? "; hold to each start time once it is promised" : "",
                         backfill->estimate == ESTIMATE_HISTORY
                             ? "; expect a job to run as long as its user's last two did"
                             : "");
}

static const fsim_module BACKFILL = {
    FSIM_MODULE,
    .name = "backfill",
    .summary = "Reserve for a blocked job, and start later ones that do not delay it",
    .instance_size = sizeof(struct backfill),
    .parameters = PARAMETERS,
    .setup = setup,
    .estimate = estimate,
    .pass = pass,
    .blocked = blocked,
    .notify = notify,
    .report = report,
    .need = FSIM_NEEDS_TIME_LIMITS,
    .action = action,
};

FSIM_PLUGIN(&BACKFILL)
