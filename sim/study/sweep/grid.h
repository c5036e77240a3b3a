/* The cells of a sweep: one for each trace, cluster, load, seed and variant, in that order. */
#ifndef STUDY_SWEEP_GRID_H
#define STUDY_SWEEP_GRID_H

#include "study/policy/action.h"
#include "study/sweep/variants.h"

/* What is kept in memory of a cell's results. */
struct cell_figures {
    double *values;      /* by the grid's columns; NAN if unknown */
    bool *present;       /* by column: the results have it, if only as null */
    figure_list modules; /* the rows that its modules gave */
    /* By requirement: its figure by path, of each group if it has a star; NULL if there is none. */
    const cJSON **required;
    bool synthetic;
    text_list assumptions, warnings;
    const char *verdict, *caution; /* of a baseline's validation; or NULL */
    struct action_site site;
    double replicas;
    bool is_oracle;
};

struct cell {
    size_t trace, cluster, load, seed, variant; /* indexes into the design, and into `variants` */
    const struct stack *stack;
    const char *spelling; /* of the stack */
    bool is_baseline;     /* it has the first variant's stack, and is validated */
    const char *key;      /* changes with anything that could change its results */
    /* Cells with one key share the first one's replay, and its number among those first ones. */
    struct cell *first;
    size_t number;
    const struct cell_figures *figures; /* of a first cell; NULL until it is done */
};

struct grid {
    const struct design *design;
    variant_list variants;
    VECTOR(struct cell) cells;
    size_t distinct;
    const char **trace_digests, **cluster_checksums;
    text_list warnings; /* about the study's policies, which no cell holds */
    text_list columns;  /* figures' paths */
    bool keeps_users;   /* a column is of by_user, which cells otherwise leave out for its size */
};

/* `build` stands for the program's own code. It reads the clusters, and only sums the traces. */
struct grid *grid_create(struct arena *arena, const struct design *design, const char *build,
                         fsim_error *error);

/* The options with which that trace is loaded on that cluster. */
settings grid_options(struct arena *arena, const struct design *design, size_t trace,
                      size_t cluster);

/* Checks that what was loaded with them is what the cells' keys were made from. */
bool grid_check_unchanged(struct arena *arena, const struct grid *grid, const struct cell *cell,
                          const struct study *study, fsim_error *error);

/* Of a cell that is done. */
double grid_value(const struct grid *grid, const struct cell *cell, const char *path);

/* Its trace, cluster and load, where the study has several; perhaps "". */
const char *grid_scenario_name(struct arena *arena, const struct grid *grid,
                               const struct cell *cell);

const char *grid_load_name(struct arena *arena, const struct grid *grid, const struct cell *cell);

#endif
