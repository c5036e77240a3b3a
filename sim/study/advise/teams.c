/* Changes to the cluster file's teams: floors and shares that follow what the teams have lately
 * asked for, and leave to borrow. */
#include "study/advise/advising.h"
#include "traces/period.h"

struct member {
    cJSON *amount;
    double demand;  /* GPU-hours */
    double largest; /* job, in GPUs */
    double wanted;
};

typedef VECTOR(struct member) member_list;

/* What the teams trade: their shares, or their floors in one pool of GPUs. */
struct trade {
    const struct advising *advising;
    const struct cluster *cluster;
    bool for_floors;
    int pool;
    const double *parts; /* by the trace's gpu_model: how much of such a job falls to the pool */
};

/* By team, of the later half alone. Floors that were cut to the very jobs on which they are then
 * scored would seem better than they will be next month.
 *
 * Jobs count for every team above their own. But they draw on the nearest floor, as a namespace's
 * do on its ClusterQueue's. */
static struct member *recent_demand(const struct trade *trade, const struct names *names)
{
    const struct advising *advising = trade->advising;
    const struct cluster *cluster = trade->cluster;
    const struct trace *trace = advising->study->trace;
    const fsim_team *teams = cluster->teams.items;
    struct member *members = NEW_ARRAY(advising->arena, struct member, cluster->teams.count);
    fsim_span span = span_overlap(trace_submits(trace), advising->study->window);
    span.from += (span.to - span.from) / 2;
    for (const struct job *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count;
         job++) {
        fsim_span run = span_overlap((fsim_span){job->submit, job->submit + job->duration}, span);
        double part = trade->parts ? trade->parts[job->gpu_model] : 1;
        /* A team that has no use for this model today still keeps some of it. */
        double gpus = part > 0 ? job->gpus : fmin(job->gpus, 1);
        for (int team = names_find(names, names_text(trace->teams, job->team)); team >= 0;
             team = trade->for_floors && teams[team].quotas[trade->pool]->floor
                        ? -1
                        : teams[team].parent) {
            members[team].largest = fmax(members[team].largest, gpus);
            if (run.to > run.from)
                members[team].demand += part * trace_job_gpu_hours(trace, job) *
                                        (double)(run.to - run.from) / (double)job->duration;
        }
    }
    return members;
}

static cJSON *amount_in(const struct trade *trade, const cJSON *entry)
{
    cJSON *amount = json_get(entry, trade->for_floors ? "floor" : "shares");
    if (!cJSON_IsObject(amount))
        return amount;
    cJSON *of_model = amount->child;
    while (of_model && cluster_find_model(trade->cluster, of_model->string) != trade->pool)
        of_model = of_model->next;
    return of_model;
}

/* The teams at the top, and then those under each team. A serving team's floor is for its peak, so
 * it stays. */
static member_list *siblings_of(const struct trade *trade, const cJSON *document)
{
    const struct advising *advising = trade->advising;
    const struct cluster *cluster = trade->cluster;
    struct names *names = names_create(advising->arena);
    for (size_t i = 0; i < cluster->teams.count; i++)
        names_add(names, cluster->teams.items[i].name);
    struct member *members = recent_demand(trade, names);
    member_list *siblings = NEW_ARRAY(advising->arena, member_list, 1 + cluster->teams.count);
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(document, "teams")) {
        cJSON *amount = amount_in(trade, entry);
        int team = json_text(entry, "name") ? names_find(names, json_text(entry, "name")) : -1;
        if (team < 0 || cluster->teams.items[team].serving || !(members[team].largest > 0) ||
            !cJSON_IsNumber(amount) || !(amount->valuedouble > 0))
            continue;
        members[team].amount = amount;
        member_list *under_parent = &siblings[1 + cluster->teams.items[team].parent];
        PUSH(advising->arena, *under_parent, members[team]);
    }
    return siblings;
}

static void aim(member_list *members, double part)
{
    double total = 0;
    double demand = 0;
    for (size_t i = 0; i < members->count; i++) {
        total += members->items[i].amount->valuedouble;
        demand += members->items[i].demand;
    }
    for (struct member *member = members->items; member < members->items + members->count;
         member++) {
        double now = member->amount->valuedouble;
        member->wanted = demand > 0 ? now + part * (total * member->demand / demand - now) : now;
    }
}

/* A node at a time, from the team with most to spare to the one that lacks most. The sum stays, and
 * each floor stays above its team's largest job: one that just held it could not shrink with the
 * cluster, and the move would seem to spare nothing. */
static bool move_floors(member_list *members, double unit)
{
    for (bool moved = false;; moved = true) {
        struct member *giver = NULL;
        struct member *taker = NULL;
        double spare = 0;
        double lack = 0;
        for (struct member *member = members->items; member < members->items + members->count;
             member++) {
            double above = member->amount->valuedouble - member->wanted;
            if (above > spare && member->amount->valuedouble - unit > member->largest) {
                giver = member;
                spare = above;
            } else if (-above > lack) {
                taker = member;
                lack = -above;
            }
        }
        if (!giver || !taker || spare + lack <= unit * (1 + 1e-9))
            return moved;
        cJSON_SetNumberHelper(giver->amount, giver->amount->valuedouble - unit);
        cJSON_SetNumberHelper(taker->amount, taker->amount->valuedouble + unit);
    }
}

/* Whole numbers, as Slurm takes them. */
static bool move_shares(member_list *members)
{
    bool moved = false;
    for (struct member *member = members->items; member < members->items + members->count;
         member++) {
        double shares = fmax(1, round(member->wanted));
        moved |= shares != member->amount->valuedouble;
        cJSON_SetNumberHelper(member->amount, shares);
    }
    return moved;
}

/* A job that may run on several models counts for each by its number of GPUs. */
static const double *parts_of_model(const struct trade *trade)
{
    const struct study *study = trade->advising->study;
    const struct cluster *cluster = trade->cluster;
    struct arena *arena = trade->advising->arena;
    const struct workload *workload =
        workload_create(arena, study->trace, cluster, study->signal, study->cut_overruns);
    double *parts = NEW_ARRAY(arena, double, names_count(study->trace->gpu_models));
    for (int wish = 0; wish < names_count(study->trace->gpu_models); wish++) {
        double all = 0;
        for (const fsim_node *node = cluster->nodes.items;
             node < cluster->nodes.items + cluster->nodes.count; node++) {
            if (!model_suits(&cluster->models.items[node->model], &workload->wishes[wish]))
                continue;
            all += node->gpus;
            parts[wish] += node->model == trade->pool ? node->gpus : 0;
        }
        parts[wish] /= fmax(all, 1);
    }
    return parts;
}

static double gpus_a_node(const struct trade *trade)
{
    const struct cluster *cluster = trade->cluster;
    if (!trade->parts)
        return fmax(1, round(trade->advising->gpus_a_place / trade->advising->step));
    double most = 1;
    for (size_t i = 0; i < cluster->nodes.count; i++)
        if (cluster->nodes.items[i].model == trade->pool)
            most = fmax(most, cluster->nodes.items[i].gpus);
    return most;
}

static bool follow_demand(const struct advising *advising, const struct cluster *cluster,
                          cJSON *document, struct team_change change, const char **reason)
{
    struct trade trade = {advising, cluster, change.kind == TEAMS_FLOORS};
    int pools = trade.for_floors ? cluster_quota_pools(cluster) : 1;
    bool moved = false;
    *reason = trade.for_floors ? "no teams have floors to trade; that takes two under one parent, "
                                 "with floors of the same GPU model"
                               : "no teams have shares to trade; supply \"teams\", each with its "
                                 "\"shares\"";
    for (; trade.pool < pools; trade.pool++) {
        trade.parts = pools > 1 ? parts_of_model(&trade) : NULL;
        member_list *siblings = siblings_of(&trade, document);
        for (member_list *members = siblings; members <= siblings + cluster->teams.count;
             members++) {
            if (members->count < 2)
                continue;
            *reason = "they follow the teams' demand already";
            aim(members, change.part);
            moved |=
                trade.for_floors ? move_floors(members, gpus_a_node(&trade)) : move_shares(members);
        }
    }
    return moved;
}

/* Takes each borrow_limit of 0 out of a team, a flavor's quota, or a list of them. */
static bool lift_bans(cJSON *item)
{
    const cJSON *limit = json_get(item, "borrow_limit");
    bool bans = limit;
    for (const cJSON *amount = cJSON_IsObject(limit) ? limit->child : limit; amount;
         amount = amount == limit ? NULL : amount->next)
        bans &= cJSON_GetNumberValue(amount) == 0;
    if (bans)
        cJSON_DeleteItemFromObjectCaseSensitive(item, "borrow_limit");
    for (cJSON *part = item ? item->child : NULL; part; part = part->next)
        bans |= lift_bans(part);
    return bans;
}

const struct cluster *teams_change(const struct advising *advising, const struct cluster *cluster,
                                   struct team_change change, const char **reason)
{
    struct arena *arena = advising->arena;
    cJSON *document = json_own(arena, cJSON_Duplicate(cluster->document, true));
    *reason = "all teams may borrow already";
    if (change.kind == TEAMS_MAY_BORROW
            ? !lift_bans(json_get(document, "teams"))
            : !follow_demand(advising, cluster, document, change, reason))
        return NULL;
    fsim_error *refusal = NEW(arena, fsim_error);
    struct cluster *changed = cluster_build(arena, document, refusal);
    if (changed)
        changed->is_pool = cluster->is_pool;
    else
        *reason = refusal->cause;
    return changed;
}
