#include "traces/cluster/infer/room.h"

#include "base/hostlist.h"
#include "cluster/models.h"
#include "traces/nodelist.h"

#include <stdlib.h>
#include <string.h>

#define NEARLY_ALL 0.9

struct room_event {
    fsim_time time;
    int subject; /* a job; or, from -1 down, an outage */
    int step;    /* 1 as it begins, and -1 as it ends */
};

bool room_is_recorded(const struct trace *trace)
{
    double jobs = 0, started = 0;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        jobs += !trace->jobs.items[i].never_started;
        started += trace->jobs.items[i].start != TIME_UNKNOWN;
    }
    return started >= fmax(NEARLY_ALL * jobs, 1);
}

static bool in_partition(const fsim_node *node, const char *partition)
{
    for (int i = 0; i < node->partition_count; i++)
        if (!strcmp(node->partitions[i], partition))
            return true;
    return !*partition || !node->partition_count;
}

static bool has_model(const struct cluster *cluster, const fsim_node *node, const text_list *wanted)
{
    const fsim_model *model = &cluster->models.items[node->model];
    for (size_t i = 0; i < wanted->count; i++)
        if (node->mig ? model_profile(model, wanted->items[i]) != NULL
                      : model_serves(model, wanted->items[i]))
            return true;
    return !wanted->count && !node->mig;
}

static struct bitmap find_reach(struct arena *arena, const struct room_record *record,
                                const struct job *job)
{
    const struct cluster *cluster = record->cluster;
    const char *partition = names_text(record->trace->partitions, job->partition);
    text_list models = {0};
    if (job->gpu_model)
        models = text_split(arena, names_text(record->trace->gpu_models, job->gpu_model), '/');
    struct bitmap reach = bitmap_create(arena, cluster->nodes.count);
    for (size_t i = 0; i < cluster->nodes.count; i++) {
        const fsim_node *node = &cluster->nodes.items[i];
        if (in_partition(node, partition) &&
            (job->gpus == 0 || (node->gpus && has_model(cluster, node, &models))))
            bitmap_add(reach, (int)i);
    }
    return reach;
}

static void find_reaches(struct arena *arena, struct room_record *record)
{
    const struct trace *trace = record->trace;
    size_t bytes = bitmap_words(record->cluster->nodes.count) * sizeof(uint64_t);
    struct names *requests = names_create(arena);
    struct names *sets = names_create(arena); /* numbered as the reaches */
    int *by_request = NEW_ARRAY(arena, int, trace->jobs.count);
    record->reach_of = NEW_ARRAY(arena, int, trace->jobs.count);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        int key[] = {job->partition, job->gpus > 0 ? job->gpu_model : -1};
        int known = names_count(requests);
        int request = names_add_n(requests, key, sizeof key);
        if (request == known) {
            struct bitmap reach = find_reach(arena, record, job);
            by_request[request] = names_add_n(sets, reach.words, bytes);
            if ((size_t)names_count(sets) > record->reaches.count)
                PUSH(arena, record->reaches, reach);
        }
        record->reach_of[i] = by_request[request];
    }
}

static node_set read_node_list(struct arena *arena, const struct cluster *cluster, const char *list)
{
    struct arena *scratch = arena_child(arena);
    text_list hosts = {0};
    node_set nodes = {0};
    bool known = hostlist_expand(scratch, list, &hosts, &(fsim_error){0});
    for (size_t i = 0; known && i < hosts.count; i++) {
        int node = names_find(cluster->node_names, hosts.items[i]);
        known = node >= 0;
        PUSH(arena, nodes, node);
    }
    arena_destroy(scratch);
    return known ? nodes : (node_set){0};
}

static void read_node_lists(struct arena *arena, struct room_record *record)
{
    const struct trace *trace = record->trace;
    if (!trace_has_text(trace, TEXT_NODE_LIST) || record->cluster->is_pool ||
        !node_lists_check(arena, trace, &(fsim_error){0}))
        return;
    size_t texts = (size_t)names_count(trace->texts);
    bool *is_read = NEW_ARRAY(arena, bool, texts);
    record->node_lists.items = NEW_ARRAY(arena, node_set, texts);
    record->node_lists.count = texts;
    double started = 0, placed = 0;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        int list = trace_text_number(trace, i, TEXT_NODE_LIST);
        if (trace->jobs.items[i].start == TIME_UNKNOWN)
            continue;
        if (list && !is_read[list])
            record->node_lists.items[list] =
                read_node_list(arena, record->cluster, names_text(trace->texts, list));
        is_read[list] = true;
        started++;
        placed += record->node_lists.items[list].count > 0;
    }
    record->knows_nodes = placed >= NEARLY_ALL * started;
}

static void add_events(struct arena *arena, struct room_record *record, int subject, fsim_span span)
{
    PUSH(arena, record->events, (struct room_event){span.from, subject, 1});
    if (span.to != FSIM_NEVER)
        PUSH(arena, record->events, (struct room_event){span.to, subject, -1});
}

static int in_time(const void *first, const void *second)
{
    const struct room_event *a = first;
    const struct room_event *b = second;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time) : a->subject - b->subject;
}

const struct room_record *room_record_create(struct arena *arena, const struct trace *trace,
                                             const struct cluster *cluster)
{
    struct room_record *record = NEW(arena, struct room_record);
    *record = (struct room_record){trace, cluster};
    find_reaches(arena, record);
    read_node_lists(arena, record);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        if (job->start != TIME_UNKNOWN && job->duration)
            add_events(arena, record, (int)i, (fsim_span){job->start, job->start + job->duration});
    }
    for (size_t i = 0; i < cluster->outages.count; i++)
        add_events(arena, record, -1 - (int)i, cluster->outages.items[i].span);
    if (record->events.count)
        qsort(record->events.items, record->events.count, sizeof *record->events.items, in_time);
    return record;
}

double room_of_job(const struct trace *trace, size_t job, enum room_unit unit)
{
    return unit == ROOM_IN_GPUS ? trace_job_gpus(trace, &trace->jobs.items[job])
                                : fmax(trace_figure(trace, job, FIGURE_CPUS), 0);
}

static double size_of(const fsim_node *node, enum room_unit unit)
{
    return unit == ROOM_IN_GPUS ? node->gpus : node->cpus;
}

double room_installed(const struct cluster *cluster, struct bitmap nodes, enum room_unit unit)
{
    double sum = 0;
    for (size_t i = 0; i < cluster->nodes.count; i++)
        sum += bitmap_has(nodes, (int)i) ? size_of(&cluster->nodes.items[i], unit) : 0;
    return isnan(sum) ? 0 : sum;
}

double room_piece(const struct job *job, double amount, double node_size)
{
    return floor(job->nodes ? amount / job->nodes : fmin(amount, node_size));
}

struct sweep {
    const struct room_record *record;
    struct room_question question;
    double *share_of_reach; /* that lies on the question's nodes */
    struct node_state {
        double held, out;
    } * nodes;
    double free, up;
};

/* Adds a node to the sums, or with a `sign` of -1 takes it out. */
static void count_node(struct sweep *sweep, int node, int sign)
{
    const struct node_state *state = &sweep->nodes[node];
    double piece = sweep->question.piece;
    double size = size_of(&sweep->record->cluster->nodes.items[node], sweep->question.unit);
    double up = fmax(size - state->out, 0);
    double left = fmax(up - state->held, 0);
    sweep->up += sign * up;
    sweep->free += sign * (piece == 0 ? left : left + ROOM_ROUNDING >= piece ? piece : 0);
}

static void change_nodes(struct sweep *sweep, const node_set *nodes, struct node_state change)
{
    for (const int *node = nodes->items; node < nodes->items + nodes->count; node++) {
        if (!bitmap_has(sweep->question.nodes, *node))
            continue;
        count_node(sweep, *node, -1);
        sweep->nodes[*node].held += change.held;
        sweep->nodes[*node].out += change.out;
        count_node(sweep, *node, 1);
    }
}

static void follow(struct sweep *sweep, const struct room_event *event)
{
    const struct room_record *record = sweep->record;
    if (event->subject < 0) {
        const struct outage *outage = &record->cluster->outages.items[-1 - event->subject];
        double out = outage->gpus ? outage->gpus : GPU_LIMIT;
        change_nodes(sweep, &outage->nodes, (struct node_state){.out = event->step * out});
        return;
    }
    size_t job = (size_t)event->subject;
    double held = event->step * room_of_job(record->trace, job, sweep->question.unit);
    const node_set *nodes =
        record->node_lists.count
            ? &record->node_lists.items[trace_text_number(record->trace, job, TEXT_NODE_LIST)]
            : NULL;
    if (nodes && nodes->count)
        change_nodes(sweep, nodes, (struct node_state){held / (double)nodes->count});
    else
        sweep->free -= held * sweep->share_of_reach[record->reach_of[job]];
}

static double share_within(const struct sweep *sweep, struct bitmap reach)
{
    const struct cluster *cluster = sweep->record->cluster;
    double all = 0, within = 0;
    for (size_t word = 0; word < bitmap_words(cluster->nodes.count); word++) {
        EACH_BIT (node, reach.words[word], (int)word) {
            double size = fmax(size_of(&cluster->nodes.items[node], sweep->question.unit), 0);
            all += size;
            within += bitmap_has(sweep->question.nodes, node) ? size : 0;
        }
    }
    return all > 0 ? within / all : 0;
}

room_steps room_over_time(struct arena *arena, const struct room_record *record,
                          struct room_question question)
{
    size_t nodes = record->cluster->nodes.count;
    struct sweep sweep = {record, question, NEW_ARRAY(arena, double, record->reaches.count),
                          NEW_ARRAY(arena, struct node_state, nodes)};
    for (size_t i = 0; i < record->reaches.count; i++)
        sweep.share_of_reach[i] = share_within(&sweep, record->reaches.items[i]);
    for (int node = 0; node < (int)nodes; node++)
        if (bitmap_has(question.nodes, node))
            count_node(&sweep, node, 1);
    room_steps steps = {0};
    PUSH(arena, steps, (struct room_step){INT64_MIN, sweep.free});
    for (size_t i = 0; i < record->events.count; i++) {
        const struct room_event *event = &record->events.items[i];
        follow(&sweep, event);
        struct room_step step = {event->time, sweep.free, sweep.up < ROOM_ROUNDING};
        const struct room_step *last = &steps.items[steps.count - 1];
        bool more_at_once = i + 1 < record->events.count && event[1].time == event->time;
        if (!more_at_once && (step.free != last->free || step.is_down != last->is_down))
            PUSH(arena, steps, step);
    }
    return steps;
}

size_t room_step_at(const room_steps *steps, fsim_time time)
{
    size_t low = 0, high = steps->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(steps->items[middle].time <= time ? &low : &high) = middle;
    }
    return low;
}
