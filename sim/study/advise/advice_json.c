/* advice.json. docs/advise.md has its keys. */
#include "study/advise/advice.h"
#include "study/results/envelope.h"

static const char *label_of(const struct proposal *proposal)
{
    return proposal ? proposal->label : NULL;
}

/* With -p, an SWF log would be replayed without the outages that were inferred here. */
const struct cluster *proposal_cluster_file(const struct advice *advice,
                                            const struct proposal *proposal)
{
    const struct study *study = advice->comparison->study;
    if (proposal->cluster)
        return proposal->cluster;
    return trace_is_swf(study->recorded) && !study->cluster->path && study->cluster->outages.count
               ? study->cluster
               : NULL;
}

/* Adding 0 turns -0 into 0. */
static cJSON *add_range(cJSON *parent, const char *key, const char *unit, struct range range)
{
    cJSON *object = json_add_object(parent, key);
    json_add_number(object, unit, round(10 * range.likely) / 10 + 0.0);
    json_add_number(object, "low", round(10 * range.low) / 10 + 0.0);
    json_add_number(object, "high", round(10 * range.high) / 10 + 0.0);
    return object;
}

static void add_breaches(cJSON *parent, const char *key, const breach_list *breaches)
{
    cJSON *list = json_add_array(parent, key);
    for (size_t i = 0; i < breaches->count; i++) {
        cJSON *breach = json_add_object(list, NULL);
        json_add_text(breach, "rule", breaches->items[i].rule);
        json_add_text(breach, "detail", breaches->items[i].detail);
    }
}

static void add_option(struct arena *arena, const struct advice *advice,
                       const struct proposal *proposal, cJSON *option)
{
    static const char *const LIMITS[] = {NULL, "at_least", "at_most"};
    static const char *const FIGURE_KEYS[] = {"gpus", "wait", "costs", "deployment", NULL};
    json_add_text(option, "label", proposal->label);
    json_add_text(option, "stack", proposal->result->stack);
    json_add_text(option, "cluster",
                  proposal_cluster_file(advice, proposal)
                      ? arena_format(arena, "%s/cluster.json", proposal->label)
                      : NULL);
    json_add_text(option, "action", proposal->action);
    json_add_text(option, "follows", label_of(proposal->follows));
    json_add_text(option, "offer", proposal->offer ? proposal->offer->label : NULL);
    cJSON *worth = add_range(option, "worth", "gpus", proposal->worth);
    json_add_text(worth, "limit", LIMITS[proposal->limit]);
    json_add_number(worth, "yearly", round(proposal->worth.likely * advice->gpu_year) + 0.0);
    cJSON *blocks = json_add_array(worth, "by_block");
    for (size_t i = 0; i < advice->blocks; i++)
        json_add_number(blocks, NULL, round(10 * proposal->by_block[i]) / 10 + 0.0);
    add_range(option, "added", "gpus", proposal->added);
    json_add_bool(option, "clear", proposal->is_clear);
    json_add_number(option, "yearly_cost", proposal->yearly_cost);
    json_add_number(option, "weeks", proposal->weeks);
    json_add_number(option, "weeks_won", proposal->weeks_won);
    if (advice->targets.count)
        json_add_bool(option, "meets_targets", !proposal->misses.count);
    add_breaches(option, "misses", &proposal->misses);
    add_breaches(option, "breaches", &proposal->breaches);
    payers_write(&proposal->payers, option);
    if (!isnan(proposal->months.likely))
        add_range(option, "runs_out", "months", proposal->months);
    if (proposal->cluster)
        json_add_copy(option, "teams", json_get(proposal->cluster->document, "teams"));
    document_copy_keys(proposal->result->json, FIGURE_KEYS, option);
}

static void add_rules(cJSON *document, const char *key, const target_list *rules)
{
    cJSON *list = json_add_array(document, key);
    for (size_t i = 0; i < rules->count; i++)
        json_add_text(list, NULL, rules->items[i].text);
}

static void add_terms(const struct advice *advice, cJSON *document)
{
    add_rules(document, "targets", &advice->targets);
    add_rules(document, "guardrails", &advice->guardrails);
    json_add_number(document, "confidence", RANGE_CONFIDENCE);
    json_add_number(document, "gpu_year", advice->gpu_year);
    cJSON *level = json_add_object(document, "level");
    json_add_bool(level, "is_todays", advice->has_queue);
    json_add_number(level, "mean", advice->level_mean);
    json_add_number(level, "p95", advice->level_p95);
    if (!advice->growth.count)
        return;
    cJSON *growth = json_add_object(document, "growth");
    json_add_texts(growth, "rates", &advice->growth);
    json_add_number(growth, "horizon", advice->horizon);
    json_add_text(growth, "purchase", label_of(advice->next_purchase));
    json_add_number(growth, "order_in", advice->order_in);
}

const cJSON *advice_document(struct arena *arena, const struct advice *advice)
{
    static const char *const SHARED[] = {
        "seed",  "replicas", "shake",  "overrun",          "load",         "currency",   "inputs",
        "trace", "cluster",  "window", "baseline_guessed", "baseline_fit", "validation", NULL};
    cJSON *document = document_create(arena, ADVICE_FORMAT);
    json_add_text(document, "recommended", label_of(advice->recommended));
    json_add_text(document, "best_without_buying", label_of(advice->best_free));
    proposal_list steps = proposal_steps(arena, advice_outcome(advice));
    cJSON *list = json_add_array(document, "steps");
    for (size_t i = 0; i < steps.count; i++)
        json_add_text(list, NULL, steps.items[i]->label);
    add_terms(advice, document);
    list = json_add_array(document, "options");
    EACH_PROPOSAL (advice, proposal)
        add_option(arena, advice, proposal, json_add_object(list, NULL));
    list = json_add_object(document, "skipped");
    for (size_t i = 0; i < advice->skipped.count; i++)
        json_add_text(list, advice->skipped.items[i].subject, advice->skipped.items[i].text);
    document_copy_keys(advice->results->json, SHARED, document);
    json_add_texts(document, "assumptions", &advice->assumptions);
    json_add_texts(document, "warnings", &advice->warnings);
    return document;
}
