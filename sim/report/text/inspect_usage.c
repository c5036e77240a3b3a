/* The sections of inspect_text that show groups of jobs. */
#include "base/number.h"
#include "report/text/inspect_page.h"

#include <math.h>

enum shown_as { AS_COUNT, AS_HOURS, AS_SHARE, AS_GB, AS_SECONDS };

/* Tables of these end with one that has no key. */
struct column {
    const char *key, *heading;
    enum shown_as unit;
    const char *legend; /* or NULL */
};

static const struct column WAIT_COLUMNS[] = {
    {"jobs", "jobs", AS_COUNT}, {"mean", "mean", AS_SECONDS},   {"p50", "median", AS_SECONDS},
    {"p95", "p95", AS_SECONDS}, {"max", "longest", AS_SECONDS}, {0},
};

static const struct column OUTCOME_COLUMNS[] = {
    {"jobs", "jobs", AS_COUNT},
    {"gpu_hours", "GPU-hours", AS_HOURS},
    {"share", "share", AS_SHARE},
    {"busy", "busy", AS_SHARE},
    {0},
};

static const struct column USE_COLUMNS[] = {
    {"jobs", "jobs", AS_COUNT},
    {"gpu_hours", "GPU-hours", AS_HOURS},
    {"coverage", "measured", AS_SHARE, "the share of the GPU-hours whose use was measured"},
    {"busy", "busy", AS_SHARE, "the share of the measured GPU-hours that was busy"},
    {"idle_gpu_hours", "idle", AS_HOURS, "the measured GPU-hours that were not"},
    {"gpus_used", "GPUs", AS_SHARE, "the share of a job's GPUs that did any work"},
    {"gpu_mem_gb", "GPU GB", AS_GB, "a job's peak memory on one GPU"},
    {"gpu_memory_used", "of GPU", AS_SHARE, "that peak, as a share of the GPU's memory"},
    {"host_memory_used", "RAM", AS_SHARE, "peak host memory, as a share of the request"},
    {"time_limit_used", "time", AS_SHARE, "run time, as a share of the limit"},
    {0},
};

/* A table with a row for each group, and the columns that the whole trace has a figure for. */
struct group_table {
    struct inspect_page *page;
    const char *part; /* of a group, that holds the figures; or NULL */
    VECTOR(const struct column *) columns;
    struct text_table *text;
};

static const cJSON *use_part(const struct inspect_page *page, const char *key)
{
    return json_get(json_get(page->document, "use"), key);
}

static double figure_of(const struct group_table *table, const cJSON *group, const char *key)
{
    return json_number(table->part ? json_get(group, table->part) : group, key);
}

static struct group_table table_create(struct inspect_page *page, const struct column *columns,
                                       const char *part)
{
    struct group_table table = {page, part};
    text_buffer layout = {0};
    text_append(page->arena, &layout, "l");
    for (; columns->key; columns++)
        if (!isnan(figure_of(&table, use_part(page, "overall"), columns->key))) {
            PUSH(page->arena, table.columns, columns);
            text_append(page->arena, &layout, "r");
        }
    table.text = text_table_create(page->arena, layout.items);
    return table;
}

static void add_headings(const struct group_table *table, const char *first)
{
    text_table_cell(table->text, "%s", first);
    for (size_t i = 0; i < table->columns.count; i++)
        text_table_cell(table->text, "%s", table->columns.items[i]->heading);
}

static void add_blank_row(const struct group_table *table, const char *first)
{
    for (size_t i = 0; i <= table->columns.count; i++)
        text_table_cell(table->text, "%s", i ? "" : first);
}

static void add_row(const struct group_table *table, const char *name, const cJSON *group)
{
    text_table_cell(table->text, "%s", *name ? name : "(none)");
    for (size_t i = 0; i < table->columns.count; i++) {
        enum shown_as unit = table->columns.items[i]->unit;
        double figure = figure_of(table, group, table->columns.items[i]->key);
        if (unit == AS_SHARE)
            text_table_share(table->text, figure);
        else if (unit == AS_SECONDS)
            text_table_duration(table->text, figure);
        else
            text_table_number(table->text, figure,
                              unit == AS_HOURS ? inspect_page_decimals(table->page)
                                               : unit == AS_GB);
    }
}

static void add_groups(const struct group_table *table, const cJSON *groups, int most)
{
    int left = cJSON_GetArraySize(groups) - most;
    for (const cJSON *group = groups->child; group && most--; group = group->next)
        add_row(table, group->string, group);
    if (left > 0)
        add_blank_row(table, arena_format(table->page->arena, "(%d more)", left));
}

/* A single group would only repeat the whole. */
static void add_grouping(const struct group_table *table, const char *key, const char *heading,
                         int most)
{
    const cJSON *groups = use_part(table->page, key);
    if (cJSON_GetArraySize(groups) < 2)
        return;
    add_blank_row(table, "");
    add_headings(table, heading);
    add_groups(table, groups, most);
}

static void show_waits(struct inspect_page *page)
{
    const cJSON *overall = use_part(page, "overall");
    inspect_page_heading(page, "Recorded waits");
    if (json_number(json_get(overall, "wait"), "jobs") == 0) {
        inspect_page_say(page, "No job has a recorded start.");
        return;
    }
    struct group_table table = table_create(page, WAIT_COLUMNS, "wait");
    add_headings(&table, "");
    add_row(&table, "all jobs", overall);
    add_grouping(&table, "by_size", "GPUs", INT32_MAX);
    add_grouping(&table, "by_class", "class", INT32_MAX);
    add_grouping(&table, "by_partition", "partition", page->top);
    add_grouping(&table, "by_team", "team", page->top);
    inspect_page_table(page, table.text);
}

static void show_split(struct inspect_page *page)
{
    if (page->split->all.total == 0)
        return;
    inspect_page_heading(page, "What the cluster had while jobs waited");
    wait_split_print(page->arena, page->split, page->top, INSPECT_INDENT, &page->text);
}

static void show_outcomes(struct inspect_page *page)
{
    const cJSON *outcomes = use_part(page, "by_outcome");
    if (cJSON_GetArraySize(outcomes) == 1 && json_get(outcomes, "not stated"))
        return;
    inspect_page_heading(page, "Recorded outcomes");
    struct group_table table = table_create(page, OUTCOME_COLUMNS, NULL);
    add_headings(&table, "");
    add_groups(&table, outcomes, INT32_MAX);
    inspect_page_table(page, table.text);
}

static void show_legend(const struct group_table *table)
{
    struct inspect_page *page = table->page;
    const cJSON *jobs_with = json_get(use_part(page, "overall"), "jobs_with");
    const char *gap = "\n";
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = table->columns.items[i];
        if (!column->legend)
            continue;
        double jobs = json_number(jobs_with, column->key);
        text_append(page->arena, &page->text, "%s  %-10s%s", gap, column->heading, column->legend);
        if (!isnan(jobs))
            text_append(page->arena, &page->text, "; known for %s of the jobs",
                        number_grouped(jobs, 0).text);
        text_append(page->arena, &page->text, "\n");
        gap = "";
    }
}

static void show_requests(struct inspect_page *page)
{
    const cJSON *overall = use_part(page, "overall");
    inspect_page_heading(page, "Requested against measured");
    /* There is room for one measure of size: GPU-hours, or jobs if there are none. */
    bool has_gpus = json_number(overall, "gpu_hours") > 0;
    struct group_table table = table_create(page, USE_COLUMNS + has_gpus, NULL);
    add_headings(&table, "");
    add_row(&table, "all jobs", overall);
    add_grouping(&table, "by_class", "class", INT32_MAX);
    add_grouping(&table, "by_partition", "partition", page->top);
    add_grouping(&table, "by_team", "team", page->top);
    add_grouping(&table, "by_user", "user", page->top);
    inspect_page_table(page, table.text);
    show_legend(&table);
    double unrequested = json_number(overall, "unrequested_gpu_hours");
    if (unrequested > 0)
        inspect_page_say(page,
                         "Jobs were given %s GPU-hours beyond their requests, as by --exclusive.",
                         number_grouped(unrequested, inspect_page_decimals(page)).text);
}

static void add_holder(const struct inspect_page *page, const cJSON *job, struct text_table *table)
{
    double gpus = json_number(job, "gpus");
    text_table_cell(table, "%s", json_text(job, "job_id"));
    text_table_cell(table, "%s", json_text(job, "user"));
    text_table_number(table, gpus, gpus == floor(gpus) ? 0 : 2);
    text_table_duration(table, json_number(job, "duration"));
    text_table_share(table, json_number(job, "busy"));
    text_table_number(table, json_number(job, "idle_gpu_hours"), inspect_page_decimals(page));
    text_table_cell(table, "%s", json_text(job, "cause"));
}

static void show_holders(struct inspect_page *page)
{
    const cJSON *job = use_part(page, "idle_holders")->child;
    if (!job)
        return;
    inspect_page_heading(page, "The jobs that held the most idle GPU-hours");
    struct text_table *table = text_table_create(page->arena, "llrrrrl");
    text_table_headings(table, "job|user|GPUs|ran|busy|idle|likely cause");
    for (int shown = 0; job && shown < page->top; job = job->next, shown++)
        add_holder(page, job, table);
    inspect_page_table(page, table);
}

void inspect_page_use(struct inspect_page *page)
{
    show_waits(page);
    show_split(page);
    show_outcomes(page);
    show_requests(page);
    show_holders(page);
}
