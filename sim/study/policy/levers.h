/* The changes that `advise` tries, and their settings. defaults.c lists them. */
#ifndef STUDY_POLICY_LEVERS_H
#define STUDY_POLICY_LEVERS_H

#include <stdbool.h>

enum { MOST_LEVER_SETTINGS = 6 };

struct lever_setting {
    const char *change; /* as it follows a stack's '+' */
    /* It is only for a baseline that has, or lacks, this module. Either may be NULL. */
    const char *with, *without;
};

struct lever {
    const char *name;
    bool is_always_shown; /* even where it gains nothing */
    /* The usual one is first, and is kept unless another is clearly better. */
    struct lever_setting settings[MOST_LEVER_SETTINGS];
};

/* They end with one that has no name. */
extern const struct lever LEVERS[];

/* The module that an offer's parameters are for, and its two rules for floors. */
extern const char PURCHASE_MODULE[], PURCHASE_SHARED[], PURCHASE_IN_FLOORS[];

/* Guardrails on modules' figures, for the stacks that have them. They end with NULL. */
extern const char *const MODULE_GUARDRAILS[];

#endif
