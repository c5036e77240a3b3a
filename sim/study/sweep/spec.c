#include "study/sweep/spec.h"

#include "base/error.h"
#include "study/results/measure.h"
#include "study/study.h"
#include "traces/load.h"
#include "traces/summary.h"

#include <string.h>

static const char *const KEYS[] = {"traces",     "policies", "format", "description", "clusters",
                                   "parameters", "loads",    "seeds",  "options",     "objectives",
                                   "figures",    "require",  NULL};

/* A list's items, or the one that stands alone. */
static cJSON *first_listed(cJSON *list)
{
    return cJSON_IsArray(list) ? list->child : list;
}

static cJSON *next_listed(const cJSON *list, const cJSON *item)
{
    return cJSON_IsArray(list) ? item->next : NULL;
}

bool design_option_is_path(const char *name)
{
    return !strcmp(name, "usage") || !strcmp(name, "plugin");
}

/* A study's paths start from its own folder. */
static const char *beside_study(const struct json_reader *reader, const char *path)
{
    const char *slash = strrchr(reader->path, '/');
    if (*path == '/' || !slash)
        return strcmp(path, "-") ? path : "./-";
    return arena_format(reader->arena, "%.*s/%s", (int)(slash - reader->path), reader->path, path);
}

static const struct option_spec *find_option(const struct json_reader *reader, const cJSON *item,
                                             bool of_a_trace)
{
    static const char OF_THE_GRID[] = "cluster load seed threads";
    const struct option_spec *tables[] = {TRACE_OPTIONS, SIGNAL_OPTIONS, STUDY_OPTIONS,
                                          REGISTRY_OPTIONS};
    text_list known = {0};
    for (size_t i = 0; i < COUNT_OF(tables) - of_a_trace; i++) {
        for (const struct option_spec *spec = tables[i]; spec->name; spec++) {
            if (text_is_among(spec->name, OF_THE_GRID))
                continue;
            if (!strcmp(spec->name, item->string))
                return spec;
            PUSH(reader->arena, known, spec->name);
        }
    }
    text_unknown(reader->error, "option", item->string, &known);
    if (text_is_among(item->string, OF_THE_GRID))
        error_remedy(reader->error, "a study has \"clusters\", \"loads\" and \"seeds\" of its own, "
                                    "and --threads belongs on the command line");
    json_blame(reader, item);
    return NULL;
}

static bool read_option(const struct json_reader *reader, const cJSON *item,
                        const struct option_spec *spec, settings *options)
{
    text_list values = {0};
    bool on = false;
    if (spec->value ? !json_read_texts(reader, item, &values) : !json_read_bool(reader, item, &on))
        return false;
    if (!spec->value && !cJSON_IsNull(item))
        settings_add(reader->arena, options, spec->name, on ? "true" : "false");
    for (size_t i = 0; i < values.count; i++)
        settings_add(reader->arena, options, spec->name,
                     design_option_is_path(spec->name) ? beside_study(reader, values.items[i])
                                                       : values.items[i]);
    return values.count < 2 || design_option_is_path(spec->name) ||
           json_refuse(reader, item, "this option takes one value");
}

static bool read_options(const struct json_reader *reader, cJSON *object, bool of_a_trace,
                         settings *options)
{
    if (!json_read_map(reader, object))
        return false;
    const cJSON *item;
    cJSON_ArrayForEach (item, object) {
        const struct option_spec *spec = find_option(reader, item, of_a_trace);
        if (!spec || !read_option(reader, item, spec, options))
            return false;
    }
    return true;
}

static bool read_source(const struct json_reader *reader, cJSON *item, bool is_trace,
                        struct source *source)
{
    static const char *const TRACE_KEYS[] = {"files", "options", NULL};
    bool detailed = is_trace && cJSON_IsObject(item);
    if (detailed && !(json_read_object(reader, item, TRACE_KEYS, 1) &&
                      read_options(reader, json_get(item, "options"), true, &source->options)))
        return false;
    if (!json_read_texts(reader, detailed ? json_get(item, "files") : item, &source->paths))
        return false;
    if (!source->paths.count || (!is_trace && source->paths.count > 1))
        return json_refuse(reader, item, is_trace ? "it names no file" : "a cluster is one file");
    source->label = source->label ? source->label : source->paths.items[0];
    for (size_t i = 0; i < source->paths.count; i++)
        source->paths.items[i] = beside_study(reader, source->paths.items[i]);
    return true;
}

/* Adds to `seen`, and refuses what is there already. */
static bool is_new(const struct json_reader *reader, const cJSON *item, struct names *seen,
                   const char *text)
{
    int count = names_count(seen);
    return names_add(seen, text) == count || json_refuse(reader, item, "'%s' is there twice", text);
}

static bool read_sources(const struct json_reader *reader, const char *key, source_list *sources)
{
    cJSON *all = json_get(reader->root, key);
    struct names *seen = names_create(reader->arena);
    bool labelled = cJSON_IsObject(all);
    bool several = labelled || cJSON_IsArray(all);
    if (labelled && !json_read_map(reader, all))
        return false;
    for (cJSON *item = several ? all->child : all; item; item = several ? item->next : NULL) {
        struct source source = {labelled ? item->string : NULL};
        if (!read_source(reader, item, !strcmp(key, "traces"), &source) ||
            !is_new(reader, item, seen, source.label))
            return false;
        PUSH(reader->arena, *sources, source);
    }
    if (!all)
        PUSH(reader->arena, *sources, (struct source){""});
    return sources->count || json_refuse(reader, all, "the list is empty");
}

static bool read_policies(struct design *design)
{
    const struct json_reader *reader = &design->reader;
    cJSON *all = json_get(reader->root, "policies");
    for (cJSON *item = first_listed(all); item; item = next_listed(all, item)) {
        if (!cJSON_IsString(item))
            return json_refuse(reader, item, "a policy is text, such as \"plan=today+lend\"");
        PUSH(reader->arena, design->policies, item);
    }
    return design->policies.count || json_refuse(reader, all, "the list is empty");
}

static bool read_parameter(const struct json_reader *reader, const cJSON *item,
                           struct design_parameter *parameter)
{
    struct names *seen = names_create(reader->arena);
    parameter->name = item->string;
    if (!json_read_texts(reader, item, &parameter->values))
        return false;
    for (size_t i = 0; i < parameter->values.count; i++)
        if (!is_new(reader, item, seen, parameter->values.items[i]))
            return false;
    return parameter->values.count || json_refuse(reader, item, "the list is empty");
}

static bool read_parameters(struct design *design)
{
    const struct json_reader *reader = &design->reader;
    cJSON *all = json_get(reader->root, "parameters");
    if (!json_read_map(reader, all))
        return false;
    const cJSON *item;
    cJSON_ArrayForEach (item, all) {
        struct design_parameter parameter = {0};
        if (!read_parameter(reader, item, &parameter))
            return false;
        PUSH(reader->arena, design->parameters, parameter);
    }
    return design->parameters.count <= MAX_PARAMETERS ||
           json_refuse(reader, all, "a study may have %d parameters", MAX_PARAMETERS);
}

static bool read_loads(struct design *design)
{
    const struct json_reader *reader = &design->reader;
    struct names *seen = names_create(reader->arena);
    cJSON *all = json_get(reader->root, "loads");
    for (cJSON *item = first_listed(all); item; item = next_listed(all, item)) {
        text_list load = {0};
        if (!json_read_texts(reader, item, &load) ||
            !is_new(reader, item, seen, text_join(reader->arena, &load, " ")))
            return false;
        PUSH(reader->arena, design->loads, load);
    }
    if (!all)
        PUSH(reader->arena, design->loads, text_split(reader->arena, "1", ' '));
    return design->loads.count || json_refuse(reader, all, "the list is empty");
}

static bool read_seeds(struct design *design)
{
    const struct json_reader *reader = &design->reader;
    struct names *seen = names_create(reader->arena);
    cJSON *all = json_get(reader->root, "seeds");
    for (cJSON *item = first_listed(all); item; item = next_listed(all, item)) {
        int seed = 0;
        if (!json_read_integer(reader, item, 0, INT32_MAX, &seed) ||
            !is_new(reader, item, seen, number_format(seed).text))
            return false;
        PUSH(reader->arena, design->seeds, seed);
    }
    if (!all)
        PUSH(reader->arena, design->seeds, 1);
    return design->seeds.count || json_refuse(reader, all, "the list is empty");
}

static void watch(struct design *design, struct objective wanted)
{
    for (size_t i = 0; i < design->watched.count; i++)
        if (!strcmp(design->watched.items[i].path, wanted.path))
            return;
    PUSH(design->reader.arena, design->watched, wanted);
}

static bool read_objective(struct design *design, const cJSON *item)
{
    const char *text = NULL;
    if (!json_read_text(&design->reader, item, &text))
        return false;
    struct objective objective = {text, figure_find(NULL, text)->direction, true,
                                  figure_is_a_modules(text)};
    if (text_starts_with(text, "min:") || text_starts_with(text, "max:"))
        objective = (struct objective){
            text + strlen("min:"),
            text_starts_with(text, "min:") ? LOWER_IS_BETTER : HIGHER_IS_BETTER, true};
    watch(design, objective);
    if (objective.direction != NEITHER_IS_BETTER || objective.as_described)
        return true;
    json_refuse(&design->reader, item, "'%s' is not known to be better lower or higher", text);
    return error_remedy(design->reader.error, "check its spelling, or put min: or max: before it");
}

static bool read_watched(struct design *design)
{
    static const char *const USUAL[] = {"wait.mean", "jobs.interruptions", "ledger.lost",
                                        "owner_wait", "yearly_cost"};
    cJSON *objectives = json_get(design->reader.root, "objectives");
    text_list figures = {0};
    for (cJSON *item = first_listed(objectives); item; item = next_listed(objectives, item))
        if (!read_objective(design, item))
            return false;
    bool stated = design->watched.count;
    for (size_t i = 0; i < COUNT_OF(USUAL); i++)
        watch(design, (struct objective){USUAL[i], stated ? NEITHER_IS_BETTER : LOWER_IS_BETTER});
    if (!json_read_texts(&design->reader, json_get(design->reader.root, "figures"), &figures))
        return false;
    for (size_t i = 0; i < figures.count; i++)
        watch(design, (struct objective){figures.items[i], .stated = true});
    watch(design, (struct objective){"wait.p95"});
    watch(design, (struct objective){"jobs.slowed"});
    return true;
}

static bool read_requirements(struct design *design, const settings *given)
{
    struct json_reader *reader = &design->reader;
    text_list texts = {0};
    if (!json_read_texts(reader, json_get(reader->root, "require"), &texts))
        return false;
    for (size_t i = 0; i < texts.count; i++) {
        struct target target;
        if (!target_parse(reader->arena, texts.items[i], &target, reader->error))
            return error_prefix(reader->error, "require %.200s: ", texts.items[i]) ||
                   error_locate(reader->error, reader->path, 0);
        PUSH(reader->arena, design->requirements, target);
    }
    return targets_read(reader->arena, given, "require", &design->requirements, reader->error);
}

/* Before the keys are checked, since a later format may have others. */
static bool check_format(const struct json_reader *reader)
{
    cJSON *item = cJSON_GetObjectItem(reader->root, "format");
    int format = DESIGN_FORMAT;
    if (!cJSON_IsNull(item) && !json_read_integer(reader, item, 1, INT32_MAX, &format))
        return false;
    if (format <= DESIGN_FORMAT)
        return true;
    json_refuse(reader, item, "this fleetsim reads studies up to format %d", DESIGN_FORMAT);
    return error_remedy(reader->error, "use a later release");
}

const struct design *design_load(struct arena *arena, const char *path, const settings *given,
                                 fsim_error *error)
{
    struct design *design = NEW(arena, struct design);
    struct json_reader *reader = &design->reader;
    *reader = (struct json_reader){.arena = arena, .error = error};
    bool read = json_reader_load(reader, path) && check_format(reader) &&
                json_read_object(reader, reader->root, KEYS, 2) &&
                read_sources(reader, "traces", &design->traces) &&
                read_sources(reader, "clusters", &design->clusters) && read_policies(design) &&
                read_parameters(design) && read_loads(design) && read_seeds(design) &&
                read_options(reader, json_get(reader->root, "options"), false, &design->options) &&
                read_watched(design) && read_requirements(design, given);
    design->description = json_text(reader->root, "description");
    return read ? design : NULL;
}
