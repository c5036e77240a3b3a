#include "report/text/inspect.h"

#include "report/format.h"
#include "report/text/inspect_page.h"

#include <math.h>
#include <string.h>

void inspect_page_heading(struct inspect_page *page, const char *heading)
{
    text_append(page->arena, &page->text, "%s%s\n", page->text.count ? "\n" : "", heading);
}

void inspect_page_say(struct inspect_page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(page->arena, format, arguments);
    va_end(arguments);
    text_paragraph(page->arena, &page->text, "  ", text);
}

void inspect_page_table(struct inspect_page *page, const struct text_table *table)
{
    text_table_print(table, INSPECT_INDENT, &page->text);
}

int inspect_page_decimals(const struct inspect_page *page)
{
    double hours = page->found->about->trace.gpu_hours;
    return hours > 0 ? (hours < 1e5) + (hours < 1e3) + (hours < 10) : 0;
}

static struct number_text whole(double number)
{
    return number_grouped(number, 0);
}

static void show_rows(struct inspect_page *page)
{
    const struct trace_result *trace = &page->found->about->trace;
    inspect_page_heading(page, "What was read");
    inspect_page_say(page, "Rows: %s. Format: %s.%s", whole(trace->rows).text, trace->format,
                     trace->synthetic ? " The trace is synthetic: none of it was measured." : "");
    struct text_table *table = text_table_create(page->arena, "lrrl");
    text_table_headings(table, "|rows|GPU-hours|");
    text_table_cell(table, "jobs");
    text_table_number(table, trace->jobs, 0);
    text_table_number(table, trace->gpu_hours, inspect_page_decimals(page));
    if (trace->left_waiting_jobs > 0)
        text_table_cell(table, "%s of them waited and never started",
                        whole(trace->left_waiting_jobs).text);
    else
        text_table_cell(table, "%s", "");
    for (size_t i = 0; i < trace->fates.count; i++) {
        const struct fate_result *fate = &trace->fates.items[i];
        text_table_cell(table, "%s", fate->fate);
        text_table_number(table, fate->rows, 0);
        text_table_number(table, fate->gpu_hours, inspect_page_decimals(page));
        text_table_cell(table, "%s", fate->cause);
    }
    inspect_page_table(page, table);
}

struct column_names {
    text_list used, renamed, unused; /* the renamed are among the used */
};

static struct column_names name_columns(struct arena *arena, const struct trace *trace)
{
    struct column_names names = {0};
    for (size_t i = 0; i < trace->columns.count; i++) {
        const char *name = text_valid(arena, trace->columns.items[i].name);
        const char *read_as = trace->columns.items[i].read_as;
        if (!read_as) {
            PUSH(arena, names.unused, name);
            continue;
        }
        if (strcmp(name, read_as) != 0) {
            name = arena_format(arena, "%s as %s", name, read_as);
            PUSH(arena, names.renamed, name);
        }
        PUSH(arena, names.used, name);
    }
    return names;
}

static void show_columns(struct inspect_page *page)
{
    struct column_names names = name_columns(page->arena, page->found->subject->trace);
    if (names.used.count)
        inspect_page_say(page, "Columns: %s.", text_join(page->arena, &names.used, "; "));
    if (names.unused.count)
        inspect_page_say(page, "Not used: %s.", text_join(page->arena, &names.unused, ", "));
}

static void show_class_rules(struct inspect_page *page)
{
    const struct trace *trace = page->found->subject->trace;
    if (!trace->class_rules.count)
        return;
    inspect_page_heading(page, "Classes: the first rule that fits, else batch");
    /* A table would cut a long rule short. */
    static const char LEAD[] = "  %-11s %11s %12s  ";
    text_paragraph(page->arena, &page->text,
                   arena_format(page->arena, LEAD, "class", "jobs", "GPU-hours"), "rule");
    for (size_t i = 0; i < trace->class_rules.count; i++) {
        const struct class_rule_use *rule = &trace->class_rules.items[i];
        struct number_text hours = number_grouped(rule->gpu_hours, inspect_page_decimals(page));
        text_paragraph(page->arena, &page->text,
                       arena_format(page->arena, LEAD, CLASS_NAMES[rule->job_class],
                                    whole((double)rule->jobs).text, hours.text),
                       rule->rule);
    }
}

static struct number_text instant(const struct recorded_load *load, double seconds)
{
    return load->window.has_dates ? quantity_date(seconds, TO_THE_MINUTE) : whole(seconds);
}

static void show_load(struct inspect_page *page)
{
    const struct recorded_load *load = &page->found->load;
    inspect_page_heading(page, "Load");
    if (isnan(load->window.from)) {
        inspect_page_say(page, "No job was submitted in the window.");
        return;
    }
    inspect_page_say(page, "Submitted over %s, from %s to %s %s.",
                     duration_rounded(load->window.to - load->window.from).text,
                     instant(load, load->window.from).text, instant(load, load->window.to).text,
                     load->window.has_dates ? "UTC" : "s");
    if (load->mean_gpus > 0)
        inspect_page_say(page, "The work would keep %s %ss allocated for that time.",
                         number_grouped(load->mean_gpus, 1).text, page->found->about->unit);
    if (load->peak_gpus > 0)
        inspect_page_say(page, "As recorded, the jobs held at most %s at once.",
                         whole(load->peak_gpus).text);
    if (load->window.offered_load >= 0)
        inspect_page_say(page, "Offered load: %s%% of the %scluster's %s %ss.",
                         number_grouped(100 * load->window.offered_load, 1).text,
                         load->cluster_inferred ? "inferred " : "", whole(load->cluster_gpus).text,
                         page->found->about->unit);
    else if (load->mean_gpus > 0)
        inspect_page_say(page, "For the offered load, give a cluster file that has GPUs (-c).");
}

static void show_signals(struct inspect_page *page)
{
    const struct trace_result *trace = &page->found->about->trace;
    const signal_results *signals = &page->found->signals;
    inspect_page_heading(page, "Coverage of each signal");
    if (page->found->use->overall.figures[USE_MEASURED_HOURS] == 0)
        inspect_page_say(page,
                         "No job has a mean %s, so busy cannot be told from idle. Join "
                         "telemetry with --usage%s.",
                         trace->signal,
                         strcmp(trace->format, "sacct") ? ""
                                                        : ", or export jobstats' AdminComment");
    if (!signals->count)
        return;
    struct text_table *table = text_table_create(page->arena, "lrrrl");
    text_table_headings(table, "signal|GPU-hours|coverage|mean|");
    for (size_t i = 0; i < signals->count; i++) {
        const struct signal_result *signal = &signals->items[i];
        bool is_percent = !text_ends_with(signal->name, "_gb") && !strstr(signal->name, "used");
        text_table_cell(table, "%s", signal->name);
        text_table_number(table, signal->gpu_hours, inspect_page_decimals(page));
        text_table_share(table, signal->coverage);
        if (is_percent)
            text_table_share(table, signal->mean / 100);
        else
            text_table_number(table, signal->mean, 1);
        bool chosen = !strcmp(signal->name, trace->signal);
        text_table_cell(table, "%s", chosen ? "counts as busy" : "");
    }
    inspect_page_table(page, table);
}

static void show_telemetry(struct inspect_page *page)
{
    const struct telemetry_result *usage = &page->found->about->trace.telemetry;
    if (isnan(usage->samples))
        return;
    int decimals = inspect_page_decimals(page);
    inspect_page_heading(page, "Telemetry");
    inspect_page_say(page, "Of %s samples, %s were joined, %s duplicate and %s ambiguous.",
                     whole(usage->samples).text, whole(usage->joined).text,
                     whole(usage->duplicate).text, whole(usage->ambiguous).text);
    inspect_page_say(page, "They reach %s of the jobs, and cover %s of their %s GPU-hours.",
                     whole(usage->jobs).text,
                     number_grouped(usage->covered_gpu_hours, decimals).text,
                     number_grouped(usage->job_gpu_hours, decimals).text);
    struct text_table *table = text_table_create(page->arena, "lrl");
    for (size_t i = 0; i < usage->fates.count; i++) {
        text_table_cell(table, "%s", usage->fates.items[i].fate);
        text_table_number(table, usage->fates.items[i].rows, 0);
        text_table_cell(table, "%s", usage->fates.items[i].cause);
    }
    inspect_page_table(page, table);
}

static void show_judgements(struct inspect_page *page)
{
    inspect_page_heading(page, "What these inputs can judge");
    for (size_t i = 0; i < page->found->can_judge.count; i++) {
        const struct answerable *entry = &page->found->can_judge.items[i];
        text_paragraph(page->arena, &page->text,
                       arena_format(page->arena, "  %-18s %-8s", entry->question, entry->verdict),
                       entry->reason);
    }
}

static void note_fates(struct text_view *view, const struct inspect_page *page)
{
    const fate_results *fates = &page->found->about->trace.fates;
    for (const struct fate_result *fate = fates->items; fate < fates->items + fates->count; fate++)
        if (strcmp(fate->fate, "merged") != 0)
            TEXT_NOTE(
                view, "%s%s %s %s: %s.", quantity_of(page->arena, UNIT_COUNT, fate->rows, "row"),
                fate->gpu_hours > 0 ? arena_format(page->arena, " (%s)",
                                                   quantity_hours(page->arena, fate->gpu_hours,
                                                                  page->found->about->unit))
                                    : "",
                fate->rows == 1 ? "was" : "were", fate->fate, fate->cause);
}

/* In a table of the user's own, a column that was misread or passed over changes every answer. */
static void note_columns(struct text_view *view, const struct inspected *found)
{
    if (strcmp(found->about->trace.format, "csv") != 0)
        return;
    struct column_names names = name_columns(view->arena, found->subject->trace);
    if (names.renamed.count)
        TEXT_NOTE(view, "Columns that were read under another name: %s.",
                  text_join(view->arena, &names.renamed, "; "));
    if (names.unused.count)
        TEXT_NOTE(view, "Columns that were not used: %s.",
                  text_join(view->arena, &names.unused, ", "));
}

static void note_judgements(struct text_view *view, const struct inspected *found)
{
    text_list lacking = {0};
    for (size_t i = 0; i < found->can_judge.count; i++)
        if (!strcmp(found->can_judge.items[i].verdict, "no"))
            PUSH(view->arena, lacking, found->can_judge.items[i].question);
    if (lacking.count && !text_view_shows(view, "what each policy needs"))
        TEXT_NOTE(view, "These inputs cannot judge: %s.", text_join(view->arena, &lacking, ", "));
}

static void show_answer(struct inspect_page *page)
{
    struct answer answer = answer_of_inspection(page->arena, page->found);
    text_paragraph(page->arena, &page->text, "", arena_format(page->arena, "%s.", answer.headline));
    for (size_t i = 0; i < answer.cautions.count; i++)
        text_paragraph(page->arena, &page->text, "", answer.cautions.items[i]);
    text_append(page->arena, &page->text, "\n");
    text_paragraph(page->arena, &page->text, "", answer.setting);
    for (size_t i = 0; i < answer.parts.count; i++)
        text_paragraph(page->arena, &page->text, "",
                       arena_format(page->arena, "%s: %s", answer.parts.items[i].topic,
                                    answer.parts.items[i].text.items));
}

static void show_brief(struct text_view *view, struct inspect_page *page)
{
    double left_waiting = page->found->about->trace.left_waiting_jobs;
    text_append(page->arena, &page->text, "\n");
    inspect_page_teams(page);
    text_view_shows(view, "the use and waits of other groups");
    if (left_waiting > 0)
        TEXT_NOTE(view, "%s waited and never started. The figures above leave those out.",
                  quantity_of(page->arena, UNIT_COUNT, left_waiting, "more job"));
    note_fates(view, page);
    note_columns(view, page->found);
    note_judgements(view, page->found);
}

static void show_details(struct inspect_page *page)
{
    show_rows(page);
    show_columns(page);
    if (page->found->about->trace.jobs == 0)
        return;
    show_class_rules(page);
    show_load(page);
    show_signals(page);
    show_telemetry(page);
    inspect_page_use(page);
    show_judgements(page);
}

const char *inspect_text(struct text_view *view, const struct inspected *found, int top)
{
    struct inspect_page page = {view->arena, found, top};
    /* With no job to describe, what became of the rows is the answer. */
    bool has_jobs = found->use->overall.figures[USE_JOBS] > 0;
    if (has_jobs)
        show_answer(&page);
    if (!has_jobs || text_view_shows(view, "how each row and column was read"))
        show_details(&page);
    else
        show_brief(view, &page);
    return text_view_end(view, &found->about->assumptions, &page.text);
}
