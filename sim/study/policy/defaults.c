#include "study/policy/defaults.h"

#include "study/policy/levers.h"
#include "study/policy/remedies.h"

#include <string.h>

#define SLURM_PASSES "mainpass+adjacent"
#define SLURM_BACKFILL_ALONE(interval)                                                             \
    "backfill:depth=all,interval=" interval ",window=1d,resolution=1m,max_test=500,"               \
    "whole_nodes=true,release=30s"
#define SLURM_BACKFILL(interval) SLURM_BACKFILL_ALONE(interval) "+" SLURM_PASSES

/* Most schedulers reserve for many jobs. Deeper than this costs time, and changes little. */
#define DEEP_BACKFILL "backfill:depth=32+bestfit"

/* A job of the whole machine goes before one that has waited for a week. */
#define LARGE_FIRST "fairshare:fairshare=0,size=10000,age=10000,period=1h"

struct listing {
    struct arena *arena;
    const struct study *study;
    const struct workload *workload;
    struct site_signs signs;
    fsim_error *error;
};

static bool add_if_it_acts(const struct listing *listing, const char *module, text_list *modules)
{
    const char *reason;
    if (!stack_why_powerless(listing->arena, listing->study->registry, listing->workload, module,
                             &reason, listing->error))
        return false;
    if (!reason)
        PUSH(listing->arena, *modules, module);
    return true;
}

/* The modules that the cluster file calls for, each after a +. */
static const char *find_rules(const struct listing *listing)
{
    static const char *const MODULES[] = {"quota", "limits", "tiers", "preempt:by=qos"};
    text_list rules = {0};
    PUSH(listing->arena, rules, "");
    for (size_t i = 0; i < COUNT_OF(MODULES); i++)
        if (!add_if_it_acts(listing, MODULES[i], &rules))
            return NULL;
    return text_join(listing->arena, &rules, "+");
}

struct habit {
    const char *modules, *why;
};

static struct habit usual_habit(const struct listing *listing)
{
    if (listing->signs.has_eligible_times && !listing->study->cluster->is_pool)
        return (struct habit){SLURM_BACKFILL("30s"), "Slurm's default"};
    if (listing->signs.has_time_limits)
        return (struct habit){"backfill+bestfit", "backfill, as is usual with time limits"};
    return (struct habit){"skip+bestfit",
                          "jobs pass a blocked one, as is usual without time limits"};
}

/* How jobs get past a blocked one, and where they go. The likeliest is first. */
static text_list list_habits(const struct listing *listing, bool is_strict)
{
    struct arena *arena = listing->arena;
    struct site_signs signs = listing->signs;
    bool is_pool = listing->study->cluster->is_pool;
    bool may_be_slurm = !is_pool && (signs.has_eligible_times || signs.has_time_limits);
    bool is_quick = may_be_slurm && signs.has_short_waits;
    text_list habits = {0};
    text_note(arena, &habits, "%s", usual_habit(listing).modules);
    /* The usual one stays, since among like jobs a scheduler that backfills keeps the order too. */
    if (is_strict) {
        text_note(arena, &habits, "%s", is_quick ? SLURM_PASSES : "bestfit");
        return habits;
    }
    if (may_be_slurm)
        text_note(arena, &habits, "%s", SLURM_BACKFILL("30s"));
    if (is_quick) {
        text_note(arena, &habits, "%s", SLURM_BACKFILL("5s"));
        text_note(arena, &habits, "%s", SLURM_BACKFILL("2m"));
    }
    if (signs.has_time_limits)
        text_note(arena, &habits, "backfill+bestfit");
    if (signs.has_time_limits && is_pool)
        text_note(arena, &habits, DEEP_BACKFILL);
    text_note(arena, &habits, "skip+bestfit");
    if (!may_be_slurm && !is_pool)
        text_note(arena, &habits, "skip+spread"); /* kube-scheduler's default */
    return habits;
}

/* sacct's Priority is an outcome of the site's order, and no input to it. */
static bool list_orders(const struct listing *listing, text_list *orders)
{
    PUSH(listing->arena, *orders, "fifo");
    return add_if_it_acts(listing, "fairshare:age=1000", orders) &&
           (listing->signs.has_eligible_times || add_if_it_acts(listing, "priority", orders));
}

bool usual_stacks_list(struct arena *arena, const struct study *study,
                       const struct workload *workload, struct site_signs signs,
                       struct usual_stacks *usual, fsim_error *error)
{
    struct listing listing = {arena, study, workload, signs, error};
    const char *rules = find_rules(&listing);
    text_list orders = {0};
    if (!rules || !list_orders(&listing, &orders))
        return false;
    /* A floor holds back one team alone. */
    bool is_strict = strstr(rules, "quota") ? signs.is_strict_by_team : signs.is_strict;
    text_list habits = list_habits(&listing, is_strict);
    *usual = (struct usual_stacks){
        .why = usual_habit(&listing).why, .has_rules = *rules, .evicts = strstr(rules, "preempt")};
    for (size_t i = 0; i < orders.count * habits.count; i++)
        text_note(arena, &usual->stacks, "%s+%s%s", orders.items[i / habits.count],
                  habits.items[i % habits.count], rules);
    /* Large jobs gain from going first only where room is kept for them. */
    for (size_t i = 0; !is_strict && !signs.has_short_waits && i < habits.count; i++)
        if (text_starts_with(habits.items[i], "backfill"))
            text_note(arena, &usual->stacks, "%s+%s%s", LARGE_FIRST, habits.items[i], rules);
    return true;
}

const struct remedy REMEDIES[] = {
    {LEDGER_IDLE_INTERACTIVE, "expiry", "ending idle sessions"},
    {LEDGER_IDLE_INTERACTIVE, "mig", "giving small jobs a slice of a GPU"},
    {LEDGER_IDLE_SERVING, "mig", "giving small jobs a slice of a GPU"},
    {LEDGER_IDLE_SERVING, "autoscale", "scaling idle services down"},
    {LEDGER_IDLE_UNUSED_GPUS, "rightsize", "asking for only the GPUs that are used"},
    {LEDGER_IDLE_DATA_WAIT, "faststorage", "speeding up the storage"},
    {LEDGER_OVERHEAD, "topology", "keeping each job within few racks"},
    {LEDGER_LOST, "checkpoint", "saving work more often"},
    {LEDGER_FREE_FRAGMENTATION, "bestfit", "filling the fullest nodes first"},
    {LEDGER_FREE_FRAGMENTATION, "fgd", "placing jobs so as to strand few GPUs"},
    {LEDGER_FREE_ORDER, "backfill", "letting jobs that fit go ahead"},
    {LEDGER_FREE_RESTRICTED, "match", "letting jobs take other GPU models"},
    {LEDGER_FREE_QUOTA, "lend", "lending unused floors", .with = "quota"},
    {LEDGER_FREE_QUOTA, "lend", "lending on other terms", .with = "lend"},
    {LEDGER_FREE_QUOTA, "kueue", "admitting jobs on other terms", .with = "kueue"},
    {LEDGER_FREE_QUOTA, "quota", "removing the quota", .removes = true},
    {LEDGER_FREE_QUOTA, "lend", "removing the floors", .removes = true},
    {LEDGER_FREE_QUOTA, "kueue", "removing the queues' quotas", .removes = true},
    {LEDGER_FREE_QUOTA, "limits", "removing the limits", .removes = true},
    {LEDGER_FREE_CAPACITY, "add", "adding nodes"},
    {0},
};

const char PURCHASE_MODULE[] = "add";
const char PURCHASE_SHARED[] = "add:floors=shared";
const char PURCHASE_IN_FLOORS[] = "add:floors=grow";

const char *const MODULE_GUARDRAILS[] = {"modules.lend.slo_breaches<=baseline", NULL};

enum scheduler scheduler_of(const struct stack *stack)
{
    return stack_has(stack, "kueue")      ? ON_KUEUE
           : stack_has(stack, "mainpass") ? ON_SLURM
                                          : ON_OTHER;
}

#define ONLY_ON(scheduler) (~(unsigned)(scheduler))

/* The six policies, and the what-ifs that an operator can enact with no help from the users. */
const struct lever LEVERS[] = {
    {"backfill",
     true,
     {{SLURM_BACKFILL_ALONE("30s"), ONLY_ON(ON_SLURM), "backfill"},
      {"backfill", ONLY_ON(ON_OTHER)},
      {"backfill:depth=8", ONLY_ON(ON_OTHER), "backfill"}}},
    {"besteffort", false, {{"kueue:strict=false", ONLY_ON(ON_KUEUE)}}},
    {"fairshare",
     true,
     {{"fairshare", ON_KUEUE},
      {"fairshare:age=10000,max_age=1d", ON_KUEUE},
      {"fairshare:half_life=1d", ON_KUEUE},
      {"kueue:fair=true", ONLY_ON(ON_KUEUE)}}},
    {"topology", true, {{"topology"}, {"topology:wait=30m"}}},
    {"mig",
     true,
     {{"mig"},
      {"mig:classes=interactive"},
      {"mig:classes=batch/interactive/serving"},
      {"mig:layout=dynamic"}}},
    {"expiry",
     true,
     {{"expiry:idle=1h"},
      {"expiry:idle=2h"},
      {"expiry:idle=4h"},
      {"expiry:idle=12h"},
      {"expiry:idle=30m"}}},
    {"lend",
     true,
     {{"lend:reclaim=10m", ON_KUEUE},
      {"lend:reclaim=1h", ON_KUEUE},
      {"lend:reclaim=4h", ON_KUEUE},
      {"lend:reclaim=1m,serving=true", ON_KUEUE},
      /* In place of kueue, lend would be credited with losing Kueue's habits. */
      {"kueue:reclaim=own", ONLY_ON(ON_KUEUE)},
      {"kueue:reclaim=any", ONLY_ON(ON_KUEUE)}},
     true},
    {"bestfit", false, {{"bestfit"}}},
    {"limits", false, {{"limits:user_gpus=128", ON_KUEUE}, {"limits:user_gpus=32", ON_KUEUE}}},
    {"timeslice", false, {{"timeslice"}, {"timeslice:max_jobs=2"}}},
    {"autoscale", false, {{"autoscale:idle=10m"}}},
    {"match", false, {{"match"}}},
    {0},
};
