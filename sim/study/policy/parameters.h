/* A module's declared parameters, to and from text. */
#ifndef STUDY_POLICY_PARAMETERS_H
#define STUDY_POLICY_PARAMETERS_H

#include "base/text.h"
#include "fleetsim/policy.h"

/* Whether it can name a module or a parameter. */
bool parameter_is_word(const char *text);

/* That the declarations are sound; a failure names the module. */
bool parameters_check(struct arena *arena, const fsim_module *module, fsim_error *error);

/* An instance with every default. The module must have passed the check. */
void *parameters_defaults(struct arena *arena, const fsim_module *module);

/* Applies "name=value,name=value". */
bool parameters_apply(struct arena *arena, const fsim_module *module, void *instance,
                      const char *list, fsim_error *error);

/* The same form, with every parameter that has a value, or only those that were changed. */
const char *parameters_spell(struct arena *arena, const fsim_module *module, const void *instance,
                             bool with_defaults);

/* The value of one, in an instance. */
const char *parameter_spell(struct arena *arena, const fsim_parameter *parameter,
                            const void *instance);

/* Gives one parameter of `instance` the value that it has in `source`. */
void parameter_copy(const fsim_parameter *parameter, void *instance, const void *source);

/* What a parameter takes, in words: "a duration of 1s or more". */
const char *parameter_domain(struct arena *arena, const fsim_parameter *parameter);

#endif
