#include "traces/transform/anonymize.h"

#include "base/hostlist.h"
#include "traces/attempts.h"
#include "traces/links/dependencies.h"
#include "traces/links/ids.h"
#include "traces/links/links.h"

#include <stdlib.h>
#include <string.h>

/* A state is free text, as in "CANCELLED by 4231", so only these words are let through. */
static const char *const STATES[] = {
    "COMPLETED", "FAILED",    "CANCELLED", "TIMEOUT",    "OUT_OF_MEMORY", "NODE_FAIL",
    "PREEMPTED", "REQUEUED",  "RESIZING",  "RUNNING",    "SUSPENDED",     "DEADLINE",
    "BOOT_FAIL", "SUCCEEDED", "KILLED",    "TERMINATED", "PASS",          "PENDING",
};

static const int HOST_LISTS[] = {TEXT_NODE_LIST, TEXT_REQUIRED_NODES, TEXT_EXCLUDED_NODES};

static void add_recorded_nodes(struct arena *scratch, const struct trace *trace, int column,
                               struct names *nodes)
{
    const struct text_column *lists = &trace->text_columns.items[column];
    bool *seen = NEW_ARRAY(scratch, bool, names_count(trace->texts));
    seen[0] = true;
    for (size_t i = 0; i < lists->values.count; i++) {
        if (seen[lists->values.items[i]])
            continue;
        seen[lists->values.items[i]] = true;
        struct arena *expansion = arena_child(scratch);
        text_list hosts = {0};
        fsim_error unreadable;
        if (hostlist_expand(expansion, trace_text(trace, i, column), &hosts, &unreadable))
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
    for (size_t i = 0; i < COUNT_OF(HOST_LISTS); i++)
        add_recorded_nodes(scratch, trace, HOST_LISTS[i], nodes);
    int count = names_count(nodes);
    const char **sorted = NEW_ARRAY(scratch, const char *, count);
    for (int i = 0; i < count; i++)
        sorted[i] = names_text(nodes, i);
    qsort((void *)sorted, (size_t)count, sizeof *sorted, text_compare_numbered);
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

struct renaming {
    struct aliases *aliases;
    const struct trace *trace;
    struct arena *scratch;
    const struct id_index *ids;
    const bool *singletons;
};

static const char *new_id(void *context, const char *id)
{
    const struct renaming *renaming = context;
    struct named named = ids_find(renaming->ids, id);
    if (named.is_array)
        return alias_of(renaming->aliases, ALIAS_ARRAY, id);
    return named.job == NO_JOB ? NULL : arena_format(renaming->scratch, "%zu", named.job + 1);
}

/* What is not known to be safe goes, whatever columns are added later. A name matters to a replay
 * only if it is a singleton's. */
static const char *new_text(struct renaming *renaming, int column, int number)
{
    struct aliases *aliases = renaming->aliases;
    const char *text = names_text(renaming->trace->texts, number);
    switch (column) {
    case TEXT_NODE_LIST:
    case TEXT_REQUIRED_NODES:
    case TEXT_EXCLUDED_NODES:
        return alias_of_hosts(aliases, text);
    case TEXT_NAME:
        return renaming->singletons && renaming->singletons[number]
                   ? alias_of(aliases, ALIAS_NAME, text)
                   : "";
    case TEXT_DEPENDENCY:
        return dependencies_rename(renaming->scratch, text, new_id, renaming);
    case TEXT_ARRAY_JOB:
        return alias_of(aliases, ALIAS_ARRAY, text);
    case TEXT_PARTITIONS:
        return alias_of_list(aliases, ALIAS_PARTITION, text);
    case TEXT_RESERVATION:
        return alias_of_list(aliases, ALIAS_RESERVATION, text);
    case TEXT_CONSTRAINT:
        return alias_of_constraint(aliases, text);
    default:
        return "";
    }
}

static void rename_column(struct renaming *renaming, struct trace *trace, int column)
{
    struct text_column *old = &trace->text_columns.items[column];
    const char **renamed = NEW_ARRAY(renaming->scratch, const char *, names_count(trace->texts));
    size_t count = 0;
    for (size_t i = 0; i < old->values.count; i++) {
        int number = old->values.items[i];
        if (!renamed[number])
            renamed[number] = new_text(renaming, column, number);
        trace_set_text(trace, i, column, renamed[number]);
        count = *renamed[number] ? i + 1 : count;
    }
    old->values.count = count;
}

/* All but the columns that number_jobs and rename_qos see to. */
static void rename_texts(struct arena *scratch, struct aliases *aliases, struct trace *trace)
{
    struct renaming renaming = {aliases, trace, scratch};
    renaming.ids = trace_has_text(trace, TEXT_DEPENDENCY) ? ids_index(scratch, trace) : NULL;
    renaming.singletons = links_singleton_names(scratch, trace);
    trace->text_columns.count = TEXT_KNOWN_COUNT;
    for (int column = 0; column < TEXT_KNOWN_COUNT; column++)
        if (column != TEXT_STARTS_WITH && column != TEXT_PREVIOUS_ATTEMPT && column != TEXT_QOS)
            rename_column(&renaming, trace, column);
}

static void number_jobs(struct arena *scratch, struct trace *trace)
{
    static const int REFERENCES[] = {TEXT_PREVIOUS_ATTEMPT, TEXT_STARTS_WITH};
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
            int named = trace_text_number(trace, i, *column);
            /* Components still start together if the trace lacks their leader. */
            if (named && !numbers[named] && *column == TEXT_STARTS_WITH)
                numbers[named] = arena_format(scratch, "leader%zu", i + 1);
            trace_set_text(trace, i, *column, numbers[named] ? numbers[named] : "");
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

struct aliases *anonymize_trace(struct trace *trace, const struct cluster *cluster)
{
    struct aliases *aliases = aliases_create(trace->arena);
    struct arena *scratch = arena_child(trace->arena);
    rename_all(aliases, ALIAS_USER, &trace->users);
    rename_all(aliases, ALIAS_TEAM, &trace->teams);
    rename_all(aliases, ALIAS_PARTITION, &trace->partitions);
    number_nodes(scratch, aliases, trace, cluster);
    rename_texts(scratch, aliases, trace);
    rename_qos(aliases, trace, cluster);
    number_jobs(scratch, trace);
    simplify_states(scratch, trace);
    if (trace->swf_clock)
        trace->swf_clock->zone = NULL; /* it names a place */
    arena_destroy(scratch);
    return aliases;
}
