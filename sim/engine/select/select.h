/* Asking the stack's placer. Starting now, reserving for later and trying an eviction all come
 * here, with different views. */
#ifndef ENGINE_SELECT_SELECT_H
#define ENGINE_SELECT_SELECT_H

#include "engine/plugin/hooks.h"
#include "engine/resource/resources.h"
#include "engine/select/node_search.h"
#include "engine/select/shape.h"

struct placement {
    struct option *option;
    piece_list pieces;
    fsim_cost cost;
    double spread; /* the slowdown for spanning more than it needs */

    /* Set by the plan. */
    fsim_time at, length;
};

/* One question to the placer. */
struct fsim_view {
    struct selector *selector;
    const struct view *view;
    const struct option *option; /* NULL between questions */
    struct placement *placement;
    int large_left, small_left;
    uint64_t *barred; /* nodes that are ruled out, and those of the pieces so far */
    bool bars;        /* some are ruled out */
    struct last_pick {
        const struct need *need; /* NULL if there is none */
        fsim_pick pick;
        int domain, node;
    } last_pick; /* from which the same search goes on, for the next piece */
    VECTOR(int) distinct;
    uint64_t *fitting;
    VECTOR(int) domains_holding;  /* by a count of pieces */
    uint64_t *domain_marks, mark; /* for counting the domains that a placement spans */
};

struct selector {
    struct arena *arena;
    const struct workload *workload;
    const struct site *site;
    const struct view *real, *open, *empty;
    const struct module *placer;
    struct mix arrived_mix; /* for a placer that weighs stranded GPUs */
    struct fsim_view question;
    struct placement scratch;    /* for answers that nobody keeps */
    struct enclosing *enclosing; /* room for enclosure.c to work in */
};

void select_init(struct selector *selector, const struct resources *resources,
                 const struct workload *workload, const struct module *placer);

static inline bool select_placer_has(const struct selector *selector, unsigned flag)
{
    return selector->placer->hooks->flags & flag;
}

/* Rules these nodes out too, for every question until the bars are lifted. Answers that
 * select_fits_any remembers know nothing of bars. */
void select_bar(fsim_view *question, const uint64_t *nodes);
void select_bar_all_but(fsim_view *question, const uint64_t *nodes);
void select_lift_bars(fsim_view *question);

static inline void select_bar_node(fsim_view *question, int node)
{
    question->barred[node >> 6] |= bit_at(node);
    question->bars = true;
}

/* Whether some placement is legal, which the placer may yet turn down. */
bool select_has_room(const fsim_view *question, const struct view *view,
                     const struct option *option);

/* The same, and in few enough domains if the option insists on that. Unlike the placer's answer,
 * this never turns false as room is added.  */
bool select_may_fit(struct selector *selector, const struct view *view, struct option *option);

/* At least so many more nodes would have to fit. */
int select_nodes_lacking(const fsim_view *question, const struct view *view,
                         const struct option *option);

bool select_place(struct selector *selector, const struct view *view, const struct job_record *job,
                  struct option *option, struct placement *placement);

/* Whether select_place would succeed; cheaper. */
bool select_fits(struct selector *selector, const struct view *view, const struct job_record *job,
                 struct option *option);

/* The same for any of a shape's options. Outside a dry run, answers are remembered. */
bool select_fits_any(struct selector *selector, const struct view *view,
                     const struct job_record *job, struct shape *shape, option_mask options);

/* The same for one of the job's options, in the open view. */
bool select_fits_now(struct selector *selector, const struct job_record *job,
                     const struct option *option);

/* Of two placements at one time, whether the first is to be preferred. */
bool select_prefers(const struct placement *first, const struct placement *second);

/* Keeps a placement without copying its pieces. */
static inline void placement_swap(struct placement *kept, struct placement *found)
{
    struct placement unused = *kept;
    *kept = *found;
    *found = unused;
}

/* The best of the options in the view as it stands, whatever is reserved. */
bool select_best(struct selector *selector, const struct view *view, const struct job_record *job,
                 option_mask options, struct placement *best);

/* The next piece's need, and where it fits. */
struct search select_search(const fsim_view *question, int domain);
int select_pieces_held(const fsim_view *question, int domain);
void select_assign(fsim_view *question, int node, int device);
void select_start_over(fsim_view *question);

#endif
