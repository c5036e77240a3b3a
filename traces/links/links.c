#include "traces/links/links.h"

#include "traces/attempts.h"
#include "traces/links/dependencies.h"
#include "traces/links/ids.h"
#include "traces/transform/selection.h"
#include "traces/transform/work.h"

#include <string.h>

/* How a job was recorded to end, which it does in a replay too. Neither is set if it is unknown. */
enum { ENDED_OK = 1, ENDED_BADLY = 2 };

/* An array as the target of dependencies. */
struct whole {
    size_t all_ended, all_started; /* joints, or 0 until they are needed */
    unsigned outcome;
};

/* What one term of a dependency waits for. */
struct condition {
    size_t node;
    fsim_time delay;
    bool at_start, fails;
};

struct builder {
    struct arena *arena, *scratch;
    const struct trace *trace;
    struct links *links;
    const size_t *previous; /* may be NULL */
    const bool *ran_again;
    const struct id_index *ids;
    struct whole *wholes; /* by array */
    VECTOR(struct condition) conditions;

    struct names *lines;    /* each pair of a user and a singleton's name */
    VECTOR(size_t) cleared; /* by line: the node that ends once all its jobs so far have */
};

static void add_link(struct builder *builder, struct condition from, size_t to)
{
    struct link_node *nodes = builder->links->nodes.items;
    struct link *link = NEW(builder->arena, struct link);
    *link = (struct link){to, from.delay, from.at_start, nodes[from.node].links};
    nodes[from.node].links = link;
    nodes[to].awaited++;
}

static size_t add_joint(struct builder *builder)
{
    PUSH(builder->arena, builder->links->nodes, (struct link_node){0});
    return builder->links->nodes.count - 1;
}

/* For which an attempt was recorded as held after the one before it: in Slurm, two minutes. */
static fsim_time recorded_pause(const struct trace *trace, size_t job, size_t successor)
{
    if (trace->jobs.items[job].start == TIME_UNKNOWN)
        return 0;
    return time_max(job_arrival(&trace->jobs.items[successor]) - work_recorded_end(trace, job), 0);
}

static void link_attempts(struct builder *builder)
{
    for (size_t i = 0; builder->previous && i < builder->trace->jobs.count; i++) {
        size_t before = builder->previous[i];
        if (before == NO_ATTEMPT)
            continue;
        add_link(builder, (struct condition){before, recorded_pause(builder->trace, before, i)}, i);
        builder->links->attempts++;
    }
}

static unsigned outcome_of(const struct builder *builder, size_t job)
{
    const struct job *recorded = &builder->trace->jobs.items[job];
    if (recorded->unfinished || builder->ran_again[job])
        return 0;
    if (attempt_ended_as(builder->trace, job, "COMPLETED"))
        return ENDED_OK;
    return recorded->never_started || attempt_failed(builder->trace, job) ? ENDED_BADLY : 0;
}

static void find_arrays(struct builder *builder)
{
    const struct trace *trace = builder->trace;
    struct links *links = builder->links;
    int *by_text = NEW_ARRAY(builder->scratch, int, names_count(trace->texts));
    for (size_t i = 0; i < trace->jobs.count; i++) {
        int text = trace_text_number(trace, i, TEXT_ARRAY_JOB);
        if (!text)
            continue;
        if (!by_text[text]) {
            PUSH(builder->arena, links->arrays, (struct job_array){0});
            by_text[text] = (int)links->arrays.count;
        }
        links->nodes.items[i].array = by_text[text];
        struct job_array *array = &links->arrays.items[by_text[text] - 1];
        PUSH(builder->arena, array->tasks, i);
        array->throttle = (int)fmax(array->throttle, trace_figure(trace, i, FIGURE_ARRAY_THROTTLE));
    }
    builder->wholes = NEW_ARRAY(builder->scratch, struct whole, links->arrays.count);
    for (size_t i = 0; i < links->arrays.count; i++)
        if (links->arrays.items[i].throttle)
            links->throttled += links->arrays.items[i].tasks.count;
}

static size_t first_attempt(const struct builder *builder, size_t job)
{
    while (builder->previous && builder->previous[job] != NO_ATTEMPT)
        job = builder->previous[job];
    return job;
}

/* One bad task makes an array's outcome bad. */
static const struct whole *whole_of(struct builder *builder, size_t task)
{
    int number = builder->links->nodes.items[task].array - 1;
    const struct job_array *array = &builder->links->arrays.items[number];
    struct whole *whole = &builder->wholes[number];
    if (whole->all_ended)
        return whole;
    *whole = (struct whole){add_joint(builder), add_joint(builder), ENDED_OK};
    for (size_t i = 0; i < array->tasks.count; i++) {
        size_t job = array->tasks.items[i];
        unsigned outcome = outcome_of(builder, job);
        add_link(builder, (struct condition){job}, whole->all_ended);
        if (first_attempt(builder, job) == job)
            add_link(builder, (struct condition){job, .at_start = true}, whole->all_started);
        if (!builder->ran_again[job] && outcome != ENDED_OK)
            whole->outcome = (whole->outcome | outcome) & ENDED_BADLY;
    }
    return whole;
}

static struct named target_of(const struct builder *builder, size_t job, struct dependency term)
{
    double task = trace_figure(builder->trace, job, FIGURE_ARRAY_TASK);
    struct named named = {NO_JOB};
    if (term.type == DEPEND_AFTER_CORR && !isnan(task))
        named = ids_find(builder->ids, arena_format(builder->scratch, "%s_%.0f", term.id, task));
    return named.job == NO_JOB ? ids_find(builder->ids, term.id) : named;
}

static bool add_condition(struct builder *builder, size_t job, struct dependency term)
{
    const struct job *jobs = builder->trace->jobs.items;
    struct named named = target_of(builder, job, term);
    if (named.job == NO_JOB || jobs[first_attempt(builder, named.job)].submit > jobs[job].submit)
        return false;
    struct condition condition = {named.job, term.minutes * FSIM_MINUTE};
    condition.at_start = term.type == DEPEND_AFTER || term.type == DEPEND_EXPAND;
    unsigned outcome = outcome_of(builder, named.job);
    if (named.is_array) {
        const struct whole *whole = whole_of(builder, named.job);
        condition.node = condition.at_start ? whole->all_started : whole->all_ended;
        outcome = whole->outcome;
    } else if (condition.at_start) {
        condition.node = first_attempt(builder, named.job);
    }
    if (term.type == DEPEND_AFTER_OK || term.type == DEPEND_AFTER_CORR)
        condition.fails = outcome == ENDED_BADLY;
    else if (term.type == DEPEND_AFTER_NOT_OK)
        condition.fails = outcome == ENDED_OK;
    PUSH(builder->scratch, builder->conditions, condition);
    return true;
}

/* A job that ran was let go, whatever the states say. One that never did stays held. */
static void link_conditions(struct builder *builder, size_t job, bool any)
{
    const struct condition *conditions = builder->conditions.items;
    size_t count = builder->conditions.count, failed = 0;
    for (size_t i = 0; i < count; i++)
        failed += conditions[i].fails;
    bool hopeless = any ? failed == count : failed > 0;
    size_t gate = any && count > 1 ? add_joint(builder) : job;
    for (size_t i = 0; i < count; i++)
        if (hopeless || !conditions[i].fails)
            add_link(builder, conditions[i], gate);
    if (gate != job) {
        builder->links->nodes.items[gate].awaited = 1;
        add_link(builder, (struct condition){gate}, job);
    }
    if (hopeless && builder->trace->jobs.items[job].never_started)
        builder->links->nodes.items[job].awaited++;
    builder->links->dependents++;
}

/* `namesakes` is the node for the user's earlier jobs of its name, or NO_JOB. */
static void link_dependent(struct builder *builder, size_t job, size_t namesakes, unsigned kinds)
{
    struct arena *scratch = arena_child(builder->scratch);
    struct dependencies parsed =
        dependencies_of(scratch, trace_text(builder->trace, job, TEXT_DEPENDENCY));
    bool met = false, unknown = false;
    builder->conditions.count = 0;
    for (size_t i = 0; i < parsed.terms.count; i++) {
        if (parsed.terms.items[i].type != DEPEND_SINGLETON)
            unknown |= (kinds & LINK_IDS) && !add_condition(builder, job, parsed.terms.items[i]);
        else if (namesakes != NO_JOB)
            PUSH(builder->scratch, builder->conditions, (struct condition){namesakes});
        else
            met = true;
    }
    if (unknown && builder->trace->jobs.items[job].eligible == TIME_UNKNOWN)
        PUSH(builder->arena, builder->links->unknown, builder->trace->jobs.items[job].id);
    if (builder->conditions.count && !(parsed.any && (met || unknown)))
        link_conditions(builder, job, parsed.any);
    arena_destroy(scratch);
}

/* Puts the job at the end of its line, and gives the node for those before it. */
static size_t join_line(struct builder *builder, size_t job)
{
    int key[] = {builder->trace->jobs.items[job].user,
                 trace_text_number(builder->trace, job, TEXT_NAME)};
    size_t line = (size_t)names_add_n(builder->lines, key, sizeof key);
    if (line == builder->cleared.count) {
        PUSH(builder->scratch, builder->cleared, job);
        return NO_JOB;
    }
    size_t before = builder->cleared.items[line];
    size_t joint = builder->cleared.items[line] = add_joint(builder);
    add_link(builder, (struct condition){before}, joint);
    add_link(builder, (struct condition){job}, joint);
    return before;
}

static void link_dependencies(struct builder *builder, unsigned kinds)
{
    const struct trace *trace = builder->trace;
    const bool *single =
        kinds & LINK_SINGLETONS ? links_singleton_names(builder->scratch, trace) : NULL;
    builder->ids = ids_index(builder->scratch, trace);
    builder->ran_again = attempts_followed(builder->scratch, trace);
    builder->lines = names_create(builder->scratch);
    const size_t *order = trace_submit_order(builder->scratch, trace);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        size_t job = order[i];
        bool in_line = single && single[trace_text_number(trace, job, TEXT_NAME)];
        size_t namesakes = in_line ? join_line(builder, job) : NO_JOB;
        if (trace_text_number(trace, job, TEXT_DEPENDENCY))
            link_dependent(builder, job, namesakes, kinds);
    }
}

const struct links *links_find(struct arena *arena, const struct trace *trace, unsigned kinds)
{
    bool depends = trace_has_text(trace, TEXT_DEPENDENCY);
    if (!depends && !trace_has_text(trace, TEXT_PREVIOUS_ATTEMPT) &&
        !trace->figures[FIGURE_ARRAY_THROTTLE].count)
        return NULL;
    struct links *links = NEW(arena, struct links);
    struct builder builder = {arena, arena_child(arena), trace, links};
    builder.previous = attempts_previous(builder.scratch, trace);
    RESERVE(arena, links->nodes, trace->jobs.count);
    while (links->nodes.count < trace->jobs.count)
        add_joint(&builder);
    find_arrays(&builder);
    if (kinds & LINK_ATTEMPTS)
        link_attempts(&builder);
    if (depends)
        link_dependencies(&builder, kinds);
    arena_destroy(builder.scratch);
    return links->attempts || links->dependents || links->throttled || links->unknown.count ? links
                                                                                            : NULL;
}

static size_t leader_of(size_t *leaders, size_t node)
{
    while (leaders[node] != node)
        node = leaders[node] = leaders[leaders[node]];
    return node;
}

const size_t *links_leaders(struct arena *arena, const struct trace *trace)
{
    const struct links *links = links_find(arena, trace, LINK_ATTEMPTS | LINK_IDS);
    if (!links)
        return NULL;
    size_t *leaders = NEW_ARRAY(arena, size_t, links->nodes.count);
    for (size_t i = 0; i < links->nodes.count; i++)
        leaders[i] = i;
    for (size_t i = 0; i < links->nodes.count; i++) {
        for (const struct link *link = links->nodes.items[i].links; link; link = link->next) {
            size_t a = leader_of(leaders, i), b = leader_of(leaders, link->to);
            leaders[a > b ? a : b] = a > b ? b : a;
        }
    }
    for (size_t i = 0; i < trace->jobs.count; i++)
        leaders[i] = leader_of(leaders, i);
    return leaders;
}

const bool *links_singleton_names(struct arena *arena, const struct trace *trace)
{
    bool *single = NULL;
    for (size_t i = 0; i < trace->text_columns.items[TEXT_DEPENDENCY].values.count; i++) {
        int name = trace_text_number(trace, i, TEXT_NAME);
        if (!name || !strcasestr(trace_text(trace, i, TEXT_DEPENDENCY), "singleton"))
            continue;
        single = single ? single : NEW_ARRAY(arena, bool, names_count(trace->texts));
        single[name] = true;
    }
    return single;
}
