/* What prices are in. It is only a name: nothing is converted. */
#ifndef CLUSTER_CURRENCY_H
#define CLUSTER_CURRENCY_H

#include "cluster/cluster.h"

#define CURRENCY_OPTION                                                                            \
    {                                                                                              \
        "currency", 0, "CODE", "of all prices, as in EUR (default: the cluster file's)"            \
    }

/* That of --currency or of the cluster, which may be NULL. NULL if neither states one. */
bool currency_choose(const settings *given, const struct cluster *cluster, const char **currency,
                     fsim_error *error);

#endif
