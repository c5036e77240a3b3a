/* Slurm does not schedule at each event. A submit or an end only asks for a pass, which a loop of
 * one second runs once `delay` has passed since the last. */
#include "policies/deploy/lines.h"
#include "policies/survey.h"

#include <inttypes.h>
#include <string.h>

/* More are no site's partitions, and the table of pairs would be large. */
enum { MOST_PARTITIONS = 256 };

struct mainpass {
    const fsim_host *host;
    fsim_time delay, period;

    fsim_time phase, last, next;
    const bool *covers; /* by pair of partitions */
};

static const fsim_parameter PARAMETERS[] = {
    {"delay", FSIM_DURATION, offsetof(struct mainpass, delay), "3s",
     "the least time between passes (batch_sched_delay)", .most = 1e9},
    {"period", FSIM_DURATION, offsetof(struct mainpass, period), "1m",
     "the most, while jobs wait (sched_interval)", .least = 1},
    {0},
};

/* Slurm takes a blocked partition's nodes out of the pass. Those with no others need no visit. */
static const bool *find_covers(const fsim_host *host)
{
    size_t count = (size_t)host->census->partitions;
    bool *covers = memset(host->allocate(host, count * count, 1), true, count * count);
    for (int node = 0; node < host->census->nodes; node++) {
        bool served[MOST_PARTITIONS];
        for (size_t i = 0; i < count; i++)
            served[i] = node_serves(host->node(host, node), host->partition_name(host, (int)i));
        for (size_t other = 0; other < count; other++)
            for (size_t i = 0; served[other] && i < count; i++)
                covers[i * count + other] &= served[i];
    }
    return covers;
}

static bool setup(void *self, const fsim_host *host)
{
    struct mainpass *main_pass = self;
    main_pass->host = host;
    main_pass->last = main_pass->phase = host->now(host) - main_pass->delay - FSIM_SECOND;
    main_pass->next = FSIM_NEVER;
    main_pass->covers = host->census->partitions <= MOST_PARTITIONS ? find_covers(host) : NULL;
    if (host->census->shaken)
        main_pass->phase -= (fsim_time)(host->random(host) * (double)FSIM_SECOND);
    int64_t delay = deploy_seconds(host, "batch_sched_delay", main_pass->delay);
    host->deploy(host, SLURM_CONF,
                 "SchedulerParameters=batch_sched_delay=%" PRId64 ",sched_interval=%" PRId64, delay,
                 main_pass->period == FSIM_NEVER
                     ? INT32_MAX
                     : deploy_seconds(host, "sched_interval", main_pass->period));
    return true;
}

static void ask_for_pass(struct mainpass *main_pass, fsim_time after_last)
{
    const fsim_host *host = main_pass->host;
    fsim_time at = fsim_after(main_pass->last, after_last);
    at = at > host->now(host) ? at : host->now(host);
    if (at >= main_pass->next)
        return;
    at += (FSIM_SECOND - (at - main_pass->phase) % FSIM_SECOND) % FSIM_SECOND;
    if (at < main_pass->next)
        host->set_timer(host, main_pass->next = at, NULL);
}

static void pass(void *self, fsim_pass *terms)
{
    struct mainpass *main_pass = self;
    fsim_time now = main_pass->host->now(main_pass->host);
    if (now < main_pass->next) {
        terms->walk = false;
        return;
    }
    terms->stops_too = main_pass->covers;
    terms->withholds_nodes = true;
    main_pass->last = now;
    main_pass->next = FSIM_NEVER;
    ask_for_pass(main_pass, main_pass->period);
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    struct mainpass *main_pass = self;
    const fsim_host *host = main_pass->host;
    (void)job;
    /* With an empty queue, the pass that was due never came here. */
    if (main_pass->next < host->now(host)) {
        main_pass->last = main_pass->next;
        main_pass->next = FSIM_NEVER;
    }
    if (event == FSIM_QUEUED || event == FSIM_RETURNED)
        ask_for_pass(main_pass, main_pass->delay);
    else if (event == FSIM_TIMER && host->now(host) == main_pass->next)
        host->request_pass(host);
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct mainpass *mainpass = self;
    return words->format(words, "start jobs in rounds%s, as Slurm does",
                         mainpass->delay ? words->format(words, " at least %s apart",
                                                         words->duration(words, mainpass->delay))
                                         : "");
}

static const fsim_module MAINPASS = {
    FSIM_MODULE,
    .name = "mainpass",
    .summary = "Schedule on Slurm's beat, and not at once on each submit and end",
    .instance_size = sizeof(struct mainpass),
    .parameters = PARAMETERS,
    .setup = setup,
    .pass = pass,
    .notify = notify,
    .action = action,
};

FSIM_PLUGIN(&MAINPASS)
