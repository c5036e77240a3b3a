#include "traces/telemetry/nvidia_smi.h"

#include "base/datetime.h"
#include "traces/table/dialect.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { GPU_UTIL, MEMORY_UTIL, MEMORY_USED };

static const struct {
    const char *name, *name_with_unit;
    enum figure figure;
    double unit;
} COLUMNS[] = {
    [GPU_UTIL] = {"utilization.gpu", "utilization.gpu [%]", FIGURE_GPU_UTIL, 1},
    [MEMORY_UTIL] = {"utilization.memory", "utilization.memory [%]", FIGURE_MEM_BW, 1},
    [MEMORY_USED] = {"memory.used", "memory.used [MiB]", FIGURE_GPU_MEM_GB, 0x1p-10},
};

struct heading smi_heading(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
        if (column_names_match(COLUMNS[i].name, name) ||
            column_names_match(COLUMNS[i].name_with_unit, name))
            return (struct heading){FIELD_FIRST_FIGURE + (int)COLUMNS[i].figure, 0,
                                    COLUMNS[i].unit};
    return (struct heading){.field = -1};
}

bool smi_is_excuse(const char *cell)
{
    return *cell == '[' || text_starts_with(cell, "ERR!");
}

static bool is_timestamp(const char *cell)
{
    struct calendar calendar = {.order = ORDER_DAY_FIRST};
    fsim_time time;
    fsim_error error;
    return calendar_read(&calendar, cell, &time, &error) && calendar.dates;
}

static bool is_memory(const char *cell)
{
    return !strcasecmp(cell + strspn(cell, "0123456789 "), "MiB");
}

/* Used, free and total memory look alike. The first is taken for the used, but not if it is the
 * largest, which the total is, and the free on a GPU at rest. */
static bool is_memory_used(const text_list *row, size_t first)
{
    bool alone = true;
    for (size_t i = first + 1; i < row->count; i++)
        if (is_memory(row->items[i])) {
            if (strtod(row->items[i], NULL) > strtod(row->items[first], NULL))
                return true;
            alone = false;
        }
    return alone;
}

struct seen {
    int percentages, memories;
    bool time, index;
};

/* A bare number after the measurements is a temperature or the like, and no index. */
static const char *guess_column(const text_list *row, size_t at, struct seen *seen)
{
    const char *cell = row->items[at];
    if (text_ends_with(cell, "%"))
        return seen->percentages++ > MEMORY_UTIL ? "" : COLUMNS[seen->percentages - 1].name;
    if (is_memory(cell))
        return !seen->memories++ && is_memory_used(row, at) ? COLUMNS[MEMORY_USED].name : "";
    if (text_starts_with(cell, "GPU-"))
        return "uuid";
    if (!seen->time && is_timestamp(cell)) {
        seen->time = true;
        return "timestamp";
    }
    bool is_index = strlen(cell) == 1 && *cell >= '0' && *cell <= '9' && !seen->index &&
                    !seen->percentages && !seen->memories;
    seen->index |= is_index;
    return is_index ? "index" : strchr(cell, ':') && strchr(cell, '.') ? "pci.bus_id" : "";
}

text_list smi_guess_columns(struct arena *arena, const text_list *row)
{
    text_list names = {0};
    struct seen seen = {0};
    for (size_t at = 0; at < row->count; at++) {
        /* It may be utilization.gpu, and then the next percentage is not. */
        if (!seen.percentages && smi_is_excuse(row->items[at]))
            return (text_list){0};
        PUSH(arena, names, guess_column(row, at, &seen));
    }
    return seen.time && seen.percentages ? names : (text_list){0};
}

/* sm is utilization.gpu, and no activity of the SMs. The last two come with --gpm-metrics. */
static const struct meaning DMON_COLUMNS[] = {
    {"utilization.gpu", "sm"},  {"utilization.memory", "mem"},  {"memory.used", "fb"},
    {"sm_active", "smutil", 1}, {"tensor_active", "mmaact", 1},
};

bool dmon_knows(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(DMON_COLUMNS); i++)
        if (column_names_match(DMON_COLUMNS[i].column, name))
            return true;
    return false;
}

/* pmon has the same names and a pid, for rows that are of one process. */
bool dmon_is_header(const text_list *names)
{
    const struct dialect header = {.names = *names};
    return dialect_column(&header, "gpu") >= 0 && dialect_column(&header, "pid") < 0 &&
           ((dialect_column(&header, "sm") >= 0 && dialect_column(&header, "mem") >= 0) ||
            (dialect_column(&header, "fb") >= 0 && dialect_column(&header, "bar1") >= 0) ||
            dialect_column(&header, "smutil") >= 0);
}

bool dmon_is_units(const char *time)
{
    return column_names_match(time, "HH:MM:SS") || column_names_match(time, "YYYYMMDD");
}

const renaming *dmon_renaming(struct arena *arena, const renaming *given)
{
    renaming *entries = NEW(arena, renaming);
    for (size_t i = 0; i < given->count; i++)
        PUSH(arena, *entries, given->items[i]);
    for (size_t i = 0; i < COUNT_OF(DMON_COLUMNS); i++)
        PUSH(arena, *entries, DMON_COLUMNS[i]);
    return entries;
}
