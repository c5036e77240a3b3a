#include "study/results/target.h"

#include "base/error.h"

#include <string.h>

static const char SIGNS[] = "<=>";

/* The last run of signs, since a group's name may hold some too. It is empty if there is none. */
static const char *find_relation(const char *text)
{
    const char *at = text + strlen(text);
    while (at > text && !strchr(SIGNS, at[-1]))
        at--;
    while (at > text && strchr(SIGNS, at[-1]))
        at--;
    return at;
}

static bool read_relation(const char *signs, struct target *target)
{
    static const char *const RELATIONS[] = {"<=", "<", ">=", ">", "==", "="};
    target->allows_less = strchr(signs, '<');
    target->allows_equal = strchr(signs, '=');
    target->allows_more = strchr(signs, '>');
    for (size_t i = 0; i < COUNT_OF(RELATIONS); i++)
        if (!strcmp(signs, RELATIONS[i]))
            return true;
    return false;
}

static bool names_a_group(const char *text)
{
    for (enum dimension by = 0; by < DIMENSIONS; by++)
        if (text_starts_with(text, DIMENSION_NAMES[by]) && text[strlen(DIMENSION_NAMES[by])] == '.')
            return true;
    return false;
}

static bool read_bound(const struct target *target, const figure_list *modules, double *bound,
                       fsim_error *error)
{
    return measure_parse(target->pattern, figure_find(modules, target->pattern)->unit,
                         target->bound, bound, error);
}

bool target_check_bound(const struct target *target, const figure_list *modules, fsim_error *error)
{
    double bound;
    return read_bound(target, modules, &bound, error);
}

static bool parse(struct arena *arena, const char *text, struct target *target, fsim_error *error)
{
    const char *relation = find_relation(text);
    const char *colon = memchr(text, ':', (size_t)(relation - text));
    if (colon && !names_a_group(text)) {
        target->label = text_trim(arena_text_n(arena, text, (size_t)(colon - text)));
        text = colon + 1;
    }
    size_t signs = strspn(relation, SIGNS);
    target->text = text_trim(arena_text(arena, text));
    target->pattern = text_trim(arena_text_n(arena, text, (size_t)(relation - text)));
    target->bound = text_trim(arena_text(arena, relation + signs));
    if (*target->pattern && read_relation(arena_text_n(arena, relation, signs), target))
        return figure_is_a_modules(target->pattern) || target_check_bound(target, NULL, error);
    error_input(error, "this is not a figure, a relation and a bound");
    return error_remedy(error, "write it as 'wait.p95<=1h', in quotes to keep it from the shell");
}

bool targets_read(struct arena *arena, const settings *given, const char *option,
                  target_list *targets, fsim_error *error)
{
    text_list texts = settings_all(arena, given, option);
    *targets = (target_list){0};
    for (size_t i = 0; i < texts.count; i++) {
        struct target target = {0};
        if (!parse(arena, texts.items[i], &target, error))
            return error_prefix(error, "--%s %.200s: ", option, texts.items[i]);
        PUSH(arena, *targets, target);
    }
    return true;
}

bool target_applies(const struct target *target, const char *label)
{
    return !target->label || !strcmp(target->label, label);
}

static bool is_bounded(const target_list *targets, const struct policy_result *policy,
                       const char *path)
{
    for (const struct target *target = targets->items; target < targets->items + targets->count;
         target++)
        if (target_applies(target, policy->label) && !target->allows_more &&
            !strcmp(target->pattern, path))
            return true;
    return false;
}

bool targets_bound_unserved(const target_list *targets, const struct policy_result *policy)
{
    bool never = is_bounded(targets, policy, "jobs.never_started");
    bool killed = is_bounded(targets, policy, "jobs.killed");
    return is_bounded(targets, policy, "unserved_gpu_hours") ||
           is_bounded(targets, policy, "unserved_share") ||
           ((never || killed) && (never || policy->jobs[COUNT_NEVER_STARTED] == 0) &&
            (killed || policy->jobs[COUNT_KILLED] == 0));
}

const char *targets_unserved_fault(struct arena *arena, const target_list *targets,
                                   const struct policy_result *policy, bool serves_less)
{
    double share = policy->unserved_share;
    if (!(share > MOST_UNSERVED || serves_less) || targets_bound_unserved(targets, policy))
        return NULL;
    text_list causes = {0};
    for (size_t i = 0; i < policy->unserved.count; i++)
        PUSH(arena, causes, policy->unserved.items[i].cause);
    return arena_format(arena, "it leaves %s of the jobs (%s) unserved, %s%s%s",
                        number_grouped(policy_unserved_jobs(policy), 0).text,
                        measure_gpu_hours(arena, policy->figures[HEADLINE_UNSERVED]),
                        share > MOST_UNSERVED
                            ? arena_format(arena, "%.1f%% of the work", 100 * share)
                            : "more than the baseline",
                        causes.count ? ": " : "", text_join(arena, &causes, "; "));
}

static bool is_met(const struct target *target, double bound, double value)
{
    if (fabs(value - bound) <= 1e-9 * fabs(bound))
        return target->allows_equal;
    return (value < bound && target->allows_less) || (value > bound && target->allows_more);
}

static double excess_of(const struct target *target, double bound, double value)
{
    double above = value - bound;
    if (isnan(value))
        return INFINITY;
    return target->allows_less ? above : target->allows_more ? -above : fabs(above);
}

struct attainment target_test(struct arena *arena, const struct target *target, const cJSON *policy)
{
    text_list paths = measure_expand(arena, policy, target->pattern);
    struct attainment worst = {0};
    figure_list modules = {0};
    module_figures_add(arena, policy, &modules);
    double bound;
    if (!read_bound(target, &modules, &bound, &(fsim_error){0}))
        bound = NAN; /* the policy lacks the module, and misses the target */
    for (size_t i = 0; i < paths.count; i++) {
        struct reading_of_figure read = measure_read(arena, policy, paths.items[i]);
        if (!i || excess_of(target, bound, read.value) > excess_of(target, bound, worst.value))
            worst = (struct attainment){paths.items[i], read.value,
                                        is_met(target, bound, read.value), !isnan(read.margin)};
    }
    return worst;
}
