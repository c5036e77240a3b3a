#include "report/format.h"
#include "report/text/capacity.h"
#include "report/text/table.h"

const char *signed_count(struct arena *arena, double count)
{
    if (isnan(count))
        return "-";
    return arena_format(arena, "%s%s", count > 0 ? "+" : "", number_grouped(count, 0).text);
}

static bool any_buys(const struct results *results)
{
    EACH_POLICY (results, policy)
        if (policy->yearly_cost != 0)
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

static void put_headroom(struct text_table *table, struct headroom_result headroom)
{
    text_table_cell(table, "%s", !headroom.tried ? "incomplete" : headroom.met ? "met" : "missed");
    put_load(table, headroom.misses_at, headroom.tried ? "none tried" : "-");
    put_load(table, headroom.last_met_at, headroom.tried ? "none tried" : "-");
}

static void put_purchase(struct arena *arena, struct text_table *table,
                         const struct policy_result *policy, double cluster_gpus)
{
    double cost = policy->yearly_cost;
    text_table_cell(table, "%s", policy->label);
    text_table_cell(table, "%s", signed_count(arena, policy->gpus - cluster_gpus));
    text_table_cell(table, "%s", isnan(cost) ? "no price" : number_grouped(cost, 0).text);
}

const char *purchases_text(struct arena *arena, const struct results *results)
{
    bool has_targets = results->about->targets.count;
    if (!has_targets && !any_buys(results))
        return "";
    struct text_table *table = text_table_create(arena, has_targets ? "lrrrrr" : "lrr");
    text_table_headings(
        table, money_heading(arena, "its purchase|GPUs|cost a year", results->about->currency));
    if (has_targets)
        text_table_headings(table, "target|first missed at load|last met at load");
    EACH_POLICY (results, policy) {
        put_purchase(arena, table, policy, results->about->cluster.gpus);
        if (has_targets)
            put_headroom(table, policy->headroom);
    }
    text_buffer out = {0};
    text_append(arena, &out, "\n");
    text_table_print(table, 0, &out);
    text_paragraph(arena, &out, "",
                   has_targets
                       ? arena_format(arena, "The target is %s. Load 1 is the demand above.",
                                      text_join(arena, &results->about->targets, " and "))
                       : "--target 'wait.p95<=1h' finds the load at which each misses it.");
    EACH_POLICY (results, policy)
        if (policy->headroom.fault)
            text_paragraph(arena, &out, "",
                           arena_format(arena, "%s misses it whatever its waits, since %s.",
                                        policy->label, policy->headroom.fault));
    return out.items;
}
