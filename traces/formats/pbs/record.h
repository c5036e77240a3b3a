/* One line of a PBS accounting log: DATE TIME;TYPE;ID;KEY=VALUE KEY=VALUE ... */
#ifndef TRACES_FORMATS_PBS_RECORD_H
#define TRACES_FORMATS_PBS_RECORD_H

#include "base/delimited.h"

enum pbs_key {
    PBS_USER,
    PBS_GROUP,
    PBS_ACCOUNT,
    PBS_PROJECT,
    PBS_NAME,
    PBS_QUEUE,
    PBS_CTIME,
    PBS_ETIME,
    PBS_START,
    PBS_END,
    PBS_EXIT_STATUS,
    PBS_EXEC_HOST,
    PBS_EXEC_VNODE,
    PBS_EXEC_GPUS,
    PBS_SLOTS,
    PBS_SELECT,
    PBS_NODES,
    PBS_NGPUS,
    PBS_GPUS,
    PBS_GPU_MODEL,
    PBS_GPU_TYPE,
    PBS_NCPUS,
    PBS_PROCS,
    PBS_MEM,
    PBS_PMEM,
    PBS_WALLTIME,
    PBS_ASSIGNED_NGPUS,
    PBS_USED_WALLTIME,
    PBS_USED_MEM,
    PBS_KEY_COUNT
};

extern const struct pbs_key_spec {
    const char *name, *read_as;
} PBS_KEYS[PBS_KEY_COUNT];

/* Its texts last until the next line is parsed. */
struct pbs_record {
    const char *stamp, *id;
    char type;
    const char *values[PBS_KEY_COUNT]; /* NULL if absent */
    text_list other_keys;
    const char *other_gpus; /* a key that is not read, and seems to ask for GPUs; or NULL */
};

struct pbs_parser;

struct pbs_parser *pbs_parser_create(struct arena *arena);

/* NULL if the line is no record. */
const struct pbs_record *pbs_parse(struct pbs_parser *parser, const char *line, size_t length);

/* "KEY: 'value' COMPLAINT". Returns false. */
bool pbs_refuse(const struct pbs_record *record, enum pbs_key key, const char *complaint,
                fsim_error *error);

#endif
