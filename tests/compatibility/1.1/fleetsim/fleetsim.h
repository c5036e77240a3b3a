/* fleetsim as a library: `fleetsim compare`, without the command line. docs/library.md is the
 * guide.
 *
 * No call prints or exits. One that fails fills in `error`, which may be NULL. A request belongs to
 * one thread while it is being built; after that, any number may compare it or read a result. */
#ifndef FLEETSIM_FLEETSIM_H
#define FLEETSIM_FLEETSIM_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fsim_request fsim_request;
typedef struct fsim_result fsim_result;

/* The library's own FSIM_VERSION, which may be later than the header's. */
FSIM_EXPORT const char *fsim_version(void);

/* NULL if memory is short. */
FSIM_EXPORT fsim_request *fsim_request_create(void);

/* A file, a folder, or "-" for standard input. Several make one trace. */
FSIM_EXPORT bool fsim_request_add_trace(fsim_request *, const char *path, fsim_error *error);

/* A long option of `fleetsim compare` without its dashes, such as "cluster" or "policy". Setting it
 * again is as giving it twice. A switch takes NULL, "true" or "false". The texts are copied, and
 * fsim_compare judges the value. */
FSIM_EXPORT bool fsim_request_set(fsim_request *, const char *option, const char *value,
                                  fsim_error *error);

FSIM_EXPORT void fsim_request_destroy(fsim_request *); /* takes NULL too */

/* Reads the inputs and replays them. NULL on failure. The result does not need the request. */
FSIM_EXPORT fsim_result *fsim_compare(const fsim_request *, fsim_error *error);

/* results.json. Every text that a result gives lasts as long as the result. */
FSIM_EXPORT const char *fsim_result_json(const fsim_result *);

/* The baseline's is at 0. NULL past the last. */
FSIM_EXPORT const char *fsim_result_label(const fsim_result *, size_t index);

/* The item at a dotted path, such as "wait.p95", in that policy's part of results.json, or from its
 * top if `label` is NULL. A truth value is 0 or 1. NAN if it is absent, null or not a number. */
FSIM_EXPORT double fsim_result_figure(const fsim_result *, const char *label, const char *path);

/* The same for a text, such as "versus_baseline.wait.mean.verdict". NULL if there is none. */
FSIM_EXPORT const char *fsim_result_text(const fsim_result *, const char *label, const char *path);

FSIM_EXPORT void fsim_result_destroy(fsim_result *); /* takes NULL too */

#ifdef __cplusplus
}
#endif

#endif
