#include "study/run/load_scale.h"

#include "base/error.h"
#include "metrics/ledger.h"
#include "traces/period.h"
#include "traces/transform/resample.h"

#include <string.h>

enum { MOST_FACTOR = 10000 };

const struct option_spec DEMAND_OPTIONS[] = {
    {"load", 0, "[TEAM=]FACTOR", "scale the demand: 1.2 is a fifth more work; may be repeated"},
    {0},
};

struct scaling {
    struct arena *arena;
    const struct study *study;
    double *factors; /* by the trace's number for a team; NAN until one is given */
    double others;
    fsim_error *error;
};

/* Whether `team` is `ancestor`, or stands below it in the cluster's tree. */
static bool is_within(const struct cluster *cluster, const char *team, const char *ancestor)
{
    int at = (int)cluster->teams.count - 1;
    while (at >= 0 && strcmp(cluster->teams.items[at].name, team) != 0)
        at--;
    while (at >= 0 && strcmp(cluster->teams.items[at].name, ancestor) != 0)
        at = cluster->teams.items[at].parent;
    return at >= 0 || !strcmp(team, ancestor);
}

static bool scale_team(const struct scaling *scaling, const char *name, double factor)
{
    const struct names *teams = scaling->study->recorded->teams;
    text_list known = {0};
    bool found = false;
    for (int team = 1; team < names_count(teams); team++) {
        PUSH(scaling->arena, known, names_text(teams, team));
        if (is_within(scaling->study->cluster, names_text(teams, team), name)) {
            scaling->factors[team] = factor;
            found = true;
        }
    }
    return found || text_unknown(scaling->error, "team", name, &known);
}

static bool read_load(struct scaling *scaling, const char *text)
{
    const char *sign = strrchr(text, '=');
    double factor;
    if (!number_parse(sign ? sign + 1 : text, &factor) || factor < 0 || factor > MOST_FACTOR) {
        error_input(scaling->error, "the factor must be a number from 0 to %d", MOST_FACTOR);
        return error_remedy(scaling->error, "1.2 is a fifth more demand, and vision=2 doubles "
                                            "that of one team");
    }
    if (sign)
        return scale_team(scaling, arena_text_n(scaling->arena, text, (size_t)(sign - text)),
                          factor);
    scaling->others = factor;
    return true;
}

/* By team; NULL on failure. An error names the option, if there is one. */
static double *read_factors(struct scaling scaling, const text_list *loads, const char *option)
{
    int teams = names_count(scaling.study->recorded->teams);
    scaling.factors = NEW_ARRAY(scaling.arena, double, teams);
    for (int team = 0; team < teams; team++)
        scaling.factors[team] = NAN;
    for (size_t i = 0; i < loads->count; i++) {
        if (read_load(&scaling, loads->items[i]))
            continue;
        if (option)
            error_prefix(scaling.error, "%s %.200s: ", option, loads->items[i]);
        return NULL;
    }
    for (double *factor = scaling.factors; factor < scaling.factors + teams; factor++)
        *factor = isnan(*factor) ? scaling.others : *factor;
    return scaling.factors;
}

struct demand demand_within(const struct trace *trace, fsim_span span)
{
    struct demand demand = {0};
    for (const struct job *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count;
         job++) {
        if (fsim_submitted_in(span, job->submit)) {
            demand.jobs++;
            demand.gpu_hours += trace_job_gpu_hours(trace, job);
        }
    }
    return demand;
}

static const char *method_of(fsim_span span)
{
    fsim_time period = resample_period(span);
    if (!period)
        return "users' hours, and a copy of a job arrives with its original";
    return period == FSIM_DAY ? "users' days" : "users' weeks";
}

static void note_resampling(const struct study *study, struct trace *trace, fsim_span span)
{
    struct demand before = demand_within(study->recorded, span);
    struct demand after = demand_within(trace, span);
    text_note(trace->arena, &trace->assumptions,
              "Demand is resampled, not recorded: %.3f times the GPU-hours and %.3f times the jobs "
              "of the trace, from the same users. Seed %lld drew %s.",
              before.gpu_hours > 0 ? after.gpu_hours / before.gpu_hours : 1,
              before.jobs > 0 ? after.jobs / before.jobs : 1, (long long)study->seed,
              method_of(span));
}

static bool resample(struct arena *arena, struct study *study, const double *factors,
                     fsim_error *error)
{
    fsim_span span = span_overlap(trace_submits(study->recorded), study->window);
    struct resampling terms = {factors, span, (uint64_t)study->seed};
    struct trace *trace = trace_resample(arena, study->recorded, &terms, error);
    if (!trace)
        return false;
    note_resampling(study, trace, span);
    study->trace = trace;
    return trace->jobs.count || error_input(error, "so low a load leaves no jobs to replay");
}

static bool scale(struct arena *arena, struct study *study, double growth, const text_list *more,
                  fsim_error *error)
{
    struct scaling scaling = {arena, study, .others = 1, .error = error};
    double *factors = read_factors(scaling, &study->loads, "--load");
    const double *further = factors ? read_factors(scaling, more, NULL) : NULL;
    bool changed = false;
    for (int team = 0; further && team < names_count(study->recorded->teams); team++) {
        factors[team] *= growth * further[team];
        changed |= factors[team] != 1;
    }
    study->trace = study->recorded;
    return further && (!changed || resample(arena, study, factors, error));
}

bool demand_scale(struct arena *arena, struct study *study, double growth, fsim_error *error)
{
    return scale(arena, study, growth, &(text_list){0}, error);
}

bool demand_grow(struct arena *arena, struct study *study, const text_list *factors,
                 fsim_error *error)
{
    return scale(arena, study, 1, factors, error);
}
