#include "study/results/measure.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

#define EVERY_GROUP ".*."

/* Whether `path` ends in the whole keys of `end`. */
static bool ends_in(const char *path, const char *end)
{
    size_t lead = strlen(path) - strlen(end);
    return text_ends_with(path, end) && (!lead || path[lead - 1] == '.');
}

/* Whether its last key stands directly under `parent`. */
static bool stands_under(const char *path, const char *parent)
{
    const char *dot = strrchr(path, '.');
    size_t length = strlen(parent);
    if (!dot || (size_t)(dot - path) < length)
        return false;
    return !strncmp(dot - length, parent, length) &&
           (dot - length == path || *(dot - length - 1) == '.');
}

/* A reason for waiting, or a module's figure, may have the name of a headline figure. */
static enum headline headline_of(const char *path)
{
    if (stands_under(path, "wait_reasons") || text_starts_with(path, "modules."))
        return HEADLINES;
    enum headline figure = 0;
    while (figure < HEADLINES && !ends_in(path, HEADLINE_FIGURES[figure].path))
        figure++;
    return figure;
}

/* That of replicas.wait.p95.high, or of versus_baseline.wait.mean.difference. */
static enum headline headline_behind(const char *path)
{
    enum headline figure = headline_of(path);
    if (figure < HEADLINES || !(strstr(path, "replicas.") || strstr(path, "versus_baseline.")))
        return figure;
    figure = 0;
    while (figure < HEADLINES && !stands_under(path, HEADLINE_FIGURES[figure].path))
        figure++;
    return figure;
}

enum { VERDICTS = 4 };

static const char *const *verdicts_of(const char *path)
{
    static const char *const OF_A_MODEL[VERDICTS] = {"untrusted", "untested", "rough", "trusted"};
    static const char *const OF_A_CHANGE[VERDICTS] = {"incomplete", "worse", "unclear", "better"};
    return strstr(path, "versus_baseline.") ? OF_A_CHANGE : OF_A_MODEL;
}

static double rank_of(const char *path, const char *verdict)
{
    for (int rank = 0; verdict && rank < VERDICTS; rank++)
        if (!strcmp(verdicts_of(path)[rank], verdict))
            return rank;
    return NAN;
}

static bool parse_verdict(const char *path, const char *text, double *rank, fsim_error *error)
{
    const char *const *words = verdicts_of(path);
    if (!isnan(*rank = rank_of(path, text)))
        return true;
    error_input(error, "%.200s cannot be '%.200s'", path, text);
    return error_remedy(error, "from the worst, the verdicts are %s, %s, %s and %s", words[0],
                        words[1], words[2], words[3]);
}

enum measure_unit measure_unit(const char *path)
{
    enum headline figure = headline_behind(path);
    if (ends_in(path, "verdict"))
        return MEASURE_VERDICT;
    if (ends_in(path, "weeks") || ends_in(path, "weeks_held"))
        return MEASURE_PLAIN;
    if (stands_under(path, "ledger"))
        return MEASURE_PLAIN;
    if (figure < HEADLINE_WAIT_MEAN || text_ends_with(path, "_share"))
        return MEASURE_SHARE;
    if (figure <= HEADLINE_WAIT_MAX || stands_under(path, "wait_reasons") ||
        stands_under(path, "worst_team") || text_ends_with(path, "_wait"))
        return MEASURE_SECONDS;
    return text_starts_with(path, "modules.") ? MEASURE_UNKNOWN : MEASURE_PLAIN;
}

bool measure_is_unserved(const char *path)
{
    return ends_in(path, "unserved_gpu_hours") || ends_in(path, "unserved_share") ||
           ends_in(path, "jobs.never_started") || ends_in(path, "jobs.killed");
}

enum direction measure_direction(const char *path)
{
    static const char *const BURDENS[] = {"overhead", "down", "free_fragmentation", "slo_breaches"};
    enum headline figure = headline_behind(path);
    if (ends_in(path, "verdict") || ends_in(path, "weeks_held"))
        return HIGHER_IS_BETTER;
    if (figure < HEADLINES)
        return HEADLINE_FIGURES[figure].direction;
    if (ends_in(path, "ledger.busy") || ends_in(path, "jobs.started"))
        return HIGHER_IS_BETTER;
    bool burden = measure_is_unserved(path) || measure_unit(path) == MEASURE_SECONDS ||
                  text_starts_with(path, "costs.") || text_ends_with(path, "cost") ||
                  (stands_under(path, "jobs") && !ends_in(path, "total")) ||
                  (stands_under(path, "ledger") && strstr(path, "ledger.idle_"));
    for (size_t i = 0; i < COUNT_OF(BURDENS); i++)
        burden |= ends_in(path, BURDENS[i]);
    return burden ? LOWER_IS_BETTER : NEITHER_IS_BETTER;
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

bool measure_parse(const char *path, const char *text, double *value, fsim_error *error)
{
    static const char *const FORMS[] = {
        [MEASURE_PLAIN] = "a plain number; GPU time is in GPU-hours",
        [MEASURE_SECONDS] = "seconds, or a duration such as 90m",
        [MEASURE_SHARE] = "a share from 0 to 1, or a percentage such as 80%",
        [MEASURE_UNKNOWN] = "a number",
    };
    enum measure_unit unit = measure_unit(path);
    if (unit == MEASURE_VERDICT)
        return parse_verdict(path, text, value, error);
    bool read = number_parse(text, value) ||
                (unit == MEASURE_SHARE && measure_parse_percentage(text, value)) ||
                (unit == MEASURE_SECONDS && parse_seconds(text, value));
    if (read && (unit != MEASURE_SHARE || fabs(*value) <= 1))
        return true;
    error_input(error, "%.200s cannot be '%.200s'", path, text);
    return error_remedy(error, "give %s", FORMS[unit]);
}

struct number_text measure_format(const char *path, double value)
{
    struct number_text made = {"unknown"};
    enum measure_unit unit = measure_unit(path);
    if (isnan(value))
        return made;
    if (unit == MEASURE_SECONDS)
        snprintf(made.text, sizeof made.text, "%s%s", value < 0 ? "-" : "",
                 duration_rounded(fabs(value)).text);
    else if (unit == MEASURE_VERDICT && value >= 0 && value < VERDICTS)
        snprintf(made.text, sizeof made.text, "%s", verdicts_of(path)[(int)value]);
    else if (unit == MEASURE_SHARE)
        snprintf(made.text, sizeof made.text, "%.2f%%", 100 * value);
    else
        made = number_grouped(value, value == floor(value) || fabs(value) >= 100 ? 0 : 2);
    return made;
}

const char *measure_replicas_path(struct arena *arena, const char *path)
{
    enum headline figure = headline_of(path);
    const char *name = figure < HEADLINES ? HEADLINE_FIGURES[figure].path : path;
    return arena_format(arena, "%.*sreplicas.%s", (int)(strlen(path) - strlen(name)), path, name);
}

struct reading_of_figure measure_read(struct arena *arena, const cJSON *policy, const char *path)
{
    const cJSON *own = figure_at(policy, path);
    if (cJSON_IsString(own))
        return (struct reading_of_figure){rank_of(path, own->valuestring), NAN};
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
    const cJSON *purchase = figure_at(policy, "modules.add");
    const cJSON *rent = figure_at(policy, "modules.burst");
    double hours = json_number(policy, "installed_gpu_hours") / json_number(policy, "gpus");
    return (purchase ? json_number(purchase, "yearly_cost") : 0) +
           (rent ? json_number(rent, "cost") * HOURS_A_YEAR / hours : 0);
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
    return text_unknown(error, "figure", measure_expand(arena, policy, pattern).items[0], &known);
}
