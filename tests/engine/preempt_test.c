/* A module that only listens follows every claim, on random scenarios. */
#include "reference/observe.h"
#include "support/test.h"

enum { MOST_JOBS = 64 };

struct suspect {
    const fsim_job *holder; /* while it holds room */
    bool chosen;
    const fsim_job *claimant;  /* of a victim, once the claim is made */
    fsim_time room_is_free_at; /* of a claimant whose last victim has gone; else 0 */
};

struct spy {
    const fsim_host *host;
    const char **fault;
    bool preempts, goes_down;
    struct suspect jobs[MOST_JOBS];
};

static bool setup(void *self, const fsim_host *host)
{
    ((struct spy *)self)->host = host;
    return true;
}

/* Victims that are chosen already count as gone. */
static bool is_above_floor(const struct spy *spy, const fsim_job *victim)
{
    const fsim_host *host = spy->host;
    bool by_model = host->census->quota_pools > 1;
    fsim_gpus held = 0;
    for (const struct suspect *job = spy->jobs; job < spy->jobs + MOST_JOBS; job++) {
        if (!job->holder || job->chosen ||
            (by_model && job->holder->held_model != victim->held_model))
            continue;
        int team = job->holder->team;
        while (team >= 0 && team != victim->team)
            team = host->team(host, team)->parent;
        held += team >= 0 ? job->holder->held_gpus : 0;
    }
    return held > host->team(host, victim->team)->quotas[by_model ? victim->held_model : 0]->floor;
}

static void on_chosen(struct spy *spy, const fsim_job *job)
{
    if (job->job_class == FSIM_SERVING || !job->preemptible)
        *spy->fault = "a protected job was chosen";
    else if (!spy->preempts && !is_above_floor(spy, job))
        *spy->fault = "a victim was chosen from within its team's floor";
    spy->jobs[job->index] = (struct suspect){job, .chosen = true};
}

static void on_granted(struct spy *spy, const fsim_job *job)
{
    spy->jobs[job->index] = (struct suspect){job};
    for (struct suspect *other = spy->jobs; other < spy->jobs + MOST_JOBS; other++)
        if (other->chosen && !other->claimant)
            other->claimant = job;
}

static bool awaits_victims(const struct spy *spy, const fsim_job *claimant)
{
    for (const struct suspect *job = spy->jobs; job < spy->jobs + MOST_JOBS; job++)
        if (job->chosen && job->claimant == claimant)
            return true;
    return false;
}

static void on_let_off(struct spy *spy, const fsim_job *job)
{
    const fsim_job *claimant = spy->jobs[job->index].claimant;
    spy->jobs[job->index] = (struct suspect){job};
    if (claimant && !awaits_victims(spy, claimant))
        spy->jobs[claimant->index].room_is_free_at = spy->host->now(spy->host);
}

/* A claimant starts when its last victim has left, or once its GPUs are reconfigured. */
static void on_started(struct spy *spy, const fsim_job *job)
{
    fsim_time due = spy->jobs[job->index].room_is_free_at;
    if (awaits_victims(spy, job))
        *spy->fault = "a claimant started, and its victims were not let off";
    else if (due && job->started_at > due + 3 * FSIM_MINUTE)
        *spy->fault = "a claimant did not start when its victims had left";
    spy->jobs[job->index].room_is_free_at = 0;
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    struct spy *spy = self;
    if (event == FSIM_CHOSEN) {
        on_chosen(spy, job);
    } else if (event == FSIM_GRANTED) {
        on_granted(spy, job);
    } else if (event == FSIM_LET_OFF) {
        on_let_off(spy, job);
    } else if (event == FSIM_STARTED) {
        on_started(spy, job);
    } else if (event == FSIM_RETURNED) {
        if (spy->jobs[job->index].room_is_free_at && !spy->goes_down)
            *spy->fault = "a claim was futile";
        spy->jobs[job->index] = (struct suspect){0};
    }
}

static const fsim_module SPY = {FSIM_MODULE, .name = "spy", .instance_size = sizeof(struct spy),
                                .setup = setup, .notify = notify};

static size_t evictions;

static const char *bad_claim(struct arena *arena, const struct scenario *scenario)
{
    const char *fault = NULL;
    const char *stack = text_join(arena, &scenario->modules, "+");
    struct spy spy = {.fault = &fault,
                      .preempts = strstr(stack, "preempt"),
                      .goes_down = strstr(scenario->cluster, "outages") ||
                                   strstr(scenario->cluster, "failures")};
    if (!spy.preempts && !strstr(stack, "lend"))
        return NULL;
    struct observed run = observe(arena, scenario, (settings){0}, &(struct module_use){&SPY, &spy});
    if (!run.failure)
        evictions += comparison_replay(run.comparison, 0, 0)->totals->all.counts[COUNT_EVICTIONS];
    return run.failure ? run.failure : fault;
}

TEST(no_claim_is_futile_and_no_victim_comes_from_within_its_floor)
{
    scenarios_check(ANY_MODULES, 1000, bad_claim);
    ck_assert_uint_gt(evictions, 0);
}
