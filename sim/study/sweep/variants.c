#include "study/sweep/variants.h"

#include "base/error.h"

#include <string.h>

/* The first {NAME} of a text, as the index of a parameter or -1. `from` is NULL if there is none.
 */
struct placeholder {
    const char *from, *to;
    int parameter;
};

static struct placeholder next_placeholder(const struct design *design, const char *text)
{
    struct placeholder found = {strchr(text, '{'), .parameter = -1};
    found.to = found.from ? strchrnul(found.from, '}') : NULL;
    for (size_t i = 0; found.from && *found.to && i < design->parameters.count; i++) {
        const char *name = design->parameters.items[i].name;
        if (text_starts_with(found.from + 1, name) && found.from + 1 + strlen(name) == found.to)
            found.parameter = (int)i;
    }
    return found;
}

static const char *text_of(const struct design *design, size_t policy)
{
    return design->policies.items[policy]->valuestring;
}

/* "" if it has none. */
static const char *label_of(struct arena *arena, const char *text)
{
    size_t length = strcspn(text, "=:");
    return text[length] == '=' ? text_trim(arena_text_n(arena, text, length)) : "";
}

static bool refuse_placeholder(const struct design *design, size_t policy, struct placeholder found)
{
    const struct json_reader *reader = &design->reader;
    text_list known = {0};
    for (size_t i = 0; i < design->parameters.count; i++)
        PUSH(reader->arena, known, design->parameters.items[i].name);
    text_unknown(reader->error, "parameter",
                 arena_text_n(reader->arena, found.from + 1, (size_t)(found.to - found.from - 1)),
                 &known);
    if (!known.count || !*found.to)
        error_remedy(reader->error,
                     "for {idle}, give \"parameters\": {\"idle\": [\"1h\", \"4h\"]}");
    return json_blame(reader, design->policies.items[policy]);
}

/* A policy that builds on an earlier one varies with that one's parameters too. */
static unsigned inherited(struct arena *arena, const struct design *design,
                          const struct registry *registry, const unsigned *used, size_t policy)
{
    const char *text = text_of(design, policy);
    const char *stack = *label_of(arena, text) ? strchr(text, '=') + 1 : text;
    const char *base = text_split(arena, stack, '+').items[0];
    for (size_t i = 0; i < policy && !registry_find(registry, base); i++)
        if (!strcmp(label_of(arena, text_of(design, i)), base))
            return used[i];
    return 0;
}

static bool find_used(const struct design *design, size_t policy, unsigned *used)
{
    const char *text = text_of(design, policy);
    for (struct placeholder found; (found = next_placeholder(design, text)).from; text = found.to) {
        if (found.parameter < 0)
            return refuse_placeholder(design, policy, found);
        *used |= 1U << found.parameter;
    }
    if (!*used || *label_of(design->reader.arena, text_of(design, policy)))
        return true;
    json_refuse(&design->reader, design->policies.items[policy], "it varies, so it needs a label");
    return error_remedy(design->reader.error, "begin it with one, as in plan=");
}

static size_t count_combinations(const struct design *design, unsigned used)
{
    size_t count = 1;
    for (size_t i = 0; i < design->parameters.count && count <= MAX_CELLS; i++)
        count *= used >> i & 1 ? design->parameters.items[i].values.count : 1;
    return count;
}

/* The last parameter changes fastest. */
static struct variant combine(struct arena *arena, const struct design *design, size_t policy,
                              unsigned used, size_t number)
{
    const char *label = label_of(arena, text_of(design, policy));
    struct variant variant = {policy, *label ? label : text_of(design, policy)};
    const char *choices = "";
    for (size_t i = design->parameters.count; i--;) {
        const struct design_parameter *parameter = &design->parameters.items[i];
        if (!(used >> i & 1))
            continue;
        variant.values[i] = parameter->values.items[number % parameter->values.count];
        number /= parameter->values.count;
        choices = arena_format(arena, " %s=%s%s", parameter->name, variant.values[i], choices);
    }
    variant.name = arena_format(arena, "%s%s", variant.label, choices);
    return variant;
}

static bool check_all_used(const struct design *design, unsigned used)
{
    for (size_t i = 0; i < design->parameters.count; i++) {
        const char *name = design->parameters.items[i].name;
        if (!(used >> i & 1))
            return json_refuse(&design->reader,
                               json_get(json_get(design->reader.root, "parameters"), name),
                               "no policy has {%s} in it", name);
    }
    return true;
}

bool variants_list(struct arena *arena, const struct design *design,
                   const struct registry *registry, variant_list *variants)
{
    unsigned *used = NEW_ARRAY(arena, unsigned, design->policies.count);
    unsigned by_any = 0;
    for (size_t policy = 0; policy < design->policies.count; policy++) {
        used[policy] = inherited(arena, design, registry, used, policy);
        if (!find_used(design, policy, &used[policy]))
            return false;
        size_t count = count_combinations(design, used[policy]);
        if (variants->count + count > MAX_CELLS)
            return json_refuse(&design->reader, design->policies.items[policy],
                               "the study passes the limit of %d cells", MAX_CELLS);
        for (size_t number = 0; number < count; number++)
            PUSH(arena, *variants, combine(arena, design, policy, used[policy], number));
        by_any |= used[policy];
    }
    return check_all_used(design, by_any);
}

/* An earlier policy that the variant does not build on still has to parse, at any value. */
static const char *filled_in(struct arena *arena, const struct design *design, const char *text,
                             const struct variant *variant)
{
    text_buffer filled = {0};
    for (struct placeholder found; (found = next_placeholder(design, text)).from;
         text = found.to + 1) {
        const char *value = variant->values[found.parameter];
        text_append(arena, &filled, "%.*s%s", (int)(found.from - text), text,
                    value ? value : design->parameters.items[found.parameter].values.items[0]);
    }
    text_append(arena, &filled, "%s", text);
    return filled.items;
}

bool variant_stack(struct arena *arena, const struct design *design, const struct study *study,
                   const struct variant *variant, struct stack *stack, text_list *warnings)
{
    text_list texts = {0};
    struct policy_set policy_set;
    for (size_t policy = 0; policy <= variant->policy; policy++)
        PUSH(arena, texts, filled_in(arena, design, text_of(design, policy), variant));
    if (!policy_set_choose(arena, study, &texts, &policy_set, design->reader.error))
        return json_blame(&design->reader, design->policies.items[variant->policy]);
    for (size_t i = 0; i < policy_set.warnings.count; i++)
        text_note(arena, warnings, "%s", policy_set.warnings.items[i]);
    *stack = policy_set.stacks.items[variant->policy];
    return true;
}
