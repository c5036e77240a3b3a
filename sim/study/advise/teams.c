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

/* By team, of the later half alone. Floors that were cut to the very jobs on which they are then
 * scored would seem better than they will be next month.
 *
 * Jobs count for every team above their own. But they draw on the nearest floor, as a namespace's
 * do on its ClusterQueue's. */
static struct member *recent_demand(const struct advising *advising, const struct cluster *cluster,
                                    const struct names *names, bool for_floors)
{
    const struct trace *trace = advising->study->trace;
    const fsim_team *teams = cluster->teams.items;
    struct member *members = NEW_ARRAY(advising->arena, struct member, cluster->teams.count);
    fsim_span span = span_overlap(trace_submits(trace), advising->study->window);
    span.from += (span.to - span.from) / 2;
    for (const struct job *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count;
         job++) {
        fsim_span run = span_overlap((fsim_span){job->submit, job->submit + job->duration}, span);
        for (int team = names_find(names, names_text(trace->teams, job->team)); team >= 0;
             team = for_floors && teams[team].quotas[0]->floor ? -1 : teams[team].parent) {
            members[team].largest = fmax(members[team].largest, job->gpus);
            if (run.to > run.from)
                members[team].demand += trace_job_gpu_hours(trace, job) *
                                        (double)(run.to - run.from) / (double)job->duration;
        }
    }
    return members;
}

/* The teams at the top, and then those under each team. A serving team's floor is for its peak, so
 * it stays. */
static member_list *siblings_of(const struct advising *advising, const struct cluster *cluster,
                                const cJSON *document, bool for_floors)
{
    struct names *names = names_create(advising->arena);
    for (size_t i = 0; i < cluster->teams.count; i++)
        names_add(names, cluster->teams.items[i].name);
    struct member *members = recent_demand(advising, cluster, names, for_floors);
    member_list *siblings = NEW_ARRAY(advising->arena, member_list, 1 + cluster->teams.count);
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(document, "teams")) {
        cJSON *amount = json_get(entry, for_floors ? "floor" : "shares");
        int team = json_text(entry, "name") ? names_find(names, json_text(entry, "name")) : -1;
        if (cJSON_IsObject(amount) && cJSON_GetArraySize(amount) == 1 && cluster->models.count == 1)
            amount = amount->child;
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
 * no floor falls below its team's largest job. */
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
            if (above > spare && member->amount->valuedouble - unit >= member->largest) {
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

static bool follow_demand(const struct advising *advising, const struct cluster *cluster,
                          cJSON *document, struct team_change change, const char **reason)
{
    bool for_floors = change.kind == TEAMS_FLOORS;
    double node = fmax(1, round(advising->gpus_a_place / advising->step));
    bool moved = false;
    *reason = for_floors ? "no teams have floors to trade; that takes two under one parent, with "
                           "floors of one GPU model"
                         : "no teams have shares to trade; supply \"teams\", each with its "
                           "\"shares\"";
    member_list *siblings = siblings_of(advising, cluster, document, for_floors);
    for (member_list *members = siblings; members <= siblings + cluster->teams.count; members++) {
        if (members->count < 2)
            continue;
        *reason = "they follow the teams' demand already";
        aim(members, change.part);
        moved |= for_floors ? move_floors(members, node) : move_shares(members);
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
