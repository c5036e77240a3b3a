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

/* With no results at hand yet, the headline figures are what it may have meant. */
static bool refuse_figure(const char *pattern, fsim_error *error)
{
    const char *paths[HEADLINES];
    const char *in_group = names_a_group(pattern) ? strchr(strchr(pattern, '.') + 1, '.') : NULL;
    for (enum headline figure = 0; figure < HEADLINES; figure++)
        paths[figure] = FIGURES[figure].path;
    const char *meant =
        text_nearest(in_group ? in_group + 1 : pattern, &(text_list){paths, HEADLINES});
    error_input(error, "unknown figure '%.200s'", pattern);
    return meant ? error_remedy(error, "did you mean '%.*s%s'?",
                                in_group ? (int)(in_group + 1 - pattern) : 0, pattern, meant)
                 : error_remedy(error, "give a key of a policy in results.json, such as wait.p95");
}

static bool read_bound(const struct target *target, const figure_list *modules, double *bound,
                       fsim_error *error)
{
    const struct figure_row *row = figure_find(modules, target->pattern);
    *bound = 0;
    if (!target->amount || measure_parse(target->pattern, row->unit, target->amount, bound, error))
        return true;
    /* A misspelt figure has no unit, so its bound would get the blame. */
    return !*row->path && row->unit == UNIT_AMOUNT && !figure_is_a_modules(target->pattern) &&
           refuse_figure(target->pattern, error);
}

bool target_check_bound(const struct target *target, const figure_list *modules, fsim_error *error)
{
    double bound;
    return read_bound(target, modules, &bound, error);
}

/* A percentage is of the baseline's figure, as in a tolerance. */
static bool read_margin(struct arena *arena, char *text, struct target *target)
{
    double share;
    const char *size = *text ? text_trim(text + 1) : "";
    target->amount = NULL;
    if (*text != '+' && *text != '-')
        return !*text;
    if (measure_parse_percentage(size, &share))
        target->factor += *text == '-' ? -share : share;
    else
        target->amount = arena_format(arena, "%s%s", *text == '-' ? "-" : "", size);
    return true;
}

static bool read_baseline(struct arena *arena, struct target *target, fsim_error *error)
{
    char *before = arena_text(arena, target->amount);
    char *word = strcasestr(before, "baseline");
    if (!word)
        return true;
    char *after = text_trim(word + strlen("baseline"));
    char *factor = NULL;
    *word = 0;
    before = text_trim(before);
    if (text_ends_with(before, "*")) {
        factor = arena_text_n(arena, before, strlen(before) - 1);
        *before = 0;
    } else if (*after == '*') {
        factor = arena_text_n(arena, after + 1, strcspn(after + 1, "+-"));
        after += 1 + strlen(factor);
    }
    target->of_baseline = true;
    target->factor = 1;
    if (!*before && (!factor || number_parse(text_trim(factor), &target->factor)) &&
        read_margin(arena, after, target))
        return true;
    error_input(error, "this bound on the baseline cannot be read");
    return error_remedy(error, "write baseline, baseline+10%%, baseline+5m or 1.5*baseline+5m");
}

bool target_parse(struct arena *arena, const char *text, struct target *target, fsim_error *error)
{
    *target = (struct target){0};
    const char *relation = find_relation(text);
    const char *colon = memchr(text, ':', (size_t)(relation - text));
    if (colon && !names_a_group(text)) {
        target->label = text_trim(arena_text_n(arena, text, (size_t)(colon - text)));
        text = colon + 1;
    }
    size_t signs = strspn(relation, SIGNS);
    target->text = text_trim(arena_text(arena, text));
    target->pattern = text_trim(arena_text_n(arena, text, (size_t)(relation - text)));
    target->amount = text_trim(arena_text(arena, relation + signs));
    if (*target->pattern && read_relation(arena_text_n(arena, relation, signs), target))
        return read_baseline(arena, target, error) &&
               (figure_is_a_modules(target->pattern) || target_check_bound(target, NULL, error));
    error_input(error, "this is not a figure, a relation and a bound");
    return error_remedy(error, "write it as 'wait.p95<=1h', in quotes to keep it from the shell");
}

bool targets_read(struct arena *arena, const settings *given, const char *option,
                  target_list *targets, fsim_error *error)
{
    text_list texts = settings_all(arena, given, option);
    for (size_t i = 0; i < texts.count; i++) {
        struct target target;
        if (!target_parse(arena, texts.items[i], &target, error))
            return error_prefix(error, "--%s %.200s: ", option, texts.items[i]);
        target.option = option;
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

static double excess_of(const struct target *target, struct attainment found)
{
    double above = found.value - found.bound;
    if (isnan(above))
        return found.met ? -(double)INFINITY : (double)INFINITY;
    return target->allows_less ? above : target->allows_more ? -above : fabs(above);
}

struct attainment target_test_value(const struct target *target, const figure_list *modules,
                                    double value, double usual)
{
    double bound;
    if (!read_bound(target, modules, &bound, &(fsim_error){0}))
        bound = NAN; /* the policy lacks the module, and misses the target */
    /* A module that the baseline lacks costs it nothing. */
    if (isnan(usual) && figure_is_a_modules(target->pattern))
        usual = 0;
    if (target->of_baseline)
        bound += target->factor * usual;
    /* A group of which the baseline started no job cannot be worse off. */
    bool is_new_group = isnan(usual) && target->of_baseline && strstr(target->pattern, ".*.");
    return (struct attainment){target->pattern, value, is_new_group || is_met(target, bound, value),
                               .bound = bound};
}

/* `path` is that of a group's wait. One unlucky job sets the percentile of a small group. */
static bool is_left_to_chance(struct arena *arena, const cJSON *policy, const char *path)
{
    const char *group = arena_text_n(arena, path, strlen(path) - strlen("wait.p95"));
    const char *jobs = arena_format(arena, "%sjobs.total", group);
    const char *least_rise = arena_format(arena, "%sversus_baseline.wait.mean.low", group);
    return measure_read(arena, policy, jobs).value < FEW_JOBS &&
           !(measure_read(arena, policy, least_rise).value > 0);
}

struct attainment target_test(struct arena *arena, const struct target *target, const cJSON *policy,
                              const cJSON *baseline)
{
    text_list paths = measure_expand(arena, policy, target->pattern);
    struct attainment worst = {0};
    figure_list modules = {0};
    module_figures_add(arena, policy, &modules);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        struct reading_of_figure read = measure_read(arena, policy, path);
        double usual = target->of_baseline ? measure_read(arena, baseline, path).value : 0;
        struct attainment found = target_test_value(target, &modules, read.value, usual);
        found.path = path;
        found.is_mean = !isnan(read.margin);
        found.met =
            found.met || (target->spares_few_jobs && is_left_to_chance(arena, policy, path));
        if (!i || (found.met != worst.met ? worst.met
                                          : excess_of(target, found) > excess_of(target, worst)))
            worst = found;
    }
    return worst;
}
