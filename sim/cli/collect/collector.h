/* One run of `collect`: what it shares with the part for each scheduler. A program that fails is
 * noted, and the run goes on. Only a fault of the folder itself is returned as an error. */
#ifndef CLI_COLLECT_COLLECTOR_H
#define CLI_COLLECT_COLLECTOR_H

#include "cli/command.h"
#include "traces/collection.h"

struct collector {
    struct arena *arena;
    const settings *given;
    struct collection *collection;
    fsim_time now;
    fsim_time piece_length, patience;
    text_list failures; /* of this run */
    text_list advice;   /* what the site does not record, beside the collection's warnings */
};

/* A line of progress on standard error, unless --quiet was given. */
void collector_tell(const struct collector *collector, const char *format, ...) FSIM_PRINTF(2, 3);

/* Notes that `what` could not be had, and tells it. */
void collector_fail(struct collector *collector, const char *what, const char *why);

/* The path of one of the collection's folders, which it makes. NULL on failure. */
const char *collector_folder(const struct collector *collector, const char *name,
                             fsim_error *error);

const char *collector_dump_path(const struct collector *collector, const char *file);

/* Stores a dump of the site. For "", the site has none. For NULL, there was no answer: what an
 * earlier run stored then stands, or else `what` is noted as missing. */
bool collector_store_dump(const struct collector *collector, const char *file, const char *what,
                          const char *text, fsim_error *error);

/* Each fetches the site's dumps, and the jobs that the folder lacks. */
bool collect_slurm(struct collector *collector, fsim_error *error);
bool collect_kube(struct collector *collector, fsim_error *error);

/* Fetches the period's telemetry, if --prometheus was given. */
void collect_usage(struct collector *collector);

/* Reads the folder as a replay would, notes what that shows, and says in a line what it holds. */
const char *collect_review(struct collector *collector);

#endif
