/* The idle column: spans in seconds from a job's start, as in 600-4200;5000-9000. */
#ifndef TRACES_FORMATS_CSV_IDLE_H
#define TRACES_FORMATS_CSV_IDLE_H

#include "traces/trace.h"

typedef VECTOR(fsim_span) span_list;

/* Fills an empty list with the spans, sorted; those that overlap become one. */
bool idle_parse(struct arena *arena, const char *text, span_list *spans, fsim_error *error);

/* Replaces what the buffer held. */
const char *idle_format(struct arena *arena, struct idle_spans idle, text_buffer *buffer);

#endif
