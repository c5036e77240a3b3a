/* Past one of these an input is refused at once, by name. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

enum {
    MAX_JOBS = 100000000,
    MAX_NODES = 1000000,
    MAX_RECORD_BYTES = 16 << 20,
    MAX_DOCUMENT_BYTES = 256 << 20, /* of JSON or YAML that is read whole */
    MAX_UNPACK_RATIO = 200,         /* beyond the first MAX_RECORD_BYTES */
    MAX_COLUMNS = 4096,
    MAX_NESTING = 64,
    MAX_EXPANDED_NAMES = 1000000,  /* from one host list or array range */
    MAX_CALENDAR_NODES = 10000000, /* named by all the outages and reservations together */
    MAX_LEVELS = 8,
    MAX_MODELS = 64,
};

#endif
