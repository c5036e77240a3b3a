/* What Slurm's files say of one thing: a node, a partition, a QOS, or the cluster itself. */
#ifndef TRACES_CLUSTER_SLURM_RECORD_H
#define TRACES_CLUSTER_SLURM_RECORD_H

#include "base/text.h"

struct field {
    const char *key, *value;
    const char *path;
    long line;
};

struct record {
    VECTOR(struct field) fields; /* of two with one key, the later counts */
    const struct record *under;  /* has the say on the keys that this one lacks; or NULL */
};

typedef VECTOR(struct record) record_list;

void record_add_all(struct arena *arena, struct record *record, const struct record *more);

/* `keys` are the spellings of one key, in any letter case: "Fairshare/Share". NULL if it is
 * absent, or has one of Slurm's words for nothing, such as (null), N/A or UNLIMITED. */
const struct field *record_field(const struct record *record, const char *keys);

/* "" for no field. */
const char *record_text(const struct record *record, const char *keys);

/* Whether `word` is among a value's parts between commas, in any letter case. */
bool record_has_word(const struct record *record, const char *keys, const char *word);

/* Whether `word` is one of `spellings`: "a/b/c", in any letter case. */
bool is_spelt(const char *word, const char *spellings);

/* A list such as cpu=4,mem=8G as a record of its own. A part with no value has "yes". */
struct record field_parts(struct arena *arena, const struct field *field);

/* These leave `value` as it is if `field` is NULL. */
bool field_number(const struct field *field, double *value, fsim_error *error);
/* A time as Slurm writes one. A bare number counts in `unit`. */
bool field_duration(const struct field *field, fsim_time unit, fsim_time *value, fsim_error *error);
/* An amount of memory, which is in MiB unless it has a suffix. */
bool field_gigabytes(const struct field *field, double *value, fsim_error *error);

/* Gives an error that was begun the field's place and key. Returns false. */
bool field_blame(const struct field *field, fsim_error *error);

#endif
