/* The changes that `advise` tries, and their settings. defaults.c lists them. */
#ifndef STUDY_POLICY_LEVERS_H
#define STUDY_POLICY_LEVERS_H

#include "study/policy/stack.h"

enum { MOST_LEVER_SETTINGS = 6 };

/* Whose scheduler a stack models. Advice must be something that the site can deploy. */
enum scheduler { ON_SLURM = 1, ON_KUEUE = 2, ON_OTHER = 4 };

struct lever_setting {
    const char *change;  /* as it follows a stack's '+' */
    unsigned not_on;     /* the schedulers that have no such setting */
    const char *without; /* it is only for a baseline that lacks this module; or NULL */
};

struct lever {
    const char *name;
    bool is_always_shown; /* even where it gains nothing */
    /* The usual one is first, and is kept unless another is clearly better. */
    struct lever_setting settings[MOST_LEVER_SETTINGS];
    bool needs_borrowing; /* so it is also tried with the teams' bans on that lifted */
};

/* They end with one that has no name. */
extern const struct lever LEVERS[];

enum scheduler scheduler_of(const struct stack *stack);

/* The module that an offer's parameters are for, and its two rules for floors. */
extern const char PURCHASE_MODULE[], PURCHASE_SHARED[], PURCHASE_IN_FLOORS[];

/* Guardrails on modules' figures, for the stacks that have them. They end with NULL. */
extern const char *const MODULE_GUARDRAILS[];

#endif
