/* The GPU models that fleetsim knows: the built-in table, after any that a cluster file has. */
#ifndef CLUSTER_CATALOGUE_H
#define CLUSTER_CATALOGUE_H

#include "base/text.h"
#include "fleetsim/site.h"

/* All zeros for the built-in models alone. */
struct catalogue {
    const fsim_model *own;
    size_t own_count;
};

/* Each model in turn, the file's first; NULL after the last. */
const fsim_model *catalogue_at(const struct catalogue *catalogue, size_t index);

/* By its name, in any letter case. Any other name gives a plain GPU. */
fsim_model catalogue_named(const struct catalogue *catalogue, const char *name);

/* The same of the built-in models. */
fsim_model model_named(const char *name);

/* The model that a driver's, a cloud's or a site's name for a GPU leaves no doubt of, or NULL.
 * `memory_gb` is as the driver reports it, or NAN. */
const fsim_model *catalogue_product(const struct catalogue *catalogue, const char *product,
                                    double memory_gb);

/* Whether `product` names the model's family, as a100 does that of A100-40. */
bool product_names_family(const char *product, const fsim_model *model);

/* The model that a slice such as 1g.10gb or a100_1g.10gb is taken to be of: one that it names, else
 * the file's, else the built-in one that holds the most of it. NULL if none has it. */
const fsim_model *catalogue_with_profile(const struct catalogue *catalogue, const char *name);

/* The fraction of a GPU that the slice is booked as; 0 if `name` is no profile's. A slice that no
 * model has gets the least that it could be. */
fsim_gpus catalogue_fraction(const struct catalogue *catalogue, const char *name);

/* The same by the built-in models and the profile alone, whatever model stands before it. */
fsim_gpus profile_fraction(const char *name);

/* Ends an error about slices that no model has, with how to describe them in `file`. */
bool catalogue_ask_for_profiles(fsim_error *error, const char *file);

#endif
