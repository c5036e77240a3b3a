#include "study/sweep/cells.h"

#include "base/error.h"
#include "base/output_folder.h"
#include "study/results/measure.h"
#include "study/results/paired_stats.h"
#include "study/results/preamble.h"
#include "study/results/results.h"
#include "study/run/load_scale.h"
#include "study/run/parallel.h"
#include "study/sweep/requirements.h"
#include "study/validate/validate.h"

#include <string.h>

/* The cells of as few traces as keep the threads busy, so that no more are in memory at once. */
struct batch {
    const struct grid *grid;
    const char *folder;
    struct cell *const *cells;
    size_t count;
    VECTOR(const struct cell *) leaders; /* the first cell of each pair of a trace and a cluster */
    struct study *studies;               /* by leader */
    int threads;
};

struct running {
    struct batch batch;
    const struct progress *progress;
    atomic_size_t done;
    size_t total;
};

const char *cells_folder(struct arena *arena, const char *output, fsim_error *error)
{
    const char *folder = arena_format(arena, "%s/cells", output);
    if (!*output) {
        error_input(error, "the name of the output folder is empty");
        return NULL;
    }
    return output_folder_make(arena, folder, error) ? folder : NULL;
}

static const char *path_of(struct arena *arena, const char *folder, const struct cell *cell)
{
    return arena_format(arena, "%s/%s.json", folder, cell->key);
}

static const char *copy_text(struct arena *arena, const char *text)
{
    return text ? arena_text(arena, text) : NULL;
}

static text_list copy_texts(struct arena *arena, text_list texts)
{
    text_list copies = {0};
    for (size_t i = 0; i < texts.count; i++)
        PUSH(arena, copies, arena_text(arena, texts.items[i]));
    return copies;
}

static const struct cell_figures *figures_of(struct arena *arena, const struct grid *grid,
                                             const cJSON *results)
{
    const cJSON *policy = json_get(results, "policies")->child;
    const cJSON *node_gpus = json_get(results, "node_gpus");
    struct cell_figures *figures = NEW(arena, struct cell_figures);
    struct arena *scratch = arena_child(arena);
    const struct preamble *about = preamble_read(scratch, results);
    *figures =
        (struct cell_figures){NEW_ARRAY(arena, double, grid->columns.count),
                              NEW_ARRAY(arena, bool, grid->columns.count),
                              module_figures_of(arena, results),
                              requirements_read(arena, grid->design, policy),
                              about->trace.synthetic,
                              copy_texts(arena, about->assumptions),
                              copy_texts(arena, about->warnings),
                              copy_text(arena, about->validation.verdict),
                              copy_text(arena, about->validation.caution),
                              {cJSON_IsNumber(node_gpus) ? node_gpus->valueint : 0,
                               arena_text(arena, about->unit), copy_text(arena, about->currency)},
                              about->replicas,
                              json_flag(policy, "oracle")};
    arena_destroy(scratch);
    for (size_t i = 0; i < grid->columns.count; i++) {
        const cJSON *item = figure_at(policy, grid->columns.items[i]);
        figures->values[i] = cJSON_GetNumberValue(item);
        figures->present[i] = cJSON_IsNumber(item) || cJSON_IsNull(item);
    }
    return figures;
}

static void resume(struct arena *arena, const struct grid *grid, const char *folder,
                   struct cell *cell)
{
    fsim_error ignored;
    struct json_reader reader = {.arena = arena_child(arena), .error = &ignored};
    const char *key = json_reader_load(&reader, path_of(reader.arena, folder, cell))
                          ? json_text(reader.root, "cell")
                          : NULL;
    if (key && !strcmp(key, cell->key) && cJSON_GetArraySize(json_get(reader.root, "policies")))
        cell->figures = figures_of(arena, grid, reader.root);
    arena_destroy(reader.arena);
}

cell_list cells_resume(struct arena *arena, struct grid *grid, struct shard shard,
                       const char *folder)
{
    cell_list pending = {0};
    for (struct cell *cell = grid->cells.items; cell < grid->cells.items + grid->cells.count;
         cell++) {
        if (cell != cell->first || cell->number % shard.count != shard.index)
            continue;
        if (folder && !cell->figures)
            resume(arena, grid, folder, cell);
        if (!cell->figures)
            PUSH(arena, pending, cell);
    }
    return pending;
}

static double owner_wait_in(const struct comparison *comparison, int64_t replica)
{
    const struct findings *findings = &comparison_replay(comparison, 0, replica)->findings;
    for (size_t i = 0; i < findings->figures.count; i++)
        if (!strcmp(findings->figures.items[i].name, "owner_wait"))
            return findings->figures.items[i].value;
    return NAN;
}

/* Under one name whichever module reports it, and with replicas like a headline figure. */
static void add_owner_wait(struct arena *arena, const struct comparison *comparison, cJSON *policy)
{
    size_t count = (size_t)comparison->study->replicas;
    json_add_number(policy, "owner_wait", owner_wait_in(comparison, 0));
    if (!count)
        return;
    double *samples = NEW_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++)
        samples[i] = owner_wait_in(comparison, (int64_t)i + 1);
    struct estimate estimate = versus_estimate(samples, count);
    cJSON *object = json_add_object(json_get(policy, "replicas"), "owner_wait");
    json_add_number(object, "mean", estimate.mean);
    json_add_number(object, "low", estimate.low);
    json_add_number(object, "high", estimate.high);
}

/* With nothing in it that the key does not stand for, such as a path or a label. */
static const char *cell_text(struct arena *arena, const struct grid *grid, const struct cell *cell,
                             const struct comparison *comparison, fsim_error *error)
{
    cJSON *results = results_document(arena, comparison);
    if (cell->is_baseline && !validation_summarize(arena, comparison, results, error))
        return NULL;
    cJSON *policy = json_get(results, "policies")->child;
    json_add_text(results, "cell", cell->key);
    json_add_number(results, "node_gpus", action_site_of(comparison->study).node_gpus);
    json_add_number(policy, "yearly_cost", measure_yearly_cost(policy));
    add_owner_wait(arena, comparison, policy);
    cJSON *input;
    cJSON_ArrayForEach (input, json_get(results, "inputs"))
        cJSON_DeleteItemFromObjectCaseSensitive(input, "path");
    if (!grid->keeps_users)
        cJSON_DeleteItemFromObjectCaseSensitive(policy, "by_user");
    return arena_format(arena, "%s\n", json_print(arena, results));
}

static bool shares_inputs(const struct cell *a, const struct cell *b)
{
    return a->trace == b->trace && a->cluster == b->cluster;
}

static const char *replay_cell(struct arena *arena, const struct batch *batch,
                               const struct cell *cell, fsim_error *error)
{
    const struct design *design = batch->grid->design;
    size_t leader = 0;
    while (!shares_inputs(batch->leaders.items[leader], cell))
        leader++;
    struct study study = batch->studies[leader];
    struct stack stack = *cell->stack;
    struct policy_set alone = {{&stack, 1}};
    stack.label = "cell";
    study.seed = design->seeds.items[cell->seed];
    study.loads = design->loads.items[cell->load];
    study.threads = 1 + (batch->threads - 1) / (int64_t)batch->count;
    const struct comparison *comparison =
        demand_scale(arena, &study, 1, error)
            ? compare_run(arena, &study, &alone, NULL, NULL, error)
            : NULL;
    return comparison ? cell_text(arena, batch->grid, cell, comparison, error) : NULL;
}

static bool blame_cell(struct arena *arena, const struct grid *grid, const struct cell *cell,
                       fsim_error *error)
{
    const char *scenario = grid_scenario_name(arena, grid, cell);
    return error_prefix(error, "%.200s%s%.200s: ", grid->variants.items[cell->variant].name,
                        *scenario ? ", " : "", scenario);
}

/* Its figures are read from its text, which rounds them, as they are when it is resumed. */
static bool run_cell(void *context, size_t index, struct arena *arena, fsim_error *error)
{
    struct running *running = context;
    const struct batch *batch = &running->batch;
    struct cell *cell = batch->cells[index];
    struct arena *passing = arena_child(arena);
    const char *text = replay_cell(passing, batch, cell, error);
    if (!text)
        return blame_cell(arena, batch->grid, cell, error);
    if (batch->folder && !output_save(passing, path_of(passing, batch->folder, cell), text, error))
        return false;
    cell->figures = figures_of(arena, batch->grid, json_own(passing, cJSON_Parse(text)));
    arena_destroy(passing);
    atomic_fetch_add(&running->done, 1);
    return true;
}

static bool load_study(void *context, size_t index, struct arena *arena, fsim_error *error)
{
    const struct batch *batch = &((struct running *)context)->batch;
    const struct design *design = batch->grid->design;
    const struct cell *cell = batch->leaders.items[index];
    settings given = grid_options(arena, design, cell->trace, cell->cluster);
    struct study *study = &batch->studies[index];
    settings_add(arena, &given, "policy", cell->spelling); /* a sweep names its own */
    return study_load(arena, &design->traces.items[cell->trace].paths, &given, study, error) &&
           grid_check_unchanged(arena, batch->grid, cell, study, error);
}

static void gather(struct arena *scratch, struct batch *batch, size_t left)
{
    for (; batch->count < left; batch->count++) {
        const struct cell *cell = batch->cells[batch->count];
        if (batch->count && shares_inputs(batch->cells[batch->count - 1], cell))
            continue;
        if (batch->count >= (size_t)batch->threads)
            break;
        PUSH(scratch, batch->leaders, cell);
    }
    batch->studies = NEW_ARRAY(scratch, struct study, batch->leaders.count);
}

static void show_progress(void *context)
{
    struct running *running = context;
    running->progress->show(running->progress->context,
                            (double)atomic_load(&running->done) / (double)running->total);
}

static bool run_batch(struct arena *arena, struct running *running, size_t left, fsim_error *error)
{
    struct batch *batch = &running->batch;
    struct arena *scratch = arena_child(arena);
    gather(scratch, batch, left);
    struct parallel_work loading = {batch->leaders.count, batch->threads, running, load_study};
    struct parallel_work replaying = {batch->count, batch->threads, running, run_cell,
                                      running->progress ? show_progress : NULL};
    bool ran = parallel_run(scratch, &loading, error) && parallel_run(arena, &replaying, error);
    arena_destroy(scratch);
    return ran;
}

bool cells_run(struct arena *arena, const struct grid *grid, const cell_list *cells,
               const char *folder, int threads, const struct progress *progress, fsim_error *error)
{
    struct running running = {.progress = progress, .total = cells->count};
    for (size_t begun = 0; begun < cells->count; begun += running.batch.count) {
        running.batch = (struct batch){grid, folder, cells->items + begun, .threads = threads};
        if (!run_batch(arena, &running, cells->count - begun, error))
            return false;
    }
    return true;
}
