/* fleetsim.h. Whatever allocates runs under a guard, so that nothing unwinds into the caller. */
#include "fleetsim/fleetsim.h"

#include "base/error.h"
#include "base/guard.h"
#include "study/capacity/headroom.h"
#include "study/results/figures.h"
#include "study/results/results.h"
#include "study/run/load_scale.h"
#include "study/validate/validate.h"
#include "traces/load.h"
#include "traces/summary.h"

#include <stdlib.h>
#include <string.h>

struct fsim_request {
    struct arena *arena;
    text_list paths;
    settings given;
};

struct fsim_result {
    char *text;
    cJSON *document;
};

static const struct option_spec *const OPTION_TABLES[] = {
    POLICY_SET_OPTIONS, HEADROOM_OPTIONS, STUDY_OPTIONS, DEMAND_OPTIONS,
    REGISTRY_OPTIONS,   SIGNAL_OPTIONS,   TRACE_OPTIONS};

const char *fsim_version(void)
{
    return FSIM_VERSION;
}

static bool run_guarded(guarded_work *work, void *context, fsim_error *error)
{
    fsim_error own = {FSIM_OK};
    bool done = guard_run(work, context, &own);
    if (done)
        own = (fsim_error){FSIM_OK};
    if (error)
        *error = own;
    return done;
}

fsim_request *fsim_request_create(void)
{
    fsim_request *request = calloc(1, sizeof *request);
    if (request && (request->arena = arena_create()))
        return request;
    free(request);
    return NULL;
}

void fsim_request_destroy(fsim_request *request)
{
    if (request)
        arena_destroy(request->arena);
    free(request);
}

struct addition {
    fsim_request *request;
    const char *name, *value;
};

static bool add_trace(void *context, fsim_error *error)
{
    const struct addition *addition = context;
    fsim_request *request = addition->request;
    if (!request || !addition->value)
        return error_input(error, "fsim_request_add_trace needs a request and a path");
    const char *path = arena_text(request->arena, addition->value);
    PUSH(request->arena, request->paths, path);
    return true;
}

bool fsim_request_add_trace(fsim_request *request, const char *path, fsim_error *error)
{
    return run_guarded(add_trace, &(struct addition){request, .value = path}, error);
}

static const struct option_spec *find_option(struct arena *arena, const char *name,
                                             fsim_error *error)
{
    text_list known = {0};
    for (size_t i = 0; i < COUNT_OF(OPTION_TABLES); i++) {
        for (const struct option_spec *spec = OPTION_TABLES[i]; spec->name; spec++) {
            if (!strcmp(spec->name, name))
                return spec;
            PUSH(arena, known, spec->name);
        }
    }
    text_unknown(error, "option", name, &known);
    return NULL;
}

static bool add_option(void *context, fsim_error *error)
{
    const struct addition *addition = context;
    fsim_request *request = addition->request;
    if (!request || !addition->name)
        return error_input(error, "fsim_request_set needs a request and an option");
    const struct option_spec *spec = find_option(request->arena, addition->name, error);
    if (!spec)
        return false;
    if (spec->value && !addition->value)
        return error_input(error, "'%s' needs a value: %s", spec->name, spec->value);
    const char *value = addition->value ? addition->value : "true";
    if (!spec->value && strcmp(value, "true") != 0 && strcmp(value, "false") != 0)
        return error_input(error, "'%s' is true or false, and cannot be '%s'", spec->name, value);
    const struct setting setting = {spec->name, arena_text(request->arena, value)};
    PUSH(request->arena, request->given, setting);
    return true;
}

bool fsim_request_set(fsim_request *request, const char *option, const char *value,
                      fsim_error *error)
{
    return run_guarded(add_option, &(struct addition){request, option, value}, error);
}

/* The result is kept apart from the arena, which holds the whole trace. */
struct comparing {
    const fsim_request *request;
    struct arena *arena;
    fsim_result *result;
};

static const cJSON *answer(struct arena *arena, const fsim_request *request, fsim_error *error)
{
    struct study study;
    struct policy_set policy_set;
    target_list targets = {0};
    text_list stacks = settings_all(arena, &request->given, "policy");
    if (!targets_read(arena, &request->given, "target", &targets, error) ||
        !study_load(arena, &request->paths, &request->given, &study, error) ||
        !policy_set_choose(arena, &study, &stacks, &policy_set, error))
        return NULL;
    const struct comparison *comparison =
        compare_run(arena, &study, &policy_set, NULL, NULL, error);
    cJSON *results = comparison ? results_document(arena, comparison) : NULL;
    bool described = results && validation_summarize(arena, comparison, results, error) &&
                     headroom_add(arena, comparison, &targets, NULL, results, error);
    return described ? results : NULL;
}

static bool compare(void *context, fsim_error *error)
{
    struct comparing *comparing = context;
    if (!comparing->request || !comparing->request->paths.count) {
        error_input(error, "the request has no trace");
        return error_remedy(error, "name one with fsim_request_add_trace");
    }
    struct arena *arena = comparing->arena = guard_allocated(arena_create());
    const cJSON *results = answer(arena, comparing->request, error);
    if (!results)
        return false;
    fsim_result *result = comparing->result = guard_allocated(calloc(1, sizeof *result));
    result->text = guard_allocated(strdup(json_print(arena, results)));
    result->document = guard_allocated(cJSON_Parse(result->text));
    return true;
}

fsim_result *fsim_compare(const fsim_request *request, fsim_error *error)
{
    struct comparing comparing = {request};
    bool done = run_guarded(compare, &comparing, error);
    arena_destroy(comparing.arena);
    if (done)
        return comparing.result;
    fsim_result_destroy(comparing.result);
    return NULL;
}

void fsim_result_destroy(fsim_result *result)
{
    if (!result)
        return;
    cJSON_Delete(result->document);
    free(result->text);
    free(result);
}

const char *fsim_result_json(const fsim_result *result)
{
    return result ? result->text : NULL;
}

const char *fsim_result_label(const fsim_result *result, size_t index)
{
    const cJSON *policy = result ? json_get(result->document, "policies")->child : NULL;
    for (; policy && index; index--)
        policy = policy->next;
    return json_text(policy, "label");
}

static const cJSON *item_at(const fsim_result *result, const char *label, const char *path)
{
    if (!result || !path)
        return NULL;
    return figure_at(label ? results_policy(result->document, label) : result->document, path);
}

double fsim_result_figure(const fsim_result *result, const char *label, const char *path)
{
    const cJSON *item = item_at(result, label, path);
    return cJSON_IsBool(item) ? cJSON_IsTrue(item) : cJSON_GetNumberValue(item);
}

const char *fsim_result_text(const fsim_result *result, const char *label, const char *path)
{
    return cJSON_GetStringValue(item_at(result, label, path));
}
