/* The sections of inspect_text that show groups of jobs. */
#include "base/number.h"
#include "report/text/inspect_page.h"

#include <math.h>

enum shown_as { AS_COUNT, AS_HOURS, AS_SHARE, AS_GB, AS_SECONDS };

/* Tables of these end with one that has no heading. */
struct column {
    enum use_figure figure;
    const char *heading;
    enum shown_as unit;
    const char *legend; /* or NULL */
};

static const struct column WAIT_COLUMNS[] = {
    {USE_WAIT_JOBS, "jobs", AS_COUNT},     {USE_WAIT_MEAN, "mean", AS_SECONDS},
    {USE_WAIT_P50, "median", AS_SECONDS},  {USE_WAIT_P95, "p95", AS_SECONDS},
    {USE_WAIT_MAX, "longest", AS_SECONDS}, {0},
};

static const struct column OUTCOME_COLUMNS[] = {
    {USE_JOBS, "jobs", AS_COUNT},
    {USE_GPU_HOURS, "GPU-hours", AS_HOURS},
    {USE_SHARE, "share", AS_SHARE},
    {USE_BUSY, "busy", AS_SHARE},
    {0},
};

static const struct column USE_COLUMNS[] = {
    {USE_JOBS, "jobs", AS_COUNT},
    {USE_GPU_HOURS, "GPU-hours", AS_HOURS},
    {USE_COVERAGE, "measured", AS_SHARE, "the share of the GPU-hours whose use was measured"},
    {USE_BUSY, "busy", AS_SHARE, "the share of the measured GPU-hours that was busy"},
    {USE_IDLE_HOURS, "idle", AS_HOURS, "the measured GPU-hours that were not"},
    {USE_GPUS_USED, "GPUs", AS_SHARE, "the share of a job's GPUs that did any work"},
    {USE_GPU_MEM_GB, "GPU GB", AS_GB, "a job's peak memory on one GPU"},
    {USE_GPU_MEMORY, "of GPU", AS_SHARE, "that peak, as a share of the GPU's memory"},
    {USE_HOST_MEMORY, "RAM", AS_SHARE, "peak host memory, as a share of the request"},
    {USE_TIME_LIMIT, "time", AS_SHARE, "run time, as a share of the limit"},
    {0},
};

static const struct column BRIEF_COLUMNS[] = {
    {USE_JOBS, "jobs", AS_COUNT},
    {USE_GPU_HOURS, "GPU-hours", AS_HOURS},
    {USE_COVERAGE, "measured", AS_SHARE},
    {USE_BUSY, "busy", AS_SHARE},
    {USE_IDLE_HOURS, "hours not busy", AS_HOURS},
    {USE_WAIT_MEAN, "mean wait", AS_SECONDS},
    {USE_WAIT_P95, "p95 wait", AS_SECONDS},
    {0},
};

/* A table with a row for each group, and the columns that the whole trace has a figure for. */
struct group_table {
    struct inspect_page *page;
    VECTOR(const struct column *) columns;
    struct text_table *text;
};

static struct group_table table_create(struct inspect_page *page, const struct column *columns)
{
    struct group_table table = {page};
    text_buffer layout = {0};
    text_append(page->arena, &layout, "l");
    for (; columns->heading; columns++)
        if (!isnan(page->found->use->overall.figures[columns->figure])) {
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

static void add_row(const struct group_table *table, const char *name,
                    const struct use_result *group)
{
    text_table_cell(table->text, "%s", *name ? name : "(none)");
    for (size_t i = 0; i < table->columns.count; i++) {
        enum shown_as unit = table->columns.items[i]->unit;
        double figure = group->figures[table->columns.items[i]->figure];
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

static void add_groups(const struct group_table *table, enum dimension by, int most)
{
    const use_results *groups = &table->page->found->use->groups[by];
    int left = (int)groups->count - most;
    for (size_t i = 0; i < groups->count && i < (size_t)most; i++)
        add_row(table, groups->items[i].name, &groups->items[i]);
    if (left > 0)
        add_blank_row(table, arena_format(table->page->arena, "(%d more)", left));
}

/* A single group would only repeat the whole. */
static void add_grouping(const struct group_table *table, enum dimension by, const char *heading,
                         int most)
{
    if (table->page->found->use->groups[by].count < 2)
        return;
    add_blank_row(table, "");
    add_headings(table, heading);
    add_groups(table, by, most);
}

static void show_waits(struct inspect_page *page)
{
    const struct use_result *overall = &page->found->use->overall;
    inspect_page_heading(page, "Recorded waits");
    if (overall->figures[USE_WAIT_JOBS] == 0) {
        inspect_page_say(page, "No job has a recorded start.");
        return;
    }
    struct group_table table = table_create(page, WAIT_COLUMNS);
    add_headings(&table, "");
    add_row(&table, "all jobs", overall);
    add_grouping(&table, BY_SIZE, "GPUs", INT32_MAX);
    add_grouping(&table, BY_CLASS, "class", INT32_MAX);
    add_grouping(&table, BY_PARTITION, "partition", page->top);
    add_grouping(&table, BY_TEAM, "team", page->top);
    inspect_page_table(page, table.text);
}

static void show_split(struct inspect_page *page)
{
    if (page->found->subject->split.all.total == 0)
        return;
    inspect_page_heading(page, "What the cluster had while jobs waited");
    wait_split_print(page->arena, &page->found->subject->split, page->top, INSPECT_INDENT,
                     &page->text);
}

static void show_outcomes(struct inspect_page *page)
{
    if (!page->found->use->states_outcomes)
        return;
    inspect_page_heading(page, "Recorded outcomes");
    struct group_table table = table_create(page, OUTCOME_COLUMNS);
    add_headings(&table, "");
    add_groups(&table, BY_OUTCOME, INT32_MAX);
    inspect_page_table(page, table.text);
}

static void show_legend(const struct group_table *table)
{
    struct inspect_page *page = table->page;
    const char *gap = "\n";
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = table->columns.items[i];
        if (!column->legend)
            continue;
        double jobs = page->found->use->overall.jobs_with[column->figure];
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
    const struct use_result *overall = &page->found->use->overall;
    inspect_page_heading(page, "Requested against measured");
    /* There is room for one measure of size: GPU-hours, or jobs if there are none. */
    bool has_gpus = overall->figures[USE_GPU_HOURS] > 0;
    struct group_table table = table_create(page, USE_COLUMNS + has_gpus);
    add_headings(&table, "");
    add_row(&table, "all jobs", overall);
    add_grouping(&table, BY_CLASS, "class", INT32_MAX);
    add_grouping(&table, BY_PARTITION, "partition", page->top);
    add_grouping(&table, BY_TEAM, "team", page->top);
    add_grouping(&table, BY_USER, "user", page->top);
    inspect_page_table(page, table.text);
    show_legend(&table);
    double unrequested = overall->figures[USE_UNREQUESTED_HOURS];
    if (unrequested > 0)
        inspect_page_say(page,
                         "Jobs were given %s GPU-hours beyond their requests, as by --exclusive.",
                         number_grouped(unrequested, inspect_page_decimals(page)).text);
}

static void add_holder(const struct inspect_page *page, const struct idle_holder *job,
                       struct text_table *table)
{
    text_table_cell(table, "%s", job->job_id);
    text_table_cell(table, "%s", job->user);
    text_table_number(table, job->gpus, job->gpus == floor(job->gpus) ? 0 : 2);
    text_table_duration(table, job->duration);
    text_table_share(table, job->busy);
    text_table_number(table, job->idle_gpu_hours, inspect_page_decimals(page));
    text_table_cell(table, "%s", job->cause);
}

static void show_holders(struct inspect_page *page)
{
    const idle_holders *holders = &page->found->use->holders;
    if (!holders->count)
        return;
    inspect_page_heading(page, "The jobs that held the most idle GPU-hours");
    struct text_table *table = text_table_create(page->arena, "llrrrrl");
    text_table_headings(table, "job|user|GPUs|ran|busy|idle|likely cause");
    for (size_t i = 0; i < holders->count && i < (size_t)page->top; i++)
        add_holder(page, &holders->items[i], table);
    inspect_page_table(page, table);
}

void inspect_page_teams(struct inspect_page *page)
{
    struct group_table table = table_create(page, BRIEF_COLUMNS);
    bool has_teams = page->found->use->groups[BY_TEAM].count > 1;
    add_headings(&table, has_teams ? "team" : "");
    add_row(&table, "all jobs", &page->found->use->overall);
    if (has_teams)
        add_groups(&table, BY_TEAM, page->top);
    text_table_print(table.text, 0, &page->text);
}

void inspect_page_use(struct inspect_page *page)
{
    show_waits(page);
    show_split(page);
    show_outcomes(page);
    show_requests(page);
    show_holders(page);
}
