/* Draws the text of a scenario's files, piece by piece. */
#ifndef TESTS_REFERENCE_DICE_H
#define TESTS_REFERENCE_DICE_H

#include "base/random.h"
#include "reference/scenario.h"

#include <string.h>

enum { MOST_ROWS = 40 };

struct dice {
    struct arena *arena;
    gsl_rng *random;
    text_buffer text;

    int tick; /* seconds; a coarse one makes many things happen at one instant */
    int nodes, node_gpus, levels;
    int unfloored, unfloored_a100s;
    bool uneven, models, speeds, cpus, partitions, carved;
    bool walls;    /* each team keeps to one partition, but for b now and then */
    bool imported; /* as import-slurm writes a site: its rules overlap, and so do its partitions */
    bool limited;  /* the cluster file states limits */
    bool
        confined; /* jobs have constraints, node lists, switches, segments, nice and reservations */
    bool shares, gangs, unlimited, overfull, attempts;
    bool lists;                      /* jobs may wait in both partitions */
    bool linked;                     /* jobs have dependencies, come in arrays, or never started */
    int array_of[MOST_ROWS];         /* by row, or 0 */
    bool in_p, in_q;                 /* some row is, so a stack may name that partition */
    int rows, open_since[MOST_ROWS]; /* each row's submit, until another follows it */
};

static inline int between(struct dice *dice, int least, int most)
{
    return least + (int)gsl_rng_uniform_int(dice->random, (unsigned long)(most - least) + 1);
}

static inline bool chance(struct dice *dice, int percent)
{
    return between(dice, 1, 100) <= percent;
}

static inline int draw_time(struct dice *dice, int most_minutes)
{
    return between(dice, 0, most_minutes * 60 / dice->tick) * dice->tick;
}

/* One of the words between bars. */
static inline const char *one_of(struct dice *dice, const char *choices)
{
    text_list words = text_split(dice->arena, choices, '|');
    return words.items[between(dice, 0, (int)words.count - 1)];
}

#define SAY(dice, ...) text_append((dice)->arena, &(dice)->text, __VA_ARGS__)

/* One draw to a call, since the order in which arguments are worked out is the compiler's. */
static inline void say_one(struct dice *dice, const char *before, const char *choices)
{
    SAY(dice, "%s%s", before, one_of(dice, choices));
}

static inline void say_maybe(struct dice *dice, int percent, const char *before,
                             const char *choices)
{
    if (chance(dice, percent))
        say_one(dice, before, choices);
}

static inline void say_cell(struct dice *dice, int percent, const char *choices)
{
    SAY(dice, ",");
    say_maybe(dice, percent, "", choices);
}

static inline const char *take_text(struct dice *dice)
{
    const char *text = dice->text.items;
    dice->text = (text_buffer){0};
    return text;
}

const char *dice_draw_cluster(struct dice *dice);

/* Of the modules that the plain replay knows. */
text_list dice_draw_stack(struct dice *dice);
void dice_add_other_modules(struct dice *dice, struct scenario *scenario);

#endif
