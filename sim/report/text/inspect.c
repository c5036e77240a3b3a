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
    double hours = json_number(json_get(page->document, "trace"), "gpu_hours");
    return hours > 0 ? (hours < 1e5) + (hours < 1e3) + (hours < 10) : 0;
}

static struct number_text count_at(const cJSON *object, const char *key)
{
    return number_grouped(json_number(object, key), 0);
}

static void add_fate(const struct inspect_page *page, const char *fate, struct text_table *table)
{
    const cJSON *trace = json_get(page->document, "trace");
    const cJSON *hours = json_get(json_get(trace, "gpu_hours_by_cause"), fate);
    const cJSON *cause;
    cJSON_ArrayForEach (cause, json_get(trace, fate)) {
        text_table_cell(table, "%s", fate);
        text_table_number(table, cause->valuedouble, 0);
        text_table_number(table, json_number(hours, cause->string), inspect_page_decimals(page));
        text_table_cell(table, "%s", cause->string);
    }
}

static void show_rows(struct inspect_page *page)
{
    const cJSON *trace = json_get(page->document, "trace");
    inspect_page_heading(page, "What was read");
    inspect_page_say(page, "Rows: %s. Format: %s.%s", count_at(trace, "rows").text,
                     json_text(trace, "format"),
                     cJSON_IsTrue(json_get(trace, "synthetic"))
                         ? " The trace is synthetic: none of it was measured."
                         : "");
    struct text_table *table = text_table_create(page->arena, "lrrl");
    text_table_headings(table, "|rows|GPU-hours|");
    text_table_cell(table, "jobs");
    text_table_number(table, json_number(trace, "jobs"), 0);
    text_table_number(table, json_number(trace, "gpu_hours"), inspect_page_decimals(page));
    if (json_number(trace, "left_waiting_jobs") > 0)
        text_table_cell(table, "%s of them waited and never started",
                        count_at(trace, "left_waiting_jobs").text);
    else
        text_table_cell(table, "%s", "");
    add_fate(page, "merged", table);
    add_fate(page, "dropped", table);
    add_fate(page, "repaired", table);
    inspect_page_table(page, table);
}

static void show_columns(struct inspect_page *page)
{
    text_list used = {0};
    text_list unused = {0};
    const cJSON *column;
    cJSON_ArrayForEach (column, json_get(page->document, "columns")) {
        const char *name = json_text(column, "name");
        const char *read_as = json_text(column, "read_as");
        if (!read_as)
            PUSH(page->arena, unused, name);
        else if (strcmp(name, read_as) != 0)
            PUSH(page->arena, used, arena_format(page->arena, "%s as %s", name, read_as));
        else
            PUSH(page->arena, used, name);
    }
    if (used.count)
        inspect_page_say(page, "Columns: %s.", text_join(page->arena, &used, "; "));
    if (unused.count)
        inspect_page_say(page, "Not used: %s.", text_join(page->arena, &unused, ", "));
}

static void show_class_rules(struct inspect_page *page)
{
    const cJSON *rules = json_get(page->document, "class_rules");
    if (!cJSON_GetArraySize(rules))
        return;
    inspect_page_heading(page, "Classes: the first rule that fits, else batch");
    /* A table would cut a long rule short. */
    static const char LEAD[] = "  %-11s %11s %12s  ";
    text_paragraph(page->arena, &page->text,
                   arena_format(page->arena, LEAD, "class", "jobs", "GPU-hours"), "rule");
    const cJSON *rule;
    cJSON_ArrayForEach (rule, rules) {
        struct number_text hours =
            number_grouped(json_number(rule, "gpu_hours"), inspect_page_decimals(page));
        text_paragraph(page->arena, &page->text,
                       arena_format(page->arena, LEAD, json_text(rule, "class"),
                                    count_at(rule, "jobs").text, hours.text),
                       json_text(rule, "rule"));
    }
}

static struct number_text instant_at(const cJSON *load, const char *key)
{
    return cJSON_IsTrue(json_get(load, "unix_time"))
               ? quantity_date(json_number(load, key), TO_THE_MINUTE)
               : count_at(load, key);
}

static void show_load(struct inspect_page *page)
{
    const cJSON *load = json_get(page->document, "load");
    inspect_page_heading(page, "Load");
    if (isnan(json_number(load, "from"))) {
        inspect_page_say(page, "No job was submitted in the window.");
        return;
    }
    inspect_page_say(page, "Submitted over %s, from %s to %s %s.",
                     duration_rounded(json_number(load, "to") - json_number(load, "from")).text,
                     instant_at(load, "from").text, instant_at(load, "to").text,
                     cJSON_IsTrue(json_get(load, "unix_time")) ? "UTC" : "s");
    if (json_number(load, "mean_gpus") > 0)
        inspect_page_say(page, "The work would keep %s GPUs allocated for that time.",
                         number_grouped(json_number(load, "mean_gpus"), 1).text);
    if (json_number(load, "peak_gpus") > 0)
        inspect_page_say(page, "As recorded, the jobs held at most %s at once.",
                         count_at(load, "peak_gpus").text);
    if (json_number(load, "offered_load") >= 0)
        inspect_page_say(page, "Offered load: %s%% of the %scluster's %s GPUs.",
                         number_grouped(100 * json_number(load, "offered_load"), 1).text,
                         cJSON_IsTrue(json_get(load, "cluster_inferred")) ? "inferred " : "",
                         count_at(load, "cluster_gpus").text);
    else if (json_number(load, "mean_gpus") > 0)
        inspect_page_say(page, "For the offered load, give a cluster file that has GPUs (-c).");
}

static void show_signals(struct inspect_page *page)
{
    const cJSON *trace = json_get(page->document, "trace");
    const cJSON *overall = json_get(json_get(page->document, "use"), "overall");
    inspect_page_heading(page, "Coverage of each signal");
    if (json_number(overall, "measured_gpu_hours") == 0)
        inspect_page_say(page,
                         "No job has a mean %s, so busy cannot be told from idle. Join "
                         "telemetry with --usage%s.",
                         json_text(trace, "signal"),
                         strcmp(json_text(trace, "format"), "sacct")
                             ? ""
                             : ", or export jobstats' AdminComment");
    if (!cJSON_GetArraySize(json_get(page->document, "signals")))
        return;
    struct text_table *table = text_table_create(page->arena, "lrrrl");
    text_table_headings(table, "signal|GPU-hours|coverage|mean|");
    const cJSON *signal;
    cJSON_ArrayForEach (signal, json_get(page->document, "signals")) {
        bool is_percent = !text_ends_with(signal->string, "_gb") && !strstr(signal->string, "used");
        text_table_cell(table, "%s", signal->string);
        text_table_number(table, json_number(signal, "gpu_hours"), inspect_page_decimals(page));
        text_table_share(table, json_number(signal, "coverage"));
        if (is_percent)
            text_table_share(table, json_number(signal, "mean") / 100);
        else
            text_table_number(table, json_number(signal, "mean"), 1);
        bool chosen = !strcmp(signal->string, json_text(trace, "signal"));
        text_table_cell(table, "%s", chosen ? "counts as busy" : "");
    }
    inspect_page_table(page, table);
}

static void add_samples(const char *fate, const cJSON *causes, struct text_table *table)
{
    const cJSON *cause;
    cJSON_ArrayForEach (cause, causes) {
        text_table_cell(table, "%s", fate);
        text_table_number(table, cause->valuedouble, 0);
        text_table_cell(table, "%s", cause->string);
    }
}

static void show_telemetry(struct inspect_page *page)
{
    const cJSON *usage = json_get(json_get(page->document, "trace"), "usage");
    if (!usage)
        return;
    int decimals = inspect_page_decimals(page);
    inspect_page_heading(page, "Telemetry");
    inspect_page_say(page, "Of %s samples, %s were joined, %s duplicate and %s ambiguous.",
                     count_at(usage, "samples").text, count_at(usage, "joined").text,
                     count_at(usage, "duplicate").text, count_at(usage, "ambiguous").text);
    inspect_page_say(page, "They reach %s of the jobs, and cover %s of their %s GPU-hours.",
                     count_at(usage, "jobs").text,
                     number_grouped(json_number(usage, "covered_gpu_hours"), decimals).text,
                     number_grouped(json_number(usage, "job_gpu_hours"), decimals).text);
    struct text_table *table = text_table_create(page->arena, "lrl");
    add_samples("dropped", json_get(usage, "dropped"), table);
    add_samples("unmatched", json_get(usage, "unmatched"), table);
    inspect_page_table(page, table);
}

static void show_judgements(struct inspect_page *page)
{
    inspect_page_heading(page, "What these inputs can judge");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(page->document, "can_judge"))
        text_paragraph(page->arena, &page->text,
                       arena_format(page->arena, "  %-18s %-8s", json_text(entry, "question"),
                                    json_text(entry, "verdict")),
                       json_text(entry, "reason"));
}

static void show_assumptions(struct inspect_page *page)
{
    const cJSON *assumptions = json_get(page->document, "assumptions");
    if (cJSON_GetArraySize(assumptions))
        inspect_page_heading(page, "Assumptions");
    const cJSON *assumption;
    cJSON_ArrayForEach (assumption, assumptions)
        text_paragraph(page->arena, &page->text, "  - ", assumption->valuestring);
}

const char *inspect_text(struct arena *arena, const cJSON *document, const struct wait_split *split,
                         int top)
{
    struct inspect_page page = {arena, document, split, top};
    show_rows(&page);
    show_columns(&page);
    if (json_number(json_get(document, "trace"), "jobs") > 0) {
        show_class_rules(&page);
        show_load(&page);
        show_signals(&page);
        show_telemetry(&page);
        inspect_page_use(&page);
        show_judgements(&page);
    }
    show_assumptions(&page);
    return page.text.items;
}
