#include "traces/transform/anonymize.h"

#include "base/hostlist.h"
#include "traces/attempts.h"

#include <stdlib.h>
#include <string.h>

/* A state is free text, as in "CANCELLED by 4231", so only these words are let through. */
static const char *const STATES[] = {
    "COMPLETED", "FAILED",    "CANCELLED", "TIMEOUT",    "OUT_OF_MEMORY", "NODE_FAIL",
    "PREEMPTED", "REQUEUED",  "RESIZING",  "RUNNING",    "SUSPENDED",     "DEADLINE",
    "BOOT_FAIL", "SUCCEEDED", "KILLED",    "TERMINATED", "PASS",
};

static int by_name(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_recorded_nodes(struct arena *scratch, const struct trace *trace,
                               struct names *nodes)
{
    const struct text_column *lists = &trace->text_columns.items[TEXT_NODE_LIST];
    bool *seen = NEW_ARRAY(scratch, bool, names_count(trace->texts));
    seen[0] = true;
    for (size_t i = 0; i < lists->values.count; i++) {
        if (seen[lists->values.items[i]])
            continue;
        seen[lists->values.items[i]] = true;
        struct arena *expansion = arena_child(scratch);
        text_list hosts = {0};
        fsim_error unreadable;
        if (hostlist_expand(expansion, trace_text(trace, i, TEXT_NODE_LIST), &hosts, &unreadable))
            for (size_t j = 0; j < hosts.count; j++)
                names_add(nodes, hosts.items[j]);
        arena_destroy(expansion);
    }
}

/* A cluster that is inferred has its nodes in order of name, so the aliases must sort alike. */
static void number_nodes(struct arena *scratch, struct aliases *aliases, const struct trace *trace,
                         const struct cluster *cluster)
{
    struct names *nodes = names_create(scratch);
    for (size_t i = 0; cluster && i < cluster->nodes.count; i++)
        names_add(nodes, cluster->nodes.items[i].name);
    add_recorded_nodes(scratch, trace, nodes);
    int count = names_count(nodes);
    const char **sorted = NEW_ARRAY(scratch, const char *, count);
    for (int i = 0; i < count; i++)
        sorted[i] = names_text(nodes, i);
    qsort((void *)sorted, (size_t)count, sizeof *sorted, by_name);
    for (int i = 0; i < count; i++)
        alias_of(aliases, ALIAS_NODE, sorted[i]);
}

static void rename_all(struct aliases *aliases, enum alias_kind kind, struct names **names)
{
    struct names *renamed = names_create(aliases->arena);
    for (int i = 0; i < names_count(*names); i++)
        names_add(renamed, alias_of(aliases, kind, names_text(*names, i)));
    *names = renamed;
}

static void rename_node_lists(struct arena *scratch, struct aliases *aliases, struct trace *trace)
{
    struct text_column *lists = &trace->text_columns.items[TEXT_NODE_LIST];
    const char **renamed = NEW_ARRAY(scratch, const char *, names_count(trace->texts));
    for (size_t i = 0; i < lists->values.count; i++) {
        const char **alias = &renamed[lists->values.items[i]];
        if (!*alias)
            *alias = alias_of_hosts(aliases, trace_text(trace, i, TEXT_NODE_LIST));
        trace_set_text(trace, i, TEXT_NODE_LIST, *alias);
    }
}

static void number_jobs(struct arena *scratch, struct trace *trace)
{
    static const int REFERENCES[] = {TEXT_STARTS_WITH, TEXT_PREVIOUS_ATTEMPT};
    const char **numbers = NEW_ARRAY(scratch, const char *, names_count(trace->texts));
    for (size_t i = 0; i < trace->jobs.count; i++) {
        struct job *job = &trace->jobs.items[i];
        int named = names_find(trace->texts, job->id);
        job->id = arena_text(trace->arena, number_format((double)i + 1).text);
        if (named > 0 && !numbers[named])
            numbers[named] = job->id;
    }
    for (const int *column = REFERENCES; column < REFERENCES + COUNT_OF(REFERENCES); column++) {
        for (size_t i = 0; i < trace->text_columns.items[*column].values.count; i++) {
            const char *number = numbers[trace_text_number(trace, i, *column)];
            trace_set_text(trace, i, *column, number ? number : "");
        }
    }
}

static const char *plain_state(const char *state)
{
    for (size_t i = 0; i < COUNT_OF(STATES); i++)
        if (attempt_state_is(state, STATES[i]))
            return STATES[i];
    return "";
}

static void simplify_states(struct arena *scratch, struct trace *trace)
{
    struct names *states = names_create(trace->arena);
    int *numbers = NEW_ARRAY(scratch, int, names_count(trace->states));
    for (int i = 0; i < names_count(trace->states); i++)
        numbers[i] = names_add(states, plain_state(names_text(trace->states, i)));
    for (size_t i = 0; i < trace->jobs.count; i++)
        trace->jobs.items[i].state = numbers[trace->jobs.items[i].state];
    trace->states = states;
}

/* A QOS matters to a replay only if the cluster file describes it. */
static void rename_qos(struct aliases *aliases, struct trace *trace, const struct cluster *cluster)
{
    for (size_t i = 0; i < trace->text_columns.items[TEXT_QOS].values.count; i++) {
        const char *name = trace_text(trace, i, TEXT_QOS);
        bool matters = cluster && names_find(cluster->rules[FSIM_QOS].names, name) >= 0;
        trace_set_text(trace, i, TEXT_QOS, matters ? alias_of(aliases, ALIAS_QOS, name) : "");
    }
    if (!names_count(aliases->originals[ALIAS_QOS]))
        trace->text_columns.items[TEXT_QOS].values.count = 0;
}

/* What is not known to be safe goes, whatever columns are added later. */
static void remove_other_text(struct trace *trace)
{
    trace->text_columns.count = TEXT_KNOWN_COUNT;
    if (trace->swf_clock)
        trace->swf_clock->zone = NULL; /* it names a place */
    for (int column = 0; column < TEXT_KNOWN_COUNT; column++)
        if (column != TEXT_NODE_LIST && column != TEXT_STARTS_WITH && column != TEXT_QOS &&
            column != TEXT_PREVIOUS_ATTEMPT)
            trace->text_columns.items[column].values.count = 0;
}

struct aliases *anonymize_trace(struct trace *trace, const struct cluster *cluster)
{
    struct aliases *aliases = aliases_create(trace->arena);
    struct arena *scratch = arena_child(trace->arena);
    rename_all(aliases, ALIAS_USER, &trace->users);
    rename_all(aliases, ALIAS_TEAM, &trace->teams);
    rename_all(aliases, ALIAS_PARTITION, &trace->partitions);
    number_nodes(scratch, aliases, trace, cluster);
    rename_node_lists(scratch, aliases, trace);
    rename_qos(aliases, trace, cluster);
    number_jobs(scratch, trace);
    simplify_states(scratch, trace);
    remove_other_text(trace);
    arena_destroy(scratch);
    return aliases;
}
