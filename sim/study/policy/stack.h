/* Stacks: modules joined by '+', perhaps on top of a named one. */
#ifndef STUDY_POLICY_STACK_H
#define STUDY_POLICY_STACK_H

#include "engine/replay.h"
#include "study/policy/registry.h"

/* Whole: it has an order and a placer, if only the default ones. */
struct stack {
    const char *label;
    VECTOR(struct module_use) modules;
};

typedef VECTOR(struct stack) stack_list;

/* What the first word of a stack may name. */
struct stack_scope {
    const struct registry *registry;
    const settings *named;     /* the cluster's policies */
    const stack_list *earlier; /* or NULL */
};

/* Leaves the label NULL. */
bool stack_parse(struct arena *arena, const struct stack_scope *scope, const char *text,
                 struct stack *stack, fsim_error *error);

/* With every default; it parses to the same stack. */
const char *stack_spell(struct arena *arena, const struct stack *stack);

/* With only the parameters that differ from their defaults. */
const char *stack_spell_briefly(struct arena *arena, const struct stack *stack);

/* Whether it has a say in who is next of all the jobs that wait. */
static inline bool module_orders_queue(const fsim_module *module)
{
    return module->order && !(module->flags & FSIM_ORDERS_ADMITTED);
}

/* Whether adding one to a named stack takes the other out. */
bool stack_are_rivals(const fsim_module *a, const fsim_module *b);

/* NULL if the stack lacks the module. */
const struct module_use *stack_use(const struct stack *stack, const char *module);

bool stack_has(const struct stack *stack, const char *module);

/* As stack_spell gives its value; "" if the stack lacks the module. */
const char *stack_parameter(struct arena *arena, const struct stack *stack, const char *module,
                            const char *parameter);

/* A guess at how long its replay takes beside another stack's. It changes no result. */
int stack_effort(const struct stack *stack);

/* How many of its modules the engine needs, copied to `uses`. */
size_t stack_for_engine(const struct stack *stack, struct module_use uses[MAX_MODULES]);

/* Sets a module up alone, to hear why the inputs give it no hold; `reason` is NULL if they do. */
bool stack_why_powerless(struct arena *arena, const struct registry *registry,
                         const struct workload *workload, const char *module, const char **reason,
                         fsim_error *error);

#endif
