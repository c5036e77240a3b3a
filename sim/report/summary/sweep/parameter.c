/* How the first objective moves with one parameter. */
#include "report/format.h"
#include "report/summary/sweep/finding.h"
#include "report/summary/sweep/words.h"
#include "study/sweep/choice.h"
#include "study/sweep/curve.h"

struct course {
    struct arena *arena;
    const struct pareto *pareto;
    size_t parameter;
    standing_list points;
    size_t best, worst;
    const char *figure; /* as "the mean wait" */
    bool falls;         /* as it gets better */
};

static double mean_at(const struct course *course, size_t at)
{
    return course->points.items[at]->figures->mean;
}

static const char *figure_text(const struct course *course, size_t at)
{
    return sweep_value(course->arena, course->pareto, course->points.items[at], 0);
}

static const char *value_at(const struct course *course, size_t at)
{
    return course->points.items[at]->variant->values[course->parameter];
}

/* As "idle=1h". */
static const char *setting_at(const struct course *course, size_t at)
{
    return arena_format(course->arena, "%s=%s",
                        course->pareto->grid->design->parameters.items[course->parameter].name,
                        value_at(course, at));
}

static bool is_clearly_behind(const struct course *course, size_t at)
{
    return standing_leads(course->pareto, course->points.items[course->best],
                          course->points.items[at], 0);
}

static bool is_near_best(const struct course *course, size_t at)
{
    double best = mean_at(course, course->best);
    return !is_clearly_behind(course, at) ||
           fabs(mean_at(course, at) - best) <=
               SMALL_PART * fabs(mean_at(course, course->worst) - best);
}

static const char *tell_words(const struct course *course)
{
    struct arena *arena = course->arena;
    text_list level = {0};
    for (size_t at = 0; at < course->points.count; at++)
        if (at != course->best && !is_clearly_behind(course, at))
            PUSH(arena, level, value_at(course, at));
    return arena_format(arena, "%s is best with %s (%s), and worst with %s (%s).%s", course->figure,
                        value_at(course, course->best), figure_text(course, course->best),
                        value_at(course, course->worst), figure_text(course, course->worst),
                        level.count ? arena_format(arena, " Within chance of the best: %s.",
                                                   list_in_words(arena, &level))
                                    : "");
}

/* Nothing lies beyond 0, or beyond never. */
static const char *tell_open_end(const struct course *course)
{
    double end = parameter_position(value_at(course, course->best));
    const char *way = course->falls ? "falls" : "rises";
    const char *told =
        arena_format(course->arena, "%s %s from %s at %s to %s at %s", course->figure, way,
                     figure_text(course, course->worst), setting_at(course, course->worst),
                     figure_text(course, course->best), setting_at(course, course->best));
    if (end == 0 || isinf(end) || course->points.count < 3)
        return arena_format(course->arena, "%s.", told);
    return arena_format(course->arena, "%s, and has not flattened there. No %s value was tried.",
                        told, course->best ? "larger" : "smaller");
}

static const char *tell_numbers(const struct course *course)
{
    size_t last = course->points.count - 1;
    size_t from = course->best;
    size_t to = course->best;
    while (from > 0 && is_near_best(course, from - 1))
        from--;
    while (to < last && is_near_best(course, to + 1))
        to++;
    if (from > 0 && to < last)
        return arena_format(course->arena,
                            "%s is best at %s (%s), and worse on both sides: %s at "
                            "%s, and %s at %s.",
                            course->figure, setting_at(course, course->best),
                            figure_text(course, course->best), figure_text(course, from - 1),
                            setting_at(course, from - 1), figure_text(course, to + 1),
                            setting_at(course, to + 1));
    if (from == to)
        return tell_open_end(course);
    size_t knee = from ? from : to;
    size_t end = from ? to : from;
    return arena_format(
        course->arena, "%s %s from %s at %s to %s at %s, and flattens there: at %s it is %s.",
        course->figure, course->falls ? "falls" : "rises", figure_text(course, course->worst),
        setting_at(course, course->worst), figure_text(course, knee), setting_at(course, knee),
        setting_at(course, end), figure_text(course, end));
}

static const char *tell_level(const struct course *course)
{
    const struct pareto *pareto = course->pareto;
    text_list moving = {0};
    for (size_t i = 1; i < pareto->grid->design->watched.count; i++)
        if (curve_moves(pareto, &course->points, i))
            PUSH(course->arena, moving, sweep_figure_phrase(course->arena, &pareto->watched[i]));
    return arena_format(course->arena, "the values cannot be told apart by %s%s%s.", course->figure,
                        moving.count ? ", but they change " : "",
                        list_in_words(course->arena, &moving));
}

/* The setting to take, if it has the parameter; else the best that has. NULL if all are unknown. */
static const struct standing *anchor_of(const struct pareto *pareto,
                                        const struct scenario *scenario, size_t parameter)
{
    const struct standing *anchor = NULL;
    if (scenario->take && scenario->take->variant->values[parameter])
        return scenario->take;
    for (const struct standing *standing = scenario->standings;
         standing < scenario->standings + pareto->grid->variants.count; standing++)
        if (standing->variant->values[parameter] && !standing->incomplete &&
            !isnan(standing->figures->mean) &&
            (!anchor ||
             (standing->figures->mean - anchor->figures->mean) * pareto->watched->direction > 0))
            anchor = standing;
    return anchor;
}

/* Settings that leave work unserved are left off the curve, since that alone shortens waits. */
static void lay_out(struct course *course, const standing_list *curve)
{
    int direction = course->pareto->watched->direction;
    for (size_t i = 0; i < curve->count; i++)
        if (!curve->items[i]->incomplete && !isnan(curve->items[i]->figures->mean))
            PUSH(course->arena, course->points, curve->items[i]);
    for (size_t at = 1; at < course->points.count; at++)
        if ((mean_at(course, at) - mean_at(course, course->best)) * direction > 0)
            course->best = at;
    course->worst = course->best;
    for (size_t at = 0; at < course->points.count; at++)
        if (is_clearly_behind(course, at) &&
            (mean_at(course, at) - mean_at(course, course->worst)) * direction < 0)
            course->worst = at;
}

const char *finding_of_parameter(struct arena *arena, const struct pareto *pareto,
                                 const struct scenario *scenario, size_t parameter)
{
    const struct design *design = pareto->grid->design;
    const struct standing *anchor = anchor_of(pareto, scenario, parameter);
    if (!anchor)
        return "";
    struct course course = {arena, pareto, parameter,
                            .figure = sweep_figure_phrase(arena, pareto->watched),
                            .falls = pareto->watched->direction == LOWER_IS_BETTER};
    standing_list curve = curve_through(arena, pareto, scenario, anchor->variant, parameter);
    lay_out(&course, &curve);
    if (course.points.count < 2)
        return "";
    const char *told = course.worst == course.best ? tell_level(&course)
                       : parameter_is_ordered(&design->parameters.items[parameter])
                           ? tell_numbers(&course)
                           : tell_words(&course);
    return arena_format(arena, "Under “%s”, %s",
                        curve_name(arena, design, anchor->variant, parameter), told);
}
