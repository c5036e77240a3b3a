#include "traces/telemetry/job_index.h"

#include "base/guard.h"
#include "base/hostlist.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_HOST = 256, SEVERAL = -1, FIRST_NAME = LABEL_NOBODY + 1 };

struct directory {
    struct names *names;
    VECTOR(run_list) runs; /* numbered as the names */
};

struct holders {
    struct arena *arena;
    struct directory labels, hosts;
    VECTOR(bool) asked; /* by label */
    bool *labelled;     /* by job */
    int *node_counts;   /* by job */
    int *first_hosts;   /* by job */
    bool name_pods;
    struct names *short_names;
    VECTOR(int) short_hosts; /* numbered as the short names; or SEVERAL */
    int node_count;          /* the hosts that the trace names come first */
};

static int directory_add(struct arena *arena, struct directory *directory, const char *name)
{
    int number = names_add(directory->names, name);
    if ((size_t)number == directory->runs.count)
        PUSH(arena, directory->runs, (run_list){0});
    ENSURE(directory->runs.items);
    return number;
}

static void add_run(struct arena *arena, struct directory *directory, const char *name,
                    struct run run)
{
    int number = directory_add(arena, directory, name);
    run_list *list = &directory->runs.items[number];
    if (!list->count || list->items[list->count - 1].job != run.job)
        PUSH(arena, *list, run);
}

static int by_start(const void *left, const void *right)
{
    const struct run *a = left, *b = right;
    if (a->span.from != b->span.from)
        return a->span.from < b->span.from ? -1 : 1;
    return (a->job > b->job) - (a->job < b->job);
}

static void order_runs(const struct directory *directory)
{
    for (size_t i = 0; i < directory->runs.count; i++) {
        struct run *runs = directory->runs.items[i].items;
        size_t count = directory->runs.items[i].count;
        if (count > 1)
            qsort(runs, count, sizeof *runs, by_start);
        for (int at = 0; (size_t)at < count; at++) {
            int earlier = at - 1;
            while (earlier >= 0 && runs[earlier].span.to <= runs[at].span.to)
                earlier = runs[earlier].outlasting;
            runs[at].outlasting = earlier;
        }
    }
}

static struct run run_of(const struct trace *trace, size_t index)
{
    const struct job *job = &trace->jobs.items[index];
    fsim_time end = job->start == TIME_UNKNOWN ? FSIM_NEVER : job->start + job->duration;
    return (struct run){{job->start, end}, index, .nodes = 1};
}

/* `below`: the labels before it are taken. */
static void add_id(struct holders *holders, const char *id, struct run run, int below)
{
    int known = names_find(holders->labels.names, id);
    holders->name_pods |= strchr(id, '/') != NULL;
    if (known < 0 || known >= below)
        add_run(holders->arena, &holders->labels, id, run);
}

static void add_ids(struct holders *holders, const struct trace *trace, size_t job, int below)
{
    const char *id = trace->jobs.items[job].id;
    const char *mark = strrchr(id, '#');
    int64_t attempt;
    add_id(holders, id, run_of(trace, job), below);
    if (mark && integer_parse(mark + 1, &attempt))
        add_id(holders, arena_text_n(holders->arena, id, (size_t)(mark - id)), run_of(trace, job),
               below);
}

static void add_raw_ids(struct holders *holders, const struct trace *trace, size_t job)
{
    struct arena *scratch = arena_child(holders->arena);
    text_list words = text_split(scratch, trace_text(trace, job, TEXT_RAW_ID), ' ');
    for (size_t i = 0; i < words.count; i++)
        add_id(holders, words.items[i], run_of(trace, job), FIRST_NAME);
    arena_destroy(scratch);
}

static void index_labels(struct holders *holders, const struct trace *trace)
{
    directory_add(holders->arena, &holders->labels, "");
    directory_add(holders->arena, &holders->labels, "\n"); /* LABEL_NOBODY, which is no id */
    for (size_t job = 0; job < trace->jobs.count; job++)
        if (*trace_text(trace, job, TEXT_RAW_ID))
            add_raw_ids(holders, trace, job);
        else
            add_ids(holders, trace, job, FIRST_NAME);
    int raw_count = names_count(holders->labels.names);
    for (size_t job = 0; job < trace->jobs.count; job++)
        if (*trace_text(trace, job, TEXT_RAW_ID))
            add_ids(holders, trace, job, raw_count);
    order_runs(&holders->labels);
}

struct host_name {
    char text[LONGEST_HOST];
};

static struct host_name full_name(const char *name)
{
    struct host_name full = {""};
    for (size_t i = 0; name[i] && i + 1 < sizeof full.text; i++)
        full.text[i] = (char)tolower((unsigned char)name[i]);
    char *port = strrchr(full.text, ':');
    if (port && !port[1 + strspn(port + 1, "0123456789")])
        *port = '\0';
    return full;
}

/* The dots of an address do not begin a domain. */
static struct host_name short_name(struct host_name name)
{
    if (name.text[strspn(name.text, "0123456789.")])
        name.text[strcspn(name.text, ".")] = '\0';
    return name;
}

static void add_nodes(struct holders *holders, const struct trace *trace, size_t job)
{
    struct arena *scratch = arena_child(holders->arena);
    struct run run = run_of(trace, job);
    const char *list = trace_text(trace, job, TEXT_NODE_LIST);
    text_list nodes = {0};
    fsim_error error;
    if (!*list || !hostlist_expand(scratch, list, &nodes, &error)) {
        nodes.count = 0;
        PUSH(scratch, nodes, "");
    }
    holders->node_counts[job] = (int)nodes.count;
    for (run.nodes = (int)nodes.count; run.node < run.nodes; run.node++)
        add_run(holders->arena, &holders->hosts, full_name(nodes.items[run.node]).text, run);
    if (nodes.count)
        holders->first_hosts[job] =
            names_find(holders->hosts.names, full_name(nodes.items[0]).text);
    arena_destroy(scratch);
}

static void index_hosts(struct holders *holders, const struct trace *trace)
{
    directory_add(holders->arena, &holders->hosts, "");
    for (size_t job = 0; job < trace->jobs.count; job++)
        if (trace->jobs.items[job].gpus > 0 && trace->jobs.items[job].start != TIME_UNKNOWN)
            add_nodes(holders, trace, job);
    order_runs(&holders->hosts);
    holders->node_count = names_count(holders->hosts.names);
    RESERVE(holders->arena, holders->short_hosts, (size_t)holders->node_count);
    ENSURE(holders->short_hosts.items);
    for (int host = 0; host < holders->node_count; host++) {
        struct host_name name = short_name(full_name(holders_host_name(holders, host)));
        size_t number = (size_t)names_add(holders->short_names, name.text);
        if (number < holders->short_hosts.count)
            holders->short_hosts.items[number] = SEVERAL;
        else
            PUSH(holders->arena, holders->short_hosts, host);
    }
}

struct holders *holders_create(struct arena *arena, const struct trace *trace)
{
    struct holders *holders = NEW(arena, struct holders);
    *holders = (struct holders){.arena = arena,
                                .labels.names = names_create(arena),
                                .hosts.names = names_create(arena),
                                .short_names = names_create(arena),
                                .node_counts = NEW_ARRAY(arena, int, trace->jobs.count),
                                .first_hosts = NEW_ARRAY(arena, int, trace->jobs.count),
                                .labelled = NEW_ARRAY(arena, bool, trace->jobs.count)};
    index_labels(holders, trace);
    index_hosts(holders, trace);
    return holders;
}

int holders_label(struct holders *holders, const char *name)
{
    int label = directory_add(holders->arena, &holders->labels, name);
    while (holders->asked.count <= (size_t)label)
        PUSH(holders->arena, holders->asked, false);
    const run_list *runs = holders_of_label(holders, label);
    for (size_t i = 0; !holders->asked.items[label] && i < runs->count; i++)
        holders->labelled[runs->items[i].job] = true;
    holders->asked.items[label] = true;
    return label;
}

const char *holders_label_name(const struct holders *holders, int label)
{
    return names_text(holders->labels.names, label);
}

const run_list *holders_of_label(const struct holders *holders, int label)
{
    return &holders->labels.runs.items[label];
}

const run_list *holders_of_name(const struct holders *holders, const char *name)
{
    int label = names_find(holders->labels.names, name);
    return label < 0 ? NULL : holders_of_label(holders, label);
}

bool holders_labelled(const struct holders *holders, size_t job)
{
    return holders->labelled[job];
}

bool holders_name_pods(const struct holders *holders)
{
    return holders->name_pods;
}

int holders_find_host(const struct holders *holders, const char *name)
{
    struct host_name full = full_name(name);
    int host = names_find(holders->hosts.names, full.text);
    if (host >= 0 && host < holders->node_count)
        return host;
    int number = names_find(holders->short_names, short_name(full).text);
    return number < 0 ? -1 : holders->short_hosts.items[number];
}

int holders_host(struct holders *holders, const char *name)
{
    int host = holders_find_host(holders, name);
    if (host >= 0)
        return host;
    return directory_add(holders->arena, &holders->hosts, short_name(full_name(name)).text);
}

const char *holders_host_name(const struct holders *holders, int host)
{
    return names_text(holders->hosts.names, host);
}

const run_list *holders_of_host(const struct holders *holders, int host)
{
    return &holders->hosts.runs.items[host];
}

int holders_node_count(const struct holders *holders, size_t job)
{
    return holders->node_counts[job] ? holders->node_counts[job] : 1;
}

int holders_first_host(const struct holders *holders, size_t job)
{
    return holders->first_hosts[job];
}

int holders_only_host(const struct holders *holders)
{
    if (holders->node_count == 1)
        return NAMELESS_HOST;
    return holders->node_count == 2 && !holders_of_host(holders, NAMELESS_HOST)->count ? 1 : -1;
}

static size_t count_begun(const run_list *list, fsim_time time)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle].span.from <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool runs_search(struct arena *arena, struct run_search *search, const run_list *list,
                 fsim_time time)
{
    if (search->list == list && time >= search->holds_for.from && time < search->holds_for.to)
        return false;
    size_t begun = count_begun(list, time);
    search->list = list;
    search->holds_for =
        (fsim_span){time, begun < list->count ? list->items[begun].span.from : FSIM_NEVER};
    search->found.count = 0;
    for (int at = (int)begun - 1; at >= 0;) {
        const struct run *run = &list->items[at];
        if (run->span.to > time) {
            PUSH(arena, search->found, run);
            search->holds_for.to = time_min(search->holds_for.to, run->span.to);
        }
        at = run->span.to > time ? at - 1 : run->outlasting;
    }
    return true;
}
