/* Slurm knows caps and no floors. Without reclaim, each account gets a cap. With it, a floor is the
 * cap of a QOS that preempts the borrowers'. */
#include "policies/deploy/labels.h"
#include "policies/deploy/lines.h"
#include "policies/floors/deploy.h"

#include <inttypes.h>

#define FREE_BORROWERS "borrowed"

struct caps {
    const struct rollout *rollout;
    const char **tres; /* by the rollout's pools */
    const char **labels;
};

/* The whole GPUs that the gate would let the team's own jobs hold on the empty cluster. */
static int64_t most_held(struct floor_pool *pool, int team)
{
    int64_t least = 0;
    int64_t most = pool->empty.size / FSIM_GPU;
    while (least < most) {
        int64_t middle = (least + most + 1) / 2;
        if (accounts_judge(&pool->empty, team, middle * FSIM_GPU).limit == WITHIN_LIMITS)
            least = middle;
        else
            most = middle - 1;
    }
    return least;
}

static bool lies_within(const struct floor_pool *pool, int team, int other)
{
    while (team > other)
        team = pool->empty.of[team].parent;
    return team == other;
}

static bool is_walled(const struct rollout *rollout, int team)
{
    return rollout->jobs[team] == BEHIND_A_WALL && !rollout->pools->empty.of[team].has_children;
}

/* A parent's account counts its children's jobs, so its cap takes in their floors. -1 for none. */
static int64_t account_cap(const struct rollout *rollout, struct floor_pool *pool, int team)
{
    const struct account *account = &pool->empty.of[team];
    bool by_limit_only = account->has_children || is_walled(rollout, team);
    if (by_limit_only && account->borrow_limit == FSIM_UNLIMITED)
        return -1;
    fsim_gpus cap = by_limit_only ? account->borrow_limit : most_held(pool, team) * FSIM_GPU;
    for (int i = team; by_limit_only && i < rollout->host->census->teams; i++)
        cap += lies_within(pool, i, team) ? floor_in(rollout, pool, i) : 0;
    return cap < pool->empty.size ? cap / FSIM_GPU : -1;
}

static void note_qos_totals(const fsim_host *host)
{
    const fsim_rules *qos;
    for (int i = 0; (qos = host->rules(host, FSIM_QOS, i)); i++)
        for (int at = 0; qos->limits && at < qos->limits->count; at++)
            if (qos->limits->each[at]->scope == FSIM_IN_TOTAL &&
                qos->limits->each[at]->resource == FSIM_GPUS)
                host->deploy(host, "other",
                             "Where the QOS %s applies, Slurm tests its GrpTRES in place of the "
                             "teams' caps.",
                             host->quote(host, qos->name));
}

static void deploy_account_caps(const struct caps *caps)
{
    const struct rollout *rollout = caps->rollout;
    const fsim_host *host = rollout->host;
    bool may_exceed = false;
    for (int team = 0; team < host->census->teams; team++) {
        for (int i = 0; i < rollout->pool_count; i++) {
            struct floor_pool *pool = &rollout->pools[i];
            int64_t cap = account_cap(rollout, pool, team);
            may_exceed |= most_held(pool, team) * FSIM_GPU > floor_in(rollout, pool, team);
            if (cap >= 0)
                deploy_modify(host, "account", host->team(host, team)->name, "GrpTRES=%s=%" PRId64,
                              caps->tres[i], cap);
        }
    }
    if (may_exceed)
        host->deploy(host, "other",
                     "Slurm has caps and no floors: where teams may exceed their floors, several "
                     "at once can crowd out another's.");
    if (may_exceed && rollout->terms.lending.lends)
        host->deploy(host, "other", "Slurm does not put the jobs within a floor first.");
}

static bool has_floor(const struct rollout *rollout, int team)
{
    for (int i = 0; i < rollout->pool_count; i++)
        if (floor_in(rollout, &rollout->pools[i], team) >= FSIM_GPU || is_walled(rollout, team))
            return true;
    return false;
}

static const char *floor_qos(const struct caps *caps, int team)
{
    return deploy_format(caps->rollout->host, "floor-%s", caps->labels[team]);
}

/* What a team may hold beside its own and its ancestors' floors; -1 if nothing bounds that. */
static int64_t borrowing_cap(const struct rollout *rollout, struct floor_pool *pool, int team)
{
    if (is_walled(rollout, team))
        return 0;
    int64_t cap = most_held(pool, team);
    if (cap == pool->empty.size / FSIM_GPU)
        return -1;
    for (; team != CLUSTER; team = pool->empty.of[team].parent)
        cap -= floor_in(rollout, pool, team) / FSIM_GPU;
    return cap > 0 ? cap : 0;
}

/* An account's cap is not tested for a job whose QOS has one, so a team whose borrowing is bounded
 * gets a QOS of its own for that. */
static const char *deploy_borrowing_qos(const struct caps *caps, int team)
{
    const struct rollout *rollout = caps->rollout;
    const fsim_host *host = rollout->host;
    const char *name = FREE_BORROWERS;
    for (int i = 0; i < rollout->pool_count; i++) {
        int64_t cap = borrowing_cap(rollout, &rollout->pools[i], team);
        if (cap < 0)
            continue;
        name = deploy_format(host, FREE_BORROWERS "-%s", caps->labels[team]);
        deploy_modify(host, "qos", name, "GrpTRES=%s=%" PRId64, caps->tres[i], cap);
    }
    deploy_job_qos(host, name, false);
    deploy_modify(host, "qos", name, "PreemptMode=REQUEUE");
    deploy_modify(host, "qos", name, "GraceTime=%" PRId64,
                  deploy_seconds(host, "GraceTime", rollout->terms.reclaim));
    deploy_modify(host, "qos", name, "PreemptExemptTime=%s",
                  deploy_exempt_time(host, rollout->terms.min_run));
    return name;
}

static void deploy_floor_qos(const struct caps *caps, int team, const char *borrowers)
{
    const struct rollout *rollout = caps->rollout;
    const fsim_host *host = rollout->host;
    const char *name = floor_qos(caps, team);
    deploy_job_qos(host, name, false);
    for (int i = 0; i < rollout->pool_count; i++) {
        int64_t cap = is_walled(rollout, team)
                          ? account_cap(rollout, &rollout->pools[i], team)
                          : floor_in(rollout, &rollout->pools[i], team) / FSIM_GPU;
        if (cap >= 0)
            deploy_modify(host, "qos", name, "GrpTRES=%s=%" PRId64, caps->tres[i], cap);
    }
    if (*borrowers)
        deploy_modify(host, "qos", name, "Preempt=%s", borrowers);
}

/* No other QOS is left to the account, since its jobs there would be neither capped nor
 * preemptible. A job that names none goes to the nearest floor. */
static void confine_account(const struct caps *caps, int team, const char *borrowing)
{
    const fsim_host *host = caps->rollout->host;
    const char *allowed = "";
    const char *usual = NULL;
    for (int at = team; at != CLUSTER; at = host->team(host, at)->parent) {
        if (!has_floor(caps->rollout, at))
            continue;
        allowed = deploy_list(host, allowed, floor_qos(caps, at));
        usual = usual ? usual : allowed;
    }
    const char *setting =
        deploy_format(host, "qos=%s DefaultQOS=%s", deploy_list(host, allowed, borrowing),
                      usual ? usual : borrowing);
    deploy_modify_user(host, host->team(host, team)->name, NULL, "%s", setting);
    deploy_modify(host, "account", host->team(host, team)->name, "%s", setting);
}

static void note_reclaim(const struct rollout *rollout)
{
    const fsim_host *host = rollout->host;
    bool is_bounded_together = false;
    for (const struct floor_pool *pool = rollout->pools;
         pool < rollout->pools + rollout->pool_count; pool++) {
        is_bounded_together |= pool->empty.withholders > 0;
        for (int i = 0; i < host->census->teams; i++)
            is_bounded_together |=
                pool->empty.of[i].has_children && pool->empty.of[i].borrow_limit != FSIM_UNLIMITED;
    }
    host->deploy(host, "other",
                 "Slurm does not decide which jobs borrow. A job that names no QOS stays within "
                 "its team's floor; to borrow, users submit it to their team's '" FREE_BORROWERS
                 "' QOS. It is then preemptible whatever its class, and no job can be part floor "
                 "and part borrowed.");
    host->deploy(host, "other",
                 "Slurm keeps a requeued borrower out of the queue for 120 s, where lend requeues "
                 "it at once.");
    if (is_bounded_together)
        host->deploy(host, "other",
                     "Slurm caps each team's borrowing apart, so several together can pass a "
                     "parent's borrow_limit, or use a floor that is not lent.");
}

static void deploy_reclaim(const struct caps *caps)
{
    const fsim_host *host = caps->rollout->host;
    int teams = host->census->teams;
    host->deploy(host, SLURM_CONF,
                 "AccountingStorageEnforce=qos\nPreemptType=preempt/qos\nPreemptMode=REQUEUE\n"
                 "JobRequeue=1\n"
                 "SchedulerParameters=preempt_youngest_first");
    const char **borrowing = host->allocate(host, (size_t)teams, sizeof *borrowing);
    const char *borrowers = "";
    bool any_free = false;
    for (int team = 0; team < teams; team++) {
        if (!deploy_name(host, host->team(host, team)->name))
            continue;
        borrowing[team] = deploy_borrowing_qos(caps, team);
        bool is_free = !borrowing[team][sizeof FREE_BORROWERS - 1];
        if (!is_free || !any_free)
            borrowers = deploy_list(host, borrowers, borrowing[team]);
        any_free |= is_free;
    }
    for (int team = 0; team < teams; team++)
        if (has_floor(caps->rollout, team))
            deploy_floor_qos(caps, team, borrowers);
    /* Children first: sacctmgr refuses a change that takes their default QOS from them. */
    for (int team = teams; team--;)
        if (borrowing[team])
            confine_account(caps, team, borrowing[team]);
    note_reclaim(caps->rollout);
}

void floors_deploy_to_slurm(const struct rollout *rollout)
{
    const fsim_host *host = rollout->host;
    struct caps caps = {rollout, host->allocate(host, (size_t)rollout->pool_count, sizeof(char *)),
                        deploy_team_labels(host)};
    bool types_known = true;
    for (int i = 0; i < rollout->pool_count; i++)
        types_known &= (caps.tres[i] = deploy_gpu_tres(host, rollout->pools[i].model)) != NULL;
    if (!types_known)
        return;
    host->deploy(host, SLURM_CONF, "AccountingStorageEnforce=limits");
    if (rollout->terms.reclaim == FSIM_NEVER)
        deploy_account_caps(&caps);
    else
        deploy_reclaim(&caps);
    note_qos_totals(host);
    if (rollout->terms.strict)
        host->deploy(host, "other",
                     "Slurm has no counterpart to strict=true: a job at a cap blocks nobody.");
}
