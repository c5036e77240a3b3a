#include "report/files/summary_csv.h"

static void add_paths(struct arena *arena, text_list *paths, const char *parent,
                      const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        PUSH(arena, *paths, arena_format(arena, "%s.%s", parent, names[i]));
}

/* The dotted paths of the figures that it has a column for. */
static text_list summary_paths(struct arena *arena)
{
    static const char *const VERSUS[] = {"difference", "low",   "high",
                                         "verdict",    "weeks", "weeks_held"};
    text_list paths = {0};
    PUSH(arena, paths, "gpus");
    PUSH(arena, paths, "installed_gpu_hours");
    for (int figure = 0; figure <= HEADLINE_UNSERVED; figure++)
        PUSH(arena, paths, FIGURES[figure].path);
    add_paths(arena, &paths, "versus_baseline.wait.mean", VERSUS, COUNT_OF(VERSUS));
    add_paths(arena, &paths, "jobs", COUNT_NAMES, COUNTS);
    add_paths(arena, &paths, "ledger", LEDGER_NAMES, LEDGER_ROWS);
    add_paths(arena, &paths, "wait_reasons", REASON_NAMES, REASON_COUNT);
    return paths;
}

bool summary_csv_write(struct arena *arena, struct output *output, const struct results *results,
                       fsim_error *error)
{
    struct csv_writer *writer = csv_writer_create(arena, output);
    text_list paths = summary_paths(arena);
    csv_put_text(writer, "label");
    for (size_t i = 0; i < paths.count; i++)
        csv_put_text(writer, paths.items[i]);
    csv_put_row(writer, (const char *const[]){"validation.verdict", "stack", NULL});
    EACH_POLICY (results, policy) {
        csv_put_text(writer, policy->label);
        for (size_t i = 0; i < paths.count; i++) {
            const cJSON *item = figure_at(policy->json, paths.items[i]);
            if (cJSON_IsNumber(item))
                csv_put_number(writer, item->valuedouble);
            else
                csv_put_text(writer, cJSON_GetStringValue(item));
        }
        csv_put_text(writer, results->about->validation.verdict);
        csv_put_row(writer, (const char *const[]){policy->stack, NULL});
    }
    return csv_writer_close(writer, error);
}
