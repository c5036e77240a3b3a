#include "study/results/measure.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

#define EVERY_GROUP ".*."

enum { VERDICTS = 4 };

static bool is_verdict(enum unit unit)
{
    return unit == UNIT_FIT_VERDICT || unit == UNIT_CHANGE_VERDICT;
}

static const char *const *verdicts_of(enum unit unit)
{
    static const char *const OF_A_MODEL[VERDICTS] = {"untrusted", "untested", "rough", "trusted"};
    static const char *const OF_A_CHANGE[VERDICTS] = {"incomplete", "worse", "unclear", "better"};
    return unit == UNIT_CHANGE_VERDICT ? OF_A_CHANGE : OF_A_MODEL;
}

static double rank_of(enum unit unit, const char *verdict)
{
    for (int rank = 0; verdict && rank < VERDICTS; rank++)
        if (!strcmp(verdicts_of(unit)[rank], verdict))
            return rank;
    return NAN;
}

static bool parse_verdict(const char *path, enum unit unit, const char *text, double *rank,
                          fsim_error *error)
{
    const char *const *words = verdicts_of(unit);
    if (!isnan(*rank = rank_of(unit, text)))
        return true;
    error_input(error, "%.200s cannot be '%.200s'", path, text);
    return error_remedy(error, "from the worst, the verdicts are %s, %s, %s and %s", words[0],
                        words[1], words[2], words[3]);
}

bool measure_parse_percentage(const char *text, double *value)
{
    char digits[sizeof(struct number_text)];
    if (!text_ends_with(text, "%") || strlen(text) > sizeof digits)
        return false;
    snprintf(digits, sizeof digits, "%.*s", (int)strlen(text) - 1, text);
    if (!number_parse(text_trim(digits), value))
        return false;
    *value /= 100;
    return true;
}

static bool parse_seconds(const char *text, double *value)
{
    fsim_time length;
    bool negative = *text == '-';
    if (!duration_parse(text + negative, &length) || length == FSIM_NEVER)
        return false;
    *value = time_in_seconds(negative ? -length : length);
    return true;
}

bool measure_parse(const char *path, enum unit unit, const char *text, double *value,
                   fsim_error *error)
{
    if (is_verdict(unit))
        return parse_verdict(path, unit, text, value, error);
    bool read = number_parse(text, value) ||
                (unit == UNIT_SHARE && measure_parse_percentage(text, value)) ||
                (unit == UNIT_DURATION && parse_seconds(text, value));
    if (read && (unit != UNIT_SHARE || fabs(*value) <= 1))
        return true;
    error_input(error, "%.200s cannot be '%.200s'", path, text);
    return error_remedy(error, "give %s",
                        unit == UNIT_DURATION ? "seconds, or a duration such as 90m"
                        : unit == UNIT_SHARE  ? "a share from 0 to 1, or a percentage such as 80%"
                                              : "a plain number; GPU time is in GPU-hours");
}

struct number_text measure_format(enum unit unit, double value)
{
    struct number_text made = {"unknown"};
    if (isnan(value))
        return made;
    if (unit == UNIT_DURATION)
        snprintf(made.text, sizeof made.text, "%s%s", value < 0 ? "-" : "",
                 duration_rounded(fabs(value)).text);
    else if (is_verdict(unit) && value >= 0 && value < VERDICTS)
        snprintf(made.text, sizeof made.text, "%s", verdicts_of(unit)[(int)value]);
    else if (unit == UNIT_SHARE)
        snprintf(made.text, sizeof made.text, "%.2f%%", 100 * value);
    else
        made = number_grouped(value, value == floor(value) || fabs(value) >= 100 ? 0 : 2);
    return made;
}

const char *measure_gpu_hours(struct arena *arena, double hours)
{
    struct number_text amount = number_grouped(hours, hours < 1 ? 2 : 0);
    return arena_format(arena, "%s GPU-hour%s", amount.text, strcmp(amount.text, "1") ? "s" : "");
}

const char *measure_replicas_path(struct arena *arena, const char *path)
{
    enum headline figure = figure_headline(path);
    const char *name = figure < HEADLINES ? FIGURES[figure].path : path;
    return arena_format(arena, "%.*sreplicas.%s", (int)(strlen(path) - strlen(name)), path, name);
}

struct reading_of_figure measure_read(struct arena *arena, const cJSON *policy, const char *path)
{
    const cJSON *own = figure_at(policy, path);
    if (cJSON_IsString(own))
        return (struct reading_of_figure){rank_of(figure_find(NULL, path)->unit, own->valuestring),
                                          NAN};
    const cJSON *estimate = own ? figure_at(policy, measure_replicas_path(arena, path)) : NULL;
    double mean = json_number(estimate, "mean");
    return (struct reading_of_figure){isnan(mean) ? figure_number(policy, path) : mean,
                                      json_number(estimate, "high") - mean};
}

text_list measure_expand(struct arena *arena, const cJSON *policy, const char *pattern)
{
    text_list paths = {0};
    const char *star = strstr(pattern, EVERY_GROUP);
    const char *parent = star ? arena_text_n(arena, pattern, (size_t)(star - pattern)) : "";
    const cJSON *groups = star ? figure_at(policy, parent) : NULL;
    const cJSON *group;
    cJSON_ArrayForEach (group, groups)
        if (group->string && figure_number(group, "jobs.total") != 0)
            PUSH(
                arena, paths,
                arena_format(arena, "%s.%s.%s", parent, group->string, star + strlen(EVERY_GROUP)));
    if (!paths.count)
        PUSH(arena, paths, pattern);
    return paths;
}

static bool is_figure(const cJSON *item)
{
    return cJSON_IsNumber(item) || cJSON_IsNull(item) ||
           (cJSON_IsString(item) && !strcmp(item->string, "verdict"));
}

bool measure_exists(struct arena *arena, const cJSON *policy, const char *pattern)
{
    return is_figure(figure_at(policy, measure_expand(arena, policy, pattern).items[0]));
}

double measure_yearly_cost(const cJSON *policy)
{
    double hours = json_number(policy, "installed_gpu_hours") / json_number(policy, "gpus");
    double spent = module_costs_in(policy, UNIT_MONEY);
    return module_costs_in(policy, UNIT_MONEY_A_YEAR) +
           (spent == 0 ? 0 : spent * HOURS_A_YEAR / hours);
}

static void list_paths(struct arena *arena, const cJSON *object, const char *lead, text_list *paths)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, object) {
        const char *path = arena_format(arena, "%s%s", lead, item->string);
        if (is_figure(item))
            PUSH(arena, *paths, path);
        else if (cJSON_IsObject(item))
            list_paths(arena, item, arena_format(arena, "%s.", path), paths);
    }
}

bool measure_refuse(struct arena *arena, const cJSON *policy, const char *pattern,
                    fsim_error *error)
{
    text_list known = {0};
    list_paths(arena, policy, "", &known);
    text_unknown(error, "figure", measure_expand(arena, policy, pattern).items[0], &known);
    return !*error->remedy &&
           error_remedy(error, "give a key of a policy in results.json, such as wait.p95");
}
