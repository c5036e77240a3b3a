/* What the comments above an SWF log say of it, as in "; MaxProcs: 100". */
#ifndef TRACES_FORMATS_SWF_HEADER_H
#define TRACES_FORMATS_SWF_HEADER_H

#include "traces/trace.h"

/* All zeroes at first. The size of the pool goes straight to the trace. */
struct swf_header {
    int64_t max_nodes;
    fsim_time start;       /* UnixStartTime */
    const char *zone_name; /* TimeZoneString */
    const char *offset;    /* TimeZone, as +01:00 */
};

/* `comment` has lost its semicolon, and may be changed. */
bool swf_header_read(struct swf_header *header, struct trace *trace, char *comment,
                     fsim_error *error);

/* At the first job below it. The first log gives the trace its clock; the result is what puts this
 * log's times on that. */
fsim_time swf_header_apply(const struct swf_header *header, struct trace *trace,
                           fsim_time first_submit);

#endif
