#include "study/policy/action.h"

#include "study/policy/parameters.h"
#include "traces/summary.h"

#include <string.h>

struct wording {
    fsim_words words; /* first, so that a module's call leads back to the rest */
    struct arena *arena;
    const char *unit, *currency;
    text_list orders, replaced;
};

static const struct wording *wording_of(const fsim_words *words)
{
    return (const struct wording *)words;
}

FSIM_PRINTF(2, 3) static const char *say(const fsim_words *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(wording_of(words)->arena, format, arguments);
    va_end(arguments);
    return text;
}

static struct number_text exactly(double amount)
{
    return amount == floor(amount) ? number_grouped(amount, 0) : number_format(amount);
}

static const char *say_count(const fsim_words *words, double count, const char *noun)
{
    return say(words, "%s %s%s", exactly(count).text, noun, count == 1 ? "" : "s");
}

static const char *say_duration(const fsim_words *words, fsim_time length)
{
    static const struct {
        fsim_time length;
        const char *one, *noun;
    } UNITS[] = {{365 * FSIM_DAY, "a year", "year"},
                 {FSIM_DAY, "a day", "day"},
                 {FSIM_HOUR, "an hour", "hour"},
                 {FSIM_MINUTE, "a minute", "minute"},
                 {FSIM_SECOND, "a second", "second"}};
    if (length == FSIM_NEVER)
        return "an unlimited time";
    size_t at = 0;
    while (at + 1 < COUNT_OF(UNITS) && (!length || length % UNITS[at].length))
        at++;
    return length == UNITS[at].length
               ? UNITS[at].one
               : say_count(words, (double)length / (double)UNITS[at].length, UNITS[at].noun);
}

static const char *say_gpus(const fsim_words *words, double gpus)
{
    return say_count(words, gpus, wording_of(words)->unit);
}

static const char *say_money(const fsim_words *words, double amount)
{
    const char *currency = wording_of(words)->currency;
    return say(words, "%s%s%s", exactly(amount).text, currency ? " " : "",
               currency ? currency : "");
}

static const char *say_jobs(const fsim_words *words, unsigned classes)
{
    static const char *const NAMES[] = {"no jobs",
                                        "batch jobs",
                                        "notebooks",
                                        "batch jobs and notebooks",
                                        "services",
                                        "batch jobs and services",
                                        "notebooks and services",
                                        "jobs"};
    (void)words;
    return NAMES[classes % COUNT_OF(NAMES)];
}

/* A module that has no sentence is named, with its summary. */
static const char *sentence_of(const struct wording *wording, const fsim_module *module,
                               const void *instance)
{
    const char *sentence = module->action ? module->action(instance, &wording->words) : NULL;
    if (sentence && sentence[strspn(sentence, "; \t\n\v\f\r")])
        return sentence;
    return *module->summary
               ? say(&wording->words, "apply the plug-in “%s” (%s)", module->name, module->summary)
               : say(&wording->words, "apply the plug-in “%s”", module->name);
}

/* The rules of the one's sentence that the other's lacks. `other` may be NULL. */
static text_list rules_beyond(const struct wording *wording, const struct module_use *one,
                              const struct module_use *other)
{
    struct arena *arena = wording->arena;
    text_list own = text_split(arena, sentence_of(wording, one->module, one->instance), ';');
    text_list theirs =
        text_split(arena, other ? sentence_of(wording, other->module, other->instance) : "", ';');
    text_list beyond = {0};
    for (size_t i = 0; i < own.count; i++)
        if (*own.items[i] && !text_is_listed(&theirs, own.items[i]))
            PUSH(arena, beyond, own.items[i]);
    return beyond;
}

/* The parameters that differ from `usual` and leave no mark on the sentence. They are named, so
 * that an action hides no change. */
static text_list untold_parameters(const struct wording *wording, const struct module_use *use,
                                   const void *usual)
{
    struct arena *arena = wording->arena;
    const fsim_module *module = use->module;
    const char *sentence = sentence_of(wording, module, use->instance);
    text_list untold = {0};
    for (const fsim_parameter *parameter = module->parameters; parameter->name; parameter++) {
        const char *value = parameter_spell(arena, parameter, use->instance);
        if (!strcmp(value, parameter_spell(arena, parameter, usual)))
            continue;
        void *undone = arena_copy(arena, use->instance, 1, module->instance_size);
        parameter_copy(parameter, undone, usual);
        if (!strcmp(sentence, sentence_of(wording, module, undone)))
            text_note(arena, &untold, "%s set to %s", parameter->name, *value ? value : "nothing");
    }
    return untold;
}

static void give_up(struct wording *wording, const text_list *rules, bool is_replaced)
{
    for (size_t i = 0; i < rules->count; i++)
        text_note(wording->arena, is_replaced ? &wording->replaced : &wording->orders, "%s%s",
                  is_replaced ? "" : "drop the rule to ", rules->items[i]);
}

/* `old` is NULL for a module that is added. */
static void word_module(struct wording *wording, const struct module_use *use,
                        const struct module_use *old)
{
    struct arena *arena = wording->arena;
    text_list rules = rules_beyond(wording, use, old);
    text_list gone = old ? rules_beyond(wording, old, use) : (text_list){0};
    text_list untold = untold_parameters(
        wording, use, old ? old->instance : parameters_defaults(arena, use->module));
    give_up(wording, &gone, rules.count);
    if (untold.count && !rules.count)
        PUSH(arena, rules, rules_beyond(wording, use, NULL).items[0]);
    if (untold.count)
        rules.items[0] =
            arena_format(arena, "%s, with %s", rules.items[0], text_join(arena, &untold, " and "));
    for (size_t i = 0; i < rules.count; i++)
        text_note(arena, &wording->orders, "%s", rules.items[i]);
}

static bool has_new_rival(const struct stack *before, const struct stack *after,
                          const fsim_module *module)
{
    for (size_t i = 0; i < after->modules.count; i++) {
        const fsim_module *other = after->modules.items[i].module;
        if (!stack_has(before, other->name) && stack_are_rivals(module, other))
            return true;
    }
    return false;
}

/* The names of the modules that both stacks have, in the order of the first. */
static const char *shared_modules(struct arena *arena, const struct stack *one,
                                  const struct stack *other, bool only_orders)
{
    text_list names = {0};
    for (size_t i = 0; i < one->modules.count; i++) {
        const fsim_module *module = one->modules.items[i].module;
        if (stack_has(other, module->name) && (module->order || !only_orders))
            PUSH(arena, names, module->name);
    }
    return text_join(arena, &names, "+");
}

static int last_node_gpus(const struct cluster *cluster)
{
    for (size_t i = cluster->nodes.count; i--;)
        if (cluster->nodes.items[i].gpus)
            return cluster->nodes.items[i].gpus;
    return 0;
}

struct action_site action_site_of(const struct study *study)
{
    return (struct action_site){last_node_gpus(study->cluster), trace_unit(study->trace->format),
                                study->currency};
}

struct action action_between(struct arena *arena, const struct study *study,
                             const struct stack *before, const struct stack *after)
{
    return action_at(arena, action_site_of(study), before, after);
}

struct action action_at(struct arena *arena, struct action_site site, const struct stack *before,
                        const struct stack *after)
{
    struct wording wording = {{sizeof(fsim_words), site.node_gpus, say, say_duration, say_count,
                               say_gpus, say_money, say_jobs},
                              arena,
                              site.unit,
                              site.currency};
    for (size_t i = 0; i < after->modules.count; i++) {
        const struct module_use *use = &after->modules.items[i];
        word_module(&wording, use, stack_use(before, use->module->name));
    }
    for (size_t i = 0; i < before->modules.count; i++) {
        const struct module_use *old = &before->modules.items[i];
        if (stack_has(after, old->module->name))
            continue;
        text_list rules = rules_beyond(&wording, old, NULL);
        bool is_replaced = has_new_rival(before, after, old->module);
        give_up(&wording, &rules, is_replaced);
    }
    bool only_orders = wording.orders.count;
    if (strcmp(shared_modules(arena, before, after, only_orders),
               shared_modules(arena, after, before, only_orders)) != 0)
        PUSH(arena, wording.orders, "apply the rules in another order");
    return (struct action){
        wording.orders.count ? text_join(arena, &wording.orders, "; ") : "change nothing",
        wording.replaced.count ? text_join(arena, &wording.replaced, "; ") : NULL};
}
