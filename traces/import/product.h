/* What a node's labels say of its GPUs. */
#ifndef TRACES_IMPORT_PRODUCT_H
#define TRACES_IMPORT_PRODUCT_H

#include "base/json.h"

struct product {
    const char *model;   /* a built-in name where one fits, else the label's own; or "" */
    const char *profile; /* of the slices that it offers as nvidia.com/gpu, or "" */
};

struct product product_of_node(struct arena *arena, const cJSON *labels);

/* The parts of a name between - _ . and spaces, in capitals. */
text_list product_words(struct arena *arena, const char *name);

/* A label's value if it is a number from 1 to a million, else NAN. */
double label_count(const cJSON *labels, const char *name);

#endif
