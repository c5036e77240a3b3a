#include "report/summary/rule_words.h"

#include "report/format.h"

#include <string.h>

static const char *const NAMES[][2] = {
    {"wait.mean", "the mean wait"},
    {"wait.p50", "the median wait"},
    {"wait.p95", "the wait of 19 jobs in 20"},
    {"wait.p99", "the wait of 99 jobs in 100"},
    {"wait.max", "the longest wait"},
    {"submit_to_end", "the mean time until a job is done"},
    {"allocation", "the allocated share"},
    {"utilization", "the busy share"},
    {"fragmentation", "the fragmented share"},
    {"unserved_gpu_hours", "the hours of unserved work"},
    {"jobs.never_started", "the jobs that never start"},
    {"jobs.killed", "the jobs that are killed"},
    {"jobs.evictions", "the evictions"},
    {"jobs.expiries", "the runs cut short"},
    {"jobs.interruptions", "the interruptions"},
    {"jobs.slowed", "the slowed jobs"},
    {"ledger.lost", "the hours of lost work"},
};

const char *words_of_figure(struct arena *arena, const figure_list *modules, const char *path)
{
    const struct figure_row *row = figure_find(modules, path);
    if (figure_is_a_modules(path))
        return row->cost && *row->cost && !strcmp(row->path, path)
                   ? arena_format(arena, "the figure for “%s”", row->label ? row->label : path)
                   : path;
    size_t at = 0;
    while (at < COUNT_OF(NAMES) && strcmp(NAMES[at][0], row->path) != 0)
        at++;
    if (at == COUNT_OF(NAMES) || !text_ends_with(path, row->path))
        return path;
    const char *group = arena_text_n(arena, path, strlen(path) - strlen(row->path));
    for (enum dimension by = 0; by < DIMENSIONS; by++) {
        size_t lead = strlen(DIMENSION_NAMES[by]) + 1;
        if (!text_starts_with(group, DIMENSION_NAMES[by]) || strlen(group) <= lead)
            continue;
        const char *kind = DIMENSION_NAMES[by] + strlen("by_");
        const char *name = arena_text_n(arena, group + lead, strlen(group) - lead - 1);
        return strcmp(name, "*") != 0
                   ? arena_format(arena, "%s for %s “%s”", NAMES[at][1], kind, name)
                   : arena_format(arena, "%s for every %s", NAMES[at][1], kind);
    }
    return *group ? path : NAMES[at][1];
}

static const char *words_of_bound(struct arena *arena, const figure_list *modules,
                                  const struct target *target)
{
    double amount = target_test_value(target, modules, 0, 0).bound;
    struct number_text size = quantity_text(figure_find(modules, target->pattern)->unit,
                                            target->of_baseline ? fabs(amount) : amount);
    if (!target->of_baseline)
        return arena_text(arena, size.text);
    return arena_format(arena, "%stoday's%s%s",
                        target->factor == 1 ? "" : arena_format(arena, "%g times ", target->factor),
                        amount > 0   ? " plus "
                        : amount < 0 ? " less "
                                     : "",
                        amount != 0 ? size.text : "");
}

const char *words_of_target(struct arena *arena, const figure_list *modules, const char *typed)
{
    struct target target;
    if (!target_parse(arena, typed, &target, &(fsim_error){0}))
        return typed;
    const char *relation = target.allows_less   ? (target.allows_equal ? "within" : "below")
                           : target.allows_more ? (target.allows_equal ? "at or above" : "above")
                                                : "at";
    return arena_format(arena, "keep %s %s %s", words_of_figure(arena, modules, target.pattern),
                        relation, words_of_bound(arena, modules, &target));
}
