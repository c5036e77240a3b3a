#include "cli/sweep_slurm.h"

#include "base/error.h"
#include "base/output_folder.h"
#include "cli/process.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Slurm's own MaxArraySize allows 1,000 unless a site sets it. */
enum { USUAL_TASKS = 256, MOST_TASKS = 100000 };

/* Whatever comes from the user reaches it as an argument, and is never read as shell. */
static const char SCRIPT[] =
    "#!/bin/sh\n"
    "# Usage: sbatch --array=... task.sh FLEETSIM FOLDER STUDY OUTPUT SHARDS\n"
    "cd -- \"$2\" || exit 3\n"
    "exec \"$1\" sweep --output=\"$4\" --shard=\"$SLURM_ARRAY_TASK_ID/$5\" \\\n"
    "    --threads=\"${SLURM_CPUS_PER_TASK:-1}\" -- \"$3\"\n";

struct array {
    const struct invocation *invocation;
    struct arena *arena;
    const char *program, *working_folder, *logs; /* absolute */
    size_t shards;
};

/* The shards of these cells, from 1, as in "1-4,7". */
static const char *tasks_of(const struct array *array, const cell_list *cells)
{
    bool *wanted = NEW_ARRAY(array->arena, bool, array->shards + 2);
    text_buffer tasks = {0};
    for (size_t i = 0; i < cells->count; i++)
        wanted[1 + cells->items[i]->number % array->shards] = true;
    for (size_t task = 1; task <= array->shards; task++) {
        if (wanted[task] && !wanted[task - 1])
            text_append(array->arena, &tasks, "%s%zu", tasks.count ? "," : "", task);
        else if (wanted[task] && !wanted[task + 1])
            text_append(array->arena, &tasks, "-%zu", task);
    }
    return tasks.items;
}

static bool resolve(struct arena *arena, const char *path, const char **absolute, fsim_error *error)
{
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        return error_failure(error, "cannot find %s: %s", path, strerror(errno));
    *absolute = arena_text(arena, resolved);
    return true;
}

static bool prepare(struct array *array, fsim_error *error)
{
    struct arena *arena = array->arena;
    const char *logs =
        arena_format(arena, "%s/slurm", settings_text(&array->invocation->given, "output"));
    return output_folder_make(arena, logs, error) && resolve(arena, logs, &array->logs, error) &&
           resolve(arena, ".", &array->working_folder, error) &&
           resolve(arena, "/proc/self/exe", &array->program, error) &&
           output_save(arena, arena_format(arena, "%s/task.sh", logs), SCRIPT, error);
}

/* Slurm reads % in a log's path as a pattern, and drops every backslash. */
static const char *log_option(const struct array *array)
{
    text_buffer option = {0};
    text_append(array->arena, &option, "--output=");
    for (const char *at = array->logs; *at; at++)
        text_append(array->arena, &option, "%c%s", *at, *at == '%' ? "%" : "");
    text_append(array->arena, &option, "/%%A_%%a.log");
    return option.items;
}

/* The user's options come after the defaults, and before those that the sweep depends on. */
static text_list command_of(const struct array *array, const cell_list *pending)
{
    struct arena *arena = array->arena;
    const settings *given = &array->invocation->given;
    const char *threads = settings_text(given, "threads");
    const char *before[] = {"sbatch", "--job-name=fleetsim", "--ntasks=1", log_option(array),
                            arena_format(arena, "--cpus-per-task=%s", threads ? threads : "1")};
    const char *after[] = {"--wait",
                           arena_format(arena, "--array=%s", tasks_of(array, pending)),
                           arena_format(arena, "%s/task.sh", array->logs),
                           array->program,
                           array->working_folder,
                           array->invocation->operands.items[0],
                           settings_text(given, "output"),
                           arena_format(arena, "%zu", array->shards)};
    const text_list parts[] = {
        {before, COUNT_OF(before)}, settings_all(arena, given, "sbatch"), {after, COUNT_OF(after)}};
    text_list words = {0};
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        for (size_t i = 0; i < parts[part].count; i++)
            PUSH(arena, words, parts[part].items[i]);
    return words;
}

/* What sbatch prints, such as the job's id, goes to standard error. */
static void relay(void *unused, const char *bytes, size_t length)
{
    (void)unused;
    fwrite(bytes, 1, length, stderr);
}

static bool check_usage(const struct array *array, fsim_error *error)
{
    text_list options = settings_all(array->arena, &array->invocation->given, "sbatch");
    for (size_t i = 0; i < options.count; i++) {
        if (*options.items[i] != '-') {
            error_input(error, "--sbatch takes one option of sbatch, not '%.200s'",
                        options.items[i]);
            return error_remedy(error, "write --sbatch=--partition=cpu");
        }
    }
    if (strchr(array->logs, '\\'))
        return error_input(error, "Slurm cannot write its logs in %s, which has a backslash",
                           array->logs);
    return strcmp(array->invocation->operands.items[0], "-") != 0 ||
           error_input(error, "Slurm's tasks need the study as a file");
}

bool sweep_on_slurm(const struct invocation *invocation, struct grid *grid,
                    const cell_list *pending, const char *cells, fsim_error *error)
{
    struct array array = {invocation, invocation->arena};
    int64_t tasks = USUAL_TASKS;
    if (!settings_integer(&invocation->given, "tasks", 1, MOST_TASKS, &tasks, error) ||
        !prepare(&array, error) || !check_usage(&array, error))
        return false;
    array.shards = grid->distinct < (size_t)tasks ? grid->distinct : (size_t)tasks;
    struct process sbatch = {command_of(&array, pending), .shares_stderr = true, .take = relay};
    bool succeeded = process_run(array.arena, &sbatch);
    if (sbatch.ending == PROCESS_ABSENT) {
        error_failure(error, "%s", process_ending(array.arena, &sbatch));
        return error_remedy(error, "run this where jobs are submitted, or use --shard K/N");
    }
    cell_list left = cells_resume(array.arena, grid, (struct shard){0, 1}, cells);
    if (!left.count)
        return true;
    error_failure(error, "sbatch %s, with %zu of the cells not done: those of the tasks %.300s",
                  succeeded ? "ended" : "failed", left.count, tasks_of(&array, &left));
    return error_remedy(error,
                        "see its message, or the logs in %s; the same command then submits "
                        "only those tasks",
                        array.logs);
}
