#include "reference/rules.h"

#include "base/datetime.h"
#include "support/test.h"
#include "traces/trace.h"

#include <stdlib.h>

struct words {
    const char *module;
    text_list parameters;
};

static const char *value(const struct words *words, const char *name)
{
    for (size_t i = 0; i < words->parameters.count; i++) {
        const char *parameter = words->parameters.items[i];
        if (text_starts_with(parameter, name) && parameter[strlen(name)] == '=')
            return parameter + strlen(name) + 1;
    }
    ck_abort_msg("%s has no parameter '%s'", words->module, name);
    return "";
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
    rules->fair.bill_cpu = number(words, "bill_cpu");
    rules->fair.bill_gpu = number(words, "bill_gpu");
    rules->fair.bill_mem = number(words, "bill_mem");
}

static bool read_order(struct rules *rules, const struct words *words)
{
    if (is(words, "priority"))
        rules->keys[rules->key_count++] = KEY_PRIORITY;
    else if (is(words, "sjf"))
        rules->keys[rules->key_count++] = says(words, "oracle", "true") ? KEY_DURATION : KEY_LIMIT;
    else if (is(words, "fairshare"))
        read_fairshare(rules, words);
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

static bool read_other(struct rules *rules, const struct words *words)
{
    if (is(words, "preempt")) {
        rules->preempt.on = true;
        rules->preempt.before_lend = !rules->floors.lends;
        rules->preempt.grace = length(words, "grace");
        rules->preempt.min_run = length(words, "min_run");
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
        struct words words = {arena_text_n(arena, text, name),
                              text_split(arena, text + name + (text[name] == ':'), ',')};
        if (!read_order(&rules, &words) && !read_blocking(&rules, &words) &&
            !read_placer(&rules, &words) && !read_floors(&rules, &words) &&
            !read_other(&rules, &words))
            ck_abort_msg("the plain replay does not know '%s'", words.module);
    }
    return rules;
}
