#include "study/capacity/size.h"

#include "base/error.h"
#include "study/capacity/sizing.h"
#include "study/results/results.h"
#include "study/validate/validate.h"

#include <string.h>

/* The search leaps by an eighth of the group at first. */
enum { LEAPS = 8, MOST_SIZES = 10000 };

static const char *const FLOOR_RULES[] = {"grow", "shared", NULL};

const struct option_spec SIZE_OPTIONS[] = {
    {"target", 0, "FIGURE<=BOUND", "what must hold, as in 'wait.p95<=1h'; may be repeated"},
    {"require", 0, "FIGURE<=BOUND", "the same, as in 'by_team.*.wait.p95<=baseline'"},
    {"floors", 0, "grow|shared",
     "whether new nodes add to the teams' guaranteed GPUs (default: grow)"},
    {"group", 0, "NODES", "what grows or shrinks: a host list, a GPU model or a partition"},
    {"sizes", 0, "FROM..TO[:STEP]", "try all these sizes of the group (default: a search)"},
    {"price", 0, "PRICE", "the price of a GPU-hour (default: from the cluster file)"},
    {0},
};

static bool parse_sizes(char *text, int64_t *from, int64_t *to, int64_t *step)
{
    char *dots = strstr(text, "..");
    char *colon = dots ? strchr(dots, ':') : NULL;
    if (!dots)
        return false;
    *dots = 0;
    if (colon)
        *colon = 0;
    return integer_parse(text, from) && integer_parse(dots + strlen(".."), to) &&
           (!colon || integer_parse(colon + 1, step));
}

static bool read_axis(struct sizing *sizing, const char *text, fsim_error *error)
{
    const struct elastic_group *group = &sizing->group;
    int64_t from = group->least;
    int64_t to = group->most;
    int64_t step = text ? 1 : resize_usual_step(group);
    if (text && (!parse_sizes(arena_text(sizing->arena, text), &from, &to, &step) ||
                 from < group->least || to < from || to > group->most || step < 1 ||
                 step > group->most || (to - from) / step >= MOST_SIZES)) {
        error_input(error, "--sizes cannot be '%.200s'", text);
        return error_remedy(error, "give FROM..TO or FROM..TO:STEP, within %d..%d, and %d at most",
                            group->least, group->most, MOST_SIZES);
    }
    sizing->scan.axis = (struct scan_axis){
        (int)from, (int)to, (int)step, group->size, 1 + group->size / LEAPS, text != NULL};
    return true;
}

static bool read_options(struct sizing *sizing, const settings *given, fsim_error *error)
{
    if (!resize_read_price(given, &sizing->price, error) ||
        !targets_read(sizing->arena, given, "target", &sizing->targets, error) ||
        !targets_read(sizing->arena, given, "require", &sizing->targets, error) ||
        !settings_choice(given, "floors", FLOOR_RULES, &sizing->floors, error))
        return false;
    if (!sizing->targets.count) {
        error_input(error, "size needs a target");
        return error_remedy(error, "try --target 'wait.p95<=1h'");
    }
    return resize_choose_group(sizing->arena, sizing->scan.study->cluster,
                               settings_text(given, "group"), &sizing->group, error) &&
           read_axis(sizing, settings_text(given, "sizes"), error);
}

static bool vary_size(const void *context, struct arena *arena, int size, struct study *study,
                      fsim_error *error)
{
    const struct sizing *sizing = context;
    int owned = sizing->floors == FLOORS_SHARED ? (int)time_min(size, sizing->group.size) : size;
    return (study->cluster = resize_with_floors_of(arena, &sizing->group, size, owned, error));
}

static bool replay_today(struct sizing *sizing, fsim_error *error)
{
    const struct scan *scan = &sizing->scan;
    const struct comparison *comparison =
        compare_run(sizing->arena, scan->study, scan->policy_set, NULL, NULL, error);
    if (!comparison)
        return false;
    cJSON *results = results_document(sizing->arena, comparison);
    if (!validation_summarize(sizing->arena, comparison, results, error))
        return false;
    sizing->today = results_read(sizing->arena, results);
    sizing->scan.baseline = sizing->today->policies.items->json;
    return scan_check_targets(sizing->arena, &sizing->targets, results, error);
}

/* A job that the baseline serves neither today nor on the largest cluster is no matter of size. */
static bool find_excused(struct sizing *sizing, fsim_error *error)
{
    struct scan scan = sizing->scan;
    if (policy_unserved_jobs(sizing->today->policies.items) == 0)
        return true;
    scan.policy_set = &(struct policy_set){{scan.policy_set->stacks.items, 1}};
    scan.axis = (struct scan_axis){sizing->group.size, sizing->group.most,
                                   (int)time_max(1, sizing->group.most - sizing->group.size),
                                   .exhaustive = true};
    scan.progress = NULL;
    const curve *ends = scan_run(sizing->arena, &scan, error);
    if (!ends)
        return false;
    const struct trial *largest = &ends->items[ends->count - 1];
    sizing->excused.unserved_jobs = fmin(ends->items->unserved_jobs, largest->unserved_jobs);
    sizing->excused.unserved_gpu_hours =
        fmin(ends->items->unserved_gpu_hours, largest->unserved_gpu_hours);
    return true;
}

const struct sizes *size_run(struct arena *arena, const struct study *study,
                             const struct policy_set *policy_set, const settings *given,
                             const struct progress *progress, fsim_error *error)
{
    struct sizing sizing = {arena, .price = NAN};
    sizing.scan = (struct scan){study,
                                policy_set,
                                &sizing.targets,
                                .context = &sizing,
                                .vary = vary_size,
                                .progress = progress};
    if (!read_options(&sizing, given, error) || !replay_today(&sizing, error) ||
        !find_excused(&sizing, error))
        return NULL;
    sizing.scan.allowance = &sizing.excused;
    sizing.curves = scan_run(arena, &sizing.scan, error);
    return sizing.curves ? sizing_summarize(&sizing) : NULL;
}

bool size_all_found(const struct sizes *sizes)
{
    EACH_SIZED (sizes, policy)
        if (isnan(policy->fewest.gpus))
            return false;
    return true;
}
