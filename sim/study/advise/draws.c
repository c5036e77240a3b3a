/* The periods of demand on which options are chosen and scored, and the scans that replay them. */
#include "base/datetime.h"
#include "base/random.h"
#include "study/advise/advising.h"
#include "study/results/policy.h"
#include "study/run/load_scale.h"
#include "traces/period.h"
#include "traces/transform/resample.h"

/* Beyond this many jobs, changes are chosen on the last weeks alone, and scored with no shakes. */
enum { MANY_JOBS = 200000, LEAST_WEEKS = 2, USUAL_SHAKES = 3 };

/* The choosing draws are numbered from here, apart from the scoring ones. */
enum { FIRST_CHOOSING = 1000000 };

static bool gives_the_levels(const void *context, const struct trial *trial)
{
    const struct probe *probe = context;
    return draw_excess(probe->draw, trial, 0) <= 0 && draw_excess(probe->draw, trial, 1) <= 0;
}

static fsim_span span_of(const struct study *study)
{
    return span_overlap(trace_submits(study->recorded), study->window);
}

/* One rule for all options: nodes beyond today's are in no team's floor, and with fewer than
 * today's the floors shrink in proportion. Bought nodes count, so N like GPUs are worth N. Where
 * teams may not borrow, nobody could use such nodes, so the floors grow too. */
static bool vary_size(const void *context, struct arena *arena, int place, struct study *study,
                      fsim_error *error)
{
    const struct probe *probe = context;
    const struct advising *advising = probe->advising;
    struct elastic_group group = advising->group;
    int size =
        (int)fmax(group.size + place * advising->step - probe->setup->odd_nodes, group.least);
    double bought =
        floor(probe->setup->floor_gpus * advising->step / advising->gpus_a_place + 1e-9);
    group.cluster = probe->setup->cluster;
    double floored = advising->without_bans ? size + bought : fmin(size + bought, group.size);
    study->cluster = resize_with_floors_of(arena, &group, size, (int)floored, error);
    return study->cluster;
}

static bool vary_months(const void *context, struct arena *arena, int place, struct study *study,
                        fsim_error *error)
{
    const struct probe *probe = context;
    study->cluster = probe->setup->cluster;
    return growth_apply(probe->advising, arena, -place, study, error);
}

struct scan draw_scan(const struct advising *advising, const struct draw *draw,
                      const struct setup *setup, struct scan_axis axis, bool grows)
{
    struct arena *arena = advising->arena;
    struct probe *probe = NEW(arena, struct probe);
    struct policy_set *alone = NEW(arena, struct policy_set);
    *probe = (struct probe){advising, draw, arena_copy(arena, setup, 1, sizeof *setup)};
    PUSH(arena, alone->stacks, setup->stacks[draw->baseline]);
    return (struct scan){
        draw->study,
        alone,
        &advising->waits,
        axis,
        probe,
        grows ? vary_months : vary_size,
        .progress = advising->request->progress ? &advising->progress : NULL,
        .baseline = draw->usual,
        .accepts = gives_the_levels,
        .journal = advising->journal,
        .name =
            arena_format(arena, "draw %d of %zu jobs, on %s in %.0f of %s less %d, growing by %s",
                         draw->number, draw->study->trace->jobs.count, setup->cluster_name,
                         setup->floor_gpus, advising->group.names, setup->odd_nodes,
                         grows ? text_join(arena, &advising->advice->growth, " ") : "nothing")};
}

const curve *advising_scan(const struct advising *advising, const scan_list *scans)
{
    return scan_run_all(advising->arena, scans->items, scans->count, advising->error);
}

static double share_done(const struct advising *advising)
{
    double since = (double)journal_added(advising->journal) + advising->replays_compared -
                   advising->replays_done;
    return advising->share_done +
           (1 - advising->share_done) * fmin(since / (advising->replays_left + 1), 0.95);
}

static void show_progress(void *context, double share_of_scan)
{
    const struct advising *advising = context;
    (void)share_of_scan;
    advising->request->progress->show(advising->request->progress->context, share_done(advising));
}

void advising_expect(struct advising *advising, double replays)
{
    advising->share_done = share_done(advising);
    advising->replays_done = (double)journal_added(advising->journal) + advising->replays_compared;
    advising->replays_left = replays;
    advising->progress = (struct progress){advising, show_progress};
}

static bool choose_part(struct advising *advising)
{
    const struct study *whole = &advising->whole;
    struct study *part = &advising->part;
    fsim_span span = span_of(whole);
    double share = MANY_JOBS / (double)whole->trace->jobs.count;
    double weeks =
        fmax(LEAST_WEEKS, floor(share * (double)(span.to - span.from) / (double)WEEK) - 1);
    *part = *whole;
    if (share >= 1 || (weeks + 1) * (double)WEEK >= (double)(span.to - span.from))
        return true;
    part->window = (fsim_span){span.to - (fsim_time)weeks * WEEK, span.to};
    part->window_kind = WINDOW_STATED;
    part->recorded = trace_excerpt(advising->arena, whole->recorded, part->window);
    text_note(advising->arena, &advising->advice->assumptions,
              "The trace is large, so changes were chosen on its last %.0f weeks. All figures are "
              "of the whole.",
              weeks);
    return demand_scale(advising->arena, part, 1, advising->error);
}

static const cJSON *replay_baseline(const struct advising *advising, const struct study *study)
{
    struct arena *passing = arena_child(advising->arena);
    struct policy_set alone = {{advising->given.stacks.items, 1}};
    const struct comparison *comparison =
        compare_run(passing, study, &alone, NULL, NULL, advising->error);
    cJSON *policy = comparison ? json_document(advising->arena) : NULL;
    if (policy)
        results_describe_policy(passing, comparison, 0, policy);
    arena_destroy(passing);
    return policy;
}

static struct study *study_of_draw(struct arena *arena, const struct study *recorded, int number)
{
    struct study *study = arena_copy(arena, recorded, 1, sizeof *study);
    if (number)
        study->seed = (int64_t)(random_branch((uint64_t)study->seed, (uint64_t)number) >> 11);
    study->first_shake = number > 0;
    return study;
}

static void redraw(struct arena *arena, struct study *study)
{
    const struct trace *drawn = trace_redraw(
        arena, study->recorded, &(struct resampling){NULL, span_of(study), (uint64_t)study->seed});
    study->recorded = drawn->jobs.count ? drawn : study->recorded;
}

/* Redrawn weeks keep a winner's luck out of its worth, but they are more crowded than real ones. A
 * small part of the record serves as it is, since the worth then rests mostly on other weeks. */
static bool list_choosing(struct advising *advising)
{
    struct arena *arena = advising->arena;
    fsim_span part = span_of(&advising->part);
    fsim_span whole = span_of(&advising->whole);
    bool is_small = 3 * (part.to - part.from) < whole.to - whole.from;
    const cJSON *usual = advising->part.trace == advising->whole.trace
                             ? advising->usual
                             : replay_baseline(advising, &advising->part);
    for (int number = FIRST_CHOOSING; usual && number < FIRST_CHOOSING + CHOOSING_DRAWS; number++) {
        struct study *study = study_of_draw(arena, &advising->part, number);
        if (!is_small)
            redraw(arena, study);
        if (!demand_scale(arena, study, 1, advising->error))
            return false;
        PUSH(arena, advising->choosing, (struct draw){study, number, usual, .margin = 1});
    }
    return usual;
}

static void list_scoring(struct advising *advising)
{
    fsim_span span = span_of(&advising->whole);
    if (!advising->shakes)
        advising->shakes = advising->whole.trace->jobs.count > MANY_JOBS ? 1 : USUAL_SHAKES;
    size_t shakes = (size_t)advising->shakes;
    advising->advice->blocks = jackknife_blocks(span);
    advising->advice->has_other_weeks = span.to - span.from > 13 * FSIM_DAY;
    for (size_t i = 0; i < shakes + advising->baselines - 1; i++) {
        int number = i < shakes ? (int)i : 0;
        struct study *study = study_of_draw(advising->arena, &advising->whole, number);
        study->blocks = advising->advice->blocks;
        PUSH(advising->arena, advising->scoring,
             (struct draw){study, number, advising->usual, i < shakes ? 0 : 1 + i - shakes,
                           .margin = shakes > 1 ? 2 : 4});
    }
}

bool draws_prepare(struct advising *advising)
{
    /* Only their values count. The last takes unserved work out of the usual rule's hands. */
    static const char *const FIGURES_READ[] = {"wait.mean<=0", "wait.p95<=0", "unserved_share<=1"};
    for (size_t i = 0; i < COUNT_OF(FIGURES_READ); i++) {
        struct target target;
        if (!target_parse(advising->arena, FIGURES_READ[i], &target, advising->error))
            return false;
        PUSH(advising->arena, advising->waits, target);
    }
    list_scoring(advising);
    return choose_part(advising) && list_choosing(advising);
}
