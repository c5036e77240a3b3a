/* Bytes that are written once and read back in any order. Beyond a bound they move from memory to
 * a nameless file under $TMPDIR. */
#ifndef TRACES_TELEMETRY_SPOOL_H
#define TRACES_TELEMETRY_SPOOL_H

#include "base/arena.h"

struct spool;

struct spool *spool_create(struct arena *arena, size_t most_in_memory);

/* Where the next bytes will lie. */
uint64_t spool_size(const struct spool *spool);

/* A failing disk abandons the work, as short memory does. */
void spool_append(struct spool *spool, const void *bytes, size_t length);

/* The bytes of one append. They last until the next call. */
const unsigned char *spool_read(struct spool *spool, uint64_t offset, size_t length);

#endif
