/* The units and the error type that the library and its plug-ins share. */
#ifndef FLEETSIM_TYPES_H
#define FLEETSIM_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FSIM_VERSION "1.1.0"

#if defined(__GNUC__)
#define FSIM_EXPORT __attribute__((visibility("default")))
#define FSIM_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define FSIM_EXPORT
#define FSIM_PRINTF(format_at, first_at)
#endif

/* Milliseconds: an instant on the trace's clock, or a length. */
typedef int64_t fsim_time;

#define FSIM_SECOND INT64_C(1000)
#define FSIM_MINUTE (60 * FSIM_SECOND)
#define FSIM_HOUR (60 * FSIM_MINUTE)
#define FSIM_DAY (24 * FSIM_HOUR)
#define FSIM_NEVER INT64_MAX

/* `length` after `time`, where either may be FSIM_NEVER. */
static inline fsim_time fsim_after(fsim_time time, fsim_time length)
{
    return time == FSIM_NEVER || length == FSIM_NEVER || (length > 0 && time > FSIM_NEVER - length)
               ? FSIM_NEVER
               : time + length;
}

/* GPUs in fixed point, so that millionths, thirds and a MIG slice's sevenths add up exactly. */
typedef int64_t fsim_gpus;

#define FSIM_GPU INT64_C(252000000)
#define FSIM_UNLIMITED INT64_MAX

typedef enum { FSIM_BATCH, FSIM_INTERACTIVE, FSIM_SERVING } fsim_class;

/* A half-open interval. */
typedef struct {
    fsim_time from, to;
} fsim_span;

/* Whether a job that was submitted then counts in a window's figures. Both its ends do. */
static inline bool fsim_submitted_in(fsim_span window, fsim_time submit)
{
    return submit >= window.from && submit <= window.to;
}

/* The values are the program's exit statuses. */
typedef enum { FSIM_OK = 0, FSIM_BAD_INPUT = 2, FSIM_FAILED = 3 } fsim_status;

/* The text may quote the input as it stands, control characters included. */
typedef struct {
    fsim_status status;
    long line;       /* 0 if none */
    char file[1024]; /* empty if none */
    char cause[1024];
    char remedy[1024]; /* empty if none */
} fsim_error;

#endif
