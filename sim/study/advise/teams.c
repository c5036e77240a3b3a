/* Changes to the cluster file's teams: floors and shares that follow what the teams have lately
 * asked for, and leave to borrow. */
#include "study/advise/advising.h"
#include "traces/period.h"

#include <string.h>

struct member {
    cJSON *amount;
    double demand;  /* GPU-hours */
    double largest; /* job, in GPUs */
    double wanted;
};

typedef VECTOR(struct member) member_list;

/* -1 if the cluster file does not have it. */
static int team_named(const struct cluster *cluster, const char *name)
{
    int team = (int)cluster->teams.count - 1;
    while (team >= 0 && strcmp(cluster->teams.items[team].name, name) != 0)
        team--;
    return team;
}

/* Jobs count for every team above their own. But they draw on the nearest floor, as a namespace's
 * do on its ClusterQueue's. */
static bool counts_for(const struct cluster *cluster, int own, int team, bool for_floors)
{
    while (own >= 0 && own != team && !(for_floors && cluster->teams.items[own].quotas[0]->floor))
        own = cluster->teams.items[own].parent;
    return own == team;
}

/* Only the later half counts. Floors that were cut to the very jobs on which they are then scored
 * would seem better than they will be next month. */
static struct member member_of(const struct advising *advising, const struct cluster *cluster,
                               int team, bool for_floors)
{
    const struct trace *trace = advising->study->trace;
    fsim_span span = span_overlap(trace_submits(trace), advising->study->window);
    bool *counts = NEW_ARRAY(advising->arena, bool, names_count(trace->teams));
    for (int i = 0; i < names_count(trace->teams); i++)
        counts[i] =
            counts_for(cluster, team_named(cluster, names_text(trace->teams, i)), team, for_floors);
    struct member member = {0};
    span.from += (span.to - span.from) / 2;
    for (const struct job *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count;
         job++) {
        if (!counts[job->team])
            continue;
        fsim_span run = span_overlap((fsim_span){job->submit, job->submit + job->duration}, span);
        member.largest = fmax(member.largest, job->gpus);
        if (run.to > run.from)
            member.demand += trace_job_gpu_hours(trace, job) * (double)(run.to - run.from) /
                             (double)job->duration;
    }
    return member;
}

/* A serving team's floor is for its peak, so it stays. */
static member_list members_under(const struct advising *advising, const struct cluster *cluster,
                                 const cJSON *document, bool for_floors, int parent)
{
    member_list members = {0};
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(document, "teams")) {
        cJSON *amount = json_get(entry, for_floors ? "floor" : "shares");
        int team = json_text(entry, "name") ? team_named(cluster, json_text(entry, "name")) : -1;
        if (cJSON_IsObject(amount) && cJSON_GetArraySize(amount) == 1 && cluster->models.count == 1)
            amount = amount->child;
        if (team < 0 || cluster->teams.items[team].parent != parent ||
            cluster->teams.items[team].serving || !cJSON_IsNumber(amount) ||
            !(amount->valuedouble > 0))
            continue;
        struct member member = member_of(advising, cluster, team, for_floors);
        member.amount = amount;
        if (member.largest > 0)
            PUSH(advising->arena, members, member);
    }
    return members;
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
    for (int parent = -1; parent < (int)cluster->teams.count; parent++) {
        member_list members = members_under(advising, cluster, document, for_floors, parent);
        if (members.count < 2)
            continue;
        *reason = "they follow the teams' demand already";
        aim(&members, change.part);
        moved |= for_floors ? move_floors(&members, node) : move_shares(&members);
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
