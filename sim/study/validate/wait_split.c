#include "study/validate/wait_split.h"

#include "metrics/ledger.h"
#include "traces/cluster/infer/outages.h"
#include "traces/period.h"

#include <stdlib.h>
#include <string.h>

const struct wait_part_name WAIT_PART_NAMES[WAIT_PARTS] = {
    {"down", "down", "the machine was down"},
    {"no_room", "no room", "there was no room"},
    {"brief_room", "brief room", "there was room, but not for the job's time limit"},
    {"room", "room", "there was room for the job's whole time limit"},
};

struct waiter {
    int reach;
    enum room_unit unit;
    double piece, need; /* see room_question */
    fsim_span wait;
    fsim_time length;
    size_t job;
};

/* A time in which the cluster was down, had no room, or had room, for jobs of one need. */
struct spell {
    fsim_time from;
    enum wait_part part;          /* never WAIT_BRIEF_ROOM, which depends on the job */
    fsim_time before[WAIT_PARTS]; /* the earlier spells' lengths */
    size_t next_longer;           /* with more room, so that a search leaps over the brief ones */
};

struct splitting {
    struct arena *arena;
    const struct room_record *record;
    outage_list unstated; /* downtime that the record shows, and the cluster does not state */
    VECTOR(struct waiter) waiters;
    VECTOR(struct spell) spells; /* the last only marks the end */
    struct waiting *users, *partitions;
    struct wait_split split;
};

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_questions(const struct waiter *a, const struct waiter *b)
{
    if (a->reach != b->reach)
        return a->reach - b->reach;
    return a->unit != b->unit ? (int)a->unit - (int)b->unit : compare_numbers(a->piece, b->piece);
}

static int compare_waiters(const void *first, const void *second)
{
    const struct waiter *a = first;
    const struct waiter *b = second;
    int order = compare_questions(a, b);
    order = order ? order : compare_numbers(a->need, b->need);
    order = order ? order : compare_numbers((double)a->wait.from, (double)b->wait.from);
    return order ? order : compare_numbers((double)a->job, (double)b->job);
}

static void add_wait(struct splitting *splitting, size_t index, const fsim_time *parts)
{
    const struct job *job = &splitting->record->trace->jobs.items[index];
    struct waiting *groups[] = {&splitting->split.all, &splitting->users[job->user],
                                &splitting->partitions[job->partition]};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        groups[i]->jobs += !job->is_continued;
        for (int part = 0; part < WAIT_PARTS; part++) {
            groups[i]->parts[part] += time_in_seconds(parts[part]);
            groups[i]->total += time_in_seconds(parts[part]);
        }
    }
}

/* What the jobs of one reach may use. */
struct extent {
    double installed[2]; /* by unit */
    double largest_node;
};

static struct extent extent_of(const struct cluster *cluster, struct bitmap nodes)
{
    struct extent extent = {{room_installed(cluster, nodes, ROOM_IN_GPUS),
                             room_installed(cluster, nodes, ROOM_IN_CPUS)}};
    for (size_t i = 0; i < cluster->nodes.count; i++)
        if (bitmap_has(nodes, (int)i))
            extent.largest_node = fmax(extent.largest_node, cluster->nodes.items[i].gpus);
    return extent;
}

/* A job is left out if its size, or that of its nodes, is not known. Before its period a trace
 * lacks most of the jobs that ran, which would pass for room. */
static void list_waiters(struct splitting *splitting, fsim_span window)
{
    const struct room_record *record = splitting->record;
    fsim_time opening = trace_period(splitting->arena, record->trace).from;
    struct extent *extents = NEW_ARRAY(splitting->arena, struct extent, record->reaches.count);
    for (size_t i = 0; i < record->reaches.count; i++)
        extents[i] = extent_of(record->cluster, record->reaches.items[i]);
    for (size_t i = 0; i < record->trace->jobs.count; i++) {
        const struct job *job = &record->trace->jobs.items[i];
        const struct extent *extent = &extents[record->reach_of[i]];
        enum room_unit unit = job->gpus > 0 ? ROOM_IN_GPUS : ROOM_IN_CPUS;
        double size = room_of_job(record->trace, i, unit);
        if (job->start == TIME_UNKNOWN || !fsim_submitted_in(window, job->submit) || size == 0 ||
            extent->installed[unit] == 0)
            continue;
        double piece = record->knows_nodes && unit == ROOM_IN_GPUS
                           ? room_piece(job, size, extent->largest_node)
                           : 0;
        struct waiter waiter = {record->reach_of[i],
                                unit,
                                piece,
                                piece > 0 ? floor(size / piece) * piece : size,
                                {time_max(job_arrival(job), opening), job->start},
                                job->time_limit == FSIM_NEVER ? job->duration : job->time_limit,
                                i};
        if (waiter.wait.from < waiter.wait.to)
            PUSH(splitting->arena, splitting->waiters, waiter);
        else
            add_wait(splitting, i, (fsim_time[WAIT_PARTS]){0});
    }
}

static fsim_time room_in(const struct spell *spell)
{
    return spell->part == WAIT_ROOM ? spell[1].from - spell->from : 0;
}

static void add_spell(struct splitting *splitting, fsim_time from, enum wait_part part)
{
    struct spell spell = {from, part};
    if (splitting->spells.count) {
        const struct spell *last = &splitting->spells.items[splitting->spells.count - 1];
        if (last->part == part)
            return;
        memcpy(spell.before, last->before, sizeof spell.before);
        spell.before[last->part] += from - last->from;
    }
    PUSH(splitting->arena, splitting->spells, spell);
}

static void find_spells(struct splitting *splitting, const room_steps *steps, fsim_span span,
                        double need)
{
    splitting->spells.count = 0;
    for (size_t i = room_step_at(steps, span.from);
         i < steps->count && steps->items[i].time < span.to; i++) {
        const struct room_step *step = &steps->items[i];
        add_spell(splitting, time_max(step->time, span.from),
                  step->is_down                        ? WAIT_DOWN
                  : step->free + ROOM_ROUNDING >= need ? WAIT_ROOM
                                                       : WAIT_NO_ROOM);
    }
    size_t end = splitting->spells.count;
    add_spell(splitting, span.to, WAIT_PARTS);
    struct spell *spells = splitting->spells.items;
    for (size_t i = end; i--;) {
        size_t next = i + 1;
        while (next < end && room_in(&spells[next]) <= room_in(&spells[i]))
            next = spells[next].next_longer;
        spells[i].next_longer = next;
    }
}

static size_t spell_at(const struct splitting *splitting, fsim_time time)
{
    size_t low = 0, high = splitting->spells.count - 1;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(splitting->spells.items[middle].from <= time ? &low : &high) = middle;
    }
    return low;
}

static fsim_time length_within(fsim_span a, fsim_span b)
{
    fsim_span both = span_overlap(a, b);
    return time_max(both.to - both.from, 0);
}

/* Room that lasts up to a job's start is enough for it, since it would only have ended sooner. */
static void split_wait(struct splitting *splitting, const struct waiter *waiter)
{
    const struct spell *spells = splitting->spells.items;
    size_t first = spell_at(splitting, waiter->wait.from);
    size_t last = spell_at(splitting, waiter->wait.to - 1);
    fsim_time parts[WAIT_PARTS];
    for (int part = 0; part < WAIT_PARTS; part++)
        parts[part] = spells[last].before[part] - spells[first].before[part];
    parts[spells[first].part] -= waiter->wait.from - spells[first].from;
    parts[spells[last].part] += waiter->wait.to - spells[last].from;
    fsim_time enough = 0;
    if (spells[last].part == WAIT_ROOM)
        enough = waiter->wait.to - time_max(spells[last].from, waiter->wait.from);
    for (size_t i = first; i < last;) {
        bool is_long = room_in(&spells[i]) > waiter->length;
        if (is_long)
            enough += length_within(
                waiter->wait, (fsim_span){spells[i].from, spells[i + 1].from - waiter->length});
        i = is_long ? i + 1 : spells[i].next_longer;
    }
    parts[WAIT_BRIEF_ROOM] = parts[WAIT_ROOM] - enough;
    parts[WAIT_ROOM] = enough;
    add_wait(splitting, waiter->job, parts);
    for (size_t i = 0; parts[WAIT_DOWN] && i < splitting->unstated.count; i++)
        splitting->split.unstated_down +=
            time_in_seconds(length_within(waiter->wait, splitting->unstated.items[i].span));
}

/* Takes the waiters that ask the first one's question, and gives the next. Those of one need whose
 * waits overlap share their spells. */
static const struct waiter *split_alike(struct splitting *splitting, const struct waiter *first)
{
    const struct room_record *record = splitting->record;
    const struct waiter *end = splitting->waiters.items + splitting->waiters.count;
    struct arena *scratch = arena_child(splitting->arena);
    room_steps steps = room_over_time(
        scratch, record,
        (struct room_question){record->reaches.items[first->reach], first->unit, first->piece});
    const struct waiter *waiter = first;
    while (waiter < end && !compare_questions(first, waiter)) {
        fsim_span span = waiter->wait;
        const struct waiter *next = waiter + 1;
        for (; next < end && !compare_questions(first, next) && next->need == waiter->need &&
               next->wait.from <= span.to;
             next++)
            span.to = time_max(span.to, next->wait.to);
        find_spells(splitting, &steps, span, waiter->need);
        for (; waiter < next; waiter++)
            split_wait(splitting, waiter);
    }
    arena_destroy(scratch);
    return waiter;
}

static int most_first(const void *first, const void *second)
{
    const struct waiting *a = first;
    const struct waiting *b = second;
    return a->total != b->total ? compare_numbers(b->total, a->total) : strcmp(a->name, b->name);
}

static waiting_list list_groups(struct arena *arena, struct waiting *groups,
                                const struct names *names)
{
    waiting_list list = {0};
    for (int i = 0; i < names_count(names); i++) {
        groups[i].name = names_text(names, i);
        if (groups[i].total > 0)
            PUSH(arena, list, groups[i]);
    }
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, most_first);
    return list;
}

static bool is_stated(const struct cluster *cluster, const struct outage *downtime)
{
    for (size_t i = 0; i < cluster->outages.count; i++) {
        const struct outage *outage = &cluster->outages.items[i];
        if (2 * outage->nodes.count > cluster->nodes.count && !outage->gpus &&
            length_within(outage->span, downtime->span))
            return true;
    }
    return false;
}

/* The cluster, as far as room goes, with the downtime that the record shows. */
static const struct cluster *with_downtime(struct splitting *splitting, const struct trace *trace,
                                           const struct cluster *cluster)
{
    struct arena *arena = splitting->arena;
    struct cluster *copy = arena_copy(arena, cluster, 1, sizeof *cluster);
    memset(&copy->outages, 0, sizeof copy->outages);
    outage_list found = outages_find(arena, trace, copy, FIND_DOWNTIME);
    for (size_t i = 0; i < found.count; i++) {
        if (is_stated(cluster, &found.items[i]))
            continue;
        PUSH(arena, splitting->unstated, found.items[i]);
        PUSH(arena, copy->outages, found.items[i]);
    }
    for (size_t i = 0; i < cluster->outages.count; i++)
        PUSH(arena, copy->outages, cluster->outages.items[i]);
    return copy;
}

struct wait_split wait_split_make(struct arena *arena, const struct trace *trace,
                                  const struct cluster *cluster, fsim_span window)
{
    if (!cluster || !room_is_recorded(trace))
        return (struct wait_split){0};
    struct arena *scratch = arena_child(arena);
    struct splitting splitting = {
        scratch, .users = NEW_ARRAY(scratch, struct waiting, names_count(trace->users)),
        .partitions = NEW_ARRAY(scratch, struct waiting, names_count(trace->partitions))};
    cluster = with_downtime(&splitting, trace, cluster);
    splitting.record = room_record_create(scratch, trace, cluster);
    list_waiters(&splitting, window);
    const struct waiter *waiter = splitting.waiters.items;
    if (waiter) {
        qsort(splitting.waiters.items, splitting.waiters.count, sizeof *waiter, compare_waiters);
        while (waiter < splitting.waiters.items + splitting.waiters.count)
            waiter = split_alike(&splitting, waiter);
    }
    struct wait_split split = splitting.split;
    split.by_user = list_groups(arena, splitting.users, trace->users);
    split.by_partition = list_groups(arena, splitting.partitions, trace->partitions);
    split.rests_on_inference = !cluster->path || cluster_inferred_outages(cluster);
    arena_destroy(scratch);
    return split;
}

static void put_waiting(const struct waiting *waiting, cJSON *object)
{
    json_add_number(object, "jobs", waiting->jobs);
    json_add_number(object, "wait", waiting->total);
    for (enum wait_part part = 0; part < WAIT_PARTS; part++)
        json_add_number(object, WAIT_PART_NAMES[part].key, waiting_share(waiting, part));
}

static void put_groups(const waiting_list *groups, cJSON *object)
{
    for (size_t i = 0; i < groups->count; i++)
        put_waiting(&groups->items[i], json_add_object(object, groups->items[i].name));
}

void wait_split_put(const struct wait_split *split, cJSON *document)
{
    cJSON *object = json_add_object(document, "wait_split");
    put_waiting(&split->all, object);
    json_add_bool(object, "inferred", split->rests_on_inference);
    put_groups(&split->by_user, json_add_object(object, "by_user"));
    put_groups(&split->by_partition, json_add_object(object, "by_partition"));
}
