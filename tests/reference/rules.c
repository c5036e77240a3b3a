#include "reference/rules.h"

#include "base/datetime.h"
#include "support/test.h"
#include "traces/trace.h"

#include <ctype.h>
#include <stdlib.h>

struct words {
    struct arena *arena;
    const char *module;
    text_list parameters;
};

/* A stack is spelled without the parameters that are empty. */
static const char *value_or_empty(const struct words *words, const char *name)
{
    for (size_t i = 0; i < words->parameters.count; i++) {
        const char *parameter = words->parameters.items[i];
        if (text_starts_with(parameter, name) && parameter[strlen(name)] == '=')
            return parameter + strlen(name) + 1;
    }
    return "";
}

static const char *value(const struct words *words, const char *name)
{
    if (!*value_or_empty(words, name))
        ck_abort_msg("%s has no parameter '%s'", words->module, name);
    return value_or_empty(words, name);
}

static bool says(const struct words *words, const char *name, const char *wanted)
{
    return !strcmp(value(words, name), wanted);
}

static double number(const struct words *words, const char *name)
{
    return says(words, name, "all") ? (double)INFINITY : strtod(value(words, name), NULL);
}

static fsim_time length(const struct words *words, const char *name)
{
    fsim_time parsed = 0;
    if (!duration_parse(value(words, name), &parsed))
        ck_abort_msg("%s:%s is no duration", words->module, name);
    return parsed;
}

static unsigned classes(const struct words *words)
{
    unsigned named = 0;
    for (int i = 0; i < CLASS_COUNT; i++)
        named |= strstr(value(words, "classes"), CLASS_NAMES[i]) ? 1U << i : 0;
    return named;
}

static text_list list(const struct words *words, const char *name)
{
    const char *text = value_or_empty(words, name);
    return *text ? text_split(words->arena, text, '/') : (text_list){0};
}

static bool is(const struct words *words, const char *module)
{
    return !strcmp(words->module, module);
}

static void read_fairshare(struct rules *rules, const struct words *words)
{
    rules->keys[rules->key_count++] = KEY_FAIRSHARE;
    rules->fair.on = true;
    rules->fair.classic = says(words, "algorithm", "classic");
    rules->fair.half_life = length(words, "half_life");
    rules->fair.period = length(words, "period");
    rules->fair.max_age = length(words, "max_age");
    rules->fair.weight = number(words, "fairshare");
    rules->fair.age = number(words, "age");
    rules->fair.size = number(words, "size");
    rules->fair.priority = number(words, "priority");
    rules->fair.tres_gpu = number(words, "tres_gpu");
    rules->fair.bill_cpu = number(words, "bill_cpu");
    rules->fair.bill_gpu = number(words, "bill_gpu");
    rules->fair.bill_mem = number(words, "bill_mem");
}

static void read_tiers(struct rules *rules, const struct words *words)
{
    rules->keys[rules->key_count++] = KEY_TIER;
    rules->tiers = list(words, "partitions");
}

static bool read_order(struct rules *rules, const struct words *words)
{
    if (is(words, "priority"))
        rules->keys[rules->key_count++] = KEY_PRIORITY;
    else if (is(words, "sjf"))
        rules->keys[rules->key_count++] = says(words, "oracle", "true") ? KEY_DURATION : KEY_LIMIT;
    else if (is(words, "fairshare"))
        read_fairshare(rules, words);
    else if (is(words, "tiers"))
        read_tiers(rules, words);
    else
        return is(words, "fifo");
    return true;
}

static void read_habits(struct rules *rules, const struct words *words)
{
    rules->slurm.interval = length(words, "interval");
    rules->slurm.window = length(words, "window");
    rules->slurm.resolution = length(words, "resolution");
    rules->slurm.release = length(words, "release");
    rules->slurm.max_test = number(words, "max_test");
    rules->slurm.max_array = number(words, "max_array");
    rules->slurm.max_user = number(words, "max_user");
    rules->slurm.whole_nodes = says(words, "whole_nodes", "true");
}

static bool read_blocking(struct rules *rules, const struct words *words)
{
    if (is(words, "backfill")) {
        rules->depth = number(words, "depth");
        rules->keep = says(words, "keep", "true");
        rules->history = says(words, "estimate", "history");
        read_habits(rules, words);
    } else if (!is(words, "skip")) {
        return false;
    }
    rules->strict = false;
    return true;
}

static bool read_placer(struct rules *rules, const struct words *words)
{
    static const char *const PLACERS[] = {"firstfit", "bestfit",  "spread",
                                          "fgd",      "topology", "adjacent"};
    for (size_t i = 0; i < COUNT_OF(PLACERS); i++) {
        if (!is(words, PLACERS[i]))
            continue;
        rules->placer = (enum plain_placer)i;
        rules->scatters = says(words, "split", "any");
        rules->patience = i == TOPOLOGY ? length(words, "wait") : 0;
        return true;
    }
    return false;
}

static bool read_floors(struct rules *rules, const struct words *words)
{
    if (is(words, "lend")) {
        rules->floors.lends = true;
        rules->floors.serving_lends = says(words, "serving", "true");
        rules->floors.reclaim = length(words, "reclaim");
        rules->floors.min_run = length(words, "min_run");
    } else if (!is(words, "quota")) {
        return false;
    }
    rules->floors.on = true;
    rules->floors.strict = says(words, "strict", "true");
    return true;
}

/* Of "fri18", or of "fri" with that hour. */
static int hour_of_week(const char *text, int unstated)
{
    static const char *const DAYS[] = {"mon", "tue", "wed", "thu", "fri", "sat", "sun"};
    int day = 0;
    while (!text_starts_with(text, DAYS[day]))
        day++;
    return (24 * day + (isdigit(text[3]) ? (int)strtol(text + 3, NULL, 10) : unstated)) %
           HOURS_IN_WEEK;
}

static void read_limits(struct rules *rules, const struct words *words)
{
    rules->limits.site = says(words, "site", "true");
    rules->limits.refuses = says(words, "overlong", "refuse");
    rules->limits.classes = classes(words);
    rules->limits.partitions = list(words, "partitions");
    rules->limits.max_wall = length(words, "max_wall");
    rules->limits.max_gpus = number(words, "max_gpus");
    rules->limits.user_gpus = number(words, "user_gpus");
    rules->limits.user_jobs = number(words, "user_jobs");
    rules->limits.large = number(words, "large");
    text_list spans = list(words, "large_hours");
    for (size_t i = 0; i < spans.count; i++) {
        int end = hour_of_week(strchr(spans.items[i], '-') + 1, 24);
        for (int hour = hour_of_week(spans.items[i], 0); hour != end;
             hour = (hour + 1) % HOURS_IN_WEEK)
            rules->limits.large_hours[hour] = true;
    }
}

static bool read_other(struct rules *rules, const struct words *words)
{
    if (is(words, "preempt")) {
        rules->preempt.on = true;
        rules->preempt.before_lend = !rules->floors.lends;
        rules->preempt.grace = length(words, "grace");
        rules->preempt.min_run = length(words, "min_run");
    } else if (is(words, "limits")) {
        read_limits(rules, words);
    } else if (is(words, "mainpass")) {
        rules->mainpass.on = true;
        rules->mainpass.delay = length(words, "delay");
        rules->mainpass.period = length(words, "period");
    } else if (is(words, "expiry")) {
        rules->expiry.classes = classes(words);
        rules->expiry.idle = length(words, "idle");
        rules->expiry.max_age = length(words, "max_age");
    } else if (is(words, "mig")) {
        rules->mig.classes = classes(words);
        rules->mig.dynamic = says(words, "layout", "dynamic");
        rules->mig.headroom = number(words, "headroom");
        rules->mig.max_slowdown = number(words, "max_slowdown");
        rules->mig.reconfigure = length(words, "reconfigure");
    } else {
        return false;
    }
    return true;
}

struct rules rules_read(struct arena *arena, const char *stack)
{
    struct rules rules = {.strict = true,
                          .slurm = {.max_test = INFINITY, .max_user = INFINITY},
                          .floors.reclaim = FSIM_NEVER};
    text_list modules = text_split(arena, stack, '+');
    for (size_t i = 0; i < modules.count; i++) {
        const char *text = modules.items[i];
        size_t name = strcspn(text, ":");
        struct words words = {arena, arena_text_n(arena, text, name),
                              text_split(arena, text + name + (text[name] == ':'), ',')};
        if (!read_order(&rules, &words) && !read_blocking(&rules, &words) &&
            !read_placer(&rules, &words) && !read_floors(&rules, &words) &&
            !read_other(&rules, &words))
            ck_abort_msg("the plain replay does not know '%s'", words.module);
    }
    return rules;
}
