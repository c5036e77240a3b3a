#include "reference/dice.h"

/* A module, with each of its parameters a third of the time. They stand between semicolons. */
static const char *draw_module(struct dice *dice, const char *name, const char *parameters)
{
    text_list each = text_split(dice->arena, parameters, ';');
    SAY(dice, "%s", name);
    for (size_t i = 0; *parameters && i < each.count; i++)
        if ((dice->in_p && dice->in_q) || !strstr(each.items[i], "partitions="))
            say_maybe(dice, 35, strchr(dice->text.items, ':') ? "," : ":", each.items[i]);
    return take_text(dice);
}

/* The modules of each role, with the chance that a stack has one of them. */
static const struct role {
    int percent;
    const char *names, *parameters;
} ROLES[] = {
    {25, "priority", ""},
    {15, "sjf", "oracle=true"},
    {12, "tiers", "partitions=q|partitions=q/p"},
    {12, "mainpass", "delay=0|delay=20|delay=90; period=25|period=5m"},
    {25, "fairshare|fairshare:half_life=20m|fairshare:half_life=0",
     "algorithm=classic; period=0|period=7m; age=5000,max_age=30m; size=4000; priority=3000;"
     "tres_gpu=6000|tres_gpu=-500;"
     "bill_cpu=0.5|bill_mem=0.1"},
    {12, "backfill:interval=30|backfill:depth=all,interval=30|backfill:depth=all,interval=2m",
     "max_test=3; max_user=2; max_array=1|max_array=2; window=30m; "
     "whole_nodes=true|whole_nodes=true,release=30,resolution=60"},
    {12, "backfill:whole_nodes=true|backfill:depth=all,whole_nodes=true",
     "window=30m; resolution=90; release=2m; estimate=history"},
    {50, "backfill|backfill:depth=2|backfill:depth=all",
     "keep=true; estimate=history; window=1h|window=never"},
    {55, "skip", ""},
    {30, "topology|topology:wait=5m|topology:wait=never", "split=any"},
    {80, "firstfit|bestfit|spread|fgd|adjacent", "split=any"},
    {35, "lend|lend:reclaim=0|lend:reclaim=3m|lend:reclaim=3m|lend:reclaim=never",
     "min_run=4m; serving=true; strict=true"},
    {20, "quota", "strict=true"},
    {15,
     "limits|limits|limits:max_wall=20m|limits:user_gpus=4|limits:user_jobs=2|"
     "limits:large=2,large_hours=thu01-thu02|limits:large=4,large_hours=sun-thu01/thu02-thu03",
     "overlong=refuse; max_gpus=8; classes=batch; partitions=p; site=false|site=true"},
    {20, "preempt", "grace=2m; min_run=5m"},
    {30, "expiry:idle=2m|expiry:idle=5m|expiry:idle=never",
     "max_age=7m; classes=batch/interactive"},
    {35,
     "mig|mig:layout=dynamic|mig:layout=dynamic,reconfigure=0|mig:layout=dynamic,reconfigure=1m|"
     "mig:layout=3g.20gb/2g.10gb/1g.5gb/1g.5gb,nodes=n0",
     "classes=batch/interactive/serving; max_slowdown=4"},
};

static bool has_rival(const text_list *modules, const char *names)
{
    static const char *const RIVALS[][2] = {{"backfill", "backfill"},
                                            {"skip", "backfill"},
                                            {"firstfit", "topology"},
                                            {"quota", "lend"}};
    for (size_t i = 0; i < COUNT_OF(RIVALS); i++)
        if (text_starts_with(names, RIVALS[i][0]) && modules->count &&
            text_starts_with(modules->items[modules->count - 1], RIVALS[i][1]))
            return true;
    return false;
}

static int percent_of(const struct dice *dice, const struct role *role)
{
    static const char *const IMPORTED[] = {"tiers", "mainpass", "backfill:interval"};
    for (size_t i = 0; dice->imported && i < COUNT_OF(IMPORTED); i++)
        if (text_starts_with(role->names, IMPORTED[i]))
            return 70;
    return dice->limited && text_starts_with(role->names, "limits") ? 90 : role->percent;
}

text_list dice_draw_stack(struct dice *dice)
{
    text_list modules = {0};
    for (const struct role *role = ROLES; role < ROLES + COUNT_OF(ROLES); role++) {
        if (!chance(dice, percent_of(dice, role)) || has_rival(&modules, role->names))
            continue;
        const char *module = draw_module(dice, one_of(dice, role->names), role->parameters);
        PUSH(dice->arena, modules, module);
    }
    if (modules.count)
        gsl_ran_shuffle(dice->random, (void *)modules.items, modules.count, sizeof *modules.items);
    return modules;
}

static const struct role OTHER_ROLES[] = {
    {8, "route:nodes=n0", "classes=interactive; max_gpus=1; exclusive=true"},
    {8, "rightsize", "limits=1.5"},
    {8, "faststorage", "share=1"},
    {8, "autoscale", "idle=1m; warmup=0"},
    {8, "checkpoint:interval=5m", "cost=20"},
    {8, "burst:after=2m", "classes=batch/interactive; price_per_hour=1,budget=2"},
    {8, "match", "max_slowdown=3"},
    {10, "timeslice", "classes=batch/interactive/serving; max_jobs=2"},
    {8, "add", "nodes=2; gpus=4; model=A30"},
};

/* In place of the modules whose names begin as `rival` or as `other` does. */
static void substitute(struct dice *dice, text_list *modules, const char *module, const char *rival,
                       const char *other)
{
    size_t kept = 0;
    for (size_t i = 0; i < modules->count; i++)
        if (!text_starts_with(modules->items[i], rival) &&
            !text_starts_with(modules->items[i], other))
            modules->items[kept++] = modules->items[i];
    modules->count = kept;
    PUSH(dice->arena, *modules, module);
}

static void add_kubernetes(struct dice *dice, text_list *modules)
{
    if (chance(dice, 20))
        substitute(dice, modules, "podwise", "skip", "backfill");
    if (chance(dice, 20))
        substitute(dice, modules,
                   draw_module(dice, one_of(dice, "kueue|kueue:reclaim=any|kueue:reclaim=lower"),
                               "within=lower|within=lower_or_newer; strict=true; fair=true;"
                               "lag=0|lag=30; delay=0.001|delay=45; startup=10; grace=1m; retry=0;"
                               "turn=2; pods_ready=4m|pods_ready=never"),
                   "quota", "lend");
}

void dice_add_other_modules(struct dice *dice, struct scenario *scenario)
{
    for (const struct role *role = OTHER_ROLES; role < OTHER_ROLES + COUNT_OF(OTHER_ROLES);
         role++) {
        if (!chance(dice, role->percent))
            continue;
        const char *module = draw_module(dice, one_of(dice, role->names), role->parameters);
        PUSH(dice->arena, scenario->modules, module);
        scenario->conserves_busy &= !text_starts_with(module, "burst");
    }
    add_kubernetes(dice, &scenario->modules);
}
