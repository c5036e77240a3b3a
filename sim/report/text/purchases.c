#include "report/text/capacity.h"
#include "report/text/table.h"
#include "study/results/measure.h"

const char *targets_text(struct arena *arena, const cJSON *document)
{
    text_list texts = {0};
    const cJSON *target;
    cJSON_ArrayForEach (target, json_get(document, "targets"))
        PUSH(arena, texts, json_text(target, "text"));
    return text_join(arena, &texts, " and ");
}

const char *signed_count(struct arena *arena, double count)
{
    if (isnan(count))
        return "-";
    return arena_format(arena, "%s%s", count > 0 ? "+" : "", number_grouped(count, 0).text);
}

static bool any_buys(const cJSON *results)
{
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(results, "policies"))
        if (measure_yearly_cost(policy) != 0)
            return true;
    return false;
}

static void put_load(struct text_table *table, double load, const char *otherwise)
{
    if (isnan(load))
        text_table_cell(table, "%s", otherwise);
    else
        text_table_cell(table, "%.2f", load);
}

static void put_headroom(struct text_table *table, const cJSON *headroom)
{
    bool met = cJSON_IsTrue(json_get(headroom, "met"));
    text_table_cell(table, "%s", !headroom ? "incomplete" : met ? "met" : "missed");
    put_load(table, json_number(headroom, "misses_at"), headroom ? "none tried" : "-");
    put_load(table, json_number(headroom, "last_met_at"), headroom ? "none tried" : "-");
}

static void put_purchase(struct arena *arena, struct text_table *table, const cJSON *policy)
{
    double cost = measure_yearly_cost(policy);
    text_table_cell(table, "%s", json_text(policy, "label"));
    text_table_cell(table, "%s",
                    signed_count(arena, fmax(0, figure_number(policy, "modules.add.gpus"))));
    text_table_cell(table, "%s", isnan(cost) ? "no price" : number_grouped(cost, 0).text);
}

const char *purchases_text(struct arena *arena, const cJSON *results)
{
    bool has_targets = json_get(results, "targets");
    if (!has_targets && !any_buys(results))
        return "";
    struct text_table *table = text_table_create(arena, has_targets ? "lrrrrr" : "lrr");
    text_table_headings(table, "its purchase|GPUs|cost a year");
    if (has_targets)
        text_table_headings(table, "target|first missed at load|last met at load");
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(results, "policies")) {
        put_purchase(arena, table, policy);
        if (has_targets)
            put_headroom(table, json_get(policy, "headroom"));
    }
    text_buffer out = {0};
    text_table_print(table, 0, &out);
    text_paragraph(arena, &out, "",
                   has_targets
                       ? arena_format(arena, "The target is %s. Load 1 is the demand above.",
                                      targets_text(arena, results))
                       : "--target 'wait.p95<=1h' finds the load at which each misses it.");
    cJSON_ArrayForEach (policy, json_get(results, "policies"))
        if (json_text(json_get(policy, "headroom"), "fault"))
            text_paragraph(arena, &out, "",
                           arena_format(arena, "%s misses it whatever its waits, since %s.",
                                        json_text(policy, "label"),
                                        json_text(json_get(policy, "headroom"), "fault")));
    text_append(arena, &out, "\n");
    return out.items;
}
