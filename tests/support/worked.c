#include "support/worked.h"

#include "study/results/figures.h"
#include "study/results/results.h"
#include "support/csv_file.h"

#define COMPARE "fleetsim compare trace.csv -c cluster.json -o out --replicas 0"

static const cJSON *results;

void worked_inputs(const char *trace, const char *cluster)
{
    char *json = arena_text(test_arena(), cluster);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_file("trace.csv", trace);
    write_file("cluster.json", json);
}

const cJSON *worked_compare(const char *arguments)
{
    return results = parse_json(run_ok(COMPARE " --json %s", arguments));
}

const char *worked_failure(int status, const char *arguments)
{
    struct outcome outcome = run_shell(COMPARE " %s", arguments);
    ck_assert_msg(outcome.status == status, "status %d from %s: %.500s", outcome.status, arguments,
                  outcome.err);
    return outcome.err;
}

const cJSON *worked_item(const char *label, const char *path)
{
    const cJSON *item = figure_at(results_policy(results, label), path);
    ck_assert_msg(item, "%s has no %s", label, path);
    return item;
}

double worked_figure(const char *label, const char *path)
{
    return cJSON_GetNumberValue(worked_item(label, path));
}

const char *worked_text(const char *label, const char *path)
{
    const cJSON *item = worked_item(label, path);
    return cJSON_IsString(item) ? item->valuestring : worked_lines(item);
}

const char *worked_lines(const cJSON *texts)
{
    text_buffer lines = {0};
    const cJSON *text;
    cJSON_ArrayForEach (text, texts)
        text_append(test_arena(), &lines, "%s\n", text->valuestring);
    return lines.count ? lines.items : "";
}

const char *worked_column(const char *label, const char *file, const char *column)
{
    struct csv_file csv =
        parse_csv(read_file(arena_format(test_arena(), "out/%s/%s", label, file)));
    text_list cells = {0};
    for (size_t row = 0; row < csv.rows.count; row++) {
        const char *cell = csv_cell(&csv, row, column);
        PUSH(test_arena(), cells, *cell ? cell : "-");
    }
    return text_join(test_arena(), &cells, " ");
}
