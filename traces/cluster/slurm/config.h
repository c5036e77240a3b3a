/* A Slurm site's files as records, and what an import has to leave out of them. */
#ifndef TRACES_CLUSTER_SLURM_CONFIG_H
#define TRACES_CLUSTER_SLURM_CONFIG_H

#include "base/input.h"
#include "base/json_reader.h"
#include "base/names.h"
#include "traces/cluster/not_modelled.h"
#include "traces/cluster/slurm/record.h"

/* The first field of a record from a .conf file or from scontrol is its name. */
enum topic {
    TOPIC_NODE,
    TOPIC_NODE_SET,
    TOPIC_PARTITION,
    TOPIC_SWITCH,
    TOPIC_BLOCK,
    TOPIC_RESERVATION,
    TOPIC_AGGREGATED_BLOCK,
    TOPIC_RING,
    TOPIC_TORUS,
    TOPIC_GRES,
    TOPIC_QOS,
    TOPIC_ASSOCIATION,
    TOPIC_SHARE,
    TOPIC_EVENT,
    TOPIC_PAST_RESERVATION, /* of sacctmgr, which remembers what scontrol has forgotten */
    TOPIC_COUNT
};

/* The .conf files have the say, and the commands' dumps fill in what those leave out. */
enum source { SOURCE_FILE, SOURCE_DUMP, SOURCE_COUNT };

enum topology_kind { TOPOLOGY_FLAT, TOPOLOGY_TREE, TOPOLOGY_BLOCK, TOPOLOGY_OTHER };

struct topology {
    const char *name; /* NULL if its source does not say */
    enum topology_kind kind;
    record_list units;         /* its switches or blocks, with the keys of topology.conf */
    const struct field *sizes; /* BlockSizes, or NULL */
    bool is_default;
};

typedef VECTOR(struct topology) topology_list;

struct config {
    struct arena *arena;
    fsim_error *error;
    const char *encoding; /* of --encoding, or NULL */
    struct record settings[SOURCE_COUNT];
    const struct record *config; /* both of those */
    record_list records[SOURCE_COUNT][TOPIC_COUNT];
    topology_list topologies[SOURCE_COUNT]; /* of topology.yaml, and 'scontrol show topoconf' */
    struct record defaults[TOPIC_COUNT];    /* of the DEFAULT lines so far */
    text_list read, passed_over;            /* paths */
    const char *serialized[TOPIC_COUNT];    /* the path of a dump in JSON or YAML, or NULL */

    struct omissions *omissions;
    text_list warnings;
};

/* Each path is a folder or a file. */
struct config *config_load(struct arena *arena, const text_list *paths, const char *encoding,
                           fsim_error *error);

/* Notes something that is not modelled, of the thing `name`; or of the whole site, for NULL. */
void config_omit(struct config *config, const char *name, const char *format, ...)
    FSIM_PRINTF(3, 4);

/* Warns of each of `keys` on which the record and the dump under it differ. */
void config_compare(struct config *config, const struct record *record, const char *keys);

/* Such as 2411 for 24.11: the newest that the controller or a node runs. 0 if no dump says. */
int config_release(const struct config *config);

/* The records of a topic that belong to this cluster, where a table holds several. */
bool config_of_cluster(const struct config *config, enum topic topic, record_list *records);

/* The readers of each kind of file. */
bool conf_read(struct config *config, struct input *input);
bool conf_read_gres(struct config *config, struct input *input);
bool dump_read_config(struct config *config, struct input *input);
bool dump_read_records(struct config *config, struct input *input);
bool dump_read_accounts(struct config *config, struct input *input);
bool dump_read_table(struct config *config, struct input *input, enum topic topic, long header);
bool topologies_read(struct config *config, const struct json_reader *file, enum source source);

/* A cell of a header as a key: without quotes, spaces and underscores. */
const char *dump_column_name(struct arena *arena, const char *cell);
bool dump_has_column(const text_list *columns, const char *spellings);

/* By the key that begins a record; TOPIC_COUNT for any other. */
enum topic topic_of_key(const char *key);

#endif
