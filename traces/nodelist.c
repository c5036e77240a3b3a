#include "traces/nodelist.h"

#include "base/error.h"
#include "base/hostlist.h"
#include "base/limits.h"

enum { MOST_NODES_A_JOB = 1000 };

static bool count_names(struct arena *arena, const char *list, size_t *count, fsim_error *error)
{
    struct arena *scratch = arena_child(arena);
    bool counted = hostlist_count(scratch, list, count, error);
    arena_destroy(scratch);
    return counted;
}

static bool check_total(struct arena *scratch, const struct trace *trace, int column,
                        fsim_error *error)
{
    const struct text_column *lists = &trace->text_columns.items[column];
    if (!lists->values.count)
        return true;
    size_t *counts = NEW_ARRAY(scratch, size_t, names_count(trace->texts));
    size_t total = 0;
    for (size_t job = 0; job < lists->values.count; job++) {
        int list = lists->values.items[job];
        if (list && !counts[list] &&
            !count_names(scratch, names_text(trace->texts, list), &counts[list], error))
            return error_prefix(error, "job '%.100s': ", trace->jobs.items[job].id);
        total += counts[list];
    }
    return total <= MAX_NODES + MOST_NODES_A_JOB * trace->jobs.count ||
           error_input(error, "the node lists pass the limit of %d names a job, on average",
                       MOST_NODES_A_JOB);
}

bool node_lists_check(struct arena *arena, const struct trace *trace, fsim_error *error)
{
    static const int COLUMNS[] = {TEXT_NODE_LIST, TEXT_REQUIRED_NODES, TEXT_EXCLUDED_NODES};
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        struct arena *scratch = arena_child(arena);
        bool within = check_total(scratch, trace, COLUMNS[i], error);
        arena_destroy(scratch);
        if (!within)
            return error_remedy(error, "check the column, or ignore it with --map %s=",
                                trace->text_columns.items[COLUMNS[i]].name);
    }
    return true;
}
