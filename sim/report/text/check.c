#include "report/text/check.h"

#include "report/html/widgets/page.h"
#include "report/text/table.h"
#include "study/check/check.h"

#include <string.h>

static bool has_verdict(const cJSON *check, const char *verdict)
{
    return !strcmp(json_text(check, "verdict"), verdict);
}

static const char *subject_of(const cJSON *check)
{
    return json_text(check, "policy") ? json_text(check, "policy") : "cluster";
}

static struct number_text formatted(const cJSON *check, double value)
{
    return measure_format(unit_named(json_text(check, "unit")), value);
}

/* Against the baseline's value, where that is not 0. */
static void put_relative(struct text_table *table, const cJSON *check, const char *sign,
                         double amount)
{
    double share = amount / fabs(json_number(check, "baseline"));
    if (isfinite(share))
        text_table_cell(table, "%s%.1f%%", sign, 100 * share);
    else
        text_table_cell(table, "%s%s", sign, formatted(check, amount).text);
}

static void put_movement(struct text_table *table, const cJSON *check)
{
    double before = json_number(check, "baseline");
    double after = json_number(check, "value");
    double allowed = json_number(check, "tolerance");
    text_table_cell(table, "%s", subject_of(check));
    text_table_cell(table, "%s", json_text(check, "name"));
    text_table_cell(table, "%s", formatted(check, before).text);
    text_table_cell(table, "%s", formatted(check, after).text);
    put_relative(table, check, after > before ? "+" : "", after - before);
    if (isnan(allowed) || !json_text(check, "better"))
        text_table_cell(table, "any");
    else
        put_relative(table, check, "", fmax(allowed, json_number(check, "interval")));
    text_table_cell(table, "%s", check_failed(check) ? "FAILED" : json_text(check, "verdict"));
}

static void show_movements(struct arena *arena, const cJSON *verdict, text_buffer *out)
{
    struct text_table *table = text_table_create(arena, "llrrrrr");
    size_t rows = 0;
    text_table_headings(table, "policy|what moved|baseline|now|change|allowed|verdict");
    const cJSON *check;
    cJSON_ArrayForEach (check, json_get(verdict, "checks")) {
        if (json_get(check, "baseline") && !has_verdict(check, "same")) {
            put_movement(table, check);
            rows++;
        }
    }
    if (rows) {
        text_table_print(table, 0, out);
        text_append(arena, out, "\n");
    }
}

static void show_reasons(struct arena *arena, const cJSON *verdict, const char *kind,
                         const char *lead, text_buffer *out)
{
    const cJSON *check;
    cJSON_ArrayForEach (check, json_get(verdict, "checks"))
        if (has_verdict(check, kind))
            text_paragraph(arena, out, lead,
                           arena_format(arena, "%s, %s: %s", subject_of(check),
                                        json_text(check, "name"), json_text(check, "reason")));
}

const char *check_text(struct arena *arena, const cJSON *verdict)
{
    text_buffer out = {0};
    size_t failures = check_count_failures(verdict);
    int count = cJSON_GetArraySize(json_get(verdict, "checks"));
    show_movements(arena, verdict, &out);
    const cJSON *note;
    cJSON_ArrayForEach (note, json_get(verdict, "notes"))
        text_paragraph(arena, &out, "note    ", note->valuestring);
    show_reasons(arena, verdict, "met", "met     ", &out);
    show_reasons(arena, verdict, "failed", "FAILED  ", &out);
    if (failures)
        text_append(arena, &out, "Failed: %zu of %d checks.\n", failures, count);
    else
        text_append(arena, &out, "Passed: %d of %d checks.\n", count, count);
    return out.items;
}

/* XML has no U+FFFE and U+FFFF, not even escaped. They become U+FFFD. */
static const char *without_noncharacters(char *text)
{
    for (char *at = text; (at = strstr(at, "\xef\xbf")); at += 2)
        if (at[2] == '\xbe' || at[2] == '\xbf')
            at[2] = '\xbd';
    return text;
}

const char *check_junit(struct arena *arena, const cJSON *verdict)
{
    struct html xml = {arena};
    html_put(&xml,
             "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
             "<testsuite name=\"fleetsim\" tests=\"%d\" failures=\"%zu\" errors=\"0\">\n",
             cJSON_GetArraySize(json_get(verdict, "checks")), check_count_failures(verdict));
    const cJSON *check;
    cJSON_ArrayForEach (check, json_get(verdict, "checks")) {
        html_put(&xml, "  <testcase classname=\"%s\" name=\"%s\">", subject_of(check),
                 json_text(check, "name"));
        if (check_failed(check))
            html_put(&xml, "<failure message=\"%s\">%s</failure>", json_text(check, "reason"),
                     json_text(check, "reason"));
        html_put(&xml, "</testcase>\n");
    }
    html_put(&xml, "  <system-out>");
    const cJSON *note;
    cJSON_ArrayForEach (note, json_get(verdict, "notes"))
        html_put(&xml, "%s\n", note->valuestring);
    html_put(&xml, "</system-out>\n</testsuite>\n</testsuites>\n");
    return without_noncharacters(xml.body.items);
}
