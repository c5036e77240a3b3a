#include "study/check/tolerance.h"

#include "base/error.h"

#include <string.h>

#define USUAL_TOLERANCE "2%"

bool tolerance_leeway(const struct tolerance *tolerance, const figure_list *modules,
                      struct leeway *leeway, fsim_error *error)
{
    const char *path = tolerance->pattern;
    const char *text = tolerance->text;
    *leeway = (struct leeway){0};
    if (!strcmp(text, "any")) {
        leeway->amount = INFINITY;
        return true;
    }
    if (measure_parse_percentage(text, &leeway->share) ||
        (path &&
         measure_parse(path, figure_find(modules, path)->unit, text, &leeway->amount, error)) ||
        (number_parse(text, &leeway->amount) && leeway->amount == 0))
        return (leeway->share >= 0 && leeway->amount >= 0) ||
               error_input(error, "a tolerance cannot be negative");
    error_input(error, "'%.200s' is not a tolerance", text);
    return error_remedy(error, "give a percentage, as in 2%% or wait.max=20%%; an amount in one "
                               "figure's unit, as in wait.p50=30s; or wait.max=any");
}

static bool read_one(struct arena *arena, const char *text, struct tolerance *tolerance,
                     fsim_error *error)
{
    const char *sign = strrchr(text, '=');
    *tolerance = (struct tolerance){NULL, text_trim(arena_text(arena, sign ? sign + 1 : text)),
                                    sign != NULL};
    if (sign)
        tolerance->pattern = text_trim(arena_text_n(arena, text, (size_t)(sign - text)));
    return (sign && figure_is_a_modules(tolerance->pattern)) ||
           tolerance_leeway(tolerance, NULL, &(struct leeway){0}, error) ||
           error_prefix(error, "--tolerance %.200s: ", text);
}

static void set_tolerance(struct arena *arena, tolerance_list *tolerances, struct tolerance wanted)
{
    for (size_t i = 0; i < tolerances->count; i++) {
        if (!strcmp(tolerances->items[i].pattern, wanted.pattern)) {
            tolerances->items[i] = wanted;
            return;
        }
    }
    PUSH(arena, *tolerances, wanted);
}

bool tolerances_read(struct arena *arena, const settings *given, tolerance_list *tolerances,
                     fsim_error *error)
{
    text_list texts = settings_all(arena, given, "tolerance");
    struct tolerance general = {.text = USUAL_TOLERANCE};
    *tolerances = (tolerance_list){0};
    for (enum headline figure = 0; figure < HEADLINES; figure++)
        PUSH(arena, *tolerances, (struct tolerance){FIGURES[figure].path});
    PUSH(arena, *tolerances, (struct tolerance){"jobs.never_started"});
    PUSH(arena, *tolerances, (struct tolerance){"jobs.killed"});
    for (size_t i = 0; i < texts.count; i++) {
        struct tolerance stated;
        if (!read_one(arena, texts.items[i], &stated, error))
            return false;
        if (stated.named)
            set_tolerance(arena, tolerances, stated);
        else
            general = stated;
    }
    for (struct tolerance *at = tolerances->items; at < tolerances->items + tolerances->count; at++)
        if (!at->named)
            at->text = figure_is_unserved(at->pattern) ? "0" : general.text;
    return true;
}
