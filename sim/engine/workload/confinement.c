#include "engine/workload/confinement.h"

#include "base/bitmap.h"
#include "base/hostlist.h"

#include <limits.h>
#include <string.h>

enum { UNCONFINED, SHUT_OUT };

/* What a job asked for. The first four are numbers of the trace's texts. */
struct asking {
    int64_t constraint, required, excluded, reservation;
    int64_t nodes, switches, segment;
    fsim_time switch_wait;
};

enum doubt {
    UNKNOWN_FEATURE,
    MALFORMED,
    LOOSENED,
    UNKNOWN_NODE,
    PARTLY_NAMED,
    UNKNOWN_RESERVATION,
    RIVAL_RULES,
    DOUBT_COUNT
};

/* The words before an example, and after it. */
static const char *const DOUBTS[DOUBT_COUNT][2] = {
    [UNKNOWN_FEATURE] =
        {"ask for a feature that no node has",
         "That part of a constraint is ignored; give the nodes their \"features\"."},
    [MALFORMED] = {"have a constraint that cannot be read", "It is ignored."},
    [LOOSENED] = {"count nodes by feature, or join brackets in a way that is not modelled",
                  "The replay places them more freely than Slurm would."},
    [UNKNOWN_NODE] = {"require nodes that the cluster does not have", "They may use any."},
    [PARTLY_NAMED] = {"name only some of their nodes", "They may use any."},
    [UNKNOWN_RESERVATION] = {"name a reservation that the cluster file lacks",
                             "They queue with the rest; add it under \"reservations\"."},
    [RIVAL_RULES] = {"have a matching OR and also switches or a segment size",
                     "Only the constraint counts."},
};

struct finder {
    struct arena *arena;
    const struct trace *trace;
    const struct cluster *cluster;
    struct feature_index features;
    int largest_node;
    struct names *askings, *queues;
    VECTOR(unsigned) doubts; /* by confinement: a bit for each */
    const char *examples[DOUBT_COUNT];
    size_t jobs[DOUBT_COUNT];
};

static void doubt(struct finder *finder, enum doubt kind, const char *example)
{
    finder->doubts.items[finder->doubts.count - 1] |= 1U << kind;
    if (!finder->examples[kind])
        finder->examples[kind] = example;
}

static const char *text_of(const struct finder *finder, int64_t number)
{
    return names_text(finder->trace->texts, (int)number);
}

/* Sets the bits of a host list, and counts the hosts that are there. An import splits a node with
 * several kinds of GPU, and its name then stands for all the parts. */
static int mark_hosts(const struct finder *finder, const char *list, uint64_t *bits, size_t *named)
{
    struct arena *scratch = arena_child(finder->arena);
    const struct names *known = finder->cluster->node_names;
    text_list hosts = {0};
    int found = 0;
    bool is_read = hostlist_expand(scratch, list, &hosts, &(fsim_error){0});
    for (size_t i = 0; is_read && i < hosts.count; i++) {
        int node = names_find(known, hosts.items[i]);
        found += node >= 0 && !(bits[node >> 6] & bit_at(node));
        for (int part = 2; node >= 0; part++) {
            bits[node >> 6] |= bit_at(node);
            node = names_find(known, arena_format(scratch, "%s-part%d", hosts.items[i], part));
        }
    }
    *named = is_read ? hosts.count : SIZE_MAX;
    arena_destroy(scratch);
    return found;
}

static void narrow(const struct finder *finder, struct confinement *confinement, uint64_t *nodes)
{
    for (size_t i = 0; confinement->nodes && i < finder->features.words; i++)
        nodes[i] &= confinement->nodes[i];
    confinement->nodes = nodes;
}

/* Slurm chooses among the hosts of a list that is longer than the job. */
static void heed_required(struct finder *finder, const struct asking *asking,
                          struct confinement *confinement)
{
    const char *list = text_of(finder, asking->required);
    uint64_t *nodes = NEW_ARRAY(finder->arena, uint64_t, finder->features.words);
    size_t named;
    confinement->is_pinned = mark_hosts(finder, list, nodes, &named) >= asking->nodes;
    if (confinement->is_pinned)
        narrow(finder, confinement, nodes);
    else
        doubt(finder, named < (size_t)asking->nodes ? PARTLY_NAMED : UNKNOWN_NODE, list);
}

static void heed_excluded(const struct finder *finder, const char *list,
                          struct confinement *confinement)
{
    uint64_t *nodes = NEW_ARRAY(finder->arena, uint64_t, finder->features.words);
    size_t named;
    mark_hosts(finder, list, nodes, &named);
    for (size_t i = 0; i < finder->features.words; i++)
        nodes[i] = ~nodes[i];
    narrow(finder, confinement, nodes);
}

static void heed_constraint(struct finder *finder, const struct asking *asking,
                            struct confinement *confinement)
{
    const char *text = text_of(finder, asking->constraint);
    struct constraint_match match = constraint_match(&finder->features, text, (int)asking->nodes);
    confinement->nodes = match.nodes;
    if (match.choices.count)
        confinement->enclosure = (struct enclosure){match.choices, 1};
    if (match.unknown)
        doubt(finder, UNKNOWN_FEATURE, match.unknown);
    if (match.is_malformed || match.is_loosened)
        doubt(finder, match.is_malformed ? MALFORMED : LOOSENED, text);
}

/* Slurm heeds --segment under blocks and --switches under a tree, so never both. */
static void heed_topology(struct finder *finder, const struct asking *asking,
                          struct confinement *confinement)
{
    if (!asking->segment && !asking->switch_wait)
        return;
    if (confinement->enclosure.most_groups) {
        doubt(finder, RIVAL_RULES, text_of(finder, asking->constraint));
    } else if (asking->segment) {
        confinement->enclosure = (struct enclosure){{0}, INT_MAX, (int)asking->segment};
    } else {
        confinement->enclosure.most_groups = (int)asking->switches;
        confinement->holds_out = asking->switch_wait;
    }
}

/* sacct shows a magnetic reservation on the jobs that it drew in, too. So it binds none. */
static void heed_reservations(struct finder *finder, const char *list,
                              struct confinement *confinement)
{
    const struct cluster *cluster = finder->cluster;
    text_list names = text_split(finder->arena, list, ',');
    bool *is_named = NEW_ARRAY(finder->arena, bool, cluster->reservations.count);
    bool binds = true;
    for (size_t i = 0; i < cluster->reservations.count; i++) {
        const struct reservation *reservation = &cluster->reservations.items[i];
        for (size_t at = 0; at < names.count; at++)
            is_named[i] |= !strcmp(names.items[at], reservation->name);
        confinement->reservations = is_named[i] ? is_named : confinement->reservations;
        binds &= !is_named[i] || !(reservation->flex || reservation->magnetic);
    }
    if (!confinement->reservations)
        doubt(finder, UNKNOWN_RESERVATION, list);
    else if (binds)
        confinement->queue = 1 + names_add(finder->queues, list);
}

static const struct confinement *confine(struct finder *finder, const struct asking *asking)
{
    struct confinement *confinement = NEW(finder->arena, struct confinement);
    *confinement = (struct confinement){
        (int)finder->doubts.count, .holds_out = FSIM_NEVER,
        .cause = "no node of its partition and GPU model meets its constraint and node lists"};
    PUSH(finder->arena, finder->doubts, 0);
    heed_constraint(finder, asking, confinement);
    if (asking->required)
        heed_required(finder, asking, confinement);
    if (asking->excluded)
        heed_excluded(finder, text_of(finder, asking->excluded), confinement);
    heed_topology(finder, asking, confinement);
    if (asking->reservation)
        heed_reservations(finder, text_of(finder, asking->reservation), confinement);
    return confinement;
}

static int64_t count_at(const struct trace *trace, size_t job, enum figure figure)
{
    return (int64_t)fmin(fmax(trace_figure(trace, job, figure), 0), INT_MAX);
}

/* With nothing in it that does not bear on the job, so that more jobs are alike. */
static struct asking asking_of(const struct finder *finder, size_t index)
{
    const struct trace *trace = finder->trace;
    const struct job *job = &trace->jobs.items[index];
    struct asking asking = {trace_text_number(trace, index, TEXT_CONSTRAINT),
                            trace_text_number(trace, index, TEXT_REQUIRED_NODES),
                            trace_text_number(trace, index, TEXT_EXCLUDED_NODES),
                            trace_text_number(trace, index, TEXT_RESERVATION)};
    if (asking.required || (asking.constraint && strpbrk(text_of(finder, asking.constraint), "*[")))
        asking.nodes =
            job->nodes ? job->nodes : (int64_t)fmax(ceil(job->gpus / finder->largest_node), 1);
    else
        asking.nodes = asking.constraint != 0;
    if (!finder->cluster->levels.count || job->nodes == 1)
        return asking;
    asking.segment = count_at(trace, index, FIGURE_SEGMENT_SIZE);
    asking.switches = count_at(trace, index, FIGURE_SWITCHES);
    if (asking.switches) {
        fsim_time wait = FSIM_NEVER;
        if (trace_figure(trace, index, FIGURE_SWITCH_WAIT) >= 0)
            wait = count_at(trace, index, FIGURE_SWITCH_WAIT) * FSIM_SECOND;
        asking.switch_wait = time_min(wait, finder->cluster->max_switch_wait);
    }
    return asking;
}

static void confine_jobs(struct finder *finder, struct confinements *found)
{
    found->of_job = NEW_ARRAY(finder->arena, int, finder->trace->jobs.count);
    for (size_t job = 0; job < finder->trace->jobs.count; job++) {
        struct asking asking = asking_of(finder, job);
        int number = found->of_job[job] = names_add_n(finder->askings, &asking, sizeof asking);
        if ((size_t)number == found->all.count) {
            const struct confinement *confinement = confine(finder, &asking);
            PUSH(finder->arena, found->all, confinement);
        }
        EACH_BIT (kind, finder->doubts.items[number], 0)
            finder->jobs[kind]++;
    }
    found->queues = names_count(finder->queues);
}

static bool any_job_asks(const struct trace *trace)
{
    return trace_has_text(trace, TEXT_CONSTRAINT) || trace_has_text(trace, TEXT_REQUIRED_NODES) ||
           trace_has_text(trace, TEXT_EXCLUDED_NODES) || trace_has_text(trace, TEXT_RESERVATION) ||
           trace->figures[FIGURE_SWITCHES].count || trace->figures[FIGURE_SEGMENT_SIZE].count;
}

static const bool *find_down(struct arena *arena, const struct trace *trace,
                             const struct rule_book *book)
{
    bool *is_down = NULL;
    for (int i = 0; book->names && i < names_count(book->names); i++) {
        int partition = names_find(trace->partitions, book->each[i].name);
        if (partition < 0 || !book->each[i].down)
            continue;
        is_down = is_down ? is_down : NEW_ARRAY(arena, bool, names_count(trace->partitions));
        is_down[partition] = true;
    }
    return is_down;
}

struct confinements confinements_find(struct arena *arena, const struct trace *trace,
                                      const struct cluster *cluster, text_list *warnings)
{
    struct confinements found = {0};
    found.is_down = find_down(arena, trace, &cluster->rules[FSIM_PARTITION]);
    struct finder finder = {arena,
                            trace,
                            cluster,
                            features_index(arena, cluster),
                            1,
                            names_create(arena),
                            names_create(arena)};
    struct confinement *usual = NEW_ARRAY(arena, struct confinement, SHUT_OUT + 1);
    usual[SHUT_OUT] =
        (struct confinement){SHUT_OUT, NEW_ARRAY(arena, uint64_t, finder.features.words),
                             .cause = "its partition is down"};
    for (int i = UNCONFINED; i <= SHUT_OUT; i++) {
        names_add_n(finder.askings, &(struct asking){-i}, sizeof(struct asking));
        PUSH(arena, found.all, &usual[i]);
        PUSH(arena, finder.doubts, 0);
    }
    for (size_t i = 0; i < cluster->nodes.count; i++)
        finder.largest_node = (int)time_max(finder.largest_node, cluster->nodes.items[i].gpus);
    if (any_job_asks(trace))
        confine_jobs(&finder, &found);
    for (int kind = 0; kind < DOUBT_COUNT; kind++)
        if (finder.jobs[kind])
            text_note(arena, warnings, "%s of the jobs %s, such as '%.100s'. %s",
                      number_grouped((double)finder.jobs[kind], 0).text, DOUBTS[kind][0],
                      finder.examples[kind], DOUBTS[kind][1]);
    return found;
}

/* No dump says since when a partition has been down, so it was up for the jobs that it started. */
const struct confinement *confinement_of(const struct confinements *confinements,
                                         const struct trace *trace, size_t job, int partition)
{
    const struct job *recorded = &trace->jobs.items[job];
    if (confinements->is_down && confinements->is_down[partition] &&
        (recorded->never_started || recorded->partition != partition))
        return confinements->all.items[SHUT_OUT];
    return confinements->all.items[confinements->of_job ? confinements->of_job[job] : UNCONFINED];
}
