#include "study/capacity/headroom.h"

#include "study/capacity/search.h"
#include "study/run/load_scale.h"

/* Place -50 is the demand as it is, and each place below it is 2% more, up to eight times. */
enum { PLACES_A_WHOLE = 50, MOST_GROWTH = 8, FIRST_LEAP = 8 };

const struct option_spec HEADROOM_OPTIONS[] = {
    {"target", 0, "FIGURE<=BOUND",
     "find how far demand can grow before this is missed; may be repeated"},
    {0},
};

static double growth_at(int place)
{
    return -place / (double)PLACES_A_WHOLE;
}

static bool vary_load(const void *context, struct arena *arena, int place, struct study *study,
                      fsim_error *error)
{
    (void)context;
    return demand_scale(arena, study, growth_at(place), error);
}

static void add_curve(const curve *tried, const target_list *targets, cJSON *headroom)
{
    cJSON *points = json_add_array(headroom, "curve");
    for (size_t i = tried->count; i--;) {
        cJSON *point = json_add_object(points, NULL);
        json_add_number(point, "load", growth_at(tried->items[i].at));
        trial_describe(&tried->items[i], targets, point);
    }
}

/* A load so low that no job is left, or so high that there are too many, says nothing. */
static curve replayed_only(struct arena *arena, const curve *tried)
{
    curve kept = {0};
    for (size_t i = 0; i < tried->count; i++)
        if (!isnan(tried->items[i].gpus))
            PUSH(arena, kept, tried->items[i]);
    return kept;
}

static void add_headroom(const curve *tried, const target_list *targets, cJSON *policy)
{
    const struct trial *steady = curve_steady_pass(tried);
    const struct trial *highest = curve_first_pass(tried);
    double misses_at = NAN;
    const struct trial *as_it_is = NULL;
    for (size_t i = 0; i < tried->count; i++) {
        as_it_is = tried->items[i].at == -PLACES_A_WHOLE ? &tried->items[i] : as_it_is;
        misses_at = tried->items[i].met ? misses_at : growth_at(tried->items[i].at);
    }
    cJSON *headroom = json_add_object(policy, "headroom");
    json_add_bool(headroom, "met", as_it_is && as_it_is->met);
    json_add_text(headroom, "fault", as_it_is ? as_it_is->fault : NULL);
    json_add_number(headroom, "meets_up_to", steady ? growth_at(steady->at) : (double)NAN);
    json_add_number(headroom, "misses_at", misses_at);
    json_add_number(headroom, "last_met_at", highest ? growth_at(highest->at) : (double)NAN);
    add_curve(tried, targets, headroom);
}

/* Waits that are short because work was refused leave no room for more. */
static bool has_headroom(const target_list *targets, struct policy_result policy)
{
    return !policy.incomplete || targets_bound_unserved(targets, &policy);
}

static void add_assumption(struct arena *arena, const struct study *study, cJSON *results)
{
    json_add_text(
        json_get(results, "assumptions"), NULL,
        arena_format(arena,
                     "Other loads are one resampling of the same users' jobs, drawn by "
                     "seed %lld; another seed moves the load at which a target is missed.",
                     (long long)study->seed));
}

bool headroom_add(struct arena *arena, const struct comparison *comparison,
                  const target_list *targets, const struct progress *progress, cJSON *results,
                  fsim_error *error)
{
    struct scan_axis axis = {-MOST_GROWTH * PLACES_A_WHOLE, -1, 1, -PLACES_A_WHOLE, FIRST_LEAP};
    struct scan scan = {comparison->study,
                        comparison->policy_set,
                        targets,
                        axis,
                        .vary = vary_load,
                        .progress = progress,
                        .baseline = json_get(results, "policies")->child};
    if (!targets->count)
        return true;
    const curve *tried =
        scan_check_targets(arena, targets, results, error) ? scan_run(arena, &scan, error) : NULL;
    if (!tried)
        return false;
    cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(results, "policies")) {
        curve kept = replayed_only(arena, tried++);
        if (has_headroom(targets, policy_read(arena, policy)))
            add_headroom(&kept, targets, policy);
    }
    figure_list modules = module_figures_of(arena, results);
    scan_describe_targets(targets, &modules, results);
    add_assumption(arena, comparison->study, results);
    return true;
}

bool headroom_all_miss(const struct results *results)
{
    EACH_POLICY (results, policy)
        if (policy->headroom.met)
            return false;
    return results->about->targets.count;
}
