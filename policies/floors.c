/* quota and lend: the same gate, with unused floors withheld or lent. */
#include "policies/floors/deploy.h"
#include "policies/floors/owners.h"
#include "policies/floors/queues.h"
#include "policies/floors/reach.h"

struct pool {
    struct accounts held;    /* from the grant of a job's room to its return */
    struct accounts staying; /* less the victims that are chosen already */
    struct accounts empty;
    fsim_gpus largest_ask; /* of those that the gate has judged */
};

struct floors {
    const fsim_host *host;
    bool strict, serving;
    fsim_time reclaim, min_run, warmup, slo;

    struct pool *pools;
    struct owners *owners;
    struct reach *reach;
    const int *queues;
    double *breaches; /* by team */
};

#define STRICT_PARAMETER                                                                           \
    {                                                                                              \
        "strict", FSIM_FLAG, offsetof(struct floors, strict), "false",                             \
            "only the first waiting job of a team may start, as under Kueue's StrictFIFO"          \
    }

static const fsim_parameter QUOTA_PARAMETERS[] = {STRICT_PARAMETER, {0}};

static const fsim_parameter LEND_PARAMETERS[] = {
    {"reclaim", FSIM_DURATION, offsetof(struct floors, reclaim), "10m",
     "how long a borrower runs on once it is chosen; never: no reclaim"},
    {"min_run", FSIM_DURATION, offsetof(struct floors, min_run), "0",
     "a borrower is safe until it has run this long"},
    {"serving", FSIM_FLAG, offsetof(struct floors, serving), "false",
     "lend the floors of serving teams too"},
    {"warmup", FSIM_DURATION, offsetof(struct floors, warmup), "0",
     "how long a serving job takes to become ready"},
    {"slo", FSIM_DURATION, offsetof(struct floors, slo), "5m",
     "a serving job's wait plus warm-up beyond this is a breach"},
    STRICT_PARAMETER,
    {0},
};

static struct pool *pool_of(const struct floors *floors, int model)
{
    return &floors->pools[floors->host->census->quota_pools > 1 ? model : 0];
}

static void check_hold(const struct floors *floors, bool lends)
{
    const fsim_host *host = floors->host;
    bool has_floors = false;
    bool has_limits = false;
    for (int i = 0; i < host->census->teams; i++) {
        for (int pool = 0; pool < host->census->quota_pools; pool++) {
            const fsim_quota *quota = host->team(host, i)->quotas[pool];
            has_floors |= quota->floor > 0;
            has_limits |= quota->borrow_limit != FSIM_UNLIMITED;
        }
    }
    if (has_limits && !lends)
        return;
    if (!has_floors)
        host->cannot_act(host, "no team has a floor; supply \"teams\", each with its \"floor\", in "
                               "the cluster file");
    else if (reach_is_all_walled(floors->reach) && !floors->strict)
        host->cannot_act(host, "each team has nodes of its own, which no other's jobs may use; "
                               "take \"partitions\" off the nodes to pool them");
}

static void warn_of_kueue(const fsim_host *host)
{
    for (int i = 0; i < host->census->teams; i++) {
        if (host->team(host, i)->queue) {
            host->warn(host, "the teams are Kueue's queues, and without Kueue's habits their waits "
                             "look shorter than they would be; kueue:reclaim=any has both");
            return;
        }
    }
}

static bool set_up(struct floors *floors, const fsim_host *host, struct lending lending)
{
    floors->host = host;
    floors->owners = owners_open(host);
    floors->reach = reach_survey(host);
    floors->queues = queues_of_teams(host);
    lending.barred = reach_barred(floors->reach);
    floors->pools = host->allocate(host, (size_t)host->census->quota_pools, sizeof(struct pool));
    for (int i = 0; i < host->census->quota_pools; i++) {
        struct pool *pool = &floors->pools[i];
        *pool = (struct pool){accounts_open(host, i, lending), accounts_open(host, i, lending),
                              accounts_open(host, i, lending)};
        if (pool->empty.oversold)
            host->warn(host, "the teams' floors add up to more GPUs than there are, so they cannot "
                             "all be kept");
    }
    check_hold(floors, lending.lends);
    warn_of_kueue(host);
    floors_deploy(host, (struct floor_terms){lending, floors->strict,
                                             lending.lends ? floors->reclaim : FSIM_NEVER,
                                             floors->min_run});
    return true;
}

static bool setup_quota(void *self, const fsim_host *host)
{
    return set_up(self, host, (struct lending){false, false});
}

static bool setup_lend(void *self, const fsim_host *host)
{
    struct floors *floors = self;
    if (floors->reclaim != FSIM_NEVER)
        host->assume(host, "An evicted batch job loses its work since its last checkpoint (all of "
                           "it, if the trace states none), and pays the restart cost.");
    floors->breaches = host->allocate(host, (size_t)host->census->teams, sizeof(double));
    return set_up(floors, host, (struct lending){true, floors->serving});
}

static struct judgement judge(const struct floors *floors, bool empty, const fsim_job *job,
                              const fsim_ask *ask)
{
    struct pool *pool = pool_of(floors, ask->model);
    struct accounts *accounts = empty ? &pool->empty : &pool->held;
    struct judgement judgement = accounts_judge(accounts, job->team, ask->gpus);
    /* Behind a wall, a refusal or a turn for owed jobs would only reorder the team's own queue. */
    if (judgement.limit != OVER_BORROW_LIMIT && reach_is_walled(floors->reach, job->partition))
        return (struct judgement){WITHIN_LIMITS, CLUSTER};
    if (judgement.limit == WITHIN_LIMITS && judgement.owed_at == CLUSTER &&
        reach_crowds_out(floors->reach, accounts, empty, job, ask))
        judgement.limit = NOTHING_TO_BORROW;
    return judgement;
}

static const char *admit(void *self, const fsim_job *job, const fsim_ask *ask)
{
    if (!ask->gpus)
        return NULL;
    switch (judge(self, true, job, ask).limit) {
    case OVER_BORROW_LIMIT:
        return "it is larger than its team's floor and borrow limit together";
    case NOTHING_TO_BORROW:
        return "it is larger than its team's floor and all that may be borrowed";
    default:
        return NULL;
    }
}

static fsim_verdict gate(void *self, const fsim_job *job, const fsim_ask *ask)
{
    if (!ask->gpus)
        return FSIM_PASS;
    struct pool *pool = pool_of(self, ask->model);
    pool->largest_ask = ask->gpus > pool->largest_ask ? ask->gpus : pool->largest_ask;
    struct judgement judgement = judge(self, false, job, ask);
    if (judgement.limit != WITHIN_LIMITS)
        return FSIM_REFUSE;
    return judgement.owed_at == CLUSTER ? FSIM_PASS : FSIM_OWED;
}

/* Where no job may pass a blocked one, floors must not let a team's jobs pass each other in its
 * own partition: that gain would be credited to the floors. */
static int strict_queue(void *self, const fsim_job *job, bool may_pass)
{
    const struct floors *floors = self;
    if (floors->strict)
        return floors->queues[job->team];
    return !may_pass && reach_is_private(floors->reach, job->partition) ? job->partition
                                                                        : FSIM_NO_QUEUE;
}

static void pass(void *self, fsim_pass *terms)
{
    const struct floors *floors = self;
    terms->owed_first = true;
    terms->evict_for_owed |= floors->reclaim != FSIM_NEVER;
}

static bool anybody_borrows(const struct floors *floors)
{
    for (int i = 0; i < floors->host->census->quota_pools; i++)
        if (floors->pools[i].staying.borrowers)
            return true;
    return false;
}

static bool may_reclaim(const struct floors *floors, const fsim_job *job, const fsim_job *claimant,
                        const fsim_ask *ask)
{
    if (!job->held_gpus)
        return false;
    struct pool *pool = pool_of(floors, job->held_model);
    if (pool->staying.of[job->team].balance >= 0 ||
        floors->host->now(floors->host) - job->started_at < floors->min_run)
        return false;
    int owed_at = accounts_judge(&pool->held, claimant->team, ask->gpus).owed_at;
    return accounts_borrows_against(&pool->staying, job->team, owed_at);
}

static void victims(void *self, const fsim_job *claimant, const fsim_ask *ask, bool owed)
{
    const struct floors *floors = self;
    const fsim_host *host = floors->host;
    if (!owed || floors->reclaim == FSIM_NEVER)
        return;
    for (const fsim_job *job = NULL;
         anybody_borrows(floors) && (job = host->running_before(host, job));)
        if (may_reclaim(floors, job, claimant, ask) && host->take(host, job, floors->reclaim))
            return;
}

/* Its bound is a team's debt. That says nothing where younger jobs or other pools are passed over,
 * or where the debt is that of subteams. */
static fsim_gpus most_taken(void *self, int team)
{
    const struct floors *floors = self;
    int pools = floors->host->census->quota_pools;
    if (floors->pools->staying.of[team].has_children)
        return FSIM_UNLIMITED;
    for (int i = 0; i < pools; i++) {
        fsim_gpus debt = -floors->pools[i].staying.of[team].balance;
        if (debt > 0)
            return pools > 1 || floors->min_run ? FSIM_UNLIMITED : debt;
    }
    return 0;
}

/* A floor holds against other teams, whichever module would evict. */
static bool protects(void *self, const fsim_job *victim, const fsim_job *claimant)
{
    return victim->held_gpus && accounts_shelters(&pool_of(self, victim->held_model)->staying,
                                                  victim->team, claimant->team);
}

/* A job always bears on its own team's verdicts, and on its cohort's if a parent's balance moves.
 * It bears on those of other teams only by what they may borrow. */
static void charge_held(const struct floors *floors, struct pool *pool, const fsim_job *job,
                        int sign)
{
    const fsim_host *host = floors->host;
    const struct account *own = &pool->held.of[job->team];
    fsim_gpus of_parent = pool->held.of[own->parent].balance;
    struct borrowable before = accounts_borrowable(&pool->held, pool->largest_ask);
    accounts_charge(&pool->held, job->team, sign * job->held_gpus);
    struct borrowable after = accounts_borrowable(&pool->held, pool->largest_ask);
    if (reach_charge(floors->reach, &pool->held, job, sign, pool->largest_ask) ||
        before.gpus != after.gpus || before.withholders != after.withholders) {
        host->regate(host, FSIM_EVERY_TEAM);
        return;
    }
    bool is_alone = !own->has_children && of_parent == pool->held.of[own->parent].balance;
    int team = job->team;
    do
        host->regate(host, team);
    while (!is_alone && (team = pool->held.of[team].next_in_cohort) != job->team);
}

static void keep_accounts(void *self, fsim_event event, const fsim_job *job)
{
    const struct floors *floors = self;
    owners_notify(floors->owners, event, job);
    bool gains = event == FSIM_GRANTED || event == FSIM_LET_OFF;
    if ((!gains && event != FSIM_RETURNED && event != FSIM_CHOSEN) || !job->held_gpus)
        return;
    struct pool *pool = pool_of(floors, job->held_model);
    fsim_gpus gpus = gains ? job->held_gpus : -job->held_gpus;
    accounts_charge(&pool->staying, job->team, gpus);
    if (event == FSIM_GRANTED || event == FSIM_RETURNED)
        charge_held(floors, pool, job, gains ? 1 : -1);
}

static bool breaches_slo(const struct floors *floors, const fsim_job *job)
{
    return fsim_submitted_in(floors->host->window(floors->host), job->submit) &&
           fsim_after(job->started_at - job->queued_at, floors->warmup) > floors->slo;
}

static void notify_lend(void *self, fsim_event event, const fsim_job *job)
{
    struct floors *floors = self;
    const fsim_host *host = floors->host;
    keep_accounts(floors, event, job);
    if (event == FSIM_STARTED && job->job_class == FSIM_SERVING)
        floors->breaches[job->team] += breaches_slo(floors, job);
    else if (event == FSIM_STARTED && floors->min_run)
        host->set_timer(host, fsim_after(job->started_at, floors->min_run), job);
    else if (event == FSIM_TIMER)
        host->request_pass(host);
}

static const fsim_figure SLO_BREACHES = {
    sizeof(fsim_figure),  "slo_breaches", FSIM_UNIT_COUNT,
    FSIM_LOWER_IS_BETTER, "SLO breaches", "of the services' starts too late for their SLO"};

static void report(void *self)
{
    const struct floors *floors = self;
    owners_report(floors->owners);
    if (!floors->serving)
        return;
    const fsim_host *host = floors->host;
    double all = 0;
    for (int team = 0; team < host->census->teams; team++) {
        all += floors->breaches[team];
        if (floors->breaches[team] > 0)
            host->team_figure(host, team, SLO_BREACHES.name, floors->breaches[team]);
    }
    host->describe(host, &SLO_BREACHES);
    host->figure(host, SLO_BREACHES.name, all);
}

static const char *in_turn(const struct floors *floors)
{
    return floors->strict ? "; start each team's jobs strictly in turn" : "";
}

static const char *action_quota(const void *self, const fsim_words *words)
{
    return words->format(words, "keep each team's GPUs for that team alone%s", in_turn(self));
}

static const char *action_lend(const void *self, const fsim_words *words)
{
    const struct floors *floors = self;
    const char *back = floors->reclaim == FSIM_NEVER ? "until the borrower's job ends"
                       : floors->reclaim ? words->format(words, "and take them back after %s",
                                                         words->duration(words, floors->reclaim))
                                         : "and take them back at once";
    const char *safe = floors->min_run == FSIM_NEVER ? "; evict no borrower"
                       : floors->min_run
                           ? words->format(words, "; let a borrower run for %s at least",
                                           words->duration(words, floors->min_run))
                           : "";
    return words->format(words, "lend teams' unused GPUs, %s%s%s%s",
                         floors->serving ? "the serving teams' too, " : "", back, safe,
                         in_turn(floors));
}

#define FLOORS                                                                                     \
    FSIM_MODULE, .role = "who may use the floors", .instance_size = sizeof(struct floors),         \
                 .admit = admit, .gate = gate, .strict_queue = strict_queue, .protects = protects, \
                 .report = report, .need = FSIM_NEEDS_FLOORS

static const fsim_module QUOTA = {
    FLOORS,
    .name = "quota",
    .summary = "Each team has its floor, and nobody may use another's",
    .parameters = QUOTA_PARAMETERS,
    .setup = setup_quota,
    .notify = keep_accounts,
    .action = action_quota,
};

static const fsim_module LEND = {
    FLOORS,
    .name = "lend",
    .summary = "Lend unused floors, and reclaim them on a timer",
    .parameters = LEND_PARAMETERS,
    .setup = setup_lend,
    .pass = pass,
    .victims = victims,
    .most_taken = most_taken,
    .notify = notify_lend,
    .action = action_lend,
};

FSIM_PLUGIN(&QUOTA, &LEND)
