#include "study/sweep/curve.h"

#include "base/number.h"
#include "study/sweep/choice.h"

#include <stdlib.h>
#include <string.h>

double parameter_position(const char *value)
{
    double number;
    fsim_time length;
    if (number_parse(value, &number))
        return number;
    if (duration_parse(value, &length))
        return length == FSIM_NEVER ? (double)INFINITY : time_in_seconds(length);
    return strcmp(value, "all") ? (double)NAN : (double)INFINITY;
}

bool parameter_is_ordered(const struct design_parameter *parameter)
{
    for (size_t i = 0; i < parameter->values.count; i++)
        if (isnan(parameter_position(parameter->values.items[i])))
            return false;
    return true;
}

static int by_position(const void *left, const void *right)
{
    double a = parameter_position(*(const char *const *)left);
    double b = parameter_position(*(const char *const *)right);
    return a == b ? text_compare(left, right) : (a > b) - (a < b);
}

text_list parameter_in_order(struct arena *arena, const struct design_parameter *parameter)
{
    text_list values = {0};
    for (size_t i = 0; i < parameter->values.count; i++)
        PUSH(arena, values, parameter->values.items[i]);
    if (values.count && parameter_is_ordered(parameter))
        qsort(values.items, values.count, sizeof *values.items, by_position);
    return values;
}

/* Variants share the texts of their values. */
static bool differs_only_in(const struct variant *a, const struct variant *b, size_t parameter)
{
    for (size_t i = 0; i < MAX_PARAMETERS; i++)
        if (i != parameter && a->values[i] != b->values[i])
            return false;
    return a->policy == b->policy;
}

standing_list curve_through(struct arena *arena, const struct pareto *pareto,
                            const struct scenario *scenario, const struct variant *variant,
                            size_t parameter)
{
    const struct grid *grid = pareto->grid;
    standing_list alike = {0};
    standing_list curve = {0};
    for (size_t i = 0; i < grid->variants.count; i++)
        if (differs_only_in(&grid->variants.items[i], variant, parameter))
            PUSH(arena, alike, &scenario->standings[i]);
    text_list values = parameter_in_order(arena, &grid->design->parameters.items[parameter]);
    for (size_t value = 0; value < values.count; value++)
        for (size_t i = 0; i < alike.count; i++)
            if (alike.items[i]->variant->values[parameter] == values.items[value])
                PUSH(arena, curve, alike.items[i]);
    return curve;
}

bool curve_moves(const struct pareto *pareto, const standing_list *curve, size_t watched)
{
    for (size_t i = 1; i < curve->count; i++)
        for (size_t j = 0; j < i; j++) {
            double before = curve->items[j]->figures[watched].mean;
            if (fabs(curve->items[i]->figures[watched].mean - before) > SMALL_PART * fabs(before) &&
                standings_differ(pareto, curve->items[j], curve->items[i], watched))
                return true;
        }
    return false;
}

const char *curve_name(struct arena *arena, const struct design *design,
                       const struct variant *variant, size_t parameter)
{
    text_buffer name = {0};
    text_append(arena, &name, "%s", variant->label);
    for (size_t i = 0; i < design->parameters.count; i++)
        if (i != parameter && variant->values[i])
            text_append(arena, &name, " %s=%s", design->parameters.items[i].name,
                        variant->values[i]);
    return name.items;
}
