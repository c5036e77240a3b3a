#include "study/policy/parameters.h"

#include "base/error.h"
#include "traces/trace.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

union value {
    bool flag;
    int64_t count; /* or a duration */
    double number;
    int choice;
    unsigned classes;
    const char *text;
};

static const size_t SIZES[] = {
    [FSIM_FLAG] = sizeof(bool),         [FSIM_COUNT] = sizeof(int64_t),
    [FSIM_NUMBER] = sizeof(double),     [FSIM_DURATION] = sizeof(fsim_time),
    [FSIM_CHOICE] = sizeof(int),        [FSIM_CLASSES] = sizeof(unsigned),
    [FSIM_TEXT] = sizeof(const char *),
};

bool parameter_is_word(const char *text)
{
    return *text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_-")];
}

static const char *range_of(struct arena *arena, const fsim_parameter *parameter, const char *unit)
{
    struct number_text least = number_format(parameter->least);
    if (parameter->most != 0 && parameter->most < 1e9)
        return arena_format(arena, " from %s%s to %s%s", least.text, unit,
                            number_format(parameter->most).text, unit);
    return parameter->least != 0 ? arena_format(arena, " of %s%s or more", least.text, unit) : "";
}

const char *parameter_domain(struct arena *arena, const fsim_parameter *parameter)
{
    const char *endless = parameter->type == FSIM_COUNT ? ", or all" : ", or never";
    endless = parameter->most == 0 ? endless : "";
    switch (parameter->type) {
    case FSIM_FLAG:
        return "true or false";
    case FSIM_COUNT:
        return arena_format(arena, "a whole number%s%s", range_of(arena, parameter, ""), endless);
    case FSIM_NUMBER:
        return arena_format(arena, "a number%s", range_of(arena, parameter, ""));
    case FSIM_DURATION:
        return arena_format(arena, "a duration%s%s", range_of(arena, parameter, "s"), endless);
    case FSIM_CHOICE:
        return arena_format(arena, "one of %s", parameter->choices);
    case FSIM_CLASSES:
        return "some of batch/interactive/serving";
    default:
        return "text";
    }
}

static int index_in(const text_list *choices, const char *text)
{
    for (size_t i = 0; i < choices->count; i++)
        if (!strcasecmp(choices->items[i], text))
            return (int)i;
    return -1;
}

static bool parse_classes(struct arena *arena, const char *text, unsigned *classes)
{
    text_list known = text_split(arena, "batch/interactive/serving", '/');
    text_list names = text_split(arena, text, '/');
    *classes = 0;
    for (size_t i = 0; i < names.count; i++) {
        int job_class = index_in(&known, names.items[i]);
        if (job_class < 0)
            return false;
        *classes |= 1U << job_class;
    }
    return *classes;
}

static bool is_in_range(const fsim_parameter *parameter, double value)
{
    return value >= parameter->least && (parameter->most == 0 || value <= parameter->most);
}

static bool parse(struct arena *arena, const fsim_parameter *parameter, const char *text,
                  union value *value)
{
    text_list choices;
    switch (parameter->type) {
    case FSIM_FLAG:
        value->flag = !strcasecmp(text, "true");
        return value->flag || !strcasecmp(text, "false");
    case FSIM_COUNT:
        value->count = INT64_MAX;
        return (!strcasecmp(text, "all") || integer_parse(text, &value->count)) &&
               is_in_range(parameter, (double)value->count);
    case FSIM_NUMBER:
        return number_parse(text, &value->number) && is_in_range(parameter, value->number);
    case FSIM_DURATION:
        return duration_parse(text, &value->count) &&
               is_in_range(parameter, time_in_seconds(value->count));
    case FSIM_CHOICE:
        choices = text_split(arena, parameter->choices, '/');
        return (value->choice = index_in(&choices, text)) >= 0;
    case FSIM_CLASSES:
        return parse_classes(arena, text, &value->classes);
    default:
        value->text = arena_text(arena, text);
        return true;
    }
}

static bool set(struct arena *arena, const fsim_parameter *parameter, const char *text,
                void *instance)
{
    union value value;
    if (!parse(arena, parameter, text, &value))
        return false;
    memcpy((char *)instance + parameter->offset, &value, SIZES[parameter->type]);
    return true;
}

static bool is_sound(struct arena *arena, const fsim_module *module,
                     const fsim_parameter *parameter)
{
    return parameter_is_word(parameter->name) && (size_t)parameter->type < COUNT_OF(SIZES) &&
           parameter->offset < module->instance_size &&
           SIZES[parameter->type] <= module->instance_size - parameter->offset &&
           parameter->initial && parameter->help &&
           (parameter->type != FSIM_CHOICE || parameter->choices) &&
           parse(arena, parameter, parameter->initial, &(union value){0});
}

bool parameters_check(struct arena *arena, const fsim_module *module, fsim_error *error)
{
    for (const fsim_parameter *parameter = module->parameters; parameter->name; parameter++) {
        if (is_sound(arena, module, parameter))
            continue;
        error_failure(error, "the module '%s' declares its parameter '%s' wrongly", module->name,
                      parameter->name);
        return error_remedy(error, "it needs a type, a place within instance_size, a help text "
                                   "and a default in its range");
    }
    return true;
}

void *parameters_defaults(struct arena *arena, const fsim_module *module)
{
    void *instance = arena_alloc(arena, 1, module->instance_size);
    for (const fsim_parameter *parameter = module->parameters; parameter->name; parameter++)
        set(arena, parameter, parameter->initial, instance);
    return instance;
}

static const fsim_parameter *find(struct arena *arena, const fsim_module *module, const char *name,
                                  fsim_error *error)
{
    text_list known = {0};
    for (const fsim_parameter *parameter = module->parameters; parameter->name; parameter++) {
        if (!strcmp(parameter->name, name))
            return parameter;
        PUSH(arena, known, parameter->name);
    }
    if (known.count)
        text_unknown(error, arena_format(arena, "parameter of %s:", module->name), name, &known);
    else
        error_input(error, "%s takes no parameters, and was given '%s'", module->name, name);
    return NULL;
}

static bool apply_one(struct arena *arena, const fsim_module *module, void *instance,
                      const char *assignment, text_list *given, fsim_error *error)
{
    char *name = arena_text(arena, assignment);
    char *value = strchr(name, '=');
    if (!value) {
        error_input(error, "'%s' in the parameters of %s has no '='", assignment, module->name);
        return error_remedy(error, "write NAME=VALUE, and join the items of a list with '/'");
    }
    *value++ = 0;
    const fsim_parameter *parameter = find(arena, module, text_trim(name), error);
    if (!parameter)
        return false;
    for (size_t i = 0; i < given->count; i++)
        if (given->items[i] == parameter->name)
            return error_input(error, "%s:%s is given twice", module->name, parameter->name);
    PUSH(arena, *given, parameter->name);
    if (set(arena, parameter, text_trim(value), instance))
        return true;
    error_input(error, "%s:%s cannot be '%s'", module->name, parameter->name, value);
    return error_remedy(error, "it takes %s", parameter_domain(arena, parameter));
}

bool parameters_apply(struct arena *arena, const fsim_module *module, void *instance,
                      const char *list, fsim_error *error)
{
    text_list assignments = text_split(arena, list, ',');
    text_list given = {0};
    for (size_t i = 0; i < assignments.count; i++)
        if (!apply_one(arena, module, instance, assignments.items[i], &given, error))
            return false;
    return true;
}

static const char *spell_classes(struct arena *arena, unsigned classes)
{
    text_list names = {0};
    for (int i = 0; i < CLASS_COUNT; i++)
        if (classes >> i & 1)
            PUSH(arena, names, CLASS_NAMES[i]);
    return text_join(arena, &names, "/");
}

static const char *spell_number(struct arena *arena, double number)
{
    char *text = arena_text(arena, number_format(number).text);
    char *plus = strchr(text, '+'); /* of an exponent: in a stack it would begin a module */
    if (plus)
        memmove(plus, plus + 1, strlen(plus));
    return text;
}

static const char *spell(struct arena *arena, const fsim_parameter *parameter, union value value)
{
    switch (parameter->type) {
    case FSIM_FLAG:
        return value.flag ? "true" : "false";
    case FSIM_COUNT:
        return value.count == INT64_MAX ? "all" : arena_format(arena, "%" PRId64, value.count);
    case FSIM_NUMBER:
        return spell_number(arena, value.number);
    case FSIM_DURATION:
        return arena_text(arena, duration_format(value.count).text);
    case FSIM_CHOICE:
        return text_split(arena, parameter->choices, '/').items[value.choice];
    case FSIM_CLASSES:
        return spell_classes(arena, value.classes);
    default:
        return value.text;
    }
}

const char *parameter_spell(struct arena *arena, const fsim_parameter *parameter,
                            const void *instance)
{
    union value value;
    memcpy(&value, (const char *)instance + parameter->offset, SIZES[parameter->type]);
    return spell(arena, parameter, value);
}

void parameter_copy(const fsim_parameter *parameter, void *instance, const void *source)
{
    memcpy((char *)instance + parameter->offset, (const char *)source + parameter->offset,
           SIZES[parameter->type]);
}

const char *parameters_spell(struct arena *arena, const fsim_module *module, const void *instance,
                             bool with_defaults)
{
    const void *defaults = parameters_defaults(arena, module);
    text_list assignments = {0};
    for (const fsim_parameter *parameter = module->parameters; parameter->name; parameter++) {
        const char *text = parameter_spell(arena, parameter, instance);
        if ((with_defaults && *text) ||
            strcmp(text, parameter_spell(arena, parameter, defaults)) != 0)
            PUSH(arena, assignments, arena_format(arena, "%s=%s", parameter->name, text));
    }
    return text_join(arena, &assignments, ",");
}
