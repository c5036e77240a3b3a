/* Floors and shares that follow what the teams have lately asked for. */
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

/* Only the later half counts. Floors that were cut to the very jobs on which they are then scored
 * would seem better than they will be next month. */
static struct member member_of(const struct study *study, const char *name, cJSON *amount)
{
    const struct trace *trace = study->trace;
    fsim_span span = span_overlap(trace_submits(trace), study->window);
    int team = names_find(trace->teams, name);
    struct member member = {amount};
    span.from += (span.to - span.from) / 2;
    for (const struct job *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count;
         job++) {
        if (job->team != team)
            continue;
        fsim_span run = span_overlap((fsim_span){job->submit, job->submit + job->duration}, span);
        member.largest = fmax(member.largest, job->gpus);
        if (run.to > run.from)
            member.demand += trace_job_gpu_hours(trace, job) * (double)(run.to - run.from) /
                             (double)job->duration;
    }
    return member;
}

/* A serving team's floor is for its peak, and a team with no jobs of its own is a department. */
static member_list members_under(const struct advising *advising, const struct cluster *cluster,
                                 const cJSON *document, const char *key, int parent)
{
    member_list members = {0};
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(document, "teams")) {
        const char *name = json_text(entry, "name");
        cJSON *amount = json_get(entry, key);
        const fsim_team *team = cluster->teams.items;
        while (name && team < cluster->teams.items + cluster->teams.count - 1 &&
               strcmp(team->name, name) != 0)
            team++;
        if (cJSON_IsObject(amount) && cJSON_GetArraySize(amount) == 1 && cluster->models.count == 1)
            amount = amount->child;
        if (!name || team->parent != parent || team->serving || !cJSON_IsNumber(amount) ||
            !(amount->valuedouble > 0))
            continue;
        struct member member = member_of(advising->study, name, amount);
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

const struct cluster *teams_follow_demand(const struct advising *advising,
                                          const struct cluster *cluster, const char *key,
                                          double part, const char **reason)
{
    struct arena *arena = advising->arena;
    cJSON *document = json_own(arena, cJSON_Duplicate(cluster->document, true));
    double node = fmax(1, round(advising->gpus_a_place / advising->step));
    bool moved = false;
    *reason = strcmp(key, "floor")
                  ? "no teams have shares to trade; supply \"teams\", each with its \"shares\""
                  : "no teams have floors to trade; that takes two under one parent, with floors "
                    "of one GPU model";
    for (int parent = -1; parent < (int)cluster->teams.count; parent++) {
        member_list members = members_under(advising, cluster, document, key, parent);
        if (members.count < 2)
            continue;
        *reason = "they follow the teams' demand already";
        aim(&members, part);
        moved |= strcmp(key, "floor") ? move_shares(&members) : move_floors(&members, node);
    }
    fsim_error *refusal = NEW(arena, fsim_error);
    struct cluster *changed = moved ? cluster_build(arena, document, refusal) : NULL;
    if (changed)
        changed->is_pool = cluster->is_pool;
    else if (moved)
        *reason = refusal->cause;
    return changed;
}
