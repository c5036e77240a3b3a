#include "study/inspect/inspect.h"

#include "study/results/envelope.h"
#include "traces/cluster/infer/holdings.h"
#include "traces/period.h"
#include "traces/summary.h"

enum { INSPECT_FORMAT = 1 };

/* With fewer recorded starts than this, their peak says little of the cluster's. */
static const double NEARLY_ALL = 0.9;

/* From the period's first submit to its last; it runs backwards if there are none. */
static fsim_span submits_of(const struct inspection *subject)
{
    const struct trace *trace = subject->trace;
    fsim_span submits = {FSIM_NEVER, -TIME_LIMIT};
    for (size_t i = 0; i < trace->jobs.count; i++) {
        if (!fsim_submitted_in(subject->period, trace->jobs.items[i].submit))
            continue;
        submits.from = time_min(submits.from, trace->jobs.items[i].submit);
        submits.to = time_max(submits.to, trace->jobs.items[i].submit);
    }
    return submits;
}

/* The most that was held at one time in the window, whenever those jobs were submitted. */
static double recorded_peak(struct arena *arena, const struct inspection *subject)
{
    const struct trace *trace = subject->trace;
    fsim_span window = subject->window;
    struct arena *scratch = arena_child(arena);
    holdings held = {0};
    double submitted = 0, started = 0;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        submitted += inspection_covers(subject, i);
        if (job->start == TIME_UNKNOWN)
            continue;
        started += inspection_covers(subject, i);
        fsim_span run = {time_max(job->start, window.from), job->start + job->duration};
        if (run.from <= window.to && !job->is_inferred)
            holdings_add(scratch, &held, 0, run, trace_job_gpus(trace, job));
    }
    bool known = started >= fmax(1, NEARLY_ALL * submitted);
    double peak = known ? (double)holdings_heights(scratch, &held, 1)->peak : (double)NAN;
    arena_destroy(scratch);
    return peak;
}

bool inspect_has_starts(const struct trace *trace)
{
    double ran = 0, started = 0;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        ran += !trace->jobs.items[i].never_started;
        started += trace->jobs.items[i].start != TIME_UNKNOWN;
    }
    return started >= fmax(1, NEARLY_ALL * ran);
}

static struct recorded_load load_of(struct arena *arena, const struct inspection *subject)
{
    const struct trace *trace = subject->trace;
    const struct cluster *cluster = subject->cluster;
    fsim_span submits = submits_of(subject);
    bool any = submits.from <= submits.to;
    double peak = recorded_peak(arena, subject);
    double gpus = cluster ? (double)cluster_gpu_count(cluster) : (double)NAN;
    bool inferred = cluster && !cluster->path;
    /* A cluster that was sized to give a load would only give that load back. */
    bool circular = inferred && !cluster->is_pool && !inspect_has_starts(trace);
    return (struct recorded_load){
        .window = {any ? time_in_seconds(submits.from) : (double)NAN,
                   any ? time_in_seconds(submits.to) : (double)NAN,
                   circular ? (double)NAN : trace_offered_load(trace, gpus, subject->period),
                   trace->has_dates},
        .mean_gpus = trace_offered_load(trace, 1, subject->period),
        .peak_gpus = peak,
        .cluster_gpus = gpus,
        .cluster_inferred = inferred,
    };
}

static void put_load(const struct recorded_load *load, cJSON *object)
{
    json_add_bool(object, "unix_time", load->window.has_dates);
    json_add_number(object, "from", load->window.from);
    json_add_number(object, "to", load->window.to);
    json_add_number(object, "mean_gpus", load->mean_gpus);
    json_add_number(object, "peak_gpus", load->peak_gpus);
    json_add_number(object, "cluster_gpus", load->cluster_gpus);
    json_add_bool(object, "cluster_inferred", load->cluster_inferred);
    json_add_number(object, "offered_load", load->window.offered_load);
}

static void put_answers(const answerable_list *answers, cJSON *array)
{
    for (size_t i = 0; i < answers->count; i++) {
        cJSON *entry = json_add_object(array, NULL);
        json_add_text(entry, "question", answers->items[i].question);
        json_add_text(entry, "verdict", answers->items[i].verdict);
        json_add_text(entry, "reason", answers->items[i].reason);
    }
}

static void put_columns(const struct trace *trace, cJSON *columns)
{
    for (size_t i = 0; i < trace->columns.count; i++) {
        cJSON *entry = json_add_object(columns, NULL);
        json_add_text(entry, "name", trace->columns.items[i].name);
        json_add_text(entry, "read_as", trace->columns.items[i].read_as);
    }
}

static void put_class_rules(const struct trace *trace, cJSON *rules)
{
    for (size_t i = 0; i < trace->class_rules.count; i++) {
        const struct class_rule_use *use = &trace->class_rules.items[i];
        cJSON *entry = json_add_object(rules, NULL);
        json_add_text(entry, "rule", use->rule);
        json_add_text(entry, "class", CLASS_NAMES[use->job_class]);
        json_add_number(entry, "jobs", (double)use->jobs);
        json_add_number(entry, "gpu_hours", use->gpu_hours);
    }
}

static void put_notes(struct arena *arena, const struct inspection *subject, cJSON *document)
{
    text_list assumptions = {0};
    text_list warnings = {0};
    document_note_all(arena, &assumptions, &subject->trace->assumptions);
    document_note_all(arena, &warnings, &subject->trace->warnings);
    if (subject->window.from > -TIME_LIMIT || subject->window.to != FSIM_NEVER)
        text_note(arena, &assumptions,
                  "The figures are those of the jobs submitted in --window, and the peak is of all "
                  "that ran in it. What was read, the classes, the telemetry's samples and an "
                  "inferred cluster are those of the whole trace.");
    else if (subject->trace->jobs.count &&
             subject->period.from > trace_submits(subject->trace).from)
        text_note(arena, &assumptions,
                  "The load leaves out a few jobs that were submitted long before the rest; "
                  "--window all includes them.");
    if (subject->cluster) {
        fsim_span submits = submits_of(subject);
        document_note_all(arena, &assumptions, &subject->cluster->assumptions);
        document_note_all(arena, &warnings, &subject->cluster->warnings);
        trace_check_fit(arena, subject->trace, subject->cluster,
                        submits.to > submits.from ? submits : subject->period, &warnings);
    }
    json_add_texts(document, "assumptions", &assumptions);
    json_add_texts(document, "warnings", &warnings);
}

const struct inspected *inspect(struct arena *arena, const struct inspection *subject)
{
    cJSON *document = document_create(arena, INSPECT_FORMAT);
    struct inspected *found = NEW(arena, struct inspected);
    *found = (struct inspected){subject, document, .load = load_of(arena, subject),
                                .use = inspect_use(arena, subject),
                                .can_judge = inspect_policies(arena, subject)};
    document_add_inputs(document, subject->trace, subject->cluster);
    document_add_plugins(document, subject->registry);
    json_add_text(document, "currency", subject->currency);
    trace_summarize(arena, subject->trace, subject->signal, json_add_object(document, "trace"));
    put_columns(subject->trace, json_add_array(document, "columns"));
    put_class_rules(subject->trace, json_add_array(document, "class_rules"));
    put_load(&found->load, json_add_object(document, "load"));
    trace_summarize_signals(arena, subject->trace, subject->window,
                            json_add_object(document, "signals"));
    recorded_use_put(found->use, json_add_object(document, "use"));
    wait_split_put(&subject->split, document);
    put_answers(&found->can_judge, json_add_array(document, "can_judge"));
    put_notes(arena, subject, document);
    found->about = preamble_read(arena, document);
    found->signals = signals_read(arena, document);
    return found;
}
