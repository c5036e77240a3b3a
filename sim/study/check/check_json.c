#include "study/check/check.h"
#include "study/results/envelope.h"

const char *const CHECK_VERDICT_NAMES[CHECK_VERDICTS] = {
    "same", "moved", "unclear", "improved", "tolerated", "met", "failed"};

static void add_movement(const struct movement *movement, cJSON *object)
{
    json_add_text(object, "better", direction_name(movement->figure->direction));
    json_add_text(object, "unit", UNIT_NAMES[movement->figure->unit]);
    json_add_number(object, "baseline", movement->before.value);
    json_add_number(object, "value", movement->after.value);
    json_add_bool(object, "mean_of_replicas", !isnan(movement->after.margin));
    json_add_number(object, "tolerance", movement->allowed);
    json_add_number(object, "interval", movement->chance);
}

static void add_check(const struct gate_check *check, cJSON *object)
{
    json_add_text(object, "policy", check->policy);
    json_add_text(object, "name", check->name);
    json_add_text(object, "verdict", CHECK_VERDICT_NAMES[check->verdict]);
    json_add_text(object, "reason", check->reason);
    if (check->movement.figure)
        add_movement(&check->movement, object);
    if (check->is_requirement) {
        json_add_number(object, "value", check->attainment.value);
        json_add_bool(object, "mean_of_replicas", check->attainment.is_mean);
    }
}

const cJSON *check_document(struct arena *arena, const struct gate_verdict *verdict)
{
    cJSON *document = document_create(arena, CHECK_FORMAT);
    cJSON *checks = json_add_array(document, "checks");
    for (size_t i = 0; i < verdict->checks.count; i++)
        add_check(&verdict->checks.items[i], json_add_object(checks, NULL));
    json_add_texts(document, "notes", &verdict->notes);
    json_add_bool(document, "passed", !verdict->failures);
    return document;
}
