#include "engine/clock.h"

#include "base/prefetch.h"

/* Four children to a parent halve the levels, each of which a large heap pays a cache miss for. */
enum { CHILDREN = 4, GRANDCHILDREN = CHILDREN * CHILDREN, CACHED = 256 /* the first events */ };

static bool is_before(const struct event *a, const struct event *b)
{
    return (a->time < b->time) | ((a->time == b->time) & (a->order < b->order));
}

static void settle(struct event *heap, size_t hole, const struct event *event)
{
    for (; hole && is_before(event, &heap[(hole - 1) / CHILDREN]); hole = (hole - 1) / CHILDREN)
        heap[hole] = heap[(hole - 1) / CHILDREN];
    heap[hole] = *event;
}

void clock_push(struct clock *clock, struct event event)
{
    bool ends = event.kind == EVENT_END || event.kind == EVENT_DEADLINE;
    event.order = (uint64_t)!ends << 63 | clock->set++;
    RESERVE(clock->arena, clock->heap, clock->heap.count + 1);
    settle(clock->heap.items, clock->heap.count++, &event);
}

static size_t earlier_of(const struct event *heap, size_t a, size_t b)
{
    return a + (b - a) * is_before(&heap[b], &heap[a]);
}

static size_t earliest_child(const struct event *heap, size_t first, size_t count)
{
    if (first + CHILDREN <= count)
        return earlier_of(heap, earlier_of(heap, first, first + 1),
                          earlier_of(heap, first + 2, first + 3));
    size_t earliest = first;
    for (size_t child = first + 1; child < count; child++)
        earliest = earlier_of(heap, earliest, child);
    return earliest;
}

struct event clock_pop(struct clock *clock)
{
    struct event *heap = clock->heap.items;
    struct event first = heap[0];
    size_t count = --clock->heap.count;
    size_t hole = 0;
    while (CHILDREN * hole + 1 < count) {
        size_t grandchild = CHILDREN * (CHILDREN * hole + 1) + 1;
        if (grandchild > CACHED && grandchild + GRANDCHILDREN <= count)
            prefetch(&heap[grandchild], GRANDCHILDREN * sizeof *heap);
        size_t child = earliest_child(heap, CHILDREN * hole + 1, count);
        heap[hole] = heap[child];
        hole = child;
    }
    settle(heap, hole, &heap[count]);
    return first;
}
