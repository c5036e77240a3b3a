#include "report/sweep.h"
#include "base/error.h"
#include "base/output_folder.h"
#include "cli/details.h"
#include "cli/progress.h"
#include "cli/sweep_slurm.h"
#include "study/run/parallel.h"
#include "study/sweep/digest.h"

#include <stdio.h>
#include <string.h>

static const struct option_spec OPTIONS[] = {
    {"output", 'o', "DIR", "keep each cell, and write sweep.csv, sweep.json and report.html"},
    {"json", 0, NULL, "print sweep.json in place of the tables"},
    {"require", 0, "[LABEL:]FIGURE<=BOUND", "what a setting must keep to qualify; may be repeated"},
    {"threads", 0, "N", "cells at once (default: one a processor), or CPUs of a Slurm task"},
    {"shard", 0, "K/N", "run only the Kth of N shares of the cells, from 1, and write no report"},
    {"merge", 0, NULL, "run nothing: report on the cells that shards have left in DIR"},
    {"slurm", 0, NULL, "run the cells as a Slurm job array, and wait for it"},
    {"tasks", 0, "N", "the most tasks of that array (default: 256)"},
    {"sbatch", 0, "OPTION", "an option for sbatch, as in --sbatch=--time=2:00:00; may be repeated"},
    {0},
};

struct sweep {
    struct invocation *invocation;
    struct grid *grid;
    const char *output, *cells; /* NULL if nothing is written */
    struct shard shard;
    int64_t threads;
};

static bool read_shard(struct sweep *sweep, const char *text, fsim_error *error)
{
    text_list parts = text_split(sweep->invocation->arena, text, '/');
    int64_t index;
    int64_t count;
    if (parts.count != 2 || !integer_parse(parts.items[0], &index) ||
        !integer_parse(parts.items[1], &count) || index < 1 || index > count) {
        error_input(error, "--shard cannot be '%.200s'", text);
        return error_remedy(error, "for three shards give 1/3, 2/3 and 3/3");
    }
    sweep->shard = (struct shard){(size_t)index - 1, (size_t)count};
    return true;
}

static bool read_options(struct sweep *sweep, fsim_error *error)
{
    const settings *given = &sweep->invocation->given;
    const char *shard = settings_text(given, "shard");
    bool slurm = settings_switch(given, "slurm");
    int modes = (shard != NULL) + slurm + settings_switch(given, "merge");
    if (modes > 1)
        return error_input(error, "give only one of --shard, --merge and --slurm");
    if (modes && !sweep->output)
        return error_input(error, "--shard, --merge and --slurm need -o DIR, where cells are kept");
    text_list required = settings_all(sweep->invocation->arena, given, "require");
    if (slurm && strstr(text_join(sweep->invocation->arena, &required, " "), "by_user."))
        return error_input(error,
                           "Slurm's tasks would not keep the users' figures for --require") ||
               error_remedy(error, "put it under \"require\" in the study file");
    if (!slurm && (settings_text(given, "tasks") || settings_text(given, "sbatch")))
        return error_input(error, "--tasks and --sbatch need --slurm");
    return settings_integer(given, "threads", 1, MOST_THREADS, &sweep->threads, error) &&
           (!shard || read_shard(sweep, shard, error));
}

/* Another build may replay differently, so its cells do not count. */
static bool lay_out(struct sweep *sweep, fsim_error *error)
{
    struct arena *arena = sweep->invocation->arena;
    const struct design *design =
        design_load(arena, sweep->invocation->operands.items[0], &sweep->invocation->given, error);
    const char *build = design ? digest_file(arena, "/proc/self/exe", error) : NULL;
    return build && (sweep->grid = grid_create(arena, design, build, error)) &&
           (!sweep->output || (sweep->cells = cells_folder(arena, sweep->output, error)));
}

static bool refuse_merge(const struct sweep *sweep, const cell_list *pending, fsim_error *error)
{
    error_input(error, "%s lacks %zu of the %zu cells", sweep->cells, pending->count,
                sweep->grid->distinct);
    return error_remedy(error,
                        "gather those of every shard there, run with the same inputs and the "
                        "same build of fleetsim; without --merge, the rest run here");
}

static bool run_cells(const struct sweep *sweep, fsim_error *error)
{
    struct invocation *invocation = sweep->invocation;
    const settings *given = &invocation->given;
    cell_list pending = cells_resume(invocation->arena, sweep->grid, sweep->shard, sweep->cells);
    if (settings_switch(given, "merge"))
        return !pending.count || refuse_merge(sweep, &pending, error);
    if (sweep->cells && !settings_switch(given, "quiet"))
        fprintf(stderr, "Cells to run: %zu of %zu\n", pending.count, sweep->grid->distinct);
    if (pending.count && settings_switch(given, "slurm"))
        return sweep_on_slurm(invocation, sweep->grid, &pending, sweep->cells, error);
    const struct progress *progress = progress_begin(invocation, "Sweeping");
    bool ran = cells_run(invocation->arena, sweep->grid, &pending, sweep->cells,
                         (int)sweep->threads, progress, error);
    progress_end(progress);
    return ran;
}

static bool write_files(struct arena *arena, const char *path, const struct pareto *pareto,
                        const char *json, fsim_error *error)
{
    struct output_folder *folder = output_folder_open(arena, path, "sweep.json", error);
    struct output *csv = folder ? output_folder_file(arena, folder, "sweep.csv", error) : NULL;
    return csv && sweep_csv_write(arena, csv, pareto, error) &&
           output_folder_save(arena, folder, "report.html", sweep_html(arena, pareto), error) &&
           output_folder_save(arena, folder, "sweep.json", json, error) &&
           output_folder_commit(folder, error);
}

static bool report(const struct sweep *sweep, fsim_error *error)
{
    struct arena *arena = sweep->invocation->arena;
    const struct pareto *pareto = pareto_find(arena, sweep->grid, error);
    if (!pareto)
        return false;
    const char *json =
        arena_format(arena, "%s\n", json_print(arena, sweep_document(arena, pareto)));
    if (sweep->output && !write_files(arena, sweep->output, pareto, json, error))
        return false;
    command_warn(sweep->invocation, &pareto->warnings);
    fputs(settings_switch(&sweep->invocation->given, "json")
              ? json
              : sweep_text(details_view(sweep->invocation, sweep->output), pareto),
          stdout);
    return true;
}

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct sweep sweep = {invocation, .output = settings_text(&invocation->given, "output"),
                          .shard = {0, 1}, .threads = parallel_processors()};
    return read_options(&sweep, error) && lay_out(&sweep, error) && run_cells(&sweep, error) &&
           (settings_text(&invocation->given, "shard") || report(&sweep, error));
}

const struct command sweep_command = {
    .name = "sweep",
    .operands = "STUDY.json",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Replay a grid of policies, parameters, clusters and loads",
    .examples =
        "  echo '{\"format\": 1, \"traces\": \"jobs.csv\", \"clusters\": \"cluster.json\",\n"
        "    \"policies\": [\"today\", \"plan=today+expiry:idle={idle}\"], \"loads\": [1, 1.2],\n"
        "    \"parameters\": {\"idle\": [\"15m\", \"1h\", \"4h\"]}}' >study.json\n"
        "  fleetsim sweep study.json -o sweep\n"
        "  fleetsim sweep study.json -o sweep --slurm --sbatch=--partition=cpu\n",
    .options = {OPTIONS, DETAILS_OPTIONS},
    .run = run,
};
