#include "study/study.h"

#include "base/datetime.h"
#include "base/error.h"
#include "cluster/currency.h"
#include "metrics/ledger.h"
#include "study/capacity/resize.h"
#include "study/run/load_scale.h"
#include "study/run/parallel.h"
#include "traces/cluster/infer/infer.h"
#include "traces/load.h"
#include "traces/period.h"
#include "traces/summary.h"
#include "traces/transform/selection.h"

#include <string.h>

enum { MOST_REPLICAS = 10000, MANY_JOBS = 100000 };

/* A shake spreads the arrivals out, so a longer one would lower a short trace's load. */
enum { SHAKE_PARTS = 500 };

/* The largest that a JSON number holds exactly. */
#define MOST_SEED (INT64_C(1) << 53)

const struct option_spec STUDY_OPTIONS[] = {
    {"cluster", 'c', "FILE",
     "the nodes and teams (default: as collected, or inferred from the jobs)"},
    {"window", 0, "FROM..TO|all", "the time that the figures cover (default: the trace's period)"},
    {"overrun", 0, "keep|cut",
     "whether a job may run past its time limit (default: keep; cut for SWF)"},
    {"replicas", 0, "N", "repeats of each replay, to measure chance (default: 10; fewer if large)"},
    {"shake", 0, "DURATION", "how far a repeat shifts each submit time (default: 1m at most)"},
    {"seed", 0, "N", "the seed of all random choices (default: 1)"},
    CURRENCY_OPTION,
    {"threads", 0, "N", "how many replays run at once (default: one a processor)"},
    {"no-plugin-check", 0, NULL, "skip the extra replay that tests a plug-in"},
    {0},
};

static bool read_terms(const settings *given, struct study *study, fsim_error *error)
{
    *study = (struct study){.seed = 1,
                            .threads = parallel_processors(),
                            .checks_plugins = !settings_switch(given, "no-plugin-check")};
    if (!settings_integer(given, "seed", 0, MOST_SEED, &study->seed, error) ||
        !settings_integer(given, "replicas", 0, MOST_REPLICAS, &study->replicas, error) ||
        !settings_integer(given, "threads", 1, MOST_THREADS, &study->threads, error) ||
        !settings_duration(given, "shake", &study->shake, error))
        return false;
    if (study->replicas == 1) {
        error_input(error, "one replica gives no interval");
        return error_remedy(error, "try --replicas 20");
    }
    return true;
}

/* These go by the inputs alone, so that a command gives the same bytes on any machine. */
static void complete_terms(const settings *given, struct study *study)
{
    size_t jobs = study->trace->jobs.count;
    if (!settings_text(given, "replicas"))
        study->replicas = jobs <= MANY_JOBS ? 10 : jobs <= 5 * (size_t)MANY_JOBS ? 5 : 3;
    if (!settings_text(given, "shake"))
        study->shake = study_usual_shake(study);
}

fsim_time study_usual_shake(const struct study *study)
{
    fsim_span submits = span_overlap(trace_submits(study->recorded), study->window);
    fsim_time seconds = (submits.to - submits.from) / SHAKE_PARTS / FSIM_SECOND;
    return time_min(time_max(seconds, 1) * FSIM_SECOND, FSIM_MINUTE);
}

/* A time on the trace's clock, or "+7d" after the first submit. Nothing leaves `time` as it is. */
static bool read_instant(struct calendar *calendar, char *text, fsim_time first_submit,
                         fsim_time *time, fsim_error *error)
{
    text = text_trim(text);
    if (*text != '+')
        return !*text || calendar_read(calendar, text, time, error) ||
               error_prefix(error, "--window: ");
    fsim_time length;
    if (!duration_parse(text + 1, &length) || length == FSIM_NEVER)
        return error_input(error, "--window: '%s' is not a duration such as +7d", text);
    *time = first_submit + length;
    return true;
}

static bool check_window(const struct study *study, fsim_span submits, fsim_error *error)
{
    fsim_span window = study->window;
    fsim_time last_end = submits.to;
    for (size_t i = 0; i < study->trace->jobs.count; i++) {
        const struct job *job = &study->trace->jobs.items[i];
        last_end = time_max(last_end, time_max(job_arrival(job), job->start) + job->duration);
    }
    /* Queues can keep jobs running long past their recorded ends, so only a far miss is refused. */
    if (window.from >= window.to)
        error_input(error, "--window must end after it begins");
    else if (window.to < submits.from || window.from - last_end > 100 * (last_end - submits.from))
        error_input(error, "--window misses the trace");
    else
        return true;
    return error_remedy(
        error, "the jobs were submitted from %s to %s s%s; +7d..+14d counts from the first",
        time_format(submits.from).text, time_format(submits.to).text,
        study->trace->has_dates ? " in Unix time, for which dates may be given" : "");
}

bool study_read_window(struct arena *arena, const settings *given, struct study *study,
                       fsim_error *error)
{
    const char *text = settings_text(given, "window");
    if (!text || !strcmp(text, "all")) {
        study->window = trace_period(arena, study->trace);
        study->window_kind =
            text || study->window.from == study->window.to ? WINDOW_ALL : WINDOW_PERIOD;
        return true;
    }
    study->window_kind = WINDOW_STATED;
    char *from = arena_text(arena, text);
    char *to = strstr(from, "..");
    if (!to) {
        error_input(error, "--window cannot be '%s'", text);
        return error_remedy(error, "give all, or FROM..TO as seconds, dates or +7d..+14d");
    }
    *to = 0;
    struct calendar calendar = {0};
    fsim_span submits = study->window = trace_submits(study->trace);
    return calendar_setup(arena, given, &calendar, error) &&
           read_instant(&calendar, from, submits.from, &study->window.from, error) &&
           read_instant(&calendar, to + strlen(".."), submits.from, &study->window.to, error) &&
           check_window(study, submits, error);
}

static bool read_overrun(const settings *given, struct study *study, fsim_error *error)
{
    static const char *const CHOICES[] = {"keep", "cut", NULL};
    int cut = trace_is_swf(study->trace);
    bool known = settings_choice(given, "overrun", CHOICES, &cut, error);
    study->cut_overruns = cut;
    return known;
}

/* Published results on SWF logs have one constant pool and no cancelled jobs, and people check
 * their own stacks against them. Anything else is a model of the site. */
static bool models_the_site(const settings *given, const struct cluster *cluster)
{
    return !settings_text(given, "policy") ||
           (cluster && settings_text(&cluster->policies, "today"));
}

static const struct trace *load_trace(struct arena *arena, const text_list *paths,
                                      const settings *given, const struct cluster *cluster,
                                      fsim_error *error)
{
    settings terms = {0};
    if (models_the_site(given, cluster))
        settings_add(arena, &terms, "cancelled", "keep"); /* the user's own comes later, and wins */
    for (size_t i = 0; i < given->count; i++)
        PUSH(arena, terms, given->items[i]);
    return trace_load(arena, paths, &terms, cluster, error);
}

static bool infer_cluster(struct arena *arena, const settings *given, struct study *study,
                          fsim_error *error)
{
    study->cluster = cluster_infer(arena, study->trace, error);
    if (study->cluster && (!trace_is_swf(study->trace) || models_the_site(given, NULL)))
        study->cluster = cluster_infer_outages(arena, study->trace, study->cluster, error);
    return study->cluster;
}

static bool load_inputs(struct arena *arena, const text_list *paths, const settings *given,
                        struct study *study, fsim_error *error)
{
    if (!trace_load_cluster(arena, paths, given, &study->cluster, error))
        return false;
    const struct trace *trace = load_trace(arena, paths, given, study->cluster, error);
    if (!trace)
        return false;
    study->recorded = study->trace = trace_by_submit(arena, trace);
    study->loads = settings_all(arena, given, "load");
    if (!study->trace->jobs.count) {
        error_input(error, "the trace has no jobs to replay");
        error_remedy(error, "'fleetsim inspect' shows what became of its rows");
        return error_locate(error, paths->items[0], 0);
    }
    return study->cluster || infer_cluster(arena, given, study, error);
}

bool study_load(struct arena *arena, const text_list *paths, const settings *given,
                struct study *study, fsim_error *error)
{
    double price;
    if (!read_terms(given, study, error) || !resize_read_price(given, &price, error) ||
        !(study->registry = registry_load(arena, given, error)) ||
        !load_inputs(arena, paths, given, study, error) ||
        !currency_choose(given, study->cluster, &study->currency, error) ||
        !trace_choose_signal(study->trace, given, &study->signal, error) ||
        !read_overrun(given, study, error) || !study_read_window(arena, given, study, error))
        return false;
    study->price = isnan(price) ? NULL : arena_copy(arena, &price, 1, sizeof price);
    complete_terms(given, study);
    return demand_scale(arena, study, 1, error);
}
