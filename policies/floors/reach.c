#include "policies/floors/reach.h"

#include "policies/survey.h"

#include <string.h>

enum { NOBODY = CLUSTER - 1, SEVERAL = CLUSTER - 2 };

/* The GPU nodes of one model and one list of partitions. */
struct kind {
    int node, model, pool;
    fsim_gpus gpus;
    int owner; /* the team whose floor the jobs that may use it draw on; NOBODY or SEVERAL */
};

/* All that some teams may use in one pool, where other jobs may use more. */
struct fence {
    struct fence *next;
    int pool;
    const bool *kinds;
    fsim_gpus size, held;
    bool *encloses; /* by partition, and then by model: such a job can only run inside */
    int *teams;     /* those with no nodes outside */
    int team_count;
    /* As of the last charge: what is neither held nor withheld, and how many teams withhold. */
    fsim_gpus spare;
    int withholders;
};

struct reach {
    const fsim_host *host;
    struct kind *kinds;
    int kind_count;
    bool *of_team, *of_partition; /* the kinds that each may use */
    int *submitters; /* by partition: whose floor its jobs draw on, as a kind's `owner` */
    bool *walled, *is_private, all_walled;
    fsim_gpus *barred;
    struct fence *fences;
};

static bool *row_of(const struct reach *reach, bool *table, int row)
{
    return table + (size_t)row * (size_t)reach->kind_count;
}

static bool are_alike(const fsim_node *a, const fsim_node *b)
{
    bool alike = a->model == b->model && a->partition_count == b->partition_count;
    for (int i = 0; alike && i < a->partition_count; i++)
        alike = !strcmp(a->partitions[i], b->partitions[i]);
    return alike;
}

static void find_kinds(struct reach *reach, const fsim_host *host)
{
    reach->kinds = host->allocate(host, (size_t)host->census->nodes, sizeof(struct kind));
    for (int i = 0; i < host->census->nodes; i++) {
        const fsim_node *node = host->node(host, i);
        int at = reach->kind_count - 1;
        while (at >= 0 && !are_alike(node, host->node(host, reach->kinds[at].node)))
            at--;
        if (at < 0 && node->gpus)
            reach->kinds[at = reach->kind_count++] = (struct kind){
                i, node->model, host->census->quota_pools > 1 ? node->model : 0, 0, NOBODY};
        if (at >= 0)
            reach->kinds[at].gpus += node->gpus * FSIM_GPU;
    }
}

/* The nearest of the team and its ancestors that has a floor, or CLUSTER. */
static int floor_owner(const fsim_host *host, int team)
{
    for (; team != CLUSTER; team = host->team(host, team)->parent)
        for (int pool = 0; pool < host->census->quota_pools; pool++)
            if (host->team(host, team)->quotas[pool]->floor)
                return team;
    return CLUSTER;
}

static int joint_owner(int owner, int other)
{
    return owner == NOBODY ? other : other == NOBODY || other == owner ? owner : SEVERAL;
}

static void note_job(struct reach *reach, const fsim_job *job)
{
    const fsim_host *host = reach->host;
    fsim_job on_any_model = *job;
    on_any_model.gpu_model = 0;
    int owner = floor_owner(host, job->team);
    reach->submitters[job->partition] = joint_owner(reach->submitters[job->partition], owner);
    for (int i = 0; i < reach->kind_count; i++) {
        struct kind *kind = &reach->kinds[i];
        row_of(reach, reach->of_partition, job->partition)[i] =
            host->may_use(host, &on_any_model, kind->node);
        if (!host->may_use(host, job, kind->node))
            continue;
        kind->owner = joint_owner(kind->owner, owner);
        for (int team = job->team; team != CLUSTER; team = host->team(host, team)->parent)
            row_of(reach, reach->of_team, team)[i] = true;
    }
}

/* In its own partition, and in each of those that `listed` has between commas. */
static void note_in_partitions(struct reach *reach, fsim_job job, const char *listed)
{
    const fsim_host *host = reach->host;
    size_t size = strlen(listed) + 1;
    note_job(reach, &job);
    for (char *rest = memcpy(host->allocate(host, size, 1), listed, size); rest;) {
        const char *name = strsep(&rest, ",");
        job.partition = *name ? survey_partition(host, name + strspn(name, " ")) : -1;
        if (job.partition >= 0)
            note_job(reach, &job);
    }
}

static void survey_jobs(struct reach *reach, const fsim_host *host)
{
    size_t row = (size_t)reach->kind_count * sizeof(bool);
    reach->of_team = host->allocate(host, (size_t)host->census->teams, row);
    reach->of_partition = host->allocate(host, (size_t)host->census->partitions, row);
    reach->submitters = host->allocate(host, (size_t)host->census->partitions, sizeof(int));
    for (int i = 0; i < host->census->partitions; i++)
        reach->submitters[i] = NOBODY;
    int known = 0;
    int column = host->column(host, "partitions");
    for (size_t i = 0; i < host->census->jobs; i++) {
        const fsim_job *job = host->survey(host, i);
        const char *listed = column < 0 ? "" : host->cell(host, job, column);
        intptr_t key[] = {job->team, job->partition, job->gpu_model, (intptr_t)listed};
        if (job->gpus && host->number(host, key, sizeof key) == known) {
            known++;
            note_in_partitions(reach, *job, listed);
        }
    }
}

/* Of the marked kinds, or of all if `kinds` is NULL. */
static int owner_of(const struct reach *reach, const bool *kinds)
{
    int owner = NOBODY;
    for (int i = 0; i < reach->kind_count; i++)
        owner = !kinds || kinds[i] ? joint_owner(owner, reach->kinds[i].owner) : owner;
    return owner;
}

static void find_walls(struct reach *reach)
{
    if (owner_of(reach, NULL) != SEVERAL)
        return;
    reach->all_walled = true;
    for (int i = 0; i < reach->host->census->partitions; i++) {
        const bool *kinds = row_of(reach, reach->of_partition, i);
        int submitter = reach->submitters[i];
        for (int kind = 0; submitter >= CLUSTER && kind < reach->kind_count; kind++)
            reach->is_private[i] |= kinds[kind] && reach->kinds[kind].owner == submitter;
        reach->walled[i] = owner_of(reach, kinds) != SEVERAL;
        reach->all_walled &= reach->walled[i];
    }
}

static fsim_gpus gpus_of(const struct reach *reach, const bool *kinds, int pool)
{
    fsim_gpus gpus = 0;
    for (int i = 0; i < reach->kind_count; i++)
        gpus += kinds[i] && reach->kinds[i].pool == pool ? reach->kinds[i].gpus : 0;
    return gpus;
}

static bool lies_within(const struct reach *reach, const bool *kinds, const struct fence *fence)
{
    for (int i = 0; i < reach->kind_count; i++)
        if (kinds[i] && reach->kinds[i].pool == fence->pool && !fence->kinds[i])
            return false;
    return true;
}

static bool encloses(const struct reach *reach, const struct fence *fence, int partition, int model)
{
    const bool *kinds = row_of(reach, reach->of_partition, partition);
    bool any = false;
    for (int i = 0; i < reach->kind_count; i++) {
        if (!kinds[i] || reach->kinds[i].model != model)
            continue;
        if (!fence->kinds[i] || reach->kinds[i].pool != fence->pool)
            return false;
        any = true;
    }
    return any;
}

static void add_fence(struct reach *reach, const bool *kinds, int pool)
{
    const fsim_host *host = reach->host;
    const fsim_census *census = host->census;
    fsim_gpus size = gpus_of(reach, kinds, pool);
    for (const struct fence *known = reach->fences; known; known = known->next)
        if (known->pool == pool && known->size == size && lies_within(reach, kinds, known))
            return;
    struct fence *fence = host->allocate(host, 1, sizeof *fence);
    *fence = (struct fence){reach->fences, pool, kinds, size, .withholders = -1};
    reach->fences = fence;
    fence->encloses = host->allocate(host, (size_t)census->partitions, (size_t)census->models);
    for (int i = 0; i < census->partitions * census->models; i++)
        fence->encloses[i] = encloses(reach, fence, i / census->models, i % census->models);
    fence->teams = host->allocate(host, (size_t)census->teams, sizeof(int));
    for (int team = 0; team < census->teams; team++) {
        const bool *own = row_of(reach, reach->of_team, team);
        if (gpus_of(reach, own, pool) && lies_within(reach, own, fence))
            fence->teams[fence->team_count++] = team;
    }
}

/* Where the floors exceed the usable GPUs, those of teams with no jobs lie on the others. */
static void survey_pool(struct reach *reach, int pool)
{
    const fsim_host *host = reach->host;
    fsim_gpus usable = 0, unusable = 0, floors = 0, jobless = 0;
    for (const struct kind *kind = reach->kinds; kind < reach->kinds + reach->kind_count; kind++)
        if (kind->pool == pool)
            *(kind->owner == NOBODY ? &unusable : &usable) += kind->gpus;
    for (int team = 0; team < host->census->teams; team++) {
        const bool *kinds = row_of(reach, reach->of_team, team);
        fsim_gpus floor = host->team(host, team)->quotas[pool]->floor;
        fsim_gpus gpus = gpus_of(reach, kinds, pool);
        floors += floors <= usable ? floor : 0; /* no further, or the sums could overflow */
        jobless += !gpus && jobless < unusable ? floor : 0;
        if (floor && gpus && gpus < usable)
            add_fence(reach, kinds, pool);
    }
    if (floors > usable)
        unusable -= jobless < unusable ? jobless : unusable;
    reach->barred[pool] = unusable;
}

struct reach *reach_survey(const fsim_host *host)
{
    struct reach *reach = host->allocate(host, 1, sizeof *reach);
    reach->host = host;
    reach->walled = host->allocate(host, (size_t)host->census->partitions, sizeof(bool));
    reach->is_private = host->allocate(host, (size_t)host->census->partitions, sizeof(bool));
    reach->barred = host->allocate(host, (size_t)host->census->quota_pools, sizeof(fsim_gpus));
    find_kinds(reach, host);
    if (reach->kind_count < 2)
        return reach;
    survey_jobs(reach, host);
    find_walls(reach);
    for (int pool = 0; pool < host->census->quota_pools; pool++)
        survey_pool(reach, pool);
    return reach;
}

const fsim_gpus *reach_barred(const struct reach *reach)
{
    return reach->barred;
}

bool reach_is_walled(const struct reach *reach, int partition)
{
    return reach->walled[partition];
}

bool reach_is_all_walled(const struct reach *reach)
{
    return reach->all_walled;
}

bool reach_is_private(const struct reach *reach, int partition)
{
    return reach->is_private[partition];
}

bool reach_charge(struct reach *reach, const struct accounts *accounts, const fsim_job *job,
                  int sign, fsim_gpus largest)
{
    int pool = reach->host->census->quota_pools > 1 ? job->held_model : 0;
    bool matters = false;
    for (struct fence *fence = reach->fences; fence; fence = fence->next) {
        if (fence->pool != pool)
            continue;
        if (fence->encloses[job->partition * reach->host->census->models + job->held_model])
            fence->held += sign * job->held_gpus;
        fsim_gpus spare = fence->size - fence->held;
        int withholders = 0;
        for (int i = 0; i < fence->team_count; i++) {
            fsim_gpus withheld = accounts_withheld_from(accounts, fence->teams[i], CLUSTER);
            spare -= withheld;
            withholders += withheld > 0;
        }
        matters |=
            withholders != fence->withholders ||
            (withholders && spare != fence->spare && (spare < largest || fence->spare < largest));
        fence->spare = spare;
        fence->withholders = withholders;
    }
    return matters;
}

bool reach_crowds_out(const struct reach *reach, const struct accounts *accounts, bool empty,
                      const fsim_job *job, const fsim_ask *ask)
{
    for (const struct fence *fence = reach->fences; fence; fence = fence->next) {
        if ((!empty && fence->spare >= ask->gpus) ||
            !fence->encloses[job->partition * reach->host->census->models + ask->model])
            continue;
        fsim_gpus withheld = 0;
        for (int i = 0; i < fence->team_count; i++)
            withheld += accounts_withheld_from(accounts, fence->teams[i], job->team);
        if (withheld && (empty ? 0 : fence->held) + ask->gpus + withheld > fence->size)
            return true;
    }
    return false;
}
