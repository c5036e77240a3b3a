/* The free resources of every node, indexed so that no question walks all the nodes.
 *
 * Whole GPUs are counted, not named. A GPU that holds shares or slices is "split", and has a
 * state of its own. A dry run changes the view in place, and is then undone. */
#ifndef ENGINE_RESOURCE_AVAILABILITY_H
#define ENGINE_RESOURCE_AVAILABILITY_H

#include "engine/resource/allocation.h"
#include "engine/resource/inventory.h"

/* Nodes are filed by their free GPUs: up to EXACT_GPUS, an even bucket for each whole count and
 * an odd one for what lies between; above that, a bucket for each power of two. */
enum { EXACT_GPUS = 16, BUCKET_COUNT = 64, RECENT_GROWTHS = 32, MAX_PROFILES = 8 };

struct device {
    uint64_t cell_users; /* a byte for each memory slice, since a claim may overlap its victim */
    fsim_gpus used;
    int users;
    int closed;
};

/* Claims and reservations can make any amount negative. */
struct room {
    fsim_gpus free; /* all told, and never negative */
    fsim_gpus split_free;
    int64_t cpus, memory;
    int whole;
    int closed;
    int sharers; /* shares and slices on its named GPUs */
    uint8_t bucket;
    bool saved; /* by the dry run in progress */
};

struct set_count {
    fsim_gpus free;
    uint64_t occupied; /* bit b: some node is in bucket b */
    int nodes[BUCKET_COUNT];
};

struct view {
    const struct site *site;
    struct room *rooms;
    struct device *devices; /* NULL until view_track_devices */
    fsim_gpus free;
    fsim_gpus *domain_free;
    struct bitmap buckets[BUCKET_COUNT];
    struct bitmap partly_free; /* nodes with room on a split GPU */
    /* By word and profile: nodes found to have no place for it on a carved GPU, until they change.
     */
    uint64_t (*no_place)[MAX_PROFILES];
    VECTOR(struct set_count) sets;

    /* Outside dry runs: what tells a remembered answer whether it still holds. */
    uint64_t changes, growths;
    int grown[RECENT_GROWTHS]; /* a ring of the nodes that last gained room */

    bool pristine; /* the cluster as it was built, with nothing carved on demand */
    bool in_dry_run;
    VECTOR(struct saved_room {
        int node;
        struct room room;
    })
    saved_rooms;
    VECTOR(struct saved_device {
        struct device *at;
        struct device device;
    })
    saved_devices;
};

/* Of the empty cluster. */
struct view *view_create(const struct site *site);

void view_track_devices(struct view *view);

/* Catches up with the site's new sets. Not during a dry run. */
void view_count_sets(struct view *view);

/* `step` is 1 to take the pieces, and -1 to give them back. */
void view_use(struct view *view, const struct piece *pieces, size_t count, int step);

static inline void view_take(struct view *view, const struct piece *pieces, size_t count)
{
    view_use(view, pieces, count, 1);
}

static inline void view_give(struct view *view, const struct piece *pieces, size_t count)
{
    view_use(view, pieces, count, -1);
}

/* Closings nest: `step` is 1 to close and -1 to open. What is closed takes no new job. */
void view_close_node(struct view *view, int node, int step);
void view_close_device(struct view *view, int node, int device, int step);

/* Closes the GPUs on which these are shares or slices. A GPU that a victim shares takes no
 * newcomer, or it might never come free. */
void view_close_shared(struct view *view, const piece_list *pieces, int step);

void view_set_room(struct view *view, int node, int whole, int64_t cpus, int64_t memory,
                   int closed);

/* All but its count of closings. Both views track devices, and neither is in a dry run. */
void view_copy_node(struct view *view, const struct view *from, int node, int closed);

void view_begin_dry_run(struct view *view);
void view_undo_dry_run(struct view *view);

static inline struct device *view_device(const struct view *view, int node, int device)
{
    return &view->devices[view->site->extras[node].first_device + (size_t)device];
}

static inline uint64_t *view_no_place(const struct view *view, int index, const struct need *need)
{
    return &view->no_place[index][need->profile_number];
}

static inline int bucket_of_whole(int whole)
{
    return whole <= EXACT_GPUS ? 2 * whole : 2 * EXACT_GPUS - 2 + highest_bit((uint64_t)whole);
}

/* Whether all the bucket's nodes have the same free GPUs. */
static inline bool bucket_is_exact(int bucket)
{
    return bucket <= 2 * EXACT_GPUS && bucket % 2 == 0;
}

/* The memory slices of a mask, as a device counts them. */
static inline uint64_t cells_as_users(unsigned cells)
{
    uint64_t users = 0;
    for (; cells; cells &= cells - 1)
        users |= bit_at(8 * lowest_bit(cells));
    return users;
}

#endif
