/* The parts of the cluster file. Each reads its keys of the document into the cluster, and may
 * rely on those above it. */
#ifndef CLUSTER_SECTIONS_H
#define CLUSTER_SECTIONS_H

#include "base/json_reader.h"
#include "cluster/cluster.h"

/* The bound on shares, prices and other figures that have none of their own. */
#define LARGEST_FIGURE 1e15

bool cluster_read_catalogue(const struct json_reader *reader, struct catalogue *catalogue);
bool cluster_read_levels(const struct json_reader *reader, struct cluster *cluster);
bool cluster_read_nodes(const struct json_reader *reader, struct cluster *cluster);
bool cluster_read_currency(const struct json_reader *reader, struct cluster *cluster);
bool cluster_read_models(const struct json_reader *reader, struct cluster *cluster);
bool cluster_read_flavors(const struct json_reader *reader, struct cluster *cluster);
bool cluster_read_teams(const struct json_reader *reader, struct cluster *cluster);
bool cluster_read_rules(const struct json_reader *reader, struct cluster *cluster);
bool cluster_read_calendar(const struct json_reader *reader, struct cluster *cluster);

/* The `slices` and `profiles` of an entry of `models`. */
bool cluster_read_geometry(const struct json_reader *reader, const cJSON *entry, fsim_model *model);

/* The `limits` of a team, a user, a partition or a QOS, if `owner` has them. */
bool cluster_read_limits(const struct json_reader *reader, const struct cluster *cluster,
                         const cJSON *owner, const fsim_limits **limits);

/* The `queue` and the `flavors` of a team whose quotas have been read. */
bool cluster_read_queue(const struct json_reader *reader, const struct cluster *cluster,
                        const cJSON *item, fsim_team *team);

/* Appends the names of a host list, or of a list of them. */
bool cluster_read_hosts(const struct json_reader *reader, struct arena *arena, const cJSON *item,
                        text_list *hosts);

/* The index of a model that the cluster has; -1 after an error about `item`. */
int cluster_known_model(const struct json_reader *reader, const struct cluster *cluster,
                        const cJSON *item, const char *name);

/* The index of the model that `item` names, which is added if it is new; -1 after an error. */
int cluster_add_model(const struct json_reader *reader, struct cluster *cluster, const cJSON *item,
                      const char *name);

#endif
